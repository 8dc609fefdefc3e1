import re
import subprocess

import pytest
import torch

from fairseq_amr.plugin.checkpoints import read_checkpoint
from tests.plugin.commands import generate, interactive, logged, train, train_command, validate
from tests.support import cli, refusal, start

SENTENCES = ["The boy eats the apple.", "The girl does not sleep.", "Anna visits Berlin."]


def turns(result):
    """The tasks whose loss each update logged."""
    return [
        [key[5:] for key in update if key.startswith("loss_")] for update in logged(result, "train_inner")
    ]


def test_batches_alternate_and_loss_is_logged_per_task(pretrained):
    assert turns(pretrained.result) == [["de"], ["syntax"]] * 250


def test_a_task_named_twice_gets_two_turns(data, tmp_path):
    flags = "--tasks", "amr AMR, de", "--max-update", 30, "--log-interval", 1, "--autocast-bf16"
    assert turns(train(data, "tagged_seq2seq", tmp_path, *flags)) == [["amr"], ["de"], ["amr"]] * 10


def test_each_task_trains_on_its_own_fraction_and_only_some_validate(data, tmp_path):
    flags = "--max-pairs", 100, "--fractions", "DE=0.2, syntax=.5", "--max-update", 1
    result = train(data, "tagged_seq2seq", tmp_path, *flags, "--valid-tasks", "DE")
    assert "train: 100 pairs of amr, 20 pairs of de, 50 pairs of syntax" in result.stdout
    (scores,) = logged(result, "valid")
    assert [key for key in scores if key.startswith("loss_")] == ["loss_de"]
    assert scores["loss"] == scores["loss_de"]


@pytest.mark.slow
@pytest.mark.parametrize(("fractions", "message"), [("de=20", "at most 1"), ("fr=0.5", "names 'fr'")])
def test_a_wrong_fraction_gets_a_message(data, tmp_path, fractions, message):
    assert message in refusal(train(data, "tagged_seq2seq", tmp_path, "--fractions", fractions, check=False))


def test_the_tag_steers_the_output(data, mtl):
    def outputs(task):
        lines = interactive(data, "tagged_seq2seq", mtl.last, SENTENCES, "--target-task", task)
        assert len(lines) == len(SENTENCES)
        return lines

    assert all(re.match(r"\( [a-z]+-0\d :", line) for line in outputs("amr"))
    assert all(re.match(r"[A-Z][a-z]+ [^(:]+$", line) for line in outputs("de"))
    assert all(re.search(r"\( ?NP ", line) for line in outputs("syntax"))


def test_generate_decodes_every_sentence_of_the_chosen_task(data, pretrained):
    output = generate(
        data, "tagged_seq2seq", pretrained.last, "--target-task", "de", "--gen-subset", "dev"
    ).stdout
    assert sorted(re.findall(r"^D-(\d+)\t\S+\t[A-Z][^(\n]+$", output, re.MULTILINE)) == list("0123456")


def test_validate_gives_the_losses_that_training_reported(data, pretrained):
    scores, reported = (
        validate(data, "tagged_seq2seq", pretrained.last),
        logged(pretrained.result, "valid")[-1],
    )
    for key in "loss", "loss_de", "loss_syntax":
        assert scores[key] == pytest.approx(reported[key], abs=0.002)


@pytest.mark.parametrize("optimizer", ["adam", pytest.param("amr_muon", marks=pytest.mark.slow)])
def test_a_killed_run_resumes_to_the_same_weights(data, pretrained, tmp_path, optimizer):
    flags = ["--finetune-from-model", pretrained.last, "--mtl-cache", tmp_path / "cache", "--mtl-beam", 1]
    flags += [
        "--max-update",
        100,
        "--save-interval-updates",
        25,
        "--substitute-words",
        0.3,
        "--log-interval",
        1,
    ]
    flags += ["--optimizer", optimizer]
    train(data, "amr_mtl", tmp_path / "whole", *flags)

    command = train_command(data, "amr_mtl", tmp_path / "killed", *flags)
    with start(*command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        next(line for line in process.stdout if '"num_updates": "55"' in line)
        process.kill()
    resumed = logged(train(data, "amr_mtl", tmp_path / "killed", *flags), "train_inner")

    assert 50 < resumed[0]["num_updates"] < 100
    assert resumed[0]["epoch"] < resumed[-1]["epoch"]
    whole, killed = (
        read_checkpoint(tmp_path / run / "checkpoint_last.pt").weights for run in ("whole", "killed")
    )
    # conda-forge's fairseq also saves a buffer that only marks the dtype, and whose value is never set.
    assert all(
        torch.equal(whole[name], killed[name]) for name in whole if not name.endswith("._float_tensor")
    )


@pytest.mark.slow
def test_generate_asks_for_a_task_when_there_are_several(data, pretrained):
    message = refusal(generate(data, "tagged_seq2seq", pretrained.last, check=False))
    assert "--target-task: amr, de, syntax" in message


@pytest.mark.slow
def test_a_checkpoint_is_refused_with_another_vocabulary(pretrained, tmp_path):
    other = tmp_path / "other"
    cli("prepare", "--task", "amr=sample", "--vocab-size", 400, "-o", other)
    assert "--vocab-from" in refusal(generate(other, "amr_mtl", pretrained.last, check=False))
    for flag in "--finetune-from-model", "--restore-file":
        result = train(other, "amr_mtl", tmp_path / "run", flag, pretrained.last, check=False)
        assert "--vocab-from" in refusal(result)


@pytest.mark.slow
def test_post_processing_that_would_garble_the_output_is_refused(data, pretrained):
    flags = "--target-task", "de", "--post-process", "sentencepiece"
    assert "leave out --post-process" in refusal(
        generate(data, "tagged_seq2seq", pretrained.last, *flags, check=False)
    )


@pytest.mark.slow
def test_picking_checkpoints_by_smatch_needs_the_other_task(data, tmp_path):
    flags = "--best-checkpoint-metric", "smatch"
    assert "--task amr_mtl" in refusal(train(data, "tagged_seq2seq", tmp_path, *flags, check=False))


@pytest.mark.slow
def test_int8_products_learn_as_fp32_does(data, tmp_path):
    schedule = "--tasks", "amr", "--max-update", 150, "--log-interval", 50

    def final_loss(name, *flags):
        result = train(data, "tagged_seq2seq", tmp_path / name, *schedule, *flags)
        return logged(result, "train_inner")[-1]["loss"]

    exact, rounded = final_loss("fp32"), final_loss("int8", "--int8-products")
    ours, theirs = (
        read_checkpoint(tmp_path / name / "checkpoint_last.pt").weights for name in ("int8", "fp32")
    )
    assert not torch.equal(ours["encoder.layers.0.fc1.weight"], theirs["encoder.layers.0.fc1.weight"])
    assert rounded == pytest.approx(exact, rel=0.05)
    assert "D-0" in generate(data, "amr_mtl", tmp_path / "int8/checkpoint_last.pt").stdout
