//! Typing one body: its calls, its constructions, and where its objects flow.

mod calls;
mod construction;
mod containers;
mod crossings;
mod expressions;
mod failures;
mod flow;
mod foreign;
mod invocation;
mod lambdas;
mod operators;
mod outputs;
mod statements;
mod trace;

use std::cell::RefCell;

use devirt_cpp_syntax::ast::{BodyOwner, BodySyntax, Expression, ExpressionKind, Flags, Layer, Layers, Statement};
use devirt_cpp_syntax::{BodySource, body_source, parse_body, parse_slice};
use devirt_model::{
    Body, BodyId, Cause, ClassId, Db, Doubt, Effects, File, Name, Owner, Span, Value, VariableId, guarded, identifiers,
};
use rustc_hash::FxHashMap;

use self::containers::Handles;
use self::failures::Failures;
use self::flow::Flow;
pub use self::trace::{CallShape, Receiver, Trace};
use crate::index::dispatching;
use crate::item::{ClassRef, FunctionRef, VariableRef, is_constructor, is_destructor, is_operator, outline};
use crate::model::{self, identity};
use crate::resolve::{Argument, Context, Enclosing, Found, LocalMeaning, LocalName, Resolver, declaration_of};
use crate::ty::{Base, Bindings, Ty};

/// Through how many functions in a row an `auto` result is followed.
const MAX_DEDUCTIONS: u8 = 3;

/// Stands between the file's content and the body, so that an edit elsewhere in the file does not retype it.
#[salsa::tracked]
fn source(db: &dyn Db, id: BodyId) -> Option<BodySource> {
    body_source(db, id.file(db), id.file(db).content(db).text.get(), id.index(db))
}

#[salsa::tracked]
pub fn body(db: &dyn Db, id: BodyId) -> Body {
    let (place, source) = ((id.file(db), id.index(db)), source(db, id).as_ref());
    let mut body = facts(&mut Resolver::new(db), place, source, parse_body, Purpose::Facts);
    body.calls.shrink_to_fit();
    body.locals.shrink_to_fit();
    body.doubts.shrink_to_fit();
    body
}

/// Types what may dispatch in some bodies of a file, with one resolver, and keeps neither their facts nor the unpacked text.
pub fn skim(db: &dyn Db, file: File, bodies: &[u32], visit: &mut dyn FnMut(u32, &Body)) {
    let (mut resolver, text) = (Resolver::new(db), file.content(db).text.peek());
    let mut virtual_words = dispatching::virtual_words(db, file);
    for &index in bodies {
        let source = body_source(db, file, &text, index);
        let parse = |source: &BodySource| match &mut virtual_words {
            Some(is_virtual) => parse_slice(source, is_virtual),
            None => parse_body(source),
        };
        visit(index, &facts(&mut resolver, (file, index), source.as_ref(), parse, Purpose::Calls));
    }
}

fn facts(
    resolver: &mut Resolver,
    body: (File, u32),
    source: Option<&BodySource>,
    parse: impl FnOnce(&BodySource) -> BodySyntax,
    purpose: Purpose,
) -> Body {
    let typed = guarded(|| read(resolver, body, source.map(parse), Bindings::NONE, purpose).finish());
    typed.unwrap_or_else(|_| {
        *resolver = Resolver::new(resolver.db);
        unread(source.map_or("", BodySource::text))
    })
}

/// Without any call where it cannot be typed, but then every name in it is in doubt.
pub fn instance_facts(resolver: &Resolver, id: BodyId, bindings: Bindings) -> Body {
    let typed = guarded(|| read_kept(resolver, id, bindings, Purpose::Calls).finish());
    typed.unwrap_or_else(|_| unread(id.text(resolver.db)))
}

fn unread(text: &str) -> Body {
    let doubts = Doubt::about_each(identifiers(text), Effects::USE, Cause::BrokenCode);
    Body { doubts, returns: vec![Value::Unknown], ..Body::default() }
}

/// Types the body again, for the details that [`body`] does not keep.
pub fn trace(db: &dyn Db, id: BodyId) -> Trace {
    trace_instance(db, id, Bindings::NONE)
}

