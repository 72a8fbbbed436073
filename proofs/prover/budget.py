"""How long a search may go on."""

import time


class OutOfTime(Exception):
    """A budget ran out."""


class Budget:
    """Seconds of processor time, so that a busy machine does not change what a search finds."""

    def __init__(self, seconds: float) -> None:
        self._end = time.process_time() + seconds

    @property
    def left(self) -> float:
        """The seconds that remain."""
        return self._end - time.process_time()

    def check(self) -> None:
        """Raise `OutOfTime` if none remain."""
        if self.left <= 0:
            raise OutOfTime

    def part(self, seconds: float) -> "Budget":
        """A budget of at most `seconds` that ends no later than this one."""
        return Budget(min(seconds, self.left))
