#!/usr/bin/env python3
"""Makes the Git repository from which pre-commit installs a release with no Rust.

pre-commit always installs the repository of a hook itself. So this one holds only the hooks, and a package that
depends on the release's wheel for each platform, by its URL and its digest.
"""

import argparse
import hashlib
import json
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# The system and the processor in a wheel's tag, and what Python calls them.
SYSTEMS = {"linux": "linux", "macosx": "darwin", "win": "win32"}
PROCESSORS = {"x86_64": "x86_64", "aarch64": "aarch64", "arm64": "arm64", "amd64": "AMD64"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheels", type=Path, help="the folder that has the wheels")
    parser.add_argument("url", help="where that folder is published")
    parser.add_argument("repository", type=Path, help="the folder to make")
    arguments = parser.parse_args()
    print(make_repository(sorted(arguments.wheels.glob("*.whl")), arguments.url, arguments.repository))


def make_repository(wheels: list[Path], url: str, folder: Path) -> str:
    """Gives the tag of its one commit."""
    [version] = {wheel.name.split("-")[1] for wheel in wheels}
    folder.mkdir()
    shutil.copy(ROOT / ".pre-commit-hooks.yaml", folder)
    (folder / "pyproject.toml").write_text(
        '[build-system]\nrequires = ["setuptools>=61"]\nbuild-backend = "setuptools.build_meta"\n\n'
        f'[project]\nname = "devirt-hook"\nversion = "{version}"\n'
        f"dependencies = {json.dumps([requirement(wheel, url) for wheel in wheels], indent=2)}\n"
    )
    tag = f"hook-v{version}"
    git = ["git", "-c", "user.name=devirt", "-c", "user.email=devirt@example.invalid"]
    for command in (["init", "--quiet"], ["add", "."], ["commit", "--quiet", f"--message=Release {tag}"], ["tag", tag]):
        subprocess.run([*git, *command], cwd=folder, check=True)
    return tag


def requirement(wheel: Path, url: str) -> str:
    platform = wheel.stem.split("-")[-1]
    [system] = (name for part, name in SYSTEMS.items() if part in platform)
    [processor] = (name for part, name in PROCESSORS.items() if platform.endswith(part))
    digest = hashlib.sha256(wheel.read_bytes()).hexdigest()
    marker = f"sys_platform == '{system}' and platform_machine == '{processor}'"
    return f"devirt @ {url}/{wheel.name}#sha256={digest} ; {marker}"


if __name__ == "__main__":
    main()
