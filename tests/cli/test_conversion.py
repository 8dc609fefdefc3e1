import os
import subprocess
import time

import penman
import pytest

from fairseq_amr.amr.penman_io import format_graph
from tests.support import CASES, SAMPLE, assert_valid, canonical, cli, executable, refusal, run, trees

GENERATED = """\
2020-01-01 00:00:00 | INFO | fairseq_cli.generate | loading model(s)
S-1\tIt snows .
H-1\t-0.1\t▁( ▁snow -01 ▁)
D-1\t-0.1\t( snow-01 )
D-1\t-0.9\t( hail-01 )
S-0\tIt rains .
D-0\t-0.1\t( rain-01 )
Generate test with beam=5: BLEU4 = 0.00
"""


def test_linearize_piped_to_restore_gives_the_graphs_back():
    sequences = cli("linearize", CASES / "graphs.amr", "--scheme", "pointer").stdout
    restored = trees(cli("restore", "-", stdin=sequences).stdout)
    assert [*map(canonical, restored)] == [*map(canonical, trees((CASES / "graphs.amr").read_text("utf-8")))]


def test_ill_formed_sequences_keep_what_can_be_kept():
    result = cli("restore", CASES / "sequences.txt")
    restored = trees(result.stdout)
    assert [penman.format(penman.Tree(tree.node), indent=None) for tree in restored] == [
        "(w / want-01 :ARG0 (g / girl) :ARG1 (g2 / go-02 :ARG0 g))",
        "(w / want-01 :ARG0 (g / girl) :ARG1 (g2 / go-02))",
        "(w / want-01 :ARG0 (g / girl))",
        "(w / want-01 :mod (g / girl))",
        '(c / city :name (n / name :op1 "Oslo"))',
        "(s / search-engine)",
        "(a / amr-empty)",
        "(a / amr-empty)",
        "(a / and :op1 (c / cat))",
        "(m / multi-sentence :snt1 (r / rain-01) :snt2 (s / snow-01))",
    ]
    assert [tree.metadata["status"] for tree in restored] == ["repaired"] * 6 + ["failed"] * 2 + [
        "repaired"
    ] * 2
    for tree in restored:
        assert_valid(format_graph(tree))
    assert "8 were repaired and 2 failed" in result.stderr


@pytest.mark.parametrize("text", [GENERATED, "\ufeff" + GENERATED.replace("\n", "\r\n\r\n")])
def test_restore_takes_the_best_outputs_of_fairseq_generate_in_input_order(text):
    assert cli("restore", "-", stdin=text).stdout == "(r / rain-01)\n\n(s / snow-01)\n\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (GENERATED.replace("D-0", "P-0"), "has no line D-0"),
        (GENERATED.partition("S-1")[0], "has no line D-0"),
        (GENERATED * 2, "<stdin>:10: sentence 1 occurs twice"),
    ],
)
def test_restore_refuses_an_incomplete_or_doubled_run(text, message):
    assert message in refusal(cli("restore", "-", stdin=text, check=False))


@pytest.mark.parametrize(
    ("line", "message"),
    [("▁( ▁snow -01 ▁)", "holds subwords"), ("-0.1\t( snow-01 )", "a score"), ("(s / snow-01)", "is PENMAN")],
)
def test_restore_names_input_of_another_format(line, message):
    result = cli("restore", "-", stdin=f"( rain-01 )\n{line}\n")
    assert len(trees(result.stdout)) == 2
    assert result.stderr.startswith("<stdin>:2: ")
    assert message in result.stderr


def test_output_to_dev_stdout_is_appended_as_the_shell_asked(tmp_path):
    (tmp_path / "log").write_text("earlier\n")
    script = '"$0" linearize - -o /dev/stdout >> log'
    run("sh", "-c", script, executable("fairseq-amr"), stdin="(r / rain-01)", cwd=tmp_path)
    assert (tmp_path / "log").read_text() == "earlier\n( rain-01 )\n"


def test_a_terminated_command_leaves_nothing_behind(tmp_path):
    command = [executable("fairseq-amr"), "linearize", "-", "-o", tmp_path / "out"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        while process.poll() is None and not any(tmp_path.glob("*/new")):
            time.sleep(0.05)
        process.terminate()
        assert process.wait() == 143
    assert not list(tmp_path.iterdir())


def test_a_bad_input_leaves_an_earlier_output_alone(tmp_path):
    output = tmp_path / "out.txt"
    output.write_text("good")
    assert "<stdin>:2:" in refusal(cli("linearize", "-", "-o", output, stdin="(a / b)\n(c / d", check=False))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["good"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["--help"],
        ["prepare", "--help"],
        ["score", SAMPLE / "dev.amr", SAMPLE / "dev.amr"],
        ["linearize", SAMPLE / "dev.amr"],
        ["restore", CASES / "sequences.txt"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_light_commands_load_neither_torch_nor_fairseq(arguments):
    report = cli(*arguments, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in report.splitlines()}
    assert "fairseq_amr" in imported
    assert not imported & {"torch", "fairseq"}
