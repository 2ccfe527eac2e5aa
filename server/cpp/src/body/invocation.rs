//! Picking a call's function among those of its name, passing the arguments, and recording the call.

use devirt_cpp_syntax::ast::{Flags, Layer, NameUse, Operator, TypeBase};
use devirt_cpp_syntax::sees;
use devirt_model::{
    BodyId, Call, CallForm, Callee, Cause, Effects, Failure, File, Key, KeyKind, MethodId, MethodKind, Name, Origin,
    Span, UnresolvedCall, Value, VirtualCall,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{CallShape, Deduction, MAX_DEDUCTIONS, Place, Purpose, Receiver, Typed, Typer, deduced_result};
use crate::index::keys::is_virtual_name;
use crate::index::units::is_unit;
use crate::item::{ClassRef, FunctionRef, is_operator, is_qualified};
use crate::library;
use crate::model::identity;
use crate::resolve::{Argument, Arguments, Candidate, function_definitions};
use crate::ty::{Base, Bindings, Ty};

/// With more candidates left than this, a call is recorded as unknown.
const MAX_RECORDED: usize = 8;

#[derive(Clone, Copy)]
pub struct Site {
    pub name: Name,
    pub span: Span,
    pub end: u32,
    pub form: CallForm,
}

impl Site {
    pub fn of_name(name: &NameUse, whole: Span) -> Self {
        match is_qualified(&name.path) {
            // It is never dispatched, even where it is not resolved.
            true => Self::implicit(name.path.name, name.span),
            false => Self::of_operator(
                Operator { name: name.path.name, span: name.span, is_written: name.is_written },
                whole,
            ),
        }
    }

    pub fn of_operator(operator: Operator, whole: Span) -> Self {
        let form = if operator.is_written { CallForm::Written } else { CallForm::Expanded };
        Self { name: operator.name, span: operator.span, end: whole.end, form }
    }

    pub fn implicit(name: Name, span: Span) -> Self {
        Self { name, span, end: span.end, form: CallForm::Implicit }
    }
}

#[derive(Clone, Copy)]
pub enum Dispatch {
    /// With the receiver, if one is written before `.` or `->`.
    Dynamic(Option<Receiver>),
    /// By qualified name.
    Static,
}

#[derive(Clone, Copy)]
pub struct Invocation<'a> {
    pub site: Site,
    pub object: Option<Typed>,
    pub arguments: &'a [Typed],
    pub types: Option<&'a [Ty]>,
    pub dispatch: Dispatch,
}

