"""deltaphi beside cvc5, z3 and sympy on a file of labelled claims.

    python benchmarks/solvers.py [FILE.jsonl] [--timeout S] [--solver NAME]... [--first N]

Every solver gets the claim from deltaphi's parser, with the same conditions of definedness, and a process
of its own that is ended at the time limit. A peer that is not installed is left out. A peer is right if it
says whether the claim holds; unlike deltaphi, it need not tell false from undefined, or give evidence.
"""

import argparse
import importlib.util
import json
import operator
import sys
import time
from functools import partial, reduce
from itertools import islice, product
from pathlib import Path

from deltaphi.proofs.claims.checking import check
from deltaphi.proofs.kernel.statement import assumption, obligation
from deltaphi.proofs.kernel.terms import COMPARISONS, make
from deltaphi.proofs.language import parse_claim
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.refuter.problem import Problem, conjuncts
from deltaphi.proofs.refuter.smt import Script, Untranslatable
from deltaphi.reference.processes import Ended, isolated

SIMPLE_VALUES = ("1", "0", "1/2", "2", "-1", "1/4", "3", "-1/2", "10")
VERDICTS = {"true": "proved", "false": "refuted", "undefined": "undefined"}


class TranscendentalScript(Script):
    """Logarithms and powers in terms of `exp`, which both solvers read."""

    def translate(self, term, *parts):
        try:
            return super().translate(term, *parts)
        except Untranslatable:
            if term.op == "exp":
                return f"(exp {parts[0]})"
            if term.op == "log2":
                return self.name(make("log", term.args[0]) / make("log", 2))
            if term.op == "log":
                value = self.unknown()
                self.require(f"(=> (> {parts[0]} 0.0) (= (exp {value}) {parts[0]}))")
                return value
            if term.op == "^":
                base, exponent = parts
                positive = self.name(make("exp", term.args[1] * make("log", term.args[0])))
                at_zero = f"(ite (= {exponent} 0.0) 1.0 0.0)"
                return f"(ite (> {base} 0.0) {positive} (ite (= {base} 0.0) {at_zero} {self.unknown()}))"
            raise


def problem_of(statement):
    """The claim's variables and conditions. Nothing is searched for here, so it gets no work."""
    return Problem(statement, Budget(0))


def ask_z3(statement):
    import z3

    solver = z3.Solver()
    solver.from_string("\n".join(TranscendentalScript(problem_of(statement)).lines))
    return {"unsat": True, "sat": False}.get(str(solver.check()))


def ask_cvc5(statement):
    import cvc5

    solver = cvc5.Solver(cvc5.TermManager())
    # Its complete method for polynomials is otherwise off wherever the logic allows exp.
    solver.setOption("nl-cov", "true")
    solver.setOption("nl-cov-force", "true")
    text = "\n".join(["(set-logic ALL)", *TranscendentalScript(problem_of(statement)).lines])
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, text, "claim")
    while not (command := parser.nextCommand()).isNull():
        command.invoke(solver, parser.getSymbolManager())
    result = solver.checkSat()
    return True if result.isUnsat() else False if result.isSat() else None


def to_sympy(term, symbols):
    import sympy

    if term.op == "number":
        return sympy.Rational(*term.value.as_integer_ratio())
    if term.op == "symbol":
        return symbols[term]
    parts = [to_sympy(argument, symbols) for argument in term.args]
    if term.op in COMPARISONS:
        return sympy.Rel(*parts, term.op)
    operators = {"neg": operator.neg, "/": operator.truediv, "log2": lambda x: sympy.log(x, 2)}
    names = {"+": "Add", "*": "Mul", "^": "Pow", "ceil": "ceiling", "exp": "exp", "log": "log"}
    names |= {"sqrt": "sqrt", "floor": "floor"}
    return (operators.get(term.op) or getattr(sympy, names.get(term.op, term.op.capitalize())))(*parts)


def fails_at_a_simple_point(given, parts, plain):
    """sympy has no search for counterexamples, so it gets the one that a user would try first."""
    import sympy

    def truths(formulas, point):
        for formula in formulas:
            try:
                yield to_sympy(formula, point)
            except TypeError:  # A comparison with a number that is not real.
                yield None

    values = [sympy.Rational(text) for text in SIMPLE_VALUES]
    choices = [[value for value in values if value.is_integer or not known.integer] for known in plain]
    for chosen in islice(sorted(product(*choices), key=lambda xs: sum(map(values.index, xs))), 300):
        point = dict(zip(plain, chosen, strict=True))
        if all(truth is sympy.true for truth in truths(given, point)) and sympy.false in truths(parts, point):
            return True
    return False


