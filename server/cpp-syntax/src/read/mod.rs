//! Reads a file: preprocesses it, takes its outline, and lays out its bodies.

mod conversions;
mod edit;
mod layout;
mod uses;

use std::sync::Arc;

use devirt_model::paths::extension;
use devirt_model::{BodyLayout, Data, Database, Db, Doubt, Effects, File, Reading, Word};
use rustc_hash::FxHashSet;

use self::edit::Reusable;
use self::uses::Uses;
pub use self::uses::{SyntaxKey, asks_about_hierarchy};
use crate::ast::{BodyIndex, Conversion, Flags, Outline, Positions, Scope, TemplateArgument};
use crate::body_source::{BodySource, Recipe};
use crate::brackets;
use crate::includes::is_only_read_inside;
use crate::lexer::Lexer;
use crate::limits::MAX_NESTING;
use crate::outline::read_declarations;
use crate::parse::Parser;
use crate::preprocess::{Notes, preprocess};
use crate::scan::Directives;
use crate::token::{Kind, Token};

/// What moves with each keystroke.
#[derive(Default, PartialEq)]
pub(crate) struct Syntax {
    pub positions: Positions,
    pub recipes: Box<[Recipe]>,
    pub template_arguments: Box<[TemplateArgument]>,
    pub conversions: Box<[Conversion]>,
    /// Where a declaration starts that did not parse.
    pub broken: Box<[u32]>,
    /// Only in a file that is being edited.
    reusable: Option<Box<Reusable>>,
}

/// Its `outline` holds an [`Outline`]. The keys of declarations, and the doubts that follow from them, are the
/// caller's to add.
///
/// A body's words hold its identifiers after expansion, `delete`, and the names in the head of what it belongs to.
pub fn read(db: &Database, file: File, text: &str) -> Reading {
    let path = file.path(db);
    let fragment = Directives::of(db, file).and_then(|directives| directives.fragment.as_deref());
    let mut reading = if fragment.is_some_and(|it| is_only_read_inside(db, file, it)) {
        without_declarations(Vec::new())
    } else if extension(path) == "c" && !is_cpp(text) {
        without_declarations(Lexer::of_file(text).filter(Token::is_identifier).map(|token| token.word).collect())
    } else {
        edit::read_edited_body(db, file, text).unwrap_or_else(|| read_whole(db, file, text))
    };
    reading.mentions.push(Word::new(path));
    reading
}

/// `text` is the file's.
pub fn body_source(db: &dyn Db, file: File, text: &Arc<str>, index: BodyIndex) -> Option<BodySource> {
    let content = file.content(db);
    let recipe = content.syntax.get::<Syntax>()?.recipes.get(index as usize)?.clone();
    Some(BodySource { text: text.clone(), range: content.bodies.get(index as usize)?.span.range(), recipe })
}

pub fn positions(db: &dyn Db, file: File) -> Option<&Positions> {
    Some(&file.content(db).syntax.get::<Syntax>()?.positions)
}

/// The arguments that are just a name, of every template but the standard library's.
pub fn template_arguments(db: &dyn Db, file: File) -> &[TemplateArgument] {
    file.content(db).syntax.get::<Syntax>().map_or(&[], |syntax| &syntax.template_arguments)
}

/// In the order of the text.
pub fn conversions(db: &dyn Db, file: File) -> &[Conversion] {
    file.content(db).syntax.get::<Syntax>().map_or(&[], |syntax| &syntax.conversions)
}

/// Where the declarations start that did not parse.
pub fn broken_declarations(db: &dyn Db, file: File) -> &[u32] {
    file.content(db).syntax.get::<Syntax>().map_or(&[], |syntax| &syntax.broken)
}

fn without_declarations(mentions: Vec<Word>) -> Reading {
    Reading {
        outline: Data::new(Outline::default()),
        syntax: Data::new(Syntax::default()),
        mentions,
        ..Reading::default()
    }
}

/// Some projects compile their `.c` files as C++, or keep the bodies of templates in them.
fn is_cpp(text: &str) -> bool {
    let mut before = [Kind::End; 2];
    Lexer::of_file(text).any(|token| {
        let kinds = [before[0], before[1], token.kind];
        before = [before[1], token.kind];
        matches!(
            kinds,
            [Kind::Identifier | Kind::Greater, Kind::Scope, Kind::Identifier | Kind::Tilde]
                | [Kind::Template, Kind::Less, Kind::Class | Kind::Typename]
                | [Kind::Class, Kind::Identifier, Kind::Colon]
                | [_, Kind::Virtual | Kind::Namespace | Kind::New, Kind::Identifier | Kind::Builtin]
        )
    })
}

