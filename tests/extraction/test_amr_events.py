import cProfile
import json
import runpy
import sys

import penman
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from penman.models import amr

from fairseq_amr.amr.penman_io import MAX_DEPTH
from tests.amr.strategies import graphs
from tests.extraction.parses import assert_exact, event_of, parsed, phrases
from tests.support import ROOT, SAMPLE

SINGER = (
    "The tall boy who sings wants to go home.",
    """(w / want-01 :ARG0 (b / boy :mod (t / tall) :ARG0-of (s / sing-01))
        :ARG1 (g / go-02 :ARG0 b :ARG4 (h / home)))""",
)
PRESIDENT = (
    "French President Zoe Roy met the mayor.",
    """(m / meet-03
        :ARG0 (p / person :name (n / name :op1 "Zoe" :op2 "Roy") :ARG0-of (h / have-org-role-91
            :ARG1 (c / country :name (n2 / name :op1 "France")) :ARG2 (p2 / president)))
        :ARG1 (p3 / person :ARG0-of (h2 / have-org-role-91 :ARG2 (m2 / mayor))))""",
)


@pytest.mark.parametrize(
    ("sentence", "graph", "predicate", "expected"),
    [
        (*SINGER, "want-01", {"ARG0": "The tall boy who sings", "ARG1": "to go home"}),
        (*SINGER, "sing-01", {"ARG0": "The tall boy"}),
        (*SINGER, "go-02", {"ARG0": "The tall boy who sings", "ARG4": "home"}),
        (*PRESIDENT, "meet-03", {"ARG0": "French President Zoe Roy", "ARG1": "the mayor"}),
        (
            "She is the girl who sings.",
            "(g / girl :domain (s / she) :ARG0-of (s2 / sing-01))",
            "sing-01",
            {"ARG0": "the girl"},
        ),
        (
            "I was saddened by the loss of my keys.",
            "(s / sadden-01 :ARG0 (l / lose-02 :ARG1 (k / key :poss (i / i))) :ARG1 i)",
            "sadden-01",
            {"ARG1": "I", "ARG0": "the loss of my keys"},
        ),
        (
            "Yesterday dogs barked and cats ran.",
            "(a / and :op1 (b / bark-01) :op2 (r / run-02 :ARG0 (c / cat)) :time (y / yesterday))",
            "run-02",
            {"time": "Yesterday", "ARG0": "cats"},
        ),
        (
            "A US-led team won the cup (a bowl).",
            """(w / win-01
                :ARG0 (t / team :ARG1-of (l / lead-02 :ARG0 (c / country :name (n / name :op1 "US"))))
                :ARG1 (c2 / cup :mod (b / bowl)))""",
            "win-01",
            {"ARG0": "A US-led team", "ARG1": "the cup (a bowl)"},
        ),
        (
            "Ann sang and danced.",
            """(a / and :op1 (s / sing-01 :ARG0 (p / person :name (n / name :op1 "Ann")))
                :op2 (d / dance-01 :ARG0 (p2 / person :name (n2 / name :op1 "Ann"))))""",
            "dance-01",
            {"ARG0": "Ann"},
        ),
        (
            "The boy runs. The boy sleeps.",
            "(m / multi-sentence :snt1 (r / run-02 :ARG0 (b / boy)) :snt2 (s / sleep-01 :ARG0 (b2 / boy)))",
            "sleep-01",
            {"ARG0": "The boy"},
        ),
        ("Go!", "(g / go-02 :mode imperative :ARG0 (y / you))", "go-02", {"ARG0": None}),
    ],
)
def test_an_argument_is_its_whole_phrase(sentence, graph, predicate, expected):
    parse = parsed(sentence, graph, start=3)
    assert list(phrases(event_of(parse, predicate)).items()) == list(expected.items())
    assert_exact(parse, f"1. {sentence}")


def test_a_reentrancy_is_remote_and_names_the_same_node():
    wants, goes = (event_of(parsed(*SINGER), verb).arguments[0] for verb in ("want-01", "go-02"))
    assert [(one.node, one.remote) for one in (wants, goes)] == [("b", False), ("b", True)]


