//! What the readers give.

use std::sync::Arc;
use std::time::SystemTime;

use devirt_model::{File, Name};
use rustc_hash::FxHashMap;

use crate::{Function, Signature, Timing};

#[derive(Debug, Default)]
pub struct Facts {
    pub by_file: FxHashMap<File, FileFacts>,
    /// One for each profile that measures cost.
    pub timings: Vec<Timing>,
    pub symbols: Symbols,
}

#[derive(Debug)]
pub struct FileFacts {
    /// In the order of their lines.
    pub facts: Vec<Fact>,
    /// The file as it was on disk when the evidence was read.
    pub saved_text: Arc<str>,
    pub(crate) modified: Option<SystemTime>,
}

/// What is known of one call in the compiled code. Inlining can make several of one call in the source.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fact {
    /// Counted from 1.
    pub line: u32,
    pub position: Position,
    /// The simple name of the compiled function around the call. Empty if it is not known.
    pub caller: Name,
    pub content: Content,
    /// The source was saved after the evidence was.
    pub predates_source: bool,
}

/// Where on its line a call is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Position {
    Unknown,
    /// In bytes, counted from 1: at the name for Clang, at the opening parenthesis for GCC.
    Column(u32),
    /// Among the line's calls of the same name, in the order in which they are made.
    Nth {
        index: u32,
        count: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Content {
    Profile(Profile),
    Remark(Remark),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Profile {
    /// More than the sum over the targets where the profiler names only some.
    pub calls: u64,
    /// Never empty.
    pub targets: Vec<(Function, u64)>,
    pub naming: Naming,
    /// What the JIT did. `None` for a profile of C++.
    pub inlining: Option<Inlining>,
}

/// What the class of a profile's target is, from the weakest evidence to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Naming {
    /// That of the body which the JIT bound for one caller, while the count is over all callers.
    BodyForOneCaller,
    /// That of the body which ran.
    Body,
    /// That of the receiver, which may inherit its body.
    Receiver,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Inlining {
    /// With the JIT's reason.
    Refused(Name),
    Done,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Remark {
    pub action: Action,
    /// Clang's ThinLTO leaves some out.
    pub target: Option<Function>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Action {
    MadeDirect,
    /// Put behind a test, with the virtual call as the fallback.
    Guarded,
    /// Replaced by the constant that each target returns.
    Folded,
    Inlined,
    /// Only shows that the file was compiled with remarks.
    Other,
}

/// The functions of the binaries that can be virtual methods.
#[derive(Debug, Default)]
pub struct Symbols {
    /// By the simple names of the class and the method, then by symbol.
    pub(crate) by_name: FxHashMap<(Name, Name), FxHashMap<Box<str>, Symbol>>,
    pub uses_pure_virtual: bool,
}

#[derive(Clone, Debug)]
pub struct Symbol {
    pub function: Function,
    pub signature: Signature,
    pub bytes: u64,
}

impl Symbols {
    /// With their thunks, cold parts and the instances of templates.
    pub fn named(&self, class: Name, method: Name) -> impl Iterator<Item = &Symbol> {
        self.by_name.get(&(class, method)).into_iter().flat_map(FxHashMap::values)
    }
}

impl Fact {
    pub(crate) fn new(line: u32, position: Position, caller: Name, content: Content) -> Self {
        Self { line, position, caller, content, predates_source: false }
    }

    /// The most frequent first.
    pub fn targets(&self) -> impl Iterator<Item = &Function> {
        let (of_profile, of_remark) = match &self.content {
            Content::Profile(profile) => (&profile.targets[..], None),
            Content::Remark(remark) => (&[][..], remark.target.as_ref()),
        };
        of_profile.iter().map(|(function, _)| function).chain(of_remark)
    }
}
