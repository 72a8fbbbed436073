"""Cutting LaTeX into items, with brackets matched and whatever only affects the look left out."""

import re
from dataclasses import dataclass, field

from deltaphi.proofs.language.latex.notation import Notation
from deltaphi.proofs.language.scanner import (
    FIXED,
    FUNCTION_NAMES,
    is_lowered,
    is_raised,
    normalise,
    spelling,
    unslashed,
)
from deltaphi.proofs.language.source import MAX_NESTING, Source
from deltaphi.proofs.language.spellings import GREEK

ACCENTS = ("hat", "bar", "tilde")
_SYNONYMS = {
    "<=": "le leq leqslant leqq",
    ">=": "ge geq geqslant geqq",
    "!=": "ne neq not=",
    "<": "lt",
    ">": "gt",
    "*": "times ast star",
    "·": "cdot",
    "/": "div",
    ":": "colon mid",
    "∈": "in",
    "∧": "land wedge",
    "∨": "lor vee",
    "¬": "lnot neg not",
    "⇒": "implies Rightarrow Longrightarrow rightarrow longrightarrow to",
    "⇔": "iff Leftrightarrow Longleftrightarrow leftrightarrow",
    "∞": "infty",
    "≡": "equiv",
    "∇": "nabla",
    "mod": "bmod mod",
    "‖": "Vert",
    "∀": "forall",
    "∃": "exists",
    "true": "top intercal",
    "false": "bot",
    "..": "dots ldots cdots dotsc",
    "frac": "frac dfrac tfrac cfrac nicefrac",
    "hat": "hat widehat",
    "bar": "bar overline",
    "tilde": "tilde widetilde",
    "|": "vert",
    "'": "prime",
    "[": "lbrack",
    "]": "rbrack",
    r"\{": "lbrace",
    r"\}": "rbrace",
    "gap": "quad qquad \\",
    **{
        name: name
        for name in ("sqrt", "sum", "prod", "pmod", "substack", "partial", "exp", "log", "ln", "min", "max")
    },
}
_COMMANDS = {f"\\{name}": meaning for meaning, names in _SYNONYMS.items() for name in names.split()}
_COMMANDS |= {r"\|": "‖", r"\#": "count", "⟨": r"\langle", "⟩": r"\rangle", "∑": "sum", "∏": "prod"}
# The commands for a relation with a slash through it.
_NEGATED = {
    f"\\{name}": sign
    for sign, names in {
        "<=": "nleq nle nleqslant nleqq",
        ">=": "ngeq nge ngeqslant ngeqq",
        "<": "nless",
        ">": "ngtr",
        "∈": "notin",
    }.items()
    for name in names.split()
}
_CLOSERS = {
    r"\langle": r"\rangle",
    r"\lVert": r"\rVert",
    "‖": "‖",
    "(": ")",
    "[": "]",
    "{": "}",
    r"\{": r"\}",
    r"\lvert": r"\rvert",
    r"\lfloor": r"\rfloor",
    r"\lceil": r"\rceil",
    r"\begin{cases}": r"\end{cases}",
    "|": "|",
}
_PIECE = re.compile(
    r"""
    (?P<unseen> [\s~\u200b\ufeff]+ | \\[,;:!\s] | \\(?:label|tag\*?)\{[^{}]*\}
        | \\(?:displaystyle|textstyle|limits|nolimits|nonumber|notag)(?![A-Za-z]) )
    | (?P<gap> \$ | \\[][()] | \\(?:begin|end)\{(?:equation|align|aligned|gather|multline|split)\*?\} )
    | \\(?:math(?:rm|it|sf|tt)|text(?:rm|it|sf|sc|tt)?|operatorname|mbox)\s*\{(?P<word>[^{}]*)\}
    | (?P<one> \\math(?:bb|bf|ds|bbm)\s*(?:\{1\}|1) | \\mathbb\s*\{I\} )
    | \\(?:mathbf|boldsymbol|bm|vec)(?![A-Za-z])\s*(?P<bold> \{\s*\\?[A-Za-z]+\s*\} | [A-Za-z] )
    | \\mathbb\s*(?P<sort>\{[RZN]\}|[RZN]) | (?P<set>[ℝℤℕ])
    | (?P<number> [0-9]+(?:\.[0-9]+)? | \.[0-9]+ )
    | (?P<letters> [A-Za-z]+ )
    | (?:\\(?P<size>left|right|[bB]igg?[lr]?)(?![A-Za-z])\s*)?
        (?P<symbol> \\(?:begin|end)\{cases\} | \\not\s*= | \\[A-Za-z]+ | \\.
        | <=> | ==?> | [<>=!]= | \*\* | \.\.\.? | . )
    """,
    re.VERBOSE | re.DOTALL,
)
_PHRASES = dict.fromkeys(("for", "for all", "for every", "for each"), "∀") | {"for some": "∃", "iff": "⇔"}
_PROSE = ("all", "any", "with", "where", "when", "since", "so", "thus", "hence", "iff", "in")


