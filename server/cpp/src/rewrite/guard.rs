//! Writing a call's fast path: a test of the receiver's class, and a direct call of its body.

use devirt_cpp_syntax::ast::{Flags, Layer};
use devirt_model::{
    Access, CallForm, CallId, ClassId, Db, Edit, File, MethodId, Owner, Patch, Safety, Span, identifiers,
};

use super::{edit, is_plain_base, spelling};
use crate::body::{CallShape, Receiver, trace};
use crate::item::FunctionRef;
use crate::model::identity::{class_of, function_of};
use crate::resolve::{Context, Found, Resolver, Want};
use crate::ty::Bindings;

/// Each branch repeats the arguments, of which only one set is evaluated. A receiver that is more than a name goes
/// through a lambda, which evaluates it once.
pub fn guard(db: &dyn Db, id: CallId, cases: &[(ClassId, MethodId)]) -> Option<Patch> {
    let (call, file) = (id.get(db), id.body.file(db));
    let shape = trace(db, id.body).calls.into_iter().find(|shape| shape.index == id.index)?;
    let locate = |span| id.body.locate(db, span).span;
    let whole = locate(Span::new(shape.receiver.map_or(call.span.start, |receiver| receiver.span.start), call.end));
    let text_of = |span| file.text(db).get(locate(span).range());
    let name_and_arguments = text_of(Span::new(call.span.start, call.end))?;
    if call.form != CallForm::Written
        || !name_and_arguments.ends_with(')')
        || name_and_arguments.contains(['#', '{'])
        || cases.is_empty()
    {
        return None;
    }
    let receiver = match shape.receiver {
        None => Some(("this", true)),
        Some(Receiver { span, is_arrow, is_dereferenceable, .. }) => {
            let between = text_of(Span::new(span.end, call.span.start))?.trim();
            (is_dereferenceable && matches!(between, "." | "->")).then_some((text_of(span)?, is_arrow))
        }
    };
    let (receiver, is_pointer) = receiver?;
    let object = if is_pointer { format!("*{receiver}") } else { receiver.to_owned() };
    let is_simple = shape.receiver.is_none_or(|receiver| receiver.is_simple);
    let parameter = unused_name(name_and_arguments);
    let subject = if is_simple { &object } else { &parameter };

    let resolver = Resolver::new(db);
    let context = resolver.context_of_body(file, id.body.index(db), Bindings::NONE);
    let constness = if shape.object.is_const() { "const " } else { "" };
    let mut branches = String::new();
    for &case in cases {
        let class = direct_class(&resolver, &shape, case, (&context, whole.start))?;
        let direct = format!("static_cast<{constness}{class}&>({subject}).{class}::{name_and_arguments}");
        branches += &format!("typeid({subject}) == typeid({class}) ? {direct} : ");
    }
    let text = if is_simple {
        format!("({branches}{})", file.text(db).get(whole.range())?)
    } else {
        let is_in_function = matches!(id.body.get(db).owner, Owner::Method(_) | Owner::Function(..));
        let result = if shape.result.is_reference() { " -> decltype(auto)" } else { "" };
        is_in_function.then(|| {
            format!(
                "[&](auto&& {parameter}){result} {{ return {branches}{parameter}.{name_and_arguments}; }}({object})"
            )
        })?
    };
    let edits = include_typeinfo(db, file, whole.start).into_iter().chain([edit(file, whole, text)]).collect();
    // The project may be built without run-time type information.
    Some(Patch { edits, safety: Safety::Unsafe })
}

/// How to name the class, if a qualified call through it is sure to mean the same.
fn direct_class(
    resolver: &Resolver,
    shape: &CallShape,
    (class, body): (ClassId, MethodId),
    (context, offset): (&Context, u32),
) -> Option<String> {
    let db = resolver.db;
    let (class, body) = (class_of(db, class)?, function_of(db, body)?);
    let (called, direct) = (shape.method.syntax(db), body.syntax(db));
    let overload_count =
        |function: FunctionRef| Some(resolver.methods_named(function.class(db)?, called.path.name).len());
    let is_found = matches!(resolver.member(class, called.path.name, Want::Anything), Found::Functions(all) if all.contains(&body));
    let is_same_call = body == shape.method
        || overload_count(body) == Some(1)
            && shape.argument_count == called.parameters.len()
            && resolver.signature(body).result == shape.result;
    let is_accessible = direct.access == Access::Public && is_plain_base(resolver, class, body.class(db)?);
    let is_fit = is_found
        && is_same_call
        && is_accessible
        && is_plain_base(resolver, class, shape.object.class()?)
        && !direct.flags.contains(Flags::RVALUE)
        && !shape.result.is(Layer::RvalueReference);
    spelling(resolver, class, context, offset).filter(|_| is_fit)
}

fn unused_name(code: &str) -> String {
    let mut name = String::from("receiver");
    while identifiers(code).any(|word| word == name) {
        name.push('_');
    }
    name
}

/// It goes after the first `#include` that is under no `#if`, or else at the top.
fn include_typeinfo(db: &dyn Db, file: File, before: u32) -> Option<Edit> {
    let text = &file.text(db)[..before as usize];
    if text.contains("<typeinfo>") {
        return None;
    }
    let mut depth = 0;
    let mut lines = text.split_inclusive('\n').filter(|line| {
        let directive = line.trim_start().strip_prefix('#').map_or("", str::trim_start);
        depth += i32::from(directive.starts_with("if")) - i32::from(directive.starts_with("endif"));
        depth == 0 && directive.starts_with("include")
    });
    // A precompiled header must stay first.
    let offset = lines.next().map_or(0, |line| line.as_ptr().addr() - text.as_ptr().addr() + line.len());
    let offset = offset.max(if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 });
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    Some(edit(file, Span::empty(offset as u32), format!("#include <typeinfo>{line_end}")))
}
