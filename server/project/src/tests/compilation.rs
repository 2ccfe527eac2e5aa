//! Compile commands, and the headers that they make reachable.

use devirt_model::{Compilation, Compiler, CompilerFamily, CppStandard, Origin};
use proptest::prelude::*;
use serde_json::json;

use super::{Folder, mutated, seeded};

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

#[test]
fn a_command_is_split_as_its_format_and_its_system_say() {
    let definitions_of = |command: &str| {
        let commands = json!([{"directory": ".", "file": "a.cpp", "output": "a.o", "command": command}]);
        Folder::with(&[("a.cpp", ""), ("compile_commands.json", &commands.to_string())])
            .open()
            .config()
            .compilation
            .definitions
    };
    assert_eq!(definitions_of(r#"c++ -DA="two \"b\" \\ words" -D B"#), [r#"A two "b" \ words"#, "B 1"]);
    assert_eq!(definitions_of("/home/o'brien/c++ -DA"), ["A 1"]);
    assert_eq!(definitions_of(r#"C:\tools\cl.exe /DA=x\y /DB=\"b\""#), [r"A x\y", r#"B "b""#]);
}

fn compilation_of(command: &str) -> Compilation {
    let commands = json!([{"directory": ".", "file": "a.cpp", "command": command}]);
    Folder::with(&[("a.cpp", ""), ("compile_commands.json", &commands.to_string())]).open().config().compilation
}

#[test]
fn include_folders_are_found_however_they_are_passed() {
    for command in [
        "ccache cl.exe /Iinc",
        r#""C:\Program Files\sccache.exe" cl /I "inc\\""#,
        "clang --driver-mode=cl /I inc",
        "clang-cl /clang:-isystem /clang:inc",
        "clang++ -cxx-isystem inc",
        "clang++ -Xclang -isystem -Xclang inc",
        "g++ -Wp,-Iinc",
        "g++ --include-directory inc",
        "g++ -I=/inc --sysroot .",
    ] {
        assert_eq!(compilation_of(command).include_folders, ["inc"], "{command}");
    }
    assert_eq!(compilation_of("g++ /Include/b.cpp").include_folders, [""; 0]);
}

#[test]
fn a_quoted_colon_does_not_make_a_command_one_for_windows() {
    assert_eq!(compilation_of(r#"c++ -DSEP=\":\" -DA=b\ c"#).definitions, [r#"SEP ":""#, "A b c"]);
}

#[test]
fn the_headers_of_a_sysroot_are_read() {
    let sysroot = Folder::with(&[("usr/include/ui/widget.h", "")]);
    let flags = format!("--sysroot={}", sysroot.path("").display());
    let sources = Folder::with(&[("a.cpp", "#include <ui/widget.h>"), ("compile_flags.txt", &flags)]).load().1;
    assert!(sources.keys().any(|path| sysroot.path("usr/include/ui/widget.h") == *path));
}

#[test]
fn commands_name_the_compiler_and_its_modes() {
    let compiler = |family, major| Some(Compiler { family, major });
    let gcc = compilation_of("ccache /usr/bin/x86_64-linux-gnu-g++-12 -flto=auto -fno-rtti -frtti");
    assert_eq!((gcc.compiler, gcc.has_lto, gcc.lacks_rtti), (compiler(CompilerFamily::Gcc, Some(12)), true, false));
    assert_eq!(compilation_of("clang-cl").compiler, compiler(CompilerFamily::Clang, None));
    assert_eq!(compilation_of("c++").compiler, None);
    assert!(compilation_of("arm-none-eabi-g++").is_freestanding && !gcc.is_freestanding);
}

#[cfg(unix)]
#[test]
fn the_commands_of_msvc_say_as_much_as_others() {
    let folder = Folder::with(&[("src/a.cpp", ""), ("src/b.cpp", ""), ("out/CMakeCache.txt", "")]);
    let commands = json!([{
        "directory": r"C:\My Work\shop\out",
        "file": r"C:\My Work\shop\src\a.cpp",
        "command": r#"C:\PROGRA~1\MSVC\cl.exe /nologo /TP -DA /DB#2 -I"c:\My Work\shop\inc" /I..\src /GR- -std:c++17 @a.rsp"#,
    }]);
    folder.write("out/compile_commands.json", commands.to_string());
    folder.write("out/a.rsp", super::utf16(r"/external:I ..\deps\fmt", u16::to_le_bytes));
    let (project, sources, _) = folder.load();
    let compilation = project.config().compilation;
    assert_eq!(compilation.include_folders, ["inc", "src", "deps/fmt"]);
    assert_eq!(compilation.definitions, ["A 1", "B 2"]);
    assert_eq!(Vec::from_iter(compilation.compiled_files.unwrap()), ["src/a.cpp"]);
    assert_eq!((compilation.compiler.unwrap().family, compilation.lacks_rtti), (CompilerFamily::Msvc, true));
    assert_eq!(sources["src/a.cpp"].build.cpp_standard, Some(CppStandard(2017)));
}

#[cfg(unix)]
#[test]
fn the_flags_of_a_link_start_at_the_links_folder() {
    let folder = Folder::with(&[("a.cpp", ""), ("tools/flags.txt", "-I\ninc")]);
    std::os::unix::fs::symlink("tools/flags.txt", folder.path("compile_flags.txt")).unwrap();
    assert_eq!(folder.open().config().compilation.include_folders, ["inc"]);
}

const COMMANDS: &str = r#"[{"directory": ".", "file": "a.cpp", "command": "c++ -I 'é f' -DA=\"b\" @a.cpp -D"},
    {"directory": "out", "file": "../a.cpp", "arguments": ["cl", "/I", "..", "/DB"]}]"#;

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn damaged_commands_are_read_or_named(bytes in mutated(COMMANDS.into())) {
        let folder = Folder::with(&[("a.cpp", "")]);
        folder.write("compile_commands.json", &bytes);
        let (project, _, messages) = folder.load();
        prop_assert!(messages.is_empty() || project.config().compilation.compiled_files.is_none());
        if serde_json::from_str::<serde_json::Value>(&String::from_utf8_lossy(&bytes)).is_err() {
            prop_assert!(messages[0].starts_with("compile_commands.json was not read to its end"));
        }
    }
}

#[test]
fn any_build_file_can_turn_run_time_type_information_off() {
    let lacks_rtti = |files: &[(&str, &str)]| Folder::with(files).open().config().compilation.lacks_rtti;
    for file in [
        ("CMakeLists.txt", "target_compile_options(a PRIVATE $<$<CXX_COMPILER_ID:MSVC>:/GR->)"),
        ("cmake/arm.cmake", "set(CMAKE_CXX_FLAGS_INIT -fno-rtti)"),
        ("CMakePresets.json", r#"{"CMAKE_CXX_FLAGS": "-GR-"}"#),
        ("meson.build", "project('a', default_options: ['cpp_rtti=false'])"),
        ("meson.build", "project('a', default_options: {'cpp_rtti': false})"),
        (".bazelrc", "build --cxxopt=-fno-rtti"),
        ("configure.ac", "CXXFLAGS=-fno-rtti"),
        ("a.pro", "CONFIG -= exceptions \\\n  rtti"),
        ("a.pro", "CONFIG += rtti_off"),
        ("a.vcxproj", "<RuntimeTypeInfo Condition=\"'$(Configuration)'=='Release'\">false</RuntimeTypeInfo>"),
        ("Directory.Build.props", "<RuntimeTypeInfo>false</RuntimeTypeInfo>"),
        ("build.gradle", "cppFlags '-fno-rtti'"),
    ] {
        assert!(lacks_rtti(&[file]), "{file:?}");
    }
    assert!(lacks_rtti(&[("Makefile", "include flags"), ("flags", "CXXFLAGS += -fno-rtti")]));
    for file in [
        ("CMakeLists.txt", "add_compile_options(-frtti /GR)\nadd_subdirectory(blocks/gr-audio)"),
        ("meson.build", "project('a', default_options: ['cpp_rtti=true', 'werror=false'])"),
        ("a.pro", "CONFIG -= qt\nCONFIG += rtti"),
        ("a.vcxproj", "<RuntimeTypeInfo>true</RuntimeTypeInfo><MinimalRebuild>false</MinimalRebuild>"),
        ("README.md", "-fno-rtti"),
    ] {
        assert!(!lacks_rtti(&[file]), "{file:?}");
    }
}
