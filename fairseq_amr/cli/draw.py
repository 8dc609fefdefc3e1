"""Draw AMR or UCCA graphs on a web page.

FILE is PENMAN, or for UCCA a folder of XML or an .xml, .mrp or .trees file. The page needs no network.
With -o NAME.svg, a file with one graph gives the bare picture. A graph that cannot be read is named,
and the rest are drawn. With --gold, the rules and options of `score` apply.
"""

import argparse
from importlib import import_module
from pathlib import Path

from fairseq_amr import suffixes
from fairseq_amr.cli.counting import add_rules, rules_of
from fairseq_amr.cli.options import add_output
from fairseq_amr.cli.output_names import check_name, is_named
from fairseq_amr.errors import InputError
from fairseq_amr.files import display_name, open_output
from fairseq_amr.scoring.rules import Rules


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="graphs; - is standard input, in PENMAN or MRP")
    parser.add_argument(
        "--gold", metavar="FILE", help="draw these gold graphs beside them, and mark what differs"
    )
    add_rules(parser)
    add_output(parser)


def run(args: argparse.Namespace) -> None:
    if args.output and is_named(args.output):
        _check_output(args.output)
    try:
        import_module("pygraphviz")
    except ImportError as error:
        raise InputError(f"Graphviz cannot be loaded ({error}); see docs/drawing.md") from error
    from fairseq_amr.drawing.figures import read_figures
    from fairseq_amr.drawing.layout import arrange
    from fairseq_amr.drawing.page import page
    from fairseq_amr.drawing.svg import picture

    suffix = Path(args.output or "").suffix.lower()
    if args.gold and suffix == ".svg":
        raise InputError("an SVG file holds one graph, and --gold needs two; write .html", args.output)
    if not args.gold and rules_of(args) != Rules():
        raise InputError("the options for scoring apply only with --gold")
    title, signature = Path(display_name(args.file)).name, ""
    if args.gold:
        # The scorers bring in SciPy, which a plain drawing does not wait for.
        from fairseq_amr.drawing.comparison import compared_figures

        figures, signature = compared_figures(args.gold, args.file, rules_of(args))
        title += f" against {Path(display_name(args.gold)).name}"
    else:
        figures = read_figures(args.file)
    if suffix == ".svg" and len(figures) > 1:
        fault = f"an SVG file holds one graph, and there are {len(figures):,}; write .html"
        raise InputError(fault, args.output)
    with open_output(args.output) as output:
        if suffix == ".svg":
            print(picture(*arrange(figures[0].diagrams)), file=output)
        else:
            output.writelines(page(title, figures, signature))


def _check_output(output: str) -> None:
    is_picture = Path(output).suffix.lower() == ".svg"
    try:
        suffixes.check_suffix(output, suffixes.SVG if is_picture else suffixes.HTML)
    except InputError as error:
        raise InputError("draw writes HTML or SVG; end the name with .html or .svg", output) from error
    check_name(output, suffixes.SVG if is_picture else suffixes.HTML)
