"""Have Coq check every theorem of the library, and the proof of every true claim in some labelled files.

    python benchmarks/coq.py [CLAIMS.jsonl]... [--jobs N]

Exits 0 only if each of them is proved, and Coq accepts them all.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from deltaphi.proofs import check, export, verify


def clock():
    """Seconds of processor time, children included, and seconds on the clock."""
    return sum(os.times()[:4]), time.monotonic()


def report(work, start):
    processor, wall = (now - then for now, then in zip(clock(), start, strict=True))
    print(f"{work}: {processor:.0f} s of processor time, {wall:.0f} s on the clock", flush=True)


def prove(files, folder, jobs):
    """Write the certificates, and give the names of what was not proved."""
    theorems = verify(certificates=folder, jobs=jobs).theorems
    failed = [theorem.name for theorem in theorems if theorem.verdict != "proved"]
    lines = [json.loads(line) for file in files for line in file.read_text(encoding="utf-8").splitlines()]
    true = [line for line in lines if line["truth"] == "true"]
    for number, line in enumerate(true):
        found = check(line["claim"], line.get("given", ()), line.get("integers", ()))
        if found.verdict == "proved":
            (folder / f"claim-{number}.json").write_text(found.certificate, encoding="utf-8")
        else:
            failed.append(line["id"])
    print(f"{len(theorems)} theorems and {len(true)} true claims; not proved: {', '.join(failed) or 'none'}")
    return failed


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", type=Path, default=[Path(__file__).with_name("claims.jsonl")])
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        certificates, project = Path(scratch, "certificates"), Path(scratch, "coq")
        start = clock()
        failed = prove(options.files, certificates, options.jobs)
        report("proving", start)
        start = clock()
        written = export(*sorted(certificates.iterdir()), to="coq", output=project).written
        report("exporting", start)
        start = clock()
        subprocess.run(["coq_makefile", "-f", "_CoqProject", "-o", "Makefile"], cwd=project, check=True)
        subprocess.run(
            ["make", "-k", f"-j{options.jobs}"], cwd=project, stdout=subprocess.DEVNULL, check=False
        )
        accepted = sum(path.with_suffix(".vo").exists() for _, path in written)
        report(f"Coq accepted {accepted} of {len(written)}", start)
    return bool(failed) or accepted < len(written)


if __name__ == "__main__":
    sys.exit(main())
