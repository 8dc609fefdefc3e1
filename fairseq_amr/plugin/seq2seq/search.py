"""fairseq's beam search, masked so that it writes only well-formed graphs."""

import math
from collections.abc import Iterator
from typing import Any

import torch
from fairseq.search import BeamSearch
from fairseq.sequence_generator import SequenceGenerator

from fairseq_amr.plugin.compat import length_limit, replace_beam_search
from fairseq_amr.runtime.constraints import GraphConstraints, Hypothesis

# Judging the whole vocabulary would take longer than the model does, so only the likeliest subwords are
# judged. The rest are masked.
_JUDGED_PER_BEAM = 20
# The score of a subword that the graph needs but another option has ruled out.
_LEAST_LOG_PROBABILITY = -1e4


def constrain(generator: Any, constraints: GraphConstraints) -> None:
    replace_beam_search(generator, lambda generator: _GraphSearch(generator, constraints))


class _GraphSearch(BeamSearch):
    needs_src_lengths = True

    def __init__(self, generator: SequenceGenerator, constraints: GraphConstraints) -> None:
        super().__init__(generator.tgt_dict)
        self.stop_on_max_len = True  # A sentence may have fewer well-formed outputs than beams.
        self._length_limit = lambda length: length_limit(generator, length)
        self._constraints = constraints
        self._room = 0
        self._live: dict[tuple[int, ...], Hypothesis] = {}

    def step(
        self, step: int, lprobs: torch.Tensor, scores: torch.Tensor, tokens: torch.Tensor, *others: Any
    ) -> Any:
        sentences, beam, size = lprobs.shape
        if step == 0:
            self._room = self._length_limit(int(self.src_lengths.max())) + 1
            self._live = {(): self._constraints.start(self._room)}
        lprobs = lprobs.clamp(min=_LEAST_LOG_PROBABILITY)
        # At the first step all beams are alike, and fairseq looks at one.
        totals = (lprobs + scores[:, :, step - 1, None] if step else lprobs[:, :1]).flatten(1)
        likeliest = totals.topk(min(_JUDGED_PER_BEAM * beam, totals.size(1))).indices.tolist()
        written = tokens[:, 1:].reshape(sentences, beam, step).tolist()
        live, allowed = {}, []
        for sentence, (rows, cells) in enumerate(zip(written, likeliest, strict=True)):
            prefixes = list(map(tuple, rows))
            for row, id, hypothesis in self._allowed(prefixes, [divmod(cell, size) for cell in cells]):
                live[(*prefixes[row], id)] = hypothesis
                allowed.append((sentence * beam + row) * size + id)
        self._live, self._room = live, self._room - 1
        masked = torch.full_like(lprobs, -math.inf)
        masked.view(-1)[allowed] = lprobs.view(-1)[allowed]
        return super().step(step, masked, scores, tokens, *others)

    def _allowed(
        self, prefixes: list[tuple[int, ...]], likeliest: list[tuple[int, int]]
    ) -> Iterator[tuple[int, int, Hypothesis]]:
        """Yield the next id of each beam's plan, then as many valid continuations as fairseq reads."""
        beams = [self._live.get(prefix) for prefix in prefixes]
        planned = [(row, beam.plan[0]) for row, beam in enumerate(beams) if beam and beam.plan]
        wanted = len(planned) + 2 * len(beams)
        for row, id in planned + likeliest:
            beam = beams[row]
            if beam and (longer := self._constraints.extended(beam, id, self._room)):
                yield row, id, longer
                if not (wanted := wanted - 1):
                    return
