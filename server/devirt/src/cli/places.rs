//! Paths as each kind of reader wants them.

use std::borrow::Cow;
use std::path::Path;

use devirt_model::{Db, File, Location};
use devirt_project::RealPath;

use crate::output::excerpt::inert_path;

/// The folder from which paths are spelled.
pub struct PathStyle {
    root: RealPath,
    base: RealPath,
}

impl PathStyle {
    /// From the current folder, so that a terminal can open them and `explain` takes them.
    pub fn for_terminal(root: &RealPath) -> Self {
        Self { root: root.clone(), base: RealPath::of(Path::new(".")) }
    }

    /// From the top of the Git repository, where code hosts look for them. The project may be a folder in it.
    pub fn for_code_host(root: &RealPath) -> Self {
        let top = root.ancestors().find(|folder| folder.join(".git").exists());
        Self { root: root.clone(), base: RealPath::of(top.unwrap_or(root)) }
    }

    /// With `/`, and absolute where the file is not below the base.
    pub fn path<'db>(&self, db: &'db dyn Db, file: File) -> Cow<'db, str> {
        if self.base == self.root {
            return file.path(db).into();
        }
        self.base.spell(&self.root.on_disk(file.path(db))).into()
    }

    /// `path:line:column`, fit for a terminal.
    pub fn text(&self, db: &dyn Db, location: Location) -> String {
        format!("{}:{}:{}", inert_path(&self.path(db, location.file)), location.line(db), location.column(db))
    }
}
