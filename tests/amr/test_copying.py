import sys

import penman
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairseq_amr.amr.alignment.mentions import Sentence
from fairseq_amr.amr.checks import failed_checks
from fairseq_amr.amr.copying import copy_from_sentence
from fairseq_amr.corpora.sources import open_source
from fairseq_amr.scoring.smatch.triples import triples_of
from tests.amr.strategies import graphs
from tests.support import MIRROR, ROOT, assert_valid, needs_corpora, run, trees

WORDS = [
    "Zoë",
    "A\\",
    'B"c',
    "7",
    "1,250.50",
    "May",
    "09:30",
    "http://x.example/\\",
    "東京",
    "",
    "\0",
    "of",
    "²",
]


def named(name, concept="person", suffix=""):
    words = " ".join(f':op{n} "{word}"' for n, word in enumerate(name.split(), 1))
    return f"(p{suffix} / {concept} :name (n{suffix} / name {words}))"


def fixed(graph, sentence):
    return penman.format(copy_from_sentence(penman.parse(graph), sentence), indent=None)


@pytest.mark.parametrize(
    ("sentence", "output", "expected"),
    [
        ("We met Maviglio.", "Mavaviglio", "Maviglio"),
        ("We met Anna Kowalczyk's son.", "Anna Kowalk", "Anna Kowalczyk"),
        ("It is in Dortmund.", "ortmund", "Dortmund"),
        ("We met Zoë.", "Zoe", "Zoë"),
        ("We met Gri\ufb03n.", "Griffin", "Gri\ufb03n"),
        ("We met O’Brien's son.", "O'Brien", "O’Brien"),
        ("We gave them vemurafenib daily.", "vemafenib", "vemurafenib"),
        ("It binds JAK2.", "jAK2", "JAK2"),
    ],
)
def test_a_miscopied_name_is_spelt_as_in_the_sentence(sentence, output, expected):
    assert fixed(named(output), sentence) == named(expected)


@pytest.mark.parametrize(
    ("sentence", "template", "output", "expected"),
    [
        ("It is 8,849 metres high.", "(d / distance-quantity :quant {})", "849", "8849"),
        ("Zoë paid $80,000.", "(m / monetary-quantity :quant {})", "8000", "80000"),
        ("Zoë paid $66b.", "(m / monetary-quantity :quant {})", "66000000", "66000000000"),
        ("Zoë paid €1,250.50.", "(m / monetary-quantity :quant {})", "125", "1250.50"),
        ("2 million cats", "(c / cat :quant {})", "2", "2000000"),
        ("It rose to 3.4%", "(p / percentage-entity :value {})", "3%", "3.4"),
        (
            "See (http://t.example/a9Z).",
            "(u / url-entity :value {})",
            '"http://t.exle/aZ"',
            '"http://t.example/a9Z"',
        ),
        (
            "See http://t.example/a\\b",
            "(u / url-entity :value {})",
            '"http://t.exle/b"',
            r'"http://t.example/a\\b"',
        ),
        ("The V600E mutation", "(m / mutate-01 :value {})", '"V60E"', '"V600E"'),
    ],
)
def test_a_miscopied_value_is_taken_from_the_sentence(sentence, template, output, expected):
    assert fixed(template.format(output), sentence) == template.format(expected)


@pytest.mark.parametrize(
    ("sentence", "graph", "check"),
    [
        ("Another poll came out", named("Acme", "company"), "name"),
        ("We flew to India.", named("Korea", "country"), "name"),
        ("2.9 people die in 19 days", "(d / die-01 :quant 1.7)", "number"),
        ("It is in Oxford.", named("x", "city"), "name"),
        ("cities", "(c / city :quant 12)", "number"),
    ],
)
def test_a_real_mistake_is_left_for_the_checks(sentence, graph, check):
    assert fixed(graph, sentence) == graph
    assert check in failed_checks(penman.parse(graph), sentence)


