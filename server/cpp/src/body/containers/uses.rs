//! The methods, operators and algorithms that the table describes. Each is given the result that typing has found.

use devirt_cpp_syntax::ast::Layer;
use devirt_model::{Container, Name, Part, Span, Value, name};

use super::binding::is_paired_like;
use crate::body::{Typed, Typer};
use crate::library::containers::{self as library, Effect, Kind, Layout};
use crate::ty::{Base, Ty};

impl Typer<'_> {
    /// `*`, `->`, `++` and the step of a loop.
    pub(in crate::body) fn found_in(&mut self, source: &Typed, result: Typed, span: Span) -> Typed {
        match self.handled(source) {
            Some(layout) => {
                let container = self.claim(source);
                self.found(container, &layout, result, span)
            }
            None => result,
        }
    }

    /// The result is an item, or else it may lead to any.
    fn found(&mut self, container: Container, layout: &Layout, result: Typed, span: Span) -> Typed {
        if layout.key.is_none() && result.ty.plain() == layout.element.plain() {
            return self.item(container.part(Part::Element), result, span);
        }
        if matches!(result.ty.bare(), Some(Base::Builtin(_))) { result } else { self.leading_to(container, result) }
    }

    /// `++` gives the iterator itself.
    pub(in crate::body) fn stepped(&mut self, iterator: &Typed, result: Typed) -> Typed {
        if self.handled(iterator).is_none_or(|layout| layout.is_owner()) {
            return result;
        }
        self.claim(iterator);
        self.renewed(Typed { handle: iterator.handle, ..result })
    }

    /// `.first` and `.second`, also of the pair that `insert` gives.
    pub(in crate::body) fn half_of(&mut self, pair: &Typed, name: Name, result: Typed, span: Span) -> Typed {
        if pair.handle.is_none() || name != name!("first") && name != name!("second") {
            return result;
        }
        let part = if name == name!("first") { Part::Key } else { Part::Element };
        let layout = self.layout(pair.ty);
        let container = self.claim(pair);
        match layout {
            Some(layout) => self.half(container, &layout, part, result, span),
            None if matches!(result.ty.bare(), Some(Base::Builtin(_))) => result,
            None => self.leading_to(container, result),
        }
    }

    fn half(&mut self, container: Container, layout: &Layout, part: Part, result: Typed, span: Span) -> Typed {
        let followed = self.followed_parts(layout).find(|&(each, _)| each == part);
        match followed {
            Some((_, ty)) if ty.plain() == result.ty.plain() => self.item(container.part(part), result, span),
            Some(_) => self.leading_to(container, result),
            None => result,
        }
    }

    pub(in crate::body) fn container_operator(
        &mut self,
        symbol: &str,
        [left, right]: [Typed; 2],
        result: Typed,
        span: Span,
    ) -> Typed {
        match (self.handled(&left), symbol) {
            (Some(_), "[]") => self.apply(Effect::Subscripts, &left, &[right], result, span),
            (Some(layout), "+" | "-" | "+=" | "-=") if !layout.is_owner() => {
                self.apply(Effect::Finds, &left, &[right], result, span)
            }
            _ => result,
        }
    }

    pub(in crate::body) fn assign_container(&mut self, target: &Typed, source: &Typed, span: Span) {
        let Some(layout) = self.layout(target.ty) else { return };
        let container = self.claim(target);
        self.fill(container, &layout, &[*source], span);
        // What is written through the iterator from now on goes into the source.
        if !layout.is_owner() && !layout.is_const {
            self.copy_parts(container, self.container_of(source), &layout);
        }
    }

    pub(in crate::body) fn container_method(
        &mut self,
        object: &Typed,
        name: Name,
        arguments: &[Typed],
        result: Typed,
        span: Span,
    ) -> Typed {
        let has_handle = object.handle.is_some() || arguments.iter().any(|each| each.handle.is_some());
        match has_handle.then(|| library::effect_of_method(name)).flatten() {
            Some(effect) => self.apply(effect, object, arguments, result, span),
            None => result,
        }
    }

    /// A function of `std`. `arguments` lacks a lambda whose parameters are bound to the items already.
    pub(in crate::body) fn container_function(
        &mut self,
        name: Name,
        arguments: &[Typed],
        result: Typed,
        span: Span,
    ) -> Typed {
        let Some((effect, (first, rest))) = library::effect_of_function(name).zip(arguments.split_first()) else {
            return result;
        };
        if effect == Effect::Makes {
            return self.made_from(result, result.ty, arguments, span);
        }
        let Some(layout) = self.handled(first) else { return result };
        if effect == Effect::Exchanges {
            return self.apply(effect, first, rest, result, span);
        }
        let has_end = !layout.is_owner() && rest.first().is_some_and(|end| end.ty.plain() == first.ty.plain());
        let (end, others) = rest.split_at(has_end.into());
        if !layout.is_const && others.iter().any(|other| self.may_write_items(other.ty)) {
            return result;
        }
        self.apply(effect, first, end, result, span)
    }

    /// Whether an algorithm's argument may be a function that takes an item by mutable reference.
    fn may_write_items(&self, ty: Ty) -> bool {
        match ty.base {
            Base::Function(signature) => signature
                .types(self.db)
                .skip(1)
                .any(|parameter| parameter.base.may_be_any_type() || parameter.is_reference() && !parameter.is_const()),
            Base::Builtin(_) | Base::Enum(..) | Base::Null => false,
            _ => self.pointee(ty).is_none() || ty.is(Layer::Pack),
        }
    }

    fn apply(&mut self, effect: Effect, subject: &Typed, arguments: &[Typed], result: Typed, span: Span) -> Typed {
        let Some(layout) = self.layout(subject.ty) else { return result };
        let container = self.claim(subject);
        match (effect, layout.key, arguments) {
            (Effect::Subscripts, Some(key), [argument]) if layout.kind == Kind::Map => {
                if self.is_followed_pointer(key) {
                    self.body.containers.put(self.convert(argument, key), container.part(Part::Key), span);
                }
                return self.half(container, &layout, Part::Element, result, span);
            }
            (Effect::Fills, ..) => self.fill(container, &layout, arguments, span),
            (Effect::Exchanges, ..) => self.exchange(container, &layout, arguments, span),
            _ => {
                for position in arguments {
                    if self.handled(position).is_some_and(|it| !it.is_owner() && is_paired_like(&it, &layout)) {
                        self.claim(position);
                    }
                }
            }
        }
        match effect {
            Effect::Reads | Effect::Exchanges => result,
            _ => self.found(container, &layout, result, span),
        }
    }

    fn exchange(&mut self, container: Container, layout: &Layout, others: &[Typed], span: Span) {
        for other in others {
            if self.layout(other.ty).is_some_and(|other| is_paired_like(&other, layout)) {
                let other = self.claim(other);
                self.copy_parts(other, container, layout);
                self.copy_parts(container, other, layout);
            } else {
                layout
                    .types()
                    .for_each(|(part, _)| self.body.containers.put(Value::Unknown, container.part(part), span));
            }
        }
    }
}
