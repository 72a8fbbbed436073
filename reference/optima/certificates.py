"""Checking a certificate of any kind, and storing it as JSON."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from deltaphi.reference.instances import (
    ExpertsInstance,
    FlowTimeInstance,
    Instance,
    LoadBalancingInstance,
    LossesInstance,
    SetCoverInstance,
)
from deltaphi.reference.numbers import Enclosure, Rational, format_rational, parse_rational
from deltaphi.reference.optima import cover, experts, flow_time, makespan
from deltaphi.reference.optima.cover import CoverCertificate
from deltaphi.reference.optima.errors import CertificateError, require
from deltaphi.reference.optima.experts import ExpertCertificate
from deltaphi.reference.optima.flow_time import FlowTimeCertificate
from deltaphi.reference.optima.makespan import MakespanCertificate
from deltaphi.reference.optima.refutation import Case

Certificate = FlowTimeCertificate | CoverCertificate | MakespanCertificate | ExpertCertificate

_VERSION = 1


def check_optimum(instance: Instance, certificate: Certificate) -> Enclosure:
    """Return the bounds on the optimum that the certificate proves, or raise CertificateError."""
    match instance, certificate:
        case FlowTimeInstance() as jobs, FlowTimeCertificate() as completions:
            return flow_time.check(jobs, completions)
        case SetCoverInstance() as sets, CoverCertificate() as pair:
            return cover.check(sets, pair)
        case LoadBalancingInstance() as times, MakespanCertificate() as bounds:
            return makespan.check(times, bounds)
        case ((ExpertsInstance() | LossesInstance()) as steps, ExpertCertificate() as totals):
            return experts.check(steps, totals)
    raise CertificateError("the certificate is for another problem")


def certificate_to_json(certificate: Certificate) -> dict[str, object]:
    """Return the certificate as JSON values. Indices are numbers, and amounts are strings."""
    body: dict[str, object]
    match certificate:
        case FlowTimeCertificate(completions):
            body = {"kind": "flow-time", "completions": _texts(completions)}
        case CoverCertificate(x, y):
            body = {"kind": "covering-lp", "x": _texts(x), "y": _texts(y)}
        case ExpertCertificate(expert, totals):
            body = {"kind": "best-expert", "expert": expert, "totals": _texts(totals)}
        case MakespanCertificate(assignment, unit, units, cases):
            body = {
                "kind": "makespan",
                "assignment": list(assignment),
                "unit": format_rational(unit),
                "units": format_rational(units),
                "cases": [_case_to_json(case) for case in cases],
            }
    return {"version": _VERSION, **body}


def certificate_from_json(value: Any) -> Certificate:
    """Return the certificate that `certificate_to_json` wrote, or raise CertificateError."""
    try:
        require(value["version"] == _VERSION, f"its version is not {_VERSION}")
        match value["kind"]:
            case "flow-time":
                return FlowTimeCertificate(_rationals(value["completions"]))
            case "covering-lp":
                return CoverCertificate(_rationals(value["x"]), _rationals(value["y"]))
            case "best-expert":
                return ExpertCertificate(_whole(value["expert"]), _rationals(value["totals"]))
            case "makespan":
                return MakespanCertificate(
                    tuple(map(_whole, value["assignment"])),
                    parse_rational(value["unit"]),
                    _whole(value["units"]),
                    tuple(map(_case_from_json, value["cases"])),
                )
        raise CertificateError("its kind is unknown")
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise CertificateError(f"the certificate cannot be read: {cause}") from error


def _case_to_json(case: Case) -> dict[str, object]:
    reason: dict[str, object] = {}
    if case.reason is not None:
        reason = {"job": case.reason} if isinstance(case.reason, int) else {"weights": _texts(case.reason)}
    return {"placed": f"{case.placed:b}"[::-1], "loads": _texts(case.loads), **reason}


def _case_from_json(value: Any) -> Case:
    weights = tuple(map(_whole, value["weights"])) if "weights" in value else None
    reason = _whole(value["job"]) if "job" in value else weights
    return Case(int(value["placed"][::-1], 2), tuple(map(_whole, value["loads"])), reason)


def _texts(numbers: Iterable[Rational]) -> list[str]:
    return list(map(format_rational, numbers))


def _rationals(texts: Iterable[str]) -> tuple[Fraction, ...]:
    return tuple(map(parse_rational, texts))


def _whole(value: Any) -> int:
    number = value if type(value) is int else parse_rational(value)
    require(number.denominator == 1, "a count or an index is not a whole number")
    return int(number)
