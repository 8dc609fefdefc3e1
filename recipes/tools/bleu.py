"""Score the translations in a file of `fairseq-generate`, which prints BLEU but saves no signature."""

import argparse
import json
from pathlib import Path

from fairseq_amr.files import open_output
from fairseq_amr.scoring.bleu import bleu_metric


def write_bleu(outputs: list[str], references: list[str], path: Path) -> None:
    bleu = bleu_metric()
    score = bleu.corpus_score(outputs, [references]).score
    with open_output(path) as output:
        json.dump({"bleu": {"score": score, "signature": str(bleu.get_signature())}}, output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("generated", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    args = parser.parse_args()

    lines = args.generated.read_text(encoding="utf-8").split("\n")
    references = [line.split("\t", 1)[1] for line in lines if line.startswith("T-")]
    translations = [line.split("\t", 2)[2] for line in lines if line.startswith("D-")]
    write_bleu(translations, references, args.output)


if __name__ == "__main__":
    main()