fn read_whole(db: &Database, file: File, text: &str) -> Reading {
    let (mut tokens, mut notes) = preprocess(db, file, text);
    let old = &file.content(db).text;
    let is_edited = old.length() > 0 && !old.equals(text);
    let may_reuse = is_edited && !notes.is_past_limit && brackets::are_braces_balanced(&tokens);
    let partners = brackets::pair(&mut tokens);
    let mut found = read_declarations(&tokens, &partners, &notes.unread_includes);
    let parser = Parser::new(&tokens, &partners, None);
    let uses = Uses::find(&parser);
    let owned_bodies = found.bodies.iter().zip(&found.outline.bodies);
    let (bodies, recipes): (Vec<_>, Vec<_>) =
        owned_bodies.map(|(body, &owner)| layout::lay_out(text, &tokens, body, &found.outline, owner, &notes)).unzip();
    let mut doubts = doubts_of_rivals(&notes, &bodies);
    doubts.extend(notes.doubts.iter().chain(&found.doubts).map(|&(_, doubt)| doubt));
    for body in &found.bodies {
        // The members of a local class have been seen to, and their bodies are listed too.
        let starts = [body.tokens.start].into_iter().chain(body.classes.iter().map(|(class, _)| class.end));
        let ends = body.classes.iter().map(|(class, _)| class.start).chain([body.tokens.end]);
        starts.zip(ends).for_each(|(start, end)| uses::doubts_of_unknown_macros(&parser, start..end, &mut doubts));
    }
    mark_optional_methods(&mut found.outline, &found.positions, &notes);
    found.outline.mutable_casts = conversions::mutable_casts(&uses.conversions);
    found.outline.shrink_to_fit();
    found.positions.shrink_to_fit();
    let outline = Data::new(found.outline);
    let reusable =
        may_reuse.then(|| Box::new(Reusable::new(db, &tokens, &found.bodies, &notes, &outline, &doubts, &uses)));
    let is_past_limit = notes.is_past_limit || uses.deepest_nesting > MAX_NESTING;
    let keys = uses.keys.iter().map(|&(_, key)| key).collect();
    let syntax = Syntax {
        positions: found.positions,
        recipes: recipes.into(),
        template_arguments: uses.template_arguments.into(),
        conversions: uses.conversions.into(),
        broken: found.broken.into(),
        reusable,
    };
    let problem = is_past_limit.then(|| "it is past a limit on nesting or on the expansion of macros".to_owned());
    Reading {
        outline,
        syntax: Data::new(syntax),
        bodies,
        keys,
        mentions: std::mem::take(&mut notes.mentions),
        doubts,
        problem,
    }
}

fn mark_optional_methods(outline: &mut Outline, positions: &Positions, notes: &Notes) {
    let conditional = outline.functions.iter_mut().zip(&positions.functions);
    for (method, place) in conditional.filter(|(each, _)| each.flags.contains(Flags::CONDITIONAL)) {
        let Scope::Class(class) = method.scope else { continue };
        let (flags, head) = (outline.classes[class as usize].flags, positions.classes[class as usize].position.name);
        // All that a fragment writes has one offset, so there only the flags tell.
        let is_optional = (method.flags - flags).intersects(Flags::CONDITIONAL | Flags::UNLIKELY)
            || notes.branch_at(place.position.name.start) > notes.branch_at(head.start);
        method.flags.set(Flags::OPTIONAL, is_optional);
    }
}

/// In a body, what another definition of a macro names cannot be a base class.
fn doubts_of_rivals(notes: &Notes, bodies: &[BodyLayout]) -> Vec<Doubt> {
    let mut spans = Vec::from_iter(bodies.iter().map(|body| body.span).filter(|_| !notes.rivals.is_empty()));
    spans.sort_unstable();
    let (mut doubts, mut seen) = (Vec::new(), FxHashSet::default());
    for (offset, named) in &notes.rivals {
        let around = spans[..spans.partition_point(|span| span.start < *offset)].last();
        let is_in_body = around.is_some_and(|span| *offset < span.end);
        if seen.insert((Arc::as_ptr(named), is_in_body)) {
            let effects = if is_in_body { Effects::USE | Effects::REFLECT } else { Effects::all() };
            doubts.extend(named.iter().map(|&doubt| Doubt { effects, ..doubt }));
        }
    }
    doubts
}
