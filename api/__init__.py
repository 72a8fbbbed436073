"""Machine-checked proofs, exact runs, adversaries and a porting kit for online algorithms.

These are the names that most programs need. Importing them is quick: what a function rests on is loaded
when it is first called.

    from deltaphi import check, load_algorithm, run

    check("log(1 + x) <= x", given=["x > -1"]).verdict
    run(load_algorithm("lru", cache=2), ["a", "b", "c", "a"]).ratio
"""

from typing import TYPE_CHECKING

__version__ = "0.2.0"

if TYPE_CHECKING:
    from deltaphi.adversaries.attacking import attack
    from deltaphi.adversaries.falsifying import falsify
    from deltaphi.adversaries.ratios import ratio
    from deltaphi.adversaries.search.worst import worst_case
    from deltaphi.cli.plotting import plot
    from deltaphi.cli.reporting import report
    from deltaphi.porting.contract import check_problem
    from deltaphi.proofs import check, verify
    from deltaphi.proofs.audit import audit
    from deltaphi.proofs.finding.finding import find
    from deltaphi.reference.domains import Integers, Interval, Items, Subsets, Tuples, Vectors
    from deltaphi.reference.errors import InputError
    from deltaphi.reference.optima import optimum
    from deltaphi.reference.players import Odds, Player
    from deltaphi.reference.problem import Problem, Solution
    from deltaphi.reference.registry import load_algorithm
    from deltaphi.reference.running import run
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from deltaphi.reference.lazy import Deferred, lazily

        globals()[name] = Deferred(__name__, name) if name.islower() else lazily(__name__)(name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "InputError",
    "Integers",
    "Interval",
    "Items",
    "Odds",
    "Player",
    "Problem",
    "Solution",
    "Subsets",
    "Tuples",
    "Vectors",
    "__version__",
    "attack",
    "audit",
    "check",
    "check_problem",
    "falsify",
    "find",
    "load_algorithm",
    "optimum",
    "plot",
    "ratio",
    "report",
    "run",
    "verify",
    "worst_case",
]
