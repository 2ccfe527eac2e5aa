//! The commit and the remote of a Git work tree, read from its files. Git is not run, since it obeys the project.

use std::fs;
use std::path::{Path, PathBuf};

pub struct Checkout {
    pub commit: String,
    /// As written, so it may hold a password.
    pub remote: Option<String>,
}

impl Checkout {
    /// Of the work tree whose top is `folder`.
    pub fn read(folder: &Path) -> Option<Self> {
        let own = git_folder(folder)?;
        // A linked work tree shares all but its HEAD.
        let shared = text_of(&own.join("commondir")).map_or_else(|| own.clone(), |path| own.join(path.trim()));
        let head = text_of(&own.join("HEAD"))?;
        let branch = head.trim().strip_prefix("ref: ");
        let commit = match branch {
            Some(reference) => resolve(&shared, reference)?,
            None => head.trim().to_owned(),
        };
        if !matches!(commit.len(), 40 | 64) || !commit.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return None;
        }
        let config = text_of(&shared.join("config")).unwrap_or_default();
        let remote = remote_url(&config, branch.and_then(|reference| reference.strip_prefix("refs/heads/")));
        Some(Self { commit, remote: remote.map(str::to_owned) })
    }
}

/// In a submodule or a linked work tree, `.git` is a file that names it.
fn git_folder(top: &Path) -> Option<PathBuf> {
    let path = top.join(".git");
    if path.is_dir() { Some(path) } else { Some(top.join(text_of(&path)?.strip_prefix("gitdir:")?.trim())) }
}

fn resolve(git_folder: &Path, reference: &str) -> Option<String> {
    if let Some(commit) = text_of(&git_folder.join(reference)) {
        return Some(commit.trim().to_owned());
    }
    let packed = text_of(&git_folder.join("packed-refs"))?;
    let (commit, _) = packed.lines().filter_map(|line| line.split_once(' ')).find(|(_, name)| *name == reference)?;
    Some(commit.to_owned())
}

/// That of the branch's own remote, else of `origin`, else the first.
fn remote_url<'a>(config: &'a str, branch: Option<&str>) -> Option<&'a str> {
    let urls = settings(config, "remote", "url");
    let url_of = |remote: &str| urls.iter().find(|(name, _)| *name == remote);
    let tracked = settings(config, "branch", "remote").into_iter().find(|(name, _)| Some(*name) == branch);
    let (_, url) = tracked.and_then(|(_, remote)| url_of(remote)).or_else(|| url_of("origin")).or(urls.first())?;
    Some(url)
}

/// The name and the value of each `[section "name"]` that has `key = value`.
fn settings<'a>(config: &'a str, section: &str, key: &str) -> Vec<(&'a str, &'a str)> {
    let (mut found, mut name) = (Vec::new(), None);
    for line in config.lines().map(str::trim) {
        if let Some(header) = line.strip_prefix('[') {
            let mut parts = header.split('"');
            let is_wanted = parts.next().is_some_and(|kind| kind.trim().eq_ignore_ascii_case(section));
            name = parts.next().filter(|_| is_wanted);
        } else if let (Some(name), Some((left, value))) = (name, line.split_once('='))
            && left.trim().eq_ignore_ascii_case(key)
        {
            found.push((name, value.trim().trim_matches('"')));
        }
    }
    found
}

/// A pipe would never end.
fn text_of(path: &Path) -> Option<String> {
    if !path.is_file() {
        return None;
    }
    Some(String::from_utf8_lossy(&fs::read(path).ok()?).into_owned())
}
