"""The names that the shell offers on Tab. Typer keeps those that begin with what was typed."""


def algorithms() -> list[str]:
    """The reference algorithms."""
    from deltaphi.reference.catalogue import ALGORITHMS

    return list(ALGORITHMS)


def adversaries() -> list[str]:
    """The lower-bound adversaries."""
    from deltaphi.adversaries.catalogue import ADVERSARIES

    return list(ADVERSARIES)
