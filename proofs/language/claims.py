"""Reading a claim and its assumptions."""

from collections.abc import Iterable

from deltaphi.proofs.kernel.statement import Statement
from deltaphi.proofs.kernel.terms import Term
from deltaphi.proofs.language.formulas import Builder
from deltaphi.proofs.language.names import Names, objection
from deltaphi.proofs.language.scanner import is_raised, normalise
from deltaphi.proofs.language.source import Source
from deltaphi.proofs.language.syntax import Node, parse
from deltaphi.reference.errors import InputError


def parse_claim(claim: str, given: Iterable[str] = (), integers: Iterable[str] = ()) -> Statement:
    """A claim under assumptions. Each item of `integers` is a name, or several with commas between them."""
    names = _declare(integers)
    builder, tree = _read("the claim", claim, names)
    formula = builder.formula(tree, {})
    assumed = []
    for count, text in enumerate([given] if isinstance(given, str) else given, 1):
        builder, tree = _read(f"assumption {count}", text, names)
        assumed.append(builder.assumption(tree, {}))
    names.refuse_shadows(formula, *assumed)
    return Statement("claim", tuple(assumed), (), formula)


def parse_formula(text: str, integers: Iterable[str] = ()) -> Term:
    """Something that is true or false, such as `x^2 >= 0`."""
    return parse_claim(text, (), integers).claim


def parse_term(text: str, integers: Iterable[str] = ()) -> Term:
    """Something with a numeric value, such as `x^2`."""
    builder, tree = _read("the term", text, _declare(integers))
    term = builder.term(tree, {})
    builder.names.refuse_shadows(term)
    return term


def _read(title: str, text: str, names: Names) -> tuple[Builder, Node]:
    source = Source(title, text)
    return Builder(source, names), parse(source, 0, len(text))


def _declare(integers: Iterable[str]) -> Names:
    names = Names()
    for listed in [integers] if isinstance(integers, str) else integers:
        for written in listed.split(","):
            name = written if any(map(is_raised, written)) else normalise(written.strip())
            if cause := objection(name):
                raise InputError(f"cannot declare {written!r} an integer: {cause}")
            names.integers.add(name)
    return names
