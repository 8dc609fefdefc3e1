"""Normalise and pre-tokenise sentences, so that raw and tokenised corpora look alike."""

import re
import unicodedata

_OPENING = "\"'([{“‘„«¿¡"
_CLOSING = "\"')]}”’».,;:!?…"
_CLITIC = re.compile(r"(n['’]t|['’](?:s|m|d|re|ve|ll))$", re.IGNORECASE)
_PLAIN = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "…": "..."})
TREEBANK_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_TREEBANK = {"``": '"', "''": '"', "`": "'"} | TREEBANK_BRACKETS
INVISIBLE = "\u00ad\u200b\u2060\ufeff"
_VISIBLE_ONLY = str.maketrans("", "", INVISIBLE)

_DIRECTION_MARKS = [0x061C, 0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
# Full NFKC would turn ten squared into 102, so only ligatures and full-width forms get it.
_COMPATIBLE = [*range(0xFB00, 0xFB07), *range(0xFF01, 0xFF5F)]
_RESPELLINGS = {
    **dict.fromkeys(_DIRECTION_MARKS),
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in _COMPATIBLE},
    **dict.fromkeys([0x2010, 0x2011], "-"),
}
_LETTER, _TYPED = r"[^\W\d_]", "[`\u00b4\u02b9\u02bc\u2018\u2032]"
_APOSTROPHE = re.compile(f"(?<={_LETTER}){_TYPED}(?={_LETTER})|(?<=s)[\u00b4\u02bc]")
# In a clitic or an elision that is a token of its own, the apostrophe has a letter on one side only.
_OUTER_APOSTROPHE = re.compile(f"^{_TYPED}(?={_LETTER})|(?<={_LETTER}){_TYPED}$")


def pretokenize(sentence: str) -> str:
    """Set off punctuation and clitics: ``"Don't," he said.`` becomes ``" Do n't , " he said .``"""
    return " ".join(part for word in sentence.split() for part in _parts(word) if part)


def straighten_quotes(text: str) -> str:
    """Replace curly quotes and the ellipsis by the ASCII forms that corpora use."""
    return text.translate(_PLAIN)


def treebank_mark(token: str) -> str:
    """Return the quote or bracket for a token such as ``-LRB-``, and any other token unchanged."""
    return _TREEBANK.get(token.upper(), token)


def normalize_unicode(text: str) -> str:
    """Compose accents (NFC) and drop invisible characters, so that text that looks alike is equal."""
    return unicodedata.normalize("NFC", text.translate(_VISIBLE_ONLY))


def sentence_key(sentence: str) -> str:
    """Return a key that is equal for sentences that differ only in case, spacing or punctuation."""
    return "".join(filter(str.isalnum, normalize_unicode(sentence).casefold())) or "".join(sentence.split())


def _parts(word: str) -> list[str]:
    if word.isalnum():
        return [word]
    stem = word.rstrip(_CLOSING)
    core = stem if _CLITIC.fullmatch(stem) else stem.lstrip(_OPENING)
    return [*stem[: len(stem) - len(core)], *_CLITIC.split(core), *word[len(stem) :]]


def plain_apostrophes(text: str) -> str:
    """Replace the accents and other marks that people type for an apostrophe. The length stays the same."""
    return _APOSTROPHE.sub("'", text)


def normalized(text: str) -> str:
    """Straighten quotes and apostrophes, split ligatures, and drop marks that cannot be seen."""
    return plain_apostrophes(straighten_quotes(normalize_unicode(text.translate(_RESPELLINGS))))


def plain_word(word: str) -> str:
    """Spell a token in one way, whether a word processor, a treebank or a plain keyboard wrote it."""
    return treebank_mark(_OUTER_APOSTROPHE.sub("'", normalized(word)) or word)
