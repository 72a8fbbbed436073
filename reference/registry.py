"""Loading an algorithm, and settling its options."""

import inspect
from collections.abc import Mapping
from fractions import Fraction
from functools import partial
from math import inf, isfinite
from typing import Any

from deltaphi.reference.catalogue import ALGORITHMS, find_player, find_problem
from deltaphi.reference.errors import InputError
from deltaphi.reference.parameters import DEFAULT_RATE, positive
from deltaphi.reference.parts import parts_of
from deltaphi.reference.players import Algorithm, Player
from deltaphi.reference.problem import Problem
from deltaphi.reference.settings import field_names, hints_of, read_fields, typed
from deltaphi.reference.tables import is_file_name, load_table
from deltaphi.reference.values import describe, frozen

DEFAULT_RATES = dict.fromkeys(("epsilon", "eta", "delta"), DEFAULT_RATE)
"""The options that need no default in a constructor."""
# These have flags of their own, and a class with a size for its setting always gets them as `Fraction`s.
_FLAGS = (*DEFAULT_RATES, "speed", "target", "budget")
_NAMED = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)


def load_algorithm(
    algorithm: str | type[Player],
    given: Mapping[str, object] | None = None,
    *,
    seed: int = 0,
    exact: bool = False,
    unit_costs: bool = False,
    **named: object,
) -> Algorithm:
    """Settle the options of a reference algorithm, a `module:Class`, a class or a saved table.

    Each keyword, and each key of `given`, is an option that the constructor names or a field of the problem,
    as in `load_algorithm("lru", cache=4)`. Any other is refused. A keyword of None is not given.
    """
    if not isinstance(algorithm, str | type):
        raise InputError(f"an algorithm is a name or a class, not {describe(algorithm)}")
    given = {**(given or {}), **{key: value for key, value in named.items() if value is not None}}
    if isinstance(algorithm, str) and is_file_name(algorithm):
        if unit_costs:
            raise InputError(f"{algorithm} has no set costs, so unit costs do not apply")
        return load_table(algorithm, given)
    name = algorithm if isinstance(algorithm, str) else f"{algorithm.__module__}:{algorithm.__qualname__}"
    player = _checked(name, find_player(algorithm) if isinstance(algorithm, str) else algorithm)
    problem = find_problem(player.problem)
    parts, fields = parts_of(problem), field_names(problem)
    parameters = _parameters(name, player, 1 if parts.sizes is None else len(parts.sizes))
    takes = [*dict.fromkeys([*parameters, *player.runner_options])]
    for key in given:
        if key in takes and key in fields:
            raise InputError(f"{key} is both an option of {name} and a field of its problem; rename one")
        if key not in takes and key not in fields:
            raise InputError(
                f"{name} does not take {key}; it takes {', '.join(takes + fields) or 'no options'}"
            )
    if unit_costs and not hasattr(parts.instance, "with_unit_costs"):
        raise InputError(f"{name} has no set costs, so unit costs do not apply")
    if seed < 0:
        raise InputError(f"the seed must be at least 0, not {seed}")

    options = _options(name, player, parameters, given)
    for key in player.runner_options:
        positive(key, options[key])
    arguments = {key: value for key, value in options.items() if key in parameters}
    if "exact" in inspect.signature(player).parameters:
        arguments["exact"] = exact
    factory = partial(player, **arguments)
    if name in ALGORITHMS and parts.sizes is not None:
        # A constructor checks its own options; this reports a bad one before any file is read.
        factory(*parts.sizes)
    numeric = {key: Fraction(value) for key, value in options.items() if type(value) in (int, Fraction)}
    return Algorithm(
        name,
        problem,
        factory,
        numeric,
        player=player,
        other_options={key: value for key, value in options.items() if key not in numeric},
        fields=read_fields(problem, {key: given[key] for key in fields if key in given}),
        clairvoyant=bool(getattr(player, "clairvoyant", False)),
        randomized=player.randomized,
        seed=seed,
        exact=exact,
        unit_costs=unit_costs,
        step_seconds=inf if name in ALGORITHMS else player.step_seconds,
    )


