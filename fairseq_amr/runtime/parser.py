"""Sentences to graphs, with whichever engine turns ids into ids."""

import logging
from collections.abc import Iterable, Iterator

import penman

from fairseq_amr.amr.restore import described, failed, restore
from fairseq_amr.corpora.sentences import Sentence
from fairseq_amr.runtime.engine import Engine
from fairseq_amr.runtime.model_folder import AmrModel
from fairseq_amr.windows import windows

logger = logging.getLogger(__name__)


def parse(sentences: Iterable[Sentence], model: AmrModel, engine: Engine) -> Iterator[penman.Tree]:
    """One graph for each sentence, in order. An empty or over-long sentence gives one marked as failed."""
    for window in windows(sentences):
        sources = [_source(sentence, model, engine.max_source_length) for sentence in window]
        outputs = iter(engine([source for source in sources if source]))
        for sentence, source in zip(window, sources, strict=True):
            graph = failed()
            if source:
                graph = restore(model.vocabulary.subwords.decode(next(outputs).ids), model.scheme, model.wiki)
            yield described(graph, sentence.id, sentence.text)


def _source(sentence: Sentence, model: AmrModel, limit: int) -> list[int] | None:
    if not sentence.text.strip():
        return None
    source = model.vocabulary.encode_source(sentence.text)
    if len(source) > limit:
        message = "%s: not parsed: it has %d subwords and the model takes %d; put one sentence on each line"
        logger.warning(message, sentence.where, len(source), limit)
        return None
    return source
