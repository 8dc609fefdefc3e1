"""The folders of SemEval-2019's release, such as ``UCCA_German-20K``, whose names give their language."""

import re
from pathlib import Path

_FOLDER = re.compile(r"UCCA_([a-z]+)(?:[-_].*)?", re.IGNORECASE)
_CODES = {"English": ("en", "eng"), "French": ("fr", "fra", "fre"), "German": ("de", "deu", "ger")}


def language_folders(folder: Path) -> dict[Path, str]:
    """The language of each such folder directly inside ``folder``."""
    matches = ((inner, _FOLDER.fullmatch(inner.name)) for inner in sorted(folder.glob("*")))
    return {inner: match[1].capitalize() for inner, match in matches if match and inner.is_dir()}


def names_of(language: str) -> tuple[str, ...]:
    """The names that a task in this language may have, the usual one first."""
    return *_CODES.get(language, ()), language.lower()


def is_name_of(name: str, language: str) -> bool:
    """``en``, ``english`` and ``en-wiki`` all name English."""
    return re.split("[-_]", name)[0] in names_of(language)
