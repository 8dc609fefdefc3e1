"""The ``# ::key value`` comments above a PENMAN graph."""

import re
from collections.abc import Iterable, Iterator, Mapping

_FIELD = re.compile(r"(?:^|(?<=[\s#]))::([^\s:]+)")
# These fields hold free text, in which "::word" need not start a field.
_TEXT_FIELDS = ("snt", "tok")
_CORPUS_FIELD = re.compile(
    r"(?<=\s)::(id|snt|tok|tokens|lemmas|date|save-date|annotator|amr-annotator|preferred|file|source"
    r"|snt-type|lang|alignments|zh)(?=\s|$)",
    re.IGNORECASE,
)
# PENMAN has no escape, and penman starts a field at every "::". The word joiner is invisible.
_JOINER = "\u2060"
# A pair that already has a joiner gets one more, so that reading restores the original text.
_COLON_PAIR = re.compile(f":(?={_JOINER}*:)")
_PARTED_COLON_PAIR = re.compile(f":{_JOINER}(?={_JOINER}*:)")


def read_metadata(comments: Iterable[str]) -> dict[str, str]:
    """Read the fields in the comments of one graph.

    A sentence that opens its line ends only at a field that corpora use and that no other line gives.
    """
    metadata = dict(field for comment in comments for field in fields(comment))
    for key in _TEXT_FIELDS:
        text = metadata.get(key, "")
        starts = (field.start() for field in _CORPUS_FIELD.finditer(text) if field[1].lower() not in metadata)
        if (end := next(starts, None)) is not None:
            metadata[key] = text[:end].strip()
            for later, value in _split(text[end:]):
                metadata.setdefault(later, value)
    texts = {key: _PARTED_COLON_PAIR.sub(":", metadata[key]) for key in _TEXT_FIELDS if key in metadata}
    return metadata | texts


def metadata_lines(metadata: Mapping[str, str]) -> Iterator[str]:
    """Yield one comment for each field. "::" is escaped in sentences, but not in ids."""
    for key, value in metadata.items():
        # penman.loads would end the comment at U+0085 or U+2028.
        text = " ".join(value.splitlines())
        if key in _TEXT_FIELDS:
            text = _COLON_PAIR.sub(f":{_JOINER}", text)
        line = f"# ::{key} {text}"
        # JAMR finds these fields by the space after the key, even if they are empty.
        yield line if key in ("tok", "alignments") and not text else line.rstrip()


def fields(comment: str) -> Iterator[tuple[str, str]]:
    """Yield a comment's ``::key value`` pairs. A sentence that opens the comment is kept whole."""
    comment = comment.lstrip("#").strip()
    first = _FIELD.match(comment)
    if first and first[1].lower() in _TEXT_FIELDS:
        yield first[1].lower(), comment[first.end() :].strip()
    elif first:
        yield from _split(comment)


def _split(text: str) -> Iterator[tuple[str, str]]:
    _, *parts = _FIELD.split(text)
    for key, value in zip(parts[::2], parts[1::2], strict=True):
        yield key.lower(), value.strip()
