"""Copy names and other strings from the sentence."""

import re
from collections.abc import Container

from fairseq_amr.amr.alignment.mentions import Mention, Sentence
from fairseq_amr.amr.alignment.word_forms import FUNCTION_WORDS, MARK, PLACE_OF_ADJECTIVE, folded, other_names
from fairseq_amr.amr.copying.name_spans import Span, doubtful_opener, is_headline, spans, spelling
from fairseq_amr.amr.copying.slots import Slot, Slots, string_similarity

_PLACES = ("country", "continent", "world-region", "ethnic-group", "language")
# Names of these types always have a capital, unlike those of drugs or amino acids.
_PROPER = (*_PLACES, "person", "company", "organization", "university", "city", "state")
_MENTIONS = 32
# A candidate needs this quality to replace an unsupported name, or to replace any other string.
_PLAUSIBLE = 0.3
_CONVINCING = 0.55
_ALIKE = 0.6
_CORE = re.compile(rf"\w(?:.*\w)?{MARK}*", re.DOTALL)
_SHARP = re.compile(r"\w+(?:[#♯]|\+\+)")


def copy_names(graph: Slots, slots: list[Slot], known_names: Container[str]) -> None:
    sentence = graph.sentence
    unsettled = [slot for slot in slots if not _claim(graph, slot, slot.text in known_names)]
    opener = doubtful_opener(sentence)
    first_words = (slot.text.partition(" ")[0] for slot in unsettled if slot.is_name)
    opens_with_name = bool(
        opener and any(string_similarity(word, opener.text) >= _ALIKE for word in first_words)
    )
    free = list(spans(sentence, graph.taken, graph.ordinary, opens_with_name))
    for slot in unsettled:
        least = _PLAUSIBLE if slot.is_name and not slot.is_supported else _CONVINCING
        offers = ((_quality(graph, slot, to), to.mention, _name(slot, to)) for to in slot.within_reach(free))
        slot.offer(offers, least)
    every = [span for span in spans(sentence, (), graph.ordinary, opens_with_name) if span.shape]
    for slot in graph.settle(unsettled):
        if slot.is_name:
            _last_resort(graph, slot, every, opener)
        else:
            graph.remove(slot)
    runs = {at: span for span in every if span.shape == 1 for at in span.mention.pieces}
    has_telling_capitals = not is_headline(sentence)
    for slot in slots:
        mention = slot.item.mention
        if slot.is_name and mention and mention.quality == 1 and mention.start in runs:
            _complete(
                graph, slot, mention, runs[mention.start], slot.text in known_names, has_telling_capitals
            )


def _last_resort(graph: Slots, slot: Slot, every: list[Span], opener: Span | None) -> None:
    # The name may stand once in the sentence and twice in the graph.
    alike = ((string_similarity(slot.text, span.text), span.text) for span in slot.within_reach(every))
    shared, text = max(alike, default=(0, ""))
    if shared >= _ALIKE:
        graph.write(slot, text)
    elif opener and not any(at in graph.taken or at in graph.ordinary for at in opener.mention.pieces):
        graph.write(slot, opener.text)
        graph.taken.update(opener.mention.pieces)
    else:
        graph.remove(slot)


def _claim(graph: Slots, slot: Slot, is_known: bool) -> bool:
    """Match the slot to a mention and copy its spelling. Return False if it may need another value."""
    sentence = graph.sentence
    found = sentence.of_name(slot.text) if slot.is_name else sentence.of_text(slot.text)
    if slot.owner.text in _PLACES and " " in slot.text:
        found = [*found, *(to for end in ("n", "an") for to in sentence.of_text(slot.text + end, 0.8))]
    found = sorted(found, key=lambda mention: abs(mention.start - slot.anchor))[:_MENTIONS]
    found = [to for to in found if sentence.is_whole(to) and (is_known or _is_trusted(sentence, slot, to))]
    free = [mention for mention in found if mention.start not in graph.taken]
    own = max(free, key=lambda mention: mention.quality, default=None)
    slot.item.mention, slot.is_supported = own, bool(found)
    forms = [spelling(sentence, *sentence.extent(to)) for to in (own, *found) if to and to.quality == 1]
    is_shouted = sentence.is_upper_case and slot.text.upper() in forms
    if forms and not is_shouted and not any(_is_same_spelling(slot, form) for form in forms):
        graph.write(slot, forms[0])
    if own:
        graph.taken.update(own.pieces)
        return True
    if not slot.is_name:
        return _is_scattered(sentence, slot.text)
    return is_known and _is_abbreviated(sentence, slot.text)


