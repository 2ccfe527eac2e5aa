//! Reads files of compile commands, and joins what they say.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::Result;
use devirt_model::{Compilation, CppStandard, spelling};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde::de::{Deserializer, SeqAccess, Visitor};

use super::flags::Flags;
use super::words::System;
use crate::RealPath;
use crate::listing::Listing;
use crate::paths;
use crate::text::{self, Stamp};

#[derive(Deserialize)]
struct Command {
    directory: String,
    file: String,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

pub struct Collector<'a> {
    listing: &'a Listing,
    pub compilation: Compilation,
    /// Each with the lowest level that it is compiled at.
    pub compiled_files: FxHashMap<String, Option<CppStandard>>,
    pub sysroots: Vec<String>,
    /// The level of `compile_flags.txt`, which holds for every file.
    pub common_standard: Option<CppStandard>,
    /// How commands that were written on Windows spell the root, where it is now read from another system.
    windows_root: Option<String>,
    seen_folders: FxHashMap<PathBuf, String>,
    seen_flags: FxHashSet<String>,
}

impl<'a> Collector<'a> {
    pub fn new(listing: &'a Listing) -> Self {
        Self {
            listing,
            compilation: Compilation::default(),
            compiled_files: FxHashMap::default(),
            sysroots: Vec::new(),
            common_standard: None,
            windows_root: None,
            seen_folders: FxHashMap::default(),
            seen_flags: FxHashSet::default(),
        }
    }

    pub fn read(&mut self, path: &Path) -> Result<()> {
        let root = &self.listing.root.folder;
        if path.extension().is_some_and(|extension| extension == "txt") {
            let text = text::read(path)?;
            let lines = text.split(['\n', '\r']).filter(|line| !line.is_empty());
            let flags = Flags::of_arguments(Vec::from_iter(lines.map(|line| line.trim().to_owned())).iter(), false);
            self.common_standard = flags.standard;
            self.add_flags(path.parent().unwrap_or(root), flags, System::Posix);
            return Ok(());
        }
        Stamp::of(path)?;
        let folder = RealPath::of(path).parent().unwrap_or(root).to_owned();
        let decoded = encoding_rs_io::DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding_rs::UTF_8))
            .bom_override(true)
            .build(File::open(path)?);
        let mut json = serde_json::Deserializer::from_reader(BufReader::new(decoded));
        json.deserialize_seq(EachCommand(|command| self.add_command(&folder, command)))?;
        Ok(json.end()?)
    }

    fn add_command(&mut self, base: &Path, command: Command) {
        let Command { directory, file, arguments, command } = command;
        let line = command.unwrap_or_default();
        let system = System::of(&directory, arguments.iter().flatten().next().unwrap_or(&line));
        self.find_windows_root(&system.with_slashes(&directory), &system.with_slashes(&file));
        let directory = self.locate(base, &directory, system);

        let mut words = Vec::new();
        // A source such as `/Data/a.cpp` is no option.
        for word in arguments.unwrap_or_else(|| system.split(&line)).into_iter().filter(|word| *word != file) {
            if let Some(response_file) = word.strip_prefix('@') {
                let text = text::read(&self.locate(&directory, response_file, system)).unwrap_or_default();
                words.extend(system.split(&text));
            } else {
                words.push(word);
            }
        }
        let flags = Flags::of_command(&words);
        let file = self.locate(&directory, &file, system);
        if let (Some(folder), Some(name)) = (file.parent(), file.file_name()) {
            let path = paths::join(&self.spell_folder(folder.to_owned()), &spelling::of(name));
            let lowest = self.compiled_files.entry(path).or_default();
            *lowest = lowest.iter().copied().chain(flags.standard).min();
        }
        self.add_flags(&directory, flags, system);
    }

    fn add_flags(&mut self, directory: &Path, flags: Flags, system: System) {
        for definition in flags.definitions {
            if self.seen_flags.insert(format!("-D{definition}")) {
                self.compilation.definitions.push(definition);
            }
        }
        for folder in flags.include_folders {
            let folder = self.spell_folder(self.locate(directory, &folder, system));
            if self.seen_flags.insert(format!("-I{folder}")) {
                self.compilation.include_folders.push(folder);
            }
        }
        let sysroot = flags.sysroot.map(|folder| self.spell_folder(self.locate(directory, &folder, system)));
        self.sysroots.extend(sysroot.filter(|folder| self.seen_flags.insert(format!("--sysroot={folder}"))));

        let compilation = &mut self.compilation;
        compilation.compiler = compilation.compiler.or(flags.compiler);
        compilation.lacks_rtti |= flags.lacks_rtti;
        compilation.has_lto |= flags.has_lto;
        compilation.is_freestanding |= flags.is_freestanding;
    }

    /// The root is what comes before the longest end of a compiled file's path that the project has.
    fn find_windows_root(&mut self, directory: &str, file: &str) {
        let path = paths::join(directory, file);
        if !cfg!(windows) && self.windows_root.is_none() && paths::has_drive(&path) {
            let inside = paths::suffixes(&path).find(|suffix| self.listing.has_file(suffix));
            self.windows_root = inside.map(|suffix| path[..path.len() - suffix.len()].to_owned());
        }
    }

    fn locate(&self, directory: &Path, written: &str, system: System) -> PathBuf {
        let path = system.with_slashes(written);
        if cfg!(windows) || !paths::has_drive(&path) {
            return directory.join(path);
        }
        let path = format!("{path}/");
        let is_above = |root: &&String| path.get(..root.len()).is_some_and(|start| start.eq_ignore_ascii_case(root));
        match self.windows_root.as_ref().filter(is_above) {
            Some(root) => self.listing.root.folder.join(path[root.len()..].trim_start_matches('/')),
            None => Path::new("/").join(path),
        }
    }

    fn spell_folder(&mut self, folder: PathBuf) -> String {
        let root = &self.listing.root.folder;
        self.seen_folders.entry(folder).or_insert_with_key(|folder| root.spell(&RealPath::of(folder))).clone()
    }
}

/// Visits the commands one by one, as the file can have hundreds of megabytes.
struct EachCommand<F>(F);

impl<'de, F: FnMut(Command)> Visitor<'de> for EachCommand<F> {
    type Value = ();

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a list of compile commands")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut commands: A) -> Result<(), A::Error> {
        while let Some(command) = commands.next_element()? {
            self.0(command);
        }
        Ok(())
    }
}
