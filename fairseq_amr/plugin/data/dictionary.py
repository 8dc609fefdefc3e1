"""A vocabulary in the forms that fairseq asks for."""

from fairseq.data import Dictionary

from fairseq_amr.text.vocabulary import Vocabulary


def dictionary_of(vocabulary: Vocabulary) -> Dictionary:
    dictionary = Dictionary()
    for symbol in vocabulary.symbols:
        dictionary.add_symbol(symbol)
    return dictionary


class PieceCodec:
    """fairseq's ``bpe``: text to pieces joined by spaces, and back."""

    def __init__(self, vocabulary: Vocabulary, dictionary: Dictionary) -> None:
        self._subwords = vocabulary.subwords
        self._dictionary = dictionary

    def encode(self, text: str) -> str:
        return " ".join(self._subwords.pieces[index] for index in self._subwords.encode(text))

    def decode(self, pieces: str) -> str:
        return self._subwords.decode(self._dictionary.index(piece) for piece in pieces.split(" "))
