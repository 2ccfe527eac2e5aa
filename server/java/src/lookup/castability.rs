//! The classes that must not be final for two types to be castable to each other.

use devirt_model::{ClassId, Db};

use super::header::header;
use super::supertypes::{as_supertype, concrete_bounds, upper_bound};
use crate::outline::Flags;
use crate::types::Type;

/// How far into type arguments and array elements to look.
const MAX_DEPTH: u8 = 3;

/// A sealed class or interface among them stands for the classes that it permits.
pub fn of_cast(db: &dyn Db, one: Type, other: Type, note: &mut dyn FnMut(ClassId)) {
    both_ways(db, one, other, MAX_DEPTH, note);
}

/// `Box<? extends Circle>` is a type only if `Circle` is castable to the bound of `Box`'s parameter.
pub fn of_wildcards(db: &dyn Db, written: Type, note: &mut dyn FnMut(ClassId)) {
    for (position, part) in written.parts().into_iter().enumerate() {
        if let (Type::Class(class, _), Type::Extends(own)) = (written, part)
            && let (Some(&own), Some(&parameter)) = (own.first(), header(db, class).parameters.get(position))
        {
            of_cast(db, own, upper_bound(db, parameter).unwrap_or_default(), note);
        }
        of_wildcards(db, part, note);
    }
}

fn both_ways(db: &dyn Db, one: Type, other: Type, depth: u8, note: &mut dyn FnMut(ClassId)) {
    for one in concrete_bounds(db, one) {
        for other in concrete_bounds(db, other) {
            one_way(db, one, other, depth, note);
            one_way(db, other, one, depth, note);
        }
    }
}

fn one_way(db: &dyn Db, one: Type, other: Type, depth: u8, note: &mut dyn FnMut(ClassId)) {
    let shared = match (one, other) {
        (Type::Array(_), Type::Array(_)) => Some(one),
        (Type::Class(..), Type::Class(class, _)) => as_supertype(db, one, class),
        _ => None,
    };
    match (shared, one.class()) {
        (Some(shared), _) if depth > 0 => {
            for (one, other) in shared.parts().into_iter().zip(other.parts()).filter(|(one, other)| one != other) {
                both_ways(db, one, other, depth - 1, note);
            }
        }
        (None, Some(class)) if !class.is_library(db) && needs_subclass(db, class, other) => note(class),
        _ => {}
    }
}

/// For a class that is not known to be below `other`.
fn needs_subclass(db: &dyn Db, class: ClassId, other: Type) -> bool {
    let own = header(db, class);
    (!own.is_interface() || own.flags.contains(Flags::SEALED))
        && match other {
            Type::Missing(_) => own.is_complete,
            Type::Class(other, _) => header(db, other).is_interface() && header(db, other).supertype(class).is_none(),
            _ => false,
        }
}
