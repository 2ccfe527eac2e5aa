#!/usr/bin/env python3
"""Measures devirt and its peers side by side, on Linux. README.md explains the figures."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "accuracy"))

import corpus as corpora
import peers
from building import time_building
from client import Client
from edits import plan_for, sources_in
from growth import time_growth
from libraries import time_includes
from measuring import Command, measure, show

from server import time_server

REPOSITORY = Path(__file__).resolve().parents[2]
PARTS_OF_A_PROJECT = ["check", "commands", "server", "peers"]
PARTS = [*PARTS_OF_A_PROJECT, "growth", "libraries"]


def main() -> None:
    known = corpora.load(corpora.HERE / "corpora.toml")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", default=["leveldb", "guava"], help=f"folders, or of {', '.join(known)}")
    parser.add_argument("--parts", nargs="+", choices=[*PARTS, "building"], default=PARTS)
    parser.add_argument("--devirt", type=Path, help="in place of a release build")
    parser.add_argument("--floor", type=Path, help="in place of a release build of the example `floor`")
    parser.add_argument("--runs", type=int, default=5, help="of each short command; the best counts")
    parser.add_argument("--edits", type=int, default=10_000, help="over which memory is watched")
    parser.add_argument("--type-in", nargs="+", default=[], help="names of files, in place of the five chosen by size")
    parser.add_argument("--refresh", action="store_true", help="as an editor that can refresh its hints")
    options = parser.parse_args()
    if not (options.devirt and options.floor):
        corpora.run("cargo", "build", "--release", "--bin", "devirt", "--example", "floor", cwd=REPOSITORY)
    release = REPOSITORY / os.environ.get("CARGO_TARGET_DIR", "target") / "release"
    options.devirt = (options.devirt or release / "devirt").resolve()
    options.floor = (options.floor or release / "examples/floor").resolve()

    corpora.install(["time"])
    corpora.CACHE.mkdir(parents=True, exist_ok=True)
    for name in options.corpora if set(options.parts) & set(PARTS_OF_A_PROJECT) else []:
        with tempfile.TemporaryDirectory(dir=corpora.CACHE) as scratch:
            root = Path(scratch) / "project/src"
            if name in known:
                shutil.copytree(known[name].root, root, symlinks=True, copy_function=os.link)
            else:
                shutil.copytree(name, root, symlinks=True)
            (root / "devirt.toml").touch()
            time_project(name, known.get(name), root, Path(scratch), options)
    if "growth" in options.parts:
        time_growth(options.devirt)
    if "libraries" in options.parts:
        time_includes(options.devirt, known["boost"], options.runs)
    if "building" in options.parts:
        time_building(REPOSITORY)


def time_project(
    name: str, corpus: corpora.Corpus | None, root: Path, scratch: Path, options: argparse.Namespace
) -> None:
    sources, classpath = sources_in(root), corpus.classpath if corpus else []
    lines = sum(path.read_bytes().count(b"\n") for path in sources)
    print(f"{name}: {len(sources):,} files, {lines:,} lines")

    def devirt(*arguments: str | Path) -> Command:
        return [
            options.devirt,
            *arguments,
            "--world",
            "closed",
            *(["--classpath", ":".join(classpath)] if classpath else []),
        ]

    floor = measure([options.floor], options.runs, "".join(f"{path}\n" for path in sources))
    show("the floor: tree-sitter alone", floor)
    check = keystroke = None
    if "check" in options.parts:
        check = measure(devirt("check", root), options.runs)
        show("check", f"{check}, {check.cpu / floor.cpu:.2f} times the floor")
    if not set(options.parts) & {"commands", "server", "peers"}:
        return
    plan = plan_for(sources, options.type_in)
    if "commands" in options.parts:
        listed = subprocess.run(
            devirt("sites", plan.typical.path, "--format", "jsonl"), capture_output=True, check=True
        )
        line = json.loads(listed.stdout.splitlines()[0])["line"]
        for what, command in {
            "check --format sarif": devirt("check", root, "--format", "sarif"),
            "sites --format jsonl": devirt("sites", root, "--format", "jsonl"),
            "explain": devirt("explain", f"{plan.typical.path}:{line}"),
            "fix --diff": devirt("fix", root, "--diff"),
            "hot": devirt("hot", root),
            "report": devirt("report", root, "--output", scratch / "report.html"),
        }.items():
            show(what, measure(command, options.runs))
    figures: dict[str, tuple[float, float | None]] = {}
    if "peers" in options.parts and corpus and corpus.scored:
        if corpus.language == "cpp":
            figures = {"clangd": peers.time_clangd(corpus, root, plan, scratch)}
        else:
            figures = {"javac": (peers.time_javac(corpus, root, sources, scratch), None)}
            figures |= {} if corpus.jdk_module else {"jdtls": peers.time_jdtls(corpus, root, plan, scratch)}
    # Last, since it rewrites sources.
    if "server" in options.parts:
        settings = {"world": "closed", "classpath": classpath}
        with Client([options.devirt, "lsp"], root, settings, options.refresh) as client:
            keystroke = time_server(client, plan, sources, floor.cpu, options.edits)
    for peer, (indexing, latency) in figures.items():
        if check:
            show(f"{peer} against check", f"{indexing / check.cpu:.0f} times the CPU")
        if keystroke and latency:
            show(f"{peer} against a keystroke", f"{latency / keystroke:.0f} times as long")


if __name__ == "__main__":
    main()
