//! The fixes as a unified diff. In a pipe it has the files' very bytes, so that `git apply` and `patch -p1` take it.

use std::io::{self, Write};

use anyhow::Result;
use clap::builder::styling::{AnsiColor, Style};
use devirt_model::{File, spelling};
use devirt_project::Draft;
use similar::TextDiff;

use crate::cli::session::Session;
use crate::cli::terminal::{self, BOLD};
use crate::output::excerpt::inert;

pub fn print(session: &Session, drafts: &[(File, Draft)]) -> Result<()> {
    let write = |out: &mut dyn Write| {
        drafts.iter().try_for_each(|(file, draft)| write_patch(out, file.path(session.db()), draft))
    };
    if !terminal::is_interactive() && !terminal::is_colored() {
        return terminal::print(write);
    }
    let mut patch = Vec::new();
    write(&mut patch)?;
    terminal::print_styled(|out| {
        String::from_utf8_lossy(&patch).lines().try_for_each(|line| {
            let style = style(line);
            writeln!(out, "{style}{}{style:#}", inert(line))
        })
    })
}

fn write_patch(out: &mut dyn Write, path: &str, Draft { old, new, .. }: &Draft) -> io::Result<()> {
    writeln!(out, "--- {}\n+++ {}", header(&format!("a/{path}")), header(&format!("b/{path}")))?;
    // To `patch`, only a line feed ends a line.
    let [old, new] = [old, new].map(|bytes| Vec::from_iter(bytes.split_inclusive(|byte| *byte == b'\n')));
    let diff = TextDiff::configure().newline_terminated(true).diff_slices(&old, &new);
    diff.unified_diff().iter_hunks().try_for_each(|hunk| hunk.to_writer(&mut *out))
}

/// As Git writes it: quoted where it has an odd character, and ended by a tab where it has a space.
fn header(path: &str) -> String {
    if inert(path) != path || path.contains(['"', '\\', '\t']) {
        let escape = |byte: u8| match byte {
            b' '..=b'~' if !b"\"\\".contains(&byte) => char::from(byte).to_string(),
            _ => format!("\\{byte:03o}"),
        };
        format!("\"{}\"", String::from_iter(spelling::bytes(path).into_iter().map(escape)))
    } else {
        format!("{path}{}", if path.contains(' ') { "\t" } else { "" })
    }
}

fn style(line: &str) -> Style {
    match line.as_bytes() {
        [b'-', b'-', b'-', b' ', ..] | [b'+', b'+', b'+', b' ', ..] => BOLD,
        [b'-', ..] => AnsiColor::Red.on_default(),
        [b'+', ..] => AnsiColor::Green.on_default(),
        [b'@', ..] => AnsiColor::Cyan.on_default(),
        _ => Style::new(),
    }
}
