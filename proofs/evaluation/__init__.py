"""Rigorous values of terms and formulas at a point: exact where possible, in ball arithmetic elsewhere."""

from deltaphi.proofs.evaluation.arithmetic import Number, Undefined, as_ball, sign
from deltaphi.proofs.evaluation.evaluator import Evaluator, Point, Value
from deltaphi.proofs.evaluation.logic import Truth
from deltaphi.proofs.evaluation.refining import enclose, evaluate

__all__ = [
    "Evaluator",
    "Number",
    "Point",
    "Truth",
    "Undefined",
    "Value",
    "as_ball",
    "enclose",
    "evaluate",
    "sign",
]
