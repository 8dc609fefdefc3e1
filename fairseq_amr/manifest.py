"""The versioned JSON file that describes a data folder or a model folder."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fairseq_amr.errors import InputError
from fairseq_amr.files import check_holds_only, check_replaceable, listing, staged
from fairseq_amr.scratch import clear_abandoned


@dataclass(frozen=True)
class FolderFormat:
    kind: str
    version: int
    made_by: str

    @property
    def file_name(self) -> str:
        return f"{self.kind}.json"

    @contextmanager
    def reading(self, folder: Path) -> Iterator[dict[str, Any]]:
        """Yield the manifest, and report an entry that the block finds missing or ill-typed as damage."""
        path = folder / self.file_name
        if not path.is_file():
            other = "it is a file" if folder.exists() else "there is no such folder"
            fault = f"it has no {self.file_name}" if folder.is_dir() else other
            raise InputError(f"not a {self.kind} folder: {fault}; `{self.made_by}` writes one", folder)
        try:
            manifest = read_json(path)
            check_version(manifest["format_version"], self.version, path)
            yield manifest
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise InputError(f"is damaged ({type(error).__name__}: {error})", path) from error

    @contextmanager
    def writing(self, folder: Path) -> Iterator[tuple[Path, dict[str, Any]]]:
        """Yield an empty folder and manifest to fill. They replace ``folder`` once the block succeeds.

        A file that is saved into ``folder`` in the meantime is kept.
        """
        self.check_replaceable(folder)
        with staged(folder, self._other_files) as draft:
            draft.mkdir()
            manifest: dict[str, Any] = {"format_version": self.version}
            yield draft, manifest
            manifest["files"] = listing(draft)
            write_json(draft / self.file_name, manifest)

    def check_replaceable(self, folder: Path) -> None:
        """Refuse a ``folder`` that holds anything but an earlier output of this kind."""
        check_replaceable(folder)
        clear_abandoned(folder)
        check_holds_only(folder, self.own_files(folder))

    def own_files(self, folder: Path) -> set[str]:
        """Return the manifest and the files that it lists, or nothing for another kind of folder."""
        if not (folder / self.file_name).is_file():
            return set()
        with self.reading(folder) as manifest:
            return {self.file_name, *manifest["files"]}

    def _other_files(self, folder: Path) -> list[str]:
        return sorted(set(listing(folder)) - self.own_files(folder))


def check_version(found: int, newest: int, where: object) -> None:
    if found > newest:
        raise InputError(f"has format version {found}, and this release reads up to {newest}; upgrade", where)


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"cannot be read as JSON: {error}", path) from error


def read_string_set(path: Path, what: str) -> frozenset[str]:
    """Read a JSON list of strings, which is empty if the file is missing."""
    strings = read_json(path) if path.exists() else []
    if not isinstance(strings, list) or not all(isinstance(string, str) for string in strings):
        raise InputError(f"is damaged: it is not a list of {what}", path)
    return frozenset(strings)


def write_json(path: Path, content: object) -> None:
    path.write_text(json.dumps(content, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
