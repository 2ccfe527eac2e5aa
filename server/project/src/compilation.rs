//! What `compile_commands.json` and `compile_flags.txt` say. The programs that they name are never run.

use std::borrow::Cow;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use devirt_model::{Compilation, Language};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde::de::{Deserializer, SeqAccess, Visitor};

use crate::listing::{Listing, Presence, Standing, Touched};
use crate::text::{self, Stamp};
use crate::{Settings, paths};

const COMMANDS_FILE: &str = "compile_commands.json";
const FLAGS_FILE: &str = "compile_flags.txt";

/// A compiler looks here after the folders on its command line.
const SYSTEM_FOLDERS: &[&str] = &["/usr/local/include", "/usr/include"];

#[derive(Default)]
pub struct CompileCommands {
    pub compilation: Compilation,
    /// Where to look for third parties' headers.
    pub library_folders: Vec<String>,
    /// Those that were read.
    pub files: Vec<PathBuf>,
    pub messages: Vec<String>,
    /// The files that they compile, if none of them is there.
    absent_files: FxHashSet<String>,
}

impl CompileCommands {
    /// Only a file that the settings name is an error when it is broken: a build may be writing the others.
    pub fn read(listing: &Listing, settings: &Settings) -> Result<Self> {
        let mut collector = Collector::new(&listing.root.folder);
        let mut commands = Self::default();
        if let Some(named) = &settings.compile_commands {
            let inside = [COMMANDS_FILE, FLAGS_FILE].iter().map(|name| named.join(name)).find(|path| path.is_file());
            let path = inside.unwrap_or_else(|| named.clone());
            collector.read(&path).with_context(|| format!("cannot read the compile commands {}", path.display()))?;
            commands.files.push(paths::real(&path));
        } else if listing.has_sources_of(Language::Cpp) {
            for path in usual_files(listing) {
                if let Err(error) = collector.read(&listing.on_disk(path)) {
                    commands.messages.push(format!("{path} was not read to its end: {error:#}"));
                    collector.is_partial = true;
                }
                commands.files.push(paths::real(&listing.on_disk(path)));
            }
        }
        if !commands.files.is_empty() {
            let Collector { include_folders, definitions, mut compiled_files, is_partial, .. } = collector;
            // Commands that were written for another place of the project do not tell which files are compiled.
            let is_known = !is_partial && compiled_files.iter().any(|path| listing.has_file(path));
            if !is_known {
                commands.absent_files = std::mem::take(&mut compiled_files);
            }
            commands.compilation =
                Compilation { include_folders, definitions, compiled_files: is_known.then_some(compiled_files) };
            let outside = commands.compilation.include_folders.iter().filter(|folder| paths::is_outside(folder));
            let system = SYSTEM_FOLDERS.iter().filter(|_| cfg!(unix)).map(|folder| folder.to_string());
            commands.library_folders = outside.cloned().chain(system).collect();
        }
        Ok(commands)
    }

    /// False if they have lost the last of their files, or gained the first.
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

#[derive(Deserialize)]
struct Command {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

struct Collector<'a> {
    root: &'a Path,
    include_folders: Vec<String>,
    definitions: Vec<String>,
    compiled_files: FxHashSet<String>,
    seen_folders: FxHashMap<PathBuf, String>,
    seen_flags: FxHashSet<String>,
    is_partial: bool,
}

impl<'a> Collector<'a> {
    fn new(root: &'a Path) -> Self {
        let (include_folders, definitions, compiled_files, seen_folders, seen_flags) = Default::default();
        Self { root, include_folders, definitions, compiled_files, seen_folders, seen_flags, is_partial: false }
    }

    fn read(&mut self, path: &Path) -> Result<()> {
        if path.extension().is_some_and(|extension| extension == "txt") {
            let flags = Vec::from_iter(
                text::read(path)?
                    .split(['\n', '\r'])
                    .filter(|line| !line.is_empty())
                    .map(|line| line.trim().to_owned()),
            );
            self.add_flags(path.parent().unwrap_or(self.root), &flags, false);
            return Ok(());
        }
        Stamp::of(path)?;
        let folder = paths::real(path).parent().unwrap_or(self.root).to_owned();
        let decoded = encoding_rs_io::DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding_rs::UTF_8))
            .bom_override(true)
            .build(File::open(path)?);
        let mut json = serde_json::Deserializer::from_reader(BufReader::new(decoded));
        json.deserialize_seq(EachCommand(|command| self.add_command(&folder, command)))?;
        Ok(json.end()?)
    }

    fn add_command(&mut self, base: &Path, command: Command) {
        let directory = base.join(command.directory);
        let arguments = command.arguments.unwrap_or_else(|| split(&command.command.unwrap_or_default()));
        let file = directory.join(command.file);
        if let (Some(folder), Some(name)) = (file.parent(), file.file_name()) {
            let folder = self.spell_folder(folder.to_owned());
            self.compiled_files.insert(paths::join(&folder, &name.to_string_lossy()));
        }
        let program = arguments.first().map(|program| program.to_ascii_lowercase()).unwrap_or_default();
        let takes_slashes = matches!(program.trim_end_matches(".exe").rsplit(['/', '\\', '-']).next(), Some("cl"));
        let expanded = arguments.into_iter().skip(1).flat_map(|argument| match argument.strip_prefix('@') {
            Some(response_file) => split(&text::read(&directory.join(response_file)).unwrap_or_default()),
            None => vec![argument],
        });
        self.add_flags(&directory, &Vec::from_iter(expanded), takes_slashes);
    }

    fn add_flags(&mut self, directory: &Path, flags: &[String], takes_slashes: bool) {
        const FOLDER_FLAGS: &[&str] =
            &["I", "isystem", "iquote", "idirafter", "imsvc", "external:I", "-include-directory="];
        let mut flags = flags.iter();
        while let Some(flag) = flags.next() {
            let Some(flag) = flag.strip_prefix('-').or(flag.strip_prefix('/').filter(|_| takes_slashes)) else {
                continue;
            };
            let mut value_of = |name: &str| match flag.strip_prefix(name)?.trim_start() {
                "" => flags.next().map(String::as_str),
                joined => Some(joined),
            };
            if let Some(definition) = value_of("D") {
                let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
                let definition = format!("{name} {value}").trim_end().to_owned();
                if self.seen_flags.insert(format!("-D{definition}")) {
                    self.definitions.push(definition);
                }
            } else if let Some(folder) = FOLDER_FLAGS.iter().find_map(|name| value_of(name)) {
                let folder = self.spell_folder(directory.join(folder));
                if self.seen_flags.insert(format!("-I{folder}")) {
                    self.include_folders.push(folder);
                }
            }
        }
    }

    fn spell_folder(&mut self, folder: PathBuf) -> String {
        self.seen_folders
            .entry(folder)
            .or_insert_with_key(|folder| paths::spell(self.root, &paths::real(folder)))
            .clone()
    }
}

/// In a command for Windows a backslash separates folders, unless it is before a quote. The format makes only `"` and
/// `\` special, but tools also write a shell's `'`, so that is a quote wherever it can be one.
fn split(command: &str) -> Vec<String> {
    let is_for_windows = command.contains(":\\");
    let command = match is_for_windows {
        true => command.replace('\\', "\\\\").replace("\\\\\"", "\\\"").into(),
        false => Cow::from(command),
    };
    shlex::split(&command).unwrap_or_else(|| shlex::Shlex::new(&command.replace('\'', "\\'")).collect())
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
