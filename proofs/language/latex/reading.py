"""Turning LaTeX into the tokens of the plain language, whose grammar then reads them.

This writes out what a paper leaves unwritten: the sign of a product, and the brackets of an argument.
Wherever readers could disagree on those, it refuses.
"""

import re
from collections import deque
from collections.abc import Iterable, Sequence
from itertools import pairwise, takewhile

from lark import Token

from deltaphi.proofs.language.latex.items import ACCENTS, Item, read_items
from deltaphi.proofs.language.latex.notation import Notation
from deltaphi.proofs.language.scanner import FIXED
from deltaphi.proofs.language.source import MAX_NAME_LENGTH, MAX_NESTING, Source
from deltaphi.proofs.language.spellings import sound
from deltaphi.reference.errors import InputError

_ENCLOSING = {"|": "abs", r"\lvert": "abs", r"\lfloor": "floor", r"\lceil": "ceil"}
_BRACKETS = ("(", "[", r"\{")
_JOINTS = ("RELATION", "_AND", "_OR", "IMPLIES", "IFF", "_COLON", "_COMMA", "QUANTIFIER")
_WIDE_SPACE = re.compile(r"(\\[;:\s]|~|\n)\s*\Z")
_STARRED = re.compile(r"[\w}][*∗]")
_END = Item("end", "", 0)

Items = deque[Item]


def translate(sources: Sequence[Source], notation: Notation) -> list[list[Token]]:
    """The tokens of each LaTeX part of a claim. The notation knows the names of its other parts."""
    parts = [(_Translator(source, notation), read_items(source, notation)) for source in sources]
    # The first pass learns which letters are families, since x_1 may stand before x_i.
    for translator, items in parts:
        translator.formula(items)
    notation.refuse_ambiguities(sources[0])
    return [translator.formula(items) for translator, items in parts]


def _tokens(at: Item, *pieces: str | list[Token]) -> list[Token]:
    """Tokens placed at an item. A string is a fixed spelling, a number or a name."""
    tokens: list[Token] = []
    for piece in pieces:
        if isinstance(piece, str):
            kind, value = FIXED.get(piece, ("NUMBER" if piece[0] in ".0123456789" else "NAME", piece))
            tokens.append(Token(kind, value, at.position))
        else:
            tokens += piece
    return tokens


def _next(items: Items) -> Item:
    return items[0] if items else _END


def _is_mark(item: Item, text: str) -> bool:
    return item.kind == "mark" and item.text == text


def _split(items: Iterable[Item], text: str) -> list[list[Item]]:
    parts: list[list[Item]] = [[]]
    for item in items:
        if item.text == text and item.kind not in ("word", "name"):
            parts.append([])
        else:
            parts[-1].append(item)
    return parts


def _relations(items: list[Item]) -> list[int]:
    return [at for at, item in enumerate(items) if item.has("RELATION")]


def _continues_head(items: Items) -> bool:
    r"""Whether the next comma stands before another variable, as in `, j \in [n]`, or before a colon."""
    rest = list(takewhile(lambda item: not item.has("QUANTIFIER"), items))
    before_in = list(takewhile(lambda item: not item.has("IN"), rest))
    names_only = all(item.kind == "name" or item.has("_COMMA") for item in before_in)
    return any(item.has("_COLON") for item in rest) or (names_only and len(before_in) < len(rest))


def _is_number(items: list[Item]) -> bool:
    return [item.kind for item in items] == ["number"]


