"""Choose the rate and length of fine-tuning from the sizes of the data and the model."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

# These suit a few hundred graphs and a model as wide as BART-base.
_RATE, _WIDTH = 8e-5, 768
_EPOCHS, _MOST_EPOCHS, _WANTED_UPDATES = 2, 10, 240
_BATCH_TOKENS, _BATCH_SENTENCES = 600, 8
_GRAPHS_FOR_ONE_BATCH_AN_UPDATE = 1000
_GOLD_TURNS = 3
_UPDATES_BETWEEN_SAVES = 250


@dataclass(frozen=True)
class Schedule:
    """``gold_updates`` is the length of vanilla fine-tuning. MTL sees as many gold batches."""

    rate: float
    gold_updates: int
    batches_per_update: int
    batch_tokens: int

    @classmethod
    def choose(cls, lengths: Sequence[int], width: int) -> "Schedule":
        """``lengths`` has each training pair's subwords on its longer side."""
        # fairseq would skip a pair that is longer than a batch.
        batch_tokens = max(_BATCH_TOKENS, *lengths)
        batches = sum(1 / min(_BATCH_SENTENCES, batch_tokens // length) for length in lengths)
        per_update = math.ceil(math.sqrt(len(lengths) / _GRAPHS_FOR_ONE_BATCH_AN_UPDATE))
        epochs = min(max(_EPOCHS, _WANTED_UPDATES / batches), _MOST_EPOCHS)
        rate = _RATE * _WIDTH / width * per_update**0.25
        return cls(rate, round(epochs * batches / per_update), per_update, batch_tokens)

    def flags(self, kept_tasks: int) -> list[object]:
        """Return fairseq-train's flags. The batches of MTL's ``kept_tasks`` add to the updates."""
        updates = self.gold_updates * (_GOLD_TURNS + kept_tasks) // _GOLD_TURNS
        return [
            *("--tasks", ",".join(["amr"] * (_GOLD_TURNS if kept_tasks else 1))),
            *("--lr", f"{self.rate:.2g}", "--lr-scheduler", "polynomial_decay"),
            *("--warmup-updates", updates // 10, "--max-update", updates, "--total-num-update", updates),
            *("--max-tokens", self.batch_tokens, "--batch-size", _BATCH_SENTENCES),
            *("--update-freq", self.batches_per_update, "--save-interval-updates", _UPDATES_BETWEEN_SAVES),
        ]
