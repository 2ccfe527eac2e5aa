//! What there is to say of a class or a virtual method at a glance: for the editor and the report.

mod dead_code;
pub(crate) mod definitions;
mod target_names;

use devirt_model::{ClassId, Declaration, File, MethodId};

use crate::dispatch::{is_abstract, overriders, pure_methods};
use crate::hierarchy::{ancestry, children, cone, is_top};
use crate::rules::written_in;
use crate::usage::{PlacedCall, Usage};
use crate::{Analysis, world};

pub struct ClassOverview<'a> {
    /// Those that derive from it directly.
    pub children: &'a [ClassId],
    /// Those at any depth.
    pub subclasses: &'a [ClassId],
    /// Outside code can name it.
    pub is_open: bool,
}

impl<'a> Analysis<'a> {
    /// The classes written in a file that have or inherit a virtual method.
    pub fn polymorphic_classes(&self, file: File) -> Vec<(ClassId, Declaration)> {
        let db = self.db;
        let has_virtual = |class: &ClassId| class.get(db).methods.iter().any(|method| method.is_virtual);
        let classes = file.semantics(db).classes(db, file).into_iter();
        let polymorphic = classes.filter(|&class| ancestry(db, class).iter().any(has_virtual));
        polymorphic.filter_map(|class| Some((class, written_in(file, class.declaration(db))?))).collect()
    }

    /// The virtual methods written in a file.
    pub fn virtual_methods(&self, file: File) -> Vec<(MethodId, Declaration)> {
        let db = self.db;
        let methods = file.semantics(db).classes(db, file).into_iter().flat_map(|class| class.methods(db));
        let virtuals = methods.filter(|(_, method)| method.is_virtual);
        virtuals.filter_map(|(id, _)| Some((id, written_in(file, id.declaration(db))?))).collect()
    }

    pub fn class_overview(&self, class: ClassId) -> ClassOverview<'a> {
        let db = self.db;
        let (children, subclasses) = (&children(db, class).classes, &cone(db, class)[1..]);
        ClassOverview { children, subclasses, is_open: world::is_open(db, class) }
    }

    /// Its direct bases, less the one that every class has.
    pub fn bases(&self, class: ClassId) -> Vec<ClassId> {
        class.get(self.db).bases.iter().map(|base| base.class).filter(|&base| !is_top(self.db, base)).collect()
    }

    /// Whether it says so, or declares or surely inherits a pure method.
    pub fn is_abstract(&self, class: ClassId) -> bool {
        let db = self.db;
        is_abstract(db, class) || class.language(db).rules().has_pure_methods && !pure_methods(db, class).is_empty()
    }

    pub fn overriders(&self, method: MethodId) -> Vec<MethodId> {
        overriders(self.db, method)
    }

    /// The calls on a receiver of this class that are not direct. It needs the whole project: see [`crate::prepare`].
    pub fn virtual_calls_on(&self, class: ClassId) -> Vec<PlacedCall> {
        Usage::of(self.db).virtual_calls_on(class)
    }

    /// The calls of this declaration that are not direct. It needs the whole project too.
    pub fn virtual_calls_of(&self, method: MethodId) -> Vec<PlacedCall> {
        Usage::of(self.db).virtual_calls_of(method)
    }
}
