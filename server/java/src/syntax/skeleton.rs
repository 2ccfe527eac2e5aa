//! A file's declarations as Java text of their own, without comments or code.
//!
//! Of a body only the classes that it declares are kept, so what is typed in a body cannot disturb the outline:
//! `void f() { run(new Task(1) { void go() { stop(); } }); }` becomes `void f(){Object a=new Task(){void go(){}};}`.

use std::ops::Range;

use devirt_model::Span;

use super::tokens::{TokenKind, Tokens};

/// How deeply classes may be nested.
pub const MAX_CLASS_NESTING: usize = 64;
/// A local class is two steps below the class around it.
const MAX_DEPTH: usize = 2 * MAX_CLASS_NESTING;

/// A member's head that is longer than this is not Java, and would take tree-sitter long to give up on.
const MAX_HEAD_BYTES: u32 = 64 << 10;

#[derive(Default)]
pub struct Skeleton {
    pub text: String,
    /// Where each copied token is here and in the source, in order.
    origins: Vec<(u32, u32)>,
    /// Every member and class, the inner before the outer.
    pub members: Vec<Member>,
    /// Those that are not inside another, in order.
    pub bodies: Vec<Code>,
    /// Source that was left out though it may declare something.
    pub left_out: Vec<Span>,
    pub is_too_deep: bool,
}

pub struct Member {
    pub span: Span,
    /// Where its first brace or initializer is.
    pub head_end: u32,
}

pub struct Code {
    /// Where the skeleton has its stand-in.
    pub anchor: u32,
    /// The index of its member's first token.
    pub head: usize,
    pub tokens: Range<usize>,
}

impl Skeleton {
    pub fn new(tokens: &Tokens, start: usize) -> Self {
        let mut builder = Builder { tokens, skeleton: Self::default(), depth: 0, is_in_body: false, last: 0 };
        let is_compact = has_top_level_main(tokens, start);
        if is_compact {
            builder.write_for("final class $", start);
            builder.write("{");
        }
        builder.members(start..tokens.len());
        if is_compact {
            builder.write("}");
        }
        builder.skeleton
    }

    pub fn source_offset(&self, offset: u32) -> u32 {
        let before = self.origins.partition_point(|&(here, _)| here <= offset).checked_sub(1);
        before.map_or(0, |index| self.origins[index].1 + (offset - self.origins[index].0))
    }

    pub fn source_span(&self, span: Span) -> Span {
        let start = self.source_offset(span.start);
        Span::new(start, start.max(self.source_offset(span.end.saturating_sub(1)) + 1))
    }
}

/// A compact source file, whose class is implied.
fn has_top_level_main(tokens: &Tokens, start: usize) -> bool {
    let top_level = std::iter::successors(Some(start), |&index| Some(tokens.skip(index)));
    let mut top_level = top_level.take_while(|&index| index < tokens.len());
    top_level.any(|index| tokens.spelling(index) == "main" && tokens.spelling(index.wrapping_sub(1)) == "void")
}

struct Builder<'a> {
    tokens: &'a Tokens<'a>,
    skeleton: Skeleton,
    depth: usize,
    is_in_body: bool,
    /// The index of the token that was copied last.
    last: usize,
}

