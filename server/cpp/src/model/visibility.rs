//! Which code the language lets name a declaration.

use devirt_cpp_syntax::ast::{Flags, Scope};
use devirt_model::{Access, Db, File, Surface, Visibility};

use crate::index::declarations::declarations;
use crate::index::symbols::{Linkage, lexical_scopes, nearest_namespace, symbols};
use crate::index::units::is_unit;
use crate::item::{ClassRef, FunctionRef, outline};

pub fn of_class(db: &dyn Db, class: ClassRef) -> Visibility {
    let outline = outline(db, class.file);
    let mut visibility = of_scope(db, class.file, class.syntax(db).scope);
    let mut is_exported = false;
    for scope in lexical_scopes(outline, Scope::Class(class.index)) {
        match scope {
            Scope::Body(_) => return Visibility::File,
            Scope::Class(index) => {
                let Some(each) = outline.classes.get(index as usize) else { break };
                if each.access == Access::Private && matches!(each.scope, Scope::Class(_)) {
                    return visibility.min(Visibility::Project);
                }
                is_exported |= each.flags.contains(Flags::EXPORTED);
            }
            Scope::Global | Scope::Namespace(_) => break,
        }
    }
    if is_exported && linkage(db, class.file, class.syntax(db).scope) == Linkage::External {
        visibility = Visibility::Exported;
    }
    visibility
}

/// Of one that is outside any class.
pub fn of_function(db: &dyn Db, function: FunctionRef) -> Visibility {
    let syntax = function.syntax(db);
    let own = of_scope(db, function.file, syntax.scope);
    if syntax.flags.contains(Flags::STATIC) || linkage(db, function.file, syntax.scope) == Linkage::Internal {
        return own.min(Visibility::Project);
    }
    // It is a header that offers it, and the surface of that is not the one of this file.
    let mut headers = declarations(db, syntax.path.name).shared.iter().map(|each| each.file);
    let is_offered = |header: File| header != function.file && header.surface(db) != Surface::Private;
    match syntax.flags.intersects(Flags::EXPORTED | Flags::C_LINKAGE) || headers.any(is_offered) {
        true => Visibility::Exported,
        false => own.max(Visibility::Project),
    }
}

pub fn of_scope(db: &dyn Db, file: File, scope: Scope) -> Visibility {
    match linkage(db, file, scope) {
        _ if is_unit(db, file) => Visibility::File,
        Linkage::Internal => Visibility::Project,
        Linkage::External => Visibility::Visible,
    }
}

pub fn linkage(db: &dyn Db, file: File, scope: Scope) -> Linkage {
    symbols(db, file).namespaces.linkage(nearest_namespace(outline(db, file), scope))
}
