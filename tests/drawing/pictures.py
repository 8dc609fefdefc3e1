"""Graphs to draw, and reading what a picture shows."""

import re
from xml.etree import ElementTree

from fairseq_amr.ucca.graph import Edge, Graph, Token, Unit

SVG = "{http://www.w3.org/2000/svg}"

LONG_SENTENCE = (
    "When the old harbour master finally retired last winter , his youngest daughter promised to repair "
    "the wooden lighthouse , paint its narrow staircase and teach the curious village children how to read "
    "the tides before the storms returned again next year ."
)
LONG_AMR = f"""# ::snt {LONG_SENTENCE}
(p / promise-01
   :ARG0 (d / person :ARG0-of (h / have-rel-role-91 :ARG1 m :ARG2 (d2 / daughter))
            :mod (y / young :degree (m2 / most)))
   :ARG2 (a / and
      :op1 (r / repair-01 :ARG0 d :ARG1 (l / lighthouse :consist-of (w / wood)))
      :op2 (p2 / paint-02 :ARG0 d :ARG1 (s / staircase :ARG1-of (n / narrow-02) :part-of l))
      :op3 (t / teach-01 :ARG0 d :ARG2 (c / child :source (v / village) :ARG0-of (c2 / curious-01))
              :ARG1 (t2 / thing :manner-of (r2 / read-01 :ARG0 c :ARG1 (t3 / tide))))
      :time (b / before :op1 (r3 / return-01 :ARG1 (s2 / storm) :mod (a2 / again)
                                :time (y2 / year :mod (n2 / next)))))
   :time (r4 / retire-01 :ARG0 (m / master :mod (h2 / harbour) :mod (o / old)) :time (f / final)
             :time (d3 / date-entity :season (w2 / winter) :mod (l2 / last))))
"""
_LONG_UCCA = """L H[A[F E E C] D P T[E C]] U H[A[E E C] D F P A[F E C]] U H[P A[E E C] A*] L
H[P A[F E E C] A[D F P A[F C]] A*] L H[A[F C] P D T[E C]] U"""


def long_ucca():
    """A letter is a category, brackets hold a unit's children, and A* is a remote edge to the daughter."""
    units, path, position, daughter = {1: Unit()}, [1], 0, 15
    for category, mark in re.findall(r"([A-Z\]])([\[*]?)", _LONG_UCCA):
        if category == "]":
            path.pop()
        elif mark == "*":
            units[path[-1]].edges.append(Edge(daughter, (category,), remote=True))
        else:
            units[id := len(units) + 1] = Unit(is_punctuation=category == "U")
            units[path[-1]].edges.append(Edge(id, (category,)))
            if mark:
                path.append(id)
            else:
                units[id].tokens, position = [position], position + 1
    words = LONG_SENTENCE.split()
    assert position == len(words)
    return Graph("long", [Token(word, word in ",.") for word in words], units, 1)


def pictures(page):
    return [ElementTree.fromstring(svg) for svg in re.findall(r"<svg.*?</svg>", page, re.DOTALL)]


def groups(picture, name):
    return [group for group in picture.iter(f"{SVG}g") if name in group.get("class").split()]


def labels(picture, name):
    return [" / ".join(text.text for text in group.iter(f"{SVG}text")) for group in groups(picture, name)]
