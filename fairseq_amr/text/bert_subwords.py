"""BERT's subwords as a model's source vocabulary (Xu et al. 2020, section 5.1)."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from fairseq_amr.errors import InputError
from fairseq_amr.manifest import read_json, write_json
from fairseq_amr.text.hub import absolute_model_name, from_pretrained
from fairseq_amr.text.subwords import UNK

TYPE = "bert"
FIRST_ID = UNK + 1

_FILE = "bert-subwords.json"


class BertSubwords:
    """BERT's subwords, with those ``seen`` in training first. Only those have learnt embeddings.

    In an exported model, ``bert_digest`` is that of the weights that it was trained with, if those are local.
    """

    def __init__(self, name: str, tokenizer: str, seen: Sequence[int], bert_digest: str = "") -> None:
        try:
            import tokenizers
        except ImportError as error:
            raise InputError("BERT's subwords need transformers; install the extra `bert`") from error
        self.name, self.seen, self._stored = name, list(seen), tokenizer
        self.bert_digest = bert_digest
        self._tokenizer = tokenizers.Tokenizer.from_str(tokenizer)
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True
        self._bert_ids = list(dict.fromkeys([*seen, *sorted(self._tokenizer.get_vocab().values())]))
        self._own_ids = {bert_id: id for id, bert_id in enumerate(self._bert_ids, FIRST_ID)}

    @classmethod
    def of(cls, name: str, sentences: Iterable[str]) -> "BertSubwords":
        """Load the tokeniser of the model ``name``, and record the subwords seen in ``sentences``."""
        tokenizer = from_pretrained("AutoTokenizer", name).backend_tokenizer.to_str()
        plain = cls(name, tokenizer, [])
        seen = {id for sentence in sentences for id in plain.encode(sentence)}
        return cls(absolute_model_name(name), tokenizer, plain.bert_ids(sorted(seen)))

    @classmethod
    def load(cls, folder: Path, entry: dict[str, Any]) -> "BertSubwords":
        stored = read_json(folder / _FILE)
        try:
            return cls(str(entry["name"]), stored["tokenizer"], stored["seen"], entry.get("bert_digest", ""))
        except InputError:
            raise
        except Exception as error:  # tokenizers raises nothing narrower.
            raise InputError("is damaged", folder / _FILE) from error

    def save(self, folder: Path) -> dict[str, Any]:
        write_json(folder / _FILE, {"tokenizer": self._stored, "seen": self.seen})
        entry = {"type": TYPE, "name": self.name, "file": _FILE, "words": "spaced"}
        return entry | {"bert_digest": self.bert_digest} if self.bert_digest else entry

    def with_digest(self, bert_digest: str) -> "BertSubwords":
        return BertSubwords(self.name, self._stored, self.seen, bert_digest)

    def __len__(self) -> int:
        return FIRST_ID + len(self._bert_ids)

    @property
    def digest(self) -> str:
        pieces = (str(self._tokenizer.id_to_token(id)) for id in self._bert_ids)
        return hashlib.sha256("\n".join([str(len(self.seen)), *pieces]).encode()).hexdigest()

    def encode(self, text: str) -> list[int]:
        return [self._own_ids[id] for id in self._tokenizer.encode(text, add_special_tokens=False).ids]

    def decode(self, ids: Iterable[int]) -> str:
        return str(self._tokenizer.decode(self.bert_ids(ids), skip_special_tokens=False))

    def bert_ids(self, ids: Iterable[int]) -> list[int]:
        """Return BERT's own ids, without padding and the end of the sentence."""
        return [self._bert_ids[id - FIRST_ID] for id in ids if id >= FIRST_ID]
