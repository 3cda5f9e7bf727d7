#!/usr/bin/env python3
"""Measures the real programs through peepcc beside clang-22, both at -O2 and with no proof cache.

Prints a Markdown table. Run it after `./dev bench`, which installs what it needs.
"""
import os
import re
import resource
import statistics
import subprocess
import tempfile
from pathlib import Path

from bench import BIN, Command, programs, table

ENVIRONMENT = {**os.environ, "PEEP_CC": "clang-22", "PEEP_FLAGS": "--no-cache"}


def run(command: Command) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(command, env=ENVIRONMENT, capture_output=True, check=True)


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def build(compiler: str | Path, module: Path, scratch: Path) -> tuple[int, int, float]:
    """The bytes of machine code, the instructions that it runs, and the time to compile it."""
    code, program = scratch / "code.o", scratch / "program"
    start = cpu_seconds()
    run([compiler, "-O2", "-w", "-c", module, "-o", code])
    seconds = cpu_seconds() - start
    sizes = re.findall(rb"^\.text\S* +(\d+)", run(["llvm-size-22", "-A", code]).stdout, re.M)
    run(["clang++-22", code, "-o", program])
    ran = run(["valgrind", "--tool=cachegrind", "--cache-sim=no",
               f"--cachegrind-out-file={os.devnull}", program])
    if ran.stdout != module.with_suffix(".out").read_bytes():
        raise SystemExit(f"bench: {module.stem} prints something else after {compiler}")
    count = re.findall(rb"I +refs: +([\d,]+)", ran.stderr)[0]
    return sum(map(int, sizes)), int(count.replace(b",", b"")), seconds


def main() -> None:
    ratios, rows = [], []
    with tempfile.TemporaryDirectory() as scratch:
        for module in programs():
            theirs = build("clang-22", module, Path(scratch))
            ours = build(BIN / "peepcc", module, Path(scratch))
            ratios.append([a / b for a, b in zip(ours, theirs)])
            rows.append([module.stem, theirs[0], *(f"{ratio:.4f}" for ratio in ratios[-1])])
    means = [f"{statistics.geometric_mean(column):.4f}" for column in zip(*ratios)]
    table("peepcc over clang",
          ["program", "clang's bytes", "machine code", "instructions run", "CPU time to compile"],
          [*rows, ["geometric mean", "", *means]])


if __name__ == "__main__":
    main()
