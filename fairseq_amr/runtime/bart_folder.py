"""The folder that ``import-bart`` writes: a vocabulary for ``prepare``, and a checkpoint to fine-tune."""

from pathlib import Path

from fairseq_amr.manifest import FolderFormat
from fairseq_amr.text.vocabulary import Vocabulary

BART_FORMAT = FolderFormat("bart", 1, "fairseq-amr import-bart")
CHECKPOINT_FILE = "checkpoint.pt"


def is_bart_folder(folder: Path) -> bool:
    return (folder / BART_FORMAT.file_name).is_file()


def bart_vocabulary(folder: Path) -> Vocabulary:
    with BART_FORMAT.reading(folder) as manifest:
        return Vocabulary.load(folder, manifest["vocabulary"])
