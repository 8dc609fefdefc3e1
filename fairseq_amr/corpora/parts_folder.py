"""The numbered files that ``label`` or ``parse --shard`` writes. docs/formats.md describes them."""

import hashlib
from dataclasses import asdict, dataclass
from pathlib import Path

from fairseq_amr.errors import InputError
from fairseq_amr.files import staged
from fairseq_amr.manifest import check_version, read_json, write_json

# Hidden, so that readers of the folder pass over it.
_MANIFEST = ".label.json"
_FORMAT_VERSION = 1


@dataclass(frozen=True)
class Job:
    """A sharded job. ``digest`` covers the sentences and the model, so two jobs never mix parts."""

    digest: str
    parts: int
    suffix: str

    @classmethod
    def of(cls, folder: Path) -> "Job | None":
        path = folder / _MANIFEST
        if not path.is_file():
            return None
        manifest = read_json(path)
        try:
            check_version(manifest["format_version"], _FORMAT_VERSION, path)
            return cls(manifest["digest"], int(manifest["parts"]), manifest["suffix"])
        except (KeyError, TypeError, ValueError) as error:
            raise InputError("is damaged", path) from error

    def claim(self, folder: Path) -> None:
        if folder.is_file():
            raise InputError("this is a file; name a folder to write", folder)
        # Another shard writes the manifest before any part, so the files are looked for first.
        has_files, earlier = any(folder.glob("[!.]*")), Job.of(folder)
        if earlier == self:
            return
        if earlier:
            fault = "was started for other sentences, other flags or another model"
            remedy = "delete it, or name another output"
            parts = list(folder.glob("[!.]*.amr"))
            if self.suffix == ".amr" and parts and not any(map(has_checksum, parts)):
                fault += ", by an earlier release that did not check graphs against their sentences"
                remedy = f"to resume, give its command with --no-checks; to start afresh, {remedy}"
            raise InputError(f"{fault}; {remedy}", folder)
        if has_files:
            raise InputError("holds other files; name a new or empty folder", folder)
        with staged(folder / _MANIFEST) as draft:
            write_json(draft, {"format_version": _FORMAT_VERSION, **asdict(self)})

    def file(self, folder: Path, part: int) -> Path:
        return folder / f"{part:06}{self.suffix}"

    def missing(self, folder: Path) -> list[Path]:
        files = (self.file(folder, part) for part in range(self.parts))
        return [file for file in files if not file.exists()]


def record_checksum(part: Path) -> None:
    with staged(_checksum_file(part)) as draft:
        draft.write_bytes(_checksum_line(part, _text(part)))


def has_checksum(part: Path) -> bool:
    return _checksum_file(part).exists()


def intact_text(part: Path) -> str | None:
    """Return the text of ``part``, or None if it does not match its checksum."""
    text = _text(part)
    return text if _checksum_file(part).read_bytes().split() == _checksum_line(part, text).split() else None


def _checksum_file(part: Path) -> Path:
    """Return the part's own checksum file, so that no two jobs write to one file."""
    return part.with_name(f".{part.name}.sha256")


def _checksum_line(part: Path, text: str) -> bytes:
    """Format a checksum as `sha256sum` does."""
    return f"{hashlib.sha256(text.encode()).hexdigest()}  {part.name}\n".encode()


def _text(part: Path) -> str:
    """Read a part, ignoring the byte-order mark or line ends that a copy between machines may add."""
    return part.read_text("utf-8-sig", "replace")


def check_finished(folder: Path) -> None:
    """Refuse a folder of parts of which one is missing or damaged."""
    if not (job := Job.of(folder)):
        return
    if missing := job.missing(folder):
        raise InputError(
            f"labelling is unfinished: {missing[0].name} is missing; run its command again", folder
        )
    for part in (job.file(folder, number) for number in range(job.parts)):
        if has_checksum(part) and intact_text(part) is None:
            remedy = f"run its command again, or if you edited it, delete {_checksum_file(part).name}"
            raise InputError(f"has changed since it was written; {remedy}", part)
