//! Reads a file: preprocesses it, takes its outline, and lays out its bodies.

use std::sync::Arc;

use devirt_model::{BodyLayout, Data, Db, Doubt, Effects, File, Name, Reading, Span, Word, Words};
use rustc_hash::FxHashSet;

use crate::ast::{BodyOwner, Outline, Path, Positions, Qualifier, TemplateArgument, Type, TypeBase};
use crate::body_source::{Recipe, StoredTokens, Tokens};
use crate::includes::is_only_read_inside;
use crate::lexer::Lexer;
use crate::limits::MAX_NESTING;
use crate::outline::{FoundBody, read_declarations};
use crate::parse::Parser;
use crate::preprocess::{Notes, preprocess};
use crate::scan::{Directives, extension};
use crate::token::{Kind, Marks, Token};
use crate::{brackets, uses};

/// What moves with each keystroke.
#[derive(Default, PartialEq)]
pub(crate) struct Syntax {
    pub positions: Positions,
    pub recipes: Box<[Recipe]>,
    pub template_arguments: Box<[TemplateArgument]>,
    /// Where a declaration starts that did not parse.
    pub broken: Box<[u32]>,
}

/// Its `outline` holds an [`Outline`]. The keys of declarations, and the doubts that follow from them, are the
/// caller's to add.
///
/// A body's words hold its identifiers after expansion, `delete`, and the names in the head of what it belongs to.
pub fn read(db: &dyn Db, file: File, text: &str) -> Reading {
    let path = file.path(db);
    let fragment = Directives::of(db, file).and_then(|directives| directives.fragment.as_deref());
    let mut reading = if fragment.is_some_and(|it| is_only_read_inside(db, file, it)) {
        without_declarations(Vec::new())
    } else if extension(path) == "c" && !is_cpp(text) {
        without_declarations(Lexer::of_file(text).filter(Token::is_identifier).map(|token| token.word).collect())
    } else {
        read_code(db, file, text)
    };
    reading.mentions.push(Word::new(path));
    reading
}

pub fn positions(db: &dyn Db, file: File) -> Option<&Positions> {
    Some(&file.content(db).syntax.get::<Syntax>()?.positions)
}

/// The arguments that are just a name, of every template but the standard library's.
pub fn template_arguments(db: &dyn Db, file: File) -> &[TemplateArgument] {
    file.content(db).syntax.get::<Syntax>().map_or(&[], |syntax| &syntax.template_arguments)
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

/// Some projects compile their `.c` files as C++.
fn is_cpp(text: &str) -> bool {
    let mut before = [Kind::End; 2];
    Lexer::of_file(text).any(|token| {
        let kinds = [before[0], before[1], token.kind];
        before = [before[1], token.kind];
        matches!(
            kinds,
            [Kind::Identifier, Kind::Scope, Kind::Identifier | Kind::Tilde]
                | [Kind::Class, Kind::Identifier, Kind::Colon]
                | [_, Kind::Virtual | Kind::Namespace | Kind::New, Kind::Identifier | Kind::Builtin]
        )
    })
}

fn read_code(db: &dyn Db, file: File, text: &str) -> Reading {
    let (mut tokens, mut notes) = preprocess(db, file, text);
    let partners = brackets::pair(&mut tokens);
    let mut found = read_declarations(&tokens, &partners);
    let mut keys = Vec::new();
    let template_arguments = uses::find_uses(&Parser::new(&tokens, &partners, None), &mut keys).into();
    let (mut bodies, mut recipes) = (Vec::with_capacity(found.bodies.len()), Vec::with_capacity(found.bodies.len()));
    let mut words = Vec::new();
    for (body, &owner) in found.bodies.iter().zip(&found.outline.bodies) {
        let own_tokens = without_classes(&tokens, body);
        let (span, recipe) = lay_out(&own_tokens, body, &notes);
        words.extend(
            own_tokens.iter().filter(|it| matches!(it.kind, Kind::Identifier | Kind::Delete)).map(|it| it.word),
        );
        add_head_words(&found.outline, owner, &mut words);
        bodies.push(BodyLayout { span, words: Words::from_iter(words.drain(..)) });
        recipes.push(recipe);
    }
    let is_past_limit = notes.is_past_limit || deepest_nesting(&tokens) > MAX_NESTING;
    let mut doubts = doubts_of_rivals(&notes, &bodies);
    doubts.extend(notes.doubts.iter().chain(&found.doubts).map(|&(_, doubt)| doubt));
    found.outline.shrink_to_fit();
    found.positions.shrink_to_fit();
    Reading {
        outline: Data::new(found.outline),
        syntax: Data::new(Syntax {
            positions: found.positions,
            recipes: recipes.into(),
            template_arguments,
            broken: found.broken.into(),
        }),
        bodies,
        keys,
        mentions: std::mem::take(&mut notes.mentions),
        doubts,
        problem: is_past_limit.then(|| "it is past a limit on nesting or on the expansion of macros".to_owned()),
    }
}

fn deepest_nesting(tokens: &[Token]) -> usize {
    let depths = tokens.iter().scan(0, |depth, token| {
        *depth += token.kind.nesting();
        Some(*depth)
    });
    depths.max().unwrap_or(0) as usize
}

/// A body's tokens, with one in place of each class that it defines.
fn without_classes<'t, 'a>(tokens: &'t [Token<'a>], body: &FoundBody) -> std::borrow::Cow<'t, [Token<'a>]> {
    if body.classes.is_empty() {
        return tokens[body.tokens.clone()].into();
    }
    let (mut kept, mut from) = (Vec::new(), body.tokens.start);
    for (range, class) in &body.classes {
        kept.extend(&tokens[from..range.start]);
        kept.push(Token {
            kind: Kind::LocalClass,
            text: Name::new(&class.to_string()).as_str(),
            ..tokens[range.start]
        });
        from = range.end;
    }
    kept.extend(&tokens[from..body.tokens.end]);
    kept.into()
}

