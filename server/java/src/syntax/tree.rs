//! The tree of some Java text, as a flat list of nodes over its tokens.

use std::cell::Cell;
use std::hash::BuildHasher;
use std::ops::Range;

use devirt_model::{Name, Span};
use rustc_hash::FxBuildHasher;

use super::brackets::{Balance, paired_tokens};
use super::compact::Compact;
use super::completion::{Remedy, completion};
pub use super::kinds::Kind;
use super::tokens::{TokenKind, Tokens};
use super::{grammar, pieces};

/// Most names were just seen, and the process's table of them is too large to stay in the processor's cache.
fn interned(text: &str) -> Name {
    const SLOTS: usize = 1024;
    thread_local!(static RECENT: [Cell<Option<Name>>; SLOTS] = const { [const { Cell::new(None) }; SLOTS] });
    RECENT.with(|recent| {
        let slot = &recent[FxBuildHasher.hash_one(text.as_bytes()) as usize % SLOTS];
        let name = slot.get().filter(|name| name.as_str() == text).unwrap_or_else(|| Name::new(text));
        slot.set(Some(name));
        name
    })
}

pub struct Tree<'a> {
    pub has_error: bool,
    /// Without errors but for unfinished statements: the tokens of those that were left out.
    pub unfinished: Option<Vec<Range<usize>>>,
    pub tokens: Tokens<'a>,
    compact: Compact,
    entries: Vec<Entry>,
}

/// A node is followed by its descendants.
struct Entry {
    kind: Kind,
    /// The indexes of its tokens.
    tokens: Span,
    past_descendants: u32,
}

impl<'a> Tree<'a> {
    /// `None` past [`grammar::MAX_DEPTH`].
    pub fn parse(text: &'a str) -> Option<Self> {
        let (tokens, balance) = paired_tokens(text);
        let compact = Compact::new(&tokens, &[]);
        let is_mended = balance != Balance::Balanced || tokens.list.iter().any(|token| token.kind == TokenKind::Stray);
        let (entries, has_error) = parse_compact(&compact)?;
        Some(Self { has_error: is_mended || has_error, unfinished: None, tokens, compact, entries })
    }

    /// Like [`Self::parse`], but tries to finish the statements that are still being typed.
    pub fn parse_code(text: &'a str) -> Option<Self> {
        let written = Self::parse(text)?;
        if !written.has_error || written.tokens.has_stray_closer || paired_tokens(text).1 == Balance::Guessed {
            return Some(written);
        }
        for remedy in [Remedy::Finish, Remedy::LeaveOut] {
            let completion = completion(&written.tokens, remedy);
            let compact = Compact::new(&written.tokens, &completion);
            let (entries, has_error) = parse_compact(&compact)?;
            let mut quotes = (0..written.tokens.len()).filter(|&at| written.tokens.kind(at) == TokenKind::Stray);
            if !has_error && quotes.all(|at| completion.iter().any(|it| it.tokens.contains(&at))) {
                let unfinished = completion.into_iter().filter(|each| each.is_loss).map(|each| each.tokens).collect();
                return Some(Self { unfinished: Some(unfinished), entries, compact, ..written });
            }
        }
        Some(written)
    }

