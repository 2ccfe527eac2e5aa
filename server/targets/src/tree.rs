//! The project's files as a build script sees them, with a record of all that was asked.

use std::cell::{Cell, OnceCell, RefCell};
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use globset::{GlobBuilder, GlobSet};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::value::{EXTERNAL, UNKNOWN};
use crate::{System, may_hold_options, paths};

/// For each tool, in steps of about one command of a script. A build that needs more is not understood.
const LEAST_BUDGET: usize = 400_000;
const BUDGET_PER_FILE: usize = 500;
const GREATEST_BUDGET: usize = 2_000_000;

/// Paths are relative to the root, with `/`.
pub trait Disk: Sync {
    fn root(&self) -> &Path;

    /// `None` for a file that cannot be read or is too large.
    fn read(&self, path: &str) -> Option<Arc<str>>;

    fn modified(&self, path: &str) -> Option<SystemTime>;

    /// Whether it is in a folder that a build tool writes.
    fn is_output(&self, path: &str) -> bool;
}

/// What a graph was worked out from.
#[derive(Debug, Default)]
pub struct Inputs {
    read: FxHashSet<String>,
    /// Files and folders that were looked for.
    sought: FxHashSet<String>,
    names: FxHashSet<String>,
    globs: FxHashMap<String, Option<GlobSet>>,
}

impl Inputs {
    pub fn depend_on_text_of(&self, path: &str) -> bool {
        self.read.contains(path)
    }

    pub fn depend_on_presence_of(&self, path: &str) -> bool {
        let is_sought =
            |path: &str| self.sought.contains(path) || self.globs.values().flatten().any(|glob| glob.is_match(path));
        may_hold_options(path)
            || self.names.contains(paths::file_name(path))
            || is_sought(path)
            || paths::ancestors(path).any(is_sought)
    }
}

pub struct Tree<'a> {
    files: &'a [&'a str],
    pub disk: &'a dyn Disk,
    starts: Vec<(System, &'a str)>,
    by_name: OnceCell<FxHashMap<&'a str, Vec<&'a str>>>,
    inputs: RefCell<Inputs>,
    spent: Cell<usize>,
}

