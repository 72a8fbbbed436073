"""What may follow `in`: `1..n`, `[n]`, `{1, ..., n}`, `{0, 1}`, `[0, 1)`, `R` and `Z`."""

from typing import TYPE_CHECKING, Any, NamedTuple

from lark import Token

from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.terms import ONE, Term, equal, make
from deltaphi.proofs.language.names import Scope
from deltaphi.proofs.language.trees import conjuncts, is_name, is_rule

if TYPE_CHECKING:
    from deltaphi.proofs.language.formulas import Builder

INDEX_LETTERS = "ijklmnstKMNT"
INFINITIES = ("inf", "infty", "infinity", "oo")
_INTEGERS, _REALS = ("Z", "integers"), ("R", "reals")
_FORMS = "expected 1..n, [n], {0, 1}, an interval such as [0, 1), R or Z after 'in'"


class Domain(NamedTuple):
    """A set of numbers. An end that is None is not there. `choices` lists the members of a finite set."""

    integer: bool
    low: Term | None = None
    high: Term | None = None
    strict: tuple[bool, bool] = (False, False)
    choices: tuple[Term, ...] = ()

    def conditions(self, member: Term) -> list[Term]:
        """What it takes for a term to lie in the set."""
        if self.choices:
            return [joined("or", [equal(member, choice) for choice in self.choices])]
        ends = zip(((self.low, member), (member, self.high)), self.strict, strict=True)
        bounds = [
            make("<" if strict else "<=", a, b) for (a, b), strict in ends if a is not None and b is not None
        ]
        if self.integer and not member.integer:
            return [equal(make("floor", member), member), *bounds]
        return bounds


def joined(op: str, parts: list[Term]) -> Term:
    """One formula as it is, and any other number under `and` or `or`."""
    return parts[0] if len(parts) == 1 else make(op, *parts)


def declared_integers(assumption: Any) -> list[Token]:
    """The variables that an assumption such as `n in Z` or `k in 1..n` makes integers."""
    stated = [part.children for part in conjuncts(assumption) if is_rule(part, "membership")]
    # Some would write `x in 0..1` for an interval, so that form declares only the usual names of integers.
    return [
        name
        for name, _, domain in stated
        if is_name(name)
        and _is_whole(domain)
        and (name in tuple(INDEX_LETTERS) or not is_rule(domain, "span"))
    ]


def _is_whole(node: Any) -> bool:
    if is_rule(node, "choice"):
        return any(_is_dots(part) or is_rule(part, "span") for part in node.children)
    return is_rule(node, "span", "counting") or (is_name(node) and node in _INTEGERS)


def _is_dots(node: Any) -> bool:
    return isinstance(node, Token) and node.type == "_DOTS"


def read_domain(builder: "Builder", node: Any, scope: Scope) -> Domain:
    """The set that a tree after `in` stands for."""

    def end(part: Any, sign: str, integer: bool = True) -> Term | None:
        signed = is_rule(part, "sign")
        bare = part.children[1] if signed else part
        if isinstance(bare, Token) and (
            bare.type == "INFINITY" or (bare in INFINITIES and bare not in scope)
        ):
            if (part.children[0] if signed else "+") != sign:
                raise builder.error(part, "this infinity is at the wrong end")
            return None
        if integer and isinstance(part, Token) and "." in part:
            raise builder.error(part, "a range holds integers only; write an interval as [0, 1]")
        return builder.integer(part, scope, "the end of a range") if integer else builder.term(part, scope)

    if is_name(node) and node in (*_INTEGERS, *_REALS):
        return Domain(node in _INTEGERS)
    if is_name(node) and node == "N":
        raise builder.error(node, "the natural numbers may begin at 0 or at 1; write Z, and >= 0 or >= 1")
    if is_rule(node, "power") and node.children[0] == "R":
        raise builder.error(
            node, "a vector is declared by an assumption of its own, such as 'x, w[t] in R^d'"
        )
    if not is_rule(node, "span", "counting", "interval", "choice"):
        raise builder.error(node, _FORMS)
    parts = node.children
    if node.data == "span":
        return Domain(True, end(parts[0], "-"), end(parts[1], "+"))
    if node.data == "counting":
        return Domain(True, ONE, end(parts[0], "+"))
    if node.data == "interval":
        strict = (parts[0] == "(", parts[4] == ")")
        return Domain(False, end(parts[1], "-", False), end(parts[3], "+", False), strict)
    if not _is_whole(node):
        choices = tuple(builder.term(part, scope) for part in parts)
        return Domain(all(choice.integer for choice in choices), choices=choices)
    if len(parts) == 1 and is_rule(parts[0], "span"):
        return read_domain(builder, parts[0], scope)
    dots = next((at for at, part in enumerate(parts) if _is_dots(part)), 0)
    if not dots or any(_is_dots(part) or is_rule(part, "span") for part in parts[:dots] + parts[dots + 1 :]):
        raise builder.error(node, "expected a range such as {1, 2, ..., n}")
    runs = [
        [builder.integer(p, scope, "the end of a range") for p in run]
        for run in (parts[:dots], parts[dots + 1 :])
    ]
    if any(
        normal(term - run[0] - count) is not normal(ONE - 1) for run in runs for count, term in enumerate(run)
    ):
        raise builder.error(node, "a range rises in steps of 1; for other steps, multiply its variable")
    return Domain(True, runs[0][0], runs[1][-1] if runs[1] else None)
