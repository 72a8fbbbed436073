"""Assumptions that say what a name is: `u, w[t] in R^d`, `f is convex`, `p is a permutation of 1..n`.

They hold for the whole statement, so `Declarations.note` sees every assumption before any formula is built.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from lark import Token, Tree

from deltaphi.proofs.kernel.terms import TRUE, Term, number, symbol
from deltaphi.proofs.language.domains import declared_integers, joined
from deltaphi.proofs.language.heads import Head
from deltaphi.proofs.language.lists import QUALITY_CALLS
from deltaphi.proofs.language.names import Local, Names, Scope, require_name
from deltaphi.proofs.language.notation.glossary import Function, Vector
from deltaphi.proofs.language.notation.interpolation import CURVATURES, Interpolation, Quality
from deltaphi.proofs.language.notation.points import Points
from deltaphi.proofs.language.slips import is_plain_from
from deltaphi.proofs.language.source import Source
from deltaphi.proofs.language.trees import conjuncts, is_name, is_rule, position

if TYPE_CHECKING:
    from deltaphi.proofs.language.formulas import Builder

_MOST_SHAPES = 12


def described(parts: Sequence[Any], lets: set[str]) -> Iterator[tuple[Any, Any, str, Any]]:
    """For each conjunct: itself, and the subject, word and constant if it states a quality. Else no word."""
    subject = None
    for part in parts:
        if is_rule(part, "call") and part.children[0] in QUALITY_CALLS and part.children[0] not in lets:
            subject, *constant = part.children[1].children
            yield part, subject, QUALITY_CALLS[part.children[0]], constant
        elif is_rule(part, "described", "quality"):
            subject, quality = (
                (part.children[0], part.children[2]) if part.data == "described" else (subject, part)
            )
            is_quality = quality.data == "quality" and subject is not None
            yield part, subject, quality.children[-1].value if is_quality else "", quality.children[:-1]
        else:
            subject = None
            yield part, None, "", []


def subject_of(node: Any) -> tuple[Any, list[Any]]:
    """The name and the indices of `f` or `f[t]`."""
    return (node.children[0], node.children[1].children) if is_rule(node, "member") else (node, [])


def _is_space(part: Any) -> bool:
    domain = part.children[2] if is_rule(part, "membership") else None
    return domain is not None and is_rule(domain, "power") and domain.children[0] == "R"


def _opened(part: Any) -> tuple[Any, list[Any]]:
    """The head and the conjuncts of `forall ...: A and B`. Any other formula has no head."""
    if is_rule(part, "quantified") and part.children[0] == "forall":
        return part.children[1], conjuncts(part.children[2])
    return None, [part]


def _stated(assumption: Any) -> list[Any]:
    return [inner for part in conjuncts(assumption) for inner in _opened(part)[1]]


def function_names(assumption: Any) -> set[str]:
    """The names that an assumption declares functions or permutations."""
    parts = _stated(assumption)
    subjects = [subject_of(subject)[0] for _, subject, _, _ in described(parts, set())]
    return {name.value for name in (*subjects, *map(_permuted, parts)) if is_name(name)}


def vector_names(assumption: Any) -> set[str]:
    """The names that an assumption declares vectors."""
    parts = _stated(assumption)
    return {str(subject_of(part.children[0])[0]) for part in parts if _is_space(part)}


def _permuted(part: Any) -> Any:
    if is_rule(part, "call") and part.children[0] == "permutation":
        return subject_of(part.children[1].children[0])[0]
    is_permutation = is_rule(part, "described") and is_rule(part.children[2], "permutation")
    return subject_of(part.children[0])[0] if is_permutation else None


@dataclass
class Assumption:
    """An assumption as it is read. Its qualities become formulas only when all of their points are known.

    `formula` is what it says beside its declarations, `sizes` say that its dimensions are positive, and
    `words` are its declarations as text.
    """

    formula: Term = TRUE
    sizes: list[Term] = field(default_factory=list)
    qualities: list[Quality] = field(default_factory=list)
    words: list[str] = field(default_factory=list)

    @property
    def parts(self) -> list[Term]:
        """Its formulas, but for the qualities."""
        sizes = list(dict.fromkeys(self.sizes))
        return sizes if self.formula is TRUE else [*sizes, self.formula]


class Declarations:
    """The vectors, functions and permutations that the assumptions of one claim or theorem declare.

    `words` holds every word of its text, which new names must avoid, and `lets` its `let` names.
    """

    def __init__(self, names: Names, words: set[str], lets: set[str]) -> None:
        self.names, self.glossary, self.lets = names, names.glossary, lets
        self.points = Points(self.glossary, words)
        self.qualities: dict[str, list[tuple[Source, Quality]]] = {}

    def note(self, source: Source, assumption: Any) -> list[Token]:
        """Record the vectors and functions that an assumption declares, and return the names it makes
        integers.
        """
        integers = declared_integers(assumption)
        parts = _stated(assumption)
        for part, subject, word, _ in described(parts, self.lets):
            if is_name(name := _permuted(part)) and (part.data != "call" or "permutation" not in self.lets):
                self.glossary.permutations.add(name.value)
                integers.append(name)
            elif word:
                name, indices = self._subject(source, subject)
                self._declare(source, name, self.glossary.functions, Function(len(indices)))
            elif _is_space(part):
                size = part.children[2].children[1]
                size = size.children[0] if is_rule(size, "group") else size
                if is_name(size):
                    require_name(source, size)
                    integers.append(size)
                elif not (isinstance(size, Token) and size.isdigit() and len(size) < 10 and int(size)):
                    raise source.error(
                        position(size), "a dimension is a name or a positive integer, as in R^d"
                    )
                name, indices = self._subject(source, part.children[0])
                dimension = symbol(size.value, integer=True) if is_name(size) else number(int(size))
                self._declare(source, name, self.glossary.vectors, Vector(len(indices), dimension))
        return integers

    def _subject(self, source: Source, node: Any) -> tuple[Token, list[Any]]:
        name, indices = subject_of(node)
        if not all(map(is_name, (name, *indices))):
            raise source.error(position(node), "expected a name, or a family at variables such as w[t]")
        require_name(source, name)
        return name, indices

    def _declare(
        self, source: Source, name: Token, table: dict[str, Any], meaning: Vector | Function
    ) -> None:
        both = name in self.glossary.vectors and isinstance(meaning, Function)
        both |= name in self.glossary.functions and isinstance(meaning, Vector)
        if both or name in self.lets or table.setdefault(name.value, meaning) != meaning:
            raise source.error(position(name), f"{name} is already declared as something else")

    def assumed(self, builder: "Builder", tree: Any, scope: Scope) -> Assumption:
        """Read an assumption."""
        read, ordinary = Assumption(), []
        for outer in described(conjuncts(tree), self.lets):
            head, inner = _opened(outer[0])
            stated = [outer] if head is None else list(described(inner, self.lets))
            if not all(word or _is_space(part) for part, _, word, _ in stated):
                ordinary.append(outer[0])
                continue
            ranged = head and Head(builder, scope, head, outer[0].children[2], counts=True)
            for part, subject, word, constant in stated:
                if word:
                    read.qualities.append(self._quality(builder, subject, word, constant, ranged, scope))
                    read.words.append(_in_words(read.qualities[-1]))
                else:
                    size = builder.term(part.children[2].children[1], scope)
                    if size.op != "number":
                        read.sizes.append(size >= 1)
                    read.words.append(f"{_with_indices(*subject_of(part.children[0]))} in R^{size}")
        if ordinary:
            rest = Tree("conjunction", ordinary) if read.words else tree
            read.formula = self.lowered(builder.assumption(rest, scope), scope)
        return read

    def _quality(
        self,
        builder: "Builder",
        subject: Any,
        word: str,
        constants: list[Any],
        head: Head | None,
        scope: Scope,
    ) -> Quality:
        name, indices = subject_of(subject)
        binders = head.binders if head else []
        if [binder.name for binder in binders] != indices or (head and head.conditions):
            raise builder.error(
                name, "a family of functions is declared as in 'forall t in 1..T: f[t] is convex'"
            )
        if len(constants) != (word not in (*CURVATURES, "function")):
            cause = (
                "write 'convex', 'mu-strongly convex', 'L-smooth' or 'G-Lipschitz', with one constant or none"
            )
            raise builder.error(name, cause)
        constant = builder.term(constants[0], head.scope if head else scope) if constants else None
        if constant is not None and (
            constant.derives or any(one.name.endswith("(") for one in constant.symbols)
        ):
            raise builder.error(constants[0], "this constant cannot hold diff or a function's value; name it")
        variables, ranges = tuple(one.variable for one in binders), tuple(one.ends for one in binders)
        quality = Quality(name, word.removeprefix("strongly "), constant, variables, ranges)
        earlier = self.qualities.setdefault(name.value, [])
        if any(other.word == quality.word for _, other in earlier):
            raise builder.error(
                name, f"{name} is already said to be {quality.word}; keep the stronger of the two"
            )
        if earlier and (earlier[0][1].indices, earlier[0][1].ranges) != (variables, ranges):
            raise builder.error(name, f"state every quality of {name} with the same variables and ranges")
        earlier.append((builder.source, quality))
        return quality

    def lowered(self, term: Term, scope: Scope, used: bool = True) -> Term:
        """A term that stands in this scope, with a family for each function's value."""
        if not self.glossary.functions:
            return term
        ranges = {one.variable: one.ends for one in scope.values() if isinstance(one, Local)}
        return self.points.lowered(term, ranges, used)

    def completed(self, assumed: Sequence[Assumption]) -> list[Term]:
        """Each assumption in full, now that every point is known at which a function is used."""
        facts = [part for one in assumed for part in one.parts]
        conditions = {}
        for name, stated in self.qualities.items():
            qualities = [quality for _, quality in stated]
            conditions[name] = Interpolation(self.points, qualities, lambda size: is_plain_from(facts, size))
            if cause := _objection(name, conditions[name]):
                raise stated[-1][0].error(position(qualities[-1].function), cause)
        whole = [
            joined(
                "and", [*one.parts, *[conditions[each.function].hypothesis(each) for each in one.qualities]]
            )
            for one in assumed
        ]
        made = {member.value.name for member in self.glossary.meanings}
        self.names.free |= {one.name: one for formula in whole for one in formula.symbols if one.name in made}
        return whole


