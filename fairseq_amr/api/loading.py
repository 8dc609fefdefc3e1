"""Loading a model folder, with the engine that suits it. Each engine is imported only when it is chosen."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from fairseq_amr.errors import InputError
from fairseq_amr.parsing_options import Decoding, ParserOptions
from fairseq_amr.runtime.amr_parser import AmrParser, EnsembleMember
from fairseq_amr.runtime.constraints import ConstrainedEngine, WellFormedEngine
from fairseq_amr.runtime.ctranslate2.model import unsupported_feature
from fairseq_amr.runtime.engine import Engine
from fairseq_amr.runtime.language_check import amr_language_check
from fairseq_amr.runtime.model_folder import AmrModel, is_ucca_model, loader, model_digest
from fairseq_amr.runtime.model_names import model_folder
from fairseq_amr.runtime.parser import GraphParser
from fairseq_amr.runtime.weights import read_weights
from fairseq_amr.text.vocabulary import Task

logger = logging.getLogger(__name__)


def load_parser(folder: Path, options: ParserOptions, spell: Callable[[str], str] = str) -> GraphParser:
    """Load an AMR or a UCCA parser, whichever the folder holds. ``spell`` names an option in an error."""
    if not is_ucca_model(folder):
        options.refuse("an AMR model", "UCCA", spell)
        return _amr_parser([folder, *map(model_folder, options.ensemble)], options)
    options.refuse("a UCCA model", "AMR", spell)
    from fairseq_amr.runtime.ucca_parser import UccaParser  # This imports torch.

    return UccaParser(folder, options, spell)


def _amr_parser(folders: Sequence[Path], options: ParserOptions) -> AmrParser:
    """Load an AMR parser, which is an ensemble if there are several folders."""
    decoding, copies, aligns, checks = options.decoding(), options.copying, options.align, options.checks
    models = [AmrModel.load(folder) for folder in folders]
    if len(models) == 2 and decoding.candidates == 1:
        logger.warning("two models tie if each has one candidate, and the first wins; ask for more")
    # The checks choose among all the outputs of the beam.
    search = replace(decoding, candidates=decoding.beam) if checks else decoding
    members = [
        EnsembleMember(model, engine_for(folder, model, search), copies, checks, decoding.candidates)
        for folder, model in zip(folders, models, strict=True)
    ]
    settings = [type(members[0].engine).__name__, decoding.beam, copies, aligns]
    if decoding.well_formed or decoding.candidates > 1 or len(folders) > 1:
        settings += decoding.well_formed, decoding.candidates, *map(model_digest, folders[1:])
    settings += ["checks"] * checks
    language_check = amr_language_check(folders, models)
    return AmrParser(members, " ".join(map(str, settings)), language_check, aligns, splits=checks)


def engine_for(folder: Path, model: AmrModel, decoding: Decoding, task: Task | None = None) -> Engine:
    """Load the engine that ``decoding`` asks for. Without a ``task``, it writes graphs."""
    task = task or model.graph_task

    def fairseq_engine(folder: Path) -> ConstrainedEngine:
        from fairseq_amr.plugin.seq2seq.engine import FairseqEngine

        return FairseqEngine(folder, model, task, decoding)

    on_fairseq = loader(folder, fairseq_engine)
    if decoding.engine == "fairseq":
        return on_fairseq()
    if fault := unsupported_feature(model.architecture):
        if decoding.engine:
            raise InputError(f"CTranslate2 cannot run a model with {fault}; use the engine fairseq", folder)
        logger.warning("using the slower engine fairseq, as CTranslate2 cannot run a model with %s", fault)
        return on_fairseq()
    from fairseq_amr.runtime.ctranslate2.engine import CTranslate2Engine

    weights = loader(folder, read_weights)
    fast = CTranslate2Engine(model.architecture, weights, model.vocabulary, task, decoding, folder)
    return WellFormedEngine(model, fast, on_fairseq) if decoding.well_formed else fast
