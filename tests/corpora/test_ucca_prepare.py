import json

import pytest

from fairseq_amr.corpora.sources import open_source
from fairseq_amr.corpora.ucca.data_folder import UccaDataFolder
from fairseq_amr.corpora.ucca.readers import read_ucca
from fairseq_amr.corpora.ucca.sentences import read_unparsed
from fairseq_amr.errors import InputError
from fairseq_amr.ucca.parses import read_parse, unparsed
from fairseq_amr.ucca.storage import write_graphs
from tests.support import SAMPLE, cli, refusal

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
        (["--task", "amr=sample", "--t-as-d"], "--t-as-d applies only"),
        ([*ENGLISH, "--task", "de=sample-ucca-de", "--vectors", "en=a.vec"], "de has none"),
        ([*ENGLISH, "--features", "en=/dev/null"], "ucca-en.mrp:1: /dev/null has no sentence"),
    ],
)
def test_a_wrong_option_gets_a_message(tmp_path, flags, message):
    assert message in refusal(cli("prepare", *flags, "-o", tmp_path / "data", check=False))
    assert not list(tmp_path.iterdir())
