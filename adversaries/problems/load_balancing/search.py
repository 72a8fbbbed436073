"""The search space of load balancing. Each instance has a planted schedule, in place of an optimum.

The makespan is flat under most small changes, so annealing alone seldom builds up a high load. Half of the
climbs therefore grow a script job by job instead, and search for each job's time on a second machine.
"""

from bisect import bisect_left
from collections.abc import Callable
from fractions import Fraction
from operator import itemgetter
from random import Random
from typing import NamedTuple

from deltaphi.adversaries.search.annealing import Script, Scripts
from deltaphi.reference.instances import LoadBalancingInstance

_UNIT = 720
_LONGEST = 60 * _UNIT
_PAIRS_PER_JOB = 4


class PlacedJob(NamedTuple):
    """A job's whole-number times, and its machine in the planted solution."""

    home: int
    times: tuple[int | None, ...]


Rows = tuple[PlacedJob, ...]
Score = Callable[[Script[None, PlacedJob]], float]


class Placements(Scripts[None, PlacedJob]):
    """Times are scaled so that the planted solution has the makespan `target`."""

    heat = 0.1

    def __init__(self, width: int, length: int, target: Fraction) -> None:
        super().__init__(width, length)
        self._target = target

    def random_setting(self, random: Random) -> None:
        return None

    def random_row(self, random: Random) -> PlacedJob:
        home = random.randrange(self.width)
        allowed = [home, *random.choices(range(self.width), k=random.choice([0, 1, 1, self.width]))]
        return self._job(home, dict.fromkeys(allowed, _UNIT))

    def nearby_row(self, row: PlacedJob, random: Random) -> PlacedJob:
        home, times = row.home, list(row.times)
        allowed = [machine for machine, time in enumerate(times) if time is not None]
        machine, anywhere = random.choice(allowed), random.randrange(self.width)
        kind = random.random()
        if kind < 0.35:
            nudged = round(
                (times[machine] or 0) + random.gauss(0, 1) * _UNIT / random.choice([100, 30, 6, 1])
            )
            times[machine] = random.choice([_UNIT, *[min(max(nudged, 1), _LONGEST)] * 3])
        elif kind < 0.45:
            times[anywhere] = random.choice([1, _UNIT, _LONGEST, random.randint(1, _UNIT)])
        elif kind < 0.6 and machine != home:
            times[machine] = None
        elif kind < 0.7:
            home = machine
        else:
            times[machine], times[anywhere] = times[anywhere], times[machine]
            home = {machine: anywhere, anywhere: machine}.get(home, home)
        return PlacedJob(home, tuple(times))

    def instance(self, point: Script[None, PlacedJob]) -> LoadBalancingInstance:
        unit = self._target / max(self._planted_loads(point.rows))
        return LoadBalancingInstance([time and time * unit for time in row.times] for row in point.rows)

    def planted_cost(self, point: Script[None, PlacedJob]) -> Fraction:
        return self._target

    def climb(self, start: Script[None, PlacedJob] | None, score: Score, random: Random) -> None:
        if self.width == 1 or self.length == 1 or random.random() < 0.5:
            super().climb(start, score, random)
        elif start is None:
            # A short first job lets a rule that guesses the scale guess wrong.
            home = random.randrange(self.width)
            opening = (self._job(home, {home: random.randint(1, _UNIT // 30)}),)
            self._grow(random.choice([(), opening]), score, random)
        else:
            kept = random.choice([-1, random.randrange(len(start.rows))])
            self._grow(start.rows[:kept], score, random)

    def _grow(self, rows: Rows, score: Score, random: Random) -> None:
        """Add the best of a few jobs that each may use two machines, until the planted schedule is full."""
        while len(rows) + 2 <= self.length:
            room = {at: _UNIT - load for at, load in enumerate(self._planted_loads(rows)) if load < _UNIT}
            if len(room) < 2:
                return
            recent = [at for at in room if rows and rows[-1].times[at] is not None]
            offers = []
            for number in range(_PAIRS_PER_JOB):
                one = random.choice(recent or list(room))
                other = random.choice([at for at in room if at != one])
                home, lure = (one, other) if number % 2 else (other, one)
                offers.append(self._best_offer(rows, home, lure, room, score))
            rows += (max(offers, key=itemgetter(0))[1],)

    def _best_offer(
        self, rows: Rows, home: int, lure: int, room: dict[int, int], score: Score
    ) -> tuple[float, PlacedJob]:
        """The best job that fills `home` in the planted schedule but tempts the algorithm on to `lure`.

        Bisection finds the longest time on `lure` at which the algorithm still goes there. To make that show
        in the score, a last job that can only go to `lure` is added. The result is the score and the job.
        """
        closing = self._job(lure, {lure: room[lure]})
        offers = []

        def offer(time: int) -> float:
            job = self._job(home, {home: room[home], lure: time})
            offers.append((score(Script(None, (*rows, job, closing))), job))
            return offers[-1][0]

        declined = offer(_LONGEST)
        bisect_left(range(_LONGEST), True, lo=1, key=lambda time: offer(time) == declined)
        return max(offers, key=itemgetter(0))

    def _job(self, home: int, times: dict[int, int]) -> PlacedJob:
        return PlacedJob(home, tuple(map(times.get, range(self.width))))

    def _planted_loads(self, rows: Rows) -> list[int]:
        loads = [0] * self.width
        for home, times in rows:
            loads[home] += times[home] or 0
        return loads
