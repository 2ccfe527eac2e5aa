//! What one body does: its calls, constructions and assignments, resolved.
//!
//! Spans here are relative to the body's start, so that an edit elsewhere in the file leaves a body equal.

mod containers;
mod crossing;
mod failure;

use smallvec::SmallVec;

pub use self::containers::*;
pub use self::crossing::*;
pub use self::failure::*;
use crate::{BodyLayout, ClassId, Db, Doubt, File, Location, MethodId, Name, Span, VariableId, Visibility};

/// A function's body, or any other code that runs: an initializer, a default argument.
#[salsa::interned(unsafe(no_lifetime), revisions = usize::MAX, debug)]
pub struct BodyId {
    #[returns(copy)]
    pub file: File,
    /// Into [`crate::Content::bodies`].
    #[returns(copy)]
    pub index: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Body {
    pub owner: Owner,
    /// It is in a C++ template, so what is not resolved here may be in each [`BodyInstance`].
    pub is_generic: bool,
    /// Every use of a virtual method, and every call of a function of the project that takes or gives an object.
    /// That includes the calls in its lambdas.
    pub calls: Vec<Call>,
    /// Its parameters and variables that can refer to an object, and temporaries that join values, as `?:` does.
    pub locals: Vec<Local>,
    pub stores: Vec<Store>,
    /// What it returns itself, not what its lambdas do. It must be whole: `Unknown` stands in where need be.
    pub returns: Vec<Value>,
    /// The classes of the complete objects that it creates, in whatever way.
    pub constructed: Vec<ClassId>,
    /// The methods of the classes declared inside it, an inner one before the one around it. It need not be whole.
    pub nested_methods: Vec<(Span, MethodId)>,
    /// The Java classes that must not be final for it to compile, as for a cast to an interface that they lack.
    pub cross_casts: Vec<(ClassId, Span)>,
    /// About uses only. Every name that was not resolved is here, or in a [`Callee::Unknown`].
    pub doubts: Vec<Doubt>,
    /// It need not be whole.
    pub unresolved_calls: Vec<UnresolvedCall>,
    pub crossings: Vec<Crossing>,
    pub carriers: Vec<Carrier>,
    pub insertions: Vec<Insertion>,
    pub containers: Containers,
}

/// What a template's body does with virtual methods, given one list of arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BodyInstance {
    /// As shown to users: `T = Circle`.
    pub arguments: Name,
    /// Each by the span and the name of its [`Call`].
    pub calls: Vec<(Span, Name, Callee)>,
    /// The names that it may call unresolved.
    pub doubted: Vec<Name>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Owner {
    /// Also a constructor or a static method.
    Method(MethodId),
    /// A C++ function outside any class, and which code can call it.
    Function(Name, Visibility),
    /// Code that nobody calls by name, or whose declaration was not found.
    #[default]
    None,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    /// The callee's name, as in [`crate::Method::name`].
    pub name: Name,
    /// Of that name; for an operator, of its first token.
    pub span: Span,
    /// Just past the closing parenthesis, where a hint goes.
    pub end: u32,
    pub form: CallForm,
    pub callee: Callee,
    pub receiver: Value,
    /// By the position of the parameter. One that is missing is `Unknown`.
    pub arguments: Box<[Value]>,
    /// The class that its result refers to, through any smart pointer.
    pub result: Option<ClassId>,
    /// It is in a method of a class that is declared inside this body.
    pub is_nested: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallForm {
    /// Written in this body, perhaps as a macro's argument.
    Written,
    /// Written in the body of a macro. Its span is the macro's use.
    Expanded,
    /// A use that is no site: a pointer to member, a method reference, the calls that for-each makes.
    Implicit,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Callee {
    /// The language dispatches it.
    Virtual(VirtualCall),
    /// A method that is not virtual, a constructor, or one called by qualified name or through `super`.
    Method(MethodId),
    /// A function outside any class, by its definitions in the project. None where it is only declared.
    Function(SmallVec<[BodyId; 1]>),
    /// The receiver or the overload was not resolved. It counts as a doubt about the name.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VirtualCall {
    /// The declaration that the compiler picks.
    pub method: MethodId,
    /// The receiver's static class. It has several in `<T extends A & B>`. Never empty.
    pub receivers: SmallVec<[ClassId; 1]>,
    /// The language says that the object is of just that class: it is held by value, or under construction.
    pub is_exact: bool,
}

/// Where an object comes from. A smart pointer is the object that it points to, and a cast changes nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Value {
    #[default]
    Unknown,
    Null,
    /// An object of just this class.
    Exact(ClassId),
    /// An object of this class or of any below it.
    Within(ClassId),
    /// The object that the body's owner runs on.
    This,
    /// Into [`Body::locals`].
    Local(u32),
    Variable(VariableId),
    /// Into [`Body::calls`].
    Result(u32),
    /// What a call leaves in the pointer whose address or reference it takes at this position. The callee's [`Local`]
    /// of that parameter stands for this pointer, and the call's argument for what it held before.
    Written {
        call: u32,
        position: u32,
    },
    /// Into [`Body::carriers`].
    Carrier(u32),
    /// A part of a carrier that stands for this class, as its literal does.
    Type(ClassId),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Local {
    /// Empty for a temporary.
    pub name: Name,
    /// Of its name.
    pub span: Span,
    /// Its position, if it is one of the owner's parameters.
    pub parameter: Option<u32>,
    /// The class that it refers to.
    pub declared: Option<ClassId>,
    /// All that is ever assigned to it. `Unknown` is among them if its address or a mutable reference to it escapes.
    pub sources: SmallVec<[Value; 1]>,
}

/// An assignment to a field or a global. One whose address or mutable reference escapes is assigned `Unknown`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Store {
    pub variable: VariableId,
    pub value: Value,
    pub span: Span,
}

impl BodyId {
    pub fn all_in(db: &dyn Db, file: File) -> impl Iterator<Item = (BodyId, &BodyLayout)> {
        (0..).zip(&file.content(db).bodies).map(move |(index, layout)| (BodyId::new(db, file, index), layout))
    }

    /// Those that touch the offset. A local class's lies inside another.
    pub fn around(db: &dyn Db, file: File, offset: u32) -> impl Iterator<Item = (BodyId, &BodyLayout)> {
        let touching = (0..).zip(&file.content(db).bodies).filter(move |(_, layout)| layout.span.touches(offset));
        touching.map(move |(index, layout)| (BodyId::new(db, file, index), layout))
    }

    pub fn get(self, db: &dyn Db) -> &Body {
        self.file(db).semantics(db).body(db, self)
    }

    pub fn layout(self, db: &dyn Db) -> Option<&BodyLayout> {
        self.file(db).content(db).bodies.get(self.index(db) as usize)
    }

    /// As it is written.
    pub fn text(self, db: &dyn Db) -> &str {
        self.layout(db).and_then(|layout| self.file(db).text(db).get(layout.span.range())).unwrap_or_default()
    }

    /// Where one of this body's relative spans is now.
    pub fn locate(self, db: &dyn Db, span: Span) -> Location {
        Location { file: self.file(db), span: span.shifted(self.layout(db).map_or(0, |layout| layout.span.start)) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CallId {
    pub body: BodyId,
    /// Into [`Body::calls`].
    pub index: u32,
}

impl CallId {
    pub fn get(self, db: &dyn Db) -> &Call {
        &self.body.get(db).calls[self.index as usize]
    }

    /// `None` also where a macro puts calls that differ at one place.
    pub fn unresolved(self, db: &dyn Db) -> Option<&UnresolvedCall> {
        let span = self.get(db).span;
        let mut here = self.body.get(db).unresolved_calls.iter().filter(|each| each.span == span);
        let first = here.next()?;
        here.all(|other| other == first).then_some(first)
    }

    pub fn location(self, db: &dyn Db) -> Location {
        self.body.locate(db, self.get(db).span)
    }
}
