"""The five answers to a claim, and how their evidence is shown."""

from collections.abc import Iterable
from enum import StrEnum
from itertools import accumulate

LONGEST_WITNESS = 1000  # Characters in a terminal. JSON has all of a witness.


class Verdict(StrEnum):
    """What is known of a claim. Each member is the text that the commands print."""

    PROVED = "proved"
    """True and defined on the whole domain: the kernel accepted the certificate, and there are cases."""
    REFUTED = "refuted"
    """False at a witness that meets the assumptions."""
    UNDEFINED = "undefined"
    """A term has no value at a witness that meets the assumptions."""
    VACUOUS = "vacuous"
    """The kernel accepted a proof that the assumptions leave no case, or only trivial ones."""
    UNKNOWN = "unknown"
    """None of these, in the time allowed."""


def list_values(point: dict[str, str], width: int | None = None) -> str:
    """A point such as "x = 1/2, y = 0". Past `width` characters, the other values are only counted."""
    parts = [f"{name} = {value}" for name, value in point.items()]
    kept = sum(end <= width for end in accumulate(len(part) + 2 for part in parts)) if width else len(parts)
    return ", ".join(parts if kept + 2 >= len(parts) else [*parts[:kept], f"and {len(parts) - kept} more"])


def describe_point(point: dict[str, str], width: int | None = None) -> str:
    """A point in words, such as "at x = 1/2, y = 0"."""
    return f"at {list_values(point, width)}" if point else "as it stands"


def plain(argument: Iterable[str]) -> list[str]:
    """The lines of an argument, without the backticks round their formulas."""
    return [line.replace("`", "") for line in argument]


def typeset(evidence: str | dict[str, str] | None) -> str:
    """A formula or a point as HTML, for a notebook's table."""
    from deltaphi.proofs.language.mathml import typeset_point, typeset_text
    from deltaphi.reference.display import Html

    return Html(typeset_text(evidence) if isinstance(evidence, str) else typeset_point(evidence or {}))
