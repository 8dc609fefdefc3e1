"""Files and folders of graphs, in any of the three formats."""

import itertools
import os
import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from urllib.parse import quote

from fairseq_amr.errors import InputError
from fairseq_amr.files import (
    STANDARD_STREAM,
    check_holds_only,
    check_replaceable,
    display_name,
    is_stream,
    open_input,
    open_output,
    read_lines,
    staged,
)
from fairseq_amr.mrp import check_not_events, framework_of
from fairseq_amr.suffixes import suffix_of, uncompressed
from fairseq_amr.ucca.formats.bad_graphs import Entry, good_graphs
from fairseq_amr.ucca.formats.brackets import format_tree, tree_entries
from fairseq_amr.ucca.formats.mrp_reader import mrp_entries
from fairseq_amr.ucca.formats.mrp_writer import format_mrp
from fairseq_amr.ucca.formats.xml_reader import read_xml
from fairseq_amr.ucca.formats.xml_writer import format_xml
from fairseq_amr.ucca.graph import Graph

_FORMAT_OF_SUFFIX = {".xml": "xml", ".mrp": "mrp", ".jsonl": "mrp", ".json": "mrp", ".trees": "tree"}
_MAX_FILE_NAME = 200
_OPENING_LINES = 100
# MRP takes about 200 characters for each token.
_MAX_LINE_CHARACTERS = 20_000_000


def format_of(path: str | Path) -> str | None:
    """Return the UCCA format of an input, by its name. A file of AMR in MRP has none."""
    format = format_named(path)
    # A pipe cannot be read twice.
    is_mrp_file = format == "mrp" and Path(path).is_file()
    return None if is_mrp_file and is_amr_mrp(read_lines(path, _MAX_LINE_CHARACTERS)) else format


def is_amr_mrp(lines: Iterable[tuple[str, str]]) -> bool:
    """Tell AMR from UCCA by the first framework that the lines state. MRP that states none is UCCA."""
    for where, line in itertools.islice(lines, _OPENING_LINES):
        check_not_events(line, where)
        if framework := framework_of([line]):
            return framework == "amr"
    return False


def format_named(path: str | Path) -> str | None:
    """Return the format that a name shows. A folder holds XML."""
    if Path(path).is_dir():
        return "xml"
    return _FORMAT_OF_SUFFIX.get(suffix_of(path))


def output_format(path: str | None) -> str:
    """Choose MRP for standard output or a pipe, and XML for a name that shows no format."""
    if path is None or path == STANDARD_STREAM:
        return "mrp"
    return format_named(path) or ("mrp" if is_stream(Path(path)) else "xml")


def read_graphs(path: str | Path, format: str | None = None) -> Iterator[Graph]:
    """Yield the good graphs, then raise ``BadGraphsError`` with every fault if there were bad ones."""
    return good_graphs(read_entries(path, format))


def read_entries(path: str | Path, format: str | None = None) -> Iterator[Entry]:
    format = format or format_named(path)
    if format is None and str(path) != STANDARD_STREAM and not Path(path).exists():
        raise InputError("no such file or folder", path)
    if format is None:
        raise InputError(
            "the name does not show a UCCA format: .xml, .mrp, .trees or a folder", display_name(path)
        )
    if format == "xml":
        graphs: Iterator[Entry] = map(_read_xml_file, _xml_files(Path(path)))
    else:
        graphs = (mrp_entries if format == "mrp" else tree_entries)(read_lines(path, _MAX_LINE_CHARACTERS))
    if (first := next(graphs, None)) is None:
        raise InputError("there are no graphs here", display_name(path))
    return itertools.chain([first], graphs)


