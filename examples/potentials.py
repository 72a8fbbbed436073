"""Features for `deltaphi ratio --features`. Each takes the player, its configuration and the rival's."""

from itertools import combinations


def lists(player, mine, theirs):
    """The pairs of items that the two lists hold in opposite orders."""
    return {"inversions": sum(theirs.index(a) > theirs.index(b) for a, b in combinations(mine, 2))}


def servers(player, mine, theirs):
    """The cheapest matching to the rival's servers on a line, and all distances between one's own."""
    return matching(player, mine, theirs) | {"distances": sum(b - a for a, b in combinations(mine, 2))}


def matching(player, mine, theirs):
    """The matching alone, which is not enough for double coverage."""
    return {"matching": sum(abs(a - b) for a, b in zip(mine, theirs, strict=True))}
