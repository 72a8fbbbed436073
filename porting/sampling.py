"""Seeded random cases, from the adversaries' Hypothesis strategies."""

from fractions import Fraction

from hypothesis import strategies as st

from deltaphi.porting.cases import SPECIFIED, Tested
from deltaphi.porting.catalogue import dialect_for
from deltaphi.porting.transcripts import Case
from deltaphi.reference.drawing import visit_examples
from deltaphi.reference.registry import load_algorithm, settled

# Sixtieths often fall exactly on a boundary between experts.
_DRAWS = st.lists(st.integers(0, 59).map(lambda top: Fraction(top, 60)), min_size=1, max_size=6)


def random_cases(algorithm: Tested, count: int, random_seed: int) -> list[Case]:
    """Up to `count` cases, the same ones for the same seed. A specified algorithm's `variations` apply."""
    loaded, cases = settled(algorithm), list[Case]()
    is_specified = isinstance(algorithm, str) and algorithm in SPECIFIED
    dialect = dialect_for(loaded.problem)
    variations = dialect.variations.get(loaded.name, {}) if is_specified else {}

    @st.composite
    def build(draw: st.DrawFn) -> Case:
        drawn = {name: draw(st.sampled_from(values)) for name, values in variations.items()}
        options = {name: value for name, value in drawn.items() if value is not None}
        varied = load_algorithm(loaded.name, options) if options else loaded
        instance, draws = draw(dialect.instances(varied)), draw(_DRAWS) if loaded.randomized else ()
        catches = f"Any departure on a random instance from seed {random_seed}"
        name, fixed = f"random-{len(cases) + 1}", None if is_specified else loaded
        return Case(loaded.name, name, catches, instance, options, tuple(draws), loaded=fixed)

    visit_examples(build(), cases.append, count, random_seed)
    return cases
