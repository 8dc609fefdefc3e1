"""Import a Hugging Face BART as a checkpoint of fairseq's own Transformer."""

import logging
import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import torch

from fairseq_amr.amr.linearize import linearize
from fairseq_amr.amr.notation import SCHEMES
from fairseq_amr.amr.symbols import common_concepts, standard_symbols, whole_symbols
from fairseq_amr.amr.wiki import without_links
from fairseq_amr.corpora.example import Example
from fairseq_amr.errors import InputError
from fairseq_amr.importing.bart_network import EMBEDDINGS, bart_architecture, fairseq_weights
from fairseq_amr.plugin.checkpoints import Provenance
from fairseq_amr.plugin.seq2seq.network import build_network
from fairseq_amr.plugin.seq2seq.starting_point import save_checkpoint
from fairseq_amr.runtime.model_folder import BART_FORMAT, CHECKPOINT_FILE
from fairseq_amr.text.bart_subwords import BartSubwords
from fairseq_amr.text.hub import from_pretrained
from fairseq_amr.text.subwords import EOS
from fairseq_amr.text.vocabulary import Vocabulary, source_text
from fairseq_amr.ucca.graph import Graph

logger = logging.getLogger(__name__)

_MOST_CORPUS_SYMBOLS = 1000


def import_bart(
    name: str, examples: Iterable[Example], tags: Sequence[str], size: int | None, output: Path
) -> None:
    with BART_FORMAT.writing(output) as (folder, manifest):
        architecture = bart_architecture(from_pretrained("AutoConfig", name, extra="bart").to_dict(), name)
        bart_subwords = BartSubwords(from_pretrained("AutoTokenizer", name, extra="bart"), name)
        # The sentences are needed only for trimming the vocabulary.
        texts = [(text, is_graph) for text, is_graph in _texts(examples) if is_graph or size]
        graphs = [text for text, is_graph in texts if is_graph]
        symbols = [
            *standard_symbols(),
            *whole_symbols(graphs, True, _MOST_CORPUS_SYMBOLS),
            *common_concepts(graphs),
        ]
        subwords = bart_subwords.extended(symbols, size, (text for text, _ in texts))
        vocabulary = Vocabulary(subwords, tags, opens_sources=True)

        weights = _weights(name)
        table = weights[EMBEDDINGS]
        # BART starts its decoder from the end of the sentence, so each tag begins as a copy of that.
        pieces = [*subwords.pieces, *[subwords.pieces[EOS]] * len(tags)]
        rows = [bart_subwords.bart_ids(piece) for piece in pieces]
        if max(map(max, rows)) >= len(table):
            raise InputError("its tokeniser has more subwords than its model", name)
        weights[EMBEDDINGS] = _embeddings(table, rows)

        network = build_network(architecture, weights, vocabulary, name)
        provenance = Provenance(vocabulary.digest, SCHEMES[0], [])
        save_checkpoint(network, architecture, provenance, output, folder / CHECKPOINT_FILE)
        manifest.update(source=name, vocabulary=vocabulary.save(folder))
    logger.info("%s subwords, with the tags %s", f"{len(subwords.pieces):,}", ", ".join(tags))


def _embeddings(table: torch.Tensor, rows: Sequence[list[int]]) -> torch.Tensor:
    """Build the embeddings: BART's subwords keep their rows, and a new one is a scaled sum of its parts.

    Their mean would be short, and symbols that differ in one part, as pointers do, would start almost alike.
    """
    centre = table.mean(0)
    return torch.stack(
        [
            table[ids[0]] if len(ids) == 1 else centre + (table[ids] - centre).sum(0) / math.sqrt(len(ids))
            for ids in rows
        ]
    )


def _texts(examples: Iterable[Example]) -> Iterator[tuple[str, bool]]:
    """Yield both sides of each training example, with whether the side is a graph."""
    for example in examples:
        if isinstance(example.target, Graph):
            raise InputError("--corpus holds UCCA, and BART is for AMR")
        if example.split == "train":
            yield source_text(example.sentence), False
            if isinstance(example.target, str):
                yield example.target, False
            else:
                yield linearize(without_links(example.target), "pointer"), True


def _weights(name: str) -> dict[str, torch.Tensor]:
    model, report = from_pretrained(
        "BartForConditionalGeneration", name, extra="bart", output_loading_info=True
    )
    if missing := sorted(set(report["missing_keys"]) - {"final_logits_bias"}):
        raise InputError(f"lacks the weights {missing[0]}", name)
    return {key: torch.from_numpy(array) for key, array in fairseq_weights(model.state_dict(), name).items()}
