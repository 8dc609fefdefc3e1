"""The labels that are most often missed, invented or confused, as a table and as JSON."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import groupby

from fairseq_amr.scoring.analysis import Outcome, Pair

TABLE_ROWS = 10

_HEADINGS = {
    "concept": "concepts",
    "role": "roles",
    "attribute": "attributes",
    "top": "tops",
    "primary": "primary edges",
    "remote": "remote edges",
}
_ERRORS = ("missed", "invented", "confused")
_EXAMPLES = 3


@dataclass(frozen=True)
class FrequentError:
    """``total`` is how often the gold graphs have the label, or if it is invented, the predicted ones."""

    kind: str
    error: str
    gold: str | None
    predicted: str | None
    count: int
    total: int
    pairs: list[int]


def frequent_errors(pairs: Iterable[Pair]) -> list[list[FrequentError]]:
    """Return a list for each kind of item and of error that occurs, with the commonest labels first."""
    in_gold, in_predicted = Counter[tuple[str, str | None]](), Counter[tuple[str, str | None]]()
    places: dict[Outcome, list[int]] = defaultdict(list)
    for number, pair in enumerate(pairs, 1):
        for outcome in pair.outcomes:
            in_gold[outcome.kind, outcome.gold] += 1
            in_predicted[outcome.kind, outcome.predicted] += 1
            if not outcome.is_matched:
                places[outcome].append(number)
    errors = []
    for (kind, gold, predicted, _), numbers in places.items():
        error = "invented" if gold is None else "missed" if predicted is None else "confused"
        total = in_predicted[kind, predicted] if gold is None else in_gold[kind, gold]
        errors.append(FrequentError(kind, error, gold, predicted, len(numbers), total, sorted({*numbers})))
    errors.sort(key=lambda error: (_group(error), -error.count, error.gold or "", error.predicted or ""))
    return [list(group) for _, group in groupby(errors, _group)]


def errors_json(groups: Sequence[Sequence[FrequentError]], signature: str, top: int | None) -> str:
    errors = [asdict(error) for group in groups for error in group[:top]]
    return json.dumps({"errors": errors, "signature": signature}, indent=2) + "\n"


def errors_table(groups: Sequence[Sequence[FrequentError]], signature: str, top: int | None) -> str:
    sections = ["\n".join(_section(group, top or TABLE_ROWS)) for group in groups]
    return "\n\n".join([*(sections or ["no errors"]), f"signature: {signature}\n"])


def _group(error: FrequentError) -> tuple[int, int]:
    return list(_HEADINGS).index(error.kind), _ERRORS.index(error.error)


def _section(errors: Sequence[FrequentError], top: int) -> Iterator[str]:
    yield f"{_HEADINGS[errors[0].kind]} {errors[0].error}: {sum(error.count for error in errors)}"
    rows = [("count", "of", "in pairs", "gold -> predicted" if errors[0].error == "confused" else "label")]
    for error in errors[:top]:
        examples = " ".join(map(str, error.pairs[:_EXAMPLES])) + " ..." * (len(error.pairs) > _EXAMPLES)
        labels = [_shown(label) for label in (error.gold, error.predicted) if label is not None]
        rows.append((str(error.count), str(error.total), examples, " -> ".join(labels)))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    # The label comes last, so that a long one or a wide script cannot push the columns apart.
    for count, total, examples, label in rows:
        yield f"  {count:>{widths[0]}}  {total:>{widths[1]}}  {examples:<{widths[2]}}  {label}"


def _shown(label: str) -> str:
    """Spell out control characters, which a terminal would act on."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in label)
