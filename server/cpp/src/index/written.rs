//! What a type does by being written, as far as its syntax tells.

use devirt_cpp_syntax::ast::{Expression, ExpressionKind, Path, Qualifier, Type, TypeBase};
use devirt_model::Name;

use crate::builtins;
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
        if holds_by_value(argument.layers) && !builtins::only_refers_to_arguments(path.name) {
            visit(Named::Argument(argument));
        }
        walk_type(argument, visit);
    }
}

fn walk_expression<'a>(expression: &'a Expression, visit: &mut dyn FnMut(Named<'a>)) {
    let operands: &[Expression] = match &expression.kind {
        ExpressionKind::Name(name) => {
            walk_path(&name.path, visit);
            return visit(Named::InExpression(name.path.name));
        }
        ExpressionKind::Construct(created, _) | ExpressionKind::New { created, .. } => {
            walk_type(created, visit);
            return last_name(created).into_iter().for_each(|name| visit(Named::InExpression(name)));
        }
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

/// Shows `is_wanted` every name in a type, until it says so.
pub fn any_name(written: &Type, is_wanted: &mut dyn FnMut(Name) -> bool) -> bool {
    match &written.base {
        TypeBase::Named(path) => any_name_in_path(path, is_wanted),
        TypeBase::Function(function) => {
            std::iter::once(&function.result).chain(&function.parameters).any(|each| any_name(each, is_wanted))
        }
        TypeBase::MemberPointer(parts) => any_name_in_path(&parts.0, is_wanted) || any_name(&parts.1, is_wanted),
        TypeBase::Decltype(expression) => any_name_in_expression(expression, is_wanted),
        TypeBase::Computed(names) => names.iter().any(|&name| is_wanted(name)),
        TypeBase::Unknown | TypeBase::Builtin(_) | TypeBase::Defined(_) | TypeBase::Auto | TypeBase::Literal(_) => {
            false
        }
    }
}

fn any_name_in_path(path: &Path, is_wanted: &mut dyn FnMut(Name) -> bool) -> bool {
    with_qualifiers(path).any(|part| {
        is_wanted(part.name)
            || part.arguments().into_iter().flatten().any(|each| any_name(each, is_wanted))
            || matches!(part.qualifier(), Qualifier::Decltype(operand) if any_name_in_expression(operand, is_wanted))
    })
}

fn any_name_in_expression(expression: &Expression, is_wanted: &mut dyn FnMut(Name) -> bool) -> bool {
    let mut is_found = false;
    walk_expression(expression, &mut |named| {
        is_found = is_found
            || match named {
                Named::InExpression(name) => is_wanted(name),
                Named::Instance(path) => any_name_in_path(path, is_wanted),
                Named::Argument(_) => false,
            };
    });
    is_found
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
