import json
import re
from pathlib import Path

import penman
import pytest
from hypothesis import given, settings

from fairseq_amr.amr.alignment.jamr import jamr_alignments
from fairseq_amr.amr.alignment.marks import aligned
from fairseq_amr.amr.isi_notation import marked_tokens
from tests.amr.strategies import graphs
from tests.support import ROOT

MARKED, JAMR = re.findall(r"```\n(.*?)```", (ROOT / "docs/alignments.md").read_text("utf-8"), re.DOTALL)[:2]
PLAIN = re.sub(r"~e\.\d", "", MARKED)


@pytest.fixture
def align(command):
    def call(text, flags="", output="out.amr"):
        Path("in.amr").write_text(text)
        assert command(f"align in.amr {flags} -o {output}")[0] == 0
        return Path(output).read_text()

    return call


def test_the_manuals_examples_replace_earlier_alignments(align):
    stale = "# ::alignments 0-1|0\n" + MARKED.replace("e.1", "e.5")
    assert align(stale) == MARKED + "\n"
    assert align(stale, "--format jamr") == PLAIN.replace("(w", JAMR + "(w") + "\n"


def test_a_raw_sentence_is_tokenised_and_other_fields_are_kept(align):
    fields = "# ::id a\n# ::snt Well, it rains!\n# ::date today\n"
    assert align(fields + "(r / rain-01)") == fields + "# ::tok Well , it rains !\n(r / rain-01~e.3)\n\n"
    (node,) = json.loads(align(fields + "(r / rain-01)", output="out.mrp"))["nodes"]
    assert node["anchors"] == [{"from": 9, "to": 14}]


def test_a_failed_parse_stays_as_it_is(align):
    text = "# ::snt empty\n# ::status failed\n(a / amr-empty)\n\n"
    assert align(text) == text


@pytest.mark.parametrize(
    ("fields", "tokens", "alignments"),
    [
        ("# ::tok It  now\trains", "It now rains", "2-3|0"),
        ("# ::snt Wet!", "Wet !", ""),
        ("# ::snt rain\n# ::status failed", "rain", ""),
        ("# ::snt", "", ""),
    ],
)
def test_every_graph_has_the_lines_that_jamr_needs(align, fields, tokens, alignments):
    """JAMR stops at a graph that lacks a line or the space after its key, and splits at single spaces."""
    lines = align(f"{fields}\n(r / rain-01)", "--format jamr").split("\n")
    assert {f"# ::tok {tokens}", f"# ::alignments {alignments}"} <= set(lines)


def test_every_graph_without_a_sentence_is_named(refused):
    Path("bare.amr").write_text("(a / b)\n\n(c / d)\n")
    assert re.findall(r"bare.amr:(\d): the graph has no sentence", refused("align bare.amr -o x")) == [
        "1",
        "3",
    ]


@pytest.mark.parametrize(
    ("graph", "alignments"),
    [
        ('(c / city :wiki - :name (n / name :op1 "San"~e.1 :op2 "Remo"~e.2))', "1-3|0+0.1+0.1.0+0.1.1"),
        ('(c / city~e.0 :name (n / name :op1 "San"~e.1 :op2 "Remo"~e.3))', "0-1|0 1-2|0.0.0 3-4|0.0.1"),
        ("(d / date-entity :month 5~e.0 :day 1~e.1)", "0-2|0+0.0+0.1"),
        ("(w / wash-01~e.1 :ARG1 c~e.2 :ARG0~e.5 (c / cat~e.0) :polarity -~e.1)", "0-1|0.0 1-2|0+0.1"),
        ("(a / and :op1 (b / b~e.0) :op2 (c / c~e.0))", "0-1|0.0 0-1|0.1"),
    ],
)
def test_jamr_joins_connected_nodes_and_skips_reentrancies(graph, alignments):
    assert jamr_alignments(penman.parse(graph)) == alignments


@settings(max_examples=40, derandomize=True, deadline=None)
@given(graphs())
def test_each_marked_concept_is_at_its_jamr_address(tree):
    marked = aligned(tree, ["I", "want", "7", "dogs", "not", "東京"])
    spans = {
        address: range(int(start), int(end))
        for start, end, addresses in re.findall(r"(\d+)-(\d+)\|(\S+)", jamr_alignments(marked))
        for address in addresses.split("+")
    }
    pending = [("0", marked.node)]
    for address, (_, ((_, concept), *branches)) in pending:
        assert set(marked_tokens(concept)) <= set(spans.get(address, ()))
        children = [to for _, to in branches if isinstance(to, tuple) or not re.match(r"v\d", to)]
        pending += [(f"{address}.{n}", to) for n, to in enumerate(children) if isinstance(to, tuple)]
