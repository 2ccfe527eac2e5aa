//! What a fix would leave behind for the compiler to warn of or to reject.

use devirt_cpp_syntax::ast::{BodyOwner, Flags, Layer, Scope, Variable};
use devirt_model::{
    Access, BodyId, ClassId, Db, Deleted, FILE_GROUPS, File, FileKind, Key, Language, Method, MethodId, MethodKind,
    Name, Origin, Owner, Safety, Word, identifiers,
};
use rustc_hash::FxHashSet;

use crate::index::mentions::{bodies_naming, files_naming};
use crate::index::symbols::Linkage;
use crate::index::units::is_unit;
use crate::item::{FunctionRef, is_constructor, is_destructor, is_qualified, outline};
use crate::model::identity::{class_id, class_of};
use crate::model::subclasses::subclasses;
use crate::model::visibility::linkage;
use crate::resolve::Resolver;

/// A class with more descendants than this keeps its last virtual method.
const MAX_DESCENDANTS: usize = 64;

/// How safe it is for a class to lose these virtual methods. `None` where code may need it to be polymorphic.
pub fn polymorphism_after(db: &dyn Db, id: ClassId, lost: &[MethodId]) -> Option<Safety> {
    if lost.is_empty() || stays_polymorphic(db, id, lost) {
        return Some(Safety::Safe);
    }
    let mut family = vec![id];
    for next in 0..MAX_DESCENDANTS {
        let Some(&class) = family.get(next) else {
            // Without a vtable it may be trivial, and then an unused or uninitialized object of it is warned of.
            let has_code = |(_, method): (_, &Method)| method.kind == MethodKind::Constructor;
            let is_unchanged = family.len() == 1 && (!id.get(db).has_fields || id.methods(db).any(has_code));
            return Some(if is_unchanged { Safety::Safe } else { Safety::Unsafe });
        };
        let name = class.get(db).name;
        if files_naming(db, name).any(|file| *asks_for_types(db, file) || pins_size(db, file, name)) {
            return None;
        }
        family.extend(subclasses(db, class).candidates);
    }
    None
}

/// Whether a class with subclasses would lose its last virtual method, and some template asks for an object's type.
pub fn may_break_template(db: &dyn Db, id: ClassId, lost: &[MethodId]) -> bool {
    let has_template = |file: File| identifiers(&file.content(db).text.peek()).any(|word| word == "template");
    let mut files = (0..FILE_GROUPS).flat_map(|group| db.lookup(Key::file_group(group)));
    !stays_polymorphic(db, id, lost)
        && !subclasses(db, id).candidates.is_empty()
        && files.any(|&file| {
            file.kind(db) == FileKind::Source(Language::Cpp)
                && file.origin(db) != Origin::Library
                && *asks_for_types(db, file)
                && has_template(file)
        })
}

#[salsa::tracked]
fn asks_for_types(db: &dyn Db, file: File) -> bool {
    identifiers(&file.content(db).text.peek()).any(|word| {
        matches!(word, "dynamic_cast" | "dynamic_pointer_cast" | "typeid" | "polymorphic_cast" | "polymorphic_downcast")
            || word.trim_start_matches('_').starts_with("is_polymorphic")
    })
}

/// `static_assert(sizeof(Shape) == 16)` counts the pointer to the vtable.
fn pins_size(db: &dyn Db, file: File, class: Name) -> bool {
    let text = file.content(db).text.peek();
    let measures = |assertion: &str| {
        let words = Vec::from_iter(identifiers(assertion.split(';').next().unwrap_or(assertion)));
        words.contains(&&*class) && words.iter().any(|word| matches!(*word, "sizeof" | "alignof" | "offsetof"))
    };
    text.split("static_assert").skip(1).any(measures)
}

fn stays_polymorphic(db: &dyn Db, id: ClassId, lost: &[MethodId]) -> bool {
    let keeps_one = |id: ClassId| {
        id.get(db).has_unknown_base || id.methods(db).any(|(each, method)| method.is_virtual && !lost.contains(&each))
    };
    let mut stays = keeps_one(id);
    if let Some(class) = class_of(db, id) {
        Resolver::new(db).walk_bases(class, |base| {
            stays |= keeps_one(class_id(db, base));
            !stays
        });
    }
    stays
}

