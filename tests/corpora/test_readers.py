import csv
import gzip
import io
import logging

import pytest

from fairseq_amr import Example, InputError
from fairseq_amr.corpora.readers import read_ldc, read_parallel, read_penman, read_trees, read_tsv

GRAPHS = "# ::id a\n# ::snt Zoë naps.\n(n / nap-01\n    :ARG0 (p / person))\n\n# ::snt Go.\n(g / go-02)\n"
PAIRS = "Zoë naps.\tZoë döst.\nGo.\tGeh.\n"
TREES = "(S (NN Zoë)\n  (VBZ naps))\n(VB Go)\n"

WAYS_TO_SAVE = {
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "no final newline": lambda text: text.rstrip("\n"),
    "blank last lines": lambda text: text + "\n \n",
    "padded": lambda text: "".join(f"  {line} \n" for line in text.splitlines()),
    "header comment": lambda text: "# Exported on Monday\n#\n" + text,
}


@pytest.fixture
def save(tmp_path):
    def write(text, name="corpus"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    return write


@pytest.fixture(autouse=True)
def _log_counts(caplog):
    caplog.set_level(logging.INFO, "fairseq_amr")


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
@pytest.mark.parametrize(("read", "text"), [(read_penman, GRAPHS), (read_tsv, PAIRS), (read_trees, TREES)])
def test_how_a_file_was_saved_does_not_matter(save, read, text, way):
    clean = list(read(save(text)))
    assert len(clean) == 2
    assert list(read(save(WAYS_TO_SAVE[way](text)))) == clean
    assert list(read(save(WAYS_TO_SAVE[way](text.replace("\n", "\n\n"))))) == clean


@pytest.mark.parametrize("read", [read_penman, read_tsv, read_trees])
def test_other_encodings_are_refused(tmp_path, read):
    (tmp_path / "old").write_bytes("# fine\n# Zoë\n".encode("cp1252"))
    with pytest.raises(InputError, match="old:2: this is not UTF-8"):
        list(read(tmp_path / "old"))


def test_penman_keeps_ids_sentences_and_graphs(save):
    first, second = read_penman(save(GRAPHS))
    assert (first.id, first.sentence, first.split) == ("a", "Zoë naps.", "train")
    assert (second.id, second.target.node) == (None, ("g", [("/", "go-02")]))


def test_penman_passes_on_an_empty_sentence_and_refuses_a_missing_one(save):
    examples = read_penman(save("# ::snt\n(a / amr-empty)\n\n(g / go-02)\n"))
    assert next(examples).sentence == ""
    with pytest.raises(InputError, match="corpus:4: this graph has no sentence"):
        next(examples)


def test_a_folder_is_read_in_name_order_and_says_what_it_leaves(save, tmp_path, caplog):
    for name in ("b", "a", ".hidden", "old/c"):
        save(f"# ::snt {name}\n(g / go-02)", name)
    assert [example.sentence for example in read_penman(tmp_path)] == ["a", "b"]
    assert "subfolders left out: 1" in caplog.text


@pytest.mark.parametrize(
    ("read", "text"), [(read_penman, "# ::snt {}\n(g / go-02)"), (read_trees, "(VB {})")]
)
@pytest.mark.parametrize(
    "names",
    [
        ("train.amr", "dev.amr", "test.amr"),
        ("Training/a", "valid/b", "test/test-c"),
        ("amr-bank-v1.6-training.txt", "little_prince_dev2.txt", "src.TEST.amr"),
        ("latest-train", "device.val", "devil.test"),
    ],
)
def test_a_folder_keeps_the_splits_that_its_names_show(save, tmp_path, read, text, names):
    for name, split in zip(names, ("train", "dev", "test"), strict=True):
        save(text.format(split), name)
    examples = list(read(tmp_path))
    assert sorted((e.sentence, e.split) for e in examples) == [(s, s) for s in ("dev", "test", "train")]
    save("Our corpus.", "README.txt")
    assert list(read(tmp_path)) == examples
    assert [example.split for example in read(tmp_path / names[2])] == ["train"]


def test_graphs_are_not_taken_for_a_licence(save, tmp_path):
    save("# ::snt Plates.\n(p / plate)\n", "license-plates.amr")
    save("Use it freely.", "LICENSE.txt")
    assert [example.sentence for example in read_penman(tmp_path)] == ["Plates."]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("all.amr", "lies beside"),
        ("train/dev.amr", "would be read as train"),
        ("train+dev", "several splits"),
    ],
)
def test_a_file_whose_split_is_in_doubt_is_refused(save, tmp_path, name, message):
    save(GRAPHS, "test.amr")
    save(GRAPHS, name)
    with pytest.raises(InputError, match=message):
        read_penman(tmp_path)


