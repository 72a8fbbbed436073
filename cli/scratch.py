"""Keeping Hypothesis's cache out of the user's folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def temporary_cache() -> Iterator[None]:
    """Let Hypothesis store its files in a folder that is removed on leaving."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as folder:
        os.environ["HYPOTHESIS_STORAGE_DIRECTORY"] = folder
        yield
