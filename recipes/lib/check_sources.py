"""Stop a recipe before it trains if a corpus is missing: check_sources.py SOURCE..."""

import sys

from fairseq_amr import InputError
from fairseq_amr.corpora.sources import open_sentences

faults = []
for source in dict.fromkeys(sys.argv[1:]):
    try:
        open_sentences(source)
    except InputError as error:
        faults.append(f"error: {error}")
sys.exit("\n".join(faults) or 0)