def test_an_empty_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no files"):
        read_trees(tmp_path)


@pytest.mark.parametrize("root", ["data/amrs/split", "data/split", "."])
def test_ldc_releases_keep_their_split(save, tmp_path, root):
    for name in ("training/b", "training/a", "dev/c", "test/d"):
        save(f"# A release\n\n# ::id {name[-1]} ::preferred\n# ::snt Go.\n(g / go-02)", f"{root}/{name}.txt")
    save(GRAPHS, "data/amrs/unsplit/all.txt")
    found = [(example.id, example.split) for example in read_ldc(tmp_path)]
    assert found == [("a", "train"), ("b", "train"), ("c", "dev"), ("d", "test")]


def test_an_incomplete_ldc_release_is_refused_at_once(save, tmp_path):
    with pytest.raises(InputError, match="name an unpacked LDC release"):
        read_ldc(save("", "release.tgz"))
    save(GRAPHS, "data/amrs/split/training/a.txt")
    with pytest.raises(InputError, match="no dev split"):
        read_ldc(tmp_path)


def test_tsv_counts_the_header_and_keeps_sentences_that_look_like_comments(save, caplog):
    text = "# Notes\nSource\tTarget\n#1 fan\tFan\n# aside\n# of rooms\tZimmer\n"
    assert list(read_tsv(save(text))) == [Example("#1 fan", "Fan"), Example("# of rooms", "Zimmer")]
    assert "left out: 3" in caplog.text


@pytest.mark.parametrize(
    "header",
    [
        "en\tde",
        "English\tGerman\tAttribution",
        "en-US\tde_DE",
        "src_text\ttgt_text",
        '"Input"\t"Output"',
        "sentence1\tsentence2",
        "Englisch\tDeutsch",
    ],
)
def test_a_header_row_is_no_example_even_where_files_were_joined(save, header, caplog):
    assert list(read_tsv(save(f"{header}\n{PAIRS}" * 2))) == list(read_tsv(save(PAIRS * 2)))
    assert "corpus:1: read as column names" in caplog.text


@pytest.mark.parametrize(
    "pair", ["English\tEnglisch", "Source\tQuelle", "Hi\tHallo", "English?\tDeutsch?", "1\t2"]
)
def test_a_first_pair_that_resembles_a_header_is_kept(save, pair):
    assert list(read_tsv(save(pair))) == [Example(*pair.split("\t"))]