def ask_sympy(statement):
    """Simple points, simplification under known signs, then `solveset` for one variable, or `ask`."""
    import sympy

    variables = problem_of(statement).variables
    kinds = {variable: {"integer" if variable.integer else "real": True} for variable in variables}
    plain = {variable: sympy.Symbol(variable.value.name, real=True) for variable in variables}
    given = [part for whole in statement.given for part in conjuncts(assumption(whole))]
    parts = list(conjuncts(obligation(statement.claim)))
    if fails_at_a_simple_point(given, parts, plain):
        return False
    for variable in variables:
        own = [to_sympy(part, plain).as_set() for part in given if part.symbols == variable.symbols]
        domain = reduce(sympy.Intersection, own, sympy.Reals)
        for name, allowed in (("nonnegative", False), ("positive", True)):
            if domain.is_subset(sympy.Interval(0, sympy.oo, left_open=allowed)):
                kinds[variable][name] = True
    signed = {variable: sympy.Symbol(variable.value.name, **kinds[variable]) for variable in variables}

    def holds(part):
        formula = to_sympy(part, signed)
        if formula.is_Relational:
            formula = formula.func(sympy.simplify(formula.lhs - formula.rhs), 0)
        if formula in (sympy.true, sympy.false):
            return bool(formula)
        if len(variables) != 1:
            return sympy.ask(formula, sympy.And(*[to_sympy(fact, signed) for fact in given])) or None
        failing = to_sympy(make("not", part), plain).as_set() & domain
        return (failing & sympy.Integers if variables[0].integer else failing).is_empty

    for part in parts:
        if not (answer := holds(part)):
            return answer
    return True


PEERS = {"cvc5": ask_cvc5, "z3": ask_z3, "sympy": ask_sympy}


def ask_peer(name, entry, send):
    send(PEERS[name](parse_claim(entry["claim"], entry["given"], entry["integers"])))


def warm_up(name):
    """Load what a peer needs, and stop if it fails on easy claims: a fault here must not count against it."""
    for claim, holds in (("x^2 >= x", True), ("x*y >= 0", False)):
        if PEERS[name](parse_claim(claim, ["x >= 1"])) is not holds:
            sys.exit(f"{name} does not settle {claim} for x >= 1, so this script is at fault")


def attempt(name, entry, timeout):
    """True if the solver's answer is right, False if it is wrong, and None if it has none."""
    if name == "deltaphi":
        verdict = check(entry["claim"], entry["given"], entry["integers"], timeout=timeout).verdict
        return None if verdict == "unknown" else verdict == VERDICTS[entry["truth"]]
    (_, answer), *_ = isolated([partial(ask_peer, name, entry)], timeout)
    return None if answer is None or isinstance(answer, Ended) else answer == (entry["truth"] == "true")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", nargs="?", type=Path, default=Path(__file__).with_name("claims.jsonl"))
    parser.add_argument("--timeout", type=float, default=5.0)
    parser.add_argument("--solver", action="append", choices=("deltaphi", *PEERS))
    parser.add_argument("--first", type=int, help="Use only this many claims.")
    options = parser.parse_args()
    entries = [json.loads(line) for line in options.file.read_text().splitlines()][: options.first]
    parse_claim("0 < 1")
    print(f"| Solver | Right, of {len(entries)} | Wrong | PAR-2, s |\n|---|---|---|---|")
    for name in options.solver or ("deltaphi", *PEERS):
        if importlib.util.find_spec(name) is None:
            print(f"{name} is not installed", file=sys.stderr)
            continue
        if name in PEERS:
            warm_up(name)
        outcomes, charged = [], 0.0
        for entry in entries:
            started = time.monotonic()
            outcomes.append(attempt(name, entry, options.timeout))
            charged += time.monotonic() - started if outcomes[-1] else 2 * options.timeout
            if not outcomes[-1]:
                outcome = "unsettled" if outcomes[-1] is None else "wrong"
                print(f"{name}: {entry['id']}: {outcome}", file=sys.stderr)
        row = (name, outcomes.count(True), outcomes.count(False), f"{charged / len(entries):.3f}")
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


if __name__ == "__main__":
    main()
