//! What is kept of each body: where it is, what it names, and how to get its tokens back.

use std::sync::Arc;

use devirt_model::{BodyLayout, Name, Span, Word, Words};

use crate::ast::{BodyOwner, Outline, Path, Qualifier, Type, TypeBase};
use crate::body_source::{Recipe, Tokens};
use crate::outline::FoundBody;
use crate::preprocess::Notes;
use crate::stored_tokens::StoredTokens;
use crate::token::{Kind, Marks, Token, words_of};

pub(super) fn lay_out(
    text: &str,
    all: &[Token],
    body: &FoundBody,
    outline: &Outline,
    owner: BodyOwner,
    notes: &Notes,
) -> (BodyLayout, Recipe) {
    let tokens = without_classes(all, body);
    let (span, recipe) = place(text, &tokens, body, notes);
    let mut words = Vec::with_capacity(tokens.len() / 2 + 8);
    words.extend(words_of(&tokens).map(|(_, word)| word));
    add_head_words(outline, owner, &mut words);
    (BodyLayout { span, words: Words::from_iter(words) }, recipe)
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

fn place(text: &str, tokens: &[Token], body: &FoundBody, notes: &Notes) -> (Span, Recipe) {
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
        Tokens::Stored(Arc::new(StoredTokens::new(tokens, text, span, has_obstacle(span))))
    };
    (span, Recipe { kind: body.kind, tokens })
}

fn add_head_words(outline: &Outline, owner: BodyOwner, words: &mut Vec<Word>) {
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