def test_tsv_passes_on_empty_sides_and_accepts_an_attribution(save):
    text = "Go.\t\n\tGeh.\nHi.\tHallo.\tCC-BY 2.0 (France)\nNo.\tNein.\t\t\n"
    found = [(example.sentence, example.target) for example in read_tsv(save(text))]
    assert found == [("Go.", ""), ("", "Geh."), ("Hi.", "Hallo."), ("No.", "Nein.")]


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_tsv_loses_the_quotes_that_a_spreadsheet_added(save, quoting, caplog):
    pairs, text = [('"Go," I said.', "Geh."), ('"Run."', "Lauf, Tom."), ("Hi.", "")], io.StringIO()
    csv.writer(text, "excel-tab", quoting=quoting).writerows([("source", "target"), *pairs])
    assert list(read_tsv(save(text.getvalue()))) == [Example(*pair) for pair in pairs]
    assert "kept as text" not in caplog.text


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ('"Go, Tom."\t"Geh, Tom."\nHi.\tHallo.\n', "Go, Tom."),
        ('"Go."\t"Geh."\n"Two."\t2\n', "Go."),
        ('"Go."\tGeh.\nHi.\tHallo.\n', '"Go."'),
        ('"Go, Tom."\tGeh.\nHi, Tom.\tHallo.\n', '"Go, Tom."'),
    ],
)
def test_tsv_quotes_go_only_if_the_whole_file_follows_one_rule(save, text, first):
    assert next(read_tsv(save(text))).sentence == first


def test_tsv_keeps_the_quotes_of_plain_text(save, caplog):
    examples = list(read_tsv(save('"Go," I said.\tGeh.\n"Go, Tom."\tGeh, Tom.\n')))
    assert [example.sentence for example in examples] == ['"Go," I said.', '"Go, Tom."']
    assert "corpus:2: double quotes around a column are kept as text (lines like this: 1)" in caplog.text


@pytest.mark.parametrize(("line", "message"), [("Go.;Geh.", "has no tab"), ("7\tGo.\tGeh.", "has 3 columns")])
def test_tsv_faults_name_their_line(save, line, message):
    with pytest.raises(InputError, match=f"corpus:3: the line {message}"):
        list(read_tsv(save(PAIRS + line)))


def test_tsv_finds_column_names_under_a_title_and_refuses_them_swapped(save):
    assert list(read_tsv(save("Phrases\t\nSRC \t TGT\nGo.\tGeh."))) == [
        Example("Phrases", ""),
        Example("Go.", "Geh."),
    ]
    with pytest.raises(InputError, match="corpus:1: the header puts the target first"):
        list(read_tsv(save("Target\tSource\nGeh.\tGo.")))


@pytest.mark.parametrize("read", [read_penman, read_tsv, read_trees, lambda path: read_parallel(path, path)])
def test_a_file_without_examples_is_named(save, read, caplog):
    assert list(read(save("# A failed export\n"))) == []
    assert "corpus: the file holds no examples" in caplog.text


def test_compressed_files_are_read(tmp_path, save):
    (tmp_path / "pairs.gz").write_bytes(gzip.compress(PAIRS.encode()))
    assert list(read_tsv(tmp_path / "pairs.gz")) == list(read_tsv(save(PAIRS)))


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
def test_how_parallel_files_were_saved_does_not_matter(save, way):
    change = WAYS_TO_SAVE[way]
    targets = change("Eins\nZwei\n") if way == "header comment" else "Eins\nZwei\n"
    examples = read_parallel(save(change("One\nTwo\n"), "en"), save(targets, "de"))
    assert list(examples) == [Example("One", "Eins"), Example("Two", "Zwei")]


def test_parallel_lines_stay_paired(save):
    examples = read_parallel(save("a\x85b\u2028c\n\n# d\ne\n", "en"), save("A\nB\n# D\n\n", "de"))
    found = [(example.sentence, example.target) for example in examples]
    assert found == [("a\x85b\u2028c", "A"), ("", "B"), ("# d", "# D"), ("e", "")]


def test_parallel_files_of_unequal_length_are_refused_at_once(save):
    with pytest.raises(InputError, match=r"en has 3 lines and \S+de has 2"):
        read_parallel(save("# Header\nOne\nTwo\n", "en"), save("Eins\nZwei\n", "de"))


def test_trees_give_their_words_and_pass_on_failed_parses(save):
    found = list(read_trees(save(TREES + "(())\n")))
    assert found[0] == Example("Zoë naps", "( S ( NN Zoë ) ( VBZ naps ) )")
    assert found[2] == Example("", "")
