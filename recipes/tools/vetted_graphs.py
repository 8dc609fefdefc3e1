"""Keep the model-labelled graphs that account for their sentence: vetted_graphs.py LABELS FILE SOURCE...

A parser drops words, repeats them and invents concepts, and a model that trains on its labels learns
to do the same. Negation and numbers are not checked.
The training graphs of each SOURCE say which concepts and personal names exist.
"""

import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator

import penman

from fairseq_amr.amr.alignment.grounding import Item, grounded
from fairseq_amr.amr.alignment.mentions import SENSE, Sentence, unquoted
from fairseq_amr.amr.alignment.word_forms import CUES, FUNCTION_WORDS, lemma_similarity
from fairseq_amr.amr.penman_io import write_graphs
from fairseq_amr.corpora.sources import open_source
from fairseq_amr.text.words import sentence_key

# AMR may have these without a word for them, and so it may the type of a name.
WORDLESS = re.compile(r"person|thing|name|you|and|amr-unknown|multi-sentence|.*-(?:91|entity|quantity)")
# These may go without a node.
LIGHT = FUNCTION_WORDS | {"m", "re", "ve", "ll", "d", "ca", "wo", "being", "going", "got", "off", "down"}
PRONOUNS = {word: key for key in ("i", "you", "he", "she", "we", "they") for word in (key, *CUES[key])}
# Even a gold graph has no node for some words, so hardly a long sentence would pass without a fault.
WORDS_PER_FAULT = 4
# Above this similarity, two words are forms of one lemma.
SAME_LEMMA = 0.9


class Lexicon:
    def __init__(self, trees: Iterable[penman.Tree]) -> None:
        self.concepts: Counter[str] = Counter()
        names = set()
        for tree in trees:
            for _, ((_, concept), *edges) in tree.nodes():
                self.concepts[concept] += 1
                name = dict(edges).get(":name")
                if concept == "person" and isinstance(name, tuple):
                    names.add(" ".join(unquoted(str(word)) for _, word in name[1][1:]))
        self.names = sorted(name for name in names if re.fullmatch(r"[A-Z][a-z]+( [A-Z][a-z]+)?", name))
        self._by_initial = defaultdict(list)
        for concept, count in self.concepts.most_common():
            if count > 1:
                self._by_initial[concept[0]].append(concept)
        self._irregular = {form: lemma for lemma, forms in CUES.items() for form in forms if lemma.isalpha()}
        self._corrections: dict[str, str] = {}

    def corrected(self, concept: str) -> str:
        """An inflected word becomes its lemma's commonest concept: "came-01" is "come-01"."""
        if self.concepts[concept] > 1:
            return concept
        if concept not in self._corrections:
            word = SENSE.sub("", concept).lower()
            lemma = self._irregular.get(word, word)
            kin = (
                known
                for known in self._by_initial[lemma[:1]]
                if bool(SENSE.search(known)) == bool(SENSE.search(concept))
                and lemma_similarity(SENSE.sub("", known), lemma) > SAME_LEMMA
            )
            self._corrections[concept] = next(kin, concept)
        return self._corrections[concept]

    def is_spelt(self, concept: str, sentence: Sentence) -> bool:
        """Say whether a concept is known, or each of its words is the lemma of one in the sentence."""
        return concept in self.concepts or all(
            any(lemma_similarity(word, piece.key) > SAME_LEMMA for piece in sentence.pieces)
            for word in SENSE.sub("", concept).split("-")
        )


def faults(root: Item, sentence: Sentence, lexicon: Lexicon) -> int:
    """Count the nodes that are misspelt, invented or doubly linked, and the words that have no node."""
    nodes = [item for item in root.walk() if item.variable]
    is_reflexive = any("sel" in piece.key for piece in sentence.pieces)
    count = 0
    for node in nodes:
        is_named = any(child.role == ":name" for child in node.children)
        count += not lexicon.is_spelt(node.text, sentence)
        count += not (node.mention or is_named or WORDLESS.fullmatch(node.text))
        targets = [child.referent or child for child in node.children]
        count += len(set(targets)) < len(targets) and not is_reflexive
    concepts = {node.text for node in nodes}
    covered = {at for item in root.walk() if item.mention for at in item.mention.pieces}
    return count + sum(
        PRONOUNS[piece.key] not in concepts
        if piece.key in PRONOUNS
        else at not in covered and piece.key not in LIGHT
        for at, piece in enumerate(sentence.pieces)
    )


def with_name(root: Item, text: str, name: str) -> str | None:
    """Put the name in place of the one "he" or "she" of the graph and the text, and return the new text."""
    nodes = [item for item in root.walk() if item.variable and item.text in ("he", "she")]
    text, count = re.subn(r"\b(?:[Hh]e|[Ss]he|him)\b", name, text)
    if len(nodes) != 1 or count != 1:
        return None
    words = [Item(f'"{word}"', role=f":op{at}") for at, word in enumerate(name.split(), 1)]
    nodes[0].text = "person"
    nodes[0].children.insert(0, Item("name", role=":name", variable="name0", children=words))
    return text


def vetted(
    labelled: Iterable[tuple[str, penman.Tree]], lexicon: Lexicon, held_out: Container[str]
) -> Iterator[penman.Tree]:
    """A text has few names, so a graph with "he" or "she" is repeated with another name put in.

    A dev or test sentence is not, as ``prepare`` would no longer recognise it.
    """
    chance = random.Random(1)
    for text, tree in labelled:
        # A third of the long graphs miscount their brackets, so that repair alone is let through.
        if tree.metadata.get("repairs", "brackets") != "brackets":
            continue
        for _, branches in tree.nodes():
            branches[0] = "/", lexicon.corrected(branches[0][1])
        sentence = Sentence(text.split())
        root = grounded(tree.node, sentence)
        if faults(root, sentence, lexicon) * WORDS_PER_FAULT < len(sentence.pieces):
            yield penman.Tree(root.node(), {"snt": text})
            named = with_name(root, text, chance.choice(lexicon.names)) if lexicon.names else None
            if named and sentence_key(text) not in held_out:
                yield penman.Tree(root.node(), {"snt": named})


if __name__ == "__main__":
    labels, output, *sources = sys.argv[1:]
    examples = [example for source in sources for example in open_source(source)]
    known = Lexicon(example.target for example in examples if example.split == "train")
    keys = {sentence_key(example.sentence) for example in examples if example.split != "train"}
    pairs = ((example.sentence, example.target) for example in open_source(f"penman:{labels}"))
    write_graphs(vetted(pairs, known, keys), output)
