"""Every command and its library call, on a small input, a usual one, and ten times the usual."""

import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pytest
from input_files import (
    certificates,
    claims,
    days,
    example,
    gradients,
    items,
    jobs,
    losses,
    many_items,
    many_pages,
    neighbours,
    nodes,
    open_theorem,
    pages,
    points,
    program,
    requests,
    theorems,
    times,
    votes,
)

# A child's peak memory starts at its parent's, so a small process must stand between pytest and the work.
LAUNCHER = """
import os, sys
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Work(NamedTuple):
    """`{n}` stands for the size, and `call` may use `deltaphi` and the public names of the package `home`.

    A call that no command makes has its name as `command`, with brackets.
    """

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


def assigned(settings):
    return "".join(f" --set {key}={value}" for key, value in settings.items())


def served(name, sizes, unit, prepare, **settings):
    """The run with its optimum and its audit, for a problem whose file holds only the requests."""
    call = (
        f"algorithm = load_algorithm({name!r}, **{settings})\n"
        f"assert not audit(algorithm, read_instance('input', None, algorithm.problem, {settings})).failed"
    )
    return Work(f"run {name} input{assigned(settings)}", sizes, unit, prepare, "proofs.audit", call)


def solved_as(problem, sizes, prepare, **settings):
    call = f"optimum(read_instance('input', None, {problem!r}, {settings}))"
    command = f"optimum input --problem {problem}{assigned(settings)}"
    return Work(command, sizes, "requests", prepare, call=call)


def exported(to, output):
    call = f"export('input.proof', to={to!r}, output={output!r})"
    return Work(f"export input.proof --to {to} --output {output}", FEW, "theorems", theorems, "proofs", call)


def compared(subject, field, sizes, unit):
    call = f"deltaphi.ratio({subject!r}, {field}={{n}})"
    return Work(f"ratio {subject} --set {field}={{n}}", sizes, unit, call=call)


def played_against(name, sizes, unit):
    return attacked(f"adversary {name} --size {{n}}", sizes, unit, f"attack({name!r}, size={{n}})")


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
    Work("find input.proof", FEW, "inequalities", open_theorem, call="deltaphi.find('input.proof')"),
    Work(
        "find 'log(1 + x) >= x - c*x^2' --given '0 <= x <= 1' --least c",
        call="deltaphi.find('log(1 + x) >= x - c*x^2', ['0 <= x <= 1'], least='c')",
    ),
    exported("coq", "out"),
    exported("latex", "out.tex"),
    *(
        Work(
            f"{name}()",
            (1, 50, 500),
            "claims",
            claims,
            call=f"from deltaphi.proofs import {name}\n"
            f"[{name}(json.loads(line)['claim']) for line in open('input')]",
        )
        for name in ("to_sympy", "to_latex")
    ),
    played("srpt", (10, 20_000, 200_000), "jobs", jobs),
    played("round-robin", (10, 2_000, 20_000), "jobs", jobs),
    played("weighted-majority", (10, 5_000, 50_000), "steps of 50 experts", votes),
    played("covering-lp", (10, 30, 300), "elements", program),
    audited("srpt", (10, 200, 2_000), "jobs", jobs),
    Work(
        "run srpt input --trace trace.csv",
        (10, 200, 2_000),
        "jobs",
        jobs,
        "proofs.audit",
        "write_trace(Path('trace.csv'), audit('srpt', read_instance('input'), trace=True).trace)",
    ),
    Work(
        "run srpt input --no-audit --plot run.svg",
        (10, 200, 2_000),
        "jobs",
        jobs,
        call="deltaphi.plot(run('srpt', read_instance('input'), with_optimum=False), 'run.svg')",
    ),
    audited("covering-lp", (6, 10, 100), "elements", program, delta="1/4"),
    audited("round-robin", (10, 200, 2_000), "jobs", jobs, speed=3),
    audited("set-cover", (10, 50, 500), "elements", program, unit_costs=True),
    audited("softmax-greedy", (10, 200, 2_000), "jobs on 16 machines", times),
    audited("weighted-majority", (10, 200, 2_000), "steps of 50 experts", votes),
    audited("multiplicative-weights", (10, 200, 2_000), "steps of 50 experts", losses),
    served("lru", (10, 1_000, 10_000), "requests", pages, cache=10),
    served("fifo-paging", (10, 1_000, 10_000), "requests", pages, cache=10),
    served("lru", (10, 1_000, 10_000), "requests", many_pages, cache=500),
    served("move-to-front", (10, 1_000, 10_000), "requests", items, items=10),
    served("move-to-front", (10, 200, 2_000), "requests", many_items, items=50),
    served("double-coverage", (10, 200, 2_000), "requests", points, servers=4),
    served("water-filling", (10, 50, 500), "vertices", neighbours, offline=200),
    served("gradient-descent", (10, 200, 2_000), "gradients", gradients, dimension=10),
    served("adagrad", (10, 200, 2_000), "gradients", gradients, dimension=10),
    served("skis:BreakEven", (10, 1_000, 10_000), "days", example("skis", days)),
    solved((10, 20_000, 200_000), "jobs", jobs),
    solved((10, 200, 2_000), "elements", program),
    solved((10, 200, 2_000), "jobs on 16 machines", times),
    solved((10, 5_000, 50_000), "steps of 50 experts", votes),
    solved_as("paging", (10, 10_000, 100_000), many_pages, cache=500),
    solved_as("list-update", (10, 1_000, 10_000), requests(lambda random: random.randrange(6)), items=6),
    solved_as("k-server", (10, 1_000, 10_000), points, servers=30),
    solved_as("matching", (10, 1_000, 10_000), neighbours, offline=200),
    solved_as("migration:Migration", (10, 10_000, 100_000), example("problems", nodes)),
    played_against("round-robin", (10, 100, 1_000), "jobs"),
    played_against("set-cover", (4, 16, 160), "sets"),
    played_against("paging", (10, 1_000, 10_000), "requests"),
    played_against("k-server", (10, 200, 2_000), "requests"),
    Work("adversary srpt-exchange --size {n}", (4, 10, 100), "jobs"),
    Work(
        "exchanges(schedule_of())",
        (4, 10, 100),
        "jobs",
        jobs,
        "adversaries",
        "list(exchanges(schedule_of(load_algorithm('fifo'), read_instance('input'))))",
    ),
    Work(
        "shrink()",
        (10, 200, 2_000),
        "jobs",
        jobs,
        "adversaries",
        "shrink(read_instance('input'), lambda it: run('fifo', it).cost.lower > optimum(it).value.upper)",
    ),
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
    compared("clock", "cache", (2, 5, 7), "pages"),
    compared("list-update", "items", (2, 3), "items"),
    Work(
        "check_problem()",
        (3, 30, 300),
        "examples",
        call="deltaphi.check_problem(load_algorithm('lru', cache=3), examples={n})",
    ),
    Work("vectors out", home="porting", call="write_vectors('out')"),
    Work(
        "conform srpt --examples {n} -- node port.mjs",
        (1, 50, 500),
        "random cases",
        example("javascript"),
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
    expanded = [
        str(path) for word in words for path in (Path().glob(word) if word.endswith("/*") else [word])
    ]
    return measure("-m", "deltaphi.cli", *expanded)[1:]


def library_call(measure, work, size):
    imports = (
        f"from deltaphi.reference import *\nfrom deltaphi.{work.home} import *\n"
        "import deltaphi, glob, json, time\nfrom pathlib import Path"
    )
    call = work.call.replace("{n}", str(size))
    printed, seconds, megabytes = measure("-c", f"{imports}\nprint(time.process_time(), flush=True)\n{call}")
    return seconds - float(printed[0]), megabytes


@pytest.mark.parametrize("work", WORKS, ids=lambda work: f"{work.command} {work.unit}")
def test_a_command_and_its_call(work, measure, table, tmp_path, monkeypatch):
    if "node" in work.command and not shutil.which("node"):
        pytest.skip("needs Node")
    monkeypatch.chdir(tmp_path)
    commands, calls, peaks, is_command = [], [], [], not work.command.endswith(")")
    for size in work.sizes or [None]:
        if work.prepare:
            work.prepare(size)
        if not peaks:
            # The first run of all may have bytecode to write.
            (whole_command if is_command else library_call)(measure, work, size)
        if work.call:
            seconds, megabytes = library_call(measure, work, size)
            calls.append(f"{seconds:.2f}")
        if is_command:
            seconds, megabytes = whole_command(measure, work, size)
            commands.append(f"{seconds:.2f}")
        peaks.append(f"{megabytes:.0f}")
    table(
        {
            "Command": f"`{work.command.replace('{n}', 'N')}`",
            "Input": f"{' / '.join(f'{size:,}' for size in work.sizes)} {work.unit}".strip(),
            "Command, s": " / ".join(commands),
            "Call, s": " / ".join(calls),
            "Peak, MB": " / ".join(peaks),
        }
    )
