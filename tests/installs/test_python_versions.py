"""An install refuses a Python on which fairseq does not import."""

import configparser
import re
import shlex
import sys

import pytest
from packaging.specifiers import SpecifierSet

from tests.support import ROOT, run


@pytest.mark.parametrize("minor", range(9, 16))
def test_pip_admits_only_versions_that_have_a_fairseq(minor):
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    assert (f"3.{minor}.1" in SpecifierSet(setup["options"]["python_requires"])) == (10 <= minor <= 13)


@pytest.mark.parametrize("minor", [10, 11, 13, 14])
def test_the_makefile_refuses_other_versions_and_names_the_right_ones(minor):
    makefile = (ROOT / "Makefile").read_text()
    (check,) = shlex.split(re.search(r"@\$\(PYTHON\) -c (.*)", makefile)[1])
    for name, value in re.findall(r"^(\w+) := (.*)", makefile, re.MULTILINE):
        check = check.replace(f"$({name})", value)
    result = run(sys.executable, "-c", f"import sys; sys.version_info = 3, {minor}, 1; {check}", check=False)
    is_refused = minor in (10, 14)
    assert (result.returncode, "3.11, 3.12 or 3.13" in result.stderr) == (is_refused, is_refused)
