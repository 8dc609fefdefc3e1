"""The input of a UCCA parser: lines of tokens, CoNLL-U, or the tokens of graphs."""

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

_MARKUP = "<?xml", "<root ", '{"'


def read_unparsed(path: str, input_format: str | None) -> Iterator[Graph]:
    """A sentence without an id is named by its number."""
    is_conllu = ".conllu" in Path(path.lower()).suffixes
    input_format = input_format or format_of(path) or ("conllu" if is_conllu else None)
    if input_format in FORMATS:
        yield from read_graphs(path, input_format)
    elif input_format == "conllu":
        for number, tagged in enumerate(read_conllu(path), 1):
            yield with_features(
                unparsed(tagged.words, tagged.id or str(number), tagged.where), tagged.features
            )
    else:
        for number, sentence in enumerate(read_sentences(path, input_format), 1):
            if number == 1 and not input_format and sentence.text.startswith(_MARKUP):
                raise InputError("this looks like XML or MRP; say which with --input-format", sentence.where)
            yield unparsed(sentence.text.split(), sentence.id or str(number), sentence.where)