/// GCC warns of a method in an anonymous namespace that is defined out of line and never called.
pub fn is_only_kept_by_vtable(db: &dyn Db, method: FunctionRef) -> bool {
    let syntax = method.syntax(db);
    let is_caller = |body: BodyId| body.get(db).calls.iter().any(|call| call.name == syntax.path.name);
    linkage(db, method.file, syntax.scope) == Linkage::Internal
        && syntax.body.is_none()
        && !is_destructor(syntax.path.name)
        && !bodies_naming(db, syntax.path.name).any(is_caller)
}

/// Whether the bodies that are to go are the last to use something that compilers want used.
pub fn leaves_something_unused(db: &dyn Db, going: &[BodyId], classes: &[ClassId], deleted: &Deleted) -> bool {
    let stays = |body: BodyId| !going.contains(&body) && !deleted.bodies.contains(&body);
    let words: FxHashSet<Word> =
        going.iter().filter_map(|body| body.layout(db)).flat_map(|layout| layout.words.iter()).collect();
    let is_orphaned = |name: Name, file: Option<File>| {
        let is_user = |&body: &BodyId| {
            file.is_none_or(|file| body.file(db) == file) && stays(body) && keeps_using(db, body, name)
        };
        words.contains(&Word::new(&name)) && !bodies_naming(db, name).any(|body| is_user(&body))
    };
    let files: FxHashSet<File> = going.iter().map(|body| body.file(db)).collect();
    files.into_iter().any(|file| file_local_names(db, file).any(|name| is_orphaned(name, Some(file))))
        || classes.iter().any(|&class| private_fields(db, class).any(|name| is_orphaned(name, None)))
}

/// The functions and variables that only this file can use, and that are warned of when it does not.
fn file_local_names(db: &dyn Db, file: File) -> impl Iterator<Item = Name> {
    let outline = outline(db, file);
    let is_local = move |scope: Scope, flags: Flags| {
        !matches!(scope, Scope::Class(_))
            && (flags.contains(Flags::STATIC) || linkage(db, file, scope) == Linkage::Internal)
    };
    let functions = outline.functions.iter().filter(move |each| is_local(each.scope, each.flags));
    let is_constant = move |each: &Variable| {
        let is_const =
            each.flags.contains(Flags::INLINE) || each.declared.layers.iter().any(|layer| layer == Layer::Const);
        is_const && !matches!(each.scope, Scope::Class(_)) && !is_qualified(&each.path) && is_unit(db, file)
    };
    let variables = outline.variables.iter().filter(move |each| is_local(each.scope, each.flags) || is_constant(each));
    functions.map(|each| each.path.name).chain(variables.map(|each| each.path.name))
}

fn private_fields(db: &dyn Db, class: ClassId) -> impl Iterator<Item = Name> {
    let variables = class.file(db).into_iter().flat_map(|file| &outline(db, file).variables);
    let fields = variables.filter(move |each| each.scope == Scope::Class(class.index(db)));
    fields
        .filter(|each| each.access == Access::Private && !each.flags.contains(Flags::STATIC))
        .map(|each| each.path.name)
}

/// Whether a body that has the word uses it, and will not go by another fix.
fn keeps_using(db: &dyn Db, body: BodyId, name: Name) -> bool {
    let outline = outline(db, body.file(db));
    let function = match outline.bodies[body.index(db) as usize] {
        BodyOwner::Function(index) => &outline.functions[index as usize],
        BodyOwner::Variable(index) => return outline.variables[index as usize].path.name != name,
        BodyOwner::Other(_) => return true,
    };
    if function.path.name == name {
        return false;
    }
    // A member initializer is no use.
    let is_used = !is_constructor(function) || identifiers(body.text(db)).filter(|&word| word == &*name).count() > 1;
    let may_go = match body.get(db).owner {
        Owner::Method(method) if method.get(db).is_virtual && !is_destructor(function.path.name) => {
            let is_caller = |other: BodyId| {
                other.get(db).calls.iter().any(|call| call.name == function.path.name)
                    && !matches!(other.get(db).owner, Owner::Method(owner) if owner.get(db).name == function.path.name)
            };
            !bodies_naming(db, function.path.name).any(is_caller)
        }
        _ => false,
    };
    is_used && !may_go && !function.flags.contains(Flags::UNLIKELY)
}
