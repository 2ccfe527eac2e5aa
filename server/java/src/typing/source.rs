//! All that typing needs of a file's text for one body. It stays equal under edits elsewhere, so only the edited
//! body is typed again.

use std::sync::Arc;

use devirt_model::{BodyId, Db, File, MethodId, Name, Owner, Span};

use crate::lookup::packages::source_class;
use crate::outline::{BodyMember, BodyRole, outline};
use crate::positions::syntax;
use crate::syntax::tree::{Node, Tree};
use crate::types::list::List;

pub struct BodySource {
    file_text: Arc<str>,
    span: Span,
    code_start: u32,
    pub role: Option<BodyRole>,
    is_constructor: bool,
    is_past_limit: bool,
    /// What it uses without naming it: the field that it initializes, the constructors that it starts with.
    pub implied_names: List<Name>,
    /// The classes declared in it, by the relative offsets of their opening braces.
    classes: Box<[(u32, u32)]>,
}

impl PartialEq for BodySource {
    fn eq(&self, other: &Self) -> bool {
        (self.role, self.is_constructor, self.implied_names) == (other.role, other.is_constructor, other.implied_names)
            && self.is_past_limit == other.is_past_limit
            && (self.code_offset(), &self.classes, self.text()) == (other.code_offset(), &other.classes, other.text())
    }
}

#[salsa::tracked]
pub fn body_source(db: &dyn Db, body: BodyId) -> Option<BodySource> {
    let file = body.file(db);
    BodySource::new(db, file, file.content(db).text.get(), body.index(db))
}

impl BodySource {
    pub fn new(db: &dyn Db, file: File, text: &Arc<str>, index: u32) -> Option<Self> {
        let index = index as usize;
        let (span, syntax, outline) = (file.content(db).bodies.get(index)?.span, syntax(db, file), outline(db, file));
        let braces = &syntax.class_braces[syntax.class_braces.partition_point(|&(brace, _)| brace < span.start)..];
        let classes = braces.iter().take_while(|&&(brace, _)| brace < span.end);
        let (role, own) = (*outline.bodies.get(index)?, syntax.bodies.get(index)?);
        Some(Self {
            file_text: text.clone(),
            span,
            code_start: own.code_start,
            is_past_limit: own.exceeded.is_some(),
            role,
            is_constructor: role.is_some_and(|role| outline.is_constructor(role)),
            implied_names: role.map(|role| outline.implied_names(role)).into_iter().flatten().collect(),
            classes: classes.map(|&(brace, class)| (brace - span.start, class)).collect(),
        })
    }

    pub fn text(&self) -> &str {
        &self.file_text[self.span.range()]
    }

    pub fn code_offset(&self) -> u32 {
        self.code_start - self.span.start
    }

    /// What comes before the code of a method.
    pub fn head(&self) -> &str {
        &self.text()[..self.code_offset() as usize]
    }

    pub fn code(&self) -> &str {
        &self.text()[self.code_offset() as usize..]
    }

    pub fn class_at(&self, brace: u32) -> Option<u32> {
        Some(self.classes[self.classes.binary_search_by_key(&brace, |&(at, _)| at).ok()?].1)
    }

    pub fn owner(&self, db: &dyn Db, body: BodyId) -> Owner {
        match self.role {
            Some(BodyRole { class, member: BodyMember::Method(index) }) => {
                Owner::Method(MethodId { class: source_class(db, body.file(db), class), index })
            }
            _ => Owner::None,
        }
    }

    /// The code in the least text that makes it a program, and the length of what comes before it.
    pub fn wrapped(&self) -> Option<(String, u32)> {
        let (before, after) = match self.role?.member {
            BodyMember::Field(_) => ("int a=", "\n;"),
            BodyMember::EnumConstant(_) => ("enum A{", "}"),
            _ if self.is_constructor && ["this", "super"].iter().any(|word| self.code().contains(word)) => {
                ("class A{A()", "}")
            }
            _ => ("", ""),
        };
        (!self.is_past_limit).then(|| ([before, self.code(), after].concat(), before.len() as u32))
    }

    /// The code's node in the tree of [`Self::wrapped`], or the root if recovery has dissolved it.
    pub fn code_in<'a>(&self, tree: &'a Tree<'a>, prefix: u32) -> Node<'a> {
        let is_whole = |node: &Node| {
            let is_followed = || {
                tree.root()
                    .descendants()
                    .any(|other| other.span().end > node.span().end && other.span().start >= prefix)
            };
            node.span().end >= prefix + self.code().len() as u32 || tree.unfinished.is_some() && !is_followed()
        };
        tree.root().descendants().find(|node| node.span().start >= prefix).filter(is_whole).unwrap_or(tree.root())
    }
}
