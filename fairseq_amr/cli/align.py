"""Align AMR graphs to the tokens of their sentences.

FILE is PENMAN, MRP or UMR. The tokens are those of `# ::tok`, which is added if the graph has only `# ::snt`.
Earlier alignments are replaced. The output is PENMAN, or MRP with anchors if -o ends in .mrp.
"""

import argparse
from collections.abc import Iterable, Iterator

import penman

from fairseq_amr.amr.isi_notation import ALIGNMENT_FIELDS
from fairseq_amr.amr.penman_io import Entry, error_listing, read_nonempty, write_graphs
from fairseq_amr.cli.options import add_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="graphs with their sentences, or - for standard input")
    parser.add_argument(
        "--format",
        type=str.lower,
        choices=["isi", "jamr"],
        default="isi",
        help="isi marks the graph with ~e.N (the default); jamr writes a `# ::alignments` line",
    )
    add_output(parser)


def run(args: argparse.Namespace) -> None:
    entries = _with_sentences(read_nonempty(args.file))
    write_graphs((_aligned(entry, args.format) for entry in entries), args.output)


def _with_sentences(entries: Iterable[Entry]) -> Iterator[Entry]:
    faults = []
    for entry in entries:
        if entry.sentence is None:
            faults.append(f"{entry.where}: the graph has no sentence to align to; add a `# ::snt` line")
        elif not faults:
            yield entry
    if faults:
        raise error_listing(faults)


def _aligned(entry: Entry, format: str) -> penman.Tree:
    from fairseq_amr.amr.alignment.jamr import jamr_alignments
    from fairseq_amr.amr.alignment.marks import aligned
    from fairseq_amr.text.words import pretokenize

    fields = {key: value for key, value in entry.tree.metadata.items() if key not in ALIGNMENT_FIELDS}
    tree, has_failed = penman.Tree(entry.tree.node, fields), fields.get("status") == "failed"
    if has_failed and format == "isi":
        return tree
    fields["tok"] = fields.get("tok") or pretokenize(entry.sentence or "")
    tokens = fields["tok"].split()
    if format == "isi":
        return aligned(penman.Tree(tree.node, fields), tokens)
    # JAMR needs both fields on every graph, and splits the tokens at each single space.
    alignments = "" if has_failed else jamr_alignments(aligned(tree, tokens))
    return penman.Tree(tree.node, fields | {"tok": " ".join(tokens), "alignments": alignments})
