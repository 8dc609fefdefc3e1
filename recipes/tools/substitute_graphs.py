"""Make training pairs for what the silver graphs lack, by changing a sentence and its graph alike.

The changes are currencies, amounts, dates, unseen names, addresses and case. A pair is kept only if it still
passes the checks against its sentence.
"""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from random import Random

import penman
import written_forms
from written_forms import node

from fairseq_amr.amr.alignment.grounding import Item, items_of
from fairseq_amr.amr.alignment.mentions import SENSE
from fairseq_amr.amr.alignment.word_forms import FUNCTION_WORDS
from fairseq_amr.amr.checks import failed_checks
from fairseq_amr.amr.numerals.values import numerals, value_of
from fairseq_amr.amr.penman_io import write_graphs
from fairseq_amr.corpora.example import Example
from fairseq_amr.corpora.sources import open_sentences, open_source
from fairseq_amr.errors import InputError

RENAMED_TYPES = ("person", "company", "organization", "city", "product", "publication", "university")
CONTACTED_BY = {
    "phone-number-entity": re.compile(r"(?:call-02|phone-01|text-01|dial-01|contact-01)"),
    "email-address-entity": re.compile(r"(?:e-?mail-01|contact-01|message-01|write-01|send-01)"),
    "url-entity": re.compile(r"(?:visit-01|check-out-[0-9]+|read-01|open-01|see-01)"),
}
# A time belongs to the event under these, and not to them.
WRAPPER = re.compile(r"(?:possible|contrast|cause|obligate|recommend|permit|seem|mean)-01|.*-91")
LONGEST_SENTENCE = 30


class Substitutions:
    """Each method changes the graph in place and returns the new sentence, or None if it does not apply."""

    def __init__(self, rng: Random, text: Iterable[str]) -> None:
        self.rng = rng
        counts = Counter(word for line in text for word in re.findall(r"(?<= )[^\W\d_]{3,12}\b", line))
        rare = [word for word, n in counts.items() if word.istitle() and n < 4 and word.lower() not in counts]
        self.plain_names = [word for word in rare if word.isascii()] or ["Quenby"]
        self.accented_names = [word for word in rare if not word.isascii()] or self.plain_names

    def currency(self, root: Item, text: str) -> str | None:
        for owner, number, start, end in _written_numbers(root, text):
            unit = next((child for child in owner.children if child.role == ":unit"), None)
            sign, word = text[start - 1 : start] == "$", re.match(r" dollars\b", text[end:])
            is_dollars = owner.text == "monetary-quantity" and unit and unit.text == "dollar"
            if is_dollars and sign != bool(word) and not (sign and text[start - 2 : start - 1].isalpha()):
                written, number.text, unit.text = written_forms.money(self.rng)
                return text[: start - sign] + written + text[end + (word.end() if word else 0) :]
        return None

    def amount(self, root: Item, text: str) -> str | None:
        if not (found := list(_written_numbers(root, text))):
            return None
        owner, number, start, end = self.rng.choice(found)
        if owner.text == "percentage-entity":
            written = number.text = written_forms.decimal(self.rng)
        elif number.role == ":quant" and self.rng.random() < 0.15:
            low = self.rng.randrange(2, 200)
            high = low + self.rng.randrange(1, 50)
            written = f"{low}{self.rng.choice(['-', ' to '])}{high}"
            owner.children[owner.children.index(number)] = node("between", ":quant", op1=low, op2=high)
        elif owner.text == "temporal-quantity":
            written = number.text = str(self.rng.randrange(2, 120))
        else:
            written, number.text = written_forms.amount(self.rng, is_money=text[:start].endswith("$"))
        return text[:start] + written + text[end:]

    def date(self, root: Item, text: str) -> str | None:
        items = root.walk()
        if (
            not SENSE.search(root.text)
            or WRAPPER.fullmatch(root.text)
            or not re.fullmatch(r"[A-Z][\w ']+\.", text)
        ):
            return None
        if any(item.role in (":time", ":frequency", ":mode", ":duration") for item in items):
            return None
        phrase, time = written_forms.date(self.rng)
        root.children.append(time)
        if sum(bool(SENSE.search(item.text)) for item in items) <= 2 and self.rng.random() < 0.7:
            return f"{text[:-1]} {phrase.removesuffix('.')}."
        opening = text.split()[0]
        has_name = any(item.role == ":name" for item in items)
        keeps_capital = re.match(r"I\b", opening) or (has_name and opening.lower() not in FUNCTION_WORDS)
        rest = text if keeps_capital else text[0].lower() + text[1:]
        return f"{phrase[0].upper()}{phrase[1:]}{self.rng.choice([',', ',', ''])} {rest}"

    def name(self, root: Item, text: str) -> str | None:
        before, spelt = text, Counter(item.lemma for item in root.walk())
        for owner, name in root.edges():
            if name.role != ":name" or owner.text not in RENAMED_TYPES:
                continue
            for word in name.children if owner.text == "person" else name.children[:1]:
                is_own = re.fullmatch(r"[A-Z][a-z]{3,}", word.lemma) and spelt[word.lemma] == 1
                if is_own and re.search(pattern := rf"\b{word.lemma}\b", text):
                    new = self.rng.choice(
                        self.rng.choices([self.plain_names, self.accented_names], [3, 1])[0]
                    )
                    text, word.text = re.sub(pattern, new, text), f'"{new}"'
        return None if text == before else text

    def address(self, root: Item, text: str) -> str | None:
        """Put an address in place of the pronoun of "call me" or "read it"."""
        shared = {item.referent for item in root.walk()}
        for verb, target in root.edges():
            concepts = [concept for concept, verbs in CONTACTED_BY.items() if verbs.fullmatch(verb.text)]
            if not concepts or not target.variable or target.children or target in shared:
                continue
            concept = self.rng.choice(concepts)
            pronouns = (
                {"it": "it", "this": "this"}
                if concept == "url-entity"
                else {"i": "me", "we": "us", "he": "him", "they": "them"}
            )
            pattern = rf"(?i)\b({verb.lemma.replace('-', '.?')}\w*) {pronouns.get(target.text)}\b"
            if (
                target.role in (":ARG1", ":ARG2")
                and target.text in pronouns
                and (match := re.search(pattern, text))
            ):
                value = written_forms.address(
                    self.rng, concept, [n.lower() for n in self.rng.choices(self.plain_names, k=3)]
                )
                target.text, target.children = concept, [Item(f'"{value}"', role=":value")]
                return f"{text[: match.end(1)]} {value}{text[match.end() :]}"
        return None

    def capitals(self, root: Item, text: str) -> str:
        for _, word in root.edges():
            if (
                word.role.startswith(":op")
                and word.text.startswith('"')
                and re.search(rf"\b{re.escape(word.lemma)}\b", text)
            ):
                word.text = word.text.upper()
        return text.upper()

    def title_case(self, root: Item, text: str) -> str:
        small = FUNCTION_WORDS if self.rng.random() < 0.5 else ()
        kept = {item.lemma for item in root.walk() if item.text.startswith('"')}
        words = text.split()
        return " ".join(
            w if w in kept or (w in small and len(w) < 4) else w[0].upper() + w[1:] for w in words
        )


