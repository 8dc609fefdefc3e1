"""Turn corpora into a data folder for fairseq-train.

A SOURCE is a name that `fetch --list` shows, a file ending in .amr, .tsv, .trees or .mrp, or one of
penman:PATH, ldc:PATH, tsv:PATH, trees:PATH, ucca:PATH, wmt14-de:PATH, wmt14-fr:PATH, parallel:SRC,TGT and
my_hook.py:PATH. For UCCA, each task is a language.

  fairseq-amr prepare --task amr=little-prince --task de=tatoeba-en-de -o data
  fairseq-amr prepare --task de=de-20k --t-as-d -o data
"""

import argparse
import itertools
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from fairseq_amr.cli.options import NAME, NAME_RULE, add_discontinuity, add_mirror, add_scheme, positive_int
from fairseq_amr.errors import InputError
from fairseq_amr.ucca.graph import Graph

if TYPE_CHECKING:
    from fairseq_amr.prepare.amr import Settings
    from fairseq_amr.prepare.ucca import UccaSettings

_VOCAB_SIZE = 20_000
_MAX_VOCAB_SIZE = 1_000_000
_VOCAB_SAMPLE = 500_000
_MAX_LENGTH = 1024
_MAX_VECTORS = 200_000
_AMR_FLAGS = (
    "tag",
    "scheme",
    "vocab-size",
    "vocab-sample",
    "whole-roles",
    "vocab-from",
    "filter",
    "reverse",
    "bert",
)
_UCCA_FLAGS = ("t-as-d", "discontinuity", "vectors", "max-vectors", "subwords", "features")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    def repeatable(flag: str, value: str, help: str, required: bool = False) -> None:
        parser.add_argument(
            flag,
            type=_named,
            action="append",
            default=[],
            metavar=f"NAME={value}",
            help=help,
            required=required,
        )

    def number(flag: str, default: int, help: str) -> None:
        parser.add_argument(flag, type=positive_int, metavar="N", help=f"{help} (default: {default})")

    parser.add_argument("-o", "--output", type=Path, metavar="DIR", required=True, help="the folder to write")
    repeatable("--task", "SOURCE", "add a corpus, with its own splits, to a task", required=True)
    repeatable("--dev", "SOURCE", "add to the task's dev split")
    repeatable("--test", "SOURCE", "add to the task's test split")
    repeatable("--tag", "TAG", "set the task's tag (default: amr for graphs, else the task's name)")
    add_scheme(parser, "paper, or that of --vocab-from")
    number("--vocab-size", _VOCAB_SIZE, "the most subwords to learn")
    number("--vocab-sample", _VOCAB_SAMPLE, "the most pairs of each task to learn them from")
    parser.add_argument(
        "--whole-roles",
        action="store_true",
        help="make a role and its bracket one subword, for shorter targets",
    )
    parser.add_argument(
        "--vocab-from",
        metavar="NAME",
        help="keep the subwords and tags of this data folder, model or imported BART, to fine-tune",
    )
    parser.add_argument(
        "--bert", metavar="NAME", help="split sentences into the subwords of this Hugging Face encoder"
    )
    for flag, help in (
        ("--filter", "leave out this translation task's long and unbalanced training pairs"),
        ("--reverse", "turn this task round, so that it writes each graph's sentence"),
    ):
        parser.add_argument(
            flag,
            type=lambda name: name.strip().lower(),
            action="append",
            default=[],
            metavar="NAME",
            help=help,
        )
    number("--max-length", _MAX_LENGTH, "leave out training examples with more subwords, or UCCA tokens")
    parser.add_argument(
        "--keep-overlap", action="store_true", help="keep training sentences that also occur in dev or test"
    )
    parser.add_argument(
        "--t-as-d", action="store_true", help="UCCA: replace category T by D, as SemEval-2019 did"
    )
    parser.add_argument(
        "--span-parser", action="store_true", help="prepare constituency trees for `--task ucca`, as if UCCA"
    )
    add_discontinuity(parser)
    repeatable("--vectors", "FILE", "UCCA: a language's pre-trained word vectors, as .vec")
    number("--max-vectors", _MAX_VECTORS, "UCCA: the most distinct vectors to keep from the top of that file")
    parser.add_argument(
        "--subwords",
        metavar="NAME",
        help="UCCA: take subwords and their embeddings from this encoder, such as XLM-R",
    )
    repeatable(
        "--features", "FILE", "UCCA: a language's token features, from a CoNLL-U file or from `stanza`"
    )
    add_mirror(parser)


def run(args: argparse.Namespace) -> None:
    from fairseq_amr.corpora.sources import as_split, scan_source
    from fairseq_amr.corpora.ucca.constituents import tree_graphs

    named = {flag: dict(getattr(args, flag)) for flag in ("dev", "test", "tag", "vectors", "features")}
    named |= {flag: dict.fromkeys(getattr(args, flag)) for flag in ("filter", "reverse")}
    for flag, names in named.items():
        if unknown := names.keys() - dict(args.task).keys():
            raise InputError(f"--{flag} names task {min(unknown)}, but no --task does")
    _check_guidelines(args.task)
    settings = _settings(args)
    sources = [(name, scan_source(source, args.mirror)) for name, source in args.task]
    for split in "dev", "test":
        for name, source in getattr(args, split):
            sources.append((name, as_split(scan_source(source, args.mirror), split, source)))
    if args.span_parser:
        sources = [(name, tree_graphs(examples, n)) for n, (name, examples) in enumerate(sources, 1)]
    name, examples = sources[0]
    opening = list(itertools.islice(examples, 1))
    sources[0] = name, itertools.chain(opening, examples)
    is_ucca = any(isinstance(example.target, Graph) for example in opening)
    for flag in _AMR_FLAGS if is_ucca else _UCCA_FLAGS:
        if getattr(args, flag.replace("-", "_")):
            raise InputError(f"--{flag} {'does not apply' if is_ucca else 'applies only'} to UCCA corpora")
    if is_ucca:
        from fairseq_amr.prepare.ucca import prepare_ucca

        prepare_ucca(sources, _ucca_settings(args), args.output)
    else:
        from fairseq_amr.plugin.seq2seq.binary import binary_writer
        from fairseq_amr.prepare.amr import prepare

        prepare(sources, settings, args.output, binary_writer)


