"""`find` on model-written tasks with model-labelled answers, beside z3 and PEPit."""

import csv
import json
import operator
import statistics
from fractions import Fraction
from functools import partial
from pathlib import Path

import pytest

import deltaphi.proofs.finding.solving  # noqa: F401  So that no time below includes an import.
from deltaphi import find
from deltaphi.proofs.evaluation import enclose
from deltaphi.proofs.finding.task import Task
from deltaphi.proofs.kernel.statement import assumption, obligation
from deltaphi.proofs.kernel.terms import is_natural, make, symbol
from deltaphi.proofs.language import parse_claim, parse_term, read_outlines
from deltaphi.proofs.language.outline import Find
from deltaphi.proofs.refuter.smt import Untranslatable
from deltaphi.reference.processes import Ended, isolated

FOLDER = Path(__file__).with_name("find")
SECONDS, Z3_SECONDS = 30, 3
LOOSE, EXACT = Fraction(1, 10**10), Fraction(1, 10**25)  # For an answer in digits, and in closed form.
PARAMETERS = (Fraction(5, 2), Fraction(7, 2))  # A formula is compared with the answer here.


def tasks(prefix):
    """Each task's kind, name and answer, its terms, and the call of `find`."""
    for row in map(json.loads, (FOLDER / f"{prefix}constants.jsonl").read_text().splitlines()):
        direction, parts = (
            "least" if "least" in row else "greatest",
            (row["claim"], row["given"], row["integers"]),
        )
        *unknowns, objective = (
            symbol(it, integer=it in row["integers"]) for it in (*row["unknown"], row[direction])
        )
        aim = Find(
            0,
            "",
            (*unknowns, objective),
            objective,
            direction == "greatest",
            tuple(map(symbol, row["parameters"])),
        )
        call = partial(
            find, *parts, unknown=row["unknown"], in_terms_of=row["parameters"], **{direction: row[direction]}
        )
        yield (
            "constants",
            row["id"],
            row["answer"] or float(row["approximately"]),
            Task(parse_claim(*parts), aim),
            call,
        )
    for row in csv.DictReader((FOLDER / f"{prefix}answers.tsv").read_text().splitlines(), delimiter="\t"):
        (outline,) = read_outlines(path := FOLDER / f"{row['name']}.proof")
        yield (
            "potentials",
            row["name"],
            row["best"],
            Task(outline.statement, outline.find),
            partial(find, path),
        )


def value(text, task):
    return enclose(
        parse_term(text), {it.value.name: at for it, at in zip(task.aim.parameters, PARAMETERS, strict=False)}
    ).lower


def judge(found, answer, task):
    """Whether the answer was found, and whether anything false was said."""
    if found.verdict != "proved":
        return False, found.verdict != "unknown"
    best, tolerance = (Fraction(answer), LOOSE) if isinstance(answer, float) else (value(answer, task), EXACT)
    loss = task.sign * (value(found.values[found.objective], task) - best)
    outside = (
        found.bounds is not None
        and not found.bounds.lower - tolerance <= best <= found.bounds.upper + tolerance
    )
    return abs(loss) < tolerance, loss < -tolerance or outside or (found.sharp and loss > tolerance)


def z3_term(term):
    import z3

    if term.op == "number":
        return z3.RealVal(term.value)
    if term.op == "symbol":
        return z3.ToReal(z3.Int(term.value.name)) if term.integer else z3.Real(term.value.name)
    parts = [z3_term(part) for part in term.args]
    operations = {
        "+": z3.Sum,
        "*": z3.Product,
        "and": z3.And,
        "or": z3.Or,
        "not": z3.Not,
        "implies": z3.Implies,
        "if": z3.If,
        "abs": z3.Abs,
        "sqrt": z3.Sqrt,
        "neg": operator.neg,
        "/": operator.truediv,
        "^": operator.pow,
        "<": operator.lt,
        "<=": operator.le,
        ">": operator.gt,
        ">=": operator.ge,
        "==": operator.eq,
        "!=": operator.ne,
        "floor": lambda x: z3.ToReal(z3.ToInt(x)),
        "min": lambda a, b: z3.If(a < b, a, b),
        "max": lambda a, b: z3.If(a > b, a, b),
    }
    if term.op not in operations:
        raise Untranslatable(term.op)
    if term.op == "^" and is_natural(term.args[1]):
        return z3.Product([z3.RealVal(1), *[parts[0]] * int(term.args[1].value)])
    return operations[term.op](*parts)


