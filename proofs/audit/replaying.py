"""Replaying the stored instance of an erratum."""

import json
from dataclasses import replace
from math import inf
from pathlib import Path
from typing import Any

from deltaphi.proofs.audit.auditing import recorded_run
from deltaphi.proofs.audit.checking import Checker
from deltaphi.proofs.audit.families import Column
from deltaphi.proofs.audit.problems import recorder_for
from deltaphi.proofs.audit.scenes import Scene
from deltaphi.proofs.language.outline import Outline
from deltaphi.proofs.library.reports import ErratumReport
from deltaphi.proofs.verdicts import Verdict
from deltaphi.reference.numbers import parse_rational
from deltaphi.reference.readers import instance_from_json
from deltaphi.reference.registry import load_algorithm


def replay(erratum: Outline, path: Path) -> ErratumReport:
    """The erratum is refuted if, on the stored instance, its hypotheses all hold and its `show` is false.

    The file names an `algorithm` with `options`, an `instance`, and `values` for further symbols. If the
    algorithm is not `played`, the erratum's own equations make the run.
    """
    stored = json.loads(path.read_bytes())
    checker, show = Checker(_scene(erratum, stored)), erratum.steps[-1]
    hypotheses = [checker.check(given.formula) for given in erratum.given]
    failure = checker.check(show.formula).violation
    met = not any(outcome.violation or outcome.undecided for outcome in hypotheses)
    if not met or failure is None or failure.left is None or failure.right is None:
        return ErratumReport(erratum.name, show.text, Verdict.UNKNOWN, None, erratum.repair or "")
    found = {"instance": json.dumps(stored["instance"]), **stored["options"], **stored["values"]}
    found |= {**failure.indices, "left": failure.left, "right": failure.right}
    witness = {name: str(value) for name, value in found.items()}
    return ErratumReport(erratum.name, show.text, Verdict.REFUTED, witness, erratum.repair or "")


def _scene(erratum: Outline, stored: dict[str, Any]) -> Scene:
    algorithm = load_algorithm(stored["algorithm"], **stored["options"])
    instance = instance_from_json(stored["instance"])
    if stored["played"]:
        recorder = recorder_for(algorithm)(algorithm, instance, erratum, inf)
        (scene,) = recorder.scenes(recorded_run(algorithm, instance, recorder))
    else:
        scene = Scene(erratum, recorder_for(algorithm).setting(algorithm, instance).point, {"R": int}, str)
    values = {
        name: Column(value) if isinstance(value, list) else parse_rational(str(value))
        for name, value in stored["values"].items()
    }
    return replace(scene, point=scene.point | values)
