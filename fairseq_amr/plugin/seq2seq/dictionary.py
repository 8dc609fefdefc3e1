"""A vocabulary in the forms that fairseq asks for."""

import torch
from fairseq.data import Dictionary

from fairseq_amr.text.bert_subwords import BertSubwords
from fairseq_amr.text.vocabulary import Vocabulary


def dictionary_of(vocabulary: Vocabulary) -> Dictionary:
    dictionary = Dictionary()
    for symbol in vocabulary.symbols:
        dictionary.add_symbol(symbol)
    return dictionary


def dictionaries_of(vocabulary: Vocabulary) -> tuple[Dictionary, Dictionary]:
    """Return the source and target dictionaries."""
    target = dictionary_of(vocabulary)
    if vocabulary.bert:
        return BertDictionary(vocabulary.bert, PieceCodec(vocabulary, target)), target
    return target, target


class PieceCodec:
    """fairseq's ``bpe``: text to pieces joined by spaces, and back."""

    def __init__(self, vocabulary: Vocabulary, dictionary: Dictionary) -> None:
        self._subwords = vocabulary.subwords
        self._dictionary = dictionary

    def encode(self, text: str) -> str:
        return " ".join(self._subwords.pieces[index] for index in self._subwords.encode(text))

    def decode(self, pieces: str) -> str:
        return self._subwords.decode(self._dictionary.index(piece) for piece in pieces.split(" "))


class BertDictionary(Dictionary):
    """The source dictionary over BERT's subwords. Ids past its end were not seen in training."""

    def __init__(self, subwords: BertSubwords, codec: PieceCodec) -> None:
        super().__init__()
        self.subwords, self._codec = subwords, codec
        for bert_id in subwords.seen:
            self.add_symbol(str(bert_id))

    def string(self, ids: torch.Tensor, *_: object, **__: object) -> str:
        """Spell the ids in the target's pieces, as fairseq-generate decodes both sides with one codec."""
        return self._codec.encode(self.subwords.decode(ids.tolist()))
