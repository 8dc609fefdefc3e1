"""The names, dates and quantities in English phrases, since a UCCA graph does not mark them."""

from collections.abc import Sequence

from fairseq_amr.amr.alignment.mentions import Sentence
from fairseq_amr.amr.alignment.word_forms import FUNCTION_WORDS
from fairseq_amr.amr.numerals.values import numerals
from fairseq_amr.extraction.amr_values import number_or_text
from fairseq_amr.extraction.records import Value
from fairseq_amr.extraction.written_dates import written_dates

_YEARS = range(1000, 2200)


def date_in(words: Sequence[str], is_time: bool) -> Value:
    """Read a phrase that is a date, apart from function words. A year alone counts only in a time."""
    sentence = Sentence(words)
    content = [at for at, piece in enumerate(sentence.pieces) if piece.key not in FUNCTION_WORDS]
    for date in written_dates(sentence):
        if set(content) <= set(date.mention.pieces) and (is_time or not date.is_doubtful):
            return date.parts
    year = number_or_text(sentence.pieces[content[0]].key) if is_time and len(content) == 1 else None
    return {"year": year} if year in _YEARS else None


def number_in(words: Sequence[str]) -> int | float | None:
    """Read a phrase that is one number, in digits or in words."""
    text = " ".join(words)
    readings = (one for one in numerals(text) if one.kind in ("digits", "words", "compound"))
    values = (number_or_text(one.spelling) for one in readings if (one.start, one.end) == (0, len(text)))
    return next((value for value in values if not isinstance(value, str)), None)


def is_name(words: Sequence[str], opens_sentence: bool) -> bool:
    """A capital on the sentence's first word shows nothing."""
    if not words[0][:1].isupper() or (opens_sentence and len(words) == 1):
        return False
    return words[-1][:1].isupper() and words[-1].lower() not in FUNCTION_WORDS
