"""The most that one machine can earn within its room, when each job has a price. Exact, in whole numbers."""

from collections.abc import Sequence


def most_earned(jobs: Sequence[tuple[int, int]], room: int) -> int:
    """Return the greatest total price of some (time, price) pairs whose times add up to at most `room`.

    Rent the room out at a rate, and call a set's price plus the rent of its spare room its promise. No set
    that fits earns more than it promises. The set of all jobs that pay above the rate promises most, and each
    job that is added to it or dropped from it lowers the promise by a fixed loss. These changes are tried in
    order of their loss, on the sets that still promise more than the best so far. Any rate gives the right
    answer, and that of the first job that a greedy choice leaves out gives it soonest.

    >>> most_earned([(3, 5), (2, 3), (2, 3)], 4)
    6
    """
    jobs = [(time, price) for time, price in jobs if time <= room and price > 0]
    rent, per = _break_rate(jobs, room)
    spare, earned, changes = room, 0, []
    for time, price in jobs:
        if (surplus := price * per - time * rent) > 0:
            spare, earned = spare - time, earned + price
            changes.append((surplus, time, -price))
        else:
            changes.append((-surplus, -time, price))
    sets, best = [(spare, earned)], earned if spare >= 0 else 0
    for loss, more_room, more_price in sorted(changes):
        sets = [(spare, earned) for spare, earned in sets if (earned - best) * per + spare * rent > loss]
        if not sets:
            break
        sets = _unbeaten(sets + [(spare + more_room, earned + more_price) for spare, earned in sets])
        best = max([best, *[earned for spare, earned in sets if spare >= 0]])
    return best


def _break_rate(jobs: Sequence[tuple[int, int]], room: int) -> tuple[int, int]:
    """The price and the time of the first job that does not fit, if the best payers go first."""
    shift = 2 * room.bit_length()
    for time, price in sorted(jobs, key=lambda job: (job[1] << shift) // max(job[0], 1), reverse=True):
        if (room := room - time) < 0:
            return price, time
    return 0, 1


def _unbeaten(sets: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Drop each (spare room, price) pair that another matches or beats in both."""
    kept: list[tuple[int, int]] = []
    for pair in sorted(sets, reverse=True):
        if not kept or pair[1] > kept[-1][1]:
            kept.append(pair)
    return kept
