"""The entry function `ratio`: it reads its arguments, and computes an algorithm's or a problem's ratio."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import cast

from deltaphi.adversaries.ratios.algorithms import Progress, check_ratio, find_ratio
from deltaphi.adversaries.ratios.best import check_best, find_best
from deltaphi.adversaries.ratios.certificates import BestCertificate, RatioCertificate, read_certificate
from deltaphi.adversaries.ratios.contests import Contest, Entrant, Features, require_ratio
from deltaphi.adversaries.ratios.results import BestRatio, Ratio
from deltaphi.reference.catalogue import ALGORITHMS, PROBLEMS, find_problem, import_named, name_of_problem
from deltaphi.reference.errors import InputError, unknown_name
from deltaphi.reference.players import Algorithm, Player
from deltaphi.reference.problem import Problem
from deltaphi.reference.registry import load_algorithm
from deltaphi.reference.settings import fields_of, make_setting
from deltaphi.reference.tables import is_file_name

DEFAULT_SECONDS = 60.0

AlgorithmLike = Algorithm | str | type[Player]


def ratio(
    subject: AlgorithmLike | Problem | type[Problem],
    given: Mapping[str, object] | None = None,
    *,
    rival: AlgorithmLike | None = None,
    rival_set: Mapping[str, object] | None = None,
    features: Features | str | None = None,
    check: Path | str | None = None,
    seconds: float = DEFAULT_SECONDS,
    progress: Progress = lambda *_: None,
    **named: object,
) -> Ratio | BestRatio:
    """The exact competitive ratio of an algorithm, or the best one of any algorithm for a problem.

        ratio("clock", cache=4).ratio                                 # 7
        ratio("lru", cache=6, rival_set={"cache": 4}).ratio           # 2
        ratio("list-update", items=3).ratio                           # 3/2

    Each keyword, and each key of `given`, is a field of the problem or an option of the algorithm. With
    `check`, the certificate in that file is checked in place of a search, and a wrong one raises a
    `CertificateError`. `seconds` limits the search for a problem's ratio.
    """
    given = {**(given or {}), **named}
    if not seconds > 0:
        raise InputError(f"the time must be above 0 seconds, not {seconds}")
    if (setting := _as_setting(subject, given)) is not None:
        if rival is not None or rival_set or features is not None:
            raise InputError("a rival and features are for an algorithm's ratio, and this is a problem")
        if check is None:
            return find_best(setting, seconds, progress)
        return check_best(setting, read_certificate(Path(check), BestCertificate), progress)

    algorithm = _loaded(cast(AlgorithmLike, subject), given)
    require_ratio(algorithm.problem)
    own = Entrant(algorithm.setting, algorithm)
    contest = Contest.of(own, _rival(own.setting, rival, rival_set or {}))
    function = _features(features)
    if check is None:
        return find_ratio(contest, function, progress)
    return check_ratio(contest, read_certificate(Path(check), RatioCertificate), function, progress)


def _as_setting(subject: object, given: Mapping[str, object]) -> Problem | None:
    """The problem that the subject stands for, if it is one."""
    if isinstance(subject, str) and subject not in ALGORITHMS and not is_file_name(subject):
        subject = import_named(subject) if ":" in subject else _problem_named(subject)
    if isinstance(subject, Problem):
        given = {**fields_of(subject), **given}
        subject = type(subject)
    if not (isinstance(subject, type) and issubclass(subject, Problem)):
        return None
    require_ratio(find_problem(subject))
    return make_setting(subject, given)


def _problem_named(name: str) -> type[Problem] | None:
    if name not in PROBLEMS:
        from importlib.metadata import entry_points

        if name in entry_points(group="deltaphi.algorithms").names:
            return None
        if name not in entry_points(group="deltaphi.problems").names:
            raise unknown_name("algorithm or problem", name, [*ALGORITHMS, *PROBLEMS], ", or module:Class")
    return find_problem(name)


def _loaded(algorithm: AlgorithmLike, given: Mapping[str, object]) -> Algorithm:
    if not isinstance(algorithm, Algorithm):
        return load_algorithm(algorithm, given)
    if given:
        raise InputError(f"{algorithm.name} has its options settled; give {min(given)} to load_algorithm")
    return algorithm


def _rival(setting: Problem, rival: AlgorithmLike | None, given: Mapping[str, object]) -> Entrant:
    """The rival, whose setting is the algorithm's wherever it has none of its own."""
    if rival is None:
        return Entrant(make_setting(type(setting), {**fields_of(setting), **given}) if given else setting)
    algorithm = _loaded(rival, given)
    if algorithm.problem is not type(setting):
        problems = name_of_problem(algorithm.problem), name_of_problem(type(setting))
        raise InputError(f"the rival {algorithm.name} solves {problems[0]}, not {problems[1]}")
    algorithm = replace(algorithm, fields={**fields_of(setting), **algorithm.fields})
    return Entrant(algorithm.setting, algorithm)


def _features(features: Features | str | None) -> Features | None:
    if isinstance(features, str) and ":" not in features:
        raise InputError(f"name the features as module:function, not {features!r}")
    found = import_named(features) if isinstance(features, str) else features
    if found is not None and not callable(found):
        raise InputError(f"{features} is no function of the player, its configuration and the rival's")
    return cast(Features | None, found)
