"""`assert check(...)` and its like must be able to fail."""

import pytest

from deltaphi import audit, check, falsify, find, verify
from deltaphi.porting.conformance import Conformance, Result, Status
from deltaphi.proofs import recheck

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
