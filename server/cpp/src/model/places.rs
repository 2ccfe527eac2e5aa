//! Where declarations are.

use devirt_cpp_syntax::ast::{BodyOwner, Position};
use devirt_cpp_syntax::positions;
use devirt_model::{BodyId, ClassId, Db, Declaration, File, Location, MethodId, VariableId};

use super::identity::{function_of, method_id};
use crate::item::{FunctionRef, is_qualified, outline};
use crate::resolve::{Resolver, declaration_of};
use crate::ty::Bindings;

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

/// `int Circle::area() const { ... }`
pub fn out_of_line(db: &dyn Db, body: BodyId) -> Option<(MethodId, Declaration)> {
    let (method, index) = defined_method(db, body)?;
    let file = body.file(db);
    Some((method, declaration(file, positions(db, file)?.functions.get(index as usize)?.position)))
}

/// With the index of the definition among its file's functions.
#[salsa::tracked(returns(copy))]
fn defined_method(db: &dyn Db, body: BodyId) -> Option<(MethodId, u32)> {
    let file = body.file(db);
    let &BodyOwner::Function(index) = outline(db, file).bodies.get(body.index(db) as usize)? else { return None };
    let function = FunctionRef::new(file, index, Bindings::NONE);
    if !is_qualified(&function.syntax(db).path) {
        return None;
    }
    let declared = declaration_of(&Resolver::new(db), function)?;
    Some((method_id(db, declared.pattern())?, index))
}

pub fn of_variable(db: &dyn Db, VariableId { file, index }: VariableId) -> Option<Declaration> {
    Some(declaration(file, positions(db, file)?.variables.get(index as usize)?.position))
}

fn declaration(file: File, Position { name, whole, is_written }: Position) -> Declaration {
    Declaration { name: Location { file, span: name }, whole: Location { file, span: whole }, is_written }
}
