"""Split German 20K where the English and French corpora end: german_chapters.py SOURCE DIR

DIR/opening.mrp gets the training graphs of the five chapters that those translate, and DIR/rest all others.
"""

import sys
from pathlib import Path

from fairseq_amr.corpora.example import SPLITS, Example
from fairseq_amr.corpora.sources import open_source
from fairseq_amr.ucca.formats.storage import write_graphs

# "Mit vollem Dampf", the title of chapter 6.
FIRST_OF_THE_REST = 25469000


def part_of(example: Example) -> str:
    is_opening = example.split == "train" and int(example.id) < FIRST_OF_THE_REST
    return "opening" if is_opening else f"rest/{example.split}"


examples = list(open_source(sys.argv[1]))
for part in "opening", *(f"rest/{split}" for split in SPLITS):
    graphs = (example.target for example in examples if part_of(example) == part)
    write_graphs(graphs, "mrp", Path(sys.argv[2], f"{part}.mrp"))
