//! Fields in the model's terms.

use devirt_model::{ClassId, Db, Variable, VariableId, Visibility};

use super::class::visibility_of;
use crate::frameworks::doubts::is_filled_unseen;
use crate::lookup::members::members;
use crate::lookup::packages::source_class;
use crate::lookup::supertypes::erase;
use crate::outline::{FieldOutline, Flags, outline};

/// Its class, its position among that one's fields, and its declaration.
pub fn field_of(db: &dyn Db, VariableId { file, index }: VariableId) -> Option<(ClassId, usize, &FieldOutline)> {
    let outline = outline(db, file);
    let &(class, field) = outline.variables.get(index as usize)?;
    Some((source_class(db, file, class), field as usize, &outline.classes[class as usize].fields[field as usize]))
}

pub fn variable(db: &dyn Db, id: VariableId) -> Variable {
    let Some((owner, _, field)) = field_of(db, id) else { return Variable::default() };
    let declared = members(db, owner).field(field.name).map(|field| field.declared).unwrap_or_default();
    Variable {
        name: field.name,
        owner: Some(owner),
        access: field.flags.access(),
        declared: erase(db, declared).class(),
        writers: if field.flags.contains(Flags::FINAL) { Visibility::File } else { visibility_of(field.flags) },
        is_traced: !owner.is_library(db) && !is_filled_unseen(db, owner, field),
    }
}