impl<'a> Tree<'a> {
    pub fn new(files: &'a [&'a str], disk: &'a dyn Disk) -> Self {
        let starts = files.iter().filter_map(|path| Some((System::of(path)?, *path)));
        let mut starts = Vec::from_iter(starts.filter(|(_, path)| !disk.is_output(path)));
        starts.sort_by_key(|(_, path)| path.matches('/').count());
        Self { files, disk, starts, by_name: OnceCell::new(), inputs: RefCell::default(), spent: Cell::new(0) }
    }

    /// The outermost first.
    pub fn starts_of(&self, system: System) -> Vec<&'a str> {
        self.starts.iter().filter(|start| start.0 == system).map(|start| start.1).collect()
    }

    /// False once the budget is used up.
    pub fn spend(&self, steps: usize) -> bool {
        self.spent.set(self.spent.get().saturating_add(steps));
        self.spent.get() <= GREATEST_BUDGET.min(LEAST_BUDGET + BUDGET_PER_FILE * self.files.len())
    }

    pub fn renew_budget(&self) {
        self.spent.set(0);
    }

    pub fn is_exhausted(&self) -> bool {
        !self.spend(0)
    }

    pub fn read(&self, path: &str) -> Option<Arc<str>> {
        if !self.has_file(path) {
            return None;
        }
        self.note_read(path);
        let text = self.disk.read(path)?;
        self.spend(text.len() / 256);
        Some(text)
    }

    pub fn note_read(&self, path: &str) {
        self.inputs.borrow_mut().read.insert(path.to_owned());
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.note_sought(path);
        self.files.binary_search(&path).is_ok()
    }

    pub fn has_folder(&self, path: &str) -> bool {
        path.is_empty() || !self.below(path).is_empty()
    }

    pub fn below(&self, folder: &str) -> &'a [&'a str] {
        self.note_sought(folder);
        self.starting_with(&if folder.is_empty() { String::new() } else { format!("{folder}/") })
    }

    /// Only for names that [`may_hold_options`] knows, as the question is not recorded.
    pub fn build_files(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<&'a str> {
        self.files.iter().copied().filter(|path| is_wanted(path)).collect()
    }

    /// The files of a name, in any folder.
    pub fn named(&self, name: &str) -> Vec<&'a str> {
        self.inputs.borrow_mut().names.insert(name.to_owned());
        self.by_name().get(name).cloned().unwrap_or_default()
    }

    pub fn read_files(&self) -> Vec<String> {
        self.inputs.borrow().read.iter().cloned().collect()
    }

    /// The files that a glob matches. It may hold unknown parts.
    pub fn matching(&self, pattern: &str) -> Vec<&'a str> {
        let mut found = self.entries_matching(pattern);
        found.retain(|path| self.files.binary_search(path).is_ok());
        found
    }

    /// The same, and the folders.
    pub fn entries_matching(&self, pattern: &str) -> Vec<&'a str> {
        let Some(wildcard) = pattern.find(is_wildcard) else {
            if pattern.is_empty() {
                return vec![""];
            }
            let file = self.files.binary_search(&pattern).ok().map(|index| self.files[index]);
            let below = self.below(pattern).first().map(|path| &path[..pattern.len()]);
            return file.into_iter().chain(below).collect();
        };
        let name = paths::file_name(pattern);
        let candidates = if name.contains('.') && !name.contains(is_wildcard) {
            self.by_name().get(name).map_or(&[][..], Vec::as_slice)
        } else {
            self.starting_with(&pattern[..wildcard])
        };
        if !self.spend(20 + candidates.len() / 4) {
            return Vec::new();
        }
        let mut inputs = self.inputs.borrow_mut();
        let glob = inputs.globs.entry(pattern.to_owned()).or_insert_with(|| compile(pattern));
        let mut seen = FxHashSet::default();
        let mut found = Vec::new();
        for &path in candidates {
            let folders = paths::ancestors(path).take_while(|folder| folder.len() > wildcard && seen.insert(*folder));
            found.extend(folders.chain([path]).filter(|each| glob.as_ref().is_some_and(|glob| glob.is_match(each))));
        }
        found
    }

    pub fn take_inputs(&self) -> Inputs {
        self.inputs.take()
    }

    fn note_sought(&self, path: &str) {
        let sought = &mut self.inputs.borrow_mut().sought;
        if !sought.contains(path) {
            sought.insert(path.to_owned());
        }
    }

    fn starting_with(&self, prefix: &str) -> &'a [&'a str] {
        let rest = &self.files[self.files.partition_point(|path| *path < prefix)..];
        &rest[..rest.partition_point(|path| path.starts_with(prefix))]
    }

    fn by_name(&self) -> &FxHashMap<&'a str, Vec<&'a str>> {
        self.by_name.get_or_init(|| {
            let mut by_name: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
            for path in self.files {
                by_name.entry(paths::file_name(path)).or_default().push(path);
            }
            by_name
        })
    }
}

pub fn is_wildcard(character: char) -> bool {
    matches!(character, '*' | '?' | '[' | UNKNOWN | EXTERNAL)
}

/// An unknown part may hold any number of folders, none included. Brackets may be a class or a part of a name.
pub fn compile(pattern: &str) -> Option<GlobSet> {
    const MAX_BYTES: usize = 1024;
    let segments = pattern.split('/').map(|segment| {
        if segment.strip_prefix(UNKNOWN) == Some("") {
            "**".to_owned()
        } else {
            segment.replace([UNKNOWN, EXTERNAL], "*").replace(['{', '}'], "?")
        }
    });
    let glob = Vec::from_iter(segments).join("/");
    if glob.len() > MAX_BYTES {
        return None;
    }
    let with_plain_brackets = glob.contains('[').then(|| glob.replace('[', "[[]"));
    let build = |glob: String| GlobBuilder::new(&glob).literal_separator(!pattern.contains(UNKNOWN)).build().ok();
    GlobSet::new(with_plain_brackets.into_iter().chain([glob]).filter_map(build)).ok()
}
