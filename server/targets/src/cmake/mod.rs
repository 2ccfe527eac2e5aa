//! Evaluates CMake's scripts: folders, includes and the state that commands share.

mod condition;
mod control;
mod expansion;
mod files;
mod installing;
mod lists;
mod modules;
mod properties;
mod regex;
mod strings;
pub mod syntax;
mod targets;
mod variables;

use std::rc::Rc;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::control::Definition;
use self::installing::Staging;
use self::regex::Regexes;
use self::syntax::Script;
use crate::builder::Builder;
use crate::scopes::{Evaluator, Flow, Scopes};
use crate::site::{BUILD_ROOT, Site, source_path};
use crate::value::{self, EXTERNAL_TEXT, UNKNOWN_TEXT};
use crate::{BuildLocation, System, paths};

const LISTS_FILE: &str = "CMakeLists.txt";

/// Of blocks, calls, includes and folders together.
const MAX_DEPTH: usize = 120;

/// The scope of the cache and of properties.
const GLOBAL: usize = 0;

type Scripts = FxHashMap<String, Arc<Script>>;

pub fn read(builder: &mut Builder) {
    let (lists, disk) = (builder.tree.starts_of(System::CMake), builder.tree.disk);
    let parse = |path: &&str| Some((path.to_string(), Arc::new(syntax::parse(&disk.read(path)?))));
    let mut shared = Shared { scripts: lists.par_iter().filter_map(parse).collect(), ..Shared::default() };
    for path in &lists {
        builder.tree.note_read(path);
        if !shared.entered.contains(paths::parent(path)) {
            CMake::new(builder, &mut shared, path).run_build(&lists);
        }
    }
}

/// What outlasts one build.
#[derive(Default)]
struct Shared {
    scripts: Scripts,
    entered: FxHashSet<String>,
    regexes: Regexes,
    /// The script that defines each command, for those in modules that no include was seen to load.
    definers: Option<FxHashMap<String, String>>,
}

struct CMake<'a, 'b> {
    builder: &'b mut Builder<'a>,
    shared: &'b mut Shared,
    /// Its place is that of the outermost call in the file that runs.
    site: Site,
    variables: Scopes<Rc<str>>,
    /// The scope of the folder that runs.
    folder_scope: usize,
    definitions: FxHashMap<String, Vec<Rc<Definition>>>,
    /// The arguments of the macro that runs.
    macro_arguments: Option<Rc<FxHashMap<String, String>>>,
    /// The commands that run, and the files, from the outermost.
    calls: Vec<Rc<Definition>>,
    files: Vec<String>,
    depth: usize,
    /// It has no `project`, so a script that is not here may have set any variable.
    is_fragment: bool,
    staging: Staging,
}

impl Evaluator for CMake<'_, '_> {
    type Value = Rc<str>;

    fn scopes(&mut self) -> &mut Scopes<Rc<str>> {
        &mut self.variables
    }

    fn spend(&mut self, steps: usize) -> bool {
        self.builder.tree.spend(steps)
    }
}

impl<'a, 'b> CMake<'a, 'b> {
    fn new(builder: &'b mut Builder<'a>, shared: &'b mut Shared, path: &str) -> Self {
        Self {
            builder,
            shared,
            site: Site::of_file(System::CMake, path),
            variables: Scopes::new(),
            folder_scope: GLOBAL,
            definitions: FxHashMap::default(),
            macro_arguments: None,
            calls: Vec::new(),
            files: Vec::new(),
            depth: 0,
            is_fragment: true,
            staging: Staging::default(),
        }
    }

    fn run_build(mut self, lists: &[&str]) {
        let root = self.site.root.clone();
        self.builder.add_build(&self.site, "");
        self.set("CMAKE_SOURCE_DIR", &source_path(&root));
        self.set("CMAKE_HOME_DIRECTORY", &source_path(&root));
        self.set("CMAKE_BINARY_DIR", BUILD_ROOT);
        self.is_fragment = !self.declares_project(&root);
        self.begin_folder(&root, BUILD_ROOT);

        // A folder that nothing was seen to add may be added in a way that was not understood.
        self.spend(lists.len() / 16);
        for folder in lists.iter().map(|path| paths::parent(path)).filter(|folder| paths::is_within(folder, &root)) {
            if !self.shared.entered.contains(folder) && !self.is_in_other_project(folder) {
                (self.is_fragment, self.site.project) = (true, folder.to_owned());
                self.run_folder(folder, &paths::join(BUILD_ROOT, folder));
            }
        }
        self.finish_installing();
        self.builder.doubt_if_exhausted(&self.site);
    }

    fn declares_project(&self, folder: &str) -> bool {
        let script = self.shared.scripts.get(&paths::join(folder, LISTS_FILE));
        script.is_some_and(|script| control::has_call(&script.body, "project"))
    }

    fn is_in_other_project(&self, folder: &str) -> bool {
        let mut around = std::iter::once(folder).chain(paths::ancestors(folder));
        around.any(|each| !self.shared.entered.contains(each) && self.declares_project(each))
    }

