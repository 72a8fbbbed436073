"""Turning a syntax tree into a kernel term."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any

from lark import Token, Tree

from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.terms import FALSE, TRUE, Term, implies, make, number, substitute
from deltaphi.proofs.language import derivatives, slips
from deltaphi.proofs.language.domains import joined, read_domain
from deltaphi.proofs.language.heads import Binder, Head
from deltaphi.proofs.language.names import EULER, Local, Macro, Names, Scope
from deltaphi.proofs.language.scanner import FUNCTION_NAMES, is_lowered, normalise
from deltaphi.proofs.language.shorthand import logarithm_base
from deltaphi.proofs.language.source import MAX_DIGITS, MAX_EXPANSION, MAX_NESTING, MAX_SIZE, Source
from deltaphi.proofs.language.spellings import GREEK, stem_and_suffix
from deltaphi.proofs.language.trees import Node, flattened, is_rule, position
from deltaphi.reference.errors import InputError

_LISTS = ("disjunction", "conjunction", "comparison", "addition", "product")
_TIGHT_SIGN_ON_NEW_LINE = re.compile(r"\n[ \t]*(\S)\S")
_EULER_ASSUMED = "e and E are Euler's number, so nothing can be assumed of them; rename the variable"
_SHIFT = re.compile(r"[-+−][0-9]+")
_WORDS = ("dt", "hi")  # These look like a letter and its index, but are common names.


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
        self.stating = True  # False within a step, where a slip cannot change what the theorem says.
        self.binders: dict[int, list[Binder]] = {}  # Those of each quantifier, by its position.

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
        self.names.assumed.append((self.source, position(node), formula))
        return formula

    def integer(self, node: Node, scope: Scope, role: str) -> Term:
        """A term that is an integer by its shape, as its `role` demands."""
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
        if token.type == "INFINITY":
            raise self.error(token, "infinity is no number, and can only end an interval, as in [0, ∞)")
        if token in EULER:
            self._eulers += 1
            return make("exp", 1)
        meaning = scope.get(token)
        if meaning is None:
            return self._free(scope, token, [])
        return meaning.variable if isinstance(meaning, Local) else self._expand(scope, token, meaning, [])

    def _free(self, scope: Scope, name: Token, indices: list[Term]) -> Term:
        """A variable or a member of a family."""
        written = self.source.text[position(name) : name.end_pos or 0]
        suffixes = (*name.split("_")[1:], normalise("".join(filter(is_lowered, written))))
        self.names.suffixes[name.value] = [suffix for suffix in suffixes if suffix]
        suffix = stem_and_suffix(name)[1]
        bound = [isinstance(one := scope.get(letter), Local) and one.variable.integer for letter in suffix]
        is_glued = bool(bound) and all(bound) and name not in _WORDS
        (self.names.glued if is_glued else self.names.unglued).add(name.value)
        shift = _SHIFT.match(self.source.text, name.end_pos) if name.end_pos and name not in _WORDS else None
        if shift and (is_glued or suffix in self.names.integers) and name not in GREEK:
            raise self.error(name, slips.shifted_index(name, shift[0]))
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
            parameter: self.integer(node, scope, "an index") if parameter.integer else self.term(node, scope)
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
        indices = [self.integer(node, scope, "an index") for node in arguments.children]
        return self._free(scope, name, indices)

    def _call(self, scope: Scope, name: Token, arguments: "Tree[Token]") -> Term:
        nodes, meaning = arguments.children, scope.get(name)
        if isinstance(meaning, Macro) and meaning.parameters:
            return self._expand(scope, name, meaning, nodes)
        if name == "diff":
            return self._derivative(scope, name, nodes)
        if name == "sum":
            raise self.error(name, "a sum is written sum(i in 1..n: term)")
        if (base := logarithm_base(name)) and len(nodes) == 1:
            argument = self.term(nodes[0], scope)
            if base == "2":
                return make("log2", argument)
            token = Token("NUMBER" if base.isdigit() else "NAME", base, position(name))
            return make("log", argument) / make(
                "log", self.term(self.names.respell(self.source, token), scope)
            )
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
        body, variable = (self.term(node, scope) for node in nodes)
        derivative = make("diff", body, variable)
        if cause := derivatives.of_a_constant(body, variable):
            raise self.error(nodes[0], cause)
        return derivative

    def _group(self, scope: Scope, inner: Node) -> Term:
        return self.build(inner, scope)

    def _fenced(self, scope: Scope, function: Token, argument: Node) -> Term:
        name = {"ln": "log", "log_2": "log2"}.get(function, function.value)
        return make(name, self.term(argument, scope))

    _root = _fenced

    def _power(self, scope: Scope, base: Node, exponent: Node) -> Term:
        bottom, top = self.term(base, scope), self.term(exponent, scope)
        return make("exp", top) if isinstance(base, Token) and base in EULER else bottom**top

    def _sign(self, scope: Scope, sign: Token, operand: Node) -> Term:
        term = self.term(operand, scope)
        return term if sign == "+" else number(-term.value) if term.op == "number" else -term

    def _product(self, scope: Scope, first: Node, *rest: Node) -> Term:
        for left, operator, right in zip((first, *rest[1::2]), rest[::2], rest[1::2], strict=False):
            self._refuse_loose_end(left, operator, right)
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

    def _refuse_loose_end(self, left: Any, operator: Any, right: Any) -> None:
        """`log n/2`, `x^1/2` and `diff(x^2, x)(0)` are hardly meant as they group."""
        while is_rule(left, "sign"):
            left = left.children[1]
        if is_rule(left, "root") and self.source.text[position(left)] != "√":
            raise self.error(operator, f"this may be inside {left.children[0]} or after it; add brackets")
        if operator == "/" and is_rule(left, "power") and isinstance(right, Token):
            top = left.children[1]
            if top == "1" and top.end_pos == position(operator):
                raise self.error(operator, f"this may be a root or a quotient; write ^(1/{right})")
        if (
            is_rule(left, "call")
            and left.children[0] == "diff"
            and self.source.text[position(operator)] == "("
        ):
            raise self.error(operator, "this may be a factor, or the point of the derivative; write *")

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
                raise self.error(relation, _EULER_ASSUMED)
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
        return joined("and", [self.formula(part, scope) for part in parts])

    def _disjunction(self, scope: Scope, *parts: Node) -> Term:
        return make("or", *[self.formula(part, scope) for part in parts])

    def _denial(self, scope: Scope, _: Token, operand: Node) -> Term:
        return make("not", self.formula(operand, scope))

    def _implication(self, scope: Scope, premise: Node, arrow: Token, conclusion: Node) -> Term:
        chained = isinstance(conclusion, Tree) and conclusion.data == "implication"
        if chained and not self.source.text.startswith("implies", position(arrow)):
            cause = "a chain of arrows may be two implications or a nested one; add brackets"
            raise self.error(arrow, cause)
        self.names.premises.append(supposed := self.formula(premise, scope))
        concluded = self.formula(conclusion, scope)
        if tied := derivatives.held_fixed([supposed], [concluded]):
            raise self.error(premise, tied[1])
        return make("implies", supposed, concluded)

    def _conditional(self, scope: Scope, _: Token, test: Node, yes: Node, no: Node) -> Term:
        return make("if", self.formula(test, scope), self.term(yes, scope), self.term(no, scope))

    def _equivalence(self, scope: Scope, left: Node, _: Token, right: Node) -> Term:
        first, second = self.formula(left, scope), self.formula(right, scope)
        return make("and", implies(first, second), implies(second, first))

    def _membership(self, scope: Scope, member: Node, _: Token, domain: Node) -> Term:
        term = self.term(member, scope)
        if self._assuming and isinstance(member, Token) and member in EULER:
            raise self.error(member, _EULER_ASSUMED)
        return joined("and", read_domain(self, domain, scope).conditions(term))

    def _ranging(self, scope: Scope, first: Node, *_: Node) -> Term:
        raise self.error(first, "this belongs before the colon of a sum or a quantifier")

    _sorted = _restricted = _ranging

    def _quantified(self, scope: Scope, word: Token, binders: "Tree[Token]", body: Node) -> Term:
        head = Head(self, scope, binders, body, counts=False)
        self.binders[position(word)] = head.binders
        formula = self.formula(body, head.scope)
        self.names.premises += [*head.conditions, formula] if word == "exists" else head.conditions
        if tied := derivatives.held_fixed(head.conditions, [formula]):
            raise self.error(binders, tied[1])
        if self.stating:
            slips.refuse_idle_variables(self, head, formula)
            slips.note_overreach(self, word, head, body, self._assuming)
        return head.quantified(word.value, formula)

    def _total(self, scope: Scope, word: Token, binders: "Tree[Token]", body: Node) -> Term:
        if word != "sum":
            raise self.error(word, f"{word} takes no range; a sum is written sum(i in 1..n: term)")
        head = Head(self, scope, binders, body, counts=True)
        return head.summed(self.term(body, head.scope))
