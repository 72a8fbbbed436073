"""The five answers to a claim."""

from enum import StrEnum


class Verdict(StrEnum):
    """What is known of a claim. Each member is the text that the commands print."""

    PROVED = "proved"
    """True and defined on the whole domain, and the kernel accepted the certificate."""
    REFUTED = "refuted"
    """False at a witness that meets the assumptions."""
    UNDEFINED = "undefined"
    """A term has no value at a witness that meets the assumptions."""
    VACUOUS = "vacuous"
    """The assumptions contradict each other, and the kernel accepted the proof of that."""
    UNKNOWN = "unknown"
    """None of these, in the time allowed."""
