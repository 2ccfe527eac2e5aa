//! Reads a file's declarations from its tokens, and finds where its bodies are without parsing them.

mod bodies;
mod classes;
mod declarations;
mod functions;
mod recovery;

use std::ops::Range;

use devirt_model::{Access, Cause, Doubt, Effects, Span};
use rustc_hash::FxHashSet;

pub(crate) use self::bodies::FoundBody;
use crate::ast::{
    Alias, BodyOwner, Class, ClassIndex, Enum, Flags, Namespace, Outline, Position, Positions, Scope, Statement,
    Template, Type, TypeBase, Using,
};
use crate::body_source::BodyKind;
use crate::limits::MAX_NESTING;
use crate::parse::Parser;
use crate::token::{Kind, Marks, Token};

#[derive(Default)]
pub(crate) struct Declarations {
    pub outline: Outline,
    pub positions: Positions,
    pub bodies: Vec<FoundBody>,
    /// With the offset of what raised each.
    pub doubts: Vec<(u32, Doubt)>,
    /// Where the declarations start that did not parse.
    pub broken: Vec<u32>,
}

pub(crate) fn read_declarations(tokens: &[Token], partners: &[u32], unread_includes: &[u32]) -> Declarations {
    let mut reader = Reader {
        parser: Parser::new(tokens, partners, None),
        found: Declarations::default(),
        depth: 0,
        variant: None,
        class_keys: FxHashSet::default(),
        unread_includes,
    };
    reader.declarations(Context::default());
    reader.settle_variant();
    reader.doubt_unread_classes();
    reader.doubt_passed_over();
    reader.found
}

struct Reader<'t, 'a> {
    parser: Parser<'t, 'a>,
    found: Declarations,
    depth: usize,
    /// The keyword of each class that has been read.
    class_keys: FxHashSet<usize>,
    /// Their offsets, in order.
    unread_includes: &'t [u32],
    /// The class just read, if it is the copy for another `#if` branch of the one that follows, and its head's tokens.
    variant: Option<(ClassIndex, Range<usize>)>,
}

/// What a declaration takes from where it stands.
#[derive(Clone, Copy, Default)]
struct Context<'a> {
    scope: Scope,
    access: Access,
    /// Empty outside a class.
    class_name: &'a str,
    flags: Flags,
}

/// What is known of a declaration before its specifiers.
#[derive(Default)]
struct Head {
    start: usize,
    template: Template,
    flags: Flags,
    has_unknown_macro: bool,
}

