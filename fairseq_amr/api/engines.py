"""Choosing what runs an AMR model."""

import logging
from pathlib import Path

from fairseq_amr.errors import InputError
from fairseq_amr.runtime.ctranslate2_model import obstacle
from fairseq_amr.runtime.engine import Engine
from fairseq_amr.runtime.model_folder import AmrModel
from fairseq_amr.runtime.weights import read_weights

logger = logging.getLogger(__name__)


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
