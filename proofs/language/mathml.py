"""Formulas as MathML, the way they are written: `let` names stay, and nothing is rearranged."""

import re
import unicodedata
from html import escape
from itertools import pairwise
from typing import Any

from lark import Token, Tree

from deltaphi.proofs.language.notation.vectors import norm_parts
from deltaphi.proofs.language.source import Source
from deltaphi.proofs.language.spellings import GREEK
from deltaphi.proofs.language.syntax import parse
from deltaphi.proofs.language.trees import Node, flattened, is_rule
from deltaphi.reference.errors import InputError

_SIGNS = {"-": "−", "<=": "≤", ">=": "≥", "==": "=", "!=": "≠", "in": "∈", "..": "…"}
_SIGNS |= {"implies": "⟹", "iff": "⟺", "forall": "∀", "exists": "∃"}
_FENCES = {"abs": "||", "floor": "⌊⌋", "ceil": "⌈⌉", "norm": "‖‖", "dot": "⟨⟩"}
_BIG_SIGNS = {"sum": "∑", "prod": "∏"}
_ACCENTS = {"star": "∗", "prime": "′"}
_WORDS = {"conjunction": "and", "disjunction": "or"}
_LOGICAL = ("implication", "conjunction", "disjunction", "quantified", "comparison")
_TALL = ("<mfrac", "<munder", "<mtable")
_THIN, _WIDE = '<mspace width="0.17em"></mspace>', '<mspace width="0.5em"></mspace>'
_COMMA = "<mo>,</mo>"
_LONG, _WIDEST = 14, 28  # Widths past which a term may break, and a fraction or cases are written in a row.
# An inline block would stand on its last line, and so put the start of a formula below its middle.
_BOX = "display:inline-flex;flex-wrap:wrap;align-items:baseline"
# Firefox leaves a big sign's own spacing out of a formula's width, so that the next piece would overlap it.
_SPACED = 'style="padding:0 0.12em"'


def typeset_text(text: str) -> str:
    """HTML for a formula or a term in the plain language. Anything else is shown as the text it is."""
    try:
        return typeset(parse(Source("the formula", text), 0, len(text)))
    except (InputError, RecursionError):
        return f"<code>{escape(text)}</code>"


def typeset_point(point: dict[str, str]) -> str:
    """HTML for the values of a witness."""
    return ", ".join(typeset_text(f"{name} == {value}") for name, value in point.items())


def typeset_definition(left: Node, right: Node) -> str:
    """HTML for the two sides of a `let` line."""
    return _boxed([typeset(left), typeset(right, _operator("≔"))])


def typeset(node: Any, before: str = "", after: str = "") -> str:
    """HTML for a syntax tree, between two pieces of MathML.

    Browsers do not break MathML across lines. So each operand is a box of its own, nested as in the tree,
    and a line breaks at the loosest operator that lets it fit.
    """
    if is_rule(node, "group") and is_rule(node.children[0], *_LOGICAL):
        return _bracketed(node.children[0], before, after)
    operands = _operands(node)
    if is_rule(node, "quantified"):
        return _boxed([_math(before + operands[0][0]), typeset(operands[0][1], "", after)])
    if operands:
        return _broken(operands, before, after)
    row = _row(node)
    return (_width(row) > _LONG and _opened(node, before, after)) or _math(before + row + after)


def _opened(node: Any, before: str, after: str) -> str | None:
    """A long term with places to break inside it, or None if it has to stay in one piece."""
    if isinstance(node, Token):
        return None
    parts = node.children
    match node.data:
        case "group":
            if is_rule(parts[0], "conditional"):
                return _opened(parts[0], before, after)
            return _bracketed(parts[0], before, after)
        case "sign" | "denial":
            return typeset(parts[1], before + _prefix(node), after)
        case "total":
            inside = _bracketed if is_rule(parts[2], "addition", *_LOGICAL) else typeset
            return _boxed(
                [_math(before + _big_signs(parts[0], parts[1].children)), inside(parts[2], "", after)]
            )
        case "call" if parts[0] not in (*_FENCES, "sqrt"):
            opening, closing = _brackets(_row(node))
            arguments = [(_COMMA, argument) for argument in parts[1].children]
            return _broken(arguments, before + _function(parts[0]) + opening, closing + after)
        case "product":
            return _opened_product(flattened(node), before, after)
        case "conditional" if _width(_row(node)) > _WIDEST:
            return _opened_conditional(node, before, after)
    return None


