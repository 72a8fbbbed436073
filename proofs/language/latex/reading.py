"""Turning LaTeX into the tokens of the plain language, whose grammar then reads them.

This writes out what a paper leaves unwritten: the sign of a product, and the brackets of an argument.
Wherever readers could disagree on those, it refuses.
"""

import re
from collections import deque
from collections.abc import Iterable, Sequence
from itertools import pairwise

from lark import Token

from deltaphi.proofs.language.latex import ranges
from deltaphi.proofs.language.latex.items import ACCENTS, Item, read_items
from deltaphi.proofs.language.latex.notation import Notation
from deltaphi.proofs.language.latex.pieces import BRACKETS, END, Items, is_mark, placed, split, upcoming
from deltaphi.proofs.language.scanner import FIXED
from deltaphi.proofs.language.source import MAX_NAME_LENGTH, MAX_NESTING, Source
from deltaphi.proofs.language.spellings import sound
from deltaphi.reference.errors import InputError

_ENCLOSING = {"|": "abs", r"\lvert": "abs", r"\lfloor": "floor", r"\lceil": "ceil"}
_JOINTS = ("RELATION", "_AND", "_OR", "IMPLIES", "IFF", "_COLON", "_COMMA", "QUANTIFIER")
_WIDE_SPACE = re.compile(r"(\\[;:\s]|~|\n)\s*\Z")
_STARRED = re.compile(r"[\w}][*∗]")


def translate(sources: Sequence[Source], notation: Notation) -> list[list[Token]]:
    """The tokens of each LaTeX part of a claim. The notation knows the names of its other parts."""
    parts = [(Translator(source, notation), read_items(source, notation)) for source in sources]
    for translator, items in parts:
        ranges.note_declarations(translator, items)
    # The first pass learns which letters are families, since x_1 may stand before x_i.
    for translator, items in parts:
        translator.formula(items)
    notation.refuse_ambiguities(sources[0])
    return [translator.formula(items) for translator, items in parts]


def _is_number(items: list[Item]) -> bool:
    return [item.kind for item in items] == ["number"]


