"""Turning a syntax tree into a kernel term."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

from lark import Token, Tree

from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.terms import FALSE, TRUE, Term, between, bind, make, number, substitute, symbol
from deltaphi.proofs.language import derivatives
from deltaphi.proofs.language.names import EULER, FUNCTION_NAMES, Local, Macro, Names, Scope, require_name
from deltaphi.proofs.language.scanner import is_lowered, normalise
from deltaphi.proofs.language.source import MAX_DIGITS, MAX_EXPANSION, MAX_NESTING, MAX_SIZE, Source
from deltaphi.proofs.language.syntax import Node, position
from deltaphi.reference.errors import InputError

_LISTS = ("disjunction", "conjunction", "comparison", "addition", "product")
_TIGHT_SIGN_ON_NEW_LINE = re.compile(r"\n[ \t]*(\S)\S")


class Binder(NamedTuple):
    """A variable of a quantifier or a sum, and the ends of its range if it has one."""

    name: Token
    integer: bool
    ends: list[Node]


def flattened(tree: "Tree[Token]") -> list[Node]:
    """The operands and operators of a run such as `a + b - c`, which the grammar nests to the left."""
    pieces, first = [tree.children[1:]], tree.children[0]
    while isinstance(first, Tree) and first.data == tree.data:
        pieces.append(first.children[1:])
        first = first.children[0]
    return [first, *[node for piece in reversed(pieces) for node in piece]]


def _product(factors: list[Term]) -> Term:
    return make("*", *factors) if len(factors) > 1 else factors[0]


class Builder:
    """Builds the terms of one source. Each rule of the grammar has a method of its name."""

    def __init__(self, source: Source, names: Names) -> None:
        self.source, self.names = source, names
        self._depth = 0
        self._expansion = 0
        self._eulers = 0
        self._assuming = False
        self.suppositions: list[Term] = []  # Each premise, and each body of an `exists`, as it is met.

    def error(self, node: Node, cause: str) -> InputError:
        """An error that points at a node."""
        return self.source.error(position(node), cause)

    def build(self, node: Node, scope: Scope) -> Term:
        """A term or a formula."""
        if self._depth > MAX_NESTING:
            raise self.error(node, f"this is nested deeper than the limit of {MAX_NESTING} levels")
        self._depth += 1
        try:
            if isinstance(node, Token):
                term = self._token(node, scope)
            else:
                method: Callable[..., Term] = getattr(self, f"_{node.data}")
                term = method(scope, *(flattened(node) if node.data in _LISTS else node.children))
        except Rejected as error:
            raise self.error(node, str(error)) from None
        self._depth -= 1
        if term.size > MAX_SIZE:
            raise self.error(node, f"written out, this has more than the limit of {MAX_SIZE:,} parts")
        return term

    def term(self, node: Node, scope: Scope) -> Term:
        """Something with a numeric value."""
        term = self.build(node, scope)
        if term.formula:
            raise self.error(node, "expected a term with a numeric value, but this is true or false")
        return term

    def formula(self, node: Node, scope: Scope) -> Term:
        """Something that is true or false."""
        formula = self.build(node, scope)
        if not formula.formula:
            raise self.error(node, "expected a comparison, such as x >= 0, but this is only a term")
        return formula

    def assumption(self, node: Node, scope: Scope) -> Term:
        """A formula that is assumed, and so may not treat Euler's number as a variable."""
        self._assuming = True
        formula = self.formula(node, scope)
        self._assuming = False
        if cause := derivatives.of_a_constant(formula):
            raise self.error(node, cause)
        self.names.assumed.append((self.source, position(node), formula))
        return formula

    def _integer(self, node: Node, scope: Scope, role: str) -> Term:
        term = self.term(node, scope)
        if not term.integer:
            reals = sorted(known.name for known in term.symbols if not known.integer)
            advice = f"declare {', '.join(reals)} as integer, or use floor" if reals else "use floor or ceil"
            raise self.error(node, f"{role} must be an integer; {advice}")
        return term

    def _token(self, token: Token, scope: Scope) -> Term:
        if token.type == "NUMBER":
            digits, _, exponent = token.lower().partition("e")
            if max(len(digits), len(exponent)) > MAX_DIGITS or abs(int(exponent or 0)) > MAX_DIGITS:
                raise self.error(token, f"a number has more than the limit of {MAX_DIGITS:,} digits")
            if re.match("0[0-9]", token) and self.source.text[: position(token)].endswith(","):
                raise self.error(token, "a comma parts two terms; write a number without it, as in 1000")
            return number(int(token) if token.isdigit() else Fraction(token))
        if token.type == "TRUTH":
            return TRUE if token == "true" else FALSE
        if token in EULER:
            self._eulers += 1
            return make("exp", 1)
        meaning = scope.get(token)
        if meaning is None:
            return self._free(scope, token, [])
        return meaning.variable if isinstance(meaning, Local) else self._expand(scope, token, meaning, [])

    def _free(self, scope: Scope, name: Token, indices: list[Term]) -> Term:
        """A variable or a member of a family."""
        written = self.source.text[position(name) : position(name) + len(name)]
        suffixes = (*name.split("_")[1:], normalise("".join(filter(is_lowered, written))))
        self.names.suffixes[name.value] = [suffix for suffix in suffixes if suffix]
        self._refuse_suffixes(scope, name.value, name)
        return self.names.use(self.source, name, indices)

    def _refuse_suffixes(self, scope: Scope, name: str, use: Token) -> None:
        """In a sum over i, `x_i` would be one value for every i."""
        for suffix in self.names.suffixes.get(name, ()):
            for meanings in ([scope.get(suffix)], [scope.get(letter) for letter in suffix]):
                if all(isinstance(one, Local) and one.variable.integer for one in meanings):
                    cause = f"{name} is one name, and does not vary with {suffix}"
                    raise self.error(use, f"{cause}; write indices in square brackets, as in x[i, j]")

    def _expand(self, scope: Scope, name: Token, macro: Macro, arguments: list[Node]) -> Term:
        if len(arguments) != len(macro.parameters):
            raise self.error(name, f"{name} takes {len(macro.parameters)} argument(s), not {len(arguments)}")
        for known in sorted(macro.value.symbols - {parameter.value for parameter in macro.parameters}):
            if scope.get(known.name) is not macro.scope.get(known.name):
                cause = (
                    f"{name} mentions another {known.name} than the one here; make it a parameter of {name}"
                )
                raise self.error(name, cause)
            self._refuse_suffixes(scope, known.name, name)
        values = {
            parameter: self._integer(node, scope, "an index") if parameter.integer else self.term(node, scope)
            for parameter, node in zip(macro.parameters, arguments, strict=True)
        }
        if captured := derivatives.capture(macro.value, values):
            raise self.error(name, captured)
        self._expansion += macro.value.size
        if self._expansion > MAX_EXPANSION:
            raise self.error(
                name, f"the uses of 'let' names hold more than the limit of {MAX_EXPANSION:,} parts"
            )
        return substitute(macro.value, values)

    def _member(self, scope: Scope, name: Token, arguments: "Tree[Token]") -> Term:
        meaning = scope.get(name)
        if isinstance(meaning, Macro):
            return self._expand(scope, name, meaning, arguments.children)
        if meaning is not None:
            raise self.error(name, f"{name} is a variable here, and takes no index")
        indices = [self._integer(node, scope, "an index") for node in arguments.children]
        return self._free(scope, name, indices)

    def _call(self, scope: Scope, name: Token, arguments: "Tree[Token]") -> Term:
        nodes, meaning = arguments.children, scope.get(name)
        if isinstance(meaning, Macro) and meaning.parameters:
            return self._expand(scope, name, meaning, nodes)
        if name == "diff":
            return self._derivative(scope, name, nodes)
        if name == "sum":
            raise self.error(name, "a sum is written sum(i in 1..n: term)")
        if name not in FUNCTION_NAMES:
            raise self.error(
                name,
                f"{name} is not a function; write {name}*(...) for a product, {name}[...] for a member of a "
                f"family, or use one of {', '.join(FUNCTION_NAMES)} and diff",
            )
        terms = [self.term(node, scope) for node in nodes]
        if name in ("min", "max"):
            if len(terms) < 2:
                raise self.error(name, f"{name} takes two or more arguments")
            return reduce(lambda left, right: make(name.value, left, right), terms)
        if len(terms) != 1:
            advice = "; for base b, write log(x)/log(b)" if name == "log" else ""
            raise self.error(name, f"{name} takes one argument{advice}")
        return make("log" if name == "ln" else name.value, *terms)

    def _derivative(self, scope: Scope, name: Token, nodes: list[Node]) -> Term:
        if len(nodes) != 2 or not isinstance(nodes[1], Token) or nodes[1].type != "NAME":
            raise self.error(name, "diff takes a term and a variable, as in diff(x^2, x)")
        meaning = scope.get(nodes[1])
        if isinstance(meaning, Macro) or (meaning is not None and meaning.parameter):
            raise self.error(nodes[1], "the variable of diff cannot be a parameter or a 'let' name")
        return make("diff", *[self.term(node, scope) for node in nodes])

    def _group(self, scope: Scope, inner: Node) -> Term:
        return self.build(inner, scope)

    def _rounded(self, scope: Scope, function: Token, argument: Node) -> Term:
        return make(function.value, self.term(argument, scope))

    _root = _rounded

    def _power(self, scope: Scope, base: Node, exponent: Node) -> Term:
        bottom, top = self.term(base, scope), self.term(exponent, scope)
        return make("exp", top) if isinstance(base, Token) and base in EULER else bottom**top

    def _sign(self, scope: Scope, sign: Token, operand: Node) -> Term:
        term = self.term(operand, scope)
        return term if sign == "+" else number(-term.value) if term.op == "number" else -term

    def _product(self, scope: Scope, first: Node, *rest: Node) -> Term:
        factors = [self.term(first, scope)]
        for operator, node in zip(rest[::2], rest[1::2], strict=True):
            term = self.term(node, scope)
            if operator == "*":
                factors.append(term)
                continue
            top = _product(factors)
            literal = all(part.op == "number" and part.integer for part in (top, term)) and term.value != 0
            factors = [number(top.value / term.value) if literal else top / term]
        return _product(factors)

    def _addition(self, scope: Scope, first: Node, *rest: Node) -> Term:
        parts = [self.term(first, scope)]
        for sign, node in zip(rest[::2], rest[1::2], strict=True):
            parts.append(self.term(node, scope) if sign == "+" else -self.term(node, scope))
        return make("+", *parts)

    def _comparison(self, scope: Scope, first: Node, *rest: Any) -> Term:
        for middle in rest[1:-1:2]:
            self._refuse_glued(middle)
        eulers, links = self._eulers, []
        left = self.term(first, scope)
        for relation, node in zip(rest[::2], rest[1::2], strict=True):
            eulers_before_right = self._eulers
            right = self.term(node, scope)
            links.append(make(relation.value, left, right))
            if self._assuming and self._eulers > eulers and not links[-1].symbols:
                cause = "e and E are Euler's number, so nothing can be assumed of them; rename the variable"
                raise self.error(relation, cause)
            left, eulers = right, eulers_before_right
        return make("and", *links) if len(links) > 1 else links[0]

    def _refuse_glued(self, middle: Node) -> None:
        """`x > 1` above `-1 <= y` would be the one chain `x > 1 - 1 <= y`."""
        if isinstance(middle, Tree) and middle.data == "addition":
            signs = flattened(middle)[1::2]
            text, end = self.source.text, position(signs[-1]) + 2
            starts = {
                found.start(1) for found in _TIGHT_SIGN_ON_NEW_LINE.finditer(text, position(middle), end)
            }
            for sign in signs:
                if position(sign) in starts:
                    cause = "this may begin a second formula; put 'and' before it, or a space after the sign"
                    raise self.error(sign, cause)

    def _conjunction(self, scope: Scope, *parts: Node) -> Term:
        return make("and", *[self.formula(part, scope) for part in parts])

    def _disjunction(self, scope: Scope, *parts: Node) -> Term:
        return make("or", *[self.formula(part, scope) for part in parts])

    def _denial(self, scope: Scope, _: Token, operand: Node) -> Term:
        return make("not", self.formula(operand, scope))

    def _implication(self, scope: Scope, premise: Node, arrow: Token, conclusion: Node) -> Term:
        chained = isinstance(conclusion, Tree) and conclusion.data == "implication"
        if chained and not self.source.text.startswith("implies", position(arrow)):
            cause = "a chain of arrows may be two implications or a nested one; add brackets"
            raise self.error(arrow, cause)
        self.suppositions.append(supposed := self.formula(premise, scope))
        concluded = self.formula(conclusion, scope)
        if constant := derivatives.of_a_constant(supposed):
            raise self.error(premise, constant)
        if tied := derivatives.held_fixed([supposed], [concluded]):
            raise self.error(premise, tied[1])
        return make("implies", supposed, concluded)

    def _conditional(self, scope: Scope, _: Token, test: Node, yes: Node, no: Node) -> Term:
        return make("if", self.formula(test, scope), self.term(yes, scope), self.term(no, scope))

    def _quantified(self, scope: Scope, word: Token, binders: "Tree[Token]", body: Node) -> Term:
        scope, bound = self._enter(scope, binders)
        formula = self.formula(body, scope)
        if word == "exists":
            self.suppositions.append(formula)
        for variable, ends in reversed(bound):
            if ends:
                formula = make(
                    "implies" if word == "forall" else "and", between(ends[0], variable, ends[1]), formula
                )
            formula = bind(word.value, variable, formula)
        return formula

    def _total(self, scope: Scope, word: Token, binders: "Tree[Token]", body: Node) -> Term:
        scope, bound = self._enter(scope, binders)
        term = self.term(body, scope)
        for variable, ends in reversed(bound):
            if not ends:
                raise self.error(word, "a sum needs a range, as in sum(i in 1..n: term)")
            term = bind("sum", variable, *ends, term)
        return term

    def _enter(self, scope: Scope, binders: "Tree[Token]") -> tuple[Scope, list[tuple[Term, list[Term]]]]:
        """The scope inside the binders, and their variables with the ends of their ranges."""
        scope, bound = dict(scope), []
        for name, integer, nodes in self.binders(binders):
            require_name(self.source, name)
            for node in nodes:
                if isinstance(node, Token) and "." in node:
                    cause = (
                        f"a range holds integers only; for an interval, write 'real {name}' and its bounds"
                    )
                    raise self.error(node, cause)
            ends = [self._integer(node, scope, "the end of a range") for node in nodes]
            if name in scope or any(known.name == name for end in ends for known in end.symbols):
                raise self.error(name, f"{name} already has a meaning here; give this variable another name")
            if name in self.names.integers and not integer:
                raise self.error(name, f"{name} is declared an integer")
            self.names.bound.setdefault(name.value, (self.source, name))
            bound.append((symbol(name.value, integer=integer), ends))
            scope[name.value] = Local(bound[-1][0])
        return scope, bound

    def binders(self, tree: Any) -> list[Binder]:
        """The variables before a colon. A bare name shares the sort before it, or else the range after it."""
        binders: list[Binder] = []
        bare: list[Token] = []
        sort = None
        for first, *rest in [binder.children for binder in tree.children]:
            if first.type == "SORT":
                if bare and sort is None:
                    break
                binders += [Binder(name, sort == "integer", []) for name in bare]
                binders.append(Binder(rest[0], first == "integer", []))
                bare, sort = [], first
            elif rest:
                if sort is not None:
                    cause = f"'{sort}' and this range may be meant for both names; write two quantifiers"
                    raise self.error(first, cause)
                binders += [Binder(name, True, rest) for name in (*bare, first)]
                bare = []
            else:
                bare.append(first)
        else:
            if sort is not None or not bare:
                return binders + [Binder(name, sort == "integer", []) for name in bare]
        name = bare[0]
        raise self.error(name, f"expected '{name} in low..high', 'integer {name}' or 'real {name}'")
