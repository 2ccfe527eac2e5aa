//! qmake's projects. Every scope may hold or not.

mod syntax;

use std::rc::Rc;

use self::syntax::{Statement, call, parse};
use crate::builder::{Builder, is_header};
use crate::make::link_option;
use crate::make::makefile::find_outside;
use crate::scopes::{Evaluator, Flow, Scopes};
use crate::site::{BUILD_ROOT, Site, source_path};
use crate::value::{self, EXTERNAL, UNKNOWN};
use crate::{Kind, System, paths};

const MAX_DEPTH: usize = 40;

struct QMake<'a, 'b> {
    builder: &'b mut Builder<'a>,
    site: Site,
    variables: Scopes<Rc<str>>,
    /// The files that run, from the outermost.
    files: Vec<String>,
    depth: usize,
}

impl Evaluator for QMake<'_, '_> {
    type Value = Rc<str>;

    fn scopes(&mut self) -> &mut Scopes<Rc<str>> {
        &mut self.variables
    }

    fn spend(&mut self, steps: usize) -> bool {
        self.builder.tree.spend(steps)
    }
}

pub fn read(builder: &mut Builder) {
    let (tree, projects) = (builder.tree, builder.tree.starts_of(System::QMake));
    let folders = rustc_hash::FxHashSet::from_iter(projects.iter().map(|path| paths::parent(path)));
    for path in &projects {
        // ProGuard's rules and IDL's programs have this extension too.
        let signs = ["TEMPLATE", "SOURCES", "HEADERS", "SUBDIRS", "include"];
        if !tree.read(path).is_some_and(|text| signs.iter().any(|sign| text.contains(sign))) {
            continue;
        }
        let root =
            paths::ancestors(path).filter(|folder| folders.contains(folder)).last().unwrap_or_default().to_owned();
        let site = Site { root, ..Site::of_file(System::QMake, path) };
        let name = paths::file_name(path).trim_end_matches(".pro");
        builder.add_build(&site, if site.folder == site.root { name } else { "" });
        let mut qmake = QMake { builder, site, variables: Scopes::new(), files: Vec::new(), depth: 0 };
        qmake.set("TARGET", name);

        qmake.set("_PRO_FILE_PWD_", &source_path(paths::parent(path)));
        qmake.set("OUT_PWD", BUILD_ROOT);
        let configuration =
            paths::ancestors(path).map(|folder| paths::join(folder, ".qmake.conf")).find(|each| tree.has_file(each));
        configuration.iter().map(String::as_str).chain([*path]).for_each(|file| qmake.run_file(file));
        qmake.declare();
        qmake.install();
        qmake.builder.doubt_if_exhausted(&qmake.site);
    }
}

impl QMake<'_, '_> {
    fn get(&self, name: &str) -> String {
        self.variables.get(name).map(|text| text.to_string()).unwrap_or_default()
    }

    fn set(&mut self, name: &str, text: &str) {
        self.spend(text.len() / 256);
        self.variables.set(name, if text.len() > value::MAX_BYTES { value::UNKNOWN_TEXT } else { text }.into());
    }

    /// Includes and globs start at the file that names them, and other paths at the project.
    fn site_of_running_file(&self) -> Site {
        Site { folder: self.files.last().map_or("", |path| paths::parent(path)).to_owned(), ..self.site.clone() }
    }

    fn run_file(&mut self, path: &str) {
        let Some(text) = self.builder.tree.read(path).filter(|_| !self.files.iter().any(|each| each == path)) else {
            return;
        };
        let outer = self.get("PWD");
        self.files.push(path.to_owned());
        self.set("PWD", &source_path(paths::parent(path)));
        self.set("IN_PWD", &source_path(paths::parent(path)));
        self.run_block(&parse(&text));
        self.set("PWD", &outer);
        self.files.pop();
    }

    fn run_block(&mut self, block: &[Statement]) -> Flow {
        if self.depth >= MAX_DEPTH {
            self.builder.doubt(&self.site, &self.site.project, "it is nested too deeply");
            return Flow::NEXT;
        }
        self.depth += 1;
        self.in_sequence(block, |this, statement| match statement {
            Statement::Simple(text) => this.run_simple(text),
            Statement::Scope(head, body) => this.run_scope(head, body),
        });
        self.depth -= 1;
        Flow::NEXT
    }

