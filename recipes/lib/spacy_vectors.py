"""Write a spaCy model's word vectors as .vec.gz: spacy_vectors.py MODEL FILE"""

import gzip
import itertools
import sys

import spacy

vocabulary = spacy.load(sys.argv[1]).vocab
# Many words share each row. Side by side, their lines compress to almost nothing.
entries = sorted((row, vocabulary.strings[key]) for key, row in vocabulary.vectors.key2row.items())
with gzip.open(sys.argv[2], "wt", compresslevel=4, encoding="utf-8") as output:
    for row, group in itertools.groupby(entries, lambda entry: entry[0]):
        numbers = " ".join(f"{number:.4g}" for number in vocabulary.vectors.data[row])
        output.writelines(
            f"{word} {numbers}\n" for _, word in group if word.isprintable() and " " not in word
        )
