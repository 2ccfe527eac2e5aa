//! The rules of ProGuard and R8. What a rule keeps is used by something that the shrinker, like devirt, cannot see.

use devirt_model::{Cause, ClassPattern, Doubt, Effects, Name, identifiers};

use crate::class_names::{self, CROSSED};
use crate::notes::Notes;

/// Of the text after `-keep`.
const MAX_RULE_BYTES: usize = 10_000;

pub fn read(notes: &mut Notes, text: &str) {
    for (start, marker) in text.match_indices("-keep") {
        let before = text[..start].trim_end_matches([' ', '\t']);
        if before.is_empty() || before.ends_with(['\n', '\r', '>']) {
            let rest = &text[start + marker.len()..];
            let words = words_of_rule(&rest[..rest.floor_char_boundary(MAX_RULE_BYTES)]);
            rule(notes, &words);
        }
    }
}

/// Up to the next option, without comments. Each brace and semicolon is a word of its own.
fn words_of_rule(text: &str) -> Vec<&str> {
    const SIGNS: [char; 3] = ['{', '}', ';'];
    let lines = text.split(['\n', '\r']).take_while(|line| !line.trim_start().starts_with('-'));
    let code = lines.map(|line| line.split('#').next().unwrap_or(line));
    let pieces = code.flat_map(|line| line.split([' ', '\t', ','])).flat_map(|word| word.split_inclusive(SIGNS));
    let words = pieces.flat_map(|piece| <[&str; 2]>::from(piece.split_at(piece.trim_end_matches(SIGNS).len())));
    words.filter(|word| !word.is_empty()).take_while(|word| *word != "}").collect()
}

/// `classmembers public class * extends app.Base { public *; }`
fn rule(notes: &mut Notes, all: &[&str]) {
    let mut parts = all.splitn(2, |word| *word == "{");
    let (head, body) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let mut words = head.iter().copied();
    let is_annotated = |word: &str| word.starts_with('@') && word != "@interface";
    let mut selects_by_annotation = false;
    for word in words.by_ref() {
        selects_by_annotation |= is_annotated(word);
        if matches!(word, "class" | "interface" | "enum" | "@interface") {
            break;
        }
    }
    // An annotation that a rule names counts as a framework's, wherever it stands.
    for annotation in all.iter().filter(|word| is_annotated(word)) {
        class_names::read_all(notes, annotation, CROSSED, Cause::KeepRule);
    }
    let names = Vec::from_iter(words.by_ref().take_while(|word| !matches!(*word, "extends" | "implements")));
    let ancestor = words.find(|word| !is_annotated(word)).and_then(|name| name.rsplit(['.', '$']).next());
    let ancestor = ancestor.filter(|name| !name.contains(['*', '?']));
    let keeps_all = members(notes, body);
    let keeps_class =
        head.first().is_none_or(|option| !option.starts_with("classmember") && !option.starts_with("classeswith"));
    let effects = match (keeps_all, keeps_class) {
        _ if selects_by_annotation => return,
        (true, true) => CROSSED,
        (true, false) => Effects::REFLECT,
        (false, _) if keeps_class || body.iter().any(|word| word.contains("<init>")) => Effects::CONSTRUCT,
        (false, _) => return,
    };
    if let Some(name) = ancestor {
        notes.doubt(name, effects, Cause::KeepRule);
    }
    for name in names.into_iter().filter(|name| !name.starts_with('!')) {
        let glob = name.split('<').next().unwrap_or(name).replace('$', ".").replace('?', "*");
        let glob = if name.contains('<') { glob + "*" } else { glob };
        let doubt = Doubt::new(Name::new(&glob), effects, Cause::KeepRule);
        notes.pattern(name, ClassPattern { doubt, ancestor: ancestor.map(Name::new) });
    }
}

/// Notes those that it names, and tells whether it has a wildcard for others.
fn members(notes: &mut Notes, body: &[&str]) -> bool {
    let mut has_wildcard = false;
    let is_selected_otherwise = |member: &&[&str]| member.iter().any(|word| word.contains('@') || *word == "native");
    for member in body.split(|word| *word == ";").filter(|member| !is_selected_otherwise(member)) {
        let head = member.split_inclusive(|word| word.contains('(')).next().unwrap_or_default();
        let mut names = head.iter().filter_map(|word| word.split('(').next());
        let name = names.rfind(|word| !word.is_empty()).unwrap_or_default();
        if name.contains(['*', '?']) || matches!(name, "<methods>" | "<fields>") {
            has_wildcard = true;
        } else {
            identifiers(name).for_each(|word| notes.doubt(word, Effects::CALL | Effects::WRITE, Cause::KeepRule));
        }
    }
    has_wildcard
}
