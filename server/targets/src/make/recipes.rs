//! What the recipes of a makefile link and install.

use rustc_hash::{FxHashMap, FxHashSet};

use super::library_name;
use super::makefile::{Makefile, Rule};
use crate::builder::{Builder, SOURCE_ROOT, Site, UNIT_EXTENSIONS, is_for_other_files, is_header, is_unit};
use crate::value::{self, EXTERNAL, UNKNOWN};
use crate::{Kind, packaging, paths};

const COPIERS: &[&str] = &["install", "ginstall", "cp", "ln", "rsync", "tar", "cpio", "install-sh", "xcopy", "copy"];

pub fn declare(builder: &mut Builder, makefile: &Makefile) {
    let mut prerequisites: FxHashMap<&str, String> = FxHashMap::default();
    for rule in &makefile.rules {
        for target in
            rule.targets.split_whitespace().take_while(|_| builder.tree.spend(1 + rule.prerequisites.len() / 256))
        {
            prerequisites.entry(target).or_default().extend([&*rule.prerequisites, " "]);
        }
    }
    let options = makefile.expand("$(CXXFLAGS) $(CPPFLAGS) $(LDFLAGS)");
    let mut declared = FxHashSet::default();
    for rule in makefile.rules.iter().filter(|rule| !rule.recipe.is_empty()) {
        let is_product = |target: &&str| {
            library_name(target).is_some() || !target.contains('%') && !target.starts_with(".c") && !is_object(target)
        };
        for name in rule.targets.split_whitespace().filter(is_product) {
            let inputs = prerequisites.get(name).map_or("", String::as_str);
            let recipe = Vec::from_iter(rule.recipe.iter().map(|line| makefile.expand_recipe(line, name, inputs)));
            for line in &recipe {
                let words = shell_words(line);
                let Some((output, kind)) = product(name, &words).filter(|(output, _)| declared.insert(output.clone()))
                else {
                    continue;
                };
                let site = makefile.site_at(&rule.place);
                let target = builder.add_target(&site, paths::file_name(&output), kind);
                library_name(&output).inspect(|name| builder.add_name(&site, &format!("-l{name}"), target));
                let all = words.into_iter().chain(shell_words(inputs)).filter(|word| *word != output);
                add_inputs(builder, target, &site, all);
                builder.add_options(target, &format!("{options} {line}"));
            }
        }
    }
}

/// The file that a command links or archives.
fn product(rule_target: &str, words: &[String]) -> Option<(String, Kind)> {
    let has = |wanted: &str| words.iter().any(|word| word == wanted);
    let named = words.iter().skip_while(|word| *word != "-o").nth(1);
    let is_archived =
        words.iter().take(3).any(|word| word == "ar" || word.ends_with("-ar")) || rule_target.ends_with(".a");
    if is_archived && named.is_none() && words.iter().any(|word| is_object(word)) {
        let archive = words
            .iter()
            .find(|word| word.ends_with(".a") && !word.starts_with('-'))
            .map_or(rule_target, String::as_str);
        return Some((archive.to_owned(), Kind::StaticLibrary));
    }
    let is_linker = |word: &String| {
        ["++", "cc", "clang", "ld", "libtool"].iter().any(|sign| word.contains(sign)) || value::has_unknown_part(word)
    };
    let has_inputs = words.iter().any(|word| is_object(word) || is_unit(word) || word.contains(UNKNOWN));
    let output = named.filter(|_| !has("-c") && !has("-E") && has_inputs && words.iter().take(3).any(is_linker))?;
    let is_shared = has("-shared") || has("-dynamiclib") || library_name(output).is_some();
    let is_source = is_unit(output) || is_header(output) || is_object(output);
    (!is_source).then(|| (output.clone(), if is_shared { Kind::SharedLibrary } else { Kind::Program }))
}

/// An object is compiled from the source of its name that shares the most folders with it.
fn add_inputs(builder: &mut Builder, target: usize, site: &Site, words: impl Iterator<Item = String>) {
    for word in FxHashSet::from_iter(words) {
        if let Some(name) = library_name(&word) {
            builder.add_links(target, &format!("-l{name}"));
        } else if is_unit(&word) || word.ends_with(UNKNOWN) {
            builder.add_sources(target, site, &word);
        } else if is_object(&word) {
            let stem = word.rsplit_once('.').map_or(&*word, |parts| parts.0);
            let stem = if is_unit(stem) { stem.rsplit_once('.').map_or(stem, |parts| parts.0) } else { stem };
            let named = UNIT_EXTENSIONS
                .iter()
                .copied()
                .flatten()
                .flat_map(|end| builder.tree.named(&format!("{}.{end}", paths::file_name(stem))));
            let candidates = Vec::from_iter(named.filter(|path| paths::is_within(path, &site.root)));
            let full = site.pattern(stem).unwrap_or_else(|| stem.to_owned());
            let shared = |path: &str| {
                paths::parent(path)
                    .rsplit('/')
                    .zip(paths::parent(&full).rsplit('/'))
                    .take_while(|(one, other)| one == other)
                    .count()
            };
            let best = candidates.iter().map(|path| shared(path)).max();
            let declared = &mut builder.targets[target];
            declared.has_unknown_sources |= stem.contains(UNKNOWN);
            declared
                .sources
                .extend(candidates.iter().filter(|path| Some(shared(path)) == best).map(|path| path.to_string()));
        }
    }
}

