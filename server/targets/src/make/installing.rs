//! What the recipes of a makefile install, and the headers that they copy anywhere.

use super::makefile::{Makefile, Rule};
use super::recipes::shell_words;
use crate::builder::{Builder, is_for_other_files, is_header};
use crate::site::{SOURCE_ROOT, Site};
use crate::value::{self, EXTERNAL, UNKNOWN, UNKNOWN_TEXT};
use crate::{packaging, paths};

const COPIERS: &[&str] = &["install", "ginstall", "cp", "ln", "rsync", "tar", "cpio", "install-sh", "xcopy", "copy"];

pub fn read(builder: &mut Builder, makefile: &Makefile) {
    let is_undoing = |target: &str| {
        ["uninstall", "clean", "dist"].iter().any(|word| target.contains(word)) && !target.starts_with("install")
    };
    let may_copy = |line: &String| ["cp", "ln ", "install", "INSTALL", "CP"].iter().any(|sign| line.contains(sign));
    for rule in makefile.rules.iter().filter(|rule| !rule.targets.split_whitespace().all(is_undoing)) {
        let is_installing = rule.targets.contains("install") || rule.targets.starts_with(EXTERNAL);
        if !is_installing && !rule.recipe.iter().any(may_copy) {
            continue;
        }
        let site = makefile.site_at(&rule.place);
        for command in commands_of(makefile, rule).filter(Command::may_place_files) {
            if is_installing {
                command.install(builder, &site);
            } else if command.copies() {
                command.offer_headers(builder, &site);
            }
        }
    }
}

fn commands_of<'a>(makefile: &Makefile, rule: &'a Rule) -> impl Iterator<Item = Command<'a>> {
    let target = rule.targets.split_whitespace().next().unwrap_or_default();
    let prerequisites = rule.prerequisites.rsplit(':').next().unwrap_or_default().replace('%', UNKNOWN_TEXT);
    rule.recipe.iter().map(move |written| {
        let expanded = makefile.expand_recipe(written, target, &prerequisites);
        Command { written, words: shell_words(&expanded), expanded }
    })
}

/// One line of a recipe.
struct Command<'a> {
    written: &'a str,
    expanded: String,
    words: Vec<String>,
}

impl Command<'_> {
    fn install(&self, builder: &mut Builder, site: &Site) {
        packaging::run_when_installing(builder, site, &value::list(&self.words));
        self.offer_headers(builder, site);
        let destination = value::list(self.words.iter().filter(|word| is_outside(word)));
        let said = format!("{}{destination}", self.written).to_lowercase();
        let names_headers = said.contains("include") || said.contains("header");
        for word in self.operands() {
            let may_be_headers = names_headers || word.contains(UNKNOWN) && !is_for_other_files(&destination);
            if may_be_headers && !is_header(word) && !word.contains('$') {
                builder.install(site, word, "include");
            }
            for target in builder.named(site, paths::file_name(word)) {
                builder.targets[target].is_installed = true;
            }
        }
        if names_headers && self.computes_files(builder, site) {
            builder.doubt(site, &site.folder, "what a recipe installs could not be worked out");
        }
    }

    fn offer_headers(&self, builder: &mut Builder, site: &Site) {
        // After `cd`, or in a loop of the shell's, a name may be in any folder.
        let may_have_moved = self.has("cd") || self.written.contains("$$");
        for header in self.operands().filter(|word| is_header(word)) {
            builder.offer(site, &header.replace('$', UNKNOWN_TEXT));
            if may_have_moved && !header.starts_with('/') && !header.contains('$') {
                let here = Site { project: site.folder.clone(), ..site.clone() };
                builder.offer_perhaps(&here, &format!("{UNKNOWN}/{header}"), "a recipe may install it");
            }
        }
    }

    /// Another makefile is read by itself.
    fn may_place_files(&self) -> bool {
        !self.written.contains("MAKE") && !matches!(self.program(), "make" | "echo" | "mkdir" | "rm" | "chmod")
    }

    fn copies(&self) -> bool {
        self.written.contains("INSTALL") || self.words.iter().any(|word| COPIERS.contains(&paths::file_name(word)))
    }

    fn computes_files(&self, builder: &Builder, site: &Site) -> bool {
        let program = self.program();
        let is_own = || site.pattern(program).is_some_and(|path| builder.tree.has_file(&path));
        let runs_script = !self.copies() && (is_own() || program.starts_with("python") || program == "sh");
        runs_script || self.expanded.contains('`') || self.expanded.contains("$(") || self.has("find")
    }

    /// The words that may name the project's files.
    fn operands(&self) -> impl Iterator<Item = &str> {
        let words = self.words.iter().map(String::as_str);
        words.filter(|word| !is_outside(word) && !word.starts_with('-') && !COPIERS.contains(word))
    }

    fn program(&self) -> &str {
        self.words.first().map_or("", String::as_str)
    }

    fn has(&self, wanted: &str) -> bool {
        self.words.iter().any(|word| word == wanted)
    }
}

fn is_outside(word: &str) -> bool {
    word.starts_with(EXTERNAL) || word.starts_with('/') && !word.starts_with(SOURCE_ROOT)
}