def _opened_conditional(node: Any, before: str, after: str) -> str:
    """Cases in words, as they are written: (if A then x else if B then y else z)."""
    branches: list[tuple[str, Node]] = []
    while is_rule(node, "conditional"):
        _, test, value, node = node.children
        branches += [(_word("else if"), test), (_word("then"), value)]
    branches.append((_word("else"), node))
    opening, closing = _brackets("".join(_row(part) for _, part in branches))
    return _broken(branches, f"{before}{opening}<mtext>if</mtext>{_WIDE}", closing + after)


def _opened_product(parts: list[Any], before: str, after: str) -> str | None:
    """Factors side by side. A last divisor follows a slash, if the fraction would be too wide for a phone."""
    factors, operators = parts[::2], parts[1::2]
    if any(operator != "*" for operator in operators[:-1]) or operators[-1] not in ("*", "/"):
        return None
    if operators[-1] == "/" and _width(_product(*parts)) <= _WIDEST:
        return None
    leads = [_THIN if _may_touch(left, right) else "<mo>·</mo>" for left, right in pairwise(factors)]
    if operators[-1] == "/":
        leads[-1] = "<mo>/</mo>"
    closed = [Tree("group", [f]) if is_rule(_unsigned(f), "total") else f for f in factors[:-1]]
    return _broken(list(zip(["", *leads], [*closed, factors[-1]], strict=True)), before, after)


def _width(row: str) -> int:
    """Roughly how wide some MathML is, in signs. Cases are as wide as the widest."""
    return max(len(re.sub("<[^>]*>", "", line)) for line in row.split("<mtr>"))


def _broken(operands: list[tuple[str, Node]], before: str, after: str) -> str:
    last = len(operands) - 1
    return _boxed(
        [
            typeset(operand, lead if count else before, after if count == last else "")
            for count, (lead, operand) in enumerate(operands)
        ]
    )


def _boxed(boxes: list[str]) -> str:
    return f'<span style="{_BOX}">{"<wbr>".join(boxes)}</span>'


def _bracketed(node: Node, before: str, after: str) -> str:
    opening, closing = _brackets(_row(node))
    return typeset(node, before + opening, closing + after)


def _brackets(content: str) -> tuple[str, str]:
    """Brackets that may land on different lines, where they cannot stretch to fit what is between them."""
    if not any(tag in content for tag in _TALL):
        return _bracket("("), _bracket(")")
    tall = '<mo minsize="2.2em" maxsize="2.2em" lspace="0" rspace="0">{}</mo>'
    return tall.format("("), tall.format(")")


def _math(content: str) -> str:
    # Firefox may wrap between the children of <math>, even where all of them fit. So it gets only one.
    return f'<math displaystyle="true"><mrow>{content}</mrow></math>'


def _operator(sign: str) -> str:
    return f'<mo form="infix">{escape(_SIGNS.get(sign, sign))}</mo>'


def _word(word: str) -> str:
    return f"{_WIDE}<mtext>{word}</mtext>{_WIDE}"


def _bracket(mark: str, tall: bool = False) -> str:
    return f'<mo stretchy="{str(tall).lower()}" lspace="0" rspace="0">{mark}</mo>'


def _fenced(content: str, marks: str = "()") -> str:
    tall = any(tag in content for tag in _TALL)
    return f"<mrow>{_bracket(marks[0], tall)}{content}{_bracket(marks[1], tall)}</mrow>"


def _operands(node: Any) -> list[tuple[str, Node]]:
    """The parts that a line may break between, each with what leads it. Other nodes have none."""
    if is_rule(node, "conjunction", "disjunction"):
        first, *rest = flattened(node)
        return [("", first), *[(_word(_WORDS[node.data]), part) for part in rest]]
    if is_rule(node, "comparison", "addition", "implication", "equivalence", "membership", "ranging"):
        first, *rest = flattened(node) if node.data in ("comparison", "addition") else node.children
        last: Any = rest[-1]
        if node.data == "comparison" and is_rule(last, "group") and is_rule(last.children[0], "conditional"):
            # The brace of the cases is bracket enough.
            rest[-1] = last.children[0]
        return [("", first), *[(_operator(str(s)), p) for s, p in zip(rest[::2], rest[1::2], strict=True)]]
    if is_rule(node, "quantified"):
        word, binders, body = node.children
        listed = _COMMA.join(map(_row, binders.children))
        return [(f'<mo rspace="0.1em">{_SIGNS[word]}</mo>{listed}{_THIN}<mtext>:</mtext>{_WIDE}', body)]
    return []


