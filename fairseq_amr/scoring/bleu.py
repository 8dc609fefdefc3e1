"""Scores for text written from graphs."""

from collections.abc import Iterator, Sequence

from sacrebleu.metrics import BLEU, CHRF


def bleu_metric() -> BLEU:
    # Without `force`, sacreBLEU warns of tokenised text, which AMR corpora often hold.
    return BLEU(force=True)


def bleu_and_chrf(written: Sequence[str], references: Sequence[str]) -> Iterator[str]:
    """Yield corpus BLEU and chrF++, each as sacreBLEU's line with its signature."""
    for metric in bleu_metric(), CHRF(word_order=2):
        yield metric.corpus_score(written, [references]).format(signature=str(metric.get_signature()))
