"""`Problem`, the base class with which an online problem is defined."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, cast

from deltaphi.reference.domains import Domain
from deltaphi.reference.numbers import Rational
from deltaphi.reference.values import frozen

if TYPE_CHECKING:
    from deltaphi.reference.parts import Parts


class Solution(NamedTuple):
    """An offline solution: a decision for each request, and the evidence that `Problem.certify` checks."""

    decisions: Sequence[Any]
    evidence: Any = None


@dataclass(frozen=True)
class Problem:
    """An online problem: subclass it as a frozen dataclass, whose fields are the setting.

    Four methods say everything. From them come the runner, the offline optimum, the file formats, the
    searches and the audit's symbols.

        @dataclass(frozen=True)
        class SkiRental(Problem):
            price: int = 5

            def start(self):
                return False  # No skis yet.

            def requests(self):
                return ["ski"]

            def decisions(self, owned, request):
                return ["own"] if owned else ["rent", "buy"]

            def step(self, owned, request, decision):
                return decision != "rent", {"own": 0, "rent": 1, "buy": self.price}[decision]

    The other methods replace a derived part by a faster or a richer one.
    """

    maximise: ClassVar[bool] = False
    """Whether `step` gives a gain, of which more is better."""
    by_regret: ClassVar[bool] = False
    """Whether the rival must make one and the same decision throughout, and the measure is the difference."""
    decides_first: ClassVar[bool] = False
    """Whether the algorithm decides before it sees the request. `decisions` then gets None for it."""
    symmetric: ClassVar[bool] = False
    """Whether its finitely many requests are items, which `ratio` may then rename. That is checked."""
    parts: ClassVar["Parts | None"] = None
    """An instance format, a runner and an optimum of the problem's own, in place of all the methods here."""

    def start(self) -> Any:
        """The configuration before the first request: any hashable value."""
        raise NotImplementedError

    def requests(self) -> Domain | Iterable[Any]:
        """The possible requests, as a list or as a domain such as `Items()` or `Interval(0, 1)`."""
        raise NotImplementedError

    def decisions(self, at: Any, request: Any, /) -> Domain | Iterable[Any]:
        """The legal decisions in the configuration `at`, as a list, a set or a domain."""
        raise NotImplementedError

    def step(self, at: Any, request: Any, decision: Any, /) -> tuple[Any, Rational]:
        """The next configuration, and the cost of the decision."""
        changing = thawed(at)
        cost = self.step_in_place(changing, request, decision)
        return frozen(changing), cost

    def step_in_place(self, at: Any, request: Any, decision: Any, /) -> Rational:
        """Instead of `step`, for a large configuration: change `at`, and return the cost.

        `start` must return a frozenset or a tuple, and `at` is then a set or a list.
        """
        raise NotImplementedError

    def is_legal(self, at: Any, request: Any, decision: Any, /) -> bool:
        """Whether a decision is legal. Replace it where `decisions` is slow, or describes too many."""
        return decision in cast(Container[Any], self.decisions(at, request))

    def optimum(self, requests: Sequence[Any], /) -> Solution | Sequence[Any]:
        """The best decisions in hindsight. Without this, dynamic programming finds them."""
        raise NotImplementedError

    def certify(self, requests: Sequence[Any], evidence: Any, /) -> Rational:
        """A cost that no decisions can beat, proved by any `evidence` that this does not refuse.

        Without this, what `optimum` returns is taken on trust, and is shown as that.
        """
        raise NotImplementedError

    def read_requests(self, text: str, /) -> Iterable[Any]:
        """The requests in a file of the problem's own layout. JSON is still read as usual."""
        raise NotImplementedError

    def symbols(self, at: Any, /) -> Mapping[str, Any]:
        """More symbols for the audit: numbers, or lists or dicts of them, that describe a configuration."""
        return {}

    def plot(self, figure: Any, run: Any, /) -> None:
        """Draw a `Run` on a matplotlib figure, in place of the usual picture."""
        raise NotImplementedError


def replaces(problem: type[Problem], method: str) -> bool:
    """Whether a problem overrides this method of `Problem`."""
    return getattr(problem, method) is not getattr(Problem, method)


def on_trust(problem: type[Problem]) -> str | None:
    """The unchecked assumption, in words, if the problem defines `optimum` but no `certify`; else None."""
    if replaces(problem, "optimum") and not replaces(problem, "certify"):
        return f"that {problem.__name__}.optimum gives the best decisions, since it has no certify"
    return None


def thawed(at: Any) -> Any:
    """A copy of a configuration for `step_in_place` to change."""
    return set(at) if isinstance(at, frozenset) else list(at)
