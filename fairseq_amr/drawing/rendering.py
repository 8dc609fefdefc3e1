"""A sheet as PNG or PDF.

Graphviz has the only renderer at hand, and it cannot read SVG. So each shape of the SVG picture is given to
it as an xdot operation (https://graphviz.org/docs/outputs/canon/#xdot), and each text as a pinned node.
"""

import cmath
from collections.abc import Iterator
from xml.etree.ElementTree import Element

import pygraphviz

from fairseq_amr.drawing.dot import attributes, escaped
from fairseq_amr.drawing.layout import POINTS_PER_INCH
from fairseq_amr.drawing.palette import INK
from fairseq_amr.drawing.sheet import Line, Sheet
from fairseq_amr.drawing.svg import BASELINE, DASHES, picture_element
from fairseq_amr.drawing.text_metrics import FONTS

PNG_DPI = 144

# Pango reads a list of families, and after a last comma the style.
_FAMILIES = FONTS.replace("'", "") + ","
_PENS = {DASHES["primary"]: "solid", DASHES["remote"]: "dashed", DASHES["linkage"]: "dotted"}
_STEPS_IN_CORNER = 8


def render(sheet: Sheet, format: str) -> bytes:
    """Return the bytes of a file in one of Graphviz's formats, such as "png" or "pdf"."""
    # Points are complex numbers whose y grows upwards, as in Graphviz.
    whole = _rectangle(complex(0, sheet.height), sheet.width, sheet.height, 0)
    shapes, texts = [_operation("c", "white"), _operation("C", "white"), _through("P", whole)], []
    for x, y, item in sheet.items:
        corner = complex(x, sheet.height - y)
        if isinstance(item, Line):
            texts.append(_line(item, corner))
            continue
        for element in picture_element(item).iterfind("g/*"):
            if element.tag == "text":
                texts.append(_label(element, corner))
            elif element.tag != "title":
                shapes.extend(_shape(element, corner))
    nodes = "".join(f"t{number} {text}\n" for number, text in enumerate(texts))
    defaults = attributes(shape="none", margin=0, width=0, height=0)
    graph = pygraphviz.AGraph(string=f"digraph {{\nnode {defaults}\n{nodes}}}")
    dpi = PNG_DPI if format == "png" else POINTS_PER_INCH
    graph.graph_attr.update(_background=" ".join(shapes), pad=0, margin=0, notranslate="true", dpi=dpi)
    return bytes(graph.draw(format=format, prog="nop2"))


def _line(line: Line, corner: complex) -> str:
    centre = corner + complex(line.width, -line.height) / 2
    style = _text_style(centre, line.size, INK, "Bold" * line.is_bold)
    # The final \l sets the text against the left side of the node.
    return f'[label="{escaped(line.text)}\\l", width={line.width / POINTS_PER_INCH:.3f}] {style}'


def _label(text: Element, corner: complex) -> str:
    size = float(text.attrib["font-size"])
    centre = corner + _point(text, "x", "y") + BASELINE * size * 1j
    style = _text_style(centre, size, text.attrib["fill"], "Italic" * (text.get("font-style") == "italic"))
    return f"{attributes(label=text.text or '')} {style}"


def _text_style(centre: complex, size: float, colour: str, style: str) -> str:
    position = f"{centre.real:.1f},{centre.imag:.1f}"
    return attributes(pos=position, fontsize=size, fontcolor=colour, fontname=f"{_FAMILIES} {style}")


def _shape(element: Element, corner: complex) -> Iterator[str]:
    for name, attribute in ("c", "stroke"), ("C", "fill"):
        yield _operation(name, element.get(attribute, "none").replace("none", "transparent"))
    yield _operation("S", f"setlinewidth({element.get('stroke-width', 1)})")
    yield _operation("S", _PENS[element.get("stroke-dasharray", "none")])
    if element.tag == "path":
        for curve in element.attrib["d"].replace("C", "").split("M")[1:]:
            yield _through("B", _points(curve, corner))
    elif element.tag == "polygon":
        yield _through("P", _points(element.attrib["points"], corner))
    elif element.tag == "circle":
        centre, radius = corner + _point(element, "cx", "cy"), element.attrib["r"]
        yield f"E {centre.real:.1f} {centre.imag:.1f} {radius} {radius}"
    else:
        sizes = (float(element.attrib[name]) for name in ("width", "height", "rx"))
        yield _through("P", _rectangle(corner + _point(element, "x", "y"), *sizes))


def _rectangle(top_left: complex, width: float, height: float, radius: float) -> list[complex]:
    """Return the outline of a rectangle with round corners, anticlockwise from the top right."""
    radius = min(radius, width / 2, height / 2)
    left, right, top, bottom = radius, width - radius, -radius, radius - height
    steps = _STEPS_IN_CORNER if radius else 0
    return [
        top_left + complex(*centre) + cmath.rect(radius, (quarter + step / _STEPS_IN_CORNER) * cmath.pi / 2)
        for quarter, centre in enumerate([(right, top), (left, top), (left, bottom), (right, bottom)])
        for step in range(steps + 1)
    ]


def _point(element: Element, x: str, y: str) -> complex:
    return complex(float(element.attrib[x]), -float(element.attrib[y]))


def _points(listed: str, corner: complex) -> list[complex]:
    return [corner + complex(*map(float, point.split(","))).conjugate() for point in listed.split()]


def _operation(name: str, value: str) -> str:
    return f"{name} {len(value)} -{value}"


def _through(name: str, points: list[complex]) -> str:
    return " ".join([name, str(len(points)), *(f"{point.real:.2f} {point.imag:.2f}" for point in points)])
