"""Text from graphs."""

import re
from types import SimpleNamespace

from fairseq_amr.amr.linearize import linearize
from fairseq_amr.amr.penman_io import read_graphs
from tests.plugin.commands import interactive, train
from tests.shared_fixtures import shared_fixture
from tests.support import SAMPLE, SMALL_AMR, cli, refusal, trees

GOLD = SAMPLE / "test.amr"
TASKS = "--task", "amr=sample", "--task", "text=sample"


@shared_fixture
def writer(tmp_path_factory):
    folder = tmp_path_factory.mktemp("writer")
    cli("prepare", *TASKS, "--reverse", "Text", "--vocab-size", 600, "--whole-roles", "-o", folder / "data")
    train(folder / "data", "tagged_seq2seq", folder, "--tasks", "text", "--max-update", 300)
    cli("export", folder / "checkpoint_last.pt", "-o", folder / "model")
    return SimpleNamespace(data=folder / "data", last=folder / "checkpoint_last.pt", model=folder / "model")


def test_each_graph_gives_a_line_and_the_score_is_sacrebleus(writer):
    from sacrebleu import corpus_bleu

    result = cli("generate", GOLD, "--model", writer.model, "--score")
    references = [entry.sentence for entry in read_graphs(GOLD)]
    bleu = corpus_bleu(result.stdout.splitlines(), [references]).score
    assert len(result.stdout.splitlines()) == len(references)
    assert bleu > 20
    assert re.search(rf"BLEU\|nrefs:1\|.* = {bleu:.2f} .*\nchrF2\+\+", result.stderr)


def test_fairseq_reads_a_linearised_graph_alike(writer):
    sequences = [linearize(entry.tree, "paper") for entry in read_graphs(GOLD)]
    expected = interactive(writer.data, "tagged_seq2seq", writer.last, sequences, "--target-task", "text")
    assert (
        cli("generate", GOLD, "--model", writer.model, "--engine", "fairseq").stdout.splitlines() == expected
    )


def test_a_graph_that_is_too_long_gives_an_empty_line_and_a_warning(writer):
    long = "(a / and " + " ".join(f":op{n} (b{n} / boy)" for n in range(600)) + ")"
    result = cli("generate", "--model", writer.model, stdin=f"{long}\n\n(s / sleep-01 :ARG0 (b / boy))\n")
    assert [bool(line) for line in result.stdout.splitlines()] == [False, True]
    assert ":1: no sentence" in result.stderr


def test_mtl_keeps_the_text_task_while_it_learns_to_parse(writer, tmp_path):
    train(writer.data, "amr_mtl", tmp_path, "--finetune-from-model", writer.last, "--max-update", 200)
    cli("export", tmp_path / "checkpoint_last.pt", "-o", tmp_path / "model")
    scores = cli("generate", GOLD, "--model", tmp_path / "model", "--score").stderr
    assert float(re.search(r" = (\S+)", scores)[1]) > 20
    assert len(trees(cli("parse", "--model", tmp_path / "model", stdin="The boy sleeps.").stdout)) == 1


def test_mistakes_get_a_message(writer, tmp_path):
    def message(*arguments, stdin="(b / boy)"):
        return refusal(cli(*arguments, stdin=stdin, check=False))

    assert "not trained to write text" in message("generate", "--model", SMALL_AMR)
    assert "cannot parse" in message("parse", "--model", writer.model)
    assert ":1: --score needs" in message("generate", "--model", writer.model, "--score")
    assert "no graph to score" in message("generate", "--model", writer.model, "--score", stdin="")
    assert "is for graphs" in message(
        "prepare", "--task", "de=sample-german", "--reverse", "de", "-o", tmp_path
    )
