//! The doubts of text that no front end parses: other languages, resources, and sources that were skipped.

use crate::{Cause, Doubt, Effects, Language, Name, identifiers};

pub(crate) fn of_skipped_source(text: &str) -> Vec<Doubt> {
    Doubt::about_each(identifiers(text), Effects::all(), Cause::SkippedFile)
}

pub(crate) fn of_unreadable_source() -> Vec<Doubt> {
    vec![Doubt::new(Name::new(Doubt::ANY_NAME), Effects::all(), Cause::UnreadableFile)]
}

pub(crate) fn of_foreign_code(text: &str, language: Language) -> Vec<Doubt> {
    let mut doubts = Doubt::about_each(identifiers(text), Effects::all(), Cause::ForeignCode);
    if language == Language::Java {
        doubts.extend(accessors_of(&doubts));
    }
    doubts
}

/// `<bean class="shop.Cart$Line"/>` names `Cart` and `Line`, and `${line.total}` calls `total` or `getTotal`.
pub(crate) fn of_resource(text: &str) -> Vec<Doubt> {
    let words = identifiers(text).flat_map(|word| word.split('$'));
    let classes = words.filter(|word| word.starts_with(char::is_uppercase));
    let expressions = ["${", "#{", "*{", "{{"].into_iter().flat_map(|opener| text.split(opener).skip(1));
    let members = expressions.flat_map(|rest| identifiers(rest.split('}').next().unwrap_or(rest)));
    let members = Doubt::about_each(members, Effects::CALL, Cause::Resource);
    [Doubt::about_each(classes, Effects::all(), Cause::Resource), accessors_of(&members), members].concat()
}

/// Kotlin, Groovy and the template languages write `order.total` for `order.getTotal()`.
fn accessors_of(properties: &[Doubt]) -> Vec<Doubt> {
    let accessors = |property: &Doubt| {
        let (first, rest) = property.name.as_str().split_at_checked(1)?;
        let effects = property.effects & (Effects::CALL | Effects::OVERRIDE);
        let named = |prefix| Name::new(&format!("{prefix}{}{rest}", first.to_ascii_uppercase()));
        Some(["get", "set", "is"].map(|prefix| Doubt::new(named(prefix), effects, property.cause)))
    };
    properties.iter().filter(|each| each.name.starts_with(char::is_lowercase)).filter_map(accessors).flatten().collect()
}
