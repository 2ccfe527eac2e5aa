#!/usr/bin/env python3
"""Applies every fix, in a closed world, to real applications. Each must still build, and pass the tests that it did.

ZNC loads its features as plugins, and OpenNLP's tests use mocks. What passes untouched is kept beside the sources.
"""

import argparse
import filecmp
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from claims import run
from judges import QUICK_JVM

sys.path.append(str(Path(__file__).resolve().parents[1] / "accuracy"))
from corpus import CACHE, install, unpack_debian_source  # noqa: E402

JARS = Path("/usr/share/java")
JAR_NAMES = ["junit-jupiter*", "junit-platform*", "opentest4j*", "apiguardian*", "picocli", "univocity-parsers"]
JAR_NAMES += ["open-test-reporting*", "mockito-core", "byte-buddy*", "objenesis", "osgi.core", "commons-io"]
SECONDS_TO_START = 120


@dataclass
class Application:
    source: str
    folder: str
    packages: list[str]
    # Builds the tree in a scratch folder, and names the tests that pass.
    passing: Callable[[Path, Path, int], set[str]]


def passed_in(report: Path) -> set[str]:
    cases = ElementTree.parse(report).iter("testcase")
    passed = (case for case in cases if all(case.find(tag) is None for tag in ("failure", "error", "skipped")))
    return {f"{case.get('classname')}.{case.get('name')}" for case in passed}


def znc_passing(tree: Path, scratch: Path, jobs: int) -> set[str]:
    build, google = scratch / "build", "/usr/src/googletest"
    options = [f"-DWANT_{name}=OFF" for name in ("PERL", "PYTHON", "TCL", "CYRUS", "ICU", "I18N", "OPENSSL", "ZLIB")]
    options += [f"-DGTEST_ROOT={google}/googletest", f"-DGMOCK_ROOT={google}/googlemock", "-DCMAKE_BUILD_TYPE=None"]
    run("cmake", "-S", tree, "-B", build, f"-DCMAKE_INSTALL_PREFIX={scratch}/installed", *options)
    run("cmake", "--build", build, "--parallel", str(jobs), "--target", "all", "unittest_bin")
    run("cmake", "--install", build)
    run(build / "test/unittest_bin", f"--gtest_output=xml:{scratch}/report.xml", cwd=scratch, allowed=(0, 1))
    return passed_in(scratch / "report.xml") | znc_plugins(scratch)


