"""Statements as ordinary Coq. Each is written twice at once: as text, and as data whose meaning is that text.

Coq itself compares the two, so a fault here makes it reject the proof, or else shows in the text.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from deltaphi.proofs.certificates.export.coq.graph import Graph, Node
from deltaphi.proofs.certificates.export.coq.inferences import operands, rational
from deltaphi.proofs.certificates.export.coq.names import identifier
from deltaphi.proofs.kernel.limits import MAX_DEGREE
from deltaphi.proofs.kernel.terms import BINDERS, COMPARISONS, Symbol, Term, is_natural, subterms, unbind

# The levels of Coq's notations. An operand whose level is above that of its place gets brackets.
_ATOM, _CALL, _POWER, _PRODUCT, _SUM, _COMPARISON, _NOT, _AND, _OR, _IMPLIES, _OPEN = range(11)
_RELATIONS = {
    "<": ("<", "Below"),
    "<=": ("<=", "NotAbove"),
    "==": ("=", "Same"),
    "!=": ("<>", "Different"),
    ">=": (">=", "NotBelow"),
    ">": (">", "Above"),
}
_FUNCTIONS = {
    "R": {"exp": "exp", "log": "ln", "sqrt": "sqrt", "abs": "Rabs", "min": "Rmin", "max": "Rmax"},
    "Z": {"abs": "Z.abs", "min": "Z.min", "max": "Z.max"},
}
_JOINTS = {"and": ("/\\", _AND, "True"), "or": ("\\/", _OR, "False")}


class Written(NamedTuple):
    """Coq's text, the level of its outermost notation, and the data that `Statements.v` reads as it."""

    text: str
    level: int
    node: Node

    def at(self, place: int) -> str:
        """The text, in brackets if it binds more loosely than the level `place` allows."""
        return self.text if self.level <= place else f"({self.text})"

    @property
    def premise(self) -> str:
        """The text, for the left of `->`."""
        return self.at(_OR)

    @property
    def argument(self) -> str:
        """The text, as the argument of a function."""
        return self.at(_ATOM)


@cache
def _fits_z(term: Term) -> bool:
    """Whether the term can be written with the operations of Z, which has no `sum`."""
    if term.op in ("symbol", "floor", "ceil"):
        return term.integer
    return term.integer and term.op != "sum" and all(arg.formula or _fits_z(arg) for arg in term.args)


def _sort(integer: bool) -> str:
    return "Z" if integer else "R"


