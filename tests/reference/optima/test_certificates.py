import json
from fractions import Fraction
from pathlib import Path

import pytest

from deltaphi.reference.errors import InputError
from deltaphi.reference.instances import FlowTimeInstance, LoadBalancingInstance, SetCoverInstance
from deltaphi.reference.optima import (
    CertificateError,
    certificate_from_json,
    certificate_to_json,
    check_optimum,
    optimum,
)
from deltaphi.reference.readers import instance_from_json

STORED = [json.loads(line) for line in Path(__file__).with_name("version-1.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("stored", STORED, ids=lambda stored: stored["certificate"]["kind"])
def test_certificates_of_version_1_still_prove_their_optimum(stored):
    certificate = certificate_from_json(stored["certificate"])
    assert check_optimum(instance_from_json(stored["instance"]), certificate).to_json() == stored["optimum"]
    assert certificate_to_json(certificate) == stored["certificate"]


def test_numbers_of_5000_digits_survive_json():
    instance = LoadBalancingInstance([[10**5000 + job] * 2 for job in range(3)])
    stored = json.dumps(certificate_to_json(optimum(instance).certificate))
    value = check_optimum(instance, certificate_from_json(json.loads(stored)))
    assert value.lower == value.upper == Fraction(2 * 10**5000 + 1)


@pytest.mark.parametrize(
    "value",
    [
        [],
        {"version": 2, "kind": "flow-time", "completions": []},
        {"version": 1, "kind": "other"},
        {"version": 1, "kind": "covering-lp", "x": []},
        {"version": 1, "kind": "flow-time", "completions": [0.5]},
        {"version": 1, "kind": "best-expert", "expert": "1/2", "totals": []},
    ],
)
def test_a_malformed_certificate_is_refused(value):
    with pytest.raises(CertificateError, match="cannot be read"):
        certificate_from_json(value)


def test_a_certificate_for_another_problem_is_refused():
    with pytest.raises(CertificateError, match="another problem"):
        check_optimum(SetCoverInstance(1, []), optimum(FlowTimeInstance([], [])).certificate)


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), float("inf")])
def test_a_timeout_must_be_positive_and_finite(timeout):
    with pytest.raises(InputError, match="timeout"):
        optimum(SetCoverInstance(1, []), timeout=timeout)
