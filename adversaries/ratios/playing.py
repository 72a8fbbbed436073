"""Playing the adversary that `ratio PROBLEM` has saved against any deterministic algorithm."""

from collections.abc import Iterator
from functools import partial

from deltaphi.adversaries.adversary import Adversary, Story
from deltaphi.adversaries.outcomes import keeping
from deltaphi.adversaries.ratios.certificates import (
    BestCertificate,
    Strategy,
    ratio_of,
    read_certificate,
    text_of,
)
from deltaphi.adversaries.ratios.checker.strategies import check_strategy
from deltaphi.adversaries.ratios.contests import Entrant, require_ratio
from deltaphi.reference.errors import InputError
from deltaphi.reference.instances.requests import RequestInstance
from deltaphi.reference.optima.errors import CertificateError
from deltaphi.reference.players import Algorithm
from deltaphi.reference.problem import Problem
from deltaphi.reference.runners.requests import RequestRunner
from deltaphi.reference.settings import fields_of, setting_to_json
from deltaphi.reference.tables import open_saved
from deltaphi.reference.values import Written


def saved_adversary(name: str, problem: type[Problem] | None) -> Adversary:
    """Load the adversary's strategy from a certificate file, check it, and return it as an `Adversary`.

    If the file has no strategy for the ratio, as when totals are bounded, that for the strict ratio is used.
    """
    path, setting, _ = open_saved(name, problem)
    require_ratio(type(setting))
    certificate = read_certificate(path, BestCertificate)
    strict = certificate.strategy is None
    if (strategy := certificate.strategy or certificate.strict_strategy) is None:
        raise InputError(f"{path}: it holds no adversary, since nothing was forced")
    try:
        forced = text_of(ratio_of(check_strategy(Entrant(setting), strategy, strict), setting.maximise))
    except CertificateError as error:
        raise InputError(f"{path}: its strategy is wrong: {error}") from None
    kind = "strict ratio" if strict else "ratio"
    words = "no finite ratio" if forced is None else f"the {kind} {forced}"
    story = Story({"forces": forced}, {"forces": f"{words}, on any deterministic algorithm"})
    play = partial(_play, setting, strategy)
    return Adversary(type(setting), play, name, "requests", 1_000, 1_000_000, lambda _: story)


def _play(
    setting: Problem, strategy: Strategy, victim: Algorithm, size: int, _: int
) -> Iterator[RequestInstance]:
    if fields_of(setting) != {**fields_of(setting), **victim.fields}:
        raise InputError(f"the strategy is for the setting {setting_to_json(setting)} alone")
    entrant, requests = Entrant(setting, victim), list[object]()
    rules, replies = entrant.rules, strategy.positions[0]
    with keeping(lambda: RequestInstance(setting, requests)):
        runner = RequestRunner(victim, setting)
        # A runner does not tell a decision before it gets the request, so a second player is asked for that.
        scout = entrant.player() if setting.decides_first else None
        while replies and len(requests) < size:
            at = runner.configuration
            request = rules.requests.read(replies[0].request) if scout is None else None
            answers = {rules.admit(at, request, Written(reply.decision)): reply for reply in replies}
            if scout is not None:
                reply = answers.get(_foreseen(entrant, scout, at), replies[0])
                if reply.next is None:
                    break
                request = rules.requests.read(reply.request)
            requests.append(request)
            decision = runner.serve(request)
            if scout is not None:
                scout.learn(request)
            # A problem may accept several spellings of a decision that it lists once.
            outcome = rules.step(at, request, decision)
            alike = (made for made in answers if rules.step(at, request, made) == outcome)
            if (listed := decision if decision in answers else next(alike, decision)) not in answers:
                raise InputError(f"{victim.name} made a decision that `decisions` does not list")
            following = answers[listed].next
            replies = [] if following is None else strategy.positions[following]
    yield RequestInstance(setting, requests)


def _foreseen(entrant: Entrant, scout: object, at: object) -> object:
    """The next decision of `scout`, a second copy of the victim, or None if it fails.

    The runner's own player will then fail in the same way, and the runner reports why.
    """
    try:
        return entrant.rules.admit(at, None, scout.decide())  # type: ignore[attr-defined]
    except Exception:
        return None