@dataclass
class Item:
    """A number, name, word (a name in a text font), function, command, operator, mark or group.

    A group's text is its opening bracket. An operator's is a key of the plain scanner's `FIXED`.
    """

    kind: str
    text: str
    position: int
    inner: list["Item"] = field(default_factory=list)
    closer: str = ""

    @property
    def is_operand(self) -> bool:
        """Whether a factor of a product can begin with this item."""
        return self.kind in ("number", "name", "word", "function", "command", "group")

    def has(self, *kinds: str) -> bool:
        """Whether this is an operator whose token has one of the kinds."""
        return self.kind == "operator" and FIXED[self.text][0] in kinds


def read_items(source: Source, notation: Notation) -> list[Item]:
    """The outermost items of a formula."""
    stack = [Item("group", "", 0)]
    for found in _PIECE.finditer(source.text):
        start, siblings = found.start(), stack[-1].inner
        text = re.sub(r"\s", "", found["symbol"] or "")
        text = _COMMANDS.get(text, text)
        if text not in FIXED and (sign := _NEGATED.get(text) or unslashed(text)):
            siblings.append(Item("operator", "¬", start))
            text = sign
        if text in ("|", "‖") and (size := found["size"] or "")[-1:] in ("t", "l", "r"):
            text = ("\\l" if size == "left" or size.endswith("l") else "\\r") + (
                "vert" if text == "|" else "Vert"
            )
        ends_operand = bool(siblings) and (siblings[-1].is_operand or siblings[-1].text in ("'", "*"))
        follows_in = len(stack) > 1 and any(item.has("IN") for item in stack[-2].inner[-2:-1])
        half_open = follows_in and stack[-1].text in ("(", "[") and text in (")", "]")
        if half_open or (text == _CLOSERS.get(stack[-1].text) and (text not in ("|", "‖") or ends_operand)):
            stack.pop().closer = text
        elif text in _CLOSERS:
            if text == "|" and ends_operand:
                _refuse_nested_bars(source, start, siblings)
            if len(stack) > MAX_NESTING:
                raise source.error(start, f"this is nested deeper than the limit of {MAX_NESTING} levels")
            stack.append(Item("group", text, start))
            siblings.append(stack[-1])
        elif text in _CLOSERS.values():
            wanted = _CLOSERS.get(stack[-1].text)
            raise source.error(
                start, f"expected {wanted}, but found {text}" if wanted else "nothing is open here"
            )
        elif text:
            aligns = text == "&" and stack[-1].text != r"\begin{cases}"
            siblings.append(_symbol(source, "gap" if aligns else text, start))
        else:
            siblings += _words(source, found, notation)
    if len(stack) > 1:
        raise source.error(stack[-1].position, f"expected a {_CLOSERS[stack[-1].text]} that closes this")
    items = stack[0].inner
    while items and (items[-1].kind == "gap" or items[-1].text in (".", ",")):
        items.pop()
    return items[next((at for at, item in enumerate(items) if item.kind != "gap"), 0) :]


