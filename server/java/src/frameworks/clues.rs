//! The traces of reflection in a file's tokens: class literals, and names in strings.

use devirt_model::{Cause, Config, Doubt, Effects, Key, Name, identifiers, is_identifier_char};
use rustc_hash::FxHashSet;

use super::is_listed;
use super::mocks::Mocks;
use crate::keys;
use crate::outline::Flags;
use crate::syntax::imports::Preamble;
use crate::syntax::tokens::{TokenKind, Tokens};

/// The methods that find a method by its name.
const METHOD_FINDERS: [&str; 8] = [
    "getMethod",
    "getDeclaredMethod",
    "findVirtual",
    "findStatic",
    "findSpecial",
    "bind",
    "findMethod",
    "invokeMethod",
];

/// The methods of `Class`, beside `getDeclared...`, through which a class is constructed, called or loaded again.
const ESCAPING_METHODS: [&str; 8] = [
    "newInstance",
    "getConstructor",
    "getConstructors",
    "getMethod",
    "getMethods",
    "getField",
    "getFields",
    "asSubclass",
];

/// The methods through which a proxy can get interfaces that no literal names.
const UNNAMED_INTERFACES: [&str; 6] =
    ["getInterfaces", "getAllInterfaces", "getType", "getReturnType", "forName", "loadClass"];

#[derive(Default)]
pub struct Clues {
    pub keys: Vec<Key>,
    pub doubts: Vec<Doubt>,
    /// A class and a member of it, as in `find(Cart.class, "total")`.
    pub named_members: Vec<(Name, Name)>,
    /// What they say of all its classes.
    pub class_flags: Flags,
}

impl Clues {
    pub fn find(config: &Config, tokens: &Tokens, preamble: &Preamble) -> Self {
        let (clues, signs, mocks) = (Self::default(), Signs::default(), Mocks::new(config, tokens));
        let mut finder = Finder { config, tokens, preamble, clues, signs, mocks };
        // The parentheses around the token.
        let mut open: Vec<usize> = Vec::new();
        for index in preamble.end..tokens.len() {
            match tokens.kind(index) {
                TokenKind::Mark(b'(') if tokens.partner(index) > index => open.push(index),
                TokenKind::Mark(b')') if tokens.partner(index) < index => _ = open.pop(),
                TokenKind::Text => finder.string(index, open.last().copied()),
                TokenKind::ClassKeyword if index > 1 && tokens.is(index - 1, b'.') => {
                    finder.class_literal(index - 2, open.last().copied())
                }
                TokenKind::Mark(b'@') => finder.mocks.annotation(index),
                TokenKind::Word if tokens.is(index + 1, b'(') => finder.call(index),
                TokenKind::Word => match tokens.spelling(index) {
                    "Field" => finder.signs.names_field = true,
                    "Class" | "Constructor" => finder.signs.names_class_type = true,
                    _ => {}
                },
                _ => {}
            }
        }
        finder.finish()
    }
}

/// How far into a call's arguments to look for a method's name.
const MAX_ARGUMENT_TOKENS: usize = 32;
/// How far around a call to look for the code that makes its arguments.
const MAX_PREPARING_TOKENS: usize = 200;

pub fn is_binding(config: &Config, qualifier: Name) -> bool {
    is_listed(config, |frameworks| &frameworks.binding_imports, &qualifier)
}

struct Finder<'a> {
    config: &'a Config,
    tokens: &'a Tokens<'a>,
    preamble: &'a Preamble,
    clues: Clues,
    signs: Signs<'a>,
    mocks: Mocks<'a>,
}

/// What means something only together with another sign in the same file.
#[derive(Default)]
struct Signs<'a> {
    /// The strings that could be a member's name.
    names: Vec<&'a str>,
    /// The classes whose literal or name is handed on.
    escaped: Vec<&'a str>,
    /// The variables in `variable.getClass().getMethods()`.
    inspected: FxHashSet<&'a str>,
    /// Those in `Class<?> type = variable.getClass();`.
    asked_for_class: FxHashSet<&'a str>,
    finds_by_computed_name: bool,
    /// It finds methods so on a class that is no literal.
    finds_in_any_class: bool,
    /// It does so by listing them or by joining strings, so that no string has the name.
    makes_up_names: bool,
    invokes: bool,
    /// It comes by classes that it does not name.
    loads: bool,
    instantiates: bool,
    lists_constructors: bool,
    names_class_type: bool,
    makes_proxies: bool,
    lists_interfaces: bool,
    names_field: bool,
    sets: bool,
}

