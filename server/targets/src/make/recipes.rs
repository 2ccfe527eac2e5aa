//! What the recipes of a makefile link.

use rustc_hash::{FxHashMap, FxHashSet};

use super::makefile::Makefile;
use super::{library_name, link_option};
use crate::builder::{Builder, UNIT_EXTENSIONS, is_header, is_unit};
use crate::site::Site;
use crate::value::{self, UNKNOWN};
use crate::{Kind, paths};

pub fn declare(builder: &mut Builder, makefile: &Makefile) {
    let mut prerequisites: FxHashMap<&str, String> = FxHashMap::default();
    for rule in &makefile.rules {
        let cost = 1 + rule.prerequisites.len() / 256;
        for target in rule.targets.split_whitespace().take_while(|_| builder.tree.spend(cost)) {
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
                if let Some(name) = link_option(&output) {
                    builder.add_name(&site, &name, target);
                }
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

fn add_inputs(builder: &mut Builder, target: usize, site: &Site, words: impl Iterator<Item = String>) {
    for word in FxHashSet::from_iter(words) {
        if let Some(name) = link_option(&word) {
            builder.add_links(target, &name);
        } else if is_unit(&word) || word.ends_with(UNKNOWN) {
            builder.add_sources(target, site, &word);
        } else if is_object(&word) {
            add_source_of_object(builder, target, site, &word);
        }
    }
}

/// `a.o` and `a.cpp.o` are compiled from the source of that name which shares the most folders with them.
fn add_source_of_object(builder: &mut Builder, target: usize, site: &Site, object: &str) {
    let stem = paths::without_extension(object);
    let stem = if is_unit(stem) { paths::without_extension(stem) } else { stem };
    let names = UNIT_EXTENSIONS.iter().copied().flatten().map(|end| format!("{}.{end}", paths::file_name(stem)));
    let named = names.flat_map(|name| builder.tree.named(&name));
    let candidates = Vec::from_iter(named.filter(|path| paths::is_within(path, &site.root)));
    let full = site.pattern(stem).unwrap_or_else(|| stem.to_owned());
    let shared_folders = |path: &str| {
        let pairs = paths::parent(path).rsplit('/').zip(paths::parent(&full).rsplit('/'));
        pairs.take_while(|(one, other)| one == other).count()
    };
    let most = candidates.iter().map(|path| shared_folders(path)).max();
    let nearest = candidates.into_iter().filter(|path| Some(shared_folders(path)) == most);
    let declared = &mut builder.targets[target];
    declared.has_unknown_sources |= stem.contains(UNKNOWN);
    declared.sources.extend(nearest.map(str::to_owned));
}

pub fn shell_words(line: &str) -> Vec<String> {
    let words = line.trim_start_matches([' ', '\t', '@', '-', '+']).split([' ', '\t', '\n', ';', '&', '|', '(', ')']);
    words.flat_map(|word| value::alternatives(&word.replace(['"', '\''], ""))).filter(|word| !word.is_empty()).collect()
}

fn is_object(path: &str) -> bool {
    matches!(paths::extension(path), "o" | "obj" | "lo")
}
