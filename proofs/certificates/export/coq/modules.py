"""The two Coq files of a certificate: its statements, and the inferences that prove them."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from deltaphi.proofs.certificates.export.coq.graph import Graph, Node
from deltaphi.proofs.certificates.export.coq.inferences import Translator
from deltaphi.proofs.certificates.export.coq.names import identifier
from deltaphi.proofs.certificates.export.coq.statements import Writer
from deltaphi.proofs.kernel.calculus import derivative, expand, regular
from deltaphi.proofs.kernel.certificate import THEOREM, Reader, check
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.statement import Statement, assumption, obligation
from deltaphi.proofs.kernel.terms import BINDERS, FALSE, Term, unbind

_WIDTH = 110
# A line may break at the space before each of these, which run from the loosest to the tightest.
_OPERATORS = (r"-> |(?<=, )", r"\\/", r"/\\", "then |else ", "[<=>]+ ", "[-+] ", "[*/] ", r"\(")
_BREAKS = re.compile("|".join(["[()]", *[f"( (?={operator}))" for operator in _OPERATORS]]))

_STATEMENTS_HEAD = """From Coq Require Import Reals.
Require Export Deltaphi.checker.Definitions.
Require Deltaphi.certificates.{module}.
Local Open Scope R_scope.
"""
_CERTIFICATE_HEAD = """From Coq Require Import QArith Reals.
From Deltaphi.checker Require Import Terms Rules Laws Recursion Calculus Statements.
"""


def _indented(text: str, indent: int = 2) -> str:
    """The text in lines that fit, broken before its loosest operators."""
    depth, breaks = 0, []
    for found in _BREAKS.finditer(text):
        depth += {"(": 1, ")": -1}.get(found[0], 0)
        if found.lastindex and found.start() > len("/\\"):  # A leading operator keeps its operand.
            breaks.append(((depth, found.lastindex), found.end()))
    if indent + len(text) <= _WIDTH or not breaks or indent > _WIDTH // 2:
        return " " * indent + text
    loosest = min(breaks)[0]
    cuts = [0, *[end for rank, end in breaks if rank == loosest], len(text)]
    lines = [""]
    for start, end in pairwise(cuts):
        if lines[-1] and indent + 2 + len(lines[-1]) + end - start > _WIDTH:
            lines.append("")
        lines[-1] += text[start:end]
    return "\n".join(
        _indented(line.rstrip(), indent + (2 if place else 0)) for place, line in enumerate(lines)
    )


def _derivatives(term: Term, *context: Term) -> Iterator[Term]:
    """Each `diff` in a term, with the variables that are bound around it made free."""
    if not term.derives:
        return
    parts = term.args
    if term.op in BINDERS:
        variable, body = unbind(term, *context)
        parts, context = (*parts[:-1], body), (*context, variable)
    for part in parts:
        yield from _derivatives(part, *context)
    if term.op == "diff":
        yield term


class Module:
    """Theorems with their proofs. `name` is that of the main one."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._graph = Graph()
        self._translator = Translator(self._graph)
        self._roots: list[Node] = []
        self._checks: list[str] = []
        self._statements: dict[str, str] = {}

    @classmethod
    def of_certificate(cls, text: str) -> "Module":
        """A module of a certificate's claims, the main one first. Raises `Rejected` as the kernel does."""
        reader = Reader()
        statements = check(text, reader)
        theorems = [reader.tables[THEOREM][position] for _, _, position in json.loads(text)["claims"]]
        *steps, (main, proof) = zip(statements, theorems, strict=True)
        module = cls(main.name)
        module._add_statement(
            main, proof, "The hypotheses contradict each other." if main.claim is FALSE else ""
        )
        for step, theorem in steps:
            module._add_statement(step, theorem, "A step of the proof.")
        formulas = [*main.given, *main.trusted, *[statement.claim for statement in statements]]
        for term in dict.fromkeys(
            found for formula in formulas for found in _derivatives(formula, *formulas)
        ):
            module.add_derivative(f"{main.name}_derivative", expand(term.args[0]), term.args[1])
        return module

    def _add_statement(self, statement: Statement, theorem: Theorem, comment: str) -> None:
        given, trusted = (
            [assumption(part) for part in parts] for parts in (statement.given, statement.trusted)
        )
        self.add_theorem(statement.name, theorem, given, trusted, obligation(statement.claim), comment)

    def add_theorem(
        self,
        name: str,
        theorem: Theorem,
        given: Sequence[Term],
        trusted: Sequence[Term],
        claim: Term,
        comment: str = "",
    ) -> None:
        """State that the premises, `given` and `trusted`, imply the claim, as the theorem shows."""
        premises = [*given, *trusted]
        proof = self._graph.from_right(
            "discharge", [*map(self._translator.term, premises), self._translator.theorem(theorem)]
        )
        writer = Writer(self._graph, [*premises, claim])
        *written, conclusion = parts = [writer.formula(part) for part in (*premises, claim)]
        lines = [
            ("" if place < len(given) else "  (* On trust: *)\n") + f"{_indented(premise.premise)} ->"
            for place, premise in enumerate(written)
        ]
        whole = self._graph.from_right("FImplies", [part.node for part in parts])
        lines.append(_indented(f"{conclusion.text}."))
        self._add(name, comment, writer, lines, "establishes", "established", (proof, whole))

    def add_derivative(self, name: str, function: Term, variable: Term) -> None:
        """State that the term which stands for `diff(function, variable)` is the derivative."""
        parts = (regular(function, variable, True), function, derivative(function, variable))
        writer = Writer(self._graph, parts, bound=[variable])
        condition, body, rate = writer.formula(parts[0]), writer.term(parts[1]), writer.term(parts[2])
        x = writer.names[variable.value]
        lines = [
            _indented(f"forall {x} : R, {condition.premise}") + " ->",
            _indented(f"derivable_pt_lim (fun {x} => {body.text}) {x} {rate.argument}."),
        ]
        comment = "A derivative that stands for `diff` above, with its condition."
        nodes = (condition.node, body.node, rate.node)
        self._add(name, comment, writer, lines, "differentiates", "differentiated", nodes)

    def _add(
        self,
        name: str,
        comment: str,
        writer: Writer,
        lines: list[str],
        test: str,
        lemma: str,
        arguments: Sequence[Node],
    ) -> None:
        """Have Coq compute that `test` passes on the arguments, from which `lemma` gives the statement."""
        self._roots += arguments
        number, listed = len(self._checks) + 1, " ".join(map(self._graph.name, arguments))
        self._checks.append(
            f"Lemma checked_{number} : {test} {listed} = true.\nProof. vm_compute. reflexivity. Qed.\n"
            f"Definition claim_{number} {' '.join(writer.binders(anonymous=True))} :=\n"
            f"  {lemma} {listed} checked_{number} {writer.symbols()}.\n"
        )
        name, binders = identifier(name, self._statements), " ".join(writer.binders())
        if binders:
            lines = [_indented(f"forall {binders},"), *lines]
        head = f"(** {comment} *)\n" if comment else ""
        self._statements[name] = "\n".join([f"{head}Theorem {name} :", *lines])

    def statements(self, module: str) -> str:
        """The text of the file of statements. `module` is the name of the file of inferences."""
        theorems = [
            f"{text}\nProof. exact {module}.claim_{number}. Qed.\n"
            for number, text in enumerate(self._statements.values(), 1)
        ]
        return "\n".join([_STATEMENTS_HEAD.format(module=module), *theorems])

    def inferences(self) -> str:
        """The text of the file of inferences."""
        return "\n".join([_CERTIFICATE_HEAD, *self._graph.definitions(self._roots), "", *self._checks])
