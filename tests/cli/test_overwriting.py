"""No output replaces an input."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support import SMALL_AMR, executable, refusal, run


@pytest.fixture
def folders(command):
    """A model, a folder of XML, and the outline of a data folder."""
    shutil.copytree(SMALL_AMR, "model")
    assert command("convert ucca.mrp --to xml -o corpus/dev")[0] == 0
    Path("data/amr").mkdir(parents=True)
    shutil.copy("gold.amr", "data/amr/test.amr")
    Path("data/data.json").write_text(json.dumps({"format_version": 2, "files": ["amr/test.amr"]}))


@pytest.mark.parametrize(
    "line",
    [
        "score gold.amr pred.amr -o gold.amr",
        "score gold.txt pred.amr -o ./new/../gold.txt",
        "score corpus ucca.mrp -o corpus/dev/s9.xml",
        "compare gold.amr pred.amr gold.txt -o gold.txt",
        "linearize gold.txt -o gold.txt",
        "draw pred.amr --gold gold.amr -o gold.amr",
        "restore sequences.txt -o sequences.txt",
        "restore sequences.txt --data data -o data/amr/test.amr",
        "convert ucca.mrp --to mrp -o ucca.mrp",
        "convert corpus --to xml -o corpus/dev",
        "align gold.amr -o gold.amr",
        "parse gold.amr -o gold.amr",
        "parse text.txt --shard 1/1 -o text.txt",
        "parse corpus/dev --model ucca-en -o corpus/dev/",
        "parse corpus/dev/s9.xml --model ucca-en -o corpus/dev",
        "parse text.txt --model ucca-en --features ucca.mrp -o ucca.mrp",
        "parse text.txt --model model -o model/dict.txt",
        "parse text.txt --ensemble model -o model/dict.txt",
        "generate gold.txt --model model -o gold.txt",
        "label text.txt --model model --exclude penman:data/amr -o data",
        "prepare --task amr=data/amr/test.amr -o data",
        "prepare --task amr=sample --test 'amr=PENMAN: data/amr' -o data",
        "prepare --task mt=parallel:text.txt,data/amr/test.amr -o data",
        "prepare --task amr=hook.py:data/amr -o data",
        "prepare --task amr=sample --vocab-from data -o data",
        "export model/weights.safetensors -o model",
        "adapt sample --model model -o model/",
        "import-bart model -o model",
        "import-parser model -o model",
    ],
)
def test_an_output_that_is_or_holds_an_input_is_refused(folders, refused, line):
    assert "name another output" in refused(line)


@pytest.mark.parametrize(
    "line",
    [
        "adapt sample --model out.work/tuned -o out",
        "adapt sample --model out.work/tuned --work out.work -o other",
        "adapt sample --model model --dev out.work/held-out.amr -o out/",
    ],
)
def test_a_work_folder_that_holds_an_input_is_refused(folders, refused, line):
    shutil.copytree("model", "out.work/tuned")
    shutil.copy("gold.amr", "out.work/held-out.amr")
    Path("out.work/adapt.work").touch()
    assert "the work folder holds the input out.work/" in refused(line)


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
@pytest.mark.parametrize("line", ["linearize gold.txt -o link", "linearize link -o gold.txt"])
def test_a_link_is_the_file_that_it_leads_to(refused, link, line):
    link(Path("link"), "gold.txt")
    assert "would replace the input" in refused(line)


def test_links_into_and_out_of_the_output_folder_are_followed(folders, refused):
    Path("chosen").mkdir()
    Path("chosen/a.xml").symlink_to("../corpus/dev/s9.xml")
    assert "holds the input chosen/a.xml" in refused("convert chosen --to xml -o corpus/dev")
    Path("alias").symlink_to("chosen")
    assert "holds the input chosen/a.xml" in refused("convert chosen/a.xml --to xml -o alias")


@pytest.mark.parametrize("redirection", ["- -o gold.txt < gold.txt", "gold.txt >> gold.txt"])
def test_a_redirected_stream_is_the_file_behind_it(command, redirection):
    before = Path("gold.txt").read_text()
    result = run("sh", "-c", f'"$0" linearize {redirection}', executable("fairseq-amr"), check=False)
    assert "name another output" in refusal(result)
    assert Path("gold.txt").read_text() == before


@pytest.mark.parametrize(
    "line",
    [
        "score corpus ucca.mrp -o corpus/scores.txt",
        "prepare --task en=sample-ucca-en -o sample-ucca-en",
        "linearize /dev/null -o /dev/null",
    ],
)
def test_an_output_that_is_only_near_an_input_is_written_again_and_again(folders, command, line):
    assert [command(line)[0], command(line)[0]] == [0, 0]


def test_an_output_may_lie_in_the_model_folder(folders, command):
    Path("model/parsed.amr").write_text("earlier")
    assert command("parse text.txt --model model -o model/parsed.amr")[0] == 0
    assert "::snt It rains." in Path("model/parsed.amr").read_text()
