"""Reading what follows `by`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from lark import Token, Tree

from deltaphi.proofs.kernel.terms import Term, symbol
from deltaphi.proofs.language.names import Scope
from deltaphi.proofs.language.outline import Citation, Step
from deltaphi.proofs.language.trees import Node

if TYPE_CHECKING:
    from deltaphi.proofs.language.proof_files import Reader


def hinted(reader: "Reader", step: Step, hint: Any, scope: Scope) -> Step:
    """The step with one more item of its `by`."""
    last = hint.children[-1]
    if hint.data == "cases":
        return replace(step, splits=(*step.splits, reader.lowered(reader.builder.formula, last, scope)))
    if hint.data == "witness":
        return replace(step, witnesses=(*step.witnesses, reader.lowered(reader.builder.term, last, scope)))
    if hint.data == "induction":
        variable = symbol(last.value, integer=True)
        if step.obtains or variable not in step.variables:
            raise reader.error(last, f"induction needs a step that begins 'forall {last} in low..high:'")
        if step.induction is not None:
            raise reader.error(hint, "a step has one induction; put the other in a step under it")
        return replace(step, induction=variable)
    citation = _citation(reader, last if hint.data == "summing" else hint, scope, hint.data == "summing")
    return replace(step, citations=(*step.citations, citation))


def _citation(reader: "Reader", tree: Any, scope: Scope, summed: bool) -> Citation:
    name, *arguments = tree.children
    values: list[Term | None] = []
    bindings: dict[str, tuple[str, tuple[Term, ...], Term]] = {}
    for argument in arguments:
        if isinstance(argument, Tree) and argument.data == "binding":
            target, parameters, inner = reader.head(argument.children[0], scope)
            if target in bindings:
                raise reader.error(target, f"{target} is given two values")
            value = reader.lowered(reader.builder.term, argument.children[1], inner)
            bindings[target.value] = (target.value, parameters, value)
        else:
            values.append(
                None if _is_blank(argument) else reader.lowered(reader.builder.term, argument, scope)
            )
    return Citation(name.value, tuple(values), tuple(bindings.values()), summed)


def _is_blank(node: Node) -> bool:
    return isinstance(node, Token) and node == "_"
