"""Turn sequences, or the output of fairseq-generate, into graphs in input order.

Every line gives a valid graph. One that needed repair is marked `::status repaired`, and a line that holds
no concept becomes `amr-empty`, marked `::status failed`.
"""

import argparse
from pathlib import Path

from fairseq_amr.amr.penman_io import write_graphs
from fairseq_amr.amr.restore import described, restore
from fairseq_amr.cli.options import add_output, add_scheme
from fairseq_amr.errors import InputError
from fairseq_amr.files import display_name
from fairseq_amr.text.generation_log import read_sequences


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="one sequence per line, or - for standard input")
    add_scheme(parser, "that of --data, else pointer if the sequences hold pointers, else paper")
    parser.add_argument("--data", type=Path, metavar="DIR", help="add wiki links from this data folder")
    parser.add_argument("--split", metavar="NAME", help="add the ids and sentences of this split of --data")
    parser.add_argument("--task", metavar="NAME", help="the task in --data (default: amr, or the only one)")
    add_output(parser)


def run(args: argparse.Namespace) -> None:
    from fairseq_amr.corpora.data_folder import DataFolder

    if not args.data and (args.split or args.task):
        raise InputError("--split and --task need --data")
    sequences = read_sequences(args.file)
    if not args.data:
        scheme = args.scheme or ("pointer" if any("( <p1> " in line for line in sequences) else "paper")
        write_graphs((restore(sequence, scheme) for sequence in sequences), args.output)
        return
    folder = DataFolder(args.data)
    if args.scheme not in (None, folder.scheme):
        raise InputError(f"was prepared with the {folder.scheme} scheme, not {args.scheme}", args.data)
    task = folder.task(args.task) if args.task else folder.graph_task()
    if not task.makes_graphs:
        raise InputError(f"task {task.name} holds text, not graphs", args.data)
    wiki = folder.wiki([task])
    graphs = (restore(sequence, folder.scheme, wiki) for sequence in sequences)
    if args.split:
        gold = list(folder.gold(task, args.split))
        if len(gold) != len(sequences):
            fault = f"holds {len(sequences)} sequences, but {args.split} has {len(gold)} sentences"
            raise InputError(fault, display_name(args.file))
        graphs = (described(graph, g.id, g.sentence or "") for graph, g in zip(graphs, gold, strict=True))
    write_graphs(graphs, args.output)
