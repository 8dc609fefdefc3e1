import sys

import penman
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from fairseq_amr.amr.alignment.mentions import Sentence
from fairseq_amr.amr.copying import copy_from_sentence
from fairseq_amr.amr.copying.written_dates import written_dates
from fairseq_amr.amr.wiki import links
from fairseq_amr.corpora.sources import open_source
from fairseq_amr.text.words import pretokenize
from tests.amr.strategies import graphs
from tests.support import MIRROR, ROOT, assert_valid, needs_corpora, run, trees

KNOWN = {"Germany", "Paris", "Anna", "serine", "United States", "ERK"}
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
    return penman.format(
        copy_from_sentence(penman.parse(graph), pretokenize(sentence).split(), KNOWN), indent=None
    )


@pytest.mark.parametrize(
    ("sentence", "output", "expected"),
    [
        ("We met Kowalczyk.", "Kowalk", "Kowalczyk"),
        ("Kowalczyk left.", "Paris", "Kowalczyk"),
        ("We met Anna Kowalczyk.", "Anna", "Anna Kowalczyk"),
        ("We met James.", "Jame", "James"),
        ("We met Zoë.", "Zoe", "Zoë"),
        ("We saw 東京 today.", "Paris", "東京"),
        ("We met O'Brien's son.", "Obrin", "O'Brien"),
        ("We heard Ludwig van Beethoven.", "Lud Beet", "Ludwig van Beethoven"),
        ("We met Jean-Luc.", "Jean", "Jean-Luc"),
        ("We gave them vemurafenib daily.", "vemafenib", "vemurafenib"),
        ("It binds ERK2.", "ERK", "ERK2"),
    ],
)
def test_names_are_spelled_as_in_the_sentence(sentence, output, expected):
    assert fixed(named(output), sentence) == named(expected)


@pytest.mark.parametrize(
    ("sentence", "template", "output", "expected"),
    [
        ("Zoë paid €1,250.50.", "(m / monetary-quantity :quant {})", "125", "1250.50"),
        ("Zoë paid €1,250.50.", "(m / monetary-quantity :quant {})", "250", "1250.50"),
        ("Zoë paid €1,250.50.", "(m / monetary-quantity :quant {})", "1250.5", "1250.50"),
        ("2 million cats", "(c / cat :quant {})", "2", "2000000"),
        ("forty-two cats", "(c / cat :quant {})", "4", "42"),
        ("before 09:30.", "(d / date-entity :time {})", '"9:00"', '"09:30"'),
        ("before 09:30.", "(d / date-entity :time {})", '"9:30"', '"09:30"'),
        (
            "on 17 March 1987",
            "(d / date-entity {})",
            ":year 1997 :month 5 :day 7",
            ":year 1987 :month 3 :day 17",
        ),
        (
            "on 2031-04-09",
            "(d / date-entity {})",
            ":year 2013 :month 6 :day 19",
            ":year 2031 :month 4 :day 9",
        ),
        (
            "See https://t.example/x9Z.",
            "(u / url-entity :value {})",
            '"https://t.ex"',
            '"https://t.example/x9Z"',
        ),
        ("See (http://t.example/a)", "(u / url-entity :value {})", '"htp"', '"http://t.example/a"'),
        ("See http://t.example/a_(b)", "(u / url-entity :value {})", '"htp"', '"http://t.example/a_(b)"'),
        ("See http://t.example/a\\b", "(u / url-entity :value {})", '"htp"', r'"http://t.example/a\\b"'),
        ("Ask zo@t.example.", "(e / email-address-entity :value {})", '"zo@t"', '"zo@t.example"'),
        ("Call 555 0100 (ext. 4)", "(p / phone-number-entity :value {})", "555", '"555 0100"'),
        ("The V600E mutation", "(m / mutate-01 :value {})", '"V60E"', '"V600E"'),
    ],
)
def test_values_are_taken_from_the_sentence(sentence, template, output, expected):
    assert fixed(template.format(output), sentence) == template.format(expected)


