//! Lowers the uses of containers to the model's operations.
//!
//! Each expression that leads to a container has a handle of its own. A use that the table describes claims the
//! handle, and a handle that nothing has claimed at the end of the body lets its container escape. So a use that is
//! overlooked loses the trail. An item is a [`Place`], like any other pointer that can be assigned.

mod binding;
mod filling;
mod uses;

use devirt_cpp_syntax::ast::Layer;
use devirt_model::{Container, Contents, Local, Name, Part, Span, Value};

use super::{Place, Purpose, Typed, Typer};
use crate::library::containers::{self as library, Layout};
use crate::model::mutable_casts::{is_cast_by_alias, may_lose_constness};
use crate::ty::Ty;

/// The number of a local variable that is a container starts here, far above those of the pointers.
const FIRST_LOCAL: u32 = 1 << 31;

#[derive(Default)]
pub struct Handles {
    all: Vec<Handle>,
    /// What each local variable stands for.
    locals: Vec<Container>,
    /// What each [`Place::Item`] is in, and where it is taken.
    items: Vec<(Contents, Span)>,
    /// Some `return` gives what is no container that is followed.
    has_other_result: bool,
}

#[derive(Clone, Copy)]
struct Handle {
    container: Container,
    /// Code that gets it can fill the container, or make it an iterator into another.
    is_mutable: bool,
    is_claimed: bool,
}

/// Whether the number of a [`crate::resolve::Found::Local`] is that of a container.
pub fn is_container(number: u32) -> bool {
    (FIRST_LOCAL..super::flow::UNTYPED_VALUE).contains(&number)
}

impl Typer<'_> {
    /// Of a type whose items are followed.
    pub(super) fn layout(&self, ty: Ty) -> Option<Layout> {
        if !matches!(self.purpose, Purpose::Facts | Purpose::Trace) || ty.is(Layer::Pack) {
            return None;
        }
        let layout = Layout::of(self.resolver, ty).filter(|layout| self.followed_parts(layout).next().is_some())?;
        let is_cast = |class| may_lose_constness(self.db, class) || is_cast_by_alias(self.db, class);
        Some(Layout { is_const: layout.is_const && !layout.referents(self.resolver).any(is_cast), ..layout })
    }

    fn followed_parts(&self, layout: &Layout) -> impl Iterator<Item = (Part, Ty)> {
        layout.types().filter(|&(_, ty)| self.is_followed_pointer(ty))
    }

    fn is_followed_pointer(&self, ty: Ty) -> bool {
        library::referent(self.resolver, ty).is_some() && self.tracked(ty).is_some()
    }

    /// Gives an expression a new handle.
    pub(super) fn leading_to(&mut self, container: Container, typed: Typed) -> Typed {
        let is_reassignable = |layout: &Layout| !layout.is_owner() && typed.is_lvalue && !typed.ty.is_const();
        let is_mutable = self.layout(typed.ty).is_none_or(|layout| !layout.is_const || is_reassignable(&layout));
        self.issue(Handle { container, is_mutable, is_claimed: false }, typed)
    }

    fn issue(&mut self, handle: Handle, typed: Typed) -> Typed {
        self.handles.all.push(handle);
        Typed { handle: Some(self.handles.all.len() as u32 - 1), ..typed }
    }

    /// The same with a handle that no use has claimed.
    pub(super) fn renewed(&mut self, typed: Typed) -> Typed {
        match typed.handle.map(|index| self.handles.all[index as usize]) {
            Some(handle) if handle.is_claimed => self.issue(Handle { is_claimed: false, ..handle }, typed),
            _ => typed,
        }
    }

    /// The caller accounts for all that this use does with the container.
    pub(super) fn claim(&mut self, typed: &Typed) -> Container {
        let Some(index) = typed.handle else { return Container::Unknown };
        let handle = &mut self.handles.all[index as usize];
        handle.is_claimed = true;
        handle.container
    }

    /// It may have gone to another callee than the one that has claimed it.
    pub(super) fn disclaim(&mut self, typed: &Typed) {
        typed.handle.into_iter().for_each(|index| self.handles.all[index as usize].is_claimed = false);
    }

    fn container_of(&self, typed: &Typed) -> Container {
        typed.handle.map_or(Container::Unknown, |index| self.handles.all[index as usize].container)
    }

    /// The layout of an expression that has a handle.
    fn handled(&self, typed: &Typed) -> Option<Layout> {
        typed.handle.and_then(|_| self.layout(typed.ty))
    }

    fn number_local(&mut self, container: Container) -> u32 {
        self.handles.locals.push(container);
        FIRST_LOCAL + self.handles.locals.len() as u32 - 1
    }

    pub(super) fn local_container(&self, number: u32) -> Option<Container> {
        self.handles.locals.get(number.checked_sub(FIRST_LOCAL)? as usize).copied()
    }

    /// Makes a pointer one that is taken from a container.
    fn item(&mut self, from: Contents, pointer: Typed, span: Span) -> Typed {
        let Some(class) = self.tracked(pointer.ty) else { return pointer };
        let local = self.add_local(Local { span, sources: [Value::Within(class)].into(), ..Local::default() });
        self.body.containers.take(Value::Local(local), from);
        self.handles.items.push((from, span));
        let is_fixed = pointer.ty.is_const() && !self.may_lose_constness(pointer.ty);
        let place = if is_fixed { Place::None } else { Place::Item(self.handles.items.len() as u32 - 1) };
        Typed { value: Value::Local(local), place, handle: None, ..pointer }
    }

    pub(super) fn assign_item(&mut self, item: u32, value: Value) {
        let (into, span) = self.handles.items[item as usize];
        self.body.containers.put(value, into, span);
    }

    pub(super) fn note_unresolved(&mut self, name: Name) {
        if self.purpose == Purpose::Facts {
            self.body.containers.unresolved.push(name);
        }
    }

    pub(super) fn note_other_result(&mut self) {
        self.handles.has_other_result = true;
    }

    pub(super) fn finish_containers(&mut self) {
        let containers = &mut self.body.containers;
        for handle in self.handles.all.iter().filter(|handle| handle.is_mutable && !handle.is_claimed) {
            containers.escape(handle.container);
        }
        if self.handles.has_other_result && containers.assigned_to(Container::Returned).next().is_some() {
            containers.assign(Container::Unknown, Container::Returned);
        }
        containers.finish();
    }
}
