import calendar
import datetime

import penman
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairseq_amr.amr.copying import copy_from_sentence
from fairseq_amr.corpora.sources import open_source
from fairseq_amr.text.words import pretokenize
from tests.amr.copying.test_copying import fixed, named
from tests.amr.strategies import graphs
from tests.support import MIRROR, assert_valid, needs_corpora

FORMS = [
    "{name} {day}, {year}",
    "{day} {name} {year}",
    "the {day}th of {name}, {year}",
    "{name:.3}. {day}, {year}",
    "{day}-{name:.3}-{year}",
    "{year}-{month:02}-{day:02}",
    "{day}.{month}.{year}",
]


def dates(tree):
    parts = (dict(edges) for _, edges in tree.nodes())
    return [[part.get(role) for role in (":year", ":month", ":day")] for part in parts if ":month" in part]


@pytest.mark.parametrize(
    ("date", "output", "expected"),
    [
        ("12/25/1999", ":day 129 :month 5", ":day 25 :month 12 :year 1999"),
        ("25/12/1999", ":day 26 :month 7 :year 1989", ":day 25 :month 12 :year 1999"),
        ("1999/12/25", ":day 26 :month 7 :year 1989", ":day 25 :month 12 :year 1999"),
        ("03/04/2004", ":day 9 :month 7 :year 2004", ":day 4 :month 3 :year 2004"),
        ("03.04.2004", ":day 9 :month 7 :year 2004", ":day 3 :month 4 :year 2004"),
        ("03/04/2004", ":day 3 :month 7 :year 2004", ":day 3 :month 4 :year 2004"),
    ],
)
def test_a_date_in_digits_is_copied_whole(date, output, expected):
    assert fixed(f"(d / date-entity {output})", f"It was {date}.") == f"(d / date-entity {expected})"


def test_a_date_in_digits_leaves_another_date_alone():
    graph = "(a / and :op1 (d / date-entity :year 1984) :op2 (e / date-entity :day {} :month {} :year 1999))"
    assert fixed(graph.format(6, 7), "In 1984 and on 12/25/1999.") == graph.format(25, 12)


@pytest.mark.parametrize(
    ("when", "output", "expected"),
    [
        ("on March 3, 1990", ":time (d / date-entity :year 1990)", ":year 1990 :month 3 :day 3"),
        ("on 5 June", ":ARG1 (d / date-entity :year 5)", ":month 6 :day 5"),
        ("in may 1945", ":time (d / date-entity :year 1954)", ":year 1945 :month 5"),
        ("on Feb. 2", ':time (d / date-entity :time "2:20")', ":month 2 :day 2"),
        ("in October", ':location (d / city :wiki - :name (n / name :op1 "October"))', ":month 10"),
        ("in mid-March 2020", ":time (d / date-entity :year 2020)", ":year 2020 :month 3"),
        ("ON MARCH 3", ":time (d / date-entity :year 3)", ":month 3 :day 3"),
        ("on March 3,1990", ":time (d / date-entity :year 1990)", ":year 1990 :month 3 :day 3"),
        ("at 2024-03-15T10", ":time (d / date-entity :year 2024)", ":year 2024 :month 3 :day 15"),
        ("on 3 March", ':ARG1 (d / planet :name (n / name :op1 "March"))', ":month 3 :day 3"),
        ("by March", ':time (d / city :name (n / name :op1 "March"))', ":month 3"),
        (
            "on Monday, June 5",
            ":time (d / date-entity :weekday (m / monday)) :time (e / date-entity :year 5)",
            ":weekday (m / monday) :month 6 :day 5",
        ),
        ("by November", ":time (d / date-entity :dayperiod (n / November))", ":month 11"),
        (
            "on 21 March 2018",
            ":time (d / date-entity :year 21) :time (e / date-entity :year 2018)",
            ":year 2018 :month 3 :day 21",
        ),
        (
            "on 5 June 2021",
            ":ARG1 (d / date-entity :year 5) :time (e / date-entity :year 201)",
            ":year 2021 :month 6 :day 5",
        ),
        (
            "on March 3, 1990",
            f":location {named('March', 'city')} :time (d / date-entity :year 1990)",
            ":year 1990 :month 3 :day 3",
        ),
    ],
)
def test_the_pieces_of_a_date_become_one_entity(when, output, expected):
    assert (
        fixed(f"(l / leave-11 {output})", f"It left {when}.")
        == f"(l / leave-11 :time (d / date-entity {expected}))"
    )


