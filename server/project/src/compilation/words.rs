//! Splits a command line as the system that it was written for does.

use crate::paths::has_drive;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    Posix,
    Windows,
}

impl System {
    /// Only the folder and the program tell: an argument such as `-DSEP=\":\"` can look like anything.
    pub fn of(directory: &str, command: &str) -> Self {
        let command = command.trim_start().trim_start_matches('"');
        let program = command.split_whitespace().next().unwrap_or_default().to_ascii_lowercase();
        let is_windows_program = program.ends_with(".exe") || matches!(&*program, "cl" | "clang-cl");
        if has_drive(directory) || has_drive(command) || is_windows_program && !program.starts_with('/') {
            Self::Windows
        } else {
            Self::Posix
        }
    }

    /// The format makes only `"` and `\` special, but tools also write a shell's `'`, so that is a quote wherever it
    /// can be one.
    pub fn split(self, command: &str) -> Vec<String> {
        match self {
            Self::Windows => split_for_windows(command),
            Self::Posix => {
                shlex::split(command).unwrap_or_else(|| shlex::Shlex::new(&command.replace('\'', "\\'")).collect())
            }
        }
    }

    pub fn with_slashes(self, path: &str) -> String {
        if self == Self::Windows { path.replace('\\', "/") } else { path.to_owned() }
    }
}

/// Backslashes are special only before a quote: each pair is one, and an odd one escapes the quote.
fn split_for_windows(command: &str) -> Vec<String> {
    let (mut words, mut word) = (Vec::new(), None::<String>);
    let (mut backslashes, mut is_quoted) = (0, false);
    for next in command.chars() {
        if next.is_whitespace() && !is_quoted {
            words.extend(word.take());
        } else if next == '"' {
            let word = word.get_or_insert_default();
            word.truncate(word.len() - usize::div_ceil(backslashes, 2));
            if backslashes % 2 == 1 {
                word.push('"');
            } else {
                is_quoted = !is_quoted;
            }
        } else {
            word.get_or_insert_default().push(next);
        }
        backslashes = if next == '\\' { backslashes + 1 } else { 0 };
    }
    words.extend(word);
    words
}
