"""The input of a UCCA parser: lines of tokens, CoNLL-U, or the tokens of graphs."""

import re
from collections.abc import Iterator
from pathlib import Path

from fairseq_amr.corpora.sentences import read_sentences
from fairseq_amr.corpora.ucca.features import with_features
from fairseq_amr.errors import InputError
from fairseq_amr.text.tagging import read_conllu
from fairseq_amr.ucca import FORMATS
from fairseq_amr.ucca.graph import Graph
from fairseq_amr.ucca.parses import unparsed
from fairseq_amr.ucca.storage import format_of, read_graphs

_STRUCTURE = re.compile(r'<\?xml|<root |\{\s*"|\(ROOT\b|1(?:-[0-9]+)?(?:\t[^\t]*){9}')


def read_unparsed(path: str, input_format: str | None) -> Iterator[Graph]:
    """A sentence without an id is named by its number."""
    is_conllu = not {".conllu", ".conll"}.isdisjoint(Path(path.lower()).suffixes)
    input_format = input_format or format_of(path) or ("conllu" if is_conllu else None)
    if input_format in FORMATS:
        yield from read_graphs(path, input_format)
    elif input_format == "conllu":
        for number, tagged in enumerate(read_conllu(path), 1):
            yield with_features(
                unparsed(tagged.words, tagged.id or str(number), tagged.where), tagged.features
            )
    else:
        is_unchecked = not input_format
        for number, sentence in enumerate(read_sentences(path, input_format), 1):
            if is_unchecked and _STRUCTURE.match(sentence.text):
                fault = "this looks like XML, MRP, trees or CoNLL-U; say which with --input-format"
                raise InputError(fault, sentence.where)
            is_unchecked = is_unchecked and sentence.text[:1] in ("", "#")
            yield unparsed(sentence.text.split(), sentence.id or str(number), sentence.where)
