"""The models that install with the package."""

import json
import pickle
import shutil
import sys

import penman
import pytest

from fairseq_amr import Parser, score
from fairseq_amr.cli.main import main
from fairseq_amr.corpora.digests import read_digests, sentence_digest
from fairseq_amr.corpora.sources import open_source
from fairseq_amr.runtime.model_folder import STARTERS
from fairseq_amr.ucca.formats.storage import read_graphs, write_graphs
from tests.facts import MEANINGS, missed
from tests.plugin.commands import PLUGIN
from tests.support import (
    CASES,
    MIRROR,
    ROOT,
    SMALL_AMR,
    assert_valid,
    cli,
    executable,
    needs_corpora,
    refusal,
    run,
    trees,
)

SENTENCE = "The boy wants to go."
LINES = (CASES / "sentences.txt").read_bytes().decode().split("\n")[:-1]


@pytest.mark.parametrize(
    ("name", "megabytes"), [("amr-en", 73), ("ucca-en", 20), ("ucca-de", 0.1), ("ucca-fr", 0.1)]
)
def test_a_starter_is_small_and_has_a_card(name, megabytes):
    files = [path for path in (STARTERS / name).rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) <= megabytes * 10**6
    assert f"recipes/starters/{name}.sh" in (STARTERS / name / "README.md").read_text("utf-8")


@pytest.mark.parametrize("name", ["amr-en", "ucca-en"])
def test_a_starter_parses_without_fairseq(name):
    command = sys.executable, "-X", "importtime", "-c", "from fairseq_amr.cli.main import main; main()"
    result = run(*command, "parse", "--model", name, stdin=SENTENCE)
    imported = {line.split()[-1] for line in result.stderr.splitlines()}
    assert SENTENCE in result.stdout
    assert "numpy" in imported
    assert "fairseq" not in imported


@pytest.fixture(scope="module")
def amr_en():
    return Parser()


def test_the_default_model_gives_the_right_graph_and_writes_its_sentence(amr_en):
    gold = penman.decode("(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b))")
    parse = amr_en.parse(SENTENCE)
    assert score([gold], [parse])["smatch"].f1 == 1
    assert cli("parse", stdin=SENTENCE).stdout.strip() == str(parse)
    assert "boy want" in cli("generate", stdin=str(parse)).stdout.lower()


def test_amr_en_states_the_facts_of_its_sentences(amr_en):
    wrong = [p.sentence for p in amr_en.parse_many(MEANINGS) if missed(p.graph, MEANINGS[p.sentence])]
    assert len(MEANINGS) - len(wrong) >= 31, wrong


@needs_corpora
@pytest.mark.parametrize("corpus", ["little-prince", "qald9", "bio"])
def test_amr_en_records_no_dev_or_test_sentence_as_trained_on(corpus):
    trained = read_digests(STARTERS / "amr-en")
    splits = {one.split for one in open_source(corpus, MIRROR) if sentence_digest(one.sentence) in trained}
    assert splits == {"train"}


def test_a_copy_of_the_released_amr_en_still_parses(tmp_path):
    later = "frames.json", "trained-sentences.json"
    shutil.copytree(SMALL_AMR, tmp_path / "old", ignore=shutil.ignore_patterns(*later))
    manifest = json.loads((SMALL_AMR / "model.json").read_text())
    manifest["files"] = [name for name in manifest["files"] if name not in later]
    (tmp_path / "old/model.json").write_text(json.dumps(manifest))
    assert "/ want-01" in str(Parser(tmp_path / "old").parse(SENTENCE))


@pytest.mark.slow
def test_the_released_architecture_is_refused_with_the_upgrade_step(tmp_path):
    cli("prepare", "--task", "amr=sample", "--vocab-from", "amr-en", "-o", tmp_path / "data")
    flags = "--task amr_mtl --finetune-from-model amr-en --arch amr_transformer_small --max-tokens 500"
    command = executable("fairseq-train"), "data", *PLUGIN, *flags.split(), "--optimizer", "adam"
    assert "--arch amr_pretrained" in refusal(run(*command, cwd=tmp_path, check=False))


def test_amr_en_gives_every_awkward_line_a_graph_in_order():
    graphs = trees(cli("parse", CASES / "sentences.txt").stdout)
    assert [graph.metadata["snt"] for graph in graphs] == [line.replace("\x85", " ") for line in LINES]
    assert [graph.metadata.get("status") == "failed" for graph in graphs] == [not line for line in LINES]
    for graph in graphs:
        assert_valid(penman.format(penman.Tree(graph.node)))


def events_of(parse):
    return [(e.predicate, e.negated, [a.text for a in e.arguments if a.role == "A"]) for e in parse.events]


