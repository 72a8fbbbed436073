"""Writers of the file `input` or `input.proof`, in the current folder. Each takes the size."""

import json
import shutil
from pathlib import Path
from random import Random

from inputs import random_jobs, random_losses, random_program, random_times, random_votes, write_csv

from deltaphi.proofs import verify
from deltaphi.reference import write_instance

EXAMPLES = Path(__file__).parents[1] / "examples"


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
many_pages = requests(lambda random: int(random.paretovariate(0.2)) % 3000)
many_items = requests(lambda random: int(random.paretovariate(0.5)) % 50)
days = requests(lambda random: random.choice(["ski", "rest"]))
nodes = requests(lambda random: random.randrange(2))
points = requests(lambda random: random.randrange(1000))
neighbours = requests(lambda random: " ".join(map(str, random.sample(range(200), 5))))
gradients = requests(lambda random: " ".join(str(random.randint(-100, 100) / 100) for _ in range(10)))


def example(folder, prepare=lambda _: None):
    """Copies a folder of the examples here, and then calls `prepare`."""

    def copy(size):
        shutil.copytree(EXAMPLES / folder, ".", dirs_exist_ok=True)
        prepare(size)

    return copy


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
