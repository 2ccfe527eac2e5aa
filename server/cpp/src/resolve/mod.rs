//! What names and written types mean.
//!
//! Nothing in here depends on a file's content, and no query is cyclic: each belongs to a [`Stratum`] and asks only
//! for the memos of lower ones. What lies in its own stratum it works out afresh, within a limit on depth and work.

mod context;
mod conversions;
mod demands;
mod directives;
mod display;
mod functions;
mod hierarchy;
mod instance;
mod lookup;
mod memory;
mod namespaces;
mod overload_sets;
mod overloads;
mod specializations;
mod templates;
mod types;
mod unify;

use std::cell::{Cell, RefCell};

use devirt_model::{Db, File};

pub use self::context::{Context, Enclosing, LocalMeaning, LocalName};
pub use self::conversions::{Argument, is_converting};
pub use self::demands::{Demands, Passage, Unresolved, Way};
pub use self::functions::{Signature, declaration_of, function_definitions, method_definitions};
pub use self::instance::Instance;
pub use self::lookup::{Found, Functions, Want};
use self::memory::Memory;
pub use self::overloads::{Arguments, Candidate};
pub use self::types::as_parameter;
pub use self::unify::Likeness;

const MAX_DEPTH: u32 = 96;
/// How many steps one outermost question may take.
const MAX_STEPS: u32 = 4096;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stratum {
    Directives,
    Bases,
    Signatures,
    /// Above all the queries of this module.
    Top,
}

pub struct Resolver<'db> {
    pub db: &'db dyn Db,
    stratum: Stratum,
    depth: Cell<u32>,
    steps: Cell<u32>,
    /// The greatest depth since a question that will be remembered was asked.
    deepest: Cell<u32>,
    memory: Memory,
    /// The using-declarations that are being followed, and how often one has led back to itself.
    open_usings: RefCell<Vec<(Enclosing, File, u32)>>,
    circles: Cell<u32>,
}

impl<'db> Resolver<'db> {
    pub fn new(db: &'db dyn Db) -> Self {
        Self::in_stratum(db, Stratum::Top)
    }

    fn in_stratum(db: &'db dyn Db, stratum: Stratum) -> Self {
        let (depth, steps, deepest, memory, open_usings, circles) = Default::default();
        Self { db, stratum, depth, steps, deepest, memory, open_usings, circles }
    }

    /// Every recursion passes through here. Past a limit the answer is the default, which claims nothing.
    fn nested<T: Default>(&self, work: impl FnOnce() -> T) -> T {
        let depth = self.depth.get();
        let steps = if depth == 0 { 0 } else { self.steps.get() };
        if depth >= MAX_DEPTH || steps >= MAX_STEPS {
            return T::default();
        }
        self.steps.set(steps + 1);
        self.depth.set(depth + 1);
        self.deepest.set(self.deepest.get().max(depth + 1));
        let result = work();
        self.depth.set(depth);
        result
    }
}
