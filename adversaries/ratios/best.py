"""The best ratio of any deterministic algorithm for a problem, between a table and an adversary."""

from contextlib import suppress
from fractions import Fraction
from math import inf
from time import monotonic

from deltaphi.adversaries.ratios.algorithms import Progress, find_ratio
from deltaphi.adversaries.ratios.certificates import BestCertificate, Quotient, text_of
from deltaphi.adversaries.ratios.checker.strategies import check_strategy
from deltaphi.adversaries.ratios.contests import Contest, Entrant
from deltaphi.adversaries.ratios.results import BestRatio, Bounds, Ratio
from deltaphi.reference.errors import InputError, ProblemError
from deltaphi.reference.optima.errors import CertificateError, require
from deltaphi.reference.problem import Problem
from deltaphi.reference.rules import TooLargeError
from deltaphi.reference.settings import setting_to_json
from deltaphi.reference.tables import Rows, Table


def find_best(setting: Problem, seconds: float, progress: Progress) -> BestRatio:
    """Solve ever larger games until the bounds meet, the time is up or a game is too large."""
    from deltaphi.adversaries.ratios.search.games import Value, rounds
    from deltaphi.adversaries.ratios.search.work_functions import Space

    problem, deadline, positions = _finite(setting), monotonic() + seconds, 0

    def tick() -> None:
        progress(positions, None, " in the last game")
        if monotonic() > deadline:
            raise TooLargeError("time is up")

    space = Space(problem, tick)
    greedy = space.greedy()  # The best algorithm known, until a game is solved.
    lower, upper = [Value((0, 1), None, greedy)] * 2, [Value((1, 0), None, greedy)] * 2
    with suppress(TooLargeError):
        for found in rounds(space):
            positions = found.positions
            lower = [
                max(pair, key=lambda value: _size(value.quotient))
                for pair in zip(lower, found.lower, strict=True)
            ]
            upper = [
                min(pair, key=lambda value: _size(value.quotient))
                for pair in zip(found.upper, upper, strict=True)
            ]
            if all(
                _size(low.quotient) == _size(high.quotient) for low, high in zip(lower, upper, strict=True)
            ):
                break
    # The strict table is the one to run if it is as good in the long run, or if any is.
    alike = _size(upper[0].quotient) == _size(upper[1].quotient)
    table = upper[alike or (upper[0].quotient[0] == 0 and upper[1].quotient[1] > 0)].table
    certificate = BestCertificate(
        "deltaphi-best-ratio", 1, problem.name, setting_to_json(setting), None, None,
        table, lower[0].strategy, upper[1].table, lower[1].strategy,
    )  # fmt: skip
    best = _evaluate(problem, certificate, progress)
    certificate.ratio, certificate.strict = text_of(best.ratio), text_of(best.strict)
    return best


def check_best(setting: Problem, certificate: BestCertificate, progress: Progress) -> BestRatio:
    """Check a stored certificate. A wrong one raises a CertificateError."""
    require(certificate.setting == setting_to_json(setting), f"it is for the setting {certificate.setting}")
    try:
        best = _evaluate(problem := _finite(setting), certificate, progress)
    except (ProblemError, TooLargeError):
        raise
    except InputError as error:
        raise CertificateError(str(error)) from None
    stated = certificate.ratio, certificate.strict
    require(stated == (text_of(best.ratio), text_of(best.strict)), "it states other numbers than it shows")
    certificate.problem = problem.name
    return best


def _evaluate(problem: Entrant, certificate: BestCertificate, progress: Progress) -> BestRatio:
    """Check the strategies, and find each table's own checked ratio."""

    def ratio_of_table(rows: Rows) -> Ratio:
        own = Entrant(problem.setting, Table(problem.setting, rows).algorithm("the table"))
        return find_ratio(Contest(own, problem, renamed=False), None, progress)

    forced = check_strategy(problem, certificate.strategy, strict=False)
    strictly = check_strategy(problem, certificate.strict_strategy, strict=True)
    table = ratio_of_table(certificate.table)
    same = certificate.strict_table == certificate.table
    strict_table = table if same else ratio_of_table(certificate.strict_table)
    maximise = problem.setting.maximise
    return BestRatio(
        certificate,
        Bounds.between(forced, table.certificate.bound.quotient, maximise),
        Bounds.between(strictly, strict_table.certificate.strict_bound.quotient, maximise),
        table,
    )


def _finite(setting: Problem) -> Entrant:
    problem = Entrant(setting)
    if problem.rules.requests.count is None:
        raise InputError(
            f"the best ratio of a problem needs finitely many requests, which {problem.name} lacks; "
            "a field of the problem may bound them, through --set"
        )
    return problem


def _size(quotient: Quotient) -> Fraction | float:
    return Fraction(*quotient) if quotient[1] else inf
