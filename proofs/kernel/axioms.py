"""Every axiom. Each is defined and true for all real x and y, integers m and n, and families f."""

from deltaphi.proofs.kernel.terms import ZERO, Operand, Term, bind, equal, implies, make, symbol, unequal

x, y = symbol("x"), symbol("y")
m, n, i = symbol("m", integer=True), symbol("n", integer=True), symbol("i", integer=True)


def _f(index: Term) -> Term:
    return symbol("f", index)


def _exp(argument: Operand) -> Term:
    return make("exp", argument)


def _log(argument: Operand) -> Term:
    return make("log", argument)


def _sum(high: Term) -> Term:
    return bind("sum", i, m, high, _f(i))


def _cases(term: Term, first: Term, first_value: Term, second: Term, second_value: Term) -> Term:
    return make("and", implies(first, equal(term, first_value)), implies(second, equal(term, second_value)))


AXIOMS: dict[str, Term] = {
    "square": x**2 >= 0,
    "antisymmetry": implies(make("and", x <= y, y <= x), equal(x, y)),
    "congruence": implies(equal(x, y), equal(_f(x), _f(y))),
    "inverse": implies(unequal(x, 0), equal(x * (1 / x), 1)),
    "integer-gap": implies(m < n, m + 1 <= n),
    "floor": make("and", make("floor", x) <= x, x < make("floor", x) + 1),
    "ceil": make("and", make("ceil", x) - 1 < x, x <= make("ceil", x)),
    "abs": _cases(make("abs", x), x >= 0, x, x < 0, -x),
    "min": _cases(make("min", x, y), x <= y, x, x > y, y),
    "max": _cases(make("max", x, y), x >= y, x, x < y, y),
    "sqrt": implies(x >= 0, make("and", make("sqrt", x) >= 0, equal(make("sqrt", x) ** 2, x))),
    "exp-positive": _exp(x) > 0,
    "exp-sum": equal(_exp(x + y), _exp(x) * _exp(y)),
    "log": implies(x > 0, equal(_exp(_log(x)), x)),
    "log2": implies(x > 0, equal(make("log2", x), _log(x) / _log(2))),
    "power": implies(x > 0, equal(x**y, _exp(y * _log(x)))),
    "power-of-zero": implies(y > 0, equal(ZERO**y, 0)),
    "power-step": implies(unequal(x, 0), equal(x ** (n + 1), x * x**n)),
    "sum-empty": implies(n < m, equal(_sum(n), 0)),
    "sum-step": implies(m <= n, equal(_sum(n), _sum(n - 1) + _f(n))),
}
