"""The problem that `find` solves: the unknowns, and the statements that they must make true.

The objective is the unknown to make least or greatest, and the other unknowns are helpers. The parameters are
the variables on which their values may depend.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple, TypeAlias

from deltaphi.proofs.kernel.statement import Statement
from deltaphi.proofs.kernel.terms import Symbol, Term, equal, substitute
from deltaphi.proofs.language.outline import Find
from deltaphi.proofs.prover.budget import Budget
from deltaphi.proofs.refuter.families import Families, has_families
from deltaphi.proofs.refuter.problem import conjuncts

Values: TypeAlias = dict[Term, Term]
"""A term for each unknown, in the parameters alone."""


class Demand(NamedTuple):
    """A statement without families that must hold. If it is one size of another, `source` is that other."""

    given: tuple[Term, ...]
    claim: Term
    source: Families | None = None
    sizes: tuple[tuple[str, int], ...] = ()
    is_hint: bool = False


@dataclass(frozen=True)
class Task:
    """Values are sought that make the `statement` and all the `steps` true.

    The `hints` need not hold, but values that meet them are likelier to be proved. The same goes for the
    `single_steps`, which are steps from any state (see `stepwise.py`).
    """

    statement: Statement
    aim: Find
    steps: tuple[Statement, ...] = ()
    hints: tuple[Statement, ...] = ()
    single_steps: tuple[Statement, ...] = ()

    @property
    def sign(self) -> int:
        """1 if a greater objective is a worse one, and -1 if it is a better one."""
        return -1 if self.aim.greatest else 1

    @cached_property
    def constants(self) -> frozenset[Symbol]:
        """The unknowns and the parameters."""
        return frozenset(term.value for term in (*self.aim.unknowns, *self.aim.parameters))

    @cached_property
    def assumed(self) -> tuple[Term, ...]:
        """The hypotheses about the parameters alone."""
        parameters = {parameter.value for parameter in self.aim.parameters}
        return tuple(part for part in _hypotheses(self.statement) if part.symbols <= parameters)

    @cached_property
    def limits(self) -> tuple[Term, ...]:
        """The hypotheses about unknowns and parameters alone, which the values must meet."""
        parts = _hypotheses(self.statement)
        return tuple(part for part in parts if part.symbols <= self.constants and part not in self.assumed)

    @cached_property
    def domain(self) -> tuple[Term, ...]:
        """The other hypotheses, if they have no families. Values count only if some case meets these."""
        parts = [part for part in _hypotheses(self.statement) if not part.symbols <= self.constants]
        return () if has_families(self.statement) else tuple(parts)

    def with_values(self, values: Mapping[Term, Term]) -> Statement:
        """The statement with the values put in, and without the limits, which must be proved apart."""
        kept = [part for part in _hypotheses(self.statement) if part not in self.limits]
        given = tuple(substitute(part, values) for part in kept)
        return Statement(self.statement.name, given, (), substitute(self.statement.claim, values))

    def demands(self, sizes: int, budget: Budget) -> list[Demand]:
        """The statement, and the steps and hints that mention an unknown, as demands.

        One that has families is written out at up to `sizes` choices of its sizes.
        """
        unknowns = {unknown.value for unknown in self.aim.unknowns}
        found: list[Demand] = []
        hints = (*self.single_steps, *self.hints)
        for statement in (*hints, *self.steps, self.statement):
            given = tuple(part for part in _hypotheses(statement) if not part.symbols <= self.constants)
            if statement is not self.statement and all(
                unknowns.isdisjoint(formula.symbols) for formula in (statement.claim, *given)
            ):
                continue
            own = [Demand(given, statement.claim)]
            if has_families(statement):
                own = list(islice(self._instances(Statement("", given, (), statement.claim), budget), sizes))
            found += [demand._replace(is_hint=statement in hints) for demand in own]
        return found

    def _instances(self, statement: Statement, budget: Budget) -> Iterator[Demand]:
        families = Families(statement)
        for instance, sizes in families.instances(budget):
            if instance.claim.symbols and not any(it.value.name in sizes for it in self.aim.unknowns):
                fixed = [
                    equal(it, sizes[it.value.name]) for it in self.aim.parameters if it.value.name in sizes
                ]
                given = (*fixed, *[part for whole in instance.given for part in conjuncts(whole)])
                yield Demand(given, instance.claim, families, tuple(sizes.items()))


def _hypotheses(statement: Statement) -> list[Term]:
    return [part for whole in (*statement.given, *statement.trusted) for part in conjuncts(whole)]