@pytest.mark.parametrize(
    ("sentence", "graph"),
    [
        ("Kowalczyk likes German wine.", named("Germany", "country")),
        ("Kenyan tea", named("Kenya", "country")),
        ("Is it in the U.S.?", named("United States", "country")),
        ("Is it in the U.S.?", named("U.S.", "country")),
        ("i like paris", named("Paris", "city")),
        ("It acts on Ser473.", named("serine", "amino-acid")),
        ("It acts on S729.", named("serine", "amino-acid")),
        ("Serine works.", named("serine", "amino-acid")),
        ("the N-terminal part", named("N-terminus", "protein-segment")),
        ("It binds β-catenin.", named("beta-catenin", "protein")),
        ("the G 1 phase", named("G1", "event")),
        ("Is it in the U.S.?", named("US", "country")),
        ("Is it in the US?", named("U.S.", "country")),
        ("It costs 50 cents.", "(m / monetary-quantity :quant 0.5 :unit (d / dollar))"),
        ("two communists", named("communism", "political-movement")),
        ("many Muslims", named("Muslim", "religious-group")),
        ("He lives in Britain.", named("United Kingdom", "country")),
        ("It binds B @-@ Raf .", named("B-Raf", "enzyme")),
        ("on 5.3.2024", "(d / date-entity :day 5 :month 3 :year 2024)"),
        ("three cats and 5 dogs", "(c / cat :quant 3)"),
        ("in May", "(d / date-entity :month 5)"),
        ("2 million cats", "(c / cat :quant 2000000)"),
        ("1,250.50 euros", "(m / monetary-quantity :quant 1250.50)"),
        ("the first", "(o / ordinal-entity :value 1)"),
        ("a year", "(t / temporal-quantity :quant 1 :unit (y / year))"),
        ("at 09:30", '(d / date-entity :time "09:30")'),
        ("at 7 pm", '(d / date-entity :time "19:00")'),
    ],
)
def test_right_outputs_stay(sentence, graph):
    assert fixed(graph, sentence) == graph


@pytest.mark.parametrize(
    ("sentence", "value"),
    [
        ("Half a million came.", "500000"),
        ("a quarter of a million", "250000"),
        ("It is minus five.", "-5"),
        ("minus 2.5 million", "-2500000"),
        ("Two and a half passed.", "2.5"),
        ("two and a half million", "2500000"),
        ("a million and a half", "1500000"),
        ("two point five", "2.5"),
        ("He ate 2 1/2.", "2.5"),
        ("He ate 2½.", "2.5"),
        ("He ate ½.", "0.5"),
        ("in nineteen eighty-four", "1984"),
        ("in nineteen oh five", "1905"),
        ("It has 1 000 000.", "1000000"),
        ("It has 1.250.000.", "1250000"),
        ("It has 12,50,000.", "1250000"),
        ("It has 10k.", "10000"),
        ("It is 1e-5.", "0.00001"),
        ("It is 3 x 10^5.", "300000"),
        ("He paid \uff11\uff12\uff13.", "123"),
        ("He paid १२३.", "123"),
    ],
)
def test_a_compound_number_stays(sentence, value):
    assert fixed(f"(t / thing :quant {value})", sentence) == f"(t / thing :quant {value})"
    assert Sentence(sentence.split()).of_number(value)


