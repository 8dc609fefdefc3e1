"""Write Table 1 of Jiang et al. (2019). Its recipe calls this; it is not a public command."""

import argparse
from collections import Counter
from pathlib import Path

from table import NOT_RUN, code_span, markdown_table, write_results

from fairseq_amr.corpora.sources import open_source
from fairseq_amr.corpora.ucca.readers import for_task
from fairseq_amr.errors import InputError
from fairseq_amr.ucca.formats.storage import read_graphs
from fairseq_amr.ucca.graph import Graph
from fairseq_amr.ucca.graph_to_tree.conversion import OUT_OF_A_DISCONTINUOUS_UNIT, to_tree
from fairseq_amr.ucca.graph_to_tree.losses import move_name
from fairseq_amr.version import __version__

_PUBLISHED = {1: (1460, 149), 2: (96, 19), 3: (21, 0), OUT_OF_A_DISCONTINUOUS_UNIT: (16, 2)}
_NOTE = (
    "The published figures are from Table 1 of Jiang et al. (2019). At the open scale, dev is rebuilt from "
    "an earlier version of the corpus, and cannot be compared with them."
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    parser.add_argument("--dev", default="")
    parser.add_argument("--scale", required=True)
    parser.add_argument("-o", "--output", type=Path, required=True)
    args = parser.parse_args()
    try:
        moves = _count(args.source, args.dev)
    except InputError as error:
        raise SystemExit(f"error: {error}") from None
    kinds = sorted({*_PUBLISHED, *(kind for own in moves.values() for kind in own)}, key=lambda k: (not k, k))
    rows = [
        {"move": move_name(kind)}
        | {split: moves[split][kind] if split in moves else NOT_RUN for split in ("train", "dev")}
        | dict(zip(("published train", "published dev"), _PUBLISHED.get(kind, (0, 0)), strict=True))
        for kind in kinds
    ]
    lines = ["# UCCA: moves that close gaps", ""]
    lines += markdown_table(
        [key.capitalize() for key in rows[0]], [[*map(str, row.values())] for row in rows]
    )
    lines += [
        "",
        _NOTE,
        "",
        f"- Scale: {args.scale}",
        f"- Data: {code_span(args.source)}",
        f"- Version: {__version__}",
    ]
    results = {"scale": args.scale, "data": args.source, "version": __version__, "rows": rows}
    write_results(args.output, "ucca-table1", results, "\n".join(lines) + "\n")


def _count(source: str, dev: str) -> dict[str, Counter[int]]:
    moves: dict[str, Counter[int]] = {}
    for example in for_task("en", open_source(source), Counter()):
        if not isinstance(example.target, Graph):
            raise InputError("does not hold UCCA graphs", source)
        if example.split == "train" or (example.split == "dev" and not dev):
            to_tree(example.target, moves.setdefault(example.split, Counter()))
    for graph in read_graphs(dev) if dev else []:
        to_tree(graph, moves.setdefault("dev", Counter()))
    return moves


if __name__ == "__main__":
    main()
