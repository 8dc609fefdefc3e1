import json

import pytest

from fairseq_amr.corpora.ucca.data_folder import UccaDataFolder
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


def test_a_corpus_without_a_dev_split_gives_up_its_last_tenth(tmp_path):
    cli("prepare", "--task", f"de={SAMPLE / 'ucca-de.mrp'}", "-o", tmp_path)
    assert json.loads((tmp_path / "data.json").read_text())["sizes"] == {"de": {"train": 58, "valid": 6}}
    assert UccaDataFolder(tmp_path).graphs("de", "dev")[0].id == "de-59"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([*ENGLISH, "--task", "amr=sample"], "mixes UCCA with other data"),
        ([*ENGLISH, "--whole-roles"], "--whole-roles does not apply"),
        (["--task", "amr=sample", "--t-as-d"], "--t-as-d applies only"),
        ([*ENGLISH, "--task", "de=sample-ucca-de", "--vectors", "en=a.vec"], "de has none"),
        ([*ENGLISH, "--features", "en=/dev/null"], "ucca-en.mrp:1: /dev/null has no sentence"),
    ],
)
def test_a_wrong_option_gets_a_message(tmp_path, flags, message):
    assert message in refusal(cli("prepare", *flags, "-o", tmp_path / "data", check=False))
    assert not list(tmp_path.iterdir())
