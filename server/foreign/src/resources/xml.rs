//! XML, by what its root element says that it is.

use devirt_model::{Cause, Effects, is_identifier_char};
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::{packages, read_value};
use crate::class_names::{self, CROSSED, USED};
use crate::notes::Notes;
use crate::{keep_rules, scripts};

/// The roots of formats whose readers construct and call the classes that they name, and never derive from them.
#[rustfmt::skip]
const NEVER_EXTEND: &[&str] = &[
    "project", "web-app", "web-fragment", "taglib", "mbeans-descriptors", "manifest", "Configuration", "jasperReport",
    "component-set", "plexus", "extension", "Server", "Context", "suite", "plugin", "module",
];
/// So do those that have one of these prefixes: Android's layouts, and JavaFX's.
const NEVER_EXTEND_PREFIXES: &[&str] = &["xmlns:android", "xmlns:fx"];

/// The roots of documents, and of the settings of tools that only look at the code.
const DESCRIPTIVE: &[&str] =
    &["FindBugsFilter", "suppressions", "ruleset", "import-control", "document", "testsuite", "differences", "lint"];

/// An attribute's value, or an element's text under that element's name.
pub(super) struct Value<'a> {
    /// Those around it, the root first.
    pub elements: &'a [String],
    pub attribute: Option<&'a str>,
    pub text: &'a str,
}

pub(super) enum Item<'a> {
    Element(&'a BytesStart<'a>),
    Value(Value<'a>),
    /// From where it is not well-formed on.
    Rest(&'a str),
}

pub fn read(notes: &mut Notes, text: &str) {
    let mut of_classes = None;
    // `<property name="basePackage" value="shop"/>` has its key in an attribute.
    let mut key = String::new();
    let mut is_descriptive = false;
    visit(text, |item| match item {
        _ if is_descriptive => {}
        Item::Element(root) if of_classes.is_none() && DESCRIPTIVE.contains(&root.local_name().into_inner()) => {
            is_descriptive = true;
        }
        Item::Element(element) => {
            let effects = *of_classes.get_or_insert_with(|| effects_under(element));
            class_names::read_all(notes, element.name().into_inner(), effects, Cause::Resource);
            read_name(notes, element.local_name().into_inner());
        }
        Item::Value(value) => {
            read_named_value(notes, &value, of_classes.unwrap_or(CROSSED));
            let around = &value.elements[value.elements.len().saturating_sub(2)..];
            packages::read(notes, &(around.concat() + value.attribute.unwrap_or_default()), value.text);
            match value.attribute {
                Some("name") => key = value.text.to_owned(),
                _ => packages::read(notes, &std::mem::take(&mut key), value.text),
            }
        }
        Item::Rest(rest) => {
            notes.words(rest, CROSSED, Cause::Resource);
            notes.properties(rest, Cause::Resource);
        }
    });
}

fn effects_under(root: &BytesStart) -> Effects {
    let mut keys = root.html_attributes().flatten().map(|attribute| attribute.key.into_inner());
    let is_known =
        NEVER_EXTEND.contains(&root.local_name().into_inner()) || keys.any(|key| NEVER_EXTEND_PREFIXES.contains(&key));
    if is_known { USED } else { CROSSED }
}

/// A binder takes an element or an attribute for a class or a property, as in `<Connector port="80">`.
fn read_name(notes: &mut Notes, name: &str) {
    if name.starts_with(char::is_uppercase) {
        notes.doubt(name, USED, Cause::Resource);
    }
    notes.properties(name, Cause::Resource);
}

fn read_named_value(notes: &mut Notes, value: &Value, of_classes: Effects) {
    let element = value.elements.last().map_or("", String::as_str);
    let text = value.text.trim();
    class_names::read(notes, text, of_classes, Cause::Resource);
    // Hibernate's `<class name="Order">`.
    let key = value.attribute.filter(|name| *name != "name").unwrap_or(element);
    read_value(notes, key, text, of_classes);
    packages::read_pointcut(notes, text);
    if let Some(attribute) = value.attribute {
        read_name(notes, attribute.rsplit(':').next().unwrap_or(attribute));
        // MyBatis's `test="urgent and not late"`.
        notes.properties(text, Cause::Resource);
    } else if text.chars().all(is_identifier_char) {
        notes.properties(text, Cause::Resource);
    } else {
        scripts::expressions(notes, text, Cause::Resource);
        scripts::members(notes, text, Cause::Resource);
        keep_rules::read(notes, text);
    }
}

pub(super) fn visit(text: &str, mut visitor: impl FnMut(Item)) {
    let mut reader = Reader::from_str(text);
    let config = reader.config_mut();
    (config.allow_dangling_amp, config.allow_unmatched_ends) = (true, true);
    (config.check_end_names, config.expand_empty_elements) = (false, true);
    let mut elements = Vec::new();
    loop {
        let start = text.floor_char_boundary(reader.buffer_position() as usize);
        match reader.read_event() {
            Ok(Event::Start(element)) => {
                elements.push(element.local_name().into_inner().to_owned());
                visitor(Item::Element(&element));
                for attribute in element.html_attributes().with_checks(false) {
                    let Ok(attribute) = attribute else {
                        visitor(Item::Rest(&element));
                        break;
                    };
                    let name = Some(attribute.key.into_inner());
                    visitor(Item::Value(Value { elements: &elements, attribute: name, text: &attribute.value }));
                }
            }
            Ok(Event::End(_)) => drop(elements.pop()),
            // JavaFX imports its classes by processing instructions.
            Ok(event @ (Event::Text(_) | Event::CData(_) | Event::PI(_) | Event::DocType(_))) => {
                visitor(Item::Value(Value { elements: &elements, attribute: None, text: &event }));
            }
            Ok(Event::Eof) => return,
            Ok(_) => {}
            Err(_) => return visitor(Item::Rest(&text[start..])),
        }
    }
}
