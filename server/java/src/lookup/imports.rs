//! What the imports of a file bring into scope.

use std::sync::Arc;

use devirt_model::{Db, File, Name, name};
use rustc_hash::FxHashMap;

use super::packages::{Package, canonical_class, package, package_prefix, qualified, source_class};
use crate::outline::{Nesting, outline};
use crate::syntax::imports::{Import, ImportKind};
use crate::types::Type;

/// The packages that the JDK's modules export, one module a line.
const MODULES: &str = include_str!("../../data/modules.txt");

/// Its types are raw classes, or missing.
#[derive(PartialEq, Eq)]
pub struct FileScope {
    /// The file's own top-level classes, and those that it imports by name.
    pub named: FxHashMap<Name, Type>,
    pub package: Arc<Package>,
    /// `import a.b.*;`, and `java.lang`.
    pub open_packages: Vec<Arc<Package>>,
    /// What `import module` brings, which any other import hides.
    pub module_packages: Vec<Arc<Package>>,
    /// `import a.B.*;`
    pub open_classes: Vec<Type>,
    /// `import static a.B.*;`
    pub open_statics: Vec<Type>,
    /// `import static a.B.name;`
    pub named_statics: FxHashMap<Name, Vec<Type>>,
}

#[salsa::tracked]
pub fn file_scope(db: &dyn Db, file: File) -> FileScope {
    let outline = outline(db, file);
    let top_level = (0..).zip(&outline.classes).filter(|(_, class)| class.nesting == Nesting::TopLevel);
    let mut scope = FileScope {
        named: top_level.map(|(index, class)| (class.name, Type::raw(source_class(db, file, index)))).collect(),
        package: package(db, outline.package).clone(),
        open_packages: vec![package(db, name!("java.lang")).clone()],
        module_packages: Vec::new(),
        open_classes: Vec::new(),
        open_statics: Vec::new(),
        named_statics: FxHashMap::default(),
    };
    for &Import { kind, qualifier, name } in &outline.imports {
        let owner = || imported_class(db, file, qualifier);
        match (kind, name) {
            (ImportKind::Type, Some(name)) => {
                let found = canonical_class(db, qualifier, name, Some(file));
                scope.named.entry(name).or_insert(found.unwrap_or_else(|| Type::Missing(qualified(&qualifier, &name))));
            }
            (ImportKind::Type, None) => match owner() {
                Some(class) => scope.open_classes.push(class),
                None => scope.open_packages.push(package(db, qualifier).clone()),
            },
            (ImportKind::Static, Some(name)) => {
                scope.named_statics.entry(name).or_default().push(owner().unwrap_or(Type::Missing(qualifier)));
            }
            (ImportKind::Static, None) => scope.open_statics.push(owner().unwrap_or(Type::Missing(qualifier))),
            (ImportKind::Module, _) => {
                let listed = MODULES.lines().find_map(|line| line.strip_prefix(qualifier.as_str())?.strip_prefix(": "));
                let exported = listed.unwrap_or(&qualifier).split(' ');
                scope.module_packages.extend(exported.map(|name| package(db, Name::new(name)).clone()));
            }
        }
    }
    scope
}

fn imported_class(db: &dyn Db, file: File, dotted: Name) -> Option<Type> {
    let (qualifier, name) = dotted.rsplit_once('.')?;
    canonical_class(db, Name::new(qualifier), Name::new(name), Some(file))
}

pub fn missing_packages(db: &dyn Db, file: File) -> Vec<Name> {
    let mut missing = Vec::new();
    for import in outline(db, file).imports.iter().filter(|import| import.kind != ImportKind::Module) {
        let name = Name::new(package_prefix(&import.qualifier));
        let exists = |name| package(db, name).exists() || imported_class(db, file, name).is_some();
        if !name.is_empty() && !exists(name) && !exists(import.qualifier) && !missing.contains(&name) {
            missing.push(name);
        }
    }
    missing
}
