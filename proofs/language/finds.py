"""Reading a `find` line, such as `find a, b, least ratio` or `find greatest c in terms of s`."""

import re

from lark import Token

from deltaphi.proofs.kernel.terms import Term, symbol
from deltaphi.proofs.language.layout import Line
from deltaphi.proofs.language.names import Names
from deltaphi.proofs.language.outline import Find
from deltaphi.proofs.language.scanner import spelling
from deltaphi.proofs.language.source import Source

_IN_TERMS_OF = re.compile(r"\sin\s+terms\s+of\s")
_ITEM = re.compile(r"\s*(?:(least|greatest)\s+)?(\w+)\s*(,|\Z)")
_FORM = "write 'find a, b, least ratio', or 'find greatest c in terms of s'"


def read_find(source: Source, names: Names, line: Line) -> Find:
    """The line's unknowns and parameters, which must be variables of the theorem."""
    split = _IN_TERMS_OF.search(source.text, line.start, line.end)
    items = _items(source, line.start, split.start() if split else line.end)
    parameters = _items(source, split.end(), line.end) if split else []
    aims = [item for item in items if item[1]]
    if len(aims) != 1 or any(item[1] for item in parameters):
        raise source.error(line.position, f"exactly one unknown is 'least' or 'greatest'; {_FORM}")
    variables: dict[re.Match[str], Term] = {}
    for item in (*items, *parameters):
        name = names.spellings.respell(source, Token("NAME", spelling(item[2]), item.start(2))).value
        known = names.free.get(name)
        if known is None or known.arity:
            cause = "is a family, but must be one number" if known else "is not a variable of this theorem"
            raise source.error(item.start(2), f"{name} {cause}")
        variable = symbol(known.name, integer=known.integer)
        if variable in variables.values():
            raise source.error(item.start(2), f"{name} stands twice in this line")
        variables[item] = variable
    return Find(
        line.number,
        " ".join(source.text[line.start : line.end].split()),
        tuple(variables[item] for item in items),
        variables[aims[0]],
        aims[0][1] == "greatest",
        tuple(variables[item] for item in parameters),
    )


def _items(source: Source, start: int, end: int) -> list[re.Match[str]]:
    items: list[re.Match[str]] = []
    while not items or items[-1][3]:
        item = _ITEM.match(source.text, start, end)
        if item is None:
            raise source.error(start, f"expected names with commas between them; {_FORM}")
        items.append(item)
        start = item.end()
    return items
