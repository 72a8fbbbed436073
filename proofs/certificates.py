"""Writing theorems as certificates, and having the kernel accept them."""

import json
from collections.abc import Sequence
from typing import Any

from deltaphi.proofs.kernel.certificate import FORMAT, VERSION, check
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.statement import Statement
from deltaphi.proofs.kernel.terms import BINDERS, Term, unbind


def premises(theorem: Theorem) -> list[Theorem]:
    """The theorems from which a theorem was inferred."""

    def within(argument: object) -> list[Theorem]:
        if isinstance(argument, tuple | list):
            return [found for item in argument for found in within(item)]
        return [argument] if isinstance(argument, Theorem) else []

    return within(theorem.origin)


def derivation(*roots: Theorem) -> list[Theorem]:
    """Every theorem that the roots rest on, each after its premises."""
    ordered: dict[Theorem, None] = {}
    waiting = [(root, False) for root in reversed(roots)]
    while waiting:
        theorem, ready = waiting.pop()
        if ready:
            ordered[theorem] = None
        elif theorem not in ordered:
            waiting.append((theorem, True))
            waiting += [(premise, False) for premise in reversed(premises(theorem))]
    return list(ordered)


class _Writer:
    def __init__(self) -> None:
        self.terms: list[list[Any]] = []
        self.inferences: dict[tuple[Any, ...], int] = {}
        self.positions: dict[Term | Theorem, int] = {}

    def term(self, term: Term) -> int:
        if term not in self.positions:
            entry: list[Any]
            if term.op == "number":
                entry = ["number", str(term.value)]
            elif term.op == "symbol":
                entry = ["integer" if term.integer else "real", term.value.name, *map(self.term, term.args)]
            elif term.op in BINDERS:
                variable, body = unbind(term)
                entry = [term.op, *map(self.term, (variable, *term.args[:-1], body))]
            else:
                entry = [term.op, *map(self.term, term.args)]
            self.positions[term] = len(self.terms)
            self.terms.append(entry)
        return self.positions[term]

    def argument(self, argument: object) -> Any:
        if isinstance(argument, tuple | list):
            return tuple(map(self.argument, argument))
        if isinstance(argument, Term):
            return self.term(argument)
        return self.positions[argument] if isinstance(argument, Theorem) else argument

    def inference(self, theorem: Theorem) -> None:
        self.positions[theorem] = self.inferences.setdefault(
            self.argument(theorem.origin), len(self.inferences)
        )


def certify(proved: Sequence[tuple[Statement, Theorem]]) -> str:
    """A certificate that the kernel has accepted for exactly these statements. The one way to "proved".

    The statements share their assumptions, and the main one comes last. Raises `Rejected` otherwise.
    """
    writer, main = _Writer(), proved[-1][0]
    header = {
        "format": FORMAT,
        "version": VERSION,
        "given": writer.argument(main.given),
        "trusted": writer.argument(main.trusted),
    }
    for theorem in derivation(*[theorem for _, theorem in proved]):
        writer.inference(theorem)
    claims = [writer.argument((statement.name, statement.claim, theorem)) for statement, theorem in proved]
    body = {"claims": claims, "terms": writer.terms, "inferences": list(writer.inferences)}
    text = json.dumps(header | body, separators=(",", ":")) + "\n"
    if check(text) != [statement for statement, _ in proved]:
        raise Rejected("the certificate proves something other than the statement")
    return text
