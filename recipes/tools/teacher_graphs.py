"""Sort the gold UCCA graphs for the XLM-R teacher: teacher_graphs.py REVIEWS [GERMAN FRENCH] -o DIR

DIR/reviews gets the reviews with Q as E, as in the first guidelines. The English and French 20K corpora are
the novel's first five chapters. DIR/de gets the German corpus without those, and DIR/opening.mrp gets their
German training graphs and the few French ones, which it repeats to give them weight.
"""

import argparse
from collections.abc import Iterable
from pathlib import Path

from fairseq_amr.corpora.example import SPLITS, Example
from fairseq_amr.corpora.sources import open_source
from fairseq_amr.ucca.formats.storage import write_graphs
from fairseq_amr.ucca.graph import Graph, relabelled

# "Mit vollem Dampf", the title of chapter 6.
FIRST_OF_THE_REST = 25469000
FRENCH_REPEATS = 15


def is_opening(example: Example) -> bool:
    return example.split == "train" and int(example.id) < FIRST_OF_THE_REST


def graphs_of(examples: Iterable[Example], split: str) -> list[Graph]:
    return [example.target for example in examples if example.split == split]


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("sources", nargs="+")
    parser.add_argument("-o", "--output", type=Path, required=True)
    args = parser.parse_args()
    reviews, *novels = (list(open_source(source)) for source in args.sources)
    for split in SPLITS:
        graphs = (relabelled(graph, "Q", "E") for graph in graphs_of(reviews, split))
        write_graphs(graphs, "mrp", args.output / "reviews" / f"{split}.mrp")
    if not novels:
        return
    german, french = novels
    rest = [example for example in german if not is_opening(example)]
    for split in SPLITS:
        write_graphs(graphs_of(rest, split), "mrp", args.output / "de" / f"{split}.mrp")
    opening = graphs_of(filter(is_opening, german), "train") + graphs_of(french, "train") * FRENCH_REPEATS
    write_graphs(opening, "mrp", args.output / "opening.mrp")


main()
