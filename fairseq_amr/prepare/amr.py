"""Turn corpora into a data folder: one BPE over all sources and targets, then fairseq's binary files."""

import logging
import math
import tempfile
from array import array
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
from tqdm import tqdm

from fairseq_amr.amr.frames import known_frames, write_frames
from fairseq_amr.amr.penman_io import error_listing, format_graph
from fairseq_amr.amr.symbols import frames_in, whole_symbols
from fairseq_amr.amr.wiki import WIKI_FILE, link_table
from fairseq_amr.corpora.digests import overlap_warning, sentence_digest, write_digests
from fairseq_amr.corpora.example import Example, amr_graphs
from fairseq_amr.errors import InputError
from fairseq_amr.manifest import write_json
from fairseq_amr.prepare.data_folder import DATA_FORMAT, WITHOUT_DEV, binary_prefix, gold_file, summary
from fairseq_amr.prepare.spool import Spool
from fairseq_amr.text.bert_subwords import BertSubwords
from fairseq_amr.text.subwords import Subwords
from fairseq_amr.text.vocabulary import AMR_TAG, LENGTH_MARGIN, Task, Vocabulary, source_text

logger = logging.getLogger(__name__)

# The paper gives no thresholds. These are those of fairseq's own script for WMT14.
_FILTER_LENGTH = 250
_FILTER_RATIO = 1.5

# Takes a path prefix and the size of the vocabulary; yields a function that appends one row of ids.
BinaryWriter = Callable[[Path, int], AbstractContextManager[Callable[[Sequence[int]], None]]]


@dataclass(frozen=True)
class Settings:
    """The options of ``prepare``. ``known`` has digests of the sentences that ``earlier`` trained on."""

    scheme: str
    tags: Mapping[str, str]
    vocabulary: Vocabulary | None
    vocab_size: int
    vocab_sample: int
    whole_roles: bool
    max_length: int
    keep_overlap: bool
    filtered: Collection[str]
    reversed: Collection[str]
    bert: str | None
    wiki: Mapping[str, str]
    frames: frozenset[str]
    earlier: str | None
    known: Collection[str]


def prepare(
    sources: Iterable[tuple[str, Iterable[Example]]], settings: Settings, output: Path, writer: BinaryWriter
) -> None:
    """Write a data folder from pairs of a task's name and examples. A name may occur more than once."""
    with (
        DATA_FORMAT.writing(output) as (folder, manifest),
        tempfile.TemporaryDirectory(dir=folder.parent) as scratch,
    ):
        spools = _read(sources, settings, Path(scratch))
        barred = set() if settings.keep_overlap else {key for s in spools for key in s.evaluation_keys()}
        for spool in spools:
            spool.ensure_dev()
            _report_known(spool, settings.earlier)
            # Graphs are scarce, so none is dropped for sharing a sentence that a text task holds out.
            if spool.makes_graphs and not settings.keep_overlap:
                barred |= spool.evaluation_keys()
        tasks = [_task(spool, settings) for spool in spools]
        vocabulary = settings.vocabulary or Vocabulary(
            _learn_subwords(spools, barred, settings),
            tuple(dict.fromkeys([AMR_TAG, *(t.tag for t in tasks)])),
        )
        _check_tags(tasks, vocabulary)
        if settings.bert:
            pairs = (pair for spool in spools for pair in spool.training_pairs(barred, Counter()))
            bert = BertSubwords.of(settings.bert, (source_text(pair.sentence) for pair in pairs))
            vocabulary = replace(vocabulary, bert=bert, opens_sources=False)
        manifest.update(scheme=settings.scheme, vocabulary=vocabulary.save(folder))
        manifest.update(tasks=[], sizes={}, dropped={})
        for spool, task in zip(spools, tasks, strict=True):
            task_writer = _TaskWriter(spool, task, folder, vocabulary, writer)
            manifest["tasks"].append(asdict(replace(task, length_ratio=task_writer.write(barred, settings))))
            manifest["sizes"][spool.name] = task_writer.sizes
            manifest["dropped"][spool.name] = spool.dropped


