"""Check a graph against its sentence, for changed negations, numbers, names and concepts."""

import re
from collections.abc import Callable, Container
from functools import partial

import penman

from fairseq_amr.amr.alignment.grounding import Item, items_of
from fairseq_amr.amr.alignment.mentions import SENSE, Mention, Sentence
from fairseq_amr.amr.alignment.word_forms import FUNCTION_WORDS, IRREGULAR_VERB_FORMS, lemma_similarity
from fairseq_amr.amr.notation import unquoted
from fairseq_amr.amr.numerals.values import value_of
from fairseq_amr.amr.numerals.words import CARDINALS
from fairseq_amr.parsing_options import CHECKS
from fairseq_amr.text.words import normalized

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

_POWERS_OF_TEN = {"hundred", "thousand", "million", "billion", "trillion"}
# "One" and the ordinals are left out, because they often count nothing.
_COUNTING_WORDS = CARDINALS.keys() - {"zero", "one"} | _POWERS_OF_TEN
# AMR writes these for words that hold no number: "a year", "daily", "top", "latest".
_WORDLESS_VALUES = ("0", "1", "-1")
_MINUS = re.compile(r"[-\u2212\u2013\u2014] ?\d|\b(?:minus|negative|below|last|b\.?ce?)\b", re.IGNORECASE)
# Three digits after a point or a comma may be a group of thousands.
_DECIMAL_PLACES = re.compile(r"\d[.,](?!\d{3}$)\d+$")

_INFLECTED = re.compile(r"\w{2,}(?:ed|[^su]s)")

# The AMR guidelines allow these concepts without a word for them in the sentence.
_ABSTRACT = re.compile(
    r"person|thing|name|you|and|or|amr-\w+|multi-sentence|.*-(?:91|entity|quantity|interval)|\w+-(?:of|than)"
    r"|more|most|less|least|equal|too|so|times|ever|multiple|between|relative-position|truth-value|slash"
    r"|(?:government-)?organization|company|publication|location|place|event|member|year|now|before|after"
    r"|up-to|et-cetera|by-oneself|away|also|again|any|somebody"
)


def failed_checks(
    graph: penman.Tree, text: str, frames: Container[str] = (), skipped: Container[str] = ()
) -> tuple[str, ...]:
    """Return the names of the checks that find a difference between the graph and the text.

    ``frames`` are the known frames, such as those of a model's training graphs. ``skipped`` are not run.
    """
    root, sentence = items_of(graph.node), Sentence(normalized(text).split())
    fails: dict[str, Callable[[Item, Sentence], bool]] = {
        "negation": has_wrong_negation,
        "number": has_wrong_number,
        "name": has_wrong_name,
        "concept": partial(has_invented_concept, frames=frames),
    }
    return tuple(name for name in CHECKS if name not in skipped and fails[name](root, sentence))


def has_wrong_negation(root: Item, sentence: Sentence) -> bool:
    """Compare the numbers of negations in graph and sentence. One "not" may cover both sides of "or"."""
    text = sentence.text.lower()
    negated = [parent for parent, child in root.edges() if (child.role, child.text) == (":polarity", "-")]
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
    prefixes = "un", "non", "dis", "in", "im", "il", "ir"
    forms = {f"{node.lemma}less", *(prefix + node.lemma for prefix in prefixes)}
    return (
        len(node.lemma) > 3
        and any(map(sentence.has, forms))
        and not any(lemma_similarity(node.lemma, piece.key) for piece in sentence.pieces)
    )


def has_wrong_number(root: Item, sentence: Sentence) -> bool:
    """Find a number that the graph has lost, altered or invented."""
    stated: list[Mention] = []
    for item in root.walk():
        label = unquoted(item.text).removesuffix("%")
        if item.referent or item.role == ":wiki":
            continue
        if value := value_of(label):
            mentions = sentence.of_number(label) or _respellings(label, sentence)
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


def _respellings(number: str, sentence: Sentence) -> list[Mention]:
    """Find the number's digits with other separators, as in "3,4", but with the same sign and size."""
    if number.startswith("-") and not _MINUS.search(sentence.text):
        return []
    mentions = sentence.of_text(number)
    if ":" in number:
        return mentions
    if places := number.partition(".")[2]:
        return [mention for mention in mentions if sentence.pieces[mention.end - 1].key == places]
    return [m for m in mentions if not _DECIMAL_PLACES.search(sentence.text, *sentence.extent(m))]


def has_wrong_name(root: Item, sentence: Sentence) -> bool:
    """Find a name that is not in the sentence, or that wrongly includes a verb."""
    items = root.walk()
    has_predicate = any(
        (item.variable and SENSE.search(item.text)) or item.role == ":domain" for item in items
    )
    for item in items:
        if item.role == ":name" and item.variable:
            words = [unquoted(child.text) for child in item.children if child.role.startswith(":op")]
            if not "".join(words).strip():
                return True
            mentions = sentence.of_name(" ".join(words))
            if not mentions and not all(has_name_word(word, sentence) for word in words):
                return True
            if mentions and all(_holds_verb(mention, sentence, has_predicate) for mention in mentions):
                return True
    return False


def has_name_word(word: str, sentence: Sentence) -> bool:
    return bool(sentence.of_name(word)) or _is_set_off(word, sentence)


def _is_set_off(word: str, sentence: Sentence) -> bool:
    """Say whether a change of case sets the word off, as in "caMEK". "Brut" is not set off in "Brutus"."""
    before = r"(?<![a-z])(?<!\b[A-Z])" if word[:1].islower() else "(?<![A-Z])"
    after = "[a-z]" if word[-1:].islower() else "[A-Z]"
    return bool(re.search(f"{before}{re.escape(word)}(?!{after})", sentence.text))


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


def has_invented_concept(root: Item, sentence: Sentence, frames: Container[str]) -> bool:
    """Look for an unsupported concept, except entity types. Without ``frames``, any frame passes."""
    return any(
        item.variable
        and not (SENSE.search(item.text) and (not frames or item.text in frames))
        and not _ABSTRACT.fullmatch(item.text)
        and not any(child.role == ":name" for child in item.children)
        and not sentence.has_concept(item.text)
        for item in root.walk()
    )
