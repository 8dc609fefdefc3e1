"""The UCCA scores of SemEval-2019 Task 1, for one pair of graphs.

An item is a distinct yield: the words under an edge's child. A yield is the bits of an integer.
"""

from collections import defaultdict
from collections.abc import Hashable, Mapping

from fairseq_amr.scoring.counts import Counts
from fairseq_amr.scoring.ucca.normal_form import Node, NormalForm
from fairseq_amr.scoring.ucca.tokens import token_bits
from fairseq_amr.ucca.graph import LINKAGE_CATEGORIES, PUNCTUATION, Graph, bottom_up

CATEGORY_PREFIX = "category_"

# The categories of the edges that share an item.
Items = Mapping[Hashable, set[str]]


def ucca_counts(gold: Graph, predicted: Graph, by_category: bool = True) -> dict[str, Counts]:
    """Count each metric, and each category in ``gold``. Both graphs must have the same characters."""
    ours, theirs, _ = scored_edges(gold, predicted)
    counts = {}
    for prefix, labelled in ("", True), ("unlabeled_", False):
        primary = counts[f"{prefix}primary"] = _count(ours.primary, theirs.primary, labelled)
        remote = counts[f"{prefix}remote"] = _count(ours.remote, theirs.remote, labelled)
        counts[f"{prefix}average"] = primary + remote
    counts["remote_strict"] = _count(ours.remote_with_parent, theirs.remote_with_parent)
    return counts | _category_counts(ours, theirs) if by_category else counts


def scored_edges(gold: Graph, predicted: Graph) -> tuple["ScoredEdges", "ScoredEdges", int]:
    """Return each graph's edges, and the function words of both, which are moved to the root."""
    forms = list(map(NormalForm, (gold, predicted), token_bits(gold, predicted)))
    functions, lifted = [_function_units(form) for form in forms], 0
    for words in functions[0].keys() & functions[1].keys():
        lifted |= words
        for form, found in zip(forms, functions, strict=True):
            form.lift(found[words])
    return ScoredEdges(forms[0]), ScoredEdges(forms[1]), lifted


def _category_counts(ours: "ScoredEdges", theirs: "ScoredEdges") -> dict[str, Counts]:
    counts = {}
    for category in {name for names in ours.all.values() for name in names} - {PUNCTUATION}:
        # Both sides are limited to the yields that have this category in the gold graph.
        wanted = {words for words, names in ours.all.items() if category in names}
        sides = [{w: names for w, names in side.not_remote.items() if w in wanted} for side in (ours, theirs)]
        counts[CATEGORY_PREFIX + category] = _count(sides[0], sides[1])
    return counts


class ScoredEdges:
    def __init__(self, form: NormalForm) -> None:
        self.all, self.primary, self.remote, self.not_remote, self.remote_with_parent = (
            defaultdict[Hashable, set[str]](set) for _ in range(5)
        )
        self.token_bits = form.token_bits
        yields = _yields(form)
        for arc in (arc for unit in form.units.values() for arc in unit.down):
            if arc.child.position is not None or arc.child.is_linkage or arc.category in LINKAGE_CATEGORIES:
                continue
            words = yields[arc.child]
            self.all[words].add(arc.category)
            is_scored = not (arc.child.implicit or arc.child.is_punctuation or arc.category == PUNCTUATION)
            if is_scored and arc.remote:
                self.remote[words].add(arc.category)
                self.remote_with_parent[yields[arc.parent], words].add(arc.category)
                continue
            self.not_remote[words].add(arc.category)
            if is_scored:
                self.primary[words].add(arc.category)


def _yields(form: NormalForm) -> dict[Node, int]:
    children = {
        unit: [arc.child for arc in unit.down if not arc.remote and arc.child.position is None]
        for unit in form.units.values()
    }
    yields: dict[Node, int] = {}
    for unit in bottom_up(children):
        words = 0
        for arc in unit.down:
            if not arc.remote:
                words |= yields.get(arc.child, arc.child.word)
        yields[unit] = words
    return yields


def _function_units(form: NormalForm) -> dict[int, Node]:
    units = [unit for _, unit in sorted(form.units.items()) if unit.primary and unit.primary.category == "F"]
    yields = _yields(form) if units else {}
    return {yields[unit]: unit for unit in units}


def _count(gold: Items, predicted: Items, labelled: bool = True) -> Counts:
    matched = sum(
        not labelled or bool(gold[item] & predicted[item]) for item in gold.keys() & predicted.keys()
    )
    return Counts(matched, len(predicted), len(gold))
