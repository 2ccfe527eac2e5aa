#!/usr/bin/env python3
"""Holds each sentence of `explain`'s forecast against what GCC 12 and 16, Clang and HotSpot then do."""

import json
import re
from pathlib import Path

from recording import JDK_17, TOOLS, Recording, main

DIRECT, GUARDED, VIRTUAL = "direct", "guarded", "virtual"


class Forecasts(Recording):
    def forecast(self, name: str, marker: str) -> str:
        explained = self.records("explain", f"{name}:{self.line_of(name, f'// {marker}')}")
        return json.dumps([each for each in explained if "will do" in json.dumps(each)])


class Native(Forecasts):
    def name_compiler(self, compiler: str, source: str) -> None:
        command = {"directory": str(self.root), "file": source, "arguments": [compiler, "-O2", "-c", source]}
        (self.root / "compile_commands.json").write_text(json.dumps([command]))

    def outcomes(self, compiler: str | Path) -> dict[str, str]:
        assembly = self.run_tool(compiler, "-O2", "-S", "-o", "-", "forecasts.cpp")
        outcomes = {}
        for name, code in re.findall(r"(?ms)^(\w+):.*?\n(.*?)\.cfi_endproc", assembly):
            is_indirect, is_inlined = re.search(r"(call|jmp)q?\s+\*|\bbl?r\s+x", code), re.search(r"\b1\d0\d\b", code)
            outcomes[name] = (GUARDED if is_inlined else VIRTUAL) if is_indirect else DIRECT
        return outcomes

    def check(self, name: str, compiler: str | Path, expected: dict[str, tuple[str, str]]) -> None:
        self.add("programs/forecasts.cpp", "programs/forecasts.h")
        self.name_compiler(name, "forecasts.cpp")
        outcomes = self.outcomes(compiler)
        common = {"direct": ("direct already", DIRECT), "made": ("where it sees the object being made", DIRECT)}
        for marker, (sentence, outcome) in (common | expected).items():
            with self.subTest(marker):
                forecast = self.forecast("forecasts.h" if marker == "header" else "forecasts.cpp", marker)
                self.assertIn(sentence, forecast)
                self.assertNotIn("GCC" if "clang" in name else "Clang", forecast)
                self.assertEqual(outcomes[marker], outcome)
        self.assertIn("`final` on `One` makes it direct", self.forecast("forecasts.cpp", "one"))
        source = self.root / "forecasts.cpp"
        source.write_text(source.read_text().replace("struct One {", "struct One final {"))
        self.assertEqual(self.outcomes(compiler)["one"], DIRECT)

    def check_gcc(self, version: int, compiler: str | Path, two: tuple[str, str]) -> None:
        expected = {
            "one": (f"GCC {version} at `-O2` guards for `One::get`", GUARDED),
            "two": two,
            "four": ("sees 4 bodies from this file, too many to guess", VIRTUAL),
            "unseen": ("sees no body from this file", VIRTUAL),
            "anonymous": ("GCC makes it direct", DIRECT),
            "header": ("guards for `Late::get`, seen from `forecasts.cpp`", GUARDED),
        }
        self.check(f"g++-{version}", compiler, expected)

    def test_gcc_12(self) -> None:
        self.check_gcc(12, "g++-12", ("sees 2 bodies from this file, too many to guess", VIRTUAL))

    def test_gcc_16(self) -> None:
        self.check_gcc(16, TOOLS / "g++", ("guards for `Two::get` and `TwoB::get`", GUARDED))

    def test_clang(self) -> None:
        markers = ["one", "two", "four", "unseen", "anonymous", "header"]
        self.check("clang++-19", "clang++-19", dict.fromkeys(markers, ("Clang leaves it virtual at `-O2`", VIRTUAL)))

    def test_clang_needs_each_of_the_flags_that_are_named(self) -> None:
        self.add("programs/linked.cpp")
        self.name_compiler("clang++-19", "linked.cpp")
        flags = re.findall(r"makes it direct with `(.*?)`", self.forecast("linked.cpp", "single"))[0].split()
        for given, is_direct in [(flags, True), (flags[:-1], False)]:
            output = self.run_tool(
                "clang++-19", "-O2", "-fuse-ld=lld-19", "-Rpass=wholeprogramdevirt", *given, "linked.cpp"
            )
            self.assertEqual("single-impl" in output + self.messages, is_direct, given)


class HotSpot(Forecasts):
    def check(self, jdk: Path) -> None:
        self.add("programs/Forecasts.java")
        self.run_tool(jdk / "javac", "-d", "classes", "Forecasts.java")
        logging = ["-XX:+UnlockDiagnosticVMOptions", "-XX:+LogCompilation", "-XX:LogFile=hotspot.log"]
        self.run_tool(jdk / "java", "-Xbatch", *logging, "-cp", "classes", "Forecasts")
        sites = self.records("sites", "--profile", "hotspot.log")
        inlined = {site["line"]: site["observed"]["inlined"] for site in sites if "observed" in site}
        too_many = "3 receiver classes are more than the 2 that it guards"
        for marker, sentence, is_inlined in [
            ("base", "binds the call by the loaded hierarchy", True),
            ("alone", "only one class implements `Alone`", True),
            ("default", too_many, False),
            ("pair", "it guards on `PairA` and `PairB`", True),
            ("triple", too_many, False),
            ("skewed", "unless one has 90% of the calls", True),
        ]:
            with self.subTest(marker):
                self.assertIn(sentence, self.forecast("Forecasts.java", marker))
                self.assertEqual(inlined[self.line_of("Forecasts.java", f"// {marker}")], is_inlined)

    def test_17(self) -> None:
        self.check(JDK_17)

    def test_25(self) -> None:
        self.check(TOOLS)


if __name__ == "__main__":
    main()
