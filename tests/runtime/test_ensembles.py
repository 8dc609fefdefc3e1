import pickle

import penman
import pytest

from fairseq_amr import InputError, Parser
from fairseq_amr.scoring.smatch.mbr import mbr_select
from tests.runtime.test_engines import random_model
from tests.support import SMALL_AMR, cli, refusal, trees

SENTENCES = "The boy sleeps.\n\nThe girl wants to read a book.\n"


def test_the_graph_nearest_to_the_others_wins():
    texts = (
        "(c / cat)",
        "(s / see-01 :ARG0 (b / boy))",
        "(s / see-01 :ARG0 (b / boy) :ARG1 (d / dog))",
        "(s / see-01 :ARG1 (d / dog))",
    )
    graphs = list(map(penman.parse, texts))
    assert mbr_select(graphs, [1, 1, 1, 1]) == 2
    assert mbr_select(graphs, [9, 1, 1, 1]) == 0
    assert mbr_select([*graphs, graphs[0], graphs[0]], [1] * 6) == 0
    assert mbr_select(graphs[1:3], [1, 1]) == 0


def test_two_models_outvote_a_bad_one_with_other_subwords(data, tmp_path):
    random_model(data, tmp_path)
    alone = cli("parse", "--align", "--model", SMALL_AMR, stdin=SENTENCES).stdout
    flags = "--model", tmp_path, "--ensemble", SMALL_AMR, "--ensemble", SMALL_AMR
    assert cli("parse", "--align", *flags, stdin=SENTENCES).stdout == alone
    assert len(trees(alone)) == 3


def test_the_second_of_two_models_can_win(data, tmp_path):
    random_model(data, tmp_path)
    orders = (tmp_path, SMALL_AMR), (SMALL_AMR, tmp_path)
    graphs = [cli("parse", "--model", a, "--ensemble", b, stdin="Boys sleep.").stdout for a, b in orders]
    assert graphs[0] == graphs[1]
    assert str(Parser(tmp_path, ensemble=[SMALL_AMR]).parse("Boys sleep.")) == graphs[0].rstrip()


@pytest.mark.parametrize("engine", ["ctranslate2", "fairseq"])
def test_candidates_are_the_best_of_the_beam(engine):
    parser = pickle.loads(pickle.dumps(Parser(SMALL_AMR, engine=engine, candidates=4)))
    from fairseq_amr.corpora.sentences import Sentence

    (offered,) = parser._parser.members[0].candidates([Sentence("The girl wants to read a book.", "here")])
    confidences = [parsed.confidence for parsed in offered]
    assert len(confidences) == 4
    assert confidences == sorted(confidences, reverse=True)
    assert parser.parse("The girl wants to read a book.").confidence in confidences


def test_a_sharded_job_is_not_resumed_with_another_ensemble(tmp_path):
    (tmp_path / "text.txt").write_text(SENTENCES)
    job = "parse", tmp_path / "text.txt", "--model", SMALL_AMR, "--shard", "1/1", "-o", tmp_path / "out.amr"
    cli(*job)
    assert "out.amr.parts" in refusal(cli(*job, "--ensemble", SMALL_AMR, check=False))


def test_options_that_do_not_fit_are_refused():
    assert "from 1 to the beam" in refusal(cli("parse", "--beam", 5, "--candidates", 6, check=False))
    assert "is a UCCA model" in refusal(cli("parse", "--ensemble", "ucca-en", check=False))
    with pytest.raises(InputError, match="well_formed is for AMR"):
        Parser("ucca-en", well_formed=True)
    with pytest.raises(TypeError, match="a list"):
        Parser(ensemble="amr-en")


def test_a_sentence_too_long_for_one_model_is_parsed_by_the_others(data, tmp_path):
    random_model(data, tmp_path, max_source_positions=3)
    result = cli("parse", "--model", tmp_path, "--ensemble", SMALL_AMR, "--beam", 1, stdin="The boy sleeps.")
    assert "sleep-01" in result.stdout
    assert "not parsed" not in result.stderr
    assert "two models tie" in result.stderr
