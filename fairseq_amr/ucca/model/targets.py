"""Turn gold graphs into the tensors that the losses take."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from fairseq_amr.ucca.graph import Graph
from fairseq_amr.ucca.graph_to_tree.conversion import learnable_tree
from fairseq_amr.ucca.model.inputs import Batch, padded
from fairseq_amr.ucca.model.remote_classifier import NO_PAIR
from fairseq_amr.ucca.remotes import remotes_of, unit_spans
from fairseq_amr.ucca.spans import Span, oracle
from fairseq_amr.ucca.vocabulary import UccaVocabulary


@dataclass(frozen=True)
class Target:
    """One graph's training targets. ``classes`` is a matrix of ``children`` by ``parents``."""

    steps: Tensor
    children: list[Span]
    parents: list[Span]
    classes: Tensor

    @classmethod
    def of(cls, graph: Graph, vocabulary: UccaVocabulary) -> "Target":
        steps = oracle(tree) if (tree := learnable_tree(graph, vocabulary.is_lossless)) else []
        rows = [(start, end, vocabulary.labels.id(label), split) for start, end, label, split in steps]
        spans = unit_spans(graph)
        edges = {
            (spans[child], spans[parent]): vocabulary.remotes.id(category)
            for parent, category, child in remotes_of(graph)
            if child in spans and parent in spans
        }
        children, parents = sorted({child for child, _ in edges}), sorted(set(spans.values()))
        classes = [NO_PAIR if c == p else edges.get((c, p), 0) for c in children for p in parents]
        return cls(
            torch.tensor(rows, dtype=torch.long).view(len(rows), 4),
            children,
            parents,
            torch.tensor(classes, dtype=torch.long).view(len(children), len(parents)),
        )


def collate(targets: Sequence[Target], longest: int) -> Batch:
    """Batch the targets of sentences that are padded to ``longest`` tokens."""
    stride = longest + 1
    is_position = torch.tensor([1, 1, 0, 1])
    children = span_rows([target.children for target in targets], stride)
    parents = span_rows([target.parents for target in targets], stride)
    classes = torch.full((len(targets), children.size(1), parents.size(1)), NO_PAIR)
    for own, target in zip(classes, targets, strict=True):
        own[: len(target.children), : len(target.parents)] = target.classes
    steps = torch.cat([target.steps + number * stride * is_position for number, target in enumerate(targets)])
    return {"steps": steps, "children": children, "parents": parents, "classes": classes}


def span_rows(sentences: Sequence[Sequence[Span]], stride: int) -> Tensor:
    """Convert each sentence's spans to rows of the batch's positions, padded to at least one span."""
    spans = padded([end for span in own for end in span] or [0, 0] for own in sentences)
    return spans.view(len(sentences), -1, 2) + stride * torch.arange(len(sentences))[:, None, None]
