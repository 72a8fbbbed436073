"""Terms as LaTeX, in a form that reads back with the same value."""

import re
from itertools import pairwise

from deltaphi.proofs.kernel.printing import index_range
from deltaphi.proofs.kernel.statement import is_name
from deltaphi.proofs.kernel.terms import COMPARISONS, ONE, TRUE, Term, body_at, fresh, number
from deltaphi.proofs.language.claims import parse_to_show
from deltaphi.proofs.language.notation.aggregates import as_remainder
from deltaphi.proofs.language.printing import FOLDED
from deltaphi.proofs.language.spellings import GREEK, sound

# How tightly a form holds together. A big sum may stand wherever nothing follows it in its product.
_OPEN, _IMPLIES, _OR, _AND, _NOT, _COMPARISON, _SUM, _SIGN, _BIG_SUM, _PRODUCT, _FACTOR, _ATOM = range(12)
_RELATIONS = {"<": "<", "<=": r"\leq", "==": "=", "!=": r"\neq", ">=": r"\geq", ">": ">"}
_FUNCTIONS = {"log": r"\ln", "log2": r"\log_{2}", "min": r"\min", "max": r"\max"}
_FENCES = {"abs": ("|", "|"), "floor": (r"\lfloor ", r"\rfloor"), "ceil": (r"\lceil ", r"\rceil")}
_UNSAFE_FACTOR = re.compile(r"^[d0]$|(Delta|Δ)(_\{.*\}|\^\{\*\}\})*$")
_EMPTY = {"+": "0", "*": "1", "and": r"\top", "or": r"\bot"}


def to_latex(term: Term | str, *context: Term) -> str:
    """A term or a formula as LaTeX: `to_latex("x <= 1")` gives `x \\leq 1`. Text is read as a claim is.

    Bound variables get names that neither the term nor the context uses.
    """
    term = term if isinstance(term, Term) else parse_to_show(term)
    return _Printer(term, *context).at(term, _OPEN)


def _round(text: str) -> str:
    return rf"\left({text}\right)"


def _verbatim(name: str) -> str:
    return r"\mathit{" + name.replace("_", r"\_") + "}"


