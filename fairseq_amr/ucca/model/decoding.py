"""Decode a batch of sentences into acyclic graphs over their tokens."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import torch
from torch import Tensor

from fairseq_amr.ucca.graph import Graph
from fairseq_amr.ucca.graph_to_tree.conversion import from_tree
from fairseq_amr.ucca.model.inputs import Batch
from fairseq_amr.ucca.model.network import UccaNetwork
from fairseq_amr.ucca.model.targets import span_rows
from fairseq_amr.ucca.parses import Parse
from fairseq_amr.ucca.remotes import Remote, attach, candidate_parents, unit_spans
from fairseq_amr.ucca.spans import Span, tree_of
from fairseq_amr.ucca.vocabulary import UccaVocabulary


@torch.no_grad()
def decode(
    network: UccaNetwork, vocabulary: UccaVocabulary, batch: Batch, sentences: Sequence[Graph]
) -> list[Parse]:
    """Parse a batch. Only the ids, tokens, text and places of ``sentences`` are read."""
    device = network.embedder.ends.device
    batch = {name: tensor.to(device) for name, tensor in batch.items()}
    positions, stride = network.positions(batch), batch["words"].size(1) + 1
    starts = stride * torch.arange(len(sentences), device=device)
    labelled: list[list[tuple[int, int, str]]] = [[] for _ in sentences]
    totals = [0.0] * len(sentences)
    rows, scores = network.spans.decode(positions, starts, starts + batch["lengths"])
    for (start, end, label), score in zip(rows.tolist(), scores.tolist(), strict=True):
        totals[start // stride] += score
        labelled[start // stride].append((start % stride, end % stride, vocabulary.labels.entries[label]))
    parses = []
    for sentence, spans, total in zip(sentences, labelled, totals, strict=True):
        tree = tree_of(spans, len(sentence.tokens))
        graph = replace(
            from_tree(tree, sentence.id, sentence.tokens), text=sentence.text, where=sentence.where
        )
        graph.confidence = math.exp(total / len(spans)) if spans else 0.0
        parses.append(Parse(tree, [], graph))
    _add_remotes(network, vocabulary, positions, parses)
    return parses


def _add_remotes(
    network: UccaNetwork, vocabulary: UccaVocabulary, positions: Tensor, parses: list[Parse]
) -> None:
    children, parents = [], []
    for parse in parses:
        spans = unit_spans(parse.graph)
        marked = (id for id, tree in enumerate(parse.tree.walk(), 1) if tree.has_remote_parent)
        children.append({spans[id]: id for id in marked})
        parents.append(candidate_parents(parse.graph, spans))
    stride = len(positions) // len(parses)
    rows = (
        span_rows([list(own) for own in side], stride).to(positions.device) for side in (children, parents)
    )
    for parse, scores, *units in zip(
        parses, network.remotes(positions, *rows), children, parents, strict=True
    ):
        # The limit only stops an untrained model, which may propose every pair.
        proposals = islice(_proposals(scores, vocabulary, *units), len(parse.graph.tokens))
        parse.remotes = attach(parse.graph, proposals)


def _proposals(
    scores: Tensor, vocabulary: UccaVocabulary, children: dict[Span, int], parents: dict[Span, int]
) -> Iterator[Remote]:
    """Yield remote edges, most confident first, so that a cycle loses its least confident edge."""
    if not children:
        return
    sureness, classes = scores[:, : len(children), : len(parents)].log_softmax(0).cpu().max(0)
    child_spans, parent_spans = list(children), list(parents)
    order = sureness[classes > 0].argsort(descending=True, stable=True)
    for row, column in classes.nonzero()[order].numpy():
        if (child := child_spans[row]) != (parent := parent_spans[column]):
            yield Remote(parents[parent], vocabulary.remotes.entries[classes[row, column]], children[child])
