//! The open or closed world: what code outside the project can reach.

use devirt_model::{Access, ClassId, Db, File, MethodId, Origin, Surface, Visibility, World};

use crate::hierarchy::cone;

/// Whether outside code can name something that `file` declares.
pub(crate) fn is_offered(db: &dyn Db, file: File, visibility: Visibility) -> bool {
    match (db.config().world, visibility) {
        _ if file.origin(db) == Origin::Library => true,
        (World::Closed, _) | (_, Visibility::File | Visibility::Project) => false,
        (World::Open, _) | (_, Visibility::Exported) => true,
        (World::Auto, Visibility::Visible) => file.surface(db) != Surface::Private,
    }
}

/// Whether outside code can name the class, and so construct it and call it.
pub(crate) fn is_open(db: &dyn Db, class: ClassId) -> bool {
    class.file(db).is_none_or(|file| is_offered(db, file, class.get(db).visibility))
}

pub(crate) fn is_extensible(db: &dyn Db, id: ClassId) -> bool {
    let class = id.get(db);
    !class.is_final && !class.is_sealed && is_open(db, id)
}

/// Whether outside code can call the method, through its own class or through one that inherits it.
pub(crate) fn is_callable(db: &dyn Db, id: MethodId) -> bool {
    let method = id.get(db);
    // A private virtual in C++ is there to be overridden.
    let is_accessible = method.access >= Access::Protected || method.access == Access::Private && method.is_virtual;
    is_accessible && has_open_subclass(db, id.class)
}

/// The class itself counts.
#[salsa::tracked(returns(copy))]
pub(crate) fn has_open_subclass(db: &dyn Db, class: ClassId) -> bool {
    is_open(db, class) || db.config().world != World::Closed && cone(db, class).iter().any(|&each| is_open(db, each))
}

/// Whether the class is open only because the project's layout does not tell.
pub(crate) fn is_open_by_default(db: &dyn Db, class: ClassId) -> bool {
    db.config().world == World::Auto
        && class.get(db).visibility == Visibility::Visible
        && class.file(db).is_some_and(|file| file.surface(db) == Surface::Undecided)
}
