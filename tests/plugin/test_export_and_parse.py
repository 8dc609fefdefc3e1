import json
import shutil
from dataclasses import replace

import pytest
import safetensors.torch
import torch

from fairseq_amr import Parser, score
from fairseq_amr.amr.penman_io import format_graph
from fairseq_amr.plugin.checkpoints import read_checkpoint
from fairseq_amr.prepare.data_folder import DataFolder
from fairseq_amr.runtime.model_folder import AmrModel, model_digest
from fairseq_amr.runtime.weights import WEIGHTS_FILE, read_weights
from tests.plugin.commands import generate, logged, train
from tests.support import CASES, SAMPLE, SMALL_AMR, assert_valid, cli, refusal, trees


def test_parse_gives_the_graphs_of_generate_and_restore(data, mtl, model):
    generated = generate(data, "amr_mtl", mtl.last).stdout
    restored = cli("restore", "-", "--data", data, "--split", "test", stdin=generated).stdout
    flags = "--engine", "fairseq", "--no-copying", "--no-checks"
    assert cli("parse", "--model", model, *flags, SAMPLE / "test.amr").stdout == restored
    assert ":name" in restored
    assert ":wiki -" not in restored
    dashed = cli("restore", "-", "--data", data, "--wiki-dash", stdin=generated).stdout
    assert dashed.count(":wiki") == dashed.count(":name (")


def test_every_awkward_line_gives_a_valid_graph_that_carries_it(model):
    lines = (CASES / "sentences.txt").read_bytes().decode().split("\n")[:-1]
    graphs = trees(cli("parse", "--model", model, CASES / "sentences.txt").stdout)
    assert len(lines) == 12
    assert [graph.metadata["snt"] for graph in graphs] == [line.replace("\x85", " ") for line in lines]
    assert not any("id" in graph.metadata for graph in graphs)
    assert graphs[1].metadata["status"] == "failed"
    for graph in graphs:
        assert_valid(format_graph(graph))


def test_an_over_long_line_is_marked_and_its_neighbours_are_parsed(model):
    result = cli("parse", "--model", model, stdin=f"The boy sleeps.\n{'cat ' * 2000}\nThe girl sleeps.\n")
    assert [graph.metadata.get("status") == "failed" for graph in trees(result.stdout)] == [
        False,
        True,
        False,
    ]
    assert result.stderr.startswith("<stdin>:2: not parsed")


def test_several_checkpoints_are_averaged(mtl, vanilla, tmp_path):
    best = mtl.folder / "checkpoint_best.pt"
    assert "another run" not in cli("export", mtl.last, best, "-o", tmp_path).stderr
    assert "is from another run" in cli("export", vanilla.last, mtl.last, "-o", tmp_path).stderr
    assert {task["name"] for task in json.loads((tmp_path / "model.json").read_text())["tasks"]} >= {
        "amr",
        "de",
    }
    first, second = (read_checkpoint(run.last).weights for run in (mtl, vanilla))
    averaged = safetensors.torch.load_file(tmp_path / "weights.safetensors")
    assert averaged
    for name, tensor in averaged.items():
        torch.testing.assert_close(tensor, (first[name] + second[name]) / 2)


def test_a_checkpoint_is_averaged_with_a_model_folder_and_keeps_its_own_tasks(vanilla, model, tmp_path):
    cli("export", vanilla.last, "--average-with", model, "-o", tmp_path)
    tuned, original = read_checkpoint(vanilla.last), read_weights(model)
    averaged = read_weights(tmp_path)
    assert averaged.keys() == original.keys()
    for name, array in averaged.items():
        torch.testing.assert_close(
            torch.tensor(array), (tuned.weights[name] + torch.tensor(original[name])) / 2
        )
    assert AmrModel.load(tmp_path).tasks == tuned.provenance.tasks != AmrModel.load(model).tasks


def test_only_a_model_of_the_same_kind_is_averaged_with_a_checkpoint(vanilla, plain, model, tmp_path):
    def refused(checkpoint, original, output=tmp_path / "new"):
        return refusal(cli("export", checkpoint, "--average-with", original, "-o", output, check=False))

    assert "in scheme or vocabulary" in refused(vanilla.last, SMALL_AMR)
    assert "is a UCCA model" in refused(vanilla.last, "ucca-en")
    assert "--average-with is for AMR" in refused(plain.best, model)
    assert not any(tmp_path.iterdir())
    own = shutil.copytree(model, tmp_path / "own")
    assert "would replace the input" in refused(vanilla.last, own, own)
    original = AmrModel.load(model)
    one_head = replace(original, architecture=original.architecture | {"encoder_attention_heads": 1})
    one_head.save(own, read_weights(model), "float32")
    assert "trained with --encoder-attention-heads 1" in refused(vanilla.last, own)


def test_a_compressed_model_is_smaller_than_int8_and_parses_as_well(mtl, model, tmp_path):
    for name in "int8", "compress":
        cli("export", mtl.last, f"--{name}", "-o", tmp_path / name)
    sizes = [(tmp_path / name / WEIGHTS_FILE).stat().st_size for name in ("compress", "int8")]
    assert sizes[0] < 0.7 * sizes[1]
    coarse = read_weights(tmp_path / "compress")
    for name, array in read_weights(model).items():
        assert (abs(coarse[name] - array) <= 0.101 * array.std(-1, keepdims=True)).all()
    sentences = [tree.metadata["snt"] for tree in trees((SAMPLE / "train.amr").read_text("utf-8"))]
    parses = (Parser(folder, beam=1).parse_many(sentences) for folder in (model, tmp_path / "compress"))
    assert score(*parses, metrics=["smatch"])["smatch"].f1 > 0.85


