r"""The ranges of LaTeX: the scripts of `\sum` and `\max`, the head of `\forall`, and the set after `\in`."""

from collections.abc import Sequence
from itertools import islice, pairwise, takewhile
from typing import TYPE_CHECKING

from lark import Token

from deltaphi.proofs.language.latex.items import Item
from deltaphi.proofs.language.latex.pieces import BRACKETS, END, Items, is_mark, placed, split, upcoming
from deltaphi.proofs.language.scanner import CLOSERS, FIXED, OPENERS

if TYPE_CHECKING:
    from deltaphi.proofs.language.latex.reading import Translator


def _relations(items: list[Item]) -> list[int]:
    return [at for at, item in enumerate(items) if item.has("RELATION")]


def _continues_head(items: Items) -> bool:
    r"""Whether the next comma stands before another variable, as in `, j \in [n]`, or before a colon."""
    rest = list(takewhile(lambda item: not item.has("QUANTIFIER"), items))
    if rest[1:2] and rest[1].text == "..":
        return True
    before_in = list(takewhile(lambda item: not item.has("IN"), rest))
    names_only = all(item.kind == "name" or item.has("_COMMA") for item in before_in)
    return any(item.has("_COLON") for item in rest) or (names_only and len(before_in) < len(rest))


def total(reader: "Translator", item: Item, items: Items) -> list[Token]:
    """A sum, a product, a maximum or a minimum, whose term runs to the next plus or minus sign."""
    lower, upper = reader.scripts(items)
    head = _range_below(reader, item, lower, upper)
    braced = item.kind == "function" and upcoming(items).text == r"\{"
    reader.summing.append((items, {token.value for token in _variables(head)}))
    sign = placed(item, items.popleft().text) if item.text == "sum" and upcoming(items).has("SIGN") else []
    term = reader.bracketed(item, items.popleft().inner) if braced else sign + reader.product(items, END)
    while upcoming(items).has("TIMES") and not reader.sums_again(items, 1):
        operator = items.popleft()
        if upcoming(items).text == "sum" and FIXED[operator.text][1] == "/":
            raise reader.error(operator, r"this may divide the term or the whole sum; use \frac")
        term += placed(operator, operator.text, reader.product(items, operator))
    reader.summing.pop()
    if after := _stray_index(items, _variables(head)):
        cause = rf"the term of \{item.text} ends at the sign before this {after.text}; put it in brackets"
        raise reader.error(after, cause)
    if item.text != "sum" and (times := _last_times(term)) is not None:
        # For a sum both readings are equal, but not here.
        last = term[times + 1 :]
        varies = any(token.type == "NAME" and token in _variables(head) for token in last)
        if not varies or last[0] in ("prod", "max", "min"):
            cause = rf"this factor may be inside the \{item.text} or after it; add brackets"
            raise reader.source.error(last[0].start_pos or 0, cause)
    return placed(item, item.text, "(", head, ":", term, ")")


def _stray_index(items: Items, variables: Sequence[Token]) -> Item | None:
    r"""The index of a sum as a subscript just after its term, as in `\sum_{i=1}^n x_i - y_i`."""
    following = list(islice(items, 4))
    if len(following) == 4 and following[0].has("SIGN") and following[1].kind == "name":
        return following[3] if is_mark(following[2], "_") and following[3].text in variables else None
    return None


def _last_times(tokens: Sequence[Token]) -> int | None:
    """Where the last sign of a product stands, outside all brackets."""
    depth, found = 0, None
    for count, token in enumerate(tokens):
        depth += (token.type in OPENERS) - (token.type in CLOSERS)
        found = count if token.type == "TIMES" and not depth else found
    return found


def _variables(head: Sequence[Token]) -> list[Token]:
    """The names of a head that stand before `in`, or between two comparisons."""
    before = [token for token in takewhile(lambda token: token.type != "IN", head) if token.type == "NAME"]
    between = [b for a, b, c in zip(head, head[1:], head[2:], strict=False) if a.type == c.type == "RELATION"]
    return before if any(token.type == "IN" for token in head) else between


def counted(reader: "Translator", group: Item) -> list[Token]:
    r"""The size of the set `\{i \in [n] : A\}`."""
    if group.text != r"\{" or not is_set_builder(group):
        raise reader.error(group, r"expected a set such as \{i \in [n] : x_i > 0\}")
    first = split(group.inner, ":")[0]
    _count_between(reader, first)
    return placed(group, "count", reader.bracketed(group, group.inner))


def is_set_builder(item: Item) -> bool:
    r"""Whether an item is `\{... : ...\}`."""
    return item.text == r"\{" and any(part.has("_COLON") for part in item.inner)


def _range_below(
    reader: "Translator", sign: Item, lower: list[Item] | None, upper: list[Item] | None
) -> list[Token]:
    r"""The head in the scripts of `\sum_{i=1}^{n}`, `\sum_{i \in [n]}` or `\sum_{1 \le i < j \le n}`."""
    if lower and lower[0].text == "substack" and len(lower) == 2:
        lower = lower[1].inner
    comma = Item("operator", ",", sign.position)
    lower = [comma if part.kind == "gap" or part.has("_COLON") else part for part in lower or []]
    first, *tests = split(lower, ",")
    index, *starts = split(first, "==")
    if not upper and len(starts) == 1 and [[part.text for part in test] for test in tests[:1]] == [[".."]]:
        upper, tests = tests[1] if tests[1:] else None, tests[2:]
    if upper and len(starts) == 1:
        head = placed(
            sign, reader.formula(index), "∈", reader.formula(starts[0]), "..", reader.formula(upper)
        )
        reader.notation.integers.update(token.value for token in reader.formula(index))
        return head + [token for test in tests for token in placed(sign, ",", reader.formula(test))]
    if upper or not lower or (not any(part.has("IN") for part in lower) and len(_relations(first)) < 2):
        raise reader.error(sign, rf"this needs both ends, as in \{sign.text}_{{i=1}}^{{n}}")
    _count_between(reader, first)
    return reader.formula(lower)