/// Reads the rules that install, and those that copy headers anywhere.
pub fn install(builder: &mut Builder, makefile: &Makefile) {
    for rule in &makefile.rules {
        let is_undoing = |target: &str| {
            ["uninstall", "clean", "dist"].iter().any(|word| target.contains(word)) && !target.starts_with("install")
        };
        if rule.recipe.is_empty() || rule.targets.split_whitespace().all(is_undoing) {
            continue;
        }
        let is_installing = rule.targets.contains("install") || rule.targets.starts_with(EXTERNAL);
        if is_installing
            || rule
                .recipe
                .iter()
                .any(|line| ["cp", "ln ", "install", "INSTALL", "CP"].iter().any(|sign| line.contains(sign)))
        {
            read_copies(builder, makefile, rule, is_installing);
        }
    }
}

fn read_copies(builder: &mut Builder, makefile: &Makefile, rule: &Rule, is_installing: bool) {
    let site = makefile.site_at(&rule.place);
    let prerequisites = rule.prerequisites.rsplit(':').next().unwrap_or_default().replace('%', value::UNKNOWN_TEXT);
    for line in &rule.recipe {
        let expanded =
            makefile.expand_recipe(line, rule.targets.split_whitespace().next().unwrap_or_default(), &prerequisites);
        let words = shell_words(&expanded);
        let copies = line.contains("INSTALL") || words.iter().any(|word| COPIERS.contains(&paths::file_name(word)));
        let is_recursive = line.contains("MAKE") || words.first().is_some_and(|word| word == "make");
        if is_recursive
            || !copies && !is_installing
            || words.first().is_some_and(|word| matches!(&**word, "echo" | "mkdir" | "rm" | "chmod"))
        {
            continue;
        }
        if is_installing {
            packaging::run_when_installing(builder, &site, &value::list(&words));
        }
        let is_outside =
            |word: &&String| word.starts_with(EXTERNAL) || word.starts_with('/') && !word.starts_with(SOURCE_ROOT);
        let (outside, inside): (Vec<_>, Vec<_>) = words.iter().partition(is_outside);
        let destination = value::list(&outside);
        let names_headers =
            ["include", "header"].iter().any(|sign| format!("{line}{destination}").to_lowercase().contains(sign));
        // After `cd`, a name may be in any folder.
        let start = if words.iter().any(|word| word == "cd") || line.contains("$$") {
            format!("{UNKNOWN}/")
        } else {
            String::new()
        };
        let is_operand = |word: &&&String| !word.starts_with('-') && !COPIERS.contains(&word.as_str());
        for word in inside.iter().filter(is_operand) {
            if is_header(word) {
                builder.offer(&site, &word.replace('$', value::UNKNOWN_TEXT));
                if !start.is_empty() && !word.starts_with('/') && !word.contains('$') {
                    builder.offer_perhaps(
                        &Site { project: site.folder.clone(), ..site.clone() },
                        &format!("{start}{word}"),
                        "a recipe may install it",
                    );
                }
            } else if is_installing
                && !word.contains('$')
                && (names_headers || word.contains(UNKNOWN) && !is_for_other_files(&destination))
            {
                builder.install(&site, word, "include");
            }
            if is_installing {
                for target in builder.named(&site, paths::file_name(word)) {
                    builder.targets[target].is_installed = true;
                }
            }
        }
        let is_computed = !copies
            && words.first().is_some_and(|word| {
                site.pattern(word).is_some_and(|path| builder.tree.has_file(&path))
                    || word.starts_with("python")
                    || word == "sh"
            })
            || expanded.contains('`')
            || expanded.contains("$(")
            || words.iter().any(|word| word == "find");
        if is_installing && names_headers && is_computed {
            builder.doubt(&site, &site.folder, "what a recipe installs could not be worked out");
        }
    }
}

fn shell_words(line: &str) -> Vec<String> {
    let words = line.trim_start_matches([' ', '\t', '@', '-', '+']).split([' ', '\t', '\n', ';', '&', '|', '(', ')']);
    words.flat_map(|word| value::alternatives(&word.replace(['"', '\''], ""))).filter(|word| !word.is_empty()).collect()
}

fn is_object(path: &str) -> bool {
    matches!(paths::extension(path), "o" | "obj" | "lo")
}