def test_an_int8_model_is_a_third_of_the_size_and_can_be_adapted(mtl, model, tmp_path):
    cli("export", mtl.last, "--int8", "-o", tmp_path / "small")
    small, whole = (read_weights(folder) for folder in (tmp_path / "small", model))
    assert all(abs(small[name] - array).max() <= abs(array).max() / 250 for name, array in whole.items())
    assert 3 * (tmp_path / "small" / WEIGHTS_FILE).stat().st_size < (model / WEIGHTS_FILE).stat().st_size

    (tmp_path / "own.amr").write_text(
        "".join(f"# ::snt The cat {n}.\n(c / cat :quant {n})\n" for n in range(40))
    )
    cli("prepare", "--task", "amr=own.amr", "--vocab-from", "small", "-o", "data", cwd=tmp_path)
    flags = "--finetune-from-model", tmp_path / "small", "--lr", 1e-9, "--log-interval", 1
    train(tmp_path / "data", "amr_mtl", tmp_path / "run", *flags, "--max-update", 3)
    resumed = train(tmp_path / "data", "amr_mtl", tmp_path / "run", *flags, "--max-update", 6)
    assert "reusing the pre-trained model's outputs for de" in resumed.stdout + resumed.stderr
    assert [log["num_updates"] for log in logged(resumed, "train_inner")] == [4, 5, 6]
    cli("export", tmp_path / "run/checkpoint_last.pt", "-o", tmp_path / "adapted")
    for name, array in read_weights(tmp_path / "adapted").items():
        assert array == pytest.approx(small[name], abs=1e-5)
    assert (tmp_path / "adapted/wiki.json").read_text() == (model / "wiki.json").read_text()
    assert AmrModel.load(tmp_path / "adapted").frames == AmrModel.load(model).frames >= {"want-01"}
    before, after = (
        AmrModel.load(folder).graph_task.length_ratio for folder in (model, tmp_path / "adapted")
    )
    assert after == before > DataFolder(tmp_path / "data").graph_task().length_ratio


def test_a_model_that_never_saw_graphs_is_not_exported(pretrained, tmp_path):
    assert "not trained on graphs" in refusal(cli("export", pretrained.last, "-o", tmp_path, check=False))


def test_a_checkpoint_that_holds_code_is_refused_and_the_code_is_not_run(tmp_path):
    marker = tmp_path / "ran"

    class Payload:
        def __reduce__(self):
            return open, (str(marker), "w")

    torch.save({"model": Payload()}, tmp_path / "bad.pt")
    assert "plain data" in refusal(cli("export", tmp_path / "bad.pt", "-o", tmp_path / "model", check=False))
    assert not marker.exists()


@pytest.mark.parametrize("name", ["model.json", "subwords.model", "wiki.json", "weights.safetensors"])
def test_a_damaged_model_folder_is_refused_by_file(model, tmp_path, name):
    path = shutil.copytree(model, tmp_path / "model") / name
    path.write_bytes(path.read_bytes()[:20])
    assert name in refusal(cli("parse", "--model", path.parent, stdin="Hello.", check=False))


def test_weights_that_were_overwritten_in_place_are_refused(model, tmp_path):
    path = shutil.copytree(model, tmp_path / "model") / WEIGHTS_FILE
    path.write_bytes(path.read_bytes()[:-4000] + bytes(4000))
    assert "checksum" in refusal(cli("parse", "--model", path.parent, stdin="Hello.", check=False))


def test_weights_without_a_checksum_are_read(model, tmp_path):
    weights = safetensors.torch.load_file(model / WEIGHTS_FILE)
    safetensors.torch.save_file(weights, tmp_path / WEIGHTS_FILE)
    assert all((array == weights[name].numpy()).all() for name, array in read_weights(tmp_path).items())


@pytest.mark.parametrize(
    ("flags", "text"),
    [
        (["--input-format", "tokens"], "Mr. Smith sleeps ."),
        ([], "# ::snt Mr. Smith sleeps.\n# ::tok Mr. Smith sleeps .\n(s / sleep-01)"),
    ],
)
def test_alignments_count_the_tokens_that_the_input_gave(model, flags, text):
    (tree,) = trees(cli("parse", "--model", model, "--align", *flags, stdin=text).stdout)
    assert tree.metadata["tok"] == "Mr. Smith sleeps ."


def test_graphs_are_not_split_into_sentences(model):
    result = cli("parse", "--model", model, "--split-sentences", SAMPLE / "test.amr", check=False)
    assert "this is PENMAN" in refusal(result)


def test_a_model_folder_from_a_later_release_is_refused(model, tmp_path):
    path = shutil.copytree(model, tmp_path / "model") / "model.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format_version": 99}))
    assert "format version 99" in refusal(cli("parse", "--model", path.parent, check=False))


def test_a_data_folder_and_a_checkpoint_of_version_1_export_the_same_model(data, mtl, model, tmp_path):
    def as_version_1(entry):
        entry["format_version"] = 1
        for task in entry["tasks"]:
            del task["reads_graphs"]
        return entry

    old = shutil.copytree(data, tmp_path / "data")
    (old / "data.json").write_text(json.dumps(as_version_1(json.loads((old / "data.json").read_text()))))
    state = torch.load(mtl.last, weights_only=False)
    as_version_1(state["task_state"]["fairseq_amr"])
    torch.save(state, tmp_path / "old.pt")
    cli("export", tmp_path / "old.pt", "--data", old, "-o", tmp_path / "model")
    assert model_digest(tmp_path / "model") == model_digest(model)
