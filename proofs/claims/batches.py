"""Reading a file of claims: one JSON object a line."""

import difflib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from deltaphi.proofs.claims.checking import Claim
from deltaphi.reference.errors import InputError
from deltaphi.reference.files import read_text

MAX_BYTES = 64 << 20
_KEYS = ("id", "claim", "given", "integers")
_SYNONYMS = {"assume": "given", "assumptions": "given", "hypotheses": "given", "ints": "integers"}


@dataclass(frozen=True)
class BatchLine:
    """A line of a batch: its claim, or why it has none. Without an `id`, the line's number is that."""

    number: int
    id: str | int
    claim: Claim | InputError


def read_batch(path: Path) -> list[BatchLine]:
    """The lines of a batch file that are not blank. Keys other than its four are ignored."""
    content = read_text(path, MAX_BYTES)
    if content.lstrip().startswith("["):
        raise InputError(f"{path}: this is a JSON array; write one object a line, with nothing around them")
    numbered = enumerate(content.split("\n"), 1)
    lines = [_line(number, text) for number, text in numbered if text.strip()]
    if not lines:
        raise InputError(f"{path}: the file holds no claims")
    return lines


def _line(number: int, text: str) -> BatchLine:
    name: str | int = number
    try:
        entry = _entry(text)
        if type(entry.get("id", number)) not in (str, int):
            raise InputError('"id" must be a string or an integer')
        name = entry.get("id", number)
        for key in entry.keys() - _KEYS:
            # Ignoring misspelt assumptions would refute a claim that nobody made.
            meant = difflib.get_close_matches(_SYNONYMS.get(key.lower(), key.lower()), _KEYS, 1, 0.8)
            if meant and meant[0] not in entry:
                raise InputError(f'unknown key {json.dumps(key)}; write "{meant[0]}"')
        if not isinstance(entry.get("claim"), str):
            raise InputError('"claim" must be given, as a string')
        return BatchLine(
            number, name, Claim(entry["claim"], _texts(entry, "given"), _texts(entry, "integers"))
        )
    except InputError as error:
        return BatchLine(number, name, error)


def _entry(text: str) -> dict[str, Any]:
    try:
        entry = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise InputError(f"not one JSON object on one line: {error.msg}, at column {error.colno}") from error
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError("the JSON is nested too deeply, or has too long a number") from error
    if not isinstance(entry, dict):
        raise InputError('expected a JSON object, such as {"id": "square", "claim": "x^2 >= 0"}')
    return entry


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(entry := dict(pairs)) < len(pairs):
        raise InputError("a key is repeated")
    return entry


def _texts(entry: dict[str, Any], key: str) -> tuple[str, ...]:
    value = entry.get(key)
    texts = [] if value is None else [value] if isinstance(value, str) else value
    if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
        raise InputError(f'"{key}" must be a list of strings')
    return tuple(texts)
