//! Qualified names, with their template arguments, and the names of operators.

use std::sync::LazyLock;

use devirt_model::{Name, name};
use rustc_hash::FxHashMap;

use super::Parser;
use crate::ast::{Expression, Layer, Path, PathDetail, Qualifier, Type, TypeBase};
use crate::token::Kind;

/// How readily a `<` after a name is taken to open template arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Angles {
    /// Wherever a `>` matches it.
    InType,
    /// Only where what is inside and what follows do not look like comparisons.
    InExpression,
}

/// No list of template arguments is looked for over more tokens and bracketed groups than this.
const MAX_ARGUMENT_TOKENS: usize = 4096;

impl Parser<'_, '_> {
    /// Also gives the token at which the last part starts.
    pub fn path(&mut self, angles: Angles) -> Option<(Path, usize)> {
        let mut qualifier = match self.kind() {
            Kind::Scope => self.expect(Kind::Scope).map(|()| Qualifier::Global)?,
            Kind::Decltype => {
                let operand = self.decltype_operand()?;
                self.expect(Kind::Scope).map(|()| Qualifier::Decltype(operand))?
            }
            _ => Qualifier::None,
        };
        for _ in 0..crate::limits::MAX_NESTING {
            let angles = if self.eat(Kind::Template) { Angles::InType } else { angles };
            let last = self.at;
            let name = self.unqualified_name()?;
            let arguments = self.template_arguments_end(self.at, angles).map(|close| self.template_arguments(close));
            let is_bare = qualifier == Qualifier::None && arguments.is_none();
            let path = Path { name, detail: (!is_bare).then(|| Box::new(PathDetail { qualifier, arguments })) };
            if !self.continues_path(self.at) {
                return Some((path, last));
            }
            self.at += 1;
            qualifier = Qualifier::Path(path);
        }
        None
    }

    fn continues_path(&self, at: usize) -> bool {
        self.kind_at(at) == Kind::Scope
            && matches!(self.kind_at(at + 1), Kind::Identifier | Kind::Tilde | Kind::Operator | Kind::Template)
    }

    /// Where the name that starts at `at` ends, and the token of its last part, without building it.
    pub fn path_end(&self, mut at: usize) -> Option<(usize, usize)> {
        at += usize::from(self.kind_at(at) == Kind::Scope);
        loop {
            at += usize::from(self.kind_at(at) == Kind::Template);
            let last = at;
            match self.kind_at(at) {
                Kind::Identifier => at += 1,
                Kind::Tilde if self.kind_at(at + 1) == Kind::Identifier => at += 2,
                Kind::Operator => return Some((at + 1, last)),
                _ => return None,
            }
            at = self.template_arguments_end(at, Angles::InType).map_or(at, |close| close + 1);
            if !self.continues_path(at) {
                return Some((at, last));
            }
            at += 1;
        }
    }

    pub(super) fn decltype_operand(&mut self) -> Option<Box<Expression>> {
        self.at += 1;
        (self.kind() == Kind::OpenParen).then(|| Box::new(self.inside(Self::whole_expression)))
    }

    fn unqualified_name(&mut self) -> Option<Name> {
        if let Some(name) = self.eat_identifier() {
            return Some(name);
        }
        if self.eat(Kind::Tilde) {
            return Some(Name::new(&["~", &self.eat_identifier()?].concat()));
        }
        self.expect(Kind::Operator)?;
        let (first, second) = (self.text(), self.text_at(self.at + 1));
        let (name, length) = match self.kind() {
            Kind::OpenParen | Kind::OpenBracket if self.next_kind().closes() => (operator_name(first), 2),
            Kind::New | Kind::Delete if second == "[" && self.kind_at(self.at + 2) == Kind::CloseBracket => {
                (Name::new(&format!("operator {first}[]")), 3)
            }
            Kind::GreaterJoined => (operator_name(if second == ">" { ">>" } else { ">>=" }), 2),
            Kind::String => (name!("operator\"\""), 1 + usize::from(self.next_kind() == Kind::Identifier)),
            Kind::New | Kind::Delete | Kind::CoAwait | Kind::Comma => (operator_name(first), 1),
            kind if (Kind::Arrow..=Kind::CompoundAssign).contains(&kind) => (operator_name(first), 1),
            _ => return self.conversion_name(),
        };
        self.at += length;
        Some(name)
    }

    fn conversion_name(&mut self) -> Option<Name> {
        let start = self.at;
        self.conversion = Some(self.pointer_type()?);
        let last =
            self.tokens[start..self.at].iter().rfind(|token| token.kind.is_word() && token.kind != Kind::Const)?;
        Some(Name::new(&["operator ", last.text].concat()))
    }

    /// The `>` that closes the template arguments which open at `open`, if any do.
    pub fn template_arguments_end(&self, open: usize, angles: Angles) -> Option<usize> {
        if self.kind_at(open) != Kind::Less || open == 0 {
            return None;
        }
        // `enable_if_t<N < 8, int>` has no end while each `<` is counted.
        let is_tight = |at: usize| self.tokens[at - 1].span.end == self.tokens[at].span.start;
        let retry = || {
            (angles == Angles::InType && (is_tight(open) || self.tokens[open - 1].kind == Kind::Template))
                .then(|| self.matching_angle(open, angles, is_tight))
        };
        self.matching_angle(open, angles, |_| true).or_else(|| retry().flatten())
    }

