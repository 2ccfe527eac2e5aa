//! Class definitions: the head, with any macros in it, and the bases.

use devirt_model::{Access, Cause, Effects};

use super::{Context, Head, Reader, access, is_macro_for_final, is_optional_final};
use crate::ast::{BaseClause, Class, ClassIndex, ClassPosition, Flags, Path, Scope};
use crate::parse::Angles;
use crate::token::{Kind, Marks, looks_like_macro};

/// A class with one of these bases hands its virtual calls to another language, which may override its other bases.
const BINDING_BASES: [(&str, &str); 4] =
    [("Swig", "Director"), ("python", "wrapper"), ("bp", "wrapper"), ("emscripten", "wrapper")];

/// A class's name, the token of its last part, and the token after it.
type ClassName = (Path, usize, usize);

impl<'a> Reader<'_, 'a> {
    /// At the keyword of a class that is defined here.
    pub(super) fn class_definition(&mut self, head: &mut Head, context: Context<'a>) -> Option<ClassIndex> {
        let key = self.parser.at;
        let head_end = self.parser.definition_start(key)?;
        let mut flags = head.flags;
        flags.set(Flags::UNION, self.parser.text() == "union");
        let default_access = if self.parser.text() == "class" { Access::Private } else { Access::Public };
        let (path, name, name_end) = self.class_name(head_end, &mut flags)?.unwrap_or((Path::default(), key, key + 1));
        let bases = self.base_clauses(default_access)?;
        let open = self.parser.at;
        self.doubt_calls_in_types(key..open);
        let binding =
            self.parser.tokens[head_end..open].windows(3).find(|it| BINDING_BASES.contains(&(it[0].text, it[2].text)));
        if let Some(binding) = binding {
            self.doubt_each(head_end..open, Effects::EXTEND, Cause::Framework(binding[0].name()));
        }
        let (scope, template, access) = (context.scope, head.template.take(), context.access);
        let class =
            Class { scope, path, template, bases, access, flags, unread_members: None, friend_scopes: Vec::new() };
        let index = self.add_class(class);
        self.class_keys.insert(key);
        let tokens = self.parser.tokens;
        let class_name = if name == key { "struct" } else { tokens[name].text };
        let flags = head.flags & Flags::C_LINKAGE;
        self.nested_declarations(Context { scope: Scope::Class(index), access: default_access, class_name, flags });
        let close = self.parser.at - 1;
        let mut position = self.position(head.start, name..name + 1);
        position.is_written &= tokens[key].is_plain() || tokens[open].is_plain();
        position.is_written &= !tokens[key..head_end].iter().any(is_optional_final);
        if self.parser.kind() == Kind::Semicolon {
            position.whole.end = position.whole.end.max(tokens[close + 1].span.end);
        }
        let final_offset = self.offset_before(name_end).filter(|_| position.is_written && name != key);
        // `final` would have to go into each branch's head.
        let was_split = self.found.positions.classes[index as usize] != ClassPosition::default();
        let is_split = |it: &ClassPosition| was_split && it.position.name != position.name;
        let place = &mut self.found.positions.classes[index as usize];
        *place = ClassPosition { position, final_offset: final_offset.filter(|_| !is_split(place)) };
        if tokens[close].marks.contains(Marks::VARIANT) {
            self.variant = Some((index, key..open));
        } else if tokens[close].marks.contains(Marks::REPAIRED) {
            // Some of its members may have been taken for what follows it.
            self.found.outline.classes[index as usize].flags |= Flags::INCOMPLETE;
            self.doubt_each(head_end..open, Effects::EXTEND, Cause::BrokenCode);
        } else if self.has_unread_members(open, close) {
            let class = &mut self.found.outline.classes[index as usize];
            class.flags |= Flags::INCOMPLETE;
            class.unread_members = Some(Cause::UnreadableFile);
        }
        Some(index)
    }

    /// Whether an `#include` that was not read stands among the members, and not inside an enum or a body.
    fn has_unread_members(&self, open: usize, close: usize) -> bool {
        let includes_before =
            |at: usize| self.unread_includes.partition_point(|&offset| offset < self.parser.tokens[at].span.start);
        let starts = std::iter::successors(Some(open + 1), |&at| (at < close).then(|| self.parser.after(at)));
        includes_before(open) < includes_before(close)
            && starts.into_iter().any(|at| includes_before(at - 1) < includes_before(at))
    }

    /// Joins it with the copy that was made of it for another branch, if there is one.
    fn add_class(&mut self, mut class: Class) -> ClassIndex {
        let classes = &mut self.found.outline.classes;
        let is_same = |(index, _): &mut (ClassIndex, _)| {
            let variant = &classes[*index as usize];
            variant.scope == class.scope && variant.path == class.path
        };
        if let Some((index, _)) = self.variant.take_if(is_same) {
            let variant = &mut classes[index as usize];
            let mut bases = class.bases.into_vec();
            for base in std::mem::take(&mut variant.bases) {
                if bases.iter().all(|known| known.class != base.class) {
                    bases.push(base);
                }
            }
            let is_final = class.flags.contains(Flags::FINAL) && variant.flags.contains(Flags::FINAL);
            class.flags = (class.flags | (variant.flags - Flags::CONDITIONAL - Flags::UNLIKELY)) - Flags::FINAL;
            class.flags.set(Flags::FINAL, is_final);
            *variant = Class { bases: bases.into(), ..class };
            return index;
        }
        self.settle_variant();
        self.found.outline.classes.push(class);
        self.found.positions.classes.push(ClassPosition::default());
        self.found.outline.classes.len() as u32 - 1
    }

    /// A copy that was not joined with its original lacks the members that they share.
    pub(super) fn settle_variant(&mut self) {
        if let Some((_, head)) = self.variant.take() {
            self.doubt_each(head, Effects::EXTEND, Cause::BrokenCode);
        }
    }

    /// Of the words in `class API Shape FINAL`, the name is the last that is no macro, or else the last.
    fn class_name(&mut self, head_end: usize, flags: &mut Flags) -> Option<Option<ClassName>> {
        let parser = &mut self.parser;
        let mut name: Option<ClassName> = None;
        parser.at += 1;
        loop {
            *flags |= parser.attributes();
            if parser.at >= head_end {
                return Some(name);
            }
            let text = parser.text();
            if name.is_some() && matches!(text, "final" | "sealed" | "__final") {
                flags.set(Flags::FINAL, !is_optional_final(&parser.tokens[parser.at]));
                parser.at += 1;
            } else if parser.next_kind() == Kind::OpenParen {
                *flags |= Flags::EXPORTED;
                parser.at = parser.after(parser.at + 1);
            } else {
                let (path, last) = parser.path(Angles::InType)?;
                let is_macro = path.detail.is_none() && looks_like_macro(text);
                let has_name = name.as_ref().is_some_and(|(it, ..)| it.detail.is_some() || !looks_like_macro(&it.name));
                let says_final = name.is_some() && is_macro_for_final(text);
                if !(is_macro && (has_name || says_final)) && name.replace((path, last, parser.at)).is_some() {
                    *flags |= Flags::EXPORTED;
                }
            }
        }
    }

    /// Stops at the `{`.
    fn base_clauses(&mut self, default_access: Access) -> Option<Box<[BaseClause]>> {
        let parser = &mut self.parser;
        let mut bases = Vec::new();
        while parser.eat(Kind::Colon) || parser.eat(Kind::Comma) {
            let mut base = BaseClause { access: default_access, ..BaseClause::default() };
            parser.attributes();
            while let kind @ (Kind::Access | Kind::Virtual) = parser.kind() {
                base.is_virtual |= kind == Kind::Virtual;
                base.access = if kind == Kind::Access { access(parser.text()) } else { base.access };
                parser.at += 1;
            }
            if matches!(parser.kind(), Kind::Identifier | Kind::Scope | Kind::Decltype) {
                let (start, end) = (parser.at, parser.element_end(parser.at, Angles::InType, Kind::OpenBrace));
                let is_macro_call = parser.next_kind() == Kind::OpenParen && parser.kind() == Kind::Identifier;
                if is_macro_call && parser.after(start + 1) == end {
                    let cause = Cause::UnknownMacro(parser.tokens[start].name());
                    let names = crate::token::identifiers(&parser.tokens[start + 1..end]);
                    let doubts =
                        names.map(|it| (it.span.start, devirt_model::Doubt::new(it.name(), Effects::CODE, cause)));
                    self.found.doubts.extend(doubts);
                } else {
                    base.class = parser.within(start..end, |parser| parser.whole_type())?;
                }
                parser.at = end;
                bases.push(base);
            }
        }
        (parser.kind() == Kind::OpenBrace).then(|| bases.into())
    }
}
