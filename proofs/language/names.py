"""What the names in a claim or a theorem stand for."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from lark import Token

from deltaphi.proofs.kernel.statement import is_name
from deltaphi.proofs.kernel.terms import Symbol, Term, symbol
from deltaphi.proofs.language.derivatives import held_fixed
from deltaphi.proofs.language.notation.glossary import Glossary
from deltaphi.proofs.language.scanner import FUNCTION_NAMES
from deltaphi.proofs.language.source import Source
from deltaphi.proofs.language.spellings import Spellings, kernel_name
from deltaphi.proofs.language.trees import Node, is_rule, position, subtrees
from deltaphi.proofs.language.trees import is_name as is_name_token

EULER = ("e", "E")
# Unicode allows these in a name, though they show as nothing.
_INVISIBLE = re.compile(
    r"[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200c\u200d\ufe00-\ufe0f\U000e0100-\U000e01ef]"
)


@dataclass(eq=False)
class Local:
    """A variable of a quantifier, a sum, an `obtain` line, or a definition (whose `parameter` it is)."""

    variable: Term
    parameter: bool = False
    ends: tuple[Term, ...] = ()  # Those of its range, if it has one.
    summed: bool = False  # It belongs to a sum, a product or the like.


@dataclass(eq=False)
class Macro:
    """A `let` line, with the scope in which it stands."""

    parameters: tuple[Term, ...]
    value: Term
    scope: "Scope"


Scope: TypeAlias = dict[str, Local | Macro]


class Doubt(NamedTuple):
    """A likely slip. It is refused unless `is_meant` holds of the claim and the assumptions."""

    source: Source
    position: int
    cause: str
    is_meant: Callable[[Term, Sequence[Term]], bool]


def objection(name: str) -> str | None:
    """Why a name cannot be a variable's, if it cannot."""
    if name in EULER:
        return f"{name} is Euler's number; give the variable another name"
    if name in FUNCTION_NAMES:
        return f"{name} is a function, and needs its argument in round brackets: {name}(x)"
    if _INVISIBLE.search(name):
        return f"the name {name!a} holds an invisible character; type it again"
    return None if is_name(name) and name != "_" else f"{name!r} cannot be the name of a variable"


@dataclass
class Names:
    """The free and bound names of one claim or theorem, with what the checks for slips need to know."""

    integers: set[str] = field(default_factory=set)
    free: dict[str, Symbol] = field(default_factory=dict)
    suffixes: dict[str, list[str]] = field(default_factory=dict)  # What looks like indices in a free name.
    abbreviated: set[str] = field(default_factory=set)
    bound: dict[str, tuple[Source, Token]] = field(default_factory=dict)
    assumed: list[tuple[Source, int, Term]] = field(default_factory=list)  # Each with where it stands.
    premises: list[Term] = field(default_factory=list)  # Also each body of an `exists`.
    glossary: Glossary = field(default_factory=Glossary)
    spellings: Spellings = field(default_factory=Spellings)
    places: dict[str, tuple[Source, int]] = field(default_factory=dict)  # Where each free name first stands.
    after_a_number: set[str] = field(default_factory=set)  # Such as the xy of `2xy`.
    glued: set[str] = field(default_factory=set)  # Names such as `xi`, met under the variable i.
    unglued: set[str] = field(default_factory=set)  # The names that were met in any other way.
    doubts: list[Doubt] = field(default_factory=list)

    def respell(self, source: Source, node: Node) -> Node:
        """A tree in which each variable has one spelling. A citation's `x =` names another theorem's x."""
        if isinstance(node, Token):
            return self.spellings.respell(source, node) if node.type == "NAME" else node
        foreign, places = set(), []
        for tree in subtrees(node):
            if tree.data == "binding" and is_rule(target := tree.children[0], "member", "call"):
                foreign.add(id(target.children[0]))
            elif tree.data in ("binding", "membership"):
                foreign.add(id(tree.children[0 if tree.data == "binding" else 2]))
            places += [(tree, at) for at, part in enumerate(tree.children) if is_name_token(part)]
        for tree, at in sorted(places, key=lambda place: position(place[0].children[place[1]])):
            token = tree.children[at]
            is_foreign = id(token) in foreign
            tree.children[at] = (
                token.update(value=kernel_name(token))
                if is_foreign
                else self.spellings.respell(source, token)
            )
        return node

    def use(self, source: Source, name: Token, indices: list[Term]) -> Term:
        """A free variable, or a member of a family."""
        known = self.free.get(name)
        if known is None:
            if name in self.abbreviated:
                raise source.error(position(name), f"the 'let' that defines {name} does not reach this line")
            require_name(source, name)
            known = self.free[name.value] = Symbol(name.value, name in self.integers, len(indices))
            self.places[name.value] = (source, position(name))
        if known.arity != len(indices):
            counts = [
                {0: "no index", 1: "1 index"}.get(n, f"{n} indices") for n in (len(indices), known.arity)
            ]
            raise source.error(position(name), f"{name} has {counts[0]} here, but {counts[1]} earlier")
        return symbol(known.name, *indices, integer=known.integer)

    def refuse_shadows(self, *formulas: Term) -> None:
        """Refuse a bound variable that has the name of one that is free in the formulas."""
        free = {known.name for formula in formulas for known in formula.symbols}
        for name, (source, token) in self.bound.items():
            if name in free:
                cause = f"{name} is also a free variable of the statement; give this one another name"
                raise source.error(position(token), cause)

    def refuse_dependents(self, *formulas: Term) -> None:
        """Refuse a derivative that holds a symbol fixed, though an assumption makes it a function."""
        if found := held_fixed([formula for _, _, formula in self.assumed], formulas):
            source, start, _ = self.assumed[found[0]]
            raise source.error(start, found[1])


def require_name(source: Source, name: Token) -> None:
    """Refuse a name that cannot be a variable's."""
    if cause := objection(name.value):
        raise source.error(position(name), cause)
