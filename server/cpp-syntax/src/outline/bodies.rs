//! Notes where a body is, and reads the classes that it holds: they belong in the outline.

use std::ops::Range;

use super::{Context, Head, Reader};
use crate::ast::{BodyIndex, BodyOwner, ClassIndex, Flags, Scope};
use crate::body_source::BodyKind;
use crate::limits::MAX_NESTING;
use crate::token::{Kind, Marks};

pub(crate) struct FoundBody {
    pub kind: BodyKind,
    pub tokens: Range<usize>,
    /// The outermost classes that it defines, by their tokens.
    pub classes: Vec<(Range<usize>, ClassIndex)>,
}

impl Reader<'_, '_> {
    /// Leaves the cursor where it is.
    pub(super) fn add_body(&mut self, owner: BodyOwner, kind: BodyKind, tokens: Range<usize>) -> BodyIndex {
        let index = self.found.bodies.len();
        self.found.outline.bodies.push(owner);
        self.found.bodies.push(FoundBody { kind, tokens: tokens.clone(), classes: Vec::new() });
        let (at, end) = (self.parser.at, std::mem::replace(&mut self.parser.end, tokens.end));
        if tokens.clone().any(|at| self.parser.defines_class(at)) {
            if self.depth < MAX_NESTING {
                self.depth += 1;
                self.local_declarations(index, tokens);
                self.depth -= 1;
            } else {
                self.doubt_past_limit(tokens);
            }
        }
        (self.parser.at, self.parser.end) = (at, end);
        index as BodyIndex
    }

    /// The aliases and usings are read too, as a local class may name its base through them.
    fn local_declarations(&mut self, body: usize, tokens: Range<usize>) {
        let context = Context { scope: Scope::Body(body as BodyIndex), ..Context::default() };
        let mut at = tokens.start;
        while at < tokens.end {
            self.parser.at = at;
            let mut head = Head { start: at, ..Head::default() };
            head.flags.set(Flags::CONDITIONAL, self.parser.tokens[at].marks.contains(Marks::CONDITIONAL));
            let is_plain_typedef = |reader: &Self| {
                let parser = &reader.parser;
                parser.kind_at(parser.find(at, |kind| kind.ends_statement() || kind.closes())) == Kind::Semicolon
            };
            match self.parser.kind() {
                Kind::Class if self.parser.defines_class(at) => match self.class_definition(&mut head, context) {
                    Some(class) => {
                        self.found.bodies[body].classes.push((at..self.parser.at, class));
                        at = self.parser.at - 1;
                    }
                    None => self.found.broken.push(self.parser.tokens[at].span.start),
                },
                Kind::Using | Kind::Namespace if is_plain_typedef(self) => _ = self.using(head, context),
                Kind::Typedef if is_plain_typedef(self) => _ = self.simple_declaration(head, context),
                _ => {}
            }
            at += 1;
        }
    }
}
