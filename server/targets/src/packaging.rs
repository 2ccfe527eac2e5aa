//! Scripts and packagers' recipes that may install headers which the build itself does not.

use crate::builder::Builder;
use crate::site::Site;
use crate::{System, paths, value};

const HEADER_SIGNS: &[&str] =
    &["includedir", "/include", "'include'", "\"include\"", "header", ".h'", ".h\"", ".hpp", "*.h"];

pub fn is_recipe(path: &str) -> bool {
    paths::file_name(path) == "conanfile.py" || path.starts_with("debian/") && path.ends_with(".install")
}

pub fn read(builder: &mut Builder) {
    for path in builder.tree.build_files(is_recipe) {
        let (site, text) = (Site::of_file(System::Other, path), builder.tree.read(path).unwrap_or_default());
        if path.ends_with(".py") {
            if text.split_once("def package(").is_some_and(|(_, rest)| rest.contains("*.h")) {
                builder.doubt(&site, &site.folder, "its package may hold any header");
            }
            continue;
        }
        let site = Site { root: String::new(), project: String::new(), folder: String::new(), ..site };
        for line in text.lines() {
            if let [files @ .., destination] = &Vec::from_iter(line.split_whitespace())[..]
                && destination.contains("include")
            {
                builder.offer(&site, &value::list(files));
            }
        }
    }
}

/// `words` are those of a command that runs when the project is installed.
pub fn run_when_installing(builder: &mut Builder, site: &Site, words: &str) {
    let is_script = |path: &String| matches!(paths::extension(path), "sh" | "py" | "pl" | "rb" | "bat" | "ps1");

    let copies_headers = |path: String| {
        let text = builder.tree.read(&path).unwrap_or_default();
        HEADER_SIGNS.iter().any(|sign| text.contains(sign) || words.contains(sign))
    };
    if value::possible_items(words).filter_map(|word| site.pattern(&word)).filter(is_script).any(copies_headers) {
        builder.doubt(site, &site.project, "its install script may copy headers");
    }
}
