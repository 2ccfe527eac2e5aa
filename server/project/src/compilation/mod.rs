//! What `compile_commands.json` and `compile_flags.txt` say. The programs that they name are never run.

mod collector;
mod flags;
mod words;

use std::path::PathBuf;

use anyhow::{Context, Result};
use devirt_model::{Compilation, CppStandard, Language};
use rustc_hash::{FxHashMap, FxHashSet};

use self::collector::Collector;
use crate::RealPath;
use crate::listing::{Listing, Presence, Standing, Touched};
use crate::{Settings, paths};

const COMMANDS_FILE: &str = "compile_commands.json";
const FLAGS_FILE: &str = "compile_flags.txt";

/// A compiler looks here, below its sysroot, after the folders on its command line.
const SYSTEM_FOLDERS: &[&str] = &["/usr/local/include", "/usr/include", "/include"];

#[derive(Default)]
pub struct CompileCommands {
    pub compilation: Compilation,
    /// Where to look for third parties' headers.
    pub library_folders: Vec<String>,
    /// Those that were read.
    pub files: Vec<PathBuf>,
    pub messages: Vec<String>,
    standards: FxHashMap<String, CppStandard>,
    common_standard: Option<CppStandard>,
    /// The files that they compile, if none of them is there.
    absent_files: FxHashSet<String>,
}

impl CompileCommands {
    /// A broken file is an error only if the settings name it. Any other may be one that a build is still writing.
    pub fn read(listing: &Listing, settings: &Settings) -> Result<Self> {
        let mut collector = Collector::new(listing);
        let mut commands = Self::default();
        if let Some(named) = &settings.compile_commands {
            let inside = [COMMANDS_FILE, FLAGS_FILE].iter().map(|name| named.join(name)).find(|path| path.is_file());
            let path = inside.unwrap_or_else(|| named.clone());
            collector.read(&path).with_context(|| format!("cannot read the compile commands {}", path.display()))?;
            commands.files.push(RealPath::of(&path).into());
        } else if listing.has_sources_of(Language::Cpp) {
            for path in usual_files(listing) {
                if let Err(error) = collector.read(&listing.on_disk(path)) {
                    commands.messages.push(format!("{path} was not read to its end: {error:#}"));
                }
                commands.files.push(RealPath::of(&listing.on_disk(path)).into());
            }
        }
        if !commands.files.is_empty() {
            commands.take(collector, listing);
        }
        Ok(commands)
    }

    fn take(&mut self, collector: Collector, listing: &Listing) {
        let Collector { compilation, compiled_files, mut sysroots, common_standard, .. } = collector;
        (self.compilation, self.common_standard) = (compilation, common_standard);
        self.standards = compiled_files.iter().filter_map(|(path, level)| Some((path.clone(), (*level)?))).collect();

        // Commands that were written for another place of the project do not tell which files are compiled.
        let compiled_files = FxHashSet::from_iter(compiled_files.into_keys());
        if self.messages.is_empty() && compiled_files.iter().any(|path| listing.has_file(path)) {
            self.compilation.compiled_files = Some(compiled_files);
        } else {
            self.absent_files = compiled_files;
        }

        if sysroots.is_empty() && cfg!(unix) {
            sysroots.push(String::new());
        }
        let system =
            sysroots.iter().flat_map(|root| SYSTEM_FOLDERS.iter().map(move |folder| format!("{root}{folder}")));
        let folders = self.compilation.include_folders.iter().cloned().chain(system);
        self.library_folders = folders.filter(|folder| paths::is_outside(folder)).collect();
    }

    /// The lowest level that a file is compiled at, if one is stated.
    pub fn standard_of(&self, path: &str) -> Option<CppStandard> {
        self.standards.get(path).copied().or(self.common_standard)
    }

    /// False once the last of the files that they compile has gone from the project, or the first has come.
    pub fn hold_after(&self, touched: &Touched, listing: &Listing) -> bool {
        match &self.compilation.compiled_files {
            Some(compiled) => compiled.iter().any(|path| listing.has_file(path)),
            None => !touched.iter().any(|(path, now)| *now == Presence::Added && self.absent_files.contains(&**path)),
        }
    }
}

/// The one at the root, else those of all the build folders.
fn usual_files(listing: &Listing) -> Vec<&str> {
    if let Some(name) = [COMMANDS_FILE, FLAGS_FILE].into_iter().find(|name| listing.on_disk(name).is_file()) {
        return vec![name];
    }
    let is_of_build = |path: &&str| match listing.standing(path) {
        Standing::Built | Standing::Ignored => path.matches('/').count() <= 4,
        Standing::Own => path.matches('/').count() == 1,
        Standing::Borrowed => false,
    };
    listing.ending_with(COMMANDS_FILE).map(|path| &**path).filter(is_of_build).collect()
}