@pytest.mark.parametrize(
    ("sentence", "edges"),
    [
        ("in '98", ":year 1998"),
        ("in '98", ":year 1898"),
        ("in May 98", ":year 1998 :month 5"),
        ("on 5/3/24", ":year 2024 :month 5 :day 3"),
        ("in 1990-95", ":year 1990 :year2 1995"),
        ("in the '90s", ":decade 1990"),
        ("in the nineties", ":decade 1990"),
        ("at six in the evening", ':time "18:00"'),
        ("at 3 in the afternoon", ':time "15:00"'),
        ("at six", ':time "18:00"'),
        ("at ten to six", ':time "5:50"'),
        ("at half past three", ':time "15:30"'),
        ("at 1830 hours", ':time "18:30"'),
        ("from 3 to 5 pm", ':time "15:00"'),
        ("ten minutes before 5 pm", ':time "17:00"'),
        ("two to three million", ":op1 2000000 :op2 3000000"),
        ("10-20k", ":op1 10000 :op2 20000"),
        ("5M users", ":quant 5000000"),
        ("an hour and a half", ":quant 1.5"),
        ("three quarters", ":quant 0.75"),
        ("3/4", ":quant 0.75"),
        ("2,5 litres", ":quant 2.5"),
        ("five below zero", ":quant -5"),
        ("-$5", ":quant -5"),
        ("Super Bowl XIV", ":value 14"),
        # The parts of what looks like one number.
        ("ten minus five", ":op1 10 :op2 5"),
        ("In room 3 100 people sat.", ":quant 100"),
        ("a 10k race", ":quant 10"),
        # No reading gives these values, but a fragment must not take their place.
        ("two thirds", ":quant 0.67"),
        ("a third", ":quant 0.33"),
        ("2 1/3", ":quant 2.33"),
        ("2^10", ":quant 1024"),
        ("5 \u00d7 10<sup>3</sup>", ":quant 5000"),
        ("10⁶", ":quant 1000000"),
        ("5 grand", ":quant 5000"),
        ("one two three", ":value 123"),
    ],
)
def test_right_numbers_and_times_stay(sentence, edges):
    assert fixed(f"(t / thing {edges})", sentence) == f"(t / thing {edges})"


@pytest.mark.parametrize(
    ("sentence", "name"),
    [
        ("Poor John left.", "John"),
        ('She said: "Poor John left."', "John"),
        ("Meeting With John Tomorrow", "John"),
        ("Police Arrest John in Raid", "John"),
        ("We meet John Monday.", "John"),
        ("I MET JOHN TODAY", "John"),
        ("I use C and C#.", "C"),
        ("I use C#.", "C#"),
        ("I met राहुल गांधी", "राहुल गांधी"),
    ],
)
def test_right_names_stay(sentence, name):
    assert fixed(named(name), sentence) == named(name)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(graphs(), st.lists(st.one_of(st.sampled_from(WORDS), st.text(max_size=5)), max_size=10))
def test_the_result_is_a_valid_graph_with_the_same_concepts(tree, tokens):
    tree.node[1].append((":ARG2", penman.parse(named("Paris")).node))
    tree.node[1].append((":ARG3", penman.parse('(u / url-entity :value "http://x")').node))
    before = penman.format(tree)
    result = copy_from_sentence(tree, " ".join(tokens))
    text = penman.format(result)
    assert_valid(text)
    assert trees(text)[0].node == result.node
    assert penman.format(tree) == before
    old, new = ([edges[0] for _, edges in t.nodes()] for t in (tree, result))
    assert old == new


@needs_corpora
@pytest.mark.parametrize("corpus", ["little-prince", "qald9", "bio"])
def test_gold_graphs_keep_their_triples(corpus):
    examples = [example for example in open_source(corpus, MIRROR) if example.split == "dev"]
    assert examples
    for example in examples:
        assert triples_of(copy_from_sentence(example.target, example.sentence)) == triples_of(example.target)


def test_the_benchmark_counts_whole_names_and_numbers(tmp_path):
    gold, predicted = tmp_path / "gold.amr", tmp_path / "predicted.amr"
    gold.write_text("# ::snt Kowalczyk has three cats and 1,250 dogs\n(c / cat :quant 3)\n")
    names = f":ARG0 {named('Kowal')} :ARG1 {named('Kowalczyk', suffix='2')}"
    predicted.write_text(f"(c / cat :quant 3 :op1 1250 :op2 125 {names})\n")
    report = run(sys.executable, ROOT / "benchmarks" / "copying.py", gold, predicted).stdout
    assert [row.split()[-1] for row in report.splitlines()[1:]] == ["50.0%", "66.7%", "60.0%"]


def test_the_words_of_a_name_are_numbered_without_gaps():
    graph = '(c / city :name (n / name :op1 "San" :op{} "Remo"))'
    assert fixed(graph.format(3), "We left San Remo") == graph.format(2)
    assert fixed('(c / city :name (n / name :op2 "Remo" :op1 "San"))', "We left San Remo") == graph.format(2)
