#!/usr/bin/env python3
"""Holds devirt's claims and fixes against a compiler and a run, for many ways to derive, construct and call a class."""

import argparse
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from claims import Record, is_claim, records, run
from judges import ERROR, java_library, outcomes
from scenes import LINE_MARKS, Scene, Ways


def refuted_sites(sites: list[Record], output: str, upheld: Counter[str]) -> Iterator[str]:
    """A scene prints the name and the line of a call, and the line of the body that it reached."""
    for name, line, body in re.findall(r"(?m)^([a-z]+) (\d+) (\d+)$", output):
        for site in sites:
            if not is_claim(site) or (site["name"], site["line"]) != (name, int(line)):
                continue
            if any(target["line"] == int(body) for target in site["targets"]):
                upheld["lists of targets"] += 1
            else:
                yield f"line {line}: {name} reached line {body}, against {site['verdict']} by {site['proof']}"


def refuted_findings(findings: list[Record]) -> Iterator[str]:
    """Of the other findings the compiler is the judge, once they are fixed."""
    for finding in findings:
        if finding["rule"] == "unused-virtual" and finding["subject"].endswith(("act", "own", "extra", "weigh")):
            yield f"line {finding['line']}: {finding['subject']} is said to be unused"


def check(devirt: Path, language: str, scenes: list[Scene], folder: Path) -> bool:
    for scene in scenes:
        (folder / scene.name).mkdir()
        (folder / scene.name / scene.file).write_text(scene.text)
    before = outcomes(language, folder, scenes)
    faults: dict[str, list[str]] = {scene.name: [] for scene in scenes}
    upheld: Counter[str] = Counter()
    for index, scene in enumerate(scenes):
        root, output = folder / scene.name, before[scene.name]
        if output.startswith(ERROR) or "crashes" in output:
            faults[scene.name].append(f"the scene itself is wrong: {output}")
            continue
        # A library may be on the class path or missing.
        has_library = language == "java" and index % 2 == 0
        options = ["--select", "all", *(["--classpath", str(java_library(folder))] if has_library else [])]
        faults[scene.name] += refuted_sites(records(devirt, "sites", root, *options), output, upheld)
        faults[scene.name] += refuted_findings(records(devirt, "check", root, *options))
        summary = run(devirt, "fix", root, "--unsafe-fixes", "--world", "closed", *options)
        upheld["fixes"] += sum(map(int, re.findall(r"Fixed (\d+)", summary)))
    after = outcomes(language, folder, scenes)
    for scene in scenes:
        if after[scene.name] != before[scene.name]:
            faults[scene.name].append(f"once fixed it {describe(after[scene.name], before[scene.name])}")
    failing = [scene for scene in scenes if faults[scene.name]]
    counts = " and ".join(f"{count} {what}" for what, count in upheld.items())
    print(f"{len(scenes)} {language} scenes: {counts}; {len(failing)} scenes fail")
    for scene in failing:
        print(f"  {scene.title}", *faults[scene.name], sep="\n    ")
    return not failing and upheld["fixes"] > 0 and upheld["lists of targets"] > 0


def describe(after: str, before: str) -> str:
    return after if after.startswith(ERROR) else f"prints {after!r} for {before!r}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--devirt", type=Path, default=Path("target/release/devirt"))
    parser.add_argument("--languages", nargs="+", choices=LINE_MARKS, default=list(LINE_MARKS))
    parser.add_argument("--seeds", type=int, default=40, help="how many scenes mix several ways")
    parser.add_argument("--first", type=int, default=0, help="the first seed; past 0, no way is tried alone")
    parser.add_argument("--show", nargs="+", metavar="PART=WAY", help="only print this scene")
    arguments = parser.parse_args()
    holds = True
    for language in arguments.languages:
        ways = Ways(language)
        if arguments.show:
            print(ways.scene("scene", dict(each.split("=") for each in arguments.show)).text, end="")
            continue
        choices = list(ways.each_alone()) if arguments.first == 0 else []
        choices += map(ways.mixed, range(arguments.first, arguments.first + arguments.seeds))
        scenes = [ways.scene(f"scene{index}", choice) for index, choice in enumerate(choices)]
        with tempfile.TemporaryDirectory() as scratch:
            holds &= check(arguments.devirt.resolve(), language, scenes, Path(scratch))
    raise SystemExit(not holds)


if __name__ == "__main__":
    main()
