"""Candidates from z3, for statements that are algebraic. Its models are guesses, like any other."""

from collections.abc import Iterator
from typing import Any

from deltaphi.proofs.kernel.statement import assumption, obligation
from deltaphi.proofs.kernel.terms import COMPARISONS, Symbol, Term, make
from deltaphi.proofs.prover.budget import PRICES, Budget
from deltaphi.proofs.refuter.problem import Candidate, Problem, exact
from deltaphi.proofs.refuter.recognition import recognised

_MAX_EXPONENT = 64
_DIGITS = 40
_SPARE_SECONDS = 2
_LINEAR_WEIGHT = 0.04  # Without products of unknowns, a unit of z3's count takes far less time.
_FURTHER_CALL = 0.1  # What a further call costs, beside the first.
_MAX_RLIMIT = 2**32 - 1  # z3 keeps its limit on work in 32 bits.


class Untranslatable(Exception):
    """A term has an operation that the solver lacks."""


class Script:
    """SMT-LIB text for the points where a claim fails. Its variables are `v0`, `v1`, ... in order."""

    def __init__(self, problem: Problem) -> None:
        self.lines: list[str] = []
        self._names: dict[Term, str] = {}
        for place, variable in enumerate(problem.variables):
            self.lines.append(f"(declare-const v{place} {'Int' if variable.integer else 'Real'})")
            self._names[variable] = f"(to_real v{place})" if variable.integer else f"v{place}"
        for formula in (*map(assumption, problem.given), make("not", obligation(problem.claim))):
            self.require(formula)

    def require(self, formula: Term | str) -> None:
        """Assert a formula."""
        text = formula if isinstance(formula, str) else self.name(formula)
        self.lines.append(f"(assert {text})")

    def unknown(self) -> str:
        """Declare a new real."""
        name = f"u{len(self.lines)}"
        self.lines.append(f"(declare-const {name} Real)")
        return name

    def name(self, term: Term) -> str:
        """A short text for a term, so that a shared subterm is written once."""
        if term not in self._names:
            text = self.translate(term, *map(self.name, term.args))
            self._names[term] = name = f"t{len(self.lines)}"
            self.lines.append(f"(define-fun {name} () {'Bool' if term.formula else 'Real'} {text})")
        return self._names[term]

    def translate(self, term: Term, *parts: str) -> str:
        """The text of a term, from the texts of its arguments."""
        match term.op, parts:
            case "number", _:
                size = f"(/ {abs(term.value.numerator)}.0 {term.value.denominator}.0)"
                return f"(- {size})" if term.value < 0 else size
            case "+" | "*" | "and" | "or", _:
                unit = {"+": "0.0", "*": "1.0", "and": "true", "or": "false"}[term.op]
                return f"({term.op} {unit} {' '.join(parts) or unit})"
            case op, _ if op in (*COMPARISONS, "/", "neg", "not", "implies", "if"):
                names = {"==": "=", "!=": "distinct", "neg": "-", "implies": "=>", "if": "ite"}
                return f"({names.get(op, op)} {' '.join(parts)})"
            case "abs", (inner,):
                return f"(ite (< {inner} 0.0) (- {inner}) {inner})"
            case "min" | "max", (left, right):
                return f"(ite ({'<' if term.op == 'min' else '>'} {left} {right}) {left} {right})"
            case "floor", (inner,):
                return f"(to_real (to_int {inner}))"
            case "ceil", (inner,):
                return f"(- (to_real (to_int (- {inner}))))"
            case "sqrt", (inner,):
                return self._root(inner, 2)
            case "^", (base, _) if term.args[1].op == "number":
                times, degree = term.args[1].value.as_integer_ratio()
                if max(abs(times), degree) <= _MAX_EXPONENT:
                    factor = base if degree == 1 else self._root(base, degree)
                    power = f"(* 1.0 1.0{f' {factor}' * abs(times)})"
                    return power if times >= 0 else f"(/ 1.0 {power})"
        raise Untranslatable(term.op)

    def _root(self, inner: str, degree: int) -> str:
        root = self.unknown()
        self.require(f"(=> (>= {inner} 0.0) (and (>= {root} 0.0) (= (*{f' {root}' * degree}) {inner})))")
        return root


