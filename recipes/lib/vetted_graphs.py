"""Keep the model-labelled graphs that account for their sentence: vetted_graphs.py LABELS FILE SOURCE...

A small parser drops words, repeats them and invents concepts, and a model that trains on its labels learns
to do the same. The training graphs of each SOURCE say which concepts and personal names exist.
"""

import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import penman

from fairseq_amr.amr.grounding import Item, grounded
from fairseq_amr.amr.mentions import Sentence, unquoted
from fairseq_amr.amr.penman_io import write_graphs
from fairseq_amr.amr.word_forms import CUES, FUNCTION_WORDS, kinship
from fairseq_amr.corpora.sources import open_source

SENSE = re.compile(r"-[0-9]{2}$")
# AMR may have these without a word for them, and so it may the type of a name.
WORDLESS = re.compile(r"person|thing|name|you|and|amr-unknown|multi-sentence|.*-(?:91|entity|quantity)")
# These may go without a node.
LIGHT = FUNCTION_WORDS | {"m", "re", "ve", "ll", "d", "ca", "wo", "being", "going", "got", "off", "down"}
PRONOUNS = {word: key for key in ("i", "you", "he", "she", "we", "they") for word in (key, *CUES[key])}
# Tatoeba is full of these names, and the first parser drops them.
STOCK_NAMES = ["Tom", "Mary", "John"]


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
                and kinship(SENSE.sub("", known), lemma) > 0.9
            )
            self._corrections[concept] = next(kin, concept)
        return self._corrections[concept]


def accounts_for(root: Item, sentence: Sentence, lexicon: Lexicon) -> bool:
    nodes = [item for item in root.walk() if item.variable]
    for node in nodes:
        is_named = any(child.role == ":name" for child in node.children)
        is_spelt = node.text in lexicon.concepts or sentence.has(SENSE.sub("", node.text))
        if not (is_spelt and (node.mention or is_named or WORDLESS.fullmatch(node.text))):
            return False
        targets = [child.referent or child for child in node.children]
        if len(set(targets)) < len(targets) and not any("sel" in piece.key for piece in sentence.pieces):
            return False
    concepts = {node.text for node in nodes}
    covered = {at for item in root.walk() if item.mention for at in item.mention.pieces}
    return all(
        PRONOUNS[piece.key] in concepts if piece.key in PRONOUNS else at in covered or piece.key in LIGHT
        for at, piece in enumerate(sentence.pieces)
    )


def with_name(root: Item, text: str, name: str) -> str | None:
    """Puts the name for the one "he" or "she" of the graph and the text, and returns the new text."""
    nodes = [item for item in root.walk() if item.variable and item.text in ("he", "she")]
    text, count = re.subn(r"\b(?:[Hh]e|[Ss]he|him)\b", name, text)
    if len(nodes) != 1 or count != 1:
        return None
    words = [Item(f'"{word}"', role=f":op{at}") for at, word in enumerate(name.split(), 1)]
    nodes[0].text = "person"
    nodes[0].children.insert(0, Item("name", role=":name", variable="name0", children=words))
    return text


def vetted(labelled: Iterable[tuple[str, penman.Tree]], lexicon: Lexicon) -> Iterator[penman.Tree]:
    """Few labels with a name pass, so those with "he" or "she" are repeated with a name put in."""
    chance = random.Random(1)
    for text, tree in labelled:
        for _, branches in tree.nodes():
            branches[0] = "/", lexicon.corrected(branches[0][1])
        sentence = Sentence(text.split())
        root = grounded(tree.node, sentence)
        if accounts_for(root, sentence, lexicon):
            yield penman.Tree(root.node(), {"snt": text})
            names = lexicon.names if lexicon.names and chance.random() < 0.85 else STOCK_NAMES
            if named := with_name(root, text, chance.choice(names)):
                yield penman.Tree(root.node(), {"snt": named})


if __name__ == "__main__":
    labels, output, *sources = sys.argv[1:]
    examples = (example for source in sources for example in open_source(source))
    known = Lexicon(example.target for example in examples if example.split == "train")
    pairs = ((example.sentence, example.target) for example in open_source(f"penman:{labels}"))
    write_graphs(vetted(pairs, known), output)
