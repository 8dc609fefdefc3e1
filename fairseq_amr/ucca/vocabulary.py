"""What a UCCA model can read and write, learnt from its training graphs."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from fairseq_amr.errors import InputError
from fairseq_amr.manifest import read_json, write_json
from fairseq_amr.text.unigram import Unigram
from fairseq_amr.ucca.formats.brackets import labelled
from fairseq_amr.ucca.graph import Graph
from fairseq_amr.ucca.graph_to_tree.conversion import to_tree
from fairseq_amr.ucca.remotes import remotes_of
from fairseq_amr.ucca.spans import oracle

FEATURES = ("pos", "dep", "ent_type", "ent_iob")

_FILE = "vocabulary.json"
# Rarer inputs count as unknown, so that the model learns what to do with an unknown one.
_MIN_COUNT = 2
_WORDS_BESIDE_SUBWORDS = 30_000


class Table:
    """A symbol table. Entry 0, the empty string, means unknown, the empty label or NOT-PARENT."""

    def __init__(self, entries: Iterable[str]) -> None:
        self.entries = ["", *sorted(set(entries) - {""})]
        self._ids = {entry: id for id, entry in enumerate(self.entries)}

    def __len__(self) -> int:
        return len(self.entries)

    def __contains__(self, entry: object) -> bool:
        return entry in self._ids

    def id(self, entry: str) -> int:
        return self._ids.get(entry, 0)


class UccaVocabulary:
    def __init__(self, entries: Mapping[str, Any]) -> None:
        names = "words", "characters", "labels", "remotes", *FEATURES
        self._tables = {name: Table(entries[name]) for name in names}
        self.words, self.characters, self.labels, self.remotes, *self.features = self._tables.values()
        self.languages = sorted(entries["languages"])
        self.subwords = Unigram(entries["subwords"]) if entries.get("subwords") else None
        # Where no training graph has a gap, the two kinds of tree are the same.
        self.is_lossless = any(
            labelled(name).continues for chain in self.labels.entries for name in chain.split()
        )

    @classmethod
    def learn(
        cls, corpora: Mapping[str, Sequence[Graph]], lossless: bool = False, subwords: Unigram | None = None
    ) -> "UccaVocabulary":
        """Learn the vocabulary from ``corpora``, which holds each language's training graphs."""
        graphs = [graph for corpus in corpora.values() for graph in corpus]
        tokens = [token for graph in graphs for token in graph.tokens]
        words = _common(token.text for token in tokens)
        return cls(
            {
                "languages": [language for language, corpus in corpora.items() if corpus],
                "words": _fewer(words) if subwords else words,
                "subwords": subwords.scores if subwords else None,
                "characters": _common(character for token in tokens for character in token.text),
                "labels": (
                    step.label for graph in graphs for step in oracle(to_tree(graph, lossless=lossless))
                ),
                "remotes": (remote.category for graph in graphs for remote in remotes_of(graph)),
                **{name: _common(token.features.get(name, "") for token in tokens) for name in FEATURES},
            }
        )

    @classmethod
    def load(cls, folder: Path) -> "UccaVocabulary":
        try:
            vocabulary = cls(read_json(folder / _FILE))
        except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
            raise InputError("is damaged", folder / _FILE) from error
        if not vocabulary.languages:
            raise InputError("is damaged: it names no language", folder / _FILE)
        return vocabulary

    def save(self, folder: Path) -> Path:
        entries: dict[str, object] = {name: table.entries for name, table in self._tables.items()}
        if self.subwords:
            entries["subwords"] = self.subwords.scores
        write_json(folder / _FILE, {"languages": self.languages, **entries})
        return folder / _FILE


def language_named(name: str, known: Sequence[str]) -> str:
    """Return the named language, or the only one. A wrong name would silently cost accuracy."""
    name = name.strip().lower()
    if name in known or (not name and len(known) == 1):
        return name or known[0]
    fault = f"there is no language {name!r} here" if name else "there are several languages"
    raise InputError(f"{fault}; give --language with one of {', '.join(known)}")


def _common(entries: Iterable[str]) -> list[str]:
    return [entry for entry, count in Counter(entries).most_common() if count >= _MIN_COUNT]


def _fewer(words: list[str]) -> list[str]:
    """Beside subwords, words only show the tokeniser abbreviations, and the language check languages."""
    return words[:_WORDS_BESIDE_SUBWORDS] + [word for word in words if word.endswith(".")]
