"""The formats that file names show, so that no output is written under the suffix of another."""

from pathlib import Path
from typing import NamedTuple

from fairseq_amr.errors import InputError

_COMPRESSED = (".gz", ".xz")


class Format(NamedTuple):
    """A file format and the suffixes that suit it, the usual one first."""

    name: str
    suffixes: tuple[str, ...]


# PENMAN and other line-based formats are commonly kept as .txt, as in the AMR releases.
PENMAN = Format("PENMAN", (".amr", ".penman", ".txt"))
MRP = Format("MRP", (".mrp", ".jsonl", ".json", ".txt"))
# For AMR, .jsonl holds events.
AMR_MRP = Format("MRP", (".mrp", ".json", ".txt"))
TREES = Format("trees", (".trees", ".tree", ".ptb", ".mrg", ".txt"))
XML = Format("XML", (".xml",))
TEXT = Format("plain text", (".txt",))
JSON = Format("JSON", (".json", ".txt"))
HTML = Format("HTML", (".html", ".htm"))
SVG = Format("SVG", (".svg",))
FOLDER = Format("a folder", ())

# Suffixes that are also language codes, such as .pl and .ps, are left free for parallel text.
_NEVER_WRITTEN = (
    ".umr",
    ".conll .conllu .csv .tsv .xls .xlsx .ods .parquet .arrow .yaml .yml .toml .ndjson .ttl .rdf .db .sqlite",
    ".dot .gv .gml .graphml .gexf .mmd .tikz .tex .md .rst .rtf .doc .docx .odt .pptx .ipynb .xhtml .py",
    ".pdf .eps .svgz .png .jpg .jpeg .gif .bmp .tif .tiff .webp",
    ".ckpt .pth .safetensors .onnx .npy .npz .pkl .pickle .h5",
    ".zip .tar .tgz .bz2 .zst .lz4 .lzma .7z .rar",
)
_KNOWN = {
    *(suffix for format in (PENMAN, MRP, TREES, XML, JSON, HTML, SVG) for suffix in format.suffixes),
    *" ".join(_NEVER_WRITTEN).split(),
    *_COMPRESSED,
}


def uncompressed(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in _COMPRESSED else path


def suffix_of(path: str | Path) -> str:
    """Return the suffix in lower case, ignoring a final .gz or .xz."""
    return uncompressed(Path(path)).suffix.lower()


def check_suffix(path: str | Path, format: Format) -> None:
    """Refuse a name that shows another format. One that shows none, such as ``dev.out``, suits any."""
    if format == FOLDER:
        suffix = Path(path).suffix.lower()
        # As a file's suffix .pt also stands for Portuguese, but on a folder it can only suggest a checkpoint.
        if suffix in {*_KNOWN, ".pt"} and not Path(path).exists():
            fault = f"the name shows a file, and the output is a folder; leave out {suffix}"
            raise InputError(fault, path)
    elif suffix_of(path) in _KNOWN.difference(format.suffixes):
        fault = f"the name shows another format, and the output is {format.name}"
        raise InputError(f"{fault}; end the name with {format.suffixes[0]}", path)
