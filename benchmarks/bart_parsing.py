"""`parse` with its defaults and a model tuned from BART, against stock BART at beam 5. Each runs once.

Stock BART runs under transformers in sorted batches of 16. Its time depends on the number of steps, not on
its weights, so it is left untuned and made to write as many subwords as each batch's longest gold graph has,
without variables or wiki links.
"""

import argparse
import tempfile
from pathlib import Path

from amr_work import parsing, smatch
from measuring import Work, measure, report

from fairseq_amr.amr.linearize import linearize
from fairseq_amr.amr.penman_io import read_graphs, write_graphs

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


def every_nth_batch(gold: Path, step: int, output: Path) -> Path:
    """Write whole batches from across the range of lengths, so that the baseline pads no more than usual."""
    entries = sorted(read_graphs(gold), key=lambda entry: len(entry.sentence))
    starts = range(step // 2 * _BATCH_SIZE, len(entries), step * _BATCH_SIZE)
    write_graphs((entry.tree for at in starts for entry in entries[at : at + _BATCH_SIZE]), output)
    return output


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path, help="PENMAN")
    parser.add_argument("model")
    parser.add_argument("--bart", default="facebook/bart-base", help="default: %(default)s")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only one batch in N")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        gold = every_nth_batch(args.gold, args.every, Path(folder, "gold.amr"))
        ours = measure(parsing, args.model, {"cpu": True}, gold, Path(folder, "ours.amr"), repeats=1)
        baselines = {"Stock BART, by transformers": measure(stock, args.bart, gold, repeats=1)}
        report(
            args.gold.name,
            ours,
            baselines,
            lambda graphs: smatch(gold, graphs, "--no-wiki") if graphs else "-",
        )


if __name__ == "__main__":
    main()
