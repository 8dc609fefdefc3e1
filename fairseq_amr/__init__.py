"""A fairseq plugin that turns sentences into meaning graphs.

The names in ``__all__`` are the whole public Python interface. Every submodule is internal.
"""

from fairseq_amr.api.parse import Parse
from fairseq_amr.api.parser import Parser
from fairseq_amr.api.scores import Score, score
from fairseq_amr.corpora.example import Example
from fairseq_amr.errors import InputError
from fairseq_amr.extraction.records import Argument, Event, Node
from fairseq_amr.ucca.graph import Graph as UccaGraph
from fairseq_amr.version import __version__

__all__ = [
    "Argument",
    "Event",
    "Example",
    "InputError",
    "Node",
    "Parse",
    "Parser",
    "Score",
    "UccaGraph",
    "__version__",
    "score",
]