def _written_numbers(root: Item, text: str) -> Iterator[tuple[Item, Item, int, int]]:
    """Find each count or measure above 1 that occurs once in both graph and text, with its characters."""
    values = Counter(item.text for item in root.walk())
    for owner, number in root.edges():
        is_amount = number.role == ":quant" or owner.text == "percentage-entity"
        if not is_amount or not value_of(number.text) or values[number.text] > 1 or number.text in ("0", "1"):
            continue
        spans = {
            (found.start, found.end)
            for found in numerals(text)
            if found.kind in ("digits", "words") and value_of(found.spelling) == value_of(number.text)
        }
        for start, end in spans if len(spans) == 1 else ():
            if (
                not re.match(r"[\w/:-]", text[end:])
                and text[start - 1 : start] in ("", " ", "$")
                and not text[:start].endswith((" a ", "A "))
            ):
                yield owner, number, start, end


# Of 100 pairs, how many each change makes.
SHARES = {"currency": 18, "amount": 20, "date": 20, "name": 22, "address": 4, "capitals": 8, "title_case": 8}
# A change that few graphs allow is made to each of them several times.
MOST_PASSES = 8


def substituted(examples: list[Example], changes: Substitutions, kind: str) -> Iterator[penman.Tree]:
    for _ in range(MOST_PASSES):
        changes.rng.shuffle(examples)
        usable = []
        for example in examples:
            root = items_of(example.target.node)
            if text := getattr(changes, kind)(root, example.sentence):
                usable.append(example)
                for item in root.walk():
                    item.variable = root.unused_variable("new") if item.variable == "?" else item.variable
                graph = penman.Tree(root.node(), {"snt": text})
                if not failed_checks(graph, text):
                    yield graph
        examples = usable


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help="vetted graphs")
    parser.add_argument("--names-from", required=True, metavar="SOURCE", help="a text with rare names")
    parser.add_argument("--pairs", type=int, required=True, help="the most pairs to make")
    parser.add_argument("-o", "--output", required=True, metavar="FILE")
    args = parser.parse_args()
    examples = [
        example
        for source in args.sources
        for example in open_source(source)
        if example.split == "train" and len(example.sentence.split()) <= LONGEST_SENTENCE
    ]
    changes = Substitutions(Random(1), (example.sentence for example in open_sentences(args.names_from)))
    graphs = []
    for kind, share in SHARES.items():
        made = list(islice(substituted(examples, changes, kind), args.pairs * share // 100))
        print(f"{kind}: {len(made):,} pairs", file=sys.stderr)
        graphs += made
    write_graphs(graphs, args.output)


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(f"error: {error}")
