"""Turn UCCA corpora into a data folder, with one task for each language."""

import hashlib
import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tqdm import tqdm

from fairseq_amr.corpora.example import SPLITS, Example
from fairseq_amr.corpora.ucca.features import FeatureSource
from fairseq_amr.corpora.ucca.readers import for_task
from fairseq_amr.corpora.ucca.sentences import with_tokens
from fairseq_amr.errors import InputError
from fairseq_amr.files import expanded, sha256
from fairseq_amr.prepare.data_folder import DATA_FORMAT, stored_name, summary
from fairseq_amr.prepare.ucca_data_folder import SUBWORDS_FILE, write_split
from fairseq_amr.text.unigram import pretrained_subwords
from fairseq_amr.text.vectors import read_vectors
from fairseq_amr.text.words import plain_word, sentence_key
from fairseq_amr.ucca.graph import Graph, time_as_adverbial
from fairseq_amr.ucca.graph_to_tree.conversion import learnable_tree
from fairseq_amr.ucca.vocabulary import UccaVocabulary

logger = logging.getLogger(__name__)

_MAX_HELD_OUT = 300
_HELD_OUT_SHARE = 10

Splits = dict[str, list[Graph]]


@dataclass(frozen=True)
class UccaSettings:
    """``vectors`` and ``features`` give a source for each language that has one."""

    t_as_d: bool
    lossless: bool
    vectors: Mapping[str, str]
    max_vectors: int
    subwords: str | None
    features: Mapping[str, str]
    max_length: int
    keep_overlap: bool


def prepare_ucca(
    sources: Iterable[tuple[str, Iterable[Example]]], settings: UccaSettings, output: Path
) -> None:
    with DATA_FORMAT.writing(output) as (folder, manifest):
        dropped: dict[str, Counter[str]] = defaultdict(Counter)
        corpora = _read(((name, for_task(name, own, dropped[name])) for name, own in sources), settings)
        _filter(corpora, settings, dropped)
        training = {language: splits["train"] for language, splits in corpora.items()}
        if not any(training.values()):
            raise InputError("no training graph is left")
        learnt = [*_write_vocabulary(training, settings, folder), *_write_vectors(settings, folder)]
        digest = hashlib.sha256("".join(map(sha256, learnt)).encode()).hexdigest()
        manifest.update(type="ucca", digest=digest, vectors=bool(settings.vectors), t_as_d=settings.t_as_d)
        manifest.update(sizes={}, dropped=dropped)
        for language, splits in corpora.items():
            present = {stored_name(split): graphs for split, graphs in splits.items() if graphs}
            for split, graphs in present.items():
                write_split(graphs, folder / language, split)
            manifest["sizes"][language] = {split: len(graphs) for split, graphs in present.items()}
            logger.info("%s", summary(language, manifest["sizes"][language], dropped[language]))


def _read(sources: Iterable[tuple[str, Iterable[Example]]], settings: UccaSettings) -> dict[str, Splits]:
    corpora: dict[str, Splits] = defaultdict(lambda: {split: [] for split in SPLITS})
    for language, examples in sources:
        for example in tqdm(examples, f"reading {language}", unit=" graphs", delay=2, mininterval=1):
            if not isinstance(graph := example.target, Graph):
                raise InputError(f"task {language} mixes UCCA with other data; give each a folder of its own")
            graph = with_tokens(graph, language)
            corpora[language][example.split].append(time_as_adverbial(graph) if settings.t_as_d else graph)
    for graphs in (splits[split] for splits in corpora.values() for split in ("dev", "test")):
        first_with_id: dict[str, Graph] = {}
        for graph in graphs:
            if first_with_id.setdefault(graph.id, graph) is not graph:
                raise InputError(
                    f"the id {graph.id!r} occurs twice, so the split cannot be scored", graph.where
                )
    for language, source in settings.features.items():
        tag = FeatureSource(source, language)
        corpora[language] = {split: list(tag(graphs)) for split, graphs in corpora[language].items()}
    return dict(corpora)


def _filter(corpora: dict[str, Splits], settings: UccaSettings, dropped: dict[str, Counter[str]]) -> None:
    """Hold out a dev split if needed, then drop and count the unusable or leaked training graphs."""
    for language, splits in corpora.items():
        count = min(len(splits["train"]) // _HELD_OUT_SHARE, _MAX_HELD_OUT)
        if count and not splits["dev"]:
            splits["train"], splits["dev"] = splits["train"][:-count], splits["train"][-count:]
            dropped[language]["held out for validation"] = count
    evaluated = (graph for splits in corpora.values() for graph in [*splits["dev"], *splits["test"]])
    barred = set() if settings.keep_overlap else set(map(_key, evaluated))
    for language, splits in corpora.items():
        faults = [_fault(graph, barred, settings) for graph in splits["train"]]
        dropped[language].update(filter(None, faults))
        splits["train"] = [graph for graph, fault in zip(splits["train"], faults, strict=True) if not fault]


def _fault(graph: Graph, barred: set[str], settings: UccaSettings) -> str | None:
    if len(graph.tokens) > settings.max_length:
        return f"longer than {settings.max_length} tokens"
    if _key(graph) in barred:
        return "with a dev or test sentence"
    return None if learnable_tree(graph, settings.lossless) else "without a unit over every token"


def _key(graph: Graph) -> str:
    return sentence_key(" ".join(graph.words))


def _write_vocabulary(training: dict[str, list[Graph]], settings: UccaSettings, folder: Path) -> list[Path]:
    if not settings.subwords:
        return [UccaVocabulary.learn(training, settings.lossless).save(folder)]
    words = {word for graphs in training.values() for graph in graphs for word in graph.words}
    subwords, embeddings = pretrained_subwords(settings.subwords, map(plain_word, words))
    np.save(folder / SUBWORDS_FILE, embeddings)
    return [UccaVocabulary.learn(training, settings.lossless, subwords).save(folder), folder / SUBWORDS_FILE]


def _write_vectors(settings: UccaSettings, folder: Path) -> list[Path]:
    files, widths = [], set()
    for language, path in sorted(settings.vectors.items()):
        vectors = read_vectors(expanded(path), settings.max_vectors)
        widths.add(vectors.width)
        if len(widths) > 1:
            raise InputError(f"these vectors are {vectors.width} wide, unlike another language's", path)
        files += vectors.save(folder / language)
    return files
