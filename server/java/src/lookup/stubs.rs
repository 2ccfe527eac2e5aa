//! Sources of classes that the JDK has. They only help older compilers: at run time the JDK's own class is loaded.

use devirt_model::{Db, File, Key, KeyKind, Origin};

use crate::outline::{Nesting, outline};

#[salsa::tracked(returns(copy))]
pub fn is_stub(db: &dyn Db, file: File) -> bool {
    let outline = outline(db, file);
    let folder = outline.package.replace('.', "/");
    let is_the_jdks = |name: &str| {
        let class_path = db.config().class_path.as_ref();
        folder.starts_with("java/") || class_path.is_some_and(|path| path.is_in_jdk(&format!("{folder}/{name}")))
    };
    file.origin(db) != Origin::Library
        && outline.classes.iter().any(|class| class.nesting == Nesting::TopLevel && is_the_jdks(&class.name))
        && !is_source_of_jdk(db, file)
}

/// No module can shadow another's package, and no set of stubs has the JDK's private classes.
fn is_source_of_jdk(db: &dyn Db, file: File) -> bool {
    let has_in_root = |path: &str, name: &str| {
        let roots = db.lookup(Key::new(KeyKind::FileName, name)).iter().map(|other| other.path(db).strip_suffix(path));
        roots.flatten().any(|root| file.path(db).starts_with(root))
    };
    has_in_root("module-info.java", "module-info.java") || has_in_root("java/lang/Shutdown.java", "Shutdown.java")
}
