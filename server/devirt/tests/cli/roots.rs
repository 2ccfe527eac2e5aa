//! Which project a named folder is analysed with, in a tree without version control.

use crate::sandbox::{CPP, DEVIRT, Run, Sandbox};

const SHAPE: &str = "#pragma once\nstruct Shape { virtual int area() const { return 1; } };\n";
const MAIN: &str = "#include \"shape.h\"
int of(const Shape& shape) { return shape.area(); }
int main() { return of(Shape{}); }
";
const FAKE: &str = "#include \"../src/shape.h\"
struct Fake : Shape { int area() const override { return 2; } };
int main() { return Fake{}.area(); }
";
const BUILD: &str = "add_executable(app src/main.cpp)\nadd_executable(shape_test checks/shape_test.cpp)\n";

fn shapes() -> Sandbox {
    Sandbox::new(&[("src/shape.h", SHAPE), ("src/main.cpp", MAIN), ("checks/shape_test.cpp", FAKE)])
}

#[test]
fn a_fix_of_a_folder_sees_the_subclasses_in_the_rest_of_its_build() {
    let sandbox = shapes();
    sandbox.write("CMakeLists.txt", BUILD);
    sandbox.run("fix src").exits(0);
    Run::of(sandbox.command(DEVIRT).current_dir(sandbox.path("src")).arg("fix")).exits(0);
    Run::of(sandbox.command(DEVIRT).arg("fix").arg(sandbox.path("src"))).exits(0);
    assert_eq!(sandbox.read("src/shape.h"), SHAPE);

    sandbox.write("checks/shape_test.cpp", "");
    sandbox.run("fix src").exits(0);
    assert_ne!(sandbox.read("src/shape.h"), SHAPE);
}

#[test]
fn without_a_build_a_folder_belongs_to_the_current_one() {
    let sandbox = shapes();
    sandbox.run("fix src --world closed").exits(0);
    assert_eq!(sandbox.read("src/shape.h"), SHAPE);
}

#[test]
fn projects_side_by_side_are_kept_apart() {
    let files = [("plain/shapes.cpp", CPP), ("built/shapes.cpp", CPP), ("built/Makefile", "")];
    let sandbox = Sandbox::new(&files);
    for project in ["plain", "built"] {
        assert_eq!(sandbox.findings(&format!("check {project} --select final-class")), ["shapes.cpp:4:8 final-class"]);
    }
}

#[cfg(unix)]
#[test]
fn a_home_folder_is_no_root() {
    let sandbox = Sandbox::new(&[("Makefile", ""), ("toy/shapes.cpp", CPP)]);
    let arguments = ["check", "toy", "--select", "final-class", "--format", "jsonl"];
    let findings = Run::of(sandbox.command(DEVIRT).env("HOME", sandbox.root()).args(arguments)).records();
    assert_eq!(findings[0]["path"], "shapes.cpp");
}
