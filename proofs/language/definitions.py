"""Checks on `let` and `define` lines, and rewriting a recursion into the form that the kernel accepts."""

from typing import Any

from deltaphi.proofs.kernel.terms import Term, make, number
from deltaphi.proofs.language.formulas import Builder

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def refuse_unused(builder: Builder, left: Any, parameters: tuple[Term, ...], value: Term) -> None:
    """Refuse a definition that ignores a parameter, as `let Phi[t] = w[T]` does.

    That is allowed if the value has no variables, or if the parameter's name begins with `_`.
    """
    for count, parameter in enumerate(parameters):
        name, token = left.children[0], left.children[1].children[count]
        if value.symbols and parameter.value not in value.symbols and not token.startswith("_"):
            cause = f"{name} does not use {token}, so it is the same for every {token}"
            raise builder.error(token, f"{cause}; if that is meant, call the parameter _{token}")


def with_base_first(member: Term, value: Term) -> Term:
    """A recursion that begins `if k <= start`, from one that begins `if k < 1`, `if k >= 1` or the like."""
    if member.value not in value.symbols or value.op != "if" or value.args[0].op not in _MIRRORED:
        return value
    test, yes, no = value.args
    relation, (index, bound) = test.op, test.args
    if index is not member.args[0]:
        relation, index, bound = _MIRRORED[relation], bound, index
    if index is not member.args[0] or not bound.integer:
        return value
    if relation in ("<", ">="):
        bound = number(bound.value - 1) if bound.op == "number" else bound - 1
    return make("if", index <= bound, *((yes, no) if relation[0] == "<" else (no, yes)))
