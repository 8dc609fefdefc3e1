"""Parses of graphs written by hand, so that no test depends on a model's quality."""

from fairseq_amr import Parse
from fairseq_amr.text.tokens import spans_of
from fairseq_amr.text.words import pretokenize


def parsed(sentence, written, start=0, **fields):
    spans = tuple(spans_of(pretokenize(sentence).split(), sentence))
    fields |= {"confidence": 1, "repaired": False, "failed": False}
    return Parse(sentence=sentence, start=start, token_spans=spans, _written=written, **fields)


def event_of(parse, predicate):
    (event,) = (event for event in parse.events if event.predicate == predicate)
    return event


def phrases(event):
    return {argument.role: argument.text for argument in event.arguments}


def assert_exact(parse, document):
    """Every span cuts its text, with no space round it, out of the sentence and out of the document."""
    document = document.replace("\r", " ").replace("\n", " ")
    arguments = [one for event in parse.events for own in event.arguments for one in (own, *own.members)]
    for item in *parse.events, *arguments:
        if item.span:
            assert parse.sentence[slice(*item.span)] == document[item.start : item.end] == item.text
            assert item.text == item.text.strip() != ""
        else:
            assert item.text is item.start is item.end is None
    for node in parse.nodes:
        words = [document[parse.start + start : parse.start + end] for start, end in node.spans]
        assert " ".join(words) == (node.text or "")
