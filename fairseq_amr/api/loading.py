"""Loading a model folder, with the engine that suits it. Each engine is imported only when it is chosen."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING

from fairseq_amr.errors import InputError
from fairseq_amr.runtime.ctranslate2_model import obstacle
from fairseq_amr.runtime.engine import Engine
from fairseq_amr.runtime.model_folder import AmrModel
from fairseq_amr.runtime.parser import AmrParser
from fairseq_amr.runtime.weights import read_weights
from fairseq_amr.ucca.vocabulary import language_named

if TYPE_CHECKING:
    from fairseq_amr.runtime.ucca_model import UccaModel

logger = logging.getLogger(__name__)


def amr_parser(
    folder: Path, engine: str | None, beam: int, cpu: bool, copies: bool = True, aligns: bool = False
) -> AmrParser:
    model = AmrModel.load(folder)
    return AmrParser(model, engine_for(folder, model, engine, beam, cpu), copies, aligns)


def ucca_model(folder: Path, language: str, cpu: bool) -> tuple["UccaModel", str]:
    """The model, and the language that it is to parse."""
    from fairseq_amr.nn.device import best_device
    from fairseq_amr.runtime.ucca_model import UccaModel

    model = UccaModel.load(folder, best_device(cpu))
    return model, language_named(language, model.inputs.vocabulary.languages)


def engine_for(folder: Path, model: AmrModel, name: str | None, beam: int, cpu: bool) -> Engine:
    """Without a ``name``, CTranslate2 if it can express the model."""
    if name != "fairseq" and (fault := obstacle(model.architecture)):
        if name:
            raise InputError(f"CTranslate2 cannot run a model with {fault}; use the engine fairseq", folder)
        logger.warning("using the slower engine fairseq, as CTranslate2 cannot run a model with %s", fault)
        name = "fairseq"
    if name == "fairseq":
        from fairseq_amr.plugin.engine import FairseqEngine

        return FairseqEngine(folder, model, beam, cpu)
    from fairseq_amr.runtime.ctranslate2_engine import CTranslate2Engine

    weights = read_weights(folder)
    return CTranslate2Engine(
        model.architecture, weights, model.vocabulary, model.graph_task, beam, cpu, folder
    )
