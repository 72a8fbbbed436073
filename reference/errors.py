"""The errors that deltaphi raises."""

from collections.abc import Collection


class InputError(ValueError):
    """Input that deltaphi refuses. The message names the place and the cause."""


def unknown_name(kind: str, name: str, known: Collection[str], otherwise: str = "") -> InputError:
    """The error for an unknown name. It suggests the nearest known name, or else lists them all."""
    from difflib import get_close_matches

    close = get_close_matches(name, known, n=1)
    hint = f"did you mean {close[0]}?" if close else f"choose from {', '.join(known)}{otherwise}"
    return InputError(f"there is no {kind} {name!r}; {hint}")


class InstanceError(InputError):
    """An invalid instance. `field` and `index` let a reader name the line that the entry came from."""

    def __init__(self, cause: str, field: str | None = None, index: int | None = None) -> None:
        super().__init__(cause, field, index)
        self.cause = cause
        self.field = field
        self.index = index

    def __str__(self) -> str:
        return self.cause if self.field is None else f"{self.field}[{self.index}]: {self.cause}"


class UnsuitableInstanceError(InputError):
    """A valid instance that this algorithm is not for, such as no perfect expert for halving."""


class AlgorithmError(InputError):
    """An algorithm raised an error or returned an illegal decision. Step 0 is its construction."""

    def __init__(self, algorithm: str, step: int, cause: str) -> None:
        super().__init__(algorithm, step, cause)
        self.algorithm = algorithm
        self.step = step
        self.cause = cause

    def __str__(self) -> str:
        place = f"step {self.step}" if self.step else "before the first step"
        return f"{self.algorithm}: {place}: {self.cause}"


class TooSmallError(Exception):
    """An algorithm showed that its target or budget is below the optimum. This is an answer, not a fault."""


class ProblemError(InputError):
    """A fault in the definition of a problem. It is never the algorithm's."""
