"""Refusing JSON in which one object has a key twice. Decoders silently keep the last value."""

import json
from collections import Counter
from typing import Any

from deltaphi.reference.errors import InputError
from deltaphi.reference.numbers.text import quote


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """An object from its keys and values, as the `object_pairs_hook` of `json.loads`."""
    if len(value := dict(pairs)) < len(pairs):
        ((repeated, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"the key {quote(repeated)} appears twice in one object")
    return value


_KEYS_ALONE = json.JSONDecoder(object_pairs_hook=without_repeats, parse_int=len, parse_float=len)


def refuse_repeated_keys(text: str) -> None:
    """Check valid JSON that a decoder with no such hook has read."""
    _KEYS_ALONE.decode(text)
