//! The size and the loops of a body, by its tokens.

use devirt_cpp_syntax::{StatementForm, WrittenCode};
use devirt_model::{BodyId, BodyShape, Db, Name};

pub fn shape(db: &dyn Db, body: BodyId) -> BodyShape {
    let code = WrittenCode::new(body.text(db));
    let loops = code.statements.iter().filter(|statement| statement.form == StatementForm::Loop).map(|statement| {
        let (start, end) = (statement.tokens.start, statement.tokens.end);
        // The first part of a `for`, and its range, are evaluated once.
        let head = start + 2..code.after(start + 1).min(end);
        let once = match code.token(start) {
            "for" => head.clone().find(|&at| code.token(at) == ";").unwrap_or(head.end - 1),
            _ => start,
        };
        code.span(&(once..end))
    });
    let calls =
        code.called(0..code.token_count()).map(|at| (Name::new(code.token(at)), code.span(&(at..at + 1)).start));
    BodyShape { tokens: code.token_count() as u32, loops: loops.collect(), calls: calls.collect() }
}
