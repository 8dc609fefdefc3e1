import json
import os
import re
import signal
import subprocess
import time
from functools import cache
from xml.etree import ElementTree

import pytest

from fairseq_amr.prepare.data_folder import DataFolder
from tests.corpora.miniatures import save_ldc, save_wmt
from tests.support import ROOT, SAMPLE, refusal, run

RECIPES = *(f"table{number}" for number in range(2, 8)), "figure5", "seeds"
PAPER = "paper", "--gold", "ldc:amr", "--wmt", "wmt"


def script(name):
    return ROOT / f"recipes/amr/{name}.sh"


@cache
def commands(name, *arguments):
    return run(script(name), "--dry-run", *arguments).stdout.splitlines()


def trainings(name, *arguments):
    return {line for line in commands(name, *arguments) if line.startswith("fairseq-train")}


def stages(name, *arguments):
    return set(re.findall(r"stages/([a-z-]+)-([0-9a-f]{8})", "\n".join(commands(name, *arguments))))


def measured(work, name):
    rows = json.loads((work / f"results/amr-{name}.json").read_text())["rows"]
    return {row["name"]: row["measured"] for row in rows if row["measured"] != "not run"}


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    pytest.importorskip("transformers")
    return tmp_path_factory.mktemp("recipes") / "my work"


def smoke(work, name, *arguments):
    return [script(name), "--scale", "smoke", "--work", work, *arguments]


def test_the_tables_share_their_models():
    shared = trainings("table2")
    assert len(shared) == 2 + 7 + 14, "two labellers, the pre-trained models, and the rows"
    more = {name: len(trainings(name) - shared) for name in RECIPES[1:]}
    # A row whose data has other subwords needs its own pre-training too.
    assert more == {
        "table3": 0,
        "table4": 5,
        "table5": 3,
        "table6": 4,
        "table7": 3,
        "figure5": 32,
        "seeds": 4,
    }


@pytest.mark.parametrize("name", ["table6", "table7"])
def test_a_row_that_may_be_kept_from_table_2_has_the_same_models(name):
    shares = json.loads(script(name).with_suffix(".json").read_text())["shares"]
    for own, theirs in shares["rows"].items():
        assert trainings(name, "--rows", own) == trainings("table2", "--rows", theirs)


@pytest.mark.parametrize("scale", [["open"], PAPER])
def test_every_vanilla_row_has_the_schedule_of_the_baseline(scale):
    rows = [line for line in trainings("table2", "--scale", *scale) if "--fine-tuning vanilla" in line]
    schedules = {tuple(re.findall(r"--(?:lr|max-tokens|\S*updates?) \S+", line)) for line in rows}
    assert (len(rows), len(schedules)) == (1 + 8, 1)


@pytest.mark.parametrize(
    ("scale", "row", "vanilla", "mtl"),
    [
        (["smoke"], 3, [100, 50, 200], [200, 100, 400]),
        (["open"], 3, [1000, 1000, 100, 500], [1334, 1334, 134, 667]),
        (["open"], 14, [1000, 1000, 100, 500], [1667, 1667, 167, 834]),
        (PAPER, 14, [300000, 16000, 5000], [300000, 16000, 15000]),
    ],
)
def test_mtl_gets_more_updates_for_each_task_that_it_keeps(scale, row, vanilla, mtl):
    def schedule(method):
        tasks = {3: "mt", 14: "mt-syntax-silver"}[row]
        pattern = f"--save-dir work/stages/{method}-{tasks}-[0-9a-f]+$"
        (line,) = (line for line in trainings("table2", "--scale", *scale) if re.search(pattern, line))
        flags = "max-update", "total-num-update", "warmup-updates", "save-interval-updates"
        return [int(value) for flag in flags for value in re.findall(rf"--{flag} (\d+)", line)]

    assert (schedule("vanilla"), schedule("mtl")) == (vanilla, mtl)


