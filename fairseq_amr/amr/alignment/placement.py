"""Choose one mention for each label of a graph, so that neighbours in the graph are close in the text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from math import log

from fairseq_amr.amr.alignment.mentions import Mention

_CHOICES = 16
_NEIGHBOURS = 12
_SWEEPS = 3
_QUALITY_WEIGHT = 6
_DISORDER_COST = 0.6


@dataclass(eq=False)
class Label:
    """A concept or constant, with its neighbours and those that usually precede or follow it."""

    text: str
    options: Sequence[Mention] = ()
    links: list["Label"] = field(default_factory=list)
    mention: Mention | None = None
    before: list["Label"] = field(default_factory=list)
    after: list["Label"] = field(default_factory=list)


def assign_mentions(labels: Sequence[Label]) -> None:
    """Assign mentions greedily, then improve them by moves and swaps. No piece is used twice."""
    labels = [label for label in labels if label.options]
    for label in labels:
        label.mention = None
    _narrow(labels)
    search = _Search(labels)
    labels.sort(key=_confidence, reverse=True)
    for label in labels:
        search.move(label)
    for _ in range(_SWEEPS):
        before = [label.mention for label in labels]
        for label in labels:
            search.move(label)
            search.swap(label)
        if before == [label.mention for label in labels]:
            break


def _narrow(labels: Sequence[Label]) -> None:
    """Limit the n-th use of a frequent word to mentions around the n-th, to keep the time linear."""
    uses = Counter(label.text for label in labels)
    seen: Counter[str] = Counter()
    for label in labels:
        middle = len(label.options) * seen[label.text] // uses[label.text]
        start = max(min(middle - _CHOICES // 2, len(label.options) - _CHOICES), 0)
        label.options = label.options[start : start + _CHOICES]
        seen[label.text] += 1


def _confidence(label: Label) -> tuple[float, int, int]:
    best = max(label.options, key=lambda option: option.quality)
    return round(best.quality + 0.04, 1), best.end - best.start, -len(label.options)


def _near(label: Label) -> Iterator[tuple[Label, float]]:
    """Yield the nearby labels that have mentions, with a weight that falls with their distance."""
    queue, seen = [(label, 1.0)], {label}
    for current, weight in islice(queue, 3 * _NEIGHBOURS):
        for other in current.links[:_NEIGHBOURS]:
            if other not in seen:
                seen.add(other)
                queue.append((other, weight * (0.3 if other.options else 0.8)))
                if other.options:
                    yield other, weight


class _Search:
    def __init__(self, labels: Sequence[Label]) -> None:
        self._near = {label: list(islice(_near(label), _NEIGHBOURS)) for label in labels}
        self._owners: dict[int, Label] = {}

    def move(self, label: Label) -> None:
        self._put(label, None)
        self._put(label, self._best_free(label))

    def swap(self, label: Label) -> None:
        """Take another label's mention and reassign that label, if this raises their total score."""
        for option in label.options:
            rivals = {self._owners.get(piece) for piece in option.pieces} - {None, label}
            if len(rivals) != 1 or not (rival := rivals.pop()):
                continue
            mine, theirs = label.mention, rival.mention
            gain = self._gain(label, mine) + self._gain(rival, theirs)
            self._put(rival, None)
            self._put(label, option)
            self._put(rival, self._best_free(rival))
            if self._gain(label, option) + self._gain(rival, rival.mention) <= gain + 1e-9:
                self._put(rival, None)
                self._put(label, mine)
                self._put(rival, theirs)

    def _best_free(self, label: Label) -> Mention | None:
        free = [to for to in label.options if self._owners.keys().isdisjoint(to.pieces)]
        return max(free, key=lambda option: self._gain(label, option), default=None)

    def _gain(self, label: Label, mention: Mention | None) -> float:
        if mention is None:
            return 0
        gain = _QUALITY_WEIGHT * mention.quality
        for other, weight in self._near[label]:
            if other.mention:
                gap = max(mention.start - other.mention.end, other.mention.start - mention.end, 0)
                gain += weight * (2 - log(1 + gap))
        late = sum(other.mention.start > mention.start for other in label.before[:2] if other.mention)
        early = sum(other.mention.start < mention.start for other in label.after[:2] if other.mention)
        return gain - _DISORDER_COST * (late + early)

    def _put(self, label: Label, mention: Mention | None) -> None:
        for piece in label.mention.pieces if label.mention else ():
            del self._owners[piece]
        label.mention = mention
        if mention:
            self._owners.update(dict.fromkeys(mention.pieces, label))
