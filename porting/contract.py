"""`check_problem`: consistency checks that every problem must pass, with any algorithm for it.

They are in this package because they cover the vectors of the wire protocol too, beside files, runs and
optima.
"""

import json
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from deltaphi.adversaries.catalogue import tactics_for
from deltaphi.porting.transcripts import Case
from deltaphi.porting.vectors import read_cases, write_cases
from deltaphi.reference.drawing import visit_examples
from deltaphi.reference.errors import AlgorithmError, InputError, ProblemError, UnsuitableInstanceError
from deltaphi.reference.instances.base import Instance
from deltaphi.reference.instances.requests import RequestInstance
from deltaphi.reference.optima.certificates import certificate_to_json
from deltaphi.reference.optima.dynamic import best_fixed, best_sequence
from deltaphi.reference.optima.errors import CertificateError
from deltaphi.reference.optima.solving import certificate_from_json, check_optimum
from deltaphi.reference.players import Algorithm, Player
from deltaphi.reference.problem import replaces, thawed
from deltaphi.reference.readers.json_instances import instance_from_json
from deltaphi.reference.registry import settled
from deltaphi.reference.rules import Rules, TooLargeError, costs_of
from deltaphi.reference.running import Run, prepare, run
from deltaphi.reference.values import describe, frozen

_WIDTH, _EVENTS = 3, 6


class ContractError(ProblemError):
    """A problem breaks one of the checks, on `instance`."""

    def __init__(self, message: str, instance: Instance) -> None:
        super().__init__(message, instance)
        self.instance = instance

    def __str__(self) -> str:
        return f"{self.args[0]}; the instance is {json.dumps(self.instance.to_json())}"


def check_problem(algorithm: Algorithm | str | type[Player], *, examples: int = 30, seed: int = 0) -> int:
    """Check an algorithm's problem on small random instances, and return on how many.

    Files and vectors must read back, runs must repeat, certificates must check, no run may beat the optimum,
    and each part that the problem replaces must agree with the derived one. Raises `ContractError`.
    """
    algorithm, instances = settled(algorithm), list[Instance]()
    strategy = tactics_for(algorithm.problem).strategy(algorithm, _WIDTH, _EVENTS)
    visit_examples(strategy, instances.append, examples, seed)
    checked = 0
    for instance in sorted(instances, key=len):
        try:
            result = run(algorithm, instance)
            for check in _CHECKS:
                if (fault := check(result)) is not None:
                    raise ProblemError(fault)
        except (ProblemError, AlgorithmError, CertificateError, TooLargeError) as error:
            raise ContractError(str(error), instance) from error
        except UnsuitableInstanceError:
            continue
        checked += 1
    if not checked:
        raise InputError(f"{algorithm.name} declined every instance, so nothing was checked")
    return checked


def _instance_reads_back(result: Run) -> str | None:
    read = instance_from_json(json.loads(json.dumps(result.instance.to_json())), result.algorithm.problem)
    return None if read == result.instance else "the instance does not read back from its JSON"


def _run_repeats(result: Run) -> str | None:
    again = run(result.algorithm, result.instance, with_optimum=False)
    if (again.cost, again.decisions) != (result.cost, result.decisions):
        return (
            "a second run differs; keep all state in the player or the configuration, and use no other chance"
        )
    if result.too_small is None and prepare(result.algorithm, result.runner.instance()) != result.instance:
        return "the runner does not give back the instance that it played"
    return None


def _certificate_checks(result: Run) -> str | None:
    assert result.optimum is not None
    stored = json.loads(json.dumps(certificate_to_json(result.optimum.certificate)))
    if check_optimum(result.instance, certificate_from_json(stored)) != result.optimum.value:
        return "the optimum's certificate shows another value once it is stored"
    return None


def _vectors_read_back(result: Run) -> str | None:
    algorithm = result.algorithm
    case = Case(algorithm.name, "contract", "", result.instance, loaded=algorithm)
    with TemporaryDirectory() as folder:
        write_cases(path := Path(folder, "case.json"), [case])
        try:
            read_cases(path, [algorithm])
        except InputError as error:
            return f"its vectors do not read back: {error}"
    return None


def _replaced_parts_agree(result: Run) -> str | None:
    """Where decisions can be listed: both steps give the same, and nothing beats the problem's optimum."""
    if not isinstance(instance := result.instance, RequestInstance):
        return None
    assert result.optimum is not None
    rules, requests = Rules(instance.setting), instance.requests
    at = rules.start()
    for request, decision in zip(requests, result.runner.decisions, strict=True):
        outcome = rules.step(at, request, decision)
        if rules.step(at, request, decision) != outcome:
            return "step gives two answers for the same arguments"
        if replaces(instance.problem, "step_in_place"):
            changed, cost = rules.step_in_place(thawed(at), request, decision)
            if (frozen(changed), cost) != outcome:
                return "step and step_in_place disagree"
        if decision not in rules.decisions(at, request):
            return f"is_legal accepts {describe(decision)}, which decisions does not hold"
        at = outcome[0]
    with suppress(TooLargeError):
        best = (best_fixed if instance.setting.by_regret else best_sequence)(rules, requests, lambda: None)
        if (value := sum(costs_of(rules, requests, best))) not in result.optimum.value:
            return f"the optimum is given as {result.optimum.value}, but trying all decisions gives {value}"
    return None


_CHECKS = (_instance_reads_back, _run_repeats, _certificate_checks, _replaced_parts_agree, _vectors_read_back)