pub fn trace_instance(db: &dyn Db, id: BodyId, bindings: Bindings) -> Trace {
    let traced = || read_kept(&Resolver::new(db), id, bindings, Purpose::Trace).trace.unwrap_or_default();
    guarded(traced).unwrap_or_else(|_| {
        let (resolver, mut trace) = (Resolver::new(db), Trace::default());
        for name in identifiers(id.text(db)) {
            trace.demands.add_unresolved(&resolver, Name::new(name), [Ty::default()]);
        }
        trace
    })
}

#[salsa::interned(unsafe(no_lifetime), revisions = usize::MAX, debug)]
struct Deduction {
    #[returns(copy)]
    body: BodyId,
    #[returns(copy)]
    bindings: Bindings,
    /// Falls with each step, so that the query has no cycles.
    #[returns(copy)]
    steps_left: u8,
}

/// The type of what a function with an `auto` result returns.
#[salsa::tracked(returns(copy))]
fn deduced_result(db: &dyn Db, key: Deduction) -> Ty {
    let purpose = Purpose::Types { deductions: key.steps_left(db) };
    read_kept(&Resolver::new(db), key.body(db), key.bindings(db), purpose).returned.unwrap_or_default()
}

/// `decltype`. It reads no body, so declarations may ask for it.
pub fn declared_type(resolver: &Resolver, expression: &Expression, context: &Context) -> Ty {
    let mut typer = Typer::new(resolver, *context, Purpose::Types { deductions: 0 });
    if let ExpressionKind::Name(name) = &expression.kind {
        match typer.lookup(&name.path) {
            Found::Local(_, ty) | Found::Constant(ty) => return ty,
            Found::Variable(variable) => return typer.variable_type(variable),
            _ => {}
        }
    }
    let typed = typer.expression(expression);
    let is_field = matches!(expression.kind, ExpressionKind::Member { .. });
    // Of a field only `is_exact` tells that it is no reference, and only that of an object matters.
    let is_by_value = if is_field { typed.is_exact || typed.ty.class().is_none() } else { !typed.is_lvalue };
    if is_by_value { typed.ty } else { typed.ty.with(Layer::Reference) }
}

fn read_kept<'r>(resolver: &'r Resolver<'r>, id: BodyId, bindings: Bindings, purpose: Purpose) -> Typer<'r> {
    let db = resolver.db;
    read(resolver, (id.file(db), id.index(db)), source(db, id).as_ref().map(parse_body), bindings, purpose)
}

fn read<'r>(
    resolver: &'r Resolver<'r>,
    (file, index): (File, u32),
    syntax: Option<BodySyntax>,
    bindings: Bindings,
    purpose: Purpose,
) -> Typer<'r> {
    let syntax = syntax.unwrap_or_default();
    let mut typer = Typer::new(resolver, resolver.context_of_body(file, index, bindings), purpose);
    typer.flow = Flow::new(syntax.is_unordered);
    typer.passed_over.clone_from(&syntax.passed_over);
    match outline(resolver.db, file).bodies.get(index as usize) {
        Some(&BodyOwner::Function(index)) => typer.enter_function(FunctionRef::new(file, index, bindings)),
        Some(&BodyOwner::Variable(index)) => typer.initialized = Some(VariableRef::new(file, index, bindings)),
        Some(BodyOwner::Other(_)) | None => {}
    }
    let is_default_argument =
        matches!(outline(resolver.db, file).bodies.get(index as usize), Some(BodyOwner::Other(_)));
    syntax.member_initializers.iter().for_each(|each| typer.member_initializer(each));
    match (is_default_argument, &*syntax.statements) {
        // Its parameter may be a reference.
        (true, [Statement::Expression(only)]) => {
            let place = typer.expression(only).place;
            typer.escape(place);
        }
        _ => typer.statements(&syntax.statements),
    }
    for &name in &syntax.passed_over {
        typer.doubt(name, Effects::USE, Cause::Escapes);
        typer.demand_by_name(name, []);
    }
    typer
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Facts,
    /// The same, but containers are not followed.
    Calls,
    Trace,
    /// Only types are wanted, so nothing is asked of the model.
    Types {
        deductions: u8,
    },
}

