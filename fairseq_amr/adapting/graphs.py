"""Read the graphs to adapt to, and hold out a dev split if they have none."""

from collections import Counter
from collections.abc import Container, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import penman

from fairseq_amr.corpora.bad_graphs import BadExample
from fairseq_amr.corpora.digests import sentence_digest
from fairseq_amr.corpora.sources import scan_source
from fairseq_amr.errors import InputError

FEWEST_GRAPHS, MOST_GRAPHS = 50, 100_000

_DEV_SHARE, _SMALLEST_DEV, _LARGEST_DEV = 10, 10, 300


class Gold(NamedTuple):
    sentence: str
    tree: penman.Tree
    id: str | None
    split: str


def read_gold(source: str, mirror: Path | None) -> list[Gold]:
    """Return the readable graphs of a SOURCE. ``prepare`` names the others."""
    graphs = []
    for example in islice(scan_source(source, mirror), MOST_GRAPHS + 1):
        if isinstance(example, BadExample):
            continue
        if not isinstance(example.target, penman.Tree):
            raise InputError("adapt needs AMR graphs, and this holds text, trees or UCCA", source)
        graphs.append(Gold(example.sentence, example.target, example.id, example.split))
        if len(graphs) > MOST_GRAPHS:
            raise InputError(f"adapt takes up to {MOST_GRAPHS:,} graphs; use fairseq-train for more", source)
    if (count := sum(graph.split == "train" for graph in graphs)) < FEWEST_GRAPHS:
        fault = f"has {count} readable training graphs with sentences, and adapt needs {FEWEST_GRAPHS}"
        raise InputError(f"{fault}; `fairseq-amr prepare --task amr=SOURCE` names bad ones", source)
    return graphs


def hold_out(training: Sequence[Gold], known: Container[str], source: str) -> tuple[list[Gold], list[Gold]]:
    """Split the graphs into training and dev, with all graphs of a sentence on one side.

    Dev takes first the sentences that the model has not been trained on, and then those with few graphs.
    """
    digests = [sentence_digest(graph.sentence) for graph in training]
    counts = Counter(digests)
    if len(counts) < 2 * _SMALLEST_DEV:
        raise InputError(
            f"has {len(counts)} distinct sentences, too few to hold some out; give --dev", source
        )
    size = min(max(len(counts) // _DEV_SHARE, _SMALLEST_DEV), _LARGEST_DEV)
    held = set(sorted(counts, key=lambda digest: (digest in known, counts[digest], digest))[:size])
    pairs = list(zip(training, digests, strict=True))
    return [g for g, digest in pairs if digest not in held], [g for g, digest in pairs if digest in held]