fn lay_out(tokens: &[Token], body: &FoundBody, notes: &Notes) -> (Span, Recipe) {
    let (first, last) = (&tokens[0], &tokens[tokens.len() - 1]);
    let mut span = Span::new(first.span.start, last.span.end);
    let is_repaired = |token: &Token| token.marks.contains(Marks::REPAIRED) && token.kind == Kind::CloseBrace;
    let is_in_text = first.is_plain() && last.is_plain() && body.classes.is_empty() && !tokens.iter().any(is_repaired);
    let has_obstacle = |span: Span| {
        let next = notes.obstacles.get(notes.obstacles.partition_point(|&offset| offset < span.start));
        next.is_some_and(|&offset| offset < span.end)
    };
    let tokens = if is_in_text && span.start < span.end && !has_obstacle(span) {
        let from = &notes.uses[notes.uses.partition_point(|(offset, _)| *offset < span.start)..];
        let mut macros = Vec::from_iter(from.iter().take_while(|(offset, _)| *offset < span.end).map(|(_, it)| it));
        macros.sort_unstable_by_key(|definition| definition.word);
        macros.dedup_by_key(|definition| definition.word);
        Tokens::InText {
            indent: first.indent,
            macros: (!macros.is_empty()).then(|| macros.into_iter().cloned().collect()),
        }
    } else {
        span =
            tokens.iter().fold(first.span, |all, it| Span::new(all.start.min(it.span.start), all.end.max(it.span.end)));
        Tokens::Stored(Arc::new(StoredTokens::new(tokens, span.start, has_obstacle(span))))
    };
    (span, Recipe { kind: body.kind, tokens })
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

pub(crate) fn add_head_words(outline: &Outline, owner: BodyOwner, words: &mut Vec<Word>) {
    match owner {
        BodyOwner::Function(index) => {
            let function = &outline.functions[index as usize];
            add_path_words(&function.path, words);
            let types = function.result.iter().chain(function.parameters.iter().map(|parameter| &parameter.declared));
            types.for_each(|each| add_type_words(each, words));
        }
        BodyOwner::Variable(index) => {
            let variable = &outline.variables[index as usize];
            add_path_words(&variable.path, words);
            add_type_words(&variable.declared, words);
        }
        BodyOwner::Other(_) => {}
    }
}

fn add_path_words(path: &Path, words: &mut Vec<Word>) {
    words.push(Word::new(&path.name));
    path.arguments().into_iter().flatten().for_each(|argument| add_type_words(argument, words));
    if let Qualifier::Path(outer) = path.qualifier() {
        add_path_words(outer, words);
    }
}

fn add_type_words(written: &Type, words: &mut Vec<Word>) {
    match &written.base {
        TypeBase::Named(path) => add_path_words(path, words),
        TypeBase::Function(it) => it.parameters.iter().chain([&it.result]).for_each(|each| add_type_words(each, words)),
        TypeBase::MemberPointer(parts) => {
            add_path_words(&parts.0, words);
            add_type_words(&parts.1, words);
        }
        TypeBase::Computed(names) => words.extend(names.iter().map(|name| Word::new(name))),
        _ => {}
    }
}
