"""The best ratio that any deterministic algorithm can have on a problem.

It is bounded from one side by an algorithm, stored as a table, and from the other by an adversary's strategy.
The ratio is settled when the two bounds meet.
"""

from time import monotonic

from msgspec.structs import replace

from deltaphi.adversaries.ratios.algorithms import Progress, find_ratio
from deltaphi.adversaries.ratios.certificates import BestCertificate, text_of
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
    from deltaphi.adversaries.ratios.search.games import best_values
    from deltaphi.adversaries.ratios.search.work_functions import Space

    problem, deadline = _finite(setting), monotonic() + seconds

    def tick(positions: int) -> None:
        progress(positions, None, " in the game")
        if monotonic() > deadline:
            raise TooLargeError("time is up")

    (forced, strictly_forced), (best, strict), guess = best_values(Space(problem, tick))
    certificate = BestCertificate(
        format="deltaphi-best-ratio",
        version=1,
        problem=problem.name,
        setting=setting_to_json(setting),
        ratio=None,
        strict=None,
        table=min(strict, best, key=lambda value: value.size).table,
        strategy=forced.strategy,
        strict_table=strict.table if strict.quotient[1] else best.table,
        strict_strategy=strictly_forced.strategy,
    )
    result = _evaluate(problem, certificate, progress)
    if not result.settled:
        # The table that is best against a weakened adversary has no bound yet, and is often better.
        other = _evaluate(problem, replace(certificate, table=guess, strict_table=guess), progress)
        if other.bounds.gap < result.bounds.gap:
            certificate.table = guess
        if other.strict_bounds.gap < result.strict_bounds.gap:
            certificate.strict_table = guess
        if guess in (certificate.table, certificate.strict_table):
            both = certificate.table is certificate.strict_table
            result = other if both else _evaluate(problem, certificate, progress)
    result.certificate.ratio, result.certificate.strict = text_of(result.ratio), text_of(result.strict)
    return result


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
        table.additive,
        strict_table if certificate.strategy is None else table,
    )


def _finite(setting: Problem) -> Entrant:
    problem = Entrant(setting)
    if problem.rules.requests.count is None:
        raise InputError(
            f"the best ratio of a problem needs finitely many requests, which {problem.name} lacks; "
            "a field of the problem may bound them, through --set"
        )
    return problem
