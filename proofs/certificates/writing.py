"""Writing theorems as certificates, and having the kernel accept them."""

import json
from collections.abc import Sequence
from typing import Any

from deltaphi.proofs.kernel.certificate import FORMAT, TERM, THEOREM, VERSION, Reader, check
from deltaphi.proofs.kernel.limits import Rejected, forget
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.statement import Statement, establish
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


def certify(
    proved: Sequence[tuple[Statement, Theorem]], steps: Sequence[tuple[Statement, Theorem]] = ()
) -> str:
    """A certificate that the kernel has accepted for exactly these statements. The one way to "proved".

    The statements share their assumptions, and the main one comes last. Raises `Rejected` otherwise.
    `steps` have assumptions of their own. The kernel replays their proofs too, but the text leaves them out.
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
    forget()  # What the search computed would be free here, but not in a later check.
    reader = Reader()
    if check(text, reader) != [statement for statement, _ in proved]:
        raise Rejected("the certificate proves something other than the statement")
    _replay(steps, writer, reader)
    return text


def _replay(steps: Sequence[tuple[Statement, Theorem]], writer: _Writer, reader: Reader) -> None:
    """Go on writing and reading from where a certificate ended."""
    for theorem in derivation(*[theorem for _, theorem in steps]):
        if theorem not in writer.positions:
            writer.inference(theorem)
    terms, theorems = reader.tables[TERM], reader.tables[THEOREM]
    for entry in writer.terms[len(terms) :]:
        terms.append(reader.term(entry))
    for entry in json.loads(json.dumps(list(writer.inferences)[len(theorems) :])):
        reader.place = "a step"
        theorems.append(reader.theorem(entry))
    for statement, theorem in steps:
        establish(statement, theorems[writer.positions[theorem]])
