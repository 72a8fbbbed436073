"""Each condition of the checker has a forgery that only it refuses, as the message shows."""

from copy import deepcopy
from functools import cache

import pytest

from deltaphi import Problem, ratio
from deltaphi.adversaries.ratios import write_certificate
from deltaphi.adversaries.ratios.certificates import Bound, Reply, Strategy
from deltaphi.adversaries.ratios.checker.algorithms import check
from deltaphi.adversaries.ratios.checker.machines import fingerprint
from deltaphi.adversaries.ratios.checker.strategies import check_strategy
from deltaphi.adversaries.ratios.contests import Entrant
from deltaphi.reference.optima.errors import CertificateError
from deltaphi.reference.problems.paging.problem import Paging

SKIS, MIGRATION = "skis.skis:SkiRental", "problems.migration:Migration"


def apart(player, at, there):
    return {"apart": at != there, "count": player.remote, "both": player.remote * (at != there)}


@cache
def solved(name):
    if name == "skis":
        return ratio(ratio(SKIS, price=3).algorithm)
    if name == "formula":
        return ratio("problems.migration:Counter", weight=1, patience=2, features=apart)
    if name in (SKIS, MIGRATION):
        return ratio(name)
    return ratio(name, {"items": 3} if name == "transpose" else {"cache": 2})


def setting(path, value):
    """A forgery that sets `a.b.0.c`, to a value or by a function of the old one."""

    def forge(whole):
        *way, last = [int(word) if word.lstrip("-").isdigit() else word for word in path.split(".")]
        for word in way:
            whole = whole[word] if isinstance(word, int) else getattr(whole, word)
        old = whole[last] if isinstance(last, int) else getattr(whole, last)
        new = value(old) if callable(value) else value
        whole.__setitem__(last, new) if isinstance(last, int) else setattr(whole, last, new)

    return forge


def raised(potential):
    return [value + 1 for value in potential]


def with_move(place, value):
    return lambda move: (*move[:place], value, *move[place + 1 :])


@pytest.mark.parametrize(
    ("name", "changes", "reason"),
    [
        ("clock", {"bound.quotient": (0, 0)}, "no ratio"),
        ("clock", {"bound.quotient": (-3, -1)}, "no ratio"),
        ("clock", {"bound.potential": lambda old: old[:-1]}, "each node needs one potential"),
        ("clock", {"bound.potential": lambda old: [v - 1 for v in old], "additive": "-1"}, "negative"),
        ("clock", {"strict_bound.potential": raised}, "does not start at 0"),
        ("clock", {"ratio": "2"}, "numbers that it states"),
        ("clock", {"additive": "1"}, "numbers that it states"),
        ("clock", {"strict": None}, "numbers that it states"),
        ("clock", {"bound.quotient": (2, 1), "ratio": "2"}, "does not pay"),
        ("clock", {"bound.potential": lambda old: [0] * len(old)}, "does not pay"),
        ("skis", {"strict_bound.quotient": (1, 1), "strict": "1"}, "does not pay"),
        ("clock", {"loop": lambda old: old[:-1]}, "does not return"),
        ("clock", {"loop": []}, "does not force the ratio"),
        ("lru", {"prefix": [(0, None)], "loop": [(0, None)]}, "does not force the ratio"),
        ("clock", {"bound.quotient": (4, 1), "ratio": "4"}, "does not force the ratio"),
        ("clock", {"prefix.0": (0, 5)}, "step 1 of a play"),
        ("clock", {"bound.potential": raised, "additive": "1"}, "whole additive constant"),
        ("clock", {"strict_bound.quotient": (4, 1), "strict": "4"}, "no play forces the strict"),
        ("skis", {"strict_play": lambda old: old[:1]}, "no play forces the strict"),
        ("clock", {"nodes.0": (1, 0, ())}, "first node is not the start"),
        ("clock", {"nodes.-1": (99, 0, ())}, "leaves its nodes"),
        ("clock", {"nodes": lambda old: [old[0], old[-1], *old[1:-1]]}, "not reached from an earlier"),
        ("clock", {"own.moves": lambda old: old[1:]}, "does not list the answer"),
        ("clock", {"rival.moves": lambda old: old[:-1]}, "does not list the answer"),
        ("clock", {"own.moves.-1": with_move(3, 0)}, "does not reach the state"),
        ("clock", {"own.moves.0": with_move(3, 99)}, "leads to no state"),
        ("clock", {"own.moves.0": with_move(4, (0, 0))}, "misnumbers"),
        ("clock", {"own.moves.0": with_move(4, (0, 7))}, "misnumbers"),
        ("transpose", {"own.start": (0, 1)}, "misnumbers"),
        ("clock", {"own.moves.0": with_move(4, ())}, "more items than it lists"),
        ("transpose", {"rival.alike.0": [[0, 1]]}, "alike are not"),
        ("transpose", {"rival.alike.0": [[0, 5]]}, "group of alike items is misnumbered"),
        ("formula", {"formula": None}, "--features must be given"),
        ("formula", {"formula.coefficients": None}, "lacks its formula"),
        ("formula", {"formula.coefficients": {"other": "1"}}, "other features"),
        ("formula", {"formula.coefficients": lambda old: old | {"apart": "99"}}, "does not give its"),
        ("formula", {"formula.bound.quotient": lambda old: (old[1], old[1])}, "does not pay"),
        ("formula", {"formula.edges.0": with_move(2, "99")}, "a step that is none"),
        ("formula", {"formula.edges.0": with_move(4, "-1")}, "a step that is none"),
        ("formula", {"formula.edges.0": with_move(4, "99")}, "do not cancel"),
        ("formula", {"formula.edges.0": with_move(4, "many")}, "not a number"),
        ("formula", {"formula.edges": []}, "do not force the formula's"),
        ("formula", {"formula.least.quotient": (99, 1)}, "for another ratio"),
        ("formula", {"formula.least.potential": raised}, "whole additive constant"),
    ],
)
def test_a_forged_certificate_is_rejected(name, changes, reason):
    result = solved(name)
    forged = deepcopy(result.certificate)
    for path, value in changes.items():
        setting(path, value)(forged)
    with pytest.raises(CertificateError, match=reason):
        check(result.contest, forged, apart if name == "formula" else None)


