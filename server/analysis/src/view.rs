//! Which code an answer describes: what ships, or that and its tests.

use devirt_model::{ClassId, Db, Effects, File, Language, MethodId, Name, doubts_about};

use crate::doubts::{self, Obstacle};
use crate::hierarchy::cone;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum View {
    /// For a call in the product, which no test's class, mock or doubt reaches once it has shipped.
    Shipped,
    /// For a call in a test, and for all advice.
    WithTests,
}

impl View {
    pub(crate) fn of_calls_in(db: &dyn Db, file: File) -> Self {
        if file.is_test(db) { Self::WithTests } else { Self::Shipped }
    }

    pub(crate) fn has_file(self, db: &dyn Db, file: File) -> bool {
        self == Self::WithTests || !file.is_test(db)
    }

    pub(crate) fn has_class(self, db: &dyn Db, class: ClassId) -> bool {
        class.file(db).is_none_or(|file| self.has_file(db, file))
    }

    pub(crate) fn has_obstacle(self, db: &dyn Db, obstacle: Obstacle) -> bool {
        obstacle.file().is_none_or(|file| self.has_file(db, file)) && obstacle.stands(db)
    }

    pub(crate) fn doubts_name(self, db: &dyn Db, language: Language, name: Name, effects: Effects) -> bool {
        doubts_about(db, language, name, effects).any(|raised| self.has_obstacle(db, raised.into()))
    }

    pub(crate) fn doubts_class(self, db: &dyn Db, class: ClassId, effects: Effects) -> bool {
        doubts::all_about_class(db, class, effects).any(|obstacle| self.has_obstacle(db, obstacle))
    }

    /// A method has only its first crossing, so one in a test may stand for one that ships.
    pub(crate) fn doubts_call(self, db: &dyn Db, method: MethodId) -> bool {
        let mut all = doubts::all_about_method(db, method, Effects::CALL);
        all.any(|obstacle| matches!(obstacle, Obstacle::Crossing(..)) || self.has_obstacle(db, obstacle))
    }

    /// Whether the members of the class can be reached without their names.
    pub(crate) fn doubts_members(self, db: &dyn Db, class: ClassId) -> bool {
        doubts::about_reflection(db, class).is_some()
            && (self == Self::WithTests || is_reflected_once_shipped(db, class))
    }
}

#[salsa::tracked(returns(copy))]
fn is_reflected_once_shipped(db: &dyn Db, class: ClassId) -> bool {
    let mut shipped = cone(db, class).iter().filter(|&&each| View::Shipped.has_class(db, each));
    shipped.any(|&each| View::Shipped.doubts_class(db, each, Effects::REFLECT))
}