    fn add_subdirectory(&mut self, arguments: &[String]) {
        let Some(written) = arguments.first() else { return };
        let binary_folder = self.get("CMAKE_CURRENT_BINARY_DIR");
        for pattern in Vec::from_iter(value::possible_items(written).filter_map(|each| self.site.pattern(&each))) {
            // A folder that is not known is left to be found among those that nothing adds.
            if value::has_unknown_part(&pattern) || !self.builder.tree.has_file(&paths::join(&pattern, LISTS_FILE)) {
                continue;
            }
            let stated = arguments.get(1).filter(|each| value::is_exact(each) && !expansion::is_keyword(each));
            let below = stated.map_or(paths::below(&self.site.folder, &pattern).unwrap_or(&pattern), |each| each);
            self.run_folder(&pattern, &paths::join(&binary_folder, below));
        }
    }

    fn run_folder(&mut self, folder: &str, binary_folder: &str) {
        let outer = (self.site.clone(), self.folder_scope, std::mem::take(&mut self.calls));
        self.begin_folder(folder, binary_folder);
        self.variables.leave();
        (self.site, self.folder_scope, self.calls) = outer;
    }

    /// Leaves the folder's scope open.
    fn begin_folder(&mut self, folder: &str, binary_folder: &str) {
        self.shared.entered.insert(folder.to_owned());
        self.site.folder = folder.to_owned();
        self.variables.enter();
        self.folder_scope = self.variables.innermost();
        self.set("CMAKE_CURRENT_SOURCE_DIR", &source_path(folder));
        self.set("CMAKE_CURRENT_BINARY_DIR", binary_folder);
        let first_target = self.builder.targets.len();
        self.run_file(&paths::join(folder, LISTS_FILE));
        self.apply_folder_flags(first_target);
    }

    fn run_file(&mut self, path: &str) {
        if self.files.iter().filter(|each| *each == path).count() > 1 {
            return;
        }
        let script = self.script(path);
        let outer_place = self.site.place.clone();
        if self.calls.is_empty() {
            self.site.place = BuildLocation { file: path.into(), line: 0 };
        }
        let names = ["CMAKE_CURRENT_LIST_FILE", "CMAKE_CURRENT_LIST_DIR"];
        let outer_values = names.map(|name| self.get(name));
        self.set(names[0], &source_path(path));
        self.set(names[1], &source_path(paths::parent(path)));
        self.files.push(path.to_owned());
        self.run_script(&script);
        self.files.pop();
        names.iter().zip(outer_values).for_each(|(name, value)| self.set(name, &value));
        self.site.place = outer_place;
    }

    fn run_script(&mut self, script: &Script) -> Flow {
        if !script.is_whole {
            self.doubt_project("it could not be read to its end");
        }
        let outer_arguments = self.macro_arguments.take();
        self.run_block(&script.body);
        self.macro_arguments = outer_arguments;
        Flow::NEXT
    }

    fn script(&mut self, path: &str) -> Arc<Script> {
        let tree = self.builder.tree;
        let parse = || match tree.read(path) {
            Some(text) => syntax::parse(&text),
            None => Script { body: Arc::new([]), is_whole: false },
        };
        self.shared.scripts.entry(path.to_owned()).or_insert_with(|| Arc::new(parse())).clone()
    }

    fn doubt_project(&mut self, why: &str) {
        self.builder.doubt(&self.site, &self.site.project, why);
    }

    fn get(&self, name: &str) -> Rc<str> {
        self.variables.get(name).cloned().unwrap_or_else(|| self.unset_value(name).into())
    }

    /// For a list that is about to be changed.
    fn get_or_empty(&self, name: &str) -> Rc<str> {
        self.variables.get(name).cloned().unwrap_or_default()
    }

    fn unset_value(&self, name: &str) -> &'static str {
        if name.starts_with("ARGV") {
            ""
        } else if name.contains("INSTALL") && name.contains("INCLUDE") && name.contains("DIR") {
            // As `CMAKE_INSTALL_INCLUDEDIR` does, it tells that what goes there is headers.
            value::EXTERNAL_INCLUDE_FOLDER
        } else if self.is_fragment && !name.starts_with("CMAKE_") {
            UNKNOWN_TEXT
        } else {
            EXTERNAL_TEXT
        }
    }

    fn set(&mut self, name: &str, text: &str) {
        self.set_in(self.variables.innermost(), name, text);
    }

    /// A name that has alternatives may set any of them.
    fn set_in(&mut self, scope: usize, name: &str, text: &str) {
        self.spend(text.len() / 256);
        let text = if text.len() > value::MAX_BYTES { UNKNOWN_TEXT } else { text };
        if value::is_exact(name) {
            return self.variables.set_in(scope, name, text.into());
        }
        let names = value::alternatives(name);
        for each in &names {
            let old = self.variables.get_in(scope, each).filter(|_| names.len() > 1 || value::has_unknown_part(each));
            let new = old.map_or_else(|| text.to_owned(), |old| value::either(old, text));
            self.variables.set_in(scope, each, new.into());
        }
    }
}