    pub fn root(&'a self) -> Node<'a> {
        Node { tree: self, index: 0 }
    }
}

/// Also tells whether there is an error. Recovering from one takes the whole text.
fn parse_compact(compact: &Compact) -> Option<(Vec<Entry>, bool)> {
    let (nodes, has_error) = match pieces::parse(&compact.text) {
        Some(nodes) => (nodes, false),
        None => {
            let tree = grammar::parse(&compact.text)?;
            (grammar::flatten(tree.root_node())?, tree.root_node().has_error())
        }
    };
    let over_tokens = |node: grammar::Entry| Entry {
        kind: node.kind,
        tokens: compact.tokens_of(node.span.range()),
        past_descendants: node.past_descendants,
    };
    Some((nodes.into_iter().map(over_tokens).collect(), has_error))
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a Tree<'a>,
    index: u32,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'a> Node<'a> {
    fn entry(self) -> &'a Entry {
        &self.tree.entries[self.index as usize]
    }

    pub fn kind(self) -> Kind {
        self.entry().kind
    }

    /// Without the annotations and modifiers before it.
    pub fn span(self) -> Span {
        self.span_from(self.entry().tokens.start)
    }

    pub fn span_with_modifiers(self) -> Span {
        self.span_from(self.tree.compact.start_of_left_out(self.entry().tokens.start))
    }

    fn span_from(self, first: u32) -> Span {
        match self.tree.tokens.list.get(first as usize..self.entry().tokens.end as usize) {
            Some([first, .., last]) => Span::new(first.span.start, last.span.end),
            Some([only]) => only.span,
            _ => Span::empty(self.tree.tokens.list.get(first as usize).map_or(0, |next| next.span.start)),
        }
    }

    /// The tokens of a declaration that come before its type or its name, by their indexes.
    pub fn modifiers(self) -> (&'a Tokens<'a>, Range<usize>) {
        let own = self.entry().tokens;
        let after = self
            .children()
            .find(|child| child.kind() != Kind::Modifiers)
            .map_or(own.start, |it| it.entry().tokens.start);
        (&self.tree.tokens, self.tree.compact.start_of_left_out(own.start) as usize..after as usize)
    }

    /// Whether it starts with a parenthesis that the text does not close.
    pub fn is_unclosed(self) -> bool {
        let first = self.entry().tokens.start as usize;
        self.tree.has_error && self.tree.tokens.is(first, b'(') && self.tree.tokens.partner(first) == first
    }

    pub fn text(self) -> &'a str {
        self.tree.tokens.text.get(self.span().range()).unwrap_or_default()
    }

    pub fn name(self) -> Name {
        interned(self.text())
    }

    pub fn children(self) -> impl Iterator<Item = Node<'a>> + Clone {
        let (mut next, end) = (self.index + 1, self.entry().past_descendants);
        std::iter::from_fn(move || {
            let child = (next < end).then_some(Node { index: next, ..self })?;
            next = child.entry().past_descendants;
            Some(child)
        })
    }

    /// In the order of the text, without itself.
    pub fn descendants(self) -> impl Iterator<Item = Node<'a>> {
        (self.index + 1..self.entry().past_descendants).map(move |index| Node { index, ..self })
    }

    pub fn children_of(self, kind: Kind) -> impl Iterator<Item = Node<'a>> {
        self.children().filter(move |child| child.kind() == kind)
    }

    pub fn child(self, kind: Kind) -> Option<Node<'a>> {
        self.children_of(kind).next()
    }

    /// The children of the first child of a kind.
    pub fn inside(self, kind: Kind) -> impl Iterator<Item = Node<'a>> {
        self.child(kind).into_iter().flat_map(Node::children)
    }

    pub fn types(self) -> impl Iterator<Item = Node<'a>> {
        self.children().filter(|child| child.kind().is_type())
    }

    pub fn first(self) -> Option<Node<'a>> {
        self.children().next()
    }

    pub fn nth(self, position: usize) -> Option<Node<'a>> {
        self.children().nth(position)
    }

    pub fn last(self) -> Option<Node<'a>> {
        self.children().last()
    }

    pub fn without_parentheses(mut self) -> Node<'a> {
        while let (Kind::Parenthesized, Some(inner)) = (self.kind(), self.first()) {
            self = inner;
        }
        self
    }

    /// The value of a declarator.
    pub fn initializer(self) -> Option<Node<'a>> {
        self.children().skip(1).find(|child| child.kind() != Kind::Dimensions)
    }

    /// How many `[]` are among its children.
    pub fn dimensions(self) -> usize {
        self.children_of(Kind::Dimensions).map(|dimensions| dimensions.text().matches('[').count()).sum()
    }
}
