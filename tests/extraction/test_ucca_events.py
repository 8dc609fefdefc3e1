from dataclasses import replace

import pytest

from fairseq_amr.ucca.formats.mrp_writer import format_mrp
from fairseq_amr.ucca.formats.storage import read_graphs
from fairseq_amr.ucca.graph import Edge, Unit
from fairseq_amr.ucca.parses import read_parse
from tests.extraction.parses import assert_exact, event_of, parsed, phrases
from tests.support import SAMPLE


def parse_of(graph, **fields):
    graph = read_parse(graph, "1", "test") if isinstance(graph, str) else graph
    return parsed(graph.text or " ".join(graph.words), format_mrp(graph), **fields)


def test_a_scene_gives_its_phrases_and_values():
    parse = parse_of(
        "(ROOT (H (A Ann Roy) (F did) (D not) (P pay) (A (Q 30) (C dollars))"
        " (T (R on) (C March 3 , 1990)) (U .)))"
    )
    (event,) = parse.events
    assert (event.predicate, event.kind, event.negated) == ("pay", "event", True)
    assert [(one.role, one.text, one.value) for one in event.arguments] == [
        ("A", "Ann Roy", "Ann Roy"),
        ("A", "30 dollars", {"quantity": 30, "unit": "dollars"}),
        ("T", "March 3 , 1990", {"year": 1990, "month": 3, "day": 3}),
    ]


def test_a_remote_participant_has_the_words_of_its_unit():
    parse = parse_of("(ROOT (H (A (F The) (C boy) (E (R who) (P sings))) (P left))) 6:A:5")
    assert phrases(event_of(parse, "left")) == {"A": "The boy who sings"}
    assert [(one.text, one.remote) for one in event_of(parse, "sings").arguments] == [("boy", True)]
    assert [*parse.to_networkx().edges(data="remote")].count(("5", "4", True)) == 1


def test_a_remote_centre_outside_its_phrase_stands_for_that_phrase():
    parse = parse_of("(ROOT (H (A (E The) (C (E old) (C baker))) (P sang)) (L and) (H (P left))) 10:A:7")
    (sang,), (left,) = (event_of(parse, verb).arguments for verb in ("sang", "left"))
    assert (left.text, left.node, left.remote) == ("The old baker", sang.node, True)


def test_an_implicit_participant_has_no_span():
    graph = read_parse("(ROOT (H (P Go) (U !)))", "1", "test")
    graph.units[9] = Unit(implicit=True)
    graph.units[2].edges.append(Edge(9, ("A",)))
    assert [(one.role, one.span) for one in parse_of(graph).events[0].arguments] == [("A", None)]


def test_a_coordination_has_members():
    parse = parse_of("(ROOT (H (A (C Dogs) (N and) (C (E old) (C cats))) (P sleep)))")
    assert [member.text for member in parse.events[0].arguments[0].members] == ["Dogs", "old cats"]


def test_an_adjective_before_its_noun_is_a_modifier():
    parse = parse_of("(ROOT (H (A (E (S Old)) (C cats)) (F are) (S slow))) 4:A:6")
    assert [(event.text, event.kind) for event in parse.events] == [("Old", "modifier"), ("slow", "state")]


@pytest.mark.parametrize(
    ("units", "negated", "modality"),
    [
        ("(D ca) (D n’t) (P go)", True, "impossible"),
        ("(P cannot go)", True, "impossible"),
        ("(P (F did) (D not) (C go))", True, None),
        ("(D may) (D not) (P go)", True, "possible"),
        ("(P left) (D (R in) (C May))", False, None),
        ("(D must) (D not) (P go)", True, "necessary"),
        ("(D need) (D not) (P go)", False, "unnecessary"),
        ("(F does) (D not) (F have) (F to) (P go)", False, "unnecessary"),
        ("(F has) (D not) (P gone)", True, None),
        ("(D No) (U ,) (P agrees)", False, None),
        ("(D not only) (P go)", False, None),
        ("(P geht) (D nicht)", True, None),
        ("(D kann) (D nicht) (P gehen)", True, "impossible"),
        ("(D muß) (D nicht) (P gehen)", False, "unnecessary"),
        ("(D darf) (D nicht) (P gehen)", True, "forbidden"),
        ("(D pourrait) (P partir)", False, "possible"),
        ("(D ne) (D doit) (D pas) (P partir)", True, "necessary"),
        ("(D ne) (P va) (D pas)", True, None),
        ("(D ne) (P mange) (D que)", False, None),
    ],
)
def test_negation_and_modality(units, negated, modality):
    (event,) = parse_of(f"(ROOT (H (A x) {units}))").events
    assert (event.negated, event.modality) == (negated, modality)


def test_a_german_noun_is_no_name():
    parse = parse_of("(ROOT (H (A Er) (P liest) (A (F das) (C Buch))))")
    assert parse.events[0].arguments[1].value == "Buch"
    assert replace(parse, _language="de").events[0].arguments[1].value is None


@pytest.mark.parametrize("language", ["en", "de", "fr"])
def test_every_scene_of_the_sample_is_an_event_with_exact_spans(language):
    for graph in read_graphs(SAMPLE / f"ucca-{language}.mrp"):
        parse = parse_of(graph, start=1, _language=language)
        assert_exact(parse, f" {parse.sentence}")
        scenes = {str(unit - 1) for unit, edge in graph.edges() if edge.category in "PS"}
        assert {event.node for event in parse.events} == scenes
