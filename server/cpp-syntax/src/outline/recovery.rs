//! What is not understood outside the bodies: macros that nothing defines, and broken code. Its names are in doubt.

use std::ops::Range;

use devirt_model::{Cause, Doubt, Effects, Name, name};
use rustc_hash::FxHashSet;

use super::{Context, Head, Reader};
use crate::ast::{BodyOwner, Flags};
use crate::body_source::BodyKind;
use crate::token::{Kind, Token, identifiers, looks_like_macro};

impl<'a> Reader<'_, 'a> {
    /// Whether the identifier here starts no declaration, as in `REGISTER(Circle);` or `BEGIN_NAMESPACE` on its own.
    pub(super) fn is_unknown_macro(&self, context: Context) -> bool {
        let (parser, at) = (&self.parser, self.parser.at);
        match parser.next_kind() {
            Kind::OpenParen => {
                let is_pointer = parser.is_grouping(at + 1)
                    && matches!(parser.kind_at(parser.after(at + 1)), Kind::OpenParen | Kind::OpenBracket);
                let is_named =
                    !looks_like_macro(parser.text()) && parser.kind_at(parser.after(at + 1)) == Kind::OpenParen;
                let gives_type = parser.kind_at(parser.after(at + 1)) == Kind::Star;
                parser.text() != context.class_name && !is_pointer && !is_named && !gives_type
            }
            Kind::Semicolon | Kind::End | Kind::Extern | Kind::Typedef | Kind::Friend => true,
            // A return type on its own line is followed by a name and then by parameters.
            Kind::Identifier | Kind::Class | Kind::Enum
                if parser.starts_line_at(at + 1) && looks_like_macro(parser.text()) =>
            {
                let is_macro_next = parser.kind_at(at + 2) == Kind::Colon || looks_like_macro(parser.text_at(at + 1));
                parser.next_kind() != Kind::Identifier || is_macro_next
            }
            _ => self.starts_other_declaration(at + 1),
        }
    }

    /// One that is not made of specifiers and declarators.
    fn starts_other_declaration(&self, at: usize) -> bool {
        let kind = self.parser.kind_at(at + usize::from(self.parser.kind_at(at) == Kind::Inline));
        matches!(
            kind,
            Kind::Access | Kind::Template | Kind::Using | Kind::Namespace | Kind::StaticAssert | Kind::Export
        )
    }

    /// It may write a class that derives from an argument, an override that is named by one, or a call.
    pub(super) fn unknown_macro(&mut self, head: Head, context: Context<'a>) -> Option<()> {
        let start = self.parser.at;
        self.parser.at += 1;
        self.parser.skip_parentheses();
        let (tokens, end) = (self.parser.tokens, self.parser.at);
        let cause = Cause::UnknownMacro(tokens[start].name());
        let is_guide = self.parser.kind() == Kind::Arrow && self.parser.text_at(end + 1) == tokens[start].text;
        // `DISALLOW_COPY(Shape);` cannot derive from the class that it is in.
        let names = identifiers(&tokens[start + 1..end]).filter(|token| token.text != context.class_name && !is_guide);
        self.found.doubts.extend(names.map(|token| (token.span.start, Doubt::new(token.name(), Effects::CODE, cause))));
        let is_specifier = self.parser.kind().is_word() && !self.starts_other_declaration(end);
        let is_annotation = is_specifier && !self.parser.starts_line_at(end) || head.template.is_some();
        match self.parser.kind() {
            Kind::OpenBrace => {
                self.note_unread_members(context, start);
                self.stray_block(context);
            }
            // `BENCHMARK(run)->Arg(8);`, or the deduction guide `Box(T) -> Box<T>;`.
            Kind::Arrow | Kind::Dot => {
                self.parser.at = self.parser.find(end, |kind| kind == Kind::Semicolon);
                (!self.hides_class(end..self.parser.at)).then_some(())?;
                if !is_guide {
                    self.doubt_each(end..self.parser.at, Effects::USE, cause);
                }
            }
            // `API(int) count();` has the type among the arguments.
            _ if is_annotation && !looks_like_macro(self.parser.text()) => {
                return self.simple_declaration(Head { has_unknown_macro: true, ..head }, context);
            }
            _ => {
                self.class_of(context).into_iter().for_each(|class| class.flags |= Flags::INCOMPLETE);
                // Any other name is most likely the start of a member that is being typed.
                if looks_like_macro(tokens[start].text) || end > start + 1 {
                    self.note_unread_members(context, start);
                }
            }
        }
        Some(())
    }

    /// Gives up the rest of the line, so that the next one gets its chance.
    pub(super) fn recover(&mut self, start: usize, context: Context<'a>) {
        self.class_of(context).into_iter().for_each(|class| class.flags |= Flags::INCOMPLETE);
        let parser = &self.parser;
        self.found.broken.extend(parser.tokens.get(start).map(|first| first.span.start));
        let mut end = start;
        while end < parser.end
            && (end == start || !parser.starts_line_at(end))
            && parser.kind_at(end) != Kind::OpenBrace
        {
            if parser.defines_class(end) {
                end = self.broken_class_end(end);
                break;
            }
            end = parser.after(end);
            if parser.tokens[end - 1].kind == Kind::Semicolon {
                break;
            }
        }
        let says_hierarchy = |it: &Token| {
            matches!(it.kind, Kind::Class | Kind::Virtual | Kind::Access) || matches!(it.text, "override" | "final")
        };
        let effects = if parser.tokens[start..end].iter().any(says_hierarchy) {
            Effects::CODE
        } else if self.class_of(context).is_some_and(|class| !class.bases.is_empty()) {
            Effects::USE | Effects::OVERRIDE
        } else {
            Effects::USE
        };
        self.doubt_each(start..end, effects, Cause::BrokenCode);
        self.parser.at = end;
        if self.parser.kind() == Kind::OpenBrace {
            self.stray_block(context);
        }
    }

    /// Braces whose head was not understood hold declarations or statements.
    fn stray_block(&mut self, context: Context<'a>) {
        let (open, after) = (self.parser.at, self.parser.after(self.parser.at));
        let declares = |kind| matches!(kind, Kind::Access | Kind::Virtual | Kind::Template | Kind::Namespace);
        let is_outline = self.parser.inside(|parser| parser.find(parser.at, declares) < parser.end);
        if is_outline || self.parser.tokens[open..after].iter().any(|token| token.text == "override") {
            self.doubt_each(open..after, Effects::CODE, Cause::BrokenCode);
        }
        self.add_body(BodyOwner::Other(context.scope), BodyKind::Function, open..after);
    }

    /// Past the members, or else where the next declaration starts: `class Half : public` must not swallow it.
    fn broken_class_end(&self, key: usize) -> usize {
        let parser = &self.parser;
        let mut at = key + 1;
        loop {
            let is_next = parser.starts_line_at(at) && parser.tokens[at].indent <= parser.tokens[key].indent;
            match parser.kind_at(at) {
                Kind::OpenBrace => return parser.after(at),
                Kind::Semicolon | Kind::End | Kind::Class | Kind::Namespace => return at.min(parser.end),
                kind if kind.closes() || (is_next && kind.is_word() && kind != Kind::Access) => return at,
                _ => at = parser.after(at),
            }
        }
    }

    /// Whatever broken code around it was taken for, a class that is not in the outline leaves doubt.
    pub(super) fn doubt_unread_classes(&mut self) {
        let mut at = 0;
        while at < self.parser.end {
            let is_key = self.parser.tokens[at].kind == Kind::Class && !self.class_keys.contains(&at);
            let head_end = is_key.then(|| self.parser.definition_start(at)).flatten();
            let start = at;
            // `enum class Kind : Small {`
            let has_base =
                |colon: usize| self.parser.defines_class(start) || self.parser.kind_at(colon + 1) == Kind::Access;
            at += 1;
            if head_end.is_some_and(|end| self.parser.kind_at(end) == Kind::Colon && has_base(end)) {
                at = self.broken_class_end(start);
                self.doubt_each(start..at, Effects::CODE, Cause::BrokenCode);
            }
        }
    }

    /// Whether an initializer that lacks its `;` has run on into a class's definition.
    pub(super) fn hides_class(&self, range: Range<usize>) -> bool {
        let mut at = range.start;
        while at < range.end
            && !matches!(self.parser.tokens[at].kind, Kind::Class | Kind::Virtual | Kind::Namespace | Kind::Access)
        {
            at = self.parser.after(at);
        }
        at < range.end
    }

    /// A plugin or a QML element.
    pub(super) fn doubt_class_made_by_qt(&mut self, context: Context) -> Option<()> {
        let doubt = Doubt::new(
            Name::new(context.class_name),
            Effects::CONSTRUCT | Effects::EXTEND,
            Cause::Framework(name!("Q_OBJECT")),
        );
        self.found.doubts.push((0, doubt));
        self.parser.expect(Kind::Semicolon)
    }

    pub(super) fn doubt_past_limit(&mut self, range: Range<usize>) {
        self.doubt_each(range, Effects::CODE, Cause::Limit);
    }

    pub(super) fn doubt_each(&mut self, range: Range<usize>, effects: Effects, cause: Cause) {
        let names = identifiers(&self.parser.tokens[range]);
        self.found.doubts.extend(names.map(|token| (token.span.start, Doubt::new(token.name(), effects, cause))));
    }

    /// Every name between the bodies that was not read may be used, as in an enumerator's value or a `requires` clause.
    /// Nothing runs there, but it would not compile without what it names.
    pub(super) fn doubt_passed_over(&mut self) {
        let tokens = self.parser.tokens;
        let mut is_in_body = vec![false; tokens.len()];
        self.found.bodies.iter().for_each(|body| is_in_body[body.tokens.clone()].fill(true));
        let mut seen = FxHashSet::default();
        for at in self.parser.passed_over().filter(|&at| !is_in_body[at]) {
            // It may be the argument of a template that derives from it.
            let is_argument = at > 0 && tokens[at - 1].kind == Kind::Less;
            let effects = if is_argument { Effects::CALL | Effects::PENDING } else { Effects::CALL };
            if seen.insert((tokens[at].word, is_argument)) {
                self.found.doubts.push((tokens[at].span.start, Doubt::new(tokens[at].name(), effects, Cause::Escapes)));
            }
        }
    }

    /// The expression of a `decltype` is read for its type alone, so what it calls is in doubt.
    pub(super) fn doubt_calls_in_types(&mut self, range: Range<usize>) {
        let mut at = range.start;
        while at < range.end {
            let is_decltype = self.parser.tokens[at].kind == Kind::Decltype;
            at += 1;
            if is_decltype && self.parser.kind_at(at) == Kind::OpenParen {
                self.doubt_each(at..self.parser.after(at), Effects::CALL, Cause::Escapes);
                at = self.parser.after(at);
            }
        }
    }

    /// A macro that nothing defines stands among the members, and may declare any.
    pub(super) fn note_unread_members(&mut self, context: Context, by: usize) {
        let cause = Cause::UnknownMacro(self.parser.tokens[by].name());
        if let Some(class) = self.class_of(context) {
            class.unread_members.get_or_insert(cause);
        }
    }
}
