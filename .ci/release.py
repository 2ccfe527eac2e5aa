#!/usr/bin/env python3
"""Builds the wheel and the archive for this machine, and tries them and the hook outside the checkout, with no Rust.

It needs the packages in .ci/release-requirements.txt.
"""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

import hook

ROOT = Path(__file__).resolve().parent.parent
IS_WINDOWS = sys.platform == "win32"
PROGRAM = "devirt.exe" if IS_WINDOWS else "devirt"
COMPLETIONS = {"bash": "devirt.bash", "zsh": "_devirt", "fish": "devirt.fish", "powershell": "_devirt.ps1"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--profile", default="release", help="cargo's")
    parser.add_argument("--output", type=Path, default=ROOT / "target/dist", help="the folder to write to")
    arguments = parser.parse_args()
    output = arguments.output.resolve()
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        wheel = build_wheel(arguments.profile, scratch / "wheel")
        binary = install(wheel, scratch / "environment")
        check_findings(binary, ROOT / "samples", scratch / "samples")
        archive = pack(binary, scratch)
        shutil.unpack_archive(archive, scratch / "unpacked")
        [unpacked] = (scratch / "unpacked").iterdir()
        check_findings(unpacked / PROGRAM, unpacked / "samples", scratch / "packed samples")
        check_hook(wheel, scratch)
        for product in (wheel, archive):
            digest = hashlib.sha256(product.read_bytes()).hexdigest()
            (output / f"{product.name}.sha256").write_bytes(f"{digest}  {product.name}\n".encode())
            print(shutil.copy(product, output))


def output_of(*command: str | Path, cwd: Path | None = None) -> bytes:
    return subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, check=True).stdout


def build_wheel(profile: str, folder: Path) -> Path:
    output_of("maturin", "build", "--profile", profile, "--out", folder, cwd=ROOT)
    [wheel] = folder.iterdir()
    return wheel


def install(wheel: Path, folder: Path) -> Path:
    venv.create(folder, with_pip=True)
    programs = folder / ("Scripts" if IS_WINDOWS else "bin")
    output_of(programs / "python", "-m", "pip", "install", "--no-index", "--disable-pip-version-check", wheel)
    return programs / PROGRAM


def pack(binary: Path, scratch: Path) -> Path:
    """The name has no version, so that the GitHub action can tell it from the platform alone."""
    name = "devirt-" + output_of("rustc", "--print", "host-tuple").decode().strip()
    folder = scratch / name
    for part in ("docs", "samples"):
        shutil.copytree(ROOT / part, folder / part)
    for part in ("README.md", "CHANGELOG.md", "LICENSE"):
        shutil.copy(ROOT / part, folder)
    shutil.copy(binary, folder / PROGRAM)
    (folder / "completions").mkdir()
    for shell, script in COMPLETIONS.items():
        (folder / "completions" / script).write_bytes(output_of(folder / PROGRAM, "completions", shell))
    return Path(shutil.make_archive(str(folder), "zip" if IS_WINDOWS else "gztar", scratch, name))


def check_findings(program: Path, samples: Path, copy: Path) -> None:
    shutil.copytree(samples / "shapes", copy)
    findings = output_of(program, "check", cwd=copy)
    for expected in (b"`Circle` has no subclass", b"`Pencil` has no subclass"):
        if expected not in findings:
            raise SystemExit(f"{program} does not report: {expected.decode()}")


def check_hook(wheel: Path, scratch: Path) -> None:
    hooks, project = scratch / "hooks", scratch / "project"
    tag = hook.make_repository([wheel], wheel.parent.as_uri(), hooks)
    shutil.copytree(ROOT / "samples/shapes", project)
    (project / ".pre-commit-config.yaml").write_text(
        f"repos: [{{repo: '{hooks.as_uri()}', rev: {tag}, hooks: [{{id: devirt-fix}}, {{id: devirt}}]}}]"
    )
    output_of("git", "init", "--quiet", cwd=project)
    output_of("git", "add", ".", cwd=project)
    environment = os.environ | {"PATH": path_without("cargo", "devirt"), "PRE_COMMIT_HOME": str(scratch / "pre-commit")}
    command = [sys.executable, "-m", "pre_commit", "run", "--all-files", "--verbose"]
    run = subprocess.run(command, cwd=project, env=environment, stdout=subprocess.PIPE, check=False)
    is_fixed = b"Circle final" in (project / "cpp/shapes.h").read_bytes()
    if not is_fixed or b"is never called" not in run.stdout:
        raise SystemExit(f"{run.stdout.decode(errors='replace')}\nthe hooks did not fix and check the sample")


def path_without(*programs: str) -> str:
    folders = (folder for folder in os.get_exec_path() if not any(shutil.which(name, path=folder) for name in programs))
    return os.pathsep.join(folders)


if __name__ == "__main__":
    main()
