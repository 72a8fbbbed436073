"""A proof file once it is parsed: names are resolved, and every `let` is written out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from deltaphi.proofs.kernel.statement import Statement
from deltaphi.proofs.kernel.terms import Term, bind, equal
from deltaphi.proofs.language.notation.glossary import Glossary


@dataclass(frozen=True)
class Given:
    """A `given`, `trust` or `define` line. `text` is the formula as the file writes it."""

    name: str | None
    line: int
    text: str
    formula: Term
    trusted: bool = False
    defines: tuple[Term, Term] | None = None  # The family at its indices, and its value there.


@dataclass(frozen=True)
class Citation:
    """One item after `by`: a given, an earlier step or a theorem.

    `values` are for a fact's leading `forall` variables, in order; None skips one. `bindings` are for a
    theorem's symbols: the symbol's name, the variables that stand for a family's indices, and the value.
    """

    name: str
    values: tuple[Term | None, ...] = ()
    bindings: tuple[tuple[str, tuple[Term, ...], Term], ...] = ()
    summed: bool = False


@dataclass(frozen=True)
class Step:
    """A `step`, `obtain` or `show` line, with the steps indented under it.

    `variables` are those of the formula's leading quantifiers, under the file's names. For `obtain`
    they are the `exists` variables, which later steps may mention. Otherwise they are the `forall` variables
    met on the way in through `forall` and the right of `implies`; inner steps and citations may mention them.
    """

    name: str
    line: int
    text: str
    formula: Term
    variables: tuple[Term, ...] = ()
    obtains: bool = False
    citations: tuple[Citation, ...] = ()
    induction: Term | None = None
    splits: tuple[Term, ...] = ()
    witnesses: tuple[Term, ...] = ()
    steps: tuple["Step", ...] = ()


@dataclass(frozen=True)
class Abbreviation:
    """A `let` line. `value` is a term or a formula in the parameters."""

    line: int
    text: str
    parameters: tuple[Term, ...]
    value: Term


@dataclass(frozen=True)
class Assignment:
    """One `target = value` of an example. The target is a variable, or a family at some indices.

    `parameters` are the indices that stand for every integer: t and i in `y[t, i] = t - i`, and none in
    `y[1, 2] = 1/2` or in `w[T + 1] = 0`. The value may mention them, and the symbols of the statement.
    """

    target: Term
    parameters: tuple[Term, ...]
    value: Term

    @property
    def formula(self) -> Term:
        """The assignment as an equation: `forall integer t: y[t] == 0` for `y[t] = 0`."""
        formula = equal(self.target, self.value)
        for parameter in reversed(self.parameters):
            formula = bind("forall", parameter, formula)
        return formula


@dataclass(frozen=True)
class Example:
    """An `example` line: a case that meets the hypotheses, or part of one.

    Assignments with fewer parameters come first. Where two give one member a value, the first holds.
    """

    line: int
    text: str
    assignments: tuple[Assignment, ...]


@dataclass(frozen=True)
class Find:
    """A `find` line. `unknowns` are all the constants to choose, the `objective` among them.

    The objective is to be least, or else `greatest`. `parameters` are the variables after `in terms of`.
    """

    line: int
    text: str
    unknowns: tuple[Term, ...]
    objective: Term
    greatest: bool = False
    parameters: tuple[Term, ...] = ()


@dataclass(frozen=True)
class Outline:
    """A `theorem` block, or an `erratum` block if it names a `repair`. The last step is `show`."""

    name: str
    path: Path
    line: int
    given: tuple[Given, ...]
    steps: tuple[Step, ...]
    abbreviations: dict[str, Abbreviation] = field(default_factory=dict)
    comment: str = ""  # The comment lines directly above the block.
    repair: str | None = None
    examples: tuple[Example, ...] = ()
    trusts_cases: bool = False  # It has the line `trust cases`.
    find: Find | None = None
    glossary: Glossary = field(default_factory=Glossary, compare=False)  # For `printing.show`.

    @property
    def local_definitions(self) -> tuple[Given, ...]:
        """The definitions that only the proof needs, which the statement leaves out."""
        plain = [given.formula for given in self.given if given.defines is None]
        needed = set(self.steps[-1].formula.symbols).union(*[formula.symbols for formula in plain])
        local = []
        for given in reversed(self.given):
            if given.defines is not None and given.defines[0].value in needed:
                needed |= given.formula.symbols
            elif given.defines is not None:
                local.append(given)
        return tuple(reversed(local))

    @property
    def statement(self) -> Statement:
        """What the block claims."""
        local = self.local_definitions
        stated = [given for given in self.given if given not in local]
        return Statement(
            self.name,
            tuple(given.formula for given in stated if not given.trusted),
            tuple(given.formula for given in stated if given.trusted),
            self.steps[-1].formula,
        )


def named_steps(steps: Sequence[Step], prefix: str = "") -> Iterator[tuple[str, Step]]:
    """Every step with its dotted name, in the order of proving: a step comes after those under it."""
    for step in steps:
        yield from named_steps(step.steps, f"{prefix}{step.name}.")
        yield prefix + step.name, step
