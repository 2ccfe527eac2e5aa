//! Fields in the model's terms.

use devirt_model::{ClassId, Db, Variable, VariableId, Visibility};

use super::class::visibility_of;
use crate::frameworks::containers::is_followed;
use crate::frameworks::doubts::is_filled_unseen;
use crate::lookup::members::members;
use crate::lookup::packages::source_class;
use crate::lookup::supertypes::erase;
use crate::outline::{FieldOutline, Flags, class_outline, outline};
use crate::types::Type;

/// Its class, its position among that one's fields, and its declaration.
pub fn field_of(db: &dyn Db, VariableId { file, index }: VariableId) -> Option<(ClassId, usize, &FieldOutline)> {
    let outline = outline(db, file);
    let &(class, field) = outline.variables.get(index as usize)?;
    Some((source_class(db, file, class), field as usize, &outline.classes[class as usize].fields[field as usize]))
}

pub fn declared_type(db: &dyn Db, id: VariableId) -> Type {
    let field = field_of(db, id).and_then(|(owner, _, field)| members(db, owner).field(field.name));
    field.map(|field| field.declared).unwrap_or_default()
}

pub fn variable(db: &dyn Db, id: VariableId) -> Variable {
    let Some((owner, _, field)) = field_of(db, id) else { return Variable::default() };
    let declared = declared_type(db, id);
    Variable {
        name: field.name,
        owner: Some(owner),
        access: field.flags.access(),
        declared: erase(db, declared).class(),
        writers: if field.flags.contains(Flags::FINAL) { Visibility::File } else { visibility_of(field.flags) },
        readers: (is_followed(db, declared) && !is_read_unseen(db, owner, field)).then(|| visibility_of(field.flags)),
        is_traced: !owner.is_library(db) && !is_filled_unseen(db, owner, field),
    }
}

/// Implied code has accessors, and whatever could store in a field that is not final can read one that is.
fn is_read_unseen(db: &dyn Db, owner: ClassId, field: &FieldOutline) -> bool {
    field.flags.contains(Flags::COMPONENT)
        || class_outline(db, owner).flags.contains(Flags::FILLED)
        || is_filled_unseen(db, owner, &FieldOutline { flags: field.flags - Flags::FINAL, ..field.clone() })
}
