"""Generate sentences from AMR graphs."""

import logging
from collections.abc import Iterable, Iterator

from fairseq_amr.amr.linearize import linearize
from fairseq_amr.amr.penman_io import Entry
from fairseq_amr.amr.wiki import without_links
from fairseq_amr.runtime.engine import Engine
from fairseq_amr.runtime.model_folder import AmrModel
from fairseq_amr.windows import windows

logger = logging.getLogger(__name__)


def generate_sentences(entries: Iterable[Entry], model: AmrModel, engine: Engine) -> Iterator[str]:
    """Yield a sentence for each graph, in order. An over-long graph gives an empty one."""
    vocabulary, limit = model.vocabulary, engine.max_source_length
    for window in windows(entries):
        sequences = (linearize(without_links(entry.tree), model.scheme) for entry in window)
        sources = [vocabulary.encode_graph_source(sequence) for sequence in sequences]
        outputs = iter(engine([source for source in sources if len(source) <= limit]))
        for entry, source in zip(window, sources, strict=True):
            if len(source) <= limit:
                yield " ".join(vocabulary.subwords.decode(next(outputs).ids).split())
            else:
                message = "%s: no sentence: the graph has %d subwords and the model takes %d"
                logger.warning(message, entry.where, len(source), limit)
                yield ""
