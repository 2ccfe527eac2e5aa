//! From the paths that a script writes to the project's files.

use crate::tree::is_wildcard;
use crate::value::{EXTERNAL, UNKNOWN};
use crate::{BuildLocation, System, paths};

/// What scripts are told are the absolute paths of the project's root and of its build folder.
pub const SOURCE_ROOT: &str = "/<source>";
pub const BUILD_ROOT: &str = "/<build>";

/// Where in a build something is said.
#[derive(Clone, Debug)]
pub struct Site {
    pub system: System,
    /// The folder of the outermost build.
    pub root: String,
    /// The folder of the innermost project, which holds all that an unknown value could name.
    pub project: String,
    /// Where relative paths start.
    pub folder: String,
    pub place: BuildLocation,
}

impl Site {
    pub fn of_file(system: System, path: &str) -> Self {
        let folder = paths::parent(path).to_owned();
        let place = BuildLocation { file: path.into(), line: 0 };
        Self { system, root: folder.clone(), project: folder.clone(), folder, place }
    }

    /// The glob of the project's files that one alternative of a path may mean.
    pub fn pattern(&self, written: &str) -> Option<String> {
        let pattern = if let Some(rest) = written.strip_prefix(SOURCE_ROOT) {
            paths::join("", rest.trim_start_matches('/'))
        } else if let Some((_, rest)) = written.rsplit_once("../").filter(|(before, _)| before.contains(UNKNOWN)) {
            paths::join(&self.project, &format!("{UNKNOWN}/{rest}"))
        } else if written.starts_with(UNKNOWN) {
            paths::join(&self.project, written)
        } else if written.starts_with(EXTERNAL) && (written.contains('/') || !written.contains('.')) {
            let rest = paths::include_suffix(written.split_once('/')?.1).trim_end_matches('/');
            if rest.is_empty() || rest.starts_with(is_wildcard) || rest.ends_with('.') {
                return None;
            }
            paths::join(&self.project, &format!("{UNKNOWN}/{rest}"))
        } else {
            paths::join(&self.folder, written)
        };
        (!paths::is_outside(&pattern)).then_some(pattern)
    }

    /// A path that means the same anywhere.
    pub fn absolute(&self, written: &str) -> String {
        absolute_from(&source_path(&self.folder), written)
    }
}

pub fn source_path(path: &str) -> String {
    paths::join(SOURCE_ROOT, path)
}

pub fn absolute_from(base: &str, written: &str) -> String {
    let is_loose = written.starts_with(UNKNOWN) || written.starts_with(EXTERNAL);
    if is_loose { written.to_owned() } else { paths::join(base, written) }
}
