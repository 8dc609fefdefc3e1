import sys

from tests.support import run

PROGRAM = """
import random, sys, amr, smatch
from fairseq_amr.scoring.smatch import smatch_package as package

gold = package.read("(a / b)", package.GOLD_PREFIX)
print(package.match(gold, package.read("(c / b)", package.PREDICTED_PREFIX)).f1)
try:
    package.read("(a / b))", package.GOLD_PREFIX)
except package.InputError:
    print(smatch.random is random, amr.ERROR_LOG is sys.stderr, "unittest.mock" in sys.modules)
"""


def test_the_package_is_left_as_it_was_found_and_no_test_library_is_loaded():
    result = run(sys.executable, "-c", PROGRAM)
    assert (result.stdout.split(), result.stderr) == (["1.0", "True", "True", "False"], "")
