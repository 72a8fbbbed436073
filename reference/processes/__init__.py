"""Work in child processes, so that limits on time and memory hold even when a solver ignores them.

`isolated` gives each piece of work a process of its own, as the prover needs. A `Child` answers one request
after another, as the optima and the search for worst cases need. Both work from any thread, a pool's worker
or a notebook, and the caller's main module is never run a second time.

    children.py   the caller's side: requests, replies and deadlines
    serving.py    the child's side, and its limits
    starting.py   how a process is started and ended
    messages.py   what passes between the two
"""

from deltaphi.reference.processes.children import Child, Work, cores, events, isolated
from deltaphi.reference.processes.messages import DIED, OUT_OF_MEMORY, OUT_OF_TIME, Ended

__all__ = ["DIED", "OUT_OF_MEMORY", "OUT_OF_TIME", "Child", "Ended", "Work", "cores", "events", "isolated"]
