"""Two ranks against one rank that accumulates two batches, with dropout off."""

import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.plugin.commands import logged, train, train_ucca
from tests.support import cli


def assert_ranks_agree(train_with, folder, keys, updates=24):
    """Returns the result of each rank."""
    length = "--max-update", updates, "--log-interval", 1
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"tcp://127.0.0.1:{free.getsockname()[1]}"
    flags = ["--distributed-world-size", 2, "--distributed-backend", "gloo", "--distributed-no-spawn"]
    flags += ["--distributed-init-method", address, "--ddp-backend", "legacy_ddp"]

    def rank(number):
        return train_with(folder / "two", *length, *flags, "--distributed-rank", number, timeout=300)

    with ThreadPoolExecutor() as pool:
        ranks = list(pool.map(rank, range(2)))
    alone = train_with(folder / "one", *length, "--update-freq", 2)
    for tag, names in ("train_inner", ["loss", "gnorm", "bsz"]), ("valid", keys):
        expected, found = (
            [row[name] for row in logged(result, tag) for name in names] for result in (alone, ranks[0])
        )
        assert len(expected) >= len(names)
        assert found == pytest.approx(expected, abs=0.002)
    return ranks


def on(data, task, *flags):
    return lambda folder, *more, **options: train(
        data, task, folder, "--dropout", 0, *flags, *more, **options
    )


def test_tagged_seq2seq(data, tmp_path):
    train_with = on(data, "tagged_seq2seq", "--substitute-words", 0.2)
    assert_ranks_agree(train_with, tmp_path, ["loss", "loss_amr", "loss_de", "loss_syntax"])


def test_amr_mtl_with_smatch_and_one_cache(data, pretrained, tmp_path):
    flags = (
        "--finetune-from-model",
        pretrained.last,
        "--mtl-beam=1",
        "--eval-smatch",
        "--max-tokens-valid=130",
    )
    ranks = assert_ranks_agree(on(data, "amr_mtl", *flags), tmp_path, ["loss", "smatch"])
    assert logged(ranks[0], "valid")[-1]["smatch"] > 0
    assert len([path for path in (tmp_path / "two/mtl-cache").iterdir() if path.is_dir()]) == 2


def test_ucca(tmp_path):
    cli("prepare", "--task", "en=sample-ucca-en", "-o", tmp_path / "data")
    dropouts = [f"--{part}-dropout=0" for part in ("embedding", "lstm", "span")]

    def train_with(folder, *flags, **options):
        return train_ucca(tmp_path / "data", folder, *dropouts, "--batch-size", 7, *flags, **options)

    assert_ranks_agree(train_with, tmp_path, ["loss", "f1"])


@pytest.mark.slow
def test_two_ranks_resume(data, tmp_path):
    train_with = on(data, "tagged_seq2seq")
    assert_ranks_agree(train_with, tmp_path, ["loss"], updates=10)
    first, _ = assert_ranks_agree(train_with, tmp_path, ["loss"])
    assert logged(first, "train_inner")[0]["num_updates"] == 11
