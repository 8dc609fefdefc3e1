"""The modalities of events, and what negating one does."""

from typing import NamedTuple


class Modality(NamedTuple):
    """``denies`` tells whether the opposite rules the event out: "cannot go" does, and "need not go" not."""

    name: str
    opposite: str
    denies: bool = True


POSSIBLE = Modality("possible", "impossible")
LIKELY = Modality("likely", "unlikely")
PERMITTED = Modality("permitted", "forbidden")
RECOMMENDED = Modality("recommended", "discouraged")
NECESSARY = Modality("necessary", "unnecessary", denies=False)
