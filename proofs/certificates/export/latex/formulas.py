"""Typeset formulas as LaTeX.

`language/mathml.py` has already chosen the fractions, brackets and places to break a line, with every `let`
name kept. This writes its choices in LaTeX, so a paper and the web report show a formula alike.
"""

from xml.etree.ElementTree import Element, fromstring

from deltaphi.proofs.certificates.export.latex.text import escaped, symbol
from deltaphi.proofs.language.spellings import GREEK

_OPERATORS = ("log", "ln", "exp", "min", "max")
_PENALTY_PER_LEVEL = 40  # So a line breaks at the loosest operator that lets it fit.


def formula(html: str) -> str:
    """The HTML of `language/mathml.py` as a formula in a paragraph."""
    root = fromstring(f"<span>{html.replace('<wbr>', '<wbr/>')}</span>")
    return f"${_row(root, 0)}$"


def _row(element: Element, level: int | None) -> str:
    """The parts in a row. `level` counts the operators around them, and is None where no line can break."""
    parts = list(element)
    if parts and parts[0].get("stretchy") == "true":
        return _fenced(parts, None if element.find(".//mtable") is not None else level)
    return " ".join([_part(part, level) for part in parts])


def _fenced(parts: list[Element], level: int | None) -> str:
    """Tall brackets. `\\left` would forbid breaking the line between them."""
    opening, *inner = parts
    closing = _sign(inner.pop()) if inner[-1].get("stretchy") == "true" else "."
    left, right = (r"\left", r"\right") if level is None else (r"\biggl", r"\biggr")
    return " ".join([left + _sign(opening), *[_part(part, level) for part in inner], right + closing])


def _sign(element: Element) -> str:
    text = element.text or ""
    if text in ("{", "}"):
        return f"\\{text}"
    return symbol(text) or (text if text in tuple("()[],:=+/") else rf"\mathbin{{\text{{{escaped(text)}}}}}")


def _name(name: str) -> str:
    if name in _OPERATORS or name in GREEK:
        return f"\\{name}"
    if len(name) == 1 and (name.isascii() and name.isalpha()):
        return name
    words = r"\_".join(map(escaped, name.split("_")))
    return (len(name) == 1 and symbol(name)) or rf"\textit{{{words}}}"


def _part(element: Element, level: int | None) -> str:
    text = element.text or ""
    match element.tag:
        case "span":
            return _row(element, None if level is None else level + 1)
        case "math" | "mrow" | "mtd":
            return _row(element, level)
        case "wbr":
            return f"\\penalty{_PENALTY_PER_LEVEL * (level or 0)}\n"
        case "mi":
            return _name(text)
        case "mn":
            return text if text.replace(".", "").isdigit() else rf"\text{{{escaped(text)}}}"
        case "mo" if element.get("minsize"):
            return (r"\biggl" if text == "(" else r"\biggr") + text
        case "mo":
            return _sign(element)
        case "mtext" | "code":
            return rf"\text{{{escaped(text)}}}"
        case "mspace":
            return r"\;" if element.get("width") == "0.5em" else r"\,"
        case "mtable":
            rows = [" & ".join([_part(cell, None) for cell in row]) for row in element]
            return r"\begin{array}{@{}ll@{}} " + r" \\ {}".join(rows) + r" \end{array}"
        case "msqrt":
            return rf"\sqrt{{{_row(element, None)}}}"
    first, *rest = [_part(part, None) for part in element]
    if element.tag == "mfrac":
        return rf"\frac{{{first}}}{{{rest[0]}}}"
    if element.tag == "munder":
        return rf"\mathop{{{first}}}_{{{rest[0]}}}"
    # A script needs braces round a base that has one of its own, except for a power of a member: x_i^2.
    bare = element[0].tag in ("mi", "mo", "mn") or (element.tag, element[0].tag) == ("msup", "msub")
    marks = "^" if element.tag == "msup" else "_^"
    return (first if bare else f"{{{first}}}") + "".join(map("{}{{{}}}".format, marks, rest))