def _is_trusted(sentence: Sentence, slot: Slot, mention: Mention) -> bool:
    """Reject a partial match of an unseen name, which may be a truncation such as "Jame" for "James"."""
    word = sentence.text[slice(*sentence.extent(mention))]
    is_adjective = slot.owner.text in _PLACES and word.endswith(("an", "ans", "ese", "ish", "i", "is", "ch"))
    is_plural = word.endswith("s") and not slot.text.istitle()
    is_initials = word.isupper() and " " in slot.text
    is_listed = word.lower() in PLACE_OF_ADJECTIVE or (
        len(word) > 4 and folded(word) in other_names(slot.text)
    )
    return mention.quality == 1 or is_adjective or is_plural or is_initials or is_listed


def _is_scattered(sentence: Sentence, text: str) -> bool:
    """Return whether the text's parts occur separately, as "1B" does in "Figures 1A and B"."""
    parts = re.findall(r"[^\W\d_]+|\d+", text)
    return bool(parts) and all(len(part) < 3 and sentence.has(folded(part)) for part in parts)


def _is_abbreviated(sentence: Sentence, name: str) -> bool:
    """Return whether a variant occurs, as "Ser473" for serine, "pERK" for ERK or "Afghan"."""
    key = folded(name)
    if name.islower():
        initials = sentence.of_words([key[:1]], 1)
        has_initial = any(not sentence.is_whole(initial) for initial in initials)
        return has_initial or (key[:3] not in FUNCTION_WORDS and sentence.has(key[:3]))
    shortened = (key[:length] for length in range(5, len(key) - 3) if name.isalpha())
    return any(map(sentence.has, ("p" + key, "h" + key, "m" + key, *shortened)))


def _is_same_spelling(slot: Slot, form: str) -> bool:
    """Compare spellings, ignoring spaces, brackets and a lower-case form in the sentence."""
    name, form = (re.sub(r"[\s,()]", "", "".join(_CORE.findall(text))) for text in (slot.text, form))
    form = form[:1].lower() + form[1:] if name.islower() and slot.owner.text not in _PROPER else form
    return len(name) == len(form) and all(b in (a, a.lower()) for a, b in zip(name, form, strict=True))


def _quality(graph: Slots, slot: Slot, span: Span) -> float:
    shared = string_similarity(slot.text, span.text)
    if span.shape:
        return (span.shape + shared) / 2
    is_ordinary = any(at in graph.ordinary for at in span.mention.pieces)
    return 0.7 * shared if shared >= _ALIKE + 0.2 * is_ordinary else 0


def _name(slot: Slot, span: Span) -> str:
    is_place = slot.owner.text in _PLACES and slot.owner.text != "language"
    return PLACE_OF_ADJECTIVE.get(span.text.lower(), span.text) if is_place else span.text


def _complete(
    graph: Slots, slot: Slot, mention: Mention, run: Span, is_known: bool, has_telling_capitals: bool
) -> None:
    """Make "Anna" into "Anna Kowalczyk" if nothing else accounts for "Kowalczyk", and "C" into "C#"."""
    sentence = graph.sentence
    if run.mention[:2] == mention[:2] and _SHARP.fullmatch(run.text) and len(sentence.of_text(run.text)) == 1:
        graph.write(slot, run.text)
    if run.mention.start < mention.start and _is_opener(sentence, run.mention.start):
        rest_of_run = run.mention._replace(start=run.mention.start + 1)
        run = run._replace(text=run.text.partition(" ")[2], mention=rest_of_run)
    rest = set(run.mention.pieces) - set(mention.pieces)
    is_free = rest.isdisjoint(graph.taken) and rest.isdisjoint(graph.ordinary)
    added = [sentence.text[slice(*sentence.extent(Mention(at, at + 1, 1)))] for at in rest]
    is_part = all(word.istitle() and len(word) > 2 and word != "The" for word in added)
    is_sure = has_telling_capitals or run.text.count(" ") <= slot.text.count(" ")
    if rest and is_free and is_sure and mention.end <= run.mention.end and (is_part or not is_known):
        graph.write(slot, run.text)
        graph.taken.update(rest)


def _is_opener(sentence: Sentence, at: int) -> bool:
    """Return whether the word has a capital anyway, as "Poor" has in "Poor John left"."""
    piece, following = sentence.pieces[at : at + 2]
    before = sentence.text[sentence.pieces[at - 1].end : piece.start] if at else "."
    is_word = (
        sentence.text[piece.start : piece.end].istitle() and sentence.text[piece.end : following.start] == " "
    )
    return is_word and any(mark in before for mark in '.!?:"“‘')