def znc_plugins(scratch: Path) -> set[str]:
    """Starts the program, and has it load each plugin and ask it for help."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    data = scratch / "data"
    (data / "configs").mkdir(parents=True)
    (data / "configs/znc.conf").write_text(
        f"Version = 1.8.2\n<Listener one>\nPort = {port}\nHost = 127.0.0.1\nIPv4 = true\nIPv6 = false\n</Listener>\n"
        "<User user>\nPass = plain#word\nAdmin = true\nNick = nick\n<Network none>\n</Network>\n</User>\n"
    )
    # It makes root wait, to advise against that.
    command: list[str | Path] = [scratch / "installed/bin/znc", "--foreground", "--allow-root", "--datadir", data]
    with subprocess.Popen(command, env={"HOME": str(scratch)}, stdout=subprocess.DEVNULL) as server:
        try:
            with connect(port) as connection, connection.makefile("rw", errors="replace") as stream:

                def ask(*lines: str) -> str:
                    print(*lines, "PING :done", sep="\n", file=stream, flush=True)
                    return "".join(iter(lambda: re.sub(r".* PONG .*\n", "", stream.readline()), ""))

                ask("PASS user/none:word", "NICK nick", "USER user 0 * :user")
                passed = set()
                # That one would run what it is sent.
                for name in sorted({path.stem for path in scratch.glob("installed/lib*/znc/*.so")} - {"shell"}):
                    if "Loaded module" in ask(f"PRIVMSG *status :LoadMod {name}"):
                        passed.add(f"{name} loads")
                        passed.add(f"{name} helps in {len(ask(f'PRIVMSG *{name} :help').splitlines())} lines")
                        ask(f"PRIVMSG *status :UnloadMod {name}")
                return passed
        finally:
            server.kill()


def connect(port: int) -> socket.socket:
    for _ in range(SECONDS_TO_START):
        try:
            return socket.create_connection(("127.0.0.1", port), timeout=SECONDS_TO_START)
        except ConnectionRefusedError:
            time.sleep(1)
    raise SystemExit("the program does not listen")


def libraries() -> list[str]:
    return sorted({str(jar.resolve()) for name in JAR_NAMES for jar in JARS.glob(f"{name}.jar")})


def opennlp_passing(tree: Path, scratch: Path, _jobs: int) -> set[str]:
    classes = scratch / "classes"
    jars = libraries()
    sources = [*tree.glob("src/main/java/**/*.java"), *tree.glob("src/test/java/**/*.java")]
    (scratch / "sources").write_text("\n".join(map(str, sources)))
    javac = ["javac", *(f"-J{each}" for each in QUICK_JVM), "-nowarn", "-proc:none", "-encoding", "UTF-8"]
    run(*javac, "-cp", ":".join(jars), "-d", classes, f"@{scratch}/sources")
    for resources in tree.glob("src/*/resources"):
        shutil.copytree(resources, classes, dirs_exist_ok=True)
    # The tests that its own build leaves out need corpora or downloads.
    run(
        *["java", *QUICK_JVM, "-Dfile.encoding=UTF-8", "-cp", ":".join([str(classes), *jars])],
        *["org.junit.platform.console.ConsoleLauncher", "--scan-classpath", str(classes), "--details=none"],
        *["--include-classname", ".*Test", "--exclude-package", "opennlp.tools.eval"],
        *["--reports-dir", str(scratch)],
        cwd=tree,
        allowed=(0, 1),
    )
    return passed_in(scratch / "TEST-junit-jupiter.xml")


APPLICATIONS = {
    "znc": Application("znc", ".", ["cmake", "make", "g++", "googletest"], znc_passing),
    "opennlp": Application(
        "apache-opennlp",
        "opennlp-tools",
        ["junit5", "libmockito-java", "libosgi-core-java", "libcommons-io-java"],
        opennlp_passing,
    ),
}


def passing(application: Application, jobs: int, devirt: Path | None) -> set[str]:
    upstream = CACHE / application.source / "upstream"
    if not upstream.exists():
        unpack_debian_source(application.source, upstream)
    work = (CACHE / application.source / "work").resolve()
    with tempfile.TemporaryDirectory() as scratch:
        tree = shutil.copytree(upstream, Path(scratch, "tree"), symlinks=True)
        if devirt:
            class_path = ["--classpath", ":".join(libraries())] if any(tree.rglob("*.java")) else []
            rules = ["--select", "default,final-class,final-method"]
            summary = run(devirt, "fix", tree, "--unsafe-fixes", "--world", "closed", *rules, *class_path)
            print(summary, end="", flush=True)
            if not summary.startswith("Fixed"):
                raise SystemExit(1)
        shutil.copytree(tree, work / "tree", copy_function=copy_if_changed, dirs_exist_ok=True)
    for output in ("classes", "installed", "data"):
        shutil.rmtree(work / output, ignore_errors=True)
    for report in work.glob("*.xml"):
        report.unlink()
    return application.passing(work / "tree" / application.folder, work, jobs)


def copy_if_changed(source: str, target: str) -> None:
    """So that only what a fix touched is compiled again."""
    if not os.path.exists(target) or not filecmp.cmp(source, target, shallow=False):
        shutil.copy(source, target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(APPLICATIONS), help=" or ".join(APPLICATIONS))
    parser.add_argument("--devirt", type=Path, default=Path("target/release/devirt"))
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--untouched", action="store_true", help="only find out what passes without a fix")
    arguments = parser.parse_args()
    holds = True
    for name in arguments.names:
        application = APPLICATIONS[name]
        install(application.packages)
        record = CACHE / application.source / "passing.json"
        if arguments.untouched or not record.exists():
            record.write_text(json.dumps(sorted(passing(application, arguments.jobs, None)), indent=0))
        before = set(json.loads(record.read_text()))
        lost = set() if arguments.untouched else before - passing(application, arguments.jobs, arguments.devirt)
        print(f"{name}: of {len(before)} tests that passed, {len(lost)} fail", *sorted(lost), sep="\n  ", flush=True)
        holds &= bool(before) and not lost
    raise SystemExit(not holds)


if __name__ == "__main__":
    main()
