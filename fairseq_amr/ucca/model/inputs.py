"""Turn sentences into the tensors that the network reads."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
import torch
from torch import Tensor

from fairseq_amr.errors import InputError
from fairseq_amr.nn.bert import Bert
from fairseq_amr.text.vectors import Vectors
from fairseq_amr.text.words import normalize_unicode, plain_word
from fairseq_amr.ucca.graph import Graph, Token
from fairseq_amr.ucca.model.architecture import Architecture
from fairseq_amr.ucca.model.tuned_bert import SplitBert
from fairseq_amr.ucca.vocabulary import FEATURES, UccaVocabulary

MAX_TOKENS = 4000

# A longer word is read from this many characters at each end.
_WORD_END = 16

Batch = dict[str, Tensor]


class Inputs:
    """A builder of input batches. ``load_vectors`` is called only if the architecture reads vectors.

    Training reads subwords through their ``pretrained`` embeddings. An exported model needs none.
    """

    def __init__(
        self,
        architecture: Architecture,
        vocabulary: UccaVocabulary,
        load_vectors: Callable[[], Mapping[str, Vectors]],
        device: torch.device,
        pretrained: np.ndarray | None = None,
    ) -> None:
        if architecture.reads_subwords and not vocabulary.subwords:
            raise InputError("--word-embeddings subwords needs data that was prepared with --subwords")
        self.pretrained = pretrained
        self.architecture = architecture
        self.vocabulary = vocabulary
        self.vectors = load_vectors() if architecture.reads_vectors else {}
        self.bert = _bert(architecture, device)

    @property
    def bert_digest(self) -> str:
        return self.bert.digest if self.bert else ""

    def use_int8_products(self) -> None:
        if not isinstance(self.bert, SplitBert):
            raise InputError("in a UCCA model, --int8-products needs an encoder with --tuned-layers")
        self.bert.use_int8_products()

    def check(self, graph: Graph, language: str) -> None:
        if len(graph.tokens) > MAX_TOKENS:
            fault = f"has more than {MAX_TOKENS:,} tokens; split it into sentences"
            raise InputError(fault, graph.where)
        if self.architecture.token_features and not all("pos" in token.features for token in graph.tokens):
            fault = "--token-features needs each token's features; give --features a CoNLL-U file, or stanza"
            raise InputError(fault, graph.where)
        if self.architecture.language_embedding and language not in self.vocabulary.languages:
            raise InputError(f"the model has no embedding for {language}, which had no training graphs")

    def __call__(
        self, graphs: Sequence[Graph], languages: Sequence[str], bert: Sequence[Tensor] | None = None
    ) -> Batch:
        """Build a batch. ``bert`` takes features that were computed earlier."""
        vocabulary = self.vocabulary
        sentences = list(map(self.words, graphs))
        batch = {
            "lengths": torch.tensor([len(words) for words in sentences]),
            "words": padded([vocabulary.words.id(word) for word in words] for words in sentences),
        }
        if self.architecture.reads_subwords or not self.architecture.token_features:
            batch |= self._spellings(sentences)
        if self.architecture.token_features:
            batch |= self._features(graphs)
        if self.architecture.language_embedding:
            batch["languages"] = torch.tensor([vocabulary.languages.index(name) for name in languages])
        if self.vectors:
            rows = (self.vectors[name].of(words) for name, words in zip(languages, sentences, strict=True))
            batch["vectors"] = torch.nn.utils.rnn.pad_sequence([torch.from_numpy(row) for row in rows], True)
        if isinstance(self.bert, SplitBert):
            batch |= self.bert.batch(sentences, bert)
        elif self.bert:
            batch["bert"] = torch.nn.utils.rnn.pad_sequence(list(bert or self.bert(sentences)), True)
        return batch

    def words(self, graph: Graph) -> list[str]:
        """Return the graph's words, normalised as every input reads them."""
        words, subwords = list(map(self._normalized_word, graph.tokens)), self.vocabulary.subwords
        # Words in capitals fall into subwords that say nothing of them.
        is_in_capitals = sum(map(str.isupper, words)) > 1 and "".join(words).isupper()
        if is_in_capitals and self.architecture.reads_subwords and subwords:
            return [words[0].capitalize(), *map(subwords.truecased, words[1:])]
        return words

    def _normalized_word(self, token: Token) -> str:
        """Respell a token as in training. Curly quotes are straightened even if the corpus has a few."""
        word, known = token.text, self.vocabulary.words
        if self.architecture.reads_subwords:
            return plain_word(word)
        if word in known and (word.isascii() or not token.is_punctuation):
            return word
        return plain if (plain := plain_word(word)) in known else normalize_unicode(word) or word

    def _features(self, graphs: Sequence[Graph]) -> Batch:
        return {
            name: padded([table.id(token.features.get(name, "")) for token in g.tokens] for g in graphs)
            for name, table in zip(FEATURES, self.vocabulary.features, strict=True)
        }

    def _spellings(self, sentences: list[list[str]]) -> Batch:
        """Return the characters or subwords of each distinct word, and each token's row among them."""
        rows: dict[str, int] = {}
        spelling = padded([rows.setdefault(word, len(rows)) for word in words] for words in sentences)
        spelt = [word[:_WORD_END] + word[_WORD_END:][-_WORD_END:] for word in rows or [" "]]
        if self.architecture.reads_subwords and self.vocabulary.subwords:
            ids = list(map(self.vocabulary.subwords.ids, spelt))
            return {
                "spelling": spelling,
                "subwords": torch.tensor([id for own in ids for id in own]),
                "subword_counts": torch.tensor(list(map(len, ids))),
            }
        return {
            "spelling": spelling,
            "characters": padded(list(map(self.vocabulary.characters.id, word)) for word in spelt),
            "word_lengths": torch.tensor([len(word) for word in spelt]),
        }


def _bert(architecture: Architecture, device: torch.device) -> Bert | None:
    if architecture.tuned_layers:
        return SplitBert(architecture.bert, device, architecture.tuned_layers)
    return Bert(architecture.bert, device) if architecture.bert else None


def padded(rows: Iterable[list[int]]) -> Tensor:
    listed = list(rows)
    width = max(map(len, listed))
    return torch.tensor([row + [0] * (width - len(row)) for row in listed], dtype=torch.long)
