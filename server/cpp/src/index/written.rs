//! What a type does by being written, as far as its syntax tells.

use devirt_cpp_syntax::ast::{Expression, ExpressionKind, Path, Qualifier, Type, TypeBase};
use devirt_model::Name;

use crate::library;
use crate::ty::holds_by_value;

/// One thing that a written type names.
pub enum Named<'a> {
    /// A template's argument by value, which the template may construct.
    Argument(&'a Type),
    /// A template with its arguments.
    Instance(&'a Path),
    /// A name in an expression, such as that of a `decltype`.
    InExpression(Name),
}

pub fn walk_type<'a>(written: &'a Type, visit: &mut dyn FnMut(Named<'a>)) {
    match &written.base {
        TypeBase::Named(path) => walk_path(path, visit),
        TypeBase::Decltype(expression) => walk_expression(expression, visit),
        TypeBase::Function(function) => {
            std::iter::once(&function.result).chain(&function.parameters).for_each(|each| walk_type(each, visit));
        }
        TypeBase::MemberPointer(member) => walk_type(&member.1, visit),
        TypeBase::Computed(names) => names.iter().for_each(|&name| visit(Named::InExpression(name))),
        TypeBase::Unknown | TypeBase::Builtin(_) | TypeBase::Defined(_) | TypeBase::Auto | TypeBase::Literal(_) => {}
    }
}

pub fn walk_path<'a>(path: &'a Path, visit: &mut dyn FnMut(Named<'a>)) {
    match path.qualifier() {
        Qualifier::Path(qualifier) => walk_path(qualifier, visit),
        Qualifier::Decltype(expression) => walk_expression(expression, visit),
        Qualifier::None | Qualifier::Global => {}
    }
    let Some(arguments) = path.arguments() else { return };
    visit(Named::Instance(path));
    for argument in arguments {
        if holds_by_value(argument.layers) && !library::only_refers_to_arguments(path.name) {
            visit(Named::Argument(argument));
        }
        walk_type(argument, visit);
    }
}

fn walk_expression<'a>(expression: &'a Expression, visit: &mut dyn FnMut(Named<'a>)) {
    let operands: &[Expression] = match &expression.kind {
        ExpressionKind::Name(name) => return visit(Named::InExpression(name.path.name)),
        ExpressionKind::Opaque(names, _) => return names.iter().for_each(|&name| visit(Named::InExpression(name))),
        ExpressionKind::Member { object, name, .. } => {
            visit(Named::InExpression(name.path.name));
            std::slice::from_ref(object)
        }
        ExpressionKind::Call { callee, arguments, .. } => {
            walk_expression(callee, visit);
            arguments
        }
        ExpressionKind::Unary(_, operand) | ExpressionKind::Cast(_, operand) | ExpressionKind::Pack(operand) => {
            std::slice::from_ref(operand)
        }
        ExpressionKind::Binary(_, operands) => &**operands,
        ExpressionKind::Conditional(operands) => &**operands,
        ExpressionKind::Braces(operands) | ExpressionKind::Unevaluated(operands) => operands,
        _ => &[],
    };
    operands.iter().for_each(|operand| walk_expression(operand, visit));
}

pub fn last_name(written: &Type) -> Option<Name> {
    match &written.base {
        TypeBase::Named(path) => Some(path.name),
        _ => None,
    }
}

/// `a::b::c`, `a::b`, `a`.
pub fn with_qualifiers(path: &Path) -> impl Iterator<Item = &Path> {
    std::iter::successors(Some(path), |path| match path.qualifier() {
        Qualifier::Path(qualifier) => Some(qualifier),
        _ => None,
    })
}

/// The `a` of `a::b::c`.
pub fn first_name(written: &Type) -> Option<Name> {
    match &written.base {
        TypeBase::Named(path) => with_qualifiers(path).last().map(|first| first.name),
        _ => None,
    }
}

/// Its last name, unless it is a pointer or a reference.
pub fn held_name(written: &Type) -> Option<Name> {
    last_name(written).filter(|_| holds_by_value(written.layers))
}
