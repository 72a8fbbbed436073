"""The kernel's terms and theorems as expressions of the checker in Coq."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from deltaphi.proofs.certificates.export.coq.graph import Graph, Node
from deltaphi.proofs.certificates.writing import derivation
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import FUNCTIONS, ONE, ZERO, Symbol, Term, bit_length

_HEADS = {
    **{op: f"Op1 {op.title()}" for op in ("neg", "not", *FUNCTIONS)},
    "/": "Op2 Div",
    "^": "Op2 Pow",
    "min": "Op2 Min",
    "max": "Op2 Max",
    "<": "Op2 Less",
    "==": "Op2 Equal",
    "<=": "AtMost",
    "!=": "Unequal",
    "implies": "Implies",
    "if": "If",
    "sum": "Sum",
}
_MIRRORED = {">": "<", ">=": "<="}
_BINDERS = {"forall": "All", "exists": "Exists"}


def flag(value: bool) -> str:
    """A truth value in Coq."""
    return "true" if value else "false"


def rational(value: Fraction) -> str:
    """A value of Coq's type Q. Coq takes seconds to read a long decimal, and none for a hexadecimal."""
    write = hex if bit_length(value) > 32 else str
    return f"(Qmake ({write(value.numerator)}) {write(value.denominator)})"


def operands(term: Term) -> tuple[Term, ...]:
    """The arguments of `+` or `*`, with zeros or ones to make at least two.

    So a sum of one term never passes for a literal, which the kernel's conditions on powers tell apart.
    """
    return (*term.args, *[ZERO if term.op == "+" else ONE] * (2 - len(term.args)))


class Translator:
    """Adds terms and theorems to a graph."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._terms: dict[tuple[Term, tuple[Symbol, ...], int], Node] = {}
        self._theorems: dict[Theorem, Node] = {}

    def term(self, term: Term, parameters: tuple[Symbol, ...] = (), depth: int = 0) -> Node:
        """A term under `depth` binders. The `parameters` become the bound variables beyond those."""
        if term.symbols.isdisjoint(parameters):
            parameters, depth = (), 0
        key = (term, parameters, depth)
        if key not in self._terms:
            self._terms[key] = self._term(term, parameters, depth)
        return self._terms[key]

    def _term(self, term: Term, parameters: tuple[Symbol, ...], depth: int) -> Node:
        graph, op = self.graph, term.op
        args = operands(term) if op in ("+", "*") else term.args
        body = len(args) - 1 if op in ("sum", *_BINDERS) else None
        parts = [
            self.term(arg, parameters, depth + 1 if place == body else depth)
            for place, arg in enumerate(args)
        ]
        match op:
            case "number":
                return graph.node(f"Num {rational(term.value)}")
            case "bound":
                return graph.node(f"Var {flag(term.integer)} {term.value[0]}")
            case "symbol" if term.value in parameters:
                return graph.node(f"Var {flag(term.integer)} {depth + parameters.index(term.value)}")
            case "symbol":
                indices = graph.from_right("cons", [*parts, graph.node("nil")])
                return graph.node(f"Sym {flag(term.integer)} {graph.number_of(term.value)}", indices)
            case "+" | "*":
                return graph.from_left("Op2 Add" if op == "+" else "Op2 Mul", parts)
            case "and":
                return graph.from_right("Op2 And", parts or [graph.node("Top")])
            case "or":
                return graph.from_right("Or", parts or [graph.node("Bottom")])
            case ">" | ">=":
                return graph.node(_HEADS[_MIRRORED[op]], *reversed(parts))
            case "forall" | "exists":
                return graph.node(f"{_BINDERS[op]} {flag(term.value)}", *parts)
        return graph.node(_HEADS[op], *parts)

    def theorem(self, root: Theorem) -> Node:
        """A theorem, with all that it rests on."""
        for theorem in derivation(root):
            if theorem not in self._theorems:
                self._theorems[theorem] = self._inference(theorem)
        return self._theorems[root]

    def _inference(self, theorem: Theorem) -> Node:
        graph, term, proof = self.graph, self.term, self._theorems
        origin: tuple[Any, ...] = theorem.origin
        match origin:
            case "axiom", name:
                return graph.node(f"proved law_{name.replace('-', '_')}")
            case "apply", implication, premise:
                return graph.node("detach", proof[implication], proof[premise])
            case "conjoin", parts:
                return graph.from_right("conjoin", [proof[part] for part in parts] or [graph.node("top")])
            case "conjunct", whole, position:
                rest = proof[whole]
                for _ in range(position):
                    rest = graph.node("latter", rest)
                return rest if position == len(whole.conclusion.args) - 1 else graph.node("former", rest)
            case "generalise", variable, premise:
                head = f"generalise {flag(variable.integer)} {graph.number_of(variable.value)}"
                return graph.node(head, term(theorem.conclusion.args[0]), proof[premise])
            case "instantiate", premise, values:
                table = graph.node("unchanged")
                for pattern, value in dict(values).items():
                    head = f"put {graph.number_of(pattern.value)}"
                    table = graph.node(head, self._body(value, pattern.args), table)
                return graph.node("instantiate", proof[premise], table)
            case "conditional", conditional:
                return graph.node("conditional", *map(term, conditional.args))
            case "arithmetic", goal, summands:
                products = [
                    graph.from_left(
                        "times", [graph.node("multiplier", term(factor)), *map(proof.__getitem__, facts)]
                    )
                    for factor, facts in summands or [(ZERO, ())]
                ]
                return graph.node("arithmetic", term(goal), graph.from_left("plus", products))
            case "induction", variable, start, formula:
                return self._restated(
                    graph.node("induction", term(start), self._body(formula, [variable])), theorem
                )
            case "mean_value", variable, low, high, function:
                found = graph.node("mean_value", term(low), term(high), self._body(function, [variable]))
                return self._restated(found, theorem)
            case "define", member, value, premise:
                head = f"define {flag(member.integer)} {graph.number_of(member.value)} {len(member.args)}"
                return graph.node(head, self._body(value, member.args), proof[premise])
        # Any other rule has the kernel's name, and takes its terms and theorems in the kernel's order.
        rule, *arguments = origin
        return graph.node(
            rule, *[term(part) if isinstance(part, Term) else proof[part] for part in arguments]
        )

    def _body(self, value: Term, variables: Sequence[Term]) -> Node:
        return self.term(value, tuple([variable.value for variable in variables]))

    def _restated(self, found: Node, theorem: Theorem) -> Node:
        """Restate the Coq checker's conclusion in the kernel's form, which later rules expect."""
        return self.graph.node("restate", found, self.term(theorem.conclusion))