    fn matching_angle(&self, open: usize, angles: Angles, may_open: impl Fn(usize) -> bool) -> Option<usize> {
        let (mut at, mut depth, mut may_compare) = (open + 1, 1, false);
        for _ in 0..MAX_ARGUMENT_TOKENS {
            match self.kind_at(at) {
                Kind::Less
                    if matches!(self.tokens[at - 1].kind, Kind::Identifier | Kind::Template | Kind::Cast)
                        && may_open(at) =>
                {
                    depth += 1
                }
                Kind::Greater | Kind::GreaterJoined if depth == 1 => {
                    return (angles == Angles::InType || self.may_follow_arguments(at, may_compare)).then_some(at);
                }
                Kind::Greater | Kind::GreaterJoined => depth -= 1,
                Kind::Semicolon | Kind::End | Kind::CompoundAssign => return None,
                Kind::OpenBrace if self.is_block(at) => return None,
                Kind::And
                    if matches!(
                        self.kind_at(at + 1),
                        Kind::Greater | Kind::GreaterJoined | Kind::Comma | Kind::Ellipsis
                    ) => {}
                Kind::And | Kind::Or | Kind::Question | Kind::Assign | Kind::Arrow | Kind::Dot | Kind::Colon => {
                    may_compare = true
                }
                _ => {}
            }
            at = self.after(at);
        }
        None
    }

    fn may_follow_arguments(&self, close: usize, may_compare: bool) -> bool {
        match self.kind_at(close + 1) {
            Kind::Scope => !may_compare || self.tokens[close].span.end == self.tokens[close + 1].span.start,
            // `a < b || c > (d)`, but `f<a || b>()`.
            Kind::OpenParen => !may_compare || self.kind_at(close + 2) == Kind::CloseParen,
            Kind::Greater | Kind::GreaterJoined | Kind::Ordering => self.tokens[close].kind != Kind::GreaterJoined,
            Kind::Star | Kind::Ampersand | Kind::Plus => {
                !may_compare && self.tokens[close - 1].span.end == self.tokens[close].span.start
            }
            Kind::Not | Kind::Tilde | Kind::Increment => false,
            kind => !kind.is_word() && !kind.is_literal(),
        }
    }

    /// Whether the braces at `open` hold statements or members, rather than a list.
    pub fn is_block(&self, open: usize) -> bool {
        let close = self.after(open) - 1;
        let mut at = open + 1;
        while at < close && !matches!(self.tokens[at].kind, Kind::Semicolon | Kind::Comma | Kind::If | Kind::For) {
            at = self.after(at);
        }
        self.tokens[close - 1].kind == Kind::Semicolon || (at < close && self.tokens[at].kind != Kind::Comma)
    }

    /// The next comma outside brackets and template arguments, or else the first token that is `stop`.
    pub fn element_end(&self, mut at: usize, angles: Angles, stop: Kind) -> usize {
        while at < self.end && self.tokens[at].kind != Kind::Comma && self.tokens[at].kind != stop {
            let is_named = at > 0 && matches!(self.tokens[at - 1].kind, Kind::Identifier | Kind::Cast | Kind::Template);
            let close = is_named.then(|| self.template_arguments_end(at, angles)).flatten();
            at = self.after(close.unwrap_or(at));
        }
        at.min(self.end)
    }

    /// Reads each element up to the end. `read` need not use up an element.
    pub fn each_element(&mut self, mut read: impl FnMut(&mut Self)) {
        while !self.is_done() {
            let end = self.element_end(self.at, Angles::InType, Kind::End);
            self.within(self.at..end, &mut read);
            self.at = end + 1;
        }
        self.at = self.end;
    }

    fn template_arguments(&mut self, close: usize) -> Box<[Type]> {
        let mut arguments = Vec::new();
        self.within(self.at + 1..close, |parser| {
            parser.each_element(|parser| arguments.push(parser.template_argument()))
        });
        self.at = close + 1;
        arguments.into()
    }

    pub fn template_argument(&mut self) -> Type {
        let start = self.at;
        let base = if self.kind().is_literal() && start + 1 == self.end {
            TypeBase::Literal(self.tokens[start].name())
        } else if let Some(found) = self.attempt(Self::whole_type) {
            return found;
        } else {
            TypeBase::Computed(self.names_in(start..self.end))
        };
        let is_pack = start < self.end && self.tokens[self.end - 1].kind == Kind::Ellipsis;
        let plain = Type { base, ..Type::default() };
        if is_pack { plain.with(Layer::Pack) } else { plain }
    }
}

/// As a function would be named, from the operator's first token.
pub(super) fn operator_name(text: &str) -> Name {
    static NAMES: LazyLock<FxHashMap<&str, Name>> = LazyLock::new(|| {
        let plain =
            "+ - * / % ^ & | ~ ! = < > += -= *= /= %= ^= &= |= << >> <<= >>= == != <= >= <=> && || ++ -- , ->* -> .*";
        let spelled = [
            ("(", "()"),
            ("[", "[]"),
            ("new", " new"),
            ("delete", " delete"),
            ("co_await", " co_await"),
            ("and", "&&"),
            ("or", "||"),
            ("not", "!"),
            ("xor", "^"),
            ("compl", "~"),
            ("bitand", "&"),
            ("bitor", "|"),
            ("not_eq", "!="),
            ("and_eq", "&="),
            ("or_eq", "|="),
            ("xor_eq", "^="),
        ];
        let all = plain.split(' ').map(|text| (text, text)).chain(spelled);
        all.map(|(text, suffix)| (text, Name::new(&["operator", suffix].concat()))).collect()
    });
    NAMES.get(text).copied().unwrap_or_default()
}
