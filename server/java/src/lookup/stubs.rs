//! Sources of classes that the JDK has. They only help older compilers: at run time the JDK's own class is loaded.

use devirt_model::{Db, File, Key, KeyKind, Origin};

use crate::outline::outline;

#[salsa::tracked(returns(copy))]
pub fn is_stub(db: &dyn Db, file: File) -> bool {
    file.origin(db) != Origin::Library && outline(db, file).package.starts_with("java.") && !is_source_of_jdk(db, file)
}

/// No module can shadow another's package, and no set of stubs has the JDK's private classes.
fn is_source_of_jdk(db: &dyn Db, file: File) -> bool {
    let has_in_root = |path: &str, name: &str| {
        let roots = db.lookup(Key::new(KeyKind::FileName, name)).iter().map(|other| other.path(db).strip_suffix(path));
        roots.flatten().any(|root| file.path(db).starts_with(root))
    };
    has_in_root("module-info.java", "module-info.java") || has_in_root("java/lang/Shutdown.java", "Shutdown.java")
}
