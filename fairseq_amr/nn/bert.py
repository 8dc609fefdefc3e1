"""Compute a frozen Hugging Face encoder's last layers for each word, in sentences of any length."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import torch

from fairseq_amr.errors import InputError
from fairseq_amr.text.hub import from_pretrained, weights_digest

LAYERS = 4

_MAX_POSITIONS = 512
_POSITIONS_PER_BATCH = 4096


class Bert:
    layers = LAYERS
    _word_subwords = slice(None)

    def __init__(self, name: str, device: torch.device) -> None:
        self.name, self.digest = name, weights_digest(name)
        self.identity = name + self.digest
        self.device = device
        self.config = config = from_pretrained("AutoConfig", name)
        if config.num_hidden_layers < LAYERS or config.is_encoder_decoder:
            raise InputError(f"--bert needs an encoder such as BERT, with at least {LAYERS} layers", name)
        self.width: int = config.hidden_size
        # Two positions go to the special tokens, and RoBERTa sets two more aside.
        self._window = min(config.max_position_embeddings - 2, _MAX_POSITIONS) - 2

    def __call__(self, sentences: Sequence[Sequence[str]]) -> list[torch.Tensor]:
        """Return words x layers x width in fp16 for each sentence, from each word's first subword."""
        subwords = [self._subwords(words) for words in sentences]
        states = self.subword_states([ids for ids, _ in subwords])
        return [own[firsts] for own, (_, firsts) in zip(states, subwords, strict=True)]

    def row_count(self, words: Sequence[str]) -> int:
        """Return the number of rows that a call gives for this sentence."""
        return len(words)

    def subword_states(self, sentences: Sequence[Sequence[int]]) -> list[torch.Tensor]:
        return [states[1:-1] for states in self.framed_states(sentences)]

    def framed_states(self, sentences: Sequence[Sequence[int]]) -> list[torch.Tensor]:
        """Return the states of each sentence's subwords and of the special token at each end."""
        windows = [(n, start) for n, ids in enumerate(sentences) for start in self._starts(len(ids))]
        windows.sort(key=lambda window: -len(sentences[window[0]]))
        states = [torch.zeros(len(ids) + 2, self.layers, self.width, dtype=torch.half) for ids in sentences]
        done = 0
        while done < len(windows):
            longest = min(len(sentences[windows[done][0]]), self._window)
            batch = windows[done : done + _POSITIONS_PER_BATCH // longest]
            rows = [sentences[number][start : start + self._window] for number, start in batch]
            for (number, start), row, encoded in zip(batch, rows, self._encode(rows), strict=True):
                # A later window replaces an earlier one only where it has enough context on the left.
                skip, end = self._window // 4 + 1 if start else 0, len(row) + 2
                states[number][start + skip : start + end] = encoded[skip:end]
            done += len(batch)
        return states

    def _starts(self, length: int) -> range:
        step = self._window // 2
        return range(0, max(length - self._window, 0) + step, step) if length else range(0)

    def _subwords(self, words: Sequence[str]) -> tuple[list[int], list[int]]:
        """Return the sentence's subwords, and the position of each word's first."""
        ids: list[int] = []
        firsts = []
        spaced = [f" {word}" for word in words]
        options = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
        for pieces in self._tokenizer(spaced, **options)["input_ids"] if words else []:
            firsts.append(len(ids))
            ids += pieces[self._word_subwords] or [self._tokenizer.unk_token_id]
        return ids, firsts

    @torch.no_grad()
    def _encode(self, rows: list[Sequence[int]]) -> torch.Tensor:
        first, last = self._tokenizer.cls_token_id, self._tokenizer.sep_token_id
        framed = [torch.tensor([first, *row, last]) for row in rows]
        ids = torch.nn.utils.rnn.pad_sequence(framed, True, self._tokenizer.pad_token_id)
        mask = torch.arange(ids.size(1)) < torch.tensor([[len(row)] for row in framed])
        return self._states(ids.to(self.device), mask.to(self.device)).half().cpu()

    def _states(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        output = self._model.to(self.device)(ids, mask, output_hidden_states=True)
        return torch.stack(output.hidden_states[-LAYERS:], dim=2)

    @cached_property
    def _tokenizer(self) -> Any:
        return from_pretrained("AutoTokenizer", self.name)

    @cached_property
    def _model(self) -> Any:
        return from_pretrained("AutoModel", self.name, use_safetensors=True).eval()
