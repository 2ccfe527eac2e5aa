#!/usr/bin/env python3
"""Records programs with one costly call in each way that people do, and looks for that call at the top."""

import random
import subprocess
from pathlib import Path

from recording import JDK_17, TOOLS, Recording, main


class Sampling(Recording):
    def assert_hottest(self, profile: str, name: str, call: str, least_share: float) -> None:
        first = self.records("hot", "--profile", profile)[0]
        self.assertEqual((first["line"], first["remedy_kind"]), (self.line_of(name, call), "guard"), first)
        self.assertGreater(first["share"], least_share)

    def assert_survives_damage(self, name: str) -> None:
        original, generator = (self.root / name).read_bytes(), random.Random(1)
        for attempt in range(40):
            damaged = bytearray(original[: generator.randrange(200, len(original))] if attempt % 4 == 0 else original)
            for _ in range(generator.randint(1, 30)):
                # The headers and the tables are at the ends.
                at = generator.choice(
                    [generator.randrange(200), -generator.randrange(200), generator.randrange(len(damaged))]
                )
                damaged[at] = generator.choice([0, 255, generator.randrange(256)])
            (self.root / name).write_bytes(damaged)
            command: list[str | Path] = [self.binary, "hot", "--profile", name]
            done = subprocess.run(command, cwd=self.root, capture_output=True, timeout=120, check=False)
            self.assertIn(done.returncode, (0, 2), done.stderr)
            self.assertNotIn(b"devirt failed", done.stderr)


class Perf(Sampling):
    def record(self, build: list[str], *options: str) -> None:
        self.add("../speed/small/dominant.cpp")
        self.run_tool(*build, "-O2", "dominant.cpp", "-o", "program")
        self.run_tool("perf", "record", "--no-buildid-cache", "-F", "1000", "-o", "perf.data", *options, "./program")

    def assert_found(self, profile: str) -> None:
        self.assert_hottest(profile, "dominant.cpp", "shape->area()", 0.1)

    def test_copied_stacks_and_their_text(self) -> None:
        self.record(["g++", "-g"], "--call-graph", "dwarf,2048")
        self.assert_found("perf.data")
        self.assertEqual(self.messages, "")
        for fields in [[], ["-F", "+srcline"]]:
            (self.root / "script").write_text(self.run_tool("perf", "script", *fields))
            self.assert_found("script")
            self.assertEqual("no lines" in self.messages, not fields)
        self.assert_survives_damage("perf.data")

    def test_the_first_walk_of_the_tour(self) -> None:
        self.add("../../samples/mixer/mixer.cpp")
        build = ["g++", "-O2", "-g", "mixer.cpp", "-o", "mixer"]
        self.run_tool(*build)
        options = ["--no-buildid-cache", "-o", "perf.data", "--call-graph", "dwarf,2048"]
        before = self.run_tool("perf", "record", *options, "./mixer")
        self.assert_hottest("perf.data", "mixer.cpp", "voice->sample(time)", 0.1)
        self.run_tool(self.binary, "fix", "--select", "hot-call", "--unsafe-fixes", "--profile", "perf.data")
        tour = (Path(__file__).resolve().parents[2] / "docs/tour.md").read_text()
        self.assertIn(tour.split("```cpp\n")[2].split("```")[0], (self.root / "mixer.cpp").read_text())
        self.run_tool(*build)
        self.assertEqual(self.run_tool("./mixer"), before)

    def test_frame_pointers_which_lose_the_caller(self) -> None:
        self.record(["clang++-19", "-g", "-no-pie"], "-g")
        self.assert_found("perf.data")

    def test_what_is_lacking_is_named_with_the_command(self) -> None:
        for build, options, lack in [
            (["g++", "-g"], [], "no stacks"),
            (["g++"], ["--call-graph", "dwarf,2048"], "no lines"),
        ]:
            self.record(build, *options)
            self.assert_found("perf.data")
            self.assertRegex(self.messages, f"{lack}.*perf record --call-graph")
        self.record(["g++", "-s"], "-g")
        self.assertIsNone(self.records("hot", "--profile", "perf.data")[0]["share"])
        self.assertRegex(self.messages, "no symbol.*perf record --call-graph")

    def test_another_build_is_not_taken_for_the_one_that_ran(self) -> None:
        self.record(["g++", "-g"], "-g")
        self.run_tool("g++", "-g", "-O1", "dominant.cpp", "-o", "program")
        self.assertIsNone(self.records("hot", "--profile", "perf.data")[0]["share"])
        self.assertIn("another build", self.messages)
        self.assertNotIn("no symbol", self.messages)


class FlightRecorder(Sampling):
    def record(self, jdk: Path) -> None:
        self.add("../speed/small/Shared.java", "../speed/Repeat.java")
        self.run_tool(jdk / "javac", "-d", "classes", "Shared.java", "Repeat.java")
        options = ["-Xbatch", "-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints"]
        options += ["-XX:StartFlightRecording:filename=run.jfr,jdk.ExecutionSample#period=1ms"]
        options += ["-XX:+LogCompilation", "-XX:LogFile=hotspot.log"]
        self.run_tool(jdk / "java", *options, "-cp", "classes", "Repeat", "30", "Shared")
        self.assert_hottest("run.jfr", "Shared.java", "shape.area()", 0.05)
        self.assertEqual(self.messages, "")
        joined = self.records("hot", "--profile", "run.jfr", "--profile", "hotspot.log")[0]
        self.assertEqual((joined["observed"]["inlined"], joined["remedy_kind"]), (False, "guard"))
        self.assertIsNone(self.records("hot", "--profile", "hotspot.log")[0]["share"])

    def test_17(self) -> None:
        self.record(JDK_17)
        self.assert_survives_damage("run.jfr")

    def test_25(self) -> None:
        self.record(TOOLS)


if __name__ == "__main__":
    main()
