"""Where climbs run: in local processes, or on a Dask cluster."""

import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from queue import Empty, SimpleQueue
from threading import Lock, get_ident
from typing import Any

from deltaphi.adversaries.search.climbing import Climb, Summit, run_climb
from deltaphi.reference.errors import InputError
from deltaphi.reference.players import Algorithm
from deltaphi.reference.processes import Child, Ended, cores, events

MAX_PROCESSES = 256
CONNECT_SECONDS = 10

_packing = Lock()  # cloudpickle has one list of the modules to send along, for all threads.


@dataclass(frozen=True)
class Workers:
    """`start` begins a climb, and `count` says how many can run at once, which may change.

    `finished(seconds)` waits at most that long for results, and raises the error of a climb that failed.
    A climb whose worker died has an empty result.
    """

    start: Callable[[Climb], None]
    finished: Callable[[float], list[Summit]]
    count: Callable[[], int]


@contextmanager
def local_workers(algorithm: Algorithm, jobs: int | None) -> Iterator[Workers]:
    """Processes, one per core by default. They are ended on leaving, even in mid-climb."""
    count = min(cores(), MAX_PROCESSES) if jobs is None else jobs
    if not 1 <= count <= MAX_PROCESSES:
        raise InputError(f"the number of processes must be from 1 to {MAX_PROCESSES}, not {count}")
    idle: list[Child] = []
    busy: dict[Child, Summit] = {}

    def start(climb: Climb) -> None:
        busy[child := idle.pop()] = Summit()
        child.ask(climb)

    def finished(seconds: float) -> list[Summit]:
        summits = []
        for child, event in events(busy, seconds):
            if isinstance(event, Exception):
                raise event
            if not isinstance(event, Ended):
                busy[child] = event
                continue
            if event.trace is not None:
                raise InputError(f"{algorithm.name} cannot run in another process: {event.cause}")
            summits.append(busy.pop(child))
            if event.cause is None:
                idle.append(child)
        return summits

    with ExitStack() as stack:
        for _ in range(count):
            idle.append(Child(partial(_climb, _Parcel(algorithm)), imports=[__name__]))
            stack.callback(idle[-1].stop)
        yield Workers(start, finished, lambda: len(idle) + len(busy))


@contextmanager
def cluster_workers(algorithm: Algorithm, address: str) -> Iterator[Workers]:
    """The workers of a Dask scheduler, which itself hands a lost worker's climb to another."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError("a cluster needs Dask: install deltaphi with the extra [cluster]") from None

    if not address.strip():
        raise InputError("the cluster's address is empty; it looks like tcp://HOST:8786")
    parcel = _pack(algorithm, algorithm)
    try:
        client: Any = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    # Dask drops a task once nothing refers to its future.
    running = set()
    done: SimpleQueue[Any] = SimpleQueue()

    def start(climb: Climb) -> None:
        with _watching(address):
            future = client.submit(_work, parcel, _pack(algorithm, climb), pure=False)
        running.add(future)
        future.add_done_callback(done.put)

    def finished(seconds: float) -> list[Summit]:
        try:
            future = done.get(timeout=seconds)
        except Empty:
            return []
        running.discard(future)
        with _watching(address):
            return [Summit() if isinstance(future.exception(), KilledWorker) else future.result()]

    def count() -> int:
        # Threads would only take turns, so each worker gets one climb. With no worker, one climb waits.
        with _watching(address):
            return max(1, len(client.nthreads()))

    with client:
        yield Workers(start, finished, count)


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


@dataclass(frozen=True)
class _Parcel:
    """An algorithm that a fork inherits as it is, and that any other process gets with the user's code."""

    algorithm: Algorithm

    def __reduce__(self) -> tuple[object, ...]:
        return _opened, (_pack(self.algorithm, self.algorithm),)


def _opened(packed: bytes) -> _Parcel:
    return _Parcel(pickle.loads(packed))


def _pack(algorithm: Algorithm, cargo: object) -> bytes:
    """Send the modules of a user's classes along, since a worker may lack the files, or find them changed."""
    import cloudpickle

    names = {algorithm.player.__module__, algorithm.problem.__module__} & sys.modules.keys()
    unpicklable = (pickle.PicklingError, AttributeError, TypeError)
    with _packing:
        # A module that holds a lock or an open file cannot be sent, but may still be imported.
        with suppress(*unpicklable), ExitStack() as registered:
            for module in [sys.modules[name] for name in names if not name.startswith("deltaphi.")]:
                cloudpickle.register_pickle_by_value(module)
                registered.callback(cloudpickle.unregister_pickle_by_value, module)
            return bytes(cloudpickle.dumps(cargo))
        try:
            return bytes(cloudpickle.dumps(cargo))
        except unpicklable as error:
            raise InputError(f"{algorithm.name} cannot be sent to another process: {error}") from None


def _climb(parcel: _Parcel, climb: Climb, send: Callable[[Summit | Exception], None]) -> None:
    try:
        result: Summit | Exception = run_climb(parcel.algorithm, climb)
    except Exception as error:
        result = error
    send(result)


@lru_cache(maxsize=16)
def _unpack(parcel: bytes, thread: int) -> Algorithm:
    """Once for each thread, since an algorithm that is played by a port owns a process."""
    algorithm: Algorithm = pickle.loads(parcel)
    return algorithm


def _work(parcel: bytes, climb: bytes) -> Summit:
    return run_climb(_unpack(parcel, get_ident()), pickle.loads(climb))
