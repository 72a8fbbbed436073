"""Finding the constants of a claim or of a proof file, in a process of its own and within a time limit."""

import math
import os
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from deltaphi.proofs.finding.results import Found, Outcome
from deltaphi.proofs.kernel.statement import Statement
from deltaphi.proofs.kernel.terms import Term, symbol
from deltaphi.proofs.language.claims import Reading, read_claim
from deltaphi.proofs.language.layout import split_blocks
from deltaphi.proofs.language.outline import Find
from deltaphi.proofs.language.printing import show
from deltaphi.proofs.language.scanner import spelling
from deltaphi.proofs.language.source import MAX_FILE_BYTES
from deltaphi.proofs.language.spellings import sound
from deltaphi.proofs.language.sympy import holds_sympy, prepare
from deltaphi.proofs.library.shelf import load_blocks
from deltaphi.proofs.prover.budget import Budget, backstops
from deltaphi.reference.errors import InputError
from deltaphi.reference.files import read_text
from deltaphi.reference.processes import Ended, isolated

if TYPE_CHECKING:
    from deltaphi.proofs.finding.solving import Attempt
    from deltaphi.proofs.finding.task import Task

DEFAULT_TIMEOUT = 25.0
MOST_UNKNOWNS = 12


class _Names(NamedTuple):
    """A `find` line, as the options give it."""

    objective: str
    greatest: bool
    helpers: Sequence[str]
    parameters: Sequence[str]


def find(
    claim: Any,
    given: Sequence[Any] = (),
    integers: Sequence[Any] = (),
    *,
    least: Any = None,
    greatest: Any = None,
    unknown: Sequence[Any] = (),
    in_terms_of: Sequence[Any] = (),
    timeout: float = DEFAULT_TIMEOUT,
) -> Found:
    """The `least` or `greatest` value of a constant for which a claim holds, with a proof.

    Each `unknown` is another constant, chosen to help, and the values may depend on the parameters
    `in_terms_of`. The claim is text or a sympy relation, or else the path of a proof file with a `find` line.
    Raises `InputError` if it cannot be read.

        find("log(1 + x) >= x - c*x^2", ["x >= 0"], least="c").values == {"c": "1/2"}
    """
    if not 0 < timeout < math.inf:
        raise InputError(f"the time limit must be a positive number of seconds, not {timeout:g}")
    symbols: tuple[Any, ...] = ()
    if is_file(claim):
        if any((given, integers, least, greatest, unknown, in_terms_of)):
            raise InputError(f"{claim}: a proof file has its own hypotheses and its own 'find' line")
        work = partial(_in_file, read_text(Path(claim), MAX_FILE_BYTES), Path(claim), timeout)
    elif (least is None) == (greatest is None):
        raise InputError("name one constant to make least, or one to make greatest")
    else:
        objective, *more = _listed(greatest if least is None else least)
        if more:
            raise InputError(f"only one constant can be best; {more[0]} may be an unknown that helps")
        names = _Names(objective, least is None, _listed(unknown), _listed(in_terms_of))
        statement, symbols = prepare(claim, given, integers)
        read = (
            partial(_reading, statement)
            if holds_sympy(claim, given, integers)
            else partial(read_claim, claim, given, integers)
        )
        work = partial(_in_claim, read, names, timeout)
    started, result, (clock, processor) = time.monotonic(), Found(), backstops(timeout)
    for _, event in isolated([work], clock, processor_seconds=processor):
        if isinstance(event, InputError):
            raise event
        if not isinstance(event, Ended):
            result = event
        elif result.outcome is Outcome.UNKNOWN or event.cause:
            causes = [result.note or (None if event.cause else "the time ran out"), event.cause]
            result = replace(result, note="; ".join(filter(None, causes)))
    return replace(result, seconds=time.monotonic() - started, symbols=symbols)


def is_file(claim: object) -> bool:
    """Whether what stands for a claim is the path of a proof file."""
    if isinstance(claim, str):
        return claim.endswith(".proof") or ("." in claim and os.path.isfile(claim))
    return isinstance(claim, os.PathLike)


def _listed(names: Any) -> list[str]:
    """Names, from text with commas, a sympy symbol, or a list of either."""
    items = list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    texts = [getattr(item, "name", item) for item in items]
    if wrong := [text for text in texts if not isinstance(text, str)]:
        raise InputError(f"expected a name or a sympy symbol, not {type(wrong[0]).__name__}")
    return [name.strip() for text in texts for name in text.split(",")]


def _aim(statement: Statement, names: _Names) -> Find:
    known = sorted(statement.claim.symbols.union(*[given.symbols for given in statement.given]))
    variables: list[Term] = []
    for name in (*names.helpers, names.objective, *names.parameters):
        plain = spelling(name.removeprefix("\\"))
        found = [it for it in known if it.name == plain] or [
            it for it in known if sound(it.name) == sound(plain)
        ]
        if not found:
            listed = ", ".join(it.name for it in known) or "none"
            raise InputError(f"{name!r} is not a variable of the claim, whose names are: {listed}")
        if found[0].arity:
            raise InputError(f"{name} is a family, but must be one number")
        if (variable := symbol(found[0].name, integer=found[0].integer)) in variables:
            raise InputError(f"{name} is named twice among the unknowns and the parameters")
        variables.append(variable)
    last = len(names.helpers)
    return Find(
        0, "", tuple(variables[: last + 1]), variables[last], names.greatest, tuple(variables[last + 1 :])
    )


def _reading(statement: Callable[[], Statement]) -> Reading:
    return Reading(statement())


def _in_claim(
    read: Callable[[], Reading], names: _Names, seconds: float, send: Callable[[Found | InputError], None]
) -> None:
    from deltaphi.proofs.finding.task import Task
    from deltaphi.proofs.finding.trials import try_claim

    try:
        reading = read()
        _solve(Task(reading.statement, _aim(reading.statement, names)), reading, try_claim, seconds, send)
    except InputError as error:
        send(InputError(str(error)))


def _in_file(text: str, path: Path, seconds: float, send: Callable[[Found | InputError], None]) -> None:
    from deltaphi.proofs.finding.outlines import task_of
    from deltaphi.proofs.finding.trials import ProofFile

    try:
        entries = load_blocks(split_blocks(text, path))
        asking = [(entry, entry.outline.find) for entry in entries if entry.outline.find is not None]
        if not asking:
            raise InputError(f"{path}: no theorem has a line such as 'find a, b, least ratio'")
        if asking[1:]:
            raise InputError(f"{path}:{asking[1][1].line}: only one theorem of a file may have a 'find' line")
        task = task_of(*asking[0])
        _solve(
            task,
            Reading(task.statement),
            ProofFile(text, path, asking[0][0].outline.name).attempt,
            seconds,
            send,
        )
    except InputError as error:
        send(InputError(str(error)))


def _solve(
    task: "Task", reading: Reading, attempt: "Attempt", seconds: float, send: Callable[[Found], None]
) -> None:
    from deltaphi.proofs.finding.solving import findings

    aim, statement = task.aim, task.statement
    if len(aim.unknowns) > MOST_UNKNOWNS:
        raise InputError(f"there are {len(aim.unknowns)} unknowns, and the limit is {MOST_UNKNOWNS}")
    formulas = (statement.claim, *statement.given)
    claim, *given = reading.texts()
    integers = sorted({known.name for formula in formulas for known in formula.symbols if known.integer})
    for found in chain([Found()], findings(task, attempt, Budget(seconds))):
        read = replace(found, claim=claim, given=tuple(given), integers=tuple(integers))
        send(replace(read, objective=show(aim.objective), greatest=aim.greatest))
