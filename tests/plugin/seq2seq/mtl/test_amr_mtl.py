import json
import re
import shutil

import pytest
import torch

from fairseq_amr.plugin.checkpoints import read_checkpoint
from tests.plugin.commands import generate, logged, train, validate
from tests.support import SAMPLE, cli, refusal, trees


def test_mtl_alternates_gold_graphs_with_each_pretrained_task(mtl):
    updates = logged(mtl.result, "train_inner")
    assert [key for u in updates for key in u if key.startswith("loss_")] == [
        "loss_amr",
        "loss_de",
        "loss_syntax",
    ] * 250


def test_the_kept_outputs_are_counted_and_shown(mtl):
    counts = re.findall(r"(\w+): keeping (\d+) outputs, and leaving out (\d+)", mtl.result.stdout)
    assert [(name, int(kept) + int(left)) for name, kept, left in counts] == [("de", 120), ("syntax", 120)]
    assert len(re.findall(r"syntax: .+ -> .\( ", mtl.result.stdout)) == 3


def test_a_model_that_only_loops_leaves_nothing_to_keep(data, pretrained, tmp_path):
    state = torch.load(pretrained.last)
    # With this, the decoder gives one subword the highest score at every step.
    state["model"]["decoder.layer_norm.weight"].zero_()
    embeddings = state["model"]["decoder.output_projection.weight"]
    state["model"]["decoder.layer_norm.bias"][:] = (
        100 * embeddings[4:-3][embeddings[4:-3].norm(dim=1).argmax()]
    )
    torch.save(state, tmp_path / "looping.pt")
    flags = "--mtl-beam", 1, "--max-update", 2, "--log-interval", 2, "--disable-validation"
    result = train(data, "amr_mtl", tmp_path, "--finetune-from-model", tmp_path / "looping.pt", *flags)
    assert "de: keeping 0 outputs, and leaving out 120 that are cut off" in result.stdout
    assert [key for key in logged(result, "train_inner")[0] if key.startswith("loss_")] == ["loss_amr"]


def test_fine_tuning_that_only_harms_leaves_the_starting_model_as_the_best(data, mtl, tmp_path):
    flags = "--finetune-from-model", mtl.last, "--fine-tuning", "vanilla", "--lr", 1, "--warmup-updates", 1
    first = logged(train(data, "amr_mtl", tmp_path, *flags, "--max-update", 2), "valid")
    resumed = logged(train(data, "amr_mtl", tmp_path, *flags, "--max-update", 4), "valid")
    assert [validation["num_updates"] for validation in first + resumed] == [0, 2, 4]
    assert resumed[0]["best_loss"] == first[0]["loss"] < resumed[0]["loss"]
    start, best = (read_checkpoint(path).weights for path in (mtl.last, tmp_path / "checkpoint_best.pt"))
    # conda-forge's fairseq leaves its placeholder buffers uninitialised.
    learnt = [name for name in best if not name.endswith("._float_tensor")]
    assert learnt and all(torch.equal(start[name], best[name]) for name in learnt)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["checkpoint_best.pt", "checkpoint_last.pt"]


def test_mtl_keeps_more_of_the_pretraining_tasks_than_vanilla(data, pretrained, mtl, vanilla):
    before = logged(pretrained.result, "valid")[-1]
    kept, lost = (validate(data, "amr_mtl", run.last, "--tasks", "de,syntax") for run in (mtl, vanilla))
    for key in "loss_de", "loss_syntax":
        assert kept[key] - before[key] < (lost[key] - before[key]) / 4


