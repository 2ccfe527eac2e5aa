//! By names alone, whether a template may derive from a class that it is given. This spares typing the code that gives
//! a class to one which surely does not.

use devirt_cpp_syntax::ast::{ConversionKind, Outline, Path, Template};
use devirt_cpp_syntax::{asks_about_hierarchy, conversions, positions, template_arguments};
use devirt_model::{Db, File, Name, Span, name};
use rustc_hash::FxHashSet;

use super::identity::is_mixin;
use crate::index::declarations::{NameKey, declarations};
use crate::index::keys::CppKey;
use crate::index::written::{Named, last_name, walk_type};
use crate::item::{ClassRef, outline, parameters_of, qualifier_name};
use crate::ty::Bindings;

const MAX_TEMPLATES: usize = 256;

/// One that the project does not declare may do anything.
pub fn may_derive(db: &dyn Db, template: Name) -> bool {
    declaring_files(db, template).is_empty() || may_hand_on(db, template)
}

/// Whether a template of the project that has this name is a mixin, or writes its parameter as the argument of one
/// that [`may_derive`].
pub fn may_hand_on(db: &dyn Db, template: Name) -> bool {
    leads_to_mixin(db, NameKey::new(db, template))
}

#[salsa::tracked(returns(copy))]
fn leads_to_mixin(db: &dyn Db, key: NameKey) -> bool {
    let (mut waiting, mut seen) = (vec![key.name(db)], FxHashSet::from_iter([key.name(db)]));
    while let Some(name) = waiting.pop() {
        let Some(receivers) = receivers(db, NameKey::new(db, name)) else { return true };
        for &receiver in receivers.iter().filter(|&&each| seen.insert(each)) {
            if asks_about_hierarchy(&receiver) || declaring_files(db, receiver).is_empty() {
                return true;
            }
            waiting.push(receiver);
        }
        if seen.len() > MAX_TEMPLATES {
            return true;
        }
    }
    false
}

/// Whether a template of this name casts to a pointer to its parameter, or gives that to one which does.
pub fn may_cast_to_argument(db: &dyn Db, template: Name) -> bool {
    let casts = |name| casts_to_parameter(db, NameKey::new(db, name));
    casts(template) || receivers(db, NameKey::new(db, template)).iter().flatten().any(|&receiver| casts(receiver))
}

#[salsa::tracked(returns(copy))]
fn casts_to_parameter(db: &dyn Db, key: NameKey) -> bool {
    let name = key.name(db);
    declaring_files(db, name).into_iter().any(|file| {
        templates_named(db, file, name).any(|(template, span)| {
            let mut casts = conversions(db, file).iter().filter(|each| span.touches(each.offset));
            casts.any(|each| {
                each.kind == ConversionKind::PlainCast && parameters_of(template).iter().any(|it| it.name == each.name)
            })
        })
    })
}

/// The parameters and the extent of the class and function templates of a name, and of members defined apart.
fn templates_named(db: &dyn Db, file: File, name: Name) -> impl Iterator<Item = (&Template, Span)> {
    let outline = outline(db, file);
    let all = positions(db, file).into_iter().flat_map(move |positions| {
        let classes = outline.classes.iter().zip(&positions.classes);
        let functions = outline.functions.iter().zip(&positions.functions);
        let classes = classes.map(|(each, at)| (&each.path, &each.template, at.position.whole));
        let functions = functions.map(|(each, at)| (&each.path, &each.template, at.position.whole));
        let variables = outline.variables.iter().zip(&positions.variables);
        classes.chain(functions).chain(variables.map(|(each, at)| (&each.path, &each.template, at.position.whole)))
    });
    let is_named = move |path: &Path| path.name == name || qualifier_name(path) == Some(name);
    let templates = all.filter(move |(path, template, _)| is_named(path) && !parameters_of(template).is_empty());
    templates.map(|(_, template, span)| (template, span))
}

fn declaring_files(db: &dyn Db, name: Name) -> Vec<File> {
    let all = declarations(db, name);
    let files = all.shared.iter().chain(&all.private).chain(&all.specializations).map(|each| each.file);
    let mut files = Vec::from_iter(files.chain(db.lookup(CppKey::MemberTemplate(&name)).iter().copied()));
    files.dedup();
    files
}

/// The templates that those of this name give a parameter to. `None` if one of them is a mixin, or holds one.
#[salsa::tracked]
fn receivers(db: &dyn Db, key: NameKey) -> Option<Vec<Name>> {
    let (name, mut receivers) = (key.name(db), Vec::new());
    for file in declaring_files(db, name) {
        for (template, span) in templates_named(db, file, name) {
            let classes = (0..).zip(positions(db, file).into_iter().flat_map(|all| &all.classes));
            let mut inside = classes.filter(|(_, each)| span.touches(each.position.name.start));
            if inside.any(|(index, _)| is_mixin(db, ClassRef::new(file, index, Bindings::NONE))) {
                return None;
            }
            add_receivers_within(db, file, template, span, &mut receivers);
        }
        add_receivers_of_aliases(outline(db, file), name, &mut receivers);
    }
    receivers.sort_unstable();
    receivers.dedup();
    Some(receivers)
}

/// An alias may stand for a parameter: `using Base = T;`.
fn add_receivers_within(db: &dyn Db, file: File, template: &Template, span: Span, receivers: &mut Vec<Name>) {
    let is_parameter = |name: Name| parameters_of(template).iter().any(|each| each.name == name);
    let is_dependent = |name: Name| {
        let mut aliases = outline(db, file).aliases.iter().filter(|alias| alias.name == name);
        is_parameter(name) || aliases.any(|alias| last_name(&alias.target).is_some_and(is_parameter))
    };
    let inside = template_arguments(db, file).iter().filter(|each| span.touches(each.offset));
    receivers.extend(inside.filter(|each| is_dependent(each.argument)).map(|each| each.template));
}

fn add_receivers_of_aliases(outline: &Outline, name: Name, receivers: &mut Vec<Name>) {
    for alias in outline.aliases.iter().filter(|alias| alias.name == name && alias.template.is_some()) {
        walk_type(&alias.target, &mut |named| match named {
            Named::Instance(path) if qualifier_name(path) != Some(name!("std")) && !path.name.starts_with("__") => {
                receivers.push(path.name);
            }
            _ => {}
        });
    }
}
