"""Where climbs run: in local processes, or on a Dask cluster."""

import multiprocessing
import os
import pickle
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from multiprocessing.connection import Connection
from queue import SimpleQueue
from threading import Thread, get_ident
from typing import Any

from deltaphi.adversaries.search.climbing import Climb, Summit, run_climb
from deltaphi.reference.errors import InputError
from deltaphi.reference.players import Algorithm
from deltaphi.reference.processes import cores

MAX_PROCESSES = 256
CONNECT_SECONDS = 10

Deliver = Callable[[Summit | BaseException], None]


@dataclass(frozen=True)
class Workers:
    """`start` begins a climb, whose result or error is delivered from another thread. `count` may change."""

    start: Callable[[Climb], None]
    count: Callable[[], int]


@contextmanager
def local_workers(algorithm: Algorithm, jobs: int | None, deliver: Deliver) -> Iterator[Workers]:
    """Processes, one per core by default. They are ended on leaving, even in mid-climb.

    Each has a pipe of its own. Those of a `Pool` share a lock, and ending its holder would hang the parent.
    """
    count = min(cores(), MAX_PROCESSES) if jobs is None else jobs
    if not 1 <= count <= MAX_PROCESSES:
        raise InputError(f"the number of processes must be from 1 to {MAX_PROCESSES}, not {count}")
    parcel = _pack(algorithm, pickle.dumps)
    climbs: SimpleQueue[Climb | None] = SimpleQueue()
    processes: dict[multiprocessing.Process, Connection] = {}

    def relay(pipe: Connection) -> None:
        with pipe, suppress(EOFError, OSError):
            for climb in iter(climbs.get, None):
                pipe.send(climb)
                deliver(pipe.recv())

    try:
        for _ in range(count):
            ours, theirs = multiprocessing.Pipe()
            with theirs:
                process = multiprocessing.Process(target=_serve, args=(parcel, theirs), daemon=True)
                process.start()
            processes[process] = ours
        # The threads come last, since a process with threads cannot fork safely.
        for pipe in processes.values():
            Thread(target=relay, args=(pipe,), daemon=True).start()
        yield Workers(climbs.put, lambda: count)
    finally:
        for process in processes:
            climbs.put(None)
            process.terminate()
        for process in processes:
            process.join()


@contextmanager
def cluster_workers(algorithm: Algorithm, address: str, deliver: Deliver) -> Iterator[Workers]:
    """The workers of a Dask scheduler, which itself hands a lost worker's climb to another."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError("a cluster needs Dask: install deltaphi with the extra [cluster]") from None

    if not address.strip():
        raise InputError("the cluster's address is empty; it looks like tcp://HOST:8786")
    parcel = _pack(algorithm, _with_user_code)
    try:
        client: Any = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    # Dask drops a task once nothing refers to its future.
    running = set()

    def finish(future: Any) -> None:
        running.discard(future)
        try:
            with _watching(address):
                deliver(Summit() if isinstance(future.exception(), KilledWorker) else future.result())
        except InputError as error:
            deliver(error)

    def start(climb: Climb) -> None:
        with _watching(address):
            future = client.submit(_work, parcel, climb, pure=False)
        running.add(future)
        future.add_done_callback(finish)

    def count() -> int:
        # Threads would only take turns, so each worker gets one climb. With no worker, one climb waits.
        with _watching(address):
            return max(1, len(client.nthreads()))

    with client:
        yield Workers(start, count)


class ClusterError(InputError):
    """The scheduler was lost, or its workers cannot run a climb."""


@contextmanager
def _watching(address: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise ClusterError(f"the cluster at {address} failed: {type(error).__name__}: {error}") from error


def _pack(algorithm: Algorithm, dumps: Callable[[Algorithm], bytes]) -> bytes:
    try:
        return dumps(algorithm)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise InputError(f"{algorithm.name} cannot be sent to another process: {error}") from None


def _with_user_code(algorithm: Algorithm) -> bytes:
    """Send the module of a user's class along, since a worker elsewhere does not have the file."""
    import cloudpickle  # type: ignore[import-untyped]

    module = sys.modules.get(algorithm.name.rpartition(":")[0])
    if module is None or module.__name__.startswith("deltaphi."):
        return bytes(cloudpickle.dumps(algorithm))
    cloudpickle.register_pickle_by_value(module)
    try:
        return bytes(cloudpickle.dumps(algorithm))
    finally:
        cloudpickle.unregister_pickle_by_value(module)


def _serve(parcel: bytes, pipe: Connection) -> None:
    # Ctrl-C is for the parent, which ends the workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The matrices are tiny, and idle BLAS threads would spin on the other processes' cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # What the algorithm prints must stay out of the parent's output.
    sys.stdout = sys.stderr
    Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            climb = pipe.recv()
            try:
                result: Summit | Exception = _work(parcel, climb)
            except Exception as error:
                result = error
            pipe.send(result)


def _end_with_parent() -> None:
    """A parent that is killed cannot end its workers, and a climb can last for minutes."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(0)


@lru_cache(maxsize=16)
def _unpack(parcel: bytes, thread: int) -> Algorithm:
    """Once for each thread, since an algorithm that is played by a port owns a process."""
    algorithm: Algorithm = pickle.loads(parcel)
    return algorithm


def _work(parcel: bytes, climb: Climb) -> Summit:
    return run_climb(_unpack(parcel, get_ident()), climb)