def test_the_seeds_change_only_the_training_on_gold():
    added = trainings("seeds", "--model", 3, "--seed", 7) - trainings("table2", "--seed", 7)
    assert sorted(re.search(r"--fine-tuning (\w+) .*--seed (\d+)", line).groups() for line in added) == [
        (method, seed) for method in ("mtl", "vanilla") for seed in "89"
    ]
    assert "from 2 to 14" in refusal(run(script("seeds"), "--model", 1, check=False))


def test_a_list_of_rows_is_repeated_without_the_baseline():
    given = "--model", "2,3,4", "--syntax", "gum", "--silver", "bamboo"
    lines = commands("seeds", *given)
    runs = re.findall(r"--seed (\d) --save-dir work/stages/([a-z-]+)-", "\n".join(lines))
    tuned = [(seed, name) for name in ("vanilla-mt", "mtl-mt", "vanilla-syntax") for seed in "123"]
    assert runs == [("1", "pretraining-mt"), *tuned[:6], ("1", "pretraining-syntax"), *tuned[6:]]
    assert sum("--target-task mt" in line for line in lines) == 1 + 6
    assert "the rows are 2-1 2-2 2-3 3-1" in refusal(run(script("seeds"), *given, "--rows", 2, check=False))


def test_a_changed_option_redoes_only_what_depends_on_it():
    def kept(name, *option):
        return {stage for stage, _ in stages(name, "--rows", 2) & stages(name, "--rows", 2, *option)}

    syntax = {"treebank", "span-parser", "span-parser-export", "silver-trees"}
    labeller = {"labeller-data", "labeller", "labeller-export"}
    assert kept("table2", "--silver", "bamboo") == syntax
    assert kept("table2", "--mt", "tatoeba-en-fr") == syntax - {"silver-trees"} | labeller
    assert kept("table2", "--seed", 2) == {"treebank", "labeller-data"}
    assert kept("table4", "--bert", "other") == syntax | labeller | {"silver-graphs", "data"}


def test_files_that_no_stage_reads_redo_nothing(tmp_path):
    def planned():
        return run(script("table3"), "--dry-run", "--wmt", "wmt", cwd=tmp_path).stdout

    save_wmt(tmp_path / "wmt")
    before = planned()
    (tmp_path / "trees").mkdir()
    for name in "wmt/news.2009.en.shuffled", "trees/000000.trees":
        (tmp_path / name).write_text("More.")
    assert planned() == before


def test_paper_scale_names_what_is_missing_before_any_stage(tmp_path):
    def message(name, *arguments):
        return refusal(
            run(script(name), "--scale", "paper", "--work", tmp_path / "w", *arguments, check=False)
        )

    gold = "--gold", f"ldc:{save_ldc(tmp_path / 'ldc')}"
    assert "catalog.ldc.upenn.edu/LDC2017T10" in message("table2")
    assert "statmt.org/wmt14" in message("table2", *gold)
    (save_wmt(tmp_path / "wmt") / "un/undoc.2000.fr-en.en").unlink()
    both = message("table7", "--gold", f"ldc:{tmp_path}/absent", "--wmt", tmp_path / "wmt")
    assert "LDC release" in both
    assert "training-parallel-un.tgz" in both
    (tmp_path / "deu.txt").write_text("Go.\tGeh.\n")
    unfit = message("table2", *gold, "--mt", tmp_path / "deu.txt", "--amr1", SAMPLE / "train.amr")
    assert "deu.txt: the name does not show the format" in unfit
    assert "train.amr: has no test split" in unfit
    assert not (tmp_path / "w").exists()


