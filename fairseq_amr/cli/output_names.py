"""Checking, before any work, that the name given to -o suits the format that a command writes."""

import argparse
import os
from pathlib import Path

from fairseq_amr import suffixes
from fairseq_amr.errors import InputError
from fairseq_amr.files import STANDARD_STREAM, check_not_folder, is_stream
from fairseq_amr.suffixes import Format, check_suffix, suffix_of

_FIXED_FORMATS = {
    "fetch": suffixes.FOLDER,
    "import-bart": suffixes.FOLDER,
    "import-parser": suffixes.FOLDER,
    "prepare": suffixes.FOLDER,
    "export": suffixes.FOLDER,
    "adapt": suffixes.FOLDER,
    "label": suffixes.FOLDER,
    "linearize": suffixes.TEXT,
    "generate": suffixes.TEXT,
}
_PAIRS = Format("JSON Lines", (".jsonl", ".ndjson", ".txt"))
_UCCA_FORMATS = {"xml": suffixes.XML, "mrp": suffixes.MRP, "tree": suffixes.TREES}


def check_output_name(args: argparse.Namespace) -> None:
    """Refuse a name that shows another format. For scores, a name that ends in .json turns on ``--json``.

    ``parse``, ``convert`` and ``draw`` have several formats, so they check it themselves.
    """
    output = vars(args).get("output")
    if output is None or not is_named(output):
        return
    if args.command in _FIXED_FORMATS:
        check_name(output, _FIXED_FORMATS[args.command])
    elif args.command in ("score", "compare"):
        args.json = args.json or suffix_of(output) == ".json"
        plain = _PAIRS if vars(args).get("by_sentence") else suffixes.TEXT
        check_name(output, suffixes.JSON if args.json else plain)
    elif args.command == "align" and args.format == "jamr":
        check_name(output, suffixes.PENMAN)
    elif args.command == "align":
        check_graphs_name(output, is_ucca=False)
    elif args.command == "restore" and args.data:
        from fairseq_amr.prepare.data_folder import type_of

        check_graphs_name(output, type_of(args.data) == "ucca")


def check_graphs_name(output: str | None, is_ucca: bool) -> None:
    """Refuse a name that does not suit a parser's graphs. The name chooses the format."""
    from fairseq_amr.ucca.formats.storage import format_named, output_format

    if output is None or not is_named(output):
        return
    if not is_ucca:
        check_name(output, suffixes.AMR_MRP if suffix_of(output) == ".mrp" else suffixes.PENMAN)
        return
    try:
        check_ucca_name(output, output_format(output))
    except InputError as error:
        if format_named(output):
            raise
        fault = "the name shows another format than UCCA's; end it with .mrp, .trees or .xml"
        raise InputError(f"{fault}, or name a folder", output) from error


def is_named(output: str | Path) -> bool:
    return str(output) != STANDARD_STREAM and not is_stream(Path(output))


def check_name(output: str | Path, format: Format) -> None:
    if format != suffixes.FOLDER:
        check_not_folder(Path(output))
        if str(output).endswith(os.sep):
            raise InputError(f"the name shows a folder, and the output is a file of {format.name}", output)
    check_suffix(output, format)


def check_ucca_name(output: str, format: str) -> None:
    is_folder = format == "xml" and (Path(output).is_dir() or suffix_of(output) != ".xml")
    check_name(output, suffixes.FOLDER if is_folder else _UCCA_FORMATS[format])