@pytest.mark.parametrize(
    ("sentence", "graph"),
    [
        ("Kowalczyk likes German wine.", named("Germany", "country")),
        ("Kenyan tea", named("Kenya", "country")),
        ("Is it in the U.S.?", named("United States", "country")),
        ("Is it in the U.S.?", named("U.S.", "country")),
        ("i like paris", named("Paris", "city")),
        ("It acts on Ser473.", named("serine", "amino-acid")),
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
def test_a_compound_number_stays_and_replaces_a_garbled_one(sentence, value):
    for output in (value, "777"):
        assert fixed(f"(t / thing :quant {output})", sentence) == f"(t / thing :quant {value})"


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
    ("sentence", "output", "expected"),
    [
        ("in '98", ":year 1997", ":year 1998"),
        ("in 79 AD", ":year 2010", ":year 79"),
        ("at six in the evening", ':time "14:00"', ':time "18:00"'),
        ("at 3.30pm", ':time "14:00"', ':time "15:30"'),
        ("two thirds of 1250", ":quant 125", ":quant 1250"),
        ("In 2010 half left.", ":year 2001", ":year 2010"),
        ("rooms 10-20", ":op1 10 :op2 21", ":op1 10 :op2 20"),
    ],
)
def test_garbled_numbers_beside_longer_expressions_are_mended(sentence, output, expected):
    assert fixed(f"(t / thing {output})", sentence) == f"(t / thing {expected})"


@pytest.mark.parametrize(
    ("sentence", "output", "expected"),
    [
        ("Kimberly left.", "Ana", "Kimberly"),
        ("Kimberly Smith left.", "Kimbly Smith", "Kimberly Smith"),
        ("Suddenly John left.", "Ana", "John"),
        ("Will left.", "Ana", "Will"),
        ("I met राहुल गांधी", "Ngu", "राहुल गांधी"),
        ("I met สมชาย ใจดี", "Ngu", "สมชาย ใจดี"),
        ("I met Nguyễn Văn An", "Ngu", "Nguyễn Văn An"),
        ("Nguyễn Văn An left.", "Ngu", "Nguyễn Văn An"),
        ("I met Schwarzen\u00adegger", "Schwar", "Schwarzenegger"),
        ("I use C#.", "Cx", "C#"),
        ("I use C#.", "C", "C#"),
        ("Poor John Smith left.", "John", "John Smith"),
        ("We meet John Tomorrow", "Jon", "John"),
    ],
)
def test_names_are_taken_whole(sentence, output, expected):
    assert fixed(named(output), sentence) == named(expected)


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


def test_an_unseen_name_stays_for_its_other_name():
    graph = named("United Kingdom", "country")
    assert fixed(graph, "He lives in Britain.") == graph


def test_a_plain_adverb_is_no_name():
    assert fixed(named("Ana"), "Unfortunately it rained.") == "(p / person)"


@pytest.mark.parametrize(
    ("concept", "address"),
    [
        ("url-entity", "bbc.co.uk"),
        ("url-entity", "bit.ly/x9Z"),
        ("url-entity", "Https://example.de/a"),
        ("url-entity", "example.com.au/a?b=1"),
        ("url-entity", "example.de:8080/a"),
        ("email-address-entity", "o'brien@x.com"),
    ],
)
def test_addresses_are_taken_whole(concept, address):
    graph = f'(u / {concept} :value "{{}}")'
    for output in (address, address[:5] + "q", "exa"):
        assert fixed(graph.format(output), f"See {address}, please.") == graph.format(address)


def test_a_file_name_does_not_replace_an_address():
    graph = '(u / url-entity :value "intranet/wiki")'
    assert fixed(graph, "Put notes.txt on intranet/wiki") == graph


def test_an_adjective_gives_its_place():
    assert fixed(named("Germany", "country"), "I like Danish films") == named("Denmark", "country")


def test_invented_names_go_to_the_nearest_words():
    graph = "(s / say-01 :ARG1 (l / live-01 :location {}) :ARG0 {})"
    output = graph.format(named("Paris", "city"), named("Anna", suffix="2"))
    expected = graph.format(named("Ouagadougou", "city"), named("Kowalczyk", suffix="2"))
    assert fixed(output, "Today Kowalczyk said that we all live in Ouagadougou.") == expected


def test_what_the_sentence_lacks_is_removed():
    graph = '(c / city :wiki "Paris" :name (n / name :op1 "Paris") :quant 12)'
    assert fixed(graph, "cities") == "(c / city)"
    shared = '(c / city :name (n / name :op1 "Paris") :topic n)'
    assert fixed(shared, "cities") == shared


@settings(derandomize=True, max_examples=300, deadline=None)
@given(graphs(), st.lists(st.one_of(st.sampled_from(WORDS), st.text(max_size=5)), max_size=10))
def test_the_result_is_a_valid_graph_with_the_same_concepts(tree, tokens):
    assume(not any(written_dates(Sentence(tokens))))  # A date may add a node: see test_copy_dates.py.
    tree.node[1].append((":ARG2", penman.parse(named("Paris")).node))
    tree.node[1].append((":ARG3", penman.parse('(u / url-entity :value "http://x")').node))
    before = penman.format(tree)
    result = copy_from_sentence(tree, tokens, KNOWN)
    text = penman.format(result)
    assert_valid(text)
    assert trees(text)[0].node == result.node
    assert penman.format(tree) == before
    old, new = ([edges[0] for _, edges in t.nodes() if edges[0][1] != "name"] for t in (tree, result))
    assert old == new


@needs_corpora
def test_gold_questions_pass_almost_unchanged():
    examples = [example for example in open_source("qald9", MIRROR) if example.split != "test"]
    known = {name for example in examples for name, _ in links(example.target)}
    same = [
        copy_from_sentence(e.target, pretokenize(e.sentence).split(), known).node == e.target.node
        for e in examples
    ]
    assert sum(same) > 0.97 * len(same)


def test_the_benchmark_counts_whole_names_and_numbers(tmp_path):
    gold, predicted = tmp_path / "gold.amr", tmp_path / "predicted.amr"
    gold.write_text("# ::snt Kowalczyk has three cats and 1,250 dogs\n(c / cat :quant 3)\n")
    names = f":ARG0 {named('Kowal')} :ARG1 {named('Kowalczyk', suffix='2')}"
    predicted.write_text(f"(c / cat :quant 3 :op1 1250 :op2 125 {names})\n")
    report = run(sys.executable, ROOT / "benchmarks" / "copying.py", gold, predicted).stdout
    assert [row.split()[-1] for row in report.splitlines()[1:]] == ["50.0%", "66.7%", "60.0%"]


def test_a_company_keeps_its_capital_where_a_drug_does_not():
    assert fixed(named("acme", "company"), "Acme works.") == named("Acme", "company")
    assert fixed(named("serine", "amino-acid"), "Serine works.") == named("serine", "amino-acid")


def test_a_string_that_the_sentence_lacks_is_removed():
    assert fixed('(s / show-01 :mod "")', "a great show") == "(s / show-01)"
    assert fixed('(s / show-01 :time "19://")', "a great show") == "(s / show-01)"


@pytest.mark.parametrize(
    ("address", "output", "expected"),
    [
        (
            "http://foo.example/a",
            ':ARG1 (x / "htp://example")',
            ':ARG1 (x / url-entity :value "http://foo.example/a")',
        ),
        ("anna.k@x.org", ":ARG1 (a / annak)", ':ARG1 (a / email-address-entity :value "anna.k@x.org")'),
        ("www.x.org", ":ARG0 (y / you)", ':ARG0 (y / you) :mod (u1 / url-entity :value "www.x.org")'),
        ("Amazon.com", ":ARG0 (y / you)", ":ARG0 (y / you)"),
    ],
)
def test_an_address_without_a_value_gets_a_node(address, output, expected):
    assert fixed(f"(t / try-01 {output})", f"Try {address} now.") == f"(t / try-01 {expected})"


def test_a_value_with_a_percent_sign_is_copied_as_any_number_is():
    assert (
        fixed("(p / percentage-entity :value 3%)", "It rose to 3.4%") == "(p / percentage-entity :value 3.4)"
    )


def test_the_words_of_a_name_are_numbered_without_gaps():
    graph = '(c / city :name (n / name :op1 "San" :op{} "Remo"))'
    assert fixed(graph.format(3), "We left San Remo") == graph.format(2)


def test_a_determiner_that_opens_the_sentence_is_no_name():
    assert "Another" not in fixed('(c / company :name (n / name :op1 "Acme"))', "Another poll came out")
