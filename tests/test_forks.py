"""Parsers in forked processes. Each program runs apart, so that a hang fails one test."""

import os
import shutil
import signal
import subprocess
import sys

import pytest

from tests.support import SMALL_AMR

OPENING = """
import multiprocessing, os, sys
from fairseq_amr import Parser
multiprocessing.set_start_method("fork")
TEXTS = ["The boy wants to go.", "The girl reads a book."]
def parse(text):
    return str(parser.parse(text))
"""
POOL = """
parser = Parser(sys.argv[1], engine=sys.argv[2] or None, cpu=True)
expected = list(map(parse, TEXTS))
with multiprocessing.Pool(2) as pool:
    assert pool.map(parse, TEXTS) == expected
    assert str(pool.apply(parser.parse, TEXTS[:1])) == expected[0]
assert list(map(parse, TEXTS)) == expected
if not os.fork():
    del parser
    sys.exit()
assert os.wait()[1] == 0
"""
SPACY = """
import spacy
for model in sys.argv[1:]:
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("fairseq_amr", config={"model": model, "cpu": True})
    alone, forked = (
        [str(span._.parse) for doc in nlp.pipe(TEXTS, n_process=n, batch_size=1) for span in doc.sents]
        for n in (1, 2)
    )
    assert alone == forked and all(text in parse for text, parse in zip(TEXTS, forked, strict=True))
"""
MOVED = """
parser = Parser("./model", cpu=True)
os.chdir("model")
with multiprocessing.Pool(1) as pool:
    assert pool.map(parse, TEXTS) == list(map(parse, TEXTS))
os.utime("weights.safetensors", (0, 0))
with multiprocessing.Pool(1) as pool:
    pool.map(parse, TEXTS)
"""
STARTED_CUDA = """
import torch
from fairseq_amr.nn.device import best_device
torch.cuda.is_available = lambda: True
assert best_device(False).type == "cuda"
with multiprocessing.Pool(1) as pool:
    assert [device.type for device in pool.map(best_device, [False, False])] == ["cpu", "cpu"]
"""


def outcome(program, *arguments, **options):
    """The exit status and standard error. With one thread, OpenMP would have none to wait for."""
    command = [sys.executable, "-c", OPENING + program, *arguments]
    options |= {"env": os.environ | {"OMP_NUM_THREADS": "2"}, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            _, errors = process.communicate(timeout=300)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise
    return process.returncode, errors


@pytest.mark.parametrize(
    ("model", "engine"),
    [(SMALL_AMR, ""), ("ucca-en", ""), pytest.param(SMALL_AMR, "fairseq", marks=pytest.mark.slow)],
)
def test_a_forked_worker_parses_as_its_parent_does(model, engine):
    status, errors = outcome(POOL, model, engine)
    assert status == 0, errors


def test_spacy_parses_in_two_processes():
    pytest.importorskip("spacy")
    status, errors = outcome(SPACY, SMALL_AMR, "ucca-en")
    assert status == 0, errors


def test_a_worker_finds_the_folder_from_anywhere_and_refuses_other_weights(tmp_path):
    shutil.copytree(SMALL_AMR, tmp_path / "model")
    _, errors = outcome(MOVED, cwd=tmp_path)
    assert errors.rstrip().endswith("was replaced or removed while its model was in use; load it again")


def test_a_worker_leaves_the_gpu_that_its_parent_started_and_says_so_once():
    status, errors = outcome(STARTED_CUDA)
    assert (status, errors.count("CUDA does not survive a fork")) == (0, 1), errors
