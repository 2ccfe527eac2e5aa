//! Changes to the source: what the analysis asks for, and the edits in which a front end spells it.

mod indentation;

use rustc_hash::FxHashSet;

pub use self::indentation::Indentation;
use crate::{BodyId, CallId, ClassId, Location, MethodId, VariableId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rewrite {
    /// In C++ this also drops `virtual` where the compiler would warn of it.
    MarkClassFinal(ClassId),
    MarkMethodFinal(MethodId),
    DropVirtual(MethodId),
    /// Deletes a whole override family, with its out-of-line bodies and the comments attached.
    DeleteMethods(Vec<MethodId>),
    /// Declares a field or a local as the one class that it holds.
    Narrow(Holder, ClassId),
    /// Tests the receiver for each class in turn and calls its body directly, with the virtual call as the fallback.
    Guard(CallId, Vec<(ClassId, MethodId)>),
    /// The same tests, made once before the loop around the call, with a copy of the loop for each class.
    Hoist(CallId, Vec<(ClassId, MethodId)>),
}

/// The methods that one round of fixes has taken to delete so far.
#[derive(Default)]
pub struct Deleted {
    pub methods: FxHashSet<MethodId>,
    /// Their definitions.
    pub bodies: FxHashSet<BodyId>,
}

/// Why a rewrite cannot be written. Names from the source stand between backticks.
pub type Refusal = std::borrow::Cow<'static, str>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    Variable(VariableId),
    /// Into [`crate::Body::locals`].
    Local(BodyId, u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edit {
    pub location: Location,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Safety {
    /// It keeps the program's behaviour, compiles, and adds no warning.
    Safe,
    /// It compiles, but deserves a look.
    Unsafe,
}

/// Edits that do not overlap, to be applied together or not at all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Patch {
    pub edits: Vec<Edit>,
    pub safety: Safety,
}

/// The name of the variable in which a guard holds its receiver.
pub fn receiver_name(is_free: impl Fn(&str) -> bool) -> String {
    let numbered = (2_u32..).map(|number| format!("receiver{number}"));
    std::iter::once("receiver".to_owned()).chain(numbered).find(|name| is_free(name)).unwrap_or_default()
}
