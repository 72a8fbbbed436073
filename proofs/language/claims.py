"""Reading a claim and its assumptions."""

import re
from collections.abc import Iterable
from contextlib import suppress

from deltaphi.proofs.kernel.statement import Statement
from deltaphi.proofs.kernel.terms import Symbol, Term
from deltaphi.proofs.language.examples import read_example
from deltaphi.proofs.language.formulas import Builder
from deltaphi.proofs.language.names import Names, objection
from deltaphi.proofs.language.outline import Example
from deltaphi.proofs.language.scanner import is_raised, normalise
from deltaphi.proofs.language.source import Source
from deltaphi.proofs.language.syntax import Node, parse
from deltaphi.reference.errors import InputError

_LATEX = re.compile(r"[\\${]")


def parse_claim(claim: str, given: Iterable[str] = (), integers: Iterable[str] = ()) -> Statement:
    """A claim under assumptions. Each item of `integers` is a name, or several with commas between them."""
    texts = enumerate([given] if isinstance(given, str) else given, 1)
    sources = [Source("the claim", claim), *[Source(f"assumption {count}", text) for count, text in texts]]
    names = _declare(integers)
    tree, *trees = _trees(sources, names.integers)
    formula = Builder(sources[0], names).formula(tree, {})
    assumed = [
        Builder(source, names).assumption(tree, {}) for source, tree in zip(sources[1:], trees, strict=True)
    ]
    names.refuse_shadows(formula, *assumed)
    names.refuse_dependents(formula, *assumed)
    return Statement("claim", tuple(assumed), (), formula)


def parse_example(text: str, statement: Statement) -> Example:
    """Values for the symbols of a claim, written as on an `example` line: `T = 2, y[t] = 1/t`."""
    source, names = Source("the example", text), Names()
    for formula in (statement.claim, *statement.given, *statement.trusted):
        names.free |= {known.name: known for known in formula.symbols}
    return read_example(Builder(source, names), {}, 0, len(text), 0)


def parse_formula(text: str, integers: Iterable[str] = ()) -> Term:
    """Something that is true or false, such as `x^2 >= 0`."""
    return parse_claim(text, (), integers).claim


def parse_term(text: str, integers: Iterable[str] = ()) -> Term:
    """Something with a numeric value, such as `x^2`."""
    source, names = Source("the term", text), _declare(integers)
    term = Builder(source, names).term(_trees([source], names.integers)[0], {})
    names.refuse_shadows(term)
    return term


def _trees(sources: list[Source], integers: set[str]) -> list[Node]:
    """The syntax trees of a claim's parts. Beside LaTeX, a part is plain only if it can be read as plain."""
    if not any(_LATEX.search(source.text) for source in sources):
        return [parse(source, 0, len(source.text)) for source in sources]
    from deltaphi.proofs.language.latex.reading import translate

    trees: dict[Source, Node] = {}
    plain: set[Symbol] = set()
    for source in sources:
        source.require_short(0, len(source.text))
        with suppress(InputError):
            tree = parse(source, 0, len(source.text))
            plain |= Builder(source, Names(integers)).build(tree, {}).symbols
            trees[source] = tree
    latex = [source for source in sources if source not in trees]
    for source, tokens in zip(latex, translate(latex, plain, integers), strict=True):
        trees[source] = parse(source, 0, len(source.text), tokens=tokens)
    return [trees[source] for source in sources]


def _declare(integers: Iterable[str]) -> Names:
    names = Names()
    for listed in [integers] if isinstance(integers, str) else integers:
        for written in listed.split(","):
            name = written if any(map(is_raised, written)) else normalise(written.strip())
            if cause := objection(name):
                raise InputError(f"cannot declare {written!r} an integer: {cause}")
            names.integers.add(name)
    return names
