"""Read a byte-level BPE from either of the forms in which ``transformers`` saves one."""

from typing import NamedTuple

from tokenizers.pre_tokenizers import ByteLevel

from fairseq_amr.errors import InputError
from fairseq_amr.importing.sources import Source
from fairseq_amr.text.bart_subwords import SPECIALS


class Bpe(NamedTuple):
    """``tokens`` are in order of id. ``added`` are those that are neither a byte nor merged from bytes."""

    tokens: list[str]
    merges: list[str]
    added: set[str]


def has_tokenizer(source: Source) -> bool:
    return source.has("tokenizer.json") or (source.has("vocab.json") and source.has("merges.txt"))


def read_bpe(source: Source) -> Bpe:
    if not has_tokenizer(source):
        raise InputError("has neither tokenizer.json nor vocab.json with merges.txt", source.name)
    try:
        ids, merges = _ids_and_merges(source)
        tokens = sorted(ids, key=lambda token: ids[token])
        merged = {merge.replace(" ", "") for merge in merges}
        is_barts = (
            [ids[token] for token in tokens] == list(range(len(tokens)))
            and tuple(tokens[: len(SPECIALS)]) == SPECIALS
            and {*ByteLevel.alphabet(), *merged, *" ".join(merges).split(" ")} <= ids.keys()
            and all(merge.count(" ") == 1 for merge in merges)
            and all(token.split() == [token] for token in tokens)
        )
    except (KeyError, TypeError, ValueError, AttributeError):
        is_barts = False
    if not is_barts:
        raise InputError("its tokeniser is damaged, or is not BART's kind, a byte-level BPE", source.name)
    return Bpe(tokens, merges, ids.keys() - merged - set(ByteLevel.alphabet()))


def _ids_and_merges(source: Source) -> tuple[dict[str, int], list[str]]:
    # AMRBART's tokeniser reads only these files.
    if source.has("vocab.json") and source.has("merges.txt"):
        lines = source.read("merges.txt").decode("utf-8-sig").splitlines()
        merges = [line for line in lines if line and not line.startswith("#version")]
        return source.json("vocab.json") | source.json("added_tokens.json"), merges
    whole = source.json("tokenizer.json")
    added = {token["content"]: token["id"] for token in whole["added_tokens"]}
    merges = [merge if isinstance(merge, str) else " ".join(merge) for merge in whole["model"]["merges"]]
    return whole["model"]["vocab"] | added, merges
