//! The variables and the rules of a makefile, with those that it includes.

use std::cell::RefCell;
use std::collections::BTreeMap;

use crate::builder::Builder;
use crate::site::{BUILD_ROOT, Site, source_path};
use crate::tree::Tree;
use crate::value::{self, EXTERNAL_TEXT};
use crate::{BuildLocation, System, paths, template};

const MAX_DEPTH: usize = 16;

pub struct Makefile<'a> {
    pub tree: &'a Tree<'a>,
    pub site: Site,
    pub variables: BTreeMap<String, Variable>,
    pub rules: Vec<Rule>,
    pub included: Vec<String>,
    /// The texts that `$(eval)` was given and that are yet to be read.
    pub evaluated: RefCell<Vec<String>>,
    /// The conditionals that are open.
    conditions: usize,
    doubts: Vec<(BuildLocation, &'static str)>,
}

pub struct Variable {
    /// Not yet expanded.
    pub text: String,
    pub place: BuildLocation,
}

pub struct Rule {
    pub targets: String,
    pub prerequisites: String,
    /// Not yet expanded.
    pub recipe: Vec<String>,
    pub place: BuildLocation,
}

impl<'a> Makefile<'a> {
    pub fn read(builder: &mut Builder<'a>, site: &Site) -> Self {
        let (variables, rules, included, evaluated, doubts) = Default::default();
        let mut makefile = Self {
            tree: builder.tree,
            site: site.clone(),
            variables,
            rules,
            included,
            evaluated,
            conditions: 0,
            doubts,
        };
        let (here, top) = (source_path(&site.folder), source_path(&site.root));
        for (names, text) in [
            (&["srcdir", "abs_srcdir", "CURDIR", "PWD", "builddir"][..], &*here),
            (&["top_srcdir", "abs_top_srcdir"], &top),
            (&["top_builddir", "abs_top_builddir", "abs_builddir"], BUILD_ROOT),
            (&["MAKEFILE_LIST"], &source_path(&site.place.file)),
            (&["AR"], "ar"),
            (&["CXX", "CC", "LINK.cc", "LINK.cpp", "LINK.o"], "c++"),
        ] {
            names.iter().for_each(|name| makefile.assign(name, "=", text, &site.place));
        }
        makefile.read_file(&site.place.file, 0);
        for (place, why) in &makefile.doubts {
            builder.doubt(&makefile.site_at(place), &site.folder, why);
        }
        makefile
    }

    pub fn site_at(&self, place: &BuildLocation) -> Site {
        Site { place: place.clone(), ..self.site.clone() }
    }

    fn read_file(&mut self, path: &str, depth: usize) {
        let place = BuildLocation { file: path.into(), line: 0 };
        let Some(text) = self.tree.read(path) else { return self.doubts.push((place, "it could not be read")) };
        let folder = paths::below(&self.site.folder, paths::parent(path)).filter(|_| depth > 0);
        let folder = folder.map_or_else(
            || if depth == 0 { ".".into() } else { source_path(paths::parent(path)) },
            |each| format!("./{each}"),
        );
        let canonical = super::automake::canonical(folder.trim_start_matches("./"));
        let text = text
            .replace("%reldir%", &folder)
            .replace("%D%", &folder)
            .replace("%canon_reldir%", &canonical)
            .replace("%C%", &canonical);
        self.read_text(&self.substituted(&text), &place, depth);
    }

    /// Fills in what `configure` would. Of its values only the standard folders and tools are known.
    fn substituted(&self, text: &str) -> String {
        template::fill(text, |name| {
            let is_condition = name.ends_with("_TRUE") || name.ends_with("_FALSE");
            let known = self.variables.get(name).filter(|_| name.contains("dir") || name.len() <= 3);
            Some(known.map_or(if is_condition { "" } else { EXTERNAL_TEXT }, |variable| &variable.text).to_owned())
        })
    }

    fn read_text(&mut self, text: &str, start: &BuildLocation, depth: usize) {
        let mut lines = logical_lines(text).into_iter();
        let mut is_in_rule = false;
        while let Some((number, line)) = lines.next().filter(|_| self.tree.spend(1)) {
            let place =
                BuildLocation { file: start.file.clone(), line: if start.line > 0 { start.line } else { number } };
            if let Some(rule) = self.rules.last_mut().filter(|_| is_in_rule && line.starts_with('\t')) {
                rule.recipe.push(line);
                continue;
            }
            let line = line.split('#').next().unwrap_or_default().trim();
            let line = ["override ", "export "].iter().fold(line, |line, word| line.strip_prefix(word).unwrap_or(line));
            let (word, rest) = line.split_once([' ', '\t', '(']).unwrap_or((line, ""));
            match word {
                "" | "else" | "vpath" | "unexport" => {}
                "if" | "ifeq" | "ifneq" | "ifdef" | "ifndef" => self.conditions += 1,
                "endif" => self.conditions = self.conditions.saturating_sub(1),
                "include" | "-include" | "sinclude" if !rest.trim_start().starts_with(['=', ':', '+', '?']) => {
                    self.include(rest, word == "include", &place, depth);
                }
                "define" => {
                    let body = lines.by_ref().map(|(_, line)| line).take_while(|line| line.trim() != "endef");
                    self.assign(rest.trim_matches([' ', '=', ':']), "=", &Vec::from_iter(body).join("\n"), &place);
                }
                _ => is_in_rule = self.statement(line, &place),
            }
            for text in self.evaluated.take().into_iter().filter(|_| depth < MAX_DEPTH) {
                self.read_text(&text, &place, depth + 1);
            }
        }
    }

