//! A project in a temporary folder, and runs of the real binary in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const DEVIRT: &str = env!("CARGO_BIN_EXE_devirt");

/// `Circle` (4:8) can be final for the call at 8:51, and `dump` (2:60) is never called.
pub const CPP: &str = "\
// Shapes.
struct Shape { virtual int area() const = 0; virtual void  dump() const {} };

struct Circle : Shape {
  int area() const override { return 3; }
};

int twice(const Circle& circle) { return 2*circle.area(); }
int main() { return twice(Circle{}); }
";

/// `Circle` (4:16) can be final for the call at 8:55, and `dump` (3:46) is never called.
pub const JAVA: &str = "\
// Shapes.
class Main {
  interface Shape { int area(); default void dump() {} }
  static class Circle implements Shape {
    public int area() { return 3; }
    public void dump() {}
  }
  static int twice(Circle circle) { return 2 * circle.area(); }
  public static void main(String[] arguments) { twice(new Circle()); }
}
";

/// Marks `Circle` final in both languages, which in Java must be asked for.
pub const FIX: &str = "fix --select default,final-class";

pub const PROGRAMS: [(&str, &str); 2] = [("shapes.cpp", CPP), ("Main.java", JAVA)];

pub fn with_final_circle(program: &str) -> String {
    program
        .replace("struct Circle :", "struct Circle final :")
        .replace("static class Circle", "static final class Circle")
}

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| sandbox.write(name, text));
        sandbox
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn replace(&self, name: &str, old: &str, new: &str) {
        assert!(self.read(name).contains(old), "{name} has no {old}");
        self.write(name, self.read(name).replace(old, new));
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.root()).env_remove("CLICOLOR_FORCE");
        command
    }

    /// The arguments are separated by spaces.
    pub fn run(&self, arguments: &str) -> Run {
        Run::of(self.command(DEVIRT).args(arguments.split(' ')))
    }

    /// After a shell command that sets a limit.
    #[cfg(unix)]
    pub fn run_limited(&self, limit: &str, arguments: &str) -> Run {
        Run::of(&mut self.limited(limit, arguments))
    }

    #[cfg(unix)]
    pub fn limited(&self, limit: &str, arguments: &str) -> Command {
        let mut command = self.command("sh");
        command.args(["-c", &format!("{limit}; exec \"$0\" \"$@\""), DEVIRT]).args(arguments.split(' '));
        command
    }

    /// Leaves the folder on disk.
    #[cfg(unix)]
    pub fn keep(self) -> PathBuf {
        self.0.keep()
    }

    pub fn records(&self, arguments: &str) -> Vec<Value> {
        self.run(&format!("{arguments} --format jsonl")).records()
    }

    /// Each as `path:line:column rule`.
    pub fn findings(&self, arguments: &str) -> Vec<String> {
        self.records(arguments).iter().map(|finding| labelled(finding, "rule")).collect()
    }
}

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let run = Self::unchecked(command);
        assert!(!run.stderr.contains("panicked"), "{}", run.stderr);
        run
    }

    pub fn unchecked(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self:#?}");
        self
    }

    #[track_caller]
    pub fn prints(self, part: &str) -> Self {
        assert!(self.stdout.contains(part), "no {part:?} in:\n{}", self.stdout);
        self
    }

    #[track_caller]
    pub fn tells(self, part: &str) -> Self {
        assert!(self.stderr.contains(part), "no {part:?} in:\n{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn records(&self) -> Vec<Value> {
        assert!(matches!(self.code, Some(0 | 1)), "exited with {:?}: {}", self.code, self.stderr);
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// `path:line:column`, and the value of a field.
pub fn labelled(record: &Value, field: &str) -> String {
    let [path, label] = ["path", field].map(|field| record[field].as_str().unwrap());
    format!("{path}:{}:{} {label}", record["line"], record["column"])
}
