//! The traces of reflection and mocking in a file's tokens: class literals, names in strings, calls of `mock`.

use devirt_model::{Cause, Config, Doubt, Effects, Key, Name, identifiers, is_identifier_char};
use rustc_hash::FxHashSet;

use super::{BUILT_IN, is_listed};
use crate::keys;
use crate::syntax::imports::Preamble;
use crate::syntax::tokens::{TokenKind, Tokens};

/// How far to look for the ends of a statement or the start of a call, in tokens.
const MAX_REACH: usize = 200;

#[derive(Default)]
pub struct Clues {
    pub keys: Vec<Key>,
    pub doubts: Vec<Doubt>,
    /// It looks through the members of `getClass()`.
    pub is_introspective: bool,
}

impl Clues {
    pub fn find(config: &Config, tokens: &Tokens, preamble: &Preamble) -> Self {
        let mut finder = Finder { config, tokens, clues: Self::default(), mocked_variables: FxHashSet::default() };
        let all = [&*BUILT_IN, &config.frameworks];
        let mocking_methods = Vec::from_iter(all.iter().flat_map(|each| &each.mocking_methods).map(String::as_str));
        let mocking_annotations = all.iter().flat_map(|each| &each.mocking_annotations);
        let mocking_annotations = Vec::from_iter(mocking_annotations.filter_map(|name| name.rsplit('.').next()));
        let (mut strings, mut finds_methods, mut loads, mut instantiates) = (Vec::new(), false, false, false);
        for index in preamble.end..tokens.len() {
            match tokens.kind(index) {
                TokenKind::Text => strings.push(index),
                TokenKind::ClassKeyword if tokens.is(index.wrapping_sub(1), b'.') => {
                    finder.class_literal(index - 2.min(index))
                }
                TokenKind::Mark(b'@') => {
                    let name = tokens.skip_qualified_name(index + 1) - 1;
                    if mocking_annotations.contains(&tokens.spelling(name)) {
                        finder.mocking_annotation(name);
                    }
                }
                TokenKind::Word if tokens.is(index + 1, b'(') => match tokens.spelling(index) {
                    "forName" | "loadClass" => loads |= tokens.spelling(index.wrapping_sub(2)) != "Charset",
                    "newInstance" => instantiates |= tokens.spelling(index.wrapping_sub(2)) != "Array",
                    "getMethod" | "getDeclaredMethod" | "findVirtual" | "findStatic" | "findSpecial" => {
                        finds_methods = true
                    }
                    "findMethod" | "invokeMethod" | "getMethods" | "getDeclaredMethods" => finds_methods = true,
                    "getClass" => {
                        let is_own =
                            !tokens.is(index.wrapping_sub(1), b'.') || tokens.spelling(index.wrapping_sub(2)) == "this";
                        finder.clues.is_introspective |= is_own && finder.looks_through_members(index + 3);
                    }
                    name if mocking_methods.contains(&name) => finder.mocking_call(index),
                    _ => {}
                },
                _ => {}
            }
        }
        strings.into_iter().for_each(|index| finder.string(index, finds_methods));
        finder.mocked_variables();
        let mut clues = finder.clues;
        clues.keys.extend((loads && instantiates).then(keys::loads_classes));
        let binds = preamble.imports.iter().any(|import| is_binding(config, import.qualifier));
        clues.keys.extend(binds.then(keys::binds));
        clues
    }
}

pub fn is_binding(config: &Config, qualifier: Name) -> bool {
    is_listed(config, |frameworks| &frameworks.binding_imports, &qualifier)
}

struct Finder<'a> {
    config: &'a Config,
    tokens: &'a Tokens<'a>,
    clues: Clues,
    mocked_variables: FxHashSet<&'a str>,
}

