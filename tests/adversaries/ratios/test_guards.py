"""What counts as a player's state, and what is refused."""

import logging
import os
import random
from collections import Counter, defaultdict, deque
from dataclasses import dataclass
from fractions import Fraction
from itertools import count

import pytest

from deltaphi import InputError, Items, Odds, Player, Problem, Subsets, Tuples, adversaries, ratio
from deltaphi.adversaries.ratios import guards
from deltaphi.adversaries.ratios.search import products, sides
from deltaphi.reference.problems.list_update.problem import ListUpdate
from deltaphi.reference.problems.paging.problem import Paging

CALLS = []
LOG = logging.getLogger(__name__)
PINNED = {1000}


def evicting(choose, note=lambda self, page: None, **attributes):
    """A paging rule that keeps its pages in a list, oldest first. Each attribute is given by a function."""

    class Rule(Player):
        problem = Paging

        def __init__(self, setting):
            self.size, self.pages = setting.cache, []
            vars(self).update({name: make() for name, make in attributes.items()})

        def decide(self, page):
            note(self, page)
            if page in self.pages:
                return None
            evicted = choose(self, page) if len(self.pages) == self.size else None
            self.pages = [*[other for other in self.pages if other != evicted], page]
            return evicted

    return Rule


def oldest(self, page):
    return self.pages[0]


class DictLru(Player):
    problem = Paging

    def __init__(self, setting):
        self.setting, self.pages = setting, {}

    def decide(self, page):
        LOG.debug("page %s", page)
        self.pages[page] = self.pages.pop(page, None)
        if len(self.pages) > self.setting.cache:
            del self.pages[evicted := next(iter(self.pages))]
            return evicted
        return None


class Marking(Player):
    """Keeps a set, but only asks what is in it."""

    problem = Paging

    def __init__(self, setting):
        self.marked, self.queue = set(), deque()
        self.full = lambda: len(self.queue) == setting.cache

    def decide(self, page):
        evicted = None
        if page not in self.queue:
            if self.full():
                if len(self.marked) == len(self.queue):
                    self.marked.clear()
                self.queue.remove(evicted := next(old for old in self.queue if old not in self.marked))
            self.queue.append(page)
        self.marked.add(page)
        return evicted


class Popping(Player):
    problem = Paging

    def __init__(self, setting):
        self.size, self.pages = setting.cache, set()

    def decide(self, page):
        evicted = self.pages.pop() if page not in self.pages and len(self.pages) == self.size else None
        self.pages.add(page)
        return evicted


@pytest.mark.parametrize("pages", [None, 4])
@pytest.mark.parametrize("player", [DictLru, Marking])
def test_state_in_a_dicts_order_a_set_or_a_closure_is_followed(player, pages):
    assert ratio(player, cache=3, pages=pages).ratio == 3


@pytest.mark.parametrize("pages", [None, 4])
def test_a_rule_that_takes_any_member_of_its_set_is_refused(pages):
    with pytest.raises(InputError, match="order inside a set"):
        ratio(Popping, cache=2, pages=pages)


@pytest.mark.parametrize("pages", [None, 4])
def test_the_order_of_a_set_is_noticed_where_random_requests_miss_it(pages, monkeypatch):
    monkeypatch.setattr(guards, "_try_out", lambda *_: None)
    with pytest.raises(InputError, match="order inside a set"):
        ratio(Popping, cache=2, pages=pages)
    with pytest.raises(InputError, match="order inside a set"):
        ratio(evicting(lambda self, page: next(iter(set(self.pages)))), cache=2)


def test_a_state_that_depends_on_the_names_of_items_is_refused(monkeypatch):
    def remember(self, page):
        self.order = list({*self.pages, page})

    monkeypatch.setattr(guards, "_try_out", lambda *_: None)
    with pytest.raises(InputError, match=r"other names|order inside a set"):
        ratio(evicting(oldest, remember, order=list), cache=2)


def test_a_lookup_among_constants_is_noticed_where_random_requests_miss_it(monkeypatch):
    monkeypatch.setattr(guards, "_try_out", lambda *_: None)
    with pytest.raises(InputError, match="compares an item with 1000"):
        ratio(evicting(lambda self, page: self.pages[self.pages[1] in PINNED]), cache=2)


def hiding(self, page):
    try:
        return min(self.pages)
    except Exception:
        return self.pages[0]