def _check_guidelines(tasks: Iterable[tuple[str, str]]) -> None:
    """Refuse a task that mixes annotation guidelines, as a model would choose between them by topic."""
    from fairseq_amr.corpora import catalogue

    first_of: dict[str, catalogue.Corpus] = {}
    for name, source in tasks:
        if (corpus := catalogue.find(source.strip())) and corpus.guidelines:
            first = first_of.setdefault(name, corpus)
            if first.guidelines != corpus.guidelines:
                raise InputError(
                    f"task {name} mixes {first.name} and {corpus.name}, which follow different guidelines; "
                    "give each a task of its own, and train with --language-embedding"
                )


def _ucca_settings(args: argparse.Namespace) -> "UccaSettings":
    from fairseq_amr.prepare.ucca import UccaSettings

    for flag in "vectors", "features":
        if len(dict(getattr(args, flag))) < len(getattr(args, flag)):
            raise InputError(f"--{flag} takes one source for each language")
    if args.vectors and (missing := dict(args.task).keys() - dict(args.vectors).keys()):
        raise InputError(f"give --vectors for every language or for none; {min(missing)} has none")
    return UccaSettings(
        t_as_d=args.t_as_d,
        lossless=args.discontinuity == "lossless",
        vectors=dict(args.vectors),
        max_vectors=args.max_vectors or _MAX_VECTORS,
        subwords=args.subwords,
        features=dict(args.features),
        max_length=args.max_length or _MAX_LENGTH,
        keep_overlap=args.keep_overlap,
    )


def _settings(args: argparse.Namespace) -> "Settings":
    from fairseq_amr.prepare.amr import Settings
    from fairseq_amr.prepare.data_folder import DataFolder
    from fairseq_amr.runtime.model_folder import MODEL_FORMAT, AmrModel, bart_vocabulary, is_bart_folder
    from fairseq_amr.runtime.model_names import model_folder

    for flag in "vocab-size", "vocab-sample", "whole-roles":
        if args.vocab_from and getattr(args, flag.replace("-", "_")):
            raise InputError(f"--vocab-from keeps the subwords that it finds, so leave out --{flag}")
    if (args.vocab_size or 0) > _MAX_VOCAB_SIZE:
        raise InputError(f"--vocab-size can be at most {_MAX_VOCAB_SIZE:,}")
    earlier: DataFolder | AmrModel | None = None
    vocabulary = None
    known: frozenset[str] = frozenset()
    if args.vocab_from and is_bart_folder(folder := model_folder(args.vocab_from)):
        vocabulary = bart_vocabulary(folder)
    elif args.vocab_from:
        earlier = AmrModel.load(folder) if (folder / MODEL_FORMAT.file_name).exists() else DataFolder(folder)
        vocabulary = earlier.vocabulary
        known = (
            earlier.sentences if isinstance(earlier, AmrModel) else earlier.digests(earlier.tasks.values())
        )
    if args.reverse and (args.bert or (vocabulary and vocabulary.bert)):
        raise InputError("--reverse needs the same subwords on both sides, so not BERT's")
    if args.bert and vocabulary and vocabulary.imported:
        raise InputError("an imported parser keeps its own subwords, so leave out --bert", args.vocab_from)
    if earlier and args.scheme not in (None, earlier.scheme):
        raise InputError(f"its subwords were learnt for the {earlier.scheme} scheme", args.vocab_from)
    tags = {name: tag.lower() for name, tag in args.tag}
    for tag in tags.values():
        if not NAME.fullmatch(tag):
            raise InputError(f"the tag {tag!r} is not {NAME_RULE}")
    return Settings(
        scheme=earlier.scheme if earlier else args.scheme or "paper",
        tags=tags,
        vocabulary=vocabulary,
        vocab_size=args.vocab_size or _VOCAB_SIZE,
        vocab_sample=args.vocab_sample or _VOCAB_SAMPLE,
        whole_roles=args.whole_roles,
        filtered=args.filter,
        reversed=args.reverse,
        bert=args.bert,
        wiki=earlier.wiki if isinstance(earlier, AmrModel) else {},
        frames=earlier.frames if earlier else frozenset(),
        earlier=args.vocab_from,
        known=known,
        max_length=args.max_length or _MAX_LENGTH,
        keep_overlap=args.keep_overlap,
    )


def _named(text: str) -> tuple[str, str]:
    name, _, value = (part.strip() for part in text.partition("="))
    if not NAME.fullmatch(name.lower()) or not value:
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=VALUE, where NAME is {NAME_RULE}")
    return name.lower(), value
