"""The files of a published model, in a folder, an archive or a Hugging Face repository."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fairseq_amr.errors import InputError
from fairseq_amr.files import expanded
from fairseq_amr.importing.archives import unpack
from fairseq_amr.runtime.model_names import download, is_repository

CONFIG, AMRLIB_META = "config.json", "amrlib_meta.json"
SETTINGS_FILES = [
    *(CONFIG, AMRLIB_META, "generation_config.json"),
    *("tokenizer.json", "tokenizer_config.json", "vocab.json", "merges.txt", "added_tokens.json"),
]
# In order of preference. Each also matches the shards of a large model.
WEIGHT_FILES = ["model*.safetensors", "pytorch_model*.bin"]

_MAX_SETTINGS_BYTES = 100_000_000


@dataclass(frozen=True)
class Source:
    """``name`` is for messages. A repository's ``folder`` lacks the weights until they are asked for."""

    name: str
    folder: Path
    is_remote: bool = False

    def has(self, file: str) -> bool:
        return (self.folder / file).is_file()

    def where(self, file: str) -> str:
        return f"{self.name.rstrip('/')}/{file}"

    def read(self, file: str) -> bytes:
        if (self.folder / file).stat().st_size > _MAX_SETTINGS_BYTES:
            raise InputError(f"is larger than {_MAX_SETTINGS_BYTES // 10**6} MB", self.where(file))
        return (self.folder / file).read_bytes()

    def json(self, file: str) -> dict[str, Any]:
        """Read a JSON object, which is empty if the file is missing."""
        try:
            content = json.loads(self.read(file)) if self.has(file) else {}
        except (ValueError, RecursionError) as error:
            raise InputError(f"cannot be read as JSON: {error}", self.where(file)) from error
        if not isinstance(content, dict):
            raise InputError("is not a JSON object", self.where(file))
        return content

    def weight_files(self) -> list[Path]:
        for pattern in WEIGHT_FILES:
            folder = download(self.name, [pattern]) if self.is_remote else self.folder
            whole = folder / pattern.replace("*", "")
            if files := [whole] if whole.is_file() else sorted(folder.glob(pattern.replace("*", "-*-of-*"))):
                return files
        raise InputError("has no model.safetensors or pytorch_model.bin", self.name)


def open_source(name: str, scratch: Path) -> Source:
    """Find the model that ``name`` stands for. An archive is unpacked in ``scratch``."""
    path = expanded(name)
    if path.is_dir():
        # Unpacking an archive often leaves the model one folder down.
        inner = {file.parent for marker in (CONFIG, AMRLIB_META) for file in path.glob(f"*/{marker}")}
        is_wrapped = len(inner) == 1 and not any((path / file).exists() for file in SETTINGS_FILES)
        return Source(str(min(inner)), min(inner)) if is_wrapped else Source(name, path)
    if path.suffix.lower() in (".pt", ".pth", ".ckpt", ".bin", ".safetensors") and path.exists():
        fault = "is a bare checkpoint, as SPRING and IBM's parser publish, which cannot be imported"
        raise InputError(f"{fault}; if it has a {CONFIG} beside it, name their folder", name)
    # A config may name its tokeniser as a device or a pipe, which would be read for ever.
    if path.is_file():
        folders = unpack(path, [*SETTINGS_FILES, *WEIGHT_FILES], scratch)
        models = [inner for inner, folder in folders.items() if (folder / CONFIG).exists()] or list(folders)
        top = sorted(inner for inner in models if len(inner.parts) == min(len(m.parts) for m in models))
        if len(top) > 1:
            raise InputError(
                f"holds several models, such as {top[0]} and {top[1]}; unpack it and name one", name
            )
        return Source("/".join([name, *top[0].parts]), folders[top[0]]) if top else Source(name, scratch)
    if is_repository(name):
        return Source(name, download(name, SETTINGS_FILES), is_remote=True)
    raise InputError("there is no such folder or archive, and it is not a Hugging Face OWNER/NAME", name)
