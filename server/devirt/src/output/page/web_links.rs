//! Where the project's files are on the web.

use std::collections::BTreeSet;
use std::path::Path;

use serde::Serialize;
use url::Url;

use super::checkout::Checkout;

/// A Git work tree that holds the project, or that lies in it.
#[derive(Serialize)]
pub struct Repository {
    /// How the paths of its files start in the project, and what stands for that in the repository.
    folder: String,
    prefix: String,
    commit: String,
    /// With `{path}` and `{line}`.
    link: Option<String>,
}

/// The innermost first.
pub fn repositories<'a>(root: &Path, paths: impl Iterator<Item = &'a str>) -> Vec<Repository> {
    let folders: BTreeSet<&str> =
        paths.flat_map(|path| path.match_indices('/').map(|(end, _)| &path[..=end])).collect();
    let inside = folders.into_iter().rev().filter(|folder| Path::new(folder).is_relative());
    let mut found =
        Vec::from_iter(inside.filter_map(|folder| Repository::at(&root.join(folder), folder, String::new())));
    if let Some(top) = root.ancestors().find(|folder| folder.join(".git").exists()) {
        let below = root.iter().skip(top.iter().count());
        found.extend(Repository::at(top, "", below.map(|name| format!("{}/", name.to_string_lossy())).collect()));
    }
    found
}

impl Repository {
    fn at(top: &Path, folder: &str, prefix: String) -> Option<Self> {
        let Checkout { commit, remote } = Checkout::read(top)?;
        let link = remote.and_then(|remote| link(&remote, &commit));
        Some(Self { folder: folder.to_owned(), prefix, commit, link })
    }
}

fn link(remote: &str, commit: &str) -> Option<String> {
    let url = parse(remote)?;
    let (host, path) = (url.domain().filter(|host| host.contains('.'))?.to_lowercase(), url.path().trim_matches('/'));
    let path = path.strip_suffix(".git").unwrap_or(path);
    // Only the host and the path are taken, so neither a user, a password nor a query can reach the page.
    let site = match (url.scheme(), url.port()) {
        (scheme @ ("http" | "https"), Some(port)) => format!("{scheme}://{host}:{port}"),
        ("http", None) => format!("http://{host}"),
        ("https" | "ssh" | "git" | "git+ssh", _) => format!("https://{}", host.trim_start_matches("ssh.")),
        _ => return None,
    };
    let is_at = |domain: &str| host == domain || host.ends_with(&format!(".{domain}"));
    Some(if is_at("dev.azure.com") || is_at("visualstudio.com") {
        let over_ssh = path.strip_prefix("v3/").and_then(|path| path.rsplit_once('/'));
        let page = match over_ssh {
            Some((project, name)) => format!("https://dev.azure.com/{project}/_git/{name}"),
            None => format!("{site}/{path}"),
        };
        format!(
            "{page}?path=/{{path}}&version=GC{commit}&line={{line}}&lineEnd={{line}}&lineStartColumn=1&lineEndColumn=999"
        )
    } else if is_at("bitbucket.org") {
        format!("{site}/{path}/src/{commit}/{{path}}#lines-{{line}}")
    } else if is_at("googlesource.com") {
        format!("{site}/{path}/+/{commit}/{{path}}#{{line}}")
    } else if is_at("codeberg.org") {
        format!("{site}/{path}/src/commit/{commit}/{{path}}#L{{line}}")
    } else if is_at("sr.ht") {
        format!("{site}/{path}/tree/{commit}/item/{{path}}#L{{line}}")
    } else if host.contains("gitlab") {
        format!("{site}/{path}/-/blob/{commit}/{{path}}#L{{line}}")
    } else {
        format!("{site}/{path}/blob/{commit}/{{path}}#L{{line}}")
    })
}

/// Also `git@host:path`.
fn parse(remote: &str) -> Option<Url> {
    let text = if remote.contains("://") {
        remote.to_owned()
    } else {
        let (host, path) = remote.rsplit('@').next()?.split_once(':')?;
        format!("ssh://{host}/{path}")
    };
    let url = Url::parse(&text).ok()?;
    // A password with a bare `/`, `?` or `#` has been taken for a host and a path.
    let is_misread = url[url::Position::BeforePath..].contains('@');
    (!is_misread && !url.path().contains([';', '='])).then_some(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_host_has_its_own_form() {
        for (remote, expected) in [
            ("git@github.com:us/it.git", "https://github.com/us/it/blob/C/{path}#L{line}"),
            ("ssh://git@ssh.github.com:443/us/it", "https://github.com/us/it/blob/C/{path}#L{line}"),
            ("https://gitlab.example:8443/a/b/c.git/", "https://gitlab.example:8443/a/b/c/-/blob/C/{path}#L{line}"),
            ("https://bitbucket.org/us/it", "https://bitbucket.org/us/it/src/C/{path}#lines-{line}"),
            ("git@ssh.dev.azure.com:v3/us/all/it", "https://dev.azure.com/us/all/_git/it?path=/{path}&version=GCC&"),
        ] {
            let link = link(remote, "C").unwrap();
            assert!(link.starts_with(expected), "{link}");
        }
    }

    #[test]
    fn what_is_not_on_the_web_has_no_link() {
        for remote in ["/srv/git/it.git", "../it", r"C:\git\it", "file:///it", "work:us/it", "javascript://a.b/c"] {
            assert_eq!(link(remote, "C"), None, "{remote}");
        }
    }

    #[test]
    fn no_part_of_a_login_is_kept() {
        let separators = ["", "/", "?", "#", "@", ":", "\\", "%", " ", ".", ";", "://"];
        for (one, other) in separators.iter().flat_map(|one| separators.map(|other| (one, other))) {
            for remote in [
                format!("https://secret{one}secret.secret:1{other}secret@host.example/us/it.git"),
                format!("secret{one}secret.secret:{other}secret@host.example:us/it.git"),
                format!("https://host.example/us/it.git?token{one}secret#{other}secret"),
            ] {
                let link = link(&remote, "C").unwrap_or_default();
                assert!(!link.contains("secret"), "{remote} gives {link}");
            }
        }
    }
}
