"""A model's tokenisers, tasks and task tags, as data folders and model folders store them."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fairseq_amr.errors import InputError
from fairseq_amr.text import bert_subwords
from fairseq_amr.text.bert_subwords import BertSubwords
from fairseq_amr.text.byte_subwords import FAMILIES, ByteSubwords
from fairseq_amr.text.subwords import BOS, EOS, UNK, Subwords
from fairseq_amr.text.words import normalized, pretokenize

# An output may hold ``length_ratio`` pieces for each piece of its sentence, and this many more.
LENGTH_MARGIN = 20

AMR_TAG = "amr"

_MODEL_FILE = "subwords.model"
_TOKENIZERS = {
    "source": {"type": "sentencepiece", "file": _MODEL_FILE, "words": "spaced"},
    "target": {"type": "sentencepiece", "file": _MODEL_FILE, "words": "unchanged"},
}
_OPENED_SOURCE = _TOKENIZERS["source"] | {"first": "<s>"}
_IMPORTED = {family: {"type": "byte-bpe", "file": "subwords.json", "words": family} for family in FAMILIES}


@dataclass(frozen=True)
class Task:
    name: str
    tag: str
    makes_graphs: bool
    length_ratio: float
    reads_graphs: bool = False


def source_text(sentence: str) -> str:
    return pretokenize(normalized(sentence))


@dataclass(frozen=True)
class Vocabulary:
    """Subwords and task tags. Tags take the ids after the last piece, so no text encodes as one.

    Both sides have the same subwords, unless the source has those of ``bert``.
    ``opens_sources`` puts ``<s>`` first, for BART, whose encoder keeps little of what stands there.

    An imported parser has no ``tags``: a new id would take probability from its own tokens. The tag
    ``amr`` stands for its own start token instead.
    """

    subwords: Subwords | ByteSubwords
    tags: Sequence[str]
    bert: BertSubwords | None = None
    opens_sources: bool = False

    @classmethod
    def load(cls, folder: Path, entry: dict[str, Any]) -> "Vocabulary":
        source, target = (entry["tokenizers"][side] for side in _TOKENIZERS)
        bert = BertSubwords.load(folder, source) if source["type"] == bert_subwords.TYPE else None
        family = next((family for family, known in _IMPORTED.items() if source == target == known), None)
        is_own = target == _TOKENIZERS["target"] and (
            bert or source in (_TOKENIZERS["source"], _OPENED_SOURCE)
        )
        if not family and not is_own:
            raise InputError("names a tokeniser that this release lacks; upgrade", folder)
        path = folder / target["file"]
        try:
            subwords = (FAMILIES[family] if family else Subwords)(path.read_bytes())
        except ImportError:
            raise
        except Exception as error:  # tokenizers raises a bare Exception.
            raise InputError("is missing or damaged", path) from error
        vocabulary = cls(subwords, tuple(entry["tags"]), bert, source == _OPENED_SOURCE)
        if vocabulary.digest != entry["digest"]:
            raise InputError("is not the tokeniser that this folder was written with", path)
        return vocabulary

    def save(self, folder: Path) -> dict[str, Any]:
        """Write the files, and return the manifest entry that ``load`` takes."""
        # The counts are dummies: fairseq's format wants one for each symbol.
        lines = "".join(f"{symbol} 1\n" for symbol in self.symbols)
        (folder / "dict.txt").write_text(lines, encoding="utf-8")
        own = _OPENED_SOURCE if self.opens_sources else _TOKENIZERS["source"]
        tokenizers = _TOKENIZERS | {"source": self.bert.save(folder) if self.bert else own}
        if self.imported:
            tokenizers = dict.fromkeys(_TOKENIZERS, _IMPORTED[self.imported.family])
        (folder / tokenizers["target"]["file"]).write_bytes(self.subwords.model)
        return {"tokenizers": tokenizers, "tags": list(self.tags), "digest": self.digest}

    @property
    def imported(self) -> ByteSubwords | None:
        """The subwords, if they are those of another toolkit's parser."""
        return self.subwords if isinstance(self.subwords, ByteSubwords) else None

    @property
    def known_tags(self) -> Sequence[str]:
        return (AMR_TAG,) if self.imported else self.tags

    @property
    def min_output_length(self) -> int:
        """In ``transformers`` the empty output can take a place in the beam, which ends the search sooner."""
        return 0 if self.imported else 1

    @property
    def symbols(self) -> list[str]:
        """Every symbol after fairseq's four special ones, in order of id."""
        return [*self.subwords.pieces[UNK + 1 :], *(f"<tag:{tag}>" for tag in self.tags)]

    @property
    def digest(self) -> str:
        if self.imported:
            return hashlib.sha256(self.imported.model).hexdigest()
        source = [self.bert.digest] if self.bert else ["<s>"] * self.opens_sources
        return hashlib.sha256("\n".join([*self.symbols, *source]).encode()).hexdigest()

    @property
    def id_limit(self) -> int:
        """A number above every id that a sentence or a sequence can be encoded as."""
        return max(len(self.subwords.pieces), len(self.bert or ()))

    def checked_task(self, entry: dict[str, Any]) -> Task:
        """Return the task that a manifest entry describes."""
        task = Task(**entry)
        if task.tag not in self.known_tags or not 0 < task.length_ratio < math.inf:
            raise ValueError(f"task {task.name} has an unknown tag or no length ratio")
        return task

    def tag_id(self, tag: str) -> int:
        return self.imported.start if self.imported else len(self.subwords.pieces) + self.tags.index(tag)

    def encode_source(self, sentence: str) -> list[int]:
        if self.imported:
            return self.imported.encode_sentence(sentence)
        return self.as_source([*(self.bert or self.subwords).encode(source_text(sentence)), EOS])

    def encode_graph_source(self, sequence: str) -> list[int]:
        return self.as_source(self.encode_target(sequence))

    def as_source(self, ids: list[int]) -> list[int]:
        return [BOS, *ids] if self.opens_sources else ids

    def encode_target(self, sequence: str) -> list[int]:
        return [*self.subwords.encode(sequence), EOS]
