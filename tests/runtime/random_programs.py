#!/usr/bin/env python3
"""Compiles and runs seeded random programs, and checks each call's real targets against devirt's complete lists."""

import argparse
import tempfile
from dataclasses import dataclass
from pathlib import Path

from claims import Record, Tally, records, run
from dialects import CPP, JAVA, Dialect
from generator import Generator
from judges import QUICK_JVM

DIALECTS = {"cpp": CPP, "java": JAVA}


@dataclass
class Body:
    line: int
    seed: int

    def is_target(self, target: Record) -> bool:
        return bool(target["line"] == self.line)


def observe(dialect: Dialect, folder: Path) -> set[tuple[int, int]]:
    source = folder / dialect.file_name
    if dialect is CPP:
        run("g++", "-std=c++17", "-w", source, "-o", folder / "program")
        output = run(folder / "program")
    else:
        output = run("java", *QUICK_JVM, source)
    return {(int(site), int(body)) for site, body in map(str.split, set(output.splitlines()))}


def check(devirt: Path, dialect: Dialect, seed: int, tally: Tally) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / dialect.file_name).write_text(Generator(dialect, seed).program())
        sites = records(devirt, "sites", folder)
        for line, body in sorted(observe(dialect, folder)):
            here = [site for site in sites if site["line"] == line]
            if not here:
                tally.refuted.append(f"{dialect.file_name}:{line}: no site, in seed {seed}")
            tally.hold(here, Body(body, seed))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--devirt", type=Path, default=Path("target/release/devirt"))
    parser.add_argument("--languages", nargs="+", choices=DIALECTS, default=list(DIALECTS))
    parser.add_argument("--seeds", type=int, default=20, help="how many programs in each language")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--show", action="store_true", help="only print the first seed's program")
    arguments = parser.parse_args()
    holds = True
    for language in arguments.languages:
        if arguments.show:
            print(Generator(DIALECTS[language], arguments.first).program(), end="")
            continue
        tally = Tally()
        for seed in range(arguments.first, arguments.first + arguments.seeds):
            check(arguments.devirt, DIALECTS[language], seed, tally)
        holds &= tally.report(f"{arguments.seeds} {language} programs")
    raise SystemExit(not holds)


if __name__ == "__main__":
    main()
