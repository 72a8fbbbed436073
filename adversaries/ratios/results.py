"""What `ratio` returns. Each result is made from a certificate that has been checked."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import inf
from typing import Any

from deltaphi.adversaries.ratios.certificates import (
    BestCertificate,
    Bound,
    Quotient,
    RatioCertificate,
    additive_of,
    ratio_of,
    text_of,
)
from deltaphi.adversaries.ratios.checker.algorithms import Checked, Turn
from deltaphi.adversaries.ratios.contests import Contest
from deltaphi.reference.display import fields
from deltaphi.reference.instances.requests import RequestInstance
from deltaphi.reference.labels import relabelled
from deltaphi.reference.numbers import parse_rational
from deltaphi.reference.players import Algorithm
from deltaphi.reference.settings import setting_to_json
from deltaphi.reference.values import show_value, value_to_json

_INSTANCE_REQUESTS = 1_000


@dataclass(frozen=True, repr=False)
class Ratio:
    """An algorithm's exact ratio. With features, `ratio` is what their best formula shows."""

    contest: Contest
    certificate: RatioCertificate
    checked: Checked

    @property
    def algorithm(self) -> Algorithm:
        assert self.contest.own.algorithm is not None
        return self.contest.own.algorithm

    @property
    def ratio(self) -> Fraction | None:
        """The least c with ALG ≤ c·OPT + b for some b, or the greatest with ALG ≥ c·OPT - b."""
        return None if self._bound is None else ratio_of(self._bound.quotient, self.contest.maximise)

    @property
    def additive(self) -> Fraction | None:
        """The additive constant: the least b for which the inequality of `ratio` holds."""
        return None if self._bound is None else additive_of(self._bound, self.contest.maximise)

    @property
    def exact(self) -> Fraction | None:
        """The algorithm's true ratio. It differs from `ratio` only where features show a weaker one."""
        return ratio_of(self.certificate.bound.quotient, self.contest.maximise)

    @property
    def strict(self) -> Fraction | None:
        """The strict ratio: the best c for which the inequality of `ratio` holds with b = 0."""
        return ratio_of(self.certificate.strict_bound.quotient, self.contest.maximise)

    @property
    def coefficients(self) -> dict[str, Fraction] | None:
        """Each feature's coefficient in the best potential, if some combination of them is one."""
        if (formula := self.certificate.formula) is None or formula.coefficients is None:
            return None
        return {name: Fraction(parse_rational(text)) for name, text in formula.coefficients.items()}

    @property
    def states(self) -> int:
        """The number of nodes in the graph. Each is a state of the algorithm with a state of the rival."""
        return len(self.certificate.nodes)

    @property
    def opening(self) -> list[Turn]:
        """The turns before the loop. If totals are bounded there is no loop, and these force `strict`."""
        return self.checked.prefix if self.checked.loop else self.checked.strict

    @property
    def prefix(self) -> list[Any]:
        """The requests before the loop."""
        return _requests(self.opening)

    @property
    def loop(self) -> list[Any]:
        """The requests whose repetition forces the ratio."""
        return _requests(self.checked.loop)

    @property
    def instance(self) -> RequestInstance:
        """A long instance near the ratio: the prefix, and then the loop until the prefix hardly counts."""
        length = max(_INSTANCE_REQUESTS, 100 * len(self.prefix))
        repeats = -(-length // max(len(self.loop), 1))
        return RequestInstance(self.contest.own.setting, self.prefix + self.loop * repeats)

    def to_json(self) -> dict[str, object]:
        """The result as `deltaphi ratio ALGORITHM --json` prints it."""
        own, rival = self.contest.own, self.contest.rival
        options = {**self.algorithm.options, **self.algorithm.other_options}
        result: dict[str, object] = {
            "algorithm": own.name,
            "options": {name: value_to_json(value) for name, value in options.items()},
            "setting": setting_to_json(own.setting),
            "rival": rival.algorithm and rival.name,
            "rival_setting": setting_to_json(rival.setting),
            **{name: text_of(getattr(self, name)) for name in ("ratio", "additive", "strict")},
            "prefix": value_to_json(self.prefix),
            "loop": value_to_json(self.loop),
            "states": self.states,
            "edges": self.checked.edges,
            "renamed": self.contest.renamed,
        }
        if (formula := self.certificate.formula) is not None:
            steps = [
                {
                    "times": text_of(Fraction(edge.weight)),
                    "request": value_to_json(relabelled(edge.request, self.contest.item)),
                    "cost": text_of(Fraction(edge.cost)),
                    "rival_cost": text_of(Fraction(edge.rival_cost)),
                    "rise": {name: text_of(Fraction(rise)) for name, rise in edge.rise.items()},
                }
                for edge in self.checked.imbalances
            ]
            result |= {"coefficients": formula.coefficients, "exact": text_of(self.exact), "steps": steps}
        return result

    @property
    def _bound(self) -> Bound | None:
        if (formula := self.certificate.formula) is None:
            return self.certificate.bound
        return None if formula.coefficients is None else formula.least

    def __repr__(self) -> str:
        return f"<Ratio of {self.algorithm}: {self.ratio}, additive {self.additive}, strict {self.strict}>"

    def _repr_html_(self) -> str:
        numbers = {"ratio": "none" if self.ratio is None else self.ratio, "additive": self.additive}
        plays = {"prefix": show_value(tuple(self.prefix)), "loop": show_value(tuple(self.loop))}
        return fields({"algorithm": str(self.algorithm), **numbers, "strict": self.strict, **plays})


@dataclass(frozen=True)
class Bounds:
    """A lower and an upper bound on the best ratio for a problem. None stands for infinity."""

    lower: Fraction | None
    upper: Fraction | None

    @classmethod
    def between(cls, forced: Quotient, attained: Quotient, maximise: bool) -> "Bounds":
        """The bounds from what an adversary forces and what an algorithm attains."""
        ends = ratio_of(forced, maximise), ratio_of(attained, maximise)
        return cls(*(ends[::-1] if maximise else ends))

    @property
    def met(self) -> bool:
        return self.lower == self.upper

    @property
    def gap(self) -> Fraction | float:
        """How far the bounds are apart."""
        if self.lower is None or self.upper is None:
            return 0 if self.met else inf
        return self.upper - self.lower

    @property
    def value(self) -> Fraction | None:
        """The ratio, if it is known and finite."""
        return self.lower if self.met else None

    def to_json(self) -> dict[str, object]:
        return {"lower": text_of(self.lower), "upper": text_of(self.upper)}


@dataclass(frozen=True, repr=False)
class BestRatio:
    """The best ratio of any deterministic algorithm. `table` is the result for the best algorithm found.

    Where totals are bounded, that is the algorithm with the best strict ratio.
    """

    certificate: BestCertificate
    bounds: Bounds
    strict_bounds: Bounds
    additive: Fraction | None
    table: Ratio

    @property
    def settled(self) -> bool:
        """Whether the bounds meet, for the ratio and for the strict ratio."""
        return self.bounds.met and self.strict_bounds.met

    @property
    def ratio(self) -> Fraction | None:
        return self.bounds.value

    @property
    def strict(self) -> Fraction | None:
        return self.strict_bounds.value

    @property
    def algorithm(self) -> Algorithm:
        """The best algorithm found, for `run`."""
        return self.table.algorithm

    @property
    def instance(self) -> RequestInstance:
        """The worst requests for that algorithm."""
        return self.table.instance

    def to_json(self) -> dict[str, object]:
        """The result as `deltaphi ratio PROBLEM --json` prints it."""
        table = self.table.to_json()
        return {
            "problem": self.certificate.problem,
            "setting": table["setting"],
            "ratio": text_of(self.ratio),
            "additive": text_of(self.additive) if self.bounds.met else None,
            "strict": text_of(self.strict),
            "settled": self.settled,
            "bounds": self.bounds.to_json(),
            "strict_bounds": self.strict_bounds.to_json(),
            **{name: table[name] for name in ("prefix", "loop", "states")},
        }

    def __repr__(self) -> str:
        return f"<BestRatio of {self.certificate.problem}: {self.bounds}, strict {self.strict_bounds}>"


def _requests(turns: Sequence[Turn]) -> list[Any]:
    return [turn.request for turn in turns]
