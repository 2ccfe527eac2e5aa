//! Where declarations are.

use devirt_cpp_syntax::ast::Position;
use devirt_cpp_syntax::positions;
use devirt_model::{ClassId, Db, Declaration, File, Location, MethodId, VariableId};

use super::identity::function_of;

pub fn of_class(db: &dyn Db, class: ClassId) -> Option<Declaration> {
    let file = class.file(db)?;
    Some(declaration(file, positions(db, file)?.classes.get(class.index(db) as usize)?.position))
}

pub fn of_method(db: &dyn Db, method: MethodId) -> Option<Declaration> {
    let Some(function) = function_of(db, method) else {
        return of_class(db, method.class).map(|class| Declaration { is_written: false, ..class });
    };
    Some(declaration(function.file, positions(db, function.file)?.functions.get(function.index as usize)?.position))
}

pub fn of_variable(db: &dyn Db, VariableId { file, index }: VariableId) -> Option<Declaration> {
    Some(declaration(file, positions(db, file)?.variables.get(index as usize)?.position))
}

fn declaration(file: File, Position { name, whole, is_written }: Position) -> Declaration {
    Declaration { name: Location { file, span: name }, whole: Location { file, span: whole }, is_written }
}