def _read(sources: Iterable[tuple[str, Iterable[Example]]], settings: Settings, scratch: Path) -> list[Spool]:
    spools: dict[str, Spool] = {}
    for name, examples in sources:
        spool = spools.setdefault(name, Spool(name, settings.scheme, scratch / name, settings.known))
        spool.add(_progress(examples, f"reading {name}"))
    if faults := [fault for spool in spools.values() for fault in spool.bad_graphs.faults]:
        raise error_listing(faults)
    for spool in spools.values():
        if spool.makes_graphs is None:
            raise InputError(f"task {spool.name} has no examples")
    return list(spools.values())


def _report_known(spool: Spool, earlier: str | None) -> None:
    for split, examples in spool.evaluation.items():
        if count := sum(map(spool.is_known, examples)):
            logger.warning("%s", overlap_warning(spool.name, split, count, len(examples), earlier))
    if spool.lacks_new_sentences:
        count = len(spool.evaluation["dev"])
        message = (
            "warning: %s: only sentences that are new to %s can be held out, so its dev split has %d; %s"
        )
        logger.warning(message, spool.name, earlier, count, "give --dev for more" if count else WITHOUT_DEV)


def _learn_subwords(spools: list[Spool], barred: set[str], settings: Settings) -> Subwords:
    lines: list[str] = []
    graphs: list[str] = []
    for spool in spools:
        step = max(1, math.ceil(spool.training_size / settings.vocab_sample))
        for pair in spool.training_pairs(barred, Counter(), step):
            lines += source_text(pair.sentence), pair.sequence
            if spool.makes_graphs:
                graphs.append(pair.sequence)
    if not lines:
        raise InputError("no training example is left to learn subwords from; add some, or use --vocab-from")
    logger.info("learning up to %s subwords from %s lines", f"{settings.vocab_size:,}", f"{len(lines):,}")
    symbols = whole_symbols(graphs, settings.whole_roles, limit=settings.vocab_size // 12)
    return Subwords.train(lines, settings.vocab_size, symbols)


def _task(spool: Spool, settings: Settings) -> Task:
    """Describe the spool's task. Its length ratio stays 0 until the task has been written."""
    name, reads_graphs = spool.name, spool.name in settings.reversed
    if reads_graphs and not spool.makes_graphs:
        raise InputError(f"--reverse is for graphs, but task {name} holds text")
    makes_graphs = bool(spool.makes_graphs) and not reads_graphs
    return Task(
        name, settings.tags.get(name, AMR_TAG if makes_graphs else name), makes_graphs, 0, reads_graphs
    )


def _check_tags(tasks: list[Task], vocabulary: Vocabulary) -> None:
    for task in tasks:
        if task.tag not in vocabulary.known_tags:
            known = ", ".join(vocabulary.known_tags)
            fault = f"the vocabulary has no tag {task.tag}; use --tag {task.name}=TAG with one of {known}"
            is_barts = vocabulary.opens_sources
            raise InputError(f"{fault}, or give import-bart --tag {task.tag}" if is_barts else fault)
        if task.tag == AMR_TAG and not task.makes_graphs:
            fault = "writes text; give it another name or --tag" if task.reads_graphs else "holds text"
            raise InputError(f"the tag {AMR_TAG} is for graphs, but task {task.name} {fault}")


class _TaskWriter:
    def __init__(
        self, spool: Spool, task: Task, folder: Path, vocabulary: Vocabulary, writer: BinaryWriter
    ) -> None:
        self.sizes: dict[str, int] = {}
        self._spool = spool
        self._task = task
        self._folder = folder
        self._vocabulary = vocabulary
        self._writer = writer
        self._ratios = array("f")
        self._links: Counter[tuple[str, str]] = Counter()
        self._frames: Counter[str] = Counter()
        self._digests: set[str] = set()

    def write(self, barred: set[str], settings: Settings) -> float:
        """Write every split, and return the length ratio that covers nearly all of the task's targets."""
        spool = self._spool
        (self._folder / spool.name).mkdir()
        if spool.training_size:
            self._write_split("train", self._training_rows(barred, settings), spool.training_size)
        for split, examples in ("valid", spool.evaluation["dev"]), ("test", spool.evaluation["test"]):
            if examples:
                rows = (self._encoded(*spool.pair(example)[:2]) for example in examples)
                self._write_split(split, rows, len(examples))
                self._write_gold(split, examples)
        if self._task.makes_graphs:
            write_json(self._folder / spool.name / WIKI_FILE, {**settings.wiki, **link_table(self._links)})
            # An imported parser knows frames that we cannot list, and without a list the checks pass any.
            frames = () if self._vocabulary.imported else settings.frames | known_frames(self._frames)
            write_frames(frames, self._folder / spool.name)
        if spool.makes_graphs:
            write_digests(self._digests, self._folder / spool.name)
        report = summary(spool.name, self.sizes, spool.dropped)
        if not self.sizes or self.sizes.get("train") == 0:
            raise InputError(f"no training example is left for task {report}")
        logger.info("%s", report)
        return round(max(2.0, 1.2 * float(np.quantile(self._ratios or [0.0], 0.999))), 2)

    def _training_rows(self, barred: set[str], settings: Settings) -> Iterator[tuple[list[int], list[int]]]:
        is_filtered, gold = self._spool.name in settings.filtered, self._spool.gold_digests
        for pair in self._spool.training_pairs(barred, self._spool.dropped):
            source, target = self._encoded(pair.sentence, pair.sequence)
            if fault := _length_fault(len(source), len(target), settings.max_length, is_filtered):
                self._spool.dropped[fault] += 1
                continue
            if gold and (digest := sentence_digest(pair.sentence)) in gold:
                self._digests.add(digest)
            self._links.update((name, link) for name, link in pair.links)
            self._frames.update(frames_in(pair.sequence) if self._task.makes_graphs else ())
            self._ratios.append((len(target) - LENGTH_MARGIN) / len(source))
            yield source, target

    def _encoded(self, sentence: str, sequence: str) -> tuple[list[int], list[int]]:
        vocabulary = self._vocabulary
        if self._task.reads_graphs:
            return vocabulary.encode_graph_source(sequence), vocabulary.encode_target(sentence.strip())
        return vocabulary.encode_source(sentence), vocabulary.encode_target(sequence)

    def _write_split(self, split: str, rows: Iterable[tuple[list[int], list[int]]], total: int) -> None:
        name, size = self._spool.name, self._vocabulary.id_limit
        self.sizes[split] = 0
        with (
            self._writer(binary_prefix(self._folder, name, split, "source"), size) as add_source,
            self._writer(binary_prefix(self._folder, name, split, "target"), size) as add_target,
        ):
            for source, target in _progress(rows, f"writing {name} {split}", total):
                add_source(source)
                add_target(target)
                self.sizes[split] += 1

    def _write_gold(self, split: str, examples: list[Example]) -> None:
        if text := "".join(map(format_graph, amr_graphs(examples))):
            gold_file(self._folder, self._spool.name, split).write_text(text, encoding="utf-8")


def _length_fault(source: int, target: int, max_length: int, is_filtered: bool) -> str | None:
    """Return why a pair is dropped for its lengths, if it is. They include the end of the sentence."""
    shorter, longer = sorted((source, target))
    if longer > (limit := min(max_length, _FILTER_LENGTH) if is_filtered else max_length):
        return f"longer than {limit} subwords"
    if is_filtered and longer > _FILTER_RATIO * shorter:
        return f"with one side over {_FILTER_RATIO} times the other"
    return None


def _progress(items: Iterable, description: str, total: int | None = None) -> Iterable:
    return tqdm(items, description, total, unit=" pairs", delay=2, mininterval=1)
