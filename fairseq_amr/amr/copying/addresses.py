"""Add a node for each web or e-mail address that the parser missed. Small models have seen few."""

import re
from collections.abc import Iterable

from fairseq_amr.amr.alignment.grounding import Item
from fairseq_amr.amr.copying.name_spans import Span
from fairseq_amr.amr.copying.slots import string_of, string_similarity

# "Amazon.com" may be a name, so it is left to the parser.
_UNMISTAKABLE = re.compile(r"://|^www\.|@", re.IGNORECASE)
_ALIKE = 0.25


def add_missed(root: Item, addresses: Iterable[Span]) -> None:
    """Turn the concept most like each address into its entity, or else add one below the root."""
    for address in addresses:
        items, value = root.walk(), string_of(address.text)
        if not _UNMISTAKABLE.search(address.text) or any(item.text == value for item in items):
            continue
        attempts = [item for item in items if _is_attempt(item, address)]
        node = max(attempts, key=lambda item: string_similarity(item.text, address.text), default=None)
        if node is None:
            root.children.append(node := Item("", role=":mod", variable=root.unused_variable("u")))
        is_email = "@" in address.text and "://" not in address.text
        node.text = "email-address-entity" if is_email else "url-entity"
        node.children.insert(0, Item(value, role=":value"))


def _is_attempt(item: Item, address: Span) -> bool:
    if not item.variable or item.text == "name" or any(child.role == ":value" for child in item.children):
        return False
    is_elsewhere = item.mention and item.mention.start not in address.mention.pieces
    return not is_elsewhere and string_similarity(item.text, address.text) >= _ALIKE