struct Typer<'r> {
    db: &'r dyn Db,
    resolver: &'r Resolver<'r>,
    purpose: Purpose,
    /// Its `locals` are superseded by `names`.
    outer: Context<'r>,
    names: Vec<LocalName>,
    /// Where the innermost scope starts in `names`.
    scope_start: usize,
    /// The names of its static variables, which no lambda captures.
    statics: Vec<Name>,
    /// The names that the parser has not read. Anything may be stored in a variable among them.
    passed_over: Vec<Name>,
    /// The object that `this` points to.
    this: Option<Typed>,
    /// The variable whose initializer this is.
    initialized: Option<VariableRef>,
    /// The declared result of the innermost function or lambda. `Err` has the layers around an `auto`.
    result: Result<Ty, Layers>,
    /// The type of the first `return` with a known one.
    returned: Option<Ty>,
    /// The lists that a [`Place`] refers to.
    lists: Vec<Vec<Typed>>,
    /// The pointers whose addresses are arguments of the calls that are being read.
    addresses: Vec<Typed>,
    /// The answers of [`Self::tracked`] so far.
    tracked_classes: RefCell<FxHashMap<ClassRef, Option<ClassId>>>,
    /// The fields and globals that it has read, apart from the object that they belong to.
    variables: FxHashMap<VariableRef, Typed>,
    flow: Flow,
    handles: Handles,
    failures: Failures,
    body: Body,
    trace: Option<Trace>,
}

/// What is known of an expression.
#[derive(Clone, Copy, Default)]
struct Typed {
    /// Never a reference.
    ty: Ty,
    /// The object that it is, or that it points to.
    value: Value,
    place: Place,
    is_lvalue: bool,
    /// The language says that the object is of just its class. For `this`, the object that it points to.
    is_exact: bool,
    is_zero: bool,
    /// The function that returns it, where no C++ source defines that and the type does not tell.
    unseen_source: Option<Name>,
    /// Into [`Typer::addresses`], for an argument that is the address of a pointer.
    address: Option<u32>,
    /// Into [`Typer::handles`], if it leads to a container.
    handle: Option<u32>,
}

/// The pointer that an expression denotes, as far as writing to it matters.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Place {
    #[default]
    None,
    Local(u32),
    Variable(VariableId, Span),
    /// Perhaps any variable of this name.
    Unresolved(Name),
    /// The branches of `?:`, or the elements of a braced list.
    List(u32),
    /// Of a container.
    Item(u32),
}

impl Typed {
    fn of(ty: Ty) -> Self {
        let is_lvalue = ty.is(Layer::Reference);
        Self { ty: ty.unreferenced(), is_lvalue, ..Self::default() }
    }

    /// A value of some type of a library that is not there.
    fn foreign() -> Self {
        Self::of(Base::Foreign(Name::default()).into())
    }

    fn lvalue(ty: Ty) -> Self {
        Self::of(ty.with(Layer::Reference))
    }

    fn argument(&self) -> Argument {
        Argument { ty: self.ty, is_lvalue: self.is_lvalue, is_zero: self.is_zero }
    }
}

impl<'r> Typer<'r> {
    fn new(resolver: &'r Resolver<'r>, outer: Context<'r>, purpose: Purpose) -> Self {
        let this = match outer.enclosing {
            Enclosing::Class(class) => Some(Typed::lvalue(class.into())),
            _ => None,
        };
        Self {
            db: resolver.db,
            resolver,
            purpose,
            outer,
            names: outer.locals.to_vec(),
            scope_start: 0,
            statics: Vec::new(),
            passed_over: Vec::new(),
            this,
            initialized: None,
            result: Ok(Ty::default()),
            returned: None,
            lists: Vec::new(),
            tracked_classes: RefCell::default(),
            variables: FxHashMap::default(),
            addresses: Vec::new(),
            flow: Flow::default(),
            handles: Handles::default(),
            failures: Failures::default(),
            body: Body::default(),
            trace: (purpose == Purpose::Trace).then(Trace::default),
        }
    }

