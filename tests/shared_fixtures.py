"""Fixtures that are made once in a run, however many workers it has."""

import functools
import os
import pickle

import pytest
from filelock import FileLock


def shared_fixture(make):
    """The first worker to need it calls ``make``, which takes ``tmp_path_factory``. The others wait."""

    @functools.wraps(make)
    def fixture(tmp_path_factory, **fixtures):
        folder = tmp_path_factory.getbasetemp()
        if "PYTEST_XDIST_WORKER" in os.environ:
            folder = folder.parent
        stored = folder / f"{make.__module__}.{make.__name__}.pickle"
        with FileLock(stored.with_suffix(".lock")):
            if not stored.exists():
                stored.write_bytes(pickle.dumps(make(tmp_path_factory, **fixtures)))
            return pickle.loads(stored.read_bytes())

    return pytest.fixture(fixture, scope="session")