@pytest.mark.parametrize(
    ("choose", "cause"),
    [
        (lambda self, page: min(self.pages), r"test_guards.py, line \d+\) orders items"),
        (hiding, "orders items"),
        (lambda self, page: min(self.pages, key=str), "as text"),
        (lambda self, page: min(self.pages, key=repr), "into text"),
        (lambda self, page: self.pages[hash(page) % 2], "takes the hash"),
        (lambda self, page: self.pages[page == 5], "compares an item with 5"),
        (lambda self, page: self.pages[page in PINNED], "compares an item with 1000"),
        (lambda self, page: self.pages[page in {"home"}], "compares an item with 'home'"),
        (lambda self, page: self.pages[not page], "true or false"),
        (lambda self, page: self.pages[isinstance(page, str)], "more than which items are equal"),
        (lambda self, page: self.pages[type(page) is int], "more than which items are equal"),
        (lambda self, page: min(self.pages, key=id), "more than which items are equal"),
        (lambda self, page: next(iter(set(self.pages))), "order inside a set"),
    ],
)
def test_a_rule_that_inspects_items_is_refused(choose, cause):
    with pytest.raises(InputError, match=cause):
        ratio(evicting(choose), cache=2)


def test_a_rule_that_orders_named_pages_gets_its_ratio():
    assert ratio(evicting(lambda self, page: min(self.pages)), cache=2, pages=3).ratio is None


def moving(target, **attributes):
    class Rule(Player):
        problem = ListUpdate

        def __init__(self, setting):
            self.order = list(range(setting.items))
            vars(self).update(attributes)

        def decide(self, item):
            place = target(self, item)
            self.order.remove(item)
            self.order.insert(place, item)
            return self.order

    return Rule


@pytest.mark.parametrize(
    ("player", "renamed"),
    [
        (moving(lambda self, item: 0), True),
        (moving(lambda self, item: self.order.index(item) if item == 2 else 0), False),
        (moving(lambda self, item: self.order.index(item) * (self.order[0] in {2})), False),
        (moving(lambda self, item: min(self.order.index(item), self.home[item]), home=[0, 1, 2]), False),
    ],
)
def test_a_list_is_renamed_only_for_a_rule_that_treats_its_items_alike(player, renamed, monkeypatch):
    result = ratio(player, items=3)
    monkeypatch.setattr(ListUpdate, "symmetric", False)
    assert result.contest.renamed == renamed
    assert result.ratio == ratio(player, items=3).ratio


def test_a_problem_that_wrongly_says_it_is_symmetric_is_not_renamed():
    @dataclass(frozen=True)
    class Weighted(ListUpdate):
        def step(self, order, item, after):
            return after, super().step(order, item, after)[1] * (5 if item == 1 else 1)

    class Front(moving(lambda self, item: 0)):
        problem = Weighted

    result = ratio(Front, items=3)
    assert not result.contest.renamed
    assert result.ratio > Fraction(3, 2)


def tick(self, page):
    self.clock += 1


def counting(self, page):
    self.counts[page] += 1
    self.counts = Counter({old: self.counts[old] for old in [*self.pages, page]})


@pytest.mark.parametrize("pages", [None, 4])
@pytest.mark.parametrize(
    ("player", "cause"),
    [
        (evicting(oldest, tick, clock=int), "the attribute clock is still growing"),
        (evicting(oldest, lambda self, page: next(self.ticks), ticks=count), "the attribute ticks is still"),
        (evicting(oldest, lambda self, page: self.log.append(page), log=list), "the attribute log is still"),
        (evicting(oldest, counting, counts=Counter), "the attribute counts is still growing"),
        (evicting(oldest, turns=lambda: (turn for turn in "ab")), "the attribute turns cannot be copied"),
        (evicting(lambda self, page: self.draw.choice(self.pages), draw=random.Random), "randomised.*draw"),
        (evicting(lambda self, page: random.choice(self.pages)), "randomised.*random.choice"),
        (evicting(lambda self, page: self.pages[os.urandom(1)[0] % 2]), "randomised"),
        (evicting(lambda self, page: Odds(dict.fromkeys(self.pages, 1))), "Odds"),
        (evicting(oldest, lambda self, page: CALLS.append(0)), "outside the object, in the global CALLS"),
        (evicting(oldest, lambda self, page, seen=[]: seen.append(0)), "outside the object, in a default"),
    ],
)
def test_a_rule_that_is_no_finite_machine_is_refused_with_the_cause(player, cause, pages):
    with pytest.raises(InputError, match=cause):
        ratio(player, cache=2, pages=pages)


