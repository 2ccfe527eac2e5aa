//! The methods and fields of a class, with their types resolved.

use std::hash::BuildHasher;
use std::sync::Arc;

use devirt_model::{ClassId, Db, MethodId, Name, VariableId};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::header::{bounds_of, variables};
use super::lineage::lineage;
use super::scope::{Resolver, Scope};
use crate::outline::{Flags, class_outline};
use crate::types::{Type, Types};

#[derive(PartialEq, Eq)]
pub struct Members {
    pub class: ClassId,
    /// In the order of the outline, like [`devirt_model::Class::methods`].
    pub methods: Box<[Signature]>,
    /// Without the constructors.
    methods_by_name: NameIndex,
    /// In the order of the outline, in which a record's components come first.
    fields: Box<[Field]>,
    fields_by_name: NameIndex,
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
    pub class: ClassId,
    pub name: Name,
    pub flags: Flags,
    pub declared: Type,
    /// `None` in a class file.
    pub variable: Option<VariableId>,
}

#[salsa::tracked]
pub fn members(db: &dyn Db, class: ClassId) -> Arc<Members> {
    let outline = class_outline(db, class);
    let in_class = Resolver::new(db, Scope::of_member(class, None));
    let mut resolved = FxHashMap::default();
    let mut resolve_in_class = |written| *resolved.entry(written).or_insert_with(|| in_class.resolve(written));
    let mut methods = Vec::with_capacity(outline.methods.len());
    for (index, method) in (0..).zip(&outline.methods) {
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
        Field { class, name: field.name, flags: field.flags, declared: resolve_in_class(field.declared), variable }
    });
    let callable = (0..).zip(&methods).filter(|(_, method)| !method.flags.contains(Flags::CONSTRUCTOR));
    Arc::new(Members {
        class,
        methods_by_name: NameIndex::new(callable.map(|(index, method)| (method.name, index))),
        methods: methods.into(),
        fields: fields.collect(),
        fields_by_name: NameIndex::new(outline.fields.iter().map(|field| field.name).zip(0..)),
    })
}

/// The members of each ancestor, in the order of [`super::header::Header::supertypes`].
#[salsa::tracked]
pub fn members_of_ancestors(db: &dyn Db, class: ClassId) -> Box<[Arc<Members>]> {
    lineage(db, class).ancestors.iter().map(|&ancestor| members(db, ancestor).clone()).collect()
}

impl Members {
    pub fn named(&self, name: Name) -> impl Iterator<Item = (MethodId, &Signature)> {
        let method = |index| (MethodId { class: self.class, index }, &self.methods[index as usize]);
        self.methods_by_name.candidates(name).map(method).filter(move |(_, method)| method.name == name)
    }

    pub fn field(&self, name: Name) -> Option<Field> {
        self.fields_by_name.candidates(name).map(|index| self.fields[index as usize]).find(|field| field.name == name)
    }

    /// All that the declarations are written with.
    pub fn types(&self) -> impl Iterator<Item = Type> {
        let of_methods =
            self.methods.iter().flat_map(|it| it.parameters.into_iter().chain(it.bounds).chain([it.result]));
        of_methods.chain(self.fields.iter().map(|field| field.declared))
    }

    /// Those of a record, in order.
    pub fn components(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(|field| field.flags.contains(Flags::COMPONENT))
    }

    pub fn all(&self) -> impl Iterator<Item = (MethodId, &Signature)> {
        (0..).map(|index| MethodId { class: self.class, index }).zip(&self.methods)
    }
}

pub fn signature(db: &dyn Db, method: MethodId) -> Option<&Signature> {
    members(db, method.class).methods.get(method.index as usize)
}

/// The hashes of names with their positions in a list, sorted. It takes a fifth of the memory of a map.
#[derive(PartialEq, Eq)]
struct NameIndex(Box<[(u32, u32)]>);

impl NameIndex {
    fn new(names: impl Iterator<Item = (Name, u32)>) -> Self {
        let mut entries: Box<[_]> = names.map(|(name, position)| (Self::hash(name), position)).collect();
        entries.sort_unstable();
        Self(entries)
    }

    /// In the order of the list.
    fn candidates(&self, name: Name) -> impl Iterator<Item = u32> {
        let hash = Self::hash(name);
        let from = &self.0[self.0.partition_point(|&(each, _)| each < hash)..];
        from.iter().take_while(move |&&(each, _)| each == hash).map(|&(_, position)| position)
    }

    fn hash(name: Name) -> u32 {
        FxBuildHasher.hash_one(name) as u32
    }
}
