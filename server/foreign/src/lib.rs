//! What code in other languages, and resources, can do to a project's classes.
//!
//! Nothing here is typed, so each reader gives doubts by name. They are as narrow as the format allows: a word can
//! call or construct, but it takes a supertype, a coercion or a lambda to add a target.

mod class_names;
mod cpp;
mod format;
mod imports;
mod jvm;
mod keep_rules;
mod notes;
mod resources;
mod scripts;
#[cfg(test)]
mod tests;
mod tokens;

use devirt_model::{Cause, Effects, ForeignReading};

pub use crate::format::{Format, JNI_SUFFIX, SWIG_SUFFIX};
use crate::notes::Notes;
pub use crate::resources::qt_form_header;

/// A [`devirt_model::ForeignReader`].
pub fn read(path: &str, text: &str) -> ForeignReading {
    let mut notes = Notes::new(text);
    match Format::of(path).unwrap_or(Format::Unknown) {
        Format::Jvm(dialect) => jvm::read(&mut notes, text, dialect),
        Format::Weaving => jvm::read_weaving(&mut notes, text),
        Format::Clojure => jvm::read_clojure(&mut notes, text),
        Format::JniStrings => notes.words(text, Effects::USE | Effects::REFLECT, Cause::NativeCode),
        Format::Cpp => cpp::read(&mut notes, text),
        Format::Binding => cpp::read_binding(&mut notes, text),
        Format::QtForm => resources::read_qt_form(&mut notes, text),
        Format::Qml => scripts::read_qml(&mut notes, text),
        Format::Xml => resources::read_xml(&mut notes, text),
        Format::Settings => resources::read_settings(&mut notes, text),
        Format::Providers => resources::read_providers(&mut notes, text),
        Format::Page => scripts::read_page(&mut notes, text),
        Format::HostedScript => scripts::read_hosted(&mut notes, text),
        Format::BuildScript => scripts::read_build_script(&mut notes, text),
        Format::Script => scripts::read(&mut notes, text),
        Format::Unknown => scripts::read_unknown(&mut notes, text),
    }
    notes.finish()
}
