//! Adding `final` and dropping `virtual`.

use devirt_cpp_syntax::ast::Flags;
use devirt_cpp_syntax::positions;
use devirt_model::{
    ClassId, ClassKind, Db, Edit, Method, MethodId, MethodKind, Patch, Safety, Span, with_aligned_lines,
};

use super::leftovers::{is_only_kept_by_vtable, may_break_template, polymorphism_after};
use super::purpose::{is_anchor, loses_key_function};
use super::{edit, written_position};
use crate::model::identity::function_of;
use crate::model::linking::is_undefined;

pub fn mark_class_final(db: &dyn Db, id: ClassId) -> Option<Patch> {
    let (class, file) = (id.get(db), id.file(db)?);
    let position = positions(db, file)?.classes.get(id.index(db) as usize)?;
    let offset = position.final_offset.filter(|_| position.position.is_written && class.kind == ClassKind::Class)?;
    let mut patch = Patch { edits: vec![edit(file, Span::empty(offset), " final")], safety: Safety::Safe };
    // A call that becomes direct needs a definition, which a vtable that is never emitted did not.
    if id.methods(db).any(|(method, declared)| declared.is_virtual && lacks_definition(db, method)) {
        patch.safety = Safety::Unsafe;
    }
    // Clang warns of `virtual` on a method of a final class that overrides nothing.
    let is_new = |method: &Method| method.is_virtual && method.overrides.is_empty() && !method.claims_override;
    let new = Vec::from_iter(id.methods(db).filter(|(_, method)| is_new(method)).map(|(method, _)| method));
    let drops: Option<Vec<Edit>> = new.iter().map(|&method| without_virtual(db, method)).collect();
    match (drops, polymorphism_after(db, id, &new)) {
        (Some(drops), Some(safety)) => {
            patch.edits.extend(drops);
            patch.safety = patch.safety.max(safety);
        }
        _ => patch.safety = Safety::Unsafe,
    }
    if loses_key_function(db, id, &new) {
        patch.safety = Safety::Unsafe;
    }
    Some(Patch { edits: with_aligned_lines(db, patch.edits), ..patch })
}

pub fn mark_method_final(db: &dyn Db, id: MethodId) -> Option<Patch> {
    let function = function_of(db, id).filter(|_| id.class.get(db).kind == ClassKind::Class)?;
    let (method, position) = (id.get(db), written_position(db, function)?);
    if method.kind == MethodKind::Destructor || method.is_abstract || method.is_final {
        return None;
    }
    let span = position.override_keyword.or(position.final_offset.map(Span::empty))?;
    let text = if position.override_keyword.is_some() { "final" } else { " final" };
    let safety = if lacks_definition(db, id) { Safety::Unsafe } else { Safety::Safe };
    Some(Patch { edits: vec![edit(function.file, span, text)], safety })
}

pub fn drop_virtual(db: &dyn Db, id: MethodId) -> Option<Patch> {
    let class = id.class.get(db);
    // Deleting an object with other virtual methods would then be warned of.
    if id.get(db).kind == MethodKind::Destructor
        || class.kind != ClassKind::Class
        || may_break_template(db, id.class, &[id])
    {
        return None;
    }
    let edits = with_aligned_lines(db, vec![without_virtual(db, id)?]);
    let stays_polymorphic = id.class.methods(db).any(|(other, method)| other != id && method.is_virtual);
    let safety = polymorphism_after(db, id.class, &[id])?;
    let is_safe = (stays_polymorphic || !class.bases.is_empty())
        && !lacks_definition(db, id)
        && !loses_key_function(db, id.class, &[id]);
    Some(Patch { edits, safety: if is_safe { safety } else { Safety::Unsafe } })
}

/// `None` where the keyword cannot go.
fn without_virtual(db: &dyn Db, method: MethodId) -> Option<Edit> {
    let function = function_of(db, method)?;
    let needs_it = function.syntax(db).flags.intersects(Flags::FINAL | Flags::PURE)
        || is_only_kept_by_vtable(db, function)
        || is_anchor(db, method);
    let keyword = written_position(db, function)?.virtual_keyword.filter(|_| !needs_it)?;
    let after = function.file.text(db).get(keyword.end as usize..)?;
    let blanks = after.len() - after.trim_start().len();
    let is_directive_next = after[blanks..].starts_with('#');
    Some(edit(
        function.file,
        Span::new(keyword.start, keyword.end + if is_directive_next { 0 } else { blanks as u32 }),
        "",
    ))
}

fn lacks_definition(db: &dyn Db, id: MethodId) -> bool {
    !id.get(db).is_abstract && function_of(db, id).is_some_and(|function| is_undefined(db, function))
}
