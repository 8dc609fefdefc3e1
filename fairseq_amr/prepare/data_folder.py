"""Reading the folder that ``prepare`` writes. docs/formats.md describes it."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from fairseq_amr.amr.frames import read_frames
from fairseq_amr.amr.penman_io import Entry, read_graphs
from fairseq_amr.amr.wiki import read_link_table
from fairseq_amr.corpora.digests import read_digests
from fairseq_amr.errors import InputError
from fairseq_amr.manifest import FolderFormat
from fairseq_amr.text.vocabulary import Task, Vocabulary

DATA_FORMAT = FolderFormat("data", 2, "fairseq-amr prepare")
WITHOUT_DEV = "give prepare a --dev, or train with --disable-validation"


def binary_prefix(folder: Path, task: str, split: str, side: str) -> Path:
    return folder / task / f"{split}.{side}"


def gold_file(folder: Path, task: str, split: str) -> Path:
    return folder / task / f"{split}.amr"


def type_of(folder: Path) -> str:
    with DATA_FORMAT.reading(folder) as manifest:
        return str(manifest.get("type", "amr"))


def check_type(folder: Path, expected: str) -> None:
    if (found := type_of(folder)) != expected:
        raise InputError(f"holds {found.upper()} data, and {expected.upper()} data is needed here", folder)


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        check_type(path, "amr")
        with DATA_FORMAT.reading(path) as manifest:
            self.scheme: str = manifest["scheme"]
            self.vocabulary = Vocabulary.load(path, manifest["vocabulary"])
            self.tasks = {entry["name"]: self.vocabulary.checked_task(entry) for entry in manifest["tasks"]}
            self._sizes: dict[str, dict[str, int]] = {name: manifest["sizes"][name] for name in self.tasks}

    def task(self, name: str) -> Task:
        if (key := name.strip().lower()) not in self.tasks:
            raise InputError(f"has no task {name!r}; its tasks are {', '.join(self.tasks)}", self.path)
        return self.tasks[key]

    def graph_task(self) -> Task:
        """Return the default task with gold graphs: ``amr``, or else the only one with graphs."""
        names = [task.name for task in self.tasks.values() if task.makes_graphs]
        if "amr" not in names and len(names) != 1:
            fault = f"several tasks with graphs ({', '.join(names)}); name one" if names else "no graphs"
            raise InputError(f"has {fault}", self.path)
        return self.tasks["amr" if "amr" in names else names[0]]

    def has(self, task: Task, split: str) -> bool:
        return stored_name(split) in self._sizes[task.name]

    def binary_prefix(self, task: Task, split: str, side: str) -> Path:
        return binary_prefix(self.path, task.name, self._checked(task, split), side)

    def gold(self, task: Task, split: str) -> Iterator[Entry]:
        path = gold_file(self.path, task.name, self._checked(task, split))
        if not task.makes_graphs or stored_name(split) == "train":
            raise InputError("keeps graphs only for the dev and test splits of tasks with graphs", self.path)
        return read_graphs(path)

    def wiki(self, tasks: Iterable[Task]) -> dict[str, str]:
        """Merge the name-to-link tables of these tasks. An earlier task wins a conflict."""
        table: dict[str, str] = {}
        for task in tasks:
            table = read_link_table(self.path / task.name) | table
        return table

    @property
    def frames(self) -> frozenset[str]:
        """The frames in the training graphs, and those of the model named by --vocab-from."""
        return frozenset().union(*(read_frames(self.path / name) for name in self.tasks))

    def digests(self, tasks: Iterable[Task]) -> frozenset[str]:
        """Return the digests of the sentences of these tasks' training graphs."""
        return frozenset().union(*(read_digests(self.path / task.name) for task in tasks))

    def _checked(self, task: Task, split: str) -> str:
        if not self.has(task, split):
            splits = ", ".join(self._sizes[task.name])
            advice = f". To train, {WITHOUT_DEV}" if stored_name(split) == "valid" else ""
            raise InputError(f"task {task.name} has no split {split!r}; it has {splits}{advice}", self.path)
        return stored_name(split)


def stored_name(split: str) -> str:
    """Return the split's name on disk, where dev is ``valid`` as in fairseq."""
    split = split.strip().lower()
    return "valid" if split == "dev" else split


def summary(task: str, sizes: Mapping[str, int], dropped: Mapping[str, int]) -> str:
    kept, left_out = (", ".join(f"{n:,} {name}" for name, n in counts.items()) for counts in (sizes, dropped))
    return f"{task}: {kept or 'nothing'}; left out of training: {left_out or 'nothing'}"