impl<'a> Finder<'a> {
    fn call(&mut self, index: usize) {
        let (tokens, dot) = (self.tokens, index.wrapping_sub(1));
        let qualifier = if tokens.is(dot, b'.') { tokens.spelling(index.wrapping_sub(2)) } else { "" };
        let mut finds_methods = false;
        match tokens.spelling(index) {
            "forName" | "loadClass" => self.signs.loads |= qualifier != "Charset",
            "getPermittedSubclasses" | "getClasses" | "getDeclaredClasses" | "getNestMembers" => {
                self.signs.loads = true
            }
            "getActualTypeArguments" | "getParameterTypes" => self.signs.loads = true,
            "getDeclaredConstructors" => self.signs.lists_constructors |= qualifier != "class",
            "newInstance" => self.signs.instantiates |= qualifier != "Array",
            "getMethods" | "getDeclaredMethods" | "getBeanInfo" => finds_methods = true,
            "invoke" | "invokeExact" | "invokeWithArguments" => self.signs.invokes |= !qualifier.is_empty(),
            "newProxyInstance" => {
                let mut arguments = tokens.words(index..tokens.skip(index + 1).min(index + MAX_PREPARING_TOKENS));
                let mut before = tokens.words(index.saturating_sub(MAX_PREPARING_TOKENS)..index);
                self.signs.lists_interfaces |= arguments.any(|word| UNNAMED_INTERFACES.contains(&word))
                    || before.any(|word| word.ends_with("Interfaces") && UNNAMED_INTERFACES.contains(&word));
                self.signs.makes_proxies = true;
            }
            // An invocation handler that asks its proxy for them makes no new one.
            "getInterfaces" if tokens.spelling(index.wrapping_sub(6)) != "proxy" => {
                self.signs.lists_interfaces |= tokens.spelling(index.wrapping_sub(4)) == "getClass"
            }
            "getClass" if self.looks_through_members(index + 3) => match qualifier {
                "" | "this" => self.clues.class_flags |= Flags::INTROSPECTIVE,
                variable => _ = self.signs.inspected.insert(variable),
            },
            "getClass" if tokens.is(index + 3, b';') => _ = self.signs.asked_for_class.insert(qualifier),
            "getFields" | "getDeclaredFields" | "getField" | "getDeclaredField" => {
                if qualifier != "class" && self.looks_through_members(dot) {
                    self.clues.keys.push(keys::finds_any_field());
                    self.signs.names_field = true;
                }
            }
            "set" => self.signs.sets |= !qualifier.is_empty(),
            name if name != "bind" && METHOD_FINDERS.contains(&name) => {
                let mut arguments = (index + 2..tokens.partner(index + 1)).take(MAX_ARGUMENT_TOKENS);
                finds_methods = !arguments.any(|at| self.is_whole_string(at));
            }
            _ => self.mocks.call(index),
        }
        self.signs.finds_by_computed_name |= finds_methods;
        if finds_methods && !matches!(qualifier, "" | "class") {
            let is_listing = !METHOD_FINDERS.contains(&tokens.spelling(index));
            self.signs.finds_in_any_class |= is_listing || !tokens.is(index + 2, b')');
            self.signs.makes_up_names |= is_listing || tokens.is(index + 3, b'+');
        }
    }

