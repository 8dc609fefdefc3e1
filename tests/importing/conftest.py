"""Tiny parsers with random weights, in the files that amrlib and AMRBART save."""

import json
import shutil
from types import SimpleNamespace

import pytest
import torch

from fairseq_amr.importing.parsers import import_parser
from tests.nn.tiny_bart import save_tiny_bart

_ADDED = [
    *(f"Ġ{word}" for word in ("want-01", ":ARG0", ":ARG1", ":name", ":op1", "<lit>", "</lit>")),
    *(f"Ġ<pointer:{number}>" for number in range(10)),
    *("-01", "-02", "-of", "<AMR>", "</AMR>"),
]


@pytest.fixture(scope="session")
def published(tmp_path_factory):
    """A folder with ``bart``, ``amrbart``, and ``amrlib``, which only names its tokeniser."""
    transformers = pytest.importorskip("transformers")
    folder = tmp_path_factory.mktemp("published")
    bart = save_tiny_bart(folder / "bart")
    model = transformers.BartForConditionalGeneration.from_pretrained(bart)

    model.config.task_specific_params = {"parse_amr": {"model_name_or_path": str(bart)}}
    model.config.save_pretrained(folder / "amrlib")
    torch.save(model.state_dict(), folder / "amrlib/pytorch_model.bin")

    ids = json.loads((bart / "vocab.json").read_text("utf-8"))
    ids |= {token: id for id, token in enumerate(_ADDED, len(ids))}
    model.config.task_specific_params = None
    model.resize_token_embeddings(len(ids), mean_resizing=False)
    model.save_pretrained(folder / "amrbart")
    (folder / "amrbart/vocab.json").write_text(json.dumps(ids))
    shutil.copy(bart / "merges.txt", folder / "amrbart")
    return folder


@pytest.fixture(scope="session")
def imported(published):
    for family in "amrlib", "amrbart":
        import_parser(str(published / family), published / f"{family}-model")
    return SimpleNamespace(amrlib=published / "amrlib-model", amrbart=published / "amrbart-model")
