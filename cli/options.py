"""The arguments that every command with an algorithm shares. None means that an option was not given."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from deltaphi.cli import completion
from deltaphi.reference.errors import InputError

if TYPE_CHECKING:
    from deltaphi.reference.players import Algorithm

AlgorithmArgument = Annotated[
    str,
    typer.Argument(
        metavar="ALGORITHM",
        autocompletion=completion.algorithms,
        help="A reference algorithm such as srpt, or your own as module:Class.",
    ),
]
Epsilon = Annotated[
    str | None,
    typer.Option(
        "--epsilon",
        metavar="NUMBER",
        help="The majority rules' penalty (default 1/10), or 2 - c for softmax-greedy (default 0).",
    ),
]
Eta = Annotated[
    str | None,
    typer.Option("--eta", metavar="NUMBER", help="The rate of multiplicative-weights (default 1/10)."),
]
Delta = Annotated[
    str | None,
    typer.Option("--delta", metavar="NUMBER", help="The accuracy of the LP solvers (default 1/10)."),
]
Speed = Annotated[
    str | None,
    typer.Option("--speed", metavar="NUMBER", help="The speed of a scheduler's machine (default 1)."),
]
Target = Annotated[
    str | None,
    typer.Option(
        "--target", metavar="NUMBER", help="The makespan softmax-greedy aims at (default: doubling)."
    ),
]
Budget = Annotated[
    str | None,
    typer.Option(
        "--budget", metavar="NUMBER", help="The budget of covering-lp-feasibility (default: a search)."
    ),
]
Assignments = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="NAME=VALUE",
        help="A field of the problem or an option of the algorithm. It wins over the file.",
    ),
]
Seed = Annotated[int, typer.Option("--seed", min=0, metavar="N", help="The seed of the random draws.")]
Exact = Annotated[bool, typer.Option("--exact", help="Never round, however long the numbers become.")]
UnitCosts = Annotated[bool, typer.Option("--unit-costs", help="Give every set the cost 1.")]


class Settings(NamedTuple):
    """An algorithm's options. They are the same in every command, so that `run` replays any attack."""

    assigned: Assignments = None
    epsilon: Epsilon = None
    eta: Eta = None
    delta: Delta = None
    speed: Speed = None
    target: Target = None
    budget: Budget = None
    seed: Seed = 0
    unit_costs: UnitCosts = False
    exact: Exact = False

    def load(self, name: str) -> "Algorithm":
        """The named algorithm with these options."""
        from deltaphi.reference.registry import load_algorithm

        flags, given = self._asdict(), assignments(self.assigned)
        del flags["assigned"]
        for key, value in flags.items():
            if isinstance(value, str) and key in given:
                raise InputError(f"{key} is given twice, by --{key} and by --set")
        return load_algorithm(name, given, **flags)


def assignments(texts: Sequence[str] | None, flag: str = "--set") -> dict[str, str]:
    """The names and values that the uses of `--set` give."""
    given: dict[str, str] = {}
    for text in texts or ():
        name, equals, value = (part.strip() for part in text.partition("="))
        if not (name and equals):
            raise InputError(f"{flag} takes NAME=VALUE, such as cache=4, not {text!r}")
        if given.setdefault(name.replace("-", "_"), value) != value:
            raise InputError(f"{flag} gives {name} two values")
    return given


def with_assignments(names: Sequence[str], assigned: Sequence[str] | None) -> "list[str | Algorithm]":
    """The algorithms to test a port of: their names, or with `--set` each loaded with those values."""
    from deltaphi.reference.registry import load_algorithm

    if assigned and not names:
        raise InputError("--set needs the name of an algorithm")
    return [load_algorithm(name, assignments(assigned)) if assigned else name for name in names]
