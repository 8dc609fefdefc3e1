"""Figures as one HTML page that has no script and loads nothing."""

from collections.abc import Iterator
from html import escape

from tqdm import tqdm

from fairseq_amr.drawing.figures import Figure
from fairseq_amr.drawing.headings import SIDES, Numbered, heading
from fairseq_amr.drawing.layout import DIFFERENCE_SIGN, arrange
from fairseq_amr.drawing.svg import picture
from fairseq_amr.drawing.text_metrics import FONTS, printable

_STYLE = f"""
body {{ margin: 1.5rem; font: 16px/1.4 {FONTS}; color: #1b1f24; background: white; overflow-wrap: anywhere }}
h1 {{ margin: 0; font-size: 1.3rem }}
h2 {{ margin: 0; font-size: 1rem }}
p {{ margin: .3rem 0; max-width: 70rem }}
section {{ margin-top: 1rem; padding-top: 1rem; border-top: 1px solid #d0d7de }}
.note, figcaption {{ font-size: .9rem; color: #57606a }}
.pictures {{ display: flex; flex-wrap: wrap; gap: .5rem 2rem; align-items: flex-start }}
figure {{ margin: 0; max-width: 100%; overflow-x: auto }}
figcaption {{ font-weight: bold; border-bottom: 1px dotted #8c959f }}
@media print {{ section {{ break-inside: avoid }} svg {{ max-width: 100%; height: auto }} }}
"""
_KEY = {
    "reentrant": "A dashed edge is re-entrant.",
    "remote": "A dashed edge is remote.",
    "linkage": "A dotted edge belongs to a linkage.",
}


def page(title: str, figures: Numbered, signature: str = "") -> Iterator[str]:
    """Yield the page in pieces, laying out each figure only when it is reached."""
    kinds = {edge.kind for _, figure in figures for diagram in figure.diagrams for edge in diagram.edges}
    key = [text for kind, text in _KEY.items() if kind in kinds]
    if any(len(figure.diagrams) > 1 for _, figure in figures):
        key.append(f"{DIFFERENCE_SIGN}and a thick red line mark what has no match in the other graph.")
    if signature:
        key.append(f"Signature: {_text(signature)}")
    yield (
        '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; """
        """style-src 'unsafe-inline'">\n"""
        f"<title>{_text(title)}</title>\n<style>{_STYLE}</style>\n"
        f'<h1>{_text(title)}</h1>\n<p class="note">{" ".join(key)}</p>\n'
    )
    with tqdm(figures, unit="graph", delay=2, leave=False, disable=None) as progress:
        for number, figure in progress:
            yield _section(number, figure)
    yield "</html>\n"


def _section(number: int, figure: Figure) -> str:
    name, sentence, notes = map(_text, heading(number, figure))
    layouts = arrange(figure.diagrams) if figure.diagrams else []
    captions = [f"<figcaption>{side}</figcaption>" for side in SIDES]
    pictures = "".join(
        f"<figure>{caption if len(layouts) > 1 else ''}{picture(layout)}</figure>\n"
        for caption, layout in zip(captions, layouts, strict=False)
    )
    return (
        f'<section id="graph-{number}">\n<h2>{name}</h2>\n'
        f'<p class="sentence" dir="auto">{sentence}</p>\n'
        f'<p class="note">{notes}</p>\n'
        f'<div class="pictures">\n{pictures}</div>\n</section>\n'
    )


def _text(text: str) -> str:
    return escape(printable(text))
