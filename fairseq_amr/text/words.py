"""Sentences spaced alike, whether or not their corpus was tokenised."""

import re
import unicodedata

_OPENING = "\"'([{“‘„«¿¡"
_CLOSING = "\"')]}”’».,;:!?…"
_CLITIC = re.compile(r"(n['’]t|['’](?:s|m|d|re|ve|ll))$", re.IGNORECASE)
_PLAIN = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "…": "..."})
_TREEBANK = {"``": '"', "''": '"', "`": "'"}
_TREEBANK |= {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
INVISIBLE = "\u00ad\u200b\u2060\ufeff"
_VISIBLE_ONLY = str.maketrans("", "", INVISIBLE)


def spaced(sentence: str) -> str:
    """``"Don't," she said.`` becomes ``" Do n't , " she said .``"""
    return " ".join(part for word in sentence.split() for part in _parts(word) if part)


def plain_marks(text: str) -> str:
    """Word processors curl the quotes that corpora keep straight."""
    return text.translate(_PLAIN)


def treebank_mark(token: str) -> str:
    """The quote or bracket that a token such as ``-LRB-`` stands for. Any other token stays as it is."""
    return _TREEBANK.get(token.upper(), token)


def as_seen(text: str) -> str:
    """Text that looks the same is spelt the same: accents are composed, and invisible breaks dropped."""
    return unicodedata.normalize("NFC", text.translate(_VISIBLE_ONLY))


def sentence_key(sentence: str) -> str:
    """Equal for sentences that differ only in case, spacing or punctuation."""
    return "".join(filter(str.isalnum, as_seen(sentence).casefold())) or "".join(sentence.split())


def _parts(word: str) -> list[str]:
    if word.isalnum():
        return [word]
    stem = word.rstrip(_CLOSING)
    core = stem if _CLITIC.fullmatch(stem) else stem.lstrip(_OPENING)
    return [*stem[: len(stem) - len(core)], *_CLITIC.split(core), *word[len(stem) :]]
