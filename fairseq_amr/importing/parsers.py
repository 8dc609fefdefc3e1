"""Import amrlib's ``parse_xfm`` on BART, or one of AMRBART's v2 parsers."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from fairseq_amr.errors import InputError
from fairseq_amr.importing.bart_network import EMBEDDINGS, bart_architecture, fairseq_weights, read_tensors
from fairseq_amr.importing.families import GRAPH_END, amrlib_settings, check_amrbart
from fairseq_amr.importing.sources import CONFIG, Source, open_source
from fairseq_amr.importing.tokenizer_files import Bpe, has_tokenizer, read_bpe
from fairseq_amr.runtime.ctranslate2.model import check_layout
from fairseq_amr.runtime.model_folder import MODEL_FORMAT, AmrModel
from fairseq_amr.runtime.weights import Precision
from fairseq_amr.scratch import scratch_beside
from fairseq_amr.text.bart_subwords import SPECIALS
from fairseq_amr.text.byte_subwords import GRAPH_START, MASK, TEXT_END, AmrbartSubwords, ByteSubwords
from fairseq_amr.text.subwords import EOS
from fairseq_amr.text.vocabulary import AMR_TAG, Task, Vocabulary

logger = logging.getLogger(__name__)

# Every graph of The Little Prince, Bio and QALD-9 fits these limits.
_LENGTH_RATIOS = {"amrlib": 12.0, "amrbart": 8.0}
# Our search has these values. Both toolkits set no_repeat_ngram_size to 0, whatever the config says.
_SEARCH = {"forced_bos_token_id": None, "repetition_penalty": 1, "bad_words_ids": None, "do_sample": False}
# AMRBART sets these itself as well.
_AMRLIB_SEARCH = _SEARCH | {"length_penalty": 1, "min_length": 0}
_UNUSED_IN_BART = {MASK, "<|endoftext|>", *(f"madeupword{number:04}" for number in range(3))}


def import_parser(
    name: str, output: Path, tokenizer: str | None = None, precision: Precision = "float32"
) -> None:
    MODEL_FORMAT.check_replaceable(output)
    with scratch_beside(output.resolve()) as scratch:
        source = open_source(name, scratch / "parser")
        config = source.json(CONFIG)
        try:
            settings = amrlib_settings(source, config)
            bpe = _bpe(source, tokenizer, settings, scratch / "tokenizer")
            if settings is None:
                check_amrbart(source, config, bpe)
            assert bpe
            architecture = bart_architecture(config, source.name)
            tokens = _fitted(bpe.tokens, config["vocab_size"], source)
            subwords = (
                _amrbart(tokens, bpe) if settings is None else _amrlib(tokens, bpe, config, settings, source)
            )
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"is damaged ({type(error).__name__}: {error})", source.where(CONFIG)) from error
        _warn_of_search(source, config, _SEARCH if settings is None else _AMRLIB_SEARCH)
        weights = fairseq_weights(read_tensors(source.weight_files(), source.name), source.name)
        check_layout(architecture, weights, len(tokens), source.name)
        if settings is None:
            _swap_rows(weights[EMBEDDINGS], EOS, tokens.index(GRAPH_END))
        task = Task(AMR_TAG, AMR_TAG, makes_graphs=True, length_ratio=_LENGTH_RATIOS[subwords.family])
        model = AmrModel(subwords.family, Vocabulary(subwords, ()), [task], architecture, {})
        model.save(output, weights, precision)
    millions = sum(weight.size for weight in weights.values()) / 1e6
    logger.info("imported a parser of the family %s, with %.1f million weights", subwords.family, millions)


def _bpe(source: Source, asked: str | None, settings: Mapping[str, Any] | None, scratch: Path) -> Bpe | None:
    """Read the tokeniser that was asked for, or else the model's own, or else the one that amrlib names."""
    if asked:
        source = open_source(asked, scratch)
    elif settings is not None and not has_tokenizer(source):
        named = settings.get("tok_name_or_path") or settings["model_name_or_path"]
        try:
            source = open_source(named, scratch)
        except InputError as error:
            fault = f"its tokeniser is elsewhere ({error}); give --tokenizer a folder with BART's"
            raise InputError(fault, source.name) from error
    elif not has_tokenizer(source):
        return None
    bpe = read_bpe(source)
    is_changed = bpe.added - {*SPECIALS, *_UNUSED_IN_BART}
    if settings is not None and (is_changed or source.json("tokenizer_config.json").get("add_prefix_space")):
        raise InputError("its tokeniser adds tokens or a leading space, unlike amrlib's own", source.name)
    return bpe


def _fitted(tokens: list[str], rows: int, source: Source) -> list[str]:
    """Give each row of the embeddings a token. Some BARTs lack <mask>, and some have spare rows."""
    if tokens[rows:] not in ([], [MASK]) or rows > 2 * len(tokens):
        raise InputError(
            f"has {rows:,} embeddings, but its tokeniser has {len(tokens):,} tokens", source.name
        )
    return [*tokens[:rows], *(f"<unused:{id}>" for id in range(len(tokens), rows))]


def _amrlib(
    tokens: list[str], bpe: Bpe, config: Mapping[str, Any], settings: Mapping[str, Any], source: Source
) -> ByteSubwords:
    if (start := config.get("decoder_start_token_id", EOS)) not in range(len(tokens)):
        raise InputError(f"its decoder starts from {start}, which is not one of its tokens", source.name)
    return ByteSubwords.of(tokens, bpe.merges, int(start), bool(settings.get("add_bos_token_to_labels")))


def _amrbart(tokens: list[str], bpe: Bpe) -> ByteSubwords:
    # AMRBART's code chooses the start and end tokens, and ignores those of the config.
    renamed = [TEXT_END if token == GRAPH_END else token for token in tokens]
    return AmrbartSubwords.of(renamed, bpe.merges, tokens.index(GRAPH_START))


def _swap_rows(table: np.ndarray, first: int, second: int) -> None:
    table[[first, second]] = table[[second, first]]


def _warn_of_search(source: Source, config: Mapping[str, Any], ours: Mapping[str, Any]) -> None:
    theirs = source.json("generation_config.json") or config
    for name, value in ours.items():
        if theirs.get(name) not in (None, value):
            message = "warning: %s: its %s of %s is not used, so graphs may differ from the original's"
            logger.warning(message, source.name, name, theirs[name])
