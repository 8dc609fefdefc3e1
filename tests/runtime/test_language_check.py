import json
import sys
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairseq_amr import Parser
from fairseq_amr.cli.options import as_flag
from fairseq_amr.runtime import language_check
from fairseq_amr.runtime.language_check import amr_language_check, ucca_language_check
from fairseq_amr.runtime.model_folder import STARTERS, AmrModel
from fairseq_amr.text.language_id import plain_language
from fairseq_amr.ucca.vocabulary import UccaVocabulary
from fairseq_amr.windows import WINDOW_SIZE
from tests.support import SMALL_AMR, cli, run, trees

ENGLISH = "The children are playing in the garden with their dog, while their parents are cooking."
GERMAN = "Die Kinder spielen mit ihrem Hund im Garten."
FRENCH = "Les enfants jouent dans le jardin avec leur chien."
SPANISH = "Los niños están jugando en el jardín con su perro."
UCCA_EN, AMR_EN = (STARTERS / name for name in ("ucca-en", "amr-en"))


@pytest.fixture
def advice(caplog):
    """Show a check some lines, and return what it advises."""

    def look(check, *lines):
        caplog.clear()
        check.look_at(lines)
        return "".join(message.partition("; ")[2] for message in caplog.messages)

    return look


@pytest.fixture(scope="module")
def entries():
    """The vocabulary of a model that learnt English alone, as the starter knows three languages."""
    words = dict.fromkeys(
        frame.partition("-")[0] for frame in json.loads((AMR_EN / "frames.json").read_bytes())
    )
    return json.loads((UCCA_EN / "vocabulary.json").read_bytes()) | {"words": list(words)}


@pytest.fixture
def ucca(entries):
    def check(chosen, *others, words=entries["words"]):
        vocabulary = UccaVocabulary(entries | {"languages": [chosen, *others], "words": words})
        return ucca_language_check(vocabulary, chosen, as_flag)

    return check


@pytest.fixture(scope="module")
def small():
    return AmrModel.load(SMALL_AMR)


@pytest.fixture(autouse=True)
def starters(monkeypatch):
    """The English starters alone, so that a test can bundle another."""
    bundled = {starter.name: starter for starter in (UCCA_EN, AMR_EN)}
    monkeypatch.setattr(language_check, "starters", lambda: bundled)
    return bundled


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (GERMAN, "German"),
        (FRENCH, "French"),
        (f"{GERMAN} \x00\x1b \ufffe https://example.org/the/garden", "German"),
        ("孩子们正在花园里和他们的狗一起玩。", "Chinese"),
    ],
)
def test_another_language_is_named_once(ucca, caplog, text, name):
    check = ucca("en")
    for line in ENGLISH, text, text, SPANISH:
        check.look_at([line])
    fault = f"the input looks like {name}, but the model expects another language"
    assert caplog.messages == [f"{fault}; no bundled UCCA model reads {name}"]


@pytest.mark.parametrize(
    "lines",
    [
        [],
        ["", "Merci."],
        ["Friedrich Wilhelm von Schleswig-Holstein", "Jean-Baptiste de la Salle", "São João del Rei"],
        ["12,5 3.000 1866", "p53 Ser-15 ERK1/2"],
        ["Oslo is bigger than Bergen."],
        [f'She wrote "{FRENCH}" on the board, and nobody in the class could read it.'],
        [GERMAN, *[ENGLISH] * 5],
    ],
)
def test_names_numbers_quotations_and_short_text_raise_no_alarm(ucca, advice, lines):
    assert not advice(ucca("en"), *lines)


def test_only_the_first_window_is_judged(ucca, advice):
    check = ucca("en")
    assert not advice(check, *[ENGLISH] * WINDOW_SIZE)
    assert not advice(check, GERMAN)


@settings(max_examples=40)
@given(st.lists(st.text(st.characters() | st.sampled_from("der und \0"))))
def test_any_text_can_be_judged(lines):
    found = plain_language([*lines, GERMAN], "en")
    assert found is None or len(found.code) == 2


