"""Add ISI-style alignment marks, which tie a graph to the tokens of its sentence.

For "The boy wants to go": ``(w / want-01~e.2 :ARG0 (b / boy~e.1) :ARG1~e.3 (g / go-02~e.4 :ARG0 b))``
"""

import re
from collections.abc import Sequence

import penman

from fairseq_amr.amr.alignment.grounding import Item, grounded
from fairseq_amr.amr.alignment.mentions import Mention, Sentence
from fairseq_amr.amr.alignment.word_forms import NEGATIVE_AFFIX
from fairseq_amr.amr.isi_notation import with_mark

_ROLE_WORD = re.compile(
    "of|in|on|at|to|for|from|by|with|into|onto|as|that|if|when|while|because|although|despite|via|through"
    "|during|within|upon|against|about|across|towards?|among|under|than|unless|whose"
)
_WORDLESS_ROLE = re.compile(r":op\d+|:name|:ARG\d-of")
# A word such as "teacher" or "result" becomes one of these concepts with a verb below it.
_BEARERS = ("person", "thing", "molecular-physical-entity")
_AGENT_NOUN = re.compile(r"(?:[eo]r|ist|ant|ent)s?$")
_DEGREE_ENDINGS = {"more": "er", "most": "est"}


def aligned(tree: penman.Tree, tokens: Sequence[str]) -> penman.Tree:
    """Return the tree with ``~e.N`` on whatever token N expresses. Earlier marks are replaced."""
    sentence = Sentence(tokens)
    root = grounded(tree.node, sentence)
    used = {at for item in root.walk() if item.mention for at in item.mention.pieces}
    for item in reversed(root.walk()):
        _share_upwards(item, sentence)
        _share_downwards(item, sentence)
    _mark_references(root, used)
    _mark_roles(root, used, sentence)

    def marked(text: str, mention: Mention | None) -> str:
        return with_mark(text, sentence.tokens(mention)) if mention else text

    return penman.Tree(root.node(marked), dict(tree.metadata))


def _share_upwards(parent: Item, sentence: Sentence) -> None:
    """Align a parent to its child's word, as for person and teach-01 in "teacher"."""
    is_bearer = parent.text in _BEARERS and all(child.role != ":name" for child in parent.children)
    for child in parent.children:
        if child.mention and not parent.mention:
            is_noun = is_bearer or _AGENT_NOUN.search(sentence.pieces[child.mention.start].key)
            is_ordinal = (parent.text, child.role) == ("ordinal-entity", ":value")
            if is_ordinal or (is_noun and re.fullmatch(r":ARG\d-of", child.role)):
                parent.mention = child.role_mention = child.mention


def _share_downwards(parent: Item, sentence: Sentence) -> None:
    """Align a negation or degree to its parent's word, as in "unhappy" and "largest"."""
    host = parent.mention
    if parent.text == "have-degree-91":
        host = next((child.mention for child in parent.children if child.role == ":ARG2"), None)
    word = sentence.pieces[host.start].key if host else ""
    for child in parent.children:
        is_negation = (child.role, child.text) == (":polarity", "-")
        is_degree = child.text in _DEGREE_ENDINGS and word.endswith(_DEGREE_ENDINGS[child.text])
        if not child.mention and (is_degree or (is_negation and NEGATIVE_AFFIX.search(word))):
            child.mention = host
        if is_negation:
            child.role_mention = child.mention


def _mark_references(root: Item, used: set[int]) -> None:
    """Align each re-entrancy to another mention of its node nearby, as "my" in "I lost my keys"."""
    for parent, child in root.edges():
        if child.referent and parent.mention:
            free = [to for to in child.referent.options if to.quality >= 0.7 and to.start not in used]
            gap, nearest = min(((abs(to.start - parent.mention.start), to) for to in free), default=(0, None))
            if nearest and gap <= 4:
                child.mention = nearest
                used.update(nearest.pieces)


def _mark_roles(root: Item, used: set[int], sentence: Sentence) -> None:
    """Align each role to an unused preposition just before its target's words, outer roles first."""
    edges, nowhere = list(root.edges()), len(sentence.pieces)
    starts = {item: item.mention.start if item.mention else nowhere for item in root.walk()}
    for parent, child in reversed(edges):
        starts[parent] = min(starts[parent], starts[child])
    for _, child in edges:
        if child.role_mention or starts[child] == nowhere or _WORDLESS_ROLE.fullmatch(child.role):
            continue
        for at in reversed(range(max(starts[child] - 3, 0), starts[child])):
            if at in used:
                break
            if _ROLE_WORD.fullmatch(sentence.pieces[at].key):
                child.role_mention = Mention(at, at + 1, 1)
                used.add(at)
                break
