"""Decode again, under constraints, each output that a faster engine left ill-formed."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Protocol

from fairseq_amr.amr.restore import restore
from fairseq_amr.runtime.engine import Engine, Output
from fairseq_amr.runtime.model_folder import AmrModel
from fairseq_amr.text.tasks import LENGTH_MARGIN


class ConstrainedEngine(Engine, Protocol):
    def within(self, source: list[int], limit: int) -> Output: ...


class WellFormedEngine:
    """A fast engine with a constrained one behind it, which is loaded only when an output needs it."""

    def __init__(
        self, model: AmrModel, fast: Engine, load_constrained: Callable[[], ConstrainedEngine]
    ) -> None:
        self._model, self._fast, self._constrained = model, fast, cache(load_constrained)
        self.beam, self.max_source_length = fast.beam, fast.max_source_length

    def __call__(self, sources: Sequence[list[int]]) -> list[Output]:
        outputs = [
            output._replace(runners_up=tuple(filter(self._is_well_formed, output.runners_up)))
            for output in self._fast(sources)
        ]
        for index, output in enumerate(outputs):
            if not self._is_well_formed(output):
                # With its whole limit, an output that was stopped in a loop would fill it with nonsense.
                outputs[index] = self._constrained().within(sources[index], len(output.ids) + LENGTH_MARGIN)
        return outputs

    def _is_well_formed(self, output: Output) -> bool:
        sequence = self._model.vocabulary.subwords.decode(output.ids)
        return "status" not in restore(sequence, self._model.scheme).metadata
