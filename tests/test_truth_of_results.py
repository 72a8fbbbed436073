"""`assert check(...)` and its like must be able to fail."""

import pytest

from deltaphi import InputError, audit, check, falsify, find, verify
from deltaphi.porting.conformance import Conformance, Result, Status
from deltaphi.proofs import Claim, check_batch, recheck

JOBS = {"jobs": [{"release": 0, "size": 5}, {"release": 1, "size": 1}]}


def test_a_result_is_true_only_if_its_check_passed(tmp_path):
    proved = check("x^2 >= 0")
    assert proved and not check("x^2 > 0")
    assert verify("theorem t\n show x^2 >= 0", jobs=1) and not verify("theorem t\n show x > 0", jobs=1)
    assert audit("srpt", JOBS) and not audit("fifo", JOBS, proof="srpt")
    assert find("x <= c", ["x <= 1"], least="c") and not find("x <= c", least="c")
    assert Conformance((Result("srpt", Status.PASSED),)) and not Conformance(
        (Result("srpt", Status.SKIPPED),)
    )
    (tmp_path / "good.json").write_text(proved.certificate)
    (tmp_path / "bad.json").write_text("{}")
    assert recheck(tmp_path / "good.json") and not recheck(tmp_path / "bad.json")


def test_the_result_of_falsify_has_no_truth_value():
    with pytest.raises(TypeError, match="counterexample"):
        bool(falsify("srpt", "cost <= OPT", seconds=600, tries=1))


def test_each_theorem_and_step_is_true_only_if_it_is_proved():
    text = "theorem a\n show x^2 >= 0\ntheorem b\n step square: x^2 >= 0\n show x > 0"
    good, bad = verify(text, jobs=1).theorems
    assert good and not bad and [bool(step) for step in bad.steps] == [True, False]


def test_a_batch_with_an_unreadable_claim_does_not_pass():
    assert all(check_batch([Claim("x^2 >= 0")], jobs=1))
    with pytest.raises(InputError, match="column"):
        all(check_batch([Claim("x^2 >= 0"), Claim("x >> 0")], jobs=1))
