import os
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest
from hypothesis import settings

from tests.warm_start import launchers

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--cold", action="store_true", help="start every command in a new interpreter")


def pytest_collection_modifyitems(items):
    # The longest tests go first, so that no worker is left to finish one alone.
    items.sort(key=lambda item: item.path.parent.name != "recipes")


@pytest.fixture(scope="session", autouse=True)
def isolated_environment(tmp_path_factory, pytestconfig):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FAIRSEQ_AMR_CACHE", str(tmp_path_factory.mktemp("cache")))
        # The test models are too small to gain from threads, and threads crawl on a busy machine.
        patch.setenv("OMP_NUM_THREADS", "1")
        patch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
        # Without bytecode, every command would compile the package again.
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        with nullcontext() if pytestconfig.getoption("cold") else launchers.open(os.environ):
            yield
