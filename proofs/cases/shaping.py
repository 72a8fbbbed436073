"""Formulas that give every member of an indexed family a value, such as `y[t] = 1/t`.

They come from an `example` line, from a list of simple guesses, or from a recurrence among the hypotheses.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from typing import TypeAlias

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.calculus import defined
from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.normal import constant, polynomial
from deltaphi.proofs.kernel.printing import index_range
from deltaphi.proofs.kernel.terms import (
    ONE,
    TRUE,
    ZERO,
    Symbol,
    Term,
    bind,
    equal,
    fresh,
    make,
    rebuild,
    substitute,
    subterms,
    symbol,
    unbind,
)
from deltaphi.proofs.language.outline import Example
from deltaphi.proofs.refuter.families import Families
from deltaphi.proofs.refuter.landmarks import roots
from deltaphi.proofs.refuter.problem import Candidate, as_closed, conjuncts

Formulas: TypeAlias = tuple[tuple[Term, Term], ...]
"""Pairs such as (`y[t]`, `1/t`), which are put in one after the other."""


def with_formulas(term: Term, formulas: Formulas) -> Term:
    """The term with each formula in place of its symbol."""
    for target, value in formulas:
        term = substitute(term, {target: value})
    return term


def of_example(example: Example, scope: Term) -> tuple[list[Term], Formulas]:
    """What an example says: equations for single values, and formulas for families. Raises `Rejected`."""
    general_ones = {assignment.target.value for assignment in example.assignments if assignment.parameters}
    equations = [each.formula for each in example.assignments if each.target.value not in general_ones]
    table: dict[Symbol, tuple[Term, Term]] = {}
    for assignment in reversed([each for each in example.assignments if each.target.value in general_ones]):
        family = assignment.target.value
        general = _general(family, scope)
        value, tests = assignment.value, []
        for index, place in zip(assignment.target.args, general.args, strict=True):
            if index in assignment.parameters and index.value in value.symbols:
                value = replaced(value, index, place)
            tests += [] if index in assignment.parameters else [equal(place, index)]
        otherwise = table.get(family, (general, general))[1]
        table[family] = general, make("if", make("and", *tests), value, otherwise) if tests else value
    uses = {family: sorted(value.symbols & table.keys() - {family}) for family, (_, value) in table.items()}
    try:
        order = [*TopologicalSorter(uses).static_order()]
    except CycleError as error:
        raise Rejected("its values depend on each other in a circle") from error
    return equations, tuple(table[family] for family in reversed(order))


def _general(family: Symbol, scope: Term) -> Term:
    """The family at indices that occur nowhere else. They are integers if the statement's are."""
    members = [node for node in subterms(scope) if node.op == "symbol" and node.value == family]
    taken = {known.name for known in scope.symbols}
    names = [name for name in (*"ijlrsuvxyz", *[f"i{k}" for k in range(len(taken) + 9)]) if name not in taken]
    indices = [
        symbol(names[place], integer=all(member.args[place].integer for member in members))
        for place in range(family.arity)
    ]
    return symbol(family.name, *indices, integer=family.integer)


def replaced(term: Term, variable: Term, other: Term) -> Term:
    """The term with another in place of one variable or member. A real may replace an integer."""
    if term is variable or variable.value not in term.symbols:
        return other if term is variable else term
    return rebuild(term, tuple([replaced(argument, variable, other) for argument in term.args]))


def filled_in(term: Term, values: Candidate, kept: frozenset[Symbol] = frozenset()) -> Term:
    """The term with the values in place of all its symbols but the kept ones. What has no value is 0."""
    table = {_general(known, term): ZERO for known in sorted(term.symbols - kept)}
    targets = {target.value.name: target for target in table}
    for name, value in values.items():
        family, _, indices = name.removesuffix("]").partition("[")
        value = as_closed(value)
        if (target := targets.get(family)) is not None and value is not ZERO:
            places = zip(target.args, indices.split(", "), strict=False)
            tests = [equal(place, Fraction(index)) for place, index in places]
            table[target] = make("if", make("and", *tests), value, table[target]) if tests else value
    return substitute(term, table)


def _is_open(formula: Term) -> bool:
    """Whether the formula has a quantifier with no range."""
    if formula.op in ("forall", "exists"):
        variable, body = unbind(formula)
        return index_range(formula, variable) is None or _is_open(body)
    return formula.op != "sum" and any(map(_is_open, formula.args))


