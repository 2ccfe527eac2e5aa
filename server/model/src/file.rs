//! A file as the database holds it. Only the writer sets these inputs.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use crate::{BuildFacts, Cause, Db, Doubt, Language, Lines, Role, Span, StoredText, Words};

/// How a file's text is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FileKind {
    /// Read by the language's front end. For C++ that covers headers, fragments and C.
    Source(Language),
    /// Code in a language that can extend or call this one, such as Kotlin or CUDA.
    Foreign(Language),
    /// Configuration, such as XML or a list of services, or a page's template.
    Resource(Language),
    /// A script, or a text of no known kind. It counts as Java's, but it may also write C++.
    Other,
    /// A source past [`crate::MAX_FILE_BYTES`], whose text is only a list of its words. They are all in doubt.
    Oversized(Language),
    /// A source whose text could not be had. It may name anything.
    Unreadable(Language),
}

impl FileKind {
    pub fn language(self) -> Language {
        match self {
            Self::Source(language)
            | Self::Foreign(language)
            | Self::Resource(language)
            | Self::Oversized(language)
            | Self::Unreadable(language) => language,
            Self::Other => Language::Java,
        }
    }

    /// Whether it is a resource, a script or code in another language.
    pub fn is_foreign(self) -> bool {
        matches!(self, Self::Foreign(_) | Self::Resource(_) | Self::Other)
    }

    /// Whether a doubt that such a file raises is about the names of `language`.
    pub(crate) fn can_doubt(self, language: Language, cause: Cause) -> bool {
        self.language() == language
            || self == Self::Other && matches!(cause, Cause::ForeignCode | Cause::ForeignSubclass)
    }
}

/// Whose file it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// The project's own: analysed, reported and fixed.
    Project,
    /// Among the project's own, but written by a tool: reported only on request, and never fixed.
    Generated,
    /// Built, vendored, ignored or excluded: it counts for the analysis, but is neither reported nor fixed.
    Unreported,
    /// A third party's or a built-in header. Its classes have subclasses and callers that we cannot see.
    Library,
}

/// Whether the project's layout offers a file's visible classes to outside code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Surface {
    /// Part of a program, a library's private header, or in a package that is not exported.
    Private,
    /// A library's API.
    Public,
    /// The layout does not tell, so it is taken as public.
    Undecided,
}

#[salsa::input(debug)]
pub struct File {
    /// Relative to the project, with `/`. A library header's is absolute, and a built-in's starts with `<`.
    #[returns(deref)]
    pub path: String,
    #[returns(copy)]
    pub kind: FileKind,
    #[returns(copy)]
    pub origin: Origin,
    #[returns(copy)]
    pub surface: Surface,
    #[returns(copy)]
    pub build: BuildFacts,
    /// What [`crate::Reader::scan`] made of it.
    pub directives: Data,
    /// Its declarations, free of positions, so that an edit in a body leaves this input untouched.
    pub outline: Data,
    /// The doubts that can change the hierarchy, by name. Like the outline, they outlast most edits.
    #[returns(deref)]
    pub(crate) hierarchy_doubts: Vec<Doubt>,
    /// All that moves with each keystroke. A query about declarations must not read it.
    pub content: Content,
}

#[derive(Clone, Debug, Default)]
pub struct Content {
    pub text: StoredText,
    /// It is an editor's buffer, so more edits are expected.
    pub is_edited: bool,
    /// The front end's positions, and whatever else it keeps to read the bodies.
    pub syntax: Data,
    /// Indexed by [`crate::BodyId::index`].
    pub bodies: Vec<BodyLayout>,
    /// Why the file was not read in full, for the user.
    pub problem: Option<String>,
    /// The doubts that only concern uses, by name.
    pub(crate) use_doubts: Box<[Doubt]>,
}

/// Where a body is and what it names, known without parsing it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BodyLayout {
    /// The spans in its [`crate::Body`] are relative to the start of this one.
    pub span: Span,
    /// Must hold the name of every function, variable and class that the body's facts or doubts refer to by name,
    /// after macro expansion: callers, stores and constructions are looked for only where their name is.
    pub words: Words,
}

#[salsa::tracked]
impl File {
    #[salsa::tracked]
    pub fn lines(self, db: &dyn Db) -> Lines {
        Lines::new(&self.content(db).text.peek())
    }
}

impl File {
    pub fn text(self, db: &dyn Db) -> &str {
        self.content(db).text.get()
    }

    pub fn language(self, db: &dyn Db) -> Language {
        self.kind(db).language()
    }

    /// Whether only tests build or include it.
    pub fn is_test(self, db: &dyn Db) -> bool {
        self.build(db).role == Role::Test
    }

    pub fn is_source(self, db: &dyn Db) -> bool {
        matches!(self.kind(db), FileKind::Source(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub file: File,
    pub span: Span,
}

impl Location {
    /// The line where it starts, counted from 1.
    pub fn line(self, db: &dyn Db) -> u32 {
        self.file.lines(db).line_of(self.span.start) + 1
    }

    /// The column where it starts, in characters, counted from 1.
    pub fn column(self, db: &dyn Db) -> u32 {
        self.file.lines(db).width_before(self.file.text(db), self.span.start).characters + 1
    }

    /// Orders locations in a way that does not depend on when their files were loaded.
    pub fn sort_key(self, db: &dyn Db) -> (&str, Span) {
        (self.file.path(db), self.span)
    }
}

/// A value of a front end's own type, which the model stores and compares but never looks into.
#[derive(Clone, Default)]
pub struct Data(Option<Arc<dyn Comparable>>);

trait Comparable: Any + Send + Sync {
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<T: Any + Send + Sync + PartialEq> Comparable for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

impl Data {
    pub fn new<T: Any + Send + Sync + PartialEq>(value: T) -> Self {
        Self(Some(Arc::new(value)))
    }

    /// `None` for a file that was deleted, skipped or is of another kind.
    pub fn get<T: Any>(&self) -> Option<&T> {
        (self.0.as_deref()? as &dyn Any).downcast_ref()
    }
}

impl PartialEq for Data {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Some(one), Some(other)) => Arc::ptr_eq(one, other) || one.as_ref().equals(other.as_ref()),
            (one, other) => one.is_none() && other.is_none(),
        }
    }
}

impl fmt::Debug for Data {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Data")
    }
}
