"""The recorders of particular problems. Each module is named after its problem, and defines `RECORDER`."""

from deltaphi.proofs.audit.recording import Recorder
from deltaphi.proofs.audit.requests import RequestRecorder
from deltaphi.reference.catalogue import particular
from deltaphi.reference.players import Algorithm


def recorder_for(algorithm: Algorithm) -> type[Recorder]:
    """The kind of recorder that watches this algorithm's problem."""
    module = particular(__name__, algorithm.problem)
    return RequestRecorder if module is None else module.RECORDER