    fn finish(mut self) -> Clues {
        let signs = std::mem::take(&mut self.signs);
        self.reflect_on_classes_of(&signs.inspected);
        if signs.finds_in_any_class && signs.invokes {
            self.clues.class_flags |= Flags::INVOKING;
        }
        if signs.makes_up_names && signs.invokes {
            self.reflect_on_classes_of(&signs.asked_for_class);
            signs.escaped.iter().for_each(|class| self.doubt(class, Effects::REFLECT));
        }
        let Self { config, preamble, mut clues, mocks, .. } = self;
        // Any such string may name a field, through a helper in whatever file. Methods are found in fewer ways.
        let effects = if signs.finds_by_computed_name { Effects::WRITE | Effects::CALL } else { Effects::WRITE };
        clues.doubts.extend(Doubt::about_each(signs.names.into_iter(), effects, Cause::Reflection));
        clues.doubts.extend(mocks.finish());
        clues.keys.extend(clues.named_members.iter().map(|(_, member)| keys::names_member(member)));
        clues.keys.extend((signs.names_field && signs.sets).then(keys::sets_found_fields));
        clues.keys.extend((signs.makes_proxies && signs.lists_interfaces).then(keys::proxies_any_object));
        clues.keys.extend(signs.loads.then(keys::loads_classes));
        let is_reflective = signs.loads || signs.lists_constructors || signs.names_class_type;
        clues.keys.extend((signs.instantiates && is_reflective).then(keys::constructs_given_classes));
        clues.keys.extend((signs.instantiates && signs.lists_constructors).then(keys::calls_any_constructor));
        clues.keys.extend(preamble.imports.iter().any(|import| is_binding(config, import.qualifier)).then(keys::binds));
        clues
    }

    /// The token before the dotted name that ends before `end`.
    fn before_name(&self, end: usize) -> Option<usize> {
        (0..end).rfind(|&index| !matches!(self.tokens.kind(index), TokenKind::Word | TokenKind::Mark(b'.')))
    }

    fn doubt(&mut self, name: &str, effects: Effects) {
        self.clues.doubts.push(Doubt::new(Name::new(name), effects, Cause::Reflection));
    }

    fn escape(&mut self, class: &str) {
        self.clues.keys.push(keys::escapes(class));
        self.doubt(class, Effects::CONSTRUCT | Effects::CALL);
    }

    /// The classes that variables of these names are declared as, or start out as.
    fn reflect_on_classes_of(&mut self, variables: &FxHashSet<&str>) {
        let tokens = self.tokens;
        for index in 1..if variables.is_empty() { 0 } else { tokens.len() } {
            if tokens.kind(index - 1) == TokenKind::Word && variables.contains(tokens.spelling(index)) {
                self.doubt(tokens.spelling(index - 1), Effects::REFLECT);
                if tokens.is(index + 1, b'=') && tokens.kind(index + 2) == TokenKind::New {
                    self.doubt(tokens.spelling(tokens.skip_qualified_name(index + 3) - 1), Effects::REFLECT);
                }
            }
        }
    }

