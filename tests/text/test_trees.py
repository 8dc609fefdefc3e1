import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairseq_amr.errors import InputError
from fairseq_amr.text.trees import MAX_DEPTH, Constituent, linearize, parse_trees, simplify, words

CAT = "( S ( NP ( NN Tom ) ) ( VP ( VBZ naps ) ) )"


def parse(text):
    return list(parse_trees((f"t:{number}", line) for number, line in enumerate(text.split("\n"), 1)))


def converted(text):
    return [(simple := simplify(tree)) and linearize(simple) for tree in parse(text)]


@pytest.mark.parametrize(
    "text",
    [
        CAT,
        "(ROOT (S (NP (NN Tom)) (VP (VBZ naps))))",
        "(top (S (NP (NN Tom)) (VP (VBZ naps))))",
        "( (S(NP-SBJ=2 (NN Tom))\n\n\t(VP (VBZ naps) (NP (-NONE- *T*-1)))) )",
        "*x* Notice *x*\n# (a comment\n(S (NP (NN Tom)) (VP (VBZ naps)))\n",
    ],
)
def test_treebank_conventions_give_one_sequence(text):
    assert converted(text) == [CAT]


def test_brackets_are_escaped_in_the_sequence_and_plain_in_the_sentence():
    (tree,) = parse("(NP (-LRB- -LRB-) (NN f-LSB-x-RSB-)\n(# #) (-RRB- -RRB-))")
    assert list(words(simplify(tree))) == ["(", "f[x]", "#", ")"]
    assert linearize(simplify(tree)) == "( NP ( -LRB- -LRB- ) ( NN f-LSB-x-RSB- ) ( # # ) ( -RRB- -RRB- ) )"


def test_a_wrapper_stays_where_it_joins_several_constituents():
    assert converted("( (NN a) (NN b) )") == ["( ROOT ( NN a ) ( NN b ) )"]


def test_trees_without_words_keep_their_place():
    assert converted("(()) (ROOT ()) (S (-NONE- *)) (NN a)") == [None, None, None, "( NN a )"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(NN a)\n(S (NN b)\n(S (NN c))", "t:2: the tree that starts here is not closed"),
        ("( (NN a)\n( (NN b) )", "t:2: an inner bracket has no label; is the tree at t:1 closed"),
        ("(NN a)\n(NN b))", "t:2: found a closing bracket too many"),
        ("Tom naps", "t:1: found 'Tom' outside a tree"),
        ("(S (NN a)\n(NP))", r"t:2: \(NP\) holds no word"),
        ("(S () (NN a))", r"t:1: \(\) holds no word"),
        ("(X " * (MAX_DEPTH + 1), "nested more than"),
        ("(X" + " a" * 100_000, "not closed within"),
    ],
    ids=lambda value: value[:24],
)
def test_faults_name_their_line(text, message):
    with pytest.raises(InputError, match=message):
        parse(text)


def test_the_deepest_tree_converts():
    assert converted("(X " * MAX_DEPTH + "a" + ")" * MAX_DEPTH)[0].count("X") == MAX_DEPTH


labels = st.sampled_from(["S", "NP", "PRP$", "#", ",", "-LRB-"])
leaves = st.builds(
    Constituent, labels, st.lists(st.text('aZ9#*-="\\é猫', min_size=1), min_size=1, max_size=1)
)
clean_trees = st.recursive(
    leaves,
    lambda inner: st.builds(Constituent, labels, st.lists(inner, min_size=1, max_size=3)),
    max_leaves=10,
)


def as_in_a_treebank(tree, random):
    """The tree with function tags, empty elements and any spacing."""
    if isinstance(tree, str):
        return tree
    children = [as_in_a_treebank(child, random) for child in tree.children]
    if random.random() < 0.3:
        children.insert(random.randint(0, len(children)), "(SBAR (-NONE- 0) (S (-NONE- *T*-1)))")
    tags = random.choice(["", "-SBJ", "-TMP-2", "=1"]) if tree.label.isalpha() else ""
    gap = random.choice([" ", "\t", "\n  ", "  "])
    return f"({tree.label}{tags}{gap}{gap.join(children)})"


@given(clean_trees, st.sampled_from(["{}", "( {} )", "(ROOT\n{})"]), st.randoms(use_true_random=False))
def test_conversion_removes_exactly_the_treebank_markup_and_reads_back(tree, wrapper, random):
    (parsed,) = parse(wrapper.format(as_in_a_treebank(tree, random)))
    assert simplify(parsed) == tree
    assert parse(linearize(tree)) == [tree]
    tokens = linearize(tree).split(" ")
    bare = [token for before, token in zip(["", *tokens], tokens, strict=False) if before != "("]
    assert list(words(tree)) == [token for token in bare if token not in ("(", ")")]


@given(st.text("() \n#a-", max_size=30))
def test_any_text_converts_or_is_refused(text):
    try:
        sequences = converted(text)
    except InputError:
        return
    for sequence in filter(None, sequences):
        assert converted(sequence) == [sequence]
