"""Find a name that is not in the sentence, or that wrongly includes a verb."""

import re

from fairseq_amr.amr.alignment.grounding import Item
from fairseq_amr.amr.alignment.mentions import SENSE, Mention, Sentence, unquoted
from fairseq_amr.amr.alignment.word_forms import FUNCTION_WORDS, IRREGULAR_VERB_FORMS

_INFLECTED = re.compile(r"\w{2,}(?:ed|[^su]s)")


def has_wrong_name(root: Item, sentence: Sentence) -> bool:
    items = root.walk()
    has_predicate = any(
        (item.variable and SENSE.search(item.text)) or item.role == ":domain" for item in items
    )
    for item in items:
        if item.role == ":name" and item.variable:
            words = [unquoted(child.text) for child in item.children if child.role.startswith(":op")]
            mentions = sentence.of_name(" ".join(words)) if words else []
            # "MEK" is a name in "caMEK".
            if not mentions and not (words and all(w in sentence.text or sentence.of_name(w) for w in words)):
                return True
            if mentions and all(_holds_verb(mention, sentence, has_predicate) for mention in mentions):
                return True
    return False


def _holds_verb(mention: Mention, sentence: Sentence, has_predicate: bool) -> bool:
    """Detect a verb in a name: by its case ("Brutus killed"), or in a headline with no predicate."""
    first, *others = (
        sentence.text[piece.start : piece.end] for piece in sentence.pieces[mention.start : mention.end]
    )
    verbs = [word for word in others if _looks_like_verb(word.lower())]
    if first[0].isupper() and any(word.islower() for word in verbs):
        return True
    is_headline = not any(word.islower() and word not in FUNCTION_WORDS for word in sentence.text.split())
    return bool(verbs) and is_headline and not has_predicate and sentence.text.endswith(".")


def _looks_like_verb(word: str) -> bool:
    return word in IRREGULAR_VERB_FORMS or bool(_INFLECTED.fullmatch(word))
