//! The XML files of Maven and Visual Studio, as they are written.

use std::borrow::Cow;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::Event;

/// Deeper than this, elements are a plugin's configuration or hostile.
const MAX_DEPTH: usize = 32;

#[derive(Default)]
pub struct Element {
    pub name: String,
    text: String,
    attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
}

impl Element {
    /// The root element. `None` if the text is not well-formed.
    pub fn parse(text: &str) -> Option<Self> {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        let mut open: Vec<Self> = Vec::new();
        loop {
            match reader.read_event().ok()? {
                Event::Start(_) if open.len() > MAX_DEPTH => return None,
                Event::Start(start) => {
                    let attributes = start.attributes().flatten();
                    let attributes =
                        attributes.map(|each| (each.key.as_ref().to_owned(), unescaped(&each.value))).collect();
                    open.push(Self { name: start.local_name().as_ref().to_owned(), attributes, ..Self::default() });
                }
                event @ (Event::Text(_) | Event::CData(_)) => add_text(&mut open, &event),
                Event::GeneralRef(name) => add_text(&mut open, &unescaped(&format!("&{};", &*name))),
                Event::End(_) => match (open.pop()?, open.last_mut()) {
                    (closed, Some(parent)) => parent.children.push(closed),
                    (closed, None) => return Some(closed),
                },
                Event::Eof => return None,
                _ => {}
            }
        }
    }

    /// The elements at a path such as `dependencies/dependency`.
    pub fn all(&self, path: &str) -> Vec<&Self> {
        path.split('/').fold(vec![self], |found, name| {
            found.into_iter().flat_map(|element| &element.children).filter(|child| child.name == name).collect()
        })
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(each, _)| each == name).map(|(_, text)| text.as_str())
    }

    pub fn text(&self) -> &str {
        self.text.trim()
    }

    pub fn text_of(&self, path: &str) -> Option<&str> {
        self.all(path).first().map(|element| element.text())
    }

    pub fn contains(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        test(self) || self.children.iter().any(|child| child.contains(test))
    }
}

fn add_text(open: &mut [Element], text: &str) {
    if let Some(innermost) = open.last_mut() {
        innermost.text += text;
    }
}

/// A text with an entity that XML itself does not define stays as it is.
fn unescaped(text: &str) -> String {
    unescape(text).map_or_else(|_| text.to_owned(), Cow::into_owned)
}

/// Replaces each `${name}`, up to the first that has no value.
pub fn expand(text: &str, value: &dyn Fn(&str) -> Option<String>) -> String {
    const MAX_BYTES: usize = 1024;
    let step = |text: &String| {
        let (before, rest) = text.split_once("${").filter(|_| text.len() < MAX_BYTES)?;
        let (name, after) = rest.split_once('}')?;
        Some(format!("{before}{}{after}", value(name)?))
    };
    std::iter::successors(Some(text.to_owned()), step).take(MAX_DEPTH).last().unwrap_or_default()
}
