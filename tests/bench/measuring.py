"""Times processes, and prints one figure a line."""

import contextlib
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

Command = Sequence[str | Path]


@dataclass(frozen=True, order=True)
class Usage:
    cpu: float
    clock: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.cpu:.3f} s CPU, {self.clock:.3f} s on the clock, {self.megabytes:.0f} MB"


class Wait(NamedTuple):
    """Seconds until a server's answer, and those that all its threads worked meanwhile."""

    clock: float
    cpu: float


def measure(command: Command, runs: int = 1, given: str = "") -> Usage:
    """The run with the least CPU time. One that takes ten seconds is not repeated."""
    usages = [measure_once(command, given)]
    while len(usages) < runs and usages[0].cpu < 10:
        usages.append(measure_once(command, given))
    return min(usages)


def measure_once(command: Command, given: str) -> Usage:
    """A child of Python would count Python's memory as its own, so GNU time stands between."""
    with tempfile.TemporaryFile("w+") as source, tempfile.TemporaryFile("w+") as errors:
        source.write(given)
        source.seek(0)
        start = time.perf_counter()
        process = subprocess.Popen(
            ["time", "--format=%M", *command], stdin=source, stdout=subprocess.DEVNULL, stderr=errors
        )
        _, status, usage = os.wait4(process.pid, 0)
        clock, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        errors.seek(0)
        messages = errors.read()
    has_findings = process.returncode == 1 and "check" in command
    if process.returncode and not has_findings:
        raise SystemExit(f"{messages[-2000:]}\n{command[:3]} exited with {process.returncode}")
    return Usage(usage.ru_utime + usage.ru_stime, clock, int(messages.split()[-1]) / 1024)


def cpu_so_far(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def megabytes(pid: int, field: str) -> float:
    """`VmRSS` for now, `VmHWM` for the peak."""
    return int(Path(f"/proc/{pid}/status").read_text().partition(f"{field}:")[2].split()[0]) / 1024


def cpu_of_threads(pid: int) -> float:
    """To the nanosecond, but without the threads that have ended."""
    total = 0
    for thread in os.listdir(f"/proc/{pid}/task"):
        with contextlib.suppress(OSError), open(f"/proc/{pid}/task/{thread}/schedstat") as counters:
            total += int(counters.read().split()[0])
    return total / 1e9


def median(waits: list[Wait]) -> Wait:
    return Wait(*map(statistics.median, zip(*waits, strict=True)))


def spread(waits: list[Wait]) -> str:
    def of(seconds: list[float]) -> str:
        ordered = sorted(1000 * each for each in seconds)
        return f"{statistics.median(ordered):.2f} / {ordered[len(ordered) * 95 // 100]:.2f} / {ordered[-1]:.1f} ms"

    return f"{of([wait.clock for wait in waits])}, CPU {of([wait.cpu for wait in waits])}, of {len(waits)}"


def show(what: str, figure: object) -> None:
    print(f"  {what:<40} {figure}", flush=True)
