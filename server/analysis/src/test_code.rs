//! Tells tests from the product, as the build does.

use devirt_model::{Db, MethodId};

pub fn is_in_test(db: &dyn Db, method: MethodId) -> bool {
    method.class.file(db).is_some_and(|file| file.is_test(db))
}
