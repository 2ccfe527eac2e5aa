//! What a file gives others to read with: its macros, its includes and, if it is a fragment, its text.

use std::hash::BuildHasher;
use std::sync::Arc;

use devirt_model::paths::extensions::{self, HEADERS, MODULES, UNITS};
use devirt_model::paths::{extension, file_name};
use devirt_model::{Config, Data, Db, File, Key, KeyKind, Scan, Word, Words};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::lexer::{Lexer, Surroundings};
use crate::preprocess::{BranchId, Condition, Conditionals, Directive, Macro};
use crate::token::Kind;

/// Free of positions, so that an edit to the code leaves it equal.
#[derive(Default, PartialEq, Eq)]
pub(crate) struct Directives {
    pub includes: Box<[Include]>,
    /// Those that are still defined at the file's end, in the order of their words.
    pub macros: Box<[Arc<Macro>]>,
    /// All that it defines at some point.
    pub defined: Words,
    /// Its first `#if` is an include guard.
    pub has_guard: bool,
    pub is_header: bool,
    pub fragment: Option<Box<Fragment>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Include {
    pub path: Box<str>,
    pub is_quoted: bool,
    /// It is inside braces or in the middle of a declaration.
    pub is_nested: bool,
}

/// A file that may only make sense inside its includer, such as a table for X-macros.
#[derive(PartialEq, Eq)]
pub(crate) struct Fragment {
    pub text: Box<str>,
    pub words: Words,
    /// These two are the macros that it is for an includer to define.
    pub called: Words,
    pub undefined: Words,
    pub starts_with_call: bool,
}

pub fn scan(_config: &Config, path: &str, text: &str) -> Scan {
    let directives = Directives::new(path, text);
    let macros = directives.macros.iter().map(|definition| Key::of_word(KeyKind::Macro, definition.word));
    let includes = directives.includes.iter().map(|include| Key::new(KeyKind::Includes, file_name(&include.path)));
    let (keys, includes) = (macros.chain(includes).collect(), Some(FxBuildHasher.hash_one(&directives.includes)));
    Scan { keys, includes, directives: Data::new(directives) }
}

/// The headers that a text names, as they are spelled between the quotes or brackets.
/// It looks at lines alone, which is quick, and so takes in those of comments and dead text.
pub fn includes(text: &str) -> Vec<String> {
    let lines = memchr::memchr_iter(b'#', text.as_bytes()).map(|hash| text[hash + 1..].trim_start_matches([' ', '\t']));
    let spellings = lines.filter(|rest| rest.starts_with("include") || rest.starts_with("import")).filter_map(|rest| {
        let line = &rest[..rest.find(['\n', '\r', '#']).unwrap_or(rest.len())];
        if let Directive::Include(spelling) = Directive::parse(line) { Include::parse(spelling, false) } else { None }
    });
    spellings.map(|include| include.path.into()).collect()
}

impl Directives {
    pub fn of(db: &dyn Db, file: File) -> Option<&Self> {
        file.directives(db).get()
    }

    pub fn new(path: &str, text: &str) -> Self {
        let (mut lexer, mut surroundings) = (Lexer::of_file(text), Surroundings::default());
        let mut lines = Vec::new();
        while let Some(line) = lexer.next_directive(&mut surroundings) {
            lines.push((Directive::parse(line.text), surroundings.is_nested()));
        }
        let has_guard = has_guard(lines.iter().map(|&(directive, _)| directive));
        let mut scanner = Scanner { expects_guard: has_guard, ..Scanner::default() };
        for &(directive, is_nested) in &lines {
            scanner.follow(directive, is_nested);
        }
        let extension = extension(path).to_ascii_lowercase();
        let is_header = !extensions::has(path, &[UNITS, MODULES]);
        let is_read_once = has_guard || lines.iter().any(|(directive, _)| matches!(directive, Directive::PragmaOnce));
        let is_named_as_header = extension.is_empty() || extensions::has(path, &[HEADERS]);
        let is_fragment =
            is_header && !is_read_once && (!is_named_as_header || starts_with_call(text) || has_loose_members(text));
        let defined = scanner.macros.keys().copied().collect();
        let mut macros = Vec::from_iter(scanner.macros.into_values().flatten().map(|(_, definition)| definition));
        macros.sort_by_key(|definition| definition.word);
        Self {
            includes: scanner.includes.into(),
            macros: macros.into(),
            defined,
            has_guard,
            is_header,
            fragment: is_fragment.then(|| Box::new(Fragment::new(text))),
        }
    }

