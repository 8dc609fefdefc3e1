import itertools
import os
import pickle
import pty
import select
import shutil
import subprocess
import sys

import penman
import pytest

from fairseq_amr import InputError, Parser, UccaGraph, score
from fairseq_amr.ucca.formats.storage import read_graphs
from tests.support import SAMPLE, cli, executable, refusal, run, trees

TEXT = "\ufeffThe boy sleeps. The girl\r\nreads a book.\r\n\r\nA heading\r\n\r\nThe cat sleeps."
SENTENCES = ["The boy sleeps.", "The girl  reads a book.", "A heading", "The cat sleeps."]


@pytest.fixture(params=["amr", "ucca"])
def folder(request):
    return (
        request.getfixturevalue("model") if request.param == "amr" else request.getfixturevalue("plain").model
    )


def test_the_api_gives_what_the_command_writes(folder):
    sentences = ["The boy sleeps.", "", "Anna doesn't read ::id the book."]
    written = cli("parse", "--model", folder, stdin="\n".join(sentences)).stdout
    parses = list(Parser(folder).parse_many(sentences))
    assert "".join(map(str, parses)).replace("\n", "") == written.replace("\n", "")
    assert [parse.failed for parse in parses] == [False, True, False]
    assert [0 < parse.confidence <= 1 for parse in parses] == [True, False, True]
    graph = parses[2].graph
    assert (graph.text if isinstance(graph, UccaGraph) else graph.metadata["snt"]) == sentences[2]
    assert [sentences[2][a:b] for a, b in parses[2].token_spans[:3]] == ["Anna", "does", "n't"]
    assert "<svg" in parses[0]._repr_svg_()


def test_running_text_keeps_its_offsets(folder):
    parses = list(Parser(folder).parse_text(TEXT))
    assert [parse.sentence for parse in parses] == SENTENCES
    assert [TEXT[parse.start : parse.end].replace("\r\n", "  ") for parse in parses] == SENTENCES
    written = cli("parse", "--model", folder, "--split-sentences", stdin=TEXT).stdout
    for offsets in "0-15", "16-38", "40-49", "51-66":
        assert offsets in written


def test_an_endless_stream_is_parsed_as_it_comes(model):
    assert not next(Parser(model, beam=1).parse_many(itertools.repeat("The boy sleeps."))).failed


def test_a_typed_line_is_answered_before_the_next(folder):
    keyboard, terminal = pty.openpty()
    command = executable("fairseq-amr"), "parse", "--model", folder
    with subprocess.Popen(command, stdin=terminal, stdout=terminal) as process:
        os.write(keyboard, b"The boy sleeps.\n")
        shown = b""
        # The terminal echoes the line, and the graph carries it again.
        while shown.count(b"The boy sleeps.") < 2 and select.select([keyboard], [], [], 120)[0]:
            shown += os.read(keyboard, 10_000)
        os.write(keyboard, b"\x04")
    os.close(keyboard)
    os.close(terminal)
    assert (shown.count(b"The boy sleeps."), process.returncode) == (2, 0)


def test_alignments_lead_to_the_words(model):
    parse = Parser(model, align=True).parse("The boy sleeps.")
    marks = penman.surface.alignments(parse.graph)
    (token,) = next(mark.indices for (_, _, concept), mark in marks.items() if concept == "sleep-01")
    assert parse.sentence[slice(*parse.token_spans[token])] == "sleeps"
    assert parse.graph.metadata["tok"] == "The boy sleeps ."


def test_text_that_looks_the_same_is_parsed_the_same(model):
    parser = Parser(model, copying=False)
    clean, typed = map(parser.parse, ["Zo\u00eb sleeps.", "Zoe\u0308 sle\u00adeps\u200b."])
    assert (typed.graph.triples, typed.confidence) == (clean.graph.triples, clean.confidence)


def test_a_pickled_parser_keeps_its_options(model):
    parser = Parser(model, align=True)
    assert pickle.loads(pickle.dumps(parser)).parse("The boy sleeps.") == parser.parse("The boy sleeps.")


