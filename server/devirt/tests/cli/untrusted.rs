//! A stranger's project names programs in many places. None is run.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::sandbox::{DEVIRT, PROGRAMS, Run, Sandbox};

#[rustfmt::skip]
const PROGRAM_NAMES: [&str; 12] =
    ["run", "gradlew", "mvnw", "gradle", "mvn", "make", "cmake", "git", "c++", "java", "javac", "bin/java"];

#[test]
fn nothing_that_a_project_names_is_run() {
    let sandbox = Sandbox::new(&PROGRAMS);
    let commands = r#"[{"directory": ".", "file": "shapes.cpp", "command": "./run -DA=$(./run) -I`./run` ; ./run"}]"#;
    for (name, text) in [
        ("compile_commands.json", commands),
        ("CMakeLists.txt", "execute_process(COMMAND ./run)\nadd_executable(shapes shapes.cpp)"),
        ("Makefile", "A := $(shell ./run)"),
        ("build.gradle", "'./run'.execute()"),
        ("pom.xml", "<project><executable>./run</executable></project>"),
        (".git/config", "[core]\nfsmonitor = ./run"),
        ("devirt.toml", "world = 'closed'"),
    ] {
        sandbox.write(name, text);
    }
    for name in PROGRAM_NAMES {
        sandbox.write(name, format!("#!/bin/sh\n: > '{}'\n", sandbox.path("ran").display()));
        fs::set_permissions(sandbox.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    for arguments in ["check --format sarif", "sites", "explain Main.java:8", "report", "fix"] {
        let mut command = sandbox.command(DEVIRT);
        command.args(arguments.split(' ')).env("PATH", sandbox.root()).env("JAVA_HOME", sandbox.root());
        assert!(matches!(Run::of(command.env_remove("DEVIRT_NO_JDK")).code, Some(0 | 1)), "{arguments}");
    }
    assert!(!sandbox.path("ran").exists());
    Run::of(sandbox.command("sh").arg("run")).exits(0);
    assert!(sandbox.path("ran").exists());
}
