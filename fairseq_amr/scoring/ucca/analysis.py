"""Error analysis for UCCA: the words under each scored edge, with their categories in either graph."""

from collections.abc import Iterator, Mapping, Sequence
from typing import cast

from fairseq_amr.scoring.analysis import Outcome, Pair
from fairseq_amr.scoring.ucca.edges import ScoredEdges, scored_edges
from fairseq_amr.scoring.ucca.scorer import UccaScorer
from fairseq_amr.ucca.graph import Graph


def ucca_pairs(scorer: UccaScorer, predictions: dict[str, Graph], metrics: Sequence[str]) -> Iterator[Pair]:
    """Analyse each of the scorer's pairs, and count ``metrics`` beside the average."""
    counts = scorer.count_paired(predictions, ["average", *metrics])
    for number, (id, gold) in enumerate(scorer.gold.items()):
        items = list(_items(scorer.as_scored(gold), scorer.as_scored(predictions[id])))
        yield Pair(
            id,
            gold.text or " ".join(gold.words),
            {name: own[number] for name, own in counts.items()},
            [row for row, _ in items],
            [outcome for _, outcome in items],
        )


def _items(gold: Graph, predicted: Graph) -> Iterator[tuple[dict[str, object], Outcome]]:
    """Yield a row of the mapping and an outcome for each item of either graph."""
    *sides, _ = scored_edges(gold, predicted)
    owners = [_owners(side) for side in sides]
    for kind, items in ("primary", [s.primary for s in sides]), ("remote", [s.remote for s in sides]):
        for words in cast(dict[int, set[str]], items[0] | items[1]):
            ours, theirs = (side.get(words, set()) for side in items)
            # Nested edges over the same words are one item.
            labels = ["+".join(sorted(names)) or None for names in (ours, theirs)]
            tokens = [
                _tokens(words, own) if label else None for own, label in zip(owners, labels, strict=True)
            ]
            graph, positions = (gold, tokens[0]) if ours else (predicted, tokens[1])
            row: dict[str, object] = {
                "gold": tokens[0],
                "predicted": tokens[1],
                "gold_category": labels[0],
                "predicted_category": labels[1],
                "remote": kind == "remote",
                "text": " ".join(graph.tokens[position].text for position in positions or []),
            }
            yield row, Outcome(kind, labels[0], labels[1], bool(ours & theirs))


def _owners(edges: ScoredEdges) -> dict[int, int]:
    """Return the position of the token that each bit of a yield belongs to."""
    return {bit: position for position, own in enumerate(edges.token_bits) for bit in _bits(own)}


def _tokens(words: int, owners: Mapping[int, int]) -> list[int]:
    return sorted({owners[bit] for bit in _bits(words)})


def _bits(words: int) -> Iterator[int]:
    while words:
        yield (highest := words.bit_length() - 1)
        words ^= 1 << highest
