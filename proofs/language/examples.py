"""Reading an `example` line, such as `T = 2, y[t, i] = 0, y[1, 2] = 1/2`."""

from typing import Any

from lark import Tree

from deltaphi.proofs.kernel.terms import Term, fresh, substitute, symbol
from deltaphi.proofs.language.formulas import Builder
from deltaphi.proofs.language.names import Local, Scope, require_name
from deltaphi.proofs.language.notation.vectors import require_alike
from deltaphi.proofs.language.outline import Assignment, Example
from deltaphi.proofs.language.syntax import parse
from deltaphi.proofs.language.trees import is_name


def read_example(builder: Builder, scope: Scope, start: int, end: int, line: int) -> Example:
    """The example between two positions of the builder's source. It may mention only names already met."""
    tree: Any = builder.names.respell(builder.source, parse(builder.source, start, end, "EXAMPLE"))
    assignments: dict[Term, Assignment] = {}
    for left, right in [node.children for node in tree.children]:
        assignment = _assignment(builder, scope, left, right)
        blank = symbol("_", integer=True)
        shape = substitute(assignment.target, dict.fromkeys(assignment.parameters, blank))
        if shape in assignments:
            raise builder.error(left, f"{assignment.target} is given two values; each case has its own line")
        assignments[shape] = assignment
    ordered = sorted(assignments.values(), key=lambda assignment: len(assignment.parameters))
    return Example(line, " ".join(builder.source.text[start:end].split()), tuple(ordered))


def _assignment(builder: Builder, scope: Scope, left: Any, right: Any) -> Assignment:
    indexed = isinstance(left, Tree) and left.data == "member"
    name, *indices = [left.children[0], *left.children[1].children] if indexed else [left]
    if not is_name(name):
        raise builder.error(left, "expected a variable or a family left of '=', as in T = 2 or y[t] = 0")
    if name in scope:
        raise builder.error(name, f"{name} comes from 'let' or 'obtain', so an example cannot give its value")
    known = dict(builder.names.free)
    inner, parameters = dict(scope), []
    for index in indices:
        if is_name(index) and index not in inner and index not in known:
            require_name(builder.source, index)
            parameters.append(symbol(index.value, integer=True))
            inner[index.value] = Local(parameters[-1], parameter=True)
    target, value = builder.value(left, inner), builder.value(right, inner)
    glossary = builder.names.glossary
    if (dimension := glossary.dimension(target)) is not None:
        require_alike(builder, right, [target, value] if glossary.dimension(value) is not None else [])
        parameters.append(fresh("i", True, target, value))
        inner[parameters[-1].value.name] = Local(parameters[-1])
        target, value = (
            substitute(term, {glossary.coordinate(dimension): parameters[-1]}) for term in (target, value)
        )
    builder.scalar(right, value)
    for node, term in ((left, target), (right, value)):
        if strangers := sorted({one.name for one in term.symbols} - {*known, *inner}):
            listed = ", ".join(sorted(known)) or "none"
            raise builder.error(node, f"{strangers[0]} is not in the statement, whose names are: {listed}")
    if target.integer and value.op == "number" and not value.integer:
        raise builder.error(right, f"{name} is an integer, so it cannot be {value}")
    return Assignment(target, tuple(parameters), value)
