"""Times `devirt lsp` on one project."""

import time
from functools import partial
from pathlib import Path

from client import Client, Json, about
from edits import Plan, Typing
from measuring import Wait, cpu_so_far, median, megabytes, show, spread

#: Just past the pause after which the server starts on the whole project, so that each key interrupts it.
HESITATION = 0.22
SWITCHED_FILES = 1000


def time_server(client: Client, plan: Plan, sources: list[Path], floor: float, edits: int) -> float:
    """Gives the median time of a keystroke. It rewrites some of the sources."""
    pid, typical = client.process.pid, plan.typical
    client.open(typical.path)
    client.hints(typical.path)
    first = client.arrived - client.started
    show("start to first hints", f"{first:.3f} s, {first / floor:.2f} times the floor, {cpu_so_far(pid):.2f} s CPU")
    show("keystroke before the first findings", spread(typical.keystrokes(client, typical.path, HESITATION)))
    client.settle()
    show("start to first findings", f"{cpu_so_far(pid):.2f} s CPU, {megabytes(pid, 'VmHWM'):.0f} MB at the peak")

    openings, keystrokes, repeats = [], {}, []
    for typing in plan.bodies:
        if typing.path not in client.lines:
            openings.append(client.timed(partial(client.open, typing.path), partial(client.hints, typing.path)))
        client.settle()
        keystrokes[typing.path] = typing.keystrokes(client, typing.path)
        client.hints(typing.path)
        client.settle()
        repeats += [client.timed(partial(client.hints, typing.path)) for _ in range(20)]
    if openings:
        show("opening a file to its hints", spread(openings))
    all_keystrokes = [wait for waits in keystrokes.values() for wait in waits]
    show("keystroke to the whole file's hints", spread(all_keystrokes))
    for path, waits in keystrokes.items():
        show(f"  {path.name}, {len(client.hints(path))} hints", spread(waits))
    show("the same hints again", spread(repeats))
    show("the same, hesitating after each", spread(typical.keystrokes(client, typical.path, HESITATION)))
    show("the same, outside any body", spread(Typing(typical.path, 0, " " * 10).keystrokes(client, typical.path)))
    show("keystroke to findings", spread([time_findings(client, typical) for _ in range(5)]))
    for what, header in (("class", plan.declaration), ("macro", plan.macro)):
        if header:
            if header.path not in client.lines:
                client.open(header.path)
            client.settle()
            show(f"editing a {what} in {header.path.name}", spread(header.keystrokes(client, typical.path)))
            show("from there to findings", spread([client.timed(client.settle)]))
    client.settle()
    time_requests(client, plan)
    time_branch_switch(client, sources, typical.path)
    measure_memory(client, typical, edits)
    time.sleep(1)
    before = cpu_so_far(pid)
    time.sleep(3)
    show("idle for 3 s", f"{cpu_so_far(pid) - before:.2f} s CPU")
    show("peak memory", f"{megabytes(pid, 'VmHWM'):.0f} MB")
    return median(all_keystrokes).clock


def time_findings(client: Client, typing: Typing) -> Wait:
    """Without the pause that the server would wait for."""
    return client.timed(partial(client.replace, typing.path, typing.line, 0, 0, " "), client.settle)


def time_requests(client: Client, plan: Plan) -> None:
    places: list[Json] = []
    for path in {typing.path for typing in plan.bodies}:
        for hint in client.hints(path)[:20]:
            line, end = hint["position"]["line"], hint["position"]["character"]
            places.append(at(path, {"line": line, "character": max(client.lines[path][line].rfind("(", 0, end), 0)}))
    lens_request = partial(client.request, "textDocument/codeLens", about(plan.declaration.path))
    show(f"the first lenses of {plan.declaration.path.name}", spread([client.timed(lens_request)]))
    lenses = lens_request()
    places += [at(plan.declaration.path, lens["range"]["start"]) for lens in lenses[:20]]
    files = [about(path) for path in client.lines]
    for method, cases in (("hover", places), ("codeAction", places), ("implementation", places), ("codeLens", files)):
        if cases:
            show(
                method,
                spread([client.timed(partial(client.request, f"textDocument/{method}", each)) for each in cases]),
            )
    if commands := [lens["command"] for lens in lenses[:20]]:
        show(
            "a lens's places",
            spread([client.timed(partial(client.request, "workspace/executeCommand", each)) for each in commands]),
        )
    fixes = [
        {**at(path, {"line": 0, "character": 0}), "context": {"diagnostics": [], "only": ["source.fixAll"]}}
        for path in client.lines
    ]
    show("fix all", spread([client.timed(partial(client.request, "textDocument/codeAction", each)) for each in fixes]))
    kept, closings = plan.typical.path, []
    for path in sorted(set(client.lines) - {kept}):
        closings.append(client.timed(partial(client.close, path), partial(client.hints, kept)))
    show("closing a file to another's hints", spread(closings))


def at(path: Path, position: Json) -> Json:
    return {
        **about(path),
        "position": position,
        "range": {"start": position, "end": position},
        "context": {"diagnostics": []},
    }


def time_branch_switch(client: Client, sources: list[Path], watched: Path) -> None:
    """The server is told at once, which spares only the 0.1 s that its own watcher waits for quiet."""
    client.settle()
    added = watched.with_stem("Added")
    added.write_text("class Added {};\n")
    show("a new file on disk", time_disk_change(client, [added], watched))
    rules = watched.with_name(".gitignore")
    rules.unlink(missing_ok=True)
    rules.write_text("*.unheard-of\n")
    show("a new .gitignore on disk", time_disk_change(client, [rules], watched))
    changed = sources[:: max(len(sources) // SWITCHED_FILES, 1)][:SWITCHED_FILES]
    for number, path in enumerate(changed):
        text = path.read_bytes()
        # The file is a hard link into the corpus.
        path.unlink()
        path.write_bytes(text + b"\nclass Switched%d {};\n" % number)
    show(f"branch switch of {len(changed)} files", time_disk_change(client, changed, watched))


def time_disk_change(client: Client, changed: list[Path], watched: Path) -> str:
    changes = {"changes": [{"uri": path.as_uri(), "type": 2} for path in changed]}
    hints = client.timed(
        partial(client.notify, "workspace/didChangeWatchedFiles", changes), partial(client.hints, watched)
    )
    findings = client.timed(client.settle)
    return f"{hints.clock:.3f} s ({hints.cpu:.3f} s CPU) to hints, {findings.clock:.3f} s ({findings.cpu:.3f}) more to findings"


def measure_memory(client: Client, typing: Typing, edits: int) -> None:
    """Each round types a name that has never been seen. The first tenth of the edits warms up."""
    done, sizes = 0, []
    for goal in (edits // 10, edits):
        while done < goal:
            done += len(
                Typing(typing.path, typing.line, f" int fresh{done} = 0;{typing.text}").keystrokes(client, typing.path)
            )
            client.settle()
        sizes.append(f"{megabytes(client.process.pid, 'VmRSS'):.0f} MB after {done}")
    show("memory over many edits", ", ".join(sizes))