class Translator:
    def __init__(self, source: Source, notation: Notation) -> None:
        self.source, self.notation, self.depth = source, notation, 0
        self.summing: list[tuple[Items, set[str]]] = []  # Each term that is being read, with its indices.

    def error(self, item: Item, cause: str) -> InputError:
        return self.source.error(len(self.source.text.rstrip()) if item is END else item.position, cause)

    def formula(self, listed: Iterable[Item]) -> list[Token]:
        items, tokens, last = deque(listed), [], END
        while len(items) == 1 and items[0].text == "{":
            items = deque(items[0].inner)
        self.refuse_merged(list(items))
        while items:
            if items[0].is_operand:
                tokens += self.product(items, last)
                last = END
                continue
            item = items.popleft()
            after = upcoming(items)
            if item.kind == "gap" and (after.kind == "gap" or last.has(*_JOINTS) or after.has(*_JOINTS)):
                continue
            if item.kind == "gap":
                raise self.error(item, "this may part two formulas; pass each assumption on its own")
            if item.kind == "infix":
                tokens += self.modular(item, items)
                continue
            if item.kind != "operator":
                raise self.error(item, "expected a number, a letter or an operator")
            if after.has("SIGN") and _STARRED.match(self.source.text, max(item.position - 1, 0)):
                raise self.error(item, r"this may be a star or a product; write ^* or \cdot")
            if item.has("QUANTIFIER"):
                head = ranges.head(self, items)
                if not items and tokens and tokens[-1].type == "_COMMA":
                    tokens.pop()
                tokens += placed(item, item.text, head)
            elif item.has("IN"):
                tokens += ranges.membership(self, item, items, tokens)
            else:
                tokens += placed(item, "==" if item.text == "=" else item.text)
            last = last if item.has("SIGN") and last.has("TIMES") else item
        return tokens

    def modular(self, item: Item, items: Items) -> list[Token]:
        r"""`\bmod` with its operand, `\equiv`, or `\pmod{n}`."""
        if item.text == "pmod":
            return placed(
                item, [Token("MODULO", "mod", item.position)], self.formula(self.argument(items)), ")"
            )
        if item.text == "mod":
            return [Token("TIMES", "mod", item.position), *self.product(items, END)]
        return placed(item, "==")

    def refuse_merged(self, items: list[Item]) -> None:
        r"""Refuse two formulas with only a space between them: `x > 2 \; y > 0` would read as x > 2y > 0."""
        joints = [at for at, item in enumerate(items) if item.has(*_JOINTS)]
        for start, end in pairwise(joints):
            if not (items[start].has("RELATION") and items[end].has("RELATION")):
                continue
            for left, right in pairwise(items[start + 1 : end]):
                spaced = _WIDE_SPACE.search(self.source.text, left.position, right.position)
                zero = left is items[start + 1] and left.text == "0"
                signed = right.has("SIGN") and not self.source.text[right.position + 1].isspace()
                if left.is_operand and ((right.is_operand and (spaced or zero)) or (spaced and signed)):
                    cause = "this may begin a second formula; pass each assumption on its own"
                    raise self.error(right, cause)

    def bracketed(self, at: Item, items: Iterable[Item]) -> list[Token]:
        return placed(at, "(", self.formula(items), ")")

    def sums_again(self, items: Items, at: int = 0) -> bool:
        r"""Whether a sum at this place ends the term of another, by having the same index."""
        if len(items) < at + 3 or items[at].text not in ("sum", "prod") or not is_mark(items[at + 1], "_"):
            return False
        index = next((part.text for part in items[at + 2].inner if part.kind == "name"), None)
        return any(term is items and index in indices for term, indices in self.summing)

    def product(self, items: Items, before: Item) -> list[Token]:
        """Factors that stand side by side."""
        first = upcoming(items)
        tokens = self.factor(items)
        while upcoming(items).is_operand and not self.sums_again(items):
            item = items[0]
            if before.has("TIMES") and FIXED[before.text][1] == "/":
                raise self.error(
                    item, r"this may be inside the denominator or after it; use \frac or brackets"
                )
            adjacent = self.source.text[item.position - 1].isalpha() and tokens[-1].type == "NAME"
            if item.kind == "number" and (tokens[-1].type == "NUMBER" or adjacent):
                raise self.error(item, r"expected an operator before this number; write \cdot for a product")
            factor = self.factor(items)
            if len(tokens) == 1 and first.kind == "number" and item.text == "frac":  # noqa: SIM102
                if {token.type for token in factor} == {"_OPEN", "_CLOSE", "TIMES", "NUMBER"}:
                    raise self.error(item, r"this may be a mixed number or a product; write + or \cdot")
            tokens += placed(item, "*", factor)
        return tokens

    def factor(self, items: Items) -> list[Token]:
        if not upcoming(items).is_operand:
            raise self.error(upcoming(items), "expected a number, a letter or a bracket")
        item = items.popleft()
        if self.depth > MAX_NESTING:
            raise self.error(item, f"this is nested deeper than the limit of {MAX_NESTING} levels")
        self.depth += 1
        if (
            item.text == "{"
            and [part.kind for part in item.inner] in (["name"], ["word"])
            and is_mark(upcoming(items), "_")
        ):
            item = item.inner[0]
        if item.kind in ("name", "word") or item.text in ACCENTS:
            tokens = self.variable(item, items)
        elif item.text in ("sum", "prod") or (item.text in ("min", "max") and is_mark(upcoming(items), "_")):
            tokens = ranges.total(self, item, items)
        elif item.kind == "function":
            tokens = self.function(item, items)
        elif item.text == "∇":
            tokens = placed(item, "∇", self.factor(items))
        elif item.text in ("‖", r"\lVert") or (
            item.text == "|" and [part.text for part in item.inner] == ["|"]
        ):
            tokens = self.norm(item, items)
        elif item.text == "frac":
            tokens = self.fraction(item, items)
        else:
            tokens = self.raised(self.base(item, items), self.script(items, "^"))
        self.depth -= 1
        return tokens

    def norm(self, group: Item, items: Items) -> list[Token]:
        lower, upper = self.scripts(items)
        vector = self.formula(group.inner[0].inner if group.text == "|" else group.inner)
        order = placed(group, ",", self.formula(lower)) if lower else []
        return self.raised(placed(group, "norm", "(", vector, order, ")"), upper)

    def base(self, item: Item, items: Items) -> list[Token]:
        if item.kind == "number":
            return placed(item, item.text)
        if item.text == "sqrt":
            degree = items.popleft().inner if upcoming(items).text == "[" else None
            radicand = self.bracketed(item, self.argument(items))
            if degree is None:
                return placed(item, "sqrt", radicand)
            return placed(item, "(", radicand, "^", "(", "1", "/", self.bracketed(item, degree), ")", ")")
        if item.text == r"\begin{cases}":
            return self.cases(item)
        if item.text == r"\langle":
            return placed(item, "dot", self.bracketed(item, item.inner))
        if item.text == "indicator":
            test = self.script(items, "_") or [items.popleft() if items else END]
            bare = test[0].inner if len(test) == 1 and test[0].kind == "group" else test
            return placed(item, "indicator", self.bracketed(item, bare))
        if item.text == "count":
            return ranges.counted(self, items.popleft() if items else END)
        if (
            _ENCLOSING.get(item.text) == "abs"
            and len(item.inner) == 1
            and ranges.is_set_builder(item.inner[0])
        ):
            return ranges.counted(self, item.inner[0])
        if item.text == "[" and any(part.has("RELATION") for part in item.inner):
            return placed(item, "[", self.formula(item.inner), "]")
        if item.kind == "command":
            raise self.error(item, rf"\{item.text} belongs under a sum")
        if item.text in _ENCLOSING:
            return placed(item, _ENCLOSING[item.text], self.bracketed(item, item.inner))
        if item.text == "{" and any(inner.kind == "operator" for inner in item.inner):
            raise self.error(item, "braces do not show in print; use round brackets to group")
        if item.text == r"\{" and not any(inner.has("SIGN") for inner in item.inner):
            raise self.error(item, "this may be a fractional part; use round brackets to group")
        if item.text == "[" and len(item.inner) == 1:
            raise self.error(item, r"this may be an integer part; write \lfloor, or round brackets to group")
        return self.bracketed(item, item.inner)

    def argument(self, items: Items) -> list[Item]:
        """What TeX takes as an argument: a group in braces, or else one symbol."""
        item = upcoming(items)
        if item.kind == "group" and item.text == "{":
            return items.popleft().inner
        if (item.kind, len(item.text)) == ("number", 1) or item.kind in ("name", "word") or item.text == "*":
            return [items.popleft()]
        if item.text in ("min", "max", "true", "∞"):
            return [items.popleft()]
        raise self.error(item, "TeX takes one symbol here; put the whole argument in braces, as in x^{-10}")

    def script(self, items: Items, mark: str) -> list[Item] | None:
        if not is_mark(upcoming(items), mark):
            return None
        item = items.popleft()
        braced = upcoming(items).text == "{"
        if not (inner := self.argument(items)):
            raise self.error(item, f"expected something after {mark}")
        after = upcoming(items)
        if not braced and after.kind == "name" and after.position == inner[0].position + 1:
            is_index = mark == "_" and after.text in self.notation.integers and inner[0].kind == "name"
            is_power = mark == "^" and self.source.text[item.position - 1] == "e"
            if is_power or (is_index and not (len(items) > 1 and is_mark(items[1], "_"))):
                raise self.error(after, "this may be inside the script or after it; use braces or a space")
        return inner

    def scripts(self, items: Items) -> tuple[list[Item] | None, list[Item] | None]:
        """The subscript and the superscript, in whichever order they stand."""
        lower, upper = self.script(items, "_"), self.script(items, "^")
        return lower or self.script(items, "_"), upper

    def raised(self, base: list[Token], exponent: list[Item] | None) -> list[Token]:
        if exponent is None:
            return base
        return placed(exponent[0], base, "^", self.bracketed(exponent[0], exponent))

    def variable(self, item: Item, items: Items) -> list[Token]:
        name, notation, primes = item.text, self.notation, ""
        if item.kind == "command":
            inner = self.argument(items)
            if [part.kind for part in inner] != ["name"]:
                raise self.error(item, "an accent stands on one letter")
            name = f"{inner[0].text}_{item.text}"
        while is_mark(upcoming(items), "'"):
            items.popleft()
            primes += "_prime"
        lower, upper = self.scripts(items)
        if upper and [part.text for part in upper] in (["*"], ["'"]):
            primes, upper = primes + ("_star" if upper[0].text == "*" else "_prime"), None
        if upper and len(upper) == 1 and upper[0].text in ("(", "["):
            raise self.error(upper[0], "a superscript in brackets may be an index or a power; leave them out")
        name += primes
        indices = self.indices(name, item, lower) if lower else None
        if (
            indices
            and upper
            and upper[0].text in ("t", "i", "j")
            and (len(upper) == 1 or upper[1].has("SIGN"))
        ):
            raise self.error(upper[0], "this may be an index or a power; write w_{t+1,i}, or (w_i)^{t+1}")
        if lower and indices is None:
            name += "_" + "".join(part.text for part in lower)
        if item.kind != "word":
            name = notation.resolve(self.source, item.position, name)
        if len(name) > MAX_NAME_LENGTH:
            raise self.error(item, f"a name is longer than the limit of {MAX_NAME_LENGTH} characters")
        member = [Token("NAME", name, item.position)]
        member = placed(item, member, "[", indices, "]") if indices else member
        if (
            sound(name.removesuffix("_prime")) in map(sound, notation.functions)
            and upcoming(items).text == "("
        ):
            if upper:
                raise self.error(
                    upper[0], "this may be a power or an inverse; put brackets round the function"
                )
            return self.raised(member + self.bracketed(item, items.popleft().inner), self.script(items, "^"))
        if self.may_apply(item, name, upcoming(items), upper is not None):
            notation.applied(self.source, item.position, name)
        else:
            notation.alone.add(name)
        return self.raised(member, upper)

    def may_apply(self, item: Item, name: str, after: Item, raised: bool) -> bool:
        r"""Whether a name could be an operator on what follows, as in `f(x + y)`, `E[X^2]` or `\Delta x`."""
        if after.kind == "group" and after.text in BRACKETS and name not in self.notation.vectors:
            if len(after.inner) == 1 or len(split(after.inner, ",")) > 1:
                cause = rf"{name} and this bracket may be a function's value; write \cdot for a product"
                raise self.error(item, f"{cause}, and _ for an index")
            if not raised:
                return True
        if item.kind == "word":
            font = self.source.text[item.position :].partition("{")[0].strip()
            upright = font == r"\operatorname" or (font != r"\mathit" and name.islower())
            return upright and after.is_operand and after.kind != "function"
        letter = after.kind in ("name", "word") or after.text in ACCENTS
        return item.text in ("Delta", "Δ") and letter and not raised

    def indices(self, name: str, item: Item, lower: list[Item]) -> list[Token] | None:
        """A subscript as a family's indices, or None if it is part of a variable's name."""
        notation = self.notation
        name = name if item.kind == "word" else notation.resolve(self.source, item.position, name)
        letters = [part.text for part in lower if part.kind in ("name", "word")]
        indexed = not set(map(sound, letters)).isdisjoint(map(sound, notation.integers))
        if len(lower) == len(letters) > 1 and indexed:
            raise self.error(lower[0], r"this may be two indices or a product; write a comma or \cdot")
        label = all(part.kind in ("name", "word", "number", "function") for part in lower)
        worded = any(part.kind in ("word", "function") for part in lower)
        is_family = name in notation.families or (name in notation.vectors and len(lower) == 1)
        if label and not indexed and (worded or not is_family):
            return None
        notation.families.add(name)
        notation.subscripted.add(name)
        return self.formula(lower)

    def function(self, item: Item, items: Items) -> list[Token]:
        lower, upper = self.scripts(items)
        if lower and item.text != "log":
            raise self.error(lower[0], rf"\{item.text} takes no subscript")
        self.notation.has_ln |= item.text == "ln"
        if item.text == "log" and not lower:
            self.notation.bare_log = self.notation.bare_log or (self.source, item.position)
        if upper and not _is_number(upper):
            raise self.error(upper[0], "this may be a power or an inverse; put brackets round the function")
        group = upcoming(items)
        wrapped = group.text == "{" and len(group.inner) == 1 and group.inner[0].text in BRACKETS
        if group.kind == "group" and group.text in (*BRACKETS, "{"):
            items.popleft()
            argument = self.bracketed(group, group.inner[0].inner if wrapped else group.inner)
            if is_mark(upcoming(items), "^") and (upper or not (wrapped or item.text in ("min", "max"))):
                cause = "this may raise the argument or the function's value; add brackets"
                raise self.error(items[0], cause)
            upper = upper or self.script(items, "^")
        else:
            waiting = list(items) if group.text == "sum" else []
            argument = placed(group, "(", self.factor(items), ")")
            # A sum takes a following quotient into its term, and so into the argument.
            taken = waiting[: len(waiting) - len(items)]
            after = next((part for part in taken if part.text == "/"), upcoming(items))
            if after.text == "/" or (after.is_operand and after.kind != "function"):
                raise self.error(
                    after, rf"this may be inside the argument of \{item.text} or after it; add brackets"
                )
        value = placed(item, item.text, argument)
        if lower and [part.text for part in lower] == ["2"]:
            value = placed(item, "log2", argument)
        elif lower:
            value = placed(item, "(", value, "/", "log", self.bracketed(item, lower), ")")
        return self.raised(value, upper)

    def fraction(self, item: Item, items: Items) -> list[Token]:
        digits = upcoming(items)
        if digits.kind == "number" and len(digits.text) == 2 and digits.text.isdigit():
            items.popleft()
            items.extendleft(Item("number", digits.text[at], digits.position + at) for at in (1, 0))
        top, bottom = self.argument(items), self.argument(items)
        if is_mark(upcoming(items), "^"):
            raise self.error(items[0], "this may raise the numerator or the fraction; add brackets")
        signs = [[part.text for part in side[:1] if part.kind in ("name", "mark")] for side in (top, bottom)]
        if signs in ([["d"], ["d"]], [["partial"], ["partial"]]) and bottom[1:2] and bottom[1].is_operand:
            if len(top) > 1:
                raise self.error(
                    item, r"a derivative is written \frac{d}{dx}(term); for a product, use \cdot"
                )
            term = self.factor(items)
            if upcoming(items).is_operand or upcoming(items).has("TIMES"):
                raise self.error(items[0], "this may be inside the derivative or after it; add brackets")
            return placed(item, "diff", "(", term, ",", self.formula(bottom[1:]), ")")
        return placed(item, "(", self.bracketed(item, top), "/", self.bracketed(item, bottom), ")")

    def cases(self, group: Item) -> list[Token]:
        rows = [split(row, "&") for row in split(group.inner, "gap") if row]
        otherwise = rows and [part.text for part in rows[-1][-1][:1]] in (["otherwise"], ["else"])
        if not otherwise or any(len(row) != 2 for row in rows) or len(rows[-1][1]) != 1:
            raise self.error(
                group, r"expected rows 'term & \text{if } A', and last 'term & \text{otherwise}'"
            )
        tokens = placed(group, "(")
        for value, test in rows[:-1]:
            condition = self.formula(test[1:] if test and is_mark(test[0], "if") else test)
            tokens += placed(group, "if", condition, "then", self.formula(value), "else")
        return placed(group, tokens, self.formula(rows[-1][0]), ")")
