//! Where objects flow: into locals and variables, and out of sight.
//!
//! An assignment that is a statement of its own starts a new [`Local`], which lasts to the end of its block. It also
//! adds to the variable's locals of the blocks around, as any other assignment does. That is sound for every jump but
//! those of `goto` and `switch`, under which no local is started.

use devirt_cpp_syntax::ast::Layer;
use devirt_model::{Cause, ClassId, Container, Effects, Local, Name, Span, Store, Value};
use smallvec::SmallVec;

use super::{Place, Typed, Typer};
use crate::item::ClassRef;
use crate::library;
use crate::model::identity;
use crate::model::mutable_casts::may_lose_constness;
use crate::resolve::Found;
use crate::ty::{Base, Ty};

/// The number of a variable that cannot refer to a polymorphic object.
pub const UNTRACKED: u32 = u32::MAX;
/// The same for one that is declared `auto`, and so is no reference, though its type is not known.
pub const UNTYPED_VALUE: u32 = UNTRACKED - 1;

#[derive(Default)]
pub struct Flow {
    variables: Vec<LocalVariable>,
    /// The numbers of the blocks that are open.
    blocks: Vec<u32>,
    block_count: u32,
    /// How many constructs around forbid new locals.
    pub jumps: u32,
    pub lambda_depth: u32,
    /// The variables that the current statement has passed to a `&&` parameter.
    moved: Vec<u32>,
}

struct LocalVariable {
    /// Its locals that are in force, each with the depth and the number of its block. The first always is.
    live: SmallVec<[(usize, u32, u32); 1]>,
    all: SmallVec<[u32; 1]>,
    lambda_depth: u32,
    /// It can be read or written at another time than the text suggests.
    is_shared: bool,
    has_escaped: bool,
}

impl Flow {
    pub fn new(is_unordered: bool) -> Self {
        Self { jumps: is_unordered.into(), ..Self::default() }
    }

    pub fn open_block(&mut self) {
        self.block_count += 1;
        self.blocks.push(self.block_count);
    }

    pub fn close_block(&mut self) {
        self.blocks.pop();
    }

    fn here(&self, local: u32) -> (usize, u32, u32) {
        (self.blocks.len(), self.blocks.last().copied().unwrap_or(0), local)
    }

    fn touch(&mut self, number: u32) -> Option<&mut LocalVariable> {
        let variable = self.variables.get_mut(number as usize)?;
        let is_open = |&(depth, block, _): &(usize, u32, u32)| depth == 0 || self.blocks.get(depth - 1) == Some(&block);
        let open = variable.live.iter().skip(1).take_while(|each| is_open(each)).count();
        variable.live.truncate(open + 1);
        variable.is_shared |= variable.lambda_depth != self.lambda_depth;
        Some(variable)
    }

    pub fn finish(&self, locals: &mut [Local]) {
        for variable in &self.variables {
            for (position, &local) in variable.all.iter().enumerate() {
                let local = &mut locals[local as usize];
                local.sources.extend(variable.has_escaped.then_some(Value::Unknown));
                if variable.all.len() > 1 {
                    // A ring, through which each has the sources of all.
                    let next = variable.all[(position + 1) % variable.all.len()];
                    local.sources.extend(variable.is_shared.then_some(Value::Local(next)));
                    // No single local stands for the declaration any more.
                    local.declared = None;
                }
            }
        }
    }
}

