"""Rows of zeros and ones, as annealing makes and changes them."""

from random import Random

Bits = tuple[int, ...]


def random_bits(width: int, random: Random) -> Bits:
    """A random row, in which each bit is 1 with one probability that is itself drawn uniformly."""
    density = random.random()
    return tuple(int(random.random() < density) for _ in range(width))


def nearby_bits(row: Bits, random: Random) -> Bits:
    """Flip one bit, or swap two."""
    bits = list(row)
    one, other = random.randrange(len(row)), random.randrange(len(row))
    if bits[one] != bits[other] and random.random() < 0.6:
        bits[other] ^= 1
    bits[one] ^= 1
    return tuple(bits)
