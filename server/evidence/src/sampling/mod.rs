//! What all profiles of time have in common: stacks, summed by the calls at their tops.
//!
//! Only the running function and its caller matter, so memory grows with the program and not with the run.

pub mod collapsed;
pub mod perf_script;

use devirt_model::{File, Name};
use rustc_hash::FxHashMap;

use crate::sources::Sources;
use crate::{Function, MAX_CALLS};

/// A function's first instructions, where the time of a mispredicted call is charged.
pub const ENTRY_BYTES: u64 = 16;
/// Inlining hardly goes deeper, and only the callers just below it count.
pub const MAX_FRAMES: usize = 24;

/// Where one profile says that the time went.
#[derive(Debug, Default)]
pub struct Timing {
    /// In samples, or for callgrind in instructions. So are all other weights.
    pub total: u64,
    /// Into each function that has the name of a virtual method.
    pub edges: FxHashMap<Edge, Weight>,
    /// What a line of the project took itself.
    pub lines: FxHashMap<(File, u32), u64>,
    /// Without this, a callee that seems to have been called may have been inlined.
    pub tells_inlining: bool,
    /// The files that were saved after the profile was.
    pub newer_files: Vec<File>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    pub callee: Function,
    pub is_inlined: bool,
    /// The frame below the callee. Profilers skip that of the real caller when the callee has set up none of its own.
    pub caller: Option<Frame>,
    /// The frame below that.
    pub outer: Option<Frame>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Weight {
    /// In the callee's own code, with all that is inlined into it.
    pub own: u64,
    /// The part of that which went into getting there.
    pub entry: u64,
    /// The compiled callee is too large for a compiler to inline.
    pub is_bulky: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    /// Its class is empty for a free function, and its name too where the profile has no symbol.
    pub function: Function,
    /// Only in the project.
    pub place: Option<SourcePosition>,
    /// Into the frame below it.
    pub is_inlined: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SourcePosition {
    pub file: File,
    pub line: u32,
    pub column: Option<u32>,
}

impl Frame {
    pub fn nameless() -> Self {
        Self { function: Function { class: Name::default(), name: Name::default() }, place: None, is_inlined: false }
    }
}

impl Weight {
    pub fn add(&mut self, other: Self) {
        self.own = self.own.saturating_add(other.own).min(MAX_CALLS);
        self.entry = self.entry.saturating_add(other.entry).min(MAX_CALLS);
        self.is_bulky |= other.is_bulky;
    }
}

/// A [`Timing`] in the making.
#[derive(Default)]
pub struct Stacks {
    timing: Timing,
    has_symbols: bool,
    has_callers: bool,
    has_lines: bool,
}

impl Stacks {
    /// The running function comes first.
    pub fn add(&mut self, frames: &[Frame], weight: Weight, sources: &Sources) {
        self.timing.total = self.timing.total.saturating_add(weight.own);
        self.has_symbols |= frames.iter().any(|frame| sources.may_have(&frame.function));
        self.has_lines |= frames.iter().any(|frame| frame.place.is_some());
        let running = frames.iter().position(|frame| !frame.is_inlined).map_or(frames.len(), |last| last + 1);
        self.has_callers |= frames.len() > running;
        if let Some(place) = frames[..running].iter().find_map(|frame| frame.place) {
            let time = self.timing.lines.entry((place.file, place.line)).or_default();
            *time = time.saturating_add(weight.own);
        }
        for (index, frame) in frames[..running].iter().enumerate() {
            self.timing.tells_inlining |= frame.is_inlined;
            if !frame.function.class.is_empty() && sources.may_be_virtual(&frame.function.name) {
                let [caller, outer] = [1, 2].map(|below| frames.get(index + below).copied());
                let edge = Edge { callee: frame.function, is_inlined: frame.is_inlined, caller, outer };
                self.timing.edges.entry(edge).or_default().add(weight);
            }
        }
    }

    pub fn note_that_inlining_shows(&mut self) {
        self.timing.tells_inlining = true;
    }

    /// `recipe` tells how to record a profile that lacks nothing.
    pub fn finish(self, recipe: &str) -> crate::Reading {
        let warning = self.worst_lack().map(|lack| format!("{lack}; {recipe}"));
        let timing = self.has_symbols.then_some(self.timing);
        crate::Reading { timing, warnings: Vec::from_iter(warning), ..crate::Reading::default() }
    }

    fn worst_lack(&self) -> Option<&'static str> {
        if self.timing.total == 0 {
            Some("has no samples")
        } else if !self.has_symbols {
            Some("has no symbol of this project")
        } else if !self.has_callers {
            Some("has no stacks, so each function's time is shared out among its callers by a guess")
        } else if !self.has_lines {
            Some("has no lines of this project, so calls are told apart only by the function they are in")
        } else {
            None
        }
    }
}
