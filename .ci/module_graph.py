#!/usr/bin/env python3
"""Fails if the top-level modules of a crate import each other in a circle, unless a language's own recursion needs it.

What a crate's root exports is its shared vocabulary, and makes no edge.
"""

import graphlib
import re
import sys
from pathlib import Path

SERVER = Path(__file__).resolve().parent.parent / "server"

RECURSIONS: dict[str, list[set[str]]] = {
    "cpp-syntax": [
        # An include brings macros, and a macro decides an include.
        {"closure", "includes", "preprocess", "scan"},
    ],
    "cpp": [
        # A type holds a class, whose arguments are types.
        {"item", "ty"},
        # `auto` and `decltype` type code to resolve a name, and code instantiates classes.
        {"body", "instances", "library", "model", "resolve"},
    ],
    "java": [
        # A lambda is a subclass of what typing finds, and frameworks both read and add to classes.
        {"frameworks", "hierarchy", "typing"},
    ],
}


def imports(source: Path) -> dict[str, set[str]]:
    graph: dict[str, set[str]] = {}
    for file in source.rglob("*.rs"):
        module = file.relative_to(source).parts[0].removesuffix(".rs")
        code = re.sub(r"//.*", "", file.read_text().split("#[cfg(test)]")[0])
        named = graph.setdefault(module, set())
        for group, single in re.findall(r"\bcrate::(?:\{([^;]*)\}|(\w+))", code):
            named.update(path.strip().split("::")[0] for path in (group or single).split(","))
    return graph


def circle(crate: Path) -> list[str]:
    node = {module: "+".join(sorted(group)) for group in RECURSIONS.get(crate.name, []) for module in group}
    sorter: graphlib.TopologicalSorter[str] = graphlib.TopologicalSorter()
    for module, named in imports(crate / "src").items():
        own = node.get(module, module)
        sorter.add(own, *{node.get(other, other) for other in named} - {own})
    try:
        sorter.prepare()
    except graphlib.CycleError as error:
        return list(reversed(error.args[1]))
    return []


def main() -> None:
    circles = {crate.name: circle(crate) for crate in sorted(SERVER.iterdir())}
    faults = [f"{crate}: {' imports '.join(modules)}" for crate, modules in circles.items() if modules]
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
