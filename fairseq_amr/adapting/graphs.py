"""Read the graphs to adapt to, hold out a dev split, and find the checks that do not suit them."""

import math
import string
from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence, Set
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

# With a tenth of 300 graphs, the standard error of a gain is as large as the gain.
_DEV_SHARE, _SMALLEST_DEV, _LARGEST_DEV = 5, 10, 300
# Whole documents may exceed that, so that one of three can be held out.
_DOCUMENTS_SHARE, _LARGEST_DOCUMENT = 0.4, 1000
_MOST_PASSAGES = 5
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

    Dev is whole documents or else passages, since sentences from among the training ones overrate the gain.
    It takes new sentences before those that the model knows, but leaves at least half of the new ones.
    """
    ids: dict[str, list[str]] = {}
    for graph in training:
        ids.setdefault(sentence_digest(graph.sentence), []).append(graph.id or "")
    if len(ids) < 2 * _SMALLEST_DEV:
        raise InputError(f"has {len(ids)} distinct sentences, too few to hold some out; give --dev", source)
    pool, held = {digest: ids[digest] for digest in ids if digest not in known}, set()
    # Known sentences flatter the original, so they are used only if the new ones are too few.
    if len(pool) < 2 * _SMALLEST_DEV:
        held = set(list(pool)[: len(pool) // 2])
        pool = {digest: ids[digest] for digest in ids if digest in known}
    size = min(max(len(pool) // _DEV_SHARE, _SMALLEST_DEV), _LARGEST_DEV) - len(held)
    least = min(size, max(size // 2, _SMALLEST_DEV))
    held.update(_whole_documents(pool, size) or _whole_documents(pool, least) or _passages(pool, size))
    dev = [graph for graph in training if sentence_digest(graph.sentence) in held]
    return [graph for graph in training if sentence_digest(graph.sentence) not in held], dev


def _whole_documents(ids: Mapping[str, list[str]], size: int) -> list[str]:
    """Return ``size`` or more sentences that fill documents, or none. ``ids`` has each sentence's ids."""
    documents: dict[str, list[str]] = {}
    for digest, own in ids.items():
        name, *others = {id.rstrip(string.digits) for id in own}
        if not others:
            documents.setdefault(name, []).append(digest)
    if 2 * len(documents) > len(ids):  # Such ids name sentences, not documents.
        return []
    held: list[str] = []
    # Small documents come in a random order, and then the others by size.
    for document in sorted(documents.values(), key=lambda digests: (max(len(digests), size), digests[0])):
        held = document if len(document) >= size else held + document
        if len(held) >= size:
            return held if len(held) <= min(_DOCUMENTS_SHARE * len(ids), _LARGEST_DOCUMENT) else []
    return []


def _passages(ids: Mapping[str, list[str]], size: int) -> list[str]:
    """Return runs of the sentences with fewest graphs. They are evenly spaced, as a file may be sorted."""
    most_graphs = sorted(map(len, ids.values()))[size - 1]
    rare = [digest for digest, own in ids.items() if len(own) <= most_graphs]
    runs = min(math.isqrt(size), _MOST_PASSAGES)
    gap = (len(rare) - size) / runs
    return [rare[at + int(gap * (at * runs // size + 0.5))] for at in range(size)]


def checks_to_skip(training: Sequence[Example], frames: Container[str], inherited: Set[str]) -> list[str]:
    """Return the checks that many gold graphs fail, which would steer the parser away from their schema.

    Those that the starting model skips are ``inherited``, as brief tuning does not undo an earlier schema.
    """
    by_digest = {sentence_digest(graph.sentence): graph for graph in training}
    sample = [by_digest[digest] for digest in sorted(by_digest)[:_GRAPHS_CHECKED]]
    failures: Counter[str] = Counter()
    for graph in amr_graphs(sample):
        failures.update(failed_checks(graph, graph.metadata["snt"], frames, inherited))
    return sorted(
        inherited | {name for name in failures if failures[name] > _MOST_FALSE_ALARMS * len(sample)}
    )
