"""Spool one task's examples to disk, so that a corpus of any size can be read several times."""

import heapq
import json
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from fairseq_amr.amr.linearize import linearize
from fairseq_amr.amr.wiki import links, without_links
from fairseq_amr.corpora.bad_graphs import BadGraphs
from fairseq_amr.corpora.digests import sentence_digest
from fairseq_amr.corpora.example import Example
from fairseq_amr.errors import InputError
from fairseq_amr.text.words import sentence_key
from fairseq_amr.ucca.graph import Graph

_MAX_HELD_OUT = 500
_HELD_OUT_SHARE = 20
# Larger sources are silver, and their digests would outweigh a model. Gold ones have under 60,000.
_MAX_GOLD_SOURCE = 100_000


class Pair(NamedTuple):
    sentence: str
    sequence: str
    links: list[tuple[str, str]]


class _Sample:
    """A random sample that ignores the corpus's order: the examples with the highest digests."""

    def __init__(self) -> None:
        self._heap: list[tuple[str, int, Example]] = []
        self._offered = 0

    def offer(self, digest: str, example: Example) -> None:
        self._offered += 1
        push = heapq.heappush if len(self._heap) < _MAX_HELD_OUT else heapq.heappushpop
        push(self._heap, (digest, self._offered, example))

    def share(self) -> list[Example]:
        return [example for _, _, example in heapq.nlargest(self._offered // _HELD_OUT_SHARE, self._heap)]


class Spool:
    """One task's examples. ``known`` has digests of the starting model's training sentences."""

    def __init__(self, name: str, scheme: str, path: Path, known: Container[str]) -> None:
        self.name = name
        self.makes_graphs: bool | None = None
        self.evaluation: dict[str, list[Example]] = {"dev": [], "test": []}
        self.training_size = 0
        self.dropped: Counter[str] = Counter()
        self.bad_graphs = BadGraphs()
        self.lacks_new_sentences = False
        self.gold_digests: set[str] = set()
        self._scheme = scheme
        self._path = path
        self._known = known
        self._spare, self._spare_new = _Sample(), _Sample()
        self._held_out: set[str] = set()

    def add(self, examples: Iterable[Example]) -> None:
        """Take the examples of one source."""
        digests: list[str] = []
        with self._path.open("a", encoding="utf-8") as stream:
            for example in self.bad_graphs.without(examples):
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
                self._spare.offer(digest := sentence_digest(pair.sentence), example)
                if self.makes_graphs and digest not in self._known:
                    self._spare_new.offer(digest, example)
                if self.makes_graphs and len(digests) <= _MAX_GOLD_SOURCE:
                    digests.append(digest)
        if len(digests) <= _MAX_GOLD_SOURCE:
            self.gold_digests.update(digests)
        if self.bad_graphs.left_out:
            self.dropped["that cannot be read"] = self.bad_graphs.left_out

    def is_known(self, example: Example) -> bool:
        return bool(self.makes_graphs) and sentence_digest(example.sentence) in self._known

    def pair(self, example: Example) -> Pair:
        if isinstance(example.target, str):
            return Pair(example.sentence, example.target, [])
        # A model would make up links, so they come from a table instead.
        sequence = linearize(without_links(example.target), self._scheme)
        return Pair(example.sentence, sequence, list(links(example.target)))

    def evaluation_keys(self) -> set[str]:
        return {sentence_key(example.sentence) for split in self.evaluation.values() for example in split}

    def ensure_dev(self) -> None:
        """Hold out a few training examples if there is no dev split, as fairseq validates by default."""
        if not self.evaluation["dev"]:
            # Take the larger of what an earlier run on this corpus held out and a share of the new examples.
            as_before = [example for example in self._spare.share() if not self.is_known(example)]
            self.evaluation["dev"] = chosen = max(as_before, self._spare_new.share(), key=len)
            self.lacks_new_sentences = len(chosen) < len(self._spare.share())
            self._held_out = {sentence_key(example.sentence) for example in chosen}

    def training_pairs(self, barred: set[str], dropped: Counter[str], step: int = 1) -> Iterator[Pair]:
        """Yield every ``step``-th pair, unless either side is a held-out or ``barred`` sentence."""
        with self._path.open(encoding="utf-8") as stream:
            for number, line in enumerate(stream):
                if number % step:
                    continue
                pair = Pair(*json.loads(line))
                key = sentence_key(pair.sentence)
                keys = {key} if self.makes_graphs else {key, sentence_key(pair.sequence)}
                if key in self._held_out:
                    dropped["held out for validation"] += 1
                elif keys & barred or keys & self._held_out:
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
