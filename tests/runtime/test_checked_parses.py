"""What the checks, the normaliser and the splitting of lines do to a small AMR model's graphs."""

import pytest

from fairseq_amr import Parser
from fairseq_amr.amr.checks import failed_checks
from fairseq_amr.runtime.model_folder import AmrModel
from tests.facts import MEANINGS, missed
from tests.support import SMALL_AMR, cli, trees


@pytest.fixture(scope="module")
def parser():
    return Parser(SMALL_AMR)


def test_the_command_and_the_api_give_the_same_warnings_and_count_them(parser):
    result = cli("parse", "--model", SMALL_AMR, stdin="\n".join(MEANINGS))
    warnings = [tuple(graph.metadata.get("warnings", "").split()) for graph in trees(result.stdout)]
    assert warnings == [parse.warnings for parse in parser.parse_many(MEANINGS)]
    assert f"of {len(MEANINGS)} graphs, {sum(map(bool, warnings))} may not say" in result.stderr


def test_the_beam_gives_more_graphs_that_pass_than_its_likeliest_outputs(parser):
    frames = AmrModel.load(SMALL_AMR).frames

    def failures(parses):
        return sum(len(failed_checks(trees(str(p))[0], p.sentence, frames)) + p.repaired for p in parses)

    unchecked = list(Parser(SMALL_AMR, checks=False).parse_many(MEANINGS))
    assert not any(parse.warnings for parse in unchecked)
    assert failures(parser.parse_many(MEANINGS)) < failures(unchecked)


@pytest.mark.parametrize("mark", "`\u00b4\u02bc")
def test_an_apostrophes_look_alike_still_negates(parser, mark):
    parse = parser.parse(f"\u200eThe boy doesn{mark}t sleep.")
    assert not missed(parse.graph, "sleep :polarity -; sleep :ARG0 boy")
    assert parse.sentence == f"\u200eThe boy doesn{mark}t sleep."


def test_a_name_and_its_offsets_keep_their_ligature():
    parse = Parser(SMALL_AMR, align=True).parse("Anna Gri\ufb03n reads a book.")
    assert '"Gri\ufb03n"~e.1' in str(parse)
    assert parse.token_spans[1] == (5, 10)


def test_each_sentence_of_a_line_keeps_its_own_meaning(parser):
    parse = parser.parse("The boy sleeps. The girl does not sing. The dog runs.")
    facts = "multi-sentence :snt1 sleep; multi-sentence :snt2 sing; multi-sentence :snt3 run"
    assert not missed(parse.graph, f"{facts}; sing :polarity -; !sleep :polarity -")


@pytest.mark.parametrize(
    "line",
    [
        "We meet on Wed. At noon.",
        "1. The boy sleeps.",
        "Well... The boy sleeps.",
        "It weighs approx. 5 kg.",
        "See Eq. 3 and vol. 2 for proofs.",
    ],
)
def test_a_doubtful_split_leaves_the_line_whole(line):
    from fairseq_amr.corpora.sentences import Sentence
    from fairseq_amr.runtime.amr_parser import _parts

    assert [part.text for part in _parts(Sentence(line, ""))] == [line]


def test_a_name_that_the_table_lacks_gets_no_link(parser):
    assert ":wiki" not in str(parser.parse("Anna Kowalczyk reads a book."))
    assert ':wiki "Africa"' in str(parser.parse("I live in Africa."))


@pytest.mark.parametrize("line", ["\u200e", "\u200b \u202c"])
def test_a_line_of_invisible_marks_is_empty_and_never_reaches_the_model(line):
    from fairseq_amr.corpora.sentences import Sentence
    from fairseq_amr.runtime.amr_parser import EnsembleMember

    def engine(sources):
        assert not sources
        return []

    engine.max_source_length = 100
    member = EnsembleMember(AmrModel.load(SMALL_AMR), engine)
    assert list(member.candidates([Sentence(line, "")])) == [[]]


def test_a_vote_is_won_by_a_graph_that_fails_no_more_checks_than_the_checks_own_choice(parser):
    voted, plain = (one.parse_many(MEANINGS) for one in (Parser(SMALL_AMR, candidates=5), parser))
    assert all(len(a.warnings) <= len(b.warnings) for a, b in zip(voted, plain, strict=True))
