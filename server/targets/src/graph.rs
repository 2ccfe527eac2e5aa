//! What a project's build files say is built from what, and what they hand to others.

use std::fmt;
use std::sync::Arc;

use crate::{Inputs, System};

#[derive(Debug, Default)]
pub struct Graph {
    pub builds: Vec<Build>,
    pub targets: Vec<Target>,
    pub offers: Vec<Offer>,
    /// Some build file may turn run-time type information off.
    pub lacks_rtti: bool,
    /// Maven's files that could not be read or parsed.
    pub malformed_poms: Vec<String>,
    pub inputs: Inputs,
}

/// A project of a build tool's. Some are nested in others.
#[derive(Clone, Debug)]
pub struct Build {
    pub system: System,
    pub folder: String,
    /// Empty if it states none.
    pub name: String,
}

#[derive(Clone, Debug)]
pub struct Target {
    pub name: String,
    pub kind: Kind,
    pub system: System,
    pub place: BuildLocation,
    /// The folder that it is declared for.
    pub folder: String,
    /// The folder of the outermost build that it is part of.
    pub root: String,
    /// Files, and for Java the folders of files.
    pub sources: Vec<String>,
    pub has_unknown_sources: bool,
    /// The targets that it links or depends on, by their index.
    pub links: Vec<usize>,
    /// What it links that is no target here.
    pub outside_links: Vec<String>,
    /// Where those who link it find its headers.
    pub public_folders: Vec<String>,
    /// Each as it follows `-std=c++`.
    pub standards: Vec<String>,
    /// It is installed, or packaged to be run.
    pub is_installed: bool,
    pub audience: Audience,
    /// A name such as `geo::geo`, by which those who embed the project may link it.
    pub alias: Option<String>,
    /// The build says that it is one.
    pub is_test: bool,
    /// A test runs it, as may happen to any program.
    pub is_run_by_test: bool,
    /// A program that lets loaded modules link to it.
    pub exports_symbols: bool,
    /// Only what is marked is exported from it.
    pub hides_symbols: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Program,
    StaticLibrary,
    SharedLibrary,
    /// Static or shared, as it is configured; or a jar.
    Library,
    HeaderLibrary,
    /// Loaded at run time.
    Module,
}

/// Whether the build hands a target to other builds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Audience {
    /// It says that it does not.
    Private,
    Unstated,
    /// Something that was not understood may.
    PossiblyPublic,
    /// Exported or published.
    Public,
}

/// Headers that a build installs, or may.
#[derive(Clone, Debug)]
pub struct Offer {
    /// Files, and folders with all below them.
    pub paths: Vec<String>,
    pub place: BuildLocation,
    pub system: System,
    /// The folder of the outermost build that makes it.
    pub root: String,
    /// What was not understood there, if it is not certain. It completes "because ...".
    pub doubt: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BuildLocation {
    pub file: Arc<str>,
    /// From 1, or 0 for the file as a whole.
    pub line: u32,
}

impl fmt::Display for BuildLocation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => formatter.write_str(&self.file),
            line => write!(formatter, "{}:{line}", self.file),
        }
    }
}

impl Kind {
    pub fn is_library(self) -> bool {
        !matches!(self, Self::Program | Self::Module)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Program => "program",
            Self::StaticLibrary => "static library",
            Self::SharedLibrary => "shared library",
            Self::Library => "library",
            Self::HeaderLibrary => "header library",
            Self::Module => "loaded module",
        }
    }
}

impl Graph {
    /// For each target, whether it is among `starts` or is linked by one, directly or not.
    pub fn linked_from(&self, starts: impl IntoIterator<Item = usize>) -> Vec<bool> {
        reachable(self.targets.len(), starts, |index| self.targets[index].links.iter().copied())
    }
}

/// For each of `count` nodes, whether it is among `starts` or follows one, directly or not.
pub fn reachable<I: IntoIterator<Item = usize>>(
    count: usize,
    starts: impl IntoIterator<Item = usize>,
    successors: impl Fn(usize) -> I,
) -> Vec<bool> {
    let mut is_reached = vec![false; count];
    let mut pending = Vec::from_iter(starts);
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut is_reached[index], true) {
            pending.extend(successors(index));
        }
    }
    is_reached
}
