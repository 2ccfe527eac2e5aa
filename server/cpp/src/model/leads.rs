//! By its name alone, whether a type may lead to a polymorphic object. This spares typing the casts to all others.

use devirt_model::{Db, Name, Word};
use rustc_hash::FxHashSet;

use crate::index::declarations::NameKey;
use crate::index::keys::{CppKey, each_template_parameter};
use crate::index::written::any_name;
use crate::item::{ClassRef, outline};
use crate::resolve::Resolver;
use crate::ty::Bindings;

/// Past this many names, or files with an alias of one, it may lead anywhere.
const MAX_FOLLOWED: usize = 64;

pub fn leads_to_object(db: &dyn Db, name: Name) -> bool {
    let key = CppKey::LeadsToObject(Word::new(&name));
    db.if_published(key.into(), || search(db, NameKey::new(db, name))).unwrap_or(false)
}

#[salsa::tracked(returns(copy))]
fn search(db: &dyn Db, key: NameKey) -> bool {
    let (mut waiting, mut seen) = (vec![key.name(db)], FxHashSet::from_iter([key.name(db)]));
    while let Some(name) = waiting.pop() {
        let files = db.lookup(CppKey::Alias(&name));
        if seen.len() > MAX_FOLLOWED || files.len() > MAX_FOLLOWED || names_polymorphic_class(db, name) {
            return true;
        }
        for outline in files.iter().map(|&file| outline(db, file)) {
            let mut follow = |next: Name| {
                if seen.insert(next) {
                    waiting.push(next);
                }
                each_template_parameter(outline).any(|parameter| parameter.name == next)
            };
            let mut aliases = outline.aliases.iter().filter(|alias| alias.name == name);
            if aliases.any(|alias| any_name(&alias.target, &mut follow)) {
                return true;
            }
        }
    }
    false
}

fn names_polymorphic_class(db: &dyn Db, name: Name) -> bool {
    let resolver = Resolver::new(db);
    db.lookup(CppKey::PolymorphicClass(&name)).iter().any(|&file| {
        let named = (0..).zip(&outline(db, file).classes).filter(|(_, class)| class.path.name == name);
        let mut classes = named.map(|(index, _)| ClassRef::new(file, index, Bindings::NONE));
        classes.any(|class| resolver.may_be_polymorphic(class))
    })
}
