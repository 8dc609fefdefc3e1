import itertools
from types import SimpleNamespace

import pytest

from tests.plugin.commands import train, trained_ucca
from tests.shared_fixtures import shared_fixture
from tests.support import cli

NOUNS = "boy", "girl", "cat", "dog", "child", "teacher", "apple", "book", "bird", "house", "ball", "man"
VERBS = "sees", "eats", "wants", "buys", "reads", "likes", "finds", "takes"


@shared_fixture
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample") / "data"
    tasks = ["--task", "amr=sample", "--task", "de=sample-german", "--task", "syntax=sample-syntax"]
    cli("prepare", *tasks, "--vocab-size", 700, "--whole-roles", "-o", folder)
    return folder


def trained(folder, data, task, *flags, **options):
    result = train(data, task, folder, *flags, **options)
    return SimpleNamespace(folder=folder, last=folder / "checkpoint_last.pt", result=result, flags=flags)


@shared_fixture
def pretrained(tmp_path_factory, data):
    flags = "--tasks", "de,syntax", "--max-update", 500, "--log-interval", 1
    return trained(tmp_path_factory.mktemp("pretrained"), data, "tagged_seq2seq", *flags)


@shared_fixture
def mtl(tmp_path_factory, data, pretrained):
    flags = ["--finetune-from-model", pretrained.last, "--max-update", 750, "--log-interval", 1]
    flags += ["--save-interval-updates", 150, "--best-checkpoint-metric", "smatch"]
    return trained(
        tmp_path_factory.mktemp("mtl"), data, "amr_mtl", *flags, "--maximize-best-checkpoint-metric"
    )


@shared_fixture
def vanilla(tmp_path_factory, data, pretrained):
    # A third of MTL's updates are on graphs, so this takes as many.
    flags = "--finetune-from-model", pretrained.last, "--fine-tuning", "vanilla", "--max-update", 250
    return trained(tmp_path_factory.mktemp("vanilla"), data, "amr_mtl", *flags, cold=True)


@shared_fixture
def model(tmp_path_factory, mtl):
    folder = tmp_path_factory.mktemp("exported") / "model"
    cli("export", mtl.last, "-o", folder, cold=True)
    return folder


@shared_fixture
def plain(tmp_path_factory):
    flags = "--max-epoch", 200, "--patience", 2
    return trained_ucca(tmp_path_factory.mktemp("ucca"), ["--task", "en=sample-ucca-en"], *flags)


@pytest.fixture(scope="session")
def text(tmp_path_factory):
    """Enough sentences for three parts."""
    path = tmp_path_factory.mktemp("text") / "text.txt"
    words = itertools.product(("A", "One"), NOUNS, VERBS, NOUNS)
    path.write_text("".join(f"{article} {a} {verb} a {b}.\n" for article, a, verb, b in words))
    return path