def write_graphs(
    graphs: Iterable[Graph], format: str, path: str | Path | None, lossless: bool = False
) -> None:
    """Write the graphs. XML goes to a folder, unless ``path`` is a file name or standard output."""
    if path and not Path(path).is_dir() and format_named(path) not in (None, format):
        raise InputError(f"the name shows another format than {format}; choose another name", path)
    if format == "xml" and path not in (None, STANDARD_STREAM) and not _names_xml_file(Path(path or "")):
        _write_folder(graphs, Path(path or ""))
        return
    spell = {"xml": format_xml, "mrp": format_mrp}.get(format) or partial(format_tree, lossless=lossless)
    with open_output(path) as output:
        for number, graph in enumerate(graphs):
            if number and format == "xml":
                raise InputError("an XML file holds one graph, and there are more; give a folder to -o")
            if len(text := spell(graph)) > _MAX_LINE_CHARACTERS:
                fault = f"takes more than {_MAX_LINE_CHARACTERS:,} characters to write; split the passage"
                raise InputError(fault, graph.where)
            output.write(text)


def _names_xml_file(path: Path) -> bool:
    return not path.is_dir() and (format_named(path) == "xml" or is_stream(path))


def _xml_files(path: Path) -> list[Path]:
    """List a folder's XML files at any depth, with numbers in their names in numerical order."""
    if not path.is_dir():
        return [path]
    files, visited, languages = [], set(), dict[str, Path]()
    for folder, subfolders, names in os.walk(path, followlinks=True):
        if (real := Path(folder).resolve()) in visited:
            raise InputError("a link leads to this folder a second time", folder)
        visited.add(real)
        languages |= {name: inner for inner, name in language_folders(Path(folder)).items()}
        if len(languages) > 1:
            fault = f"holds several languages ({', '.join(sorted(languages))}); name the folder of one"
            raise InputError(f"{fault}, such as {min(languages.values())}", path)
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        for file in (Path(folder, name) for name in names if not name.startswith(".")):
            if suffix_of(file) in (".mrp", ".trees"):
                raise InputError(
                    "only the XML files of a folder are read; name this file itself, or move it", file
                )
            files += [file] * (format_named(file) == "xml")
    return sorted(
        files, key=lambda file: (re.sub("[0-9]+", lambda digits: digits[0].zfill(20), str(file)), file)
    )


def _read_xml_file(path: Path) -> Entry:
    with open_input(path, "rb") as stream:
        return read_xml(stream, display_name(path), default_id=uncompressed(path).stem)


def _write_folder(graphs: Iterable[Graph], folder: Path) -> None:
    check_replaceable(folder)
    with staged(folder) as draft:
        draft.mkdir()
        for graph in graphs:
            file = draft / _file_name(graph)
            if file.exists():
                raise InputError(f"the id {graph.id!r} occurs twice, and each needs a file", graph.where)
            file.write_text(format_xml(graph), encoding="utf-8", newline="\n")
        check_holds_only(folder, {file.name for file in draft.iterdir()})


def _file_name(graph: Graph) -> str:
    """Escape the id into a file name that is not hidden and cannot lead out of the folder."""
    name = re.sub(r"^\.", "%2E", quote(graph.id, safe=""))
    if not 0 < len(name) <= _MAX_FILE_NAME:
        raise InputError("the id is empty or too long for a file name", graph.where)
    return f"{name}.xml"


_FOLDER = re.compile(r"UCCA_([a-z]+)(?:[-_].*)?", re.IGNORECASE)
_CODES = {"English": ("en", "eng"), "French": ("fr", "fra", "fre"), "German": ("de", "deu", "ger")}


def language_folders(folder: Path) -> dict[Path, str]:
    """Return the language of each UCCA_<Language> folder directly inside ``folder``."""
    matches = ((inner, _FOLDER.fullmatch(inner.name)) for inner in sorted(folder.glob("*")))
    return {inner: match[1].capitalize() for inner, match in matches if match and inner.is_dir()}


def names_of(language: str) -> tuple[str, ...]:
    """Return the names that a task in this language may have, the usual one first."""
    return *_CODES.get(language, ()), language.lower()


def is_name_of(name: str, language: str) -> bool:
    """Return whether a task's name means the language, as ``en`` and ``en-wiki`` mean English."""
    return re.split("[-_]", name)[0] in names_of(language)