@pytest.mark.slow
def test_the_pretrained_outputs_are_decoded_once_for_each_teacher_and_beam(data, pretrained, mtl, tmp_path):
    assert mtl.result.stdout.count("decoding the gold sentences") == 2
    shutil.copytree(mtl.folder / "mtl-cache", tmp_path / "cache")

    def decodings(name, *flags):
        flags += "--mtl-cache", tmp_path / "cache", "--max-update", 1
        return train(data, "amr_mtl", tmp_path / name, *flags).stdout.count("decoding the gold sentences")

    assert decodings("same", "--finetune-from-model", pretrained.last) == 0
    assert decodings("beam", "--finetune-from-model", pretrained.last, "--mtl-beam", 1) == 2
    assert decodings("teacher", "--finetune-from-model", mtl.last) == 2


def test_dev_smatch_picks_the_best_checkpoint_and_agrees_with_the_scorer(data, mtl, tmp_path):
    validations = logged(mtl.result, "valid")
    best = max(reversed(validations), key=lambda validation: validation["smatch"])
    (expected,) = mtl.folder.glob(f"checkpoint_*_{best['num_updates']:.0f}.pt")
    chosen = mtl.folder / "checkpoint_best.pt"
    weights = read_checkpoint(expected).weights
    assert all(torch.equal(weights[name], tensor) for name, tensor in read_checkpoint(chosen).weights.items())
    assert validate(data, "amr_mtl", chosen)["smatch"] == best["smatch"] > 60

    generated = generate(data, "amr_mtl", chosen, "--gen-subset", "valid", "--beam", 1).stdout
    graphs = cli("restore", "-", "--data", data, "--split", "dev", stdin=generated).stdout
    gold = trees((SAMPLE / "dev.amr").read_text("utf-8"))
    assert [(g.metadata["id"], g.metadata["snt"]) for g in trees(graphs)] == [
        (g.metadata["id"], g.metadata["snt"]) for g in gold
    ]
    scores = json.loads(cli("score", SAMPLE / "dev.amr", "-", "--json", stdin=graphs).stdout)
    assert 100 * scores["smatch"]["f1"] == pytest.approx(best["smatch"], abs=0.01)


@pytest.mark.slow
def test_new_gold_data_fine_tunes_with_the_vocabulary_of_the_pretrained_model(data, pretrained, tmp_path):
    own = tmp_path / "own"
    splits = "--task", f"mine={SAMPLE / 'train.amr'}", "--dev", f"mine={SAMPLE / 'dev.amr'}"
    cli("prepare", *splits, "--vocab-from", data, "-o", own)
    flags = "--finetune-from-model", pretrained.last, "--mtl-beam", 1, "--max-update", 3, "--log-interval", 3
    (update,) = logged(train(own, "amr_mtl", tmp_path / "run", *flags), "train_inner")
    assert {"loss_mine", "loss_de", "loss_syntax"} <= update.keys()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "MTL needs --finetune-from-model"),
        (["--best-checkpoint-metric", "smatch"], "--maximize-best-checkpoint-metric"),
        (["--tasks", "fr"], "has no task 'fr'; its tasks are amr, de, syntax"),
        (["--finetune-from-model", SAMPLE / "dev.amr"], "is not a fairseq checkpoint"),
    ],
)
def test_a_wrong_flag_gets_a_message(data, tmp_path, flags, message):
    assert message in refusal(train(data, "amr_mtl", tmp_path, *flags, check=False))


@pytest.mark.slow
@pytest.mark.parametrize(("flag", "trained"), [("--decoder-layers", 2), ("--encoder-attention-heads", 4)])
def test_a_pretrained_model_of_another_architecture_gets_a_message(data, pretrained, tmp_path, flag, trained):
    result = train(data, "amr_mtl", tmp_path, "--finetune-from-model", pretrained.last, flag, 1, check=False)
    assert f"was trained with {flag} {trained}, not 1" in refusal(result)


def test_generation_pays_no_heed_to_a_checkpoint_in_the_default_folder(data, mtl, tmp_path):
    (tmp_path / "checkpoints").mkdir()
    (tmp_path / "checkpoints/checkpoint_last.pt").write_text("of another run")
    assert "D-0" in generate(data, "amr_mtl", mtl.last, "--beam", 1, cwd=tmp_path).stdout