    fn context(&self) -> Context<'_> {
        Context { locals: &self.names, ..self.outer }
    }

    fn is_recording(&self) -> bool {
        !matches!(self.purpose, Purpose::Types { .. })
    }

    /// What the innermost scope has declared under this name before, which only another `#if` branch can have.
    fn earlier_meaning(&self, name: Name) -> Option<&Found> {
        let scope = if self.flow.jumps > 0 && !name.is_empty() { &self.names[self.scope_start..] } else { &[] };
        match &scope.iter().rfind(|each| each.name == name)?.meaning {
            LocalMeaning::Found(found) => Some(found),
            LocalMeaning::Directive(_) => None,
        }
    }

    fn name(&mut self, name: Name, found: Found) {
        if let Some(&Found::Local(number, _)) = self.earlier_meaning(name)
            && containers::is_container(number)
        {
            self.escape(Place::Local(number));
        }
        let found = match (self.earlier_meaning(name), found) {
            (Some(Found::Type(earlier)), Found::Type(ty)) if *earlier != ty => {
                Found::Type(Base::Dependent(name).into())
            }
            (_, found) => found,
        };
        self.names.push(LocalName { name, meaning: LocalMeaning::Found(found) });
    }

    fn doubt(&mut self, name: Name, effects: Effects, cause: Cause) {
        if self.is_recording() && !name.is_empty() {
            self.body.doubts.push(Doubt::new(name, effects, cause));
        }
    }

    /// A template of this name may be used, with arguments that are or that come from these types.
    fn demand_by_name(&mut self, name: Name, types: impl IntoIterator<Item = Ty>) {
        if let Some(trace) = &mut self.trace {
            trace.demands.add_unresolved(self.resolver, name, types);
        }
    }

    fn enter_function(&mut self, function: FunctionRef) {
        let syntax = function.syntax(self.db);
        let declaration = declaration_of(self.resolver, function);
        if self.is_recording() {
            self.body.owner = self.owner(function, declaration);
        }
        let flags = syntax.flags | declaration.map_or(Flags::empty(), |each| each.syntax(self.db).flags);
        if flags.intersects(Flags::STATIC | Flags::FRIEND) {
            self.this = None;
        }
        // The calls of a mixin's methods go to its instances, and those of a specialization's may go to its primary.
        let class = self.this.and_then(|this| this.ty.class()).filter(|_| self.is_recording());
        let has_known_callers =
            !class.is_some_and(|class| identity::is_mixin(self.db, class) || self.resolver.is_specialized(class));
        if let Some(this) = &mut self.this {
            this.ty = if flags.contains(Flags::CONST) { this.ty.with(Layer::Const) } else { this.ty };
            this.is_exact = is_constructor(syntax) || is_destructor(syntax.path.name);
            this.value = if has_known_callers { Value::This } else { Value::Unknown };
        }
        let mut position = has_known_callers.then_some(0);
        for parameter in &syntax.parameters {
            let ty = self.parameter_type(parameter);
            position = position.filter(|_| !ty.is(Layer::Pack) && !parameter.is_object);
            self.declare_parameter(parameter.name, ty, position);
            position = position.map(|position| position + 1);
        }
        self.result = self.declared_result(syntax.result.as_ref());
    }

    fn owner(&self, function: FunctionRef, declaration: Option<FunctionRef>) -> Owner {
        let syntax = function.syntax(self.db);
        match declaration.and_then(|method| identity::method_id(self.db, method)) {
            Some(method) => Owner::Method(method),
            None if is_operator(syntax.path.name) || !matches!(self.outer.enclosing, Enclosing::Namespace(_)) => {
                Owner::None
            }
            None => Owner::Function(syntax.path.name, model::visibility::of_function(self.db, function)),
        }
    }

    fn finish(mut self) -> Body {
        self.flow.finish(&mut self.body.locals);
        self.finish_containers();
        let mut body = self.body;
        body.is_generic = self.resolver.is_in_template(&self.outer);
        invocation::merge_repeated_sites(&mut body.calls);
        body.doubts.sort_unstable();
        body.doubts.dedup();
        body
    }
}
