//! Narrows many overloads by the class of one parameter, so that a visitor costs no more for each call or override
//! than a small class does. It drops only what the full comparison would.

use devirt_model::{ClassId, Db, FEW_OVERLOADS, File, MethodId, Name, OverloadIndex, ParameterClasses};
use smallvec::SmallVec;

use super::header::header;
use super::imports::file_scope;
use super::members::{Members, Signature, members, members_of_ancestors};
use crate::outline::Flags;
use crate::types::Type;

pub type Overloads<'a> = SmallVec<[(MethodId, &'a Signature); 4]>;

/// The methods of `members` that may have the name and the parameters of `method`.
pub fn possibly_alike<'a>(db: &dyn Db, members: &'a Members, method: &Signature) -> Overloads<'a> {
    let narrowed = index_of(db, members, method.name).and_then(|index| {
        let class = plain_class(*method.parameters.get(index.position())?)?;
        Some(numbered(members, index.taking([class])))
    });
    narrowed.unwrap_or_else(|| members.named(method.name).collect())
}

/// Those of a name that may take arguments of these types. `None` where it cannot tell that quickly.
pub fn possibly_applicable<'a>(
    db: &dyn Db,
    members: &'a Members,
    name: Name,
    arguments: &[Type],
) -> Option<Overloads<'a>> {
    Some(numbered(members, taking(db, index_of(db, members, name)?, arguments)?))
}

/// The same for the classes that a file imports with `import static a.B.*;`.
pub fn possible_static_owners(db: &dyn Db, file: File, name: Name, arguments: &[Type]) -> Option<Vec<Type>> {
    let owners = &file_scope(db, file).open_statics;
    if owners.len() <= FEW_OVERLOADS {
        return None;
    }
    let numbers = taking(db, imported_index(db, file, name), arguments)?;
    Some(numbers.into_iter().map(|number| owners[number as usize]).collect())
}

fn taking(db: &dyn Db, index: &OverloadIndex<ClassId>, arguments: &[Type]) -> Option<Vec<u32>> {
    let own = header(db, plain_class(*arguments.get(index.position())?)?);
    own.is_complete.then(|| index.taking(own.supertypes.iter().filter_map(|each| each.class())))
}

fn index_of<'db>(db: &'db dyn Db, members: &Members, name: Name) -> Option<&'db OverloadIndex<ClassId>> {
    members.named(name).nth(FEW_OVERLOADS).map(|_| declared_index(db, members.class, name))
}

#[salsa::tracked]
fn declared_index(db: &dyn Db, class: ClassId, name: Name) -> OverloadIndex<ClassId> {
    OverloadIndex::new(&Vec::from_iter(members(db, class).named(name).map(|(id, method)| (id.index, classes(method)))))
}

#[salsa::tracked]
fn imported_index(db: &dyn Db, file: File, name: Name) -> OverloadIndex<ClassId> {
    let mut overloads = Vec::new();
    for (number, owner) in (0..).zip(&file_scope(db, file).open_statics) {
        let ancestors = owner.class().into_iter().flat_map(|class| members_of_ancestors(db, class));
        overloads.extend(ancestors.flat_map(|each| each.named(name)).map(|(_, method)| (number, classes(method))));
    }
    OverloadIndex::new(&overloads)
}

fn classes(method: &Signature) -> ParameterClasses<ClassId> {
    if method.flags.contains(Flags::VARARGS) {
        return ParameterClasses::new();
    }
    method.parameters.into_iter().map(plain_class).collect()
}

fn plain_class(of: Type) -> Option<ClassId> {
    if let Type::Class(class, _) = of { Some(class) } else { None }
}

fn numbered(members: &Members, indexes: Vec<u32>) -> Overloads<'_> {
    let method = |index| (MethodId { class: members.class, index }, &members.methods[index as usize]);
    indexes.into_iter().map(method).collect()
}
