"""Where the tokens of a raw sentence stand, split as the UCCA corpora split theirs."""

import re
from collections.abc import Container, Iterable, Iterator

Span = tuple[int, int]

_MAX_WORD = 200
# Combining marks and joiners stay with the character before them.
_MARKS = "\u0300-\u036f\u200d\ufe0f"
_IN_WORD = rf"[\w{_MARKS}]|(?<=\w)[.&'’](?=\w)|(?<=\d)[,:/](?=\d)"
_CLITIC = r"(?:n['’]t|['’](?:s|m|d|re|ve|ll))\b"
# English and French set hyphens off. English also sets off its clitics, and French its elisions.
_WORDS = {
    "en": rf"{_CLITIC}|(?:(?!{_CLITIC})(?:{_IN_WORD}))+",
    "fr": rf"[^\W\d]{{1,6}}['’](?!hui)(?=\w|$)|(?:{_IN_WORD})+",
    "": rf"(?:{_IN_WORD}|(?<=\w)-(?=\w))+",
}
_ADDRESS = r"""(?:https?://|www\.)\S*[^\s.,;:!?"'”’)\]]|[\w.+-]{1,64}@\w[\w.-]*\w"""
_INITIALS = r"(?:[^\W\d]\.){2,20}(?!\w)"
_TOKEN = {
    language: re.compile(rf"{_ADDRESS}|{_INITIALS}|{word}|\.+|-+|[!?]+|\S[{_MARKS}]*", re.IGNORECASE)
    for language, word in _WORDS.items()
}


def token_spans(sentence: str, language: str, known: Container[str]) -> Iterator[Span]:
    """What the model knows as one token, such as ``Mr.``, stays one. So does an initial."""
    pattern = _TOKEN.get(language, _TOKEN[""])
    for chunk in re.finditer(r"\S+", sentence):
        start, end = chunk.span()
        while start < end:
            stop = end
            if end - start > _MAX_WORD or sentence[start:end] not in known:
                stop = next(pattern.finditer(sentence, start, end)).end()
                if sentence[stop : stop + 1] == "." and _is_abbreviation(sentence, start, stop, known):
                    stop += 1
            yield start, stop
            start = stop


def spans_of(tokens: Iterable[str], sentence: str) -> Iterator[Span]:
    """``tokens`` are the sentence's characters in order, without its white space."""
    end = 0
    for token in tokens:
        start = sentence.index(token, end)
        end = start + len(token)
        yield start, end


def _is_abbreviation(sentence: str, start: int, stop: int, known: Container[str]) -> bool:
    word, following = sentence[start:stop], sentence[stop + 1 : stop + 2]
    return following not in ("", ".") and (f"{word}." in known or (len(word) == 1 and word.isupper()))
