"""The batched network against plain loops, with random weights."""

import pytest
import torch

from fairseq_amr.ucca.checks import check
from fairseq_amr.ucca.model.architecture import Architecture
from fairseq_amr.ucca.model.decoding import decode
from fairseq_amr.ucca.model.inputs import Inputs
from fairseq_amr.ucca.model.network import UccaNetwork
from fairseq_amr.ucca.model.targets import Target, collate
from fairseq_amr.ucca.parses import unparsed
from fairseq_amr.ucca.vocabulary import UccaVocabulary
from tests.ucca.graphs import random_graph

GRAPHS = [random_graph(seed) for seed in range(60)]
VOCABULARY = UccaVocabulary.learn({"en": GRAPHS})
SIZES = dict.fromkeys(["word_dim", "character_dim", "lstm_dim", "span_dim", "remote_dim"], 12)
INPUTS = Inputs(Architecture(**SIZES), VOCABULARY, dict, torch.device("cpu"))


@pytest.fixture
def network():
    network = UccaNetwork(INPUTS).eval().requires_grad_(False)
    for parameter in network.parameters():
        parameter.normal_(std=0.5)
    # Without this, few units would be marked as having a remote parent.
    network.spans.label_output.bias += torch.tensor(
        [5 * ("remote" in e) for e in VOCABULARY.labels.entries[1:]]
    )
    return network


def encoded(graphs):
    return INPUTS(graphs, ["en"] * len(graphs))


def losses(network, graphs):
    batch = encoded(graphs)
    targets = collate([Target.of(graph, VOCABULARY) for graph in graphs], batch["words"].size(1))
    return torch.stack(network(batch, targets))


class Plain:
    """One sentence's scores as the paper defines them: the span's difference first, then the layers."""

    def __init__(self, network, graph):
        self.positions, self.parser = network.positions(encoded([graph])), network.spans

    def hidden(self, layer, start, end):
        return torch.relu(layer.project(self.positions[end] - self.positions[start]) + layer.bias)

    def labels(self, start, end):
        return [0, *self.parser.label_output(self.hidden(self.parser.label_layer, start, end)).tolist()]

    def splits(self, start, end):
        return {
            point: self.parser.left_output(self.hidden(self.parser.split_layer, start, point)).item()
            + self.parser.right_output(self.hidden(self.parser.split_layer, point, end)).item()
            for point in range(start + 1, end)
        }

    def decoded(self, start, end):
        labels, splits = self.labels(start, end), self.splits(start, end)
        if label := labels.index(max(labels)):
            yield [start, end, label]
        if splits:
            point = max(splits, key=splits.get)
            yield from self.decoded(start, point)
            yield from self.decoded(point, end)


def hinge(scores, gold):
    return max(score + (choice != gold) for choice, score in scores.items()) - scores[gold] if scores else 0


def test_the_span_loss_is_the_hinge_loss_of_each_oracle_step(network):
    for graph in GRAPHS[:20]:
        plain = Plain(network, graph)
        expected = sum(
            hinge(dict(enumerate(plain.labels(start, end))), label) + hinge(plain.splits(start, end), split)
            for start, end, label, split in Target.of(graph, VOCABULARY).steps.tolist()
        )
        assert losses(network, [graph])[0].item() == pytest.approx(expected, rel=1e-4)


def cross_entropy(scores, gold):
    return torch.tensor([*scores.values()]).logsumexp(0).item() - scores[gold] if scores else 0


def test_the_other_span_loss_is_the_cross_entropy_of_each_oracle_step(network):
    for graph in GRAPHS[:10]:
        plain, steps = Plain(network, graph), Target.of(graph, VOCABULARY).steps
        expected = sum(
            cross_entropy(dict(enumerate(plain.labels(start, end))), label)
            + cross_entropy(plain.splits(start, end), split)
            for start, end, label, split in steps.tolist()
        )
        assert network.spans.loss(plain.positions, steps, True).item() == pytest.approx(expected, rel=1e-4)


def test_the_decoder_is_the_recursive_greedy_one(network):
    for graph in GRAPHS[:20]:
        plain, length = Plain(network, graph), len(graph.tokens)
        found, _ = network.spans.decode(plain.positions, torch.tensor([0]), torch.tensor([length]))
        assert sorted(found.tolist()) == sorted(plain.decoded(0, length))


def test_a_batch_gives_the_losses_and_graphs_of_its_sentences_alone(network):
    together = losses(network, GRAPHS)
    assert together.min() > 0
    torch.testing.assert_close(together, sum(losses(network, [graph]) for graph in GRAPHS), rtol=1e-4, atol=0)
    alone = [decode(network, VOCABULARY, encoded([graph]), [graph])[0].graph for graph in GRAPHS]
    assert [parse.graph for parse in decode(network, VOCABULARY, encoded(GRAPHS), GRAPHS)] == alone


@pytest.mark.parametrize(
    "sentences", [GRAPHS, [unparsed([], "1", "")], [unparsed(["a", "#"] * 150, "1", "")]]
)
def test_random_weights_give_acyclic_graphs_over_exactly_the_tokens(network, sentences):
    parses = decode(network, VOCABULARY, encoded(sentences), sentences)
    for sentence, parse in zip(sentences, parses, strict=True):
        graph = check(parse.graph, lambda id: ("", ""))
        assert (graph.id, graph.tokens) == (sentence.id, sentence.tokens)
        assert sorted(p for unit in graph.units.values() for p in unit.tokens) == list(
            range(len(graph.tokens))
        )
    assert sentences is not GRAPHS or sum(len(parse.remotes) for parse in parses) > 50
