"""What the plugin records in a checkpoint, and reading one without running code from it."""

import pickle
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch

from fairseq_amr.corpora.data_folder import DataFolder
from fairseq_amr.errors import InputError
from fairseq_amr.manifest import check_version
from fairseq_amr.text.tasks import Task

FORMAT_VERSION = 1

_KEY = "fairseq_amr"


@dataclass(frozen=True)
class Provenance:
    """What a checkpoint was trained on."""

    vocabulary: str
    scheme: str
    tasks: Sequence[Task]

    @classmethod
    def from_state(cls, task_state: dict[str, Any], where: object) -> "Provenance":
        if _KEY not in task_state:
            raise InputError("was not trained with the task tagged_seq2seq or amr_mtl", where)
        entry = task_state[_KEY]
        check_version(entry["format_version"], FORMAT_VERSION, where)
        return cls(entry["vocabulary"], entry["scheme"], [Task(**task) for task in entry["tasks"]])

    def to_state(self) -> dict[str, Any]:
        return {_KEY: {"format_version": FORMAT_VERSION, **asdict(self)}}

    def check_fits(self, folder: DataFolder, where: object) -> None:
        if self.vocabulary != folder.vocabulary.digest:
            raise InputError(
                f"was trained with other subwords or tags than those of {folder.path}; "
                "use the data folder that it was trained on, or prepare yours with --vocab-from that folder",
                where,
            )


@dataclass(frozen=True)
class Checkpoint:
    weights: dict[str, torch.Tensor]
    model_settings: dict[str, Any]
    data_path: Path
    provenance: Provenance


def read_checkpoint(path: Path) -> Checkpoint:
    if not path.is_file():
        raise InputError("there is no such checkpoint file", path)
    try:
        state = torch.load(path, map_location="cpu", weights_only=True)
        provenance = Provenance.from_state(state["task_state"], path)
        settings = state["cfg"]["model"]
        return Checkpoint(state["model"], vars(settings), Path(state["cfg"]["task"]["data"]), provenance)
    except (
        pickle.UnpicklingError,
        RuntimeError,
        EOFError,
        OSError,
        LookupError,
        TypeError,
        ValueError,
    ) as error:
        raise InputError("is damaged, or is not a fairseq checkpoint of plain data", path) from error
