//! Every word of a resource or of foreign code is put in doubt, so its prose is taken out first: a licence's
//! `Version` or `copy` is no use of a class or a method.

use std::path::Path;

/// Only comments that start a line, which cannot be mistaken for the inside of a string. Lines keep their numbers.
pub fn blanked(path: &Path, text: &str) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let (open, close, line_comment) = match crate::paths::extension(&name) {
        "xml" | "tld" | "ui" | "fxml" | "xhtml" => ("<!--", "-->", None),
        "properties" | "yaml" | "yml" | "factories" | "imports" | "pyx" | "pxd" => ("#", "\n", None),
        _ => ("/*", "*/", Some("//")),
    };
    let mut is_in_comment = false;
    let mut blank = |line: &'_ str| {
        let code = line.trim_start();
        if !is_in_comment && line_comment.is_some_and(|marker| code.starts_with(marker)) {
            return line.len();
        }
        is_in_comment |= code.starts_with(open);
        match line.find(close).filter(|_| is_in_comment) {
            Some(end) => {
                is_in_comment = false;
                end + close.len()
            }
            None if is_in_comment || name == "pom.xml" && !may_name_class(line) => line.len(),
            None => 0,
        }
    };
    let kept = text.split_inclusive('\n').map(|line| Some(&line[blank(line)..]).filter(|rest| !rest.is_empty()));
    kept.map(|rest| rest.unwrap_or("\n")).collect()
}

/// Maven's own file is full of names and descriptions, and names a class only in full or as `<mainClass>`.
fn may_name_class(line: &str) -> bool {
    line.contains("lass>") || line.split('.').skip(1).any(|after| after.starts_with(char::is_uppercase))
}
