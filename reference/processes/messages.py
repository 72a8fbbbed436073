"""What passes between a process and its child: pickles, each after its length."""

import io
import pickle
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO

_LENGTH_BYTES = 8


@dataclass(frozen=True)
class Ended:
    """The last event of a piece of work. `cause` is None if it returned, and else says what stopped it."""

    cause: str | None = None
    trace: str | None = None  # The traceback, if it raised an exception.


OUT_OF_TIME = Ended("the time limit was reached")
OUT_OF_MEMORY = Ended("the memory limit was reached")
DIED = Ended("the process died, perhaps at its memory limit")


class Ready:
    """The first message of a child that was not forked from its caller. Its time runs from here."""


def pack_request(request: object) -> bytes:
    """A message for a child. Code that it could not import, such as a notebook's, is sent along."""
    import cloudpickle

    return _framed(cloudpickle.dumps(request))


def pack_reply(reply: object) -> bytes:
    """A message for the caller. Classes go by name, since a copy would overwrite the caller's own."""
    try:
        return _framed(pickle.dumps(reply))
    except (pickle.PicklingError, AttributeError):
        return _framed(_with_copied_classes(reply))


def read(stream: BinaryIO) -> Any:
    """Wait for the next message. Raises `EOFError` if the other side has gone."""
    length = int.from_bytes(stream.read(_LENGTH_BYTES))
    if not length or len(data := stream.read(length)) < length:
        raise EOFError
    return pickle.loads(data)


def take_complete(received: bytearray) -> Iterator[Any]:
    """Remove the complete messages from the front of `received`, and yield them."""
    while len(received) >= (end := _LENGTH_BYTES + int.from_bytes(received[:_LENGTH_BYTES])):
        data = received[_LENGTH_BYTES:end]
        del received[:end]
        yield pickle.loads(data)


def _framed(data: bytes) -> bytes:
    return len(data).to_bytes(_LENGTH_BYTES) + data


def _with_copied_classes(reply: object) -> bytes:
    """Pickle a reply that holds a class which came with a request, and so has no name in this process."""
    from pkgutil import resolve_name

    import cloudpickle

    class ByName(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, part: object) -> object:
            if isinstance(part, type) and part.__module__ != "builtins" and "<" not in part.__qualname__:
                return resolve_name, (f"{part.__module__}:{part.__qualname__}",)
            return super().reducer_override(part)

    ByName(stream := io.BytesIO()).dump(reply)
    return stream.getvalue()
