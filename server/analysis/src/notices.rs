//! What the user is told once about the whole project: whatever costs claims, and how to mend it.

use std::collections::BTreeSet;

use devirt_model::{Db, File, Role, Surface};

use crate::wording::counted;
use crate::{Analysis, reported_files, world};

impl Analysis<'_> {
    /// They need no body to be read.
    pub fn notices(&self) -> Vec<String> {
        let db = self.db;
        let troubled = db.files().filter_map(|file| Some((file, file.content(db).problem.as_ref()?)));
        let (bundled, own): (Vec<_>, Vec<_>) = troubled.partition(|(file, _)| file.build(db).role == Role::Bundled);
        let of_bundled = bundled.first().map(|(first, _)| {
            let (count, path) = (counted(bundled.len(), "file"), first.path(db));
            format!("devirt did not read all of {count} of bundled libraries, such as {path}; `devirt explain` says what that costs")
        });
        let problems = own.into_iter().map(|(file, problem)| {
            format!("{} was not read in full, because {problem}; the names in it are in doubt", file.path(db))
        });
        problems.chain(of_bundled).chain(missing_packages(db)).chain(undecided_world(db)).collect()
    }
}

fn missing_packages(db: &dyn Db) -> Option<String> {
    const MAX_NAMED: usize = 10;
    let of_file = |file: File| file.semantics(db).missing_packages(db, file);
    let packages: BTreeSet<_> = reported_files(db).flat_map(of_file).collect();
    let named: Vec<&str> = packages.iter().take(MAX_NAMED).map(|package| package.as_str()).collect();
    let rest = if packages.len() > MAX_NAMED { ", …" } else { "" };
    (!packages.is_empty()).then(|| {
        format!(
            "jars are missing: add them with --classpath, or in devirt.toml. No claim is made that depends on {} missing \
             from the class path ({}{rest})",
            counted(packages.len(), "package"),
            named.join(", "),
        )
    })
}

fn undecided_world(db: &dyn Db) -> Option<String> {
    let is_undecided = |file: &File| file.surface(db) == Surface::Undecided;
    let mut classes = reported_files(db).filter(is_undecided).flat_map(|file| file.semantics(db).classes(db, file));
    classes.any(|class| world::is_open_by_default(db, class)).then(|| {
        "for advice on public classes, pass --world closed or put world = \"closed\" in devirt.toml. They count as \
         API, since devirt cannot tell whether other code uses this project"
            .to_owned()
    })
}
