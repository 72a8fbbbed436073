"""Turning a syntax tree into a kernel term."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from lark import Token, Tree

from deltaphi.proofs.kernel.limits import Rejected
from deltaphi.proofs.kernel.terms import FALSE, TRUE, Term, implies, make, number, substitute
from deltaphi.proofs.language import calls, derivatives, operators, slips
from deltaphi.proofs.language.domains import joined, read_domain
from deltaphi.proofs.language.heads import Binder, Head
from deltaphi.proofs.language.names import EULER, Local, Macro, Names, Scope
from deltaphi.proofs.language.notation import aggregates, vectors
from deltaphi.proofs.language.scanner import is_lowered, normalise
from deltaphi.proofs.language.source import MAX_DIGITS, MAX_EXPANSION, MAX_NESTING, MAX_SIZE, Source
from deltaphi.proofs.language.spellings import GREEK, stem_and_suffix
from deltaphi.proofs.language.trees import Node, flattened, is_rule, position
from deltaphi.reference.errors import InputError

_LISTS = ("disjunction", "conjunction", "comparison", "addition", "product")
_EULER_ASSUMED = "e and E are Euler's number, so nothing can be assumed of them; rename the variable"
_SHIFT = re.compile(r"[-+−][0-9]+")
_WORDS = ("dt", "hi")  # These look like a letter and its index, but are common names.


class Builder:
    """Builds the terms of one source. Each rule of the grammar has a method of its name."""

    def __init__(self, source: Source, names: Names) -> None:
        self.source, self.names = source, names
        self._depth = 0
        self._expansion = 0
        self._eulers = 0
        self.assuming = False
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
        return self.scalar(node, self.value(node, scope))

    def scalar(self, node: Node, term: Term) -> Term:
        """A node's term, which must not be a vector."""
        if self.names.glossary.dimension(term) is not None:
            raise self.error(node, "expected a number, but this is a vector; take its norm, or a coordinate")
        return term

    def value(self, node: Node, scope: Scope) -> Term:
        """A number or a vector."""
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
        self.assuming = True
        formula = self.formula(node, scope)
        self.assuming = False
        self.names.assumed.append((self.source, position(node), formula))
        return formula

    def integer(self, node: Node, scope: Scope, role: str) -> Term:
        """A term that is an integer by its shape, as its `role` demands."""
        term = self.term(node, scope)
        if not term.integer:
            reals = sorted(known.name for known in term.symbols if not known.integer)
            advice = f"declare {', '.join(reals)} as integer, or use floor" if reals else "use floor or ceil"
            bound = [name for name, one in scope.items() if isinstance(one, Local) and one.variable.integer]
            if isinstance(node, Token) and reals and bound:
                advice += f"; or did you mean {' or '.join(bound)}?"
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
        if self.source.text[position(name) - 1 : position(name)].isdigit():
            self.names.after_a_number.add(name.value)
        suffix = stem_and_suffix(name)[1]
        bound = [isinstance(one := scope.get(letter), Local) and one.variable.integer for letter in suffix]
        is_glued = bool(bound) and all(bound) and name not in _WORDS
        (self.names.glued if is_glued else self.names.unglued).add(name.value)
        shift = _SHIFT.match(self.source.text, name.end_pos) if name.end_pos and name not in _WORDS else None
        if shift and (is_glued or suffix in self.names.integers) and name not in GREEK:
            raise self.error(name, slips.shifted_index(name, shift[0]))
        self._refuse_suffixes(scope, name.value, name)
        return self.names.use(self.source, name, vectors.with_coordinate(self, name, indices))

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
        values = {}
        for parameter, node in zip(macro.parameters, arguments, strict=True):
            values[parameter] = (
                self.integer(node, scope, "an index") if parameter.integer else self.value(node, scope)
            )
            vectors.require_alike(self, node, (parameter, values[parameter]))
        if captured := derivatives.capture(macro.value, values):
            raise self.error(name, captured)
        self._expansion += macro.value.size
        if self._expansion > MAX_EXPANSION:
            raise self.error(
                name, f"the uses of 'let' names hold more than the limit of {MAX_EXPANSION:,} parts"
            )
        return substitute(macro.value, values)

    def member(self, scope: Scope, name: Token, nodes: list[Node]) -> Term:
        """A member of a family, or a coordinate of a vector."""
        meaning, glossary = scope.get(name), self.names.glossary
        if meaning is None:
            return self._free(scope, name, [self.integer(node, scope, "an index") for node in nodes])
        whole, count = (
            (meaning.value, len(meaning.parameters)) if isinstance(meaning, Macro) else (meaning.variable, 0)
        )
        dimension = glossary.dimension(whole)
        if dimension is not None and len(nodes) == count + 1:
            whole = self._expand(scope, name, meaning, nodes[:-1]) if isinstance(meaning, Macro) else whole
            return substitute(
                whole, {glossary.coordinate(dimension): self.integer(nodes[-1], scope, "an index")}
            )
        if isinstance(meaning, Local):
            raise self.error(name, f"{name} is a variable here, and takes no index")
        return self._expand(scope, name, meaning, nodes)

    def _member(self, scope: Scope, name: Token, arguments: "Tree[Token]") -> Term:
        return self.member(scope, name, arguments.children)

    def _call(self, scope: Scope, name: Token, arguments: "Tree[Token]") -> Term:
        meaning = scope.get(name)
        if isinstance(meaning, Macro) and meaning.parameters:
            return self._expand(scope, name, meaning, arguments.children)
        return calls.called(self, scope, name, arguments)

    def _applied(self, scope: Scope, name: Token, indices: Any, arguments: Any) -> Term:
        if name in self.names.glossary.permutations:
            return self.member(scope, name, indices.children + arguments.children)
        return calls.applied(self, scope, name, indices.children, arguments.children)

    def _gradient(self, scope: Scope, _: Token, application: Node) -> Term:
        return calls.gradient_of(self, scope, application)

    def _angled(self, scope: Scope, arguments: Any) -> Term:
        return vectors.inner_product(self, arguments.children, scope)

    def _counting(self, scope: Scope, inner: Node) -> Term:
        formula = self.build(inner, scope)
        if not formula.formula:
            raise self.error(
                inner, "square brackets hold a family's indices or a condition; group with round ones"
            )
        return aggregates.indicator(formula)

    def _group(self, scope: Scope, inner: Node) -> Term:
        return self.build(inner, scope)

    def _fenced(self, scope: Scope, function: Token, *inside: Node) -> Term:
        if parts := vectors.norm_parts(Tree("fenced", [function, *inside]), scope):
            return vectors.norm(self, parts, scope)
        name = {"ln": "log", "log_2": "log2"}.get(function, function.value)
        return make(name, self.term(inside[0], scope))

    _root = _fenced

    def _power(self, scope: Scope, base: Node, exponent: Node) -> Term:
        if parts := vectors.norm_parts(base, scope):
            return vectors.norm(self, parts, scope, self.term(exponent, scope))
        bottom, top = self.term(base, scope), self.term(exponent, scope)
        return make("exp", top) if isinstance(base, Token) and base in EULER else bottom**top

    def _sign(self, scope: Scope, sign: Token, operand: Node) -> Term:
        term = self.value(operand, scope)
        return term if sign == "+" else number(-term.value) if term.op == "number" else -term

    def _product(self, scope: Scope, *parts: Node) -> Term:
        if self.stating:
            slips.refuse_flat_power(self, scope, parts)
        return operators.product(self, scope, *parts)

    def _addition(self, scope: Scope, *parts: Any) -> Term:
        operators.refuse_loose_mod(
            self, [sign for node in parts[::2] for sign in operators.operators_of(node)]
        )
        first, *rest = [self.value(node, scope) for node in parts[::2]]
        vectors.require_alike(self, parts[1], (first, *rest))
        if self.stating:
            slips.note_idle_difference(self, parts)
        return make(
            "+",
            first,
            *[term if sign == "+" else -term for sign, term in zip(parts[1::2], rest, strict=True)],
        )

    def _comparison(self, scope: Scope, first: Node, *rest: Any) -> Term:
        for middle in rest[1:-1:2]:
            operators.refuse_glued(self, middle)
        if self.stating and len(rest) > 2 and set(rest[::2]) == {"!="}:
            raise self.error(rest[2], "this may say that neighbours differ, or that all do; write 'and'")
        if self.stating:
            slips.refuse_truism(self, scope, first, *rest[:2])
        if self.assuming and len(rest) == 2:
            slips.refuse_cancelling(self, first, rest[1])
        eulers, links = self._eulers, []
        left = self.value(first, scope)
        for relation, node in zip(rest[::2], rest[1::2], strict=True):
            if relation in ("==", "!=") and operators.operators_of(first)[-1:] != ["mod"]:
                operators.refuse_loose_mod(self, operators.operators_of(node))
            if self.source.text.startswith(("≡", "≢", r"\equiv"), position(relation)):
                raise self.error(relation, "a congruence needs its modulus, as in a ≡ b (mod n)")
            eulers_before_right = self._eulers
            right = self.value(node, scope)
            links.append(vectors.compared(self, relation, left, right))
            if self.assuming and self._eulers > eulers and not links[-1].symbols:
                raise self.error(relation, _EULER_ASSUMED)
            left, eulers = right, eulers_before_right
        return joined("and", links)

    def _congruence(self, scope: Scope, sides: Any, word: Token, modulus: Node) -> Term:
        chain = flattened(sides) if is_rule(sides, "comparison") else []
        if len(chain) != 3 or chain[1] not in ("==", "!="):
            raise self.error(word, "a congruence is written a == b (mod n)")
        difference = self.term(chain[0], scope) - self.term(chain[2], scope)
        return make(chain[1].value, aggregates.remainder(difference, self.term(modulus, scope)), 0)

    def _described(self, scope: Scope, subject: Node, _: Token, quality: Any) -> Term:
        if quality.data == "permutation":
            return calls.permutation(self, scope, subject, quality.children[0])
        return self._quality(scope, subject)

    def _quality(self, scope: Scope, first: Node, *_: Node) -> Term:
        raise self.error(
            first, "a function's quality can only be assumed, as a whole: 'f is convex and L-smooth'"
        )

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
        is_term = (
            is_rule(conclusion, "addition", "product", "power") or getattr(conclusion, "type", "") == "NUMBER"
        )
        if is_term and self.source.text.startswith("=>", position(arrow)):
            raise self.error(arrow, "=> is 'implies'; for 'at least', write >=")
        self.names.premises.append(supposed := self.formula(premise, scope))
        concluded = self.formula(conclusion, scope)
        if tied := derivatives.held_fixed([supposed], [concluded]):
            raise self.error(premise, tied[1])
        return make("implies", supposed, concluded)

    def _conditional(self, scope: Scope, _: Token, test: Node, yes: Node, no: Node) -> Term:
        branches = [self.value(node, scope) for node in (yes, no)]
        vectors.require_alike(self, yes, branches)
        return make("if", self.formula(test, scope), *branches)

    def _branching(self, scope: Scope, word: Token, test: Node, yes: Any, no: Any = None) -> Term:
        if no is None and not self.build(yes, scope).formula:
            raise self.error(word, "an 'if' between terms needs its 'else'")
        if is_rule(no, "conjunction", "disjunction", "implication") and not is_rule(yes, no.data):
            raise self.error(no.children[-1], "this may be inside the 'else' or after it; add brackets")
        if no is None and is_rule(yes, "branching") and yes.children[3:]:
            raise self.error(yes.children[3], "this 'else' may belong to either 'if'; add brackets")
        first = self._implication(scope, test, word, Tree("group", [yes]))
        return (
            first
            if no is None
            else make("and", first, implies(make("not", first.args[0]), self.formula(no, scope)))
        )

    def _equivalence(self, scope: Scope, left: Node, _: Token, right: Node) -> Term:
        first, second = self.formula(left, scope), self.formula(right, scope)
        return make("and", implies(first, second), implies(second, first))

    def _membership(self, scope: Scope, member: Node, _: Token, domain: Node) -> Term:
        term = self.term(member, scope)
        if self.assuming and isinstance(member, Token) and member in EULER:
            raise self.error(member, _EULER_ASSUMED)
        if is_rule(domain, "span") and not term.integer:
            cause = "a range holds integers only; declare this an integer, or write an interval as [0, 1]"
            raise self.error(member, cause)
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
            slips.check_quantifier(self, word, head, body, formula)
        return head.quantified(word.value, formula)

    def _total(self, scope: Scope, word: Token, binders: "Tree[Token]", body: Node) -> Term:
        return calls.over_a_range(self, scope, word, binders, body)
