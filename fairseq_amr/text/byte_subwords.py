"""The byte-level BPE and input forms of imported parsers, which must split text exactly as they did."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

from fairseq_amr.text.subwords import BOS, EOS, WORD_START, one_line

SPACE = "Ġ"
MASK, GRAPH_START = "<mask>", "<AMR>"
# AMRBART ends a graph with </AMR>, so that takes the id of </s>, which takes its id and this name.
TEXT_END = "</text>"
SPECIAL = re.compile(r"</?[A-Za-z][\w:]*>")

_GPT2_WORDS = r"'(?:[stmd]|re|ve|ll)| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"
_TAG_OR_ROLE = r" ?<[a-z]+:?\d*>| ?:\S+"
_STRING_OR_WORD = re.compile(r'"((?:\\.|[^"\\])*)"(?!\S)|\S+')
_SENSE = re.compile(r".+-\d\d")


class ByteSubwords:
    """amrlib's subwords: stock BART's, for the sentence and the graph alike.

    ``model`` is JSON with the ``tokens`` in order of id, the ``merges``, the decoder's ``start`` id, and
    ``opens_targets`` if the parser writes ``<s>`` first. No text is encoded as a special token.
    """

    family = "amrlib"

    def __init__(self, model: bytes) -> None:
        from tokenizers import Tokenizer, decoders, models

        self.model = model
        stored = json.loads(model)
        self.start: int = stored["start"]
        self._opens_targets: bool = stored["opens_targets"]
        self._tokens: list[str] = stored["tokens"]
        self._ids = {token: id for id, token in enumerate(self._tokens)}
        self.pieces = [token.replace(SPACE, WORD_START) for token in self._tokens]
        self._bpe = models.BPE(self._ids, [tuple(merge.split(" ")) for merge in stored["merges"]])
        self._text, self._decoder = Tokenizer(self._bpe), decoders.ByteLevel()
        self._text.pre_tokenizer = _splitter(_GPT2_WORDS)

    @classmethod
    def of(
        cls, tokens: Sequence[str], merges: Sequence[str], start: int, opens_targets: bool = False
    ) -> "ByteSubwords":
        stored = {"start": start, "opens_targets": opens_targets, "tokens": tokens, "merges": merges}
        return cls(json.dumps(stored, ensure_ascii=False).encode())

    def encode_sentence(self, sentence: str) -> list[int]:
        """Return the encoder's whole input."""
        return [BOS, *self._text.encode(sentence.strip()).ids, EOS]

    def encode(self, text: str) -> list[int]:
        return [BOS] * self._opens_targets + list(self._text.encode(text).ids)

    def decode(self, ids: Iterable[int]) -> str:
        """Decode ids to one line of text, skipping special tokens."""
        tokens = (self._tokens[id] for id in ids)
        return one_line(self._decoder.decode([token for token in tokens if not SPECIAL.fullmatch(token)]))


class AmrbartSubwords(ByteSubwords):
    """BART's subwords with whole roles, frames and pointers, which only graphs use."""

    family = "amrbart"

    def __init__(self, model: bytes) -> None:
        from tokenizers import Tokenizer

        super().__init__(model)
        self._labels = Tokenizer(self._bpe)
        self._labels.pre_tokenizer = _splitter(f"{_TAG_OR_ROLE}|{_GPT2_WORDS}")
        self._masked_graph = [self._ids[token] for token in (TEXT_END, GRAPH_START, MASK)]
        self._quotes = [self._ids[SPACE + token] for token in ("<lit>", "</lit>")]

    def encode_sentence(self, sentence: str) -> list[int]:
        words = [f" {word.strip()}" for word in sentence.strip().split(" ")]
        return [BOS, *self._text.encode(words, is_pretokenized=True).ids, *self._masked_graph, EOS]

    def encode(self, text: str) -> list[int]:
        ids, (opening, closing) = [], self._quotes
        for match in _STRING_OR_WORD.finditer(text):
            if match[1] is None:
                ids += self._word(match[0])
            else:
                ids += [opening, *self._spelt(match[1].replace("_", " ")), closing]
        return ids

    def _word(self, word: str) -> list[int]:
        if whole := self._whole(word):
            return whole
        stem, ending = word[:-3], word[-3:]
        if _SENSE.match(word) and ending.isascii() and ending in self._ids:
            return [*self._spelt(stem), self._ids[ending]]
        if not word.startswith(":"):
            return self._spelt(word)
        if ending == "-of" and ending in self._ids:
            return [*(self._whole(stem) or self._role(stem)), self._ids[ending]]
        return self._role(word)

    def _whole(self, word: str) -> list[int]:
        return [self._ids[SPACE + word]] if word.isascii() and SPACE + word in self._ids else []

    def _role(self, role: str) -> list[int]:
        return [*self._spelt(":"), *self._spelt(role[1:])]

    def _spelt(self, text: str) -> list[int]:
        return list(self._labels.encode(f" {text}").ids)


FAMILIES = {kind.family: kind for kind in (ByteSubwords, AmrbartSubwords)}


def _splitter(words: str) -> Any:
    from tokenizers import Regex, pre_tokenizers

    as_bytes = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    return pre_tokenizers.Sequence([pre_tokenizers.Split(Regex(words), "isolated"), as_bytes])
