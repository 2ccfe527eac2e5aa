//! Java text and class files to the model.
//!
//! `syntax` cuts a file into declarations and bodies, `outline` lists the declarations, `lookup` resolves them,
//! `hierarchy` gives them to the model, and `typing` gives it the facts of one body at a time.

mod frameworks;
mod hierarchy;
mod keys;
mod layout;
mod lookup;
mod outline;
mod positions;
mod read;
mod rewrite;
mod shape;
mod syntax;
mod types;
mod typing;

use std::borrow::Cow;

use devirt_model::*;

use crate::hierarchy::lambdas::{as_lambda, lambda_class, lambda_declaration};
use crate::hierarchy::variables::field_of;
use crate::lookup::packages::source_class;
use crate::outline::{ClassPlaces, DeclarationSpans, Flags, class_outline, outline};

/// What is known of the core library without a JDK: one Java file for each package, joined.
const CORE_LIBRARY: &str = include_str!("../data/core.txt");

pub struct Java;

pub const FRONT_END: FrontEnd = FrontEnd { reader: &Java, semantics: &Java, rewriter: &Java };

impl Reader for Java {
    fn builtins(&self, config: &Config) -> Vec<(&'static str, Cow<'static, str>)> {
        let has_jdk = config.class_path.as_ref().is_some_and(|class_path| class_path.has_class("java/lang/Object"));
        let file = |rest: &str| {
            let path = Name::new(&format!("<{}>", rest.split_once(';')?.0));
            Some((path.as_str(), format!("package {rest}").into()))
        };
        if has_jdk { Vec::new() } else { CORE_LIBRARY.split("package ").filter_map(file).collect() }
    }

    fn read(&self, db: &Database, file: File, text: &str) -> Reading {
        read::read(db, file, text)
    }
}

impl Semantics for Java {
    fn classes(&self, db: &dyn Db, file: File) -> Vec<ClassId> {
        (0..outline(db, file).classes.len() as u32).map(|index| source_class(db, file, index)).collect()
    }

    fn class<'db>(&self, db: &'db dyn Db, class: ClassId) -> &'db Class {
        if as_lambda(db, class).is_some() { lambda_class(db, class) } else { hierarchy::class::class(db, class) }
    }

    fn subclasses(&self, db: &dyn Db, class: ClassId) -> Subclasses {
        hierarchy::subclasses::subclasses(db, class)
    }

    fn expects_subclass(&self, db: &dyn Db, class: ClassId) -> Option<Location> {
        hierarchy::cross_casts::expects_subclass(db, class)
    }

    /// Each is among the crossings of a body.
    fn handouts<'db>(&self, _: &'db dyn Db, _: ClassId) -> &'db [devirt_model::RaisedDoubt] {
        &[]
    }

    /// Java copies no object unasked.
    fn names_that_yield(&self, _: &dyn Db, _: ClassId) -> Vec<Name> {
        Vec::new()
    }

    fn class_declaration(&self, db: &dyn Db, class: ClassId) -> Option<Declaration> {
        match as_lambda(db, class) {
            Some(lambda) => lambda_declaration(db, lambda),
            None => declaration(db, class, class_outline(db, class).flags, |places| Some(places.class)),
        }
    }

    fn method_declaration(&self, db: &dyn Db, MethodId { class, index }: MethodId) -> Option<Declaration> {
        if let Some(lambda) = as_lambda(db, class) {
            return lambda_declaration(db, lambda);
        }
        let flags = class_outline(db, class).methods.get(index as usize)?.flags;
        declaration(db, class, flags, |places| places.methods.get(index as usize).copied())
    }

    fn body<'db>(&self, db: &'db dyn Db, body: BodyId) -> &'db Body {
        &typing::typed(db, body).body
    }

    fn skim(&self, db: &dyn Db, file: File, bodies: &[u32], visit: &mut dyn FnMut(u32, &Body)) {
        typing::skim(db, file, bodies, visit);
    }

    fn dispatching_bodies(&self, db: &dyn Db, file: File) -> Vec<u32> {
        let bodies = (0..).zip(&positions::syntax(db, file).bodies);
        bodies.filter(|(_, body)| body.needs_typing).map(|(index, _)| index).collect()
    }

    fn crossing_bodies(&self, db: &dyn Db, file: File) -> Vec<u32> {
        frameworks::contact::crossing_bodies(db, file)
    }

    fn declared_crossings(&self, db: &dyn Db, file: File) -> Vec<Crossing> {
        frameworks::crossings::declared_crossings(db, file)
    }

    fn classes_in_signature(&self, db: &dyn Db, method: MethodId) -> Vec<ClassId> {
        frameworks::crossings::classes_in_signature(db, method)
    }

    fn can_carry(&self, db: &dyn Db, class: ClassId) -> bool {
        frameworks::crossings::can_carry(db, class)
    }

    fn definitions(&self, db: &dyn Db, MethodId { class, index }: MethodId) -> Vec<BodyId> {
        let body = class_outline(db, class).methods.get(index as usize).and_then(|method| method.body);
        let file = class.file(db).filter(|_| !class.is_library(db));
        Vec::from_iter(file.zip(body).map(|(file, index)| BodyId::new(db, file, index)))
    }

    fn shape(&self, db: &dyn Db, body: BodyId) -> BodyShape {
        shape::shape(db, body).unwrap_or(BodyShape { tokens: u32::MAX, loops: Vec::new(), calls: Vec::new() })
    }

    fn variables(&self, db: &dyn Db, file: File) -> Vec<VariableId> {
        (0..outline(db, file).variables.len() as u32).map(|index| VariableId { file, index }).collect()
    }

    fn variable(&self, db: &dyn Db, variable: VariableId) -> Variable {
        hierarchy::variables::variable(db, variable)
    }

    fn variable_declaration(&self, db: &dyn Db, variable: VariableId) -> Option<Declaration> {
        let (class, index, field) = field_of(db, variable)?;
        declaration(db, class, field.flags, |places| places.fields.get(index).copied())
    }

    fn missing_packages(&self, db: &dyn Db, file: File) -> Vec<Name> {
        lookup::imports::missing_packages(db, file)
    }
}

impl Rewriter for Java {
    fn suits(&self, _: &dyn Db, _: &Rewrite) -> bool {
        true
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

fn declaration(
    db: &dyn Db,
    class: ClassId,
    flags: Flags,
    pick: impl Fn(&ClassPlaces) -> Option<DeclarationSpans>,
) -> Option<Declaration> {
    let file = class.file(db)?;
    let DeclarationSpans { name, whole } = pick(positions::syntax(db, file).places.get(class.index(db) as usize)?)?;
    let at = |span| Location { file, span };
    Some(Declaration { name: at(name), whole: at(whole), is_written: !flags.contains(Flags::IMPLIED) })
}
