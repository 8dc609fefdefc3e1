"""Prints the counts of the ``ucca`` package for two folders. Tests run it where that package is installed."""

import json
import sys
from pathlib import Path

from ucca import convert, evaluation

results = {}
for file in Path(sys.argv[1]).iterdir():
    gold, predicted = (convert.file2passage(str(Path(folder, file.name))) for folder in sys.argv[1:])
    try:
        scores = evaluation.evaluate(predicted, gold, constructions=["categories"])
    except ValueError:
        # Its normalisation crashes when it removes a unit twice, as after two edges from one parent.
        continue
    results[gold.ID] = {
        f"{kind} {construction}": [part.num_matches, part.num_guessed, part.num_ref]
        for kind in ("labeled", "unlabeled")
        for construction, part in scores[kind].results.items()
    }
print(json.dumps(results))
