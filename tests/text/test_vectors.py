import numpy as np
import pytest

from fairseq_amr.errors import InputError
from fairseq_amr.text.vectors import Vectors, read_vectors

LINES = "the 1 -1 \n# 2 -2\nDer 1 -1\nno\u00a0gap 3 -3\n"


def read(tmp_path, text, limit=10):
    (tmp_path / "a.vec").write_bytes(text.encode())
    return read_vectors(tmp_path / "a.vec", limit)


@pytest.mark.parametrize(
    "text", [LINES, f"4 2\n{LINES}", f"\ufeff# From fastText\n4 2\n{LINES}".replace("\n", "\r\n\r\n")]
)
def test_vectors_are_scaled_shared_and_found_in_lower_case(tmp_path, text):
    read(tmp_path, text).save(tmp_path / "saved")
    vectors = Vectors.load(tmp_path / "saved")
    found = vectors.of(["The", "#", "Der", "no\u00a0gap", "der"])[:, 0]
    np.testing.assert_allclose(found, np.array([1, 2, 1, 3, 0]) / np.sqrt(14 / 3), rtol=1e-3)
    assert len(vectors.table) == 4


def test_the_limit_counts_distinct_vectors(tmp_path):
    assert read(tmp_path, LINES, 1).rows.keys() == {"the", "Der"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"9 2\n{LINES}", "cut short"),
        (f"{LINES}a 1\n", "a.vec:5: has 1 numbers"),
        (f"{LINES}a b 1\n", "a.vec:5: a line must hold"),
        ("a nan 1\n", "a.vec:1: .* finite"),
    ],
)
def test_a_fault_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)