def settled(algorithm: Algorithm | str | type[Player]) -> Algorithm:
    """Return an `Algorithm` unchanged, and load a name or a class with its default options."""
    return algorithm if isinstance(algorithm, Algorithm) else load_algorithm(algorithm)


def _parameters(name: str, player: type[Player], leading: int) -> dict[str, inspect.Parameter]:
    """The constructor's parameters that are options: all after the `leading` ones, but `exact`."""
    if player.__init__ is Player.__init__:
        return {}
    parameters = list(inspect.signature(player).parameters.values())
    if len(parameters) < leading:
        raise InputError(f"{name}: the constructor must take the setting, as in __init__(self, setting)")
    return {each.name: each for each in parameters[leading:] if each.kind in _NAMED and each.name != "exact"}


def _options(
    name: str, player: type[Player], parameters: Mapping[str, inspect.Parameter], given: Mapping[str, object]
) -> dict[str, Any]:
    """The value of each option that has one."""
    hints, sized = hints_of(player.__init__), player.problem.parts is not None
    options = {}
    for key in dict.fromkeys([*parameters, *player.runner_options]):
        default = parameters[key].default if key in parameters else None
        needed = default is inspect.Parameter.empty
        hint = Fraction if sized and key in _FLAGS else hints.get(key)
        if needed or default is None or (isinstance(default, float) and not isfinite(default)):
            default = player.runner_options.get(key, DEFAULT_RATES.get(key) if needed else None)
        if key in given:
            value = typed(key, given[key], hint, default)
        elif default is None:
            if needed:
                raise InputError(f"{name} needs the option {key}, for which it has no default")
            continue
        elif sized and key not in _FLAGS:
            continue
        elif isinstance(default, float) or hint in (Fraction, float):
            # A float stands for the decimal that was written.
            value = typed(key, repr(default) if isinstance(default, float) else default, Fraction)
        else:
            # A default that is no plain value, such as a function, is the constructor's own affair.
            try:
                value = frozen(default)
            except InputError:
                continue
        options[key] = value
    return options


def _is_never_called(player: type[Player], method: str) -> bool:
    """Whether a class has a method that the code of none of its methods names."""
    members = [member for kind in player.__mro__ for member in vars(kind).values()]
    codes = [inspect.unwrap(member).__code__ for member in members if inspect.isfunction(member)]
    for code in codes:  # The list grows by the functions that lie inside others.
        codes += filter(inspect.iscode, code.co_consts)
    return callable(getattr(player, method, None)) and not any(method in code.co_names for code in codes)


def _checked(name: str, found: object) -> type[Player]:
    if isinstance(found, type) and issubclass(found, Problem):
        raise InputError(f"{name} is a problem; name an algorithm for it, which is a subclass of Player")
    if not (isinstance(found, type) and issubclass(found, Player) and hasattr(found, "problem")):
        raise InputError(
            f"{name} must say which problem it solves: subclass deltaphi.Player and set `problem`, "
            "or subclass a base class such as Scheduler from deltaphi.reference"
        )
    if not (isinstance(found.problem, type) and issubclass(found.problem, Problem)):
        raise InputError(f"{name}: problem must be a subclass of Problem, not {describe(found.problem)}")
    for word, value in vars(found).items():
        if found.proof is None and isinstance(value, str) and value.endswith(".proof"):
            raise InputError(f"{name}: nothing reads {word}; the audit looks for proof = {value!r}")
    needed = ["decide", "learn"] if found.problem.decides_first else ["decide"]
    if lacking := {*found.__abstractmethods__, *[method for method in needed if not hasattr(found, method)]}:
        raise InputError(f"{name} must define {' and '.join(sorted(lacking))}")
    if found.problem.parts is None and not found.problem.decides_first and _is_never_called(found, "learn"):
        advice = "call it from decide, or set decides_first = True in the problem"
        raise InputError(f"{name}: nothing calls learn, since decide is shown the request; {advice}")
    if not (isinstance(found.step_seconds, int | float) and found.step_seconds > 0):
        raise InputError(f"{name}: step_seconds must be above 0, or math.inf, not {found.step_seconds!r}")
    return found
