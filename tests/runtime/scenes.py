"""Small programs, each with one way to override, derive, construct, hand out and call a class: see `ways/`."""

import random
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

WAYS = Path(__file__).resolve().parent / "ways"
PARTS = ("override", "derive", "construct", "hand_out", "call", "rely")
LINE_MARKS = {"cpp": "@", "java": "@@"}


@dataclass
class Scene:
    # Of its folder, and of its namespace or package.
    name: str
    # Its ways, but for the plain ones.
    title: str
    file: str
    text: str


class Ways:
    def __init__(self, language: str) -> None:
        self.line_mark = LINE_MARKS[language]
        self.table = tomllib.loads((WAYS / f"{language}.toml").read_text())

    def each_alone(self) -> Iterator[dict[str, str]]:
        """Among plain ways, so that no other doubt covers for a missing one."""
        yield {}
        for part in PARTS:
            yield from ({part: way} for way in self.table[part] if way != "plain")

    def mixed(self, seed: int) -> dict[str, str]:
        chance = random.Random(seed)
        parts = sorted(chance.sample(PARTS, chance.randint(2, 4)), key=PARTS.index)
        return {part: chance.choice(list(self.table[part])[1:]) for part in parts}

    def scene(self, name: str, choice: dict[str, str]) -> Scene:
        ways = {part: self.table[part][choice.get(part, "plain")] for part in PARTS}
        macros, _, members = ways["override"].rpartition("---\n")
        declarations = [macros, ways["derive"].replace("MEMBERS", members)]
        if " make() " not in ways["derive"]:
            declarations.append(ways["construct"])
        statements = []
        for part in ("hand_out", "call", "rely"):
            before, _, after = ways[part].partition("---")
            declarations.append(before)
            statements.append(f"{{ {after.strip()} }}")
        text = self.table["scene"].replace("DECLARATIONS", "\n".join(each.strip() for each in declarations if each))
        text = text.replace("STATEMENTS", "\n  ".join(statements)).replace("PACKAGE", name)
        lines = (line.replace(self.line_mark, str(number)) for number, line in enumerate(text.splitlines(True), 1))
        title = " ".join(f"{part}={way}" for part, way in choice.items()) or "plain"
        return Scene(name, title, self.table["file"], "".join(lines))