class _Printer:
    def __init__(self, *scope: Term) -> None:
        self.scope = scope

    def at(self, term: Term, place: int) -> str:
        text, tightness = self.form(term)
        return text if tightness >= place else _round(text)

    def listed(self, terms: tuple[Term, ...]) -> str:
        return ", ".join([self.at(term, _OPEN) for term in terms])

    def form(self, term: Term) -> tuple[str, int]:
        at = self.at
        if (folded := self.folded(term)) is not None:
            return folded, _SIGN
        match term.op, term.args:
            case "number", _ if term.value < 0:
                return f"-{at(number(-term.value), _FACTOR)}", _SIGN
            case "number", _ if not term.integer:
                return rf"\frac{{{term.value.numerator}}}{{{term.value.denominator}}}", _FACTOR
            case "number", _:
                return str(term.value), _ATOM
            case "symbol", ():
                return self.name(term.value.name), _ATOM
            case "symbol", indices:
                return self.member(term.value.name, indices), _ATOM
            case op, () if op in _EMPTY:
                return _EMPTY[op], _ATOM
            case "+", (first, *rest):
                signed = [
                    f"- {at(part.args[0], _BIG_SUM)}" if part.op == "neg" else f"+ {at(part, _BIG_SUM)}"
                    for part in rest
                ]
                return " ".join([at(first, _SUM), *signed]), _SUM
            case "*", factors:
                return self.product(factors)
            case "/", (top, bottom):
                return rf"\frac{{{at(top, _OPEN)}}}{{{at(bottom, _OPEN)}}}", _FACTOR
            case "neg", (argument,):
                return f"-{at(argument, _BIG_SUM)}", _SIGN
            case "^", (base, exponent) if base.op == "symbol" and base.args and exponent.op == "+":
                return f"{_round(at(base, _ATOM))}^{{{at(exponent, _OPEN)}}}", _FACTOR
            case "^", (base, exponent):
                return f"{at(base, _ATOM)}^{{{at(exponent, _OPEN)}}}", _FACTOR
            case "exp", (argument,):
                return ("e", _ATOM) if argument is ONE else (f"e^{{{at(argument, _OPEN)}}}", _FACTOR)
            case "sqrt", (argument,):
                return rf"\sqrt{{{at(argument, _OPEN)}}}", _FACTOR
            case op, arguments if op in _FUNCTIONS:
                return _FUNCTIONS[op] + _round(self.listed(arguments)), _FACTOR
            case op, (argument,) if op in _FENCES:
                return rf"\left{_FENCES[op][0]}{at(argument, _OPEN)}\right{_FENCES[op][1]}", _ATOM
            case "diff", (body, variable):
                return rf"\frac{{\partial}}{{\partial {at(variable, _ATOM)}}}{_round(at(body, _OPEN))}", _SIGN
            case "if", (test, yes, no):
                rows = rf"{at(yes, _OPEN)} & \text{{if }} {at(test, _OPEN)} \\ "
                rows += rf"{at(no, _OPEN)} & \text{{otherwise}}"
                return rf"\begin{{cases}} {rows} \end{{cases}}", _SIGN
            case "sum" | "forall" | "exists", _:
                return self.binder(term)
        return self.connected(term)

    def folded(self, term: Term) -> str | None:
        """A maximum, a minimum or a product over a range, or a remainder."""
        if (parts := as_remainder(term)) is not None:
            return _round(rf"{self.at(parts[0], _ATOM)} \bmod {self.at(parts[1], _ATOM)}")
        for word, recognised in FOLDED:
            if (span := recognised(term, *self.scope)) is not None:
                inner = _Printer(span.index, *self.scope)
                test = "" if span.condition is TRUE else f", {inner.at(span.condition, _NOT)}"
                start = f"{inner.at(span.index, _ATOM)} = {self.at(span.low, _OPEN)}{test}"
                return rf"\{word}_{{{start}}}^{{{self.at(span.high, _OPEN)}}} {inner.at(span.body, _FACTOR)}"
        return None

    def connected(self, formula: Term) -> tuple[str, int]:
        at, parts = self.at, formula.args
        if formula.op == "not":
            return rf"\lnot {at(parts[0], _ATOM)}", _NOT
        if formula.op == "implies":
            return rf"{at(parts[0], _OR)} \Rightarrow {at(parts[1], _OR)}", _IMPLIES
        links = (formula,) if formula.op in COMPARISONS else parts
        comparisons = formula.op != "or" and all(link.op in COMPARISONS for link in links)
        if comparisons and all(left.args[1] is right.args[0] for left, right in pairwise(links)):
            rest = [f"{_RELATIONS[link.op]} {at(link.args[1], _SUM)}" for link in links]
            return " ".join([at(links[0].args[0], _SUM), *rest]), _COMPARISON
        joint, tightness = (r" \land ", _AND) if formula.op == "and" else (r" \lor ", _OR)
        return joint.join([at(part, _NOT) for part in parts]), tightness

    def name(self, name: str) -> str:
        """A name with its Greek letter, star or numeric subscript, unless that could be taken for another."""
        base, _, suffix = name.partition("_")
        letter = f"\\{base}" if base in GREEK or base == "ell" else base
        others = {known for term in self.scope for known in term.symbols if known.name != name}
        confusable = any(
            sound(known.name) == sound(name) or (known.arity and known.name == base) for known in others
        )
        if confusable or base in ("π", "pi") or (letter == base and len(base) != 1):
            return _verbatim(name)
        if suffix == "star":
            return f"{{{letter}^{{*}}}}"
        return letter if name == base else f"{letter}_{{{suffix}}}" if suffix.isdigit() else _verbatim(name)

    def member(self, family: str, indices: tuple[Term, ...]) -> str:
        # Side by side, as in w_{i j}, two letters could be two indices.
        listed = [
            r" \cdot ".join([self.at(part, _ATOM) for part in index.args])
            if index.op == "*" and all(part.op == "symbol" for part in index.args)
            else self.at(index, _OPEN)
            for index in indices
        ]
        return f"{_verbatim(family) if '_' in family else self.name(family)}_{{{', '.join(listed)}}}"

    def product(self, factors: tuple[Term, ...]) -> tuple[str, int]:
        text, tightness = "", _PRODUCT
        for count, factor in enumerate(factors):
            piece, own = self.form(factor)
            leading_sign = count == 0 and factor.op in ("neg", "number") and r"\sum" not in piece
            if leading_sign or (own == _BIG_SUM and count == len(factors) - 1):
                tightness = min(tightness, own)
            elif own < _PRODUCT:
                piece = _round(piece)
            if count:
                # Side by side, these could be read as one number, or as an operator and its argument.
                before = factors[count - 1]
                named = before.op in ("symbol", "*", "neg", "^", "exp")
                unclear = re.match(r"[0-9]|\\frac", piece) or (named and piece.startswith(r"\left("))
                text += r" \cdot " if unclear or _UNSAFE_FACTOR.search(text) else " "
            text += piece
        return text, tightness

    def binder(self, term: Term) -> tuple[str, int]:
        variable = fresh(term.hint if is_name(term.hint) else "i", term.value, term, *self.scope)
        inner, body = _Printer(variable, *self.scope), body_at(term, variable)
        name = inner.at(variable, _ATOM)
        if term.op == "sum":
            low, high = (self.at(end, _OPEN) for end in term.args[:2])
            return rf"\sum_{{{name} = {low}}}^{{{high}}} {inner.at(body, _BIG_SUM)}", _BIG_SUM
        domain = r"\mathbb{Z}" if term.value else r"\mathbb{R}"
        if (ranged := index_range(term, variable)) is not None:
            domain, body = rf"\{{{self.at(ranged[0], _SUM)}, \dots, {self.at(ranged[1], _SUM)}\}}", ranged[2]
        return rf"\{term.op} {name} \in {domain} \colon {inner.at(body, _OPEN)}", _OPEN
