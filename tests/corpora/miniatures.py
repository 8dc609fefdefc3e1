"""The sample, laid out as the licensed and the large corpora are."""

import csv
import gzip
import shutil

from fairseq_amr.corpora.sources import open_source
from tests.support import SAMPLE

GERMAN = "training/europarl-v7.de-en", "commoncrawl.de-en", "training/news-commentary-v9.de-en"
FRENCH = *(stem.replace("de-", "fr-") for stem in GERMAN), "un/undoc.2000.fr-en", "giga-fren.release2.fixed"
HYPHEN_SETS = (
    *("antivax", "fake-emo", "figlang_reddit", "figlang_twitter", "gossipcop"),
    *("pheme", "politifact", "rumoureval", "twitter15", "twitter16"),
)


def save_ldc(folder):
    for split, name in ("training", "train"), ("dev", "dev"), ("test", "test"):
        (folder / "data/amrs/split" / split).mkdir(parents=True)
        shutil.copy(
            SAMPLE / f"{name}.amr", folder / f"data/amrs/split/{split}/amr-release-2.0-amrs-{split}.txt"
        )
    return folder


def save_wmt(folder):
    def save(name, lines):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        data = "".join(f"{line}\n" for line in lines).encode()
        if name.startswith(("giga", "news.")):
            name, data = f"{name}.gz", gzip.compress(data)
        (folder / name).write_bytes(data)

    for language, source, stems in ("de", "sample-german", GERMAN), ("fr", "sample-french", FRENCH):
        pairs = list(open_source(source))
        for number, stem in enumerate(stems):
            save(f"{stem}.en", [pair.sentence for pair in pairs[number :: len(stems)]])
            save(f"{stem}.{language}", [pair.target for pair in pairs[number :: len(stems)]])
    for language, line in ("en", "Good night."), ("de", "Gute Nacht."), ("fr", "Bonne nuit."):
        save(f"dev/newstest2013.{language}", [line])
    save("news.2008.en.shuffled", [example.sentence for example in open_source("sample-ucca-en")])
    return folder


def save_hyphen(folder, replies):
    """Each of the ten sets has one thread of the ``(comment, graph)`` replies."""
    for name in HYPHEN_SETS:
        kind = "raw" if name in ("gossipcop", "politifact") else "csv"
        save_thread(folder / f"amr_data/{name}_amr/{name}_amr_{kind}/1.csv", replies)
    return folder


def save_thread(path, replies):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = [(comment, graph and f"# ::snt {comment}\n{graph}") for comment, graph in replies]
        csv.writer(file, lineterminator="\n").writerows([("comment", "amr"), *rows])
