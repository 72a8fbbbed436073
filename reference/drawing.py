"""Drawing examples from Hypothesis, without touching the caller's folder or its `@given` test."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import TypeVar

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis.configuration import set_hypothesis_home_dir, storage_directory
from hypothesis.strategies import SearchStrategy

Example = TypeVar("Example")

_lock = Lock()
_homes: list[Path] = []  # For each drawing in progress, the folder that it found Hypothesis using.


def visit_examples(
    strategy: SearchStrategy[Example],
    visit: Callable[[Example], float | None],
    count: int,
    seed: int,
    *,
    climbing: bool = False,
) -> None:
    """Call `visit` on up to `count` examples. With `climbing`, seek those for which it returns most.

    To stop early, raise a `BaseException`: Hypothesis would take an ordinary one for a failure to replay.
    """

    def probe(example: Example) -> None:
        if (score := visit(example)) is not None:
            hypothesis.target(score)

    rules = hypothesis.settings(
        max_examples=count,
        phases=[Phase.generate, Phase.target] if climbing else [Phase.generate],
        database=None,
        deadline=None,
        derandomize=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    with _without_files():
        if hypothesis.currently_in_test_context():
            # `given` refuses to be called by a thread that is inside a test. What it returns runs anywhere.
            with ThreadPoolExecutor(1) as outside:
                given = outside.submit(hypothesis.given, strategy).result()
        else:
            given = hypothesis.given(strategy)
        hypothesis.seed(seed)(rules(given(probe)))()


@contextmanager
def _without_files() -> Iterator[None]:
    """Stop Hypothesis from writing its caches to `.hypothesis/`, by giving it an unwritable home."""
    with _lock:
        _homes.append(storage_directory(intent_to_write=False).home_directory)
        set_hypothesis_home_dir(os.devnull)
    try:
        yield
    finally:
        with _lock:
            set_hypothesis_home_dir(_homes.pop())
