#!/usr/bin/env python3
"""Measures peepopt beside opt-22 and peepverify beside alive-tv, in one run.

Prints Markdown tables. docs/benchmarks.md has the method. Run it through `./dev bench`.
"""
import argparse
import json
import math
import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Iterable, Sequence

ROOT = Path(__file__).resolve().parent.parent
BIN = ROOT / "build/bin"
INSTCOMBINE = ["opt-22", "-S", "-passes=instcombine<no-verify-fixpoint>"]
MODES = ["trusting the gate", "warm cache", "no cache"]
PAIR_SECONDS = 2

Command = Sequence[str | Path]


@dataclass
class Cost:
    seconds: float
    mebibytes: float
    output: str


def measure(command: Command, runs: int = 1) -> Cost:
    """The median wall time of the runs, and the peak memory and output of the last."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        done = subprocess.run(["/usr/bin/time", "-f", "%M", *command], capture_output=True,
                              text=True, errors="replace")
        times.append(time.perf_counter() - start)
        if done.returncode not in (0, 1, 3):
            raise SystemExit(f"{done.stderr}bench: {command[0]} exited with {done.returncode}")
    return Cost(statistics.median(times), int(done.stderr.split()[-1]) / 1024, done.stdout)


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def instruction_count(path: Path) -> int:
    bodies = re.findall(r"^define .*?^\}", path.read_text(errors="replace"), re.M | re.S)
    return sum(len(re.findall(r"^  [%a-z]", body, re.M)) for body in bodies)


def peepopt(mode: str, source: Path, scratch: Path) -> Command:
    cache: list[str | Path] = ["--cache", scratch / "cache"]
    flags: list[list[str | Path]] = [["--trust-rules", *cache], cache, ["--no-cache"]]
    return [BIN / "peepopt", *flags[MODES.index(mode)], source, "-o", scratch / "ours.ll"]


def programs() -> list[Path]:
    """The seven programs, which are built on first use."""
    folder = ROOT / "build/programs"
    if not (folder / "done").exists():
        subprocess.run([ROOT / "corpus/programs/make.sh", folder], check=True)
        (folder / "done").touch()
    return sorted(folder.glob("*.ll"))


def bench_optimizer(modules: Sequence[Path], scratch: Path) -> dict[str, list[float]]:
    """Returns each program's ratios of time, by mode."""
    ratios, removed, memory = {}, [], []
    for path in modules:
        measure(peepopt("warm cache", path, scratch))
        theirs = measure([*INSTCOMBINE, path, "-o", scratch / "theirs.ll"], 5)
        ours = [measure(peepopt(mode, path, scratch), 5) for mode in MODES]
        ratios[path.stem] = [cost.seconds / theirs.seconds for cost in ours]
        memory.append([path.stem, *(f"{cost.mebibytes:.0f}" for cost in (*ours, theirs))])
        start, left, peer = map(instruction_count,
                                (path, scratch / "ours.ll", scratch / "theirs.ll"))
        removed.append([path.stem, start, start - left, start - peer,
                        f"{(start - left) / (start - peer):.0%}"])
    means = [statistics.geometric_mean(column) for column in zip(*ratios.values())]
    table("Instructions removed", ["program", "before", "peepopt", "InstCombine", "share"], removed)
    table("peepopt's time over opt-22's", ["program", *MODES],
          ([name, *(f"{ratio:.2f}" for ratio in row)]
           for name, row in (*ratios.items(), ("geometric mean", means))))
    table("Peak memory, in MiB", ["program", *MODES, "opt-22"], memory)
    return ratios


def many_functions(text: str, copies: int) -> str:
    """The module with each function defined that many times."""
    def repeat(function: re.Match[str]) -> str:
        return "\n".join(function[0].replace("@", f"@copy{i}." if i else "@", 1)
                         for i in range(copies))
    return re.sub(r"^define .*?^\}", repeat, text, flags=re.M | re.S)


def long_function(steps: int) -> str:
    """A chain of diamonds, each with arithmetic, memory and a phi to fold."""
    step = """
  %a{i} = mul i32 %v{i}, 8
  %b{i} = udiv i32 %a{i}, 2
  %g{i} = getelementptr inbounds i32, ptr %p, i64 0
  store i32 %b{i}, ptr %g{i}
  %l{i} = load i32, ptr %p
  %c{i} = icmp ule i32 %l{i}, 1000
  br i1 %c{i}, label %then{i}, label %join{i}
then{i}:
  %w{i} = call i32 @next(i32 %l{i})
  %s{i} = sub i32 %w{i}, 0
  br label %join{i}
join{i}:
  %v{n} = phi i32 [ %s{i}, %then{i} ], [ %l{i}, %join{last} ]"""
    body = "".join(step.format(i=i, n=i + 1, last=i - 1) for i in range(steps))
    return ("declare i32 @next(i32)\ndefine i32 @f(i32 %v0, ptr %p) {\n"
            f"join-1:{body}\n  ret i32 %v{steps}\n}}\n")


