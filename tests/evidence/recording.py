"""What the tests here share: a project in a folder, tools, and devirt's records."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any, ClassVar

HERE = Path(__file__).resolve().parent
TOOLS = Path(os.environ.get("DEVIRT_TOOLS", Path.home() / ".cache/devirt-tools")) / "bin"
JDK_17 = next(Path("/usr/lib/jvm").glob("java-17-openjdk-*"), Path("no-jdk-17")) / "bin"


class Recording(unittest.TestCase):
    binary: ClassVar[Path]

    def setUp(self) -> None:
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory())) / "my project"
        self.root.mkdir()
        self.messages = ""

    def add(self, *sources: str) -> None:
        for source in sources:
            shutil.copy2(HERE / source, self.root)

    def run_tool(self, *command: str | Path) -> str:
        done = subprocess.run(command, cwd=self.root, text=True, capture_output=True, check=False)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.messages = done.stderr
        return done.stdout

    def records(self, *arguments: str | Path) -> list[dict[str, Any]]:
        output = self.run_tool(self.binary, *arguments, "--world", "closed", "--format", "jsonl")
        return [json.loads(line) for line in output.splitlines()]

    def line_of(self, name: str, text: str) -> int:
        return next(
            number for number, line in enumerate((self.root / name).read_text().splitlines(), 1) if text in line
        )


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--devirt", type=Path, default=Path("target/release/devirt"))
    arguments, rest = parser.parse_known_args()
    Recording.binary = arguments.devirt.resolve()
    unittest.main(argv=[sys.argv[0], *rest])
