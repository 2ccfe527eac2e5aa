//! C++ syntax to the model: name lookup, overloads and types.

use std::sync::LazyLock;

use devirt_model::{
    Body, BodyId, Class, ClassId, Db, Declaration, File, FrontEnd, MethodId, Patch, Reading, Rewrite, Subclasses,
    Variable, VariableId,
};

pub struct Cpp;

impl FrontEnd for Cpp {
    fn read(&self, _: &dyn Db, _: File, _: &str) -> Reading {
        Reading::default()
    }

    fn classes(&self, _: &dyn Db, _: File) -> Vec<ClassId> {
        Vec::new()
    }

    fn class<'db>(&self, _: &'db dyn Db, _: ClassId) -> &'db Class {
        static EMPTY: LazyLock<Class> = LazyLock::new(Class::default);
        &EMPTY
    }

    fn subclasses(&self, _: &dyn Db, _: ClassId) -> Subclasses {
        Subclasses::default()
    }

    fn class_declaration(&self, _: &dyn Db, _: ClassId) -> Option<Declaration> {
        None
    }

    fn method_declaration(&self, _: &dyn Db, _: MethodId) -> Option<Declaration> {
        None
    }

    fn body<'db>(&self, _: &'db dyn Db, _: BodyId) -> &'db Body {
        static EMPTY: LazyLock<Body> = LazyLock::new(Body::default);
        &EMPTY
    }

    fn definitions(&self, _: &dyn Db, _: MethodId) -> Vec<BodyId> {
        Vec::new()
    }

    fn variables(&self, _: &dyn Db, _: File) -> Vec<VariableId> {
        Vec::new()
    }

    fn variable(&self, _: &dyn Db, _: VariableId) -> Variable {
        Variable::default()
    }

    fn variable_declaration(&self, _: &dyn Db, _: VariableId) -> Option<Declaration> {
        None
    }

    fn rewrite(&self, _: &dyn Db, _: &Rewrite) -> Option<Patch> {
        None
    }
}
