"""Write a spaCy model's word vectors as .vec.gz: spacy_vectors.py MODEL FILE [WORDS WIDTH]

With the last two, it keeps the first WORDS words, and the first WIDTH principal components.
"""

import gzip
import itertools
import sys

import numpy as np
import spacy

vocabulary = spacy.load(sys.argv[1]).vocab
table = vocabulary.vectors.data
entries = [(row, vocabulary.strings[key]) for key, row in vocabulary.vectors.key2row.items()]
if sys.argv[3:]:
    words, width = map(int, sys.argv[3:])
    entries, table = entries[:words], table - table.mean(0)
    table = table @ np.linalg.svd(table, full_matrices=False)[2][:width].T
with gzip.open(sys.argv[2], "wt", compresslevel=4, encoding="utf-8") as output:
    # Many words share each row. Side by side, their lines compress to almost nothing.
    for row, group in itertools.groupby(sorted(entries), lambda entry: entry[0]):
        numbers = " ".join(f"{number:.4g}" for number in table[row])
        output.writelines(
            f"{word} {numbers}\n" for _, word in group if word.isprintable() and " " not in word
        )
