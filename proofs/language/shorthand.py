"""Expanding the shorthand of plain text: `2x`, `|x|`, `x = y`, `log_2 n`, `M^*` and `for all`.

Tokens pass through here on their way from the scanner to the grammar. Whatever has two readings is refused.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from lark import Token

from deltaphi.proofs.language.scanner import CLOSERS, FUNCTION_NAMES, OPENERS, ends_operand
from deltaphi.proofs.language.source import Source

_DECORATION = re.compile(r"\^[*∗⋆](?!\*)|⋆|['′’]")
_LOGARITHM = re.compile(r"log_?(\d+)|log_(\w+)")
_QUANTIFIERS = {
    "for": (re.compile(r"\s+(?:all|each|every)\b"), "forall"),
    "there": (re.compile(r"\s+exists\b"), "exists"),
}
_INFIX = {"where": "_WHERE", "with": "_WHERE", "iff": "IFF", "mod": "TIMES", "is": "IS", "are": "IS"}
_INFIX_WORD = re.compile(rf"\s+(?:{'|'.join(_INFIX)}|for|if)\b")
_MODULO = re.compile(r"\s*mod\s(?!\s*[-+*/^)<>=(])")
_QUALITY = re.compile(
    r"(-|an?\s+)?(permutation\s+of|function|(?:strongly[-\s]+)?con(?:vex|cave)|smooth|[Ll]ipschitz)\b(?:\s+functions?\b)?"
)
_FACTORS = ("NAME", "_OPEN", "ROOT", "FLOOR", "CEIL", "OPEN_FENCE", "_OPEN_ANGLE", "GRADIENT")
_SOME = re.compile(r"\s+some\b")
_THAT = re.compile(r"\s+that\b")
_ARGUMENT = re.compile(r"[ \t]+(?!(?:and|or|implies|then|else|in|by)\b)\w")
_BRACKET = re.compile(r"\s*\(")
_LABEL = re.compile(r"\(\s*[\w.*]+\s*\)")
_LONE_LETTER = re.compile(r"[^\W\d_](?![\w(\[])")
# After a number, these words begin a remark and not a product.
_PROSE = frozenset(
    """by on is integer integers real even odd prime always since when whenever unless because otherwise
    given assuming times hence so
    """.split()  # noqa: SIM905
)


@dataclass
class _Level:
    """What has been met inside one pair of brackets."""

    opener: str
    tight: set[str] = field(default_factory=set)  # Each `/`, `^` or root that reaches the current factor.
    compared: bool = False
    in_range: bool = False  # It is a call or a set, and has had its `in` but not its colon.
    spaced: Token | None = None  # A factor after a space, right of a comparison.


def written_out(source: Source, tokens: Iterable[Token], end: int, form: str | None) -> Iterator[Token]:
    """The tokens of a formula, or of a line of this `form`, with each shorthand replaced."""
    return _Writer(source, end, form).run(tokens)


class _Writer:
    def __init__(self, source: Source, end: int, form: str | None) -> None:
        self.source, self.end, self.form = source, end, form
        self.levels = [_Level("")]
        self.last = Token("", "", 0, end_pos=0)
        self.resume = 0  # Tokens before this position were taken with an earlier one.
        self.defined = False
        self.describing = False  # An `is` was met, so words such as `convex` are qualities.

    def run(self, tokens: Iterable[Token]) -> Iterator[Token]:
        for scanned in tokens:
            is_full_stop = scanned == "." and not self.source.text[_end(scanned) : self.end].strip()
            if _start(scanned) < self.resume or is_full_stop:
                continue
            token = self.reread(scanned)
            if ends_operand(self.last) and self.multiplies(token):
                yield Token("TIMES", "*", _start(token))
                self.levels[-1].tight.discard("^")
            self.note(token)
            self.last = token
            yield token

    def follows(self, pattern: re.Pattern[str], token: Token) -> re.Match[str] | None:
        return pattern.match(self.source.text, _end(token), self.end)

    def taking(self, found: re.Match[str], token: Token, kind: str, value: str) -> Token:
        """One token in place of another and the text after it."""
        self.resume = found.end()
        return Token(kind, value, _start(token), end_pos=found.end())

    def reread(self, token: Token) -> Token:
        after_operand, level = ends_operand(self.last), self.levels[-1]
        if token.type == "_EQUALS" and not self.assigns():
            return token.update("RELATION", "==")
        if token.type == "BAR":
            if after_operand and level.in_range:
                return token.update("_COLON" if level.opener == "{" else "_WHERE")
            return token.update("_CLOSE_FENCE" if after_operand and level.opener == token else "OPEN_FENCE")
        if token.type == "RELATION" and token in ("<", ">"):
            if token == "<" and not after_operand:
                return token.update("_OPEN_ANGLE")
            return token.update("_CLOSE_ANGLE") if (level.opener, token.value) == ("<", ">") else token
        if token.type == "UNKNOWN" and token in ("%", "≡"):
            return token.update("TIMES") if token == "%" else token.update("RELATION", "==")
        if token.type == "_OPEN" and after_operand and (found := self.follows(_MODULO, token)):
            return self.taking(found, token, "MODULO", "mod")
        if self.describing and (found := _QUALITY.match(self.source.text, _start(token), self.end)):
            word = " ".join(found[2].replace("-", " ").lower().split()).replace("lipschitz", "Lipschitz")
            return self.taking(found, token, "_PERMUTATION" if word == "permutation of" else "QUALITY", word)
        if token.type == "IF" and after_operand:
            return token.update("_WHERE")
        return self.word(token, after_operand) if token.type == "NAME" else token

    def assigns(self) -> bool:
        """Whether an `=` here gives a name its value, as in `let`, `example` or a citation."""
        if len(self.levels) > 1:
            return self.levels[-1].opener == "citation"
        first, self.defined = not self.defined, True
        return self.form == "EXAMPLE" or (self.form == "DEFINITION" and first)

    def word(self, token: Token, after_operand: bool) -> Token:
        if token in _QUANTIFIERS and (found := self.follows(_QUANTIFIERS[token][0], token)):
            return self.taking(found, token, "QUANTIFIER", _QUANTIFIERS[token][1])
        if after_operand:
            if token == "for" and (found := self.follows(_SOME, token)):
                return self.taking(found, token, "FOR", "exists")
            if token == "such" and (found := self.follows(_THAT, token)):
                return self.taking(found, token, "_WHERE", "such that")
            if token == "for":
                return token.update("FOR", "forall")
            if token in _INFIX:
                self.describing |= _INFIX[token] == "IS"
                return token.update(_INFIX[token])
        if (
            token in ("grad", "nabla")
            and self.follows(_ARGUMENT, token)
            and not self.follows(_INFIX_WORD, token)
        ):
            return token.update("GRADIENT")
        if (
            token in (*FUNCTION_NAMES, "log_2")
            and self.follows(_ARGUMENT, token)
            and token not in ("min", "max")
        ):
            return token.update("ROOT")
        while found := self.follows(_DECORATION, token):
            suffix = "_prime" if found[0] in "'′’" else "_star"
            token = self.taking(found, token, "NAME", token + suffix)
        return token

    def multiplies(self, token: Token) -> bool:
        """Whether a token that follows an operand is the next factor of a product."""
        last, level, text = self.last, self.levels[-1], self.source.text
        gap = text[_end(last) : _start(token)]
        if (last.value, token.type, gap) == ("1", "_OPEN_INDEX", ""):
            return "/" not in level.tight and "^" not in level.tight  # The indicator `1[A]`.
        if token.type not in _FACTORS or "\n" in gap:
            return False
        if token.type == "NAME" and (token in _PROSE or token.startswith("_")):
            return False
        is_function = token.type != "_OPEN" and (token.type != "NAME" or self.is_function(token))
        if last.type == "NAME":
            if not is_function or last in FUNCTION_NAMES:
                return False
        elif (last.type, last.value) == ("_CLOSE_FENCE", "abs") and token.type != "OPEN_FENCE":
            raise self.error(token, "these bars may pair up in two ways; write abs(x), or * after the bar")
        if last.type in ("TRUTH", "INFINITY", "QUALITY") or (last.type, token.type) == (
            "_CLOSE_INDEX",
            "_OPEN",
        ):
            return False
        if gap and (last in ("0", "1") or _LABEL.match(text, _start(token))):
            return False
        if "/" in level.tight:
            raise self.error(token, "this may be inside the denominator or after it; add brackets")
        if "root" in level.tight or ("^" in level.tight and not gap):
            raise self.error(token, "this may be inside the power or the function, or after it; add brackets")
        lone = (last.type, gap) == ("_CLOSE", "") and _LONE_LETTER.match(text, _start(token))
        if lone and self.source.is_pasted(_start(token)):
            raise self.error(token, "this may be a factor, or a power that was pasted flat; write * or ^")
        if gap and level.compared and not is_function:
            level.spaced = token
        return True

    def is_function(self, name: Token) -> bool:
        known = name in (*FUNCTION_NAMES, "sum", "prod", "norm", "dot", "grad") or _LOGARITHM.fullmatch(name)
        return bool(known and self.follows(_BRACKET, name))

    def note(self, token: Token) -> None:
        level, kind = self.levels[-1], token.type
        if kind in OPENERS:
            opener = (
                {"LABEL": "citation", "NAME": "call"}.get(self.last.type, token.value)
                if kind == "_OPEN"
                else token.value
            )
            self.levels.append(_Level(opener))
        elif kind in CLOSERS:
            del self.levels[max(len(self.levels) - 1, 1) :]
        elif kind in ("_POWER", "ROOT") or (kind, token.value) == ("TIMES", "/"):
            level.tight.add("root" if kind == "ROOT" else token.value)
        elif kind == "RELATION":
            if level.spaced is not None:
                raise self.error(level.spaced, "this may begin a second formula; write 'and' or *")
            level.tight, level.compared = set(), True
        elif kind in ("TIMES", "SIGN"):
            if ends_operand(self.last):
                level.tight.clear()
        elif not ends_operand(token):
            in_range = level.opener in ("call", "{") and kind != "_WHERE" and kind != "_COLON"
            self.levels[-1] = _Level(level.opener, in_range=in_range and (kind == "IN" or level.in_range))

    def error(self, token: Token, cause: str) -> Exception:
        return self.source.error(_start(token), cause)


def logarithm_base(name: str) -> str | None:
    """The base in a function's name: 10 for `log10` or `log_10`, and b for `log_b`."""
    found = _LOGARITHM.fullmatch(name)
    return found and (found[1] or found[2])


def _start(token: Token) -> int:
    return token.start_pos or 0


def _end(token: Token) -> int:
    return token.end_pos or 0