def _bare(node: Any) -> str:
    """A part whose place makes its outer brackets needless."""
    return _row(node.children[0] if is_rule(node, "group") else node)


def _row(node: Any) -> str:
    """One MathML element."""
    if isinstance(node, Token):
        if node.type == "NUMBER":
            return _fenced(f"<mn>{node}</mn>") if "/" in node else f"<mn>{node}</mn>"
        return _name(node) if node.type != "_DOTS" else "<mo>…</mo>"
    if operands := _operands(node):
        return f"<mrow>{''.join(lead + _row(operand) for lead, operand in operands)}</mrow>"
    parts = node.children
    match node.data:
        case "group":
            return _fenced(_row(parts[0]))
        case "product":
            return _product(*flattened(node))
        case "sign" | "denial":
            return f"<mrow>{_prefix(node)}{_row(parts[1])}</mrow>"
        case "power":
            base = (
                _fenced(_row(parts[0]))
                if is_rule(parts[0], "total", "call") and parts[0].children[0] != "norm"
                else _row(parts[0])
            )
            return f"<msup>{base}{_bare(parts[1])}</msup>"
        case "member":
            indices = '<mo lspace="0" rspace="0">,</mo>'.join(map(_row, parts[1].children))
            return f"<msub>{_name(parts[0])}<mrow>{indices}</mrow></msub>"
        case "call":
            arguments = [_row(part) for part in parts[1].children]
            if parts[0] == "norm" and len(arguments) == 2:
                return f"<msub>{_call('norm', arguments[0])}{arguments[1]}</msub>"
            return _call(parts[0], _COMMA.join(arguments))
        case "sorted":
            return f"<mrow><mtext>{parts[0]}</mtext>{_WIDE}{_row(parts[1])}</mrow>"
        case "restricted":
            return f"<mrow>{_row(parts[0])}{_word('if')}{_row(parts[1])}</mrow>"
        case "span":
            return f"<mrow>{_row(parts[0])}{_THIN}<mtext>..</mtext>{_THIN}{_row(parts[1])}</mrow>"
        case "interval":
            return _fenced(_row(parts[1]) + _COMMA + _row(parts[3]), parts[0] + parts[4])
        case "counting" | "choice":
            return _fenced(_COMMA.join(map(_row, parts)), "[]" if node.data == "counting" else "{}")
        case "root" | "fenced":
            parts = ["norm", *inside] if (inside := norm_parts(node, {})) else parts
            whole = _call(parts[0], _bare(parts[1]))
            return f"<msub>{whole}{_row(parts[2])}</msub>" if parts[2:] else whole
        case "angled":
            return _call("dot", _COMMA.join(map(_row, parts[0].children)))
        case "applied":
            return f"<mrow>{_row(Tree('member', parts[:2]))}{_fenced(_row(parts[2].children[0]))}</mrow>"
        case "gradient":
            return f"<mrow><mi>∇</mi>{_row(parts[1])}</mrow>"
        case "congruence":
            return (
                f"<mrow>{_row(parts[0])}{_WIDE}{_fenced(f'<mtext>mod</mtext>{_WIDE}{_row(parts[2])}')}</mrow>"
            )
        case "described":
            return f"<mrow>{_row(parts[0])}{_word(parts[1])}{_row(parts[2])}</mrow>"
        case "quality":
            word = "a function" if parts[-1] == "function" else "-" * (len(parts) - 1) + parts[-1]
            return f"<mrow>{''.join(map(_row, parts[:-1]))}<mtext>{word}</mtext></mrow>"
        case "permutation":
            return f"<mrow><mtext>a permutation of</mtext>{_WIDE}{_row(parts[0])}</mrow>"
        case "total":
            return _total(parts[0], parts[1].children, parts[2])
    return _conditional(node)


def _prefix(node: Any) -> str:
    if node.data == "denial":
        return f"<mtext>not</mtext>{_WIDE}"
    return f'<mo form="prefix">{_SIGNS.get(node.children[0], node.children[0])}</mo>'


def _name(name: str) -> str:
    base, _, suffix = name.partition("_")
    if base and suffix in _ACCENTS:
        return f"<msup>{_name(base)}<mo>{_ACCENTS[suffix]}</mo></msup>"
    if base and suffix.isdecimal():
        return f"<msub>{_name(base)}<mn>{suffix}</mn></msub>"
    return f"<mi>{escape(letter(name))}</mi>"


