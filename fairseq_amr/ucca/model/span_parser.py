"""The top-down span parser of Stern et al. (2017), over all the spans of a batch at once.

``positions`` has a row for each place between tokens, one sentence after another. A span is two such rows.
"""

import torch
from torch import Tensor, nn

from fairseq_amr.ucca.model.layers import SpanLayer


class SpanParser(nn.Module):
    def __init__(self, input_dim: int, dim: int, labels: int, dropout: float) -> None:
        super().__init__()
        self.label_layer = SpanLayer(input_dim, dim, dropout)
        self.split_layer = SpanLayer(input_dim, dim, dropout)
        self.label_output = nn.Linear(dim, labels - 1)
        self.left_output = nn.Linear(dim, 1, bias=False)
        self.right_output = nn.Linear(dim, 1, bias=False)

    def loss(self, positions: Tensor, steps: Tensor, cross_entropy: bool = False) -> Tensor:
        """Return the hinge loss with margin 1, or cross-entropy. A step is (start, end, label, split)."""
        starts, ends, labels, splits = steps.unbind(1)
        for_labels = self.label_scores(self.label_layer.project(positions), starts, ends)
        wide = ends - starts > 1
        for_splits, owners, points = self.split_scores(
            self.split_layer.project(positions), starts[wide], ends[wide]
        )
        is_gold = points == splits[wide][owners]
        gold = for_labels.gather(1, labels[:, None]).sum() + for_splits[is_gold].sum()
        if cross_entropy:
            return for_labels.logsumexp(1).sum() + _group_logsumexp(for_splits, owners).sum() - gold
        for_labels = for_labels + 1 - nn.functional.one_hot(labels, for_labels.size(1))
        for_splits = for_splits + ~is_gold
        best_splits = for_splits[_group_argmax(for_splits.detach(), owners)]
        return for_labels.max(1).values.sum() + best_splits.sum() - gold

    def decode(self, positions: Tensor, starts: Tensor, ends: Tensor) -> tuple[Tensor, Tensor]:
        """Split greedily, one level at a time.

        Gives a start, an end and a label for each labelled span, and that label's log probability.
        """
        projected, levels = self.split_layer.project(positions), []
        while True:
            levels.append(torch.stack([starts, ends], dim=1))
            wide = ends - starts > 1
            if not wide.any():
                break
            scores, owners, points = self.split_scores(projected, starts[wide], ends[wide])
            splits = points[_group_argmax(scores, owners)]
            starts, ends = torch.cat([starts[wide], splits]), torch.cat([splits, ends[wide]])
        spans = torch.cat(levels)
        scores = self.label_scores(self.label_layer.project(positions), *spans.unbind(1))
        labels = scores.argmax(1)
        kept = labels > 0
        return torch.cat([spans, labels[:, None]], dim=1)[kept], scores[kept].log_softmax(1).amax(1)

    def label_scores(self, projected: Tensor, starts: Tensor, ends: Tensor) -> Tensor:
        """Score each span's labels. The empty label comes first, and scores 0."""
        scores = self.label_output(self.label_layer(projected, starts, ends))
        return nn.functional.pad(scores.float(), (1, 0))

    def split_scores(self, projected: Tensor, starts: Tensor, ends: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Return the score, span number and split point of every way to split each span."""
        counts = ends - starts - 1
        owners = torch.repeat_interleave(counts)
        points = torch.arange(len(owners), device=owners.device) + (ends - counts.cumsum(0))[owners]
        left = self.left_output(self.split_layer(projected, starts[owners], points))
        right = self.right_output(self.split_layer(projected, points, ends[owners]))
        return (left + right).float().squeeze(1), owners, points


def _group_max(scores: Tensor, owners: Tensor) -> Tensor:
    """Return the highest score within each group. ``owners`` numbers the groups from 0."""
    count = int(owners[-1]) + 1 if len(owners) else 0
    return scores.new_zeros(count).scatter_reduce(0, owners, scores, "amax", include_self=False)


def _group_logsumexp(scores: Tensor, owners: Tensor) -> Tensor:
    highest = _group_max(scores.detach(), owners)
    return highest + torch.zeros_like(highest).index_add(0, owners, (scores - highest[owners]).exp()).log()


def _group_argmax(scores: Tensor, owners: Tensor) -> Tensor:
    highest = _group_max(scores, owners)
    indices = torch.arange(len(scores), device=scores.device).masked_fill(
        scores < highest[owners], len(scores)
    )
    return owners.new_zeros(len(highest)).scatter_reduce(0, owners, indices, "amin", include_self=False)
