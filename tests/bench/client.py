"""A language client for timing any server. A request's time ends with its response's last byte."""

import json
import os
import signal
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from measuring import Command, Wait, cpu_of_threads

Json = Any

CONTENT_MODIFIED = -32801


class Client:
    """One that cannot refresh its hints is given only final ones."""

    def __init__(self, command: Command, root: Path, options: Json, refreshes: bool = False) -> None:
        self.started = time.perf_counter()
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, process_group=0)
        self.lines: dict[Path, list[str]] = {}
        self.last_number = 0
        self.arrived = 0.0
        self.request(
            "initialize",
            {
                "processId": os.getpid(),
                "rootUri": root.as_uri(),
                "capabilities": {
                    "window": {"workDoneProgress": True},
                    "workspace": {"inlayHint": {"refreshSupport": refreshes}, "codeLens": {"refreshSupport": True}},
                    "textDocument": {"inlayHint": {}},
                },
                "initializationOptions": options,
            },
        )
        self.notify("initialized", {})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def send(self, message: Json) -> None:
        assert self.process.stdin
        content = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(content), content))
        self.process.stdin.flush()

    def wait_for(self, is_wanted: Callable[[Json], bool]) -> Json:
        assert self.process.stdout
        while True:
            length = 0
            while header := self.process.stdout.readline().strip():
                length = int(header.split(b":")[1]) if header.startswith(b"Content-Length") else length
            if not length:
                raise SystemExit(f"{self.process.args!r} has died")
            content = self.process.stdout.read(length)
            self.arrived = time.perf_counter()
            message = json.loads(content)
            if "method" in message and "id" in message:
                self.send({"id": message["id"], "result": None})
            if is_wanted(message):
                return message

    def notify(self, method: str, params: Json) -> None:
        self.send({"method": method, "params": params})

    def request(self, method: str, params: Json) -> Json:
        number = self.last_number = self.last_number + 1
        self.send({"id": number, "method": method, "params": params})
        response = self.wait_for(lambda message: "method" not in message and message["id"] == number)
        if "error" not in response:
            return response.get("result")
        if response["error"]["code"] == CONTENT_MODIFIED:
            return self.request(method, params)
        raise SystemExit(f"{method}: {response['error']}")

    def timed(self, *steps: Callable[[], object]) -> Wait:
        """The last step must be a request."""
        cpu, start = cpu_of_threads(self.process.pid), time.perf_counter()
        for step in steps:
            step()
        return Wait(self.arrived - start, max(cpu_of_threads(self.process.pid) - cpu, 0))

    def open(self, path: Path) -> None:
        text = path.read_text(errors="replace")
        self.lines[path] = text.split("\n")
        language = "java" if path.suffix == ".java" else "cpp"
        self.notify(
            "textDocument/didOpen",
            {"textDocument": {"uri": path.as_uri(), "languageId": language, "version": 0, "text": text}},
        )

    def close(self, path: Path) -> None:
        del self.lines[path]
        self.notify("textDocument/didClose", about(path))

    def replace(self, path: Path, line: int, start: int, end: int, text: str) -> None:
        """Within one line, so that the numbers of the others hold."""
        self.last_number += 1
        span = {"start": {"line": line, "character": start}, "end": {"line": line, "character": end}}
        document = {"uri": path.as_uri(), "version": self.last_number}
        self.notify(
            "textDocument/didChange", {"textDocument": document, "contentChanges": [{"range": span, "text": text}]}
        )

    def hints(self, path: Path) -> list[Json]:
        whole = {"start": {"line": 0, "character": 0}, "end": {"line": len(self.lines[path]) - 1, "character": 0}}
        return self.request("textDocument/inlayHint", {**about(path), "range": whole}) or []

    def catch_up(self) -> None:
        """Reads all that the server has written, up to its refusal of a request that costs it nothing."""
        self.send({"id": "unknown", "method": "unknown"})
        self.wait_for(lambda message: message.get("id") == "unknown")

    def settle(self) -> None:
        self.request("devirt/sync", None)


def about(path: Path) -> Json:
    return {"textDocument": {"uri": path.as_uri()}}