    fn run_scope(&mut self, head: &str, body: &[Statement]) -> Flow {
        match call(head).map(|(name, arguments)| (name, arguments.split_once(','))) {
            Some(("for", Some((variable, list)))) => {
                let list = if list.contains('$') { self.expand(list, 0) } else { self.get(list.trim()) };
                self.in_loop(Vec::from_iter(value::possible_items(&list)), |this, item| {
                    this.set(variable.trim(), &item);
                    this.perhaps(|this| this.run_block(body))
                })
            }
            Some(("defineTest" | "defineReplace", _)) => {
                // What it does is taken to happen, with any arguments.
                ["1", "2", "3", "ARGS"].iter().for_each(|name| self.set(name, value::UNKNOWN_TEXT));
                self.perhaps(|this| this.run_block(body))
            }
            _ => {
                self.run_simple(head.trim_start_matches('!'));
                self.perhaps(|this| this.run_block(body))
            }
        }
    }

    fn run_simple(&mut self, text: &str) -> Flow {
        if let Some(at) = find_outside(text, &['=']) {
            let name = text[..at].trim_end_matches(['+', '*', '-', '~']);
            let (variable, new) = (self.expand(name, 0), self.expand(&text[at + 1..], 0));
            let old = self.get(&variable);
            let result = match &text[name.len()..at] {
                "" => new,
                "-" => value::map(&old, |each| {
                    if value::items(&new).any(|gone| gone == each) { "" } else { each }.to_owned()
                }),
                "~" => value::either(&old, value::blur(&old)),
                _ => value::list([old, new]),
            };
            self.set(&variable, &result);
            return Flow::NEXT;
        }
        match call(text) {
            Some(("include", arguments)) => {
                let here = self.site_of_running_file();
                let written = self.expand(arguments.split(',').next().unwrap_or(arguments), 0);
                for pattern in value::possible_items(&written).filter_map(|each| here.pattern(&each)) {
                    let is_script = |path: &&str| paths::extension(path).starts_with("pr");
                    for path in self.builder.tree.matching(&pattern).into_iter().filter(is_script) {
                        self.run_file(path);
                    }
                }
            }
            Some(("load", feature)) if feature.contains("module") || feature.contains("lib") => {
                self.builder.doubt(&self.site, &self.site.folder, "it loads a feature that is not known");
            }
            Some(("eval", code)) if self.depth < MAX_DEPTH => {
                let code = self.expand(code, 0).replace(';', " ");
                self.run_block(&parse(&code));
            }
            _ => {}
        }
        Flow::NEXT
    }

    /// Words to a list.
    fn expand(&self, mut text: &str, depth: usize) -> String {
        let plain = |text: &str| text.replace([' ', '\t'], ";").replace('"', "").replace("\\\\", "/");
        let mut result = String::new();
        while let Some((before, after)) = text.split_once("$$") {
            result += &plain(before);
            let inner = after.trim_start_matches('{');
            let name = &inner
                [..inner.find(|next: char| !next.is_alphanumeric() && !"_.".contains(next)).unwrap_or(inner.len())];
            text = &inner[name.len()..];
            if let Some(rest) = text.strip_prefix(['(', '[']) {
                let end = find_outside(rest, &[')', ']']).unwrap_or(rest.len());
                result += &self.function(name, &rest[..end], depth + 1);
                text = rest.get(end + 1..).unwrap_or_default();
            } else {
                result += self.variables.get(name).map_or(value::EXTERNAL_TEXT, |held| held);
            }
            text = text.strip_prefix('}').filter(|_| after.starts_with('{')).unwrap_or(text);
            if depth > MAX_DEPTH || result.len() > value::MAX_BYTES || !self.builder.tree.spend(1 + result.len() / 1024)
            {
                return UNKNOWN.into();
            }
        }
        value::list(value::items(&(result + &plain(text))))
    }

