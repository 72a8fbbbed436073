"""Random problems and algorithms, against brute force that knows nothing of graphs or potentials."""

import random
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import inf

import pytest

from deltaphi import Player, Problem, ratio
from deltaphi.reference.problems.paging.problem import Paging


def random_problem(seed):
    """Two configurations, requests and decisions. Some maximise, some decide first, some have huge costs."""
    draw = random.Random(seed)
    unit = [1, 1, Fraction(1, 3), 10**20][seed // 4 % 4]
    amounts = [0, 0, 1, 2, 3] if seed % 3 else [1, 2, 5]
    steps = {key: (draw.randrange(2), unit * draw.choice(amounts)) for key in product(range(2), repeat=3)}

    @dataclass(frozen=True)
    class Random(Problem):
        maximise, decides_first = bool(seed & 1), bool(seed & 2)

        def start(self):
            return 0

        def requests(self):
            return [0, 1]

        def decisions(self, at, request):
            return [0, 1]

        def step(self, at, request, decision):
            return steps[at, request, decision]

    return Random, draw


def table_player(solved, decisions, states):
    class Machine(Player):
        problem = solved

        def __init__(self, setting):
            self.row = 0

        def decide(self, request=0):
            decision = decisions[self.row][request]
            if not solved.decides_first:
                self.learn(request)
            return decision

        def learn(self, request):
            self.row = states[self.row][request]

    return Machine


def random_player(problem, draw):
    decisions, states = ([draw.choices(range(2), k=2) for _ in range(2)] for _ in range(2))
    return table_player(problem, decisions, states)


def totals(player, requests):
    """The algorithm's total and the optimum, after each number of requests."""
    setting = player.problem()
    playing, at, total, best = player(setting), 0, 0, {0: 0}
    choose, found = max if setting.maximise else min, [(0, 0)]
    for request in requests:
        decision = playing.decide() if setting.decides_first else playing.decide(request)
        if setting.decides_first:
            playing.learn(request)
        at, cost = setting.step(at, request, decision)
        total += cost
        ways = [(*setting.step(there, request, made), best[there]) for there in best for made in (0, 1)]
        best = {end: choose(a + b for to, a, b in ways if to == end) for end, _, _ in ways}
        found.append((total, choose(best.values())))
    return found


def badness(problem, own, optimum):
    over, under = (optimum, own) if problem.maximise else (own, optimum)
    return Fraction(over) / under if under else inf if over else 0


def as_badness(problem, number):
    return badness(problem, 1, 0) if number is None else badness(problem, number, 1)


@pytest.mark.parametrize("seed", range(24))
def test_an_algorithms_numbers_agree_with_all_short_sequences_and_cycles(seed):
    problem, draw = random_problem(seed)
    result = ratio(player := random_player(problem, draw))
    # The graph has at most 8 nodes, so the worst walk and the worst cycle have at most 8 steps.
    plays = {pair for requests in product(range(2), repeat=8) for pair in totals(player, requests)}
    if result.ratio is not None:
        sign = -1 if problem.maximise else 1
        assert result.additive == max(sign * (own - result.ratio * optimum) for own, optimum in plays)
    worst = as_badness(problem, result.ratio)
    assert as_badness(problem, result.strict) == max(worst, *[badness(problem, *pair) for pair in plays])
    assert worst == worst_cycle(player)


def worst_cycle(player):
    """The worst quotient of a closed walk, from trying each way for the requests and the rival."""
    setting, worst = player.problem(), 0

    def extend(path, row, at, there, own, rival):
        nonlocal worst
        if (row, at, there) in path:
            before = path[row, at, there]
            worst = max(worst, badness(setting, own - before[0], rival - before[1]))
            return
        for request, made in product(range(2), repeat=2):
            playing = player(setting)
            playing.row = row
            decision = playing.decide() if setting.decides_first else playing.decide(request)
            if setting.decides_first:
                playing.learn(request)
            (after, cost), (yonder, paid) = (
                setting.step(at, request, decision),
                setting.step(there, request, made),
            )
            extend(
                path | {(row, at, there): (own, rival)}, playing.row, after, yonder, own + cost, rival + paid
            )

    extend({}, 0, 0, 0, 0, 0)
    return worst


@pytest.mark.parametrize("seed", range(16))
def test_no_algorithm_beats_a_problems_bounds(seed, monkeypatch):
    monkeypatch.setattr("deltaphi.adversaries.ratios.search.games.MAX_EDGES", 300)
    problem, draw = random_problem(seed)
    best = ratio(problem, seconds=600)
    for bounds, name in ((best.bounds, "ratio"), (best.strict_bounds, "strict")):
        ends = [as_badness(problem, end) for end in (bounds.lower, bounds.upper)]
        forced, attained = ends[::-1] if problem.maximise else ends
        assert forced <= attained
        assert forced <= as_badness(problem, getattr(ratio(random_player(problem, draw)), name))


@pytest.mark.parametrize("seed", range(16))
def test_a_feature_for_each_node_gives_the_exact_ratio_and_fewer_give_no_better(seed):
    problem, draw = random_problem(seed)
    player, nodes = random_player(problem, draw), list(product(range(2), repeat=3))
    full = ratio(
        player, features=lambda playing, *places: {str(n): n == (playing.row, *places) for n in nodes}
    )
    few = ratio(player, features=lambda playing, at, there: {"apart": Fraction(at != there, 3)})
    assert full.ratio == (full.exact if full.exact or not problem.maximise else None)
    assert few.ratio is None or as_badness(problem, few.ratio) >= as_badness(problem, few.exact)


def random_pager(seed):
    """A cache of two that follows a random table, and remembers the page that it evicted last."""
    draw = random.Random(seed)
    rules = {key: draw.choices(range(2), [1, 3], k=3) for key in product(range(2), range(-2, 2))}

    class Pager(Player):
        problem = Paging

        def __init__(self, setting):
            self.pages, self.mood, self.ghost = [], 0, None

        def decide(self, page):
            place = self.pages.index(page) if page in self.pages else -1 - (page == self.ghost)
            self.mood, oldest, refreshes = rules[self.mood, place]
            evicted = None
            if place < 0 and len(self.pages) == 2:
                evicted = self.ghost = self.pages.pop(0 if oldest or place == -1 else 1)
            if place < 0 or refreshes:
                self.pages = [*[other for other in self.pages if other != page], page]
            return evicted

    return Pager


@pytest.mark.parametrize("seed", range(8))
def test_renamed_pages_give_what_enough_named_pages_give(seed):
    results = [ratio(random_pager(seed), cache=2, pages=pages) for pages in (None, 6)]
    renamed, named = [(result.ratio, result.additive, result.strict) for result in results]
    assert renamed == named
