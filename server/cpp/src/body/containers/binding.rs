//! Containers as variables, parameters and results.

use devirt_cpp_syntax::ast::{Declaration, Layer};
use devirt_model::{Container, Local, Name, Operation, Span, Value};

use crate::body::flow::UNTRACKED;
use crate::body::{Place, Typed, Typer};
use crate::library::containers::{Kind, Layout};
use crate::resolve::{Candidate, Found};
use crate::ty::{Base, Ty};

impl Typer<'_> {
    /// Of a type that something can be declared as and still be followed. Through a mutable reference, an iterator
    /// can be made to lead elsewhere.
    pub(in crate::body) fn declared_layout(&self, ty: Ty) -> Option<Layout> {
        self.layout(ty).filter(|layout| layout.is_owner() || !ty.is_reference() || ty.is_const())
    }

    /// The container that something of type `to` is, once it is initialized from these.
    pub(in crate::body) fn initialized(&mut self, to: Ty, arguments: &[Typed], span: Span) -> Option<Container> {
        let layout = self.declared_layout(to)?;
        let is_alias = !layout.is_const && (to.is(Layer::Reference) || !layout.is_owner());
        if let (true, [only]) = (is_alias, arguments) {
            let is_alike = |other: Layout| other.is_owner() == layout.is_owner() && is_paired_like(&other, &layout);
            match self.layout(only.ty) {
                Some(other) if is_alike(other) && (only.ty.plain() == to.plain() || !layout.is_owner()) => {
                    return Some(self.claim(only));
                }
                _ if !only.is_zero && only.ty.base != Base::Null => return Some(Container::Unknown),
                _ => {}
            }
        }
        let is_constant = layout.is_const && layout.is_owner();
        let made = self.body.containers.fresh(if is_constant { Container::Constant } else { Container::Made });
        match arguments {
            // An rvalue reference is the very container that it is bound to.
            [only] if to.is(Layer::RvalueReference) => {
                self.fill(made, &layout, &[Typed { is_lvalue: false, ..*only }], span);
            }
            _ if is_alias && arguments.len() > 1 => return Some(Container::Unknown),
            _ => self.fill(made, &layout, arguments, span),
        }
        Some(made)
    }

    /// Gives a handle to an object that is made from these, if it is a container.
    pub(in crate::body) fn made_from(&mut self, made: Typed, to: Ty, arguments: &[Typed], span: Span) -> Typed {
        match self.initialized(to, arguments, span) {
            Some(container) => self.leading_to(container, made),
            None => Typed { handle: None, ..made },
        }
    }

    /// A field or a global becomes what its initializer has made.
    pub(in crate::body) fn initialize_container(&mut self, variable: Container, ty: Ty, made: &Typed, span: Span) {
        if let Some(layout) = self.layout(ty) {
            self.fill(variable, &layout, &[Typed { handle: made.handle, ..Typed::of(ty) }], span);
        }
    }

    pub(in crate::body) fn declare_container(&mut self, declaration: &Declaration, ty: Ty, container: Container) {
        let is_owner = !ty.is_reference() && self.layout(ty).is_some_and(|layout| layout.is_owner());
        // The former may be `extern`. The latter outlasts the call that sets it.
        if declaration.is_static && (declaration.initializer.is_none() || !is_owner) {
            self.note_unresolved(declaration.name);
            self.body.containers.escape(container);
            return self.name(declaration.name, Found::Local(UNTRACKED, ty));
        }
        self.name_container(declaration.name, declaration.span, ty, container, is_owner);
    }

    pub(in crate::body) fn name_container(&mut self, name: Name, span: Span, ty: Ty, of: Container, is_owner: bool) {
        // `#if` chooses which of two variables the name means.
        if self.earlier_meaning(name).is_some() {
            self.body.containers.escape(of);
            return self.name(name, Found::Local(UNTRACKED, ty));
        }
        self.body.containers.operations.push(Operation::Declare { container: of, name, span, is_owner });
        let number = self.number_local(of);
        self.name(name, Found::Local(number, ty));
    }

    /// Declares a local that is bound to an item by reference: what is assigned to it is put into the container.
    pub(in crate::body) fn declare_item(&mut self, name: Name, span: Span, ty: Ty, item: &Typed) -> bool {
        let Place::Item(index) = item.place else { return false };
        if !ty.is_reference() || ty.plain() != item.ty.plain() || self.earlier_meaning(name).is_some() {
            return false;
        }
        let local = self.declare(ty, Local { name, span, sources: [item.value].into(), ..Local::default() });
        self.assign_item(index, local.map_or_else(Default::default, Value::Local));
        true
    }

    /// `auto& [name, shape] = entry;`
    pub(in crate::body) fn bind_halves(&mut self, declaration: &Declaration, ty: Ty, source: &Typed) -> bool {
        let Some(layout) = self.layout(ty).filter(|layout| layout.kind == Kind::Pair) else { return false };
        let is_plain = declaration.bindings.len() == 2 && !declaration.is_static;
        if !is_plain || declaration.bindings.iter().any(|&name| self.earlier_meaning(name).is_some()) {
            return false;
        }
        let container = self.initialized(ty, &[*source], declaration.span).unwrap_or(Container::Unknown);
        for (&name, (part, half)) in declaration.bindings.iter().zip(layout.types()) {
            let reference = half.with_constness_of(ty).with(Layer::Reference);
            if !self.is_followed_pointer(half) {
                self.name(name, Found::Local(UNTRACKED, reference));
                continue;
            }
            let item = self.item(container.part(part), Typed::of(reference), declaration.span);
            if !self.declare_item(name, declaration.span, reference, &item) {
                self.declare(reference, Local { name, sources: [item.value].into(), ..Local::default() });
            }
        }
        true
    }

    /// `call` is `None` where the callee is not followed.
    pub(in crate::body) fn pass_containers(
        &mut self,
        candidate: &Candidate,
        arguments: &[Typed],
        call: Option<u32>,
        span: Span,
    ) {
        let fixed = arguments.iter().take_while(|argument| !argument.ty.is(Layer::Pack));
        for (position, (argument, &parameter)) in (0..).zip(fixed.zip(&candidate.signature.parameters)) {
            let target = call.map(|call| Container::Argument { call, position });
            self.hand_over(argument, parameter, target, span);
        }
    }

    /// Without a target, what is of type `to` goes out of sight.
    pub(in crate::body) fn hand_over(&mut self, source: &Typed, to: Ty, target: Option<Container>, span: Span) {
        if target.is_none() && source.handle.is_none() {
            return;
        }
        match (self.initialized(to, &[*source], span), target) {
            (Some(container), Some(target)) => self.body.containers.assign(container, target),
            (Some(container), None) => self.body.containers.escape(container),
            (None, _) => {}
        }
    }

    pub(in crate::body) fn return_container(&mut self, source: &Typed, ty: Ty, span: Span) {
        let is_owners = self.flow.lambda_depth == 0;
        match self.declared_layout(ty) {
            Some(layout) => {
                // Each caller gets a copy of its own.
                let to = if layout.is_owner() && !ty.is_reference() { ty.with(Layer::Const) } else { ty };
                self.hand_over(source, to, is_owners.then_some(Container::Returned), span);
            }
            None if is_owners => self.note_other_result(),
            None => {}
        }
    }

    pub(in crate::body) fn returned_container(&mut self, result: Typed, declared: Ty, call: u32) -> Typed {
        let Some(layout) = self.declared_layout(declared) else { return result };
        let mut container = self.body.containers.alias(Container::Result(call));
        if layout.is_owner() && !declared.is_reference() {
            let returned = std::mem::replace(&mut container, self.body.containers.fresh(Container::Made));
            self.copy_parts(returned, container, &layout);
        }
        self.leading_to(container, result)
    }
}

pub(super) fn is_paired_like(one: &Layout, other: &Layout) -> bool {
    one.key.is_some() == other.key.is_some()
}
