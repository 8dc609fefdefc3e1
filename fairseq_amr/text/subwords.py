"""SentencePiece BPE that gives back exactly the text that it was given."""

import io
import re
from collections.abc import Iterable, Sequence

import sentencepiece

from fairseq_amr.errors import InputError

# The order of fairseq's Dictionary, so that a piece has one id in both.
BOS, PAD, EOS, UNK = range(4)
WORD_START = "▁"
NEVER_IN_A_PIECE = re.compile(r"[\s\0-\x1f\ufeff▁]")

_ENDS_A_LINE = re.compile("[\0\n\r]")


class Subwords:
    def __init__(self, model: bytes) -> None:
        self.model = model
        self._processor = sentencepiece.SentencePieceProcessor(model_proto=model)
        self.pieces: list[str] = self._processor.id_to_piece(list(range(len(self._processor))))
        self._literal_word_start = [self._processor[f"<0x{byte:02X}>"] for byte in WORD_START.encode()]

    @classmethod
    def train(cls, lines: Iterable[str], size: int, symbols: Sequence[str] = ()) -> "Subwords":
        """Learn up to ``size`` pieces. Each of ``symbols`` is one piece, and part of no other."""
        model = io.BytesIO()
        try:
            sentencepiece.SentencePieceTrainer.train(
                # fairseq's dictionary and output are split at white space, so rare spaces go as bytes.
                sentence_iterator=(" " + NEVER_IN_A_PIECE.sub(" ", line) for line in lines),
                model_writer=model,
                model_type="bpe",
                vocab_size=size,
                hard_vocab_limit=False,
                user_defined_symbols=[symbol.replace(" ", WORD_START) for symbol in symbols],
                normalization_rule_name="identity",
                remove_extra_whitespaces=False,
                add_dummy_prefix=False,
                byte_fallback=True,
                max_sentence_length=16_384,
                bos_id=BOS,
                pad_id=PAD,
                eos_id=EOS,
                unk_id=UNK,
                minloglevel=2,
            )
        except RuntimeError as error:
            needed = re.search(r"smaller than required_chars\. \d+ vs (\d+)", str(error))
            advice = f"this text needs --vocab-size {needed[1]} or more" if needed else error
            raise InputError(f"cannot learn {size} subwords: {advice}") from error
        return cls(model.getvalue())

    def piece_bytes(self) -> dict[int, bytes]:
        """Return the UTF-8 bytes of each id that stands for text."""
        texts = {}
        for id, piece in enumerate(self.pieces[UNK + 1 :], UNK + 1):
            is_byte = self._processor.is_byte(id)
            texts[id] = bytes.fromhex(piece[3:5]) if is_byte else piece.replace(WORD_START, " ").encode()
        return texts

    def encode(self, text: str) -> list[int]:
        return self.encode_part(" " + text) if text else []

    def encode_part(self, text: str) -> list[int]:
        """Encode text that may start inside a word."""
        # SentencePiece would take its own marker for a space.
        first, *others = text.split(WORD_START)
        ids: list[int] = self._processor.encode(first)
        for part in others:
            ids += self._literal_word_start + self._processor.encode(part)
        return ids

    def decode(self, ids: Iterable[int]) -> str:
        """Decode ids to one line of text, skipping padding, tags and other special ids."""
        text = self._processor.decode([index for index in ids if UNK < index < len(self.pieces)])
        return one_line(text)


def one_line(decoded: str) -> str:
    return _ENDS_A_LINE.sub(" ", decoded.removeprefix(" "))
