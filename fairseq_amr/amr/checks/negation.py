"""Find a negation that the graph has lost or invented."""

import re

from fairseq_amr.amr.alignment.grounding import Item
from fairseq_amr.amr.alignment.mentions import Sentence
from fairseq_amr.amr.alignment.word_forms import lemma_similarity

_AUXILIARY = "(?:do|does|did|is|are|was|were|has|have|had|ca|wo|ai|could|would|should|must|need)"
_NEGATOR = re.compile(
    rf"\b(?:not|no|never|without|neither|none|cannot|nothing|nobody|nowhere|{_AUXILIARY}nt)\b|n ?' ?t\b"
)
# These hold a negative word, and AMR may write them with or without a negation.
_IDIOM = re.compile(
    r"\bnot (?:only|just|to mention|until)\b|\bor not?\b"
    r"|\bno(?= ?[,.!?;:\"]|$| matter| doubt| sooner| wonder)"
    r"|\bno (?:later|more|less|fewer) than\b"
    r"|\b(?:if|why|but) not\b|\bnothing but\b|\bnone the less\b|n ?'t help\b|(?:n ?'t|\bnot)(?: \w+){1,2} ?\?"
)
_MAY_NEGATE = re.compile(
    r"\b(?:nor|non|unless|hardly|barely|scarcely|free|absent|absence|lack\w*|fail\w*|off|out|yet|nope|nah"
    r"|dunno|w/o|anti|except|false\w*|wrong\w*|rather|instead|negative\w*|otherwise|little|far)\b"
)
_AFFIXED = re.compile(r"(?:un|in|im|il|ir|non|dis|mis|de|ab|a)(\w{3,})|(\w{3,})less(?:ly|ness)?")
_SURELY_AFFIXED = re.compile(
    r"(?:un(?!der|it|i[oqvf]|til)|non|irr|ill(?=e|i|o))\w{3,}|i[nm]\w+[ai]bl[ey]|\w{3,}less\w*"
)
_NEGATIVE_CONCEPT = re.compile(
    r"no|no-.*|not|not-.*|nobody|nothing|none|nowhere|neither|never|without|zero|lack-01|instead-of-91"
)


def has_wrong_negation(root: Item, sentence: Sentence) -> bool:
    """Compare the numbers of negations in graph and sentence. One "not" may cover both sides of "or"."""
    text = sentence.text.lower()
    negated = [parent for parent, child in root.edges() if child.text == "-" and child.role != ":wiki"]
    affixed = [node for node in negated if _has_affix(node, sentence)]
    unexplained = len(negated) - len(affixed)
    # In "not like, but unlike", the negation may be either word's.
    possible = unexplained + sum(sentence.has(node.lemma) for node in affixed)
    lexical = sum(bool(item.variable and _NEGATIVE_CONCEPT.fullmatch(item.text)) for item in root.walk())
    stripped = sum(
        _is_stripped(item, sentence) for item in root.walk() if item.variable and item not in negated
    )
    if possible + lexical < len(_NEGATOR.findall(_IDIOM.sub(" ", text))) + stripped:
        return True
    most = len(_NEGATOR.findall(text)) + len(_MAY_NEGATE.findall(text))
    if most:
        most += len(re.findall(r"\bor\b", text))
    return unexplained > most + sum(bool(_SURELY_AFFIXED.fullmatch(piece.key)) for piece in sentence.pieces)


def _has_affix(node: Item, sentence: Sentence) -> bool:
    """Return whether the sentence has the concept with a negative affix, as "unfair" has fair-01."""
    lemma = node.lemma.partition("-")[0]
    stems = (match[1] or match[2] for piece in sentence.pieces if (match := _AFFIXED.fullmatch(piece.key)))
    return any(lemma_similarity(lemma, stem) for stem in stems)


def _is_stripped(node: Item, sentence: Sentence) -> bool:
    """Return whether the concept has lost its word's negative affix, as fair-01 for "unfair"."""
    words = [piece.key for piece in sentence.pieces]
    forms = {prefix + node.lemma for prefix in ("un", "non", "dis", "in", "im", "il", "ir")} | {
        f"{node.lemma}less"
    }
    return (
        len(node.lemma) > 3
        and not forms.isdisjoint(words)
        and not any(lemma_similarity(node.lemma, w) for w in words)
    )
