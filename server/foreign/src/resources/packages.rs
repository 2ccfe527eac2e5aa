//! Settings that hand whole packages to a framework.

use devirt_model::{Cause, ClassPattern, Doubt, Effects, Name, is_identifier_char};

use crate::class_names::CROSSED;
use crate::notes::Notes;

/// MyBatis derives from the classes in a package of aliases, and implements the interfaces in a package of mappers.
/// Other scans look for annotations, which raise their own doubt.
pub fn read(notes: &mut Notes, key: &str, value: &str) {
    let key = key.to_ascii_lowercase();
    let is_handed_over = key.contains("alias") || key.contains("mapper") || key == "basepackage";
    if is_handed_over && key.contains("package") {
        for package in names_in(value) {
            note(notes, package, &format!("{package}.*"), CROSSED);
        }
    }
}

/// An aspect has a proxy made of each class that `execution(* shop.service..*.*(..))` matches.
pub fn read_pointcut(notes: &mut Notes, value: &str) {
    if !["execution(", "within(", "target("].iter().any(|start| value.contains(start)) {
        return;
    }
    for name in names_in(value).filter(|name| name.contains('.') && name.starts_with(char::is_alphabetic)) {
        // What follows a wildcard, or a class's name, may be a member.
        let class_end = name.find(char::is_uppercase).and_then(|start| Some(start + name[start..].find('.')?));
        let end = name.find('*').into_iter().chain(name.find("..").map(|dots| dots + 1)).chain(class_end).min();
        note(notes, name, &format!("{}*", &name[..end.unwrap_or(name.len())]), Effects::EXTEND);
    }
}

fn names_in(value: &str) -> impl Iterator<Item = &str> {
    value.split(|next| !(is_identifier_char(next) || matches!(next, '.' | '*'))).filter(|name| !name.is_empty())
}

fn note(notes: &mut Notes, place: &str, glob: &str, effects: Effects) {
    let doubt = Doubt::new(Name::new(glob), effects, Cause::Resource);
    notes.pattern(place, ClassPattern { doubt, ancestor: None });
}
