"""The names, dates and quantities in an AMR graph, as Python values."""

import re

from fairseq_amr.amr.alignment.mentions import SENSE
from fairseq_amr.extraction.anchoring import Vertex
from fairseq_amr.extraction.records import Value

# pandas refuses a whole number of more than 64 bits, and JSON has no infinity.
_INTEGER = re.compile(r"[-+]?[0-9]{1,18}")
_DECIMAL = re.compile(r"[-+]?(?:[0-9]{1,99}(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,2})?")
_DATE_ROLES = re.compile(
    "year2?|month|day|weekday|time|timezone|dayperiod|season|quarter|decade|century|era|calendar"
)
_RANGES = ("date-interval", "value-interval", "between")
CONJUNCTIONS = ("and", "or", "either", "neither", "slash")


def number_or_text(label: str) -> int | float | str:
    if _INTEGER.fullmatch(label):
        return int(label)
    return float(label) if _DECIMAL.fullmatch(label) else label


def amr_value(vertex: Vertex) -> Value:
    if not vertex.variable:
        return vertex.label if vertex.is_string else number_or_text(vertex.label)
    if name := vertex if vertex.label == "name" else vertex.child("name"):
        words = [part.label for part in name.children if part.role.startswith("op")]
        return " ".join(words) or (None if name.variable else name.label)
    if vertex.label == "date-entity":
        parts = (part for part in vertex.children if _DATE_ROLES.fullmatch(part.role))
        return {part.role: _word(part) for part in parts} or None
    if vertex.label in _RANGES:
        ends = {"from": _below(vertex, "op1"), "to": _below(vertex, "op2")}
        return ends if any(end is not None for end in ends.values()) else None
    if vertex.label == "percentage-entity":
        return _quantity(_below(vertex, "value"), "percent")
    if vertex.label.endswith("-entity"):
        return _below(vertex, "value")
    if vertex.child("op1"):
        return _qualified(vertex)
    unit = vertex.child("unit") or vertex.child("scale")
    return _quantity(_below(vertex, "quant"), _word(unit) if unit else SENSE.sub("", vertex.label))


def _qualified(operator: Vertex) -> Value:
    """Read "about 5", "before 1990" or "six years ago"."""
    if operator.label in CONJUNCTIONS or operator.child("op2"):
        return None
    value = _below(operator, "op1")
    if value is None and isinstance(distance := _below(operator, "quant"), dict):
        value = distance
    if isinstance(value, int | float):
        return {"quantity": value, "operator": operator.label}
    if not isinstance(value, dict):
        return None
    return value | {"operator": f"{operator.label} {value.get('operator', '')}".strip()}


def _quantity(amount: Value, unit: Value) -> Value:
    """An amount that has a unit keeps it, as in "two tons of coal"."""
    if isinstance(amount, int | float):
        amount = {"quantity": amount}
    return amount | {"unit": amount.get("unit", unit)} if isinstance(amount, dict) else None


def _below(vertex: Vertex, role: str) -> Value:
    return amr_value(child) if (child := vertex.child(role)) else None


def _word(vertex: Vertex) -> Value:
    return vertex.label if (value := amr_value(vertex)) is None else value
