import subprocess
import time

import pytest

from fairseq_amr.ucca.formats.storage import read_graphs
from tests.support import SAMPLE, cli, executable, refusal, run, trees


@pytest.fixture(scope="module")
def lines(tmp_path_factory, text):
    """With lines that `label` would leave out: a repeat, an empty one and an over-long one."""
    path = tmp_path_factory.mktemp("lines") / "lines.txt"
    path.write_text("A cat sees a boy.\n\n" + "cat " * 5000 + "\n" + text.read_text())
    return path


def test_a_killed_job_and_other_shards_write_what_one_run_does(model, lines, tmp_path):
    output, command = tmp_path / "out.amr", ["parse", lines, "--model", model, "--beam", "1"]
    whole = cli(*command).stdout
    assert len(trees(whole)) == 2307
    output.write_text("earlier")
    command += "-o", output
    with subprocess.Popen([executable("fairseq-amr"), *command, "--shard", "1/1"]) as process:
        while not (tmp_path / "out.amr.parts/000000.amr").exists() and process.poll() is None:
            time.sleep(0.02)
        process.kill()
    log = cli(*command, "--shard", "0/2").stderr
    assert "parsed 259 sentences, after 1024 in earlier runs" in log
    assert "1 of 3 parts are left" in log
    assert output.read_text() == "earlier"
    assert "other flags" in refusal(cli(*command, "--shard", "1/2", "--align", check=False))
    cli(*command, "--shard", "1/2")
    assert output.read_text() == whole
    part = tmp_path / "out.amr.parts/000001.amr"
    part.write_bytes(b"\xef\xbb\xbf" + part.read_bytes().replace(b"\n", b"\r\n"))
    cli(*command, "--shard", "1/1")
    assert output.read_bytes() == whole.encode()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["out.mrp.gz", "out.trees"])
def test_torchrun_spreads_ucca_parsing(plain, lines, tmp_path, name):
    script = '"$0" parse "$1" --model "$2" -o "$3" --shard $RANK/$WORLD_SIZE'
    arguments = executable("fairseq-amr"), lines, plain.model, f"{tmp_path}/{name}"
    run(
        executable("torchrun"),
        "--standalone",
        "--nproc-per-node",
        2,
        "--no-python",
        "sh",
        "-c",
        script,
        *arguments,
    )
    cli("parse", lines, "--model", plain.model, "-o", tmp_path / f"whole-{name}")
    assert list(read_graphs(tmp_path / name)) == list(read_graphs(tmp_path / f"whole-{name}"))


@pytest.mark.parametrize("arguments", [["-o", "out"], [SAMPLE / "dev.amr"], ["/dev/stdin", "-o", "out"]])
def test_a_shard_takes_no_pipe(arguments):
    assert "needs a FILE and -o" in refusal(
        cli("parse", *arguments, "--model", "m", "--shard", "1/2", check=False)
    )


def test_an_output_that_cannot_be_written_is_refused_before_parsing(model, plain, lines, tmp_path):
    for folder, message in (model, "this is a folder"), (plain.model, ".mrp or .trees"):
        result = cli("parse", lines, "--model", folder, "--shard", "1/1", "-o", tmp_path, check=False)
        assert message in refusal(result)
    assert not tmp_path.with_suffix(".parts").exists()


@pytest.mark.slow
def test_parts_are_not_reused_with_other_features(plain, tmp_path):
    (tmp_path / "in.txt").write_text("Anna\n")
    command = (
        "parse",
        "in.txt",
        "--model",
        plain.model,
        "--features",
        "f.conllu",
        "--shard",
        "1/1",
        "-o",
        "a.mrp",
    )
    results = []
    for tag in "PROPN", "PROPN", "NOUN":
        (tmp_path / "f.conllu").write_text(f"1\tAnna\t_\t{tag}\t_\t_\t0\troot\t_\t_\n")
        results.append(cli(*command, cwd=tmp_path, check=False))
    assert "after 1 in earlier runs" in results[1].stderr
    assert "other flags" in refusal(results[2])
