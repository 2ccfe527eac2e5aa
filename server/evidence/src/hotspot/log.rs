//! The lines of the log. HotSpot writes one element to a line, and mixes in the program's crashes and its own text,
//! so the log is often not well-formed XML.
//!
//! Ids hold within one `<task>`. A `<parse>` nests for each inlined callee. The first `<call>` after a `<bc>` has the
//! profile of that bytecode.

use std::collections::hash_map::Entry;

use devirt_model::Name;
use rustc_hash::FxHashMap;

use crate::{BRIDGE_FLAG, Function, Inlining, MAX_CALLS, Naming, Profile};

const INVOKE_VIRTUAL: &str = "182";
const INVOKE_INTERFACE: &str = "185";

#[derive(Default)]
pub struct Log {
    /// The counts of a method add up over its compilations, so the best record of a call stands for all.
    pub calls: FxHashMap<BytecodeLocation, Profile>,
    pub is_whole: bool,
    /// As in a descriptor, but with dots: `I`, `Ljava.lang.String;`.
    types: FxHashMap<u64, Name>,
    methods: FxHashMap<u64, Method>,
    parsing: Vec<Option<Method>>,
    /// The call that the latest `<bc>` is at.
    current: Option<Current>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct BytecodeLocation {
    pub method: Method,
    pub offset: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Method {
    pub class: Name,
    pub name: Name,
    /// The descriptor between its parentheses.
    pub parameters: Name,
    pub code_length: u64,
    pub is_bridge: bool,
}

struct Current {
    place: BytecodeLocation,
    is_bound_by_hierarchy: bool,
    profile: Option<Profile>,
}

impl Method {
    pub fn source_name(&self) -> Name {
        Function { class: self.class, name: self.name }.written_in()
    }
}

impl Log {
    pub fn read_line(&mut self, line: &str) {
        let Some(content) = line.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')) else { return };
        let (tag, attributes) = content.split_once(' ').unwrap_or((content, ""));
        let element = Element(attributes);
        if matches!(tag, "task" | "/task" | "parse" | "parse_done" | "/parse" | "bc") {
            self.finish_call();
        }
        match tag {
            "task" => {
                self.types.clear();
                self.methods.clear();
                self.parsing.clear();
            }
            "type" | "klass" => {
                self.types.extend(element.number("id").zip(element.text("name").map(|name| descriptor(tag, name))))
            }
            "method" => self.methods.extend(element.number("id").zip(self.method(element))),
            "parse" => self.parsing.push(element.number("method").and_then(|id| self.methods.get(&id).copied())),
            "/parse" => drop(self.parsing.pop()),
            "bc" if matches!(element.text("code"), Some(INVOKE_VIRTUAL | INVOKE_INTERFACE)) => {
                let place = self.parsing.last().copied().flatten().zip(element.number("bci"));
                let place = place.map(|(method, offset)| BytecodeLocation { method, offset });
                self.current = place.map(|place| Current { place, is_bound_by_hierarchy: false, profile: None });
            }
            "/hotspot_log" => self.is_whole = true,
            _ => self.describe_call(tag, element),
        }
    }

    fn describe_call(&mut self, tag: &str, element: Element) {
        let Some(mut current) = self.current.take() else { return };
        match (tag, &mut current.profile) {
            ("dependency", None) => current.is_bound_by_hierarchy |= element.0.contains("unique_concrete_method"),
            ("call", None) => match self.profile(element, &current) {
                Some(profile) => current.profile = Some(profile),
                None => return,
            },
            ("inline_success" | "intrinsic", Some(profile)) => profile.inlining = Some(Inlining::Done),
            ("inline_fail", Some(profile)) if profile.inlining == Some(Inlining::Refused(Name::default())) => {
                profile.inlining = element.text("reason").map(|reason| Inlining::Refused(unescaped(reason)));
            }
            _ => {}
        }
        self.current = Some(current);
    }

    /// `None` for C1, which logs no counts, and for a call that was not yet profiled.
    fn profile(&self, call: Element, current: &Current) -> Option<Profile> {
        let count = |attribute| call.number(attribute).filter(|count| (1..=MAX_CALLS).contains(count));
        let (calls, callee) = (count("count")?, self.methods.get(&call.number("method")?)?);
        let receiver = |(class, calls)| {
            Some((Function { class: self.class(call.number(class)?)?, name: callee.name }, count(calls)?))
        };
        let (naming, targets) = match call.text("virtual") {
            Some(_) => {
                let receivers = [("receiver", "receiver_count"), ("receiver2", "receiver2_count")];
                (Naming::Receiver, Vec::from_iter(receivers.into_iter().filter_map(receiver)))
            }
            None => {
                let holds_for_all = self.parsing.len() == 1 || current.is_bound_by_hierarchy;
                let naming = if holds_for_all { Naming::Body } else { Naming::BodyForOneCaller };
                (naming, vec![(Function { class: callee.class, name: callee.name }, calls)])
            }
        };
        let calls = calls.max(targets.iter().map(|(_, calls)| calls).sum());
        (!targets.is_empty()).then_some(Profile {
            calls,
            targets,
            naming,
            inlining: Some(Inlining::Refused(Name::default())),
        })
    }

    fn finish_call(&mut self) {
        let Some(Current { place, profile: Some(profile), .. }) = self.current.take() else { return };
        let worth = |profile: &Profile| (profile.naming, profile.calls, profile.inlining);
        match self.calls.entry(place) {
            Entry::Occupied(known) if worth(known.get()) >= worth(&profile) => {}
            entry => drop(entry.insert_entry(profile)),
        }
    }

    fn method(&self, element: Element) -> Option<Method> {
        let parameter = |id: &str| Some(self.types.get(&id.parse().ok()?)?.as_str());
        let parameters: Option<String> =
            element.text("arguments").unwrap_or_default().split_whitespace().map(parameter).collect();
        Some(Method {
            class: self.class(element.number("holder")?)?,
            name: unescaped(element.text("name")?),
            parameters: Name::new(&parameters?),
            code_length: element.number("bytes").unwrap_or(0),
            is_bridge: element.number("flags").unwrap_or(0) & BRIDGE_FLAG != 0,
        })
    }

    fn class(&self, id: u64) -> Option<Name> {
        let descriptor = *self.types.get(&id)?;
        Some(descriptor.strip_prefix('L').map_or(descriptor, |rest| Name::new(rest.trim_end_matches(';'))))
    }
}

fn descriptor(tag: &str, name: &str) -> Name {
    Name::new(&match name {
        _ if name.starts_with('[') => name.to_owned(),
        _ if tag == "klass" => format!("L{name};"),
        "long" => "J".to_owned(),
        "boolean" => "Z".to_owned(),
        _ => name.chars().take(1).collect::<String>().to_uppercase(),
    })
}

fn unescaped(text: &str) -> Name {
    if !text.contains('&') {
        return Name::new(text);
    }
    Name::new(&text.replace("&lt;", "<").replace("&gt;", ">").replace("&apos;", "'").replace("&amp;", "&"))
}

/// The attributes of an element: `id='7' name='Main'`.
#[derive(Clone, Copy)]
struct Element<'a>(&'a str);

impl<'a> Element<'a> {
    fn text(self, attribute: &str) -> Option<&'a str> {
        let mut parts = self.0.split('\'');
        let mut pairs = std::iter::from_fn(|| Some((parts.next()?, parts.next()?)));
        pairs.find(|(name, _)| name.trim_start().strip_suffix('=') == Some(attribute)).map(|(_, value)| value)
    }

    fn number(self, attribute: &str) -> Option<u64> {
        self.text(attribute)?.parse().ok()
    }
}
