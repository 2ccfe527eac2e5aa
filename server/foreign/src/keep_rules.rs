//! The rules of ProGuard and R8. What a rule keeps is used by something that the shrinker, like devirt, cannot see.

use devirt_model::{Cause, ClassPattern, Doubt, Effects, Name, identifiers};

use crate::class_names::{self, CROSSED};
use crate::notes::Notes;

/// Of the text after `-keep`.
const MAX_RULE_BYTES: usize = 10_000;

pub fn read(notes: &mut Notes, text: &str) {
    for (start, marker) in text.match_indices("-keep") {
        let line = text[..start].rsplit(['\n', '\r', '>']).next().unwrap_or_default();
        if line.trim().is_empty() {
            let rest = &text[start + marker.len()..];
            rule(notes, &rest[..rest.floor_char_boundary(MAX_RULE_BYTES)]);
        }
    }
}

/// `classmembers public class * extends app.Base { public *; }`
fn rule(notes: &mut Notes, text: &str) {
    let head = &text[..text.find(['{', '#']).into_iter().chain(text.find("\n-")).min().unwrap_or(text.len())];
    let body = text[head.len()..].strip_prefix('{').map_or("", |rest| rest.split('}').next().unwrap_or(rest));
    let mut words = head.split([' ', '\t', '\r', '\n', ',']).filter(|word| !word.is_empty());
    let is_annotated = |word: &str| word.starts_with('@') && word != "@interface";
    let mut selects_by_annotation = false;
    for word in words.by_ref() {
        selects_by_annotation |= is_annotated(word);
        if matches!(word, "class" | "interface" | "enum" | "@interface") {
            break;
        }
    }
    // An annotation that a rule names counts as a framework's, wherever it stands.
    for annotation in head.split_whitespace().chain(body.split_whitespace()).filter(|word| is_annotated(word)) {
        class_names::read_all(notes, annotation, CROSSED, Cause::KeepRule);
    }
    let names = Vec::from_iter(words.by_ref().take_while(|word| !matches!(*word, "extends" | "implements")));
    let ancestor = words.find(|word| !is_annotated(word)).and_then(|name| name.rsplit(['.', '$']).next());
    let ancestor = ancestor.filter(|name| !name.contains(['*', '?']));
    let keeps_all = members(notes, body);
    let keeps_class = !head.starts_with("classmember") && !head.starts_with("classeswith");
    let effects = match (keeps_all, keeps_class) {
        _ if selects_by_annotation => return,
        (true, true) => CROSSED,
        (true, false) => Effects::REFLECT,
        (false, _) if keeps_class || body.contains("<init>") => Effects::CONSTRUCT,
        (false, _) => return,
    };
    ancestor.into_iter().for_each(|name| notes.doubt(name, effects, Cause::KeepRule));
    for name in names.into_iter().filter(|name| !name.starts_with('!')) {
        let glob = name.split('<').next().unwrap_or(name).replace('$', ".").replace('?', "*");
        let glob = if name.contains('<') { glob + "*" } else { glob };
        let doubt = Doubt::new(Name::new(&glob), effects, Cause::KeepRule);
        notes.pattern(name, ClassPattern { doubt, ancestor: ancestor.map(Name::new) });
    }
}

/// Notes those that it names, and tells whether it has a wildcard for others.
fn members(notes: &mut Notes, body: &str) -> bool {
    let mut has_wildcard = false;
    let is_selected_otherwise =
        |member: &&str| member.contains('@') || member.split_whitespace().any(|it| it == "native");
    for member in body.split(';').filter(|member| !is_selected_otherwise(member)) {
        let name = member.split('(').next().and_then(|head| head.split_whitespace().last()).unwrap_or_default();
        if name.contains(['*', '?']) || matches!(name, "<methods>" | "<fields>") {
            has_wildcard = true;
        } else {
            identifiers(name).for_each(|word| notes.doubt(word, Effects::CALL | Effects::WRITE, Cause::KeepRule));
        }
    }
    has_wildcard
}
