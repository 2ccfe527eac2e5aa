"""Compiles many scenes at once, and runs them. A scene's outcome is what it prints, or why it does not build."""

import re
import subprocess
from pathlib import Path

from claims import run
from scenes import WAYS, Scene

ERROR = "does not build: "
QUICK_JVM = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
JAVA_DRIVER = """
public class Driver {
  public static void main(String[] names) throws Exception {
    for (String name : names) {
      System.out.println("scene " + name);
      try {
        Class.forName(name + ".Main").getMethod("main", String[].class).invoke(null, (Object) new String[0]);
      } catch (java.lang.reflect.InvocationTargetException failure) {
        System.out.println("crashes: " + failure.getCause());
      }
    }
  }
}
"""


def outcomes(language: str, folder: Path, scenes: list[Scene]) -> dict[str, str]:
    """The scenes that a compiler complains of are set aside, until the others build."""
    failed: dict[str, str] = {}
    while rest := [scene for scene in scenes if scene.name not in failed]:
        command = cpp_build(folder, rest) if language == "cpp" else java_build(folder, rest)
        built = subprocess.run(command, cwd=folder, text=True, capture_output=True, check=False)
        if built.returncode == 0:
            return failed | (cpp_run(folder, rest) if language == "cpp" else java_run(folder, rest))
        errors = re.findall(r"(?m)^(scene\d+)/\S+ +(?:error|required from here|note: in expansion)(.*)", built.stderr)
        if not errors:
            raise SystemExit(built.stderr[-4000:])
        failed |= {name: ERROR + message.strip(": ") for name, message in reversed(errors)}
    return failed


def cpp_build(folder: Path, scenes: list[Scene]) -> list[str]:
    lines = ["#include <standard.h>", "#include <outside.h>"]
    for scene in scenes:
        lines += [f"namespace {scene.name} {{", f'#include "{scene.name}/{scene.file}"', "}"]
    calls = "\n".join(f'if (!std::strcmp(arguments[1], "{each.name}")) return {each.name}::main();' for each in scenes)
    (folder / "driver.cpp").write_text("\n".join([*lines, f"int main(int, char** arguments) {{ {calls} }}\n"]))
    return [
        "g++",
        "-std=gnu++20",
        "-Wall",
        "-Wno-unused",
        "-Werror",
        "-fno-diagnostics-show-caret",
        f"-I{WAYS}",
        "driver.cpp",
        "-o",
        "driver",
    ]


def cpp_run(folder: Path, scenes: list[Scene]) -> dict[str, str]:
    def outcome(name: str) -> str:
        done = subprocess.run([folder / "driver", name], text=True, capture_output=True, check=False)
        return done.stdout + (f"crashes: {done.returncode}\n" if done.returncode else "")

    return {scene.name: outcome(scene.name) for scene in scenes}


def java_library(folder: Path) -> Path:
    if not (folder / "library").exists():
        run("javac", "-d", folder / "library", WAYS / "Outside.java")
    return folder / "library"


def java_build(folder: Path, scenes: list[Scene]) -> list[str]:
    (folder / "Driver.java").write_text(JAVA_DRIVER)
    options = [*(f"-J{each}" for each in QUICK_JVM), "-nowarn", "-cp", str(java_library(folder)), "-d", "classes"]
    return ["javac", *options, "Driver.java", *(f"{scene.name}/{scene.file}" for scene in scenes)]


def java_run(folder: Path, scenes: list[Scene]) -> dict[str, str]:
    output = run("java", *QUICK_JVM, "-cp", "classes:library", "Driver", *(each.name for each in scenes), cwd=folder)
    _, *parts = re.split(r"(?m)^scene (\w+)\n", output)
    return dict(zip(parts[::2], parts[1::2], strict=True))