class _Translator:
    def __init__(self, source: Source, notation: Notation) -> None:
        self.source, self.notation, self.depth = source, notation, 0

    def error(self, item: Item, cause: str) -> InputError:
        return self.source.error(len(self.source.text.rstrip()) if item is _END else item.position, cause)

    def formula(self, listed: Iterable[Item]) -> list[Token]:
        items, tokens, last = deque(listed), [], _END
        while len(items) == 1 and items[0].text == "{":
            items = deque(items[0].inner)
        self.refuse_merged(list(items))
        while items:
            if items[0].is_operand:
                tokens += self.product(items, last)
                last = _END
                continue
            item = items.popleft()
            after = _next(items)
            if item.kind == "gap" and (after.kind == "gap" or last.has(*_JOINTS) or after.has(*_JOINTS)):
                continue
            if item.kind == "gap":
                raise self.error(item, "this may part two formulas; pass each assumption on its own")
            if item.kind != "operator" or item.text == "..":
                raise self.error(item, "expected a number, a letter or an operator")
            if after.has("SIGN") and _STARRED.match(self.source.text, max(item.position - 1, 0)):
                raise self.error(item, r"this may be a star or a product; write ^* or \cdot")
            if item.has("QUANTIFIER"):
                head = self.head(items)
                if not items and tokens and tokens[-1].type == "_COMMA":
                    tokens.pop()
                tokens += _tokens(item, item.text, head)
            elif item.has("IN"):
                tokens += _tokens(item, "∈", self.domain(items, tokens))
            else:
                tokens += _tokens(item, "==" if item.text == "=" else item.text)
            last = last if item.has("SIGN") and last.has("TIMES") else item
        return tokens

    def refuse_merged(self, items: list[Item]) -> None:
        r"""`x > 2 \; y > 0` would be one chain with the product 2y in its middle."""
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
        return _tokens(at, "(", self.formula(items), ")")

    def product(self, items: Items, before: Item) -> list[Token]:
        """Factors that stand side by side."""
        first = items[0]
        tokens = self.factor(items)
        while _next(items).is_operand:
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
            tokens += _tokens(item, "*", factor)
        return tokens

    def factor(self, items: Items) -> list[Token]:
        if not _next(items).is_operand:
            raise self.error(_next(items), "expected a number, a letter or a bracket")
        item = items.popleft()
        if self.depth > MAX_NESTING:
            raise self.error(item, f"this is nested deeper than the limit of {MAX_NESTING} levels")
        self.depth += 1
        if (
            item.text == "{"
            and [part.kind for part in item.inner] in (["name"], ["word"])
            and _is_mark(_next(items), "_")
        ):
            item = item.inner[0]
        if item.kind in ("name", "word") or item.text in ACCENTS:
            tokens = self.variable(item, items)
        elif item.kind == "function":
            tokens = self.function(item, items)
        elif item.text == "sum":
            tokens = self.total(item, items)
        elif item.text == "frac":
            tokens = self.fraction(item, items)
        else:
            tokens = self.raised(self.base(item, items), self.script(items, "^"))
        self.depth -= 1
        return tokens

    def base(self, item: Item, items: Items) -> list[Token]:
        if item.kind == "number":
            return _tokens(item, item.text)
        if item.text == "sqrt":
            degree = items.popleft().inner if _next(items).text == "[" else None
            radicand = self.bracketed(item, self.argument(items))
            if degree is None:
                return _tokens(item, "sqrt", radicand)
            return _tokens(item, "(", radicand, "^", "(", "1", "/", self.bracketed(item, degree), ")", ")")
        if item.text == r"\begin{cases}":
            return self.cases(item)
        if item.text in _ENCLOSING:
            return _tokens(item, _ENCLOSING[item.text], self.bracketed(item, item.inner))
        if item.text == "{" and any(inner.kind == "operator" for inner in item.inner):
            raise self.error(item, "braces do not show in print; use round brackets to group")
        if item.text == r"\{" and not any(inner.has("SIGN") for inner in item.inner):
            raise self.error(item, "this may be a fractional part; use round brackets to group")
        if item.text == "[" and len(item.inner) == 1:
            raise self.error(item, r"this may be an integer part; write \lfloor, or round brackets to group")
        return self.bracketed(item, item.inner)

    def argument(self, items: Items) -> list[Item]:
        """What TeX takes as an argument: a group in braces, or else one symbol."""
        item = _next(items)
        if item.kind == "group" and item.text == "{":
            return items.popleft().inner
        if (item.kind, len(item.text)) == ("number", 1) or item.kind in ("name", "word") or item.text == "*":
            return [items.popleft()]
        if item.text in ("min", "max"):
            return [items.popleft()]
        raise self.error(item, "TeX takes one symbol here; put the whole argument in braces, as in x^{-10}")

    def script(self, items: Items, mark: str) -> list[Item] | None:
        if not _is_mark(_next(items), mark):
            return None
        item = items.popleft()
        braced = _next(items).text == "{"
        if not (inner := self.argument(items)):
            raise self.error(item, f"expected something after {mark}")
        after = _next(items)
        if not braced and after.kind == "name" and after.position == inner[0].position + 1:
            is_index = mark == "_" and after.text in self.notation.integers and inner[0].kind == "name"
            is_power = mark == "^" and self.source.text[item.position - 1] == "e"
            if is_power or (is_index and not (len(items) > 1 and _is_mark(items[1], "_"))):
                raise self.error(after, "this may be inside the script or after it; use braces or a space")
        return inner

    def scripts(self, items: Items) -> tuple[list[Item] | None, list[Item] | None]:
        """The subscript and the superscript, in whichever order they stand."""
        lower, upper = self.script(items, "_"), self.script(items, "^")
        return lower or self.script(items, "_"), upper

    def raised(self, base: list[Token], exponent: list[Item] | None) -> list[Token]:
        if exponent is None:
            return base
        return _tokens(exponent[0], base, "^", self.bracketed(exponent[0], exponent))

    def variable(self, item: Item, items: Items) -> list[Token]:
        name, notation, primes = item.text, self.notation, ""
        if item.kind == "command":
            inner = self.argument(items)
            if [part.kind for part in inner] != ["name"]:
                raise self.error(item, "an accent stands on one letter")
            name = f"{inner[0].text}_{item.text}"
        while _is_mark(_next(items), "'"):
            items.popleft()
            primes += "_prime"
        lower, upper = self.scripts(items)
        if upper and [part.text for part in upper] in (["*"], ["'"]):
            primes, upper = primes + ("_star" if upper[0].text == "*" else "_prime"), None
        if upper and len(upper) == 1 and upper[0].text in ("(", "["):
            raise self.error(upper[0], "a superscript in brackets may be an index or a power; leave them out")
        name += primes
        indices = self.indices(name, item, lower) if lower else None
        if lower and indices is None:
            name += "_" + "".join(part.text for part in lower)
        if item.kind != "word":
            name = notation.resolve(self.source, item.position, name)
        if len(name) > MAX_NAME_LENGTH:
            raise self.error(item, f"a name is longer than the limit of {MAX_NAME_LENGTH} characters")
        if self.may_apply(item, name, _next(items), upper is not None):
            notation.applied(self.source, item.position, name)
        else:
            notation.alone.add(name)
        member = [Token("NAME", name, item.position)]
        return self.raised(_tokens(item, member, "[", indices, "]") if indices else member, upper)

    def may_apply(self, item: Item, name: str, after: Item, raised: bool) -> bool:
        r"""Whether a name could be an operator on what follows, as in `f(x + y)`, `E[X^2]` or `\Delta x`."""
        if after.kind == "group" and after.text in _BRACKETS:
            if len(after.inner) == 1 or len(_split(after.inner, ",")) > 1:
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
        if label and not indexed and (worded or name not in notation.families):
            return None
        notation.families.add(name)
        notation.subscripted.add(name)
        return self.formula(lower)

    def function(self, item: Item, items: Items) -> list[Token]:
        lower, upper = self.scripts(items)
        if lower and item.text != "log":
            raise self.error(
                lower[0], rf"\{item.text} takes no subscript; list a minimum's terms in brackets"
            )
        self.notation.has_ln |= item.text == "ln"
        if item.text == "log" and not lower:
            self.notation.bare_log = self.notation.bare_log or (self.source, item.position)
        if upper and not _is_number(upper):
            raise self.error(upper[0], "this may be a power or an inverse; put brackets round the function")
        group = _next(items)
        wrapped = group.text == "{" and len(group.inner) == 1 and group.inner[0].text in _BRACKETS
        if group.kind == "group" and group.text in (*_BRACKETS, "{"):
            items.popleft()
            argument = self.bracketed(group, group.inner[0].inner if wrapped else group.inner)
            if _is_mark(_next(items), "^") and (upper or not (wrapped or item.text in ("min", "max"))):
                cause = "this may raise the argument or the function's value; add brackets"
                raise self.error(items[0], cause)
            upper = upper or self.script(items, "^")
        else:
            waiting = list(items) if group.text == "sum" else []
            argument = _tokens(group, "(", self.factor(items), ")")
            # A sum takes a following quotient into its term, and so into the argument.
            taken = waiting[: len(waiting) - len(items)]
            after = next((part for part in taken if part.text == "/"), _next(items))
            if after.text == "/" or (after.is_operand and after.kind != "function"):
                raise self.error(
                    after, rf"this may be inside the argument of \{item.text} or after it; add brackets"
                )
        value = _tokens(item, item.text, argument)
        if lower and [part.text for part in lower] == ["2"]:
            value = _tokens(item, "log2", argument)
        elif lower:
            value = _tokens(item, "(", value, "/", "log", self.bracketed(item, lower), ")")
        return self.raised(value, upper)

    def fraction(self, item: Item, items: Items) -> list[Token]:
        digits = _next(items)
        if digits.kind == "number" and len(digits.text) == 2 and digits.text.isdigit():
            items.popleft()
            items.extendleft(Item("number", digits.text[at], digits.position + at) for at in (1, 0))
        top, bottom = self.argument(items), self.argument(items)
        if _is_mark(_next(items), "^"):
            raise self.error(items[0], "this may raise the numerator or the fraction; add brackets")
        signs = [[part.text for part in side[:1] if part.kind in ("name", "mark")] for side in (top, bottom)]
        if signs in ([["d"], ["d"]], [["partial"], ["partial"]]) and bottom[1:2] and bottom[1].is_operand:
            if len(top) > 1:
                raise self.error(
                    item, r"a derivative is written \frac{d}{dx}(term); for a product, use \cdot"
                )
            term = self.factor(items)
            if _next(items).is_operand or _next(items).has("TIMES"):
                raise self.error(items[0], "this may be inside the derivative or after it; add brackets")
            return _tokens(item, "diff", "(", term, ",", self.formula(bottom[1:]), ")")
        return _tokens(item, "(", self.bracketed(item, top), "/", self.bracketed(item, bottom), ")")

    def total(self, item: Item, items: Items) -> list[Token]:
        """A sum, whose term runs to the next plus or minus sign."""
        lower, upper = self.scripts(items)
        head = self.range_below(item, lower, upper)
        term = self.product(items, _END)
        while _next(items).has("TIMES"):
            operator = items.popleft()
            if _next(items).text == "sum" and FIXED[operator.text][1] == "/":
                raise self.error(operator, r"this may divide the term or the whole sum; use \frac")
            term += _tokens(operator, operator.text, self.product(items, operator))
        return _tokens(item, "sum", "(", head, ":", term, ")")

    def range_below(self, sign: Item, lower: list[Item] | None, upper: list[Item] | None) -> list[Token]:
        r"""The head in the scripts of `\sum_{i=1}^{n}`, `\sum_{i \in [n]}` or `\sum_{1 \le i < j \le n}`."""
        first, *tests = _split(lower or [], ",")
        index, *starts = _split(first, "==")
        if upper and len(starts) == 1:
            head = _tokens(sign, self.formula(index), "∈", self.formula(starts[0]), "..", self.formula(upper))
            self.notation.integers.update(token.value for token in self.formula(index))
            return head + [token for test in tests for token in _tokens(sign, ",", self.formula(test))]
        if upper or not lower or (not any(part.has("IN") for part in lower) and len(_relations(first)) < 2):
            raise self.error(sign, rf"this needs both ends, as in \{sign.text}_{{i=1}}^{{n}}")
        self.count_between(first)
        return self.formula(lower)

    def count_between(self, chain: list[Item]) -> None:
        r"""Note that the inner letters of `1 \le i < j \le n` are integers."""
        for start, end in pairwise(_relations(chain)):
            self.notation.integers.update(part.text for part in chain[start + 1 : end] if end == start + 2)

    def head(self, items: Items) -> list[Token]:
        """What follows a quantifier, up to its body. A comma or a wide space ends it, as a colon does."""
        written: list[Item] = []
        while items and not (items[0].has("_COLON", "QUANTIFIER") or items[0].kind == "gap"):
            ranged = any(part.has("IN", "RELATION") for part in written)
            if items[0].has("_COMMA") and ranged and not _continues_head(items):
                break
            written.append(items.popleft())
        self.count_between(written)
        tokens = self.formula(written)
        if not items:
            return tokens
        colon = items[0]
        while items and (items[0].has("_COLON", "_COMMA") or items[0].kind == "gap"):
            items.popleft()
        return _tokens(colon, tokens, ":")

    def domain(self, items: Items, before: list[Token]) -> list[Token]:
        r"""The set after `\in`. If it holds integers, so do the letters before it."""
        item = items.popleft() if items else _END
        parts = _split(item.inner, ",")
        if item.kind == "sort":
            tokens = self.number_set(item, items)
        elif item.kind == "group" and item.text in _BRACKETS:
            listed = [
                _tokens(item, ",", ".." if [one.text for one in part] == [".."] else self.formula(part))
                for part in parts
            ]
            inner = [token for part in listed for token in part][1:]
            tokens = _tokens(item, item.text[-1], inner, item.closer[-1])
        else:
            raise self.error(item, r"expected \{1, \dots, n\}, [n], an interval, \mathbb{Z} or \mathbb{R}")
        if item.text == "Z" or ".." in tokens or (item.text == "[" and len(parts) == 1):
            for token in takewhile(lambda token: token.type in ("NAME", "_COMMA"), reversed(before)):
                self.notation.integers.update([token.value] * (token.type == "NAME"))
        return tokens

    def number_set(self, item: Item, items: Items) -> list[Token]:
        r"""`\mathbb{R}`, or a part of it such as `\mathbb{Z}_{\ge 1}` or `\mathbb{N}_0`."""
        if not _is_mark(_next(items), "_"):
            if _is_mark(_next(items), "^"):
                raise self.error(items[0], r"this may hold 0 or not; write _{\ge 0} or _{>0}")
            return _tokens(item, item.text)
        mark, lower = items.popleft(), items.popleft() if items else _END
        bound = [part.text for part in lower.inner or [lower]]
        relation, *rest = [">=", "0"] if (item.text, bound) == ("N", ["0"]) else bound
        if relation not in (">", ">=") or len(rest) != 1 or not rest[0].isdigit() or len(rest[0]) > 9:
            raise self.error(mark, r"this may hold 0 or not; write _{\ge 0} or _{>0}")
        if item.text == "R":
            return _tokens(item, "(" if relation == ">" else "[", rest[0], ",", "∞", ")")
        return _tokens(item, str(int(rest[0]) + (relation == ">")), "..", "∞")

    def cases(self, group: Item) -> list[Token]:
        rows = [_split(row, "&") for row in _split(group.inner, "gap") if row]
        otherwise = rows and [part.text for part in rows[-1][-1][:1]] in (["otherwise"], ["else"])
        if not otherwise or any(len(row) != 2 for row in rows) or len(rows[-1][1]) != 1:
            raise self.error(
                group, r"expected rows 'term & \text{if } A', and last 'term & \text{otherwise}'"
            )
        tokens = _tokens(group, "(")
        for value, test in rows[:-1]:
            condition = self.formula(test[1:] if test and _is_mark(test[0], "if") else test)
            tokens += _tokens(group, "if", condition, "then", self.formula(value), "else")
        return _tokens(group, tokens, self.formula(rows[-1][0]), ")")
