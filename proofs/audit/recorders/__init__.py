"""One recorder per problem: it watches a run, and names what it saw as the theorems do."""

from deltaphi.proofs.audit.recorders.balancing import BalancingRecorder
from deltaphi.proofs.audit.recorders.base import Recorder
from deltaphi.proofs.audit.recorders.covering import SetCoverRecorder
from deltaphi.proofs.audit.recorders.learning import LearningRecorder
from deltaphi.proofs.audit.recorders.scheduling import SchedulingRecorder
from deltaphi.proofs.audit.recorders.solving import SolverRecorder
from deltaphi.reference.protocols import Problem

RECORDERS: dict[Problem, type[Recorder]] = {
    Problem.FLOW_TIME: SchedulingRecorder,
    Problem.SET_COVER: SetCoverRecorder,
    Problem.LOAD_BALANCING: BalancingRecorder,
    Problem.EXPERTS: LearningRecorder,
    Problem.LOSSES: LearningRecorder,
    Problem.COVERING_LP: SolverRecorder,
}
