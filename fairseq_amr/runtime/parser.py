"""The one interface through which the commands and the Python API reach AMR and UCCA parsers."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from fairseq_amr.corpora.sentences import Sentence
from fairseq_amr.labelling.labeller import Labeller


class Result(NamedTuple):
    """What ``fairseq_amr.Parse`` shows of a graph. ``written`` is the graph as PENMAN or MRP."""

    written: str
    token_spans: tuple[tuple[int, int], ...]
    confidence: float
    failed: bool
    repaired: bool = False
    warnings: tuple[str, ...] = ()
    language: str = "en"


class FileParser(Protocol):
    """What ``parse`` needs. Inputs and graphs have types of their own, and a caller only hands them on."""

    @property
    def language(self) -> str:
        """The language of the sentences."""

    @property
    def settings(self) -> object:
        """Whatever changes the graphs, besides the sentences and the model."""

    def read(self, path: str, input_format: str | None) -> Iterator[Any]:
        """Read the inputs in a file."""

    def inputs(self, sentences: Iterable[Sentence]) -> Iterator[Any]:
        """Turn raw sentences into inputs."""

    def parse(self, inputs: Iterable[Any]) -> Iterator[Any]:
        """Give one graph for each input, in order."""

    def write(self, graphs: Iterable[Any], path: str | Path | None) -> None:
        """Write graphs to a file, or without a ``path`` to standard output."""

    def part_suffix(self, output: str) -> str:
        """Give the suffix of the parts from which shards put ``output`` together."""


class GraphParser(FileParser, Protocol):
    """A parser of one formalism."""

    def results(self, inputs: Iterable[Any], /) -> Iterator[Result]:
        """Parse the inputs for the Python API."""

    def labeller(self, model_digest: str) -> Labeller:
        """Offer the parser as a labeller of silver data."""