@pytest.mark.parametrize(
    ("name", "sentence", "events"),
    [
        (
            "ucca-en",
            "The baker closed her shop and sold the bicycle.",
            [("closed", False, ["The baker", "her shop"]), ("sold", False, ["The baker", "the bicycle"])],
        ),
        ("ucca-de", "Der Hund hat den Ball nicht gefunden.", [("gefunden", True, ["Der Hund", "den Ball"])]),
        ("ucca-fr", "L’enfant n’a pas trouvé la clé.", [("trouvé", True, ["L’enfant", "la clé"])]),
    ],
)
def test_each_ucca_starter_finds_who_did_what(name, sentence, events):
    parse = Parser(name).parse(sentence)
    assert [event for event in events_of(parse) if event[2]] == events


@pytest.mark.parametrize(
    ("name", "sentence", "tokens"),
    [
        ("ucca-en", "Ms. Lee didn't call.", "Ms. Lee did n't call ."),
        (
            "ucca-de",
            "„Wie geht's?“, fragte z.B. der Schiffs-Koch.",
            "„ Wie geht 's ? “ , fragte z.B . der Schiffs-Koch .",
        ),
        ("ucca-fr", "Qu’a-t-il vu dans l’eau ?", "Qu’ a - t - il vu dans l’ eau ?"),
    ],
)
def test_each_ucca_starter_splits_tokens_as_its_corpus_does(name, sentence, tokens):
    assert Parser(name).parse(sentence).graph.words == tokens.split()


def shape_of(parse):
    return [(parent, edge.categories, edge.child) for parent, edge in parse.graph.edges()]


@pytest.mark.parametrize(
    ("name", "sentence"),
    [
        ("ucca-en", "The girl's dog doesn't like the rain."),
        ("ucca-de", "Die Mädchen öffnen die Tür, wenn's regnet."),
        ("ucca-fr", "La sœur de Marie n'a pas acheté l'ancienne maison."),
    ],
)
def test_capitals_and_typed_apostrophes_give_the_same_ucca_graph(name, sentence):
    typed = [sentence.upper(), *(sentence.replace("'", mark) for mark in "’‘`\u00b4\u02bc")]
    clean, *others = map(Parser(name).parse, [sentence, *typed])
    for other in others:
        assert shape_of(other) == shape_of(clean), other.sentence
        assert [event.negated for event in other.events] == [event.negated for event in clean.events]


def test_label_splits_german_as_parse_does(tmp_path):
    (text := tmp_path / "text.txt").write_text("„Komm, wenn es geht.“")
    assert "geht )" in cli("label", text, "--model", "ucca-de").stdout


def test_no_output_replaces_the_weights_that_a_starter_shares(tmp_path, monkeypatch):
    copies = {name: shutil.copytree(STARTERS / name, tmp_path / name) for name in ("ucca-en", "ucca-de")}
    monkeypatch.setattr("fairseq_amr.runtime.model_folder.starters", lambda: copies)
    (text := tmp_path / "text.txt").write_text("Anna singt.")
    before = (vocabulary := tmp_path / "ucca-en/vocabulary.json").read_bytes()
    assert main(["parse", str(text), "--model", str(tmp_path / "ucca-de"), "-o", str(vocabulary)]) != 0
    assert vocabulary.read_bytes() == before


def test_a_starter_that_shares_weights_has_one_language_and_names_the_model_for_another(caplog):
    assert "one of fr" in refusal(
        cli("parse", "--model", "ucca-fr", "--language", "en", stdin="", check=False)
    )
    parser = pickle.loads(pickle.dumps(Parser("ucca-fr", language="fr")))
    assert not parser.parse("Die Kinder spielen mit ihrem Hund im Garten.").failed
    assert "use the model ucca-de" in caplog.text


@pytest.mark.parametrize(
    "entries", [{"starter": "../ucca-en"}, {"starter": ["ucca-en"]}, {"starter": "amr-en"}]
)
def test_a_folder_shares_the_weights_of_a_ucca_starter_alone(tmp_path, entries):
    manifest = json.loads((STARTERS / "ucca-de/model.json").read_text())
    (tmp_path / "model.json").write_text(json.dumps(manifest | entries))
    refusal(cli("parse", "--model", tmp_path, stdin="Anna singt.", check=False))


@pytest.mark.slow
def test_the_released_ucca_en_still_parses(tmp_path):
    archive, released = tmp_path / "released.tar", "2514d7e:fairseq_amr/starters/ucca-en"
    if run("git", "archive", released, "-o", archive, cwd=ROOT, check=False).returncode:
        pytest.skip("this checkout has no history")
    shutil.unpack_archive(archive, tmp_path / "model")
    assert events_of(Parser(tmp_path / "model").parse("The girl reads a book.")) == [
        ("reads", False, ["The girl", "a book"])
    ]


