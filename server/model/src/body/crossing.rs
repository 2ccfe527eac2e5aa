//! Crossings: where a type, an object or a member's name passes between the project and code that was not typed.
//!
//! Unseen code can affect a class only if the class crosses to it. A front end reports each crossing where it is
//! written, and the analysis finds the classes that can arrive there.

use smallvec::SmallVec;

use crate::{Cause, ClassId, Effects, Name, Span, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Crossing {
    pub what: Crossed,
    pub powers: Powers,
    pub cause: Cause,
    /// Relative to its body, if it is in one.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crossed {
    /// Just this class. With `EXTEND` it is also how an object comes in, which may be of a subclass that is not seen.
    Type(ClassId),
    /// An object that goes out, with all that it holds or stands for. Outside a body it is `Exact` or `Within`.
    Object(Value),
    /// An object or a class whose member of this `name` is used. If a literal spells it, no other member is.
    Searched { object: Value, name: Value },
    /// An object that comes in as no class in particular. It may be of a subclass of whatever it is later taken as.
    Incoming(Value),
    /// The name of a member, or of the property that it is an accessor of, with the class that has it if that is known.
    Member(Name, Option<ClassId>),
}

/// What unseen code may do with what crosses to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Powers {
    pub direct: Effects,
    /// To the classes that a crossed class's methods take and return, and so on.
    pub onward: Effects,
    /// To every class, if the trail of an object is lost where no class of the project bounds it.
    pub untraced: Effects,
}

impl Powers {
    /// They do not spread.
    pub const fn only(effects: Effects) -> Self {
        Self { direct: effects, onward: Effects::empty(), untraced: effects }
    }
}

/// An object through which others can cross: an array, a collection, what is taken from one, or Java's `Class`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Carrier {
    pub kind: CarrierKind,
    /// The object itself, which is no carrier.
    pub own: Value,
    /// What it holds, stands for or was taken from. What is put into it is also put into the first of them.
    pub parts: SmallVec<[Value; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CarrierKind {
    /// It holds its parts, or was taken from them.
    Container,
    /// It stands for the classes of its parts.
    Class,
    /// A string literal, which has no parts.
    Text,
}

/// An object is put into an array or a library's container.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Insertion {
    pub container: Value,
    pub content: Value,
}

/// The property that a method is an accessor of: `title` for `getTitle`, `setTitle` and `titleProperty`.
pub fn property_of(method: &str) -> Option<Name> {
    let after_prefix = ["get", "set", "is"].into_iter().find_map(|prefix| method.strip_prefix(prefix));
    match after_prefix.and_then(|rest| rest.split_at_checked(1)) {
        Some((first, rest)) if first.starts_with(char::is_uppercase) => {
            // JavaBeans keeps the capitals of `getURL`.
            let first = if rest.starts_with(char::is_uppercase) { first.to_owned() } else { first.to_lowercase() };
            Some(Name::new(&(first + rest)))
        }
        _ => method.strip_suffix("Property").filter(|name| !name.is_empty()).map(Name::new),
    }
}