impl Typer<'_> {
    /// The class of the object that a pointer, a smart pointer or a reference leads to, or that is the type itself.
    pub(super) fn referent(&self, ty: Ty) -> Option<ClassRef> {
        self.pointee(ty).unwrap_or(ty).class()
    }

    /// Of a raw or a smart pointer.
    pub(super) fn pointee(&self, ty: Ty) -> Option<Ty> {
        ty.pointee().or_else(|| library::smart_pointee(self.resolver, ty))
    }

    /// The referent, if it is a polymorphic class of the project.
    pub(super) fn tracked(&self, ty: Ty) -> Option<ClassId> {
        let class = self.referent(ty).filter(|_| self.is_recording())?;
        *self
            .tracked_classes
            .borrow_mut()
            .entry(class)
            .or_insert_with(|| identity::polymorphic_id(self.resolver, class))
    }

    /// What is known of the object that a declared type leads to.
    pub(super) fn typed_as(&self, declared: Ty) -> Typed {
        let is_class = declared.class().is_some() || matches!(declared.bare(), Some(Base::Opaque(..)));
        let is_object = !declared.is_reference() && is_class && self.pointee(declared).is_none();
        let is_array = declared.is(Layer::Array)
            && declared.peeled().class().is_some_and(|_| self.pointee(declared.peeled()).is_none());
        let value = if is_object || is_array { self.tracked(declared).map(Value::Exact) } else { None };
        Typed { is_exact: is_object, value: value.unwrap_or_default(), ..Typed::of(declared) }
    }

    pub(super) fn value_of(&self, typed: &Typed) -> Value {
        match typed.value {
            Value::Unknown if typed.is_zero || typed.ty.base == Base::Null => Value::Null,
            Value::Unknown => self.tracked(typed.ty).map_or(Value::Unknown, Value::Within),
            known => known,
        }
    }

    /// Initializes something of type `to`, and gives the object that this then refers to.
    pub(super) fn bind(&mut self, from: Typed, to: Ty) -> Value {
        if let (Base::Braces, Place::List(list)) = (from.ty.base, from.place) {
            let elements = self.lists[list as usize].clone();
            return self.construct_from_braces(to.plain(), &elements).value;
        }
        let may_be_reference = matches!(
            to.bare(),
            Some(Base::Unknown | Base::Foreign(_) | Base::Dependent(_) | Base::Either(..) | Base::Parameter(_))
        );
        self.note_received(&from, to);
        self.note_erased(&from, to);
        self.note_wrapped(&from, to);
        match from.place {
            Place::None => {}
            place if self.may_write_its_source(to) || self.keeps_reference(to) => self.escape(place),
            place if to.is_reference() && to.is_const() && self.may_lose_constness(from.ty) => self.escape(place),
            Place::Local(number) if to.is_reference() && to.is_const() => self.share(number),
            _ if to.is_const() => {}
            Place::Local(number) if to.is(Layer::RvalueReference) && !from.is_lvalue => self.flow.moved.push(number),
            place if to.is_reference() || may_be_reference => self.escape(place),
            _ => {}
        }
        // A conversion function may be a template.
        if from.ty.class().is_some() && self.pointee(from.ty).is_none() {
            self.note_constructed(self.pointee(to).unwrap_or_default().plain());
        }
        self.convert(&from, to)
    }

    pub(super) fn may_lose_constness(&self, pointer: Ty) -> bool {
        self.is_recording() && self.referent(pointer).is_some_and(|class| may_lose_constness(self.db, class))
    }

    fn keeps_reference(&self, ty: Ty) -> bool {
        ty.class().is_some_and(|class| class.is_library(self.db) && library::keeps_references(self.db, class))
    }

    pub(super) fn convert(&self, from: &Typed, to: Ty) -> Value {
        let (Some(id), Some(target)) = (self.tracked(to), self.referent(to)) else { return Value::Unknown };
        let is_pointer = |ty| self.pointee(ty).is_some();
        match (is_pointer(to), from.ty.class()) {
            (true, _) if is_pointer(from.ty) || from.is_zero || from.ty.base == Base::Null => self.value_of(from),
            (false, _) if !to.is_reference() => Value::Exact(id),
            (false, Some(class)) if self.resolver.distance(class, target).is_some() => self.value_of(from),
            // A constructor or a conversion function stands between.
            _ => Value::Within(id),
        }
    }

    /// `position` is `None` where not every caller is found.
    pub(super) fn declare_parameter(&mut self, name: Name, ty: Ty, position: Option<u32>) {
        if let Some(position) = position.filter(|_| self.declared_layout(ty).is_some()) {
            let container = self.body.containers.alias(Container::Parameter(position));
            return self.name_container(name, Span::default(), ty, container, false);
        }
        let sources = position.is_none().then_some(Value::Unknown).into_iter().collect();
        let local = Local { name, parameter: position, sources, ..Local::default() };
        let Some(output) = self.addressed(ty) else {
            self.declare(ty, local);
            return;
        };
        let number = self.flow.variables.len() as u32;
        let is_tracked = self.declare(output.with(Layer::Reference), local).is_some();
        self.names.pop();
        self.name(name, Found::Local(if is_tracked { number } else { UNTRACKED }, ty));
    }

    /// Gives the index of the local, if the variable needs one.
    pub(super) fn declare(&mut self, ty: Ty, local: Local) -> Option<u32> {
        let is_pointer = self.pointee(ty).is_some() && !ty.unreferenced().is(Layer::Array);
        let declared = if is_pointer || ty.is_reference() { self.tracked(ty) } else { None };
        let number = if declared.is_some() { self.flow.variables.len() as u32 } else { UNTRACKED };
        self.name(local.name, Found::Local(number, ty));
        declared?;
        let has_escaped = self.passed_over.contains(&local.name);
        let index = self.add_local(Local { declared, ..local });
        self.flow.variables.push(LocalVariable {
            live: [self.flow.here(index)].into(),
            all: [index].into(),
            lambda_depth: self.flow.lambda_depth,
            is_shared: ty.is_reference(),
            has_escaped,
        });
        Some(index)
    }

    pub(super) fn add_local(&mut self, local: Local) -> u32 {
        self.body.locals.push(local);
        self.body.locals.len() as u32 - 1
    }

    pub(super) fn share(&mut self, number: u32) {
        if let Some(variable) = self.flow.touch(number) {
            variable.is_shared = true;
        }
    }

    pub(super) fn read_local(&mut self, number: u32, declared: Ty) -> Typed {
        let typed = Typed { is_lvalue: true, ..self.typed_as(declared) };
        if let Some(container) = self.local_container(number) {
            return self.leading_to(container, typed);
        }
        if number != UNTRACKED && self.addressed(declared).is_some() {
            self.escape(Place::Local(number));
            return typed;
        }
        let Some(&(.., local)) = self.flow.touch(number).and_then(|variable| variable.live.last()) else {
            return typed;
        };
        let place = if self.pointee(declared).is_some() { Place::Local(number) } else { Place::None };
        Typed { value: Value::Local(local), place, ..typed }
    }

    /// One value that stands for several.
    pub(super) fn join(&mut self, values: [Value; 2]) -> Value {
        match values {
            [one, other] if one == other => one,
            _ if values.contains(&Value::Unknown) => Value::Unknown,
            _ => Value::Local(self.add_local(Local { sources: values.into_iter().collect(), ..Local::default() })),
        }
    }

    pub(super) fn assign(&mut self, place: Place, value: Value, source: Option<&Typed>) {
        let class = source.filter(|_| self.trace.is_some()).and_then(|source| self.referent(source.ty));
        let trace = self.trace.as_mut().filter(|_| value != Value::Null);
        match place {
            Place::None => {}
            Place::Local(number) => {
                let Some(variable) = self.flow.touch(number) else { return };
                variable.live.iter().for_each(|&(.., local)| self.body.locals[local as usize].sources.push(value));
                trace.into_iter().for_each(|trace| trace.local_sources.push((variable.all[0], class)));
            }
            Place::Variable(variable, span) => {
                self.body.stores.push(Store { variable, value, span });
                trace.into_iter().for_each(|trace| trace.variable_sources.push((variable, class)));
            }
            Place::Item(item) => self.assign_item(item, value),
            Place::Unresolved(name) => self.doubt(name, Effects::WRITE, Cause::Unresolved),
            Place::List(list) => {
                self.lists[list as usize].clone().iter().for_each(|each| self.assign(each.place, value, source));
            }
        }
    }

    /// An assignment that surely has happened once the next statement runs.
    pub(super) fn reassign(&mut self, place: Place, value: Value, source: Option<&Typed>, span: Span) {
        let (Place::Local(number), 0) = (place, self.flow.jumps) else { return self.assign(place, value, source) };
        let here = self.flow.here(self.body.locals.len() as u32);
        let Some(variable) = self.flow.touch(number) else { return };
        if variable.is_shared {
            return self.assign(place, value, source);
        }
        let name = self.body.locals[variable.all[0] as usize].name;
        variable.live.retain(|&mut (depth, ..)| depth < here.0);
        variable.live.iter().for_each(|&(.., local)| self.body.locals[local as usize].sources.push(value));
        variable.live.push(here);
        variable.all.push(here.2);
        self.add_local(Local { name, span, sources: [value].into(), ..Local::default() });
    }

    /// A callee may leave anything in what was moved to it.
    pub(super) fn settle_moves(&mut self, is_sequenced: bool) {
        for number in std::mem::take(&mut self.flow.moved) {
            match is_sequenced {
                true => self.reassign(Place::Local(number), Value::Unknown, None, Span::default()),
                false => self.assign(Place::Local(number), Value::Unknown, None),
            }
        }
    }

    /// Its address or a mutable reference to it goes where we do not follow.
    pub(super) fn escape(&mut self, place: Place) {
        match place {
            Place::Local(number) if let Some(container) = self.local_container(number) => {
                self.body.containers.escape(container);
            }
            Place::Local(number) => self.flow.touch(number).into_iter().for_each(|each| each.has_escaped = true),
            Place::List(list) => self.lists[list as usize].clone().iter().for_each(|each| self.escape(each.place)),
            _ => self.assign(place, Value::Unknown, None),
        }
    }

    pub(super) fn escape_all(&mut self, arguments: &[Typed]) {
        arguments.iter().for_each(|each| self.disclaim(each));
        arguments.iter().filter(|each| !each.ty.is_const()).for_each(|each| self.escape(each.place));
    }

    pub(super) fn list(&mut self, members: Vec<Typed>) -> Place {
        self.lists.push(members);
        Place::List(self.lists.len() as u32 - 1)
    }
}
