from hypothesis import given
from hypothesis import strategies as st

from fairseq_amr.api.loading import engine_for
from fairseq_amr.parsing_options import Decoding
from fairseq_amr.runtime.ctranslate2.repetition import decode_without_repetition, length_without_loop
from fairseq_amr.runtime.engine import Output
from fairseq_amr.runtime.model_folder import AmrModel
from fairseq_amr.text.subwords import EOS
from tests.runtime.test_engines import random_model
from tests.support import SMALL_AMR

DISTINCT = st.lists(st.integers(4, 3000), min_size=1, max_size=60, unique=True)


@given(DISTINCT, st.integers(0, 59), st.integers(0, 100))
def test_a_loop_is_cut_after_its_first_turn(ids, start, extra):
    turn = ids[start % len(ids) :]
    looping = ids + (turn * 200)[: max(2 * len(turn), 32) + extra]
    assert length_without_loop(looping) == len(ids)


@given(DISTINCT, st.integers(1, 20))
def test_a_part_that_comes_twice_or_a_run_of_brackets_is_no_loop(ids, brackets):
    for output in ids + ids, ids + [3] * brackets:
        assert length_without_loop(output) == len(output)


def test_only_an_output_that_was_cut_off_without_a_loop_is_decoded_again():
    short, long, looping, finished_loop = [5, 6], list(range(4, 90)), [4] + [5, 6] * 99, [7] * 40
    calls = []

    def echo(sources, share):
        calls.append(sources)
        limit = int(100 * share)
        return [(Output([*source[:limit], EOS], -1), len(source) >= limit) for source in sources]

    outputs = decode_without_repetition([short, long, looping, finished_loop], echo, 100)
    assert [output.ids[:-1] for output in outputs] == [short, long, [4, 5, 6], finished_loop]
    assert [output.cut_off for output in outputs] == [False, False, True, False]
    assert calls[1:] == [[long]]
    assert decode_without_repetition([long], echo, 60) == [Output([*long[:60], EOS], -1, cut_off=True)]
    assert calls[2:] == [[long], []]


def test_the_engine_stops_a_model_that_never_ends(data, tmp_path):
    model, _ = random_model(data, tmp_path)
    source = model.vocabulary.encode_source("The boy wants the girl to believe him. " * 4)
    (endless,) = engine_for(tmp_path, model, Decoding("fairseq", 1, cpu=True))([source])
    (stopped,) = engine_for(tmp_path, model, Decoding("ctranslate2", 1, cpu=True))([source])
    assert len(endless.ids) > 2 * len(source) > 4 * len(stopped.ids)
    assert stopped.ids[-1] == EOS


def test_a_graph_that_needs_more_than_the_first_share_is_whole(monkeypatch):
    model = AmrModel.load(SMALL_AMR)
    engine = engine_for(SMALL_AMR, model, Decoding("ctranslate2", 5, cpu=True))
    source = model.vocabulary.encode_source("Anna and Peter gave the old teacher a red book in Berlin.")
    (expected,) = engine([source])
    monkeypatch.setattr("fairseq_amr.runtime.ctranslate2.repetition._FIRST_SHARE", 0)
    assert len(expected.ids) > 25
    assert engine([source]) == [expected]