def letter(name: str) -> str:
    """The Greek letter that a name spells, such as η for eta, or else the name."""
    if name not in GREEK or name.startswith("var"):
        return name
    size = "CAPITAL" if name[0].isupper() else "SMALL"
    return unicodedata.lookup(f"GREEK {size} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}")


def _call(function: str, arguments: str) -> str:
    if function in _FENCES:
        return _fenced(arguments, _FENCES[function])
    if function == "sqrt":
        return f"<msqrt>{arguments}</msqrt>"
    return f"<mrow>{_function(function)}{_fenced(arguments)}</mrow>"


def _function(name: str) -> str:
    return "<msub><mi>log</mi><mn>2</mn></msub>" if name == "log2" else _name(name)


def _product(first: Node, *rest: Node) -> str:
    """Each `/` puts all that came before it over a bar, which is how the language groups."""
    fraction = ""
    factors = [first]
    for operator, factor in zip(rest[::2], rest[1::2], strict=True):
        if operator == "*":
            factors.append(factor)
        elif operator == "·":
            fraction, factors = _factors(fraction, factors), [factor]
        elif operator != "/":
            fraction, factors = _fenced(_factors(fraction, factors) + _word("mod") + _row(factor)), []
        else:
            top = _bare(factors[0]) if len(factors) == 1 and not fraction else _factors(fraction, factors)
            fraction, factors = f"<mfrac>{top}{_bare(factor)}</mfrac>", []
    return _factors(fraction, factors)


def _factors(fraction: str, factors: list[Node]) -> str:
    rows = [f"{fraction}<mo>·</mo>" if fraction and factors else fraction]
    for factor, following in pairwise([*factors, None]):
        # A sum's term runs on to the right, so it must not swallow the next factor.
        closed = following is not None and is_rule(_unsigned(factor), "total")
        rows.append(_fenced(_row(factor)) if closed else _row(factor))
        if following is not None:
            rows.append(_THIN if _may_touch(factor, following) else "<mo>·</mo>")
    return f"<mrow>{''.join(rows)}</mrow>"


def _unsigned(node: Any) -> Any:
    while is_rule(node, "sign"):
        node = node.children[1]
    return node


def _may_touch(left: Any, right: Any) -> bool:
    """Whether two factors side by side cannot be taken for one number, one word or a difference."""

    def head(node: Any) -> Any:
        while is_rule(node, "power", "member"):
            node = node.children[0]
        return node

    left, right = head(_unsigned(left)), head(right)
    words = [part for part in (left, right) if isinstance(part, Token) and part.type == "NAME"]
    numeric = isinstance(right, Token) and right.type == "NUMBER"
    return not (numeric or is_rule(right, "sign") or any(len(letter(word)) > 1 for word in words))


def _total(word: str, binders: list[Any], body: Node) -> str:
    term = _fenced(_row(body)) if is_rule(body, "addition", *_LOGICAL) else _row(body)
    return f"<mrow>{_big_signs(word, binders)}{term}</mrow>"


def _big_signs(word: str, binders: list[Any]) -> str:
    sign = f'<mo lspace="0" rspace="0">{_BIG_SIGNS[word]}</mo>' if word in _BIG_SIGNS else _name(word)
    signs, waiting = [], []
    for binder in binders:
        if isinstance(binder, Token):
            waiting.append(_row(binder))
        elif word in _BIG_SIGNS and is_rule(binder, "membership") and is_rule(binder.children[2], "span"):
            low, high = map(_row, binder.children[2].children)
            starts = [f"<mrow>{name}<mo>=</mo>{low}</mrow>" for name in (*waiting, _row(binder.children[0]))]
            signs += [f"<munderover {_SPACED}>{sign}{start}{high}</munderover>" for start in starts]
            waiting = []
        else:
            signs = [f"<munder {_SPACED}>{sign}<mrow>{_COMMA.join(map(_row, binders))}</mrow></munder>"]
            break
    return "".join(signs)


def _conditional(node: Any) -> str:
    rows = []
    while is_rule(node, "conditional"):
        _, test, value, node = node.children
        rows.append((_row(value), f"<mtext>if</mtext>{_WIDE}{_row(test)}"))
    rows.append((_row(node), "<mtext>otherwise</mtext>"))
    cell = '<mtd style="text-align:left;text-align:-webkit-left;padding:0.1em 0.4em">'
    table = "".join(f"<mtr>{cell}{value}</mtd>{cell}{test}</mtd></mtr>" for value, test in rows)
    return f"<mrow>{_bracket('{', tall=True)}<mtable>{table}</mtable></mrow>"
