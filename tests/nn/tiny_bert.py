import string

import pytest
import torch


def save_tiny_bert(folder, positions=20, spread=0.02, seed=0):
    """A real BERT with random weights, whose subwords are letters."""
    transformers = pytest.importorskip("transformers")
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