class FamilyScript(Script):
    """An empty script, in which each symbol is declared when it is first met, and a family is a function."""

    def __init__(self) -> None:
        self.lines, self._names = [], {}
        self.functions: dict[Symbol, str] = {}

    def translate(self, term: Term, *parts: str) -> str:
        """The text of a term, from the texts of its arguments."""
        if term.op != "symbol":
            return super().translate(term, *parts)
        if term.value not in self.functions:
            name = self.functions[term.value] = f"f{len(self.functions)}"
            sort = "Int" if term.integer else "Real"
            self.lines.append(f"(declare-fun {name} ({' '.join(['Real'] * len(parts))}) {sort})")
        text = f"({self.functions[term.value]} {' '.join(parts)})" if parts else self.functions[term.value]
        return f"(to_real {text})" if term.integer else text


class Solver:
    """z3 on a script, with its work charged to a budget. It can be asked under several conditions in turn."""

    def __init__(self, script: Script, budget: Budget, linear: bool = False) -> None:
        import z3  # type: ignore[import-untyped]

        self.context = z3.Context()  # A shared one would remember earlier problems.
        self._solver = z3.Solver(ctx=self.context)
        self._solver.from_string("\n".join(script.lines))
        self._budget, self._weight, self._counted = budget, _LINEAR_WEIGHT if linear else 1, 0
        self._is_started = False

    def solve(self, *conditions: Any) -> tuple[Any, bool]:
        """The model that z3 finds, or None, and whether it is sure that there is none."""
        import z3

        budget, solver, weight = self._budget, self._solver, self._weight
        allowed = min(max(1, int(budget.affords("z3") / weight)), _MAX_RLIMIT)
        # z3 does not count its work on algebraic numbers, so the clock is a backstop.
        seconds = _SPARE_SECONDS + allowed * weight * PRICES["z3"] / 1e6
        solver.set(rlimit=allowed, timeout=int(1000 * seconds))
        outcome = solver.check(*conditions)
        budget.spend("solver", _FURTHER_CALL if self._is_started else 1)
        before, self._is_started = self._counted, True
        if outcome != z3.unknown:
            self._counted = solver.statistics().get_key_value("rlimit count")
        # Giving up costs the same whichever limit caused it, so what follows does not depend on the clock.
        budget.spend("z3", weight * (allowed if outcome == z3.unknown else self._counted - before))
        return solver.model() if outcome == z3.sat else None, outcome == z3.unsat


def solve(script: Script, budget: Budget, linear: bool = False) -> tuple[Any, bool]:
    """The model that z3 finds, or None, and whether it is sure that there is none."""
    return Solver(script, budget, linear).solve()


def is_curved(node: Term) -> bool:
    """Whether an operation is not linear in the unknowns."""
    unknown = [bool(argument.symbols) for argument in node.args]
    return {"*": sum(unknown) > 1, "/": any(unknown[1:]), "^": any(unknown), "sqrt": any(unknown)}.get(
        node.op, False
    )


def models(problem: Problem, budget: Budget) -> Iterator[Candidate]:
    """The model that z3 finds, and exact points that it may stand for."""
    try:
        script = Script(problem)
    except Untranslatable:
        return
    import z3

    if (model := solve(script, budget)[0]) is None:
        return
    candidate = {}
    for place, variable in enumerate(problem.variables):
        constant = (z3.Int if variable.integer else z3.Real)(f"v{place}", model.ctx)
        value: Any = model.eval(constant, model_completion=True)
        value = value.approx(_DIGITS) if z3.is_algebraic_value(value) else value
        candidate[variable.value.name] = value.as_long() if variable.integer else exact(value.as_fraction())
    yield candidate
    yield from recognised(candidate, problem)
