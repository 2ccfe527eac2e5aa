//! Targets and install rules in CMake's language.

use rustc_hash::FxHashSet;

use super::variables::{self, Variables};
use super::{BuildFile, Library, Targets};
use crate::{kinds, paths};

struct Command {
    /// In lower case.
    name: String,
    arguments: Vec<String>,
}

pub fn read<'a>(files: impl Iterator<Item = &'a BuildFile<'a>>, targets: &mut Targets) {
    let scripts = Vec::from_iter(files.map(|file| (file, commands(&file.text))));
    let all = || scripts.iter().flat_map(|(file, commands)| commands.iter().map(move |command| (*file, command)));
    let mut variables = Variables::default();
    all().for_each(|(file, command)| assign(file.folder(), command, &mut variables));

    let projects =
        FxHashSet::from_iter(all().filter(|(_, each)| each.name == "project").map(|(file, _)| file.folder()));
    let exported = all().filter(|(_, each)| matches!(&*each.name, "install" | "export"));
    let installed = FxHashSet::from_iter(exported.flat_map(|(_, each)| each.values_of("TARGETS")).map(String::as_str));
    let is_program = |command: &Command| command.name.contains("executable") || command.name.ends_with("_gui_app");
    let programs =
        FxHashSet::from_iter(all().filter(|(_, each)| is_program(each)).flat_map(|(_, each)| each.arguments.first()));
    let declared = FxHashSet::from_iter(
        all().filter(|(_, each)| each.declares_target()).flat_map(|(_, each)| each.arguments.first()),
    );
    let installs_unknown =
        installed.iter().any(|name| name.contains("${") && !declared.iter().any(|each| each == name));

    for (file, command) in all() {
        let Some(first) = command.arguments.first() else { continue };
        let folder = file.folder();
        let scope = paths::ancestors(file.path).find(|folder| projects.contains(folder)).unwrap_or("");
        let offer = |words: &[String], targets: &mut Targets| {
            variables.offer(folder, scope, words, targets);
            targets.listing_folders.push(folder.to_owned());
        };
        if command.name == "install" {
            if command.may_install_headers() {
                offer(&[command.values_of("FILES"), command.values_of("DIRECTORY")].concat(), targets);
            }
        } else if command.has("FILE_SET") {
            let sets = command.arguments.chunk_by(|_, next| !matches!(&**next, "PUBLIC" | "PRIVATE" | "INTERFACE"));
            for set in sets.filter(|set| set[0] != "PRIVATE") {
                set.iter().position(|word| word == "FILES").inspect(|at| offer(&set[at + 1..], targets));
            }
        } else if command.has("PUBLIC_HEADER") {
            offer(command.values_of("PUBLIC_HEADER"), targets);
        } else if command.name.contains("install")
            && (command.name.contains("header") || command.name.contains("include"))
        {
            targets.unsure_folders.push(scope.to_owned());
        }

        let is_installed = installed.contains(first.as_str());
        let is_definition = file.path.ends_with(".cmake") && first.contains("${");
        if command.has("IMPORTED") || command.has("ALIAS") || is_definition && is_program(command) {
        } else if is_program(command) {
            targets.add_program(file, first, is_installed);
        } else if command.name == "target_sources" && !programs.contains(first) || command.declares_target() {
            let is_static = matches!(&*command.name, "add_library" | "target_sources")
                && !command.has("SHARED")
                && !command.has("MODULE");
            let sources = command.arguments.iter().filter(|word| kinds::kind_of(word).is_some() || word.ends_with('}'));
            let sources = Vec::from_iter(sources.filter(|word| word.contains('/')).cloned());
            let mut folders = vec![if is_definition { scope } else { folder }.to_owned()];
            folders.extend(
                sources.iter().filter_map(|word| Some(paths::parent(&variables::glob_of(folder, word)?).to_owned())),
            );
            targets.libraries.push(Library { folders, is_internal: is_static && !is_installed && !installs_unknown });
        } else if command.has("ENABLE_EXPORTS") || command.has("CMAKE_ENABLE_EXPORTS") {
            targets.add_library(scope, false);
        }
    }
}

fn assign<'a>(folder: &'a str, command: &Command, variables: &mut Variables<'a>) {
    let (name, values) = match (&*command.name, &command.arguments[..]) {
        ("set", [name, values @ ..]) => (name, values.split(|word| word == "CACHE").next().unwrap_or(values)),
        ("list" | "file", [_, name, values @ ..]) if !command.has("TRANSFORM") => (name, values),
        ("list", [_, name, ..]) => return variables.add(folder, name, ["${}".to_owned()]),
        ("foreach", [name, values @ ..]) => (name, values),
        _ => return,
    };
    let value = |word: &String| match word {
        _ if command.has("LISTS") => format!("${{{word}}}"),
        _ if command.has("GLOB_RECURSE") => {
            word.rsplit_once('/').map_or(format!("**/{word}"), |(above, name)| format!("{above}/**/{name}"))
        }
        _ => word.clone(),
    };
    variables.add(folder, name, values.iter().filter(|word| !is_keyword(word)).map(value));
}

