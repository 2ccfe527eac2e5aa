#!/usr/bin/env python3
"""Changes programs in ways that keep their meaning. Other names must change no claim, and a detour must add none."""

import argparse
import json
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from claims import COMPLETE_VERDICTS, Record, is_claim, run
from detours import with_detours
from renaming import Files, renamed

CASES = Path(__file__).resolve().parents[1] / "cases"
ADVICE = {"final-class": "final-class", "final-method": "never overridden", "needless-virtual": "never overridden"}
ADVICE |= {"unused-virtual": "unused-virtual"}
MAX_SHOWN = 10

Place = tuple[str, int]


@dataclass
class Claims:
    """By the paths that the files had at first."""

    sites: dict[Place, list[Record]]
    findings: Counter[tuple[Place, str]]

    @staticmethod
    def of(devirt: Path, files: Files, first_paths: dict[str, str]) -> "Claims":
        with tempfile.TemporaryDirectory() as scratch:
            write(Path(scratch), files)
            sites, findings = records(devirt, "sites", scratch), records(devirt, "check", scratch)

        def place(record: Record) -> Place:
            path: str = record["path"]
            return first_paths.get(path, path), record["line"]

        # An estimate breaks ties between targets by their names.
        findings = [each for each in findings if each["rule"] != "hot-call"]
        claims = Claims({}, Counter((place(each), each["rule"]) for each in findings))
        for site in sites:
            claims.sites.setdefault(place(site), []).append(site)
        return claims


def write(root: Path, files: Files) -> None:
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, "latin-1", newline="")


def records(devirt: Path, command: str, root: str) -> list[Record]:
    output = run(devirt, command, root, "--format", "jsonl", "--select", "all", allowed=(0, 1))
    return [json.loads(line) for line in output.splitlines()]


def summary(site: Record) -> str:
    if site["verdict"] not in COMPLETE_VERDICTS:
        return str(site["verdict"])
    return f"{site['verdict']} {site['target_count']} by {site['proof']}{'' if site['closed'] else ', a bet'}"


def changed_claims(before: Claims, after: Claims) -> Iterator[tuple[Place, str]]:
    for place in sorted(before.sites | after.sites):
        old, new = (sorted(map(summary, claims.sites.get(place, []))) for claims in (before, after))
        if old != new:
            yield place, f"{old} became {new}"
    yield from ((place, f"{rule} went") for place, rule in before.findings - after.findings)
    yield from ((place, f"{rule} came") for place, rule in after.findings - before.findings)


def added_claims(before: Claims, after: Claims) -> Iterator[tuple[Place, str]]:
    for place, sites in sorted(after.sites.items()):
        for site in filter(is_claim, sites):
            earlier = [each for each in before.sites.get(place, []) if each["name"] == site["name"]]
            if earlier and not any(is_claim(each) and each["target_count"] <= site["target_count"] for each in earlier):
                yield place, f"{site['name']}: {summary(earlier[0])} became {summary(site)}"
    advised = {(place, ADVICE.get(rule)) for place, rule in before.findings}
    for place, rule in after.findings:
        # A method that is no longer known to be unused is still never overridden.
        if rule in ADVICE and not {(place, ADVICE[rule]), (place, "unused-virtual")} & advised:
            yield place, f"{rule} came"


def cases_in(markdown: Path) -> Iterator[tuple[str, Files]]:
    for section in markdown.read_text("latin-1").split("\n## ")[1:]:
        blocks = re.findall(r"(?ms)^```\w+ (\S+)\n(.*?)^```", section)
        yield (
            f"{markdown.name}: {section.splitlines()[0]}",
            {path: re.sub(r" *//\?.*", "", text) for path, text in blocks},
        )


def programs(paths: list[Path]) -> Iterator[tuple[str, Files]]:
    for path in paths:
        if path.is_file():
            yield from cases_in(path)
            continue
        contents = {
            str(each.relative_to(path)): each.read_bytes() for each in sorted(path.rglob("*")) if each.is_file()
        }
        yield str(path), {name: data.decode("latin-1") for name, data in contents.items() if b"\0" not in data}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, help="projects and files of cases; by default all the cases")
    parser.add_argument("--devirt", type=Path, default=Path("target/release/devirt"))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a folder for the changed programs that fail")
    arguments = parser.parse_args()
    counts: Counter[str] = Counter()
    for title, files in programs(arguments.paths or sorted(CASES.rglob("*.md"))):
        before = Claims.of(arguments.devirt, files, {})
        counts["programs"] += 1
        counts["claims"] += sum(map(len, before.sites.values())) + before.findings.total()
        with_other_names, paths = renamed(files, arguments.seed)
        for change, changed, first_paths, compare in [
            ("renamed", with_other_names, {new: old for old, new in paths.items()}, changed_claims),
            ("detoured", with_detours(files, arguments.seed), {}, added_claims),
        ]:
            # Where no object is made at all, any list is right, and a mere doubt about one class shortens it.
            if changed == files or (change == "detoured" and "int main() {}" in "".join(files.values())):
                continue
            counts[change] += 1
            if faults := list(compare(before, Claims.of(arguments.devirt, changed, first_paths))):
                counts["fail"] += 1
                print(f"{title}, {change}: {len(faults)}")
                print(*(f"  {path}:{line}: {fault}" for (path, line), fault in faults[:MAX_SHOWN]), sep="\n")
                if arguments.keep:
                    write(arguments.keep / str(counts["fail"]), changed)
    print(", ".join(f"{counts[what]} {what}" for what in ("programs", "claims", "renamed", "detoured", "fail")))
    raise SystemExit(counts["fail"] > 0 or not counts["renamed"] or not counts["detoured"])


if __name__ == "__main__":
    main()
