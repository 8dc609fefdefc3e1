"""Stanza, for sentences that are already split into words."""

from collections.abc import Sequence
from typing import Any

from fairseq_amr.errors import InputError
from fairseq_amr.text.trees import Constituent, escaped

STANZA = "stanza"


class StanzaPipeline:
    def __init__(self, language: str, processors: str, cpu: bool = False) -> None:
        try:
            import stanza
        except ImportError as error:
            raise InputError("Stanza is not installed; install the extra `stanza`") from error
        try:
            self._pipeline = stanza.Pipeline(
                language,
                processors=f"tokenize,{processors}",
                tokenize_pretokenized=True,
                use_gpu=not cpu,
                # By default it needs the network at every start, which a cluster's nodes often lack.
                download_method="reuse_resources",
            )
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError(f"Stanza could not load its models for {language}: {error}") from error

    def __call__(self, sentences: Sequence[list[str]]) -> list[Any]:
        return list(self._pipeline(list(sentences)).sentences)


class StanzaParser:
    """English constituency trees."""

    def __init__(self, cpu: bool) -> None:
        self._pipeline = StanzaPipeline("en", "pos,constituency", cpu)

    def __call__(self, sentences: Sequence[list[str]]) -> list[Constituent]:
        return [_constituent(sentence.constituency) for sentence in self._pipeline(sentences)]


def _constituent(tree: Any) -> Constituent:
    children = [_constituent(child) if child.children else escaped(child.label) for child in tree.children]
    return Constituent(escaped(tree.label), children)
