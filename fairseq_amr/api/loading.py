"""Loading a model folder, with the engine that suits it. Each engine is imported only when it is chosen."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from fairseq_amr.errors import InputError
from fairseq_amr.parsing_options import Decoding
from fairseq_amr.runtime.amr_parser import AmrParser, Member
from fairseq_amr.runtime.ctranslate2.model import unsupported_feature
from fairseq_amr.runtime.engine import Engine
from fairseq_amr.runtime.model_folder import AmrModel, loader, model_digest
from fairseq_amr.runtime.weights import read_weights
from fairseq_amr.runtime.well_formed import ConstrainedEngine, WellFormedEngine
from fairseq_amr.text.tasks import Task
from fairseq_amr.ucca.vocabulary import language_named

if TYPE_CHECKING:
    from fairseq_amr.runtime.ucca_model import UccaModel

logger = logging.getLogger(__name__)


def amr_parser(
    folders: Sequence[Path],
    decoding: Decoding,
    copies: bool = True,
    aligns: bool = False,
    checks: bool = True,
) -> AmrParser:
    """Several folders make an ensemble."""
    models = [AmrModel.load(folder) for folder in folders]
    if len(models) == 2 and decoding.candidates == 1:
        logger.warning("two models tie if each has one candidate, and the first wins; ask for more")
    # The checks choose among all the outputs of the beam.
    search = replace(decoding, candidates=decoding.beam) if checks else decoding
    members = [
        Member(model, engine_for(folder, model, search), copies, checks, decoding.candidates)
        for folder, model in zip(folders, models, strict=True)
    ]
    settings = [type(members[0].engine).__name__, decoding.beam, copies, aligns]
    if decoding.well_formed or decoding.candidates > 1 or len(folders) > 1:
        settings += decoding.well_formed, decoding.candidates, *map(model_digest, folders[1:])
    settings += ["checks"] * checks
    return AmrParser(members, " ".join(map(str, settings)), aligns, splits=checks)


def ucca_model(folder: Path, language: str, cpu: bool) -> tuple["UccaModel", str]:
    """The model, and the language that it is to parse."""
    from fairseq_amr.nn.device import best_device
    from fairseq_amr.runtime.ucca_model import UccaModel

    model = UccaModel.load(folder, best_device(cpu))
    return model, language_named(language, model.inputs.vocabulary.languages)


def engine_for(folder: Path, model: AmrModel, decoding: Decoding, task: Task | None = None) -> Engine:
    """Without a ``task``, the engine writes graphs."""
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
