//! Lists of files in build scripts, through their variables. A variable holds all that any statement puts in it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Targets;
use crate::{kinds, paths};

const CURRENT_FOLDER: &[&str] = &["${CMAKE_CURRENT_SOURCE_DIR}", "${CMAKE_CURRENT_LIST_DIR}", "${srcdir}"];

/// Each word with the folder of the script that has it. A variable is spelled `${name}`.
#[derive(Default)]
pub struct Variables<'a>(FxHashMap<String, Vec<(&'a str, String)>>);

impl<'a> Variables<'a> {
    pub fn add(&mut self, folder: &'a str, name: &str, words: impl IntoIterator<Item = String>) {
        self.0.entry(name.to_owned()).or_default().extend(words.into_iter().map(|word| (folder, word)));
    }

    /// Replaces each word that is just a known variable.
    pub fn expand<'w>(&'w self, folder: &'w str, words: &'w [String]) -> Vec<(&'w str, &'w str)> {
        let mut pending = Vec::from_iter(words.iter().map(|word| (folder, word.as_str())));
        let (mut expanded, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some((folder, word)) = pending.pop() {
            let name = word.strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
            match name.and_then(|name| self.0.get(name)) {
                Some(values) if seen.insert(word) => pending.extend(values.iter().map(|(at, value)| (*at, &**value))),
                Some(_) => {}
                None => expanded.push((folder, word)),
            }
        }
        expanded
    }

    /// Records that a script in `folder` offers these files or folders. `scope` is all that they could be in.
    pub fn offer(&self, folder: &str, scope: &str, words: &[String], targets: &mut Targets) {
        for (written_in, word) in self.expand(folder, words) {
            let extension = paths::extension(word);
            let is_plain = !extension.is_empty() && extension.bytes().all(|byte| byte.is_ascii_alphanumeric());
            if is_plain && kinds::kind_of(word).is_none() {
                continue;
            }
            let globs = [written_in, folder].map(|folder| glob_of(folder, word));
            if globs.contains(&None) && !word.contains("BINARY_DIR}") {
                targets.unsure_folders.push(scope.to_owned());
            }
            targets.offered_headers.extend(globs.into_iter().flatten());
        }
    }
}

/// An unknown folder matches any: `${ROOT}/db/c.h` is `**/db/c.h`. `None` where not even the name is known.
pub fn glob_of(folder: &str, word: &str) -> Option<String> {
    let word = CURRENT_FOLDER
        .iter()
        .find_map(|current| word.strip_prefix(current))
        .map_or(word.into(), |rest| format!(".{rest}"));
    match word.rsplit_once(['}', '>']) {
        None => Some(paths::join(folder, &word)),
        Some((_, tail)) => {
            let tail = paths::join("", tail.split_once('/')?.1);
            Some(format!("**/{}", tail.trim_start_matches("../"))).filter(|_| !matches!(&*tail, "" | ".."))
        }
    }
}
