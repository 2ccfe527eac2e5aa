"""Builds, profiles and times a program with one compiler."""

import hashlib
import json
import os
import resource
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

HERE = Path(__file__).resolve().parent
TOOLS = Path(os.environ.get("DEVIRT_TOOLS", Path.home() / ".cache/devirt-tools")) / "bin"


def run(*command: str | Path, cwd: Path) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, cwd=cwd, text=True, capture_output=True, check=False)
    if done.returncode:
        raise SystemExit(f"{(done.stderr or done.stdout)[-4000:]}\n{command[0]} exited with {done.returncode} in {cwd}")
    return done


@dataclass
class Program:
    """Its sources are relative to a folder, of which each rewrite has a copy."""

    main: str
    sources: list[str]
    flags: list[str] = field(default_factory=list)
    classpath: list[str] = field(default_factory=list)
    arguments: list[str] = field(default_factory=list)
    # How often a JVM runs it, so that the last runs are of compiled code.
    warm_runs: int = 6


class Toolchain(Protocol):
    def configure(self, program: Program, folder: Path) -> None:
        """Leaves what a build tool would, for devirt to read."""

    def build(self, program: Program, folder: Path) -> None: ...

    def build_with_pgo(self, program: Program, folder: Path) -> bool:
        """False where there is no such build."""

    def record(self, program: Program, folder: Path) -> None:
        """Leaves the file `profile` in the folder."""

    def time(self, program: Program, folder: Path) -> tuple[float, str]:
        """The CPU seconds and the output of one run."""


@dataclass
class Native:
    compiler: str

    def command(self, program: Program) -> list[str]:
        # Where a small loop happens to lie changes its speed by more than most rewrites do.
        alignment = ["-falign-functions=64", "-falign-loops=64"]
        return [self.compiler, "-std=c++17", "-O2", "-DNDEBUG", *alignment, *program.flags]

    def configure(self, program: Program, folder: Path) -> None:
        entries = [
            {"directory": str(folder), "file": source, "arguments": [*self.command(program), "-c", source]}
            for source in program.sources
        ]
        (folder / "compile_commands.json").write_text(json.dumps(entries))

    def build(self, program: Program, folder: Path, *options: str) -> None:
        command = [*self.command(program), *options]
        objects = [f"{index}.o" for index in range(len(program.sources))]
        for source, compiled in zip(program.sources, objects, strict=True):
            if options:
                run(*command, "-c", source, "-o", compiled, cwd=folder)
                continue
            # Most files of a fixed copy are as they were.
            key = hashlib.sha256(run(*command, "-E", source, cwd=folder).stdout.encode()).hexdigest()
            kept = folder.parent / f"{key}.o"
            if not kept.exists():
                run(*command, "-g", "-c", source, "-o", kept, cwd=folder)
            shutil.copy(kept, folder / compiled)
        run(*command, "-g", *objects, "-o", "program", cwd=folder)

    def build_with_pgo(self, program: Program, folder: Path) -> bool:
        self.build(program, folder, "-fprofile-generate=counts")
        self.time(program, folder)
        if "clang" in self.compiler:
            run("llvm-profdata-19", "merge", "counts", "-o", "counts/default.profdata", cwd=folder)
            self.build(program, folder, "-fprofile-use=counts")
        else:
            self.build(program, folder, "-fprofile-use=counts", "-fprofile-correction")
        return True

    def record(self, program: Program, folder: Path) -> None:
        options = ["--quiet", "--no-buildid-cache", "--output", "profile", "--call-graph", "dwarf,2048"]
        run("perf", "record", *options, "./program", *program.arguments, cwd=folder)

    def time(self, program: Program, folder: Path) -> tuple[float, str]:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        output = run("./program", *program.arguments, cwd=folder).stdout
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, output


@dataclass
class HotSpot:
    tools: Path

    def configure(self, program: Program, folder: Path) -> None:
        """The class path is in the settings."""

    def build(self, program: Program, folder: Path) -> None:
        options = ["-J-XX:TieredStopAtLevel=1", "-nowarn", "-proc:none", "-encoding", "UTF-8", "-d", "classes"]
        sources: list[str | Path] = [*program.sources, HERE / "Repeat.java"]
        run(self.tools / "javac", *options, "-cp", ":".join(["classes", *program.classpath]), *sources, cwd=folder)

    def build_with_pgo(self, program: Program, folder: Path) -> bool:
        return False

    def record(self, program: Program, folder: Path) -> None:
        recording = "-XX:StartFlightRecording:filename=profile,jdk.ExecutionSample#period=1ms"
        options = ["-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints", recording]
        self.run(program, folder, 2 * program.warm_runs, *options)

    def time(self, program: Program, folder: Path) -> tuple[float, str]:
        done = self.run(program, folder, program.warm_runs)
        return float(done.stderr.split()[-1]), done.stdout

    def run(self, program: Program, folder: Path, count: int, *options: str) -> subprocess.CompletedProcess[str]:
        java: list[str | Path] = [self.tools / "java", "-XX:+UseSerialGC", "-Xms256m", *program.flags, *options]
        classpath = ":".join(["classes", *program.classpath])
        return run(*java, "-cp", classpath, "Repeat", str(count), program.main, *program.arguments, cwd=folder)


def toolchain(name: str) -> Toolchain:
    if name.startswith("hotspot"):
        return HotSpot(TOOLS if name == "hotspot-25" else Path(shutil.which("javac") or "javac").resolve().parent)
    return Native(str(TOOLS / "g++") if name == "g++-16" else name)
