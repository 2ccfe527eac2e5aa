//! Compile commands, and the headers that they make reachable.

use devirt_model::Origin;
use serde_json::json;

use super::Folder;

#[test]
fn commands_give_folders_definitions_and_compiled_files() {
    let folder = Folder::with(&[
        ("src/a.cpp", ""),
        ("src/b.cpp", ""),
        ("out/CMakeCache.txt", ""),
        ("out/a.rsp", "-DFROM_FILE="),
    ]);
    let directory = folder.path("out");
    let commands = json!([
        {"directory": directory, "file": "../src/a.cpp", "command": "c++ -I.. -isystem '../my inc' -DAPI \"-DMAX(a,b)=a\" @a.rsp"},
        {"directory": directory, "file": folder.path("src/b.cpp"), "arguments": ["cl.exe", "/I", "gen", "/DAPI", "-D", "API=2"]},
    ]);
    folder.write("out/compile_commands.json", format!("\u{feff}{commands}"));
    let compilation = folder.open().config().compilation;
    assert_eq!(compilation.include_folders, ["", "my inc", "out/gen"]);
    assert_eq!(compilation.definitions, ["API 1", "MAX(a,b) a", "FROM_FILE", "API 2"]);
    assert_eq!(compilation.compiled_files.unwrap(), ["src/a.cpp", "src/b.cpp"].map(String::from).into_iter().collect());
}

#[test]
fn commands_that_are_cut_off_or_from_elsewhere_do_not_tell_what_is_compiled() {
    let folder = Folder::with(&[("a.cpp", "")]);
    folder.write("compile_commands.json", r#"[{"directory": "/elsewhere", "file": "a.cpp", "command": "c++"}]"#);
    assert_eq!(folder.open().config().compilation.compiled_files, None);
    folder.write("compile_commands.json", r#"[{"directory": ".", "file": "a.cpp", "command": "c++ -DA"}, {"dir"#);
    let (project, _, messages) = folder.load();
    assert_eq!(project.config().compilation.definitions, ["A 1"]);
    assert_eq!(project.config().compilation.compiled_files, None);
    assert!(messages[0].starts_with("compile_commands.json was not read to its end"));
    folder.write("devirt.toml", "compile-commands = 'nowhere'");
    assert!(folder.error().starts_with("cannot read the compile commands"));
}

#[test]
fn only_the_third_party_headers_that_are_included_are_read() {
    let library = Folder::with(&[("ui/widget.h", "#include \"base.h\""), ("ui/base.h", ""), ("ui/unused.h", "")]);
    let flags = format!("-I\r\n{}\r\n", library.path("").display());
    let folder = Folder::with(&[("a.cpp", "#include <ui/widget.h>\n#include <vector>"), ("compile_flags.txt", &flags)]);
    let sources = folder.load().1;
    let headers = sources.values().filter(|source| source.origin == Origin::Library);
    let paths = Vec::from_iter(headers.map(|header| std::path::PathBuf::from(&header.path)));
    assert_eq!(paths, [library.path("ui/base.h"), library.path("ui/widget.h")]);
}
