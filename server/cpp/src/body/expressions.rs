//! The types of expressions, and the names in them.

use devirt_cpp_syntax::ast::{
    Expression, ExpressionKind, Flags, Layer, Literal, NameUse, Path, Qualifier, Scope, Statement, Type, TypeBase,
};
use devirt_model::{Cause, Container, Effects, Failure, Name, Span, Value, name};

use super::invocation::Site;
use super::operators::promoted;
use super::{Place, Typed, Typer};
use crate::index::written::{Named, walk_path, walk_type};
use crate::item::{ClassRef, VariableRef, is_qualified};
use crate::library;
use crate::model::variables;
use crate::resolve::{Context, Enclosing, Found, Want};
use crate::ty::{Base, Bindings, Ty};

/// How many `operator->` may follow each other.
const MAX_ARROWS: usize = 8;

pub fn builtin(name: Name) -> Typed {
    Typed::of(Base::Builtin(name).into())
}

impl Typer<'_> {
    pub(super) fn expression(&mut self, expression: &Expression) -> Typed {
        let earlier = self.failures.current.take();
        let typed = self.by_kind(expression);
        self.failures.current = earlier.or_else(|| self.failure_of(expression, typed.ty));
        self.renewed(typed)
    }

    fn by_kind(&mut self, expression: &Expression) -> Typed {
        match &expression.kind {
            ExpressionKind::Name(name) => self.name_value(name),
            ExpressionKind::This => self.this.map_or_else(Typed::default, |this| Typed {
                ty: this.ty.with(Layer::Pointer),
                is_lvalue: false,
                ..this
            }),
            ExpressionKind::Literal(literal) => literal_value(*literal),
            ExpressionKind::Member { object, is_arrow, name } => {
                let (_, object) = self.object(object, *is_arrow, name.span);
                let found = self.member(object, name);
                let is_foreign =
                    matches!(found, Found::Nothing | Found::Unknown) && self.has_foreign_members(object.ty);
                if matches!(found, Found::Nothing | Found::Unknown) {
                    self.fail_to_find(object.ty, name.path.name);
                }
                let typed = self.found_value(found, Some(object), name);
                let typed = self.half_of(&object, name.path.name, typed, name.span);
                if is_foreign { Typed { ty: Base::Foreign(Name::default()).into(), ..typed } } else { typed }
            }
            ExpressionKind::Call { callee, open, arguments } => {
                self.call(expression, (callee, *open, arguments), Self::assign_later)
            }
            ExpressionKind::Unary(operator, operand) => self.unary(expression, *operator, operand),
            ExpressionKind::Binary(operator, operands) => self.binary(expression, *operator, operands),
            ExpressionKind::Conditional(operands) => self.conditional(operands),
            ExpressionKind::Cast(target, operand) => {
                let to = self.written_type(target);
                let is_discarded = to == builtin(name!("void")).ty;
                let from = if is_discarded { self.inspected(operand) } else { self.expression(operand) };
                self.cast(from, to, expression.span)
            }
            ExpressionKind::Construct(created, initializer) => {
                let ty = self.written_type(created);
                let Typed { value, handle, .. } = self.initialize(ty, Some(initializer), expression.span);
                Typed { value, handle, ..self.typed_as(ty) }
            }
            ExpressionKind::New { created, initializer, extra } => {
                self.each(extra);
                self.new_object(created, initializer.as_deref(), expression.span)
            }
            ExpressionKind::Delete(operator, operand) => self.delete(expression, *operator, operand),
            ExpressionKind::Braces(elements) => {
                let elements = self.each(elements);
                Typed { place: self.list(elements), ..Typed::of(Base::Braces.into()) }
            }
            ExpressionKind::Designated(_, value) => self.expression(value),
            ExpressionKind::Lambda(lambda) => self.lambda(lambda, Typed::default()),
            ExpressionKind::Pack(pattern) => {
                let Typed { ty, place, is_lvalue, .. } = self.expression(pattern);
                match ty.base {
                    Base::Pack(_) if ty.is(Layer::Pack) => Typed { ty, place, is_lvalue, ..Typed::default() },
                    Base::Pack(_) => Typed { ty: ty.with(Layer::Pack), place, ..Typed::default() },
                    _ => Typed { place, ..Typed::of(Ty::default().with(Layer::Pack)) },
                }
            }
            ExpressionKind::Throw(operand) => {
                if let Some(operand) = operand {
                    let thrown = self.expression(operand);
                    self.note_copies(&[thrown]);
                }
                builtin(name!("void"))
            }
            ExpressionKind::Unevaluated(operands) => {
                self.unevaluated(operands);
                Typed::default()
            }
            ExpressionKind::Typeid(operand) => {
                self.unevaluated(operand.as_deref().map(std::slice::from_ref).unwrap_or_default());
                Typed::lvalue(library::standard_type(self.resolver, name!("type_info"), &self.context()))
            }
            ExpressionKind::Statements(statements) => self.in_scope(|typer| match statements.split_last() {
                Some((Statement::Expression(last), earlier)) => {
                    typer.parts(earlier);
                    Typed::of(typer.expression(last).ty.decayed())
                }
                _ => {
                    typer.parts(statements);
                    Typed::default()
                }
            }),
            ExpressionKind::Opaque(lost, parts) => self.opaque(lost, parts),
        }
    }

    pub(super) fn each(&mut self, expressions: &[Expression]) -> Vec<Typed> {
        let mut all = Vec::from_iter(expressions.iter().map(|each| self.expression(each)));
        self.expand_last_pack(&mut all);
        all
    }

    pub(super) fn discard(&mut self, expression: &Expression) {
        let typed = self.expression(expression);
        self.claim(&typed);
    }

    fn unevaluated(&mut self, operands: &[Expression]) {
        for operand in operands {
            match &operand.kind {
                ExpressionKind::Name(name) if matches!(self.lookup(&name.path), Found::Type(_)) => {
                    // `sizeof(Mixin<Shape>)` makes no object, but it does make the class.
                    let context = Context { locals: &self.names, ..self.outer };
                    let written = Type { base: TypeBase::Named(name.path.clone()), ..Type::default() };
                    self.trace
                        .iter_mut()
                        .for_each(|trace| trace.demands.add_written(self.resolver, &written, &context));
                }
                _ => self.discard(operand),
            }
        }
    }

    /// It may do anything with what it names, and it may return.
    fn opaque(&mut self, lost: &[Name], parts: &[Statement]) -> Typed {
        for &name in lost {
            self.doubt(name, Effects::USE, Cause::BrokenCode);
            self.demand_by_name(name, [Ty::default()]);
            if let Found::Local(number, _) = self.lookup(&Path::bare(name)) {
                self.escape(Place::Local(number));
            }
        }
        for part in parts {
            match part {
                Statement::Expression(expression) => {
                    let place = self.expression(expression).place;
                    self.escape(place);
                }
                _ => self.parts(std::slice::from_ref(part)),
            }
        }
        self.body.returns.push(Value::Unknown);
        self.note_other_result();
        Typed::default()
    }

    pub(super) fn lookup(&self, path: &Path) -> Found {
        match self.resolver.path(path, Want::Anything, &self.context()) {
            // The class that was not found may hide these.
            Found::Nothing | Found::Functions(_) | Found::Variable(_)
                if matches!(self.outer.enclosing, Enclosing::Unknown(_)) && !is_qualified(path) =>
            {
                Found::Unknown
            }
            found => found,
        }
    }

    fn name_value(&mut self, name: &NameUse) -> Typed {
        self.note_path(&name.path);
        let found = self.lookup(&name.path);
        if matches!(found, Found::Nothing | Found::Unknown) {
            self.doubt(name.path.name, Effects::CALL | Effects::CONSTRUCT, Cause::Unresolved);
            self.demand_by_name(name.path.name, []);
            self.fail(Failure::Name(name.path.name));
        }
        let is_foreign = found == Found::Nothing && self.foreign_callee(name, &found).is_some();
        let typed = self.found_value(found, self.this.filter(|_| !is_qualified(&name.path)), name);
        if is_foreign && self.is_recording() { Typed { ty: Typed::foreign().ty, ..typed } } else { typed }
    }

    pub(super) fn found_value(&mut self, found: Found, object: Option<Typed>, name: &NameUse) -> Typed {
        match found {
            Found::Local(number, declared) => self.read_local(number, declared),
            Found::Variable(variable) => self.variable(variable, object, name.span),
            Found::Constant(ty) => Typed::of(ty),
            Found::Functions(functions) => self.function_value(&functions, name),
            // An argument of a macro that is not known.
            Found::Type(ty) => {
                self.note_object(ty);
                self.note_type_as_value(ty, name.span);
                Typed::default()
            }
            _ => {
                self.note_unresolved(name.path.name);
                Typed { place: Place::Unresolved(name.path.name), ..Typed::default() }
            }
        }
    }

    pub(super) fn variable_type(&self, variable: VariableRef) -> Ty {
        let syntax = variable.syntax(self.db);
        match (&syntax.declared.base, syntax.initializer) {
            (TypeBase::Auto, Some(body)) => self.deduced_result(variable.file, body, variable.bindings),
            _ => self.resolver.variable_type(variable),
        }
    }

    pub(super) fn variable(&mut self, variable: VariableRef, object: Option<Typed>, span: Span) -> Typed {
        let mut typed = self.variables.get(&variable).copied().unwrap_or_else(|| self.read_variable(variable));
        self.variables.insert(variable, typed);
        let syntax = variable.syntax(self.db);
        let is_part = matches!(syntax.scope, Scope::Class(_))
            && !syntax.flags.intersects(Flags::STATIC | Flags::MUTABLE)
            && !matches!(syntax.declared.layers.outermost(), Some(Layer::Reference | Layer::RvalueReference));
        if let Some(object) = object.filter(|_| is_part) {
            typed.ty = typed.ty.with_constness_of(object.ty);
            typed.is_lvalue = object.is_lvalue;
        }
        if let (Value::Variable(id), Some(_)) = (typed.value, self.pointee(typed.ty)) {
            typed.place = Place::Variable(id, span);
        }
        match self.container_in(variable, typed.ty) {
            Some(container) => self.leading_to(container, typed),
            None => typed,
        }
    }

    pub(super) fn container_in(&self, variable: VariableRef, ty: Ty) -> Option<Container> {
        self.layout(ty)?;
        let id = variables::id(variable);
        let declared = variables::variable(self.db, id);
        (declared.is_traced && declared.readers.is_some()).then_some(Container::Variable(id))
    }

    fn read_variable(&self, variable: VariableRef) -> Typed {
        let typed = Typed { is_lvalue: true, ..self.typed_as(self.variable_type(variable)) };
        let is_traced = !typed.is_exact && self.tracked(typed.ty).is_some() && variables::is_traced(self.db, variable);
        if is_traced { Typed { value: Value::Variable(variables::id(variable)), ..typed } } else { typed }
    }

    /// What stands before `.` or `->`, and the object whose member follows.
    pub(super) fn object(&mut self, written: &Expression, is_arrow: bool, span: Span) -> (Typed, Typed) {
        if let Some(pointer) = is_arrow.then(|| self.through_output(written)).flatten() {
            return (Typed::of(pointer.ty.with(Layer::Pointer)), pointer);
        }
        let operand = self.expression(written);
        if !is_arrow {
            return (operand, operand);
        }
        let object = self.arrow(operand, span);
        if let Base::Opaque(name, _) | Base::Dependent(name) | Base::Either(name, _) = object.ty.base {
            self.fail(Failure::Type(name));
        }
        (operand, self.found_in(&operand, object, span))
    }

    fn arrow(&mut self, mut pointer: Typed, span: Span) -> Typed {
        for _ in 0..MAX_ARROWS {
            if let Some(object) = self.pointed_to(&pointer) {
                return object;
            }
            match pointer.ty.base {
                Base::Foreign(_) => return Typed::lvalue(pointer.ty),
                // A library's smart pointer to a library's class.
                Base::Opaque(_, arguments)
                    if arguments != Bindings::NONE && self.is_missing_library_type(pointer.ty) =>
                {
                    return Typed::lvalue(Base::Foreign(Name::default()).into());
                }
                _ => {}
            }
            match self.call_operator(Site::implicit(name!("operator->"), span), pointer, &[]) {
                Some(next) => pointer = next,
                None => break,
            }
        }
        self.fail_to_find(pointer.ty, name!("operator->"));
        Typed::default()
    }

    /// Through a raw or a smart pointer.
    pub(super) fn pointed_to(&self, pointer: &Typed) -> Option<Typed> {
        let ty = self.pointee(pointer.ty)?;
        let value = if self.pointee(ty).is_none() { pointer.value } else { Value::Unknown };
        Some(Typed { value, is_exact: pointer.is_exact, ..Typed::lvalue(ty) })
    }

    /// Whether a member that is not found in a type is that of a library whose header is not there.
    pub(super) fn has_foreign_members(&self, ty: Ty) -> bool {
        match ty.class() {
            Some(class) => self.inherits_from_missing_library(class),
            None => self.is_missing_library_type(ty),
        }
    }

    /// What a name after `.` or `->` means.
    pub(super) fn member(&mut self, object: Typed, name: &NameUse) -> Found {
        if self.is_recording() && name.path.detail.is_some() {
            // The member's own name means nothing outside its class.
            let is_member = |named: &Named| matches!(named, Named::Instance(path) if std::ptr::eq(*path, &name.path));
            walk_path(&name.path, &mut |named| {
                if !is_member(&named) {
                    self.note(named);
                }
            });
        }
        let Some(class) = object.ty.class() else { return Found::Unknown };
        let scope = match name.path.qualifier() {
            Qualifier::None => Some(class),
            qualifier => self.qualifying_class(class, qualifier),
        };
        scope.map_or(Found::Unknown, |scope| self.resolver.member(scope, name.path.name, Want::Anything))
    }

    fn qualifying_class(&self, object: ClassRef, qualifier: &Qualifier) -> Option<ClassRef> {
        let inside = match qualifier {
            Qualifier::Path(path) if path.detail.is_none() => self.resolver.member(object, path.name, Want::Type),
            _ => Found::Nothing,
        };
        match if inside == Found::Nothing { self.resolver.qualifier(qualifier, &self.context()) } else { inside } {
            Found::Type(ty) => ty.class(),
            _ => None,
        }
    }

    fn conditional(&mut self, operands: &[Expression; 3]) -> Typed {
        self.inspected(&operands[0]);
        let (one, other) = (self.expression(&operands[1]), self.expression(&operands[2]));
        let ty = self.common_type(&one, &other);
        let is_lvalue = one.is_lvalue && other.is_lvalue;
        // An object that is no lvalue is a copy, which slices.
        let to = if is_lvalue || self.pointee(ty).is_none() && ty.class().is_none() {
            ty.with(Layer::Const).with(Layer::Reference)
        } else {
            ty
        };
        let values = [one, other].map(|each| self.bind(Typed { place: Place::None, ..each }, to));
        let has_places = one.place != Place::None || other.place != Place::None;
        let place = if has_places { self.list(vec![one, other]) } else { Place::None };
        Typed { value: self.join(values), place, is_lvalue, ..Typed::of(ty) }
    }

    fn common_type(&self, one: &Typed, other: &Typed) -> Ty {
        let gives_way =
            |typed: &Typed| typed.is_zero || typed.ty.base == Base::Null || typed.ty == builtin(name!("void")).ty;
        let (first, second) = (one.ty.decayed(), other.ty.decayed());
        let is_number = |ty: Ty| matches!(ty.bare(), Some(Base::Builtin(name)) if name != name!("void"));
        let constness = |ty: Ty| self.pointee(ty).unwrap_or(ty).is_const();
        match (self.referent(first), self.referent(second)) {
            _ if first != second && is_number(first) && is_number(second) => promoted(&[*one, *other]).ty,
            _ if gives_way(other) => one.ty,
            _ if gives_way(one) => other.ty,
            _ if first == second => one.ty.with_constness_of(other.ty),
            _ if first.base.may_be_any_type() || second.base.may_be_any_type() => Ty::default(),
            (Some(ours), Some(theirs)) if ours == theirs => {
                if constness(first) {
                    one.ty
                } else {
                    other.ty
                }
            }
            (Some(ours), Some(theirs)) if self.resolver.distance(ours, theirs).is_some() => other.ty,
            (Some(ours), Some(theirs)) if self.resolver.distance(theirs, ours).is_some() => one.ty,
            (Some(_), Some(_)) => Ty::default(),
            (None, Some(_)) => second,
            _ => first,
        }
    }

    fn cast(&mut self, from: Typed, to: Ty, span: Span) -> Typed {
        if to.class().is_some() && !to.is_reference() {
            return self.construct(to, &[from], span);
        }
        self.note_cast(&from, to, span);
        // Storage becomes an object in ways that are not followed.
        if from.ty.pointee().is_some_and(|pointee| pointee.class().is_none()) {
            self.note_constructed(to.pointee().unwrap_or_default().plain());
        }
        let is_same_object = match (self.pointee(from.ty), self.pointee(to)) {
            (Some(_), Some(_)) => true,
            (None, None) => from.ty.class().zip(to.class()).is_some_and(|(from, to)| {
                self.resolver.distance(from, to).or_else(|| self.resolver.distance(to, from)).is_some()
            }),
            _ => from.is_zero || from.ty.base == Base::Null,
        };
        let value = if is_same_object && self.tracked(to).is_some() { self.value_of(&from) } else { Value::Unknown };
        let keeps_place = to.is_reference() || to.bare().is_some_and(Base::may_be_any_type);
        Typed { value, place: if keeps_place { from.place } else { Place::None }, ..Typed::of(to) }
    }

    /// Resolves a type of this body, and records what writing it does.
    pub(super) fn written_type(&mut self, written: &Type) -> Ty {
        self.note_type(written);
        let ty = self.resolver.resolve(written, &self.context());
        match ty.base {
            // `std::lock_guard lock(mutex);`
            Base::Template(primary) => self.with_deduced_arguments(primary).with_all(ty.layers),
            _ => ty,
        }
    }

    pub(super) fn with_deduced_arguments(&mut self, primary: ClassRef) -> Ty {
        let unknown = self.resolver.own_parameters(primary).iter().map(|each| (each.name, Ty::default()));
        self.demand_by_name(primary.name(self.db), []);
        ClassRef { bindings: Bindings::extended(primary.bindings, self.db, unknown), ..primary }.into()
    }

    pub(super) fn note_type(&mut self, written: &Type) {
        if self.is_recording() {
            walk_type(written, &mut |named| self.note(named));
        }
    }

    pub(super) fn note_path(&mut self, path: &Path) {
        if self.is_recording() && path.detail.is_some() {
            walk_path(path, &mut |named| self.note(named));
        }
    }

    fn note(&mut self, named: Named) {
        match named {
            Named::Argument(Type { base: TypeBase::Builtin(_) | TypeBase::Literal(_), .. }) => {}
            Named::Argument(argument) => self.note_object(self.resolver.resolve(argument, &self.context())),
            Named::InExpression(name) => {
                self.doubt(name, Effects::CALL | Effects::CONSTRUCT, Cause::Escapes);
                self.demand_by_name(name, []);
            }
            Named::Instance(path) => {
                let context = Context { locals: &self.names, ..self.outer };
                self.trace.iter_mut().for_each(|trace| trace.demands.add_path(self.resolver, path, &context));
            }
        }
    }
}

fn literal_value(literal: Literal) -> Typed {
    match literal {
        Literal::Null => Typed::of(Base::Null.into()),
        Literal::Zero => Typed { is_zero: true, ..builtin(name!("int")) },
        Literal::String => Typed::lvalue(builtin(name!("char")).ty.with(Layer::Const).with(Layer::Array)),
        Literal::Of(name) => builtin(name),
        Literal::UserDefined => Typed::default(),
    }
}