@pytest.mark.parametrize(
    "edges", [":ARG1 (d / date-entity {}) :time d", ":ARG1-of (d / date-entity {} :mod l)"]
)
def test_a_role_stays_if_changing_it_could_break_the_graph(edges):
    result = fixed(f"(l / leave-11 {edges.format(':day 5')})", "He left on 5 June.")
    assert result.replace(" :month 6", "") == f"(l / leave-11 {edges.format(':day 5')})" != result


def test_a_missed_date_is_the_time_of_the_nearest_frame():
    graph = "(a / and :op1 (b / begin-01) :op2 (e / end-01{}))"
    sentence = "It began long ago and it ended in July."
    assert fixed(graph.format(""), sentence) == graph.format(" :time (d1 / date-entity :month 7)")


@pytest.mark.parametrize(
    ("sentence", "graph"),
    [
        ("You may 2 times.", "(p / possible-01 :frequency 2)"),
        ("In APRİL 2020.", "(d / date-entity :year 2020)"),
        ("They march 2000 km.", "(m / march-01 :extent (d / distance-quantity :quant 2000))"),
        ("Top 10 May Surprise You", "(p / possible-01 :ARG1 (s / surprise-01))"),
        ("Since May spoke.", named("May")),
        ("We spoke to January.", named("January")),
        ("We read August 1914.", named("August 1914", "book")),
        ("It is version 2023.1.2.", '(v / version :value "2023.1.2")'),
        (
            "In March he said it opens on March 3.",
            "(s / say-01 :ARG1 (o / open-01 :time (d / date-entity :month 3 :day 3)) "
            ":time (e / date-entity :month 3))",
        ),
        ("He gave it to April.", named("April")),
        ("It is in April's house.", named("April")),
        ("A speech of Theresa May 2019.", named("Theresa May")),
        ("Of the October Revolution.", named("October Revolution", "war")),
        ("We love July 4.", named("July 4", "festival")),
        ("The Oct 4 gene.", named("Oct 4", "gene")),
        ("See http://x.org/May 2020", '(u / url-entity :value "http://x.org/May")'),
        ("In May 2000 people left.", "(p / person :quant 2000 :time (d / date-entity :month 5))"),
        ("In March 20 people left.", "(p / person :quant 20 :time (d / date-entity :month 3))"),
        ("It was in June. 2000 came.", "(c / come-01 :op1 2000 :time (d / date-entity :month 6))"),
        ("From Aug. 22, and by Aug. 22.", "(d / date-entity :day 22 :month 8)"),
        ("On Monday 3 May.", "(d / date-entity :weekday (m / monday) :day 3 :month 5)"),
        (
            "From 3 to 5 March 2020.",
            "(i / date-interval :op1 (d / date-entity :day 3 :month 3 :year 2020) "
            ":op2 (e / date-entity :day 5 :month 3 :year 2020))",
        ),
    ],
)
def test_right_dates_and_names_like_dates_stay(sentence, graph):
    assert fixed(graph, sentence) == graph


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    graphs(),
    st.lists(
        st.tuples(st.dates(datetime.date(1000, 1, 1), datetime.date(2999, 12, 31)), st.sampled_from(FORMS)),
        min_size=1,
        max_size=3,
        unique_by=lambda pair: pair[0],
    ),
    st.integers(0, 31),
)
def test_any_graph_gets_each_date_once_and_stays_valid(tree, written, stray):
    tree.node[1].append((":ARG2", penman.parse(named("May 7")).node))
    tree.node[1].append((":ARG3", penman.parse(f"(d1 / date-entity :year {stray} :year 7 :mod p)").node))
    parts = [(date.year, date.month, date.day) for date, _ in written]
    texts = (
        form.format(year=year, month=month, day=day, name=calendar.month_name[month])
        for (year, month, day), (_, form) in zip(parts, written, strict=True)
    )
    result = copy_from_sentence(tree, pretokenize(f"On {' and on '.join(texts)} we left.").split(), ())
    assert_valid(penman.format(result))
    assert sorted(tuple(map(int, date)) for date in dates(result)) == sorted(parts)


@needs_corpora
@pytest.mark.slow
def test_the_dates_of_a_strong_parser_stay():
    dated = [example for example in open_source("bamboo", MIRROR) if dates(example.target)]
    results = (dates(copy_from_sentence(e.target, pretokenize(e.sentence).split(), ())) for e in dated)
    kept = [all(date in new for date in dates(e.target)) for e, new in zip(dated, results, strict=True)]
    assert len(kept) > 100
    assert sum(kept) > 0.97 * len(kept)
