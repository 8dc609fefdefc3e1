"""Writing UCCA's standard XML, in the form that the ``ucca`` package reads."""

import re
from collections import Counter
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from fairseq_amr.errors import InputError
from fairseq_amr.ucca.graph import Graph

NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def format_xml(graph: Graph) -> str:
    root = Element("root", annotationID="0", passageID=graph.id)
    if graph.failed:
        root.set("status", "failed")
    SubElement(root, "attributes")
    _add_tokens(_add(root, "layer", {}, layerID="0"), graph)
    _add_units(_add(root, "layer", {}, layerID="1"), graph)
    indent(root)
    text = tostring(root, encoding="unicode") + "\n"
    if character := NOT_IN_XML.search(text):
        raise InputError(f"XML cannot hold the character U+{ord(character[0]):04X}", graph.where or graph.id)
    return text


def _add_tokens(layer: Element, graph: Graph) -> None:
    seen: Counter[int] = Counter()
    for number, token in enumerate(graph.tokens, 1):
        seen[token.paragraph] += 1
        place = {"paragraph": str(token.paragraph), "paragraph_position": str(seen[token.paragraph])}
        kind = "Punctuation" if token.is_punctuation else "Word"
        node = _add(layer, "node", place | {"text": token.text}, ID=f"0.{number}", type=kind)
        if token.features:
            SubElement(node, "extra", dict(token.features))


def _add_units(layer: Element, graph: Graph) -> None:
    numbers = _numbers(graph)
    for id in sorted(graph.units, key=numbers.__getitem__):
        unit = graph.units[id]
        kind = "LKG" if unit.is_linkage else "PNCT" if unit.is_punctuation else "FN"
        node = _add(layer, "node", _flag("implicit", unit.implicit), ID=f"1.{numbers[id]}", type=kind)
        for position in unit.tokens:
            _add(node, "edge", {}, toID=f"0.{position + 1}", type="Terminal")
        for edge in unit.edges:
            child = f"1.{numbers[edge.child]}"
            element = _add(node, "edge", _flag("remote", edge.remote), toID=child, type=edge.category)
            for slot, category in enumerate(edge.categories, 1):
                SubElement(element, "category", {"slot": str(slot), "tag": category})


def _numbers(graph: Graph) -> dict[int, int]:
    """Number the units so that the root is 1.1, swapping with any unit that has that number."""
    numbers = {id: id for id in graph.units}
    if 1 in numbers:
        numbers[1] = graph.root
    numbers[graph.root] = 1
    return numbers


def _flag(name: str, is_set: bool) -> dict[str, str]:
    return {name: "True"} if is_set else {}


def _add(parent: Element, tag: str, attributes: dict[str, str], **fields: str) -> Element:
    element = SubElement(parent, tag, fields)
    SubElement(element, "attributes", attributes)
    return element
