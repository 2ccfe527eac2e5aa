//! Paths by each platform's rules. `tests/windows/run` runs these under Wine.

use crate::sandbox::{CPP, DEVIRT, Run, Sandbox, with_final_circle};

const SHAPES: &str = "#pragma once
// Shapes.
struct Shape { virtual int area() const = 0; };
struct Circle : Shape { int area() const override { return 3; } };
";

const USER: &str = "int twice(const Circle& circle) { return 2 * circle.area(); }
int main() { return twice(Circle{}); }
";

fn verdicts(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    sandbox.records(arguments).iter().map(|site| site["verdict"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn an_include_may_have_backslashes_and_another_letter_case() {
    for (name, include) in [("Geo/Shapes.h", r"geo\SHAPES.H"), ("Geo/Shapes.tbl", "../GEO/shapes.tbl")] {
        let main = format!("#include \"{include}\"\n{USER}");
        let sandbox = Sandbox::new(&[(name, SHAPES), ("src/main.cpp", &main)]);
        assert_eq!(verdicts(&sandbox, "sites --world closed"), ["monomorphic"], "{include}");
    }
}

#[test]
fn a_header_is_api_when_a_public_one_includes_it_in_another_letter_case() {
    let build = "add_library(geo src/main.cpp)\ninstall(FILES include/geo.h DESTINATION include)\n";
    let main = format!("#include \"../include/geo.h\"\n{}", USER.lines().next().unwrap());
    let files = [("CMakeLists.txt", build), ("src/Shapes.h", SHAPES), ("src/main.cpp", &main)];
    let sandbox = Sandbox::new(&files);
    sandbox.write("include/geo.h", "#include \"../src/shapes.h\"\n");
    assert_eq!(verdicts(&sandbox, "sites"), ["monomorphic"]);
    assert_eq!(sandbox.findings("check --select final-class"), [""; 0]);
}

#[test]
fn a_file_with_a_path_past_260_characters_is_checked_and_fixed() {
    let name = format!("{}shapes.cpp", "a_folder_with_a_long_name/".repeat(12));
    let sandbox = Sandbox::new(&[("devirt.toml", ""), (&name, CPP)]);
    assert_eq!(sandbox.findings(&format!("check --select final-class {name}")), [format!("{name}:4:8 final-class")]);
    sandbox.run("fix --select final-class").exits(0);
    assert_eq!(sandbox.read(&name), with_final_circle(CPP));
}

#[test]
fn a_compile_command_of_msvc_gives_the_definitions_and_the_include_folders() {
    let main = format!("#include <shapes.h>\n{}", USER.replace("const Circle&", "const FIGURE&"));
    let other = SHAPES.replace("Circle", "Square");
    let sandbox = Sandbox::new(&[("my inc/shapes.h", SHAPES), ("other/shapes.h", &other), ("src/main.cpp", &main)]);
    let root = if cfg!(windows) { sandbox.root().to_str().unwrap().to_lowercase() } else { r"c:\geo".to_owned() };
    let command = format!(r#"C:\VC\bin\cl.exe /nologo /TP /DFIGURE=Circle /I"{root}\my inc" /c {root}\src\main.cpp"#);
    let entry = serde_json::json!({"directory": root, "file": format!(r"{root}\src\main.cpp"), "command": command});
    sandbox.write("compile_commands.json", format!("[{entry}]"));
    assert_eq!(sandbox.findings("check --world closed --select final-class"), ["my inc/shapes.h:4:8 final-class"]);
}

#[test]
fn a_visual_studio_solution_tells_a_program_from_a_library() {
    let solution = "\u{feff}\r\nMicrosoft Visual Studio Solution File, Format Version 12.00\r\n\
        Project(\"{8BC9CEB8-8B4A-11D0-8D11-00A0C91BC942}\") = \"Geo\", \"Geo\\Geo.vcxproj\", \"{1}\"\r\nEndProject\r\n";
    let project = r#"<Project xmlns="http://schemas.microsoft.com/developer/msbuild/2003">
        <PropertyGroup><ConfigurationType>Application</ConfigurationType></PropertyGroup>
        <ItemGroup><ClCompile Include="..\src\Main.cpp" /><ClInclude Include="..\src\Shapes.h" /></ItemGroup>
        </Project>"#;
    let main = format!("#include \"Shapes.h\"\n{USER}");
    let files =
        [("Geo.sln", solution), ("Geo/Geo.vcxproj", project), ("src/shapes.h", SHAPES), ("src/main.cpp", &main)];
    let sandbox = Sandbox::new(&files);
    assert_eq!(sandbox.findings("check --select final-class"), ["src/shapes.h:4:8 final-class"]);
    sandbox.replace("Geo/Geo.vcxproj", "Application", "StaticLibrary");
    sandbox.write("src/main.cpp", main.replace("int main()", "int run()"));
    assert_eq!(sandbox.findings("check --select final-class"), [""; 0]);
}

#[test]
fn each_form_of_a_path_names_the_same_file() {
    let sandbox = Sandbox::new(&[("devirt.toml", ""), ("Src/Shapes.cpp", CPP), ("other/empty.cpp", "")]);
    let whole = sandbox.root().join("Src").join("Shapes.cpp").to_str().unwrap().to_owned();
    let mut forms = vec!["./other/../Src//Shapes.cpp".to_owned(), whole.clone()];
    if cfg!(windows) {
        forms.extend([r"Src\Shapes.cpp", r".\src\SHAPES.cpp"].map(str::to_owned));
        forms.extend([whole.to_lowercase(), whole.replace('\\', "/"), format!(r"\\?\{whole}")]);
    }
    for form in forms {
        let arguments = ["check", "--select", "final-class", "--format", "jsonl", &form];
        let findings = Run::of(sandbox.command(DEVIRT).args(arguments)).exits(0).records();
        assert_eq!(Vec::from_iter(findings.iter().map(|each| &each["path"])), ["Src/Shapes.cpp"], "{form}");
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use std::ffi::OsStr;
    use std::fs;
    use std::os::unix::ffi::OsStrExt;

    use super::*;

    #[test]
    fn git_applies_a_diff_of_files_whose_names_differ_only_in_bytes_that_are_not_utf8() {
        let sandbox = Sandbox::new(&[("devirt.toml", "world = 'closed'")]);
        let files = [(b"caf\xe8.cpp", "one"), (b"caf\xe9.cpp", "other")].map(|(name, namespace)| {
            (sandbox.root().join(OsStr::from_bytes(name)), format!("namespace {namespace} {{\n{CPP}}}\n"))
        });
        files.iter().for_each(|(path, text)| fs::write(path, text).unwrap());
        sandbox.run("check --format sarif").prints("caf%E8.cpp").prints("caf%E9.cpp");
        sandbox.write("fixes.patch", sandbox.run("fix --diff --select final-class").exits(0).stdout);
        Run::of(sandbox.command("git").args(["apply", "fixes.patch"])).exits(0);
        for (path, text) in files {
            assert_eq!(fs::read_to_string(path).unwrap(), with_final_circle(&text));
        }
    }

    #[test]
    fn the_very_name_outranks_another_letter_case() {
        let (main, other) = (format!("#include \"shapes.h\"\n{USER}"), SHAPES.replace("Circle :", "Circle final :"));
        let sandbox = Sandbox::new(&[("Shapes.h", &other), ("inc/shapes.h", SHAPES), ("main.cpp", &main)]);
        assert_eq!(verdicts(&sandbox, "sites --world closed"), ["monomorphic"]);
    }
}