def test_state_in_the_class_is_refused():
    class Shared(DictLru):
        seen = defaultdict(int)  # noqa: RUF012

        def decide(self, page):
            self.seen["requests"] ^= 1
            return super().decide(page)

    with pytest.raises(InputError, match=r"outside the object, in Shared\.seen"):
        ratio(Shared, cache=2)


def test_a_graph_past_the_limit_is_refused_with_what_varies_most(monkeypatch):
    monkeypatch.setattr(products, "MAX_EDGES", 500)
    with pytest.raises(InputError, match="limit of 500 edges in the graph; the attribute pages"):
        ratio(DictLru, cache=3, pages=5)


def test_a_long_but_bounded_count_is_not_taken_for_growth():
    assert ratio("problems.migration:Counter", patience=150).ratio == Fraction(51)


@dataclass(frozen=True)
class Remembering(Problem):
    """One slot holds an item. A request costs 1 unless it has that item, and then one may keep its first."""

    kind: str = "pair"
    names: int | None = None

    def start(self):
        return None

    def requests(self):
        items = Items() if self.names is None else range(self.names)
        return Tuples(items, items) if self.kind == "pair" else Subsets(items, 1, 2)

    def decisions(self, held, request):
        return ["bypass", *request]

    def step(self, held, request, decision):
        return held if decision == "bypass" else decision, (held not in request) + (decision != "bypass") + 1


class Eager(Player):
    problem = Remembering

    def __init__(self, setting):
        self.held = None

    def decide(self, request):
        if self.held in request or (isinstance(request, frozenset) and len(request) > 1):
            return "bypass"
        self.held = next(iter(request))
        return self.held


@pytest.mark.parametrize("kind", ["pair", "set"])
def test_requests_of_several_items_give_what_named_items_give(kind):
    renamed, named = ratio(Eager, kind=kind), ratio(Eager, kind=kind, names=4)
    assert renamed.contest.renamed
    assert (renamed.ratio, renamed.additive, renamed.strict) == (named.ratio, named.additive, named.strict)


@pytest.mark.parametrize(
    ("subject", "options", "cause"),
    [
        ("problems.spinning:RandomPatience", {}, "is randomised"),
        ("problems.forecasting:FollowTheLeader", {}, "regret"),
        ("problems.selling:RisingPrice", {}, "no end to the requests"),
        ("srpt", {}, "no finite graph"),
        ("paging", {"cache": 2}, "finitely many requests"),
        ("paging", {"cache": 2, "rival": "lru"}, "this is a problem"),
        ("clok", {}, "did you mean clock"),
        ("lru", {"cache": 2, "rival": "transpose"}, "solves list-update, not paging"),
        ("lru", {"cache": 2, "rival_set": {"pages": 3}}, "the same requests"),
        ("lru", {"cache": 2, "features": lambda *_: {"half": 0.5}}, "half must be an int or a Fraction"),
        ("lru", {"cache": 2, "features": lambda *_: [1]}, "a dict from names to numbers"),
        ("lru", {"cache": 2, "features": lambda _, at, __: {str(len(at)): 1}}, "the same names"),
        ("problems.migration:Counter", {"weight": -2}, "below 0"),
    ],
)
def test_a_question_without_an_exact_ratio_is_refused(subject, options, cause):
    with pytest.raises(InputError, match=cause):
        ratio(subject, **options)


@dataclass(frozen=True)
class Queue(Problem):
    def start(self):
        return 0

    def requests(self):
        return [1]

    def decisions(self, waiting, job):
        return ["serve", "wait"]

    def step(self, waiting, job, decision):
        return (0, 3) if decision == "serve" else (waiting + job, waiting + job)


class Prompt(Player):
    problem = Queue

    def decide(self, job):
        return "serve"


@pytest.mark.parametrize("asked", [Prompt, Queue])
def test_a_rival_that_may_wait_for_ever_is_refused_with_the_remedy(asked, monkeypatch):
    monkeypatch.setattr(sides, "MAX_DEPTH", 50)
    with pytest.raises(InputError, match=r"configurations 0, 1, 2, \.\.\., \d+\. If they grow .* decisions"):
        adversaries.ratio(asked)
