"""What every command shares: help, completion, start-up, and each way that a process can end."""

import json
import os
import re
import resource
import shlex
import signal
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from deltaphi.cli.app import make_app

EXAMPLES = Path(__file__).parents[2] / "examples"
JOBS = EXAMPLES / "instances" / "jobs.csv"
COMMANDS = get_command(make_app()).commands
HEAVY = {"numpy", "highspy", "z3", "hypothesis", "matplotlib", "jinja2", "cmaes", "distributed", "pydantic"}


def start(*arguments, before="", **options):
    """Start the command line after some code of the test's own, with output buffered as a user's is."""
    program = f"{before}\nfrom deltaphi.cli.main import main\nmain()"
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    defaults = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "env": environment, "text": True}
    return subprocess.Popen([sys.executable, "-c", program, *map(str, arguments)], **defaults | options)


def finish(*arguments, **options):
    with start(*arguments, **options) as process:
        output, errors = process.communicate()
    return process.returncode, output, errors


def reading_does(*lines):
    """Code that puts these lines in place of reading an instance."""
    body = "".join(f"    {line}\n" for line in lines)
    return f"import deltaphi.reference.readers as readers\ndef read(*_):\n{body}readers.read_instance = read"


def test_the_version_is_the_packages():
    assert CliRunner().invoke(make_app(), ["--version"]).stdout == f"deltaphi {version('deltaphi')}\n"


def test_the_list_of_commands_cuts_no_summary_short():
    listing = CliRunner().invoke(make_app(), ["--help"]).stdout.partition("Commands:\n")[2].splitlines()
    assert [line.split()[0] for line in listing] == list(COMMANDS)
    assert not any(line.endswith("...") for line in listing)


@pytest.mark.parametrize("name", COMMANDS)
def test_each_help_has_an_example_that_its_command_accepts(name):
    shown = CliRunner().invoke(make_app(), [name, "--help"], terminal_width=200).stdout
    examples = re.findall(rf"^ +(?:Example: )?deltaphi {name} (.*)", shown, re.MULTILINE)
    assert examples
    for example in examples:
        COMMANDS[name].make_context(name, shlex.split(example))


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("wor", ["worst-case"]),
        ("run --dec", ["--decisions"]),
        ("run cov", ["covering-lp", "covering-lp-feasibility"]),
        ("adversary two", ["two-experts"]),
        ("adversary halving --against fi", ["fifo", "fifo-paging"]),
        ("conform sr", ["srpt"]),
        ("optimum jobs.csv --format sw", ["swf"]),
    ],
)
def test_the_shell_completes_commands_options_and_names(deltaphi, typed, offered):
    request = {"COMP_WORDS": f"deltaphi {typed}", "COMP_CWORD": str(len(typed.split()))}
    done = deltaphi(env=os.environ | request | {"_DELTAPHI_COMPLETE": "complete_bash"})
    assert done.stdout.split() == offered


@pytest.mark.parametrize(
    ("arguments", "spared"),
    [
        (["--help"], {"flint", "lark"}),
        (["run", "round-robin", JOBS, "--no-audit"], {"flint", "lark"}),
        (["optimum", JOBS], {"flint", "lark"}),
        (["run", "srpt", JOBS], set()),
        (["adversary", "halving"], set()),
    ],
    ids=["help", "run", "optimum", "audit", "adversary"],
)
def test_help_and_small_runs_import_no_heavy_library(deltaphi, arguments, spared):
    done = deltaphi(*arguments, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = set(re.findall(r"\| +(\w+)$", done.stderr, re.MULTILINE))
    assert (done.returncode, "typer" in imported) == (0, True)
    assert not imported & (HEAVY | spared)


@pytest.mark.parametrize("arguments", [["--help"], ["optimum", JOBS], ["optimum", JOBS, "--json"]], ids=len)
def test_a_closed_pipe_ends_quietly_and_is_no_negative_answer(arguments):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing) as pipe:
        assert finish(*arguments, stdout=pipe) == (141, None, "")


def test_output_to_a_full_disk_is_an_error():
    with open("/dev/full", "w") as full:
        code, _, errors = finish("optimum", JOBS, stdout=full)
    assert (code, errors) == (2, "error: [Errno 28] No space left on device\n")


def test_a_closed_standard_error_changes_nothing():
    code, output, _ = finish("run", "fifo", JOBS, "--no-audit", preexec_fn=lambda: os.close(2))
    assert (code, output.split()[:2]) == (0, ["algorithm", "fifo,"])


def test_a_letter_that_the_locale_lacks_is_escaped(deltaphi, tmp_path):
    latin = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = deltaphi("adversary", "halving", "--output", "η.json", cwd=tmp_path, env=latin)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, r"instance   saved in \u03b7.json")


INTERRUPT = "import os, signal, time; os.kill(os.getpid(), signal.SIGINT); time.sleep(60)"


@pytest.mark.parametrize(
    "before",
    [
        "import sys\n"
        "def watch(event, details):\n"
        f"    if event == 'import' and details[0] == 'typer': {INTERRUPT}\n"
        "sys.addaudithook(watch)",
        reading_does(INTERRUPT),
        reading_does(f"try: {INTERRUPT}", "finally: raise ImportError"),
        reading_does("class Slow:", f"    def __del__(self): {INTERRUPT}", "Slow()", "while True: pass"),
    ],
    ids=["at start-up", "at work", "disguised by a library", "in a finaliser"],
)
def test_ctrl_c_ends_the_process_by_its_signal_with_no_traceback(before):
    assert finish("run", "srpt", JOBS, before=before) == (-signal.SIGINT, "", "")


@pytest.mark.parametrize(
    ("line", "message"),
    [("bytes(2**60)", "not enough memory"), ("1 / 0", "a fault"), ("raise EOFError", "a fault")],
)
def test_a_crash_is_unknown_and_no_negative_answer(line, message):
    code, _, errors = finish("run", "srpt", JOBS, before=reading_does(line))
    assert (code, message in errors.splitlines()[-1]) == (3, True)


@pytest.mark.parametrize(
    "arguments",
    [
        ["adversary", "halving", "--output", "kept.json"],
        ["run", "srpt", JOBS, "--trace", "kept.json"],
        ["check", "x^2 >= 0", "--timeout", "120", "--certificate", "kept.json"],
    ],
    ids=lambda arguments: arguments[-2],
)
def test_a_failed_write_leaves_the_old_file_whole(tmp_path, arguments):
    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))

    (tmp_path / "kept.json").write_text("old")
    no_bytecode = "import sys; sys.dont_write_bytecode = True"
    code, _, errors = finish(*arguments, before=no_bytecode, cwd=tmp_path, preexec_fn=fill_the_disk)
    assert (code, errors) == (2, "error: kept.json: cannot write the file: File too large\n")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"kept.json": "old"}


@pytest.mark.parametrize(
    ("sample", "line"),
    [
        (EXAMPLES / "instances" / "jobs.json", "run srpt mine.json --trace"),
        (EXAMPLES / "attack" / "schedule.json", "adversary srpt-exchange --schedule mine.json --output"),
    ],
    ids=["run", "adversary"],
)
def test_no_output_overwrites_the_input(deltaphi, tmp_path, sample, line):
    (mine := tmp_path / "mine.json").write_text(sample.read_text())
    done = deltaphi(*line.split(), mine, cwd=tmp_path)
    assert (done.returncode, "would overwrite the input" in done.stderr) == (2, True)
    assert json.loads(mine.read_text()) == json.loads(sample.read_text())