    /// Tells whether it starts a rule.
    fn statement(&mut self, line: &str, place: &BuildLocation) -> bool {
        let Some(at) = find_outside(line, &['=', ':']) else {
            self.expand(line);
            return false;
        };
        let (left, right) = line.split_at(at);
        if let Some(text) = right.trim_start_matches(':').strip_prefix('=') {
            let name = left.trim_end_matches(['+', '?', '!']);
            let operator = &line[name.len()..line.len() - text.len()];
            self.assign(self.expand(name).trim(), operator, text.trim(), place);
            return false;
        }
        let right = right.trim_start_matches(':');
        if find_outside(right, &['=', ';']).is_some_and(|at| right[at..].starts_with('=')) {
            // A variable for some targets may hold in any.
            self.conditions += 1;
            self.statement(&right.replacen(":=", "=", 1).replace(':', " "), place);
            self.conditions -= 1;
            return false;
        }
        let (prerequisites, recipe) = right.split_once(';').unwrap_or((right, ""));
        let recipe = Vec::from_iter(Some(recipe.to_owned()).filter(|text| !text.trim().is_empty()));
        let (targets, prerequisites) = (self.expand(left), self.expand(prerequisites));
        self.rules.push(Rule { targets, prerequisites, recipe, place: place.clone() });
        true
    }

    fn assign(&mut self, name: &str, operator: &str, text: &str, place: &BuildLocation) {
        let old = self.variables.get(name).map(|variable| &variable.text);
        let text = match operator {
            "!=" => format!("$(shell {text})"),
            ":=" | "::=" => self.expand(text).replace('$', "$$"),
            _ => text.to_owned(),
        };
        let is_plain = |text: &str| !text.contains(['$', ' ', '\t', '\n', ';']);
        let text = match old {
            Some(old) if operator == "?=" && self.conditions == 0 => old.clone(),
            Some(old) if operator != "+=" && self.conditions > 0 && is_plain(old) && is_plain(&text) => {
                value::choice([old, &text])
            }
            Some(old) if operator == "+=" => format!("{old} {text}"),
            Some(old) if self.conditions > 0 => union(old, &text),
            _ => text,
        };
        self.tree.spend(text.len() / 256);
        let place = self.variables.get(name).map_or(place, |variable| &variable.place).clone();
        self.variables.insert(name.to_owned(), Variable { text, place });
    }

    fn include(&mut self, written: &str, is_required: bool, place: &BuildLocation, depth: usize) {
        for name in Vec::from_iter(self.words(written).iter().flat_map(|word| value::possible_items(word))) {
            let in_sources = name.replace(BUILD_ROOT, &source_path(&self.site.root));
            let pattern =
                self.site.pattern(&in_sources).filter(|pattern| !value::has_unknown_part(paths::file_name(pattern)));
            let found = pattern
                .iter()
                .flat_map(|each| [each.clone(), format!("{each}.in")])
                .flat_map(|each| self.tree.matching(&each));
            let found = Vec::from_iter(found.filter(|path| paths::extension(path) != "d"));
            // One that is missing inside the project is made by its configuration or its compiler.
            let is_outside = name.starts_with(EXTERNAL_TEXT) || self.site.pattern(&in_sources).is_none();
            if found.is_empty()
                && is_required
                && is_outside
                && self.site.system == System::Make
                && !name.ends_with(".d")
            {
                self.doubts.push((place.clone(), "it includes a makefile that is not at hand"));
            }
            for path in found {
                if depth < MAX_DEPTH && !self.included.iter().any(|each| each == path) {
                    self.included.push(path.to_owned());
                    self.read_file(path, depth + 1);
                }
            }
        }
    }
}

/// The words of both.
fn union(old: &str, new: &str) -> String {
    if old.contains('$') || new.contains('$') {
        return if new.contains(old) { new.to_owned() } else { format!("{old} {new}") };
    }
    let mut seen = rustc_hash::FxHashSet::default();
    Vec::from_iter(old.split_whitespace().chain(new.split_whitespace()).filter(|word| seen.insert(*word))).join(" ")
}

/// Each with the number of its first line.
pub fn logical_lines(text: &str) -> Vec<(u32, String)> {
    let (mut lines, mut goes_on) = (Vec::<(u32, String)>::new(), false);
    for (number, line) in (1..).zip(text.lines()) {
        let own = line.strip_suffix('\\');
        match lines.last_mut().filter(|_| goes_on) {
            Some((_, joined)) => joined.extend([" ", own.unwrap_or(line).trim_start()]),
            None => lines.push((number, own.unwrap_or(line).to_owned())),
        }
        goes_on = own.is_some();
    }
    lines
}

/// The first of some signs that is outside all brackets.
pub fn find_outside(text: &str, signs: &[char]) -> Option<usize> {
    let mut depth = 0_usize;
    let is_wanted = |next: char| {
        let is_found = depth == 0 && signs.contains(&next);
        match next {
            '(' | '{' => depth += 1,
            ')' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        is_found
    };
    text.find(is_wanted)
}
