"""Find the spans of a sentence that could be a name, from capitals and punctuation alone."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from fairseq_amr.amr.alignment.mentions import Mention, Sentence
from fairseq_amr.amr.alignment.word_forms import FUNCTION_WORDS, MARK, folded

_LETTERS = rf"(?:[^\W_]{MARK}*)+"
_WORD = re.compile(
    rf"(?<!\w)[a-z]{{3,6}}://\S+|{_LETTERS}(?:['’&.](?!s\b){_LETTERS})*(?:\+(?!\w))*(?:(?<=\b[A-Z])[#♯](?!\w))?"
)
_PARTICLE = re.compile("of|the|de|del|der|den|da|di|du|la|le|van|von|bin|al|el")
_WEAK_PARTICLE = re.compile("and|for|in|on|to|a|s")
_GREEK = re.compile("alpha|beta|gamma|delta|kappa|[α-ω]")  # noqa: RUF001
_ALSO_IN_NAMES = ("The", "A", "S", "Will", "May")
_OPENER = re.compile(
    r"Today|Tomorrow|Yesterday|Tonight|Now|Last|Next|Later|Please|Give|Show|List|Tell|Name|Ask|Call|Let|Yes|Oh"
    r"|Well|Hello|Hi|Thanks?|Maybe|Many|Most|Both|Other|Such|Moreover|Furthermore|Therefore|\w{6,}ly"
    r"|Another|Either|Neither|Several|One|Two|Three|Four|Five|Six|Seven|Eight|Nine|Ten"
)
# These first words may also be names, unless they end as only adverbs do.
_DOUBTFUL_OPENER = re.compile(
    r"(?:Will|May)\b(?! (?:I|you|he|she|it|we|they|the|this|that|there)\b)"
    r"|[A-Z]\w{5,}(?<!ous|ent|ate|ing|ful|ive|cal|ual|ial)(?<!ed)ly\b"
)
# Function words that end names, as in "Nguyễn Văn An" and "Wei He".
_ALSO_LAST_NAMES = ("An", "Do", "He", "Her", "In", "My", "No", "So", "Than", "To", "You", "Can")
_DAY = re.compile("Today|Tomorrow|Yesterday|Tonight|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day")
_SMALL_IN_HEADLINES = re.compile("an?|the|and|or|but|of|in|on|at|to|for|from|by|with|as|vs|s|t")
_TITLES = ("The", "Mr", "Mrs", "Ms", "Miss", "Dr", "Prof", "Professor", "President", "Senator", "Minister")
_MAX_WORDS = 8


class Span(NamedTuple):
    """A candidate name. ``shape`` is 1 for a whole run of name-like words, and 0 for ordinary words."""

    text: str
    mention: Mention
    shape: float


class _Word(NamedTuple):
    text: str
    start: int
    end: int
    mention: Mention
    is_name_like: bool


def spelling(sentence: Sentence, start: int, end: int) -> str:
    """Return these characters detokenised, and with the last dot of an abbreviation like "U.S."."""
    text = re.sub(r" @(\S)@ ", r"\1", " ".join(sentence.text[start:end].replace("\u00ad", "").split()))
    text = re.sub(r" (?=['’]s\b|n['’]t\b|[.,:])", "", text)
    has_dot = re.search(r"\b[^\W\d]\.[^\W\d]$", text) and "." in sentence.text[end : end + 2]
    return text + "." if has_dot else text


def is_headline(sentence: Sentence) -> bool:
    """Return whether every word but the smallest has a capital, so that capitals tell nothing."""
    lower = (word for word in _WORD.findall(sentence.text) if word[0].islower())
    return all(map(_SMALL_IN_HEADLINES.fullmatch, lower))


def doubtful_opener(sentence: Sentence) -> Span | None:
    """Return a first word that looks ordinary but may be a name, as "Kimberly" looks like an adverb."""
    match = _DOUBTFUL_OPENER.match(sentence.text, sentence.pieces[0].start) if sentence.pieces else None
    return Span(match[0], sentence.between(*match.span()), 0) if match else None


def spans(
    sentence: Sentence, taken: Container[int], ordinary: Container[int], opens_with_name: bool = False
) -> Iterator[Span]:
    """Yield the candidate names without a ``taken`` piece. Capitals on ``ordinary`` pieces are ignored."""
    words = list(_words(sentence, taken, ordinary, opens_with_name))
    joints = [_continuation_score(sentence, words, index) for index in range(len(words) + 1)]
    for first, opening in enumerate(words):
        for last, closing in enumerate(words[first : first + _MAX_WORDS], first):
            if last > first and joints[last] is None:
                break
            if closing.text not in FUNCTION_WORDS:
                shape = _shape(words[first : last + 1], [joint or 0 for joint in joints[first : last + 2]])
                mention = Mention(opening.mention.start, closing.mention.end, 0)
                yield Span(spelling(sentence, opening.start, closing.end), mention, shape)


def _shape(words: list[_Word], joints: list[float]) -> float:
    """Score how like a name the words are: joined to each other, and not to their neighbours."""
    before, *inside, after = joints
    if not any(word.is_name_like for word in words) or 0 in inside:
        return 0
    shape = min([1, *(joint + 0.2 for joint in inside)]) * (1 - 0.6 * max(before, after))
    opening = words[0]
    if not inside and len(opening.text) == 1 and opening.text.isascii():
        return 0.4 * shape
    return 0.7 * shape if not inside and opening.mention.start == 0 and opening.text.istitle() else shape


def _words(
    sentence: Sentence, taken: Container[int], ordinary: Container[int], opens_with_name: bool
) -> Iterator[_Word]:
    matches, has_telling_capitals = list(_WORD.finditer(sentence.text)), not is_headline(sentence)
    name_end = None
    for index, match in enumerate(matches):
        text, mention = match[0], sentence.between(*match.span())
        if any(at in taken for at in mention.pieces):
            continue
        if index == 0:
            is_plain = not opens_with_name and bool(text.lower() in FUNCTION_WORDS or _OPENER.fullmatch(text))
        elif text in _ALSO_LAST_NAMES and name_end == match.start() - 1:
            is_plain = not (has_telling_capitals or index == len(matches) - 1)
        else:
            is_plain = text.lower() in FUNCTION_WORDS and text not in _ALSO_IN_NAMES
        is_uncased = text[0].isalpha() and folded(text).isalpha() and text.upper() == text.lower()
        is_mixed = text[1:] != text[1:].lower() or re.match(r"[^\W\d]+\d", text)
        is_capitalised = text[0].isupper() and not is_plain and mention.start not in ordinary
        is_name_like = bool(is_mixed or is_uncased or is_capitalised)
        name_end = match.end() if is_name_like else None
        yield _Word(text, *match.span(), mention, is_name_like)


def _continuation_score(sentence: Sentence, words: list[_Word], index: int) -> float | None:
    """Score how likely a name is to continue from the previous word, or return None if it cannot."""
    if not 0 < index < len(words):
        return None
    left, right = words[index - 1 : index + 1]
    gap = sentence.text[left.end : right.start].replace("@", "").strip()
    is_initial = gap == "." and len(left.text) <= 2 and left.text.istitle()
    if gap not in ("", "-", "\u2010", "\u2013", "/", "&", "'", "’", "_") and not is_initial:
        return None
    if left.is_name_like and right.is_name_like:
        return 0.3 if gap == "/" or left.text in _TITLES or _DAY.fullmatch(right.text) else 1
    if left.is_name_like or right.is_name_like:
        other = right if left.is_name_like else left
        if other.text.isdigit():
            return 1 if gap else 0.4 * (other is right)
        if gap == "-" and (_GREEK.fullmatch(other.text) or len(other.text) == 1):
            return 1
    return _bridge(words, index)


def _bridge(words: list[_Word], index: int) -> float:
    """Score the small words between name-like ones, as in "Lord of the Rings"."""
    for start in range(max(index - 3, 0), index):
        for end in range(max(index, start + 2), min(start + 4, len(words))):
            between = [folded(word.text) for word in words[start + 1 : end]]
            is_adjacent = words[end].mention.start - words[start].mention.end == len(between)
            if is_adjacent and words[start].is_name_like and words[end].is_name_like:
                if all(map(_PARTICLE.fullmatch, between)):
                    return 0.7
                if all(_WEAK_PARTICLE.fullmatch(word) or word == "the" for word in between):
                    return 0.2
    return 0
