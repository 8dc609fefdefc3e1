import penman
import pytest

from fairseq_amr.amr.checks import failed_checks
from fairseq_amr.corpora.sources import open_source
from tests.support import MIRROR, needs_corpora

FRAMES = {"kill-01", "see-01", "possible-01", "steal-01", "cause-01"}


def named(kind, name):
    words = " ".join(f':op{number} "{word}"' for number, word in enumerate(name.split(), 1))
    return f"({kind[0]}0 / {kind} :name (n0 / name {words}))"


def checked(sentence, graph, frames=FRAMES):
    return failed_checks(penman.parse(graph), sentence, frames)


@pytest.mark.parametrize(
    ("sentence", "graph"),
    [
        ("She does not sing.", "(s / sing-01 :polarity - :ARG0 (h / she))"),
        ("She doesn\u00b4t sing.", "(s / sing-01 :polarity - :ARG0 (h / she))"),
        ("SHE DOESNT SING", "(s / sing-01 :polarity - :ARG0 (h / she))"),
        ("Nobody sings.", "(s / sing-01 :ARG0 (n / nobody))"),
        ("It is unfair.", "(f / fair-01 :polarity - :ARG1 (i / it))"),
        ("It is impossible.", "(p / possible-01 :polarity - :ARG1 (i / it))"),
        ("No cats or dogs", "(o / or :op1 (c / cat :polarity -) :op2 (d / dog :polarity -))"),
        ("She sings, doesn't she?", "(s / sing-01 :ARG0 (h / she))"),
        ("Not only cats but dogs", "(a / and :op1 (c / cat) :op2 (d / dog))"),
        ("2.5 million cats", "(c / cat :quant 2500000)"),
        ("twenty-one cats", "(c / cat :quant 21)"),
        ("8,849 cats", "(c / cat :quant 8849)"),
        ("3,4 cats", "(c / cat :quant 3.4)"),
        ("1.500 cats", "(c / cat :quant 1500)"),
        ("\u20135 degrees", "(d / degree :quant -5)"),
        ("10.30", '(d / date-entity :time "10:30")'),
        ("a week", "(t / temporal-quantity :quant 1 :unit (w / week))"),
        ("March 3, 1990", "(d / date-entity :day 3 :month 3 :year 1990)"),
        ("at 5:30 pm", '(d / date-entity :time "17:30")'),
        ("caMEK", named("enzyme", "MEK")),
        ("Apollo 11", named("spaceship", "Apollo 11")),
        ("French wine", f"(w / wine :mod {named('country', 'France')})"),
        ("the U.N.", named("organization", "United Nations")),
        ("Bank of the Americas", named("company", "Bank of the Americas")),
        ("The O\ufb03ce", named("show", "The Office")),
        ("the thief", "(p / person :ARG0-of (s / steal-01))"),
        ("Geese sublet.", "(s / sublet-01 :ARG0 (g / geese))"),
        ("£20", "(m / monetary-quantity :quant 20 :unit (p / pound))"),
        ("Oslo", '(c / city :wiki - :name (n / name :op1 "Oslo"))'),
    ],
)
def test_a_right_graph_passes(sentence, graph):
    assert checked(sentence, graph) == ()


@pytest.mark.parametrize(
    ("sentence", "graph", "check"),
    [
        ("She does not sing.", "(s / sing-01 :ARG0 (h / she))", "negation"),
        ("She doesn`t sing.", "(s / sing-01 :ARG0 (h / she))", "negation"),
        ("She sang without fear.", "(s / sing-01 :ARG0 (h / she) :manner (f / fear-01))", "negation"),
        ("Don't eat, don't sing.", "(a / and :op1 (e / eat-01 :polarity -) :op2 (s / sing-01))", "negation"),
        ("Either party may sing.", "(p / possible-01 :polarity - :ARG1 (s / sing-01))", "negation"),
        ("It is unfair.", "(f / fair-01 :ARG1 (i / it))", "negation"),
        ("30 cats", "(c / cat)", "number"),
        ("three cats", "(c / cat)", "number"),
        ("cats", "(c / cat :quant 30)", "number"),
        ("3.4%", "(p / percentage-entity :value 3)", "number"),
        ("2.5 billion cats", "(c / cat :quant 25000000000)", "number"),
        ("3 billion cats", "(c / cat :quant 3)", "number"),
        ("1,250 cats", "(c / cat :quant 250)", "number"),
        ("2.5%", "(p / percentage-entity :value 25)", "number"),
        ("25%", "(p / percentage-entity :value 2.5)", "number"),
        ("12.5%", "(p / percentage-entity :value 1.25)", "number"),
        ("5 degrees", "(d / degree :quant -5)", "number"),
        ("Racicot", '(p / person :name (n / name :op1 ""))', "name"),
        ("Racicot sang.", f"(s / sing-01 :ARG0 {named('person', 'Ricot')})", "name"),
        ("Brutus killed Caesar.", named("person", "Brutus killed"), "name"),
        ("Brutus", named("person", "Brut"), "name"),
        ("Apple Bought Beats.", named("company", "Apple Bought Beats"), "name"),
        ("Brutus killed Caesar.", "(k / kill-01 :ARG0 (b / bridge))", "concept"),
        ("They terminate.", "(t / tremble-07 :ARG0 (t2 / they))", "concept"),
        ("£20", "(m / monetary-quantity :quant 20 :unit (d / dollar))", "concept"),
    ],
)
def test_a_changed_meaning_fails_its_check_alone(sentence, graph, check):
    assert checked(sentence, graph) == (check,)


def test_several_checks_can_fail():
    assert checked("Nobody saw 3 dogs.", "(s / see-01 :ARG0 (i / i))") == ("negation", "number", "concept")


def test_without_a_list_of_frames_every_frame_is_known():
    assert checked("They terminate.", "(t / tremble-07 :ARG0 (t2 / they))", frames=()) == ()


@needs_corpora
@pytest.mark.parametrize("corpus", ["little-prince", "qald9"])
def test_few_gold_graphs_fail(corpus):
    examples = [example for example in open_source(corpus, MIRROR) if example.split == "dev"]
    assert sum(bool(failed_checks(e.target, e.sentence)) for e in examples) < 0.12 * len(examples)


def test_a_skipped_check_is_not_run(monkeypatch):
    graph, sentence = penman.parse("(c / cat :quant 4 :polarity -)"), "Three cats."
    assert failed_checks(graph, sentence) == ("negation", "number")
    monkeypatch.setattr("fairseq_amr.amr.checks.has_wrong_negation", lambda *_: pytest.fail("it was run"))
    assert failed_checks(graph, sentence, skipped={"negation"}) == ("number",)
