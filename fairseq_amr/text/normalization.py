"""Normalise typed text to the spelling of the training corpora."""

import re
import unicodedata

from fairseq_amr.text.words import as_seen, plain_marks

_DIRECTION_MARKS = [0x061C, 0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
# Full NFKC would turn ten squared into 102, so only ligatures and full-width forms get it.
_COMPATIBLE = [*range(0xFB00, 0xFB07), *range(0xFF01, 0xFF5F)]
_RESPELLINGS = {
    **dict.fromkeys(_DIRECTION_MARKS),
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in _COMPATIBLE},
    **dict.fromkeys([0x2010, 0x2011], "-"),
}
_APOSTROPHE = re.compile("(?<=[^\\W\\d_])[`\u00b4\u02b9\u02bc\u2032](?=[^\\W\\d_])|(?<=s)[\u00b4\u02bc]")


def normalized(text: str) -> str:
    """Straighten quotes and apostrophes, split ligatures, and drop marks that cannot be seen."""
    return _APOSTROPHE.sub("'", plain_marks(as_seen(text.translate(_RESPELLINGS))))
