r"""How the parts of a graph are spelled in a sequence, and the lexer that reads them back.

    ( <p1> city :name ( <p2> name :op1 " San Remo " ) :part-of <p3> )

A string is padded with one space on each side, so that its words get the subwords that they have in the
sentence. A symbol that starts with ``<`` or ``\`` gets a ``\`` in front, so that it is never a pointer.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto

OWN_SCHEMES = ("paper", "pointer")
SCHEMES = (*OWN_SCHEMES, "amrlib", "amrbart")

_STRING = re.compile(r'"([^"\\]*(?:\\.[^"\\]*)*)"')
_ESCAPE = re.compile(r'\\(["\\])')
_AFTER_STRING = re.compile(r"\s*(?:[):]|$)")
_STRUCTURE = re.compile(r"\s[():]")
_UNCLOSED_STRING = re.compile(r'"((?:\\.|(?!\s[():])[^"])*)')
# An escaped quote never opens a string. If it could, each one would search the rest of the line for its end.
_LEXEME = re.compile(r'[()"]|<p[0-9]+>|:[ \t]*(?:\\[\\"]|[^ \t"():])*|(?:\\[\\"]|[^ \t"()])+')
_POINTER = re.compile(r"<p[0-9]+>")
_NOT_IN_SYMBOLS = re.compile(r'["/:~]|^#')
_LINE_BREAKS = re.compile("[\0\n\v\f\r\x1c-\x1e\x85\u2028\u2029]")


class Kind(Enum):
    OPEN = auto()
    CLOSE = auto()
    ROLE = auto()
    POINTER = auto()
    LABEL = auto()


def spell_label(label: str) -> str:
    if label.startswith('"'):
        return f'" {label[1:-1]} "'
    return "\\" + label if label.startswith(("<", "\\")) else label


def spell_pointer(number: int) -> str:
    return f"<p{number}>"


def is_closed_string(text: str) -> bool:
    return bool(_STRING.match(text))


def quoted(text: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text) + '"'


def unquoted(label: str) -> str:
    """Return the text of a string, or a symbol unchanged. Only a quote and a backslash have escapes."""
    return _ESCAPE.sub(r"\1", label[1:-1]) if label.startswith('"') else label


def requoted(text: str) -> str:
    """Quote text that may have escapes already, and keep those."""
    return '"' + re.sub(r'(\\.)|["\\]', lambda match: match[1] or "\\" + match[0], text) + '"'


def lex(sequence: str, repairs: set[str]) -> Iterator[tuple[Kind, str]]:
    """Split any text into parts whose labels are valid PENMAN, noting in ``repairs`` what had to change."""
    # Other PENMAN readers would end the line at these.
    sequence, breaks = _LINE_BREAKS.subn(" ", sequence)
    if breaks:
        repairs.add("bad-label")
    position = 0
    while match := _LEXEME.search(sequence, position):
        text, position = match[0], match.end()
        if text == '"':
            string, position = _string(sequence, match.start(), repairs)
            yield Kind.LABEL, string
        elif text in ("(", ")"):
            yield Kind.OPEN if text == "(" else Kind.CLOSE, text
        elif text.startswith(":"):
            yield Kind.ROLE, _role(text[1:].strip(" \t"), repairs)
        elif _POINTER.fullmatch(text):
            if sequence[position : position + 1] not in ("", *' \t"()'):
                repairs.add("bad-label")
            yield Kind.POINTER, text
        else:
            yield Kind.LABEL, _symbol(text, repairs)


def _string(sequence: str, start: int, repairs: set[str]) -> tuple[str, int]:
    match = _STRING.match(sequence, start)
    # A string that spans graph structure and ends mid-phrase has run into the opening quote of the next.
    if match and (_AFTER_STRING.match(sequence, match.end()) or not _STRUCTURE.search(match[1])):
        return requoted(match[1].removeprefix(" ").removesuffix(" ")), match.end()
    repairs.add("unclosed-string")
    match = _UNCLOSED_STRING.match(sequence, start)
    assert match
    return requoted(match[1].strip()), match.end()


def _role(name: str, repairs: set[str]) -> str:
    valid = "mod" if name.lower() in ("", "-of", "instance", "instance-of") else re.sub('[/~"]', "-", name)
    if valid != name:
        repairs.add("bad-label")
    return ":" + valid


def _symbol(text: str, repairs: set[str]) -> str:
    if text.startswith(("\\<", "\\\\")):
        text = text[1:]
    if _NOT_IN_SYMBOLS.search(text):
        repairs.add("bad-label")
        return requoted(text)
    return text
