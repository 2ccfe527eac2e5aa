//! Following the disk.

use std::fs;
use std::sync::mpsc;
use std::time::Duration;

use devirt_cpp::Cpp;
use devirt_model::{Change, Origin, Surface};
use proptest::prelude::*;

use super::{Folder, apply, seeded};
use crate::{DiskChanges, Update};

#[rustfmt::skip]
const PATHS: &[&str] = &[
    "a.cpp", "a.h", "include/b.h", "src/c.h", "src/table.def", "out/a.h", "out/CMakeCache.txt", "CMakeLists.txt",
    ".gitignore", "devirt.toml", "compile_flags.txt", "notes.txt", "a.i", "ui/form.ui",
];
#[rustfmt::skip]
const TEXTS: &[&str] = &[
    "", "# a", "struct A {};", "int main() {}", "#include <c.h>", "#include <table.def>", "// @generated", "src/",
    "add_executable(shop a.cpp)", "install(FILES a.h DESTINATION include)", "-DA", "%include <c.h>",
];

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn after_any_changes_the_files_are_those_of_a_fresh_load(
        steps in prop::collection::vec((prop::sample::select(PATHS), prop::option::weighted(0.8, prop::sample::select(TEXTS))), 1..30),
    ) {
        let folder = Folder::with(&[]);
        let (mut project, mut sources, _) = folder.load();
        for (step, (path, text)) in steps.into_iter().enumerate() {
            let changed = match text {
                Some(_) if path == "devirt.toml" => {
                    folder.write(path, format!("exclude = ['{}']", PATHS[step % 4]));
                    path
                }
                Some(text) => {
                    folder.write(path, text);
                    path
                }
                None => {
                    let top = path.split('/').next().unwrap();
                    let _ = fs::remove_file(folder.path(top)).or_else(|_| fs::remove_dir_all(folder.path(top)));
                    top
                }
            };
            match project.update(&DiskChanges::Paths([folder.path(changed)].into()), &Cpp) {
                Update::Files(loaded) => apply(&mut sources, loaded.changes),
                Update::Reload => (project, sources, _) = folder.load(),
            }
            let (fresh, expected, _) = folder.load();
            prop_assert_eq!(&sources, &expected);
            prop_assert_eq!(project.config().compilation, fresh.config().compilation);
        }
    }
}

#[test]
fn a_buffer_has_the_standing_that_its_file_would() {
    let folder = Folder::with(&[("include/a.h", "saved"), ("src/a.cpp", "")]);
    let (project, sources, _) = folder.load();
    let standing = |path| project.source_file(&folder.path(path), "typed").map(|file| (file.origin, file.surface));
    assert_eq!(standing("include/new.h"), Some((Origin::Project, Surface::Public)));
    assert_eq!(standing("vendor/new.h"), Some((Origin::Unreported, Surface::Private)));
    assert_eq!([standing("notes.txt"), standing("../outside.h")], [None, None]);
    assert_eq!(project.saved_state(&folder.path("include/a.h")), Change::Saved(sources["include/a.h"].clone()));
    assert_eq!(project.saved_state(&folder.path("include/new.h")), Change::Removed("include/new.h".into()));
}

#[test]
fn the_watcher_brings_a_branch_switch() {
    let folder = Folder::with(&[("a.cpp", "")]);
    let (mut project, mut sources, _) = folder.load();
    let (sender, receiver) = mpsc::channel();
    let _watcher = crate::Watcher::start(project.root(), move |changes| drop(sender.send(changes))).unwrap();
    (0..1000).for_each(|index| folder.write(&format!("new/{}/{index}.h", index % 10), "struct A;"));
    fs::remove_file(folder.path("a.cpp")).unwrap();
    let expected = folder.load().1;
    while sources != expected {
        let changes = receiver.recv_timeout(Duration::from_secs(60)).unwrap();
        let Update::Files(loaded) = project.update(&changes, &Cpp) else { panic!("no setting changed") };
        apply(&mut sources, loaded.changes);
    }
}
