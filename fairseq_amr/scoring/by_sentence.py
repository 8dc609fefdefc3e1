"""Each pair's counts and mapping as JSON, with flat fields that become the columns of a data frame."""

import json
from collections.abc import Iterable, Iterator, Sequence

from fairseq_amr.scoring.analysis import Pair
from fairseq_amr.scoring.summary import count_fields


def pairs_json(pairs: Sequence[Pair], signature: str, as_array: bool) -> Iterable[str]:
    """Return JSON Lines, or one array with an object on each line."""
    objects = (json.dumps(dict(_fields(number, pair, signature))) for number, pair in enumerate(pairs, 1))
    return ["[\n", ",\n".join(objects), "\n]\n"] if as_array else (f"{line}\n" for line in objects)


def _fields(number: int, pair: Pair, signature: str) -> Iterator[tuple[str, object]]:
    yield from {"number": number, "id": pair.id, "sentence": pair.sentence}.items()
    for place, (metric, counts) in enumerate(pair.counts.items()):
        prefix = f"{metric}_" if place else ""
        yield from ((prefix + name, value) for name, value in count_fields(counts).items())
    yield from {"unproven": pair.unproven, "mapping": pair.mapping, "signature": signature}.items()
