//! Small projects in temporary folders.

use std::path::Path;

use tempfile::TempDir;

pub const SHAPES_H: &str = "\
#pragma once
struct Shape {
  virtual double area() const = 0;
  virtual int corners() const { return 0; }
};
struct Circle : Shape {
  double area() const override { return 3; }
  int corners() const override { return 1; }
};
";

/// Flow cannot follow the pointers, so the hierarchy alone decides.
pub const DRAW_CPP: &str = "\
#include \"shapes.h\"
double total(Shape** shapes) { return shapes[0]->area(); }
double twice(Circle** circles) { return 2 * circles[0]->area(); }
int main() { Circle circle; Shape* shapes[] = {&circle}; Circle* circles[] = {&circle}; return total(shapes) + twice(circles); }
";

pub const SQUARE_CPP: &str = "\
#include \"shapes.h\"
struct Square : Shape { double area() const override { return 4; } };
Shape* square() { return new Square; }
";

pub const CLOSED: (&str, &str) = ("devirt.toml", "world = \"closed\"\n");

pub fn shapes() -> TempDir {
    folder(&[CLOSED, ("shapes.h", SHAPES_H), ("draw.cpp", DRAW_CPP)])
}

pub fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::Builder::new().prefix("devirt c++ é").tempdir().unwrap();
    files.iter().for_each(|(name, text)| write(folder.path(), name, text));
    folder
}

pub fn write(root: &Path, name: &str, text: &str) {
    std::fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
    std::fs::write(root.join(name), text).unwrap();
}

/// Makes a project count as large, where the server works beside its requests and not in their turn.
pub fn add_ballast(root: &Path) {
    write(root, "ballast.c", &format!("/*{}*/", " ".repeat(3 << 20)));
}
