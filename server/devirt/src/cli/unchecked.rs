//! Tells of a path that was asked about and that can get no finding, since silence would pass for a clean result.

use std::collections::BTreeMap;

use devirt_analysis::counted;
use devirt_model::{File, Origin};

use super::session::Session;
use super::terminal;

/// A folder has the best of its files'.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    SetAside,
    OnRequest,
    Checked,
}

pub fn tell(session: &Session) {
    let db = session.db();
    let mut standings: BTreeMap<&str, Standing> = BTreeMap::new();
    for file in db.files().filter(|file| file.is_source(db) && file.origin(db) != Origin::Library) {
        for named in session.scope_around(file.path(db)) {
            let best = standings.entry(named).or_insert(Standing::SetAside);
            if *best != Standing::Checked {
                *best = standing(session, file).max(*best);
            }
        }
    }
    let with = |wanted: Standing| {
        let paths = Vec::from_iter(standings.iter().filter(|(_, each)| **each == wanted).map(|(path, _)| *path));
        let first = paths.first().map(|&path| if path.is_empty() { "the project" } else { path })?;
        Some(if paths.len() == 1 {
            first.to_owned()
        } else {
            format!("{first} and {}", counted(paths.len() - 1, "more path"))
        })
    };
    if let Some(paths) = with(Standing::OnRequest) {
        terminal::note(&format!(
            "nothing in {paths} is checked: tests, bundled libraries and generated files get findings only under \
             --select all, or where `include` in devirt.toml names them"
        ));
    }
    if let Some(paths) = with(Standing::SetAside) {
        terminal::note(&format!(
            "nothing in {paths} is checked: it is excluded, ignored, or in a folder that is set aside, such as a \
             build's. Take it out of `exclude`, or name it in `include`, in devirt.toml"
        ));
    }
}

fn standing(session: &Session, file: File) -> Standing {
    let db = session.db();
    if session.workspace.analysis().checks(file) {
        Standing::Checked
    } else if file.build(db).is_reported_on_request || file.origin(db) == Origin::Generated {
        Standing::OnRequest
    } else {
        Standing::SetAside
    }
}
