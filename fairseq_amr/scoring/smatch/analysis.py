"""Error analysis for AMR: the best Smatch mapping, and what becomes of each triple under it."""

import re
from collections import defaultdict, deque
from collections.abc import Hashable, Iterator, Mapping, Sequence

import penman

from fairseq_amr.amr.penman_io import Entry
from fairseq_amr.scoring.analysis import Outcome, Pair
from fairseq_amr.scoring.smatch.differences import Differences, Triple, differences
from fairseq_amr.scoring.smatch.scorer import Scorer
from fairseq_amr.scoring.smatch.triples import Branch

_CORE_ROLE = re.compile(r"^:arg(?=[0-9])")


def amr_pairs(
    scorer: Scorer, golds: Sequence[Entry], predictions: Sequence[Entry], metrics: Sequence[str]
) -> Iterator[Pair]:
    """Analyse each pair, and count ``metrics`` beside Smatch. The scorer must be the exact one."""
    scorer.check(predictions)
    matches = scorer.matches("smatch", predictions)
    others = {name: scorer.count(name, predictions) for name in metrics if name != "smatch"}
    for number, (gold, predicted, match) in enumerate(zip(golds, predictions, matches, strict=True)):
        trees = scorer.as_scored(gold.tree), scorer.as_scored(predicted.tree)
        found = differences(*trees, match.partners)
        yield Pair(
            gold.id or predicted.id,
            gold.sentence or predicted.sentence,
            {"smatch": match.counts} | {name: counts[number] for name, counts in others.items()},
            _mapping(*trees, found),
            list(_outcomes(found)),
            match.unproven,
        )


def _mapping(gold: penman.Tree, predicted: penman.Tree, found: Differences) -> list[dict[str, object]]:
    empty = dict.fromkeys(["gold", "predicted", "gold_concept", "predicted_concept"], None)
    rows: dict[int, dict[str, object]] = defaultdict(lambda: {**empty})
    for side, tree, triples in ("gold", gold, found.gold), ("predicted", predicted, found.predicted):
        for variable, ((_, concept), *_) in tree.nodes():
            rows[triples[variable, 0].node] |= {side: variable, f"{side}_concept": concept}
    return list(rows.values())


def _outcomes(found: Differences) -> Iterator[Outcome]:
    """Yield an outcome for each triple, or for two unmatched ones that stand in the same place."""
    ours, theirs = _labels(found.gold), _labels(found.predicted)
    for triple in [triple for triple in ours if triple in found.shared]:
        yield Outcome(triple.kind, ours.pop(triple), theirs.pop(triple), is_matched=True)
    for place_of in _place, _looser_place:
        rivals: dict[Hashable, deque[Triple]] = defaultdict(deque)
        for triple in theirs:
            rivals[triple.kind, place_of(triple)].append(triple)
        for triple in list(ours):
            if candidates := rivals[triple.kind, place_of(triple)]:
                rival = candidates.popleft()
                label = theirs.pop(rival)
                if triple.kind == "role" and _ends(triple) != _ends(rival):
                    label += "-of"
                yield Outcome(triple.kind, ours.pop(triple), label)
    yield from (Outcome(triple.kind, label, None) for triple, label in ours.items())
    yield from (Outcome(triple.kind, None, label) for triple, label in theirs.items())


def _place(triple: Triple) -> Hashable:
    """Return what a triple shares with one that differs only in its concept, role or constant."""
    if triple.kind == "top":
        return None
    return _ends(triple) if triple.kind == "role" else (triple.node, triple.role)


def _looser_place(triple: Triple) -> Hashable:
    """Return what an edge shares with one that runs the other way, and a constant under another role."""
    return frozenset(_ends(triple))


def _ends(triple: Triple) -> tuple[int | str, int | str]:
    return (triple.target, triple.node) if triple.is_domain else (triple.node, triple.target)


def _labels(triples: Mapping[Branch, Triple]) -> dict[Triple, str]:
    """Name each distinct triple. The top is named by its concept."""
    concepts = {triple.node: str(triple.target) for triple in triples.values() if triple.kind == "concept"}

    def label(triple: Triple) -> str:
        if triple.kind in ("top", "concept"):
            return concepts[triple.node]
        role = ":domain" if triple.is_domain else _CORE_ROLE.sub(":ARG", triple.role)
        return role if triple.kind == "role" else f"{role} {triple.target}"

    return {triple: label(triple) for triple in dict.fromkeys(triples.values())}
