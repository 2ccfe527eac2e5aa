//! A CMake script as nested statements.
//!
//! Only the commands are taken from tree-sitter's tree. Their nesting is found here, as its grammar refuses an empty
//! loop and would lose a whole block to one fault.

use std::ops::ControlFlow;
use std::sync::Arc;

use tree_sitter::{Node, ParseOptions, ParseState, Parser};

const MAX_NESTING: usize = 40;
const MAX_BYTES: usize = 2 << 20;

pub type Block = Arc<[Statement]>;

pub struct Script {
    pub body: Block,
    pub is_whole: bool,
}

pub enum Statement {
    Call(Command),
    /// Each `if`, `elseif` and `else` with its body.
    If(Vec<(Command, Block)>),
    /// A loop, a definition or a `block`.
    Compound(Command, Block),
}

pub struct Command {
    /// In lower case.
    pub name: Box<str>,
    pub arguments: Box<[Argument]>,
    pub line: u32,
}

pub struct Argument {
    pub text: Box<str>,
    pub quoting: Quoting,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quoting {
    None,
    Quotes,
    Brackets,
}

pub fn parse(text: &str) -> Script {
    let (commands, is_whole) = commands(text).unwrap_or_default();
    let mut nesting = Nesting { commands: commands.into_iter(), is_whole };
    let (body, stray_end) = nesting.block(0);
    Script { body, is_whole: nesting.is_whole && stray_end.is_none() }
}

/// Also tells whether the text has no fault.
fn commands(text: &str) -> Option<(Vec<Command>, bool)> {
    if text.len() > MAX_BYTES {
        return None;
    }
    let text = format!("{}\n", text.replace("\r\n", "\n").replace('\r', "\n"));
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_cmake::LANGUAGE.into()).ok()?;
    // It reports after every hundred operations, and sound text needs a few for each byte.
    let mut reports_left = 100 + text.len() / 8;
    let mut stop_in_time = |_: &ParseState| {
        reports_left = reports_left.saturating_sub(1);
        if reports_left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let options = ParseOptions::new().progress_callback(&mut stop_in_time);
    let tree =
        parser.parse_with_options(&mut |at, _| text.as_bytes().get(at..).unwrap_or_default(), None, Some(options))?;

    let (mut commands, mut is_whole) = (Vec::new(), true);
    let mut pending = vec![tree.root_node()];
    while let Some(node) = pending.pop() {
        if node.kind().ends_with("_command") {
            commands.extend(command(node, &text));
            is_whole &= !node.has_error();
        } else if node.child_count() == 0 || node.kind() == "bracket_comment" {
            is_whole &= node.kind().ends_with("comment") || text[node.byte_range()].trim().is_empty();
        } else {
            let first = pending.len();
            pending.extend(node.children(&mut node.walk()));
            pending[first..].reverse();
        }
    }
    Some((commands, is_whole))
}

fn command(node: Node, text: &str) -> Option<Command> {
    let mut arguments = Vec::new();
    let mut cursor = node.walk();
    if let Some(list) = node.children(&mut cursor).find(|child| child.kind() == "argument_list") {
        for child in list.children(&mut list.walk()).filter(|child| matches!(child.kind(), "argument" | "(" | ")")) {
            arguments.push(argument(&text[child.byte_range()]));
        }
    }
    let name = text[node.child(0)?.byte_range()].trim().to_ascii_lowercase();
    Some(Command { name: name.into(), arguments: arguments.into(), line: node.start_position().row as u32 + 1 })
}

fn argument(written: &str) -> Argument {
    if let Some(content) = written.strip_prefix('"') {
        return Argument { text: content.strip_suffix('"').unwrap_or(content).into(), quoting: Quoting::Quotes };
    }
    let content = written.strip_prefix('[').and_then(|rest| rest.trim_start_matches('=').strip_prefix('['));
    match content.and_then(|content| content.get(..content.len().checked_sub(written.len() - content.len())?)) {
        Some(content) => Argument { text: content.into(), quoting: Quoting::Brackets },
        None => Argument { text: written.into(), quoting: Quoting::None },
    }
}

struct Nesting {
    commands: std::vec::IntoIter<Command>,
    is_whole: bool,
}

impl Nesting {
    /// Gives the command that ends it too.
    fn block(&mut self, depth: usize) -> (Block, Option<Command>) {
        let mut statements = Vec::new();
        while let Some(command) = self.commands.next() {
            match &*command.name {
                "elseif" | "else" | "endif" | "endforeach" | "endwhile" | "endfunction" | "endmacro" | "endblock" => {
                    return (statements.into(), Some(command));
                }
                "if" | "foreach" | "while" | "function" | "macro" | "block" if depth >= MAX_NESTING => {
                    self.is_whole = false;
                }
                "if" => statements.push(self.branches(command, depth)),
                "foreach" | "while" | "function" | "macro" | "block" => {
                    let (body, end) = self.block(depth + 1);
                    self.is_whole &= end.is_some_and(|end| end.name.strip_prefix("end") == Some(&command.name));
                    statements.push(Statement::Compound(command, body));
                }
                _ => statements.push(Statement::Call(command)),
            }
        }
        (statements.into(), None)
    }

    fn branches(&mut self, mut head: Command, depth: usize) -> Statement {
        let mut branches = Vec::new();
        loop {
            let (body, end) = self.block(depth + 1);
            branches.push((head, body));
            match end {
                Some(next) if next.name.starts_with("else") => head = next,
                end => {
                    self.is_whole &= end.is_some_and(|end| &*end.name == "endif");
                    return Statement::If(branches);
                }
            }
        }
    }
}
