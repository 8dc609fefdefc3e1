"""The language that the name of a task stands for."""

from fairseq_amr.ucca.formats.storage import is_name_of

CORPUS_LANGUAGES = {"en": "English", "de": "German", "fr": "French"}


def language_code(name: str) -> str:
    """Return ``de`` for ``german``, ``deu`` or ``de-opening``, and a name such as ``reviews`` unchanged."""
    codes = (code for code, language in CORPUS_LANGUAGES.items() if is_name_of(name.lower(), language))
    return next(codes, name)
