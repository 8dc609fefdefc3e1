import pytest
import torch

from fairseq_amr.plugin.checkpoints import read_checkpoint
from tests.plugin.commands import train
from tests.support import refusal

# With no learning rate, a checkpoint holds the weights that training started from.
STILL = "--fine-tuning", "vanilla", "--lr", 0, "--max-update", 1, "--disable-validation"
PREFIXES = {
    "embedding": ("encoder.embed_tokens.", "decoder.embed_tokens.", "decoder.output_projection."),
    "encoder": ("encoder.layers.", "encoder.layer_norm."),
    "decoder": ("decoder.layers.", "decoder.layer_norm."),
}


def weights(folder):
    stored = read_checkpoint(folder / "checkpoint_last.pt").weights
    return {name: tensor for name, tensor in stored.items() if name.endswith(("weight", "bias"))}


@pytest.fixture(scope="module")
def fresh(tmp_path_factory, data):
    folder = tmp_path_factory.mktemp("fresh")
    train(data, "amr_mtl", folder, *STILL)
    return weights(folder)


@pytest.mark.parametrize(
    "parts",
    [
        "embedding",
        "encoder,decoder",
        *(
            pytest.param(parts, marks=pytest.mark.slow)
            for parts in ("encoder", "decoder", "embedding,encoder", "embedding,decoder", ",".join(PREFIXES))
        ),
    ],
)
def test_exactly_the_named_parts_are_copied(data, pretrained, fresh, tmp_path, parts):
    train(data, "amr_mtl", tmp_path, *STILL, "--finetune-from-model", pretrained.last, "--initialize", parts)
    copied, earlier = sum((PREFIXES[part] for part in parts.split(",")), ()), weights(pretrained.folder)
    for name, tensor in weights(tmp_path).items():
        assert name.startswith(sum(PREFIXES.values(), ()))
        assert not torch.equal(earlier[name], fresh[name]), name
        assert torch.equal(tensor, (earlier if name.startswith(copied) else fresh)[name]), name


@pytest.mark.slow
def test_a_resumed_run_keeps_what_it_learnt(data, pretrained, tmp_path):
    flags = "--fine-tuning", "vanilla", "--finetune-from-model", pretrained.last, "--initialize", "encoder"
    for folder, updates in ("whole", 12), ("halves", 6), ("halves", 12):
        train(data, "amr_mtl", tmp_path / folder, *flags, "--max-update", updates)
    torch.testing.assert_close(weights(tmp_path / "halves"), weights(tmp_path / "whole"), rtol=0, atol=0)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("parts", "message"),
    [("decoder", "needs --finetune-from-model"), ("head", "embedding, encoder, decoder")],
)
def test_a_wrong_choice_gets_a_message(data, tmp_path, parts, message):
    assert message in refusal(train(data, "amr_mtl", tmp_path, *STILL, "--initialize", parts, check=False))


@pytest.mark.slow
def test_frozen_embeddings_stay_while_the_rest_trains(data, pretrained, tmp_path):
    flags = "--fine-tuning", "vanilla", "--max-update", 2, "--warmup-updates", 1, "--freeze-embeddings"
    train(data, "amr_mtl", tmp_path, "--finetune-from-model", pretrained.last, *flags)
    before, after = weights(pretrained.folder), weights(tmp_path)
    same = {name for name, tensor in after.items() if torch.equal(tensor, before[name])}
    assert same - {name for name in same if name.endswith("k_proj.bias")} == {
        f"{prefix}weight" for prefix in PREFIXES["embedding"]
    }
