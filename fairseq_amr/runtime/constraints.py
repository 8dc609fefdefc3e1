"""Constrained decoding: which subwords may come next in a well-formed graph within the length limit.

Each hypothesis carries the ids of one way to finish it. A subword is allowed if such a plan exists after it
and fits the room that is left. A plan's own first id is therefore always allowed, and no search gets stuck.
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple, Protocol

from fairseq_amr.amr.grammar import Prefix
from fairseq_amr.amr.notation import OWN_SCHEMES
from fairseq_amr.amr.restore import restore
from fairseq_amr.errors import InputError
from fairseq_amr.runtime.engine import Engine, Output
from fairseq_amr.runtime.model_folder import AmrModel
from fairseq_amr.text.byte_subwords import ByteSubwords
from fairseq_amr.text.subwords import EOS, Subwords
from fairseq_amr.text.vocabulary import LENGTH_MARGIN


class Hypothesis(NamedTuple):
    prefix: Prefix
    plan: tuple[int, ...]


def _check_has_grammar(scheme: str) -> None:
    if scheme not in OWN_SCHEMES:
        fault = f"well-formed decoding is for the schemes {' and '.join(OWN_SCHEMES)}, not {scheme}"
        raise InputError(f"{fault}; without it, faulty graphs are repaired")


class GraphConstraints:
    """The constraints for one vocabulary. ``room`` is the number of ids left, including the last."""

    def __init__(self, subwords: Subwords | ByteSubwords, scheme: str) -> None:
        _check_has_grammar(scheme)
        assert isinstance(subwords, Subwords)
        self._has_pointers = scheme == "pointer"
        self._texts = subwords.piece_bytes()
        self._ids = {text: id for id, text in self._texts.items()}
        self._longest = max(map(len, self._ids))
        self._spelled = lru_cache(maxsize=1 << 12)(self._spell)

    def start(self, room: int) -> Hypothesis:
        if not (hypothesis := self._planned(Prefix(self._has_pointers), room)):
            raise InputError(f"no graph fits a length limit of {room - 1} subwords")
        return hypothesis

    def extended(self, hypothesis: Hypothesis, id: int, room: int) -> Hypothesis | None:
        """Append ``id`` to the hypothesis, or return None if it is not allowed."""
        prefix = hypothesis.prefix.extended(self._texts[id]) if id in self._texts else None
        if hypothesis.plan[:1] == (id,):
            return Hypothesis(prefix or hypothesis.prefix, hypothesis.plan[1:])
        return self._planned(prefix, room - 1) if prefix and hypothesis.plan else None

    def _planned(self, prefix: Prefix, room: int) -> Hypothesis | None:
        ending = prefix.ending(room)
        if ending is None or len(plan := self._spelled(ending)) > room:
            return None
        return Hypothesis(prefix, plan)

    def _spell(self, text: bytes) -> tuple[int, ...]:
        """Encode the text by greedy longest match, which always works as every byte is a subword."""
        ids = []
        while text:
            length = next(n for n in range(min(len(text), self._longest), 0, -1) if text[:n] in self._ids)
            ids.append(self._ids[text[:length]])
            text = text[length:]
        return *ids, EOS


class ConstrainedEngine(Engine, Protocol):
    def within(self, source: list[int], limit: int) -> Output: ...


class WellFormedEngine:
    """Decode ill-formed outputs again under constraints, loading that slow engine only if needed."""

    def __init__(
        self, model: AmrModel, fast: Engine, load_constrained: Callable[[], ConstrainedEngine]
    ) -> None:
        _check_has_grammar(model.scheme)
        self._model, self._fast, self._constrained = model, fast, cache(load_constrained)
        self.beam, self.max_source_length = fast.beam, fast.max_source_length

    def __call__(self, sources: Sequence[list[int]]) -> list[Output]:
        outputs = [
            output._replace(runners_up=tuple(filter(self._is_well_formed, output.runners_up)))
            for output in self._fast(sources)
        ]
        for index, output in enumerate(outputs):
            if self._is_well_formed(output):
                continue
            if output.runners_up:
                outputs[index] = output.runners_up[0]._replace(runners_up=output.runners_up[1:])
            else:
                # Without a tight limit, an output that was stopped in a loop would go on with nonsense.
                outputs[index] = self._constrained().within(sources[index], len(output.ids) + LENGTH_MARGIN)
        return outputs

    def _is_well_formed(self, output: Output) -> bool:
        sequence = self._model.vocabulary.subwords.decode(output.ids)
        return "status" not in restore(sequence, self._model.scheme).metadata
