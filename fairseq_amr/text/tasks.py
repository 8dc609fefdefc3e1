"""What a model needs to know of a task, wherever the task's data now is."""

from dataclasses import dataclass

# An output may hold ``length_ratio`` pieces for each piece of its sentence, and this many more.
LENGTH_MARGIN = 20


@dataclass(frozen=True)
class Task:
    name: str
    tag: str
    makes_graphs: bool
    length_ratio: float
    reads_graphs: bool = False