    fn function(&self, name: &str, arguments: &str, depth: usize) -> String {
        if depth > MAX_DEPTH {
            return UNKNOWN.into();
        }
        let (first, rest) = find_outside(arguments, &[',']).map_or((arguments, ""), |at| arguments.split_at(at));
        let first = self.expand(first, depth);
        match name {
            // `$$[QT_INSTALL_HEADERS]`, whose name tells where files go.
            "" => format!("{EXTERNAL}{first}"),
            "files" => {
                let here = self.site_of_running_file();
                let deep = |glob: String| paths::join(paths::parent(&glob), &format!("**/{}", paths::file_name(&glob)));
                let globs = value::possible_items(&first).filter_map(|each| here.pattern(&each));
                let globs = globs.map(|glob| if rest.contains("true") { deep(glob) } else { glob });
                value::list(globs.flat_map(|glob| self.builder.tree.matching(&glob)).map(source_path))
            }
            "quote" | "clean_path" | "shell_path" | "system_path" | "absolute_path" | "shell_quote"
            | "qtLibraryTarget" | "qt5LibraryTarget" | "list" | "lower" | "upper" => first,
            "unique" | "sorted" | "reverse" | "first" | "last" | "member" | "eval" | "find" => self.get(&first),
            "dirname" => value::map(&self.get(&first), |each| paths::parent(each).to_owned()),
            "basename" => value::map(&self.get(&first), |each| paths::file_name(each).to_owned()),
            "system" | "size" | "shadowed" | "pkgConfigExecutable" => EXTERNAL.into(),
            _ => UNKNOWN.into(),
        }
    }

    fn declare(&mut self) {
        let (configuration, libraries) = (self.get("CONFIG"), self.get("LIBS"));
        let has = |wanted: &str| value::possible_items(&configuration).any(|each| each == wanted);
        let is_surely = |wanted: &str| value::items(&configuration).any(|each| each == wanted);
        let stated = self.get("TEMPLATE").replace(EXTERNAL, "");
        for template in value::possible_items(if self.variables.get("TEMPLATE").is_some() { &stated } else { "app" }) {
            let kind = match &*template {
                "subdirs" | "aux" | "vcsubdirs" => continue,
                "app" | "vcapp" => Kind::Program,
                _ if has("plugin") => Kind::Module,
                _ if is_surely("staticlib") || is_surely("static") => Kind::StaticLibrary,
                _ => Kind::Library,
            };
            let name = self.get("TARGET");
            let target = self.builder.add_target(&self.site, &name, kind);
            if kind != Kind::Program {
                self.builder.add_name(&self.site, &value::map(&name, |each| format!("-l{each}")), target);
            }
            let files = value::list(["SOURCES", "HEADERS", "OBJECTIVE_SOURCES"].map(|each| self.get(each)));
            self.builder.add_sources(target, &self.site, &files);
            let links = value::possible_items(&libraries).filter_map(|word| link_option(&word));
            self.builder.add_links(target, &value::list(links.chain(value::possible_items(&self.get("QT")))));
            let levels = value::possible_items(&configuration)
                .filter(|each| each.starts_with("c++"))
                .map(|each| format!("-std={each}"));
            self.builder.add_options(
                target,
                &value::list(levels.chain(["QMAKE_CXXFLAGS", "QMAKE_LFLAGS"].map(|each| self.get(each)))),
            );
            let is_installed = value::possible_items(&self.get("INSTALLS")).any(|each| each == "target");
            let declared = &mut self.builder.targets[target];
            (declared.is_installed, declared.is_test) = (is_installed, is_surely("testcase"));
            declared.hides_symbols |= has("hide_symbols");
        }
    }

    fn install(&mut self) {
        let names = value::list([self.get("INSTALLS"), self.get("QMAKE_BUNDLE_DATA")]);
        for name in value::possible_items(&names) {
            let part = |suffix: &str| self.get(&format!("{name}.{suffix}"));
            let commands = value::list([part("extra"), part("commands")]);
            let files =
                value::list(value::items(&part("files")).chain(value::items(&commands).filter(|word| is_header(word))));
            let destination = part("path");
            self.builder.install(&self.site, &files, &destination);
            if name.contains(UNKNOWN) {
                self.builder.doubt(&self.site, &self.site.project, "what it installs could not be worked out");
            }
        }
    }
}
