#!/usr/bin/env python3
"""Records a program, applies `hot-call`, builds it again and measures what that gained. See README.md."""

import argparse
import json
import re
import shutil
import statistics
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from toolchains import HERE, Program, Toolchain, run, toolchain

sys.path.insert(0, str(HERE.parent / "accuracy"))
import corpus

# Of the gain by hand, the part that a fix must reach, and how much slower it may make a real program.
REQUIRED_PART = 0.8
ALLOWED_LOSS = 0.01


@dataclass
class Subject:
    name: str
    program: Program
    # Where each of its files comes from.
    files: dict[str, Path]
    by_hand: list[list[str]] | None = None
    is_real: bool = False

    def copy_to(self, folder: Path) -> Path:
        for name, source in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(source, folder / name)
        # The whole program is here. A real one's workload is not its own code, so it is not fixed.
        excluded = [self.program.sources[-1]] if self.is_real else []
        (folder / "devirt.toml").write_text(
            f"world = 'closed'\nexclude = {excluded}\nclasspath = {self.program.classpath}"
        )
        return folder


def small_subject(name: str, entry: dict[str, Any]) -> Subject:
    # With -Xbatch a short run has its compiled code in time, however busy the machine is.
    flags = ["-Xbatch"] if name.endswith(".java") else []
    return Subject(name, Program(Path(name).stem, [name], flags), {name: HERE / "small" / name}, entry.get("by_hand"))


def real_subject(name: str, entry: dict[str, Any]) -> Subject:
    listing = HERE.parent / "accuracy/corpora.toml"
    needs = {key: entry[key] for key in ("source", "packages", "classpath") if key in entry}
    package = corpus.load(listing).get(name) or corpus.Corpus(name, listing, "", **needs)
    tree = next(folder for folder in [package.upstream, *package.upstream.parents] if folder.name == "upstream")

    def matching(key: str) -> dict[str, Path]:
        found = {str(path.relative_to(tree)): path for glob in entry.get(key, []) for path in sorted(tree.glob(glob))}
        return {name: path for name, path in found.items() if not re.search(entry.get("left_out", "^$"), name)}

    workload = entry["workload"]
    sources = matching("sources") | {workload: HERE / "real" / workload}
    program = Program(Path(workload).stem, list(sources), entry.get("flags", []), package.classpath, [str(tree)], 15)
    return Subject(name, program, sources | matching("headers"), is_real=True)


def subjects(names: list[str]) -> Iterator[Subject]:
    for kind, make in [("small", small_subject), ("real", real_subject)]:
        for name, entry in tomllib.loads((HERE / f"{kind}.toml").read_text()).items():
            if kind in names or name in names:
                yield make(name, entry)


@dataclass
class Trial:
    subject: Subject
    tools: Toolchain
    devirt: Path
    scratch: Path
    # What `build_all` finds.
    dispatch_share: float = 0
    fixes: int = 0

    def build_all(self, with_rivals: bool) -> dict[str, Path]:
        """The folder of each build. There is no `fixed` one where the rule changed nothing."""
        program = self.subject.program
        folders = {"plain": self.subject.copy_to(self.scratch / "plain")}
        profile: list[str | Path] = ["--profile", folders["plain"] / "profile"]
        if not (folders["plain"] / "profile").exists():
            self.tools.build(program, folders["plain"])
            self.tools.record(program, folders["plain"])
        fixed = self.subject.copy_to(self.scratch / "fixed")
        self.tools.configure(program, fixed)
        listed = run(self.devirt, "hot", "--format", "jsonl", *profile, cwd=fixed).stdout
        self.dispatch_share = sum(json.loads(line)["share"] or 0 for line in listed.splitlines())
        summary = run(self.devirt, "fix", "--select", "hot-call", "--unsafe-fixes", *profile, cwd=fixed).stdout
        found = re.match(r"Fixed (\d+)", summary)
        self.fixes = int(found[1]) if found else 0
        if self.fixes:
            self.tools.build(program, fixed)
            folders["fixed"] = fixed
        if with_rivals and self.subject.by_hand:
            folders["by hand"] = self.rewritten_by_hand(self.subject.by_hand)
        pgo = self.scratch / "pgo"
        if with_rivals and (
            (pgo / "program").exists() or self.tools.build_with_pgo(program, self.subject.copy_to(pgo))
        ):
            folders["pgo"] = pgo
        return folders

    def rewritten_by_hand(self, replacements: list[list[str]]) -> Path:
        folder = self.subject.copy_to(self.scratch / "hand")
        text = (folder / self.subject.name).read_text()
        for old, new in replacements:
            assert old in text, old
            text = text.replace(old, new)
        (folder / self.subject.name).write_text(text)
        self.tools.build(self.subject.program, folder)
        return folder

    def measure(self, folders: dict[str, Path], repeats: int) -> dict[str, list[float]]:
        """The builds take turns, so that a change in the machine's load falls on all of them."""
        times: dict[str, list[float]] = {name: [] for name in folders}
        outputs = set()
        for _ in range(repeats if len(folders) > 1 else 1):
            for name, folder in folders.items():
                seconds, output = self.tools.time(self.subject.program, folder)
                times[name].append(seconds)
                outputs.add(output)
        if len(outputs) > 1:
            raise SystemExit(f"{self.subject.name}: the builds' outputs differ")
        return times


