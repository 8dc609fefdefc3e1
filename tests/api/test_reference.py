import doctest
import runpy

import penman
import pytest

import fairseq_amr
from tests.support import ROOT

PUBLIC = {name: getattr(fairseq_amr, name) for name in fairseq_amr.__all__ if name != "__version__"}


@pytest.mark.parametrize("name", PUBLIC)
def test_each_public_name_has_examples_that_run(name):
    runner = doctest.DocTestRunner(verbose=False)
    for test in doctest.DocTestFinder().find(PUBLIC[name], name, globs=PUBLIC | {"penman": penman}):
        runner.run(test)
    assert runner.tries > 0
    assert runner.failures == 0


def test_the_reference_page_is_current(capsys):
    runpy.run_path(str(ROOT / "docs/make_api.py"), run_name="__main__")
    page = (ROOT / "docs/api.md").read_text("utf-8")
    assert page == capsys.readouterr().out, "run: python docs/make_api.py > docs/api.md"
