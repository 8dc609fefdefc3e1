"""Get the paragraphs of a book or an article, and the clean sentences of a paragraph."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from xml.etree import ElementTree

from fairseq_amr.corpora.running_text import split_sentences
from fairseq_amr.text.language_id import plain_language
from fairseq_amr.text.words import normalize_unicode

MIN_WORDS, MAX_WORDS = 2, 80
_TEI = "{http://www.tei-c.org/ns/1.0}"
_NOT_PROSE = {f"{_TEI}{tag}" for tag in ("note", "quote", "l", "head", "label", "trailer", "ref")}
_GUTENBERG_BOOK = re.compile(r"^\*\*\* ?START.*?\n(.*?)^(?:\*\*\* ?END|End of (?:the )?Project)", re.M | re.S)
# Prefaces, contents and indexes are not marked, so this share of the paragraphs is cut from each end.
_BOOK_MARGIN = 0.04
_MARKUP = re.compile(r"\s?\[\w{1,3}\]|(?<![^\W_])_|_(?![^\W_])")
_DEBRIS = re.compile(
    r"[][{}<>|\\_*=#@~^†§•\u017f\ufffd\x00-\x1f\x7f-\x9f]|https?:|www\.|Gutenberg\b"
    r"|\"\"|\(\s*[,;)]|[^\W\d] [,.](?!\.)|,[,.]|[a-zà-ÿ]{2}\.[A-Z][a-z]"
)
_LAST_MARK = re.compile(r"""[.!?…][\s"'”“’‘«»‹›)—–-]*$""")  # noqa: RUF001
_FIRST_CHARACTER = re.compile(r"\w")
_WORD = re.compile(r"\w\S*")


def word_count(sentence: str) -> int:
    """A mark between spaces, as French sets them, is not a word."""
    return len(_WORD.findall(sentence))


def clean_sentences(paragraph: str, language: str, is_edited: bool = True) -> Iterator[str]:
    """Yield the sentences that are fit to label. Edited text must have its capitals and last marks."""
    text = " ".join(_MARKUP.sub("", normalize_unicode(paragraph)).split())
    for sentence in _sentences(text, language):
        if not MIN_WORDS <= word_count(sentence) <= MAX_WORDS or _DEBRIS.search(sentence):
            continue
        if sentence.isupper() or sentence.count("(") != sentence.count(")"):
            continue
        if is_edited and (_starts_in_lower_case(sentence) or not _LAST_MARK.search(sentence)):
            continue
        found = plain_language([sentence], language)
        if not found or found.code == language:
            yield sentence


def _sentences(text: str, language: str) -> list[str]:
    """Split inside quotations too, as the UCCA corpora do, but leave "said he" with what he said."""
    starts = [
        sentence.start
        for sentence in split_sentences([("", text)], language, longest_enclosure=0)
        if not _starts_in_lower_case(sentence.text)
    ]
    cuts = sorted({0, *starts})
    return [text[start:end].strip() for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True)]


def _starts_in_lower_case(text: str) -> bool:
    first = _FIRST_CHARACTER.search(text)
    return not first or first[0].islower()


def _tei(path: Path) -> list[str]:
    def text_of(element: ElementTree.Element) -> str:
        parts = (("" if part.tag in _NOT_PROSE else text_of(part)) + (part.tail or "") for part in element)
        return (element.text or "") + "".join(parts)

    def paragraphs(parent: ElementTree.Element) -> Iterator[str]:
        for element in parent:
            if element.tag == f"{_TEI}p":
                yield _with_dashes(text_of(element))
            elif element.tag not in _NOT_PROSE:
                yield from paragraphs(element)

    return [text for body in ElementTree.parse(path).iter(f"{_TEI}body") for text in paragraphs(body)]


def _gutenberg(path: Path) -> list[str]:
    content = path.read_bytes().decode("latin-1" if path.stem.endswith("-8") else "utf-8")
    book = _GUTENBERG_BOOK.findall(content.replace("\r", ""))[0]
    blocks = [block.strip("\n") for block in re.split(r"\n\s*\n", book)]
    margin = int(len(blocks) * _BOOK_MARGIN)
    # Verse and tables are indented, and notes and captions are in brackets.
    return [
        _with_dashes(block)
        for block in blocks[margin : len(blocks) - margin]
        if not block.startswith((" ", "[")) and "\n " not in block
    ]


def _with_dashes(text: str) -> str:
    return re.sub("-{2,}", "—", text)


def _article(path: Path) -> list[str]:
    """Lines are joined again, as some break inside a sentence. Headings and list items are left out."""
    blocks = path.read_text(encoding="utf-8").split("\n\n")
    return [" ".join(filter(_LAST_MARK.search, block.split("\n"))) for block in blocks]


def _squad(path: Path) -> list[str]:
    articles = json.loads(path.read_bytes())["data"]
    return [paragraph["context"] for article in articles for paragraph in article["paragraphs"]]


def _tico(path: Path) -> list[str]:
    """Take the translations of Wikimedia's pages, and not those of medical papers."""
    units = ElementTree.parse(path).iter("tu")
    return [unit[-1].findtext("seg", "") for unit in units if unit.get("tuid", "").lower().startswith("wiki")]


PARAGRAPH_READERS: dict[str, Callable[[Path], list[str]]] = {
    "tei": _tei,
    "gutenberg": _gutenberg,
    "article": _article,
    "squad": _squad,
    "tico": _tico,
}
