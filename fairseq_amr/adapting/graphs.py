"""Read the graphs to adapt to, hold out a dev split, and find the checks that do not suit them."""

import math
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from pathlib import Path

import penman

from fairseq_amr.amr.checks import failed_checks
from fairseq_amr.corpora.bad_graphs import BadExample
from fairseq_amr.corpora.digests import sentence_digest
from fairseq_amr.corpora.example import Example, amr_graphs
from fairseq_amr.corpora.sources import as_split, scan_source
from fairseq_amr.errors import InputError
from fairseq_amr.text.words import sentence_key

FEWEST_GRAPHS, MOST_GRAPHS = 50, 100_000

_DEV_SHARE, _SMALLEST_DEV, _LARGEST_DEV = 10, 10, 300
# No check fails more than a fifth of Bio's gold graphs, which are the hardest standard ones.
_MOST_FALSE_ALARMS, _GRAPHS_CHECKED = 1 / 3, 500


def read_gold(
    source: str, mirror: Path | None, dev: str | None = None, test: str | None = None
) -> list[Example]:
    """Return the graphs of all splits, without those that ``prepare`` will report and leave out."""
    graphs = _readable(scan_source(source, mirror), source)
    for split, given in ("dev", dev), ("test", test):
        if given:
            graphs += _readable(as_split(scan_source(given, mirror), split, given), given)
    scored = [graph for graph in graphs if graph.split != "train"]
    barred = {"", *(sentence_key(graph.sentence) for graph in scored)}
    training = [graph for graph in graphs if sentence_key(graph.sentence) not in barred]
    if len(training) < FEWEST_GRAPHS:
        fault = f"has {len(training)} readable training graphs, and adapt needs {FEWEST_GRAPHS}"
        fault += ", each with a sentence that is not in dev or test"
        raise InputError(f"{fault}; `fairseq-amr prepare --task amr=SOURCE` names bad ones", source)
    return training + scored


def _readable(examples: Iterable[Example], source: str) -> list[Example]:
    graphs = []
    for example in examples:
        if isinstance(example, BadExample):
            continue
        if not isinstance(example.target, penman.Tree):
            raise InputError("adapt needs AMR graphs, and this holds text, trees or UCCA", source)
        graphs.append(example)
        if len(graphs) > MOST_GRAPHS:
            raise InputError(f"adapt takes up to {MOST_GRAPHS:,} graphs; use fairseq-train for more", source)
    return graphs


def hold_out(
    training: Sequence[Example], known: Container[str], source: str
) -> tuple[list[Example], list[Example]]:
    """Split the graphs into training and dev, with all graphs of a sentence on one side.

    Dev takes sentences with few graphs. It takes new ones before those that the model knows, but leaves
    at least half of the new ones, which have the most to teach.
    """
    digests = [sentence_digest(graph.sentence) for graph in training]
    counts = Counter(digests)
    if len(counts) < 2 * _SMALLEST_DEV:
        raise InputError(
            f"has {len(counts)} distinct sentences, too few to hold some out; give --dev", source
        )
    ranked = sorted(counts, key=lambda digest: (counts[digest], digest))
    new, old = [d for d in ranked if d not in known], [d for d in ranked if d in known]
    # Known sentences flatter the original, so they are used only if the new ones are too few.
    pool = new if len(new) >= 2 * _SMALLEST_DEV else new[: math.ceil(len(new) / 2)] + old
    held = set(pool[: min(max(len(pool) // _DEV_SHARE, _SMALLEST_DEV), _LARGEST_DEV)])
    pairs = list(zip(training, digests, strict=True))
    return [g for g, digest in pairs if digest not in held], [g for g, digest in pairs if digest in held]


def unsuited_checks(training: Sequence[Example], frames: Container[str]) -> list[str]:
    """Return the checks that many gold graphs fail. They would steer the parser away from the new schema."""
    by_digest = {sentence_digest(graph.sentence): graph for graph in training}
    sample = [by_digest[digest] for digest in sorted(by_digest)[:_GRAPHS_CHECKED]]
    failures = Counter(
        name for g in amr_graphs(sample) for name in failed_checks(g, g.metadata["snt"], frames)
    )
    return sorted(name for name, count in failures.items() if count > _MOST_FALSE_ALARMS * len(sample))
