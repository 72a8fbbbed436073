import os
import shutil
import subprocess

import pytest

from deltaphi.proofs.certificates.export.coq import folder


@pytest.fixture(scope="session")
def require():
    """Skip a test whose program is not installed. In CI that is a failure."""

    def program(name):
        if shutil.which(name) is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")

    return program


class Project:
    """One folder for all the tests, so that the checker is compiled once."""

    def __init__(self, path):
        self.path = path

    def run(self, command):
        return subprocess.run(command, shell=True, cwd=self.path, capture_output=True, text=True, check=False)

    def make(self):
        return self.run("coq_makefile -f _CoqProject -o Makefile && make")

    def require_accepted(self):
        done = self.make()
        assert (done.returncode, done.stderr[-3000:]) == (0, "")

    def compile(self, text):
        (self.path / "apart.v").write_text(text)
        return self.run("coqc -Q . Deltaphi apart.v")


@pytest.fixture(scope="session")
def project(require, tmp_path_factory):
    require("coqc")
    built = Project(tmp_path_factory.mktemp("coq"))
    folder.write(built.path, [])
    built.require_accepted()
    return built