def test_a_ucca_graph_has_the_confidence_of_its_parse(plain):
    parse = Parser(plain.model).parse("The boy sleeps.")
    assert parse.graph.confidence == parse.confidence > 0


def test_wrong_arguments_are_named(model, plain):
    with pytest.raises(InputError, match="for AMR"):
        Parser(plain.model, align=True)
    with pytest.raises(InputError, match="it is a file"):
        Parser(model / "model.json")
    with pytest.raises(InputError, match="no such folder"):
        Parser("~nobody-has-this-name/model")
    with pytest.raises(InputError, match="gold graph 1"):
        score([penman.Graph([("a", ":instance", "boy"), ("b", ":instance", "girl")])], SAMPLE / "test.amr")
    for options in {"beam": 0}, {"engine": "other"}, {"language": "en"}:
        with pytest.raises(InputError, match=next(iter(options))):
            Parser(model, **options)
    with pytest.raises(TypeError, match="parse_text"):
        Parser(model).parse_many("One string.")
    with pytest.raises(InputError, match="sentence 2: holds half"):
        list(Parser(model).parse_many(["Fine.", "\ud800"]))


def test_score_takes_paths_graphs_and_parses(model, plain):
    gold = SAMPLE / "test.amr"
    parses = list(Parser(model).parse_many(tree.metadata["snt"] for tree in trees(gold.read_text("utf-8"))))
    result = score(gold, parses, metrics=["smatch"])
    assert result == score(penman.load(gold), [parse.graph for parse in parses], metrics="smatch")
    assert 0.5 < result["smatch"].interval[0] <= result["smatch"].f1 < score(gold, gold)["smatch"].f1 == 1

    gold = plain.data / "en/valid.mrp"
    parser = Parser(plain.model)
    assert score(gold, [parser.parse(" ".join(g.words)) for g in read_graphs(gold)])["average"].f1 > 0.95
    with pytest.raises(InputError, match="together"):
        score(gold, parses)
    with pytest.raises(InputError, match="no partner"):
        score(SAMPLE / "test.amr", parses[1:])


def test_parsing_imports_no_more_than_it_needs(folder, model):
    program = "import sys, fairseq_amr; fairseq_amr.Parser(sys.argv[1]).parse('Hi.'); print(*sys.modules)"
    loaded = run(sys.executable, "-c", program, folder).stdout.split()
    assert "fairseq" not in loaded
    assert ("torch" in loaded) == (folder != model)


def test_a_hugging_face_repository_is_a_model_name(model, tmp_path):
    repository, commit = tmp_path / "models--someone--parser", "0" * 40
    shutil.copytree(model, repository / "snapshots" / commit)
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text(commit)
    options = {"env": os.environ | {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}, "stdin": "Hi."}
    by_name = cli("parse", "--model", "someone/parser", **options)
    assert by_name.stdout == cli("parse", "--model", model, **options).stdout
    assert "not a folder, nor" in refusal(cli("parse", "--model", "someone/else", check=False, **options))
    assert "no such folder" in refusal(cli("parse", "--model", "refs/x", cwd=repository, check=False))


def test_the_spacy_component_parses_each_sentence_and_survives_saving(model):
    spacy = pytest.importorskip("spacy", reason="the extra `spacy` is not installed")
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("fairseq_amr", config={"model": str(model)})
    first, second = nlp.pipe(["The boy sleeps. The girl sleeps.", ""])
    saved = spacy.tokens.Doc(nlp.vocab).from_bytes(first.to_bytes())
    assert [span._.parse.start for span in saved.sents] == [0, 16]
    assert str(saved[4:]._.parse) == str(Parser(model).parse("The girl sleeps."))
    joined = spacy.tokens.Doc.from_docs([first, first])
    assert [span._.parse.start for span in joined.sents] == [0, 16, 33, 49]
    assert first[4:].as_doc(copy_user_data=True)[:]._.parse.sentence == "The girl sleeps."
    assert first[:2]._.parse is None
    assert not list(second.sents)
