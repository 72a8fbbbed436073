"""The offline optimum of any instance, and the check of any certificate."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from deltaphi.reference.catalogue import find_problem, name_of_problem
from deltaphi.reference.instances.base import Instance
from deltaphi.reference.json_keys import without_repeats
from deltaphi.reference.numbers import Enclosure
from deltaphi.reference.optima.certificates import VERSION, Certificate, Optimum
from deltaphi.reference.optima.clock import Clock
from deltaphi.reference.optima.errors import CertificateError, require
from deltaphi.reference.parts import all_parts, parts_of
from deltaphi.reference.problem import Problem
from deltaphi.reference.readers.given import InstanceLike, as_instance, require_problem
from deltaphi.reference.settings import fields_of


def optimum(
    instance: InstanceLike,
    problem: Problem | type[Problem] | str | None = None,
    *,
    timeout: float | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Optimum:
    """Return the offline optimum. Requests need their `problem`, as in `optimum([0, 1], Migration(3))`.

    A search that can stop early, and is not done in `timeout` seconds, gives the best bounds proved by then.
    Each problem has its own default. `progress` is told the seconds spent and the seconds allowed.
    """
    fields = fields_of(problem) if isinstance(problem, Problem) else None
    named = (
        None if problem is None else find_problem(type(problem) if isinstance(problem, Problem) else problem)
    )
    instance = as_instance(instance, named, fields)
    if named is not None:
        require_problem(instance, named, name_of_problem(named))
    return replace(parts_of(instance.problem).solve(instance, Clock(timeout, progress)), instance=instance)


def check_optimum(instance: Instance, certificate: Certificate) -> Enclosure:
    """Return the bounds on the optimum that the certificate proves, or raise CertificateError."""
    kind = parts_of(instance.problem).certificate
    require(isinstance(certificate, kind), "the certificate is for another problem")
    return certificate.check(instance)


def certificate_from_json(value: Any) -> Certificate:
    """Return the certificate that `certificate_to_json` wrote, or raise CertificateError.

    Give it the JSON text, or the decoded value. Only in the text can a repeated key be seen, and refused.
    """
    kinds = {parts.certificate.kind: parts.certificate for parts in all_parts()}
    try:
        if isinstance(value, str | bytes):
            value = json.loads(value, object_pairs_hook=without_repeats)
        require(value["version"] == VERSION, f"its version is not {VERSION}")
        require(value["kind"] in kinds, "its kind is unknown")
        return kinds[value["kind"]].from_json(value)
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise CertificateError(f"the certificate cannot be read: {cause}") from error