impl<'a> Reader<'_, 'a> {
    fn declarations(&mut self, mut context: Context<'a>) {
        while !self.parser.is_done() {
            if self.access_label(&mut context) || self.parser.eat(Kind::Semicolon) {
                continue;
            }
            let start = self.parser.at;
            if self.declaration(context).is_none() || self.parser.at <= start {
                self.parser.default_arguments.clear();
                self.recover(start, context);
            }
        }
    }

    /// At a `{`.
    fn nested_declarations(&mut self, context: Context<'a>) {
        let (open, after) = (self.parser.at, self.parser.after(self.parser.at));
        if self.depth < MAX_NESTING {
            let outer_end = std::mem::replace(&mut self.parser.end, after - 1);
            (self.parser.at, self.depth) = (open + 1, self.depth + 1);
            self.declarations(context);
            (self.parser.end, self.depth) = (outer_end, self.depth - 1);
        } else {
            self.doubt_past_limit(open..after);
        }
        self.parser.at = after;
    }

    /// Also `public slots:` and `signals:`, where nothing says that they are Qt's.
    fn access_label(&mut self, context: &mut Context) -> bool {
        let parser = &mut self.parser;
        let length = match (parser.kind(), parser.next_kind()) {
            (Kind::Access, Kind::Identifier) if parser.kind_at(parser.at + 2) == Kind::Colon => 3,
            (Kind::Access, next) => 1 + usize::from(next == Kind::Colon),
            (Kind::Identifier, Kind::Colon)
                if !context.class_name.is_empty()
                    && (parser.starts_line_at(parser.at + 2) || parser.text().to_lowercase().ends_with("signals")) =>
            {
                2
            }
            _ => return false,
        };
        context.access = access(parser.text());
        let is_qt = parser.tokens[parser.at..parser.at + length].iter().any(|token| token.is_identifier());
        context.flags.set(Flags::REFLECTED, is_qt);
        parser.at += length;
        true
    }

    fn declaration(&mut self, context: Context<'a>) -> Option<()> {
        let mut head = Head { start: self.parser.at, flags: context.flags, ..Head::default() };
        let marks = self.parser.tokens[head.start].marks;
        head.flags.set(Flags::CONDITIONAL, marks.contains(Marks::CONDITIONAL));
        head.flags.set(Flags::UNLIKELY, marks.contains(Marks::UNLIKELY));
        loop {
            head.flags |= self.parser.attributes();
            let parser = &mut self.parser;
            match (parser.kind(), parser.next_kind()) {
                (Kind::Export, _) => head.flags |= Flags::EXPORTED,
                (Kind::Inline, Kind::Namespace) | (Kind::Extern, Kind::Template) => {}
                (Kind::Extern, Kind::String)
                    if matches!(parser.kind_at(parser.at + 2), Kind::OpenBrace | Kind::Template) =>
                {
                    parser.at += 1;
                    head.flags.set(Flags::C_LINKAGE, parser.text() == "\"C\"");
                }
                (Kind::OpenBrace, _) if parser.at > head.start => {
                    self.nested_declarations(Context { flags: head.flags, ..context });
                    return Some(());
                }
                (Kind::Template, Kind::Less) => {
                    parser.at += 1;
                    let outer = head.template.take().unwrap_or_default();
                    head.template = Some(outer.into_iter().chain(parser.template_parameters()?).collect());
                    parser.skip_requires_clause();
                    continue;
                }
                (Kind::Template, _) => return self.explicit_instantiation(context),
                (Kind::Namespace, _) if parser.kind_at(parser.at + 2) != Kind::Assign => {
                    return self.namespace(&head, context);
                }
                (Kind::Using | Kind::Namespace, _) => return self.using(head, context),
                (Kind::Semicolon, _) if head.flags.contains(Flags::REFLECTED) => {
                    return self.doubt_class_made_by_qt(context);
                }
                (Kind::StaticAssert, Kind::OpenParen) => {
                    let start = parser.at;
                    parser.at = parser.after(start + 1);
                    if parser.kind() == Kind::Semicolon {
                        let tokens = start..parser.at + 1;
                        self.add_body(BodyOwner::Other(context.scope), BodyKind::Expression, tokens);
                    }
                    return Some(());
                }
                (Kind::StaticAssert | Kind::Asm, _) => return self.skip_declaration(),
                (Kind::Identifier, Kind::Template) if !parser.starts_line_at(parser.at + 1) => {}
                (Kind::Identifier, _) if self.is_concept_or_module(&head, context) => {
                    if head.template.is_some() && self.parser.next_kind() == Kind::Identifier {
                        let (name, scope) = (self.parser.tokens[self.parser.at + 1].name(), context.scope);
                        let concept = Alias { scope, name, template: head.template, ..Default::default() };
                        self.found.outline.aliases.push(concept);
                    }
                    return self.skip_declaration();
                }
                (Kind::Identifier, _) if self.is_unknown_macro(context) => return self.unknown_macro(head, context),
                _ => return self.simple_declaration(head, context),
            }
            self.parser.at += 1;
        }
    }

    fn is_concept_or_module(&self, head: &Head, context: Context) -> bool {
        let next = self.parser.next_kind();
        let may_be_module = context.scope == Scope::Global
            && !matches!(next, Kind::Star | Kind::Ampersand | Kind::Scope | Kind::OpenParen);
        match self.parser.text() {
            "concept" => head.template.is_some(),
            "module" | "import" => may_be_module && !self.parser.kind_at(self.parser.at + 2).opens(),
            _ => false,
        }
    }

    fn skip_declaration(&mut self) -> Option<()> {
        self.parser.at = self.parser.find(self.parser.at, |kind| kind == Kind::Semicolon);
        Some(())
    }

    fn explicit_instantiation(&mut self, context: Context) -> Option<()> {
        let parser = &mut self.parser;
        // A `template` that is still being typed must not take the definition after it.
        (parser.kind_at(parser.find(parser.at, Kind::ends_statement)) == Kind::Semicolon).then_some(())?;
        parser.at += 1;
        if parser.eat(Kind::Class) {
            parser.attributes();
            while parser.kind() == Kind::Identifier && parser.next_kind() == Kind::Identifier {
                parser.at += 1;
            }
            let path = parser.path(crate::parse::Angles::InType)?.0;
            self.found.outline.instantiations.push((context.scope, path));
        }
        // That of a function is not read.
        let rest = parser.at..parser.find(parser.at, |kind| kind == Kind::Semicolon);
        parser.at = rest.end;
        self.doubt_each(rest, Effects::CALL, Cause::Template);
        Some(())
    }

    fn namespace(&mut self, head: &Head, context: Context<'a>) -> Option<()> {
        let parser = &mut self.parser;
        let mut is_inline = parser.at > head.start && parser.tokens[parser.at - 1].kind == Kind::Inline;
        parser.at += 1;
        parser.attributes();
        let mut parts = Vec::new();
        loop {
            is_inline |= parser.eat(Kind::Inline);
            parts.push((parser.eat_identifier().unwrap_or_default(), std::mem::take(&mut is_inline)));
            if !parser.eat(Kind::Scope) {
                break;
            }
        }
        parser.attributes();
        parser.skip_trailing_macros();
        (parser.kind() == Kind::OpenBrace && parts.len() <= MAX_NESTING).then_some(())?;
        let mut scope = context.scope;
        for (name, is_inline) in parts {
            self.found.outline.namespaces.push(Namespace { scope, name, is_inline });
            scope = Scope::Namespace(self.found.outline.namespaces.len() as u32 - 1);
        }
        self.nested_declarations(Context { scope, flags: head.flags, ..context });
        Some(())
    }

    fn using(&mut self, mut head: Head, context: Context<'a>) -> Option<()> {
        let start = self.parser.at;
        if self.parser.kind_at(start + 3) == Kind::Class && self.parser.defines_class(start + 3) {
            self.parser.at = start + 3;
            let base = TypeBase::Defined(self.class_definition(&mut head, context)?);
            let (name, target) = (self.parser.tokens[start + 1].name(), Type { base, ..Type::default() });
            self.found.outline.aliases.push(Alias {
                scope: context.scope,
                name,
                template: None,
                target,
                flags: head.flags,
            });
            return Some(());
        }
        for statement in self.parser.using_declaration()? {
            match statement {
                Statement::Alias(alias) => {
                    let (scope, template, flags) = (context.scope, head.template.take(), head.flags);
                    self.found.outline.aliases.push(Alias { scope, template, flags, ..*alias });
                }
                Statement::Using(using) => self.found.outline.usings.push(Using { scope: context.scope, ..*using }),
                Statement::Enum(name, enumerators) => {
                    self.found.outline.enums.push(Enum { scope: context.scope, name, enumerators, flags: head.flags });
                }
                _ => {}
            }
        }
        self.doubt_calls_in_types(start..self.parser.at);
        self.parser.expect(Kind::Semicolon)
    }

    /// Of a declaration that starts at `start` and has just been read. `name` is the tokens of its name's last part.
    fn position(&self, start: usize, name: Range<usize>) -> Position {
        let tokens = self.parser.tokens;
        let (first, last) = (&tokens[name.start], &tokens[name.end - 1]);
        let name = Span::new(first.span.start, last.span.end.max(first.span.end));
        let whole =
            Span::new(tokens[start].span.start.min(name.start), tokens[self.parser.at - 1].span.end.max(name.end));
        Position { name, whole, is_written: first.is_plain() }
    }

    /// Where text can be put in behind the token before `at`.
    fn offset_before(&self, at: usize) -> Option<u32> {
        let tokens = self.parser.tokens;
        let is_between_uses = tokens[at - 1].is_plain() || tokens.get(at).is_some_and(Token::is_plain);
        let is_use_end = tokens[at - 1].is_plain() || (!tokens[at - 1].is_written() && !tokens[at - 1].is_identifier());
        (is_between_uses && is_use_end).then_some(tokens[at - 1].span.end)
    }

    fn class_of(&mut self, context: Context) -> Option<&mut Class> {
        let Scope::Class(index) = context.scope else { return None };
        self.found.outline.classes.get_mut(index as usize)
    }
}

/// The other builds may derive from it, so it is not final. Nor can it be made so, or a build would say it twice.
fn is_optional_final(token: &Token) -> bool {
    token.is_identifier() && (token.marks.contains(Marks::VARIANT) || is_macro_for_final(token.text))
}

fn is_macro_for_final(name: &str) -> bool {
    matches!(name.rsplit('_').next(), Some("FINAL" | "SEALED"))
}

fn access(keyword: &str) -> Access {
    match keyword {
        "private" => Access::Private,
        "protected" => Access::Protected,
        _ => Access::Public,
    }
}