    fn callee(&self, open: Option<usize>) -> &'a str {
        open.map_or("", |open| self.tokens.spelling(open.wrapping_sub(1)))
    }

    /// `name` is the token before `.class`, and `open` the parenthesis around it.
    fn class_literal(&mut self, name: usize, open: Option<usize>) {
        let tokens = self.tokens;
        let before = self.before_name(name).unwrap_or(0);
        let is_compared =
            |second: usize| tokens.is(second, b'=') && matches!(tokens.spelling(second.wrapping_sub(1)), "=" | "!");
        let is_harmless = if tokens.is(name + 3, b'.') {
            let method = tokens.spelling(name + 4);
            !method.starts_with("getDeclared") && !ESCAPING_METHODS.contains(&method)
        } else {
            let is_argument = matches!(tokens.kind(before), TokenKind::Mark(b'(' | b','));
            let is_inert = || is_listed(self.config, |frameworks| &frameworks.inert_methods, self.callee(open));
            is_compared(before) || is_compared(name + 4) || is_argument && is_inert()
        };
        if tokens.kind(name) == TokenKind::Word && !is_harmless {
            self.escape(tokens.spelling(name));
            // `find(name, new Class<?>[] {Money.class})` gives the types of parameters.
            let is_in_call = open.is_some_and(|open| tokens.kind(open.wrapping_sub(1)) == TokenKind::Word);
            let is_signature = is_in_call && tokens.is(before, b'{') && tokens.is(before.wrapping_sub(1), b']');
            self.signs.escaped.extend((!is_signature).then(|| tokens.spelling(name)));
            if self.looks_through_members(name + 3) {
                self.doubt(tokens.spelling(name), Effects::REFLECT);
            }
        }
    }

    /// Whether the dot at `index` starts `.getMethods()`, or `.getMethod(...)` with a name that is computed.
    fn looks_through_members(&self, index: usize) -> bool {
        self.tokens.is(index, b'.')
            && match self.tokens.spelling(index + 1) {
                "getMethods" | "getDeclaredMethods" | "getFields" | "getDeclaredFields" => true,
                "getMethod" | "getDeclaredMethod" | "getField" | "getDeclaredField" => !self.is_whole_string(index + 3),
                _ => false,
            }
    }

    fn is_whole_string(&self, index: usize) -> bool {
        self.tokens.kind(index) == TokenKind::Text
            && !self.tokens.is(index + 1, b'+')
            && !self.tokens.is(index - 1, b'+')
    }

    fn string(&mut self, index: usize, open: Option<usize>) {
        let text = self.tokens.spelling(index).trim_matches('"');
        let is_name = |word: &str| {
            word.starts_with(|first: char| !first.is_ascii_digit()) && word.chars().all(is_identifier_char)
        };
        if is_name(text) && !text.contains('$') {
            self.simple_name(text, index, open);
        } else if text.contains(['.', '$']) && text.trim_start_matches(['.', '$']).split(['.', '$']).all(is_name) {
            self.signs.names.push(text);
            if let Some(class) = text.rsplit(['.', '$']).next().filter(|last| last.starts_with(char::is_uppercase)) {
                self.escape(class);
                self.signs.escaped.push(class);
            }
        } else if text.contains(['(', '#']) && self.is_active_annotation(open) {
            // A pointcut or an expression: `@Around("execution(* shop.Cart.*(..))")`, `@PreAuthorize("@rules.mayBuy()")`.
            let is_pointcut =
                ["execution(", "within(", "target(", "@annotation("].iter().any(|word| text.contains(word));
            let effects = if is_pointcut { Effects::EXTEND | Effects::CALL } else { Effects::CALL };
            identifiers(text).for_each(|word| self.doubt(word, effects));
        }
    }

    fn simple_name(&mut self, text: &'a str, index: usize, open: Option<usize>) {
        let (tokens, callee) = (self.tokens, self.callee(open));
        // `find(Cart.class, Money.class, "total")` or `Cart.class.getMethod("total")`
        let nearby =
            open.map_or(0..0, |open| open.saturating_sub(3).max(index.saturating_sub(MAX_ARGUMENT_TOKENS))..index);
        let literals = nearby.filter(|&at| tokens.kind(at) == TokenKind::ClassKeyword && at > 1);
        let named = Vec::from_iter(literals.map(|literal| (Name::new(tokens.spelling(literal - 2)), Name::new(text))));
        if !named.is_empty() {
            self.clues.named_members.extend(named);
            return self.doubt(text, Effects::WRITE);
        }
        self.signs.names.push(text);
        if METHOD_FINDERS.contains(&callee) || self.is_active_annotation(open) {
            self.doubt(text, Effects::CALL);
        } else if matches!(callee, "forName" | "loadClass") {
            self.escape(text);
            self.signs.escaped.push(text);
        }
    }

    /// Whether a parenthesis opens the arguments of an annotation that is not known to be inert.
    fn is_active_annotation(&self, open: Option<usize>) -> bool {
        let tokens = self.tokens;
        let Some((mark, open)) = open.and_then(|open| Some((self.before_name(open)?, open))) else {
            return false;
        };
        if !tokens.is(mark, b'@') || tokens.skip_qualified_name(mark + 1) != open {
            return false;
        }
        let written: String = (mark + 1..open).map(|index| tokens.spelling(index)).collect();
        let import = self.preamble.imports.iter().find(|import| import.name.as_deref() == Some(&written));
        let name = import.map_or_else(|| written.clone(), |import| format!("{}.{written}", import.qualifier));
        !matches!(&*name, "SuppressWarnings" | "Deprecated")
            && !is_listed(self.config, |all| &all.inert_annotations, &name)
    }
}
