"""The part of a pre-trained encoder's unigram subwords that a corpus needs, and their embeddings."""

import json
import math
from collections.abc import Iterable, Mapping
from functools import lru_cache

import numpy as np

from fairseq_amr.errors import InputError
from fairseq_amr.text.hub import from_pretrained
from fairseq_amr.text.subwords import WORD_START

_UNKNOWN = "<unk>"
_CACHED_WORDS = 1 << 16


class Unigram:
    """Split words into their likeliest subwords. ``scores`` are log probabilities, and id 0 is unknown."""

    def __init__(self, scores: Mapping[str, float]) -> None:
        from tokenizers import models

        self.scores = dict(scores)
        self._model = models.Unigram([(_UNKNOWN, 0.0), *self.scores.items()], 0)
        self.ids = lru_cache(_CACHED_WORDS)(self._ids)

    def __len__(self) -> int:
        return len(self.scores) + 1

    def __reduce__(self) -> tuple[type, tuple[dict[str, float]]]:
        return Unigram, (self.scores,)

    def truecased(self, word: str) -> str:
        """Return whichever of a word's lower-case, capitalised and given forms has the likeliest subwords."""
        forms = (word.lower(), word.capitalize(), word) if word.isalpha() else (word.lower(),)
        return max(forms, key=self._log_probability)

    def _log_probability(self, word: str) -> float:
        subwords = self._model.tokenize(WORD_START + word)
        return sum(self.scores.get(subword.value, -math.inf) for subword in subwords)

    def _ids(self, word: str) -> list[int]:
        return [subword.id for subword in self._model.tokenize(WORD_START + word)]


def pretrained_subwords(name: str, words: Iterable[str]) -> tuple[Unigram, np.ndarray]:
    """Return the encoder's subwords and characters that ``words`` have, and their scaled embeddings."""
    tokenizer = from_pretrained("AutoTokenizer", name)
    model = json.loads(tokenizer.backend_tokenizer.to_str())["model"]
    if model["type"] != "Unigram":
        raise InputError(f"--subwords needs unigram subwords, as XLM-R has; these are {model['type']}", name)
    special, distinct = set(tokenizer.all_special_tokens), set(words)
    whole = Unigram({piece: round(score, 2) for piece, score in model["vocab"] if piece not in special})
    used, characters = {id for word in distinct for id in whole.ids(word)}, set(WORD_START).union(*distinct)
    kept = {
        piece: score
        for id, (piece, score) in enumerate(whole.scores.items(), 1)
        if id in used or piece in characters
    }
    table = from_pretrained("AutoModel", name, use_safetensors=True).get_input_embeddings().weight
    rows = (
        table[[tokenizer.unk_token_id, *tokenizer.convert_tokens_to_ids(list(kept))]].detach().float().numpy()
    )
    rows -= rows.mean(0)
    return Unigram(kept), (rows / rows.std(1, keepdims=True).clip(1e-6)).astype(np.float16)
