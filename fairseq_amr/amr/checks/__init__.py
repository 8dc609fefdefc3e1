"""Checks of a graph against its sentence. Each finds one way in which a parser changes the meaning."""

from collections.abc import Container

import penman

from fairseq_amr.amr.alignment.grounding import items_of
from fairseq_amr.amr.alignment.mentions import Sentence
from fairseq_amr.amr.checks.concepts import has_invented_concept
from fairseq_amr.amr.checks.names import has_wrong_name
from fairseq_amr.amr.checks.negation import has_wrong_negation
from fairseq_amr.amr.checks.numbers import has_wrong_number
from fairseq_amr.text.normalization import normalized


def failed_checks(graph: penman.Tree, text: str, frames: Container[str] = ()) -> tuple[str, ...]:
    """Return the names of the checks that find a difference between the graph and the text.

    ``frames`` are the known frames, such as those of a model's training graphs.
    """
    root, sentence = items_of(graph.node), Sentence(normalized(text).split())
    found = {
        "negation": has_wrong_negation(root, sentence),
        "number": has_wrong_number(root, sentence),
        "name": has_wrong_name(root, sentence),
        "concept": has_invented_concept(root, sentence, frames),
    }
    return tuple(name for name, failed in found.items() if failed)
