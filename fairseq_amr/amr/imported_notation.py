"""Respell the sequences of amrlib and AMRBART in our own notation, so that one lexer reads them all."""

import re

from fairseq_amr.amr.notation import requoted, spell_label, spell_pointer

_START = re.compile(r"(?:\s|</?s>|<pad>|<AMR>)*")
_MARKUP = re.compile(
    r"""(?P<string>(?<!\S)"(?:\\.|[^"\\])*")
    | <lit>(?P<literal>(?:(?!</?lit>).)*)</lit>
    | <lit>(?P<unclosed>(?:(?!\s[():]|<lit>|</AMR>|</s>).)*)
    | <pointer:(?P<pointer>[0-9]{1,9})>
    | (?:</AMR>|</s>).*
    | <(?:s|pad|AMR)>
    | (?P<stray><(?:/lit|mask|unk|stop|pointer|backr:...:XXX)>)
    | (?P<symbol>(?<!\S)[<\\][^\s"()]*)""",
    re.VERBOSE | re.DOTALL,
)


def in_own_notation(sequence: str, repairs: set[str]) -> str:
    """Respell strings and pointers, and drop special tokens and whatever follows the end token."""

    def respelt(match: re.Match[str]) -> str:
        kind = match.lastgroup
        text = match[kind] if kind else ""
        if kind in ("string", "symbol"):
            return spell_label(text)
        if kind == "pointer":
            return f" {spell_pointer(int(text))} "
        if kind in ("unclosed", "stray"):
            repairs.add("unclosed-string" if kind == "unclosed" else "bad-label")
        # AMRBART writes the underscores of a string as spaces.
        return (
            f" {spell_label(requoted('_'.join(text.split())))} " if kind in ("literal", "unclosed") else " "
        )

    return _MARKUP.sub(respelt, _START.sub("", sequence, count=1))