class Writer:
    """Writes the parts of one statement. A `sort` is "R" or "Z", and so is the `scope` of Coq's notations."""

    def __init__(self, graph: Graph, parts: Sequence[Term], bound: Sequence[Term] = ()) -> None:
        self.graph, self._parts, self._bound = graph, parts, list(bound)
        members = [term for part in parts for term in subterms(part) if term.op == "symbol"]
        symbols = sorted({term.value for term in (*members, *bound)})
        self._free = [known for known in symbols if all(known != variable.value for variable in bound)]
        # An index is in Z if it is an integer wherever the family is used.
        self._indices = {known: ["Z"] * known.arity for known in symbols}
        for member in members:
            for place, index in enumerate(member.args):
                if not index.integer:
                    self._indices[member.value][place] = "R"
        self.names: dict[Symbol, str] = {}
        for known in sorted(symbols, key=lambda known: identifier(known.name) != known.name):
            self.names[known] = identifier(known.name, self.names.values())

    def _type(self, known: Symbol) -> str:
        return " -> ".join([*self._indices[known], _sort(known.integer)])

    def binders(self, anonymous: bool = False) -> Iterator[str]:
        """The free symbols with their types, such as `(m n : Z)`. Anonymous ones are called v1, v2, ..."""
        for kind, group in groupby(self._free, self._type):
            names = [f"v{self.graph.number_of(known)}" if anonymous else self.names[known] for known in group]
            yield f"({' '.join(names)} : {kind})"

    def symbols(self) -> str:
        """The table that gives each free symbol's number its anonymous variable."""
        table = "NoSymbol"
        for known in reversed(self._free):
            number, sorts = self.graph.number_of(known), self._indices[known]
            member = " ".join([f"v{number}", *[f"i{place}" for place in range(len(sorts))]])
            family = f"Scalar ({'AnInteger' if known.integer else 'AReal'} ({member}))"
            for place, sort in reversed(list(enumerate(sorts))):
                family = f"Over{sort} (fun i{place} => {family})"
            table = f"(Symbol {number} ({family}) {table})"
        return table

    def _joined(self, head: str, level: int, text: str, *parts: Written) -> Written:
        return Written(text, level, self.graph.node(head, *[part.node for part in parts]))

    def _call(self, head: str, function: str, *parts: Written) -> Written:
        return self._joined(head, _CALL, " ".join([function, *[part.argument for part in parts]]), *parts)

    def _in_scope(self, written: Written, sort: str, scope: str) -> Written:
        """The text marked `%R` or `%Z`, if its sort is not the scope around it. A bare name needs no mark."""
        if sort == scope or written.text in self.names.values():
            return written
        return Written(f"{written.argument}%{sort}", _ATOM, written.node)

    def _operand(self, term: Term, sort: str, scope: str) -> Written:
        return self._in_scope(self.term(term, sort), sort, scope)

    def _under(self, binder: Term, scope: str) -> tuple[str, Written]:
        """The name of a binder's variable, and its body."""
        variable, body = unbind(binder, *self._parts, *self._bound)
        name = self.names[variable.value] = identifier(variable.value.name, self.names.values())
        self._bound.append(variable)
        written = self.formula(body, scope) if body.formula else self.term(body, "R")
        del self.names[self._bound.pop().value]
        return name, written

    def term(self, term: Term, sort: str = "R") -> Written:
        """A term as a value of a sort, in the scope of that sort."""
        op, args = term.op, term.args
        if sort == "Z" and op == "sum":
            return self._call("ZOfR", "floor", self._operand(term, "R", "Z"))
        if sort == "R" and term.integer and op in ("symbol", "floor", "ceil"):
            # A family takes its indices in any scope, so they are marked as in that of R.
            whole = self._symbol(term, "R") if op == "symbol" else self._rounded(term, "R")
            return self._call("ROfZ", "IZR", whole)
        match op:
            case "number":
                level = _ATOM if is_natural(term) else _PRODUCT
                head = f"RNum {rational(term.value)}" if sort == "R" else f"ZNum ({term.value})"
                return self._joined(head, level, str(term.value).replace("/", " / "))
            case "symbol":
                return self._symbol(term, sort)
            case "floor" | "ceil":
                return self._rounded(term, sort)
            case "+" | "*" | "/":
                return self._chain(term, sort)
            case "neg":
                inner = self.term(args[0], sort)
                # Coq takes a minus and the digits after it for one number.
                bracketed = inner.text[0].isdigit() and not (is_natural(args[0]) and args[0].value)
                text = f"({inner.text})" if bracketed else inner.at(_POWER)
                return self._joined(f"{sort}Neg", _PRODUCT, f"- {text}", inner)
            case "^":
                return self._power(args[0], args[1], sort)
            case "log2":
                inner = self.term(args[0])
                return self._joined("RLog2", _PRODUCT, f"ln {inner.argument} / ln 2", inner)
            case "if":
                test, yes, no = (
                    self.formula(args[0], sort),
                    self.term(args[1], sort),
                    self.term(args[2], sort),
                )
                text = f"if decide {test.argument} then {yes.at(_SUM)} else {no.text}"
                return self._joined(f"{sort}If", _OPEN, text, test, yes, no)
            case "sum":
                low, high = (self._operand(end, "Z", "R") for end in args[:2])
                name, body = self._under(term, "R")
                text = f"sum {low.argument} {high.argument} (fun {name} => {body.text})"
                return self._joined("RSum", _CALL, text, low, high, body)
        return self._call(sort + op.title(), _FUNCTIONS[sort][op], *[self.term(arg, sort) for arg in args])

    def _rounded(self, term: Term, scope: str) -> Written:
        return self._call(f"Z{term.op.title()}", term.op, self._operand(term.args[0], "R", scope))

    def _symbol(self, term: Term, scope: str) -> Written:
        sort, name = _sort(term.integer), self.names[term.value]
        if term in self._bound:
            return self._joined(f"{sort}Var {self._bound[::-1].index(term)}", _ATOM, name)
        texts: list[str] = []
        listed = self.graph.node("NoIndex")
        for index, kind in reversed(list(zip(term.args, self._indices[term.value], strict=True))):
            written = self._operand(index, kind, scope)
            texts.insert(0, written.argument)
            listed = self.graph.node(f"{kind}Index", written.node, listed)
        node = self.graph.node(f"{sort}Sym {self.graph.number_of(term.value)}", listed)
        return Written(" ".join([name, *texts]), _CALL if texts else _ATOM, node)

    def _chain(self, term: Term, sort: str) -> Written:
        first, *rest = term.args if term.op == "/" else operands(term)
        whole, level = self.term(first, sort), _SUM if term.op == "+" else _PRODUCT
        for part in rest:
            sign, operand = ("-", part.args[0]) if (term.op, part.op) == ("+", "neg") else (term.op, part)
            head = sort + {"+": "Add", "-": "Sub", "*": "Mul", "/": "Div"}[sign]
            right = self.term(operand, sort)
            whole = self._joined(head, level, f"{whole.at(level)} {sign} {right.at(level - 1)}", whole, right)
        return whole

    def _power(self, base: Term, exponent: Term, sort: str) -> Written:
        written = self.term(base, sort)
        # In R the exponent of `^` is a unary number, so a large one is written in Z.
        if is_natural(exponent) and (sort == "Z" or exponent.value <= MAX_DEGREE):
            text, times = f"{written.at(_CALL)} ^ {exponent.value}", self.graph.node(str(exponent.value))
            return Written(text, _POWER, self.graph.node(f"{sort}Pow", written.node, times))
        if _fits_z(exponent):
            return self._call("RPowZ", "powerRZ", written, self._operand(exponent, "Z", "R"))
        real = self.term(exponent)
        if base.op == "number" and base.value > 0:
            head = f"RPowOfNumber {base.value.numerator} {base.value.denominator}"
            return self._joined(head, _CALL, f"Rpower {written.argument} {real.argument}", real)
        return self._call("RPower", "power", written, real)

    def formula(self, formula: Term, scope: str = "R") -> Written:
        """A formula as a proposition."""
        op, args = formula.op, formula.args
        if op in COMPARISONS:
            return self._in_scope(self._comparison(formula), self._compared_in(formula), scope)
        if op in BINDERS:
            sort, (name, body) = _sort(formula.value), self._under(formula, scope)
            return self._joined(sort + op.title(), _OPEN, f"{op} {name} : {sort}, {body.text}", body)
        if self._is_range(formula):
            low, high = map(self._comparison, args)
            sort = self._compared_in(args[0])
            text = f"{low.text} {args[1].op} {self.term(args[1].args[1], sort).at(_SUM)}"
            return self._in_scope(self._joined("FAnd", _COMPARISON, text, low, high), sort, scope)
        parts = [self.formula(part, scope) for part in args]
        if op == "not":
            return self._joined("FNot", _NOT, f"~ {parts[0].argument}", *parts)
        if op == "implies":
            return self._joined("FImplies", _IMPLIES, f"{parts[0].premise} -> {parts[1].text}", *parts)
        joint, level, empty = _JOINTS[op]
        if len(parts) < 2:
            return parts[0] if parts else self._joined(f"F{empty}", _ATOM, empty)
        node = self.graph.from_right(f"F{op.title()}", [part.node for part in parts])
        return Written(f" {joint} ".join([part.at(_NOT) for part in parts]), level, node)

    def _compared_in(self, comparison: Term) -> str:
        return _sort(bool(comparison.symbols) and all(map(_fits_z, comparison.args)))

    def _comparison(self, comparison: Term) -> Written:
        sort, (sign, relation) = self._compared_in(comparison), _RELATIONS[comparison.op]
        left, right = (self.term(side, sort) for side in comparison.args)
        text = f"{left.at(_SUM)} {sign} {right.at(_SUM)}"
        return self._joined(f"{sort}Compare {relation}", _COMPARISON, text, left, right)

    def _is_range(self, formula: Term) -> bool:
        """Whether Coq has a notation such as `a <= x < b` for the formula."""
        if formula.op != "and" or len(formula.args) != 2:
            return False
        low, high = formula.args
        ascending = {low.op, high.op} <= {"<", "<="} and low.args[1] is high.args[0]
        return ascending and self._compared_in(low) == self._compared_in(high)