impl Typer<'_> {
    /// `None` where none of the functions takes that many arguments.
    pub(super) fn invoke(&mut self, functions: &[FunctionRef], invocation: Invocation) -> Option<Typed> {
        if let Some(result) = self.inert_operator_result(functions, invocation) {
            return Some(self.typed_as(result));
        }
        let values: SmallVec<[Argument; 6]> = invocation.arguments.iter().map(Typed::argument).collect();
        let is_open_ended = values.last().is_some_and(|last| last.ty.is(Layer::Pack));
        let object = invocation.object.as_ref().map(Typed::argument);
        let candidates = self
            .resolver
            .choose(functions, Arguments { object, values: &values, types: invocation.types, is_open_ended });
        let result = match &*candidates {
            [] => return None,
            [only] => return Some(self.invoke_candidate(only, invocation)),
            _ => self.common_result(&candidates),
        };
        self.fail(Failure::Overload(invocation.site.name));
        let may_dispatch = candidates.iter().any(|each| self.virtual_method(each.function).is_some());
        if may_dispatch {
            let virtual_calls = self.as_virtual_calls(&candidates, invocation).unwrap_or_default();
            if let Some(unresolved) = self.record_unknown(invocation.site, invocation.arguments) {
                unresolved.candidates = virtual_calls;
            }
        } else if candidates.len() > MAX_RECORDED && !is_operator(invocation.site.name) {
            self.record_unknown(Site { form: CallForm::Implicit, ..invocation.site }, invocation.arguments);
        }
        let callee_count = self.trace.as_ref().map(|trace| trace.callees.len());
        for candidate in &*candidates {
            let values = self.pass_arguments(candidate, invocation.arguments);
            if !may_dispatch && candidates.len() <= MAX_RECORDED {
                self.record(candidate, invocation, values);
            }
        }
        self.trace.iter_mut().zip(callee_count).for_each(|(trace, count)| trace.callees.truncate(count));
        Some(self.typed_as(result.unwrap_or_default()))
    }

    /// `None` unless each of them is one.
    pub(super) fn as_virtual_calls(
        &self,
        candidates: &[Candidate],
        invocation: Invocation,
    ) -> Option<Vec<VirtualCall>> {
        let object = invocation.object.filter(|_| matches!(invocation.dispatch, Dispatch::Dynamic(_)))?;
        let as_virtual = |each: &Candidate| match self.dispatched(self.virtual_method(each.function)?, object) {
            Callee::Virtual(call) => Some(call),
            _ => None,
        };
        candidates.iter().map(as_virtual).collect()
    }

    /// An explicit specialization has the result that its template gives it, so it has no say.
    fn common_result(&self, candidates: &[Candidate]) -> Option<Ty> {
        let general = candidates.iter().filter(|each| each.function.syntax(self.db).path.arguments().is_none());
        let mut results = general.map(|each| each.signature.result);
        let first = results.next()?;
        results.all(|other| other == first).then_some(first)
    }

    /// A stream has dozens of `operator<<`, and mostly it does not matter which is called.
    fn inert_operator_result(&self, functions: &[FunctionRef], invocation: Invocation) -> Option<Ty> {
        let [first, others @ ..] = functions else { return None };
        if others.len() < MAX_RECORDED
            || !is_operator(invocation.site.name)
            || invocation.arguments.iter().any(|each| each.place != Place::None)
        {
            return None;
        }
        let (class, written) = (first.class(self.db)?, &first.syntax(self.db).result);
        let is_alike =
            |each: &FunctionRef| each.class(self.db) == Some(class) && each.syntax(self.db).result == *written;
        let is_virtual = functions.iter().any(|&each| self.virtual_method(each).is_some());
        let is_inert = others.iter().all(is_alike) && !is_virtual;
        Some(self.resolver.signature(*first).result).filter(|result| is_inert && !result.has_unknown_part(self.db))
    }

    fn invoke_candidate(&mut self, candidate: &Candidate, invocation: Invocation) -> Typed {
        let syntax = candidate.function.syntax(self.db);
        let declared = match (&syntax.result, syntax.body) {
            (Some(written), Some(body)) if written.base == TypeBase::Auto => {
                self.deduced_result(candidate.function.file, body, candidate.bindings)
            }
            _ => candidate.signature.result,
        };
        let unseen_source = self.gives_unseen_pointer(candidate).then_some(syntax.path.name);
        let result = Typed { unseen_source, ..self.typed_as(declared) };
        if let (Some(source), true) = (invocation.arguments.first(), library::gives_its_argument(syntax)) {
            let is_same_pointer = declared.is_reference();
            return Typed {
                value: source.value,
                place: if is_same_pointer { source.place } else { Place::None },
                handle: source.handle.filter(|_| is_same_pointer),
                ..result
            };
        }
        let (db, resolver) = (self.db, self.resolver);
        let is_replaceable = || {
            syntax.flags.contains(Flags::WEAK)
                || candidate.function.class(db).is_some_and(|class| resolver.is_specialized(class))
        };
        self.hand_to_declaration(candidate, invocation.arguments, invocation.site.span);
        let mut arguments: SmallVec<[Typed; 4]> = invocation.arguments.into();
        let outputs = self.take_outputs(candidate, &mut arguments);
        let mut values = self.pass_arguments(candidate, &arguments);
        outputs.iter().for_each(|(position, pointer)| values[*position] = pointer.value);
        let call = self.record(candidate, invocation, values);
        let is_followed = !outputs.is_empty() && !is_replaceable();
        self.fill_outputs(outputs, call.filter(|_| is_followed));
        let has_containers = candidate.signature.parameters.iter().any(|&each| self.layout(each).is_some());
        if has_containers && !self.is_described(candidate) {
            self.pass_containers(candidate, &arguments, call.filter(|_| !is_replaceable()), invocation.site.span);
        }
        match call {
            Some(index) if self.layout(declared).is_some() && !is_replaceable() => {
                self.returned_container(result, declared, index)
            }
            Some(index) if !result.is_exact && self.tracked(declared).is_some() && !is_replaceable() => {
                self.body.calls[index as usize].result = self.tracked(declared);
                Typed { value: Value::Result(index), ..result }
            }
            _ => result,
        }
    }

    /// What the library's own functions do with containers is for the table to say.
    fn is_described(&self, candidate: &Candidate) -> bool {
        let file = candidate.function.file;
        library::is_builtin(self.db, file) && !is_operator(candidate.function.syntax(self.db).path.name)
    }

    pub(super) fn deduced_result(&self, file: File, body: u32, bindings: Bindings) -> Ty {
        let steps_left = match self.purpose {
            Purpose::Types { deductions: 0 } => return Ty::default(),
            Purpose::Types { deductions } => deductions - 1,
            Purpose::Facts | Purpose::Calls | Purpose::Trace => MAX_DEDUCTIONS - 1,
        };
        deduced_result(self.db, Deduction::new(self.db, BodyId::new(self.db, file, body), bindings, steps_left))
    }

    fn pass_arguments(&mut self, candidate: &Candidate, arguments: &[Typed]) -> SmallVec<[Value; 6]> {
        if !self.is_recording() {
            return SmallVec::new();
        }
        let syntax = candidate.function.syntax(self.db);
        let is_builtin = library::is_builtin(self.db, candidate.function.file);
        if let Some(trace) = &mut self.trace {
            trace.demands.add_call(self.resolver, candidate);
        }
        if syntax.template.is_some() {
            if !is_builtin {
                let own = candidate.bindings.types(self.db).skip(candidate.function.bindings.entries(self.db).len());
                own.for_each(|deduced| self.note_constructed(deduced.plain()));
            } else if library::copies_its_arguments(syntax.path.name) {
                self.note_copies(arguments);
            }
        }
        let mut elements = candidate.function.bindings.types(self.db);
        if is_builtin && syntax.path.name.contains("emplace") && elements.any(|each| self.may_write_its_source(each)) {
            self.escape_all(arguments);
        }
        let written = &syntax.parameters;
        let mut is_past_pack = false;
        let pass = |(position, argument): (usize, &Typed)| {
            let parameter = candidate.parameter(position).unwrap_or(Base::Null.into());
            let may_write = || written.get(position).or(written.last()).is_some_and(library::may_write_argument);
            is_past_pack |= argument.ty.is(Layer::Pack);
            let value = self.bind(
                *argument,
                if is_builtin && !may_write() { parameter.plain().with(Layer::Const) } else { parameter },
            );
            if is_past_pack { Value::Unknown } else { value }
        };
        arguments.iter().enumerate().map(pass).collect()
    }

    /// The arguments of a class template are not deduced.
    pub(super) fn note_deduction(&mut self, class: ClassRef, arguments: &[Typed]) {
        if class.bindings.types(self.db).all(|each| each == Ty::default()) && class.bindings != Bindings::NONE {
            self.demand_by_name(class.name(self.db), arguments.iter().map(|each| each.ty));
        }
    }

    pub(super) fn virtual_method(&self, function: FunctionRef) -> Option<MethodId> {
        let name = function.syntax(self.db).path.name;
        function.class(self.db).filter(|_| self.is_recording() && is_virtual_name(self.db, name))?;
        identity::method_id(self.db, function).filter(|method| method.get(self.db).is_virtual)
    }

    /// Gives the index of the call, unless it concerns neither dispatch nor flow.
    fn record(
        &mut self,
        candidate: &Candidate,
        invocation: Invocation,
        mut values: SmallVec<[Value; 6]>,
    ) -> Option<u32> {
        let Invocation { site, object, dispatch, .. } = invocation;
        let function = Some(candidate.function).filter(|_| self.is_recording())?;
        let receiver = object.as_ref().map_or(Value::Unknown, |object| self.value_of(object));
        let callee = match (self.virtual_method(function), dispatch, object) {
            (Some(method), Dispatch::Dynamic(written), Some(object)) => {
                let shape = CallShape {
                    index: self.body.calls.len() as u32,
                    method: function,
                    object: object.ty,
                    result: candidate.signature.result,
                    receiver: written,
                    argument_count: invocation.arguments.len(),
                };
                if let Some(trace) = self.trace.as_mut().filter(|_| !is_operator(site.name)) {
                    trace.calls.push(shape);
                }
                self.dispatched(method, object)
            }
            (Some(method), ..) => Callee::Method(method),
            (None, ..) => self.plain_callee(candidate, dispatch)?,
        };
        while values.last() == Some(&Value::Unknown) {
            values.pop();
        }
        Some(self.push_call(site, callee, receiver, values.into_boxed_slice()))
    }

    fn dispatched(&self, method: MethodId, object: Typed) -> Callee {
        let Some(class) = object.ty.class() else { return Callee::Unknown };
        let (receiver, is_exact) = match identity::sure_id(self.db, class) {
            Some(id) => (id, object.is_exact),
            // Whichever specialization it is, it inherits the method.
            None if class.is_stand_in(self.db) && method.class != identity::class_id(self.db, class) => {
                (method.class, false)
            }
            None => return Callee::Unknown,
        };
        Callee::Virtual(VirtualCall { method, receivers: [receiver].into(), is_exact })
    }

    fn plain_callee(&mut self, candidate: &Candidate, dispatch: Dispatch) -> Option<Callee> {
        let function = Some(candidate.function).filter(|function| function.file.origin(self.db) != Origin::Library)?;
        self.trace.iter_mut().for_each(|trace| trace.callees.push(function));
        let syntax = function.syntax(self.db);
        let class = function.class(self.db);
        let is_in_mixin =
            |class: ClassRef| class.bindings.has_unknown_part(self.db) || class.bindings == Bindings::NONE;
        if class.is_some_and(|class| is_in_mixin(class) && identity::is_mixin(self.db, class))
            && matches!(dispatch, Dispatch::Dynamic(_))
            && is_virtual_name(self.db, syntax.path.name)
        {
            return Some(Callee::Unknown);
        }
        // The definition may know a class that the declaration does not.
        let may_flow = |ty: Ty| {
            let ty = self.addressed(ty).unwrap_or(ty);
            self.tracked(ty).is_some()
                || ty.base.may_be_any_type()
                || self.layout(ty).is_some()
                || self.pointee(ty).is_some_and(|pointee| pointee.base.may_be_any_type())
        };
        let has_object =
            class.is_some_and(|class| !syntax.flags.contains(Flags::STATIC) && self.resolver.may_be_polymorphic(class));
        let gives_object = syntax.result.is_some() && may_flow(candidate.signature.result);
        if !has_object && !gives_object && !candidate.signature.parameters.iter().any(|&each| may_flow(each)) {
            return None;
        }
        match class {
            Some(_) => identity::method_id(self.db, function).map(Callee::Method),
            None if is_operator(syntax.path.name) => None,
            None => Some(Callee::Function(function_definitions(self.db, function).into())),
        }
    }

    fn push_call(&mut self, site: Site, callee: Callee, receiver: Value, arguments: Box<[Value]>) -> u32 {
        let Site { name, span, end, form } = site;
        let call = Call { name, span, end, form, callee, receiver, arguments, result: None, is_nested: false };
        self.body.calls.push(call);
        self.body.calls.len() as u32 - 1
    }

    /// It is a site only if the compiler could see a virtual method of that name, but a doubt in any case.
    pub(super) fn record_unknown(&mut self, site: Site, arguments: &[Typed]) -> Option<&mut UnresolvedCall> {
        if !self.is_recording() {
            return None;
        }
        let declaring = self.db.lookup(Key::new(KeyKind::Virtual, &site.name));
        let is_in_sight = |&file: &File| sees(self.db, self.outer.file, file) || library::is_builtin(self.db, file);
        let is_generic = || {
            !is_unit(self.db, self.outer.file) && self.flow.lambda_depth > 0
                || self.resolver.is_in_template(&self.outer)
        };
        let is_site = !declaring.is_empty() && (declaring.iter().any(is_in_sight) || is_generic());
        if !is_site || site.form == CallForm::Implicit {
            self.doubt(site.name, Effects::CALL | Effects::CONSTRUCT, Cause::Unresolved);
            return None;
        }
        self.push_call(site, Callee::Unknown, Value::Unknown, Box::default());
        let has_pack = arguments.iter().any(|each| each.ty.is(Layer::Pack));
        self.body.unresolved_calls.push(UnresolvedCall {
            span: site.span,
            argument_count: (!has_pack).then_some(arguments.len()),
            failure: self.failures.current,
            candidates: Vec::new(),
            is_bound: false,
        });
        self.body.unresolved_calls.last_mut()
    }

    /// There is no site where the callee is surely not the project's.
    pub(super) fn call_unresolved(&mut self, site: Option<Site>, arguments: &[Typed]) -> Typed {
        if let Some(site) = site {
            self.record_unknown(site, arguments);
        }
        self.escape_all(arguments);
        self.note_copies(arguments);
        // It may be a template that makes an object of what a pointer points to.
        let pointees = Vec::from_iter(arguments.iter().filter_map(|each| self.pointee(each.ty)));
        pointees.into_iter().for_each(|pointee| self.note_constructed(pointee.plain()));
        Typed::default()
    }

    /// `&Door::open` is a call on any door, with any arguments.
    pub(super) fn record_method_pointer(&mut self, function: FunctionRef, site: Site) {
        let Some(method) = self.is_recording().then(|| identity::method_id(self.db, function)).flatten() else {
            return;
        };
        let callee = match (method.get(self.db).is_virtual, function.class(self.db)) {
            (true, Some(class)) => self.dispatched(method, Typed::lvalue(class.into())),
            _ => Callee::Method(method),
        };
        self.push_call(site, callee, Value::Unknown, Box::default());
    }

    /// `delete`, or a destructor that is called by name.
    pub(super) fn destroy(&mut self, object: Typed, site: Site) {
        let class = object.ty.class().filter(|&class| self.is_recording() && self.resolver.may_be_polymorphic(class));
        let Some(id) = class.and_then(|class| identity::sure_id(self.db, class)) else { return };
        let mut methods = id.methods(self.db);
        if let Some((method, declared)) =
            methods.find(|(_, each)| each.kind == MethodKind::Destructor && each.is_virtual)
        {
            let (callee, receiver) = (self.dispatched(method, object), self.value_of(&object));
            self.push_call(Site { name: declared.name, ..site }, callee, receiver, Box::default());
        }
    }
}

/// A macro can expand its argument twice or make one call often, and a statement that `#if` splits is read once for
/// each branch. The first of such calls is the site, and stands for them all.
pub fn merge_repeated_sites(calls: &mut [Call]) {
    let mut firsts: FxHashMap<(Span, Name), usize> = FxHashMap::default();
    for index in 0..calls.len() {
        let call = &calls[index];
        if call.form == CallForm::Implicit || !matches!(call.callee, Callee::Virtual(_) | Callee::Unknown) {
            continue;
        }
        let first = *firsts.entry((call.span, call.name)).or_insert(index);
        if first != index && calls[first].callee == call.callee {
            if calls[first].receiver != call.receiver {
                calls[first].receiver = Value::Unknown;
            }
            calls[index].form = CallForm::Implicit;
        }
    }
}
