"""Times clangd, javac and jdtls on the same project and the same keystrokes."""

import time
from dataclasses import replace
from pathlib import Path
from xml.sax.saxutils import quoteattr

import corpus as corpora
from client import Client
from edits import Plan
from measuring import cpu_so_far, measure, median, megabytes, show, spread

JDTLS = corpora.CACHE / "jdtls"
ECLIPSE_PROJECT = """<projectDescription><name>corpus</name>
<buildSpec><buildCommand><name>org.eclipse.jdt.core.javabuilder</name></buildCommand></buildSpec>
<natures><nature>org.eclipse.jdt.core.javanature</nature></natures></projectDescription>"""


def time_clangd(corpus: corpora.Corpus, root: Path, plan: Plan, scratch: Path) -> tuple[float, float]:
    """Gives the CPU time of indexing and the median time of a keystroke. It needs the build, so it works upstream."""
    corpora.install(["clangd-19", *corpora.CLANG_PACKAGES])
    corpus.configure(corpus.upstream, scratch / "build")
    moved = [replace(each, path=corpus.upstream / each.path.relative_to(root)) for each in plan.bodies]
    plan = replace(plan, bodies=moved)
    command = ["clangd-19", f"--compile-commands-dir={scratch / 'build'}", "--background-index-priority=normal"]
    with Client(command, corpus.upstream, None) as client:
        client.open(plan.typical.path)
        client.wait_for(
            lambda message: message.get("method") == "$/progress" and message["params"]["value"]["kind"] == "end"
        )
        return time_peer("clangd", client, plan)


def time_jdtls(corpus: corpora.Corpus, root: Path, plan: Plan, scratch: Path) -> tuple[float, float]:
    if not JDTLS.exists():
        corpora.run("micromamba", "create", "--yes", "--prefix", JDTLS, "--channel", "conda-forge", "jdtls=1.57")
    entries = [("src", root.name), ("con", "org.eclipse.jdt.launching.JRE_CONTAINER"), ("output", "classes")]
    entries += [("lib", jar) for jar in corpus.classpath]
    listed = "".join(f"<classpathentry kind={quoteattr(kind)} path={quoteattr(path)}/>" for kind, path in entries)
    (root.parent / ".classpath").write_text(f"<classpath>{listed}</classpath>")
    (root.parent / ".project").write_text(ECLIPSE_PROJECT)
    command: list[str | Path] = [
        JDTLS / "bin/python",
        JDTLS / "libexec/jdtls/bin/jdtls",
        "--java-executable",
        JDTLS / "bin/java",
    ]
    command += ["-data", scratch / "jdtls-data", "-configuration", scratch / "jdtls-configuration"]
    offline = {"maven": {"enabled": False}, "gradle": {"enabled": False}}
    settings = {"java": {"import": offline, "inlayHints": {"parameterNames": {"enabled": "all"}}}}
    with Client(command, root.parent, {"settings": settings}) as client:
        client.wait_for(
            lambda message: message.get("method") == "language/status" and message["params"]["type"] == "ServiceReady"
        )
        client.open(plan.typical.path)
        client.hints(plan.typical.path)
        show("jdtls: start to first hints", f"{client.arrived - client.started:.1f} s")
        return time_peer("jdtls", client, plan)


def time_peer(name: str, client: Client, plan: Plan) -> tuple[float, float]:
    indexing = cpu_once_idle(client)
    show(f"{name}: indexing", f"{indexing:.1f} s CPU, {megabytes(client.process.pid, 'VmHWM'):.0f} MB")
    keystrokes = []
    for typing in plan.bodies:
        if typing.path not in client.lines:
            client.open(typing.path)
        client.hints(typing.path)
        keystrokes += typing.keystrokes(client, typing.path)
    show(f"{name}: keystroke to hints", spread(keystrokes))
    return indexing, median(keystrokes).clock


def cpu_once_idle(client: Client) -> float:
    before = -1.0
    while (now := cpu_so_far(client.process.pid)) - before > 0.05:
        before = now
        time.sleep(1)
        # A server whose output nobody reads would only seem idle.
        client.catch_up()
    return now


def time_javac(corpus: corpora.Corpus, root: Path, sources: list[Path], scratch: Path) -> float:
    (scratch / "sources").write_text("".join(f'"{path}"\n' for path in sources))
    options = ["-proc:none", "-nowarn", "-encoding", "utf-8", "-classpath", ":".join([str(root), *corpus.classpath])]
    if corpus.jdk_module:
        options += ["--patch-module", f"{corpus.jdk_module}={root}"]
    usage = measure(["javac", *options, "-d", scratch / "classes", f"@{scratch / 'sources'}"])
    show("javac", usage)
    return usage.cpu