def test_a_reification_gives_the_holder_and_the_title():
    relation = next(event for event in parsed(*PRESIDENT).events if event.node == "h")
    assert relation.kind == "relation"
    assert phrases(relation) == {"ARG1": "French", "ARG2": "President", "ARG0": "Zoe Roy"}
    assert [argument.value for argument in relation.arguments] == ["France", None, "Zoe Roy"]


def test_a_coordination_has_members():
    graph = '(l / leave-11 :ARG0 (a / and :op1 (p / person :name (n / name :op1 "Ann")) :op2 (d / dog)))'
    (argument,) = parsed("Ann and the dog left.", graph).events[0].arguments
    assert argument.text == "Ann and the dog"
    assert [(one.text, one.value) for one in argument.members] == [("Ann", "Ann"), ("the dog", None)]


@pytest.mark.parametrize(
    ("graph", "negated", "modality"),
    [
        ("(g / go-02)", False, None),
        ("(g / go-02 :polarity -)", True, None),
        ("(p / possible-01 :polarity - :ARG1 (g / go-02))", True, "impossible"),
        ("(g / go-02 :ARG1-of (p / possible-01 :polarity -))", True, "impossible"),
        ("(p / possible-01 :ARG1 (g / go-02 :polarity -))", True, "possible"),
        (
            "(p / possible-01 :polarity - :ARG1 (o / or :op1 (e / eat-01) :op2 (g / go-02)))",
            True,
            "impossible",
        ),
        ("(o / obligate-01 :polarity - :ARG2 (g / go-02))", False, "unnecessary"),
        ("(o / obligate-01 :ARG2 (g / go-02 :polarity -))", True, "necessary"),
        ("(w / want-01 :polarity - :ARG1 (g / go-02))", False, None),
        ("(h / have-polarity-91 :ARG1 (g / go-02) :ARG2 -)", True, None),
        ("(g / go-02 :polarity (a / amr-unknown))", False, "questioned"),
        ("(g / go-02 :mode imperative)", False, "imperative"),
        ("(c / cry-01 :condition (g / go-02))", False, "hypothetical"),
        ("(g / go-02 :condition-of (c / cry-01))", False, "hypothetical"),
    ],
)
def test_negation_and_modality(graph, negated, modality):
    event = event_of(parsed("go", graph), "go-02")
    assert (event.negated, event.modality, event.arguments) == (negated, modality, ())


def test_kinds_tell_events_from_descriptions():
    parse = parsed(
        "The new teacher who sings can't be a star.",
        """(p / possible-01 :polarity - :ARG1 (s / star :domain
            (p2 / person :ARG0-of (t / teach-01) :ARG1-of (n / new-01) :ARG0-of (s2 / sing-01))))""",
    )
    assert [(event.text, event.kind) for event in parse.events] == [
        ("new", "modifier"),
        ("teacher", "modifier"),
        ("sings", "event"),
        ("can't", "modal"),
        ("star", "state"),
    ]


@pytest.mark.parametrize(
    ("graph", "value"),
    [
        ('(c / city :wiki "Oslo" :name (n / name :op1 "Old" :op2 "\\"Oslo\\""))', 'Old "Oslo"'),
        (
            "(d / date-entity :year 2021 :month 3 :weekday (m / monday))",
            {"year": 2021, "month": 3, "weekday": "monday"},
        ),
        ("(b / before :op1 (d / date-entity :year 1990))", {"year": 1990, "operator": "before"}),
        ("(d / date-interval :op1 (e / date-entity :year 1946))", {"from": {"year": 1946}, "to": None}),
        ("(p / person :quant 591)", {"quantity": 591, "unit": "person"}),
        ("(p / percentage-entity :value 2.5)", {"quantity": 2.5, "unit": "percent"}),
        ("(c / coal :quant (m / mass-quantity :quant 2 :unit (t / ton)))", {"quantity": 2, "unit": "ton"}),
        (
            "(d / distance-quantity :quant (a / about :op1 18) :unit (m / mile))",
            {"quantity": 18, "unit": "mile", "operator": "about"},
        ),
        ("(o / ordinal-entity :value 3)", 3),
        (f"(o / ordinal-entity :value {10**30})", 1e30),
        ("(o / ordinal-entity :value 1e999)", "1e999"),
        ('(p / phone-number-entity :value "0123")', "0123"),
        ("(p / person :quant (m / many))", None),
        ("(a / and :op1 5)", None),
    ],
)
def test_values(graph, value):
    assert parsed("x", graph).nodes[0].value == value


