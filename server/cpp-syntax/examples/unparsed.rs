//! Lists what does not parse in the C++ files under a folder, and ends with the totals.
//!
//! `cargo run --release -p devirt-cpp-syntax --example unparsed FOLDER`

#[path = "../tests/syntax/support/front_end.rs"]
mod front_end;
#[path = "../tests/syntax/support/show.rs"]
#[expect(dead_code, reason = "only bodies are printed here")]
mod show;

use std::path::Path;

use devirt_cpp_syntax::ast::Outline;
use devirt_cpp_syntax::{body_source, broken_declarations, parse_body};
use devirt_model::{Change, Config, Db, File, Location, STACK_BYTES, Span, paths};

fn main() -> std::io::Result<()> {
    let folder = std::env::args().nth(1).expect("a folder is given");
    rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build_global().expect("no pool runs yet");
    let mut changes = Vec::new();
    collect(Path::new(&folder), &folder, &mut changes)?;
    let mut db = front_end::database(Config::default());
    db.apply(changes);
    let files = Vec::from_iter(db.as_db().files());
    let counts = db.map_in_parallel(&files, |db, &file| report(db, file));
    let [declarations, broken, bodies, opaque] = [0, 1, 2, 3].map(|at| counts.iter().map(|it| it[at]).sum::<usize>());
    println!(
        "{} files; {broken} of {declarations} declarations and {opaque} of {bodies} bodies do not parse whole",
        files.len()
    );
    Ok(())
}

fn collect(folder: &Path, root: &str, changes: &mut Vec<Change>) -> std::io::Result<()> {
    for entry in folder.read_dir()? {
        let (path, kind) = entry.and_then(|entry| Ok((entry.path(), entry.file_type()?)))?;
        if kind.is_dir() {
            collect(&path, root, changes)?;
        } else if kind.is_file() && paths::extensions::has(&path.to_string_lossy(), paths::extensions::CPP) {
            let relative = path.strip_prefix(root).unwrap_or(&path).to_string_lossy();
            changes.push(Change::Saved(front_end::source(&relative, &String::from_utf8_lossy(&std::fs::read(&path)?))));
        }
    }
    Ok(())
}

/// Gives the number of declarations, of the broken ones, of bodies, and of those with a part that is not understood.
fn report(db: &dyn Db, file: File) -> [usize; 4] {
    let content = file.content(db);
    let print = |kind: &str, offset: u32| {
        let line = Location { file, span: Span::empty(offset) }.line(db);
        let rest = content.text.get()[offset as usize..].lines().next().unwrap_or("");
        println!("{kind} {}:{line}: {}", file.path(db), String::from_iter(rest.chars().take(110)));
    };
    content.problem.iter().for_each(|problem| println!("problem {}: {problem}", file.path(db)));
    let broken = broken_declarations(db, file);
    broken.iter().for_each(|&offset| print("declaration", offset));
    let mut opaque = 0;
    for (index, layout) in (0..).zip(&content.bodies) {
        let printer = show::Printer::default();
        printer.body(&parse_body(&body_source(db, file, content.text.get(), index).expect("each body has a source")));
        if let Some(first) = printer.opaque.take().first() {
            print("body", layout.span.start + first.start);
            opaque += 1;
        }
    }
    let count =
        |it: &Outline| it.classes.len() + it.functions.len() + it.variables.len() + it.aliases.len() + it.enums.len();
    [file.outline(db).get().map_or(0, count) + broken.len(), broken.len(), content.bodies.len(), opaque]
}
