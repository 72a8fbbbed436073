"""Terms and formulas. Equal ones are the same object, so `is` compares them.

A bound variable is stored as the number of binders between it and its own, so renaming it changes nothing
and substitution cannot capture it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from hashlib import blake2b
from itertools import count
from typing import Any, NamedTuple, TypeAlias

from deltaphi.proofs.kernel.limits import (
    MAX_DEPTH,
    MAX_NUMBER_BITS,
    MAX_TERM_SIZE,
    MEMORIES,
    Rejected,
    require,
    spend,
)

FUNCTIONS = ("exp", "log", "log2", "sqrt", "abs", "floor", "ceil")
COMPARISONS = ("<", "<=", "==", "!=", ">=", ">")
CONNECTIVES = ("and", "or", "not", "implies")
BINDERS = ("sum", "forall", "exists")  # Each binds a variable in its last argument.

# The arguments of each operator: "t" is a term, "f" a formula, and "*" allows any number of them.
SIGNATURES = {
    **dict.fromkeys(("number", "bound"), ""),
    **dict.fromkeys(("symbol", "+", "*"), "t*"),
    **dict.fromkeys(("neg", *FUNCTIONS), "t"),
    **dict.fromkeys(("/", "^", "min", "max", "diff", *COMPARISONS), "tt"),
    **dict.fromkeys(("and", "or"), "f*"),
    **dict.fromkeys(("not", "forall", "exists"), "f"),
    "implies": "ff",
    "if": "ftt",
    "sum": "ttt",
}
_FORMULAS = frozenset((*COMPARISONS, *CONNECTIVES, "forall", "exists"))
_PLAIN_OPERATORS = SIGNATURES.keys() - {"number", "symbol", "bound", *BINDERS}

Operand: TypeAlias = "Term | Fraction | int"


class Symbol(NamedTuple):
    """A variable (arity 0) or an indexed family, with real or integer values."""

    name: str
    integer: bool
    arity: int


class Term:
    """A node of a term or a formula. Build it with the functions below, or with `+ - * / ** < <= > >=`.

    `value` is a Fraction for a number, a Symbol for a symbol, and the distance to the binder for a bound
    variable, paired with whether that is an integer. For a binder it is whether its variable is an integer.
    """

    __slots__ = (
        *("op", "value", "args", "serial", "formula", "integer", "hint"),
        *("symbols", "loose", "derives", "depth", "size", "work"),
    )

    def __init__(self, op: str, value: Any, args: tuple[Term, ...], hint: str) -> None:
        self.op, self.value, self.args = op, value, args
        self.formula: bool = op in _FORMULAS
        self.integer: bool = _is_integer(op, value, args)
        # `loose` counts the enclosing binders that the term refers to; `derives` tells if it holds a `diff`.
        loose, derives, depth, size, mentions = value[0] + 1 if op == "bound" else 0, op == "diff", 0, 1, 0
        for position, argument in enumerate(args, 1):
            loose = max(loose, argument.loose - (op in BINDERS and position == len(args)))
            derives = derives or argument.derives
            depth = max(depth, argument.depth)
            size += argument.size
            mentions += len(argument.symbols)
        self.loose: int = loose
        self.derives: bool = derives
        self.depth: int = depth + 1
        self.size: int = size
        self.work: int = 1 + len(args) + mentions  # What it costs to build or to visit this node.
        require(self.depth <= MAX_DEPTH, "a term is nested deeper than the limit")
        require(size <= MAX_TERM_SIZE, "a term is larger than the limit")
        spend(6 + self.work)
        # Terms sort by size, name and a digest, so no normal form depends on which term was made first.
        name = (value.name if op == "symbol" else op).encode(errors="replace")[:4].ljust(4)
        digest = blake2b(f"{op}{value}{[arg.serial for arg in args]}".encode(), digest_size=8).digest()
        self.serial: int = size << 96 | int.from_bytes(name + digest)
        own = frozenset([value] if op == "symbol" else [])
        symbols = own.union(*[argument.symbols for argument in args])
        self.symbols: frozenset[Symbol] = _symbol_sets.setdefault(symbols, symbols)
        self.hint = hint  # A name to show for a binder's variable. It has no meaning.

    def __bool__(self) -> bool:
        raise TypeError("a term has no truth value in Python")

    def __repr__(self) -> str:
        from deltaphi.proofs.kernel.printing import show

        return show(self)

    # fmt: off
    def __add__(self, other: Operand) -> Term: return make("+", self, other)
    def __radd__(self, other: Operand) -> Term: return make("+", other, self)
    def __sub__(self, other: Operand) -> Term: return make("+", self, make("neg", other))
    def __rsub__(self, other: Operand) -> Term: return make("+", other, -self)
    def __mul__(self, other: Operand) -> Term: return make("*", self, other)
    def __rmul__(self, other: Operand) -> Term: return make("*", other, self)
    def __truediv__(self, other: Operand) -> Term: return make("/", self, other)
    def __rtruediv__(self, other: Operand) -> Term: return make("/", other, self)
    def __pow__(self, other: Operand) -> Term: return make("^", self, other)
    def __neg__(self) -> Term: return make("neg", self)
    def __lt__(self, other: Operand) -> Term: return make("<", self, other)
    def __le__(self, other: Operand) -> Term: return make("<=", self, other)
    def __gt__(self, other: Operand) -> Term: return make(">", self, other)
    def __ge__(self, other: Operand) -> Term: return make(">=", self, other)
    # fmt: on


_interned: dict[tuple[str, Any, tuple[Term, ...]], Term] = {}
_symbol_sets: dict[frozenset[Symbol], frozenset[Symbol]] = {}  # So that equal sets are stored once.
_paid = dict(_interned)  # The terms that were charged for since the last `forget`.
MEMORIES.append(_paid.clear)


def _is_integer(op: str, value: Any, args: tuple[Term, ...]) -> bool:
    """Whether the shape of a term shows that its value is an integer."""
    match op:
        case "number":
            return bool(value.denominator == 1)
        case "symbol" | "bound":
            return bool(value[1])
        case "+" | "*" | "neg" | "abs" | "min" | "max" | "if" | "sum":
            return all(argument.integer or argument.formula for argument in args)
        case "^":
            return args[0].integer and is_natural(args[1])
    return op in ("floor", "ceil")


def _node(op: str, value: Any, args: tuple[Term, ...], hint: str = "i") -> Term:
    term = _paid.get(key := (op, value, args))
    if term is None and (term := _interned.get(key)) is not None:
        spend(6 + term.work)
        _paid[key] = term
    if term is None:
        kinds, signature = "".join("f" if arg.formula else "t" for arg in args), SIGNATURES[op]
        if kinds != (signature[0] * len(args) if signature.endswith("*") else signature):
            raise Rejected(f"'{op}' has the wrong number or kind of arguments")
        if op == "sum":
            require(args[0].integer and args[1].integer, "the ends of a sum must be integers")
        if op == "diff":
            real_variable = (is_variable(args[1]) or args[1].op == "bound") and not args[1].integer
            require(real_variable, "diff needs a real variable as its second argument")
        term = _paid[key] = _interned.setdefault(key, Term(op, value, args, hint))
    return term


def number(value: Fraction | int) -> Term:
    """A rational constant."""
    require(isinstance(value, int | Fraction), "a number must be exact")
    require(bit_length(value) <= MAX_NUMBER_BITS, "a number is larger than the limit")
    known = _paid.get(("number", value, ()))
    return _node("number", Fraction(value), ()) if known is None else known


def bit_length(value: Fraction | int) -> int:
    """The bits of the numerator or the denominator, whichever has more."""
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def symbol(name: str, *indices: Operand, integer: bool = False) -> Term:
    """A variable, or the member of a family at the given indices."""
    return _node("symbol", Symbol(name, integer, len(indices)), tuple(map(as_term, indices)))


def make(op: str, *operands: Operand) -> Term:
    """Apply an operator that binds no variable."""
    require(op in _PLAIN_OPERATORS, "no such operator")
    return _node(op, None, tuple(map(as_term, operands)))


def bind(op: str, variable: Term, *operands: Operand) -> Term:
    """Build `sum` (operands: low, high, body), or `forall` or `exists` (operand: body)."""
    require(
        op in BINDERS and bool(operands) and is_variable(variable), "a binder needs a variable and a body"
    )
    require(variable.integer or op != "sum", "the variable of a sum must be an integer")
    *ends, body = map(as_term, operands)
    require(not body.loose, "the body refers to a variable that nothing binds")
    body = _replace(body, {variable.value: ((), _node("bound", (0, variable.integer), ()))})
    binder = _node(op, variable.integer, (*ends, body))
    if variable.value.name.isidentifier():  # Equal terms share the hint, and no certificate may name `%i`.
        binder.hint = variable.value.name
    return binder


def rebuild(term: Term, args: tuple[Term, ...]) -> Term:
    """The same operator on other arguments."""
    require(len(args) == len(term.args), "the number of arguments changed")
    return _node(term.op, term.value, args, term.hint)


def quantifier(op: str, model: Term, body: Term) -> Term:
    """`forall` or `exists` over the variable of another quantifier, with a body that is already bound."""
    return _node(op, model.value, (body,), model.hint)


def as_term(operand: Operand) -> Term:
    """A term as it is, or a rational as a term."""
    return operand if isinstance(operand, Term) else number(operand)


def is_variable(term: Term) -> bool:
    """Whether the term is a symbol with no indices."""
    return term.op == "symbol" and not term.args


def is_pattern(term: Term) -> bool:
    """Whether the term is a variable, or a family at distinct variables."""
    spend(len(term.args))
    return term.op == "symbol" and all(map(is_variable, term.args)) and len(set(term.args)) == len(term.args)


def is_natural(term: Term) -> bool:
    """Whether the term is one of the literals 0, 1, 2, ..."""
    return term.op == "number" and term.integer and term.value >= 0


def _rewrite(
    term: Term,
    affected: Callable[[Term, int], bool],
    leaf: Callable[[Term, int], Term],
    done: dict[tuple[Term, int], Term],
    depth: int = 0,
) -> Term:
    """Rebuild the affected nodes from the bottom up. Both callbacks get the number of binders above."""
    if not affected(term, depth):
        return term
    if (term, depth) not in done:
        spend(1 + term.work)
        body = len(term.args) - 1 if term.op in BINDERS else -1
        args = [_rewrite(arg, affected, leaf, done, depth + (k == body)) for k, arg in enumerate(term.args)]
        done[term, depth] = leaf(rebuild(term, tuple(args)), depth)
    return done[term, depth]


def _replace_loose(root: Term, leaf: Callable[[Term, int], Term]) -> Term:
    """Replace the bound variables whose binders lie outside the root."""
    return _rewrite(
        root,
        lambda term, depth: term.loose > depth,
        lambda term, depth: leaf(term, depth) if term.op == "bound" else term,
        {},
    )


def _replace(root: Term, values: Mapping[Symbol, tuple[tuple[Term, ...], Term]]) -> Term:
    """Replace each symbol by a value, in which the given parameters stand for the symbol's indices."""

    def leaf(term: Term, depth: int) -> Term:
        if term.op != "symbol" or term.value not in values:
            return term
        parameters, value = values[term.value]
        require(value.integer or not term.integer, "an integer can only be replaced by an integer")
        if parameters:
            return _replace(value, {p.value: ((), arg) for p, arg in zip(parameters, term.args, strict=True)})
        return _replace_loose(value, lambda old, _: _node("bound", (old.value[0] + depth, old.integer), ()))

    replaced = frozenset(values)
    return _rewrite(root, lambda term, _: not term.symbols.isdisjoint(replaced), leaf, {})