def bench_growth(program: Path, scratch: Path) -> None:
    rows, text, path = [], program.read_text(), scratch / "grown.ll"
    for name, sizes in ((f"{program.stem}, each function ten times",
                         (text, many_functions(text, 10))),
                        ("one function, 22,000 to 220,000 instructions",
                         (long_function(2000), long_function(20000)))):
        costs = []
        for contents in sizes:
            path.write_text(contents)
            costs.append((measure(peepopt("no cache", path, scratch), 3),
                          measure([*INSTCOMBINE, path, "-o", os.devnull], 3)))
        rows.append([name, *(f"{figure:.1f}" for small, large in zip(*costs) for figure in
                             (large.seconds / small.seconds, large.mebibytes / small.mebibytes))])
    table("Growth at ten times the size",
          ["input", "peepopt's time", "its memory", "opt-22's time", "its memory"], rows)


# Each of these gives the blocks of a function of %x, which may use %v and must define %r.

def early_exits(count: int) -> str:
    return "".join(f"  %c{i} = icmp eq i32 %v, {i}\n  br i1 %c{i}, label %e{i}, label %b{i}\n"
                   f"e{i}:\n  ret i32 {i}\nb{i}:\n" for i in range(count)) + "  %r = add i32 %v, 1"


def nested_loops(depth: int) -> str:
    heads = "".join(f"  br label %h{i}\nh{i}:\n"
                    f"  %i{i} = phi i32 [ 0, %h{i - 1} ], [ %n{i}, %t{i} ]\n"
                    for i in range(depth))
    tails = "".join(f"t{i}:\n  %n{i} = add i32 %i{i}, 1\n  %c{i} = icmp ult i32 %n{i}, %v\n"
                    f"  br i1 %c{i}, label %h{i}, label %t{i - 1}\n"
                    for i in reversed(range(depth)))
    return (f"  br label %h-1\nh-1:\n{heads}  br label %t{depth - 1}\n{tails}"
            "t-1:\n  %r = add i32 %n0, 1")


def many_phis(count: int) -> str:
    phis = "".join(f"  %p{i} = phi i32 [ {i}, %start ], [ %v, %other ]\n" for i in range(count))
    uses = "".join(f"  call void @use(i32 %p{i})\n" for i in range(count))
    return ("  %c = icmp ult i32 %x, 100\n  br i1 %c, label %other, label %join\n"
            f"other:\n  br label %join\njoin:\n{phis}{uses}  %r = add i32 %v, 1")


def many_cases(count: int) -> str:
    cases = "".join(f"    i32 {i}, label %b{i}\n" for i in range(count))
    blocks = "".join(f"b{i}:\n  br label %join\n" for i in range(count))
    values = "".join(f", [ {i * i % 1009}, %b{i} ]" for i in range(count))
    return (f"  switch i32 %v, label %join [\n{cases}  ]\n{blocks}"
            f"join:\n  %r = phi i32 [ %v, %start ]{values}")


def many_additions(count: int) -> str:
    return ("  %a0 = add i32 %v, %x\n"
            + "".join(f"  %a{i + 1} = add i32 %a{i}, %x\n" for i in range(count))
            + f"  %r = add i32 %a{count}, 1")


SHAPES: list[tuple[str, Callable[[int], str], int]] = [
    ("early exits", early_exits, 4000), ("nested loops", nested_loops, 25),
    ("phis in one block", many_phis, 4000), ("cases of a switch", many_cases, 4000),
    ("additions in a chain", many_additions, 1000)]


