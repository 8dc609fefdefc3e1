"""Category T counts as D where one side has no such category."""

import json

import pytest

from fairseq_amr import score
from tests.support import cli


@pytest.fixture
def corpus(tmp_path):
    def save(categories):
        path = tmp_path / f"{categories}.trees"
        path.write_text("".join(f"(ROOT (H (A We) (P left) ({own} then)))\n" for own in categories))
        return path

    return save


@pytest.mark.parametrize(
    ("gold", "predicted", "t_as_d", "merged"),
    [
        ("T" * 10, "D" * 10, None, True),
        ("D" * 10, "T" * 10, None, True),
        ("T" * 10, "D" * 10, False, False),
        ("T" * 9, "D" * 9, None, False),
        ("T" * 10, "D" * 9 + "T", None, False),
        ("T" * 10, "A" * 10, None, False),
    ],
)
def test_t_is_d_only_if_one_side_clearly_lacks_it(corpus, gold, predicted, t_as_d, merged):
    options = {} if t_as_d is None else {"t_as_d": t_as_d}
    result = score(corpus(gold), corpus(predicted), metrics="primary", **options)["primary"]
    assert (result.f1 == 1) == merged
    assert ("t-as-d:yes" in result.signature) == merged


@pytest.mark.parametrize(("flags", "merged"), [([], True), (["--no-t-as-d"], False)])
def test_compare_scores_both_systems_alike(corpus, flags, merged):
    files = map(corpus, ("T" * 10, "T" * 5 + "D" * 5, "D" * 10))
    result = json.loads(cli("compare", *files, "--json", *flags).stdout)["average"]
    assert (result["difference"] == 0) == merged
    assert ("t-as-d:yes" in result["signature"]) == merged
