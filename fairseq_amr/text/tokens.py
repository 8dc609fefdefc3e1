"""Tokenise a raw sentence as the UCCA corpora do, giving each token's offsets."""

import re
from collections.abc import Container, Iterable, Iterator
from itertools import pairwise

from fairseq_amr.text.words import INVISIBLE, plain_apostrophes

Span = tuple[int, int]

_MAX_WORD = 200
# Combining marks and joiners stay with the character before them.
_MARKS = "\u0300-\u036f\u200c\u200d\ufe0f"
_TREEBANK_BRACKET = "-[LR][RSC]B-"
_HYPHEN = f"(?!{_TREEBANK_BRACKET})-"
_IN_WORD = rf"[\w{_MARKS}]|(?<=\w)[.&'’](?=\w)|(?<=\d)[,:/](?=\d)"
_CLITIC = r"(?:n['’]t|['’](?:s|m|d|re|ve|ll))\b"
_INITIALS = r"(?:[^\W\d]\.){2,20}(?!\w)"
_ELISION = r"(?:[cçdjlmnst]|(?:jus|lors|puis|quoi|quel|pres)?qu)['’]"
_FRENCH_NUMBER = (
    "(?:une?|deux|trois|quatre|cinq|six|sept|huit|neuf|dix|onze|douze|treize|quatorze|quinze|seize"
    "|vingts?|trente|quarante|cinquante|soixante|cents?|mille)"
)
_FRENCH_WHOLE = rf"(?:{_FRENCH_NUMBER}(?:-(?:et-)?{_FRENCH_NUMBER}){{1,9}}|peut-être)\b|\d+°\d+['’]"
_GERMAN_CLITIC = r"['’]s\b"
_IN_COMPOUND = rf"{_IN_WORD}|(?<=\w){_HYPHEN}(?=\w)"
# The hyphen of "Ein- und Ausgang", the apostrophe of "hab' ich", or an inner quotation mark.
_GERMAN_ENDING = r"-(?=,?$)|(?<=[^\W\d])['’]$|\u2039"
# English and French set hyphens off. English and German set off their clitics, and French its elisions.
_WORDS = {
    "en": rf"{_INITIALS}|{_CLITIC}|(?:(?!{_CLITIC})(?:{_IN_WORD}))+",
    "fr": rf"{_ELISION}|{_FRENCH_WHOLE}|(?:{_IN_WORD})+",
    "de": rf"{_GERMAN_CLITIC}|\u203a?(?:(?!{_GERMAN_CLITIC}|/)(?:{_IN_COMPOUND}))+(?:{_GERMAN_ENDING})?",
    "": rf"{_INITIALS}|(?:{_IN_COMPOUND})+",
}
# These corpora set off the last full stop of an abbreviation or an initial, as in "z.B ." and "M . Aronnax".
_SPLIT_ABBREVIATIONS = ("de", "fr")
_ADDRESS = r"""(?:https?://|www\.)\S*[^\s.,;:!?"'”’)\]]|[\w.+-]{1,64}@\w[\w.-]*\w"""
_PUNCTUATION = rf"{_TREEBANK_BRACKET}|``|''(?!'(?!'))|\.+|(?:{_HYPHEN})+|[!?]+"
_TOKEN = {
    language: re.compile(rf"{_ADDRESS}|{word}|{_PUNCTUATION}|\S[{_MARKS}]*", re.IGNORECASE)
    for language, word in _WORDS.items()
}


def token_spans(sentence: str, language: str, known: Container[str]) -> Iterator[Span]:
    """Yield each token's offsets. Initials and ``known`` words such as ``Mr.`` stay whole.

    German and French follow rules alone, as their corpora leave words such as ``d'eau`` whole by mistake.
    An invisible character, such as a soft hyphen, moves no edge: it stays in the token that it touches.
    """
    pattern, end = _TOKEN.get(language, _TOKEN[""]), len(sentence.rstrip())
    for chunk in re.finditer(r"\S+", sentence):
        places = [place for place in range(*chunk.span()) if sentence[place] not in INVISIBLE]
        visible = plain_apostrophes("".join(sentence[place] for place in places))
        if language in _SPLIT_ABBREVIATIONS:
            cuts: Iterable[int] = [token.start() for token in pattern.finditer(visible)][1:]
        else:
            cuts = _cuts(visible, pattern, known, is_last=chunk.end() == end)
        yield from pairwise([chunk.start(), *(places[cut] for cut in cuts), chunk.end()])


def spans_of(tokens: Iterable[str], sentence: str) -> Iterator[Span]:
    """Yield the offsets of ``tokens``, which must spell the sentence without its white space."""
    end = 0
    for token in tokens:
        start = sentence.index(token, end)
        end = start + len(token)
        yield start, end


def _cuts(chunk: str, pattern: re.Pattern[str], known: Container[str], is_last: bool) -> Iterator[int]:
    """Yield where each token but the first starts, in text without white space."""
    start = 0
    while start < len(chunk) and (len(chunk) - start > _MAX_WORD or chunk[start:] not in known):
        stop = next(pattern.finditer(chunk, start)).end()
        following = chunk[stop : stop + 2]
        is_inner_stop = following.startswith(".") and following != ".." and not (is_last and following == ".")
        start = stop + 1 if is_inner_stop and _is_abbreviation(chunk[start:stop], known) else stop
        if start < len(chunk):
            yield start


def _is_abbreviation(word: str, known: Container[str]) -> bool:
    return f"{word}." in known or (len(word) == 1 and word.isupper())
