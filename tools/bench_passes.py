#!/usr/bin/env python3
"""Measures the share of each pass's work on real programs that peepverify proves, beside alive-tv.

Each pass takes the output of the one before it. Both tools get the same seeded sample of the
functions that it changed. Prints a Markdown table. Run it after `./dev build`.
"""
import argparse
import json
import random
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from bench import BIN, programs, table

PASSES = ["early-cse<memssa>", "instcombine<no-verify-fixpoint>", "simplifycfg", "jump-threading",
          "correlated-propagation", "reassociate", "loop(loop-rotate)", "loop-mssa(licm)",
          "loop(indvars)", "gvn", "sccp", "memcpyopt", "dse", "loop-vectorize", "slp-vectorizer",
          "loop-unroll<O2>"]
# alive-tv's limit is for each query, so a function may take it this many times as long.
ALIVE_PATIENCE = 4

Change = tuple[Path, Path, str]


def bodies(path: Path) -> dict[str, str]:
    """By name, without what a pass may renumber."""
    found = re.finditer(r'^define [^@]*@"?([^"(]+)"?\(.*?^\}', path.read_text(errors="replace"),
                        re.M | re.S)
    return {function[1]: re.sub(r"[!#]\d+| *;.*", "", function[0]) for function in found}


def apply(passes: str, before: Path, after: Path) -> list[Change]:
    subprocess.run(["opt-22", "-S", f"-passes={passes}", before, "-o", after], check=True)
    old = bodies(before)
    return [(before, after, name) for name, body in bodies(after).items() if body != old[name]]


def ours(change: Change, seconds: int) -> str:
    before, after, name = change
    done = subprocess.run([BIN / "peepverify", "--json", "--quiet", "--no-cache", "-j1",
                           f"--timeout={seconds}", f"--func={name}", before, after],
                          capture_output=True, check=False)
    verdict: str = json.loads(done.stdout)["verdict"] if done.stdout else "open"
    return "proved" if verdict == "licensed" else verdict


def without_tbaa(path: Path) -> Path:
    """alive-tv refuses a function that has any."""
    plain = path.with_suffix(".plain")
    if not plain.exists():
        plain.write_bytes(re.sub(rb", !tbaa(\.struct)? !\d+", b"", path.read_bytes()))
    return plain


def theirs(change: Change, seconds: int) -> str:
    before, after, name = change
    done = subprocess.run(["timeout", str(ALIVE_PATIENCE * seconds), "alive-tv", "--quiet",
                           f"--smt-to={seconds * 1000}", f"--func={name}",
                           without_tbaa(before), without_tbaa(after)],
                          capture_output=True, check=False)
    if b"seems to be correct" in done.stdout:
        return "accepted"
    return "refuted" if b"doesn't verify" in done.stdout else "open"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, default=20, help="functions for each pass")
    parser.add_argument("--seconds", type=int, default=5, help="for each function")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("files", type=Path, nargs="*", help="in place of the seven programs")
    arguments = parser.parse_args()
    tools = {"peepverify": ours} | ({"alive-tv": theirs} if shutil.which("alive-tv") else {})
    columns = [(tool, verdict) for tool, verdict in (
        ("peepverify", "proved"), ("peepverify", "refuted"), ("alive-tv", "accepted"),
        ("alive-tv", "refuted")) if tool in tools]
    modules: list[Path] = arguments.files or programs()
    total: Counter[tuple[str, str]] = Counter()
    rows: list[list[object]] = []
    changed = sampled = 0
    with tempfile.TemporaryDirectory() as scratch:
        modules = [Path(shutil.copy(path, Path(scratch, f"{i}.ll")))
                   for i, path in enumerate(modules)]
        for step, passes in enumerate(PASSES):
            results = [Path(scratch, f"{step}-{i}.ll") for i in range(len(modules))]
            changes = [change for pair in zip(modules, results) for change in apply(passes, *pair)]
            sample = random.Random(arguments.seed).sample(changes,
                                                          min(arguments.sample, len(changes)))
            found = Counter((tool, judge(change, arguments.seconds))
                            for tool, judge in tools.items() for change in sample)
            rows.append([re.sub(r".*\(|[<)].*", "", passes), len(changes), len(sample),
                         *(found[column] for column in columns)])
            total += found
            changed, sampled, modules = changed + len(changes), sampled + len(sample), results
    table("Functions that each pass changed",
          ["pass", "changed", "sample", *(f"{tool}: {verdict}" for tool, verdict in columns)],
          [*rows, ["all", changed, sampled, *(total[column] for column in columns)]])
    print("\nalive-tv accepts a loop after looking at its first trip alone."
          if "alive-tv" in tools else "\nThere is no alive-tv on PATH to compare with.")


if __name__ == "__main__":
    main()
