import logging
import re
from collections import Counter

import pytest

from fairseq_amr.amr.wiki import have_links
from fairseq_amr.corpora import catalogue
from fairseq_amr.corpora.download import PinnedFile
from fairseq_amr.corpora.sources import open_source
from tests.support import MIRROR, ROOT, needs_corpora

SIZES = {
    "little-prince": {"train": 1274, "dev": 145, "test": 143},
    "little-prince-1.6": {"train": 1274, "dev": 145, "test": 143},
    "bio": {"train": 838, "dev": 500, "test": 500},
    "qald9": {"train": 358, "dev": 50, "test": 150},
    "wiser": {"train": 1000},
    "scout": {"train": 569},
    "scout-dialogue": {"train": 569},
    "bamboo": {"train": 21_533},
    "bamboo-para": {"train": 10_806},
    "soteu": {"train": 4115},
    "ukp-arguments": {"train": 1994},
    "checklist": {"train": 1821},
    "amr-dictionary": {"train": 1100},
    "tempqa": {"train": 175},
    "tatoeba-en-de": {"train": 169_197},
    "tatoeba-en-fr": {"train": 167_130},
    "ntrex-en-de": {"test": 1997},
    "ntrex-en-fr": {"test": 1997},
    "gutenberg": {"train": 10_420},
    "wikisplit": {"train": 10_000},
    "craft": {"train": 18_951, "dev": 2780, "test": 9099},
    "gum": {"train": 3707, "dev": 438, "test": 491},
    "de-20k": {"train": 5211, "dev": 651, "test": 652},
    "fr-20k": {"train": 15, "dev": 238, "test": 239},
    "en-20k": {"test": 492},
    "en-wiki": {"train": 4113},
    "en-ewt": {"train": 2724, "dev": 554, "test": 535},
    "sample": {"train": 120, "dev": 15, "test": 15},
    "sample-german": {"train": 150},
    "sample-french": {"train": 64},
    "sample-syntax": {"train": 150},
    **{f"sample-ucca-{code}": {"train": 48, "dev": 8, "test": 8} for code in ("en", "de", "fr")},
}
# How many sentences with a graph the published files hold.
RECORDS = {
    "bamboo-para": 11_614,
    "soteu": 4931,
    "ukp-arguments": 7194,
    "checklist": 2118,
    "amr-dictionary": 826 + 403,
    "tempqa": 175,
}
LARGE = "de-20k", "en-wiki", "en-ewt"


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("FAIRSEQ_AMR_CACHE", str(tmp_path))
    caplog.set_level(logging.INFO, "fairseq_amr")


@pytest.mark.parametrize(
    "name",
    [
        name
        if name.startswith("sample")
        else pytest.param(name, marks=[needs_corpora, *[pytest.mark.slow] * (name in LARGE)])
        for name in SIZES
        if name != "bamboo" and name not in RECORDS
    ],
)
def test_split_sizes(name):
    assert Counter(example.split for example in open_source(name, MIRROR)) == SIZES[name]


@needs_corpora
@pytest.mark.slow
def test_bamboo_has_one_graph_for_each_sentence_and_counts_the_rest(caplog):
    examples = list(open_source("bamboo", MIRROR))
    assert Counter(example.split for example in examples) == SIZES["bamboo"]
    assert len({example.sentence for example in examples}) == len(examples)
    assert len({example.id for example in examples}) == len(examples)
    dummies, repeats = map(int, re.search(r"(\d+) dummy entries and (\d+) graphs", caplog.text).groups())
    assert (dummies, dummies + repeats + len(examples)) == (18, 37_128)


@needs_corpora
@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name == "bamboo-para")) for name in RECORDS]
)
def test_a_filtered_corpus_has_one_graph_for_each_sentence_and_counts_the_rest(name, caplog):
    examples = list(open_source(name, MIRROR))
    assert Counter(example.split for example in examples) == SIZES[name]
    assert len({example.sentence for example in examples}) == len(examples)
    assert len({example.id for example in examples}) == len(examples)
    counts = re.findall(r": ([0-9,]+)(?:;|$)", caplog.text.partition("left out")[2], re.MULTILINE)
    assert len(examples) + sum(int(count.replace(",", "")) for count in counts) == RECORDS[name]


@needs_corpora
def test_the_dictionary_quotes_no_ldc_corpus_and_gives_each_paraphrase_its_graph():
    examples = {example.sentence: example for example in open_source("amr-dictionary", MIRROR)}
    assert not have_links(example.target for example in examples.values())
    assert all(example.id.startswith(("isi_", "guidelines.")) for example in examples.values())
    assert not re.search(r"Vose|Xinhua|Elsevier|colloquially|\?\?\?", " ".join(examples))
    assert examples["his boat"].target.node == examples["his own boat"].target.node
    assert (":time", '"16:30"') in examples["half past four"].target.node[1]
    assert examples["The disaster saddened the girl."].target.node[1][0] == ("/", "sadden-01")


@needs_corpora
def test_little_prince_is_split_as_the_official_files_of_release_1_6_are():
    new, old = (
        {example.id: example.split for example in open_source(name, MIRROR)}
        for name in ("little-prince", "little-prince-1.6")
    )
    assert new == old


@needs_corpora
def test_the_books_are_read_without_their_licence_and_split_inside_quotations():
    sentences = [example.sentence for example in open_source("gutenberg", MIRROR)]
    assert not any("gutenberg" in sentence.lower() for sentence in sentences)
    assert "Oh dear!" in sentences


def test_the_catalogue_and_its_page_state_these_sizes():
    page = (ROOT / "docs" / "corpora.md").read_text(encoding="utf-8")
    assert [corpus.name for corpus in catalogue.CORPORA] == list(SIZES)
    for corpus in catalogue.CORPORA:
        assert corpus.split == ", ".join(f"{split} {size:,}" for split, size in SIZES[corpus.name].items())
        row = f"| `{corpus.name}` | {corpus.content} | {corpus.split} | {corpus.licence} | {corpus.credit} |"
        assert row in page


def test_every_url_names_a_commit():
    for corpus in catalogue.CORPORA:
        for pin in corpus.pins:
            assert re.match(r"https://\S+/[0-9a-f]{40}\b\S+$", pin.url)
            assert re.fullmatch("[0-9a-f]{64}", pin.sha256)


@needs_corpora
def test_pins_agree_with_the_record_of_sources():
    text = record_of_sources("SOURCES.md")
    for corpus in catalogue.CORPORA:
        for pin in corpus.pins:
            if isinstance(pin, PinnedFile) and corpus.name not in RECORDS:
                assert re.search(rf"\({re.escape(pin.url)}\)[^`]*`{pin.sha256}`", text), pin.name


@needs_corpora
def test_pins_of_the_filtered_corpora_agree_with_their_record():
    text = record_of_sources("MORE_SOURCES.md")
    for name in RECORDS:
        for pin in catalogue.find(name).pins:
            if pin.name.startswith("LICENSE"):
                continue
            owner, repository, commit, *folders, file = pin.url.split("/")[3:]
            source = f"{owner}/{repository} @ `{commit}`, `{'/'.join(folders)}/`"
            assert re.search(rf"{re.escape(source)}.*`{re.escape(file)}\.xz` `{pin.sha256}`", text), pin.name


def record_of_sources(name):
    record = MIRROR / "amr" / name
    if not record.exists():
        pytest.skip("this mirror has no record of its sources")
    return record.read_text(encoding="utf-8")


def test_names_ignore_case_and_separators():
    assert catalogue.find(" Little_Prince ").name == "little-prince"