@pytest.mark.slow
@needs_corpora
@pytest.mark.parametrize(("language", "floor"), [("de", 0.83), ("fr", 0.74)])
def test_a_ucca_starter_scores_on_dev_as_its_card_says(tmp_path, language, floor):
    dev = (example.target for example in open_source(f"{language}-20k") if example.split == "dev")
    write_graphs(dev, "mrp", gold := tmp_path / "dev.mrp")
    parsed = cli("parse", "--model", f"ucca-{language}", gold).stdout
    assert json.loads(cli("score", gold, "-", "--json", stdin=parsed).stdout)["average"]["f1"] > floor


def test_ucca_en_gives_every_awkward_line_a_graph_in_order(tmp_path):
    cli("parse", "--model", "ucca-en", CASES / "sentences.txt", "-o", tmp_path / "out.mrp")
    graphs = list(read_graphs(tmp_path / "out.mrp"))
    assert [graph.text or "" for graph in graphs] == LINES
    assert [graph.failed for graph in graphs] == [not line for line in LINES]


def test_ucca_en_keeps_to_the_guidelines_of_wiki_on_a_review():
    """EWT's guidelines make an article a function word, and Wiki's an elaborator."""
    graph = Parser("ucca-en").parse("I loved the food, and the staff gave us a great table!").graph
    labels = {tuple(graph.units[edge.child].tokens): edge.category for _, edge in graph.edges()}
    assert [labels[position,] for position, word in enumerate(graph.words) if word in ("a", "the")] == [
        "E"
    ] * 3


def test_ucca_en_reads_curled_quotes_as_straight_ones():
    parser = Parser("ucca-en")
    curled, straight = parser.parse_many(["They called him “the boss”.", 'They called him "the boss".'])
    assert curled.graph.units == straight.graph.units


def test_ucca_en_splits_mrp_without_nodes_as_it_splits_text_and_keeps_its_language():
    record = json.loads((CASES / "ucca-input-without-nodes.mrp").read_text()) | {"language": "eng"}
    result = cli("parse", "--model", "ucca-en", "--input-format", "mrp", stdin=json.dumps(record))
    from_text = Parser("ucca-en").parse(record["input"])
    assert from_text.graph.words == ["Dogs", "bark", "loudly", "."]
    assert json.loads(result.stdout) == json.loads(str(from_text)) | {"id": "s1", "language": "eng"}


def test_ucca_en_keeps_treebank_marks_and_words_with_soft_hyphens_whole():
    names = "ucca-treebank-quotes.txt", "ucca-soft-hyphen.txt"
    lines = [line for name in names for line in (CASES / name).read_text("utf-8").splitlines()]
    assert [" ".join(parse.graph.words) for parse in Parser("ucca-en").parse_many(lines)] == [
        "`` We will win , '' she said .",
        "He left -LRB- again -RRB- .",
        "The boy wan\u00adts to go .",
    ]


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("``We will win,'' she said.", '"We will win," she said.'),
        ("He left -LRB- again -RRB- .", "He left (again)."),
        ("The boy wan\u00adts to em\u200bbroider.", "The boy wants to embroider."),
    ],
)
def test_ucca_en_reads_treebank_marks_and_invisible_characters_as_clean_text(typed, clean):
    ours, theirs = Parser("ucca-en").parse_many([typed, clean])
    assert ours.graph.units == theirs.graph.units
    assert ours.confidence == pytest.approx(theirs.confidence)


def test_the_spacy_component_gives_the_sentences_of_parse_text():
    spacy = pytest.importorskip("spacy", reason="the extra `spacy` is not installed")
    nlp, text = spacy.blank("en"), "The boy\r\nsleeps.\n\nThe girl\nreads."
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("fairseq_amr", config={"model": "ucca-en"})
    saved = spacy.tokens.Doc(nlp.vocab).from_bytes(nlp(text).to_bytes())
    found = [(span._.parse.sentence, span._.parse.start, span._.parse.token_spans) for span in saved.sents]
    assert [sentence for sentence, *_ in found] == ["The boy  sleeps.", "The girl reads."]
    assert found == [(p.sentence, p.start, p.token_spans) for p in Parser("ucca-en").parse_text(text)]


def test_a_control_character_fails_only_its_own_sentence_in_xml(tmp_path):
    text = "The girl reads.\nA \033 word.\nThe end.\n"
    result = cli("parse", "--model", "ucca-en", "-o", tmp_path / "out", stdin=text)
    assert "<stdin>:2: marked as failed: XML cannot hold U+001B" in result.stderr
    graphs = list(read_graphs(tmp_path / "out"))
    assert [graph.failed for graph in graphs] == [False, True, False]
    assert list(graphs[1].words) == ["A", "\ufffd", "word", "."]
