"""The folders that ``export`` and the import commands write. docs/formats.md describes them."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from fairseq_amr.amr.frames import FRAMES_FILE, read_frames, write_frames
from fairseq_amr.amr.notation import SCHEMES
from fairseq_amr.amr.wiki import WIKI_FILE, read_link_table
from fairseq_amr.corpora.digests import read_digests, write_digests
from fairseq_amr.errors import InputError
from fairseq_amr.files import sha256
from fairseq_amr.manifest import FolderFormat, write_json
from fairseq_amr.runtime.weights import WEIGHTS_FILE, Precision, write_weights
from fairseq_amr.text.vocabulary import Task, Vocabulary

MODEL_FORMAT = FolderFormat("model", 3, "fairseq-amr export")
STARTERS = Path(__file__).resolve().parents[1] / "starters"

_Loaded = TypeVar("_Loaded")


def _reading(folder: Path) -> AbstractContextManager[dict[str, Any]]:
    if is_bart_folder(folder):
        raise InputError("is an imported BART, which knows no task yet; fine-tune it and export that", folder)
    return MODEL_FORMAT.reading(folder)


def is_ucca_model(folder: Path) -> bool:
    with _reading(folder) as manifest:
        return bool(manifest["type"] == "ucca")


@cache
def starters() -> dict[str, Path]:
    return {path.parent.name: path.parent for path in sorted(STARTERS.glob(f"*/{MODEL_FORMAT.file_name}"))}


def shared_model(folder: Path) -> tuple[Path, str | None]:
    """Return the folder that holds the weights. A starter that shares another's also gives its language."""
    with _reading(folder) as manifest:
        if "starter" not in manifest:
            return folder, None
        return starters()[manifest["starter"]], str(manifest["language"])


def model_digest(folder: Path) -> str:
    """Return the checksums that identify a model. The manifest covers its subwords and vectors."""
    shared, _ = shared_model(folder)
    files = (
        folder / MODEL_FORMAT.file_name,
        *(shared / name for name in (WEIGHTS_FILE, WIKI_FILE, FRAMES_FILE)),
    )
    return " ".join(sha256(file) for file in files if file.exists())


def loader(folder: Path, load: Callable[[Path], _Loaded]) -> Callable[[], _Loaded]:
    """Return a function that calls ``load`` on the folder, unless its weights have changed since now."""
    lasting = folder.resolve()

    def stamp() -> tuple[int, int] | None:
        file = lasting / WEIGHTS_FILE
        return (file.stat().st_size, file.stat().st_mtime_ns) if file.is_file() else None

    first = stamp()

    def load_unchanged() -> _Loaded:
        if stamp() != first:
            raise InputError("was replaced or removed while its model was in use; load it again", lasting)
        return load(lasting)

    return load_unchanged


@dataclass(frozen=True)
class AmrModel:
    """An AMR model folder without its weights, which each engine loads in its own way.

    ``sentences`` has the digests of the sentences of its training graphs, and ``frames`` has their frames.
    ``skipped_checks`` are those that do not suit its schema.
    """

    scheme: str
    vocabulary: Vocabulary
    tasks: list[Task]
    architecture: dict[str, Any]
    wiki: dict[str, str]
    sentences: frozenset[str] = frozenset()
    frames: frozenset[str] = frozenset()
    skipped_checks: frozenset[str] = frozenset()

    @property
    def graph_task(self) -> Task:
        if not (first := next((task for task in self.tasks if task.makes_graphs), None)):
            raise InputError("this model writes text from graphs, and cannot parse; use `generate`")
        return self._with_longest_outputs(first)

    def text_task(self, name: str) -> Task:
        """Return the named graph-to-text task. No name is needed if all such tasks share a tag."""
        tasks = [task for task in self.tasks if task.reads_graphs]
        if not tasks:
            raise InputError("this model was not trained to write text from graphs; see `prepare --reverse`")
        named = [task for task in tasks if name.strip().lower() in ("", task.name)]
        if len({task.tag for task in named}) != 1:
            raise InputError(f"give --task with one of {', '.join(task.name for task in tasks)}")
        return self._with_longest_outputs(named[0])

    def _with_longest_outputs(self, first: Task) -> Task:
        """Return the task with the same tag that allows the longest outputs."""
        return max((task for task in self.tasks if task.tag == first.tag), key=lambda t: t.length_ratio)

    @classmethod
    def load(cls, folder: Path) -> "AmrModel":
        with _reading(folder) as manifest:
            if manifest["type"] == "ucca":
                raise InputError("is a UCCA model, and an AMR model is needed here", folder)
            if manifest["type"] != "amr" or manifest["scheme"] not in SCHEMES:
                raise InputError("holds a kind of model that this release lacks; upgrade", folder)
            vocabulary = Vocabulary.load(folder, manifest["vocabulary"])
            tasks = [vocabulary.checked_task(entry) for entry in manifest["tasks"]]
            if not any(task.makes_graphs or task.reads_graphs for task in tasks):
                raise ValueError("no task makes graphs")
            architecture = dict(manifest["architecture"])
            tables = read_link_table(folder), read_digests(folder), read_frames(folder)
            skipped = frozenset(manifest.get("skipped_checks", ()))
            return cls(manifest["scheme"], vocabulary, tasks, architecture, *tables, skipped)

    def save(self, folder: Path, weights: Mapping[str, Any], precision: Precision) -> None:
        with MODEL_FORMAT.writing(folder) as (draft, manifest):
            manifest.update(type="amr", scheme=self.scheme, vocabulary=self.vocabulary.save(draft))
            manifest.update(tasks=[asdict(task) for task in self.tasks], architecture=self.architecture)
            if self.skipped_checks:
                manifest.update(skipped_checks=sorted(self.skipped_checks))
            write_json(draft / WIKI_FILE, self.wiki)
            write_digests(self.sentences, draft)
            write_frames(self.frames, draft)
            write_weights(weights, draft, precision)


BART_FORMAT = FolderFormat("bart", 1, "fairseq-amr import-bart")
CHECKPOINT_FILE = "checkpoint.pt"


def is_bart_folder(folder: Path) -> bool:
    return (folder / BART_FORMAT.file_name).is_file()


def bart_vocabulary(folder: Path) -> Vocabulary:
    with BART_FORMAT.reading(folder) as manifest:
        return Vocabulary.load(folder, manifest["vocabulary"])
