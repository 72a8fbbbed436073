"""The task of a theorem with a `find` line: each of its steps as a statement of its own."""

from collections.abc import Iterator, Mapping, Sequence

from deltaphi.proofs.finding.requirements import gap_of
from deltaphi.proofs.finding.stepwise import single_steps
from deltaphi.proofs.finding.task import Task
from deltaphi.proofs.kernel.calculus import expand
from deltaphi.proofs.kernel.printing import index_range
from deltaphi.proofs.kernel.statement import Statement
from deltaphi.proofs.kernel.terms import Term, bind, body_at, substitute, symbol
from deltaphi.proofs.language.outline import Citation, Find, Step
from deltaphi.proofs.library.shelf import Entry

_INEQUALITIES = ("<", "<=", ">=", ">")


def task_of(entry: Entry, aim: Find) -> Task:
    """The task of a theorem."""
    outline = entry.outline
    given = tuple(given.formula for given in outline.given)
    steps = (*_steps(outline.steps[:-1], given), *_inner_steps(outline.steps[-1], given))
    # A potential may cancel out of `show`, and then only the argument says that it must not fall.
    hints = [Statement("hint", given, (), it) for it in _arguments(entry)] if aim.unknowns[1:] else []
    unknowns = {unknown.value for unknown in aim.unknowns}
    formulas = [expand(step.formula) for step in outline.steps if not step.obtains]
    fixed = [formula for formula in formulas if unknowns.isdisjoint(formula.symbols)]
    singles = single_steps([*map(expand, given), *fixed], [it for it in formulas if it not in fixed])
    return Task(outline.statement, aim, steps, tuple(hints), tuple(singles))


def _steps(steps: Sequence[Step], given: tuple[Term, ...]) -> Iterator[Statement]:
    """Each step, nested or not, as a statement. Earlier steps must hold anyway, so none is assumed."""
    for step in steps:
        yield from _inner_steps(step, given)
        yield Statement(step.name, given, (), step.formula)
        if step.obtains:
            # The later steps need hold only of the value that is obtained, which no search knows.
            hidden = {variable.value for variable in step.variables}
            rest = steps[steps.index(step) + 1 :]
            later = _steps(rest, given)
            yield from (
                it for it in later if all(hidden.isdisjoint(f.symbols) for f in (it.claim, *it.given))
            )
            return


def _inner_steps(step: Step, given: tuple[Term, ...]) -> Iterator[Statement]:
    """The steps under a step, where its `forall` variables are fixed and its premises are assumed."""
    formula, waiting, premises = step.formula, [] if step.obtains else list(step.variables), []
    while formula.op == "implies" or (formula.op == "forall" and waiting):
        if formula.op == "forall":
            formula = body_at(formula, waiting.pop(0))
        else:
            premises.append(formula.args[0])
            formula = formula.args[1]
    if step.induction is not None:
        premises += [substitute(premise, {step.induction: step.induction + 1}) for premise in premises]
    return _steps(step.steps, (*given, *premises))


def _arguments(entry: Entry) -> Iterator[Term]:
    """For an inequality proved from a summed step or a cited theorem: that its gap is at least that one's.

    A `show` with no hint is taken to be `by summing amortised`.
    """
    earlier = {step.name: step for step in entry.outline.steps}
    for step in entry.outline.steps:
        citations = step.citations
        if step.name == "show" and not citations:
            citations = (Citation("amortised", summed=True),)
        for citation in citations if step.formula.op in _INEQUALITIES else ():
            if (room := _room(citation, earlier, entry.cited)) is not None:
                yield gap_of(step.formula) >= room


def _room(citation: Citation, steps: Mapping[str, Step], theorems: Mapping[str, Entry]) -> Term | None:
    if citation.summed and (step := steps.get(citation.name)) and len(step.variables) == 1:
        ranged = index_range(step.formula, step.variables[0]) if step.formula.op == "forall" else None
        if ranged and ranged[2].op in _INEQUALITIES:
            return bind("sum", step.variables[0], *ranged[:2], gap_of(ranged[2]))
    elif citation.name in theorems:
        claim = theorems[citation.name].outline.statement.claim
        known = {it.name: it for it in claim.symbols}
        bound = {
            symbol(name, *indices, integer=known[name].integer): value
            for name, indices, value in citation.bindings
            if name in known
        }
        if claim.op in _INEQUALITIES and len(bound) == len(known):
            return gap_of(substitute(claim, bound))
    return None
