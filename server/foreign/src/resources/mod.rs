//! Resources. One names a class only where its format has class names.

mod packages;
mod qt_form;
mod xml;

use devirt_model::{Cause, Effects, identifiers, is_identifier_char};

pub use self::qt_form::{header as qt_form_header, read as read_qt_form};
pub use self::xml::read as read_xml;
use crate::class_names::{self, CROSSED, USED};
use crate::notes::Notes;
use crate::{keep_rules, scripts};

/// Properties, YAML, JSON and the like, a line at a time.
pub fn read_settings(notes: &mut Notes, text: &str) {
    keep_rules::read(notes, text);
    for line in uncommented(text).filter(|line| !line.starts_with("-keep")) {
        class_names::read(notes, line, CROSSED, Cause::Resource);
        scripts::expressions(notes, line, Cause::Resource);
        if let Some((key, value)) = line.split_once(['=', ':']) {
            let key = key.trim_matches([' ', '\t', '"', '\'', '-']);
            let value = value.trim_matches([' ', '\t', '"', '\'', ',']);
            read_value(notes, key.rsplit('.').next().unwrap_or(key), value, CROSSED);
            packages::read(notes, key, value);
        }
    }
}

pub fn read_providers(notes: &mut Notes, text: &str) {
    for line in uncommented(text) {
        class_names::read_all(notes, line, USED, Cause::Resource);
        identifiers(line).for_each(|word| notes.doubt(word, Effects::CONSTRUCT, Cause::Resource));
    }
}

/// A value that is one word may be a class's simple name, or a method's under a key that says so.
fn read_value(notes: &mut Notes, key: &str, value: &str, of_classes: Effects) {
    if value.is_empty() || !value.chars().all(is_identifier_char) {
        return;
    }
    let key = key.to_ascii_lowercase();
    if ["superclass", "extends"].iter().any(|end| key.ends_with(end)) {
        notes.doubt(value, CROSSED, Cause::Resource);
    } else if ["class", "classname", "type", "interface", "impl", "implementation"].iter().any(|end| key.ends_with(end))
    {
        notes.doubt(value, of_classes, Cause::Resource);
    } else if key.ends_with("method") {
        notes.property(value, Cause::Resource);
    } else if value.starts_with(char::is_uppercase) {
        notes.doubt(value, USED, Cause::Resource);
    }
}

/// `!` starts a comment in properties, but YAML's `!!shop.Cart` constructs that class.
fn uncommented(text: &str) -> impl Iterator<Item = &str> {
    let is_comment = |line: &str| line.starts_with(['#', '!']) && !line.starts_with("!!") || line.starts_with("//");
    text.split(['\n', '\r']).map(str::trim).filter(move |line| !is_comment(line))
}
