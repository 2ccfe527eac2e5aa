//! The benchmark's floor: tree-sitter merely parses each file that standard input lists, on one thread.

use std::io::{BufRead, stdin};

use anyhow::Result;
use tree_sitter::Parser;

fn main() -> Result<()> {
    let (mut cpp, mut java) = (Parser::new(), Parser::new());
    cpp.set_language(&tree_sitter_cpp::LANGUAGE.into())?;
    java.set_language(&tree_sitter_java::LANGUAGE.into())?;
    for path in stdin().lock().lines() {
        let path = path?;
        let parser = if path.ends_with(".java") { &mut java } else { &mut cpp };
        parser.parse(std::fs::read(path)?, None);
    }
    Ok(())
}