    pub fn macros_named(&self, word: Word) -> &[Arc<Macro>] {
        let from = &self.macros[self.macros.partition_point(|definition| definition.word < word)..];
        &from[..from.partition_point(|definition| definition.word == word)]
    }
}

#[derive(Default)]
struct Scanner {
    conditionals: Conditionals,
    expects_guard: bool,
    macros: FxHashMap<Word, Vec<(BranchId, Arc<Macro>)>>,
    includes: Vec<Include>,
}

impl Scanner {
    fn follow(&mut self, directive: Directive, is_nested: bool) {
        match directive {
            Directive::If(_) if std::mem::take(&mut self.expects_guard) => {
                self.conditionals.open(Condition::Always, &|_| None)
            }
            Directive::If(condition) => self.conditionals.open(condition, &|_| None),
            Directive::Else(condition) => self.conditionals.switch(condition, &|_| None),
            Directive::EndIf => self.conditionals.close(),
            _ if self.conditionals.is_dead() => {}
            Directive::Define(text) => {
                let mut definition = Macro::new(text, self.conditionals.marks());
                definition.is_default = !self.conditionals.is_opt_in();
                let definition = Arc::new(definition);
                self.undefine(definition.word);
                self.macros.entry(definition.word).or_default().push((self.conditionals.branch(), definition));
            }
            Directive::Undefine(word) => self.undefine(word),
            Directive::Include(text) => {
                let named = self.macros.get(&Word::new(text)).into_iter().flatten();
                let spellings = named.map(|(_, definition)| definition.text_after_name().trim_start()).chain([text]);
                self.includes.extend(spellings.filter_map(|spelling| Include::parse(spelling, is_nested)));
            }
            Directive::PragmaOnce | Directive::Other => {}
        }
    }

    /// Forgets the definitions that were made since the present branch began.
    fn undefine(&mut self, word: Word) {
        if let Some(definitions) = self.macros.get_mut(&word) {
            while definitions.pop_if(|(branch, _)| *branch >= self.conditionals.branch()).is_some() {}
        }
    }
}

impl Include {
    /// Of `#include HEADER(name.h)` the argument is taken for the path.
    pub fn parse(text: &str, is_nested: bool) -> Option<Self> {
        let (path, _) = match text.split_at_checked(1)? {
            ("\"", rest) => rest.split_once('"')?,
            ("<", rest) => rest.split_once('>')?,
            _ => text.split_once('(')?.1.split_once(')')?,
        };
        Some(Self { path: path.trim().replace('\\', "/").into(), is_quoted: !text.starts_with('<'), is_nested })
    }
}

/// `#ifndef X` and `#define X`, in the first group, which has one branch and holds all the others.
fn has_guard<'a>(directives: impl Iterator<Item = Directive<'a>>) -> bool {
    let mut directives = directives.skip_while(|directive| !matches!(directive, Directive::If(_)));
    let Some(Directive::If(condition)) = directives.next() else { return false };
    let Some(name) = condition.guarded_name() else { return false };
    let (mut depth, mut is_defined) = (1, false);
    for directive in directives {
        match directive {
            Directive::If(_) if depth == 0 => return false,
            Directive::If(_) => depth += 1,
            Directive::Else(_) if depth == 1 => return false,
            Directive::EndIf => depth -= 1,
            Directive::Define(text) if depth == 1 && !is_defined && text.starts_with(name) => {
                is_defined = Lexer::of_line(text).all(|token| token.text == name || token.text == "1");
            }
            _ => {}
        }
    }
    is_defined
}

fn starts_with_call(text: &str) -> bool {
    let mut code = Lexer::of_file(text).map(|token| token.kind).filter(|&kind| kind != Kind::Directive);
    (code.next(), code.next()) == (Some(Kind::Identifier), Some(Kind::OpenParen))
}

/// `virtual` or `override` outside any braces.
fn has_loose_members(text: &str) -> bool {
    let (mut depth, mut previous) = (0, Kind::Semicolon);
    Lexer::of_file(text).filter(|token| token.kind != Kind::Directive).any(|token| {
        depth += token.kind.nesting();
        let is_virtual = token.kind == Kind::Virtual && previous.ends_statement();
        previous = token.kind;
        depth == 0 && (is_virtual || token.text == "override")
    })
}

impl Fragment {
    fn new(text: &str) -> Self {
        let (mut words, mut called, mut undefined) = (Vec::new(), Vec::new(), Vec::new());
        let mut previous = None;
        for token in Lexer::of_file(text) {
            match token.kind {
                Kind::Identifier => words.push(token.word),
                Kind::OpenParen => called.extend(previous),
                Kind::Directive => {
                    words.extend(Lexer::of_line(token.text).skip(1).map(|inside| inside.word));
                    if let Directive::Undefine(word) = Directive::parse(token.text) {
                        undefined.push(word);
                    }
                }
                _ => {}
            }
            previous = token.is_identifier().then_some(token.word);
        }
        let [words, called, undefined] = [words, called, undefined].map(Words::from_iter);
        Self { text: text.into(), words, called, undefined, starts_with_call: starts_with_call(text) }
    }
}
