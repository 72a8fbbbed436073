"""One recorder per problem: it watches a run, and names what it saw as the theorems do."""

from deltaphi.proofs.audit.recorders.balancing import BalancingRecorder
from deltaphi.proofs.audit.recorders.base import Recorder
from deltaphi.proofs.audit.recorders.covering import SetCoverRecorder
from deltaphi.proofs.audit.recorders.learning import LearningRecorder
from deltaphi.proofs.audit.recorders.scheduling import SchedulingRecorder
from deltaphi.proofs.audit.recorders.solving import SolverRecorder
from deltaphi.reference.problem import Problem
from deltaphi.reference.problems.covering_lp.problem import OfflineCover
from deltaphi.reference.problems.experts.problem import Experts
from deltaphi.reference.problems.flow_time.problem import FlowTime
from deltaphi.reference.problems.load_balancing.problem import LoadBalancing
from deltaphi.reference.problems.losses.problem import ExpertLosses
from deltaphi.reference.problems.set_cover.problem import SetCover

RECORDERS: dict[type[Problem], type[Recorder]] = {
    FlowTime: SchedulingRecorder,
    SetCover: SetCoverRecorder,
    LoadBalancing: BalancingRecorder,
    Experts: LearningRecorder,
    ExpertLosses: LearningRecorder,
    OfflineCover: SolverRecorder,
}
