"""Every command and its library call, on a small input, a usual one, and ten times the usual."""

import json
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import NamedTuple

import pytest
from inputs import random_jobs, random_losses, random_program, random_times, random_votes, write_csv

from deltaphi.proofs import verify
from deltaphi.reference import write_instance

PORT = Path(__file__).parents[1] / "examples" / "javascript" / "port.mjs"

# A child's peak memory starts at its parent's, so a small process must stand between pytest and the work.
LAUNCHER = """
import os, sys
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
sys.exit(os.waitstatus_to_exitcode(status))
"""


def jobs(size):
    write_csv(Path("input"), random_jobs(size, 1))


def votes(size):
    write_csv(Path("input"), random_votes(size))


def losses(size):
    write_instance("input", random_losses(size))


def times(size):
    write_instance("input", random_times(size))


def program(size):
    """Five times as many sets as elements, so that an element lies in about 20."""
    write_instance("input", random_program(size, 5 * size, 4, 100))


def requests(draw):
    """Writes a file with one request in each row, each of them drawn by `draw`."""

    def write(size):
        random = Random(1)
        Path("input").write_text("".join(f"{draw(random)}\n" for _ in range(size)))

    return write


pages = requests(lambda random: int(random.paretovariate(0.5)) % 200)
items = requests(lambda random: int(random.paretovariate(0.7)) % 10)
points = requests(lambda random: random.randrange(1000))
neighbours = requests(lambda random: " ".join(map(str, random.sample(range(200), 5))))
gradients = requests(lambda random: " ".join(str(random.randint(-100, 100) / 100) for _ in range(10)))


def claims(size):
    lines = (
        {"claim": f"log(1 + {k}*x) >= {k}*x - {k * k}*x^2", "given": ["x >= 0"]} for k in range(1, size + 1)
    )
    Path("input").write_text("\n".join(map(json.dumps, lines)))


def theorems(size):
    blocks = (
        f"theorem bound-{k}\n  given 0 < eta <= 1/{k}\n  given 0 <= y <= 1\n"
        "  step chord: (1 - eta)^y <= 1 - eta*y\n  show log(1 - eta) >= -eta - eta^2\n"
        for k in range(2, size + 2)
    )
    Path("input.proof").write_text("".join(blocks))


def open_theorem(size):
    bounds = " and ".join(f"{k}*x <= x^2 + {k}*c" for k in range(1, size + 1))
    Path("input.proof").write_text(f"theorem least\n  find least c\n  given x >= 0\n  show {bounds}\n")


def certificates(size):
    theorems(size)
    assert verify("input.proof", certificates="certificates").passed


class Work(NamedTuple):
    """`{n}` stands for the size, and `call` may use the public names of the package `home`."""

    command: str
    sizes: tuple[int, ...] = ()
    unit: str = ""
    prepare: Callable[[int], None] | None = None
    home: str = "reference"
    call: str | None = None


def played(name, sizes, unit, prepare):
    call = f"run({name!r}, read_instance('input'), with_optimum=False)"
    return Work(f"run {name} input --no-audit", sizes, unit, prepare, call=call)


def audited(name, sizes, unit, prepare, **options):
    flags = "".join(
        f" --{key.replace('_', '-')}" + f" {value}" * (value is not True) for key, value in options.items()
    )
    call = f"assert not audit(load_algorithm({name!r}, **{options}), read_instance('input')).failed"
    return Work(f"run {name} input{flags}", sizes, unit, prepare, "proofs.audit", call)


def served(name, sizes, unit, prepare, **settings):
    """The run with its optimum and its audit, for a problem whose file holds only the requests."""
    flags = "".join(f" --set {key}={value}" for key, value in settings.items())
    return Work(f"run {name} input{flags}", sizes, unit, prepare)


def solved(sizes, unit, prepare):
    return Work("optimum input", sizes, unit, prepare, call="optimum(read_instance('input'))")


def attacked(command, sizes, unit, call):
    return Work(command, sizes, unit, home="adversaries", call=call)


