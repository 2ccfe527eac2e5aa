#!/usr/bin/env python3
"""Records evidence with the real tools from programs whose shares are known. `install.sh` installs the tools."""

import json
import os
import random
import shutil
import subprocess
import time

from recording import HERE, JDK_17, TOOLS, Recording, main

PROGRAMS = HERE / "programs"


class Case(Recording):
    """The project is in `self.root`, and is built in a folder beside it, together with a plugin that it lacks."""

    sources: list[str] = []

    def setUp(self):
        super().setUp()
        self.build = self.root.parent / "build"
        self.build.mkdir()
        for name in self.sources:
            shutil.copy(PROGRAMS / name, self.root)

    def run_tool(self, *command):
        done = subprocess.run(command, cwd=self.build, text=True, capture_output=True, check=False)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout + done.stderr

    def devirt(self, command, *options):
        done = subprocess.run(
            [self.binary, command, *options], cwd=self.root, text=True, capture_output=True, check=False
        )
        self.assertIn(done.returncode, (0, 1), done.stderr)
        self.messages = done.stderr
        return done.stdout

    def records(self, command, *options):
        return [json.loads(line) for line in self.devirt(command, "--format", "jsonl", *options).splitlines()]

    def place(self, marker):
        for name in self.sources:
            for number, line in enumerate((self.root / name).read_text().splitlines(), 1):
                if line.endswith(f"// {marker}"):
                    return name, number
        raise LookupError(marker)

    def at(self, records, marker):
        return [record for record in records if (record["path"], record["line"]) == self.place(marker)]

    def shares(self, sites, marker):
        """For each call on the line, the percentage of each class."""
        observed = [site.get("observed", {"targets": []}) for site in self.at(sites, marker)]
        return [
            {each["class"]: round(100 * each["calls"] / seen["calls"]) for each in seen["targets"]} for seen in observed
        ]

    def survives_damage(self, path, *options):
        original, generator = path.read_bytes(), random.Random(1)
        for _ in range(60):
            damaged = bytearray(original)
            for _ in range(generator.randint(1, 30)):
                damaged[generator.randrange(len(damaged))] = generator.choice([0, 255, generator.randrange(256)])
            path.write_bytes(damaged)
            done = subprocess.run(
                [self.binary, "check", *options], cwd=self.root, capture_output=True, timeout=60, check=False
            )
            self.assertIn(done.returncode, (0, 1, 2))
            self.assertNotRegex(done.stderr, b"panicked|devirt failed")

    def edit(self, name, old, new):
        text = (self.root / name).read_text()
        self.assertIn(old, text)
        # The file must get a later date than the evidence, and the kernel's clock for dates is coarse.
        time.sleep(0.05)
        (self.root / name).write_text(text.replace(old, new))