impl Finder<'_> {
    fn doubt(&mut self, name: &str, effects: Effects, cause: Cause) {
        self.clues.doubts.push(Doubt::new(Name::new(name), effects, cause));
    }

    fn escape(&mut self, class: &str) {
        self.clues.keys.push(keys::escapes(class));
        self.doubt(class, Effects::CONSTRUCT | Effects::CALL, Cause::Reflection);
    }

    /// `name` is the token before `.class`.
    fn class_literal(&mut self, name: usize) {
        let tokens = self.tokens;
        let is_part = |index: &usize| matches!(tokens.kind(*index), TokenKind::Word | TokenKind::Mark(b'.'));
        let before = (0..name).rfind(|index| !is_part(index)).unwrap_or(0);
        let is_compared =
            |second: usize| tokens.is(second, b'=') && matches!(tokens.spelling(second.wrapping_sub(1)), "=" | "!");
        let is_harmless = match tokens.is(name + 3, b'.') {
            true => {
                !tokens.spelling(name + 4).starts_with("getDeclared")
                    && !ESCAPING_METHODS.contains(&tokens.spelling(name + 4))
            }
            false => {
                let callee = if tokens.is(before, b'(') { tokens.spelling(before.wrapping_sub(1)) } else { "" };
                is_compared(before) || is_compared(name + 4) || is_listed(self.config, |all| &all.inert_methods, callee)
            }
        };
        if tokens.kind(name) == TokenKind::Word && !is_harmless {
            self.escape(tokens.spelling(name));
            if self.looks_through_members(name + 3) {
                self.doubt(tokens.spelling(name), Effects::REFLECT, Cause::Reflection);
            }
        }
    }

    /// Whether the dot at `index` starts `.getMethods()`, or `.getMethod(...)` with a name that is computed.
    fn looks_through_members(&self, index: usize) -> bool {
        let tokens = self.tokens;
        let is_by_literal = tokens.kind(index + 3) == TokenKind::Text && !tokens.is(index + 4, b'+');
        tokens.is(index, b'.')
            && match tokens.spelling(index + 1) {
                "getMethods" | "getDeclaredMethods" | "getFields" | "getDeclaredFields" => true,
                "getMethod" | "getDeclaredMethod" | "getField" | "getDeclaredField" => !is_by_literal,
                _ => false,
            }
    }

    fn string(&mut self, index: usize, finds_methods: bool) {
        let tokens = self.tokens;
        let text = tokens.spelling(index).trim_matches('"');
        let is_name = |word: &str| {
            word.starts_with(|first: char| !first.is_ascii_digit()) && word.chars().all(is_identifier_char)
        };
        if is_name(text) {
            // `find(Cart.class, "total")`, `@MethodSource("carts")`
            let is_after_class = tokens.spelling(index.wrapping_sub(2)) == "class";
            let may_be_method = finds_methods || is_after_class || self.is_in_annotation(index);
            self.doubt(
                text,
                if may_be_method { Effects::WRITE | Effects::CALL } else { Effects::WRITE },
                Cause::Reflection,
            );
            if matches!(tokens.spelling(index.wrapping_sub(2)), "forName" | "loadClass") {
                self.escape(text);
            }
        } else if text.contains(['.', '$']) && text.split(['.', '$']).all(is_name) {
            if let Some(class) = text.rsplit(['.', '$']).next().filter(|last| last.starts_with(char::is_uppercase)) {
                self.escape(class);
            }
        } else if text.contains(['(', '#']) && self.is_in_annotation(index) {
            // A pointcut or an expression: `@Around("execution(* shop.Cart.*(..))")`, `@PreAuthorize("@rules.mayBuy()")`.
            let is_pointcut =
                ["execution(", "within(", "target(", "@annotation("].iter().any(|word| text.contains(word));
            let effects = if is_pointcut { Effects::EXTEND | Effects::CALL } else { Effects::CALL };
            identifiers(text).for_each(|word| self.doubt(word, effects, Cause::Reflection));
        }
    }

    fn is_in_annotation(&self, index: usize) -> bool {
        let tokens = self.tokens;
        let is_outside = |before: &usize| matches!(tokens.kind(*before), TokenKind::Mark(b'(' | b')' | b';'));
        let open =
            (index.saturating_sub(MAX_REACH / 10)..index).rfind(is_outside).filter(|&open| tokens.is(open, b'('));
        open.is_some_and(|open| {
            tokens.is(open.wrapping_sub(2), b'@') && tokens.spelling(open - 1) != "SuppressWarnings"
        })
    }

    /// `@Mock private Mailer mailer;`
    fn mocking_annotation(&mut self, name: usize) {
        let tokens = self.tokens;
        let start = if tokens.is(name + 1, b'(') { tokens.skip(name + 1) } else { name + 1 };
        let ends =
            |index: &usize| matches!(tokens.kind(*index), TokenKind::Mark(b';' | b',' | b'{' | b'<') | TokenKind::End);
        let end = (start..start + MAX_REACH).find(ends).unwrap_or(start + MAX_REACH);
        self.mock_classes(name + 1..end, name);
    }

    /// `mock(Mailer.class)` names its class. `Mailer mailer = mock();` and `spy(mailer)` have it nearby.
    fn mocking_call(&mut self, name: usize) {
        let tokens = self.tokens;
        let close = tokens.partner(name + 1).min(name + MAX_REACH);
        if let Some(literal) = (name + 2..close).find(|&index| tokens.kind(index) == TokenKind::ClassKeyword) {
            return self.mock_classes(literal - 2..close, name);
        }
        let ends = |index: &usize| matches!(tokens.kind(*index), TokenKind::Mark(b';' | b'{' | b'}'));
        let statement = (name.saturating_sub(MAX_REACH)..name).rfind(ends).unwrap_or(name.saturating_sub(MAX_REACH));
        self.mock_classes(statement..close, name);
        self.mocked_variables.extend(tokens.words(statement..close).filter(|&word| word != tokens.spelling(name)));
    }

    fn mock_classes(&mut self, range: std::ops::Range<usize>, by: usize) {
        let cause = Cause::Framework(Name::new(self.tokens.spelling(by)));
        for class in self.tokens.words(range).filter(|word| word.starts_with(char::is_uppercase)) {
            self.doubt(class, Effects::EXTEND | Effects::CONSTRUCT, cause);
        }
    }

    /// The classes in the declarations of what was given to `spy` or assigned a mock.
    fn mocked_variables(&mut self) {
        let tokens = self.tokens;
        for index in (1..tokens.len()).take_while(|_| !self.mocked_variables.is_empty()).collect::<Vec<_>>() {
            if tokens.kind(index) == TokenKind::Word && self.mocked_variables.contains(tokens.spelling(index)) {
                let ends = |at: &usize| {
                    matches!(tokens.kind(*at), TokenKind::Mark(b';' | b'{' | b'}' | b'(' | b')') | TokenKind::End)
                };
                let start = (index.saturating_sub(MAX_REACH)..index).rfind(ends).unwrap_or(index);
                let end = if tokens.is(index + 1, b'=') {
                    (index..index + MAX_REACH).find(ends).unwrap_or(index)
                } else {
                    index
                };
                for class in tokens.words(start..end).filter(|word| word.starts_with(char::is_uppercase)) {
                    self.doubt(class, Effects::EXTEND, Cause::Framework(devirt_model::name!("mock")));
                }
            }
        }
    }
}

/// The methods of `Class`, beside `getDeclared...`, through which a class is constructed, called or loaded again.
const ESCAPING_METHODS: [&str; 9] = [
    "newInstance",
    "getConstructor",
    "getConstructors",
    "getMethod",
    "getMethods",
    "getField",
    "getFields",
    "asSubclass",
    "getCanonicalName",
];
