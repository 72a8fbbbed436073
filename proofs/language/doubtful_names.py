"""Refusing a free name that was probably meant as something else, such as a product or a member.

Only the whole statement shows this: `xy` is a fine name, unless x and y are variables too.
"""

import re
from collections.abc import Iterator, Sequence

from deltaphi.proofs.kernel.terms import BINDERS, COMPARISONS, Term, subterms
from deltaphi.proofs.language.domains import INDEX_LETTERS, INFINITIES
from deltaphi.proofs.language.names import Names
from deltaphi.proofs.language.scanner import FUNCTION_NAMES
from deltaphi.proofs.language.spellings import GREEK, in_words, sound, stem_and_suffix

_LEIBNIZ = re.compile(r"(?<!\w)d\w*\s*/\s*(d\w)\b")
_TRANSPOSE = re.compile(r"\^\{?T\}?\s*\*?\s*\\?[^\W\d]|ᵀ")


def refuse_doubtful_names(names: Names, claim: Term, assumed: Sequence[Term]) -> None:
    """Raise `InputError` at the first such name, with advice on what to write."""
    whole = _Whole(names, claim, assumed)
    for name, (source, at) in names.places.items():
        for cause in whole.doubts(name):
            raise source.error(at, cause)


def _mentioned(formulas: Sequence[Term]) -> set[str]:
    return {known.name for formula in formulas for known in formula.symbols}


class _Whole:
    def __init__(self, names: Names, claim: Term, assumed: Sequence[Term]) -> None:
        self.names, self.claim, self.assumed = names, claim, assumed
        self.in_assumptions = _mentioned(assumed)
        self.stated = self.in_assumptions | _mentioned([claim])
        self.scalars = {in_words(name): name for name, known in names.free.items() if not known.arity}
        self.families = {sound(name): known for name, known in names.free.items() if known.arity}

    def doubts(self, name: str) -> Iterator[str]:
        known = self.names.free[name]
        yield from self.as_a_member(name)
        if known.arity:
            return
        if name in self.names.glued and name not in self.names.unglued:
            stem, letters = stem_and_suffix(name)
            member = f"{stem}[{', '.join(letters)}]"
            yield f"{name} is one name, and does not vary with {letters}; write {member}, or {stem}*{letters}"
        if known.integer:
            yield from self.as_every_index(name)
        elif name not in self.in_assumptions and name in self.stated:
            yield from self.as_no_variable(name)
        elif name in self.names.after_a_number:
            yield from self.as_a_product(name, "put * before it")

    def as_a_member(self, name: str) -> Iterator[str]:
        """A message if a variable such as `w_1` or `w_i` was probably meant as a member of the
        family `w[i]`.
        """
        stem, suffix = stem_and_suffix(name)
        family, names = self.families.get(sound(stem)), self.names
        if not suffix or family is None or family.arity <= names.free[name].arity or name in GREEK:
            return
        indices = {*"ijkt", *names.integers, *names.bound}
        marked = bool(names.suffixes.get(name))
        unexplained = suffix in names.integers and name not in self.in_assumptions
        if not (
            suffix.isdigit() or unexplained or (marked and (suffix in indices or indices.issuperset(suffix)))
        ):
            return
        for node in [
            node for formula in self.assumed for node in subterms(formula) if node.op in COMPARISONS
        ]:
            members = [part for part in subterms(node) if part.op == "symbol" and part.value == family]
            if name in _mentioned([node]) and any(
                not marked or str(one.args[0]) == suffix for one in members
            ):
                return
        yield (
            f"{name} may be a member of the family {family.name} or a variable of its own; "
            f"write {family.name}[{suffix}], or rename it"
        )

    def as_every_index(self, name: str) -> Iterator[str]:
        """A message if an assumption such as `w[t + 1] <= w[t]` holds for one t, but probably
        means every t.
        """
        if name not in tuple(INDEX_LETTERS.lower()) or name in _mentioned([self.claim]):
            return
        holding = [formula for formula in self.assumed if name in _mentioned([formula])]
        nodes = [node for formula in holding for node in subterms(formula)]
        if any(node.op in BINDERS for node in nodes) or any(_outside_indices(one, name) for one in holding):
            return
        families = {node.value for node in nodes if node.op == "symbol" and name in _mentioned(node.args)}
        if families & self.claim.symbols:
            yield (
                f"this may speak of one {name} or of every {name}; "
                f"put 'forall {name} in low..high:' before it, or assume bounds on {name}"
            )

    def as_a_product(self, name: str, escape: str) -> Iterator[str]:
        """A message if a name such as `xy` could be the product of other variables, x and y."""
        others = {spelt: other for spelt, other in self.scalars.items() if other != name}
        if name not in GREEK and len(factors := _factors(in_words(name), others)) > 1:
            yield f"{name} may be one name or the product {'*'.join(factors)}; write the *, or {escape}"

    def as_no_variable(self, name: str) -> Iterator[str]:
        """Messages if a name that no assumption mentions looks like something else, such as
        `pi` or `logx`.
        """
        words, escape = in_words(name), "for a variable, assume something of it or rename it"
        if words in ("pi", *INFINITIES) and name not in _mentioned(self.names.premises):
            yield f"{name} is no number of the language, so it would be any real; {escape}"
        others = {spelt: other for spelt, other in self.scalars.items() if other != name}
        yield from self.as_a_product(name, escape)
        for function in FUNCTION_NAMES:
            if (
                function not in ("min", "max")
                and words.startswith(function)
                and words[len(function) :] in others
            ):
                yield f"{name} may be one name or {function}({others[words[len(function) :]]}); {escape}"
        source, at = self.names.places[name]
        if name[0] == "d" and name in _LEIBNIZ.findall(source.text):
            yield f"{name} is a variable, and makes no derivative; write diff(term, {name[1:]}), or {escape}"
        if name == "T" and _TRANSPOSE.search(source.line(at)):
            yield "this may be a power or a transpose; assume something of T, or declare vectors: 'x in R^d'"
        if words[:-1] in others and words[-1] in "23" and source.is_pasted(at):
            numbered = any(words[:-1] + digit in others for digit in "01")
            if not numbered and not self.names.suffixes.get(name):
                yield f"{name} may be one name or a power that was pasted flat; write {name[:-1]}^{name[-1]}"
        for spelt, other in others.items():
            is_word = len(words) > 2 and words.isalpha() and words not in GREEK and spelt not in GREEK
            if is_word and spelt.lower() == words.lower() and other in self.in_assumptions:
                yield f"{name} and {other} may be one variable or two; use one spelling, or rename one"


def _outside_indices(term: Term, name: str) -> bool:
    if term.op == "symbol":
        return bool(term.value.name == name)
    return any(_outside_indices(part, name) for part in term.args if name in _mentioned([part]))


def _factors(word: str, variables: dict[str, str]) -> list[str]:
    """Variables whose names spell the word, side by side, or none."""
    spelt: dict[int, list[str]] = {0: []}
    for start in range(len(word)):
        for end in range(start + 1, len(word) + 1) if start in spelt else ():
            if word[start:end] in variables:
                spelt.setdefault(end, [*spelt[start], variables[word[start:end]]])
    return spelt.get(len(word), [])
