//! What the arguments of a constructor, an assignment or an insertion add to a container.
//!
//! Their types tell the overloads apart. Where one is of a type that is not expected, the container may hold anything.

use devirt_model::{Container, Part, Span, Value};

use super::binding::is_paired_like;
use crate::body::{Place, Typed, Typer};
use crate::library::containers::{self as library, Kind, Layout};
use crate::ty::{Base, Ty};

enum Addition {
    Item(Part, Value),
    /// The items of a container or of a range.
    Items(Typed, Layout),
}

impl Typer<'_> {
    pub(in crate::body) fn fill(&mut self, container: Container, layout: &Layout, arguments: &[Typed], span: Span) {
        let mut additions = Vec::new();
        if self.additions(layout, arguments, &mut additions).is_none() {
            additions = layout.types().map(|(part, _)| Addition::Item(part, Value::Unknown)).collect();
        }
        for addition in additions {
            match addition {
                Addition::Item(part, value) => self.body.containers.put(value, container.part(part), span),
                Addition::Items(source, of) => self.add_items(container, layout, &source, &of),
            }
        }
    }

    fn add_items(&mut self, container: Container, layout: &Layout, source: &Typed, of: &Layout) {
        let from = self.claim(source);
        for ((part, _), (_, ty)) in layout.types().zip(of.types()) {
            let from = if self.is_followed_pointer(ty) { from } else { Container::Unknown };
            self.body.containers.copy(from.part(part), container.part(part));
        }
        // The iterators into a container that is moved from lead into the other one from then on.
        if of.is_owner() && !source.is_lvalue && !of.is_const && !matches!(container, Container::Constant(_)) {
            self.copy_parts(container, from, of);
        }
    }

    pub(super) fn copy_parts(&mut self, from: Container, into: Container, layout: &Layout) {
        layout.types().for_each(|(part, _)| self.body.containers.copy(from.part(part), into.part(part)));
    }

    /// `None` unless every argument is understood.
    fn additions(&self, layout: &Layout, arguments: &[Typed], found: &mut Vec<Addition>) -> Option<()> {
        let alike = |argument: &Typed| self.layout(argument.ty).filter(|other| is_paired_like(other, layout));
        if let Some(key) = layout.key {
            let is_position = |argument: &&Typed| alike(argument).is_some_and(|it| it.kind == Kind::Iterator);
            let has_hint = layout.kind != Kind::Pair && arguments.len() == 3;
            let (hint, rest) = arguments.split_at(arguments.iter().take(has_hint.into()).filter(is_position).count());
            let is_half = |argument: &Typed| argument.ty.base != Base::Braces && alike(argument).is_none();
            if let [first, second] = rest
                && is_half(first)
                && is_half(second)
            {
                found.extend(hint.iter().filter_map(|hint| Some(Addition::Items(*hint, alike(hint)?))));
                found.push(Addition::Item(Part::Key, self.convert(first, key)));
                found.push(Addition::Item(Part::Element, self.convert(second, layout.element)));
                return Some(());
            }
        }
        for argument in arguments {
            let is_count = argument.is_zero || matches!(argument.ty.bare(), Some(Base::Builtin(_)));
            match (argument.ty.base, argument.place) {
                (Base::Braces, Place::List(list)) => self.additions(layout, &self.lists[list as usize], found)?,
                _ if let Some(of) = alike(argument) => found.push(Addition::Items(*argument, of)),
                _ if library::is_nothing(self.resolver, argument.ty) => {}
                _ if layout.key.is_some() || !layout.is_owner() => {
                    let is_null = argument.ty.base == Base::Null;
                    if arguments.len() > 1 || !is_count && !is_null {
                        return None;
                    }
                }
                (Base::Null, _) => {}
                _ if is_count => {}
                _ if self.converts_to_item(argument.ty, layout.element) => {
                    found.push(Addition::Item(Part::Element, self.convert(argument, layout.element)));
                }
                _ => return None,
            }
        }
        Some(())
    }

    fn converts_to_item(&self, pointer: Ty, item: Ty) -> bool {
        let [from, to] = [pointer.decayed(), item].map(|each| library::referent(self.resolver, each));
        from.zip(to).is_some_and(|(from, to)| self.resolver.distance(from, to).is_some())
    }
}
