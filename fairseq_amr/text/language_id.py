"""Identify the language of a text or a vocabulary with CLD2. A language is given by its ISO 639-1 code."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from fairseq_amr.text.words import normalize_unicode

# How much text makes a language believable, in UTF-8 bytes of letters, as a Chinese character tells more than
# a Latin one. A short sentence may pass for Danish or Portuguese, and one with English names for English.
_SIZE_NEEDED, _USUAL_SIZE_NEEDED = {"de": 15, "fr": 15, "en": 60}, 40
_MIN_LOWER_CASE = 8
_LINES, _LINE_LENGTH, _WORDS = 64, 300, 2000
_MIN_PERCENT = 90
# CLD2 names the language of about one word in five, and now and then the wrong one.
_MIN_IDENTIFIED, _MIN_VOCABULARY_SHARE = 50, 0.05
_NOT_IN_PROSE = frozenset("0123456789@/\\<>=_")


class Language(NamedTuple):
    code: str
    name: str


def plain_language(lines: Sequence[str], expected: str | None) -> Language | None:
    """Return the language of nearly all of a sample of the lines. Doubt favours the ``expected`` one."""
    text = normalize_unicode(" ".join(line[:_LINE_LENGTH] for line in _spread(lines, _LINES)))
    # CLD2 refuses control characters.
    words = [word for word in text.split() if word.isprintable() and _NOT_IN_PROSE.isdisjoint(word)]
    size, lower_case = _size(words), _size([word for word in words if word == word.lower()])
    # Names look foreign in any language, so capitalised words are not enough.
    if size < min(_SIZE_NEEDED.values()) or lower_case < max(_MIN_LOWER_CASE, size / 4):
        return None
    found = _detected(" ".join(words), hintLanguage=expected)
    return found if found and size >= _SIZE_NEEDED.get(found.code, _USUAL_SIZE_NEEDED) else None


def vocabulary_languages(words: Sequence[str]) -> set[str]:
    """Return the languages of a model's words or subwords, or none if they are too few to tell."""
    letters = [word for word in words if word.isalpha() and len(word.encode()) > 2]
    found = [_detected(word, bestEffort=True) for word in _spread(letters, _WORDS)]
    counts = Counter(language.code for language in found if language)
    if counts.total() < _MIN_IDENTIFIED:
        return set()
    return {code for code, count in counts.items() if count >= _MIN_VOCABULARY_SHARE * counts.total()}


def _detected(text: str, **options: object) -> Language | None:
    import pycld2

    is_reliable, _, ((name, code, percent, _), *_) = pycld2.detect(text, isPlainText=True, **options)
    code = code.removesuffix("-Hant")
    # Longer codes are for bare scripts, jokes such as Pig Latin, and languages as near to English as Scots.
    if not is_reliable or percent < _MIN_PERCENT or len(code) != 2 or code == "un":
        return None
    return Language(code, "Chinese" if code == "zh" else name.removesuffix("_N").replace("_", " ").title())


def _size(words: Sequence[str]) -> int:
    return len("".join(filter(str.isalpha, "".join(words))).encode())


def _spread(items: Sequence[str], limit: int) -> Sequence[str]:
    return items[:: (len(items) - 1) // limit + 1 or 1]
