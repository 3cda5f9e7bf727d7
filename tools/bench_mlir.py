#!/usr/bin/env python3
"""Counts the operations that peepopt and mlir-opt-22 --canonicalize leave of random arith
functions, and has peepverify check each function that --canonicalize makes shorter."""
import argparse
import json
import random
import re
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

BIN = Path(__file__).resolve().parent.parent / "build/bin"
WIDTHS = {"i1": 1, "i8": 8, "i16": 16, "i32": 32, "i64": 64, "index": 32}
WRAPPING = "addi subi muli shli".split()
BINARY = 2 * WRAPPING + 2 * "andi ori xori".split() + """divui divsi remui remsi shrui shrsi maxsi
    minsi maxui minui ceildivui ceildivsi floordivsi""".split()
PREDICATES = "eq ne slt sle sgt sge ult ule ugt uge".split()


class Function:
    """A chain of operations, each of which is likely to use the one before."""

    def __init__(self, dice: random.Random) -> None:
        self.dice = dice
        self.lines: list[str] = []
        self.values: dict[str, list[str]] = defaultdict(list)
        self.args = 2 * [dice.choice(list(WIDTHS)[1:])] + [dice.choice(list(WIDTHS)), "i1"]
        for i, kind in enumerate(self.args):
            self.values[kind].append(f"%a{i}")
        self.last = self.args[0]
        for _ in range(dice.randrange(2, 9)):
            self.last = self.step(self.last if dice.random() < 0.7 else dice.choice(self.args))

    def emit(self, text: str) -> str:
        self.lines.append(f"  %v{len(self.lines)} = arith.{text}\n")
        return f"%v{len(self.lines) - 1}"

    def operand(self, kind: str, constant_share: float) -> str:
        if self.dice.random() >= constant_share:
            known = self.values[kind]
            return known[-1] if self.dice.random() < 0.6 else self.dice.choice(known)
        half = 2 ** (WIDTHS[kind] - 1)
        number = self.dice.choice([0, 1, -1, 2, 3, 7, 8, self.dice.randrange(100), half - 1, half])
        return self.emit(f"constant {(number + half) % (2 * half) - half} : {kind}")

    def step(self, kind: str) -> str:
        """Adds an operation on this type, and returns the type of its result."""
        roll, result = self.dice.random(), kind
        if roll < 0.8:
            operands = f"{self.operand(kind, 0.1)}, {self.operand(kind, 0.4)}"
        if roll < 0.6:
            op = self.dice.choice(BINARY)
            flags = self.dice.choice(["", "", " overflow<nsw>", " overflow<nuw>"])
            text = f"{op} {operands}{flags * (op in WRAPPING)} : {kind}"
        elif roll < 0.7:
            text, result = f"cmpi {self.dice.choice(PREDICATES)}, {operands} : {kind}", "i1"
        elif roll < 0.8:
            text = f"select {self.operand('i1', 0.05)}, {operands} : {kind}"
        else:
            result = self.dice.choice([other for other in WIDTHS if other != kind])
            casts = (["index_cast", "index_castui"] if "index" in (kind, result) else
                     ["trunci"] if WIDTHS[result] < WIDTHS[kind] else ["extui", "extsi"])
            text = f"{self.dice.choice(casts)} {self.operand(kind, 0.05)} : {kind} to {result}"
        self.values[result].append(self.emit(text))
        return result

    def text(self, name: str) -> str:
        args = ", ".join(f"%a{i}: {kind}" for i, kind in enumerate(self.args))
        return (f"func.func @{name}({args}) -> {self.last} {{\n{''.join(self.lines)}"
                f"  return {self.values[self.last][-1]} : {self.last}\n}}\n")


def sizes(path: Path) -> dict[str, int]:
    functions = re.findall(r"func\.func @(\w+)(.*?)return", path.read_text(), re.S)
    return {name: len(re.findall(r"= arith\.(?!constant)", body)) for name, body in functions}


def verdict(before: Path, after: Path, name: str) -> str:
    command: list[str | Path] = [BIN / "peepverify", "--json", "--func", name, before, after]
    return str(json.loads(subprocess.run(command, capture_output=True).stdout)["verdict"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    dice = random.Random(arguments.seed)
    with tempfile.TemporaryDirectory() as scratch:
        paths = before, theirs, ours = [Path(scratch, f"{i}.mlir") for i in range(3)]
        before.write_text("".join(Function(dice).text(f"f{i}") for i in range(arguments.count)))
        subprocess.run(["mlir-opt-22", "--canonicalize", before, "-o", theirs], check=True)
        subprocess.run([BIN / "peepopt", before, "-o", ours], check=True)
        given, canonical, optimized = map(sizes, paths)
        print(f"operations: {sum(given.values())} given, {sum(canonical.values())} after "
              f"--canonicalize, {sum(optimized.values())} after peepopt")
        longer = [name for name in given if optimized[name] > canonical[name]]
        print(f"peepopt's is shorter in {sum(optimized[f] < canonical[f] for f in given)} of "
              f"{len(given)} functions, and longer in {len(longer)}")
        for name in longer:
            print(f"  {name}: the result of --canonicalize is {verdict(before, theirs, name)}")


if __name__ == "__main__":
    main()
