"""One task's examples, parked on disk so that a corpus of any size can be passed over again."""

import hashlib
import heapq
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from fairseq_amr.amr.linearize import linearize
from fairseq_amr.amr.wiki import links
from fairseq_amr.corpora.example import Example
from fairseq_amr.errors import InputError
from fairseq_amr.text.words import sentence_key
from fairseq_amr.ucca.graph import Graph

_MAX_HELD_OUT = 500
_HELD_OUT_SHARE = 20


class Pair(NamedTuple):
    sentence: str
    sequence: str
    links: list[tuple[str, str]]


class Spool:
    def __init__(self, name: str, scheme: str, path: Path) -> None:
        self.name = name
        self.makes_graphs: bool | None = None
        self.evaluation: dict[str, list[Example]] = {"dev": [], "test": []}
        self.training_size = 0
        self.dropped: Counter[str] = Counter()
        self._scheme = scheme
        self._path = path
        # A heap of the examples with the highest hashes: a fair sample, whatever the order of the corpus.
        self._spare: list[tuple[bytes, int, Example]] = []
        self._held_out: set[str] = set()

    def add(self, examples: Iterable[Example]) -> None:
        with self._path.open("a", encoding="utf-8") as stream:
            for example in examples:
                self._check_kind(example)
                if example.split != "train":
                    self.evaluation[example.split].append(example)
                    continue
                pair = self.pair(example)
                if not pair.sentence.strip() or not pair.sequence.strip():
                    self.dropped["with an empty side"] += 1
                    continue
                stream.write(json.dumps(pair) + "\n")
                self.training_size += 1
                rank = hashlib.sha256(sentence_key(pair.sentence).encode()).digest()
                push = heapq.heappush if len(self._spare) < _MAX_HELD_OUT else heapq.heappushpop
                push(self._spare, (rank, self.training_size, example))

    def pair(self, example: Example) -> Pair:
        if isinstance(example.target, str):
            return Pair(example.sentence, example.target, [])
        return Pair(example.sentence, linearize(example.target, self._scheme), list(links(example.target)))

    def evaluation_keys(self) -> set[str]:
        return {sentence_key(example.sentence) for split in self.evaluation.values() for example in split}

    def ensure_dev(self) -> None:
        """fairseq validates by default, so a task without a dev split gives up a few training examples."""
        if not self.evaluation["dev"]:
            chosen = heapq.nlargest(self.training_size // _HELD_OUT_SHARE, self._spare)
            self.evaluation["dev"] = [example for _, _, example in chosen]
            self._held_out = {sentence_key(example.sentence) for _, _, example in chosen}

    def training_pairs(self, barred: set[str], dropped: Counter[str], step: int = 1) -> Iterator[Pair]:
        """Every ``step``-th pair, less those whose sentence is held out or ``barred``."""
        with self._path.open(encoding="utf-8") as stream:
            for number, line in enumerate(stream):
                if number % step:
                    continue
                pair = Pair(*json.loads(line))
                key = sentence_key(pair.sentence)
                if key in self._held_out:
                    dropped["held out for validation"] += 1
                elif key in barred:
                    dropped["with a dev or test sentence"] += 1
                else:
                    yield pair

    def _check_kind(self, example: Example) -> None:
        if isinstance(example.target, Graph):
            raise InputError(f"task {self.name} mixes UCCA with other data; give each a folder of its own")
        is_graph = not isinstance(example.target, str)
        if self.makes_graphs not in (None, is_graph):
            raise InputError(f"task {self.name} mixes graphs with text; give each a task of its own")
        self.makes_graphs = is_graph
