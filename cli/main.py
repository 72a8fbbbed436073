"""The process around the commands: its streams, and how each way of ending becomes an exit code.

Nothing slow is imported at the top, because Ctrl-C there would print a traceback.
"""

import _thread
import gc
import io
import os
import sys

# What a shell reports for a program that SIGPIPE ended.
_CLOSED_PIPE = 141


def main() -> None:
    """Run the command line."""
    # Imports and instances make many objects that live to the end; frequent collections only slow them.
    gc.set_threshold(200_000)
    sys.unraisablehook = _repeat_lost_interrupt
    try:
        _run()
    except BaseException as error:
        if not _interrupted(error):
            raise
        # Python then cleans up and ends by the signal, which is what stops a shell's loop.
        sys.excepthook = lambda *_: None
        raise KeyboardInterrupt from None
    finally:
        # This spares the collections at exit a walk over every object.
        gc.freeze()


def _run() -> None:
    from typer import Abort

    from deltaphi.cli.app import make_app
    from deltaphi.cli.output import Exit
    from deltaphi.reference.errors import InputError

    _prepare_streams()
    try:
        try:
            make_app(*sys.argv[1:2])(prog_name="deltaphi")
        except SystemExit as stop:
            # Typer answers these two with the code 1, which here would mean "refuted".
            if isinstance(stop.__context__, BrokenPipeError | Abort):
                raise stop.__context__ from stop.__context__.__cause__
            raise
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        _leave(_CLOSED_PIPE, "")
    except (InputError, OSError) as error:
        _leave(Exit.BAD_INPUT, f"error: {error}\n")
    except MemoryError:
        pass  # The message waits until the traceback has let go of the memory.
    except Exception as error:
        if _interrupted(error):
            raise
        import traceback

        _leave(Exit.UNKNOWN, f"{traceback.format_exc()}error: this is a fault in deltaphi, and no answer\n")
    _leave(Exit.UNKNOWN, "error: there is not enough memory for this input\n")


def _interrupted(error: BaseException | None) -> bool:
    """Whether Ctrl-C lies behind an error. Typer and half-imported libraries turn it into others."""
    return error is not None and (isinstance(error, KeyboardInterrupt) or _interrupted(error.__context__))


def _repeat_lost_interrupt(lost: "sys.UnraisableHookArgs") -> None:
    """Raise a Ctrl-C again if it landed in a finaliser or a callback, where Python only prints it."""
    if isinstance(lost.exc_value, KeyboardInterrupt):
        from threading import Timer

        Timer(0.05, _thread.interrupt_main).start()
    else:
        sys.__unraisablehook__(lost)


def _prepare_streams() -> None:
    """Let output survive a closed stream, and a letter such as η that the locale cannot encode."""
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) is None:
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def _leave(code: int, message: str) -> None:
    for stream, text in ((sys.stdout, ""), (sys.stderr, message)):
        try:
            print(text, end="", file=stream, flush=True)
        except OSError:
            # Python would try what is left again at exit, complain, and change the exit code.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(code)
