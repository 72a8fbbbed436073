"""Writing theorems as certificates, and having the kernel accept them."""

import json
from collections.abc import Container, Sequence
from typing import Any, NamedTuple

from deltaphi.proofs.kernel.certificate import FORMAT, TERM, THEOREM, VERSION, Reader, check
from deltaphi.proofs.kernel.limits import Rejected, forget
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.statement import Statement, establish
from deltaphi.proofs.kernel.terms import BINDERS, Term, unbind

_SEQUENCES = (tuple, list)


def premises(theorem: Theorem) -> list[Theorem]:
    """The theorems from which a theorem was inferred."""
    return _theorems_among(theorem.origin)


def _theorems_among(arguments: Sequence[object]) -> list[Theorem]:
    found = []
    for argument in arguments:
        if type(argument) is Theorem:
            found.append(argument)
        elif isinstance(argument, _SEQUENCES):
            found += _theorems_among(argument)
    return found


def derivation(*roots: Theorem, beyond: Container[object] = ()) -> list[Theorem]:
    """Every theorem that the roots rest on, each after its premises. It stops at those of `beyond`."""
    ordered: dict[Theorem, None] = {}
    waiting = [(root, False) for root in reversed(roots)]
    while waiting:
        theorem, ready = waiting.pop()
        if ready:
            ordered[theorem] = None
        elif theorem not in ordered and theorem not in beyond:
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
        if type(argument) is Theorem:
            return self.positions[argument]
        if type(argument) is Term:
            return self.term(argument)
        return tuple(map(self.argument, argument)) if isinstance(argument, _SEQUENCES) else argument

    def inference(self, theorem: Theorem) -> None:
        self.positions[theorem] = self.inferences.setdefault(
            self.argument(theorem.origin), len(self.inferences)
        )


class Written(NamedTuple):
    """A certificate's text, and an appendix of further theorems and terms that continues its numbering."""

    certificate: str
    appendix: str


def write(
    proved: Sequence[tuple[Statement, Theorem]], theorems: Sequence[Theorem] = (), terms: Sequence[Term] = ()
) -> Written:
    """Write statements that share their assumptions, the main one last. Nothing is checked yet."""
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
    certificate = json.dumps(header | body, separators=(",", ":")) + "\n"
    known_terms, known_inferences = len(writer.terms), len(writer.inferences)
    for theorem in derivation(*theorems, beyond=writer.positions):
        writer.inference(theorem)
    places = [[position for *_, position in claims], writer.argument(theorems), writer.argument(terms)]
    appendix = [writer.terms[known_terms:], list(writer.inferences)[known_inferences:], *places]
    return Written(certificate, json.dumps(appendix, separators=(",", ":")))


def replay(written: Written) -> tuple[list[tuple[Statement, Theorem]], Sequence[Theorem], Sequence[Term]]:
    """Have the kernel rebuild the claims, theorems and terms that were written, or raise `Rejected`."""
    forget()  # What the search computed would be free here, but not in a later check.
    reader = Reader()
    statements = check(written.certificate, reader)
    new_terms, new_inferences, *places = json.loads(written.appendix)
    for entry in new_terms:
        reader.tables[TERM].append(reader.term(entry))
    for entry in new_inferences:
        reader.place = "a step"
        reader.tables[THEOREM].append(reader.theorem(entry))
    claimed, theorems, terms = reader.read(places, ([THEOREM], [THEOREM], [TERM]))
    return list(zip(statements, claimed, strict=True)), theorems, terms


def certify(
    proved: Sequence[tuple[Statement, Theorem]], steps: Sequence[tuple[Statement, Theorem]] = ()
) -> str:
    """A certificate that the kernel has accepted for exactly these statements. Raises `Rejected` otherwise.

    The statements share their assumptions, and the main one comes last. `steps` have assumptions of their
    own. The kernel replays their proofs too, but the text leaves them out.
    """
    written = write(proved, [theorem for _, theorem in steps])
    claims, theorems, _ = replay(written)
    if [statement for statement, _ in claims] != [statement for statement, _ in proved]:
        raise Rejected("the certificate proves something other than the statement")
    for (statement, _), theorem in zip(steps, theorems, strict=True):
        establish(statement, theorem)
    return written.certificate
