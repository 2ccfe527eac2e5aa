//! The methods and fields of a class, with their types resolved.

use std::sync::Arc;

use devirt_model::{ClassId, Db, MethodId, Name, VariableId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::header::{bounds_of, variables};
use super::lineage::lineage;
use super::scope::{Resolver, Scope};
use crate::outline::{Flags, class_outline};
use crate::types::{Type, Types};

#[derive(PartialEq, Eq)]
pub struct Members {
    pub class: ClassId,
    /// In the order of the outline, like [`devirt_model::Class::methods`].
    pub methods: Vec<Signature>,
    /// Without the constructors.
    by_name: FxHashMap<Name, SmallVec<[u32; 4]>>,
    pub fields: FxHashMap<Name, Field>,
    /// Those of a record, in order.
    pub components: Vec<Name>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Signature {
    pub name: Name,
    pub flags: Flags,
    pub variables: Types,
    pub bounds: Types,
    pub parameters: Types,
    pub result: Type,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Field {
    pub flags: Flags,
    pub declared: Type,
    /// `None` in a class file.
    pub variable: Option<VariableId>,
}

#[salsa::tracked]
pub fn members(db: &dyn Db, class: ClassId) -> Arc<Members> {
    let outline = class_outline(db, class);
    let mut by_name = FxHashMap::<Name, SmallVec<[u32; 4]>>::default();
    let in_class = Resolver::new(db, Scope::of_member(class, None));
    let mut resolved = FxHashMap::default();
    let mut resolve_in_class = |written| *resolved.entry(written).or_insert_with(|| in_class.resolve(written));
    let mut methods = Vec::with_capacity(outline.methods.len());
    for (index, method) in (0..).zip(&outline.methods) {
        if !method.flags.contains(Flags::CONSTRUCTOR) {
            by_name.entry(method.name).or_default().push(index);
        }
        let in_method = Resolver::new(db, Scope::of_member(class, Some(index)));
        let is_generic = !method.type_parameters.is_empty();
        let mut resolve = |written| if is_generic { in_method.resolve(written) } else { resolve_in_class(written) };
        methods.push(Signature {
            name: method.name,
            flags: method.flags,
            variables: variables(class, index as u16, method.type_parameters).collect(),
            bounds: bounds_of(db, &in_method, method.type_parameters),
            parameters: method.parameters.into_iter().map(&mut resolve).collect(),
            result: resolve(method.result),
        });
    }
    let file = class.file(db);
    let fields = (outline.first_variable..).zip(&outline.fields).map(|(index, field)| {
        let variable = file.map(|file| VariableId { file, index });
        (field.name, Field { flags: field.flags, declared: resolve_in_class(field.declared), variable })
    });
    let components = outline.fields.iter().filter(|field| field.flags.contains(Flags::COMPONENT));
    Arc::new(Members {
        class,
        methods,
        by_name,
        fields: fields.collect(),
        components: components.map(|field| field.name).collect(),
    })
}

/// The members of each ancestor, in the order of [`super::header::Header::supertypes`].
#[salsa::tracked]
pub fn members_of_ancestors(db: &dyn Db, class: ClassId) -> Vec<Arc<Members>> {
    lineage(db, class).ancestors.iter().map(|&ancestor| members(db, ancestor).clone()).collect()
}

impl Members {
    pub fn named(&self, name: Name) -> impl Iterator<Item = (MethodId, &Signature)> {
        let indexes = self.by_name.get(&name).into_iter().flatten();
        indexes.map(|&index| (MethodId { class: self.class, index }, &self.methods[index as usize]))
    }

    pub fn all(&self) -> impl Iterator<Item = (MethodId, &Signature)> {
        (0..).map(|index| MethodId { class: self.class, index }).zip(&self.methods)
    }
}

pub fn signature(db: &dyn Db, method: MethodId) -> Option<&Signature> {
    members(db, method.class).methods.get(method.index as usize)
}
