"""Looking for an instance that breaks a claim, and shrinking it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count, islice
from math import inf
from pathlib import Path
from random import Random
from time import monotonic
from typing import TYPE_CHECKING

from deltaphi.adversaries.catalogue import tactics_for
from deltaphi.adversaries.outcomes import (
    Finding,
    VictimError,
    finding_to_json,
    measure,
    require_limits,
    require_repeatable,
)
from deltaphi.adversaries.search.climbing import Climb, run_climb
from deltaphi.adversaries.search.space import height
from deltaphi.adversaries.shrinking import shrink
from deltaphi.proofs.language.mathml import typeset_text
from deltaphi.reference.display import Html, fields
from deltaphi.reference.errors import AlgorithmError, InputError, TooSmallError, UnsuitableInstanceError
from deltaphi.reference.instances import Instance
from deltaphi.reference.optima import optimum
from deltaphi.reference.players import Algorithm, Player
from deltaphi.reference.registry import settled
from deltaphi.reference.rules import TooLargeError
from deltaphi.reference.runners import Progress
from deltaphi.reference.watching import RUN_SECONDS, TooSlowError, watching

if TYPE_CHECKING:
    from deltaphi.adversaries.claims import Claim

SHRINKING_SECONDS = 10.0

# Each round: Hypothesis's limits on width and events and its number of examples, then the adversaries' size.
_ROUNDS = (
    (2, 2, 60, 2),
    (3, 4, 100, 4),
    (4, 8, 150, 8),
    (5, 16, 200, 16),
    (6, 48, 200, 32),
    (8, 160, 200, 64),
)
_OPTIMUM_SECONDS = 1.0


@dataclass(frozen=True)
class Falsification:
    """The claim as it was read, and a counterexample or None. Finding none proves nothing.

    `undecided` counts the instances tried on which the claim did not apply or had no certain truth value,
    and `reason` says why for the last of them.
    """

    algorithm: Algorithm = field(compare=False)
    claim: str
    counterexample: Finding | None
    tried: int
    undecided: int
    reason: str | None

    def __bool__(self) -> bool:
        """Refuse a test that has two readings."""
        raise TypeError("this may ask whether the bound broke or held; test whether .counterexample is None")

    def to_json(self) -> dict[str, object]:
        """The result as `deltaphi falsify --json` prints it."""
        counts = {name: getattr(self, name) for name in ("claim", "tried", "undecided", "reason")}
        return finding_to_json(self.algorithm, self.counterexample) | counts

    def _repr_html_(self) -> str:
        found = Html(self.counterexample._repr_html_()) if self.counterexample else "none was found"
        return fields(vars(self) | {"claim": Html(typeset_text(self.claim)), "counterexample": found})


def falsify(
    algorithm: Algorithm | str | type[Player],
    bound: str | None = None,
    *,
    given: Iterable[str] = (),
    proof: str | Path | None = None,
    seconds: float = 10.0,
    tries: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Falsification:
    """Search for an instance on which `bound`, or else the library's guarantee, is certainly false.

    `given` adds conditions to a bound, and `proof` names another theorem or file as the guarantee.
    The search ends after `seconds`, or `tries` instances, or on `KeyboardInterrupt`; shrinking may take
    `SHRINKING_SECONDS` more.
    If the algorithm fails, this raises `VictimError` with a shrunk instance.
    """
    began = monotonic()
    from deltaphi.adversaries.claims import library_claim, user_claim

    algorithm = settled(algorithm)
    require_limits(seconds, tries)
    if bound is None and given:
        raise InputError("conditions need a bound to go with them")
    if bound is not None and proof is not None:
        raise InputError("give a bound or a proof, not both")
    claim = library_claim(algorithm, proof) if bound is None else user_claim(algorithm, bound, given)
    hunt = _Hunt(algorithm, claim, began + seconds, tries or inf, progress)
    with watching(algorithm, RUN_SECONDS):
        with suppress(_Stop, KeyboardInterrupt):
            hunt.search(Random(seed), give_up=bound is None)
        with suppress(_Stop, KeyboardInterrupt):
            hunt.shrink()
    if isinstance(hunt.caught, VictimError):
        raise hunt.caught
    if hunt.caught is not None:
        require_repeatable(algorithm, hunt.caught)
    return Falsification(algorithm, claim.text, hunt.caught, hunt.tried, hunt.undecided, hunt.reason)


class _Stop(BaseException):
    """Ends a search from inside. Hypothesis would take an ordinary exception for a failure to replay."""


class _Hunt:
    """One `falsify` search. It works in rounds of growing size, to meet small counterexamples first."""

    def __init__(
        self, algorithm: Algorithm, claim: "Claim", deadline: float, tries: float, progress: Progress | None
    ) -> None:
        self.tried = self.undecided = 0
        self.reason: str | None = None
        self.caught: Finding | VictimError | None = None
        self._algorithm = algorithm
        self._tactics = tactics_for(algorithm.problem)
        self._claim = claim
        self._deadline = deadline
        self._tries = tries
        self._progress = progress

    def search(self, random: Random, give_up: bool) -> None:
        """Try rounds of instances until `_Stop` is raised, by a counterexample or by a limit.

        With `give_up`, return if two rounds judge nothing, as when the options break a theorem's hypotheses.
        """
        for number in count():
            if give_up and number == 2 and self.undecided == self.tried:
                return
            lap, place = divmod(number, len(_ROUNDS))
            width, events, examples, size = _ROUNDS[place]
            events = min(events, self._tactics.most_events)
            self._draw(width, events, examples, random)
            self._construct(size if lap == 0 else random.randint(size, 2 * size), random)
            if number >= 3:
                self._try_all(self._climb(self._tactics.climbing_size(width, events, random), random))

    def shrink(self) -> None:
        """Shrink the instance that was caught, while it fails in the same way, for `SHRINKING_SECONDS`."""
        first = self.caught
        if first is None or (isinstance(first, VictimError) and _may_be_permanent(first)):
            return
        deadline = monotonic() + SHRINKING_SECONDS

        def keeps(instance: Instance) -> bool:
            if monotonic() >= deadline:
                raise _Stop
            outcome, holds = self._judge(instance)
            if kept := holds is False and type(outcome) is type(first):
                self.caught = outcome
            return kept

        shrink(first.instance, keeps)

    def _draw(self, width: int, events: int, examples: int, random: Random) -> None:
        from deltaphi.reference.drawing import visit_examples

        def score(instance: Instance) -> float | None:
            finding = self._try(instance)
            return None if finding is None else height(self._algorithm, finding.cost, finding.optimum)

        instances = self._tactics.strategy(self._algorithm, width, events)
        visit_examples(instances, score, examples, random.getrandbits(64), climbing=True)

    def _construct(self, size: int, random: Random) -> None:
        for adversary in self._tactics.adversaries.values():
            candidates = islice(adversary.candidates(self._algorithm, size, random.getrandbits(64)), 6)
            # A construction that does not suit this algorithm refuses it.
            with suppress(InputError):
                self._try_all(candidates)

    def _climb(self, size: int, random: Random) -> Iterator[Instance]:
        space = self._tactics.space(self._algorithm, size, None)
        if (start := space.opening(self._algorithm, (self._deadline - monotonic()) / 4)) is not None:
            yield space.instance(start)
        climb = Climb(space, start, random.getrandbits(64), 1000, self._deadline - monotonic())
        if (point := run_climb(self._algorithm, climb).point) is not None:
            yield space.instance(point)

    def _try_all(self, instances: Iterable[Instance]) -> None:
        try:
            for instance in instances:
                self._try(instance)
        except VictimError as failure:
            self._try(failure.instance)

    def _try(self, instance: Instance) -> Finding | None:
        """Judge and count one instance. Raises `_Stop` at a limit, or if the claim is false on it."""
        if self.tried >= self._tries or (self.tried and monotonic() >= self._deadline):
            raise _Stop
        outcome, holds = self._judge(instance)
        self.tried += 1
        if isinstance(holds, str):
            self.undecided, self.reason = self.undecided + 1, holds
        if holds is False:
            self.caught = outcome
            raise _Stop
        if self._progress is not None:
            self._progress(self.tried, None)
        return outcome if isinstance(outcome, Finding) else None

    def _judge(self, instance: Instance) -> tuple[Finding | VictimError | None, bool | str]:
        """What came of the instance, and whether the claim held. A failure of the victim breaks any claim."""
        try:
            finding = measure(self._algorithm, instance, _OPTIMUM_SECONDS)
        except VictimError as failure:
            return failure, False
        except TooSlowError:
            return None, "the run took too long"
        except TooLargeError as limit:
            return None, str(limit)
        except UnsuitableInstanceError:
            return None, "the algorithm declined the instance"
        except TooSmallError as refusal:
            # The runner has already checked the proof that comes with a refused budget.
            target = self._algorithm.options.get("target")
            if target is not None and optimum(instance, timeout=_OPTIMUM_SECONDS).value.upper <= target:
                return VictimError.wrong_refusal(refusal, instance), False
            return None, "the target or budget is below the optimum"
        return finding, self._claim.holds(finding)


def _may_be_permanent(failure: VictimError) -> bool:
    """Whether the failure may come on every instance, so that shrinking would tell nothing.

    That is taken to be so if the player itself raised `InputError`, as a dead port and a class that hangs do.
    """
    fault = failure.__cause__
    return isinstance(fault, AlgorithmError) and isinstance(fault.__cause__, InputError)
