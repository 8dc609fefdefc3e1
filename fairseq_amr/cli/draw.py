"""Draw AMR or UCCA graphs on a web page, or as SVG, PNG, PDF or DOT.

FILE is PENMAN, MRP or UMR, or for UCCA a folder of XML or an .xml, .mrp or .trees file. The name given
to -o chooses the format, and the default is a page that needs no network. An SVG file holds one graph.
A graph that cannot be read is named, and the rest are drawn. With --gold, the options of `score` apply.
"""

import argparse
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from fairseq_amr.cli.counting import add_rules, rules_of
from fairseq_amr.cli.options import add_output
from fairseq_amr.cli.output_names import check_name, is_named
from fairseq_amr.errors import InputError
from fairseq_amr.files import display_name, open_output, write_binary
from fairseq_amr.scoring.rules import Rules
from fairseq_amr.suffixes import HTML, SVG, Format, check_suffix, suffix_of

if TYPE_CHECKING:
    from fairseq_amr.drawing.headings import Numbered

_PNG = Format("PNG", (".png",))
_PDF = Format("PDF", (".pdf",))
_DOT = Format("DOT", (".dot", ".gv"))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="graphs; - is standard input, in PENMAN or MRP")
    parser.add_argument(
        "--gold", metavar="FILE", help="draw these gold graphs beside them, and mark what differs"
    )
    parser.add_argument(
        "--worst-first", action="store_true", help="with --gold, put the pairs with the lowest F1 first"
    )
    add_rules(parser)
    add_output(parser)


def run(args: argparse.Namespace) -> None:
    format = _format_of(args.output or "")
    if args.output and is_named(args.output):
        _check_output(args.output, format)
    try:
        import_module("pygraphviz")
    except ImportError as error:
        raise InputError(f"Graphviz cannot be loaded ({error}); see docs/drawing.md") from error
    from fairseq_amr.drawing.figures import read_figures

    if args.gold and format == SVG:
        fault = "an SVG file holds one graph, and --gold needs two; write .html, .png or .pdf"
        raise InputError(fault, args.output)
    if not args.gold and (args.worst_first or rules_of(args) != Rules()):
        raise InputError("--worst-first and the options for scoring apply only with --gold")
    title, signature = Path(display_name(args.file)).name, ""
    if args.gold:
        # The scorers bring in SciPy, which a plain drawing does not wait for.
        from fairseq_amr.drawing.comparison import compared_figures

        figures, signature = compared_figures(args.gold, args.file, rules_of(args), args.worst_first)
        title += f" against {Path(display_name(args.gold)).name}" + ", worst first" * args.worst_first
    else:
        figures = list(enumerate(read_figures(args.file), 1))
    _write(args.output, format, figures, title, signature)


def _write(path: str, format: Format, figures: "Numbered", title: str, signature: str) -> None:
    from fairseq_amr.drawing import dot, layout, page, rendering, sheet, svg

    if format in (_PNG, _PDF):
        write_binary(Path(path), rendering.render(sheet.sheet_of(figures, path), format.name.lower()))
        return
    if format == SVG and len(figures) > 1:
        fault = f"an SVG file holds one graph, and there are {len(figures):,}; write .html, .png or .pdf"
        raise InputError(fault, path)
    with open_output(path) as output:
        if format == SVG:
            print(svg.picture(*layout.arrange(figures[0][1].diagrams)), file=output)
        else:
            output.writelines(
                dot.digraphs(figures) if format == _DOT else page.page(title, figures, signature)
            )


def _format_of(output: str) -> Format:
    """Return the format that the name shows. Only DOT and HTML may be compressed."""
    if suffix_of(output) in _DOT.suffixes:
        return _DOT
    return next((form for form in (SVG, _PNG, _PDF) if Path(output).suffix.lower() in form.suffixes), HTML)


def _check_output(output: str, format: Format) -> None:
    try:
        check_suffix(output, format)
    except InputError as error:
        fault = "draw writes DOT, PDF, PNG, HTML or SVG; end the name with .dot, .pdf, .png, .html or .svg"
        raise InputError(fault, output) from error
    check_name(output, format)
