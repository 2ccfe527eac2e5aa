#!/usr/bin/env python3
"""Runs a real project's own tests, and checks each call's real targets against devirt's complete lists."""

import argparse
import json
import os
import re
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from claims import Record, Tally, records, run

HERE = Path(__file__).resolve().parent
JARS = ("junit4", "hamcrest", "easymock", "objenesis", "byte-buddy", "commons-lang3", "asm", "asm-tree")
PACKAGES = (
    "junit4",
    "libeasymock-java",
    "libcommons-lang3-java",
    "libasm-java",
    "clang-19",
    "llvm-19",
    "cmake",
    "make",
)


def upstream(corpus: str) -> Path:
    return Path(run(sys.executable, HERE.parent / "accuracy/accuracy.py", "path", corpus).strip()).parent / "upstream"


def plain_name(name: str) -> list[str]:
    """The class and the method of `a::(anonymous namespace)::B<int>::f(int) const`."""
    name = name.replace("(anonymous namespace)::", "")
    while (shorter := re.sub(r"<[^<>]*>|\([^()]*\)", "", name)) != name:
        name = shorter
    return [part.split()[0] for part in name.split("::")[-2:] if part.split()]


@dataclass
class CppBody:
    name: str

    def is_target(self, target: Record) -> bool:
        return plain_name(target["name"]) == plain_name(self.name)


def trace_leveldb(root: Path, build: Path) -> list[tuple[Record, Record]]:
    """Each call's place with its callee. Clang gives a member call the line and column of its name."""
    hook, trace = build / "trace_calls.o", build / "calls.txt"
    run("clang++-19", "-O2", "-fno-threadsafe-statics", "-c", HERE / "trace_calls.cpp", "-o", hook)
    flags = "-g -O0 -fno-pie -finstrument-functions-after-inlining -w"
    run("cmake", "-S", root, "-B", build, "-DCMAKE_CXX_COMPILER=clang++-19", "-DCMAKE_C_COMPILER=clang-19", "-DCMAKE_CXX_STANDARD=17",
        "-DLEVELDB_BUILD_BENCHMARKS=OFF", "-DBUILD_SHARED_LIBS=OFF", f"-DCMAKE_CXX_FLAGS={flags}",
        f"-DCMAKE_EXE_LINKER_FLAGS=-no-pie {hook}")  # fmt: skip
    os.environ["CALL_TRACE"] = str(trace)
    run("cmake", "--build", build, "--parallel", str(os.cpu_count()))
    calls = []
    for program in sorted(build.glob("*_test*")):
        if program.is_file() and os.access(program, os.X_OK):
            trace.write_text("")
            # What a test has called by the time it is stopped still counts.
            run("timeout", "60", program, cwd=build, allowed=(0, 1, 124))
            symbols = run("llvm-symbolizer-19", "--output-style=JSON", "--no-inlines", "--obj", program,
                          feed="\n".join(trace.read_text().split()))  # fmt: skip
            places = [json.loads(line)["Symbol"][0] for line in symbols.splitlines()]
            calls += list(zip(places[::2], places[1::2], strict=True))
    return calls


def check_leveldb(devirt: Path, scratch: Path) -> Tally:
    root = upstream("leveldb")
    sites: dict[tuple[str, int, int], list[Record]] = defaultdict(list)
    for site in records(devirt, "sites", root):
        sites[str(root / site["path"]), site["line"], site["column"]].append(site)
    calls = {
        (os.path.normpath(site["FileName"]), site["Line"], site["Column"], callee["FunctionName"])
        for site, callee in trace_leveldb(root, scratch)
    }
    tally = Tally()
    for path, line, column, callee in sorted(calls):
        # Conversions and temporaries are called at the same place.
        named = [site for site in sites[path, line, column] if [site["name"]] == plain_name(callee)[-1:]]
        tally.hold(named, CppBody(callee))
    return tally


@dataclass
class JavaBody:
    binary_name: str

    def is_target(self, target: Record) -> bool:
        """A class without a name is known by its file."""
        if re.search(r"\$\d|\$\$Lambda", self.binary_name):
            return str(target["path"]).endswith(self.binary_name.split("$")[0].replace(".", "/") + ".java")
        return bool(target["name"].rpartition(".")[0] == self.binary_name.replace("$", "."))


def check_commons_collections(devirt: Path, scratch: Path) -> Tally:
    root, classes, trace = upstream("commons-collections"), scratch / "classes", scratch / "calls.txt"
    jars = ":".join(f"/usr/share/java/{jar}.jar" for jar in JARS)
    run(
        "javac",
        "-g",
        "-nowarn",
        "--release",
        "9",
        "-encoding",
        "ISO-8859-1",
        "-cp",
        jars,
        "-d",
        classes,
        *root.glob("src/*/java/**/*.java"),
    )
    run("javac", "-cp", jars, "-d", scratch, HERE / "TraceCalls.java")
    run("java", "-cp", f"{scratch}:{jars}", "TraceCalls", classes)
    tests = [path.relative_to(classes).with_suffix("") for path in sorted(classes.glob("**/*Test.class"))]
    names = [".".join(test.parts) for test in tests if not re.search(r"^Abstract|^BulkTest|\$", test.name)]
    run("java", f"-Dcall.trace={trace}", "-cp", f"{classes}:{scratch}:{root}/src/test/resources:{jars}",
        "org.junit.runner.JUnitCore", *names, cwd=root, allowed=(0, 1))  # fmt: skip
    sites: dict[tuple[str, int, str], list[Record]] = defaultdict(list)
    for site in records(devirt, "sites", root, "--classpath", jars):
        sites[site["path"].partition("/java/")[2], site["line"], site["name"]].append(site)
    tally = Tally()
    for path, line, name, declarer in map(str.split, trace.read_text().splitlines()):
        tally.hold(sites[path, int(line), name], JavaBody(declarer))
    return tally


def main() -> None:
    checks = {"leveldb": check_leveldb, "commons-collections": check_commons_collections}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", choices=checks)
    parser.add_argument("--devirt", type=Path, default=Path("target/release/devirt"))
    arguments = parser.parse_args()
    run("apt-get", "update")
    run("apt-get", "install", "-y", *PACKAGES)
    scratch = upstream(arguments.project).parent / "traced"
    scratch.mkdir(exist_ok=True)
    raise SystemExit(not checks[arguments.project](arguments.devirt, scratch).report(arguments.project))


if __name__ == "__main__":
    main()
