"""Find the English phrase that an AMR node heads."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from fairseq_amr.amr.alignment.mentions import SENSE, Mention, Sentence
from fairseq_amr.amr.alignment.word_forms import FUNCTION_WORDS, IRREGULAR_VERB_FORMS
from fairseq_amr.extraction.anchoring import Link, Vertex
from fairseq_amr.extraction.text import Text

_ARTICLES = frozenset(("a", "an", "the", "these", "those", "some", "any", "all", "each", "every"))
_DETERMINERS = _ARTICLES | {"my", "your", "his", "her", "its", "our", "their"}
_PRONOUNS = frozenset(("i", "you", "he", "she", "it", "we", "they"))
_OBJECTS = frozenset(("me", "you", "him", "it", "us", "them"))
_AUXILIARIES = frozenset(
    ("is", "are", "was", "were", "be", "been", "being", "am", "has", "have", "had", "do", "does", "did")
) | {"will", "would", "shall", "'s", "'m", "'re", "'ve", "'ll", "'d"}
_MODIFYING_ROLES = ("mod", "degree", "quant", "ord", "poss")
_MOST_MISSING_WORDS = 3
_CLEAR_MATCH = 0.7
_NEARBY_MENTIONS = 8

# A phrase grows from its head as far as the sum of these weights is greatest.
_OWN, _FOREIGN, _UNALIGNED, _SENTENCE_END = 1.0, -0.7, -0.12, -2.0
_HOPELESS = -4.0

_Finder = Callable[[Sentence, str], list[Mention]]


class Phrases:
    """The phrases of one aligned graph. ``words`` are the text's tokens, respelt for the aligner."""

    def __init__(self, vertices: Sequence[Vertex], text: Text, words: Sequence[str]) -> None:
        self._vertices, self._text, self._words = vertices, text, words
        self._keys = [word.lower() for word in words]
        self._owners: dict[int, list[Vertex]] = defaultdict(list)
        for vertex in vertices:
            for at in vertex.tokens:
                self._owners[at].append(vertex)
        self._sites = {at: link.site for vertex in vertices for link in vertex.incoming for at in link.tokens}
        self._mentions: dict[tuple[_Finder, str], list[Mention]] = {}

    def of_predicate(self, vertex: Vertex) -> range | None:
        if not (runs := self._text.runs(vertex.own_tokens() or self._borrowed(vertex))):
            return None
        # The token "ca" is no word without its "n't".
        return range(runs[0].start, runs[0].stop + (self._key(runs[0].stop) == "n't"))

    def of_argument(self, link: Link, event: Vertex) -> range | None:
        """Return the tokens of the link's target and of what is below it, short of the event's own words."""
        head = link.target
        if head.label in _PRONOUNS and not head.children and (pronoun := self._pronoun(link, event)):
            return pronoun
        below = self._vertices[head.subtree.start : head.subtree.stop]
        # In "she is the girl who sings", only "the girl" sings.
        clauses = [child for child in head.children if event.is_below(child)]
        clauses += [child for child in head.children if clauses and child.role == "domain"]
        # "The president" is a person with nothing but such a clause, so the second try keeps it.
        for members in [vertex for vertex in below if not any(map(vertex.is_below, clauses))], below:
            if seed := self._seed(members):
                return self._completed(self._grown(seed, set(members), event), link)
        for vertex in below:
            if not vertex.is_grammatical and (runs := self._text.runs(self._borrowed(vertex))):
                return self._completed(runs[0], link)
        return None

    def _pronoun(self, link: Link, event: Vertex) -> range | None:
        """Choose the mention nearest the predicate, as one node stands for every "I", "me" and "my"."""
        if not event.tokens:
            return None
        verb, head = event.tokens[0], link.target
        places = map(self._first_token, self._nearby(Sentence.of_concept, head.label, verb))

        def remoteness(at: int) -> tuple[bool, int, int]:
            return at > verb and (link.role == "ARG0" or self._keys[at] in _DETERMINERS), abs(at - verb), at

        at = min(
            (at for at in places if self._is_free(at) or at in head.tokens), key=remoteness, default=None
        )
        return None if at is None else range(at, at + 1)

    def _seed(self, members: Sequence[Vertex]) -> range | None:
        """Return the words of the head, or else of the first vertex below it that has any."""
        name = members[0].child("name")
        tokens = name and (name.own_tokens() or self._borrowed(members[0]))
        candidates = (vertex.own_tokens() for vertex in members if not vertex.is_grammatical)
        return max(self._text.runs(tokens or next(filter(None, candidates), [])), key=len, default=None)

    def _grown(self, seed: range, members: set[Vertex], event: Vertex) -> range:
        shared = {link.target for vertex in members for link in vertex.outgoing if link.site}

        def weight(at: int) -> float:
            owners = self._owners.get(at, ())
            if self._sites.get(at) in members or any(owner in members for owner in owners):
                return _OWN
            if event in owners:
                return _HOPELESS
            if any(owner not in shared for owner in owners):
                return _FOREIGN
            return _SENTENCE_END if self._keys[at] in (".", "!", "?", ";") else _UNALIGNED

        first = _best_end(seed[0], range(seed[0] - 1, -1, -1), weight)
        return range(first, _best_end(seed[-1], range(seed.stop, len(self._keys)), weight) + 1)

    def _completed(self, run: range, link: Link) -> range:
        """Add the words that the graph leaves out, such as articles, auxiliaries and closing brackets."""
        head, first, last = link.target, self._attached(run[0], -1), self._attached(run[-1], 1)
        first -= first > 0 and self._keys[first] == "n't"
        if SENSE.search(head.label):
            first = self._clause_start(first, head)
            last += last in head.tokens and self._is_free(last + 1) and self._keys[last + 1] in _OBJECTS
        elif head.variable and not (head.tokens or head.child("name") or head.label.endswith("-entity")):
            last = self._noun_end(last)
        is_modifier = link.role in _MODIFYING_ROLES or self._key(last + 1) == "-"
        if not is_modifier and self._keys[first] not in _DETERMINERS | _PRONOUNS | _AUXILIARIES:
            first = self._determiner(first)
        return self._text.balanced(range(first, last + 1))

    def _attached(self, at: int, step: int) -> int:
        """Move outwards over unaligned words that are part of the same compound or name."""
        while self._is_free(at + step):
            beyond = at + 2 * step
            if self._keys[at + step] == "-" and self._is_free(beyond):
                if len(self._text.words(range(min(at, beyond), max(at, beyond) + 1)).split()) > 1:
                    break
                at = beyond
            elif self._is_capitalised(at) and self._is_capitalised(at + step):
                at += step
            else:
                break
        return at

    def _clause_start(self, first: int, verb: Vertex) -> int:
        """Reach back over auxiliaries to "to" or to a pronoun, which the graph has as a re-entrancy."""
        if self._keys[first] in _DETERMINERS | _PRONOUNS:
            return first
        while self._is_free(first - 1) and self._keys[first - 1] in _AUXILIARIES:
            first -= 1
        is_infinitive = self._keys[first] in ("be", "have", verb.label.partition("-")[0])
        openers = _PRONOUNS | {"to"} if is_infinitive else _PRONOUNS
        return first - (self._is_free(first - 1) and self._keys[first - 1] in openers)

    def _noun_end(self, last: int) -> int:
        """Find a head noun that the graph words otherwise, as "new users" for person in "30 new users"."""
        end = last
        while end < last + _MOST_MISSING_WORDS and self._is_missing_word(end + 1):
            if self._keys[end + 1] in IRREGULAR_VERB_FORMS or self._keys[end + 1].endswith(("ed", "ly")):
                break
            end += 1
        return end

    def _determiner(self, first: int) -> int:
        """Reach back to a determiner, over any words that the graph lacks."""
        at = first - 1
        while at >= first - _MOST_MISSING_WORDS and (self._is_missing_word(at) or self._key(at) == "-"):
            at -= 1
        return at if self._is_free(at) and self._keys[at] in _DETERMINERS else first

    def _key(self, at: int) -> str:
        return self._keys[at] if 0 <= at < len(self._keys) else ""

    def _is_free(self, at: int) -> bool:
        return 0 <= at < len(self._keys) and at not in self._owners

    def _is_missing_word(self, at: int) -> bool:
        return self._is_free(at) and self._keys[at].isalpha() and self._keys[at] not in FUNCTION_WORDS

    def _is_capitalised(self, at: int) -> bool:
        return at > 0 and self._words[at][:1].isupper() and self._keys[at] not in FUNCTION_WORDS

    def _borrowed(self, vertex: Vertex) -> list[int]:
        """Find the words of a vertex that the aligner gave to another, as when a graph repeats a node."""
        above = vertex
        while above.parent and not above.tokens:
            above = above.parent
        near = above.tokens[0] if above.tokens else 0
        if name := vertex.child("name"):
            mentions = self._nearby(Sentence.of_name, " ".join(part.label for part in name.children), near)
        else:
            find = Sentence.of_concept if vertex.variable else Sentence.of_number
            mentions = self._nearby(find, vertex.label, near)
        found = (self._sentence.tokens(mention) for mention in mentions if mention.quality >= _CLEAR_MATCH)
        return min(found, key=lambda tokens: abs(tokens[0] - near), default=[])

    def _nearby(self, find: _Finder, label: str, token: int) -> list[Mention]:
        """Return only the label's mentions on either side of a token, to keep the time linear."""
        if (find, label) not in self._mentions:
            self._mentions[find, label] = sorted(find(self._sentence, label), key=self._first_token)
        at = bisect(mentions := self._mentions[find, label], token, key=self._first_token)
        return mentions[max(at - _NEARBY_MENTIONS, 0) : at + _NEARBY_MENTIONS]

    def _first_token(self, mention: Mention) -> int:
        return self._sentence.tokens(mention)[0]

    @cached_property
    def _sentence(self) -> Sentence:
        return Sentence(self._words)


def _best_end(start: int, onwards: Iterable[int], weight: Callable[[int], float]) -> int:
    best, most, total = start, 0.0, 0.0
    for at in onwards:
        total += weight(at)
        if total > most:
            best, most = at, total
        elif total <= most + _HOPELESS:
            break
    return best
