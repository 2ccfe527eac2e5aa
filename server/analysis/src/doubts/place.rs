//! Where a doubt stands. It is kept free of positions, so that is looked for in its file when a user asks.

use devirt_model::{Db, Doubt, File, Location, Name, RaisedDoubt, Span, identifiers, identifiers_outside_comments};

use super::Obstacle;

impl Obstacle {
    pub(crate) fn location(self, db: &dyn Db) -> Option<Location> {
        match self {
            Self::Doubt(doubt, Some(file)) => Some(Location { file, span: span_of(db, Raised::new(db, doubt, file)) }),
            Self::Crossing(_, exposure) => exposure.location(db),
            _ => None,
        }
    }
}

#[salsa::interned(unsafe(no_lifetime), revisions = usize::MAX, debug)]
struct Raised {
    #[returns(copy)]
    doubt: Doubt,
    #[returns(copy)]
    file: File,
}

/// The cause's name where it is nearest to the doubted one, as in `mock(Till.class)` or `@Entity class Order`.
#[salsa::tracked(returns(copy))]
fn span_of(db: &dyn Db, raised: Raised) -> Span {
    let (doubt, file) = (raised.doubt(db), raised.file(db));
    if let Some(span) = (RaisedDoubt { doubt, file }).foreign_span(db) {
        return span;
    }
    let doubted = occurrences(db, file, doubt.name);
    let causes = doubt.cause.name().map(|name| occurrences(db, file, name)).unwrap_or_default();
    let distance = |cause: &Span| {
        let next = doubted.partition_point(|each| each.start < cause.start);
        let around = &doubted[next.saturating_sub(1)..doubted.len().min(next + 1)];
        around.iter().map(|each| each.start.abs_diff(cause.start)).min()
    };
    causes.into_iter().min_by_key(distance).or(doubted.first().copied()).unwrap_or_default()
}

/// Those in comments never count, and those in an import only where there is no other.
fn occurrences(db: &dyn Db, file: File, name: Name) -> Vec<Span> {
    let text = file.text(db);
    let span = |word: &str| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        Span::from(start..start + word.len())
    };
    let is_name = |word: &&str| *word == name.as_str();
    let all: Vec<Span> = if file.is_source(db) {
        identifiers_outside_comments(text).filter(is_name).map(span).collect()
    } else {
        identifiers(text).filter(is_name).map(span).collect()
    };
    let lines = file.lines(db);
    let (imports, others): (Vec<Span>, Vec<Span>) = all.into_iter().partition(|each| {
        let line = text[lines.span_of(lines.line_of(each.start)).range()].trim_start();
        line.starts_with("import ") || line.starts_with("#include")
    });
    if others.is_empty() { imports } else { others }
}
