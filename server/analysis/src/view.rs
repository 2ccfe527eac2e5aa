//! Which code an answer describes: what ships, or that and its tests.

use devirt_model::{ClassId, Db, File};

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
}