def _refuse_nested_bars(source: Source, start: int, siblings: list[Item]) -> None:
    """In |a|b|c|, the middle bars could hold b just as well."""
    for back in range(len(siblings) - 1, -1, -1):
        if (siblings[back].kind, siblings[back].text) == ("group", "|"):
            if back + 1 < len(siblings) and siblings[back + 1].is_operand:
                raise source.error(start, r"these bars pair up in two ways; write \left| and \right|")
            return


def _symbol(source: Source, text: str, start: int) -> Item:
    if is_lowered(text[0]):
        raise source.error(start, "in LaTeX a subscript is written with _, as in x_{i}")
    if text == "!=" and re.match(r"[\w)}]!", source.text[start - 1 : start + 1]):
        raise source.error(start, r"this may be a factorial, which is not in the language; write \neq")
    if text == "∇":
        return Item("command", text, start)
    if text in FIXED or (normalise(text) in FIXED and not is_raised(text[0])):
        plain = "==" if text == "=" else text if text in FIXED else normalise(text)
        return Item(
            "mark" if FIXED[plain][0] == "_POWER" else "operator", "^" if text == "**" else plain, start
        )
    if text in ("_", "'", "&", ".", "partial"):
        return Item("mark", text, start)
    if text == "gap":
        return Item("gap", text, start)
    if text in ("mod", "≡", "pmod"):
        return Item("infix", text, start)
    if text in ("frac", "sqrt", "sum", "prod", "count", "substack", *ACCENTS):
        return Item("command", text, start)
    if text in FUNCTION_NAMES:
        return Item("function", text, start)
    if text in (r"\pi", "π") and not re.match(r"\s*(?:_|\(|\\in\s*S)", source.text[start + len(text) :]):
        raise source.error(start, r"the number pi is not in the language; for a variable, write \mathit{pi}")
    if text[1:] in GREEK or text == r"\ell":
        return Item("name", text[1:], start)
    if len(text) == 1 and spelling(text).isidentifier() and not is_raised(text):
        return Item("name", spelling(text), start)
    advice = r"; write \ln, or \log_2" if text == r"\lg" else ""
    raise source.error(
        start, f"{ascii(text) if not text.isprintable() else text[:30]} is not in the language{advice}"
    )


def _words(source: Source, found: re.Match[str], notation: Notation) -> list[Item]:
    start, kind, text = found.start(), found.lastgroup or "", found.group()
    if kind == "unseen":
        return []
    if kind == "number" and re.match(r"[eE][-+]?[0-9]", source.text[found.end() : found.end() + 3]):
        raise source.error(
            start, r"this may be a power of ten or a multiple of e; write 10^{-9}, or 2\,e - 1"
        )
    if kind in ("gap", "number"):
        return [Item(kind, text, start)]
    if kind == "one":
        return [Item("command", "indicator", start)]
    if kind == "bold":
        name = found[kind].strip("{} \\")
        notation.bold.setdefault(name, (source, start))
        return [Item("name" if len(name) == 1 or name in GREEK else "word", name, start)]
    if kind in ("sort", "set"):
        return [Item("sort", normalise(found[kind].strip("{}")), start)]
    word = spelling(found[kind].replace(r"\_", "_").strip())
    if kind == "word" and word in _PHRASES and not text.startswith(r"\mathit"):
        return [Item("operator", _PHRASES[word], start)]
    if kind == "word" and word in ("if", "otherwise", "else"):
        return [Item("mark", word, start)]
    if word in FIXED and word.isalpha():
        return [Item("operator", word, start)]
    if word in FUNCTION_NAMES:
        return [Item("function", word, start)]
    if kind == "letters":
        return [Item("name", name, start + at) for at, name in enumerate(notation.split(source, start, word))]
    prose = word in _PROSE and not text.startswith(r"\mathit")
    if prose or not word.isidentifier() or found[kind] != found[kind].strip() or any(map(is_raised, text)):
        raise source.error(start, "only a name can stand in text here; pass each assumption on its own")
    return [Item("name" if word in ("e", "d") else "word", word, start)]