class HotSpot17(Case):
    sources = ["Shares.java"]
    jdk = JDK_17

    def setUp(self):
        super().setUp()
        self.run_tool(self.jdk / "javac", "-d", ".", self.root / "Shares.java", PROGRAMS / "Plugin.java")
        self.log = self.build / "hotspot.log"
        logging = ["-XX:+UnlockDiagnosticVMOptions", "-XX:+LogCompilation", f"-XX:LogFile={self.log}"]
        self.run_tool(self.jdk / "java", "-Xbatch", *logging, "Plugin")
        self.options = ["--world", "closed", "--profile", self.log, "--classpath", self.build]

    def test_shares_are_at_the_right_calls(self):
        sites = self.records("sites", *self.options)
        self.assertEqual(self.shares(sites, "two"), [{"Circle": 95, "Square": 5}, {"Cube": 100}])
        self.assertEqual(self.shares(sites, "inner"), [{"Circle": 75, "Star": 25}])
        self.assertEqual(self.shares(sites, "lambda"), [{"Circle": 50, "Square": 50}])
        self.assertEqual(self.shares(sites, "supplied"), [{"λ": 100}])
        self.assertEqual(self.shares(sites, "hot"), [{"Hot": 100}])
        inherited, many = self.at(sites, "two")[1]["observed"], self.at(sites, "many")[0]["observed"]
        self.assertEqual((inherited["targets"][0]["name"], inherited["inlined"]), ("Shares.Square.area", True))
        self.assertEqual((many["spread"], many["inlined"]), ("megamorphic", False))
        self.assertNotIn("dropped", self.messages)

    def test_advice_is_ranked_by_the_calls_that_ran(self):
        text = self.devirt("check", "--world", "closed")
        self.assertLess(text.index("`Cold`"), text.index("`Hot`"))
        text = self.devirt("check", *self.options)
        self.assertLess(text.index("`Hot`"), text.index("`Cold`"))

    def test_an_unforeseen_class_withdraws_claims_and_advice(self):
        self.assertIn("`Plain`", self.devirt("check", "--world", "closed"))
        sites = self.records("sites", *self.options)
        self.assertEqual([self.at(sites, marker)[0]["verdict"] for marker in ("step", "other")], ["open", "open"])
        self.assertTrue(self.at(sites, "step")[0]["observed"]["targets"][0]["unexpected"])
        self.assertIn("the profile saw `Plugin.next`", self.messages)
        self.devirt("fix", "--select", "final-class", *self.options)
        fixed = (self.root / "Shares.java").read_text()
        self.assertIn("final class Hot", fixed)
        self.assertNotIn("final class Plain", fixed)

    def test_moved_lines_show_nothing_on_another_call(self):
        # Now `many` is where `two` was. The date does not give the edit away.
        self.edit(
            "Shares.java", "import java.util.function.IntSupplier;\n\n", "import java.util.function.IntSupplier;\n"
        )
        os.utime(self.root / "Shares.java", (0, 0))
        self.assertEqual([site for site in self.records("sites", *self.options) if "observed" in site], [])
        self.assertIn("no longer match", self.messages)

    def test_a_class_that_was_compiled_again_is_dropped(self):
        self.edit("Shares.java", "return one.area() + other.area();", "return 7 + other.area() + one.area();")
        self.run_tool(self.jdk / "javac", "-d", ".", self.root / "Shares.java", PROGRAMS / "Plugin.java")
        sites = self.records("sites", *self.options)
        self.assertEqual((self.shares(sites, "two"), self.shares(sites, "hot")), ([{}, {}], [{"Hot": 100}]))
        self.assertIn("class file has changed", self.messages)

    def test_class_files_are_found_in_the_project_or_asked_for(self):
        self.assertEqual(self.shares(self.records("sites", "--profile", self.log), "hot"), [{}])
        self.assertIn("--classpath", self.messages)
        shutil.copytree(self.build, self.root / "target/classes")
        self.assertEqual(self.shares(self.records("sites", "--profile", self.log), "hot"), [{"Hot": 100}])

    def test_a_damaged_class_file_does_no_harm(self):
        self.survives_damage(self.build / "Shares.class", *self.options)

    def test_a_log_that_is_cut_off_gives_what_it_has(self):
        text = self.log.read_text()
        self.log.write_text(text[: text.rindex("<task_done") + 5])
        self.assertEqual(self.shares(self.records("sites", *self.options), "hot"), [{"Hot": 100}])
        self.assertIn("is cut off", self.messages)

    def test_the_editor_shows_a_log_once_it_is_written(self):
        (self.root / "devirt.toml").write_text(f"profile = 'run.log'\nclasspath = ['{self.build}']")
        server = subprocess.Popen([self.binary, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.enterContext(server)
        document = {"uri": (self.root / "Shares.java").as_uri()}
        line = self.place("two")[1] - 1

        def send(message):
            body = json.dumps({"jsonrpc": "2.0", **message}).encode()
            server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            server.stdin.flush()

        def ask(method, params):
            send({"id": "asked", "method": method, "params": params})
            while True:
                length = int(server.stdout.readline().split(b":")[1])
                server.stdout.readline()
                if (message := json.loads(server.stdout.read(length))).get("id") == "asked":
                    return message.get("result") or []

        def await_hints(expected):
            whole_line = {"start": {"line": line, "character": 0}, "end": {"line": line + 1, "character": 0}}
            for _ in range(600):
                hints = ask("textDocument/inlayHint", {"textDocument": document, "range": whole_line})
                if (labels := ["".join(part["value"] for part in hint["label"]) for hint in hints]) == expected:
                    return
                time.sleep(0.05)
            self.assertEqual(labels, expected)

        ask("initialize", {"rootUri": self.root.as_uri(), "capabilities": {}})
        send({"method": "initialized", "params": {}})
        opened = {**document, "languageId": "java", "version": 1, "text": (self.root / "Shares.java").read_text()}
        send({"method": "textDocument/didOpen", "params": {"textDocument": opened}})
        await_hints(["runs Circle, Square or Star", "3 targets"])
        shutil.copy(self.log, self.root / "run.log")
        await_hints(["ran Circle 95%", "ran Cube 100%, inlined"])
        position = {"line": line, "character": opened["text"].splitlines()[line].index("area")}
        hover = ask("textDocument/hover", {"textDocument": document, "position": position})
        self.assertIn("HotSpot inlined it", hover["contents"]["value"])


class HotSpot25(HotSpot17):
    jdk = TOOLS


class Native(Case):
    sources = ["shares.cpp", "shares.h", "bodies.cpp"]

    def compile(self, compiler, *options):
        units = [
            "../my project/shares.cpp",
            "../my project/bodies.cpp",
            shutil.copy(PROGRAMS / "plugin.cpp", self.build),
        ]
        return self.run_tool(compiler, *options, "-I../my project", *units, "-o", "shares")


class Callgrind(Native):
    def record(self, build, *options):
        self.compile(*build)
        self.run_tool("valgrind", "--tool=callgrind", "--callgrind-out-file=profile", *options, "./shares")
        return self.records("sites", "--profile", self.build / "profile")

    def test_shares_are_at_the_right_calls(self):
        builds = [
            ("g++", "-g"),
            ("g++", "-g", "-O2", "-no-pie"),
            ("clang++-19", "-gdwarf-4", "-O2"),
            (TOOLS / "g++", "-gdwarf-4", "-O2"),
        ]
        for build in builds:
            with self.subTest(build):
                is_clang = "clang++-19" in build
                no_guesses = [] if is_clang else ["-fno-devirtualize-speculatively"]
                sites = self.record([*build, *no_guesses], "--dump-instr=yes")
                self.assertEqual(self.shares(sites, "two"), [{"Circle": 90, "Square": 10}, {"Square": 100}])
                self.assertEqual(self.shares(sites, "inner"), [{"Circle": 75, "Square": 25}])
                self.assertEqual(self.shares(sites, "drop"), [{"Circle": 100}])
                self.assertEqual(self.at(sites, "tick")[0]["observed"]["calls"], 1000)
                self.assertEqual(self.shares(sites, "below"), [{"Square": 100}])
                # GCC gives both arguments the place of `pair`.
                arguments = [{"Circle": 100}, {"Square": 100}] if is_clang else [{}, {}]
                self.assertEqual(self.shares(sites, "passed"), arguments)
                self.assertNotIn("no longer match", self.messages)

    def test_without_addresses_two_calls_on_a_line_are_left_out(self):
        for options in [
            [],
            ["--compress-strings=no", "--compress-pos=no"],
            ["--collect-jumps=yes", "--separate-callers=2"],
        ]:
            with self.subTest(options):
                sites = self.record(["g++", "-g", "-O1"], *options)
                self.assertEqual(self.shares(sites, "two"), [{}, {}])
                self.assertEqual(self.shares(sites, "inner"), [{"Circle": 75, "Square": 25}])
                self.assertIn("--dump-instr=yes", self.messages)

    def test_an_unforeseen_class_withdraws_claims_and_advice(self):
        self.assertIn("`Step`", self.devirt("check"))
        site = self.at(self.record(["g++", "-g"]), "step")[0]
        self.assertEqual((site["verdict"], site["observed"]["targets"][0]["name"]), ("open", "Leap::next"))
        advice = self.devirt("check", "--profile", self.build / "profile")
        self.assertNotIn("`Step", advice)
        self.assertIn("1,000 calls at run time", advice)

    def test_swapped_receivers_show_nothing(self):
        self.record(["g++", "-g"], "--dump-instr=yes")
        self.edit("shares.cpp", "one.area() + other.area()", "other.area() + one.area()")
        sites = self.records("sites", "--profile", self.build / "profile")
        self.assertEqual((self.shares(sites, "two"), self.shares(sites, "tick")), ([{}, {}], [{"Clock": 100}]))
        self.assertIn("no longer match", self.messages)

    def test_a_damaged_program_does_no_harm(self):
        self.record(["g++", "-g"], "--dump-instr=yes")
        self.survives_damage(
            self.build / "shares", "--profile", self.build / "profile", "--binary", self.build / "shares"
        )

    def test_a_program_without_lines_is_named(self):
        self.record(["g++"])
        self.assertIn("build the program with -g", self.messages)


class Remarks(Native):
    def outcomes(self, log, marker):
        (self.build / "log").write_text(f"[1/2] Building CXX object shares.cpp.o\n{log}")
        return [
            site.get("compiler") for site in self.at(self.records("sites", "--remarks", self.build / "log"), marker)
        ]

    def test_gcc_leaves_a_call_virtual_or_guards_it(self):
        options = ["-O2", "-fopt-info", "-fdiagnostics-color=always"]
        (tick,) = self.outcomes(self.compile(TOOLS / "g++", *options), "tick")
        self.assertEqual((tick["outcome"], tick["remedy"]), ("left-virtual", "`final` on `Clock` makes it direct"))

        self.edit("shares.cpp", "using namespace geo;", '#include "bodies.cpp"\nusing namespace geo;')
        log = self.run_tool(TOOLS / "g++", *options, "-c", "../my project/shares.cpp")
        guarded = {
            "outcome": "guarded",
            "targets": ["geo::Circle::area", "geo::Square::area"],
            "inlined": True,
            "remedy": None,
        }
        self.assertEqual(self.outcomes(log, "two") + self.outcomes(log, "inner"), [guarded] * 3)
        self.assertEqual(self.outcomes(log, "tick")[0]["targets"], ["Clock::now"])

    def test_clang_binds_a_call_under_lto(self):
        for mode in ["full", "thin"]:
            lto = [f"-flto={mode}", "-fuse-ld=lld-19", "-fwhole-program-vtables", "-fvisibility=hidden"]
            log = self.compile("clang++-19", "-O2", "-g", *lto, "-Rpass=wholeprogramdevirt")
            self.assertEqual(self.outcomes(log, "tick")[0]["outcome"], "direct")

    def test_clang_promotes_a_call_by_its_profile(self):
        self.compile("clang++-19", "-O2", "-fprofile-generate=raw")
        self.run_tool("./shares")
        self.run_tool("llvm-profdata-19", "merge", "raw", "-o", "merged")
        lto = ["-flto", "-fuse-ld=lld-19"]
        log = self.compile("clang++-19", "-O2", "-g", *lto, "-fprofile-use=merged", "-Rpass=pgo-icall-prom|inline")
        first, second = self.outcomes(log, "two")
        self.assertEqual((first["outcome"], first["targets"][0]), ("guarded", "geo::Circle::area"))
        self.assertEqual(second["targets"], ["geo::Square::area"])


class Binaries(Native):
    def dead_bytes(self, name):
        return self.at(self.records("check", "--binary", self.build / name), "dead")[0].get("bytes")

    def listed_bytes(self, name):
        symbols = [line.split(maxsplit=3) for line in self.run_tool("nm", "-SC", "--defined-only", name).splitlines()]
        return sum(int(symbol[1], 16) for symbol in symbols if symbol and symbol[-1].endswith("::dump(int) const"))

    def test_elf_programs_and_archives(self):
        self.compile("g++", "-O0")
        self.run_tool("g++", "-c", "-O2", "../my project/bodies.cpp")
        self.run_tool("ar", "rc", "bodies.a", "bodies.o")
        for name in ["bodies.o", "bodies.a", "shares"]:
            self.assertEqual(self.dead_bytes(name), self.listed_bytes(name))
        self.assertIn(
            f"{self.listed_bytes('shares')} bytes of code would go",
            self.devirt("check", "--binary", self.build / "shares"),
        )
        self.run_tool("strip", "shares")
        self.assertIsNone(self.dead_bytes("shares"))
        self.assertIn("is stripped", self.messages)

    def test_only_a_static_link_shows_the_cost_of_pure_virtuals(self):
        # GCC refers to the handler weakly, so that it alone does not bring it in.
        for options, count in [([], 0), (["-static-libstdc++", "-Wl,-u,__cxa_pure_virtual"], 1)]:
            self.compile("g++", "-O0", *options)
            findings = self.devirt("check", "--binary", self.build / "shares")
            self.assertEqual((findings + self.messages).count("__cxa_pure_virtual"), count)

    def test_mach_o_objects_archives_and_universal_files(self):
        # Functions for arm64 have no padding between them, so ELF's sizes for the same code are the truth.
        for target, name in [("arm64-apple-macos", "arm.o"), ("aarch64-linux", "elf.o")]:
            self.run_tool("clang++-19", f"--target={target}", "-O1", "-c", "../my project/bodies.cpp", "-o", name)
        self.run_tool("llvm-ar-19", "rc", "--format=darwin", "arm.a", "arm.o")
        self.run_tool("llvm-lipo-19", "-create", "arm.a", "-output", "universal.a")
        self.assertEqual(
            [self.dead_bytes(name) for name in ["arm.o", "arm.a", "universal.a"]], [self.listed_bytes("elf.o")] * 3
        )
        self.survives_damage(self.build / "universal.a", "--binary", self.build / "universal.a")


if __name__ == "__main__":
    main()