def _with_indices(name: str, indices: Sequence[object]) -> str:
    return f"{name}[{', '.join(map(str, indices))}]" if indices else name


def _in_words(quality: Quality) -> str:
    word = "a function" if quality.word == "function" else quality.word
    if (constant := quality.constant) is not None:
        word = f"strongly {word}" if word in CURVATURES else word
        word = f"({constant})-{word}" if constant.args else f"{constant}-{word}"
    text = f"{_with_indices(quality.function, quality.indices)} is {word}"
    ranges = [
        f"{index} in {low}..{high}"
        for index, (low, high) in zip(quality.indices, quality.ranges, strict=True)
    ]
    return f"(forall {', '.join(ranges)}: {text})" if ranges else text


def _objection(name: str, conditions: Interpolation) -> str | None:
    """Why the conditions would not capture these qualities exactly, if they would not."""
    words = conditions.constants.keys()
    if words >= set(CURVATURES):
        return f"{name} is both convex and concave, so it is affine; write it out"
    if "Lipschitz" in words and (
        conditions.mu is not None or ("smooth" in words and not conditions.is_curved)
    ):
        return f"Lipschitz goes alone, or with convex or concave; else bound norm(grad({name}, x))"
    if not (conditions.is_curved or "smooth" in words) and any(
        one.differentiated for one in conditions.points
    ):
        return f"the gradient of {name} is used, so {name} must be convex, concave or smooth"
    if len(conditions.points) > _MOST_SHAPES:
        return f"{name} is used at more than {_MOST_SHAPES} kinds of point; name them as members of a family"
    return None
