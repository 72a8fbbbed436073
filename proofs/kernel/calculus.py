"""Derivatives, and the conditions under which a term is defined, continuous or differentiable."""

from collections.abc import Callable
from functools import cache

from deltaphi.proofs.kernel.limits import MEMORIES, Rejected, spend
from deltaphi.proofs.kernel.normal import normal
from deltaphi.proofs.kernel.terms import (
    BINDERS,
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Term,
    between,
    bind,
    equal,
    implies,
    is_natural,
    make,
    number,
    rebuild,
    subterms,
    unbind,
    unequal,
)


def _all(*conditions: Term) -> Term:
    """The conjunction, without repeats and without the conditions that are plainly true."""
    parts = [part for whole in conditions for part in (whole.args if whole.op == "and" else (whole,))]
    spend(len(parts))
    needed = [part for part in dict.fromkeys(parts) if normal(part) is not TRUE]
    return needed[0] if len(needed) == 1 else make("and", *needed)


def _where(guard: Term, condition: Term) -> Term:
    return TRUE if condition is TRUE else implies(expand(guard), condition)


def _throughout(binder: Term, condition: Callable[[Term], Term], *avoided: Term) -> Term:
    """The condition on a binder's body, for every value that its variable takes."""
    variable, body = unbind(binder, *avoided)
    inner = condition(body)
    if binder.op == "sum":
        inner = _where(between(binder.args[0], variable, binder.args[1]), inner)
    return TRUE if inner is TRUE else bind("forall", variable, inner)


@cache
def expand(term: Term) -> Term:
    """The term with each `diff` computed."""
    if not term.derives:
        return term
    if term.op == "diff":
        return derivative(expand(term.args[0]), term.args[1])
    if term.op in BINDERS:
        variable, body = unbind(term)
        return bind(term.op, variable, *map(expand, term.args[:-1]), expand(body))
    return rebuild(term, tuple([expand(argument) for argument in term.args]))


@cache
def defined(term: Term) -> Term:
    """Where a term or formula has a value. Exact without `diff`; with it, a sufficient condition.

    `and`, `or`, `implies` and `if` are read from the left, and need only the parts that they reach.
    """
    match term.op, term.args:
        case "and" | "or", parts:
            reach = parts if term.op == "and" else [make("not", part) for part in parts]
            needs = [(position, defined(part)) for position, part in enumerate(parts)]
            return _all(*[
                _where(make("and", *reach[:position]), need) if position else need
                for position, need in needs
                if need is not TRUE
            ])  # fmt: skip
        case "implies", (premise, conclusion):
            return _all(defined(premise), _where(premise, defined(conclusion)))
        case "if", (test, yes, no):
            return _all(defined(test), _where(test, defined(yes)), _where(make("not", test), defined(no)))
        case "sum" | "forall" | "exists", (*ends, _):
            return _all(*map(defined, ends), _throughout(term, defined))
        case "diff", (body, variable):
            return _all(defined(body), regular(body, variable, True))
    return _all(*[defined(argument) for argument in term.args], _domain(term))


@cache
def presumed(formula: Term) -> Term:
    """The part of `defined` that a true formula without `diff` meets, however its quantifiers are read.

    To most readers, `exists i: a[i]/b[i] > 1` does not say that every `b[i]` differs from 0.
    """
    if not any(term.op in ("forall", "exists") for term in subterms(formula)):
        return defined(formula)
    match formula.op, formula.args:
        case "and", parts:
            return _all(*map(presumed, parts))
        case "forall", _:
            return _throughout(formula, presumed)
        case "implies", (premise, conclusion):
            # The premise may be false, and under `not` one with a quantifier adds nothing.
            return _all(presumed(make("not", premise)), _where(premise, presumed(conclusion)))
    return TRUE


