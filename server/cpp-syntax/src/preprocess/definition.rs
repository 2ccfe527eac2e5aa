//! A macro's definition. Most are never used, so one is kept as its text until it is.

use std::sync::OnceLock;

use devirt_model::{Effects, Word};

use crate::lexer::Lexer;
use crate::token::{Kind, Marks, Token};

#[derive(Debug)]
pub(crate) struct Macro {
    pub word: Word,
    /// Those of the branch that it is in.
    marks: Marks,
    /// A header makes it in a build that sets no option.
    pub is_default: bool,
    name_length: u32,
    /// As it follows `#define`.
    text: Box<str>,
    replacement: OnceLock<Box<Replacement>>,
}

#[derive(Debug)]
pub(crate) struct Replacement {
    /// `None` for an object-like macro. `...` counts as one.
    pub parameter_count: Option<usize>,
    pub is_variadic: bool,
    pub pieces: Box<[Piece]>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Piece {
    Token(Token<'static>),
    Parameter(usize),
    /// `#parameter`. What a string says does not matter.
    Stringized,
    Paste,
    /// `__VA_OPT__`, with the number of pieces after it that it holds.
    Optional(usize),
    /// The rest are for built-in macros. `__devirt_calls(parameter)` or the like says what a framework does with names.
    Doubt(Effects, usize),
    /// `__devirt_bare(parameter)`: each element of the argument, less any parentheses around it.
    Bare(usize),
    /// `__devirt_named(type, name)`: the declaration of a function of this type and name.
    Named(usize, usize),
    /// `__devirt_unique(stem)`: a name that is the same throughout one use of the macro, and in no other.
    Unique(&'static str),
}

impl PartialEq for Macro {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text && self.marks == other.marks && self.is_default == other.is_default
    }
}

impl Eq for Macro {}

impl Macro {
    pub fn new(text: &str, marks: Marks) -> Self {
        let text = text.trim_start();
        let name = Lexer::of_line(text).next_token();
        let (word, name_length) = (name.word, name.span.end);
        Self { word, marks, is_default: false, name_length, text: text.into(), replacement: OnceLock::new() }
    }

    pub fn name(&self) -> &str {
        &self.text[..self.name_length as usize]
    }

    pub fn is_conditional(&self) -> bool {
        self.marks.contains(Marks::CONDITIONAL)
    }

    pub fn is_unlikely(&self) -> bool {
        self.marks.contains(Marks::UNLIKELY)
    }

    /// All that follows the name.
    pub fn text_after_name(&self) -> &str {
        &self.text[self.name_length as usize..]
    }

    pub fn is_function_like(&self) -> bool {
        self.text_after_name().starts_with('(')
    }

    pub fn replacement(&self) -> &Replacement {
        self.replacement.get_or_init(|| Box::new(self.parse()))
    }

    fn parse(&self) -> Replacement {
        let mut lexer = Lexer::of_line(self.text_after_name());
        let mut parameters = Vec::new();
        let mut is_variadic = false;
        if self.is_function_like() {
            let mut is_named = false;
            for token in lexer.by_ref().take_while(|token| token.kind != Kind::CloseParen) {
                is_variadic |= token.kind == Kind::Ellipsis;
                match token.kind {
                    Kind::Ellipsis if !is_named => parameters.push("__VA_ARGS__"),
                    kind if kind.is_word() => parameters.push(token.text),
                    _ => {}
                }
                is_named = token.kind.is_word();
            }
        }
        let pieces = pieces(&Vec::from_iter(lexer), &parameters).into();
        Replacement { parameter_count: self.is_function_like().then_some(parameters.len()), is_variadic, pieces }
    }
}

fn pieces(tokens: &[Token], parameters: &[&str]) -> Vec<Piece> {
    let parameter = |at: usize| parameters.iter().position(|name| tokens.get(at).is_some_and(|it| it.text == *name));
    let mut pieces = Vec::with_capacity(tokens.len());
    let mut optional: Option<(usize, i32)> = None;
    let (mut at, mut depth) = (0, 0);
    while let Some(token) = tokens.get(at) {
        depth += token.kind.nesting();
        if let Some((start, _)) = optional.take_if(|(_, outside)| depth < *outside) {
            pieces[start] = Piece::Optional(pieces.len() - start - 1);
            (at, depth) = (at + 1, depth + 1);
            continue;
        }
        let (piece, length) = match (token.text, parameter(at)) {
            (_, Some(index)) => (Piece::Parameter(index), 1),
            ("##", _) => (Piece::Paste, 1),
            ("#", _) if parameter(at + 1).is_some() => (Piece::Stringized, 2),
            ("__VA_OPT__", _) if optional.is_none() => {
                optional = Some((pieces.len(), depth));
                (Piece::Optional(0), 2)
            }
            (text, _) => match (text.strip_prefix("__devirt_"), parameter(at + 2), parameter(at + 4)) {
                (Some("calls"), Some(index), _) => (Piece::Doubt(Effects::CALL | Effects::WRITE, index), 4),
                (Some("constructs"), Some(index), _) => (Piece::Doubt(Effects::CONSTRUCT, index), 4),
                (Some("extends"), Some(index), _) => (Piece::Doubt(Effects::EXTEND | Effects::CONSTRUCT, index), 4),
                (Some("bare"), Some(index), _) => (Piece::Bare(index), 4),
                (Some("named"), Some(function_type), Some(name)) => (Piece::Named(function_type, name), 6),
                (Some("unique"), ..) if at + 2 < tokens.len() => (Piece::Unique(tokens[at + 2].interned().text), 4),
                _ => (Piece::Token(token.interned()), 1),
            },
        };
        pieces.push(piece);
        at += length;
    }
    pieces
}

impl Replacement {
    pub fn tokens(&self) -> impl Iterator<Item = &Token<'static>> {
        self.pieces.iter().filter_map(|piece| if let Piece::Token(token) = piece { Some(token) } else { None })
    }

    /// Its identifiers, but for those in attributes.
    pub fn names(&self) -> impl Iterator<Item = &Token<'static>> {
        let (mut depth, mut attribute_depth, mut previous) = (0, None, Kind::End);
        self.tokens().filter(move |token| {
            if token.kind == Kind::Attribute || matches!(token.text, "_Pragma" | "__pragma") {
                attribute_depth.get_or_insert(depth);
            } else if token.kind == Kind::OpenBracket && previous == Kind::OpenBracket {
                attribute_depth.get_or_insert(depth - 1);
            }
            depth += token.kind.nesting();
            previous = token.kind;
            attribute_depth.take_if(|outside| token.kind.closes() && depth <= *outside);
            token.is_identifier() && attribute_depth.is_none()
        })
    }

