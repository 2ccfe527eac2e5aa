//! Spelling the changes that the analysis asks for, so that they compile and add no warning.

mod deletion;
mod guard;
mod leading_macros;
mod leftovers;
mod level;
mod narrow;
mod purpose;
mod specifiers;

use devirt_cpp_syntax::ast::{Flags, FunctionPosition, Path, Scope};
use devirt_cpp_syntax::{positions, sees};
use devirt_model::{Access, ClassId, Db, Edit, File, Location, Patch, Refusal, Rewrite, Span};

pub use self::deletion::{can_delete, deletions};
use crate::item::{ClassRef, FunctionRef, is_qualified};
use crate::resolve::{Context, Enclosing, Found, Resolver, Want};

pub fn suits(db: &dyn Db, rewrite: &Rewrite) -> bool {
    objection(db, rewrite).is_none()
}

fn objection(db: &dyn Db, rewrite: &Rewrite) -> Option<Refusal> {
    let against_final = |class: ClassId| match class.file(db) {
        Some(file) => level::lack_of_final(db, file),
        None => Some("it has no source".into()),
    };
    match rewrite {
        Rewrite::MarkClassFinal(class) => against_final(*class),
        Rewrite::MarkMethodFinal(method) => against_final(method.class),
        Rewrite::DropVirtual(method) => purpose::job_without_calls(db, &[*method]),
        Rewrite::DeleteMethods(methods) => purpose::job_without_calls(db, methods),
        Rewrite::Narrow(..) | Rewrite::Guard(..) | Rewrite::Hoist(..) => None,
    }
}

pub fn rewrite(db: &dyn Db, rewrite: &Rewrite) -> Option<Patch> {
    match rewrite {
        Rewrite::MarkClassFinal(class) => specifiers::mark_class_final(db, *class),
        Rewrite::MarkMethodFinal(method) => specifiers::mark_method_final(db, *method),
        Rewrite::DropVirtual(method) => specifiers::drop_virtual(db, *method),
        Rewrite::DeleteMethods(methods) => deletion::delete_family(db, methods),
        Rewrite::Narrow(holder, class) => narrow::narrow(db, *holder, *class),
        Rewrite::Guard(call, cases) => guard::guard(db, *call, cases).ok(),
        Rewrite::Hoist(call, cases) => guard::hoist(db, *call, cases).ok(),
    }
}

pub fn refusal(db: &dyn Db, rewrite: &Rewrite) -> Option<Refusal> {
    match rewrite {
        Rewrite::Guard(call, cases) => guard::guard(db, *call, cases).err(),
        Rewrite::Hoist(call, cases) => guard::hoist(db, *call, cases).err(),
        _ => objection(db, rewrite),
    }
}

fn edit(file: File, span: Span, text: impl Into<String>) -> Edit {
    Edit { location: Location { file, span }, text: text.into() }
}

/// `None` where a macro wrote it.
fn written_position(db: &dyn Db, function: FunctionRef) -> Option<FunctionPosition> {
    positions(db, function.file)?
        .functions
        .get(function.index as usize)
        .copied()
        .filter(|each| each.position.is_written)
}

/// How code at `offset` can name a class, whose definition must come before it.
fn spelling(resolver: &Resolver, class: ClassRef, context: &Context, offset: u32) -> Option<String> {
    let db = resolver.db;
    let is_defined_above = match class.file == context.file {
        true => positions(db, class.file)?.classes.get(class.index as usize)?.position.whole.end <= offset,
        false => sees(db, context.file, class.file) && !sees(db, class.file, context.file),
    };
    let is_reachable = |scope: Enclosing| match scope {
        Enclosing::Class(each) => {
            let syntax = each.syntax(db);
            !syntax.path.name.is_empty()
                && !syntax.flags.contains(Flags::CONDITIONAL)
                && !is_qualified(&syntax.path)
                && (syntax.access == Access::Public || !matches!(syntax.scope, Scope::Class(_)))
        }
        Enclosing::Namespace(_) => true,
        Enclosing::Body(..) | Enclosing::Unknown(_) => false,
    };
    let is_nameable = resolver.enclosing_scopes(Enclosing::Class(class)).all(is_reachable)
        && !resolver.is_templated(class)
        && class.syntax(db).template.is_none();
    if !is_defined_above || !is_nameable {
        return None;
    }
    let simple = Path::bare(class.name(db));
    let is_in_scope = resolver.path(&simple, Want::Anything, context) == Found::Type(class.into());
    Some(if is_in_scope { class.name(db).to_string() } else { format!("::{}", resolver.qualified_name(class)) })
}

/// Whether a pointer to `base` converts to and from one to `class`, wherever it is.
fn is_plain_base(resolver: &Resolver, class: ClassRef, base: ClassRef) -> bool {
    let step = |&derived: &ClassRef| {
        let bases = resolver.bases(derived);
        let mut toward = bases
            .iter()
            .filter_map(|&(clause, ty)| Some((clause, ty.class()?)))
            .filter(|&(_, each)| resolver.distance(each, base).is_some());
        let (clause, next) = toward.next().filter(|_| toward.next().is_none())?;
        let written = &derived.syntax(resolver.db).bases[clause];
        (written.access == Access::Public && !written.is_virtual).then_some(next)
    };
    let steps = resolver.distance(class, base).unwrap_or(0) as usize;
    std::iter::successors(Some(class), step).nth(steps) == Some(base)
}
