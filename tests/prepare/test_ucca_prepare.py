import json

import pytest

from fairseq_amr.corpora.sources import open_source
from fairseq_amr.corpora.ucca.readers import read_ucca
from fairseq_amr.corpora.ucca.sentences import read_unparsed
from fairseq_amr.errors import InputError
from fairseq_amr.prepare.ucca_data_folder import UccaDataFolder
from fairseq_amr.ucca.formats.storage import write_graphs
from fairseq_amr.ucca.parses import read_parse, unparsed
from tests.support import CASES, SAMPLE, SMALL_AMR, cli, refusal

ENGLISH = "--task", "en=sample-ucca-en"


def test_split_folders_are_read_and_what_is_left_out_is_counted(tmp_path):
    def graphs(*trees):
        return [read_parse(f"(ROOT {tree})", str(number), "") for number, tree in enumerate(trees)]

    training = [*graphs("(H (T now) (P go))", "(H Stop) (U !)", "(H a b c d)"), unparsed(["loose"], "9", "")]
    write_graphs(training, "xml", tmp_path / "corpus/Train")
    write_graphs(graphs("(H stop)"), "xml", tmp_path / "corpus/dev")
    flags = "--task", f"en=ucca:{tmp_path / 'corpus'}", "--t-as-d", "--max-length", 3
    assert cli("prepare", *flags, "-o", tmp_path / "data").stderr == (
        "en: 1 train, 1 valid; left out of training: "
        "1 with a dev or test sentence, 1 longer than 3 tokens, 1 without a unit over every token\n"
    )
    assert UccaDataFolder(tmp_path / "data").graphs("en", "train") == graphs("(H (D now) (P go))")


def test_splits_are_known_by_their_usual_names_and_never_taken_for_training_data(tmp_path):
    for name, format in ("train-xml", "xml"), ("Valid", "xml"), ("test.mrp", "mrp"):
        write_graphs([read_parse("(ROOT (H a))", "1", "")], format, tmp_path / "corpus" / name)
    assert sorted(example.split for example in read_ucca(tmp_path / "corpus")) == ["dev", "test", "train"]
    with pytest.raises(InputError, match="Valid: would be read as train data"):
        list(read_ucca(tmp_path))


def test_a_split_may_be_any_word_of_a_name(tmp_path):
    for split in "train", "dev", "test":
        write_graphs([read_parse(f"(ROOT (H {split}))", "1", "")], "xml", tmp_path / f"wiki-{split}")
    found = [(example.sentence, example.split) for example in read_ucca(tmp_path)]
    assert found == [("dev", "dev"), ("test", "test"), ("train", "train")]


def test_a_test_sentence_without_nodes_is_tokenised_as_text_is(tmp_path):
    cli("prepare", *ENGLISH, "--test", f"en={CASES / 'ucca-input-without-nodes.mrp'}", "-o", tmp_path)
    assert UccaDataFolder(tmp_path).graphs("en", "test")[-1].words == ["Dogs", "bark", "loudly", "."]


@pytest.fixture
def semeval(tmp_path):
    """The shared task's layout. Each sentence names its folder."""
    for split in "train", "dev":
        for corpus in "English-Wiki", "French-20K", "German-20K":
            graph = read_parse(f"(ROOT (H {split} {corpus}))", corpus, "")
            write_graphs([graph], "xml", tmp_path / f"semeval/{split}-xml/UCCA_{corpus}")
    return tmp_path / "semeval"


def test_each_task_takes_its_own_language_from_the_shared_tasks_release(semeval, tmp_path):
    (semeval / "dev-xml/UCCA_French-20K/2.xml").write_text("a fault in a language that no task reads")
    flags = "--task", f"en=ucca:{semeval}", "--task", f"german=ucca:{semeval}"
    log = cli("prepare", *flags, "-o", tmp_path / "data").stderr
    assert "en: reading only UCCA_English-Wiki, of a corpus in English, French, German" in log
    folder = UccaDataFolder(tmp_path / "data")
    for language, corpus in ("en", "English-Wiki"), ("german", "German-20K"):
        for split in "train", "dev":
            assert [graph.words for graph in folder.graphs(language, split)] == [[split, corpus]]


def test_languages_are_never_merged(semeval, tmp_path):
    result = cli("prepare", "--task", f"all=ucca:{semeval}", "-o", tmp_path / "data", check=False)
    assert "name the task en or fr or de" in refusal(result)
    result = cli("convert", semeval / "dev-xml", "--to", "mrp", check=False)
    assert "several languages (English, French, German)" in refusal(result)
    (semeval / "dev-xml/UCCA_French-20K").rename(semeval / "dev-xml/more")
    with pytest.raises(InputError, match="more: lies beside folders for several languages"):
        list(read_ucca(semeval))


def test_label_takes_one_language_and_may_exclude_several(semeval):
    result = cli("label", f"ucca:{semeval}", "--model", SMALL_AMR, check=False)
    assert "UCCA_English-Wiki: is one of several languages" in refusal(result)
    english = f"ucca:{semeval / 'train-xml/UCCA_English-Wiki'}"
    result = cli("label", english, "--model", SMALL_AMR, "--exclude-all", f"ucca:{semeval}", check=False)
    assert "0 sentences to label; left out: 1 excluded" in refusal(result)


def test_ucca_trees_are_not_taken_for_syntax(tmp_path):
    cli("convert", SAMPLE / "ucca-en.mrp", "--to", "tree", "-o", tmp_path / "a.trees")
    with pytest.raises(InputError, match="give it as ucca:PATH"):
        open_source(str(tmp_path / "a.trees"))


@pytest.mark.parametrize("line", ['{"id": 1}', "(ROOT (H a))", "1\tJa" + "\t_" * 8, "<root passageID='1'>"])
def test_structured_input_is_not_taken_for_sentences(tmp_path, line):
    (tmp_path / "a.txt").write_text(f"# A header\n\n{line}\n")
    with pytest.raises(InputError, match=r"a.txt:3: .*--input-format"):
        list(read_unparsed(str(tmp_path / "a.txt"), None, "en", ()))


def test_a_corpus_without_a_dev_split_gives_up_its_last_tenth(tmp_path):
    cli("prepare", "--task", f"de={SAMPLE / 'ucca-de.mrp'}", "-o", tmp_path)
    assert json.loads((tmp_path / "data.json").read_text())["sizes"] == {"de": {"train": 58, "valid": 6}}
    assert UccaDataFolder(tmp_path).graphs("de", "dev")[0].id == "de-59"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([*ENGLISH, "--task", "amr=sample"], "mixes UCCA with other data"),
        ([*ENGLISH, "--whole-roles"], "--whole-roles does not apply"),
        ([*ENGLISH, "--test", "en=sample-ucca-en"], "the id 'en-57' occurs twice"),
        (["--task", "en=en-wiki", "--task", "en=en-ewt"], "follow different guidelines"),
        (["--task", "amr=sample", "--t-as-d"], "--t-as-d applies only"),
        ([*ENGLISH, "--task", "de=sample-ucca-de", "--vectors", "en=a.vec"], "de has none"),
        ([*ENGLISH, "--features", "en=/dev/null"], "ucca-en.mrp:1: /dev/null has no sentence"),
    ],
)
def test_a_wrong_option_gets_a_message(tmp_path, flags, message):
    assert message in refusal(cli("prepare", *flags, "-o", tmp_path / "data", check=False))
    assert not list(tmp_path.iterdir())
