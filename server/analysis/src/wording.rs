//! Phrases that messages share. A name from the source always stands between backticks.

use devirt_model::{ClassId, ClassKind, Db, MethodId, is_identifier_char};

/// `1 call`, `2 calls`, `2 subclasses`, `2 bodies`.
pub fn counted(count: usize, noun: &str) -> String {
    match noun.strip_suffix('y') {
        _ if count == 1 => format!("1 {noun}"),
        Some(stem) => format!("{count} {stem}ies"),
        None if noun.ends_with('s') => format!("{count} {noun}es"),
        None => format!("{count} {noun}s"),
    }
}

/// What a hint calls a class.
pub fn short_name(db: &dyn Db, id: ClassId) -> String {
    let class = id.get(db);
    match class.kind {
        ClassKind::Lambda => "λ".to_owned(),
        _ if class.name.is_empty() => {
            // The body of an enum constant is `geo.Kind.ROUND`, and an anonymous class `geo.Shapes.new Shape`.
            let last = class.qualified_name.rsplit('.').next().unwrap_or_default();
            if class.kind == ClassKind::Anonymous && !last.is_empty() && last.chars().all(is_identifier_char) {
                return last.to_owned();
            }
            let base = class.bases.iter().map(|base| base.class).rfind(|&base| !crate::hierarchy::is_top(db, base));
            base.map_or_else(|| "{…}".to_owned(), |base| format!("{}{{…}}", base.get(db).name))
        }
        _ => class.name.to_string(),
    }
}

pub(crate) fn class_text(db: &dyn Db, class: ClassId) -> String {
    format!("`{}`", short_name(db, class))
}

pub(crate) fn method_text(db: &dyn Db, method: MethodId) -> String {
    let separator = method.class.language(db).rules().scope_separator;
    format!("`{}{separator}{}`", short_name(db, method.class), method.get(db).name)
}

/// `a`, `a and b`, `a, b and c`.
pub(crate) fn listed(items: impl IntoIterator<Item = String>) -> String {
    let items = Vec::from_iter(items);
    match items.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// `12%`, `1.5%`, `<0.1%`.
pub fn percent(share: f64) -> String {
    match 100.0 * share {
        0.0 => "0%".to_owned(),
        ..0.05 => "<0.1%".to_owned(),
        percent @ ..9.95 => format!("{percent:.1}%"),
        percent => format!("{percent:.0}%"),
    }
}
