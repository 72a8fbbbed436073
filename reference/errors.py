"""The error that bad input raises."""


class InputError(ValueError):
    """Input that deltaphi refuses. The message names the place and the cause."""
