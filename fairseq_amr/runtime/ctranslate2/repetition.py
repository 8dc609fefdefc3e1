"""Stop an output that repeats itself, well before its length limit.

CTranslate2 shows nothing of a beam search until it ends. So every sentence is first given part of its
limit, and only one that fills that without looping is decoded again with the whole.
"""

from collections.abc import Callable, Sequence

from fairseq_amr.runtime.engine import Output
from fairseq_amr.text.subwords import EOS

# An attempt decodes sources with a share of their length limits. It says which outputs reached theirs.
Attempt = Callable[[Sequence[list[int]], float], list[tuple[Output, bool]]]

# The limit is made for the rarest outputs, and nearly all end within this share of it.
_FIRST_SHARE = 0.6
_FEWEST_TURNS, _SHORTEST_LOOP = 3, 32


def decode_without_repetition(sources: Sequence[list[int]], attempt: Attempt, longest: int) -> list[Output]:
    """Decode and cut off loops. An output of ``longest`` ids, the model's limit, gets no second try."""
    outputs: dict[int, Output] = {}
    pending = list(range(len(sources)))
    for share in _FIRST_SHARE, 1:
        results = zip(pending, attempt([sources[index] for index in pending], share), strict=True)
        pending = []
        for index, (output, cut_off) in results:
            ids = output.ids[:-1]
            length = length_without_loop(ids) if cut_off else len(ids)
            outputs[index] = output._replace(ids=[*ids[:length], EOS], cut_off=cut_off)
            if cut_off and length == len(ids) < longest:
                pending.append(index)
    return [outputs[index] for index in range(len(sources))]


def length_without_loop(ids: Sequence[int]) -> int:
    """Return where the first turn ends if ``ids`` end in a loop, and otherwise their length."""
    for period in range(1, len(ids) // _FEWEST_TURNS + 1):
        end = len(ids)
        while end > period and ids[end - 1] == ids[end - 1 - period]:
            end -= 1
        if len(ids) - end + period >= max(_FEWEST_TURNS * period, _SHORTEST_LOOP):
            return end
    return len(ids)
