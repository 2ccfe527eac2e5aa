//! The names by which a class can be written.

use devirt_model::{Bounded, Cause, Db, Gap, Key, KeyKind, Name};

use crate::index::written::any_name;
use crate::item::ClassKey;
use crate::item::{AliasRef, ClassRef, outline};
use crate::resolve::Resolver;
use crate::ty::{Base, Bindings};

const MAX_NAMES: usize = 256;

/// Its own first, then those of the aliases that are written with one of these and that may stand for it.
pub fn names_of_class(db: &dyn Db, class: ClassRef) -> &Bounded<Vec<Name>> {
    names(db, ClassKey::new(db, class.pattern()))
}

#[salsa::tracked]
fn names(db: &dyn Db, key: ClassKey) -> Bounded<Vec<Name>> {
    let (resolver, class) = (Resolver::new(db), key.class(db));
    let mut names = vec![class.name(db)];
    let mut next = 0;
    while let Some(&name) = names.get(next) {
        next += 1;
        for &file in db.lookup(Key::new(KeyKind::Aliases, &name)) {
            for (index, alias) in (0..).zip(&outline(db, file).aliases) {
                if names.contains(&alias.name) || !any_name(&alias.target, &mut |each| each == name) {
                    continue;
                }
                let context = resolver.context_of_alias(AliasRef::new(file, index, Bindings::NONE));
                let may_be_it = match resolver.resolve(&alias.target, &context).base {
                    Base::Class(other) => other.has_same_pattern(class),
                    Base::Opaque(other, _) => other == class.name(db),
                    other => other.may_be_any_type(),
                };
                if may_be_it {
                    names.push(alias.name);
                }
            }
            if names.len() > MAX_NAMES {
                return Bounded::Partial(names, Gap { cause: Cause::Limit, file });
            }
        }
    }
    Bounded::Whole(names)
}