def templates(families: Families) -> list[list[tuple[Term, Term]]]:
    """Formulas to try for each family in a hypothesis about every index or, if there is none, for all.

    The last ones have constants for the search to choose, whose names begin with `_`.
    """
    scope = make("and", *families.given, *families.defining)
    tied = [part for part in conjuncts(make("and", *families.given)) if _is_open(part)]
    tied += [definition for definition in families.defining if defined(definition) is not TRUE]
    options = []
    for family in sorted(make("and", *tied or [scope]).symbols - families.definitions.keys()):
        if family.arity and not family.name.startswith("_"):
            general = _general(family, scope)
            index = general.args[0]
            base, scale, rate = (symbol(f"_{family.name}_{k}", integer=family.integer) for k in range(3))
            guesses = [ZERO, ONE, base, base + scale * index, base + scale * rate**index, index**2 / 2]
            guesses = guesses if tied else guesses[:2]
            options.append([(general, guess) for guess in guesses if guess.integer or not family.integer])
    return options


def witnessed(given: Sequence[Term]) -> list[Term]:
    """The hypotheses, with a new variable for each one that is an `exists` without a range."""
    parts = list(given)
    for place, part in enumerate(parts):
        while part.op == "exists" and _is_open(part):
            parts[place] = part = unbind(part, *parts)[1]
    return parts


def recursions(given: Sequence[Term]) -> Iterator[list[Term]]:
    """The hypotheses, with each recurrence that has a start and no end made a definition, in up to two ways.

    `forall integer t: t >= 1 implies x[t + 1] == x[t]/2` becomes
    `x[t] == if t <= 1 then _x[t] else x[t - 1]/2`, which implies it. An implicit recurrence, such as
    `x[t + 1]^2 - x[t + 1] == x[t]^2`, is solved for its latest member. That is a guess, so it stays
    to be proved.
    """
    parts = [law for part in conjuncts(make("and", *given)) for law in _apart(part)]
    options = {part: found for part in parts if _is_open(part) and (found := list(_recursions(part)))}
    for root in range(min(2, max(map(len, options.values()), default=0))):
        made = {part: found[root % len(found)] for part, found in options.items()}
        kept = [part for part in parts if part not in made or not made[part][1]]
        yield [*[definition for definition, _ in made.values()], *kept]


def _apart(law: Term) -> list[Term]:
    """`forall integer t: P implies A and B` as one law for A and one for B."""
    if law.op == "forall" and _is_open(law):
        variable, body = unbind(law)
        return [bind("forall", variable, part) for part in _apart(body)]
    if law.op == "implies":
        return [make("implies", law.args[0], part) for part in _apart(law.args[1])]
    return [part for inner in law.args for part in _apart(inner)] if law.op == "and" else [law]


def _recursions(hypothesis: Term) -> Iterator[tuple[Term, bool]]:
    """Definitions that may meet a hypothesis, each with whether it certainly does."""
    body, variables, guards = hypothesis, list[Term](), list[Term]()
    while body.op in ("forall", "implies"):
        if body.op == "forall":
            variable, body = unbind(body, hypothesis, *variables)
            variables.append(variable)
        else:
            guards, body = [*guards, *conjuncts(body.args[0])], body.args[1]
    if body.op != "==" or not variables or defined(make("and", *guards)) is not TRUE:
        return
    time = variables[0]
    start = next((low for guard in guards if (low := _least(guard, time)) is not None), None)
    members = [node for node in subterms(body) if node.op == "symbol" and node.args and not node.loose]
    shifts = {
        member: shift
        for member in dict.fromkeys([body.args[0], *members])
        if member in members and list(member.args[1:]) == variables[1:]
        if (shift := constant(polynomial(member.args[0] - time))) is not None
    }
    if start is None or not shifts:
        return
    # A member alone on the left is what the equation gives, unless a later one of its family is on the right.
    rivals = [one for one in shifts if body.args[0] not in shifts or one.value == body.args[0].value]
    member = max(rivals, key=shifts.__getitem__)
    values, is_explicit = _solved(body, member)
    free = symbol(f"_{member.value.name}", *variables, integer=member.integer)
    for value in values:
        with suppress(Rejected):
            earlier = substitute(value, {time: time - shifts[member]})
            pieces = make("if", time <= start + (shifts[member] - 1), free, earlier)
            yield rules.definition(rebuild(member, tuple(variables)), pieces), is_explicit


def _solved(equation: Term, member: Term) -> tuple[Sequence[Term], bool]:
    """Values of a member that may meet an equation, and whether the equation states its value outright."""
    for side, value in (equation.args, equation.args[::-1]):
        if side is member and member not in subterms(value):
            return [value], True
    unknown = fresh("x", False, equation)
    return roots(replaced(equation.args[0] - equation.args[1], member, unknown), unknown), False


def _least(guard: Term, variable: Term) -> Term | None:
    """The least value of an integer variable, if the guard is a lower bound on it."""
    if guard.op not in ("<", "<=", ">", ">="):
        return None
    low, high = guard.args if guard.op in ("<", "<=") else guard.args[::-1]
    return low + int(guard.op in ("<", ">")) if high is variable and low.integer else None