def _count_between(reader: "Translator", chain: list[Item]) -> None:
    r"""Note that the inner letters of `1 \le i < j \le n` are integers."""
    for start, end in pairwise(_relations(chain)):
        reader.notation.integers.update(part.text for part in chain[start + 1 : end] if end == start + 2)


def head(reader: "Translator", items: Items) -> list[Token]:
    """What follows a quantifier, up to its body. A comma or a wide space ends it, as a colon does."""
    written: list[Item] = []
    while items and not (items[0].has("_COLON", "QUANTIFIER") or items[0].kind == "gap"):
        ranged = any(part.has("IN", "RELATION") for part in written)
        if items[0].has("_COMMA") and ranged and written[-1].text != ".." and not _continues_head(items):
            break
        written.append(items.popleft())
    _count_between(reader, written)
    if any(part.text == ".." for part in written):
        reader.notation.integers.add(written[0].text)
    tokens = reader.formula(written)
    if not items:
        return tokens
    colon = items[0]
    while items and (items[0].has("_COLON", "_COMMA") or items[0].kind == "gap"):
        items.popleft()
    return placed(colon, tokens, ":")


def membership(reader: "Translator", sign: Item, items: Items, before: list[Token]) -> list[Token]:
    r"""`\in` and the set after it. If it holds integers, so do the letters before it."""
    item = items.popleft() if items else END
    parts = split(item.inner, ",")
    if (item.kind, item.text) == ("name", "S") and (size := reader.script(items, "_")):
        words = [Token("IS", "is", sign.position), Token("_PERMUTATION", "permutation of", sign.position)]
        return placed(item, words, "1", "..", reader.bracketed(item, size))
    if item.kind == "sort" and item.text == "R" and is_mark(upcoming(items), "^") and not _is_signed(items):
        return placed(sign, "∈", reader.raised(placed(item, "R"), reader.script(items, "^")))
    if item.kind == "sort":
        tokens = _number_set(reader, item, items)
    elif item.kind == "group" and item.text in BRACKETS:
        listed = [
            placed(item, ",", ".." if [one.text for one in part] == [".."] else reader.formula(part))
            for part in parts
        ]
        inner = [token for part in listed for token in part][1:]
        tokens = placed(item, item.text[-1], inner, item.closer[-1])
    else:
        raise reader.error(item, r"expected \{1, \dots, n\}, [n], an interval, \mathbb{Z} or \mathbb{R}")
    if item.text == "Z" or ".." in tokens or (item.text == "[" and len(parts) == 1):
        for token in takewhile(lambda token: token.type in ("NAME", "_COMMA"), reversed(before)):
            if token.type == "NAME":
                reader.notation.integers.add(token.value)
    return placed(sign, "∈", tokens)


def _is_signed(items: Items) -> bool:
    """Whether the script that comes next is a sign, as in `R^+`."""
    script = items[1] if len(items) > 1 else END
    return any(part.has("SIGN", "RELATION", "TIMES") for part in script.inner[:1] or [script])


def note_declarations(reader: "Translator", items: Sequence[Item]) -> None:
    r"""Note the letters of `\sigma \in S_n` and `u, w_t \in \mathbb{R}^d`, which may be used earlier."""
    for at, (sign, domain, mark) in enumerate(zip(items, items[1:], items[2:], strict=False)):
        if sign.has("IN"):
            listed = takewhile(lambda part: not part.has("_AND", "_COLON", "RELATION"), reversed(items[:at]))
            names = {part.text for part in listed if part.kind in ("name", "word")}
            if domain.text == "S" and is_mark(mark, "_"):
                reader.notation.functions.add(items[at - 1].text)
            elif domain.kind == "sort" and is_mark(mark, "^"):
                reader.notation.vectors |= names


def _number_set(reader: "Translator", item: Item, items: Items) -> list[Token]:
    r"""`\mathbb{R}`, or a part of it such as `\mathbb{Z}_{\ge 1}` or `\mathbb{N}_0`."""
    if not is_mark(upcoming(items), "_"):
        if is_mark(upcoming(items), "^"):
            raise reader.error(items[0], r"this may hold 0 or not; write _{\ge 0} or _{>0}")
        return placed(item, item.text)
    mark, lower = items.popleft(), items.popleft() if items else END
    bound = [part.text for part in lower.inner or [lower]]
    relation, *rest = [">=", "0"] if (item.text, bound) == ("N", ["0"]) else bound
    if relation not in (">", ">=") or len(rest) != 1 or not rest[0].isdigit() or len(rest[0]) > 9:
        raise reader.error(mark, r"this may hold 0 or not; write _{\ge 0} or _{>0}")
    if item.text == "R":
        return placed(item, "(" if relation == ">" else "[", rest[0], ",", "∞", ")")
    least = int(rest[0]) + 1 if relation == ">" else int(rest[0])
    return placed(item, "{", str(least), ",", "..", "}")