def substitute(term: Term, values: Mapping[Term, Operand]) -> Term:
    """Replace symbols, all at once. A key is a variable, or a family at distinct variables: `f[i, j]`."""
    table = {}
    for pattern, operand in values.items():
        value = as_term(operand)
        require(is_pattern(pattern), "only a symbol at distinct variables can be replaced")
        require(not value.formula and not value.loose, "a symbol can only be replaced by a term")
        table[pattern.value] = (pattern.args, value)
    return _replace(term, table)


def body_at(binder: Term, operand: Operand) -> Term:
    """The body of a binder, with a value for its variable."""
    value = as_term(operand)
    require(binder.op in BINDERS and not binder.loose, "expected a quantifier or a sum")
    require(not value.formula and not value.loose, "a variable can only be replaced by a term")
    require(value.integer or not binder.value, "an integer can only be replaced by an integer")
    return _replace_loose(binder.args[-1], lambda *_: value)


def fresh(name: str, integer: bool, *avoided: Term) -> Term:
    """A variable, named like `name`, that none of the terms mentions."""
    spend(sum(1 + len(term.symbols) for term in avoided) // 4)
    taken = {known.name for term in avoided for known in term.symbols}
    names = (f"{name}{suffix or ''}" for suffix in count())
    return symbol(next(candidate for candidate in names if candidate not in taken), integer=integer)


def unbind(binder: Term, *avoided: Term) -> tuple[Term, Term]:
    """A fresh variable, and the binder's body at it."""
    variable = fresh(binder.hint, binder.value, binder, *avoided)
    return variable, body_at(binder, variable)


def subterms(root: Term) -> Iterator[Term]:
    """Every distinct node of a term, the term itself first."""
    seen, waiting = {root}, [root]
    while waiting:
        term = waiting.pop()
        spend(1 + len(term.args))
        yield term
        new = [argument for argument in dict.fromkeys(term.args) if argument not in seen]
        seen.update(new)
        waiting += reversed(new)


def equal(left: Operand, right: Operand) -> Term:
    """`left == right`."""
    return make("==", left, right)


def unequal(left: Operand, right: Operand) -> Term:
    """`left != right`."""
    return make("!=", left, right)


def implies(premise: Term, conclusion: Term) -> Term:
    """`premise implies conclusion`."""
    return make("implies", premise, conclusion)


def between(low: Operand, term: Term, high: Operand) -> Term:
    """`low <= term <= high`."""
    return make("and", make("<=", low, term), make("<=", term, high))


ZERO, ONE = number(0), number(1)
TRUE, FALSE = make("and"), make("or")
