"""Comparisons, connectives and `if`, where a truth may be uncertain, or may vary along a row."""

from __future__ import annotations

from collections.abc import Callable
from enum import IntFlag
from typing import TYPE_CHECKING, Any, TypeAlias

from deltaphi.proofs.evaluation.arithmetic import DOUBT, Number, Undefined, as_ball, in_doubt, is_exact
from deltaphi.proofs.evaluation.rows import IrregularError, Mask, Row, compared

if TYPE_CHECKING:
    from deltaphi.proofs.evaluation.evaluator import Evaluator

Code: TypeAlias = Callable[["Evaluator"], Any]
"""A compiled term or formula."""


class Truth(IntFlag):
    """What a formula may be at a point. One flag alone is certain. Several mean that it is one of them."""

    TRUE = 1
    FALSE = 2
    UNDEFINED = 4


# The flags as plain integers, which are many times faster.
YES, NO, NEITHER, ANY = 1, 2, 4, 7
# A comparison's truth where left minus right is negative, zero and positive.
_OUTCOMES = {
    "<": (YES, NO, NO),
    "<=": (YES, YES, NO),
    "==": (NO, YES, NO),
    "!=": (YES, NO, YES),
    ">=": (NO, YES, YES),
    ">": (NO, NO, YES),
}


def comparison(op: str, left: Code, right: Code) -> Code:
    """The code of `left op right`."""
    below, level, above = _OUTCOMES[op]

    def run(at: Evaluator) -> int | Mask:
        try:
            first, second = left(at), right(at)
        except Undefined as fault:
            at.fault = fault
            return NEITHER
        if is_exact(first) and is_exact(second):
            return level if first == second else below if first < second else above
        if type(first) is Row or type(second) is Row:
            return _flags(compared(op, first, second))
        gap = first - second
        if in_doubt(gap):
            return ANY
        gap = gap if is_exact(gap) else as_ball(gap)
        possible = (0 if gap >= 0 else below) | (0 if gap <= 0 else above)
        return possible if gap > 0 or gap < 0 else possible | level

    return run


def _flags(truth: Mask | bool) -> int | Mask:
    return truth if isinstance(truth, Mask) else YES if truth else NO


def negated(truth: int | Mask) -> int | Mask:
    """The truth of `not`."""
    if isinstance(truth, Mask):
        return truth.negated()
    return truth & NEITHER | (truth & YES) << 1 | (truth & NO) >> 1


def connective(parts: list[Code], onward: int) -> Code:
    """Compile `and` (if `onward` is YES) or `or` (if it is NO). `onward` is the value that does
    not stop it.
    """

    def run(at: Evaluator) -> int | Mask:
        possible = 0
        for place, part in enumerate(parts):
            truth: int | Mask = part(at)
            if isinstance(truth, Mask):
                return _joined(truth, ANY if possible else connective(parts[place + 1 :], onward)(at), onward)
            possible |= truth & ~onward
            if not truth & onward:
                return possible
        return possible | onward

    return run


def _joined(first: Mask, rest: int | Mask, onward: int) -> int | Mask:
    """A connective whose first part is true in a part of a row. The rest must be certain in all of it."""
    if isinstance(rest, Mask):
        return _flags(first.joined(rest, both=onward == YES))
    if rest not in (YES, NO):
        raise IrregularError
    return first if rest == onward else rest


def conditional(test: Code, yes: Code, no: Code) -> Code:
    """The code of `if test then yes else no`."""

    def run(at: Evaluator) -> Number:
        truth = test(at)
        if truth in (YES, NO):
            return yes(at) if truth == YES else no(at)
        if isinstance(truth, Mask):
            return truth.chosen(yes(at), no(at))
        if truth == NEITHER:
            raise at.fault or Undefined("the condition has no value")
        try:
            first, second = yes(at), no(at)
        except Undefined:
            return DOUBT
        if truth & NEITHER or in_doubt(first) or in_doubt(second):
            return DOUBT
        return as_ball(first).union(as_ball(second))

    return run
