"""The folder that ``prepare`` writes for UCCA. docs/formats.md describes it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from fairseq_amr.corpora.ucca.features import with_features
from fairseq_amr.errors import InputError
from fairseq_amr.manifest import read_json, write_json
from fairseq_amr.prepare.data_folder import DATA_FORMAT, check_type, stored_name
from fairseq_amr.text.vectors import Vectors
from fairseq_amr.ucca.formats.storage import read_graphs, write_graphs
from fairseq_amr.ucca.graph import Graph
from fairseq_amr.ucca.vocabulary import FEATURES, UccaVocabulary

SUBWORDS_FILE = "subwords.npy"


class UccaDataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        check_type(path, "ucca")
        with DATA_FORMAT.reading(path) as manifest:
            self.digest: str = manifest["digest"]
            self._sizes: dict[str, dict[str, int]] = dict(manifest["sizes"])
            self._has_vectors = bool(manifest["vectors"])
        self.vocabulary = UccaVocabulary.load(path)

    def languages(self, split: str) -> list[str]:
        """Return the languages that have this split."""
        languages = [language for language, sizes in self._sizes.items() if stored_name(split) in sizes]
        if not languages:
            raise InputError(f"has no split {split!r}", self.path)
        return languages

    def graphs(self, language: str, split: str) -> list[Graph]:
        graphs_file, features_file = _files(self.path / language, stored_name(split))
        graphs = list(read_graphs(graphs_file))
        if len(graphs) != self._sizes[language][stored_name(split)]:
            raise InputError("has gained or lost graphs since it was prepared", graphs_file)
        if not features_file.exists():
            return graphs
        try:
            rows = zip(graphs, read_json(features_file), strict=True)
            return [with_features(graph, features) for graph, features in rows]
        except (TypeError, ValueError) as error:
            raise InputError("is damaged", features_file) from error

    def vectors(self) -> dict[str, Vectors]:
        if not self._has_vectors:
            raise InputError("has no word vectors; prepare it again with --vectors", self.path)
        return {language: Vectors.load(self.path / language) for language in self._sizes}

    def subword_embeddings(self) -> np.ndarray | None:
        if not self.vocabulary.subwords:
            return None
        try:
            return np.load(self.path / SUBWORDS_FILE).reshape(len(self.vocabulary.subwords), -1)
        except (OSError, EOFError, ValueError) as error:
            raise InputError("is missing or damaged", self.path / SUBWORDS_FILE) from error


def write_split(graphs: Sequence[Graph], folder: Path, split: str) -> None:
    graphs_file, features_file = _files(folder, split)
    write_graphs(graphs, "mrp", graphs_file)
    features = [
        [
            {name: token.features[name] for name in FEATURES if name in token.features}
            for token in graph.tokens
        ]
        for graph in graphs
    ]
    if any(map(any, features)):
        write_json(features_file, features)


def _files(folder: Path, split: str) -> tuple[Path, Path]:
    return folder / f"{split}.mrp", folder / f"{split}.features.json"
