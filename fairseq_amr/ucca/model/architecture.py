"""What shapes a UCCA network. Each setting is a flag of ``--arch ucca_span``, with the paper's default."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from fairseq_amr.errors import InputError
from fairseq_amr.parsing_options import option

WORD_EMBEDDINGS = ("random", "frozen", "finetuned", "subwords", "none")

_MAX_SIZE = 4096
_MAX_LAYERS = 12


@dataclass(frozen=True)
class Architecture:
    word_embeddings: str = option(
        "random", "random, none, the data's subwords, or its vectors: frozen, finetuned"
    )
    token_features: bool = option(False, "read POS, dependency and entity features instead of characters")
    bert: str = option("", "add the frozen features of this Hugging Face encoder, by name or folder")
    tuned_layers: int = option(0, "fine-tune this many of that encoder's top layers, and read the last")
    tuning_rate: float = option(0.02, "their learning rate, as a share of --lr")
    language_embedding: bool = option(False, "add an embedding of the sentence's language")
    word_dim: int = option(300, "width of random word embeddings, or of subword embeddings")
    character_dim: int = option(50, "width of character embeddings, and of each direction of their LSTM")
    lstm_dim: int = option(200, "width of each direction of the encoder")
    lstm_layers: int = option(2, "layers of the encoder")
    span_dim: int = option(200, "width of the label and split scorers")
    remote_dim: int = option(100, "width of the remote classifier")
    embedding_dropout: float = option(0.5, "dropout on the inputs")
    lstm_dropout: float = option(0.4, "dropout between the encoder's layers")
    span_dropout: float = option(0.2, "dropout in the scorers")
    cross_entropy: bool = option(False, "learn labels and splits by cross-entropy, not the hinge loss")

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> "Architecture":
        return cls(**{own.name: settings[own.name] for own in fields(cls) if own.name in settings})

    def __post_init__(self) -> None:
        if self.word_embeddings not in WORD_EMBEDDINGS:
            raise InputError(f"--word-embeddings must be one of {', '.join(WORD_EMBEDDINGS)}")
        if not isinstance(self.tuned_layers, int) or self.tuned_layers < 0:
            raise InputError("--tuned-layers must be 0 or more")
        if self.tuned_layers and not self.bert:
            raise InputError("--tuned-layers needs --bert NAME")
        if not 0 < self.tuning_rate <= 1:
            raise InputError("--tuning-rate must be above 0 and at most 1")
        for name, value in vars(self).items():
            most = _MAX_LAYERS if name == "lstm_layers" else _MAX_SIZE
            if name.endswith(("_dim", "lstm_layers")) and not (isinstance(value, int) and 1 <= value <= most):
                raise InputError(f"--{name.replace('_', '-')} must be from 1 to {most}")
            if name.endswith("_dropout") and not 0 <= value < 1:
                raise InputError(f"--{name.replace('_', '-')} must be at least 0 and below 1")

    @property
    def reads_subwords(self) -> bool:
        return self.word_embeddings == "subwords"

    @property
    def reads_vectors(self) -> bool:
        return self.word_embeddings in ("frozen", "finetuned")
