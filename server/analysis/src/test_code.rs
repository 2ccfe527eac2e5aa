//! Tells tests from the product, as the build does.

use devirt_model::{Db, File, MethodId};

pub(crate) fn is_test(db: &dyn Db, file: File) -> bool {
    file.is_test(db)
}

pub fn is_in_test(db: &dyn Db, method: MethodId) -> bool {
    method.class.file(db).is_some_and(|file| file.is_test(db))
}