def _domain(term: Term) -> Term:
    """Where the outermost operator has a value, given that its arguments have."""
    match term.op, [expand(argument) for argument in term.args]:
        case "/", [_, divisor]:
            return unequal(divisor, 0)
        case "log" | "log2", [argument]:
            return argument > 0
        case "sqrt", [argument]:
            return argument >= 0
        case "^", [_, exponent] if is_natural(exponent):
            return TRUE
        case "^", [base, exponent] if exponent.integer:
            return make("or", unequal(base, 0), exponent >= 0)
        case "^", [base, exponent]:
            whole = equal(make("floor", exponent), exponent)
            at_zero, below_zero = make("and", equal(base, 0), exponent >= 0), make("and", base < 0, whole)
            return make("or", base > 0, at_zero, below_zero)
    return TRUE


@cache
def regular(term: Term, variable: Term, smooth: bool) -> Term:
    """A sufficient condition for regularity in a real variable.

    With `smooth`, the term is differentiable at each point that meets the condition, and `derivative` gives
    the value. Without, the term is continuous on any interval whose points all meet it.
    """
    if variable.value not in term.symbols or term is variable:
        return TRUE
    if term.op == "diff":
        return _all(regular(term.args[0], variable, True), regular(expand(term), variable, smooth))
    if term.op == "sum":
        if any(variable.value in end.symbols for end in term.args[:2]):
            return FALSE
        return _throughout(term, lambda body: regular(body, variable, smooth), variable)
    if term.op in ("symbol", "floor", "ceil", "if") or term.formula:
        return FALSE
    inside = [regular(argument, variable, smooth) for argument in term.args]
    match term.op, [expand(argument) for argument in term.args]:
        case "sqrt", [argument] if smooth:
            own = argument > 0
        case "abs", [argument] if smooth:
            own = unequal(argument, 0)
        case "min" | "max", [left, right] if smooth:
            own = unequal(left, right)
        case "^", [base, exponent] if smooth and exponent.integer and not is_natural(exponent):
            own = make("or", unequal(base, 0), exponent >= 1)
        case "^", [base, exponent] if not exponent.integer:
            own = base > 0 if smooth else make("or", base > 0, make("and", base >= 0, exponent > 0))
        case _:
            own = _domain(term)
    return _all(*inside, own)


def _plus(*terms: Term) -> Term:
    kept = [term for term in terms if term is not ZERO]
    return make("+", *kept) if len(kept) > 1 else kept[0] if kept else ZERO


def _times(*terms: Term) -> Term:
    kept = [term for term in terms if term is not ONE]
    return ZERO if ZERO in kept else make("*", *kept) if len(kept) > 1 else kept[0] if kept else ONE


@cache
def derivative(term: Term, variable: Term) -> Term:
    """The derivative of a term without `diff`, at the points where `regular` says that it is smooth."""
    if variable.value not in term.symbols:
        return ZERO
    if term is variable:
        return ONE
    if term.op in ("symbol", "floor", "ceil", "if"):
        return ZERO  # `regular` is false everywhere, so any term will do.
    if term.op == "sum":
        index, body = unbind(term, variable)
        return bind("sum", index, term.args[0], term.args[1], derivative(body, variable))
    rates = [derivative(argument, variable) for argument in term.args]
    match term.op, term.args:
        case "+", _:
            return _plus(*rates)
        case "neg", _:
            return -rates[0]
        case "*", factors:
            spend(len(factors) ** 2)
            return _plus(*[_times(*factors[:k], rate, *factors[k + 1 :]) for k, rate in enumerate(rates)])
        case "/", (top, bottom):
            return _plus(_times(rates[0], 1 / bottom), _times(-top, rates[1], (1 / bottom) ** 2))
        case "exp", _:
            return _times(term, rates[0])
        case "log", (argument,):
            return rates[0] / argument
        case "log2", (argument,):
            return rates[0] / argument / make("log", 2)
        case "sqrt", _:
            return rates[0] / term / 2
        case "abs", (argument,):
            return make("if", argument > 0, rates[0], -rates[0])
        case "min" | "max", (left, right):
            return make("if", left < right if term.op == "min" else left > right, *rates)
        case "^", (base, exponent):
            lowered = number(exponent.value - 1) if exponent.op == "number" else exponent - 1
            return _plus(_times(exponent, base**lowered, rates[0]), _times(term, make("log", base), rates[1]))
    raise Rejected(f"'{term.op}' has no derivative")


MEMORIES.extend(store.cache_clear for store in (expand, defined, presumed, regular, derivative))
