//! What the code that was not read may do, going by where in it each name stands.

use devirt_model::{Cause, Doubt, Effects, Name};

use super::tokens::{NestedComments, TokenKind, Tokens};

pub struct Damage {
    pub doubts: Vec<Doubt>,
    /// The name of each class whose body is not written yet, with each name in its head that may be a base.
    pub announced: Vec<(Name, Name)>,
    /// Nothing was added.
    pub is_none: bool,
    /// A closing brace has no partner, so the body of any head may have been taken for something else.
    lacks_opener: bool,
}

impl Damage {
    pub fn new(file: &Tokens) -> Self {
        Self { doubts: Vec::new(), announced: Vec::new(), is_none: true, lacks_opener: file.has_stray_closer }
    }

    /// A head without a brace or a semicolon hides no code. What it announces only holds advice back, so that hints
    /// stay as they are while it is typed.
    pub fn add_broken(&mut self, text: &str) {
        if self.lacks_opener || text.contains(['{', ';']) {
            return self.add(text, Cause::BrokenCode);
        }
        let mut class = None;
        self.is_none = false;
        for (name, role) in names_in(text, true) {
            class = (role == Role::Class).then_some(name).or(class);
            self.announced.extend(class.filter(|_| role == Role::Base).map(|class| (class, name)));
            let is_pending = matches!(role, Role::Base | Role::Method);
            self.doubts.extend(is_pending.then_some(Doubt::new(name, Effects::PENDING, Cause::BrokenCode)));
        }
    }

    pub fn add(&mut self, text: &str, cause: Cause) {
        let effects = |role| match role {
            Role::Class | Role::Base => Effects::USE | Effects::EXTEND,
            Role::Method => Effects::USE | Effects::OVERRIDE,
            Role::Other => Effects::USE,
        };
        let names = names_in(text, text.contains('{')).into_iter();
        self.doubts.extend(names.map(|(name, role)| Doubt::new(name, effects(role), cause)));
        self.is_none = false;
    }

    /// A method whose result type is missing for the moment.
    pub fn add_method(&mut self, name: Name) {
        self.doubts.push(Doubt::new(name, Effects::OVERRIDE | Effects::CALL, Cause::BrokenCode));
        self.is_none = false;
    }
}

/// What a name may be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Class,
    Base,
    Method,
    Other,
}

fn names_in(text: &str, may_have_anonymous_class: bool) -> Vec<(Name, Role)> {
    let plain = text.replace(['"', '\'', '/'], " ");
    let tokens = Tokens::new(&plain, NestedComments::AsTheCompilerDoes);
    // `int area) {` has lost its parenthesis.
    let after_method_name = if text.contains('(') { b'(' } else { b')' };
    let (mut names, mut is_base) = (Vec::new(), false);
    for index in 0..tokens.len() {
        let previous = index.wrapping_sub(1);
        match tokens.kind(index) {
            TokenKind::New => is_base = may_have_anonymous_class,
            TokenKind::Keyword if tokens.spelling(previous) != "?" => {
                is_base |= matches!(tokens.spelling(index), "extends" | "implements")
            }
            // `class Circle exten Shape`
            TokenKind::ClassKeyword => is_base = !tokens.is(previous, b'.'),
            TokenKind::Mark(b'{' | b'}' | b'(' | b';') => is_base = false,
            TokenKind::Word => {
                let role = match tokens.kind(previous) {
                    TokenKind::ClassKeyword if is_base => Role::Class,
                    TokenKind::Word | TokenKind::Keyword | TokenKind::Mark(b'>' | b']')
                        if tokens.is(index + 1, after_method_name)
                            && !matches!(tokens.spelling(previous), "extends" | "implements") =>
                    {
                        Role::Method
                    }
                    _ if is_base => Role::Base,
                    _ => Role::Other,
                };
                names.push((Name::new(tokens.spelling(index)), role));
            }
            _ => {}
        }
    }
    names
}
