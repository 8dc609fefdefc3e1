"""Save a real BART, BERT or XLM-R with random weights, so that a smoke run needs no download."""

import argparse
import string
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import torch

from fairseq_amr.amr.penman_io import read_graphs
from fairseq_amr.corpora.catalogue import SAMPLE_FOLDER
from fairseq_amr.text.vocabulary import source_text

SENTENCES = [source_text(entry.sentence or "") for entry in read_graphs(SAMPLE_FOLDER / "train.amr")]


def save_tiny_bart(folder: Path) -> Path:
    """Its subwords are learnt from the sample."""
    import tokenizers
    import transformers

    bpe = tokenizers.ByteLevelBPETokenizer(add_prefix_space=True)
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


def save_tiny_bert(
    folder: Path, positions: int = 20, spread: float = 0.02, seed: int = 0
) -> tuple[Any, list[str]]:
    """Return the model and its subwords, which are letters."""
    import transformers

    letters = [*string.ascii_letters, "."]
    symbols = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{letter}" for letter in letters)]
    folder.mkdir(exist_ok=True)
    (folder / "vocab.txt").write_text("\n".join(symbols) + "\n")
    (folder / "tokenizer_config.json").write_text('{"do_lower_case": false}')
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 5, "num_attention_heads": 2}
    config = transformers.BertConfig(
        vocab_size=len(symbols), max_position_embeddings=positions, initializer_range=spread, **sizes
    )
    torch.manual_seed(seed)
    model = transformers.BertModel(config).eval()
    model.save_pretrained(folder)
    return model, symbols


def save_tiny_xlmr(folder: Path) -> None:
    """Its subwords are a few words and endings, and letters."""
    import tokenizers
    import transformers

    specials = {"bos_token": "<s>", "pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
    pieces = [*specials.values(), "▁", "▁the", "▁der", "▁le", "ing", "en", *string.ascii_letters, *"'.,éü"]
    tokenizer = tokenizers.Tokenizer(tokenizers.models.Unigram([(piece, -5.0) for piece in pieces], 3))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Metaspace()
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **specials).save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    torch.manual_seed(0)
    config = transformers.XLMRobertaConfig(vocab_size=len(pieces), **sizes)
    transformers.XLMRobertaModel(config).save_pretrained(folder)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["bart", "bert", "xlmr"])
    parser.add_argument("-o", "--output", type=Path, required=True)
    args = parser.parse_args()
    if not find_spec("transformers"):
        sys.exit(f"error: {args.kind.upper()} needs transformers; install the extra `bart`")
    {"bart": save_tiny_bart, "bert": save_tiny_bert, "xlmr": save_tiny_xlmr}[args.kind](args.output)
