"""What a statement means, and whether a theorem establishes it."""

import unicodedata
from typing import NamedTuple

from deltaphi.proofs.kernel.calculus import defined, expand, presumed
from deltaphi.proofs.kernel.limits import require, spend
from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.rules import Theorem
from deltaphi.proofs.kernel.terms import CONNECTIVES, FUNCTIONS, TRUE, Term, implies, make

# A variable with one of these names would print as something else.
_WORDS = ("if", "then", "else", "forall", "exists", "true", "false")
RESERVED = frozenset(("e", "E", "ln", "min", "max", *FUNCTIONS, *CONNECTIVES, *_WORDS))


class Statement(NamedTuple):
    """The claim is defined and true wherever every assumption is. `trusted` ones are shown as such."""

    name: str
    given: tuple[Term, ...]
    trusted: tuple[Term, ...]
    claim: Term


def is_name(text: str) -> bool:
    """Whether a variable with this name prints as itself and as nothing else."""
    return text.isidentifier() and text == unicodedata.normalize("NFKC", text) and text not in RESERVED


def obligation(claim: Term) -> Term:
    """What must be proved of a claim: that it is defined, and that it is true."""
    return expand(claim) if defined(claim) is TRUE else make("and", defined(claim), expand(claim))


def assumption(given: Term) -> Term:
    """What may be assumed of a given."""
    if given.derives:
        # A point can be in the domain without meeting `defined`, and nothing is known there.
        return implies(defined(given), expand(given))
    return given if presumed(given) is TRUE else make("and", presumed(given), given)


def establish(statement: Statement, theorem: Theorem) -> None:
    """Refuse unless the theorem proves the statement."""
    assumed = (*statement.given, *statement.trusted)
    require(all(term.formula for term in (*assumed, statement.claim)), "a statement is made of formulas")
    spend(sum(8 + len(term.symbols) for term in (*assumed, statement.claim)))
    symbols = statement.claim.symbols.union(*[term.symbols for term in assumed])
    require(len({symbol.name for symbol in symbols}) == len(symbols), "one name stands for two symbols")
    allowed = {normal(assumption(given)) for given in assumed}
    require(theorem.hypotheses <= allowed, "the proof rests on a hypothesis that the statement does not give")
    proves_claim = normal(theorem.conclusion) is normal(obligation(statement.claim))
    require(proves_claim, "the proof's conclusion is not that the claim is defined and true")
