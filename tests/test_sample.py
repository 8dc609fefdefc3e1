"""The bundled sample corpus is well formed, and its three views describe the same sentences."""

import re
from collections import Counter

import pytest

from fairseq_amr.amr.penman_io import read_graphs
from tests.support import SAMPLE

SIZES = {"train": 120, "dev": 15, "test": 15}
CONSTANT = re.compile(r'"[^"]+"|[0-9]+|[-+]|imperative')


def entries(*splits):
    return [entry for split in splits or SIZES for entry in read_graphs(SAMPLE / f"{split}.amr")]


def lines(name):
    return (SAMPLE / name).read_text(encoding="utf-8").splitlines()


def tokens(entry):
    return [*entry.sentence[:-1].split(), entry.sentence[-1]]


def concepts(entry):
    return [target for _, (role, target) in entry.tree.walk() if role == "/"]


def test_ids_are_unique_and_run_through_the_splits():
    assert {split: len(entries(split)) for split in SIZES} == SIZES
    assert [entry.id for entry in entries()] == [f"sample.{number}" for number in range(1, 151)]


def test_no_sentence_occurs_twice_within_or_across_splits():
    counts = Counter(entry.sentence for entry in entries())
    assert [sentence for sentence, count in counts.items() if count > 1] == []


def test_translations_line_up_with_the_graphs():
    for entry, line in zip(entries(), lines("german.tsv"), strict=True):
        english, german = line.split("\t")
        assert english == entry.sentence
        assert german.endswith(english[-1]), entry.id


def test_trees_line_up_with_the_graphs():
    for entry, tree in zip(entries(), lines("syntax.trees"), strict=True):
        assert tree.startswith("(ROOT ("), entry.id
        assert tree.count("(") == tree.count(")"), entry.id
        assert re.findall(r"\([^ ()]+ ([^ ()]+)\)", tree) == tokens(entry)


def test_no_graph_has_an_undefined_variable():
    for entry in entries():
        defined = {variable for variable, _ in entry.tree.nodes()}
        for _, (role, target) in entry.tree.walk():
            if role != "/" and isinstance(target, str):
                assert target in defined or CONSTANT.fullmatch(target), (entry.id, target)


@pytest.mark.parametrize("items", [tokens, concepts])
def test_held_out_vocabulary_occurs_three_times_in_train(items):
    counts = Counter(item for entry in entries("train") for item in items(entry))
    assert {item for entry in entries("dev", "test") for item in items(entry) if counts[item] < 3} == set()
