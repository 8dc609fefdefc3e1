"""Figures placed one below another on a single sheet, for the formats that have no layout of their own."""

import textwrap
from dataclasses import dataclass, field

from fairseq_amr.drawing.figures import Figure
from fairseq_amr.drawing.headings import SIDES, Numbered, heading
from fairseq_amr.drawing.layout import Layout, arrange, fit_side_by_side
from fairseq_amr.drawing.svg import MARGIN
from fairseq_amr.drawing.text_metrics import LABEL_SIZE, SMALL_SIZE, full_width
from fairseq_amr.errors import InputError

# The side is the most that PDF readers must accept. The area keeps a PNG's pixels within 256 MB.
MAX_SIDE = 14_400
MAX_AREA = 16_000_000

_GAP = 24
_HEADING_COLUMNS = 90


@dataclass(frozen=True)
class Line:
    text: str
    size: int
    is_bold: bool = False

    @property
    def width(self) -> float:
        return full_width(self.text, self.size) * (1.1 if self.is_bold else 1)

    @property
    def height(self) -> float:
        return 1.4 * self.size


@dataclass
class Sheet:
    """Pictures and lines of text, each with its top left corner. Sizes are in points."""

    width: float = 2 * MARGIN
    height: float = 2 * MARGIN
    items: list[tuple[float, float, Layout | Line]] = field(default_factory=list)

    @property
    def bottom(self) -> float:
        return self.height - MARGIN

    def add(self, item: Layout | Line, x: float, y: float) -> None:
        self.items.append((x, y, item))
        self.width = max(self.width, x + item.width + MARGIN)
        self.height = max(self.height, y + item.height + MARGIN)


def sheet_of(figures: Numbered, where: str) -> Sheet:
    """Place the figures. A file's only graph is the bare picture, and all others have a heading."""
    sheet = Sheet()
    for number, figure in figures:
        if len(figures) > 1 or len(figure.diagrams) > 1:
            _add_heading(sheet, number, figure)
        _add_pictures(sheet, arrange(figure.diagrams) if figure.diagrams else [])
        if max(sheet.width, sheet.height) > MAX_SIDE or sheet.width * sheet.height > MAX_AREA:
            raise InputError(
                f"graph {number} takes the picture past {MAX_SIDE:,} points a side or {MAX_AREA:,} in area; "
                "draw fewer graphs, or write .html",
                where,
            )
    return sheet


def _add_heading(sheet: Sheet, number: int, figure: Figure) -> None:
    sheet.height += _GAP if sheet.items else 0
    styles = (LABEL_SIZE, True), (LABEL_SIZE, False), (SMALL_SIZE, False)
    for text, style in zip(heading(number, figure), styles, strict=True):
        for line in textwrap.wrap(text, _HEADING_COLUMNS):
            sheet.add(Line(line, *style), MARGIN, sheet.bottom)


def _add_pictures(sheet: Sheet, layouts: list[Layout]) -> None:
    x, top = float(MARGIN), sheet.bottom
    for side, layout in zip(SIDES, layouts, strict=False):
        y = top if fit_side_by_side(layouts) else sheet.bottom
        caption = Line(side, SMALL_SIZE, is_bold=True)
        if len(layouts) > 1:
            sheet.add(caption, x, y + MARGIN)
            y += MARGIN + caption.height
        sheet.add(layout, x, y + MARGIN if sheet.items else y)
        if fit_side_by_side(layouts):
            x += max(layout.width, caption.width) + 2 * _GAP
