#!/usr/bin/env python3
"""Builds the release archive for this machine, and checks that it works once unpacked outside the checkout."""

import argparse
import hashlib
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
IS_WINDOWS = sys.platform == "win32"
PROGRAM = "devirt.exe" if IS_WINDOWS else "devirt"
COMPLETIONS = {"bash": "devirt.bash", "zsh": "_devirt", "fish": "devirt.fish", "powershell": "_devirt.ps1"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--devirt", type=Path, help="pack this binary and build none")
    parser.add_argument("--output", type=Path, default=ROOT / "target/dist", help="the folder to write to")
    arguments = parser.parse_args()
    archive = pack(arguments.devirt or build(), arguments.output.resolve())
    check(archive)
    digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    Path(f"{archive}.sha256").write_bytes(f"{digest}  {archive.name}\n".encode())
    print(archive)


def output_of(*command: str | Path, cwd: Path | None = None) -> bytes:
    return subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, check=True).stdout


def build() -> Path:
    output_of("cargo", "build", "--release", "--locked", "--package", "devirt", "--target-dir", "target", cwd=ROOT)
    return ROOT / "target/release" / PROGRAM


def pack(binary: Path, output: Path) -> Path:
    """The name has no version, so that the GitHub action can tell it from the platform alone."""
    name = "devirt-" + output_of("rustc", "--print", "host-tuple").decode().strip()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, name)
        for part in ("docs", "samples"):
            shutil.copytree(ROOT / part, folder / part)
        for part in ("README.md", "LICENSE"):
            shutil.copy(ROOT / part, folder)
        shutil.copy(binary, folder / PROGRAM)
        (folder / "completions").mkdir()
        for shell, script in COMPLETIONS.items():
            (folder / "completions" / script).write_bytes(output_of(folder / PROGRAM, "completions", shell))
        return Path(shutil.make_archive(str(output / name), "zip" if IS_WINDOWS else "gztar", scratch, name))


def check(archive: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        shutil.unpack_archive(archive, scratch)
        [folder] = Path(scratch).iterdir()
        findings = output_of(folder / PROGRAM, "check", "samples/shapes", cwd=folder)
    for expected in (b"`Circle` has no subclass", b"`Pencil` has no subclass"):
        if expected not in findings:
            raise SystemExit(f"the binary in {archive} does not report: {expected.decode()}")


if __name__ == "__main__":
    main()
