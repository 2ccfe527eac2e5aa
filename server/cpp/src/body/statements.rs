//! Statements, and the declarations among them.

use devirt_cpp_syntax::ast::{
    Control, Declaration, Expression, ExpressionKind, Flags, Initializer, Layer, Layers, Parameter, Path, Statement,
    Type, TypeBase, Using,
};
use devirt_model::{Cause, Effects, Local, Name, Span, Value, name};

use super::flow::{UNTRACKED, UNTYPED_VALUE};
use super::invocation::Site;
use super::{Place, Typed, Typer};
use crate::index::symbols::symbols;
use crate::item::{ClassRef, VariableRef};
use crate::library;
use crate::resolve::{Found, LocalMeaning, LocalName, Want, as_parameter};
use crate::ty::{Base, Bindings, Ty, holds_by_value};

impl Typer<'_> {
    /// They run one after the other.
    pub(super) fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            match statement {
                Statement::Expression(expression) => self.effect(expression),
                _ => self.statement(statement),
            }
            self.settle_moves(true);
        }
    }

    /// They run in any order, or not at all.
    pub(super) fn parts(&mut self, statements: &[Statement]) {
        for statement in statements {
            self.statement(statement);
            self.settle_moves(false);
        }
    }

    pub(super) fn in_scope<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope_start, self.names.len());
        self.settle_moves(false);
        self.flow.open_block();
        let result = work(self);
        self.flow.close_block();
        self.names.truncate(std::mem::replace(&mut self.scope_start, outer));
        result
    }

    fn statement(&mut self, statement: &Statement) {
        self.failures.current = None;
        match statement {
            Statement::Expression(expression) => _ = self.inspected(expression),
            Statement::Declaration(declaration) => self.declaration(declaration),
            Statement::Initializer(initializer) => self.variable_initializer(initializer),
            Statement::Return(None) => {}
            Statement::Return(Some(expression)) => self.return_value(expression),
            Statement::Block(statements) => self.in_scope(|typer| typer.statements(statements)),
            Statement::Control(control, parts) => {
                let jumps = u32::from(*control == Control::Switch);
                self.flow.jumps += jumps;
                self.in_scope(|typer| match (control, &**parts) {
                    (Control::Catch, [Statement::Declaration(caught), rest @ ..]) => {
                        typer.declare_from(caught, Typed::default());
                        typer.parts(rest);
                    }
                    _ => typer.parts(parts),
                });
                self.flow.jumps -= jumps;
            }
            Statement::RangeFor(declaration, parts) => self.in_scope(|typer| {
                let element = typer.range_element(declaration);
                typer.declare_from(declaration, element);
                typer.parts(parts);
            }),
            Statement::Class(index) => {
                let class = ClassRef::new(self.outer.file, *index, self.outer.bindings);
                self.name(class.name(self.db), Found::Type(class.into()));
                self.trace.iter_mut().for_each(|trace| trace.demands.add_type(self.resolver, class.into()));
            }
            Statement::Enum(name, enumerators) => {
                let ty = Base::Opaque(*name, Bindings::NONE).into();
                self.name(*name, Found::Type(ty));
                enumerators.iter().for_each(|&each| self.name(each, Found::Constant(ty)));
            }
            Statement::Alias(alias) => {
                self.note_type(&alias.target);
                self.name(alias.name, self.resolver.alias_target(&alias.target, Want::Scope, &self.context()));
            }
            Statement::Using(using) => self.using(using),
        }
    }

    fn using(&mut self, using: &Using) {
        let want = if using.is_directive { Want::Scope } else { Want::Anything };
        match self.resolver.path(&using.path, want, &self.context()) {
            Found::Namespace(nominated) => {
                self.names.push(LocalName { name: Name::default(), meaning: LocalMeaning::Directive(nominated) });
            }
            _ if using.is_directive => {}
            found => self.name(using.path.name, found),
        }
    }

    pub(super) fn declaration(&mut self, declaration: &Declaration) {
        self.statics.extend(declaration.is_static.then_some(declaration.name));
        let is_deduced = declaration.declared.base == TypeBase::Auto;
        match &declaration.initializer {
            Some(Initializer::Equals(only)) => {
                let source = self.expression(only);
                self.declare_from(declaration, source);
            }
            Some(Initializer::Parentheses(all) | Initializer::Braces(all)) if is_deduced && all.len() == 1 => {
                let source = self.expression(&all[0]);
                self.declare_from(declaration, source);
            }
            // It may be `extern`, and so another name for a global.
            None if declaration.is_static && !holds_by_value(declaration.declared.layers) => {
                self.doubt(declaration.name, Effects::WRITE, Cause::Escapes);
                self.declare_from(declaration, Typed::default());
            }
            initializer => {
                let ty = self.written_type(&declaration.declared);
                let source = self.initialize(ty, initializer.as_ref(), declaration.span);
                if source.handle.is_some() {
                    let container = self.claim(&source);
                    return self.declare_container(declaration, ty, container);
                }
                self.declare_variable(declaration, ty, source.value, &source);
            }
        }
    }

    fn declare_from(&mut self, declaration: &Declaration, source: Typed) {
        let ty = match declaration.declared.base {
            TypeBase::Auto => self.deduce(declaration.declared.layers, &source),
            _ => self.written_type(&declaration.declared),
        };
        if ty.base.is_nameless() {
            declaration.bindings.iter().chain([&declaration.name]).for_each(|&name| self.inherit_failure(name));
        }
        let is_plain = declaration.bindings.is_empty() && !declaration.is_static;
        if is_plain && self.declare_item(declaration.name, declaration.span, ty, &source) {
            return;
        }
        let value = self.copy_initialize(ty, source, declaration.declared.base == TypeBase::Auto);
        if !declaration.bindings.is_empty() {
            if !self.bind_halves(declaration, ty, &source) {
                self.structured_bindings(&declaration.bindings, ty);
            }
        } else if let Some(container) = self.initialized(ty, &[source], declaration.span) {
            self.declare_container(declaration, ty, container);
        } else {
            self.declare_variable(declaration, ty, value, &source);
        }
    }

    fn declare_variable(&mut self, declaration: &Declaration, ty: Ty, value: Value, source: &Typed) {
        match self.earlier_meaning(declaration.name) {
            // In this branch it may be a reference.
            Some(&Found::Local(UNTYPED_VALUE, _)) if !is_untyped_value(&declaration.declared, ty) => {
                return self.name(declaration.name, Found::Local(UNTRACKED, Ty::default()));
            }
            Some(&Found::Local(number, earlier)) if earlier == ty => {
                return self.assign(Place::Local(number), value, None);
            }
            Some(&Found::Local(_, earlier))
                if self.tracked(earlier).or(self.tracked(ty)).is_some() || earlier == Ty::default() =>
            {
                return self.name(declaration.name, Found::Local(UNTRACKED, Ty::default()));
            }
            None if is_untyped_value(&declaration.declared, ty) => {
                return self.name(declaration.name, Found::Local(UNTYPED_VALUE, ty));
            }
            _ => {}
        }
        let local =
            Local { name: declaration.name, span: declaration.span, sources: [value].into(), ..Local::default() };
        let Some(index) = self.declare(ty, local) else { return };
        let class = self.referent(source.ty);
        if let Some(trace) = &mut self.trace {
            trace.local_types.extend(declaration.type_span.map(|span| (index, span)));
            trace.local_sources.extend((value != Value::Null).then_some((index, class)));
        }
        if let (true, Found::Local(number, _)) = (declaration.is_static, self.lookup(&Path::bare(declaration.name))) {
            self.share(number);
        }
    }

    /// What `auto` under `layers` makes of an initializer.
    pub(super) fn deduce(&self, layers: Layers, source: &Typed) -> Ty {
        let ty = if source.ty.base == Base::Braces { Ty::default() } else { source.ty };
        match layers.iter().filter(|&layer| layer == Layer::Pointer).count() {
            0 => {}
            stars => return (0..stars).try_fold(ty, |ty, _| ty.pointee()).unwrap_or_default().with_all(layers),
        }
        match layers.outermost() {
            Some(Layer::RvalueReference) if source.is_lvalue => ty.with_all(layers).with(Layer::Reference),
            Some(Layer::Reference | Layer::RvalueReference) => ty.with_all(layers),
            _ => ty.decayed().with_all(layers),
        }
    }

    fn structured_bindings(&mut self, names: &[Name], whole: Ty) {
        let parts: Vec<Ty> = match (whole.class(), whole.pointee()) {
            (Some(class), _) => {
                library::tuple_elements(self.db, class, names.len()).unwrap_or_else(|| self.bound_fields(class, whole))
            }
            (_, element) => vec![element.unwrap_or_default(); names.len()],
        };
        for (position, &name) in names.iter().enumerate() {
            let ty = parts.get(position).filter(|_| parts.len() == names.len()).copied().unwrap_or_default();
            self.name(name, Found::Local(UNTRACKED, ty.with_constness_of(whole).with(Layer::Reference)));
        }
    }

    fn bound_fields(&mut self, class: ClassRef, whole: Ty) -> Vec<Ty> {
        let db = self.db;
        let all = symbols(db, class.file).fields(class.index).iter();
        let fields = all.map(|&index| VariableRef::new(class.file, index, class.bindings));
        let fields = fields.filter(|field| !field.syntax(db).flags.contains(Flags::STATIC));
        let bind = |field| {
            let typed = self.variable(field, None, Default::default());
            if whole.is_reference() && !whole.is_const() {
                self.escape(typed.place);
            }
            typed.ty
        };
        fields.map(bind).collect()
    }

    fn range_element(&mut self, declaration: &Declaration) -> Typed {
        let Some(Initializer::Equals(expression)) = &declaration.initializer else { return Typed::default() };
        let range = self.expression(expression);
        self.element_of(range, expression.span)
    }

    pub(super) fn element_of(&mut self, range: Typed, span: Span) -> Typed {
        if let (Base::Braces, Place::List(list)) = (range.ty.base, range.place) {
            let first = self.lists[list as usize].first().copied().unwrap_or_default();
            return Typed::lvalue(first.ty.decayed().with(Layer::Const));
        }
        if self.is_missing_library_type(range.ty) {
            return Typed { is_lvalue: true, ..Typed::foreign() };
        }
        let site = |name| Site::implicit(name, span);
        let iterator = match range.ty.class() {
            Some(class) => {
                let range = Typed { is_lvalue: true, ..range };
                if !class.is_library(self.db) {
                    self.call_operator(site(name!("end")), range, &[]);
                }
                self.call_operator(site(name!("begin")), range, &[]).unwrap_or_default()
            }
            None => range,
        };
        let element = self.dereference(Typed { place: Place::None, ..iterator }, site(name!("operator*")));
        if element.ty.base == Base::Unknown {
            self.fail_to_find(iterator.ty, name!("operator*"));
            self.fail_to_find(range.ty, name!("begin"));
        }
        self.found_in(&range, element, span)
    }

    fn return_value(&mut self, expression: &Expression) {
        let source = self.expression(expression);
        let ty = self.result.unwrap_or_else(|layers| self.deduce(layers, &source));
        let value = self.copy_initialize(ty, source, self.result.is_err());
        self.return_container(&source, ty, expression.span);
        self.returned = self.returned.or(Some(ty).filter(|ty| ty.base != Base::Unknown));
        if self.flow.lambda_depth == 0 && self.is_recording() && !self.body.returns.ends_with(&[value]) {
            self.body.returns.push(value);
        }
    }

    pub(super) fn parameter_type(&mut self, parameter: &Parameter) -> Ty {
        as_parameter(self.resolver.resolve(&parameter.declared, &self.context()))
    }

    pub(super) fn declared_result(&self, written: Option<&Type>) -> Result<Ty, Layers> {
        match written {
            Some(Type { base: TypeBase::Auto, layers }) => Err(*layers),
            Some(written) => Ok(self.resolver.resolve(written, &self.context())),
            None => Err(Layers::default()),
        }
    }

    /// An expression that is a statement of its own in a block.
    fn effect(&mut self, expression: &Expression) {
        self.failures.current = None;
        let result = match &expression.kind {
            ExpressionKind::Binary(operator, operands) if operator.name == name!("operator=") => {
                self.assignment(*operator, operands, Self::reassign)
            }
            ExpressionKind::Call { callee, open, arguments } => {
                self.call(expression, (callee, *open, arguments), Self::reassign)
            }
            _ => self.expression(expression),
        };
        self.claim(&result);
    }
}

fn is_untyped_value(written: &Type, ty: Ty) -> bool {
    written.base == TypeBase::Auto
        && written.layers.iter().all(|layer| layer == Layer::Const)
        && ty.bare().is_some_and(Base::may_be_any_type)
}