def ask_z3(task, best, send):
    """z3's optimiser takes no quantifier. So it is told the best value, and has to confirm it to 9 digits."""
    import z3

    statement = task.statement
    given = z3_term(make("and", *map(assumption, statement.given)))
    names = sorted(make("and", statement.claim, *statement.given).symbols - task.constants)
    variables = [(z3.Int if known.integer else z3.Real)(known.name) for known in names]
    holds = z3.Implies(given, z3_term(obligation(statement.claim)))
    loss = task.sign * (z3_term(task.aim.objective) - z3.RealVal(best))
    send("stated")
    answers = []
    for side in (1, -1):
        solver = z3.Solver()
        solver.add(given, z3.ForAll(variables, holds) if variables else holds, loss * 10**9 <= side)
        answers.append(solver.check())
    send("settled" if answers == [z3.sat, z3.unsat] else "open")


def z3_settles(task, answer):
    """None if z3 cannot state the task: it has no exp or log, and gives no formulas."""
    if task.aim.parameters:
        return None
    work = partial(ask_z3, task, Fraction(answer) if isinstance(answer, float) else value(answer, task))
    events = [event for _, event in isolated([work], 50 * Z3_SECONDS, processor_seconds=Z3_SECONDS)]
    if isinstance(events[0], Ended):
        assert "Untranslatable" in events[0].cause
        return None
    return "settled" in events


@pytest.mark.parametrize("prefix", ["", "further-"], ids=["tasks", "further"])
def test_the_tasks(prefix, timed, table, monkeypatch):
    monkeypatch.setenv("DELTAPHI_CACHE", "")
    results = {}
    for kind, name, answer, task, call in tasks(prefix):
        found, seconds = timed(call)
        right, wrong = judge(found, answer, task)
        assert not wrong, name
        results.setdefault(kind, []).append(
            (right and seconds < SECONDS, found.sharp, seconds, z3_settles(task, answer), name)
        )
    for kind, rows in results.items():
        right, sharp, seconds, z3, names = zip(*rows, strict=True)
        table(
            {
                "Tasks": f"{len(rows)} {prefix.replace('-', ' ')}{kind}",
                "Found": str(sum(right)),
                "Shown sharp": str(sum(sharp)),
                "Median, s": f"{statistics.median(seconds):.1f}",
                "Slowest, s": f"{max(seconds):.1f}",
                "z3 can state": str(sum(it is not None for it in z3)),
                "z3 settles": str(z3.count(True)),
                "We miss": ", ".join(name for name, it in zip(names, right, strict=True) if not it) or "none",
            }
        )


def pepit_rate(modulus):
    from PEPit import PEP
    from PEPit.functions import SmoothConvexFunction, SmoothStronglyConvexFunction

    problem = PEP()
    kind, more = (SmoothStronglyConvexFunction, {"mu": modulus}) if modulus else (SmoothConvexFunction, {})
    function = problem.declare_function(kind, L=1, **more)
    best, start = function.stationary_point(), problem.set_initial_point()
    problem.set_initial_condition((start - best) ** 2 <= 1)
    end = start - function.gradient(start)
    problem.set_performance_metric((end - best) ** 2 if modulus else function(end) - function(best))
    return problem.solve(verbose=0, solver="CLARABEL")


@pytest.mark.parametrize(
    ("measure", "qualities", "modulus", "rate"),
    [
        ("(x1 - xs)^2", "1/10-strongly convex and 1-smooth", 0.1, Fraction(81, 100)),
        ("f(x1) - f(xs)", "convex and 1-smooth", 0, Fraction(1, 6)),
    ],
)
def test_a_rate_of_gradient_descent(measure, qualities, modulus, rate, timed, table):
    given = [f"f is {qualities}", "grad(f, xs) == 0", "x1 == x0 - grad(f, x0)"]
    found, ours = timed(partial(find, f"{measure} <= c*(x0 - xs)^2", given, least="c"))
    assert (Fraction(found.values["c"]), found.sharp) == (rate, True)
    pepit_rate(modulus)  # The first call loads the solver.
    estimate, theirs = timed(partial(pepit_rate, modulus))
    table(
        {
            "One step of gradient descent": f"`{measure}`, {qualities}",
            "Rate": str(rate),
            "deltaphi, s": f"{ours:.2f}",
            "PEPit, s": f"{theirs:.2f}",
            "PEPit's error": f"{abs(estimate - rate):.0e}",
        }
    )
