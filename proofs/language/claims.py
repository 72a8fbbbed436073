"""Reading a claim and its assumptions."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from lark import Token

from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.statement import Statement
from deltaphi.proofs.kernel.terms import TRUE, Term
from deltaphi.proofs.language.examples import read_example
from deltaphi.proofs.language.formulas import Builder
from deltaphi.proofs.language.lists import refuse_side_condition
from deltaphi.proofs.language.names import Names, Scope, objection
from deltaphi.proofs.language.notation.declarations import Assumption, Declarations
from deltaphi.proofs.language.notation.glossary import Glossary
from deltaphi.proofs.language.outline import Example
from deltaphi.proofs.language.printing import show
from deltaphi.proofs.language.scanner import is_raised, spelling
from deltaphi.proofs.language.slips import refuse_flattened, refuse_slips
from deltaphi.proofs.language.source import Source
from deltaphi.proofs.language.spellings import kernel_name, stem_and_suffix
from deltaphi.proofs.language.syntax import parse
from deltaphi.proofs.language.trees import Node, conjuncts, index_names, is_rule, names_in
from deltaphi.reference.errors import InputError

_LATEX = re.compile(r"[\\${]")


@dataclass(frozen=True)
class Reading:
    """A claim's statement, and what is needed to show it in the notation that it was written in."""

    statement: Statement
    glossary: Glossary = field(default_factory=Glossary)
    assumptions: tuple[Assumption, ...] = ()

    def texts(self) -> list[str]:
        """The claim as it was understood, and then each assumption of the statement."""
        formulas = (self.statement.claim, *self.statement.given)
        shown = [show(formulas[0], *formulas, glossary=self.glossary)]
        for one in self.assumptions or map(Assumption, self.statement.given):
            text = show(one.formula, *formulas, glossary=self.glossary)
            rest = [f"({text})"] if one.formula is not TRUE else []
            shown.append(" and ".join(one.words + rest) if one.words else text)
        return shown


def parse_claim(
    claim: str, given: Iterable[str] = (), integers: Iterable[str] = (), *, spare_integers: bool = False
) -> Statement:
    """A claim under assumptions. Each item of `integers` is a name, or several with commas between them.

    An integer that the text does not mention is refused, unless `spare_integers` allows it.
    """
    return read_claim(claim, given, integers, spare_integers=spare_integers).statement


def read_claim(
    claim: str, given: Iterable[str] = (), integers: Iterable[str] = (), *, spare_integers: bool = False
) -> Reading:
    """As `parse_claim`, for a caller that also shows the claim."""
    texts = enumerate(_texts(given, "the assumptions"), 1)
    sources = [_source("the claim", claim), *[Source(f"assumption {count}", text) for count, text in texts]]
    names, trees = _read(sources, integers)
    (_, tree), *parts = zip(sources, trees, strict=True)
    refuse_side_condition(sources[0], tree)
    listed = set(names.integers)
    declarations = Declarations(names, set().union(*map(names_in, trees)), set())
    names.integers |= {name.value for source, part in parts for name in declarations.note(source, part)}
    formula = declarations.lowered(Builder(sources[0], names).formula(tree, {}), {})
    assumptions = []
    for source, part in parts:
        one = declarations.assumed(Builder(source, names), part, {})
        if one.parts or one.words or not is_rule(conjuncts(part)[0], "membership"):
            assumptions.append(one)
    try:
        assumed = declarations.completed(assumptions)
    except Rejected as error:
        raise InputError(f"the assumptions on the functions are too large: {error}") from None
    names.refuse_shadows(formula, *assumed)
    names.refuse_dependents(formula, *assumed)
    if not spare_integers and (spare := sorted(listed - {*names.free, *names.bound})):
        for name, (source, at) in names.places.items():
            if (pieces := stem_and_suffix(name))[1] == spare[0]:
                raise source.error(
                    at,
                    f"{name} is one name, and does not vary with {spare[0]}; write {pieces[0]}[{spare[0]}]",
                )
        known = ", ".join(sorted(names.free)) or "none"
        raise InputError(
            f"{spare[0]} is declared an integer, but is not in the claim, whose names are: {known}"
        )
    refuse_slips(names, formula, assumed)
    return Reading(Statement("claim", tuple(assumed), (), formula), names.glossary, tuple(assumptions))


def parse_example(text: str, statement: Statement, glossary: Glossary | None = None) -> Example:
    """Values for the symbols of a claim, written as on an `example` line: `T = 2, y[t] = 1/t`."""
    source, names = _source("the example", text), Names(glossary=glossary or Glossary())
    for formula in (statement.claim, *statement.given, *statement.trusted):
        names.free |= {known.name: known for known in formula.symbols}
    for name in sorted(names.free):
        names.spellings.adopt(name)
    return read_example(Builder(source, names), {}, 0, len(text), 0)


def parse_formula(text: str, integers: Iterable[str] = ()) -> Term:
    """Something that is true or false, such as `x^2 >= 0`."""
    return _alone(_source("the claim", text), integers, Builder.formula)


def parse_term(text: str, integers: Iterable[str] = ()) -> Term:
    """Something with a numeric value, such as `x^2`."""
    return _alone(_source("the term", text), integers, Builder.term)


def parse_to_show(text: str, integers: Iterable[str] = ()) -> Term:
    """A term or a formula that is only to be printed. Whatever stands in an index is an integer."""
    return _alone(_source("the formula", text), integers, Builder.build, guess_integers=True)


def _alone(
    source: Source,
    integers: Iterable[str],
    build: Callable[[Builder, Node, Scope], Term],
    guess_integers: bool = False,
) -> Term:
    """A text that is no statement, and so is not searched for the slips of one."""
    names, [tree] = _read([source], integers)
    names.integers |= index_names(tree) if guess_integers else set()
    builder = Builder(source, names)
    builder.stating = False
    term = build(builder, tree, {})
    names.refuse_shadows(term)
    return term


def _source(name: str, text: object) -> Source:
    if not isinstance(text, str):
        raise InputError(f"{name} must be text, not {type(text).__name__}")
    return Source(name, text)


def _texts(texts: object, what: str) -> list[str]:
    listed = list(texts) if isinstance(texts, Iterable) and not isinstance(texts, str | bytes) else [texts]
    return [_source(f"each of {what}", text).text for text in listed]


def _read(sources: list[Source], integers: Iterable[str]) -> tuple[Names, list[Node]]:
    """The syntax trees of a claim's parts, in which each variable has one spelling."""
    declared = [_integer(name) for listed in _texts(integers, "the integers") for name in listed.split(",")]
    for source in sources:
        source.require_short(0, len(source.text))
    if any(_LATEX.search(source.text) for source in sources):
        from deltaphi.proofs.language.latex.mixing import mixed_trees

        trees = mixed_trees(sources, declared)
    else:
        for source in sources:
            refuse_flattened(source, 0, len(source.text), plain=True)
        trees = [parse(source, 0, len(source.text)) for source in sources]
    names = Names()
    trees = [names.respell(source, tree) for source, tree in zip(sources, trees, strict=True)]
    for name in declared:
        names.integers.add(
            names.spellings.respell(Source("the integers", name), Token("NAME", name, 0)).value
        )
    return names, trees


def _integer(written: str) -> str:
    name = written if any(map(is_raised, written)) else spelling(written.strip())
    if cause := objection(kernel_name(name)):
        raise InputError(f"cannot declare {written!r} an integer: {cause}")
    return name
