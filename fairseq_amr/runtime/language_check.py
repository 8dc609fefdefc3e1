"""Warn once if the input is plainly in a language that the model does not read, and name one that does."""

import logging
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from pathlib import Path

from fairseq_amr.corpora.languages import CORPUS_LANGUAGES, language_code
from fairseq_amr.runtime.model_folder import MODEL_FORMAT, AmrModel, starters
from fairseq_amr.text.language_id import Language, plain_language, vocabulary_languages
from fairseq_amr.text.subwords import WORD_START
from fairseq_amr.ucca.vocabulary import UccaVocabulary
from fairseq_amr.windows import WINDOW_SIZE

logger = logging.getLogger(__name__)


class LanguageCheck:
    """Judge the first window of sentences that a parser is given, at once or over several calls.

    ``advice`` says what to do about text in a language, or gives None if the model may read it.
    """

    def __init__(self, advice: Callable[[Language], str | None], expected: str | None) -> None:
        self._advice, self._expected = cache(advice), expected
        self._lines_left = WINDOW_SIZE

    def look_at(self, lines: Sequence[str]) -> None:
        if self._lines_left <= 0:
            return
        self._lines_left -= len(lines)
        if (found := plain_language(lines, self._expected)) and (advice := self._advice(found)):
            self._lines_left = 0
            message = "the input looks like %s, but the model expects another language; %s"
            logger.warning(message, found.name, advice)


def amr_language_check(folders: Sequence[Path], models: Sequence[AmrModel]) -> LanguageCheck:
    """An AMR model records no language. A starter's name gives it, and another's subwords may."""
    manifests = [(folder / MODEL_FORMAT.file_name).read_bytes() for folder in folders]

    def advice(found: Language) -> str | None:
        # Every model has English subwords, since the concepts are English.
        if found.code == "en" or any(map(partial(_may_read, found), manifests, models)):
            return None
        return _starter_advice("AMR", found)

    return LanguageCheck(advice, "en")


def ucca_language_check(
    vocabulary: UccaVocabulary, chosen: str, spell: Callable[[str], str]
) -> LanguageCheck:
    """A UCCA model's languages are tasks, whose names may be anything. Its words then tell what it reads."""
    expected = code if (code := language_code(chosen)) in CORPUS_LANGUAGES else None

    def advice(found: Language) -> str | None:
        fitting = _fitting(vocabulary.languages, found)
        if _is_name_of(chosen, found) or (not expected and may_be_chosen(found, fitting)):
            return None
        return f"use {spell('language')} {fitting}" if fitting else _starter_advice("UCCA", found)

    def may_be_chosen(found: Language, fitting: str | None) -> bool:
        known = vocabulary_languages(vocabulary.words.entries)
        # The task `it` is Italian only if the model has Italian words. It may be about computers.
        return chosen not in known if fitting else not known or found.code in known

    return LanguageCheck(advice, expected)


def _may_read(found: Language, manifest: bytes, model: AmrModel) -> bool:
    for name, starter in starters().items():
        if (starter / MODEL_FORMAT.file_name).read_bytes() == manifest:
            return name.endswith(f"-{found.code}")
    vocabulary = model.vocabulary
    # Subwords that came with BART or BERT do not show what the model was tuned on.
    if vocabulary.opens_sources or vocabulary.imported or vocabulary.bert:
        return True
    known = vocabulary_languages([piece.lstrip(WORD_START) for piece in vocabulary.subwords.pieces])
    return not known or found.code in known


def _starter_advice(formalism: str, found: Language) -> str:
    name = f"{formalism.lower()}-{found.code}"
    return (
        f"use the model {name}" if name in starters() else f"no bundled {formalism} model reads {found.name}"
    )


def _fitting(tasks: Iterable[str], language: Language) -> str | None:
    """Return the task that is named after the language, preferring ``de`` to ``de-opening``."""
    return min((task for task in tasks if _is_name_of(task, language)), key=len, default=None)


def _is_name_of(task: str, language: Language) -> bool:
    return language_code(task).partition("-")[0] in (language.code, language.name.lower())
