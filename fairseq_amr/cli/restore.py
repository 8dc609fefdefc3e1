"""Turn sequences, or the output of fairseq-generate, into graphs in input order.

Every line gives a valid graph. One that needed repair is marked `::status repaired`, and a line that holds
no concept becomes `amr-empty`, marked `::status failed`.

AMR is written as PENMAN, or as MRP if -o ends in .mrp.
The output of a UCCA model becomes MRP, unless -o names a folder for XML files.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from fairseq_amr.amr.penman_io import Entry, write_graphs
from fairseq_amr.amr.restore import restore, scheme_of, with_metadata
from fairseq_amr.amr.wiki import wikify
from fairseq_amr.cli.options import add_output, add_scheme
from fairseq_amr.cli.output_names import check_graphs_name
from fairseq_amr.errors import InputError
from fairseq_amr.files import display_name

if TYPE_CHECKING:
    from fairseq_amr.text.vocabulary import Vocabulary


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="one sequence per line, or - for standard input")
    add_scheme(parser, "that of --data, else the one that the sequences show")
    parser.add_argument("--data", type=Path, metavar="DIR", help="add wiki links from this data folder")
    parser.add_argument(
        "--wiki-dash", action="store_true", help="give every other name `:wiki -`, as Xu et al. (2020) did"
    )
    parser.add_argument("--split", metavar="NAME", help="add the ids and sentences of this split of --data")
    parser.add_argument("--task", metavar="NAME", help="the task in --data (default: amr, or the only one)")
    parser.add_argument("--language", dest="task", metavar="NAME", help="UCCA: another name for --task")
    add_output(parser)


def run(args: argparse.Namespace) -> None:
    from fairseq_amr.prepare.data_folder import DataFolder, type_of
    from fairseq_amr.text.generation_log import read_generated
    from fairseq_amr.ucca.parses import is_parse

    if not args.data and (args.split or args.task or args.wiki_dash):
        raise InputError("--split, --task and --wiki-dash need --data")
    sequences, sources = read_generated(args.file)
    is_ucca = type_of(args.data) == "ucca" if args.data else any(map(is_parse, sequences[:1]))
    check_graphs_name(args.output, is_ucca)
    if is_ucca:
        _restore_ucca(sequences, args)
        return
    if not args.data:
        scheme = args.scheme or scheme_of(sequences)
        write_graphs((restore(sequence, scheme) for sequence in sequences), args.output)
        return
    folder = DataFolder(args.data)
    if args.scheme not in (None, folder.scheme):
        raise InputError(f"was prepared with the {folder.scheme} scheme, not {args.scheme}", args.data)
    task = folder.task(args.task) if args.task else folder.graph_task()
    if not task.makes_graphs:
        raise InputError(f"task {task.name} holds text, not graphs", args.data)
    wiki = folder.wiki([task])
    graphs = (wikify(restore(sequence, folder.scheme), wiki, args.wiki_dash) for sequence in sequences)
    if args.split:
        gold = list(folder.gold(task, args.split))
        _check_count(len(sequences), len(gold), args)
        _check_sources(sources, gold, folder.vocabulary, f"the {args.split} split of task {task.name}")
        graphs = (with_metadata(graph, g.id, g.sentence or "") for graph, g in zip(graphs, gold, strict=True))
    write_graphs(graphs, args.output)


def _restore_ucca(lines: list[str], args: argparse.Namespace) -> None:
    from fairseq_amr.prepare.ucca_data_folder import UccaDataFolder
    from fairseq_amr.ucca.formats import storage
    from fairseq_amr.ucca.formats.brackets import has_parts
    from fairseq_amr.ucca.parses import read_parse
    from fairseq_amr.ucca.vocabulary import language_named

    name = display_name(args.file)
    graphs = [read_parse(line, str(n), f"{name}, sentence {n}") for n, line in enumerate(lines, 1)]
    if args.split:
        folder = UccaDataFolder(args.data)
        gold = folder.graphs(language_named(args.task or "", folder.languages(args.split)), args.split)
        _check_count(len(graphs), len(gold), args)
        for number, (graph, sentence) in enumerate(zip(graphs, gold, strict=True)):
            if graph.words != sentence.words:
                raise InputError(f"the tokens differ from those of {sentence.where}", graph.where)
            graphs[number] = replace(sentence, units=graph.units, root=graph.root)
    lossless = any(map(has_parts, lines))
    storage.write_graphs(graphs, storage.output_format(args.output), args.output, lossless)


def _check_sources(
    sources: dict[int, tuple[str, str]], gold: list[Entry], vocabulary: "Vocabulary", split: str
) -> None:
    from fairseq_amr.text.generation_log import matches_sentence

    for number, (where, source) in sorted(sources.items()):
        if not matches_sentence(source, sentence := gold[number].sentence or "", vocabulary):
            fault = f"S-{number} is {source[:60]!r}, but {split} has {sentence[:60]!r} there"
            raise InputError(f"{fault}; was this generated with another --gen-subset or task?", where)


def _check_count(found: int, expected: int, args: argparse.Namespace) -> None:
    if found != expected:
        fault = f"holds {found} sequences, but {args.split} has {expected} sentences"
        raise InputError(fault, display_name(args.file))
