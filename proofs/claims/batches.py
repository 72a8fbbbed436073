"""Reading a file of claims: one JSON object a line."""

import difflib
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from deltaphi.proofs.claims.checking import Claim
from deltaphi.proofs.language import parse_formula
from deltaphi.reference.errors import InputError
from deltaphi.reference.files import read_text
from deltaphi.reference.json_keys import without_repeats

MAX_BYTES = 64 << 20
_KEYS = ("id", "claim", "given", "integers", "example")
_SYNONYMS = {
    **dict.fromkeys(
        [
            "assume",
            "assuming",
            "assumptions",
            "conditions",
            "constraints",
            "domain",
            "for",
            "hypotheses",
            "if",
        ],
        "given",
    ),
    **dict.fromkeys(
        ["premises", "provided", "requires", "subject_to", "such_that", "suppose", "when", "where", "with"],
        "given",
    ),
    **dict.fromkeys(("int", "ints", "naturals", "types", "whole"), "integers"),
}
_REMARKS = ("note", "notes", "comment", "remark", "why", "source", "title", "name", "witness", "expected")
_RELATION = re.compile(r"[<>=≤≥≠∈]|\\(le|ge|in|ne)")


@dataclass(frozen=True)
class BatchLine:
    """A line of a batch: its claim, or why it has none. Without an `id`, the line's number is that."""

    number: int
    id: str | int
    claim: Claim | InputError


def read_batch(path: Path) -> list[BatchLine]:
    """The lines of a batch file that are not blank. Other keys are ignored, unless they hold assumptions."""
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
        for key in sorted(entry.keys() - _KEYS):
            _refuse_if_meant(key, entry)
        if not isinstance(entry.get("claim"), str):
            raise InputError('"claim" must be given, as a string')
        lists = [_texts(entry, key) for key in ("given", "integers", "example")]
        return BatchLine(number, name, Claim(entry["claim"], *lists))
    except InputError as error:
        return BatchLine(number, name, error)


def _refuse_if_meant(key: str, entry: dict[str, Any]) -> None:
    """Refuse an unknown key that looks like a misspelt one, or that seems to hold assumptions.

    Ignoring it would check a different claim from the one that was meant.
    """
    word, value = key.lower(), entry[key]
    close = difflib.get_close_matches(word, [*_KEYS, *_SYNONYMS], 1, 0.8)
    meant = _SYNONYMS.get(close[0], close[0]) if close else None
    texts = value if isinstance(value, list) else [value]
    if meant is None and word not in _REMARKS and texts and all(_is_condition(text, entry) for text in texts):
        meant = "given"
    if meant and value not in (None, [], "") and (meant not in entry or meant not in ("id", "claim")):
        raise InputError(f'unknown key {json.dumps(key)}; write "{meant}", or "note" for a remark')


def _is_condition(text: object, entry: dict[str, Any]) -> bool:
    """Whether a value reads as a formula about the claim's own variables."""
    if not isinstance(text, str) or not _RELATION.search(text):
        return False
    try:
        own, other = (parse_formula(it, _texts(entry, "integers")) for it in (str(entry.get("claim")), text))
    except InputError:
        return False
    return other is not own and not other.symbols.isdisjoint(own.symbols)


def _entry(text: str) -> dict[str, Any]:
    try:
        entry = json.loads(text, object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        raise InputError(f"not one JSON object on one line: {error.msg}, at column {error.colno}") from error
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError("the JSON is nested too deeply, or has too long a number") from error
    if not isinstance(entry, dict):
        raise InputError('expected a JSON object, such as {"id": "square", "claim": "x^2 >= 0"}')
    return entry


def _texts(entry: dict[str, Any], key: str) -> tuple[str, ...]:
    value = entry.get(key)
    texts = [] if value is None else [value] if isinstance(value, str) else value
    if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
        raise InputError(f'"{key}" must be a list of strings')
    return tuple(texts)
