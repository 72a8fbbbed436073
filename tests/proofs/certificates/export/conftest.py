import os
import shutil

import pytest


@pytest.fixture(scope="session")
def require():
    """Skip a test whose program is not installed. In CI that is a failure."""

    def program(name):
        if shutil.which(name) is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")

    return program