def saved(times: dict[str, list[float]], name: str) -> float:
    """The part of the plain build's time, by the least time of each."""
    return 1 - min(times.get(name, times["plain"])) / min(times["plain"])


def noise(times: dict[str, list[float]]) -> float:
    """How far the median run is above the best, as a part of the plain build's time, for the worst of the builds."""
    return max(statistics.median(each) - min(each) for each in times.values()) / min(times["plain"])


def meets_goal(trial: Trial, times: dict[str, list[float]]) -> bool:
    if trial.subject.is_real:
        return saved(times, "fixed") >= -ALLOWED_LOSS
    if trial.subject.by_hand is None:
        return trial.fixes == 0
    return "by hand" not in times or saved(times, "fixed") >= REQUIRED_PART * saved(times, "by hand")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=["small", "real"], help="`small`, `real`, or programs' names")
    parser.add_argument("--devirt", type=Path, default=Path("target/release/devirt"))
    parser.add_argument("--with", dest="toolchains", default="g++,clang++-19,hotspot", help="also g++-16, hotspot-25")
    parser.add_argument("--repeats", type=int, default=9)
    parser.add_argument("--untimed", action="store_true", help="only check that the fixes build and keep the output")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the builds and the profiles, for reuse")
    options = parser.parse_args()
    print("| Program | Compiler | Dispatch | Fixes | CPU | hot-call saves | By hand | PGO | Noise | Goal |")
    print("|---" * 10 + "|")
    has_missed = False
    for subject in subjects(options.names):
        is_java = subject.program.sources[-1].endswith(".java")
        for name in (name for name in options.toolchains.split(",") if name.startswith("hotspot") == is_java):
            with tempfile.TemporaryDirectory() as temporary:
                scratch = options.keep.resolve() / f"{subject.name}-{name}" if options.keep else Path(temporary)
                trial = Trial(subject, toolchain(name), options.devirt.resolve(), scratch)
                times = trial.measure(trial.build_all(not options.untimed), 1 if options.untimed else options.repeats)
            is_met = meets_goal(trial, times)
            if options.untimed:
                is_met = subject.is_real or (trial.fixes > 0) == (subject.by_hand is not None)
            has_missed |= not is_met
            gains = [f"{saved(times, build):.1%}" if build in times else "-" for build in ("fixed", "by hand", "pgo")]
            cells = [subject.name, name, f"{trial.dispatch_share:.1%}", str(trial.fixes)]
            cells += [f"{1000 * min(times['plain']):.0f} ms", *gains, f"{noise(times):.1%}"]
            print("|", " | ".join([*cells, "met" if is_met else "MISSED"]), "|", flush=True)
    return int(has_missed)


if __name__ == "__main__":
    sys.exit(main())
