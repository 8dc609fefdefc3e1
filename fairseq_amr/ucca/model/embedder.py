"""Embed each token as the concatenation of the inputs that the architecture asks for."""

from collections.abc import Iterator

import torch
from torch import Tensor, nn

from fairseq_amr.nn.bert import LAYERS
from fairseq_amr.nn.dropout import Dropout
from fairseq_amr.ucca.model.inputs import Batch, Inputs
from fairseq_amr.ucca.model.layers import BiLstm
from fairseq_amr.ucca.model.tuned_bert import SplitBert, TunedLayers
from fairseq_amr.ucca.vocabulary import FEATURES

_FEATURE_DIMS = {"pos": 50, "dep": 50, "ent_type": 25, "ent_iob": 25}
_LANGUAGE_DIM = 50


class _Words(nn.Module):
    """Word embeddings. Pre-trained vectors stay frozen, and fine-tuning learns an offset per word."""

    def __init__(self, inputs: Inputs) -> None:
        super().__init__()
        mode = inputs.architecture.word_embeddings
        self.width = max((v.width for v in inputs.vectors.values()), default=inputs.architecture.word_dim)
        self.table = None if mode == "frozen" else nn.Embedding(len(inputs.vocabulary.words), self.width)
        if self.table and mode == "finetuned":
            nn.init.zeros_(self.table.weight)

    def forward(self, batch: Batch) -> Tensor:
        if self.table is None:
            return batch["vectors"]
        return self.table(batch["words"]) + batch.get("vectors", 0)


class Subwords(nn.Module):
    """Embed a word as the mean of its subwords, and its last one, which has the ending or a compound's head.

    In training, a subword is a learnt projection of its pre-trained embedding plus an offset.
    """

    def __init__(self, inputs: Inputs) -> None:
        super().__init__()
        dim, pretrained = inputs.architecture.word_dim, inputs.pretrained
        self.width = 2 * dim
        self.table = nn.Embedding.from_pretrained(
            torch.zeros(len(inputs.vocabulary.subwords or ()), dim), False
        )
        self.projection = None if pretrained is None else nn.Linear(pretrained.shape[1], dim, bias=False)
        self._pretrained = None if pretrained is None else torch.from_numpy(pretrained)

    def forward(self, batch: Batch) -> Tensor:
        subwords, counts = self._embed(batch["subwords"]), batch["subword_counts"]
        sums = subwords.new_zeros(len(counts), subwords.size(1))
        sums = sums.index_add(0, torch.repeat_interleave(counts), subwords)
        words = torch.cat([sums / counts[:, None], subwords[counts.cumsum(0) - 1]], dim=-1)
        return nn.functional.embedding(batch["spelling"], words)

    @torch.no_grad()
    def fold(self) -> None:
        """Add the projected embeddings to the table, so that the model needs nothing else."""
        self.table.weight.copy_(self._embed(torch.arange(self.table.num_embeddings)))
        self.projection = self._pretrained = None

    def _embed(self, ids: Tensor) -> Tensor:
        offsets: Tensor = self.table(ids)
        if self.projection is None or self._pretrained is None:
            return offsets
        return offsets + self.projection(self._pretrained[ids.cpu()].to(offsets))


class _Spelling(nn.Module):
    def __init__(self, characters: int, dim: int) -> None:
        super().__init__()
        self.width = 2 * dim
        self.table = nn.Embedding(characters, dim)
        self.lstm = BiLstm(dim, dim)

    def forward(self, batch: Batch) -> Tensor:
        lengths = batch["word_lengths"]
        ahead, back = self.lstm(self.table(batch["characters"]), lengths)
        words = torch.cat([ahead[torch.arange(len(lengths)), lengths - 1], back[:, 0]], dim=-1)
        return nn.functional.embedding(batch["spelling"], words)


class _Lookup(nn.Embedding):
    """An embedding of one id for each token, or of one for the whole sentence."""

    def __init__(self, name: str, size: int, dim: int) -> None:
        super().__init__(size, dim)
        self.name, self.width = name, dim

    def forward(self, batch: Batch) -> Tensor:  # type: ignore[override]
        ids = batch[self.name]
        return super().forward(ids if ids.dim() == 2 else ids[:, None].expand_as(batch["words"]))


class _BertMix(nn.Module):
    """A scaled, weighted mean of the layers (Peters et al. 2018)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width
        self.weights = nn.Parameter(torch.zeros(LAYERS))
        self.scale = nn.Parameter(torch.ones(1))

    def forward(self, batch: Batch) -> Tensor:
        weights = self.scale * self.weights.softmax(0)
        return (batch["bert"].to(weights.dtype) * weights[:, None]).sum(2)


class Embedder(nn.Module):
    def __init__(self, inputs: Inputs) -> None:
        super().__init__()
        parts = dict(_parts(inputs))
        self.parts = nn.ModuleDict(parts)
        self.width = sum(part.width for part in parts.values())
        self.ends = nn.Parameter(torch.randn(2, self.width))
        self.dropout = Dropout(inputs.architecture.embedding_dropout)

    def forward(self, batch: Batch) -> Tensor:
        """Embed each sentence's tokens, between a start vector and an end vector."""
        tokens = torch.cat([part(batch).to(self.ends.dtype) for part in self.parts.values()], dim=-1)
        framed = nn.functional.pad(tokens, (0, 0, 1, 1))
        framed[:, 0] = self.ends[0]
        framed[torch.arange(len(framed)), batch["lengths"] + 1] = self.ends[1]
        return self.dropout(framed)


_Part = _Words | Subwords | _Spelling | _Lookup | _BertMix | TunedLayers


def _parts(inputs: Inputs) -> Iterator[tuple[str, _Part]]:
    architecture, vocabulary = inputs.architecture, inputs.vocabulary
    if architecture.reads_subwords:
        yield "subwords", Subwords(inputs)
    elif architecture.word_embeddings != "none":
        yield "words", _Words(inputs)
    if architecture.token_features:
        for name, table in zip(FEATURES, vocabulary.features, strict=True):
            yield name, _Lookup(name, len(table), _FEATURE_DIMS[name])
    elif not architecture.reads_subwords:
        yield "spelling", _Spelling(len(vocabulary.characters), architecture.character_dim)
    if isinstance(inputs.bert, SplitBert):
        yield "bert", TunedLayers(inputs.bert, architecture.tuning_rate)
    elif inputs.bert:
        yield "bert", _BertMix(inputs.bert.width)
    if architecture.language_embedding:
        yield "languages", _Lookup("languages", len(vocabulary.languages), _LANGUAGE_DIM)
