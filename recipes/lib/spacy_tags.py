"""Tag what token_lists.py wrote, as CoNLL-U without heads: spacy_tags.py MODEL TOKENS FILE"""

import json
import sys
from pathlib import Path

import spacy
from spacy.tokens import Doc

pipeline, tokens, tags = spacy.load(sys.argv[1]), Path(sys.argv[2]), Path(sys.argv[3])
with tokens.open(encoding="utf-8") as lines, tags.open("w", encoding="utf-8") as output:
    for sentence in pipeline.pipe(Doc(pipeline.vocab, json.loads(line)) for line in lines):
        for number, token in enumerate(sentence, 1):
            entity = f"NER={token.ent_iob_}-{token.ent_type_}"
            columns = number, token.text, "_", token.pos_, "_", "_", "_", token.dep_, "_", entity
            print(*columns, sep="\t", file=output)
        print(file=output)
