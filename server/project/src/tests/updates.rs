//! Following the disk.

use std::collections::BTreeSet;
use std::fs;
use std::sync::mpsc;
use std::time::Duration;

use devirt_cpp::Cpp;
use devirt_model::{Change, Origin, Surface};
use proptest::prelude::*;
use proptest::sample::select;

use super::{Folder, apply, seeded};
use crate::{DiskChanges, Project, Settings, Update};

const FOLDERS: &[&str] =
    &["", "include", "src", "src/inner", "lib/include", "test", "out", "out/include", "target/src/main", "vendor"];
const NAMES: &[&str] = &["a.cpp", "a.h", "b.h", "c.h", "a.h", "b.h", "c.h", "table.def", "A.java", "a.i", "beans.xml"];
#[rustfmt::skip]
const LINES: &[&str] = &[
    "struct A {};", "int main() {}", "// @generated", "package shop;", "#!", "JNIEnv f(\"A\");", "%include <c.h>",
    "#include \"a.h\"", "#include \"b.h\"", "#include <c.h>", "#include <inner/b.h>", "#include \"../c.h\"",
    "#include IMPL", "#define IMPL <c.h>",
    "#include \"a.h\"", "#include \"b.h\"", "#include <table.def>", "#include <beans.xml>", "\0\0\0\0\0\0\0\0",
];
/// `LIBRARY` is a folder outside the project.
#[rustfmt::skip]
const SHAPING_FILES: &[(&str, &str)] = &[
    ("CMakeLists.txt", "add_executable(shop a.cpp)"), ("CMakeLists.txt", "install(FILES a.h DESTINATION include)"),
    ("CMakeLists.txt", "file(GLOB all src/*.h)\ninclude(src/table.def)\ninstall(FILES ${all} DESTINATION include)"),
    ("CMakeLists.txt", "add_executable(shop a.cpp)\nadd_executable(a_test src/a.cpp)\nadd_library(m MODULE lib/include/a.cpp)"),
    ("src/table.def", "install(DIRECTORY test DESTINATION include)"),
    ("src/Makefile", "cc -o shop"), ("out/CMakeCache.txt", ""), ("pom.xml", ""), (".gitignore", "src/"),
    ("devirt.toml", "exclude = ['a.h']"), ("devirt.toml", "public = ['b.h']"), ("compile_flags.txt", "-ILIBRARY"),
    ("compile_commands.json", r#"[{"directory": ".", "file": "src/a.cpp", "arguments": ["c++"]}]"#),
    ("src/Makefile", "CXXFLAGS = -fno-rtti"), ("src/arm.ini", "cpp_rtti = false"),
    ("src/pyvenv.cfg", ""), ("src/.git", ""), ("src/module-info.java", "module shop { exports shop; }"),
];

#[derive(Clone, Debug)]
enum Step {
    Write(String, String),
    Remove(String),
    Move(String, String),
    Link(String, String),
}

fn step() -> impl Strategy<Value = Step> {
    let file = || (select(FOLDERS), select(NAMES)).prop_map(|(folder, name)| crate::paths::join(folder, name));
    let folder = || select(&FOLDERS[1..]).prop_map(str::to_owned);
    let text = || prop::collection::vec(select(LINES), 0..3).prop_map(|lines| lines.join("\n"));
    prop_oneof![
        30 => (file(), text()).prop_map(|(path, text)| Step::Write(path, text)),
        12 => file().prop_map(Step::Remove),
        4 => (file(), file()).prop_map(|(from, to)| Step::Move(from, to)),
        3 => select(SHAPING_FILES).prop_map(|(path, text)| Step::Write(path.to_owned(), text.to_owned())),
        2 => select(SHAPING_FILES).prop_map(|(path, _)| Step::Remove(path.to_owned())),
        1 => folder().prop_map(Step::Remove),
        1 => (folder(), folder()).prop_map(|(from, to)| Step::Move(from, to)),
        1 => select(&["src", "src/b.h", "c.h"][..]).prop_map(|target| Step::Link("include/link".into(), target.into())),
        1 => Just(Step::Remove("include/link".into())),
    ]
}

impl Step {
    /// Gives the paths that a watcher would. A step may find nothing to do.
    fn take(self, folder: &Folder, library: &Folder) -> Vec<String> {
        let make_room = |path: &str| fs::create_dir_all(folder.path(path).parent().unwrap()).unwrap();
        match self {
            Self::Write(path, text) => {
                folder.write(&path, text.replace("LIBRARY", library.path("").to_str().unwrap()));
                vec![path]
            }
            Self::Remove(path) => {
                let _ = fs::remove_file(folder.path(&path)).or_else(|_| fs::remove_dir_all(folder.path(&path)));
                vec![path]
            }
            Self::Move(from, to) => {
                make_room(&to);
                let _ = fs::rename(folder.path(&from), folder.path(&to));
                vec![from, to]
            }
            Self::Link(link, _target) => {
                make_room(&link);
                #[cfg(unix)]
                let _ = std::os::unix::fs::symlink(folder.path(&_target), folder.path(&link));
                vec![link]
            }
        }
    }
}

fn update(project: &mut Project, folder: &Folder, paths: &[impl AsRef<str>]) -> Update {
    project.update(&DiskChanges::Paths(paths.iter().map(|path| folder.path(path.as_ref())).collect()), &Cpp)
}

proptest! {
    #![proptest_config(seeded(150))]

    /// With the ballast the project is near the size up to which a `main` makes it a program.
    #[test]
    fn after_any_changes_the_files_are_those_of_a_fresh_load(
        start in prop::collection::vec(step(), 0..40),
        ballast in prop_oneof![3 => Just(0), 1 => 35..50],
        bursts in prop::collection::vec(prop::collection::vec(step(), 1..3), 1..20),
    ) {
        let (folder, library) = (Folder::with(&[(".git/HEAD", "")]), Folder::with(&[("c.h", "#include <b.h>"), ("b.h", "")]));
        for index in 0..ballast {
            ["cpp", "java"].iter().for_each(|extension| folder.write(&format!("more/B{index}.{extension}"), ""));
        }
        start.into_iter().for_each(|step| _ = step.take(&folder, &library));
        let (mut project, mut sources, _) = folder.load();
        for burst in bursts {
            let changed = Vec::from_iter(burst.into_iter().flat_map(|step| step.take(&folder, &library)));
            match update(&mut project, &folder, &changed) {
                Update::Files(changes) => apply(&mut sources, changes),
                Update::Reload => (project, sources, _) = folder.load(),
            }
            let (fresh, expected, _) = folder.load();
            prop_assert_eq!(&sources, &expected);
            prop_assert_eq!((project.size(), project.messages()), (fresh.size(), fresh.messages()));
            prop_assert_eq!(project.config().compilation, fresh.config().compilation);
        }
    }
}

/// Two changes are kept from the project, which it would find if it listed or judged everything again.
#[test]
fn an_everyday_change_has_no_other_file_looked_at() {
    let files = ["include/a.h", "src/a.cpp", "src/b.h", "java/A.java", "out/include/a.h", "out/CMakeCache.txt"];
    let folder = Folder::with(&files.map(|path| (path, "#include <a.h>\n#include <new.h>")));
    let (mut project, ..) = folder.load();
    folder.write("src/unannounced.cpp", "");
    folder.write("src/b.h", "struct Unannounced;");
    let mut changes_after = |step: Step, reported: &str| {
        step.take(&folder, &folder);
        let Update::Files(changes) = update(&mut project, &folder, &[reported]) else { panic!("no setting changed") };
        BTreeSet::from_iter(changes.iter().map(|change| change.path().to_owned()))
    };
    for path in ["src/c.cpp", "src/c.h", "include/new.h", "java/B.java", "java/beans.xml", "out/made.cpp"] {
        let write = |text: &str| Step::Write(path.into(), text.into());
        for step in [write("#include <a.h>"), write("#include <vector>"), Step::Remove(path.into())] {
            assert_eq!(changes_after(step, path), [path.to_owned()].into());
        }
    }
    assert_eq!(changes_after(Step::Write("new/deep/d.cpp".into(), "".into()), "new"), ["new/deep/d.cpp".into()].into());
    assert_eq!(changes_after(Step::Remove("new".into()), "new"), ["new/deep/d.cpp".into()].into());
    assert_eq!(changes_after(Step::Write("out/a.o".into(), "".into()), "out/a.o"), [].into());
    assert_eq!(changes_after(Step::Write(".gitignore".into(), "".into()), ".gitignore").len(), 2);
}

#[test]
fn settings_that_appear_below_the_root_move_it() {
    let folder = Folder::with(&[(".git/HEAD", ""), ("app/a.cpp", "")]);
    let mut project = Project::open(&folder.path("app"), Settings::default()).unwrap();
    project.load(&Cpp);
    folder.write("app/devirt.toml", "");
    assert!(matches!(update(&mut project, &folder, &["app/devirt.toml"]), Update::Reload));
}

#[test]
fn a_jar_or_a_class_that_the_settings_name_is_followed() {
    let settings = "classpath = ['jars/*', 'later.jar', 'classes']";
    let folder = Folder::with(&[("A.java", ""), ("devirt.toml", settings), ("jars/a.txt", ""), ("classes/a.txt", "")]);
    for (path, reloads) in [("jars/a.jar", true), ("later.jar", true), ("classes/b/B.class", true), ("B.class", false)]
    {
        let (mut project, ..) = folder.load();
        folder.write(path, "PK");
        assert_eq!(matches!(update(&mut project, &folder, &[path]), Update::Reload), reloads, "{path}");
    }
}

#[test]
fn a_third_partys_header_is_read_again_once_it_is_saved() {
    let library = Folder::with(&[("widget.h", "")]);
    let flags = format!("-I{}", library.path("").display());
    let folder = Folder::with(&[("a.cpp", "#include <widget.h>"), ("compile_flags.txt", &flags)]);
    let (mut project, mut sources, _) = folder.load();
    library.write("widget.h", "struct Widget;");
    let Update::Files(changes) = update(&mut project, &library, &["widget.h"]) else { panic!("no setting changed") };
    assert_eq!(changes.len(), 1);
    apply(&mut sources, changes);
    assert_eq!(sources, folder.load().1);
}

#[test]
fn a_buffer_has_the_standing_that_its_file_would() {
    let folder = Folder::with(&[("include/a.h", "saved"), ("src/a.cpp", "")]);
    let (mut project, sources, _) = folder.load();
    let standing = |path| project.source_file(&folder.path(path), "typed").map(|file| (file.origin, file.surface));
    assert_eq!(standing("include/new.h"), Some((Origin::Project, Surface::Public)));
    assert_eq!(standing("vendor/new.h"), Some((Origin::Unreported, Surface::Private)));
    assert_eq!([standing("notes.txt"), standing("../outside.h")], [None, None]);
    assert_eq!(project.saved_state("include/a.h"), Change::Saved(sources["include/a.h"].clone()));
    assert_eq!(project.saved_state("include/new.h"), Change::Removed("include/new.h".into()));
}

#[test]
fn the_project_keeps_no_text_that_it_has_given_out() {
    let folder = Folder::with(&[("a.cpp", "int a;"), ("a.i", "%include <a.h>"), ("a.h", "int b;")]);
    let (mut project, mut sources, _) = folder.load();
    folder.write("b.cpp", "int c;");
    let Update::Files(changes) = update(&mut project, &folder, &["b.cpp"]) else { panic!("no setting changed") };
    apply(&mut sources, changes);
    // The header and its stand-in for SWIG share one text.
    let holders = sources.values().map(|source| std::sync::Arc::strong_count(&source.text));
    assert_eq!(Vec::from_iter(holders), [1, 2, 2, 1, 1]);
    assert!(project.is_saved(&sources["b.cpp"]));
    assert!(!project.is_saved(&project.source_file(&folder.path("b.cpp"), "int d;").unwrap()));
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
        let Update::Files(changes) = project.update(&changes, &Cpp) else { panic!("no setting changed") };
        apply(&mut sources, changes);
    }
}
