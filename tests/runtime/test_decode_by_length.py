from hypothesis import given
from hypothesis import strategies as st

from fairseq_amr.runtime.engine import Output, decode_by_length
from fairseq_amr.text.vocabulary import LENGTH_MARGIN


def echo(batch, limit):
    return [Output(source, limit) for source in batch]


@given(st.lists(st.integers(1, 1024), max_size=40), st.integers(1, 100))
def test_outputs_keep_their_order_and_no_limit_depends_on_another_sentence(lengths, beam):
    sources = [[number] * length for number, length in enumerate(lengths)]
    outputs = decode_by_length(sources, beam, 2, echo)
    assert [output.ids for output in outputs] == sources
    assert outputs == [decode_by_length([source], beam, 2, echo)[0] for source in sources]
    for source, limit, *_ in outputs:
        assert 2 * len(source) <= limit - LENGTH_MARGIN <= 3 * len(source) + 6
