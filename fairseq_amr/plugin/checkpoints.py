"""What the plugin records in a checkpoint, and reading one without running code from it."""

import pickle
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch

from fairseq_amr.errors import InputError
from fairseq_amr.manifest import check_version
from fairseq_amr.plugin.compat import settings_of
from fairseq_amr.prepare.data_folder import DataFolder
from fairseq_amr.prepare.ucca_data_folder import UccaDataFolder
from fairseq_amr.text.hub import check_weights
from fairseq_amr.text.vocabulary import Task

FORMAT_VERSION = 2

_KEY = "fairseq_amr"
_TASKS = {"amr": "tagged_seq2seq or amr_mtl", "ucca": "ucca"}


@dataclass(frozen=True)
class Provenance:
    """What an AMR checkpoint was trained on. ``sentences`` has digests, from earlier runs too."""

    vocabulary: str
    scheme: str
    tasks: Sequence[Task]
    sentences: frozenset[str] = frozenset()
    bert_digest: str = ""

    @classmethod
    def from_state(cls, task_state: dict[str, Any], where: object) -> "Provenance":
        entry = _entry(task_state, "amr", where)
        tasks, sentences = [Task(**task) for task in entry["tasks"]], entry.get("sentences", "").split()
        return cls(
            entry["vocabulary"], entry["scheme"], tasks, frozenset(sentences), entry.get("bert_digest", "")
        )

    def to_state(self) -> dict[str, Any]:
        # The safe loader is written in Python, and reads one string much faster than a list.
        sentences = " ".join(sorted(self.sentences))
        return {_KEY: {"format_version": FORMAT_VERSION, **asdict(self), "sentences": sentences}}

    def check_fits(self, folder: DataFolder, where: object) -> None:
        if self.vocabulary != folder.vocabulary.digest:
            raise InputError(
                f"was trained with other subwords or tags than those of {folder.path}; "
                "use the data folder that it was trained on, or prepare yours with --vocab-from that folder",
                where,
            )
        # An imported BART has no task yet, and its subwords serve both schemes.
        if self.tasks and self.scheme != folder.scheme:
            fault = f"was trained on the {self.scheme} scheme, and {folder.path} has {folder.scheme}"
            raise InputError(f"{fault}; prepare it with --scheme {self.scheme}", where)
        if folder.vocabulary.bert:
            check_weights(folder.vocabulary.bert.name, self.bert_digest, where)


@dataclass(frozen=True)
class UccaProvenance:
    """The digests of the vocabulary and vectors, and of BERT, that a UCCA checkpoint was trained with."""

    vocabulary: str
    # An earlier checkpoint of the same run may lack it.
    bert_digest: str = field(default="", compare=False)

    @classmethod
    def from_state(cls, task_state: dict[str, Any], where: object) -> "UccaProvenance":
        entry = _entry(task_state, "ucca", where)
        return cls(entry["vocabulary"], entry.get("bert_digest", ""))

    def to_state(self) -> dict[str, Any]:
        return {_KEY: {"format_version": FORMAT_VERSION, "type": "ucca", **asdict(self)}}

    def check_fits(self, folder: UccaDataFolder, where: object) -> None:
        if self.vocabulary != folder.digest:
            raise InputError(
                f"was trained with other words, labels or vectors than those of {folder.path}; "
                "use the data folder that it was trained on, or export it and use `fairseq-amr parse`",
                where,
            )


@dataclass(frozen=True)
class Checkpoint:
    """A loaded checkpoint. ``run`` is the same for all checkpoints of one training run."""

    weights: dict[str, torch.Tensor]
    model_settings: dict[str, Any]
    data_path: Path
    task_state: dict[str, Any]
    path: Path
    run: object

    @property
    def is_ucca(self) -> bool:
        return _type(self.task_state) == "ucca"

    @property
    def provenance(self) -> Provenance:
        return Provenance.from_state(self.task_state, self.path)

    @property
    def ucca_provenance(self) -> UccaProvenance:
        return UccaProvenance.from_state(self.task_state, self.path)


def read_checkpoint(path: Path) -> Checkpoint:
    if not path.is_file():
        raise InputError("there is no such checkpoint file", path)
    try:
        state = torch.load(path, map_location="cpu", weights_only=True)
        task_state, cfg = state["task_state"], state["cfg"]
        (UccaProvenance if _type(task_state) == "ucca" else Provenance).from_state(task_state, path)
        run = cfg.get("checkpoint", {}).get("save_dir"), cfg.get("common", {}).get("seed")
        return Checkpoint(
            state["model"], settings_of(cfg["model"]), Path(cfg["task"]["data"]), task_state, path, run
        )
    except (
        pickle.UnpicklingError,
        RuntimeError,
        EOFError,
        OSError,
        LookupError,
        TypeError,
        ValueError,
        AttributeError,
    ) as error:
        raise InputError("is damaged, or is not a fairseq checkpoint of plain data", path) from error


def _type(task_state: dict[str, Any]) -> str | None:
    return task_state[_KEY].get("type", "amr") if _KEY in task_state else None


def _entry(task_state: dict[str, Any], expected: str, where: object) -> dict[str, Any]:
    if _type(task_state) != expected:
        raise InputError(f"was not trained with the task {_TASKS[expected]}", where)
    check_version(task_state[_KEY]["format_version"], FORMAT_VERSION, where)
    return task_state[_KEY]
