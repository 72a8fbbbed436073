"""What a step may use: the hypotheses, the local assumptions and the steps before it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import Term, body_at
from deltaphi.proofs.prover import logic
from deltaphi.proofs.prover.core.search import Fact


@dataclass
class Scope:
    """The facts, names and variables that are available to a step.

    `ambient` facts are tried first for every step: the hypotheses without quantifiers, and local assumptions.
    `remote` facts are the fallback: the quantified hypotheses, and earlier steps. `named` holds what a step
    can cite, and `obtained` pairs each `exists` with the variable that names its witness.
    """

    named: dict[str, Theorem | None] = field(default_factory=dict)  # None for a step that failed.
    ambient: list[Fact] = field(default_factory=list)
    remote: list[Fact] = field(default_factory=list)
    assumptions: list[Term] = field(default_factory=list)
    variables: list[Term] = field(default_factory=list)  # Those that the steps around have fixed.
    obtained: list[tuple[Theorem, Term]] = field(default_factory=list)

    def inner(self) -> Scope:
        """A scope for the steps under a step."""
        copies = self.named.copy(), self.ambient.copy(), self.remote.copy(), self.assumptions.copy()
        return Scope(*copies, self.variables.copy())

    def assuming(self, formula: Term, theorem: Theorem | None = None) -> Scope:
        """An inner scope where a formula holds: by the theorem if there is one, and else as a hypothesis."""
        inner = self.inner()
        facts = map(Fact.of, logic.parts(theorem or rules.assume(formula)))
        return replace(inner, ambient=[*facts, *inner.ambient], assumptions=[*inner.assumptions, formula])

    def obtain(self, name: str, existence: Theorem, variables: tuple[Term, ...]) -> None:
        """From `exists x: A`, fix x as a variable and add A to the scope as a fact called `name`."""
        for variable in variables:
            self.variables.append(variable)
            self.obtained.append((existence, variable))
            body = body_at(existence.conclusion, variable)
            self.assumptions.append(body)
            # The cut passes on the hypotheses of the `exists`, which tell whether it was proved.
            existence = rules.cut(existence, rules.assume(body))
            if _beyond_range(body) is not body:
                self.ambient.append(Fact.of(rules.conjunct(existence, 0), 1))
                existence = rules.conjunct(existence, 1)
        self.named[name] = existence
        self.remote.append(Fact.of(existence, 1))

    def release(self, theorem: Theorem) -> Theorem:
        """Remove a theorem's hypotheses about obtained variables, which its conclusion must not mention."""
        for existence, variable in reversed(self.obtained):
            if normal(body_at(existence.conclusion, variable)) in theorem.hypotheses:
                theorem = logic.choose(existence, variable, theorem)
        return theorem

    def hides(self, formula: Term) -> bool:
        """Whether a formula mentions a variable that was obtained here, and so cannot leave the scope."""
        return any(variable.value in formula.symbols for _, variable in self.obtained)


def _beyond_range(body: Term) -> Term:
    return body.args[1] if body.op == "and" and len(body.args) == 2 else body
