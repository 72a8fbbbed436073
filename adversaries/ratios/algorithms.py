"""Computing one algorithm's exact ratio: run the guards, find or take a certificate, and check it."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from traceback import walk_tb

from deltaphi.adversaries.ratios.certificates import RatioCertificate
from deltaphi.adversaries.ratios.checker.algorithms import check
from deltaphi.adversaries.ratios.contests import Contest, Features
from deltaphi.adversaries.ratios.guards import guarded
from deltaphi.adversaries.ratios.results import Ratio
from deltaphi.reference.errors import InputError
from deltaphi.reference.labels import Inspected
from deltaphi.reference.optima.errors import CertificateError, require
from deltaphi.reference.rules import TooLargeError

Progress = Callable[[int, int | None, str], None]
"""Is told the states so far, their total if it is known, and what is being done."""


def find_ratio(contest: Contest, features: Features | None, progress: Progress) -> Ratio:
    """Find a certificate of the algorithm's ratio, check it, and return the result.

    If that fails while a symmetric problem's items are renamed, it is tried again without renaming.
    """
    from deltaphi.adversaries.ratios.search.algorithms import find_certificate

    try:
        with guarded(contest, contest.own) as keys, guarded(contest, contest.rival) as more:
            certificate = find_certificate(contest, features, progress)
            return _checked(replace(contest, keys=(*keys, *more)), certificate, features, progress)
    except TooLargeError:
        raise
    except (Inspected, InputError, CertificateError) as error:
        failure = error
    if contest.members:
        return find_ratio(contest.without_renaming(), features, progress)
    if isinstance(failure, CertificateError):
        raise InputError(
            f"{contest.own.name} does not repeat itself when it is played again ({failure}), so it is "
            "randomised, or depends on something outside its attributes or on the order inside a set"
        )
    raise _refusal(failure) if isinstance(failure, Inspected) else failure


def check_ratio(
    contest: Contest, certificate: RatioCertificate, features: Features | None, progress: Progress
) -> Ratio:
    """Check a stored certificate. A wrong one raises a CertificateError."""
    if features is None and certificate.formula is not None:
        raise InputError("the certificate has a formula, so give its --features too")
    if contest.members and not certificate.renamed:
        contest = contest.without_renaming()
    require(contest.renamed == certificate.renamed, "it is for other requests than this setting has")
    try:
        with guarded(contest, contest.own) as keys, guarded(contest, contest.rival) as more:
            return _checked(replace(contest, keys=(*keys, *more)), certificate, features, progress)
    except Inspected as deed:
        raise CertificateError(f"it renames items, but {_culprit(deed)} {deed}") from None


def _checked(
    contest: Contest, certificate: RatioCertificate, features: Features | None, progress: Progress
) -> Ratio:
    total = len(certificate.nodes)
    checked = check(contest, certificate, features, lambda done: progress(done, total, " checked"))
    return Ratio(contest, certificate, checked)


def _refusal(deed: Inspected) -> InputError:
    return InputError(
        f"{_culprit(deed)} {deed}. With any number of items, code may only ask whether two are equal, and "
        "must write None for no item. If the problem has a field that bounds the items, set it"
    )


def _culprit(deed: Inspected) -> str:
    """The traceback's innermost function outside deltaphi, with its file and line, or "the code"."""
    for frame, line in reversed(list(walk_tb(deed.__traceback__))):
        module = str(frame.f_globals.get("__name__"))
        if not module.startswith(("deltaphi.", "contextlib")):
            return f"{frame.f_code.co_qualname} ({Path(frame.f_code.co_filename).name}, line {line})"
    return "the code"