    pub fn used_parameter_count(&self) -> usize {
        let is_used = |index| self.pieces.iter().any(|piece| matches!(piece, Piece::Parameter(used) if *used == index));
        (0..self.parameter_count.unwrap_or(0)).filter(|&index| is_used(index)).count()
    }

    /// Whether it writes a class or a virtual method.
    pub fn shapes_hierarchy(&self) -> bool {
        self.tokens().any(|token| matches!(token.kind, Kind::Class | Kind::Virtual) || token.text == "override")
    }

    /// A constant cannot follow `::`, `.` or `->`. There the name is a member's, and this macro is not in force.
    pub fn may_follow(&self, previous: Option<&Token>) -> bool {
        let is_constant =
            matches!(self.pieces.first(), Some(Piece::Token(it)) if it.kind.is_literal() || it.kind.opens());
        !is_constant || previous.is_none_or(|token| !matches!(token.kind, Kind::Scope | Kind::Dot | Kind::Arrow))
    }

    /// Whether `other` is this with more put in.
    pub fn is_part_of(&self, other: &Self) -> bool {
        let mut rest = other.pieces.iter();
        self.pieces.iter().all(|piece| {
            rest.any(|candidate| match (piece, candidate) {
                (Piece::Token(one), Piece::Token(other)) => one.text == other.text,
                (Piece::Parameter(one), Piece::Parameter(other)) => one == other,
                _ => std::mem::discriminant(piece) == std::mem::discriminant(candidate),
            })
        })
    }

    pub fn pastes(&self) -> bool {
        self.pieces.iter().any(|piece| matches!(piece, Piece::Paste))
    }
}
