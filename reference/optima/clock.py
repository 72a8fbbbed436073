"""The time that the search for an optimum may take."""

from collections.abc import Callable, Iterator
from functools import partial
from math import ceil, isfinite
from time import monotonic

from deltaphi.reference.errors import InputError
from deltaphi.reference.instances.base import Instance
from deltaphi.reference.optima.certificates import Certificate, Optimum


class Clock:
    """The time limit and progress reports of one search, counted from when the clock is made.

    `timeout` is the user's limit in seconds, or None for the problem's default.
    """

    def __init__(self, timeout: float | None, progress: Callable[[int, int], None] | None) -> None:
        if timeout is not None and not (isfinite(timeout) and timeout > 0):
            raise InputError(f"the timeout must be a positive number of seconds, not {timeout:g}")
        self.timeout = timeout
        self._progress = progress
        self._start = monotonic()

    def deadline(self, default_seconds: float) -> float:
        """When time is up, as a reading of `time.monotonic`."""
        return self._start + (self.timeout or default_seconds)

    def report(self, deadline: float) -> None:
        """Tell the caller the seconds spent and the seconds allowed."""
        if self._progress is not None:
            self._progress(int(monotonic() - self._start), ceil(round(deadline - self._start, 3)))

    def apart(
        self,
        deadline: float,
        instance: Instance,
        search: Callable[..., Iterator[Certificate]],
        *arguments: object,
    ) -> Optimum | None:
        """Run `search(*arguments)` in another process, and check each certificate that it yields.

        Return the bounds from the last one checked before the deadline, or None if there was none.
        """
        from deltaphi.reference.optima.worker import last_answer

        # The checks run there too, so that the time limit covers them.
        waiting = partial(self.report, deadline)
        return last_answer(deadline, _check_each, instance, search, *arguments, waiting=waiting)


def _check_each(
    instance: Instance, search: Callable[..., Iterator[Certificate]], *arguments: object
) -> Iterator[Optimum]:
    return (Optimum.shown_by(instance, certificate) for certificate in search(*arguments))