impl Command {
    fn has(&self, keyword: &str) -> bool {
        self.arguments.iter().any(|argument| argument == keyword)
    }

    fn values_of(&self, keyword: &str) -> &[String] {
        let start = self.arguments.iter().position(|argument| argument == keyword);
        let rest = start.map_or(&[][..], |at| &self.arguments[at + 1..]);
        rest.split(|word| is_keyword(word)).next().unwrap_or(rest)
    }

    /// Also through a project's own wrapper, such as `shop_add_library`.
    fn declares_target(&self) -> bool {
        let words = || self.name.split('_');
        words().any(|word| matches!(word, "library" | "lib" | "module" | "plugin" | "executable"))
            && !words().any(|word| matches!(word, "find" | "check" | "link" | "search" | "get" | "set"))
    }

    fn may_install_headers(&self) -> bool {
        const OTHER_PLACES: &[&str] =
            &["bin", "lib", "share", "data", "doc", "man", "etc", "conf", "cmake/", "cmakedir", "pkg"];
        let place = [self.values_of("DESTINATION"), self.values_of("TYPE")].concat().concat().to_lowercase();
        let is_elsewhere = !place.contains("inc") && OTHER_PLACES.iter().any(|other| place.contains(other));
        let names_header =
            || self.arguments.iter().any(|word| kinds::is_header(word) || word.to_lowercase().contains("header"));
        (self.has("FILES") || self.has("DIRECTORY")) && (!is_elsewhere || names_header())
    }
}

fn is_keyword(word: &str) -> bool {
    #[rustfmt::skip]
    const KEYWORDS: &[&str] = &[
        "DESTINATION", "TYPE", "COMPONENT", "PERMISSIONS", "CONFIGURATIONS", "RENAME", "OPTIONAL", "FILES_MATCHING",
        "PATTERN", "REGEX", "EXPORT", "RUNTIME", "LIBRARY", "ARCHIVE", "BUNDLE", "FILE", "NAMESPACE", "IN", "LISTS",
        "ITEMS", "PARENT_SCOPE", "CONFIGURE_DEPENDS", "RELATIVE", "VERSION", "SOVERSION", "OUTPUT_NAME",
    ];
    KEYWORDS.contains(&word)
}

fn commands(mut text: &str) -> Vec<Command> {
    let (mut commands, mut depth) = (Vec::<Command>::new(), 0_usize);
    let mut name = "";
    while let Some(first) = {
        text = text.trim_start();
        text.chars().next()
    } {
        let (word, length) = match first {
            '#' => (
                None,
                bracketed(&text[1..])
                    .map_or_else(|| text.find(['\n', '\r']).unwrap_or(text.len()), |(_, length)| length + 1),
            ),
            '(' | ')' => {
                if first == '(' && depth == 0 {
                    commands.push(Command { name: name.to_ascii_lowercase(), arguments: Vec::new() });
                }
                depth = if first == '(' { depth + 1 } else { depth.saturating_sub(1) };
                (None, 1)
            }
            '"' => {
                let (content, length) = super::calls::quoted(text);
                (Some(content), length)
            }
            _ => bracketed(text).map(|(content, length)| (Some(content), length)).unwrap_or_else(|| {
                let length =
                    text.find(|next: char| next.is_whitespace() || "()#\"".contains(next)).unwrap_or(text.len());
                (Some(&text[..length]), length)
            }),
        };
        match (word, commands.last_mut()) {
            (Some(word), Some(command)) if depth > 0 => {
                command.arguments.extend(word.split(';').filter(|part| !part.is_empty()).map(str::to_owned));
            }
            (word, _) => name = word.unwrap_or(name),
        }
        text = &text[length..];
    }
    commands
}

/// The content and the whole length of a leading `[==[...]==]`.
fn bracketed(text: &str) -> Option<(&str, usize)> {
    let after_equals = text.strip_prefix('[')?.trim_start_matches('=');
    let content = after_equals.strip_prefix('[')?;
    let opening = text.len() - content.len();
    let end = content.find(&text[..opening].replace('[', "]"));
    Some(end.map_or((content, text.len()), |end| (&content[..end], end + 2 * opening)))
}
