//! A program that loads plugins gets objects of classes that are in no source of its own.

use devirt_cpp_syntax::ast::{Outline, Type, TypeBase};
use devirt_cpp_syntax::sees;
use devirt_model::{BodyLayout, Cause, Db, Doubt, Effects, File, Key, KeyKind, Name, Reading, Word, identifiers};

use super::written::last_name;

/// What finds a symbol in a library at run time.
const LOADERS: [&str; 7] =
    ["dlsym", "GetProcAddress", "QPluginLoader", "QLibrary", "import_symbol", "import_alias", "shared_library"];
const EFFECTS: Effects = Effects::EXTEND.union(Effects::REFLECT);

fn loads_plugins() -> Key {
    Key::new(KeyKind::Declares, "<plugin loader>")
}

fn has_factory_type(class: &str) -> Key {
    Key::scoped(KeyKind::Declares, "<factory>", class)
}

/// The classes that a loader's body names behind a pointer are in doubt.
pub fn complete(text: &str, outline: &Outline, reading: &mut Reading) {
    let loaders = LOADERS.map(Word::new);
    let loads = |body: &&BodyLayout| loaders.iter().any(|&word| body.words.contains(word));
    for code in reading.bodies.iter().filter(loads).filter_map(|body| text.get(body.span.range())) {
        let is_pointee = |word: &&str| {
            let end = word.as_ptr().addr() - code.as_ptr().addr() + word.len();
            code[end..].trim_start().starts_with(['*', '&', '>'])
        };
        reading.doubts.extend(Doubt::about_each(identifiers(code).filter(is_pointee), EFFECTS, Cause::NativeCode));
        reading.keys.push(loads_plugins());
    }
    let aliased = outline.aliases.iter().map(|alias| &alias.target);
    let written = aliased.chain(outline.variables.iter().map(|variable| &variable.declared));
    reading.keys.extend(written.filter_map(made_by).map(|class| has_factory_type(&class)));
}

/// `typedef Plugin* (*Factory)();` may be the type of what a loader finds, if the loader's file has it in sight.
pub fn doubt_about(db: &dyn Db, class: Name) -> Option<Doubt> {
    let is_in_sight = |&file: &File| db.lookup(loads_plugins()).iter().any(|&loader| sees(db, loader, file));
    db.lookup(has_factory_type(&class)).iter().any(is_in_sight).then(|| Doubt::new(class, EFFECTS, Cause::NativeCode))
}

/// The class that a function type gives a pointer or a reference to.
fn made_by(written: &Type) -> Option<Name> {
    let TypeBase::Function(function) = &written.base else { return None };
    match &function.result.base {
        TypeBase::Named(path) if path.name.ends_with("_ptr") => last_name(path.arguments()?.first()?),
        _ => last_name(&function.result).filter(|_| function.result.layers.outermost().is_some()),
    }
}
