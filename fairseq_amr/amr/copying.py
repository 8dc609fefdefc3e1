"""Respell the names, strings and numbers that a parser miscopied from its sentence.

Only near misses are mended. Nothing is added, moved or removed, so a real mistake still fails a check.
"""

import re
from difflib import SequenceMatcher, get_close_matches

import penman

from fairseq_amr.amr.alignment.grounding import Item, items_of
from fairseq_amr.amr.alignment.mentions import Sentence
from fairseq_amr.amr.alignment.word_forms import FUNCTION_WORDS, MARK, folded
from fairseq_amr.amr.checks import has_name_word
from fairseq_amr.amr.notation import quoted, unquoted
from fairseq_amr.amr.numerals.values import value_of

_CORE = re.compile(rf"[^\W_](?:\S*[^\W_])?{MARK}*")
_POSSESSIVE = re.compile(r"['’]s$")
_AMOUNT = re.compile(r":(?:quant|value|op[0-9]+)")
_ALIKE = 0.75


def copy_from_sentence(tree: penman.Tree, text: str) -> penman.Tree:
    """Return a copy of the graph in which near misses have the spelling of the text."""
    root, sentence = items_of(tree.node), Sentence(text.split())
    names = [item for item in root.walk() if item.text == "name" and all(map(_is_name_word, item.children))]
    for name in names:
        _respell_name(name, root, sentence)
    for parent, item in root.edges():
        if item.variable or item.referent or parent.text == "name":
            continue
        if item.role == ":value" and item.text.startswith('"') and not value_of(unquoted(item.text)):
            if not sentence.of_text(item.lemma) and (word := _near_miss(item.lemma, root, sentence)):
                item.text = quoted(word)
        elif _AMOUNT.fullmatch(item.role) and (value := value_of(item.text.removesuffix("%"))):
            item.text = _number(value, item, root, sentence) or item.text
    return penman.Tree(root.node(), dict(tree.metadata))


def _is_name_word(item: Item) -> bool:
    return bool(re.fullmatch(":op[0-9]{1,4}", item.role)) and not (item.variable or item.referent)


def _respell_name(name: Item, root: Item, sentence: Sentence) -> None:
    name.children.sort(key=lambda word: int(word.role.removeprefix(":op")))
    is_mentioned = bool(sentence.of_name(" ".join(word.lemma for word in name.children)))
    for number, word in enumerate(name.children, 1):
        if is_mentioned or has_name_word(word.lemma, sentence):
            written = _as_written(word.lemma, sentence)
        else:
            written = _near_miss(word.lemma, root, sentence) or word.lemma
        word.role, word.text = f":op{number}", word.text if written == word.lemma else quoted(written)


def _as_written(word: str, sentence: Sentence) -> str:
    """Give the word the sentence's accents, hyphens and capitals, where its capitals tell anything."""
    core = _CORE.search(word)
    mentions = [mention for mention in sentence.of_text(word) if sentence.is_whole(mention)]
    forms = [sentence.text[slice(*sentence.extent(mention))].replace("\u00ad", "") for mention in mentions]
    if not core or not forms or core[0] in forms or folded(core[0]) != folded(word):
        return word
    form = forms[0]
    is_opening = mentions[0].start == 0 and form == word.capitalize()
    if form.lower() == core[0].lower() and (form.islower() or sentence.is_upper_case or is_opening):
        return word
    # Such marks may be half of a pair, or of the dots of "U.S.".
    return word if re.search(r"[\s().]", form + core[0]) else word[: core.start()] + form + word[core.end() :]


def _near_miss(word: str, root: Item, sentence: Sentence) -> str | None:
    """Find an unused word that is nearly this one. One that ends otherwise may be its adjective."""
    used, key, unused = _used_pieces(root, sentence), folded(word), {}
    needs_capital = word != word.lower() and not sentence.text.islower()
    for match in _CORE.finditer(sentence.text):
        form = _POSSESSIVE.sub("", match[0])
        ends_alike = folded(form).endswith(key[-1:]) and not key.endswith(folded(form))
        is_used = used.issuperset(sentence.between(*match.span()).pieces)
        if ends_alike and not is_used and not (needs_capital and form.isalpha() and form.islower()):
            unused[folded(form)] = form
    closest = get_close_matches(key, sorted(unused.keys() - FUNCTION_WORDS), n=1, cutoff=_ALIKE)
    return unused[closest[0]] if closest else None


def _number(value: str, item: Item, root: Item, sentence: Sentence) -> str | None:
    """Find the unused, larger number that this one falls short of, as 849 does of "8,849"."""
    mentions = sentence.of_number(value)
    if ":" in value or any(mention.quality == 1 for mention in mentions):
        return None
    used = _used_pieces(root, sentence, item)
    for numeral in sentence.numerals:
        pieces = sentence.between(numeral.start, numeral.end).pieces
        if numeral.kind not in ("digits", "words") or not used.isdisjoint(pieces):
            continue
        if mentions:
            is_short = any(set(mention.pieces) < set(pieces) for mention in mentions)
        else:
            own, written = (re.sub(r"\D", "", text).strip("0") for text in (value, numeral.spelling))
            # A fraction may be the number in another unit, as 0.5 dollars is "50 cents".
            is_converted = "." in value and "." not in numeral.spelling
            is_short = (
                value not in ("0", "1")
                and not is_converted
                and SequenceMatcher(None, own, written).ratio() >= _ALIKE
            )
        if is_short and 0 < float(value) < float(numeral.spelling):
            return numeral.spelling
    return None


def _used_pieces(root: Item, sentence: Sentence, except_by: Item | None = None) -> set[int]:
    """Return the pieces of the sentence that the graph's labels spell out."""
    labels = {item.lemma for item in root.walk() if not item.referent and item is not except_by}
    mentions = (found for label in labels for found in sentence.of_number(label) or sentence.of_text(label))
    return {at for mention in mentions for at in mention.pieces}
