#!/usr/bin/env python3
"""Checks that `link-hazard` reports just those generated hierarchies that g++ 16 links at -O0 and not at -O2."""

import argparse
import itertools
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from claims import records, run

# How the class that needs `backend` is written. Each stands for a rule of GCC's.
SUSPECTS = {
    "plain": "struct Fancy : Base { void draw() override { backend(); } };",
    "indirect": "inline void relay() { backend(); }\nstruct Fancy : Base { void draw() override { relay(); } };",
    "defined": "struct Fancy : Base { void draw() override { backend(); } };\nvoid backend() { ++count; }",
    "anonymous": "namespace { struct Fancy : Base { void draw() override { backend(); } }; }",
    "cold": "struct Fancy : Base { [[gnu::cold]] void draw() override { backend(); } };",
    "grandchild": "struct Middle : Base {};\nstruct Fancy : Middle { void draw() override { backend(); } };",
    "out of line": "struct Fancy : Base { void draw() override; };\ninline void Fancy::draw() { backend(); }",
    "declared sibling": "struct Far : Base { void draw() override; };\n"
    "struct Fancy : Base { void draw() override { backend(); } };",
}


def programs() -> Iterator[tuple[str, str]]:
    for (kind, suspect), bodies, is_pure in itertools.product(SUSPECTS.items(), range(1, 6), (True, False)):
        siblings = bodies - 1 - (not is_pure)
        if siblings >= 0:
            lines = ["int count;", "void backend();"]
            lines.append(f"struct Base {{ virtual void draw() {'= 0;' if is_pure else '{ count = 9; }'} }};")
            lines += [
                f"struct Kind{each} : Base {{ void draw() override {{ count += {each + 1}; }} }};"
                for each in range(siblings)
            ]
            lines += [suspect, "void render(Base* base) { base->draw(); }", "int main() {}", ""]
            yield f"{kind}, {bodies} bodies, {'pure' if is_pure else 'plain'} base", "\n".join(lines)


def links(compiler: Path, source: Path, level: str) -> bool:
    command: list[str | Path] = [compiler, level, source, "-o", source.with_suffix("")]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--devirt", type=Path, default=Path("target/release/devirt"))
    parser.add_argument("--compiler", type=Path, required=True, help="g++ 16")
    arguments = parser.parse_args()
    if not run(arguments.compiler, "-dumpversion").startswith("16"):
        parser.error(f"{arguments.compiler} is not g++ 16")
    agreed, disagreed, hazards = 0, 0, 0
    for title, text in programs():
        with tempfile.TemporaryDirectory() as scratch:
            source = Path(scratch, "main.cpp")
            source.write_text(text)
            is_reported = bool(records(arguments.devirt, "check", source.parent, "--select", "link-hazard"))
            is_hazard = links(arguments.compiler, source, "-O0") and not links(arguments.compiler, source, "-O2")
        hazards += is_hazard
        agreed += is_reported == is_hazard
        if is_reported != is_hazard:
            disagreed += 1
            print(f"{title}: {'not reported' if is_hazard else 'reported, but the guess makes no difference'}")
    print(f"{hazards} of the hierarchies fail to link\n{agreed} passed, {disagreed} failed")
    raise SystemExit(disagreed > 0 or not hazards)


if __name__ == "__main__":
    main()
