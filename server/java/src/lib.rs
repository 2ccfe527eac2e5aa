//! Java text and class files to the model.

use std::sync::LazyLock;

use devirt_model::*;

pub struct Java;

impl FrontEnd for Java {
    fn read(&self, _db: &dyn Db, _file: File, _text: &str) -> Reading {
        Reading::default()
    }

    fn classes(&self, _db: &dyn Db, _file: File) -> Vec<ClassId> {
        Vec::new()
    }

    fn class<'db>(&self, _db: &'db dyn Db, _class: ClassId) -> &'db Class {
        static NONE: LazyLock<Class> = LazyLock::new(Class::default);
        &NONE
    }

    fn subclasses(&self, _db: &dyn Db, _class: ClassId) -> Subclasses {
        Subclasses::default()
    }

    fn class_declaration(&self, _db: &dyn Db, _class: ClassId) -> Option<Declaration> {
        None
    }

    fn method_declaration(&self, _db: &dyn Db, _method: MethodId) -> Option<Declaration> {
        None
    }

    fn body<'db>(&self, _db: &'db dyn Db, _body: BodyId) -> &'db Body {
        static NONE: LazyLock<Body> = LazyLock::new(Body::default);
        &NONE
    }

    fn definitions(&self, _db: &dyn Db, _method: MethodId) -> Vec<BodyId> {
        Vec::new()
    }

    fn variables(&self, _db: &dyn Db, _file: File) -> Vec<VariableId> {
        Vec::new()
    }

    fn variable(&self, _db: &dyn Db, _variable: VariableId) -> Variable {
        Variable::default()
    }

    fn variable_declaration(&self, _db: &dyn Db, _variable: VariableId) -> Option<Declaration> {
        None
    }

    fn rewrite(&self, _db: &dyn Db, _rewrite: &Rewrite) -> Option<Patch> {
        None
    }
}
