"""What is typed where. The places follow from the sources by fixed rules, and every server gets the same."""

import re
import time
from collections import Counter
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from client import Client
from measuring import Wait

UNITS = (".cc", ".cpp", ".cxx", ".java")
HEADERS = (".h", ".hh", ".hpp", ".ipp")
SIZE_PERCENTILES = (50, 75, 90, 97, 99)
MAX_SAMPLED_FILES = 2000

CALL_STATEMENT = re.compile(r"[ \t]+[\w>().-]+(->|\.)\w+\([ -~]{0,40}\);")
VIRTUAL_DECLARATION = re.compile(r"[ \t]+virtual [ -~]*\)( const)?( = 0)?;")
JAVA_METHOD_END = re.compile(r"( {2}| {4}|\t)\}")
ONE_LINE_MACRO = re.compile(r"# *define +([A-Z]\w+)[ (][^/\\]*\S")


@dataclass(frozen=True)
class Typing:
    """Text that is typed at the end of a line."""

    path: Path
    line: int
    text: str

    def keystrokes(self, client: Client, watched: Path, pause: float = 0) -> list[Wait]:
        """The time from each key to all the hints of `watched`. The text is taken back at the end."""
        start, times = len(client.lines[self.path][self.line]), []
        for column, character in enumerate(self.text, start):
            time.sleep(pause)
            edit = partial(client.replace, self.path, self.line, column, column, character)
            times.append(client.timed(edit, partial(client.hints, watched)))
        client.replace(self.path, self.line, start, start + len(self.text), "")
        return times


@dataclass(frozen=True)
class Plan:
    #: In files from the median size to the 99th percentile, a call is typed again after itself.
    bodies: list[Typing]
    #: A method is added to the class that most files include or import.
    declaration: Typing
    #: The most used macro of one line grows.
    macro: Typing | None

    @property
    def typical(self) -> Typing:
        return self.bodies[len(self.bodies) // 2]


def sources_in(root: Path) -> list[Path]:
    return sorted(path for path in root.rglob("*") if path.suffix in UNITS + HEADERS and path.is_file())


def plan_for(sources: list[Path], named_files: list[str]) -> Plan:
    units = sorted((path for path in sources if path.suffix in UNITS), key=lambda path: path.stat().st_size)
    by_size = [units[len(units) * percentile // 100 :] + units[::-1] for percentile in SIZE_PERCENTILES]
    by_name = [[path for path in sources if path.name == name] for name in named_files]
    bodies = [call_typing(candidates) for candidates in by_name or by_size]

    sample = "\n".join(read(path) for path in sources[:: len(sources) // MAX_SAMPLED_FILES + 1])
    is_java = sources[len(sources) // 2].suffix == ".java"
    named = Counter(
        re.findall(r"(?m)^import [\w.]*\.(\w+);" if is_java else r'(?m)^#include ["<](?:.*/)?(\w+)\.h', sample)
    )
    headers = sorted(
        (path for path in sources if is_java or path.suffix in HEADERS), key=lambda path: -named[path.stem]
    )
    pattern, method = (
        (JAVA_METHOD_END, " void probe() {}") if is_java else (VIRTUAL_DECLARATION, " virtual void probe() {}")
    )
    path, line, _ = next(filter(None, (middle_line(path, pattern) for path in headers)))
    return Plan(bodies, Typing(path, line, method), None if is_java else macro_typing(headers[:500], sample))


def call_typing(candidates: list[Path]) -> Typing:
    """In the first that has a call on a line of its own."""
    path, line, found = next(filter(None, (middle_line(path, CALL_STATEMENT) for path in candidates)))
    return Typing(path, line, " " + found[0].strip())


def macro_typing(headers: list[Path], sample: str) -> Typing | None:
    """Those of gtest and gmock would be too easy: devirt has its own in their place."""
    uses = Counter(re.findall(r"\b[A-Z][A-Z_0-9]+\b", sample))
    own = [path for path in headers if not path.name.startswith(("gtest", "gmock"))]
    macros = [(uses[found[1]], path, line) for path in own for line, found in lines_like(path, ONE_LINE_MACRO)]
    if not macros:
        return None
    _, path, line = max(macros)
    return Typing(path, line, " [[maybe_unused]]")


def middle_line(path: Path, pattern: re.Pattern[str]) -> tuple[Path, int, re.Match[str]] | None:
    found = lines_like(path, pattern)
    return (path, *found[len(found) // 2]) if found else None


def lines_like(path: Path, pattern: re.Pattern[str]) -> list[tuple[int, re.Match[str]]]:
    return [(number, found) for number, line in enumerate(read(path).split("\n")) if (found := pattern.fullmatch(line))]


def read(path: Path) -> str:
    return path.read_text(errors="replace")
