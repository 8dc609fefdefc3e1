import os
import sys
from pathlib import Path

import pytest

from fairseq_amr.corpora.sources import open_source
from tests.support import cli, run


@pytest.mark.slow
def test_label_runs_stanzas_own_pipeline_on_models_that_are_already_there(tmp_path):
    pytest.importorskip("stanza")
    run(sys.executable, Path(__file__).with_name("tiny_stanza.py"), tmp_path)
    (tmp_path / "text").write_text("The cat sees a dog.\nCats (not dogs) don't bark\n")
    environment = os.environ | {"STANZA_RESOURCES_DIR": str(tmp_path)}
    cli("label", tmp_path / "text", "--model", "stanza", "--cpu", "-o", tmp_path / "trees", env=environment)
    first, second = open_source(f"trees:{tmp_path}/trees")
    assert (first.sentence, second.sentence) == ("The cat sees a dog .", "Cats ( not dogs ) do n't bark")
    assert first.target.count("(") > 6