@pytest.mark.parametrize(
    ("tasks", "text", "expected"),
    [
        (["en", "de-opening", "de"], GERMAN, "use --language de"),
        (["english", "spanish"], SPANISH, "use --language spanish"),
        (["de-opening", "de"], GERMAN, ""),
        (["de"], ENGLISH, "use the model ucca-en"),
        (["de"], "Tom wohnt in Boston und studiert in Harvard.", ""),
        (["reviews"], ENGLISH, ""),
        (["reviews", "en"], ENGLISH, ""),
        (["it", "en"], ENGLISH, ""),
        (["my-data"], ENGLISH, ""),
        (["es"], SPANISH, ""),
        (["reviews"], GERMAN, "no bundled UCCA model reads German"),
    ],
)
def test_a_task_is_judged_by_its_name_or_else_by_the_words(ucca, advice, tasks, text, expected):
    assert advice(ucca(*tasks), text) == expected


def test_a_few_words_do_not_tell_what_a_model_reads(ucca, advice):
    assert not advice(ucca("novels", words=ENGLISH.split()), GERMAN)


def test_a_starter_is_named_as_soon_as_it_is_bundled(ucca, advice, starters):
    starters["ucca-de"] = UCCA_EN
    assert advice(ucca("en"), GERMAN) == "use the model ucca-de"
    assert advice(ucca("en"), FRENCH) == "no bundled UCCA model reads French"
    assert advice(ucca("fr"), ENGLISH) == "use the model ucca-en"
    assert advice(amr_language_check([AMR_EN], [None]), GERMAN) == "no bundled AMR model reads German"


def test_an_amr_model_is_judged_by_subwords_only_if_they_are_its_own(small, advice):
    # The small model learnt its subwords from English and German.
    for text, expected in (ENGLISH, ""), (GERMAN, ""), (FRENCH, "no bundled AMR model reads French"):
        assert advice(amr_language_check([SMALL_AMR], [small]), text) == expected
    tuned_bart = replace(small, vocabulary=replace(small.vocabulary, opens_sources=True))
    assert not advice(amr_language_check([SMALL_AMR], [tuned_bart]), FRENCH)
    assert not advice(amr_language_check([AMR_EN, SMALL_AMR], [None, small]), GERMAN)


def test_the_api_warns_once_and_still_parses(caplog):
    parser = Parser(SMALL_AMR, beam=1)
    assert not any(parser.parse(FRENCH).failed for _ in range(2))
    assert caplog.text.count("looks like French") == 1


@pytest.mark.slow
@pytest.mark.parametrize("model", [SMALL_AMR, "ucca-en"])
@pytest.mark.parametrize("command", ["parse", "label"])
def test_commands_warn_once_and_still_write(tmp_path, model, command):
    (text := tmp_path / "text.txt").write_text(f"{FRENCH}\nLa fille lit un livre.\n", encoding="utf-8")
    result = cli(command, text, "--model", model)
    assert result.stderr.count("looks like French") == 1
    assert len(trees(result.stdout) if model == SMALL_AMR else result.stdout.splitlines()) == 2


@pytest.mark.slow
def test_spacy_warns_once(caplog):
    nlp = pytest.importorskip("spacy").blank("fr")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("fairseq_amr", config={"model": str(SMALL_AMR)})
    assert all(next(nlp(FRENCH).sents)._.parse for _ in range(2))
    assert caplog.text.count("looks like French") == 1


@pytest.mark.slow
def test_the_library_is_not_loaded_for_a_few_words():
    parse = f"from fairseq_amr import Parser; Parser({str(SMALL_AMR)!r}).parse('The boy sleeps.')"
    assert (
        run(sys.executable, "-c", f"{parse}; import sys; print('pycld2' in sys.modules)").stdout == "False\n"
    )
