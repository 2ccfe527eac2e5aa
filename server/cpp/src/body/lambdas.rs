//! Lambdas, and what they make of the variables that they capture.

use devirt_cpp_syntax::ast::{Expression, ExpressionKind, Lambda, Layer, NameUse, Path, TypeBase};
use devirt_model::{Local, Name, Span, Value, name};
use rustc_hash::FxHashSet;

use super::containers::is_container;
use super::flow::UNTRACKED;
use super::invocation::Site;
use super::{Place, Typed, Typer};
use crate::index::written::with_qualifiers;
use crate::library;
use crate::resolve::{Found, LocalMeaning, as_parameter};
use crate::ty::{Base, Bindings, Ty};

pub fn is_in_std(path: &Path) -> bool {
    path.detail.is_some() && with_qualifiers(path).last().is_some_and(|first| first.name == name!("std"))
}

/// The lambda that a standard algorithm calls with the elements of its range, and the arguments before it.
pub fn lambda_on_elements<'a>(function: &NameUse, written: &'a [Expression]) -> Option<(&'a Lambda, &'a [Expression])> {
    let (Expression { kind: ExpressionKind::Lambda(lambda), .. }, earlier @ [_, ..]) = written.split_last()? else {
        return None;
    };
    let is_listed =
        is_in_std(&function.path) && library::calls_with_elements(function.path.name, lambda.parameters.len());
    is_listed.then_some((lambda, earlier))
}

impl Typer<'_> {
    pub(super) fn arguments_of(&mut self, function: &NameUse, written: &[Expression]) -> Vec<Typed> {
        let Some((lambda, earlier)) = lambda_on_elements(function, written) else { return self.arguments(written) };
        let span = written[earlier.len()].span;
        let mut arguments = self.arguments(earlier);
        let first = Typed { place: Place::None, ..arguments.first().copied().unwrap_or_default() };
        let element = match earlier.len() {
            1 => self.element_of(first, span),
            _ => {
                let element = self.dereference(first, Site::implicit(name!("operator*"), span));
                self.found_in(&first, element, span)
            }
        };
        if let Some(first) = arguments.first_mut() {
            *first = self.renewed(*first);
        }
        arguments.push(self.lambda(lambda, Typed { is_lvalue: true, ..element }));
        arguments
    }

    /// A parameter that is given an item of a container, and nothing else.
    fn declare_from_item(&mut self, name: Name, ty: Ty, item: Typed) {
        let item = self.renewed(item);
        if ty.is(Layer::Pack) {
            self.escape(item.place);
        }
        if let Some(container) = self.initialized(ty, &[item], Span::default()) {
            self.name_container(name, Span::default(), ty, container, false);
        } else if !self.declare_item(name, Span::default(), ty, &item) {
            let value = self.bind(item, ty);
            self.declare(ty, Local { name, sources: [value].into(), ..Local::default() });
        }
    }

    /// `argument` is what each parameter of type `auto` is given.
    pub(super) fn lambda(&mut self, lambda: &Lambda, argument: Typed) -> Typed {
        let outer = (self.result, self.returned.take(), self.this);
        let signature = self.in_scope(|typer| {
            lambda.captures.iter().for_each(|capture| typer.declaration(capture));
            typer.copy_captures(lambda);
            typer.flow.lambda_depth += 1;
            // It may run once the constructor around it has ended.
            typer.this = typer.this.map(|this| Typed { is_exact: false, ..this });
            for &name in &lambda.template_parameters {
                typer.name(name, Found::Type(Base::Parameter(name).into()));
            }
            let mut signature = vec![Ty::default()];
            for parameter in &lambda.parameters {
                let ty = match parameter.declared.base {
                    TypeBase::Auto if !argument.ty.base.is_nameless() => {
                        typer.deduce(parameter.declared.layers, &argument)
                    }
                    _ => as_parameter(typer.written_type(&parameter.declared)),
                };
                typer.note_object(ty);
                if argument.handle.is_some()
                    || matches!(argument.value, Value::Local(_)) && typer.pointee(argument.ty).is_some()
                {
                    typer.declare_from_item(parameter.name, ty, argument);
                } else {
                    typer.declare_parameter(parameter.name, ty, None);
                }
                signature.push(ty);
            }
            lambda.result.iter().for_each(|written| typer.note_type(written));
            typer.result = typer.declared_result(lambda.result.as_ref());
            typer.statements(&lambda.statements);
            typer.flow.lambda_depth -= 1;
            signature[0] = typer.result.ok().or(typer.returned).unwrap_or_default();
            signature
        });
        (self.result, self.returned, self.this) = outer;
        Typed::of(Base::Function(Bindings::unnamed(self.db, signature)).into())
    }

    /// An object that is captured by copy is sliced, and `const` unless the lambda is `mutable`.
    fn copy_captures(&mut self, lambda: &Lambda) {
        let is_copied = |name: Name, default: bool| match lambda.captures.iter().find(|each| each.name == name) {
            Some(declaration) => !declaration.declared.layers.iter().any(|layer| layer == Layer::Reference),
            None => lambda.named.iter().find(|(each, _)| *each == name).map_or(default, |&(_, is_copy)| is_copy),
        };
        let as_copy = |ty: Ty| if lambda.is_mutable { ty.unreferenced() } else { ty.unreferenced().with(Layer::Const) };
        let mut inner = FxHashSet::default();
        let copied = self.names.iter().rev().filter(|local| is_copied(local.name, lambda.copies_by_default));
        let visible = copied.filter(|local| inner.insert(local.name) && !self.statics.contains(&local.name));
        let objects = visible.filter_map(|local| match local.meaning {
            // A copy holds no more than the container that it is taken for.
            LocalMeaning::Found(Found::Local(number, _)) if is_container(number) => None,
            LocalMeaning::Found(Found::Local(_, ty)) if ty.class().is_some() && self.pointee(ty).is_none() => {
                Some((local.name, as_copy(ty)))
            }
            _ => None,
        });
        for (name, ty) in Vec::from_iter(objects) {
            self.note_constructed(ty);
            self.name(name, Found::Local(UNTRACKED, ty));
        }
        if let Some(this) = self.this.filter(|_| is_copied(name!("this"), false)) {
            self.note_constructed(this.ty);
            self.this = Some(Typed { ty: as_copy(this.ty), value: Value::Unknown, ..this });
        }
    }
}
