"""Score the text that a tuned model writes from graphs, even if its fine-tuning dropped that task."""

import argparse
from pathlib import Path

from bleu import write_bleu

from fairseq_amr.amr.penman_io import read_graphs
from fairseq_amr.api.loading import engine_for
from fairseq_amr.parsing_options import Decoding
from fairseq_amr.runtime.generation import generate_sentences
from fairseq_amr.runtime.model_folder import AmrModel
from fairseq_amr.runtime.model_names import model_folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphs", type=Path)
    parser.add_argument("model")
    parser.add_argument("original", help="the model that it was tuned from, which has the task")
    parser.add_argument("-o", "--output", type=Path, required=True)
    args = parser.parse_args()

    folder, entries = model_folder(args.model), list(read_graphs(args.graphs))
    model, task = AmrModel.load(folder), AmrModel.load(model_folder(args.original)).text_task("")
    sentences = generate_sentences(entries, model, engine_for(folder, model, Decoding(beam=1), task))
    write_bleu(list(sentences), [entry.sentence for entry in entries], args.output)


if __name__ == "__main__":
    main()