def test_features_whose_names_change_are_rejected():
    result = solved("formula")
    with pytest.raises(CertificateError, match="names change"):
        check(result.contest, result.certificate, lambda player, at, there: {str(at): 0})


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"ratio": "2"}, "other numbers"),
        ({"setting": {"weight": 4}}, "for the setting"),
        ({"table.0.0": with_move(2, 99)}, "a state that it does not have"),
        ({"table.0.0": with_move(1, 7)}, "is not one of"),
        ({"table.0": lambda old: old[:1]}, "each request once"),
        ({"table": [[(0, 0, 0), (1, 0, 0)]]}, "other numbers"),
        ({"strategy": None}, "other numbers"),
        ({"strategy.bound.quotient": (0, 1)}, "no ratio"),
        ({"strategy.bound.quotient": (4, 1)}, "potential fails"),
        ({"strategy.bound.potential": lambda old: old[1:]}, "each position needs"),
        ({"strategy.positions.0": []}, "only a strict ratio"),
        ({"strict_strategy.positions.0": []}, "not reached from an earlier"),
        ({"strategy.positions.0": lambda old: old[:1]}, "has no reply"),
        ({"strategy.positions.0.0.request": lambda old: 1 - old}, "depends on the decision"),
        ({"strategy.positions.0.0.next": 999}, "leads to no position"),
        ({"strategy.positions.0.1.next": 0}, "stands for two positions"),
        ({"strategy.positions.0.0.rivals": []}, "follows no offline solution"),
        ({"strategy.positions.0.0.rivals": [(5, 0)]}, "extends no offline solution"),
        ({"strategy.positions.0.0.rivals": [(0, 7)]}, "position 0: .*is not one of"),
    ],
)
def test_a_forged_certificate_of_a_problem_is_rejected(changes, reason, tmp_path):
    forged = deepcopy(solved(MIGRATION).certificate)
    forged.strict_strategy = deepcopy(forged.strict_strategy)
    for path, value in changes.items():
        setting(path, value)(forged)
    write_certificate(path := tmp_path / "best.json", forged)
    with pytest.raises(CertificateError, match=reason):
        ratio(MIGRATION, check=path)


@pytest.mark.parametrize("strict", [False, True])
def test_a_strategy_under_which_nobody_pays_forces_nothing(strict):
    again = [Reply(None, 0, [(0, None)], 1)]
    positions = [[]] if strict else [again, again]
    strategy = Strategy(Bound((100, 1), [100, 0][: len(positions)]), positions)
    with pytest.raises(CertificateError, match="gains it nothing"):
        check_strategy(Entrant(Paging(1, 2)), strategy, strict)


def test_a_strategy_may_not_hand_back_what_its_rival_has_gained():
    class Earning(Problem):
        maximise = True

        def start(self):
            return 0

        def requests(self):
            return [0]

        def decisions(self, at, request):
            return [0] if at else [0, 1]

        def step(self, at, request, decision):
            return 1, decision

    first = [Reply(made, 0, [(0, 0), (0, 1)], 1) for made in (0, 1)]
    strategy = Strategy(Bound((1, 1), [0, 0]), [first, [Reply(0, 0, [(0, 0)], 1)]])
    with pytest.raises(CertificateError, match="gives up the best offline solution"):
        check_strategy(Entrant(Earning()), strategy, False)


def test_a_certificate_that_renames_is_rejected_for_named_pages_and_the_reverse(tmp_path):
    for made, checked in ((None, 3), (3, None)):
        write_certificate(path := tmp_path / "lru.json", ratio("lru", cache=2, pages=made).certificate)
        assert ratio("lru", cache=2, pages=made, check=path).ratio == 2
        with pytest.raises(CertificateError, match="other requests"):
            ratio("lru", cache=2, pages=checked, check=path)


def closure(value):
    return lambda: value


class Hidden:
    def __init__(self, value):
        self.value = value

    def __reduce_ex__(self, protocol):
        return Hidden, (None,)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({1: 0, 2: 0}, {2: 0, 1: 0}),
        ([[]] * 2, [[], []]),
        ([1], [True]),
        (Hidden(1), Hidden(2)),
        ([1].append, [2].append),
        (closure(1), closure(2)),
    ],
)
def test_different_states_have_different_fingerprints(one, other):
    assert fingerprint(one, ()) != fingerprint(other, ())
