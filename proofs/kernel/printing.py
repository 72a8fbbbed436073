"""Terms and statements as text in the claim language. A reader trusts this to see what was proved."""

import re
from itertools import pairwise

from deltaphi.proofs.kernel.limits import spend
from deltaphi.proofs.kernel.statement import Statement, is_name
from deltaphi.proofs.kernel.terms import COMPARISONS, FALSE, Term, body_at, fresh

# How tightly each form holds together. An operand that is looser than its place allows gets brackets.
_OPEN, _IMPLIES, _JOINED, _NOT, _COMPARISON, _SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(10)
# Any other character might be invisible, run from right to left, or pass for another.
_UNFAMILIAR = re.compile(r"[^\n -~α-ξπ-ωΓΔΘΛΞΠΣΦΨΩ]")


def show(term: Term, *context: Term) -> str:
    """The text of a term. Its bound variables get names that neither it nor the context uses."""
    return _Printer(term, *context).at(term, _OPEN)


def show_statement(statement: Statement) -> str:
    """A statement as the lines of a proof file. Unfamiliar characters are shown by their code points."""
    formulas = (*statement.given, *statement.trusted, statement.claim)
    integers = sorted({symbol.name for formula in formulas for symbol in formula.symbols if symbol.integer})
    printer = _Printer(*formulas)
    lines = [f"integer {', '.join(integers)}"] if integers else []
    lines += [f"given {printer.at(given, _OPEN)}" for given in statement.given]
    lines += [f"trust {printer.at(trusted, _OPEN)}" for trusted in statement.trusted]
    lines.append(f"show {printer.at(statement.claim, _OPEN)}")
    verdict = "vacuous" if statement.claim is FALSE else "proved"
    text = "\n  ".join([f"{verdict}: {statement.name}", *lines])
    return _UNFAMILIAR.sub(lambda found: found[0].encode("ascii", "backslashreplace").decode(), text)


def index_range(quantifier: Term, variable: Term) -> tuple[Term, Term, Term] | None:
    """The ends and the body, if a quantifier at a fresh variable has the form `i in low..high: body`."""
    whole = body_at(quantifier, variable)
    joint = "implies" if quantifier.op == "forall" else "and"
    if not variable.integer or whole.op != joint or len(whole.args) != 2:
        return None
    guard, body = whole.args
    if guard.op != "and" or [part.op for part in guard.args] != ["<=", "<="]:
        return None
    (low, first), (second, high) = guard.args[0].args, guard.args[1].args
    if first is not variable or second is not variable or variable.value in low.symbols | high.symbols:
        return None
    return (low, high, body) if low.integer and high.integer else None


class _Printer:
    def __init__(self, *scope: Term) -> None:
        self.scope = scope

    def at(self, term: Term, place: int) -> str:
        text, tightness = self.form(term)
        spend(3 + len(text) // (4 if text.isascii() else 1))
        return text if tightness >= place else f"({text})"

    def form(self, term: Term) -> tuple[str, int]:
        at = self.at
        match term.op, term.args:
            case "number", _:
                return str(term.value), _PRODUCT if not term.integer else _SIGN if term.value < 0 else _ATOM
            case "bound", _:
                return f"#{term.value[0]}", _ATOM
            case "symbol", indices:
                listed = ", ".join([at(index, _OPEN) for index in indices])
                return term.value.name + (f"[{listed}]" if indices else ""), _ATOM
            case "+" | "*" | "and" | "or", ():
                return {"+": "0", "*": "1", "and": "true", "or": "false"}[term.op], _ATOM
            case "+", (first, *rest):
                signed = [
                    f"- {at(part.args[0], _PRODUCT)}" if part.op == "neg" else f"+ {at(part, _PRODUCT)}"
                    for part in rest
                ]
                return " ".join([at(first, _SUM), *signed]), _SUM
            case "*" | "/", (first, *rest):
                return term.op.join([at(first, _PRODUCT), *[at(part, _POWER) for part in rest]]), _PRODUCT
            case "neg", (argument,):
                return f"-{at(argument, _POWER)}", _SIGN
            case "^", (base, exponent):
                return f"{at(base, _ATOM)}^{at(exponent, _ATOM)}", _POWER
            case op, (left, right) if op in COMPARISONS:
                return f"{at(left, _SUM)} {op} {at(right, _SUM)}", _COMPARISON
            case "and", parts if _is_chain(parts):
                links = [f"{part.op} {at(part.args[1], _SUM)}" for part in parts]
                return " ".join([at(parts[0].args[0], _SUM), *links]), _JOINED
            case "and" | "or", parts:
                return f" {term.op} ".join([at(part, _NOT) for part in parts]), _JOINED
            case "not", (argument,):
                return f"not {at(argument, _ATOM)}", _NOT
            case "implies", (premise, conclusion):
                return f"{at(premise, _JOINED)} implies {at(conclusion, _IMPLIES)}", _IMPLIES
            case "if", (test, yes, no):
                return f"if {at(test, _IMPLIES)} then {at(yes, _SUM)} else {at(no, _OPEN)}", _OPEN
            case "sum" | "forall" | "exists", _ if not term.loose:
                return self.binder(term)
        return f"{term.op}({', '.join([at(argument, _OPEN) for argument in term.args])})", _ATOM

    def binder(self, term: Term) -> tuple[str, int]:
        variable = fresh(term.hint if is_name(term.hint) else "i", term.value, term, *self.scope)
        name, inner = variable.value.name, _Printer(variable, *self.scope)
        body = body_at(term, variable)
        ranged = (term.args[0], term.args[1], body) if term.op == "sum" else index_range(term, variable)
        if ranged is None:
            return f"{term.op} {'integer' if term.value else 'real'} {name}: {inner.at(body, _OPEN)}", _OPEN
        low, high, body = ranged
        text = f"{name} in {self.at(low, _SUM)}..{self.at(high, _SUM)}: {inner.at(body, _OPEN)}"
        return (f"sum({text})", _ATOM) if term.op == "sum" else (f"{term.op} {text}", _OPEN)


def _is_chain(parts: tuple[Term, ...]) -> bool:
    # A reader might take `a != b != c` to say that a differs from c.
    links = all(part.op in COMPARISONS and part.op != "!=" for part in parts)
    return links and all(left.args[1] is right.args[0] for left, right in pairwise(parts))
