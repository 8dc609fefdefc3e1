"""Today's commands open what earlier commits stored. write.sh made each archive with that commit's code."""

import json
import tarfile
from pathlib import Path

import pytest

from tests.plugin.commands import PLUGIN
from tests.support import cli, executable, run

TRAINING = "--optimizer adam --lr 1e-4 --no-epoch-checkpoints --disable-validation --save-interval 1000"
FLAGS = {
    "amr": "--task amr_mtl --fine-tuning vanilla --criterion label_smoothed_cross_entropy --max-tokens 400",
    "ucca": "--task ucca --criterion ucca_biaffine --batch-size 2",
}
SIZES = {
    "amr": "--arch amr_transformer_small --encoder-embed-dim 16 --encoder-ffn-embed-dim 16 "
    "--encoder-layers 1 --decoder-layers 1",
    "ucca": "--arch ucca_span --word-dim 8 --character-dim 4 --lstm-dim 8 --span-dim 16 --remote-dim 4",
}
TEXTS = {"amr": "text.txt", "ucca": "gold.mrp"}
SUFFIXES = {"amr": ".amr", "ucca": ".mrp"}

each_formalism = pytest.mark.parametrize("name", ["amr", "ucca"])


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.tar.xz")), ids=lambda path: path.name[:7])
def stored(request, tmp_path):
    with tarfile.open(request.param) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path


def train(name, data, folder, flags):
    flags = f"{TRAINING} {FLAGS[name]} {flags}".split()
    return run(executable("fairseq-train"), data, *PLUGIN, *flags, "--save-dir", folder).stdout


def assert_parses_as_it_did(folder, model):
    name = folder.name
    earlier, parsed = folder / f"parsed{SUFFIXES[name]}", folder / f"today{SUFFIXES[name]}"
    cli("parse", folder / TEXTS[name], "--model", model, "-o", parsed)
    scores = json.loads(cli("score", earlier, parsed, "--json").stdout)
    assert scores["smatch" if name == "amr" else "average"]["f1"] == 1


@each_formalism
def test_a_model_folder_parses_as_it_did(stored, name):
    assert_parses_as_it_did(stored / name, stored / name / "model")


@each_formalism
def test_a_checkpoint_is_exported_and_resumes_on_its_data_folder(stored, name):
    folder = stored / name
    cli("export", folder / "checkpoint_last.pt", "--data", folder / "data", "-o", stored / "exported")
    assert_parses_as_it_did(folder, stored / "exported")
    log = train(name, folder / "data", folder, f"{SIZES[name]} --max-update 81")
    assert "@ 80 updates" in log
    assert "@ 81 updates" in log


def test_labelled_parts_are_prepared_with_a_model_folders_subwords(stored):
    folder = stored / "amr"
    flags = "--vocab-from", folder / "model", "-o", stored / "data"
    assert "silver: 2 train" in cli("prepare", "--task", f"silver=penman:{folder}/silver", *flags).stderr
    assert (stored / "data/subwords.model").read_bytes() == (folder / "data/subwords.model").read_bytes()


@each_formalism
def test_the_parts_of_a_sharded_parse_are_joined_and_not_parsed_again(stored, name):
    folder = stored / name
    output = folder / f"parsed{SUFFIXES[name]}"
    earlier = output.read_text()
    output.unlink()
    # A job that began before there were checks resumes without them.
    flags = ["--no-checks"] if name == "amr" else []
    flags += "--model", folder / "model", "--shard", "1/1", "-o", output
    assert "parsed 0 sentences, after 2 in" in cli("parse", folder / TEXTS[name], *flags).stderr
    assert output.read_text() == earlier


@pytest.mark.parametrize(
    "stored", [Path(__file__).with_name("2514d7e.tar.xz")], indirect=True, ids=["2514d7e"]
)
def test_an_imported_bart_is_fine_tuned(stored):
    bart, data = stored / "bart", stored / "data"
    cli("prepare", "--task", f"amr={stored}/amr/gold.amr", "--vocab-from", bart, "-o", data)
    log = train("amr", data, stored, f"--arch amr_pretrained --finetune-from-model {bart} --max-update 1")
    assert "@ 1 updates" in log
