import pytest
import torch

from fairseq_amr.amr.penman_io import read_graphs
from fairseq_amr.text.vocabulary import source_text
from tests.support import SAMPLE

SENTENCES = [source_text(entry.sentence) for entry in read_graphs(SAMPLE / "train.amr")]


def save_tiny_bart(folder):
    """A real BART with random weights, whose subwords are learnt from the sample."""
    transformers = pytest.importorskip("transformers")
    bpe = pytest.importorskip("tokenizers").ByteLevelBPETokenizer(add_prefix_space=True)
    specials = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    bpe.train_from_iterator(
        [*SENTENCES, "Köln 東京\n\n"] * 2, 700, special_tokens=specials, show_progress=False
    )
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 48}
    sizes = {f"{side}_{name}": size for name, size in sizes.items() for side in ("encoder", "decoder")}
    config = transformers.BartConfig(
        vocab_size=bpe.get_vocab_size(), d_model=32, init_std=0.2, max_position_embeddings=128, **sizes
    )
    torch.manual_seed(0)
    transformers.BartForConditionalGeneration(config).save_pretrained(folder)
    bpe.save_model(str(folder))
    return folder
