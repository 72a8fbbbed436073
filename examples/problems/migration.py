"""Page migration between two nodes, and a rule that counts remote requests."""

from dataclasses import dataclass

from deltaphi import Player, Problem


@dataclass(frozen=True)
class Migration(Problem):
    """A request from the node without the file costs 1. The file may then move, for `weight`."""

    weight: int = 3

    def start(self):
        return 0

    def requests(self):
        return [0, 1]

    def decisions(self, at, request):
        return [0, 1]

    def step(self, at, request, to):
        return to, (request != at) + self.weight * (to != at)


class Counter(Player):
    """Moves the file at every `patience`-th remote request."""

    problem = Migration

    def __init__(self, setting, patience: int = 6):
        self.patience, self.at, self.remote = patience, 0, 0

    def decide(self, request):
        self.remote += request != self.at
        if self.remote == self.patience:
            self.at, self.remote = request, 0
        return self.at
