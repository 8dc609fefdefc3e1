"""BART's byte-level BPE, rewritten as a SentencePiece model, so that its models are stored like any other.

Both merge the pair of lowest rank first, so both split a word alike. docs/training.md gives the exceptions.
"""

import json
import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from fairseq_amr.errors import InputError
from fairseq_amr.text.subwords import BOS, EOS, NEVER_IN_A_PIECE, PAD, UNK, WORD_START, Subwords

logger = logging.getLogger(__name__)

SPECIALS = "<s>", "<pad>", "</s>", "<unk>"
_BYTES = [f"<0x{byte:02X}>" for byte in range(256)]


class BartSubwords:
    """BART's subwords, read from its ``transformers`` tokeniser."""

    def __init__(self, tokenizer: Any, where: object) -> None:
        bpe = json.loads(tokenizer.backend_tokenizer.to_str())["model"] if tokenizer.is_fast else {}
        byte_of = _byte_alphabet()
        if bpe.get("type") != "BPE" or not {*SPECIALS, *byte_of} <= bpe["vocab"].keys():
            raise InputError("does not have BART's kind of tokeniser, a byte-level BPE", where)
        ids: dict[str, int] = bpe["vocab"]
        if added := tokenizer.get_added_vocab().keys() - ids.keys() - {"<mask>"}:
            logger.warning("%s: left out %d added tokens, such as %s", where, len(added), min(added))
        self._bart_ids = {name: ids[name] for name in SPECIALS}
        self._bart_ids |= {_BYTES[byte]: ids[letter] for letter, byte in byte_of.items()}
        # Each ordinary piece, in order of rank, with the pieces that it is merged from.
        self._parts: dict[str, list[str]] = {}
        merges = (merge.split(" ") if isinstance(merge, str) else merge for merge in bpe["merges"])
        for parts in [*([letter] for letter in byte_of), *merges]:
            if piece := _piece("".join(parts), byte_of):
                self._bart_ids[piece] = ids["".join(parts)]
                self._parts[piece] = [
                    own for part in parts if (own := _piece(part, byte_of)) not in ("", piece)
                ]
        self._whole = _model(list(self._parts), [])

    def extended(self, symbols: Sequence[str], size: int | None, texts: Iterable[str]) -> Subwords:
        """Add ``symbols`` and trim to ``size`` pieces, keeping those in ``texts``, then the commonest."""
        wanted = (symbol.replace(" ", WORD_START) for symbol in dict.fromkeys(symbols))
        added = [piece for piece in wanted if piece not in self._parts]
        untrimmed = _model(list(self._parts), added)
        if size is None:
            return untrimmed
        fixed = len(untrimmed.pieces) - sum(map(bool, self._parts.values()))
        if size < fixed:
            raise InputError(
                f"--vocab-size must be at least {fixed:,}, for the characters and the AMR symbols"
            )
        uses = Counter(untrimmed.pieces[id] for text in texts for id in untrimmed.encode(text))
        # A piece can be reached only through its parts, so they are used at least as often.
        for piece, parts in reversed(self._parts.items()):
            uses.update(dict.fromkeys(parts, uses[piece]))
        merged = sorted(
            (piece for piece, parts in self._parts.items() if parts), key=lambda piece: -uses[piece]
        )
        dropped = set(merged[size - fixed :])
        return _model([piece for piece in self._parts if piece not in dropped], added)

    def bart_ids(self, piece: str) -> list[int]:
        """Return BART's id for one of its own pieces, or its ids for the text of any other."""
        if piece in self._bart_ids:
            return [self._bart_ids[piece]]
        text = piece.replace(WORD_START, " ")
        return [self._bart_ids[self._whole.pieces[id]] for id in self._whole.encode_part(text)]


def _byte_alphabet() -> dict[str, int]:
    """Map GPT-2's characters to bytes. Unprintable bytes are the characters from 256 on, in order."""
    from tokenizers.pre_tokenizers import ByteLevel

    letters = sorted(ByteLevel.alphabet())
    printable = [ord(letter) for letter in letters if ord(letter) < len(_BYTES)]
    return dict(zip(letters, [*printable, *sorted(set(range(len(_BYTES))) - set(printable))], strict=True))


def _piece(token: str, byte_of: dict[str, int]) -> str:
    """Convert a token to a piece, or to "" if it splits a character or has inner white space."""
    try:
        text = bytes(byte_of[letter] for letter in token).decode()
    except UnicodeDecodeError:
        return ""
    return "" if NEVER_IN_A_PIECE.search(text.removeprefix(" ")) else text.replace(" ", WORD_START)


def _model(ranked: list[str], symbols: list[str]) -> Subwords:
    try:
        from sentencepiece import sentencepiece_model_pb2
    except ImportError as error:
        raise InputError("importing BART needs protobuf; install the extra `bart`") from error
    schema: Any = sentencepiece_model_pb2
    model = schema.ModelProto(
        trainer_spec={
            "model_type": "BPE",
            "byte_fallback": True,
            **{"bos_id": BOS, "pad_id": PAD, "eos_id": EOS, "unk_id": UNK},
        },
        normalizer_spec={"name": "identity", "add_dummy_prefix": False, "remove_extra_whitespaces": False},
    )
    kinds = {"CONTROL": SPECIALS[:UNK], "UNKNOWN": SPECIALS[UNK:], "USER_DEFINED": symbols, "BYTE": _BYTES}
    for kind, pieces in kinds.items():
        for piece in pieces:
            model.pieces.add(piece=piece, type=kind)
    for rank, piece in enumerate(ranked):
        model.pieces.add(piece=piece, score=-rank)
    return Subwords(model.SerializeToString())
