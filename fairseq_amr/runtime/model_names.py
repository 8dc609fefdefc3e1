"""Resolve a model's name to its folder."""

import re
from pathlib import Path

from fairseq_amr.errors import InputError
from fairseq_amr.files import expanded
from fairseq_amr.prepare.data_folder import DATA_FORMAT
from fairseq_amr.runtime.model_folder import BART_FORMAT, MODEL_FORMAT, starters

_REPOSITORY = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_BART_HINT = "`fairseq-amr import-parser` converts amrlib's and AMRBART's parsers, and `import-bart` a BART."
_MODEL_FILES = ["*.json", "*.model", "*.npy", "dict.txt", "weights.safetensors"]


def model_folder(name: str | Path) -> Path:
    """Resolve a starter, a folder or a repository, in that order. ``./amr-en`` is a folder."""
    path = expanded(name)
    if isinstance(name, str) and (starter := starters().get(name.strip().lower())):
        return starter
    is_ours = any((path / kind.file_name).exists() for kind in (MODEL_FORMAT, DATA_FORMAT, BART_FORMAT))
    if (path / "config.json").exists() and not is_ours:
        raise InputError(f"is a model of `transformers`. {_BART_HINT}", name)
    if path.exists():
        return path
    if isinstance(name, str) and is_repository(name):
        return download(name, _MODEL_FILES, MODEL_FORMAT.file_name)
    others = "".join(f"{starter}, " for starter in starters())
    raise InputError(f"there is no such folder; name {others}a folder or a Hugging Face OWNER/NAME", name)


def is_repository(name: str) -> bool:
    # Under a folder that exists, a name is a mistyped path, and is not sent anywhere.
    return bool(_REPOSITORY.fullmatch(name)) and not Path(name).parent.exists()


def download(repository: str, patterns: list[str], manifest: str | None = None) -> Path:
    """Fetch the files that match. Asking for a ``manifest`` first spares fetching another kind of model."""
    from huggingface_hub import hf_hub_download, snapshot_download

    try:
        if manifest:
            hf_hub_download(repository, manifest)
        return Path(snapshot_download(repository, allow_patterns=patterns))
    except Exception as error:  # The client's errors have no common base, and differ between its releases.
        cause = str(error).strip().partition("\n")[0]
        fault = (
            f"nor a Hugging Face repository with a {manifest}"
            if manifest
            else "and Hugging Face did not supply it"
        )
        hint = f" {_BART_HINT}" if manifest and "bart" in repository.lower() else ""
        raise InputError(f"is not a folder, {fault}: {cause}{hint}", repository) from error
