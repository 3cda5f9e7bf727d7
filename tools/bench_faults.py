#!/usr/bin/env python3
"""Plants random faults in the built-in rules, one at a time and in a copy of the tree, and times
how long peepfuzz takes to find each. It is not told which rule is at fault."""
import argparse
import random
import re
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parent.parent
HEAD = re.compile(r"(?:also )?([a-z][\w-]*): ")
# For each kind of fault, what is looked for in a line and what takes its place.
KINDS = {
    "dropped precondition": (r"^  if .*", lambda found: ""),
    "kept flag": (r"^(  keep .*?) (if|from) .*", lambda found: found[1]),
    "constant off by one": (r"(=> .*?[ {])(-?\d+)(?=[)} ]|$)",
                            lambda found: f"{found[1]}{int(found[2]) + 1}"),
}
# Of the time, in turn. Some operations, and so their rules, are not in LLVM IR.
SHARES = {"ll": 0.8, "mlir": 0.1, "mir": 0.1}


@dataclass
class Fault:
    kind: str
    rule: str
    path: Path
    text: str


def candidates(tree: Path, kind: str) -> Iterator[Fault]:
    for path in sorted(tree.glob("combine/builtin/*.rules")):
        lines, rule = path.read_text().split("\n"), ""
        for i, line in enumerate(lines):
            if head := HEAD.match(line):
                rule = head[1]
            edited = re.sub(*KINDS[kind], line, count=1)
            if rule and edited != line:
                yield Fault(kind, rule, path, "\n".join(lines[:i] + [edited] + lines[i + 1:]))


def is_refuted(tree: Path, fault: Fault) -> bool:
    rules = tree / "planted.rules"
    rules.write_text(fault.text)
    command: list[str | Path] = [tree / "build/bin/peepverify", "--no-cache", "--func", fault.rule]
    return subprocess.run([*command, rules], capture_output=True).returncode == 1


def draw(tree: Path, dice: random.Random, count: int) -> list[Fault]:
    """The kinds take turns. No rule is drawn twice, and an edit that leaves it sound is none."""
    pools = [list(candidates(tree, kind)) for kind in KINDS]
    for pool in pools:
        dice.shuffle(pool)
    faults: dict[str, Fault] = {}
    for pool in cycle(pools):
        if len(faults) == count or not any(pools):
            break
        while pool:
            fault = pool.pop()
            if fault.rule not in faults and is_refuted(tree, fault):
                faults[fault.rule] = fault
                break
    return list(faults.values())


def build(tree: Path, target: str) -> None:
    subprocess.run(["cmake", "--build", tree / "build", "-j", "2", "--target", target],
                   check=True, stdout=subprocess.DEVNULL)


def hunt(tree: Path, language: str, seconds: float) -> Path | None:
    """The first miscompilation that a plain campaign on one core reports."""
    shutil.rmtree(tree / "found", ignore_errors=True)
    command: list[str | Path] = [tree / "build/bin/peepfuzz", "-x", language, "-o", tree / "found"]
    with subprocess.Popen([*command, "--seconds", str(round(seconds))], stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL, text=True) as fuzzer:
        paths = (Path(line.strip()) for line in fuzzer.stdout or ())
        finding = next((path for path in paths if path.parent.name != "crashes"), None)
        fuzzer.terminate()
    return finding


def source_size(finding: Path) -> int:
    """The instructions of the first function, but for its return, constants and copies."""
    body = re.split(r"^\s*(?:ret |return |RET)", finding.read_text(), flags=re.M)[0]
    made = re.findall(r"^ +%[^=\n]+ = (?!arith.constant|G_F?CONSTANT|COPY)", body, re.M)
    return len(made) + len(re.findall(r"^  (call|store|br|switch) ", body, re.M))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seconds", type=int, default=60, help="for each fault")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch, "peep")
        shutil.copytree(ROOT, tree, ignore=shutil.ignore_patterns("build", ".git"))
        subprocess.run(["cmake", "-S", tree, "-B", tree / "build"], check=True,
                       stdout=subprocess.DEVNULL)
        build(tree, "peepverify")
        faults, found = draw(tree, random.Random(arguments.seed), arguments.count), 0
        print("| rule | fault | seconds | instructions | finding |\n|---|---|--:|--:|---|")
        for fault in faults:
            sound = fault.path.read_text()
            fault.path.write_text(fault.text)
            build(tree, "peepfuzz")
            fault.path.write_text(sound)
            start = time.monotonic()
            hunts = (hunt(tree, x, share * arguments.seconds) for x, share in SHARES.items())
            finding = next(filter(None, hunts), None)
            found += finding is not None
            result = (f"{time.monotonic() - start:.1f} | {source_size(finding)} | {finding.name}"
                      if finding else "missed | |")
            print(f"| {fault.rule} | {fault.kind} | {result} |", flush=True)
        print(f"\nFound {found} of {len(faults)}.")


if __name__ == "__main__":
    main()
