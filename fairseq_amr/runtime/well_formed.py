"""Decoding again, under constraints, whatever a faster engine left ill-formed."""

from collections.abc import Callable, Sequence
from functools import cache

from fairseq_amr.amr.restore import restore
from fairseq_amr.runtime.engine import Engine, Output
from fairseq_amr.runtime.model_folder import AmrModel


class WellFormedEngine:
    """The constrained engine is slow to load, so it is loaded only once an output needs it."""

    def __init__(self, model: AmrModel, fast: Engine, load_constrained: Callable[[], Engine]) -> None:
        self._model, self._fast, self._constrained = model, fast, cache(load_constrained)
        self.beam, self.max_source_length = fast.beam, fast.max_source_length

    def __call__(self, sources: Sequence[list[int]]) -> list[Output]:
        outputs = [
            output._replace(runners_up=tuple(filter(self._is_well_formed, output.runners_up)))
            for output in self._fast(sources)
        ]
        if again := [index for index, output in enumerate(outputs) if not self._is_well_formed(output)]:
            for index, output in zip(again, self._constrained()([sources[i] for i in again]), strict=True):
                outputs[index] = output
        return outputs

    def _is_well_formed(self, output: Output) -> bool:
        sequence = self._model.vocabulary.subwords.decode(output.ids)
        return "status" not in restore(sequence, self._model.scheme).metadata
