"""An algorithm that is a table, as `deltaphi ratio PROBLEM --certificate FILE` saves it.

Its name is the file's, such as `best.json`. A file never names code to load, so for a problem of the user's
own the name is `module:Class@best.json`.
"""

from functools import partial
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from deltaphi.reference.catalogue import PROBLEMS, find_problem, name_of_problem
from deltaphi.reference.errors import InputError
from deltaphi.reference.files import read_text
from deltaphi.reference.players import Algorithm, Player
from deltaphi.reference.problem import Problem
from deltaphi.reference.rules import Rules
from deltaphi.reference.settings import fields_of, make_setting, setting_to_json
from deltaphi.reference.values import Written, describe

MAX_BYTES = 500_000_000

Rows = list[list[tuple[Any, Any, int]]]
"""For each state, from the first: each request with its decision, both as JSON, and the next state."""


class Table:
    """An algorithm for one setting: `rows[state][request]` is a decision and the next state."""

    def __init__(self, setting: Problem, rows: Rows) -> None:
        self.setting, requests = setting, Rules(setting).requests
        self.rows = [{requests.read(asked): (Written(made), to) for asked, made, to in row} for row in rows]
        if not rows:
            raise InputError("the table has no state")
        for state, row in enumerate(self.rows):
            if not len(row) == len(rows[state]) == requests.count:
                raise InputError(f"state {state} of the table must list each request once")
            if not all(0 <= to < len(rows) for _, to in row.values()):
                raise InputError(f"state {state} of the table leads to a state that it does not have")
            if setting.decides_first and any(made != rows[state][0][1] for _, made, _ in rows[state]):
                raise InputError(f"state {state} of the table must decide before it sees the request")

    def algorithm(self, name: str) -> Algorithm:
        """The algorithm that follows this table."""
        factory = partial(TablePlayer, table=self)
        return Algorithm(name, type(self.setting), factory, fields=fields_of(self.setting))


class TablePlayer(Player):
    """The player that follows a `Table`, starting in state 0."""

    def __init__(self, setting: Problem, table: Table) -> None:
        if fields_of(setting) != fields_of(table.setting):
            raise InputError(f"the table is for the setting {setting_to_json(table.setting)} alone")
        self.table, self.row = table, 0

    def decide(self, *request: Any) -> Written:
        row = self.table.rows[self.row]
        if not request:
            return next(iter(row.values()))[0]
        decision, self.row = row[request[0]]
        return decision

    def learn(self, request: Any) -> None:
        self.decide(request)


class Saved(Struct):
    """The part of a problem's certificate that holds its best algorithm."""

    format: Literal["deltaphi-best-ratio"]
    version: Literal[1]
    problem: str
    setting: dict[str, Any]
    table: Rows
    strict_table: Rows
    strategy: msgspec.Raw

    @property
    def rows(self) -> Rows:
        """The table to run. Where no strategy forces a ratio above 0, the strict ratio is what counts."""
        return self.strict_table if bytes(self.strategy) == b"null" else self.table


def is_file_name(name: str) -> bool:
    """Whether the name of an algorithm or an adversary stands for a saved one."""
    return name.lower().endswith(".json")


def open_saved(name: str, problem: type[Problem] | None = None) -> tuple[Path, Problem, Saved]:
    """The file that a name stands for, its setting and its table. `problem` stands in for `PROBLEM@`."""
    before, at, after = name.partition("@")
    if at and (before in PROBLEMS or ":" in before) and not Path(name).exists():
        problem, name = find_problem(before), after
    text = read_text(path := Path(name), MAX_BYTES)
    try:
        saved = msgspec.json.decode(text, type=Saved)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{path}: this is not what `ratio PROBLEM --certificate` saves: {error}") from None
    if problem is None and saved.problem not in PROBLEMS:
        raise InputError(f"{path}: a file cannot load code, so name its problem: module:Class@{path}")
    if problem is not None and saved.problem.split(":")[-1] != name_of_problem(problem).split(":")[-1]:
        raise InputError(f"{path}: it is for {describe(saved.problem)}, not for {name_of_problem(problem)}")
    try:
        return path, make_setting(problem or find_problem(saved.problem), saved.setting), saved
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def load_table(name: str, given: dict[str, object]) -> Algorithm:
    """The algorithm in a file. `given` may only repeat its setting."""
    path, setting, saved = open_saved(name)
    try:
        table = Table(setting, saved.rows)
        TablePlayer(make_setting(type(setting), {**saved.setting, **given}), table)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return table.algorithm(name)