def test_spans_keep_the_original_spelling():
    sentence = "Zoe\u0308\u00a0Roy \ufb01xed the  of\u00adﬁce’s 🚪 door on March\u00a03, 1990."
    graph = """(f / fix-02 :ARG0 (p / person :name (n / name :op1 "Zoë" :op2 "Roy"))
        :ARG1 (d / door :part-of (o / office)) :time (d2 / date-entity :day 3 :month 3 :year 1990))"""
    parse = parsed(sentence, graph)
    assert [node.text for node in parse.nodes] == [
        *("\ufb01xed", "Zoe\u0308\u00a0Roy", "Zoe\u0308\u00a0Roy"),
        *("door", "of\u00adﬁce", "March\u00a03, 1990"),
    ]
    assert phrases(parse.events[0])["ARG1"] == "the  of\u00adﬁce’s 🚪 door"


def test_earlier_marks_change_nothing():
    sentence, graph = SINGER
    assert parsed(sentence, graph.replace("boy", "boy~e.77")).events == parsed(sentence, graph).events


def test_the_deepest_graph_is_read():
    graph = "".join(f"(v{n} / between :op1 " for n in range(MAX_DEPTH - 1)) + "5" + ")" * (MAX_DEPTH - 1)
    assert len(json.loads(json.dumps(parsed("5", graph).to_dict()))["nodes"]) == MAX_DEPTH - 1


PIECES = ["the", "dog", "Dogs", "wants", "I", "my", "to", "n't", "7", "東京", "e\u0301", "ﬁ", "\u200b", "…"]


@settings(max_examples=60)
@given(graphs(), st.lists(st.sampled_from([*PIECES, *'     \u00a0-/()".,']), max_size=25).map("".join))
def test_any_graph_and_text_give_exact_spans_and_every_edge(tree, sentence):
    parse = parsed(sentence, penman.format(tree), start=2)
    assert_exact(parse, f"  {sentence}")
    assert json.loads(json.dumps(parse.to_dict(), allow_nan=False)) == parse.to_dict()
    edges = penman.interpret(tree, amr.model).edges()
    found = {(event.node, f":{one.role}", one.node) for event in parse.events for one in event.arguments}
    assert {edge for edge in edges if edge.role.startswith(":ARG")} <= found


def test_the_benchmark_counts_a_phrase_that_the_aligner_cannot_find(tmp_path, monkeypatch, capsys):
    missed = tmp_path / "missed.amr"
    missed.write_text("# ::snt Constables like dogs.\n(l / like-01 :ARG0 (c / consumer) :ARG1 (d / dog))\n")
    monkeypatch.setattr(sys, "argv", ["spans.py", str(missed), str(SAMPLE / "dev.amr")])
    runpy.run_path(str(ROOT / "benchmarks/spans.py"), run_name="__main__")
    shares = [line.split()[-1] for line in capsys.readouterr().out.splitlines() if "words that get" in line]
    assert shares == ["50.0%", "100.0%"]


@pytest.mark.parametrize(
    ("words", "clause"),
    [
        ("I left", "(l{0} / leave-01~e.1 :ARG0 i)"),
        ("cats left", "(l{0} / leave-01 :ARG0 (c{0} / cat))"),
        ("left", "(l{0} / leave-01)"),
    ],
    ids=["pronouns", "repeated-nodes", "conjuncts"],
)
def test_the_work_grows_linearly_with_the_line(words, clause, monkeypatch):
    # The aligner's work is bounded for each node, and would hide a small quadratic term.
    monkeypatch.setattr("fairseq_amr.extraction.anchoring.aligned", lambda tree, _: tree)

    def calls(count):
        clauses = (f":op{n} {clause.format(n)}" for n in range(count))
        parse = parsed(" ".join([words] * count), f"(a / and :ARG1 (i / i) {' '.join(clauses)})")
        with cProfile.Profile() as profile:
            assert len(parse.events) == count
        return sum(entry.callcount for entry in profile.getstats())

    calls(1)
    assert calls(120) < 4.5 * calls(30)
