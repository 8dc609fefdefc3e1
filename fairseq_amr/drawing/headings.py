"""The text that stands above a figure."""

from collections.abc import Sequence

from fairseq_amr.drawing.figures import Figure

SIDES = ("Gold", "Predicted")

# Each figure with its place in the file, from 1, which it keeps when the figures are sorted.
Numbered = Sequence[tuple[int, Figure]]


def heading(number: int, figure: Figure) -> tuple[str, str, str]:
    """Return the figure's name, its sentence and its notes."""
    sentence = next(filter(None, (diagram.sentence for diagram in figure.diagrams)), "")
    return figure.id or f"Graph {number}", sentence, " · ".join(figure.notes)
