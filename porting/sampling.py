"""Seeded random cases, from the adversaries' Hypothesis strategies."""

from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from deltaphi.adversaries.strategies import instances_for
from deltaphi.porting.transcripts import Case
from deltaphi.reference.drawing import visit_examples
from deltaphi.reference.registry import load_algorithm

_RATES = st.sampled_from(["1/2", "1/10", "1/3", "2/7"])
_LIMITS = st.sampled_from([None, "1", "2", "3/2", "3", "7/3", "10"])
_OPTIONS: dict[str, dict[str, st.SearchStrategy[str | None]]] = {
    "round-robin": {"speed": st.sampled_from(["1", "3", "3/2"])},
    "softmax-greedy": {"epsilon": st.just("0") | _RATES, "target": st.none() | _LIMITS},
    "weighted-majority": {"epsilon": _RATES},
    "randomized-weighted-majority": {"epsilon": _RATES},
    "multiplicative-weights": {"eta": _RATES},
    "covering-lp": {"delta": _RATES},
    "covering-lp-feasibility": {"delta": _RATES, "budget": st.none() | _LIMITS},
}
# Sixtieths often fall exactly on a boundary between experts.
_DRAWS = st.lists(st.integers(0, 59).map(lambda top: Fraction(top, 60)), min_size=1, max_size=6)


def random_cases(algorithm: str, count: int, random_seed: int) -> list[Case]:
    """Up to `count` cases, the same ones for the same seed."""
    settled = load_algorithm(algorithm)
    cases: list[Case] = []

    def collect(example: tuple[Any, dict[str, str | None], list[Fraction]]) -> None:
        instance, options, draws = example
        chosen = {name: value for name, value in options.items() if value is not None}
        catches = f"Any departure on a random instance from seed {random_seed}"
        cases.append(Case(algorithm, f"random-{len(cases) + 1}", catches, instance, chosen, tuple(draws)))

    options = st.fixed_dictionaries(_OPTIONS.get(algorithm, {}))
    draws = _DRAWS if settled.randomized else st.just([])
    visit_examples(st.tuples(instances_for(settled), options, draws), collect, count, random_seed)
    return cases
