"""Holds devirt's complete target lists against the targets that a run was seen to reach."""

import json
import subprocess
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

Record = dict[str, Any]
COMPLETE_VERDICTS = ("direct", "monomorphic", "polymorphic")


def run(*command: str | Path, cwd: Path | None = None, allowed: tuple[int, ...] = (0,), feed: str = "") -> str:
    done = subprocess.run(command, cwd=cwd, input=feed, text=True, errors="replace", capture_output=True, check=False)
    if done.returncode not in allowed:
        raise SystemExit(f"{(done.stderr or done.stdout)[-4000:]}\n{command[0]} exited with {done.returncode}")
    return done.stdout


def records(devirt: Path, command: str, root: Path, *options: str) -> list[Record]:
    output = run(devirt, command, root, "--format", "jsonl", "--world", "closed", *options, allowed=(0, 1))
    return [json.loads(line) for line in output.splitlines()]


def is_claim(site: Record) -> bool:
    """Whether its list of targets is both complete and closed."""
    return bool(site["verdict"] in COMPLETE_VERDICTS and site["closed"])


class Observed(Protocol):
    """A body that a call reached."""

    def is_target(self, target: Record) -> bool: ...


@dataclass
class Tally:
    confirmed: Counter[str] = field(default_factory=Counter)
    refuted: list[str] = field(default_factory=list)

    def hold(self, sites: list[Record], observed: Observed) -> None:
        """One of `sites` made the call. It is refuted only if each has a complete list that lacks the target."""
        if not sites or any(site["verdict"] not in COMPLETE_VERDICTS for site in sites):
            return
        for site in sites:
            if any(map(observed.is_target, site["targets"])):
                self.confirmed[site["proof"]] += 1
                return
        site = sites[0]
        self.refuted.append(
            f"{site['path']}:{site['line']}: {site['name']} reached {observed}, against {site['proof']}"
        )

    def report(self, title: str) -> bool:
        by_proof = ", ".join(f"{count} by {proof}" for proof, count in sorted(self.confirmed.items()))
        print(f"{title}: {self.confirmed.total()} targets in complete lists ({by_proof}), {len(self.refuted)} missing")
        print(*(f"  {line}\n" for line in self.refuted), sep="", end="")
        return not self.refuted and self.confirmed["flow"] > 0
