"""Find a number that the graph has lost, altered or invented."""

import re

from fairseq_amr.amr.alignment.grounding import Item
from fairseq_amr.amr.alignment.mentions import Mention, Sentence, unquoted
from fairseq_amr.amr.numerals.values import value_of
from fairseq_amr.amr.numerals.words import CARDINALS

# "One" and the ordinals are left out, because they often count nothing.
_COUNTING_WORDS = CARDINALS.keys() - {"zero", "one"} | {
    "hundred",
    "thousand",
    "million",
    "billion",
    "trillion",
}
# AMR writes these for words that hold no number: "a year", "daily", "top", "latest".
_WORDLESS_VALUES = ("0", "1", "-1")


def has_wrong_number(root: Item, sentence: Sentence) -> bool:
    stated: list[Mention] = []
    for item in root.walk():
        label = unquoted(item.text).removesuffix("%")
        if item.referent or item.role == ":wiki":
            continue
        if value := value_of(label):
            mentions = sentence.of_number(label) or sentence.of_text(label)
            if not mentions and value not in _WORDLESS_VALUES and item.role != ":li":
                return True
            stated += mentions
        elif (
            not item.variable
            or re.search("[0-9]", item.lemma)
            or not _COUNTING_WORDS.isdisjoint(label.split("-"))
        ):
            stated += sentence.of_text(item.lemma)
    covered = {at for mention in stated for at in mention.pieces}
    return any(
        at not in covered and (piece.key.isdecimal() or piece.key in _COUNTING_WORDS)
        for at, piece in enumerate(sentence.pieces)
    )
