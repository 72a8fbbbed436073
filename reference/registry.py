"""Finding an algorithm by name or as `module:Class`, and settling its options."""

import inspect
import os
import sys
from fractions import Fraction
from functools import partial
from importlib import import_module
from math import inf, isfinite

from deltaphi.reference.algorithms.parameters import DEFAULT_RATE, positive
from deltaphi.reference.errors import InputError, unknown_name
from deltaphi.reference.numbers import Rational, parse_rational
from deltaphi.reference.protocols import INSTANCE_TYPES, Algorithm, Player, Problem

_CLASSES = {
    "srpt": "flow_time.srpt:ShortestRemainingTime",
    "round-robin": "flow_time.round_robin:RoundRobin",
    "fifo": "flow_time.fifo:FirstInFirstOut",
    "shortest-elapsed-first": "flow_time.shortest_elapsed_first:ShortestElapsedFirst",
    "set-cover": "covering.set_cover:FractionalSetCover",
    "softmax-greedy": "load_balancing.softmax_greedy:SoftmaxGreedy",
    "halving": "experts.halving:Halving",
    "weighted-majority": "experts.weighted_majority:WeightedMajority",
    "adaptive-weighted-majority": "experts.adaptive_weighted_majority:AdaptiveWeightedMajority",
    "randomized-weighted-majority": "experts.randomized_weighted_majority:RandomizedWeightedMajority",
    "multiplicative-weights": "experts.multiplicative_weights:MultiplicativeWeights",
    "covering-lp": "covering.covering_lp:CoveringLP",
    "covering-lp-feasibility": "covering.covering_lp_feasibility:CoveringFeasibility",
}
ALGORITHMS = tuple(_CLASSES)
"""The names of the reference algorithms."""

_RATES = ("epsilon", "eta", "delta")
Option = Rational | str | None


def load_algorithm(
    algorithm: str | type[Player],
    *,
    epsilon: Option = None,
    eta: Option = None,
    delta: Option = None,
    speed: Option = None,
    target: Option = None,
    budget: Option = None,
    seed: int = 0,
    exact: bool = False,
    unit_costs: bool = False,
) -> Algorithm:
    """Settle the options of a reference algorithm, a `module:Class` or a class.

    A class is given each option that its constructor names, as a `Fraction`. Any other option is refused,
    except that a scheduler need not name `speed`, which belongs to the machine.
    """
    name = algorithm if isinstance(algorithm, str) else f"{algorithm.__module__}:{algorithm.__qualname__}"
    player = _checked(name, _find(algorithm) if isinstance(algorithm, str) else algorithm)
    parameters = inspect.signature(player).parameters
    given = {
        "epsilon": epsilon,
        "eta": eta,
        "delta": delta,
        "speed": speed,
        "target": target,
        "budget": budget,
    }

    defaults = {key: _default(key, parameters[key]) for key in given if key in parameters}
    if player.problem is Problem.FLOW_TIME and name != "srpt" and defaults.get("speed") is None:
        defaults["speed"] = 1
    options = {}
    for key, value in given.items():
        if value is not None and key not in defaults:
            raise InputError(f"{name} does not take {key}; it takes {', '.join(defaults) or 'no options'}")
        if (chosen := defaults.get(key) if value is None else value) is not None:
            options[key] = _number(key, chosen)
        elif key in parameters and parameters[key].default is inspect.Parameter.empty:
            raise InputError(f"{name} needs the option {key}, for which it has no default")
    if "speed" in options:
        positive("speed", options["speed"])
    if unit_costs and INSTANCE_TYPES[player.problem] is not INSTANCE_TYPES[Problem.SET_COVER]:
        raise InputError(f"{name} has no set costs, so unit costs do not apply")
    if seed < 0:
        raise InputError(f"the seed must be at least 0, not {seed}")

    arguments = {key: value for key, value in {**options, "exact": exact}.items() if key in parameters}
    factory = partial(player, **arguments)
    if name in _CLASSES:
        # A constructor checks its own options; this reports a bad one before any file is read.
        factory(*(() if player.problem in (Problem.FLOW_TIME, Problem.COVERING_LP) else (1,)))
    return Algorithm(
        name,
        player.problem,
        factory,
        options,
        clairvoyant=bool(getattr(player, "clairvoyant", False)),
        randomized=player.randomized,
        seed=seed,
        exact=exact,
        unit_costs=unit_costs,
        step_seconds=inf if name in _CLASSES else player.step_seconds,
    )


def _default(name: str, parameter: inspect.Parameter) -> object:
    """A constructor's default for an option, or None. A float stands for the decimal that was written."""
    if parameter.default is parameter.empty:
        return DEFAULT_RATE if name in _RATES else None
    if isinstance(parameter.default, float):
        return repr(parameter.default) if isfinite(parameter.default) else None
    return parameter.default


def _number(name: str, value: object) -> Fraction:
    if isinstance(value, int | Fraction):
        return Fraction(value)
    if not isinstance(value, str):
        raise InputError(f"{name} must be an int, a Fraction or a string such as '1/10', not {value!r}")
    try:
        return parse_rational(value)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _find(name: str) -> object:
    if name in _CLASSES:
        module, _, attribute = _CLASSES[name].partition(":")
        return getattr(import_module(f"deltaphi.reference.algorithms.{module}"), attribute)
    module, colon, attribute = name.rpartition(":")
    if not colon:
        raise unknown_name("algorithm", name, ALGORITHMS, ", or module:Class")
    if not all(part.isidentifier() for part in module.split(".")) or module.endswith(".py"):
        raise InputError(f"{name}: write the module as Python imports it, such as folder.file:Class")
    directory = os.getcwd()
    sys.path.insert(0, directory)
    try:
        loaded = import_module(module)
    except (Exception, SystemExit) as error:
        raise InputError(f"{name}: cannot import {module}: {type(error).__name__}: {error}") from error
    finally:
        # Worker processes need the folder too, but it must not shadow the libraries imported later.
        sys.path.remove(directory)
        if directory not in sys.path:
            sys.path.append(directory)
    if not hasattr(loaded, attribute):
        raise InputError(f"{name}: the module {module} has no class {attribute!r}")
    return getattr(loaded, attribute)


def _checked(name: str, found: object) -> type[Player]:
    if not (isinstance(found, type) and issubclass(found, Player) and hasattr(found, "problem")):
        raise InputError(
            f"{name} must say which problem it solves, by subclassing Scheduler, OnlineCover, Balancer, "
            "Voter, Picker or CoverSolver from deltaphi.reference"
        )
    if inspect.isabstract(found):
        raise InputError(f"{name} must define {' and '.join(sorted(found.__abstractmethods__))}")
    if not (isinstance(found.step_seconds, int | float) and found.step_seconds > 0):
        raise InputError(f"{name}: step_seconds must be above 0, or math.inf, not {found.step_seconds!r}")
    return found
