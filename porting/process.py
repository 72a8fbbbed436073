"""A child process that answers each line with one line, and that cannot outlive this one."""

import os
import select
import signal
import subprocess
import sys
import time
import weakref
from collections.abc import Sequence
from contextlib import suppress

from deltaphi.porting.messages import printable
from deltaphi.reference.errors import InputError

MAX_LINE_BYTES = 64 * 2**20

_CHUNK_BYTES = 2**16
_TAIL_BYTES = 4096
_TAIL_LINES = 20
_GRACE_SECONDS = 1
_LONGEST_POLL_SECONDS = 3600

# Leads the port's process group, and ends the group when its input closes, even if deltaphi was killed.
_WATCHDOG = [sys.executable, "-I", "-S", "-c", "import os; os.read(0, 1); os.killpg(0, 9)"]


class PortError(InputError):
    """A port exited, hung or broke the protocol. The message ends with the end of its standard error."""


class Process:
    """A running command. After one failure it is ended, and every later question fails in the same way."""

    def __init__(self, command: Sequence[str]) -> None:
        if os.name != "posix":
            raise InputError("ports need Linux, macOS or another POSIX system")
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        watchdog = subprocess.Popen(_WATCHDOG, stdin=pipe, stdout=nowhere, stderr=nowhere, process_group=0)
        children = [watchdog]
        self._end = weakref.finalize(self, _end, os.getpid(), children)
        try:
            self._child = child = subprocess.Popen(
                command, bufsize=0, stdin=pipe, stdout=pipe, stderr=pipe, process_group=watchdog.pid
            )
        except (OSError, ValueError) as error:
            self._end()
            cause = error.strerror if isinstance(error, OSError) else error
            raise InputError(f"cannot start the port {command[0]!r}: {cause}") from None
        children.append(child)
        assert child.stdin and child.stdout and child.stderr
        self._stdin = child.stdin
        self._input, self._output, self._errors = (
            s.fileno() for s in (child.stdin, child.stdout, child.stderr)
        )
        for descriptor in (self._input, self._output, self._errors):
            os.set_blocking(descriptor, False)
        self._poll = select.poll()
        self._poll.register(self._output, select.POLLIN)
        self._poll.register(self._errors, select.POLLIN)
        self._unasked = b""
        self._tail = b""
        self._failure: str | None = None

    def ask(self, line: bytes, seconds: float) -> bytes:
        """Send a line, and return the line that comes back within `seconds`."""
        if self._failure is not None:
            raise PortError(self._failure)
        if self._unasked.strip():
            raise self.fail(f"printed more than one line for one message: {printable(self._unasked)}")
        deadline = time.monotonic() + seconds
        unsent = self._write(memoryview(line + b"\n"))
        answer = bytearray()
        while True:
            wait = min(max(deadline - time.monotonic(), 0), _LONGEST_POLL_SECONDS)
            for descriptor, _ in self._poll.poll(1000 * wait):
                if descriptor == self._errors:
                    if not self._read_errors():
                        self._poll.unregister(self._errors)
                elif descriptor == self._input:
                    self._poll.unregister(self._input)
                    unsent = self._write(unsent)
                else:
                    if not (chunk := os.read(self._output, _CHUNK_BYTES)):
                        raise self.fail(self._departure(answer))
                    head, newline, self._unasked = chunk.partition(b"\n")
                    answer += head
                    if newline and unsent:
                        raise self.fail(f"replied before it had read the message: {printable(answer)}")
                    if newline:
                        return bytes(answer)
            if len(answer) > MAX_LINE_BYTES:
                raise self.fail(f"printed {MAX_LINE_BYTES >> 20} MiB without ending the line")
            if time.monotonic() >= deadline:
                hint = (
                    f"it left this line unended: {printable(answer)}"
                    if answer
                    else "does it flush each line?"
                )
                raise self.fail(f"did not reply within {seconds:.3g} s; {hint}")

    def fail(self, cause: str) -> PortError:
        """End the process, and return the error that says why."""
        self._failure = self.explained(f"the port {cause}")
        self._end()
        return PortError(self._failure)

    def explained(self, message: str) -> str:
        """The message, followed by the end of the standard error."""
        # One pipe's worth may be waiting, and a port that never stops must not hold us up.
        self._read_errors()
        lines = self._tail.strip().splitlines()[-_TAIL_LINES:]
        tail = "".join(f"\n  | {printable(line.expandtabs()[-300:])}" for line in lines)
        return message + (f"\nthe end of its standard error:{tail}" if tail else "")

    def close(self) -> None:
        """End the port's input, give it a moment to exit, and then end its whole process group."""
        try:
            if self._failure is None:
                self._failure = "the port is closed"
                self._stdin.close()
                with suppress(subprocess.TimeoutExpired):
                    self._child.wait(_GRACE_SECONDS)
        finally:
            self._end()

    def _write(self, data: memoryview) -> memoryview:
        """Write what the pipe takes, and return the rest."""
        try:
            data = data[os.write(self._input, data) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            # The port's output, or its end, says more than this does.
            return data[:0]
        if data:
            self._poll.register(self._input, select.POLLOUT)
        return data

    def _read_errors(self) -> bool:
        """Keep the end of the standard error, and return whether it is still open."""
        try:
            chunk = os.read(self._errors, _CHUNK_BYTES)
        except BlockingIOError:
            return True
        self._tail = (self._tail + chunk)[-_TAIL_BYTES:]
        return bool(chunk)

    def _departure(self, unended: bytearray) -> str:
        """Words for why the port's output ended: it exited, was killed, or only closed the stream."""
        after = f", after the unended line {printable(unended)}" if unended else ""
        try:
            status = self._child.wait(_GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            return f"closed its standard output{after}"
        how = f"exited with status {status}" if status >= 0 else f"was ended by signal {-status}"
        return f"{how} instead of replying{after}"


def _end(owner: int, children: list["subprocess.Popen[bytes]"]) -> None:
    # A forked worker inherits this finaliser, but the processes are its parent's.
    if os.getpid() != owner:
        return
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(children[0].pid, signal.SIGKILL)
    for child in children:
        with child:
            child.kill()
