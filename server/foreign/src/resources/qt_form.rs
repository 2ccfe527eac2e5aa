//! Qt's forms, and the header that `uic` makes of one.

use std::fmt::Write;

use devirt_model::{Cause, is_identifier_char};

use super::xml::{Item, Value, visit};
use crate::class_names::USED;
use crate::notes::Notes;

/// The code that `uic` writes constructs widgets, sets properties and connects slots. It derives from nothing.
pub fn read(notes: &mut Notes, text: &str) {
    visit(text, |item| match item {
        Item::Value(Value { elements, attribute, text }) => match (elements.last().map(String::as_str), attribute) {
            (_, Some("class")) | (Some("class" | "addpagemethod"), None) => notes.words(text, USED, Cause::Resource),
            (Some("property"), Some("name")) | (Some("slot" | "signal"), None) => {
                notes.properties(text, Cause::Resource)
            }
            _ => {}
        },
        Item::Rest(rest) => notes.words(rest, USED, Cause::Resource),
        Item::Element(_) => {}
    });
}

/// Declares the form's class in `Ui`, with a pointer for each widget. `None` where the form names no class.
pub fn header(text: &str) -> Option<String> {
    let (mut form, mut fields) = (None, String::new());
    let (mut class, mut name) = (String::new(), String::new());
    visit(text, |item| {
        let Item::Value(Value { elements, attribute, text }) = item else {
            (class, name) = Default::default();
            return;
        };
        let text = text.trim();
        if !text.split("::").all(|part| !part.is_empty() && part.chars().all(is_identifier_char)) {
            return;
        }
        match (elements.len(), elements.last().map(String::as_str), attribute) {
            (2, Some("class"), None) => form = Some(text.to_owned()),
            // The outermost widget is the form itself.
            (3.., Some("widget" | "layout"), Some("class")) => class = text.to_owned(),
            (3.., Some("widget" | "layout"), Some("name")) => name = text.to_owned(),
            (_, Some("action"), Some("name")) => (class, name) = ("QAction".to_owned(), text.to_owned()),
            _ => return,
        }
        if !class.is_empty() && !name.is_empty() {
            _ = writeln!(fields, "  {}* {};", std::mem::take(&mut class), std::mem::take(&mut name));
        }
    });
    let form = form?;
    let (namespace, form) =
        form.rsplit_once("::").map_or(("Ui".to_owned(), &*form), |(outer, own)| (format!("{outer}::Ui"), own));
    // The base stands for the members that are left out, such as `setupUi`.
    Some(format!("#pragma once\nnamespace {namespace} {{\nstruct {form} : __GeneratedByUic {{\n{fields}}};\n}}\n"))
}
