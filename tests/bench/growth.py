"""Generated projects that grow in one way each, to show that time and memory keep in step with the size."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import shapes
from client import Client
from edits import Typing, call_typing
from measuring import measure, median, show, spread

VISITOR_OVERLOADS = 300


@dataclass(frozen=True)
class Syntax:
    suffix: str
    root: str
    subclass: str
    #: Takes an array, which flow cannot see through.
    user: str
    call: str
    include: str


CPP = Syntax(
    suffix="cpp",
    root="struct {name} {{ virtual int run() {{ return 0; }} }};\n",
    subclass="struct {name} : {base} {{ int run() override {{ return 1; }} }} one{name};\n",
    user="int use{name}({base}** all) {{\n{calls}  return 0;\n}}\n",
    call="  all[0]->run();\n",
    include='#include "Root.h"\n',
)
JAVA = Syntax(
    suffix="java",
    root="class {name} {{ int run() {{ return 0; }} }}\n",
    subclass="class {name} extends {base} {{ static Object one = new {name}(); int run() {{ return 1; }} }}\n",
    user="class Use{name} {{ void use({base}[] all) {{\n{calls}}} }}\n",
    call="  all[0].run();\n",
    include="",
)


def family(syntax: Syntax, number: int) -> str:
    base = f"Base{number}"
    calls = syntax.user.format(name=number, base=base, calls=syntax.call)
    return syntax.root.format(name=base) + syntax.subclass.format(name=f"Leaf{number}", base=base) + calls


def depth(syntax: Syntax, size: int) -> list[str]:
    return [
        "".join(
            syntax.subclass.format(name=f"Level{at}", base=f"Level{at - 1}" if at else "Root") for at in range(size)
        )
    ]


def calls(syntax: Syntax, size: int) -> list[str]:
    return ["".join(syntax.user.format(name=at, base="Root", calls=syntax.call * 10) for at in range(size // 10))]


#: The usual size, and the texts of the files. The first one is typed in.
SHAPES: dict[str, tuple[int, Callable[[Syntax, int], list[str]]]] = {
    "files": (2000, lambda syntax, size: [family(syntax, at).replace("run", f"run{at}") for at in range(size)]),
    "subclasses": (
        1000,
        lambda syntax, size: [syntax.subclass.format(name=f"Leaf{at}", base="Root") for at in range(size)],
    ),
    "depth": (30, depth),
    "calls in a file": (1000, calls),
    "methods of one name": (1000, lambda syntax, size: [family(syntax, at) for at in range(size)]),
}


def time_growth(devirt: Path) -> None:
    for syntax in (CPP, JAVA):
        print(f"growth, {syntax.suffix}")
        for name, (usual, generate) in SHAPES.items():
            small, large = (time_project(devirt, syntax, generate(syntax, size)) for size in (usual, 10 * usual))
            figures = (
                f"{one:.{digits}f} → {ten:.{digits}f} {unit}"
                for one, ten, (digits, unit) in zip(small, large, UNITS, strict=True)
            )
            show(f"{name}: {usual} → {10 * usual}", ", ".join(figures))
    print("growth, shapes")
    for shape, usual in shapes.CHECKED.items():
        time_shape(shape, usual, [devirt, "check"])
    time_shape(shapes.chain_of_dead_methods, 50, [devirt, "fix", "--unsafe-fixes", "--diff"])
    for shape in (shapes.cpp_visitor, shapes.java_visitor):
        time_visitor(devirt, shape)


def time_shape(shape: Callable[[int], shapes.Files], usual: int, command: list[str | Path]) -> None:
    seconds = []
    for size in (usual, 10 * usual):
        with project(shape(size)) as root:
            seconds.append(measure([*command, root], runs=5).cpu)
    small, large = seconds
    show(f"{shape.__name__}: {usual} → {10 * usual}", f"{small:.3f} → {large:.3f} s CPU, {large / small:.0f} times")


def time_visitor(devirt: Path, shape: Callable[[int], shapes.Files]) -> None:
    files = shape(VISITOR_OVERLOADS)
    with project(files) as root, Client([devirt, "lsp"], root, None) as client:
        typing = call_typing([root / name for name in files])
        client.open(typing.path)
        client.settle()
        client.hints(typing.path)
        show(f"{shape.__name__}: a keystroke at {VISITOR_OVERLOADS}", spread(typing.keystrokes(client, typing.path)))


@contextmanager
def project(files: shapes.Files) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        for name, text in {"devirt.toml": 'world = "closed"\n', **files}.items():
            Path(scratch, name).parent.mkdir(exist_ok=True)
            Path(scratch, name).write_text(text)
        yield Path(scratch)


UNITS = ((3, "s CPU for check"), (3, "s for sites"), (0, "MB"), (2, "ms CPU a keystroke"))


def time_project(devirt: Path, syntax: Syntax, texts: list[str]) -> tuple[float, ...]:
    texts[0] = syntax.user.format(name="Typed", base="Root", calls=syntax.call) + texts[0]
    files = {f"File{number}.{syntax.suffix}": syntax.include + text for number, text in enumerate(texts)}
    files["Root.h" if syntax is CPP else "Root.java"] = syntax.root.format(name="Root")
    with project(files) as root:
        check, sites = (measure([devirt, command, root, "--format", "jsonl"], runs=3) for command in ("check", "sites"))
        typing = Typing(root / f"File0.{syntax.suffix}", 1 + syntax.include.count("\n"), syntax.call.rstrip())
        with Client([devirt, "lsp"], root, None) as client:
            client.open(typing.path)
            client.hints(typing.path)
            client.settle()
            keystroke = median(typing.keystrokes(client, typing.path)).cpu
        return check.cpu, sites.cpu, check.megabytes, 1000 * keystroke
