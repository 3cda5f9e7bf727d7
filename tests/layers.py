#!/usr/bin/env python3
"""Holds the includes against the table of folders in docs/architecture.md.

Run it in the project's root. With --lines it counts the trusted and untrusted lines of C instead.
"""
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

SUFFIXES = (".c", ".h", ".def")
NOT_PRODUCT = ("build", "corpus", "examples", "tests")
MOST_FILES = 32  # in one folder


@dataclass(frozen=True)
class Layer:
    folder: str
    trusted: bool
    may_use: tuple[str, ...]  # folders, and the headers that are its doors


def quoted(cell: str) -> list[str]:
    return re.findall(r"`([^`]+)`", cell)


@cache
def layers() -> list[Layer]:
    """Those within another come first."""
    rows = re.findall(r"^\|([^|]*)\|[^|]*\| (yes|no) \|([^|]*)\|",
                      Path("docs/architecture.md").read_text(), re.MULTILINE)
    found = [Layer(folder, trusted == "yes", ("",) if uses.strip() == "all" else (*quoted(uses),))
             for folders, trusted, uses in rows for folder in quoted(folders)]
    return sorted(found, key=lambda layer: -len(layer.folder))


def layer_of(path: str) -> Layer | None:
    return next((layer for layer in layers() if path.startswith(layer.folder)), None)


def sources() -> list[str]:
    return sorted(str(path) for top in Path().iterdir()
                  if top.is_dir() and not top.name.startswith((".", *NOT_PRODUCT))
                  for path in top.rglob("*") if path.suffix in SUFFIXES)


@cache
def includes(path: str) -> list[tuple[int, str]]:
    """The line and the name of each of the project's files that it includes, and of z3.h."""
    lines = enumerate(Path(path).read_text().splitlines(), 1) if Path(path).is_file() else ()
    return [(number, match[2]) for number, line in lines
            if (match := re.match(r'\s*#\s*include\s*(["<])([^">]+)', line))
            and (match[1] == '"' or match[2].startswith("z3") or Path(match[2]).is_file())]


def reached(header: str, found: set[str]) -> set[str]:
    if header not in found:
        found.add(header)
        for _, inner in includes(header):
            reached(inner, found)
    return found


def objection(path: str, own: Layer, header: str) -> str | None:
    if header.startswith("z3"):
        return None if path.startswith("smt/z3/") else "only smt/z3/ may include Z3's headers"
    other = layer_of(header)
    if not other or ".." in header:
        return f"{header} is not named from the root, in a folder of the table"
    if other != own and not header.startswith(("support/", *own.may_use)):
        return f"{own.folder} may not use {other.folder}"
    doors = own.may_use if f"{Path(path).parent}/" == own.folder else ()
    for inner in sorted(reached(header, set())) if own.trusted else ():
        if (layer := layer_of(inner)) and not layer.trusted and inner not in doors:
            return f"trusted code reaches {inner}, which is neither trusted nor a door of this file"
    return None


def exported(code: str) -> set[str]:
    return {*re.findall(r"^(?!static|typedef)\w[^(=;\n]*\b(\w+)\(", code, re.MULTILINE)}


def back_doors() -> Iterator[str]:
    """Trusted code could also reach an untrusted function by declaring it for itself."""
    code = {path: re.sub(r"/\*.*?\*/", "", Path(path).read_text(), flags=re.DOTALL)
            for path in sources()}
    trusted = [path for path in code if (layer := layer_of(path)) and layer.trusted]
    doors = "".join(code.get(use, "") for layer in layers() for use in layer.may_use)
    hidden = {name for path in code.keys() - trusted if path.endswith(".c")
              for name in exported(code[path])}
    hidden -= {*re.findall(r"\w+", doors)}
    for path in trusted:
        for name in sorted(hidden & exported(code[path])):
            yield f"{path}: error: trusted code declares {name}, which is not trusted"


def unhashed() -> list[str]:
    """What the verifier is made of, but a cached verdict's key would not cover."""
    named = re.search(r"set\(verifier_folders ([^)]*)\)", Path("CMakeLists.txt").read_text())
    hashed = tuple(f"{folder}/" for folder in named[1].split()) if named else ()
    return sorted({use for layer in layers() if layer.folder.startswith(("verify/", *hashed))
                   for use in (layer.folder, *layer.may_use) if not use.startswith(hashed)})


def errors() -> Iterator[str]:
    for path in sources():
        if not (own := layer_of(path)):
            yield f"{path}: error: its folder has no row in docs/architecture.md"
            continue
        for line, header in includes(path):
            if reason := objection(path, own, header):
                yield f"{path}:{line}: error: {reason}"
    yield from back_doors()
    for folder, count in Counter(Path(path).parent for path in sources()).items():
        if count > MOST_FILES:
            yield f"{folder}: error: it has {count} source files; split it"
    for use in unhashed():
        yield f"CMakeLists.txt: error: verifier_folders lacks {use}"


def print_lines() -> None:
    counts: Counter[Layer] = Counter()
    for path in sources():
        if layer := layer_of(path):
            counts[layer] += len(Path(path).read_text().splitlines())
    for trusted, title in ((True, "trusted"), (False, "untrusted")):
        own = {layer.folder: count for layer, count in counts.items() if layer.trusted == trusted}
        print(f"{sum(own.values()):6} {title}")
        print("".join(f"{count:12} {folder}\n" for folder, count in sorted(own.items())), end="")
    tests = sum(len(path.read_text().splitlines()) for path in Path("tests").rglob("*.[ch]"))
    print(f"{tests:6} in tests")


if __name__ == "__main__":
    if sys.argv[1:] == ["--lines"]:
        print_lines()
    else:
        sys.exit("\n".join(errors()) or None)
