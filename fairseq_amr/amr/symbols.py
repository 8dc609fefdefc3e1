"""The parts of graph sequences that subword learning must keep whole."""

import re
from collections import Counter
from collections.abc import Iterable

_SENSE = re.compile(r"(?<=[a-z])-[0-9][0-9](?= )")
_ROLE = re.compile(r" :[A-Za-z0-9-]+(?: \()?(?= )")
_POINTER = re.compile(r" <p[0-9]{1,4}>")
_MIN_COUNT = 3


def whole_symbols(sequences: Iterable[str], whole_roles: bool, limit: int) -> list[str]:
    """Brackets, colons and quotes, then up to ``limit`` of the commonest senses, pointers and roles.

    With its sense split off, a concept has the pieces of the word in the sentence.
    """
    counts: Counter[str] = Counter()
    for sequence in sequences:
        counts.update(_SENSE.findall(sequence))
        counts.update(_POINTER.findall(sequence))
        if whole_roles:
            counts.update(_ROLE.findall(sequence))
    common = [symbol for symbol, count in counts.most_common(limit) if count >= _MIN_COUNT]
    return [" (", " )", " :", ' "', *common]
