"""Checking a certificate: rebuild its terms, replay its inferences, and compare the results to its claims."""

import json
import re
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Any

from deltaphi.proofs.kernel import rules
from deltaphi.proofs.kernel.limits import MAX_CERTIFICATE_BYTES, Rejected, limited_work, require, spend
from deltaphi.proofs.kernel.printing import show_statement
from deltaphi.proofs.kernel.statement import Statement, establish, is_name
from deltaphi.proofs.kernel.terms import BINDERS, Term, bind, make, number, symbol

FORMAT, VERSION = "deltaphi-certificate", 1

# The arguments of each rule. A term or a theorem is the position of an earlier one, a list here stands for
# any number of its one element, and a tuple for a list of just that shape.
TERM, THEOREM = "term", "theorem"
RULES: dict[str, tuple[Callable[..., rules.Theorem], tuple[Any, ...]]] = {
    "assume": (rules.assume, (TERM,)),
    "restate": (rules.restate, (THEOREM, TERM)),
    "discharge": (rules.discharge, (TERM, THEOREM)),
    "apply": (rules.apply, (THEOREM, THEOREM)),
    "cut": (rules.cut, (THEOREM, THEOREM)),
    "contradiction": (rules.contradiction, (TERM, THEOREM)),
    "cases": (rules.cases, (TERM, THEOREM, THEOREM)),
    "conjoin": (rules.conjoin, ([THEOREM],)),
    "conjunct": (rules.conjunct, (THEOREM, int)),
    "generalise": (rules.generalise, (TERM, THEOREM)),
    "specialise": (rules.specialise, (THEOREM, TERM)),
    "instantiate": (rules.instantiate, (THEOREM, [(TERM, TERM)])),
    "axiom": (rules.axiom, (str,)),
    "conditional": (rules.conditional, (TERM,)),
    "arithmetic": (rules.arithmetic, (TERM, [(TERM, [THEOREM])])),
    "induction": (rules.induction, (TERM, TERM, TERM)),
    "mean_value": (rules.mean_value, (TERM, TERM, TERM, TERM)),
    "define": (rules.define, (TERM, TERM, THEOREM)),
}
_KEYS = ("format", "version", "terms", "inferences", "given", "trusted", "claims")
_KINDS: dict[type, str] = {int: "an integer", str: "a string", list: "a list"}
_NUMBER = re.compile(r"-?[0-9]{1,4250}(/[1-9][0-9]{0,4250})?")
_TITLE = re.compile(r"[\w.'/-]{1,400}")


class Reader:
    """The terms and theorems built so far, and the place that is being read."""

    def __init__(self) -> None:
        self.tables: dict[str, list[Any]] = {TERM: [], THEOREM: []}
        self.place = "the header"

    def read(self, data: Any, shape: Any) -> Any:
        spend(1)
        if isinstance(shape, str):
            table = self.tables[shape]
            if type(data) is not int or not 0 <= data < len(table):
                raise Rejected(f"expected the position of an earlier {shape}")
            return table[data]
        if isinstance(shape, type):
            if type(data) is not shape:
                raise Rejected(f"expected {_KINDS[shape]}")
            return data
        require(type(data) is list, "expected a list")
        shapes = shape * len(data) if isinstance(shape, list) else shape
        if len(data) != len(shapes):
            raise Rejected(f"expected {len(shapes)} items")
        return tuple(map(self.read, data, shapes))

    def head(self, entry: Any) -> tuple[str, list[Any]]:
        require(type(entry) is list and bool(entry), "expected a list that begins with a name")
        return self.read(entry[0], str), entry[1:]

    def term(self, entry: Any) -> Term:
        op, rest = self.head(entry)
        if op == "number":
            (text,) = self.read(rest, (str,))
            require(_NUMBER.fullmatch(text) is not None, "expected an integer or a fraction of limited size")
            return number(Fraction(text))
        if op in ("real", "integer"):
            name, indices = self.head(rest)
            require(len(name) <= 200 and is_name(name), "expected the name of a variable")
            return symbol(name, *self.read(indices, [TERM]), integer=op == "integer")
        require(op not in BINDERS or bool(rest), "a binder needs a variable and a body")
        return (bind if op in BINDERS else make)(op, *self.read(rest, [TERM]))

    def theorem(self, entry: Any) -> rules.Theorem:
        name, arguments = self.head(entry)
        require(name in RULES, "no such rule")
        self.place += f" ({name})"
        rule, shape = RULES[name]
        return rule(*self.read(arguments, shape))

    def statements(self, data: Any) -> list[Statement]:
        require(type(data) is dict and data.get("format") == FORMAT, "this is not a deltaphi certificate")
        require(self.read(data.get("version"), int) == VERSION, f"this release reads version {VERSION} only")
        require(data.keys() == set(_KEYS), f"expected exactly the keys {', '.join(_KEYS)}")
        for key, table, build in (("terms", TERM, self.term), ("inferences", THEOREM, self.theorem)):
            self.place = key
            for position, entry in enumerate(self.read(data[key], list)):
                self.place = f"{key}[{position}]"
                self.tables[table].append(build(entry))
        self.place = "the statement"
        given, trusted = self.read(data["given"], [TERM]), self.read(data["trusted"], [TERM])
        statements = []
        for name, claim, theorem in self.read(data["claims"], [(str, TERM, THEOREM)]):
            require(_TITLE.fullmatch(name) is not None, "expected a claim's name")
            self.place = f"claim {name}"
            statements.append(Statement(name, given, trusted, claim))
            establish(statements[-1], theorem)
        require(bool(statements), "the certificate claims nothing")
        show_statement(statements[-1])  # A statement that is too long to print is refused here.
        return statements


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    spend(10)
    require(len(dict(pairs)) == len(pairs), "a key is repeated")
    return dict(pairs)


def check(text: str | bytes, reader: Reader | None = None) -> list[Statement]:
    """The statements that a certificate proves, the main one last. Raises `Rejected` on any fault.

    A new `reader` may be passed in, to see the theorems afterwards.
    """
    require(len(text) <= MAX_CERTIFICATE_BYTES, f"larger than the limit of {MAX_CERTIFICATE_BYTES:,} bytes")
    with limited_work():
        try:
            data = json.loads(text, object_pairs_hook=_unique_keys)
        except (ValueError, RecursionError) as error:
            raise Rejected(f"not valid JSON: {error}") from error
        reader = reader or Reader()
        try:
            return reader.statements(data)
        except (Rejected, RecursionError) as error:
            raise Rejected(f"{reader.place}: {error}") from error


def check_file(path: Path) -> list[Statement]:
    """Check the certificate in a file. Raises `OSError` if it cannot be read."""
    with path.open("rb") as file:
        return check(file.read(MAX_CERTIFICATE_BYTES + 1))
