//! Declaring a pointer or a reference as the one class that it holds.

use devirt_cpp_syntax::positions;
use devirt_model::{Access, BodyId, ClassId, Db, Holder, Name, Patch, Safety, Span, identifiers, is_identifier_char};

use super::{edit, is_plain_base, spelling};
use crate::body::trace;
use crate::index::mentions::bodies_naming;
use crate::index::symbols::symbols;
use crate::item::{ClassRef, FunctionRef, VariableRef, is_constructor, is_destructor, outline};
use crate::model::identity::{class_of, method_id};
use crate::model::variables::variable;
use crate::resolve::{Found, Resolver, Want};
use crate::ty::Bindings;

pub fn narrow(db: &dyn Db, holder: Holder, id: ClassId) -> Option<Patch> {
    let (resolver, class) = (Resolver::new(db), class_of(db, id)?);
    let (context, type_span, name, declared, bodies) = match holder {
        Holder::Local(body, index) => {
            let local = body.get(db).locals.get(index as usize)?;
            let &(_, span) = trace(db, body).local_types.iter().find(|(each, _)| *each == index)?;
            let context = resolver.context_of_body(body.file(db), body.index(db), Bindings::NONE);
            (context, body.locate(db, span).span, local.name, local.declared?, vec![body])
        }
        Holder::Variable(id) => {
            let position = positions(db, id.file)?.variables.get(id.index as usize)?;
            let context = resolver.context_of_variable(VariableRef::new(id.file, id.index, Bindings::NONE));
            let (span, field) = (position.type_span.filter(|_| position.position.is_written)?, variable(db, id));
            (context, span, field.name, field.declared?, bodies_naming(db, field.name).collect())
        }
    };
    let base = class_of(db, declared)?;
    let (span, is_smart) = class_in_type(context.file.text(db), type_span, base.name(db))?;
    let is_fit = is_plain_base(&resolver, class, base)
        && hides_nothing(&resolver, class, base)
        && bodies
            .iter()
            .all(|&body| is_only_given(db, body, holder, class) && is_only_used_through(db, body, name, is_smart));
    let text = spelling(&resolver, class, &context, span.start).filter(|_| is_fit)?;
    Some(Patch { edits: vec![edit(context.file, span, text)], safety: Safety::Unsafe })
}

/// Where `Shape` or `std::unique_ptr<geo::Shape>` names the class, and whether that is inside a smart pointer.
fn class_in_type(text: &str, whole: Span, class: Name) -> Option<(Span, bool)> {
    let written = text.get(whole.range())?;
    let inner = written.split_once('<').map_or(Some(written), |(_, rest)| rest.strip_suffix('>'))?.trim();
    let inner = inner.strip_prefix("const ").unwrap_or(inner);
    let is_a_name =
        inner.chars().all(|each| is_identifier_char(each) || each == ':') && identifiers(inner).last() == Some(&class);
    let start = inner.as_ptr().addr() - text.as_ptr().addr();
    is_a_name.then(|| (Span::from(start..start + inner.len()), inner.len() < written.len() && written.contains('<')))
}

/// Every name of the base means the same through the class, and is as accessible.
fn hides_nothing(resolver: &Resolver, class: ClassRef, base: ClassRef) -> bool {
    let db = resolver.db;
    let is_transparent = |each: ClassRef| {
        let (table, outline) = (symbols(db, each.file), outline(db, each.file));
        let is_inherited = |name| resolver.member(base, name, Want::Anything);
        let mut fields = table.fields(each.index).iter().map(|&index| outline.variables[index as usize].path.name);
        let mut methods =
            table.methods(each.index).iter().map(|&index| FunctionRef::new(each.file, index, each.bindings));
        fields.all(|name| is_inherited(name) == Found::Nothing)
            && methods.all(|method| {
                let syntax = method.syntax(db);
                match is_inherited(syntax.path.name) {
                    _ if is_constructor(syntax) => true,
                    _ if is_destructor(syntax.path.name) => syntax.access == Access::Public,
                    Found::Functions(inherited) => {
                        let has_defaults = |each: &FunctionRef| {
                            each.syntax(db).parameters.iter().any(|parameter| parameter.has_default)
                        };
                        syntax.access == Access::Public
                            && inherited.len() == resolver.methods_named(each, syntax.path.name).len()
                            && !inherited.iter().any(has_defaults)
                            && method_id(db, method).is_some_and(|id| !id.get(db).overrides.is_empty())
                    }
                    other => other == Found::Nothing,
                }
            })
    };
    let mut is_fit = is_transparent(class);
    resolver.walk_bases(class, |each| {
        is_fit &= resolver.distance(base, each).is_some() || is_transparent(each);
        each != base
    }) && is_fit
}

/// All that the body assigns to the holder is statically of the class.
fn is_only_given(db: &dyn Db, body: BodyId, holder: Holder, class: ClassRef) -> bool {
    let trace = trace(db, body);
    let locals = trace.local_sources.iter().map(|&(index, source)| (Holder::Local(body, index), source));
    let variables = trace.variable_sources.iter().map(|&(variable, source)| (Holder::Variable(variable), source));
    locals.chain(variables).all(|(each, source)| each != holder || source == Some(class))
}

/// No use depends on its very type, as one in `auto`, in `?:` or as a reference to a smart pointer would.
fn is_only_used_through(db: &dyn Db, body: BodyId, name: Name, is_smart: bool) -> bool {
    let text = body.text(db);
    identifiers(text).filter(|&word| word == &*name).all(|word| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        is_plain_use(text[..start].trim_end(), text[start + word.len()..].trim_start(), is_smart)
    })
}

/// By the text on each side of the name.
fn is_plain_use(before: &str, after: &str, is_smart: bool) -> bool {
    // Neither `static_cast<Square*>(shape)` nor `shape == square` compiles once `shape` is a `Circle*`.
    let is_cast = before.strip_suffix('(').is_some_and(|callee| callee.trim_end().ends_with('>'));
    if let Some(other) = after.strip_prefix("==") {
        return ["nullptr", "NULL", "0"].iter().any(|null| other.trim_start().starts_with(null));
    }
    let is_argument = !is_smart && !is_cast && before.ends_with(['(', ',']) && after.starts_with([')', ',']);
    let is_tested = before.ends_with('!') || before.ends_with("if (") && after.starts_with(')');
    let is_member_access =
        after.starts_with("->") || after.starts_with('.') && (!is_smart || after.starts_with(".reset("));
    let is_given = after.starts_with(['=', '(', '{']);
    let ends_type = before.ends_with(['*', '>']) && !before.ends_with("= *") && !before.ends_with("->");
    let is_declared = ends_type && after.starts_with(';');
    is_argument || is_tested || is_member_access || is_given || is_declared || before.ends_with("delete")
}
