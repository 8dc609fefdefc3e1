"""`parse` with a model tuned from BART, against itself in fp32 and against stock BART, at beam 5.

Stock BART runs under transformers in sorted batches of 16. Its time depends on the number of steps, not on
its weights, so it is left untuned and made to write as many subwords as each batch's longest gold graph has,
without variables or wiki links.
"""

import argparse
import tempfile
from pathlib import Path

from amr_work import parsing, smatch
from measuring import REPEATS, Measured, Work, measure, report

from fairseq_amr.amr.linearize import linearize
from fairseq_amr.amr.penman_io import read_graphs

_BEAM, _BATCH_SIZE = 5, 16


def stock(name: str, gold: Path) -> Work:
    from transformers import AutoTokenizer, BartForConditionalGeneration

    tokenizer, model = AutoTokenizer.from_pretrained(name), BartForConditionalGeneration.from_pretrained(name)
    entries = sorted(read_graphs(gold), key=lambda entry: len(tokenizer.tokenize(entry.sentence)))
    lengths = [len(tokenizer(linearize(entry.tree, "paper")).input_ids) for entry in entries]

    def work() -> None:
        for start in range(0, len(entries), _BATCH_SIZE):
            batch, steps = entries[start : start + _BATCH_SIZE], max(lengths[start : start + _BATCH_SIZE])
            model.generate(
                **tokenizer([entry.sentence for entry in batch], padding=True, return_tensors="pt"),
                num_beams=_BEAM,
                min_new_tokens=steps,
                max_new_tokens=steps,
                no_repeat_ngram_size=0,
            )

    return work


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path, help="PENMAN")
    parser.add_argument("model")
    parser.add_argument("--bart", default="facebook/bart-base", help="default: %(default)s")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:

        def parsed_with(engine: str, repeats: int) -> Measured:
            options = {"beam": _BEAM, "engine": engine, "cpu": True}
            return measure(
                parsing, args.model, options, args.gold, Path(folder, f"{engine}.amr"), repeats=repeats
            )

        ours = parsed_with("ctranslate2", REPEATS)
        # The baselines take minutes, so they run once.
        baselines = {
            "The same in fp32, by fairseq": parsed_with("fairseq", 1),
            "Stock BART, by transformers": measure(stock, args.bart, args.gold, repeats=1),
        }
        report(
            args.gold.name,
            ours,
            baselines,
            lambda graphs: smatch(args.gold, graphs, "--no-wiki") if graphs else "-",
        )


if __name__ == "__main__":
    main()