impl Builder<'_> {
    fn members(&mut self, range: Range<usize>) {
        let mut index = range.start;
        while index < range.end {
            let is_empty = self.tokens.is(index, b';') || self.tokens.kind(index) == TokenKind::Stray;
            index = if is_empty { index + 1 } else { self.member(index..range.end) };
        }
    }

    /// Copies the member at the start of `range`, and gives the index past it.
    fn member(&mut self, range: Range<usize>) -> usize {
        let tokens = self.tokens;
        self.write("\n");
        let start = self.offset();
        let (mut index, mut class_keyword, mut head_end) = (range.start, None, None);
        while index < range.end {
            match tokens.kind(index) {
                TokenKind::Mark(b'{') => {
                    head_end.get_or_insert(self.offset());
                    if let Some(keyword) = class_keyword {
                        self.doubt_if_unclosed(keyword..index, index);
                    }
                    match class_keyword.map(|keyword| tokens.spelling(keyword)) {
                        Some("enum") => self.class_body(index, Self::enum_members),
                        Some(_) => self.class_body(index, Self::members),
                        None => self.block(range.start, index),
                    }
                    index = tokens.skip(index);
                    break;
                }
                // A class's head that is still being typed, and the next member.
                _ if class_keyword.is_some() && self.interrupts_class_head(index) => break,
                TokenKind::Mark(b'=') => {
                    head_end.get_or_insert(self.offset());
                    index = self.initializer(range.start, index..range.end);
                    if !tokens.is(index, b',') {
                        self.write_for(";", if tokens.is(index, b';') { index } else { index - 1 });
                        break;
                    }
                }
                TokenKind::Mark(b';') => {
                    self.copy(index..index + 1);
                    index += 1;
                    break;
                }
                // The default of an annotation's element.
                TokenKind::Keyword if self.is_element_default(range.start, index) => {
                    while index < range.end && !tokens.is(index, b';') {
                        index = tokens.skip(index);
                    }
                }
                _ if head_end.is_none() && self.offset() - start > MAX_HEAD_BYTES => {
                    self.leave_out(index..range.end);
                    index = range.end;
                }
                _ => {
                    class_keyword = self.starts_class(index).then_some(index).or(class_keyword);
                    self.copy(index..tokens.skip(index));
                    index = tokens.skip(index);
                }
            }
        }
        let span = Span::new(start, self.offset());
        self.skeleton.members.push(Member { span, head_end: head_end.unwrap_or(span.end) });
        index
    }

    fn interrupts_class_head(&self, index: usize) -> bool {
        let tokens = self.tokens;
        let annotates_type =
            tokens.is(index, b'@') && matches!(tokens.spelling(index - 1), "extends" | "implements" | "&");
        tokens.kind(index) == TokenKind::Modifier
            || self.starts_class(index)
            || tokens.list[index].starts_line && self.starts_member(index) && !annotates_type
    }

    fn is_element_default(&self, head: usize, index: usize) -> bool {
        let tokens = self.tokens;
        let name = (head..index).rfind(|&before| !matches!(tokens.kind(before), TokenKind::Mark(b'[' | b']')));
        let name = name.filter(|&close| tokens.is(close, b')') && tokens.partner(close) + 1 == close);
        let follows_type = |close: usize| !matches!(tokens.spelling(close.wrapping_sub(3)), "@" | ".");
        tokens.spelling(index) == "default" && name.is_some_and(follows_type)
    }

    fn starts_class(&self, index: usize) -> bool {
        let tokens = self.tokens;
        match tokens.kind(index) {
            TokenKind::ClassKeyword => !tokens.is(index.wrapping_sub(1), b'.'),
            TokenKind::Word => {
                tokens.kind(index + 1) == TokenKind::Word
                    && matches!(tokens.kind(index + 2), TokenKind::Mark(b'(' | b'<'))
                    && tokens.spelling(index) == "record"
            }
            _ => false,
        }
    }

    fn class_body(&mut self, open: usize, members: fn(&mut Self, Range<usize>)) {
        let close = self.tokens.partner(open);
        self.write_for("{", open);
        self.nested(open + 1..close, members);
        self.write_for("}", close);
    }

    /// A class that is not closed yet may go on to override anything.
    fn doubt_if_unclosed(&mut self, head: Range<usize>, open: usize) {
        if self.tokens.spelling(self.tokens.partner(open)).is_empty() {
            self.leave_out(head);
        }
    }

    fn nested(&mut self, range: Range<usize>, write: impl FnOnce(&mut Self, Range<usize>)) {
        if self.depth < MAX_DEPTH {
            self.depth += 1;
            write(self, range);
            self.depth -= 1;
        } else {
            self.leave_out(range);
            self.skeleton.is_too_deep = true;
        }
    }

    fn enum_members(&mut self, range: Range<usize>) {
        let tokens = self.tokens;
        let mut index = range.start;
        loop {
            let mut name = index;
            while name < range.end && (tokens.is(name, b'@') || tokens.is(name, b',')) {
                name = if tokens.is(name, b'@') { tokens.skip_annotation(name) } else { name + 1 };
            }
            let open = if tokens.is(name + 1, b'(') { tokens.skip(name + 1) } else { name + 1 };
            let end = if tokens.is(open, b'{') { tokens.skip(open) } else { open };
            let is_last = end == range.end || tokens.is(end, b';');
            let is_followed = tokens.is(end, b',') || tokens.list.get(end).is_some_and(|next| next.starts_line);
            if name >= range.end || tokens.kind(name) != TokenKind::Word || !(is_last || is_followed) {
                break;
            }
            self.write("\n");
            self.code(name, name..end, |builder| {
                builder.copy(name..name + 1);
                builder.classes_in(name + 1..open, "(()->{", "})");
                if end > open {
                    builder.class_body(open, Self::members);
                }
            });
            self.write(",");
            index = end;
        }
        self.write(";");
        self.members(index + usize::from(tokens.is(index, b','))..range.end);
    }

    fn block(&mut self, head: usize, open: usize) {
        let close = self.tokens.partner(open);
        self.code(head, open..close + 1, |builder| {
            builder.write_for("{", open);
            builder.classes_in(open + 1..close, "", "");
            builder.write_for("}", close);
        });
    }

    /// Gives the index past the initializer whose `=` starts `range`.
    fn initializer(&mut self, head: usize, range: Range<usize>) -> usize {
        let tokens = self.tokens;
        let (mut end, mut not_declarators_until) = (range.start + 1, 0);
        while end < range.end && !tokens.is(end, b';') {
            if tokens.kind(end) == TokenKind::Modifier || tokens.list[end].starts_line && self.starts_member(end) {
                break;
            }
            // `int a = 1, b;` goes on with a declarator, `new Triple<A, B, C>()` does not.
            if tokens.is(end, b',') && end >= not_declarators_until {
                let is_name =
                    |index| matches!(tokens.kind(index), TokenKind::Word | TokenKind::Mark(b',' | b'[' | b']'));
                not_declarators_until = (end..).find(|&index| !is_name(index)).unwrap_or(end);
                if matches!(tokens.kind(not_declarators_until), TokenKind::Mark(b'=' | b';')) {
                    break;
                }
            }
            end = tokens.skip(end);
        }
        self.write("=");
        self.code(head, range.start + 1..end, |builder| {
            if !builder.classes_in(range.start + 1..end, "()->{", "}") {
                builder.write("0");
            }
        });
        end
    }

    /// Whether a line surely starts the next member, so that the semicolon before it is still to be typed.
    fn starts_member(&self, index: usize) -> bool {
        let tokens = self.tokens;
        let is_declaration = tokens.kind(index + 1) == TokenKind::Word && tokens.kind(index) != TokenKind::New;
        let follows_operator = matches!(tokens.kind(index - 1), TokenKind::New | TokenKind::Mark(b'<' | b','));
        self.starts_class(index)
            || matches!(tokens.spelling(index), "void" | "int" | "boolean" | "final" | "@")
                && is_declaration
                && !follows_operator
                && tokens.spelling(index - 1) != "instanceof"
    }

    fn code(&mut self, head: usize, tokens: Range<usize>, write: impl FnOnce(&mut Self)) {
        let was_in_body = std::mem::replace(&mut self.is_in_body, true);
        if !was_in_body {
            self.skeleton.bodies.push(Code { anchor: self.offset(), head, tokens });
        }
        write(self);
        self.is_in_body = was_in_body;
    }

    /// Writes the classes that some code declares between `before` and `after`, if there are any.
    fn classes_in(&mut self, range: Range<usize>, before: &str, after: &str) -> bool {
        let empty = self.skeleton.text.len();
        self.write(before);
        self.nested(range, Self::local_classes);
        let has_classes = self.skeleton.text.len() > empty + before.len();
        if has_classes {
            self.write(after)
        } else {
            self.skeleton.text.truncate(empty)
        }
        has_classes
    }

    fn local_classes(&mut self, range: Range<usize>) {
        let tokens = self.tokens;
        // The `new` and the `(` of each anonymous class whose arguments we are in.
        let mut creations: Vec<(usize, usize)> = Vec::new();
        // The closers of the blocks around a local class, which end its scope.
        let (mut blocks, mut written_blocks) = (Vec::new(), 0);
        let (mut index, mut statement, mut has_stray_method) = (range.start, range.start, false);
        while index < range.end {
            match tokens.kind(index) {
                TokenKind::New => creations.extend(self.anonymous_arguments(index).map(|open| (index, open))),
                TokenKind::Mark(b'{') | TokenKind::ClassKeyword | TokenKind::Word => {
                    let creation = creations.pop_if(|&mut (_, arguments)| tokens.skip(arguments) == index);
                    if creation.is_some() || self.starts_class(index) {
                        self.write(&"{".repeat(blocks.len().min(MAX_CLASS_NESTING).saturating_sub(written_blocks)));
                        written_blocks = blocks.len().min(MAX_CLASS_NESTING);
                        index = match creation {
                            Some((new, arguments)) => self.anonymous_class(new, arguments),
                            None => self.member(statement..blocks.last().copied().unwrap_or(range.end)).max(index + 1),
                        };
                        statement = index;
                        continue;
                    }
                    if tokens.is(index, b'{') {
                        has_stray_method |= self.opens_method(index);
                        blocks.push(tokens.partner(index));
                        statement = index + 1;
                    }
                }
                TokenKind::Mark(b'}') => {
                    blocks.pop();
                    if written_blocks > blocks.len() {
                        self.write("}");
                        written_blocks -= 1;
                    }
                    statement = index + 1;
                }
                TokenKind::Mark(b';' | b':') => statement = index + 1,
                TokenKind::Modifier => has_stray_method |= !matches!(tokens.spelling(index), "static" | "abstract"),
                _ => {}
            }
            index += 1;
        }
        self.write(&"}".repeat(written_blocks));
        if has_stray_method {
            self.leave_out(range);
        }
    }

    /// The `(` of the creation that starts with `new`, if a class body follows its arguments.
    fn anonymous_arguments(&self, new: usize) -> Option<usize> {
        let tokens = self.tokens;
        if tokens.kind(new.wrapping_sub(1)) == TokenKind::DoubleColon {
            return None;
        }
        let mut index = new + 1;
        loop {
            index = match tokens.kind(index) {
                TokenKind::Mark(b'@') => tokens.skip_annotation(index),
                TokenKind::Mark(b'(') => {
                    let is_closed = tokens.partner(index) > index && index > new + 1;
                    return (is_closed && tokens.is(tokens.skip(index), b'{')).then_some(index);
                }
                TokenKind::Word | TokenKind::Keyword => index + 1,
                TokenKind::Mark(b'.' | b'<' | b'>' | b',' | b'?' | b'[' | b']') => index + 1,
                _ => return None,
            };
        }
    }

    fn anonymous_class(&mut self, new: usize, arguments: usize) -> usize {
        let open = self.tokens.skip(arguments);
        self.write("\n");
        let start = self.offset();
        self.write(if self.tokens.is(new.wrapping_sub(1), b'.') { "Object a=this." } else { "Object a=" });
        self.copy(new..arguments);
        self.write("()");
        self.doubt_if_unclosed(new..arguments, open);
        self.class_body(open, Self::members);
        self.write(";");
        self.skeleton.members.push(Member { span: Span::new(start, self.offset()), head_end: start });
        self.tokens.skip(open)
    }

    /// Whether a brace in code follows `name(...)` or `throws Name`, as only a misplaced method's does.
    fn opens_method(&self, open: usize) -> bool {
        let tokens = self.tokens;
        let is_name = |index| matches!(tokens.kind(index), TokenKind::Word | TokenKind::Mark(b'.' | b','));
        let before = (0..open).rfind(|&index| !is_name(index)).unwrap_or(0);
        let is_after_name = || tokens.kind(tokens.partner(before).wrapping_sub(1)) == TokenKind::Word;
        tokens.spelling(before) == "throws" || before + 1 == open && tokens.is(before, b')') && is_after_name()
    }

    fn leave_out(&mut self, range: Range<usize>) {
        let tokens = self.tokens.list.get(range).unwrap_or_default();
        if let Some((first, last)) = tokens.first().zip(tokens.last()) {
            self.skeleton.left_out.push(Span::new(first.span.start, last.span.end));
        }
    }

    fn copy(&mut self, range: Range<usize>) {
        for index in range {
            let token = self.tokens.list[index];
            if token.starts_line {
                self.write("\n");
            } else if self.tokens.list[self.last].span.end != token.span.start {
                self.write(" ");
            }
            self.write_for(self.tokens.spelling(index), index);
        }
    }

    fn write_for(&mut self, text: &str, index: usize) {
        self.last = index.min(self.tokens.len() - 1);
        self.skeleton.origins.push((self.offset(), self.tokens.list[self.last].span.start));
        self.write(text);
    }

    fn write(&mut self, text: &str) {
        self.skeleton.text.push_str(text);
    }

    fn offset(&self) -> u32 {
        self.skeleton.text.len() as u32
    }
}
