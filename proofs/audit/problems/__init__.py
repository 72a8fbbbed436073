"""What is particular to the audit of a problem: a file named after it, which has a `RECORDER`."""

from importlib import import_module

from deltaphi.proofs.audit.recording import Recorder
from deltaphi.reference.protocols import Algorithm


def recorder_for(algorithm: Algorithm) -> type[Recorder]:
    """The kind of recorder that watches this algorithm's problem."""
    found: type[Recorder] = import_module(f"{__name__}.{algorithm.problem.replace('-', '_')}").RECORDER
    return found