def bench_shapes(scratch: Path) -> None:
    """peepverify is given one rewrite, on which all the rest of the function depends."""
    rows, before, after = [], scratch / "before.ll", scratch / "after.ll"
    for name, shape, size in SHAPES:
        costs = []
        for blocks in (shape(size), shape(10 * size)):
            for path, start in ((before, "mul i32 %x, 8"), (after, "shl i32 %x, 3")):
                path.write_text("declare void @use(i32)\ndefine i32 @f(i32 noundef %x) {\n"
                                f"start:\n  %v = {start}\n{blocks}\n  ret i32 %r\n}}\n")
            costs.append((measure(peepopt("no cache", before, scratch)),
                          measure([BIN / "peepverify", "--json", "--no-cache", before, after])))
        rows.append([f"{name}, {size:,} to {10 * size:,}",
                     *(f"{small.seconds:.2f} to {large.seconds:.2f}"
                       for small, large in zip(*costs)),
                     ", ".join(json.loads(cost.output)["verdict"] for _, cost in costs)])
    table("Seconds at ten times the size",
          ["shape", "peepopt", "peepverify", "its verdicts"], rows)


def bench_verifier(sets: dict[str, Sequence[Path]]) -> None:
    has_peer = shutil.which("alive-tv") is not None
    rows = []
    for name, paths in sets.items():
        ours = [measure([BIN / "peepverify", "--json", "--no-cache", "-j", "1", "--timeout",
                         str(PAIR_SECONDS), path]) for path in paths]
        found = Counter(json.loads(line)["verdict"]
                        for cost in ours for line in cost.output.splitlines())
        tools = [("peepverify", ours, found["proved"], found["refuted"])]
        if has_peer:
            theirs = [measure(["alive-tv", f"--smt-to={PAIR_SECONDS * 1000}", path])
                      for path in paths]
            said = "".join(cost.output for cost in theirs)
            tools.append(("alive-tv", theirs, said.count("seems to be correct"),
                          said.count("doesn't verify")))
        rows += [[name, tool, found.total(), proved, refuted,
                  f"{sum(cost.seconds for cost in costs):.2f}",
                  f"{max(cost.mebibytes for cost in costs):.0f}"]
                 for tool, costs, proved, refuted in tools]
    table("Verifying", ["pairs", "tool", "count", "proved", "refuted", "seconds", "MiB"], rows)
    if not has_peer:
        print("\nThere is no alive-tv on PATH to compare with.")


def plot(ratios: dict[str, list[float]]) -> str:
    """A dot for each program and mode, on a logarithmic scale of time."""
    def x_of(ratio: float) -> int:
        return round(340 + 75 * math.log2(ratio))
    colours, bottom = ["#1b7f4b", "#2463b8", "#c2571a"], 50 + 24 * len(ratios)
    parts = [f'<rect width="660" height="{bottom + 45}" fill="white"/>',
             f'<text x="340" y="{bottom + 36}" text-anchor="middle">'
             "time of peepopt over that of opt-22 -passes=instcombine</text>"]
    for ratio in (1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8, 16):
        parts += [f'<path d="M{x_of(ratio)} 36V{bottom}" '
                  f'stroke="{"#444" if ratio == 1 else "#ddd"}"/>',
                  f'<text x="{x_of(ratio)}" y="{bottom + 16}" text-anchor="middle">'
                  f"{ratio:g}</text>"]
    for i, (mode, colour) in enumerate(zip(MODES, colours)):
        parts.append(f'<text x="{115 + 160 * i}" y="20" fill="{colour}">● {mode}</text>')
    for i, (name, row) in enumerate(ratios.items()):
        parts.append(f'<text x="20" y="{58 + 24 * i}">{name}</text>')
        parts += [f'<circle cx="{x_of(ratio)}" cy="{54 + 24 * i}" r="5" fill="{colour}"/>'
                  for ratio, colour in zip(row, colours)]
    return (f'<svg xmlns="http://www.w3.org/2000/svg" width="660" height="{bottom + 45}" '
            'font-family="sans-serif" font-size="13">\n' + "\n".join(parts) + "\n</svg>\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plot", type=Path, metavar="FILE.svg", help="also draw peepopt's times")
    arguments = parser.parse_args()
    modules = programs()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        ratios = bench_optimizer(modules, scratch)
        bench_growth(modules[0].with_stem("xxhash"), scratch)
        bench_shapes(scratch)
        rewrites = scratch / "rewrites.ll"
        demo = ROOT / "corpus/demo/squeeze.ll"
        measure([*peepopt("warm cache", demo, scratch), "--emit-pairs", rewrites])
        bench_verifier({"the demo's rewrites": [rewrites],
                        "corpus/hard": sorted((ROOT / "corpus/hard").glob("*.ll"))})
    if arguments.plot:
        arguments.plot.write_text(plot(ratios))


if __name__ == "__main__":
    main()