FEW = (1, 5, 50)
WORKS = [
    Work("--help"),
    Work(
        "check --batch input",
        FEW,
        "claims",
        claims,
        "proofs",
        "list(check_batch(Claim(line['claim'], line['given']) for line in map(json.loads, open('input'))))",
    ),
    Work("verify input.proof", FEW, "theorems", theorems, "proofs", "assert verify('input.proof').passed"),
    Work(
        "recheck certificates/*",
        FEW,
        "certificates",
        certificates,
        "proofs",
        "assert all(recheck(path).accepted for path in glob.glob('certificates/*'))",
    ),
    Work(
        "report input.proof --output page.html",
        FEW,
        "theorems",
        theorems,
        "cli.reporting",
        "report('input.proof').save('page.html')",
    ),
    Work("find input.proof", FEW, "inequalities", open_theorem),
    Work("export input.proof --to coq --output out", FEW, "theorems", theorems),
    Work("export input.proof --to latex --output out.tex", FEW, "theorems", theorems),
    played("srpt", (10, 20_000, 200_000), "jobs", jobs),
    played("round-robin", (10, 2_000, 20_000), "jobs", jobs),
    played("weighted-majority", (10, 5_000, 50_000), "steps of 50 experts", votes),
    played("covering-lp", (10, 30, 300), "elements", program),
    audited("srpt", (10, 200, 2_000), "jobs", jobs),
    audited("round-robin", (10, 200, 2_000), "jobs", jobs, speed=3),
    audited("set-cover", (10, 50, 500), "elements", program, unit_costs=True),
    audited("softmax-greedy", (10, 200, 2_000), "jobs on 16 machines", times),
    audited("weighted-majority", (10, 200, 2_000), "steps of 50 experts", votes),
    audited("multiplicative-weights", (10, 200, 2_000), "steps of 50 experts", losses),
    served("lru", (10, 1_000, 10_000), "requests", pages, cache=10),
    served("fifo-paging", (10, 1_000, 10_000), "requests", pages, cache=10),
    served("move-to-front", (10, 1_000, 10_000), "requests", items, items=10),
    served("double-coverage", (10, 200, 2_000), "requests", points, servers=4),
    served("water-filling", (10, 50, 500), "vertices", neighbours, offline=200),
    served("gradient-descent", (10, 200, 2_000), "gradients", gradients, dimension=10),
    served("adagrad", (10, 200, 2_000), "gradients", gradients, dimension=10),
    solved((10, 20_000, 200_000), "jobs", jobs),
    solved((10, 200, 2_000), "elements", program),
    solved((10, 500, 5_000), "jobs on 16 machines", times),
    solved((10, 5_000, 50_000), "steps of 50 experts", votes),
    attacked("adversary round-robin --size {n}", (10, 100, 1_000), "jobs", "attack('round-robin', size={n})"),
    attacked(
        "falsify srpt --tries {n} --seconds 600",
        (10, 100, 1_000),
        "tries",
        "falsify('srpt', tries={n}, seconds=600)",
    ),
    attacked(
        "worst-case round-robin --size 8 --tries {n} --seconds 600 --jobs 1",
        (100, 1_000, 10_000),
        "tries",
        "worst_case('round-robin', 8, tries={n}, seconds=600, jobs=1)",
    ),
    Work("ratio clock --set cache={n}", (2, 5, 7), "pages"),
    Work("vectors out", home="porting", call="write_vectors('out')"),
    Work(
        "conform srpt --examples {n} -- node port.mjs",
        (1, 50, 500),
        "random cases",
        lambda _: shutil.copytree(PORT.parent, ".", dirs_exist_ok=True),
        "porting",
        "with Port(['node', 'port.mjs']) as port: assert conform(port, ['srpt'], examples={n}).passed",
    ),
]


@pytest.fixture(scope="session")
def measure(environment):
    """Run Python, and return its output's lines, its CPU seconds, and the peak MB of its largest process."""

    def run(*arguments):
        line = [sys.executable, "-S", "-c", LAUNCHER, sys.executable, *arguments]
        done = subprocess.run(line, capture_output=True, text=True, check=False, env=environment)
        assert done.returncode == 0, done.stdout[-1000:] + done.stderr
        *printed, usage = done.stdout.splitlines()
        seconds, kilobytes = map(float, usage.split())
        return printed, seconds, kilobytes * 1024 / 1e6

    return run


def whole_command(measure, work, size):
    words = shlex.split(work.command.replace("{n}", str(size)))
    expanded = [str(path) for word in words for path in (Path().glob(word) if "*" in word else [word])]
    return measure("-m", "deltaphi.cli", *expanded)[1:]


def library_call(measure, work, size):
    imports = f"from deltaphi.reference import *\nfrom deltaphi.{work.home} import *\nimport glob, json, time"
    call = work.call.replace("{n}", str(size))
    printed, seconds, _ = measure("-c", f"{imports}\nprint(time.process_time(), flush=True)\n{call}")
    return seconds - float(printed[0])


@pytest.mark.parametrize("work", WORKS, ids=lambda work: f"{work.command} {work.unit}")
def test_a_command_and_its_call(work, measure, table, tmp_path, monkeypatch):
    if "node" in work.command and not shutil.which("node"):
        pytest.skip("needs Node")
    monkeypatch.chdir(tmp_path)
    commands, calls, peaks = [], [], []
    for size in work.sizes or [None]:
        if work.prepare:
            work.prepare(size)
        if not commands:
            # The first run of all may have bytecode to write.
            whole_command(measure, work, size)
        seconds, megabytes = whole_command(measure, work, size)
        commands.append(f"{seconds:.2f}")
        peaks.append(f"{megabytes:.0f}")
        if work.call:
            calls.append(f"{library_call(measure, work, size):.2f}")
    table(
        {
            "Command": f"`{work.command.replace('{n}', 'N')}`",
            "Input": f"{' / '.join(f'{size:,}' for size in work.sizes)} {work.unit}".strip(),
            "Command, s": " / ".join(commands),
            "Call, s": " / ".join(calls),
            "Peak, MB": " / ".join(peaks),
        }
    )
