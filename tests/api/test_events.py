"""Nodes and events as users reach them: from the parser, the command, spaCy, networkx and the tutorial."""

import csv
import gzip
import json
import pickle
import re
import sys
from pathlib import Path

import pytest

from fairseq_amr import Parser
from fairseq_amr.cli import parse_shard
from tests.extraction.parses import assert_exact, parsed
from tests.support import ROOT, SAMPLE, SMALL_AMR

TEXT = "\ufeffZoe\u0308 reads\u00a0a book. The\r\nboy ﬁnds the 🐈 cat.\r\n\r\n  The girl\u2028sleeps."
MODELS = pytest.mark.parametrize("name", [str(SMALL_AMR), "ucca-en"], ids=["amr", "ucca"])


def records(text):
    return [json.loads(line) for line in text.splitlines()]


@MODELS
def test_spans_slice_the_original_text(name):
    parser = Parser(name, beam=1)
    parses = [*parser.parse_text(TEXT), parser.parse(TEXT)]
    for parse in parses:
        assert "_extraction" not in vars(parse)
        assert_exact(parse, TEXT)
        assert pickle.loads(pickle.dumps(parse)).events == parse.events
    assert sum(bool(one.span) for parse in parses for event in parse.events for one in event.arguments) > 3
    failed = parser.parse("")
    assert failed.nodes == failed.events == ()


@MODELS
def test_json_lines_hold_what_the_api_gives_also_from_shards(name, command, monkeypatch):
    Path("text.txt").write_bytes(TEXT.encode())
    line = f"parse text.txt --model '{name}' --beam 1 --split-sentences -o"
    assert command(f"{line} whole.jsonl.gz")[0] == 0
    whole = gzip.decompress(Path("whole.jsonl.gz").read_bytes()).decode()
    parses = list(Parser(name, beam=1).parse_text(Path("text.txt").read_text("utf-8-sig")))
    for record, parse in zip(records(whole), parses, strict=True):
        assert record == {"id": f"{parse.start}-{parse.end}"} | parse.to_dict()

    monkeypatch.setattr(parse_shard, "_PART_SIZE", 2)
    assert command(f"{line} out.jsonl --shard 0/2")[0] == 0
    # A run was killed before it recorded the checksum of a part, which is damaged besides.
    Path("out.jsonl.parts/.000000.jsonl.sha256").unlink()
    Path("out.jsonl.parts/000000.jsonl").write_text(whole[:50])
    assert command(f"{line} out.jsonl --shard 1/2")[0] == 0
    # Other batches round the confidence differently.
    joined, expected = (
        [record | {"confidence": 0} for record in records(text)]
        for text in (Path("out.jsonl").read_text("utf-8"), whole)
    )
    assert joined == expected


@MODELS
def test_json_lines_take_tokens_and_keep_empty_lines(name, command):
    Path("text.txt").write_text("The boy sleeps .\n\n")
    assert command(f"parse text.txt --model '{name}' --input-format tokens -o out.jsonl")[0] == 0
    first, empty = records(Path("out.jsonl").read_text("utf-8"))
    assert first["sentence"] == "The boy sleeps ."
    assert [[4, 7]] in [node["spans"] for node in first["nodes"]]
    assert (empty["failed"], empty["events"]) == (True, [])


def test_a_folder_is_no_name_for_json_lines(refused):
    Path("out.jsonl").mkdir()
    assert "this is a folder" in refused("parse text.txt -o out.jsonl")


def test_spacy_has_events_and_nodes_after_saving_and_joining():
    spacy = pytest.importorskip("spacy", reason="the extra `spacy` is not installed")
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("fairseq_amr", config={"model": str(SMALL_AMR), "beam": 1})
    doc = nlp(TEXT)
    stored = spacy.tokens.DocBin(docs=[doc], store_user_data=True).to_bytes()
    (saved,) = spacy.tokens.DocBin().from_bytes(stored).get_docs(nlp.vocab)
    assert saved._.events == doc._.events != ()
    joined = spacy.tokens.Doc.from_docs([saved, doc])
    assert len(joined._.events) == 2 * len(doc._.events)
    for sentence in joined.sents:
        assert_exact(sentence._.parse, joined.text)
        assert sentence._.events == sentence._.parse.events
    found = [(token.text, node.text) for token in joined for node in token._.nodes]
    assert found.count(("girl", "girl")) == 2
    assert all(word in words or words in word for word, words in found)
    unparsed = nlp.make_doc("Not parsed.")
    assert unparsed._.events == unparsed[0]._.nodes == ()


def test_networkx_gets_a_graph_that_it_can_save(tmp_path, monkeypatch):
    networkx = pytest.importorskip("networkx")
    parse = parsed(
        "No boy sings.", "(b / boy :ARG0-of (s / sing-01 :polarity - :ARG2 b :mod (t / thing)))", 10
    )
    networkx.write_graphml(parse.to_networkx(), tmp_path / "graph.graphml")
    graph = networkx.read_graphml(tmp_path / "graph.graphml")
    assert sorted(graph.edges(data="role")) == [("s", "b", "ARG0"), ("s", "b", "ARG2"), ("s", "t", "mod")]
    assert graph.nodes["s"] == {
        "concept": "sing-01",
        "polarity": "-",
        "text": "sings",
        "start": 17,
        "end": 22,
    }
    monkeypatch.setitem(sys.modules, "networkx", None)
    with pytest.raises(ImportError, match="install the extra `networkx`"):
        parse.to_networkx()


def test_the_tutorial_makes_a_table_in_ten_lines(tmp_path, monkeypatch):
    code = re.search(r"```python\n(.*?)```", (ROOT / "docs/tutorial.md").read_text("utf-8"), re.DOTALL)[1]
    assert len(code.splitlines()) <= 10
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("fairseq_amr.Parser", lambda: Parser(SMALL_AMR, beam=1))
    exec(code, {})
    article = (SAMPLE / "article.txt").read_text("utf-8")
    rows = list(csv.DictReader(Path("events.csv").read_text("utf-8").splitlines()))
    spanned = [row for row in rows if row["text"]]
    assert len(spanned) > 20
    assert all(article[int(row["start"]) : int(row["end"])] == row["text"] for row in spanned)