@pytest.mark.parametrize("name", RECIPES)
def test_paper_scale_carries_the_papers_settings(name):
    lines = commands(name, "--scale", "paper", "--gold", "ldc:amr", "--wmt", "wmt", "--gpus", 4)
    settings = "amr_transformer_base", "0.9,0.998", "--label-smoothing 0.1", "--dropout 0.1", "--lr 6.99e-4"
    settings += (
        "--warmup-updates 16000",
        "--max-update 300000",
        "--max-tokens 2048 --distributed-world-size 4",
    )
    expected = {
        "fairseq-train": settings,
        "--task tagged_seq2seq --tasks": ["--max-pairs 3900000"],
        "fairseq-generate": ["--beam 5"],
        "--task mt=wmt14-": ["--vocab-size 20000", "--filter mt"],
        "/silver-trees-[0-9a-f]+/labels$": ["--model stanza", "--exclude ldc:amr"],
    }
    for pattern, wanted in expected.items():
        found = [line for line in lines if re.search(pattern, line)]
        assert found or (name, pattern) == ("table4", "--task tagged_seq2seq --tasks")
        assert all(setting in line for line in found for setting in wanted)
    assert sum("--arch amr_bert_base" in line for line in lines) == (5 if name == "table4" else 0)


@pytest.mark.slow
def test_paper_scale_prepares_a_miniature_of_its_corpora(tmp_path):
    gold, wmt = f"ldc:{save_ldc(tmp_path / 'ldc')}", save_wmt(tmp_path / "wmt")
    given = "--syntax", "sample-syntax", "--silver", SAMPLE / "train.amr", "--amr1", gold
    lines = commands("table2", "--scale", "paper", "--gold", gold, "--wmt", wmt, *given, "--work", tmp_path)
    for line in lines:
        if line.startswith("fairseq-amr prepare"):
            run("bash", "-c", line)
    (first,), (second,) = (tmp_path.glob(f"stages/{name}-????????/data") for name in ("data", "data-amr1"))
    manifest = json.loads((first / "data.json").read_text())
    # These silver graphs share the gold sentences, so gold loses the six that silver validates on.
    assert manifest["sizes"]["amr"] == {"train": 120 - 6, "valid": 15, "test": 15}
    assert manifest["sizes"]["silver"]["valid"] == 6
    assert manifest["sizes"]["mt"]["valid"] == 1
    assert manifest["dropped"]["mt"]["with a dev or test sentence"] >= 30
    assert DataFolder(first).vocabulary.digest == DataFolder(second).vocabulary.digest


@pytest.mark.slow
def test_a_row_of_each_kind_runs_and_a_killed_recipe_resumes(work):
    command = smoke(work, "table2", "--rows", "14")
    options = {"stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen(command, **options) as process:
        next(line for line in process.stderr if line.startswith("== pretraining"))
        # The kill comes as the checkpoint appears, so it must appear whole.
        while process.poll() is None and not any(work.glob("stages/pretraining-*/checkpoint_last.pt")):
            time.sleep(0.02)
        os.killpg(process.pid, signal.SIGKILL)
    log = run(*command).stderr
    assert "== data: already done" in log
    assert "== pretraining-mt-syntax-silver\n" in log
    assert "Loaded checkpoint" in next(work.glob("stages/pretraining-*/log")).read_text()
    assert measured(work, "table2")["14"]["test"]["smatch"]["f1"] > 0.3

    assert "fairseq-train" not in run(*smoke(work, "table3")).stderr
    assert (
        measured(work, "table3")["smatch"]["test"]["smatch"]
        == measured(work, "table2")["14"]["test"]["smatch"]
    )
    for name, row in ("table4", "5"), ("table5", "embedding"), ("table6", "3"), ("figure5", "silver-20"):
        run(*smoke(work, name, "--rows", row))
        assert row in measured(work, name)
    texts = ElementTree.parse(work / "results/amr-figure5.svg").iterfind(".//{*}text")
    assert "SemPar" in [text.text for text in texts]


@pytest.mark.slow
@pytest.mark.parametrize("name", RECIPES)
def test_every_row_runs_at_smoke(work, name):
    run(*smoke(work, name))
    assert (
        measured(work, name).keys()
        == json.loads(script(name).with_suffix(".json").read_text())["rows"].keys()
    )


@pytest.mark.slow
def test_two_rows_can_be_compared_through_the_links_to_their_parses(work):
    run(*smoke(work, "table2"), "--rows", "1,2")
    files = (work / f"parses/table2-{name}.amr" for name in ("gold", 1, 2))
    assert "smatch" in run("fairseq-amr", "compare", *files).stdout.lower()
