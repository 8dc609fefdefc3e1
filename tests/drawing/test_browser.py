"""The pages as headless Chromium renders them, in a window 1,280 pixels wide."""

import html
import json
import os
import re
import shutil
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from urllib.parse import urlencode

import pytest

from fairseq_amr.ucca.formats.storage import write_graphs
from fairseq_amr.ucca.graph import Token
from tests.drawing.pictures import LONG_AMR, LONG_SENTENCE, long_ucca
from tests.support import cli, run

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")

MARKUP = "</h2><img src=x onerror=f()>&lt;"
SCRIPT = "<script>document.title='run'</script> <b>bold</b> &amp; \"quoted\""
LONG_PAGES = ["long.amr", "long.mrp", "wrong.amr", "wrong.mrp"]


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    (folder / "long.amr").write_text(LONG_AMR)
    (folder / "wrong.amr").write_text(LONG_AMR.replace("paint-02 :ARG0", "paint-01 :ARG2"))
    (folder / "<i>.amr").write_text(
        f'# ::id {MARKUP}\n# ::status <u>\n# ::snt {SCRIPT}\n(<a> / <b> :<em> "</svg><img src=x>")'
    )
    graph = long_ucca()
    write_graphs([graph], "mrp", folder / "long.mrp")
    (folder / "wrong.mrp").write_text(
        (folder / "long.mrp").read_text().replace('"label": "T"', '"label": "D"')
    )
    marked_up = replace(graph, id=MARKUP, tokens=[Token("</svg><script>"), *graph.tokens[1:]])
    write_graphs([marked_up], "mrp", folder / "markup.mrp")
    names = [*LONG_PAGES, "<i>.amr", "markup.mrp"]
    for name in names:
        gold = ["--gold", name.replace("wrong", "long")] * name.startswith("wrong")
        cli("draw", name, *gold, "-o", f"{name}.html", cwd=folder)
    query = urlencode([("page", (folder / f"{name}.html").as_uri()) for name in names])
    document = run(
        "chromium",
        *("--headless", "--disable-gpu", "--no-first-run", "--allow-file-access-from-files"),
        *(
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--disable-quic",
        ),
        "--host-resolver-rules=MAP * ~NOTFOUND",
        f"--user-data-dir={folder / 'profile'}",
        # Chromium's sandbox refuses to start as root, which CI is.
        *["--no-sandbox"] * (os.geteuid() == 0),
        "--dump-dom",
        f"{Path(__file__).with_name('inspect.html').as_uri()}?{query}",
        timeout=300,
    ).stdout
    report = re.search(r'<pre id="report">(.*?)</pre>', document, re.DOTALL)[1]
    return dict(zip(names, json.loads(html.unescape(report)), strict=True))


def items(picture, name):
    return [item for item in picture["items"] if name in item["classes"]]


def texts(picture, name):
    return [text["text"] for item in items(picture, name) for text in item["texts"]]


def holds(outer, inner):
    starts = all(outer[side] <= inner[side] + 1 for side in ("left", "top"))
    return starts and all(outer[side] >= inner[side] - 1 for side in ("right", "bottom"))


def overlap(a, b):
    return (
        a["left"] < b["right"]
        and b["left"] < a["right"]
        and a["top"] < b["bottom"]
        and b["top"] < a["bottom"]
    )


def test_markup_stays_text(pages):
    amr, ucca = pages["<i>.amr"], pages["markup.mrp"]
    assert amr["title"] == "<i>.amr"
    assert {"<i>.amr", MARKUP, SCRIPT, "status: <u>"} <= set(amr["prose"])
    assert texts(amr["pictures"][0], "node") == ["<b>", '"</svg><img src=x>"']
    assert texts(amr["pictures"][0], "edge") == ["<em>"]
    assert MARKUP in ucca["prose"]
    assert texts(ucca["pictures"][0], "token")[0] == "</svg><script>"
    assert {*amr["tags"], *ucca["tags"]} <= set(pages["long.mrp"]["tags"])


def test_no_page_runs_or_loads_anything(pages):
    for page in pages.values():
        assert page["requests"] == 0
        assert "script" not in page["tags"]
        assert not [name for name in page["attributes"] if re.match("on|src|href", name)]


@pytest.mark.parametrize("name", LONG_PAGES)
def test_a_sentence_of_forty_words_is_readable(pages, name):
    assert LONG_SENTENCE in pages[name]["prose"]
    for picture in pages[name]["pictures"]:
        assert holds(picture["frame"], picture["box"]), "the picture needs scrolling sideways"
        shown = [(item, text) for item in picture["items"] for text in item["texts"]]
        assert len(shown) > 40
        for item, text in shown:
            assert text["size"] >= 12
            assert holds(item.get("frame", picture["box"]), text["box"]), text["text"]
        assert not any(overlap(a["box"], b["box"]) for (_, a), (_, b) in combinations(shown, 2))


@pytest.mark.parametrize(("name", "kind"), [("long.amr", "reentrant"), ("long.mrp", "remote")])
def test_edges_outside_the_tree_differ_by_more_than_colour(pages, name, kind):
    (picture,) = pages[name]["pictures"]
    assert {item["dashes"] for item in items(picture, "primary")} == {"none"}
    assert {item["dashes"] for item in items(picture, kind)} == {"6px, 4px"}


def test_tokens_are_read_in_order(pages):
    tokens = [item["texts"][0] for item in items(pages["long.mrp"]["pictures"][0], "token")]
    tokens.sort(key=lambda token: (token["box"]["top"], token["box"]["left"]))
    assert [token["text"] for token in tokens] == LONG_SENTENCE.split()


def test_differences_are_marked_on_both_sides(pages):
    marked = {name: [texts(picture, "differs") for picture in pages[name]["pictures"]] for name in LONG_PAGES}
    assert marked["wrong.amr"] == [["≠ ARG0", "≠ paint-02"], ["≠ ARG2", "≠ paint-01"]]
    assert marked["wrong.mrp"] == [["≠ T", "≠ T"], ["≠ D", "≠ D"]]
    assert marked["long.amr"] == marked["long.mrp"] == [[]]
