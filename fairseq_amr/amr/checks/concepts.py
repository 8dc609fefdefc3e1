"""Find a concept that is neither a known frame nor a form of the sentence's words."""

import re
from collections.abc import Container

from fairseq_amr.amr.alignment.grounding import Item
from fairseq_amr.amr.alignment.mentions import SENSE, Sentence

# The AMR guidelines allow these concepts without a word for them in the sentence.
_ABSTRACT = re.compile(
    r"person|thing|name|you|and|or|amr-\w+|multi-sentence|.*-(?:91|entity|quantity|interval)|\w+-(?:of|than)"
    r"|more|most|less|least|equal|too|so|times|ever|multiple|between|relative-position|truth-value|slash"
    r"|(?:government-)?organization|company|publication|location|place|event|member|year|now|before|after"
    r"|up-to|et-cetera|by-oneself|away|also|again|any|somebody"
)


def has_invented_concept(root: Item, sentence: Sentence, frames: Container[str]) -> bool:
    """Look for an unsupported concept, except entity types. Without ``frames``, any frame passes."""
    return any(
        item.variable
        and not (SENSE.search(item.text) and (not frames or item.text in frames))
        and not _ABSTRACT.fullmatch(item.text)
        and not any(child.role == ":name" for child in item.children)
        and not sentence.has_concept(item.text)
        for item in root.walk()
    )
