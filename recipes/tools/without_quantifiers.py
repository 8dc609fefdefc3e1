"""Write a UCCA corpus with Q as E, as in the first guidelines: without_quantifiers.py SOURCE DIR"""

import sys
from pathlib import Path

from fairseq_amr.corpora.example import SPLITS
from fairseq_amr.corpora.sources import open_source
from fairseq_amr.ucca.formats.storage import write_graphs
from fairseq_amr.ucca.graph import relabelled

examples = list(open_source(sys.argv[1]))
for split in SPLITS:
    graphs = (relabelled(example.target, "Q", "E") for example in examples if example.split == split)
    write_graphs(graphs, "mrp", Path(sys.argv[2], f"{split}.mrp"))
