//! C++ syntax to the model: name lookup, overloads and types.
//!
//! Each module builds on those before it: `index` finds declarations by name, `resolve` gives names and types their
//! meaning, `model` makes classes of them, `body` types the code, and `rewrite` spells the fixes.

mod body;
mod builtins;
mod index;
mod instances;
mod item;
mod library;
mod model;
mod resolve;
mod rewrite;
mod ty;

use std::borrow::Cow;

use devirt_cpp_syntax as syntax;
use devirt_model::*;

use crate::item::outline;
use crate::resolve::Instance;

pub struct Cpp;

pub const FRONT_END: FrontEnd = FrontEnd { reader: &Cpp, semantics: &Cpp, rewriter: &Cpp };

impl Reader for Cpp {
    fn builtins(&self, _: &Config) -> Vec<(&'static str, Cow<'static, str>)> {
        library::HEADERS.map(|(path, text)| (path, text.into())).into()
    }

    fn includes(&self, text: &str) -> Vec<String> {
        syntax::includes(text)
    }

    fn scan(&self, config: &Config, path: &str, text: &str) -> Scan {
        syntax::scan(config, path, text)
    }

    fn affected_words(&self, db: &Database, file: File, old: &Data) -> Vec<Word> {
        syntax::affected_words(db, file, old)
    }

    fn read(&self, db: &Database, file: File, text: &str) -> Reading {
        let mut reading = syntax::read(db, file, text);
        index::keys::complete(file.path(db), &mut reading);
        reading
    }
}

impl Semantics for Cpp {
    fn classes(&self, db: &dyn Db, file: File) -> Vec<ClassId> {
        let indexes = 0..outline(db, file).classes.len() as u32;
        indexes.map(|index| ClassId::new(db, Language::Cpp, Some(file), index, Tag::None)).collect()
    }

    fn class<'db>(&self, db: &'db dyn Db, class: ClassId) -> &'db Class {
        model::class::class(db, class)
    }

    fn subclasses(&self, db: &dyn Db, class: ClassId) -> Subclasses {
        model::subclasses::subclasses(db, class)
    }

    /// A cast compiles whether or not a class is final.
    fn expects_subclass(&self, _: &dyn Db, _: ClassId) -> Option<Location> {
        None
    }

    fn handouts<'db>(&self, db: &'db dyn Db, class: ClassId) -> &'db [RaisedDoubt] {
        model::handouts::handouts(db, class)
    }

    fn is_widely_held(&self, db: &dyn Db, class: ClassId) -> bool {
        model::identity::class_of(db, class).is_some_and(|class| index::holders::is_widely_held(db, class))
    }

    fn instances<'db>(&self, db: &'db dyn Db, body: BodyId) -> Option<&'db Bounded<Vec<BodyInstance>>> {
        Some(instances::facts::body_instances(db, body))
    }

    fn may_dispatch(&self, db: &dyn Db, call: CallId) -> bool {
        index::dispatching::has_virtual_callee(db, call)
    }

    fn overrides_of_library(&self, db: &dyn Db, call: CallId) -> Option<Vec<MethodId>> {
        model::library_overrides::of_call(db, call)
    }

    /// They are worked out from what bodies demand, so that those inside templates are found too.
    fn crossing_bodies(&self, _: &dyn Db, _: File) -> Vec<u32> {
        Vec::new()
    }

    fn declared_crossings(&self, db: &dyn Db, file: File) -> Vec<Crossing> {
        model::crossings::crossings(db, file)
    }

    fn classes_in_signature(&self, db: &dyn Db, method: MethodId) -> Vec<ClassId> {
        model::crossings::classes_in_signature(db, method)
    }

    fn can_carry(&self, db: &dyn Db, class: ClassId) -> bool {
        class.is_library(db)
    }

    fn instance_count(&self, db: &dyn Db, template: ClassId) -> Option<u32> {
        let template = Instance::Class(model::identity::class_of(db, template)?);
        let all = instances::search::instances(db, template).found.whole().ok()?;
        all.iter().all(|each| !each.bindings().has_unknown_part(db)).then_some(all.len() as u32)
    }

    fn names_that_yield(&self, db: &dyn Db, class: ClassId) -> Vec<Name> {
        model::slicing::names_that_yield(db, class)
    }

    fn class_declaration(&self, db: &dyn Db, class: ClassId) -> Option<Declaration> {
        model::places::of_class(db, class)
    }

    fn method_declaration(&self, db: &dyn Db, method: MethodId) -> Option<Declaration> {
        model::places::of_method(db, method)
    }

    fn body<'db>(&self, db: &'db dyn Db, body: BodyId) -> &'db Body {
        body::body(db, body)
    }

    fn skim(&self, db: &dyn Db, file: File, bodies: &[u32], visit: &mut dyn FnMut(u32, &Body)) {
        body::skim(db, file, bodies, visit);
    }

    fn dispatching_bodies(&self, db: &dyn Db, file: File) -> Vec<u32> {
        index::dispatching::possible(db, file)
    }

    fn likely_dispatching_bodies(&self, db: &dyn Db, file: File) -> Vec<u32> {
        index::dispatching::likely(db, file)
    }

    fn definitions(&self, db: &dyn Db, method: MethodId) -> Vec<BodyId> {
        model::linking::definitions(db, method)
    }

    fn out_of_line(&self, db: &dyn Db, body: BodyId) -> Option<(MethodId, Declaration)> {
        model::places::out_of_line(db, body)
    }

    fn variables(&self, db: &dyn Db, file: File) -> Vec<VariableId> {
        (0..outline(db, file).variables.len() as u32).map(|index| VariableId { file, index }).collect()
    }

    fn variable(&self, db: &dyn Db, variable: VariableId) -> Variable {
        model::variables::variable(db, variable).clone()
    }

    fn variable_declaration(&self, db: &dyn Db, variable: VariableId) -> Option<Declaration> {
        model::places::of_variable(db, variable)
    }

    fn sees(&self, db: &dyn Db, file: File, other: File) -> bool {
        syntax::sees(db, file, other) || library::is_builtin(db, other)
    }

    fn is_unit(&self, db: &dyn Db, file: File) -> bool {
        index::units::is_unit(db, file)
    }

    fn shape(&self, db: &dyn Db, body: BodyId) -> BodyShape {
        model::shape::shape(db, body)
    }

    fn is_inline(&self, db: &dyn Db, body: BodyId) -> bool {
        model::linking::is_inline(db, body)
    }

    fn undefined_callees(&self, db: &dyn Db, body: BodyId) -> Vec<Name> {
        model::linking::undefined_callees(db, body)
    }
}

impl Rewriter for Cpp {
    fn suits(&self, db: &dyn Db, rewrite: &Rewrite) -> bool {
        rewrite::suits(db, rewrite)
    }

    fn rewrite(&self, db: &dyn Db, rewrite: &Rewrite) -> Option<Patch> {
        rewrite::rewrite(db, rewrite)
    }

    fn refusal(&self, db: &dyn Db, rewrite: &Rewrite) -> Option<Refusal> {
        rewrite::refusal(db, rewrite)
    }

    fn can_delete_too(&self, db: &dyn Db, family: &[MethodId], deleted: &Deleted) -> bool {
        rewrite::can_delete(db, family, deleted)
    }

    fn deletions(&self, db: &dyn Db, methods: &[MethodId]) -> Vec<Edit> {
        rewrite::deletions(db, methods).unwrap_or_default()
    }
}
