//! What a language provides. A front end knows nothing of verdicts or rules.
//!
//! No default makes a claim: where an empty answer would, the method has none.
//!
//! Every method is total: broken code, or an id that an edit has outdated, gives a smaller answer and never a panic.

use std::borrow::Cow;

use crate::{
    Body, BodyId, BodyInstance, BodyLayout, Bounded, CallId, Class, ClassId, Config, Crossing, Data, Database, Db,
    Declaration, Deleted, Doubt, Edit, File, Key, Location, MethodId, Name, Patch, RaisedDoubt, Refusal, Rewrite, Span,
    Subclasses, Variable, VariableId, Word,
};

/// What a file gives others to read with: its macros and includes.
#[derive(Default)]
pub struct Scan {
    pub directives: Data,
    /// A hash of what it includes, in a language that has includes.
    pub includes: Option<u64>,
    pub keys: Vec<Key>,
}

/// What a file declares, and where its bodies are.
#[derive(Default)]
pub struct Reading {
    /// Becomes [`File::outline`].
    pub outline: Data,
    /// Becomes [`crate::Content::syntax`].
    pub syntax: Data,
    pub bodies: Vec<BodyLayout>,
    /// Of other kinds than those of the [`Scan`].
    pub keys: Vec<Key>,
    /// The words, beyond those of its bodies, by which the file is to be found.
    pub mentions: Vec<Word>,
    /// All that may hide a subclass or an overrider, also in a body, and all other doubts from outside the bodies.
    pub doubts: Vec<Doubt>,
    /// Completes "not read in full, because ...".
    pub problem: Option<String>,
}

/// What a body's cost is guessed from. Places are relative to the body.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BodyShape {
    pub tokens: u32,
    /// The parts that loops repeat, an outer one before those inside it.
    pub loops: Vec<Span>,
    /// All names that are called, with their offsets.
    pub calls: Vec<(Name, u32)>,
}

#[derive(Clone, Copy)]
pub struct FrontEnd {
    pub reader: &'static dyn Reader,
    pub semantics: &'static dyn Semantics,
    pub rewriter: &'static dyn Rewriter,
}

impl File {
    pub fn reader(self, db: &dyn Db) -> &'static dyn Reader {
        db.front_end(self.language(db)).reader
    }

    pub fn semantics(self, db: &dyn Db) -> &'static dyn Semantics {
        db.front_end(self.language(db)).semantics
    }

    pub fn rewriter(self, db: &dyn Db) -> &'static dyn Rewriter {
        db.front_end(self.language(db)).rewriter
    }
}

/// Text to outlines. The writer calls it, outside any query.
pub trait Reader: Send + Sync {
    /// The paths and texts of the library files that are loaded along with the first source of the language.
    fn builtins(&self, _config: &Config) -> Vec<(&'static str, Cow<'static, str>)> {
        Vec::new()
    }

    /// The headers that a text names, as they are spelled between the quotes or brackets.
    fn includes(&self, _text: &str) -> Vec<String> {
        Vec::new()
    }

    /// The writer's first pass, which depends on no other file.
    fn scan(&self, _config: &Config, _path: &str, _text: &str) -> Scan {
        Scan::default()
    }

    /// The directives of `file` were `old`. Every file that mentions one of the words given back is read again.
    fn affected_words(&self, _db: &Database, _file: File, _old: &Data) -> Vec<Word> {
        Vec::new()
    }

    /// The writer's second pass. Every file's scan is in place. The outline and the content of
    /// `file` are still the previous ones, so what has not changed can be taken from them.
    fn read(&self, db: &Database, file: File, text: &str) -> Reading;
}

/// What declarations and bodies mean.
pub trait Semantics: Send + Sync {
    /// The classes that a file's outline lists.
    fn classes(&self, db: &dyn Db, file: File) -> Vec<ClassId>;

    /// Must not depend on [`File::content`], unless the class is declared inside a body.
    fn class<'db>(&self, db: &'db dyn Db, class: ClassId) -> &'db Class;

    /// Those in the project. It is not asked of a `final` class.
    fn subclasses(&self, db: &dyn Db, class: ClassId) -> Subclasses;

    /// How many instances the project makes of a template, if that is certain.
    fn instance_count(&self, _db: &dyn Db, _template: ClassId) -> Option<u32> {
        None
    }

    /// Code that compiles only while the class can have subclasses, beyond [`Body::cross_casts`].
    fn expects_subclass(&self, db: &dyn Db, class: ClassId) -> Option<Location>;

    /// What unseen code may do with the class (`EXTEND`, `REFLECT`) without adding a target to any call. It may take
    /// many bodies to find out, so it is asked only when a claim is about to be made.
    fn handouts<'db>(&self, db: &'db dyn Db, class: ClassId) -> &'db [RaisedDoubt];

    /// Whether [`Self::handouts`] would type thousands of bodies, which advice is worth and a hint is not.
    fn is_widely_held(&self, _db: &dyn Db, _class: ClassId) -> bool {
        false
    }

    /// Of a body that [`Body::is_generic`].
    fn instances<'db>(&self, _db: &'db dyn Db, _body: BodyId) -> Option<&'db Bounded<Vec<BodyInstance>>> {
        None
    }

    /// Whether a call whose callee is unknown can be of any virtual method at all.
    fn may_dispatch(&self, _db: &dyn Db, _call: CallId) -> bool {
        true
    }

    /// Where the unknown callee is surely a method of a library that is not there: the project's overrides of it.
    fn overrides_of_library(&self, _db: &dyn Db, _call: CallId) -> Option<Vec<MethodId>> {
        None
    }

    /// The names, besides its own, by which a body can come by an object of the class and copy it.
    fn names_that_yield(&self, db: &dyn Db, class: ClassId) -> Vec<Name>;

    fn class_declaration(&self, db: &dyn Db, class: ClassId) -> Option<Declaration>;

    fn method_declaration(&self, db: &dyn Db, method: MethodId) -> Option<Declaration>;

    fn body<'db>(&self, db: &'db dyn Db, body: BodyId) -> &'db Body;

    /// Shows `visit` these bodies of a file, and need keep nothing of them. Of what [`Self::body`] would give, it may
    /// leave out all that neither uses nor doubts a virtual method.
    fn skim(&self, db: &dyn Db, file: File, bodies: &[u32], visit: &mut dyn FnMut(u32, &Body));

    /// The indexes of a file's bodies, in order, less those that by their words neither use nor doubt a virtual method.
    fn dispatching_bodies(&self, db: &dyn Db, file: File) -> Vec<u32>;

    /// Of those, the ones that can use one if the file has in sight just what it seems to.
    fn likely_dispatching_bodies(&self, db: &dyn Db, file: File) -> Vec<u32> {
        self.dispatching_bodies(db, file)
    }

    /// The indexes, in order, of the bodies whose crossings count for every claim. Hints have them typed, so they should
    /// be few. Those of other bodies only keep methods from being unused.
    ///
    /// Like [`Self::declared_crossings`] it is asked only of a file that has published [`Key::crossings`].
    fn crossing_bodies(&self, db: &dyn Db, file: File) -> Vec<u32>;

    /// The crossings outside its bodies, such as the type of a mocked field.
    fn declared_crossings(&self, db: &dyn Db, file: File) -> Vec<Crossing>;

    /// The classes that a method takes and returns, also as elements. [`crate::Powers::onward`] spreads by them.
    fn classes_in_signature(&self, db: &dyn Db, method: MethodId) -> Vec<ClassId>;

    /// Whether an object of the class may hold or stand for objects of any other, as a library's container does.
    fn can_carry(&self, db: &dyn Db, class: ClassId) -> bool;

    /// The bodies whose owner it is: none for a library's or an undefined one, several where `#if` chooses.
    fn definitions(&self, db: &dyn Db, method: MethodId) -> Vec<BodyId>;

    /// The method that a body defines outside its class, and where that definition is.
    fn out_of_line(&self, _db: &dyn Db, _body: BodyId) -> Option<(MethodId, Declaration)> {
        None
    }

    /// The fields and globals of a file.
    fn variables(&self, db: &dyn Db, file: File) -> Vec<VariableId>;

    fn variable(&self, db: &dyn Db, variable: VariableId) -> Variable;

    fn variable_declaration(&self, db: &dyn Db, variable: VariableId) -> Option<Declaration>;

    /// Whether the compiler has `other` before it when it compiles `file`.
    fn sees(&self, _db: &dyn Db, _file: File, _other: File) -> bool {
        true
    }

    /// Whether a file is compiled by itself, rather than included.
    fn is_unit(&self, _db: &dyn Db, _file: File) -> bool {
        true
    }

    fn shape(&self, db: &dyn Db, body: BodyId) -> BodyShape;

    /// Whether a body is emitted only where something needs it, as an inline function is.
    fn is_inline(&self, _db: &dyn Db, _body: BodyId) -> bool {
        false
    }

    /// The functions that a body calls, that the project declares, and that surely no compiled file defines.
    fn undefined_callees(&self, _db: &dyn Db, _body: BodyId) -> Vec<Name> {
        Vec::new()
    }

    /// The packages that a file imports and that are neither in the project nor on the class path.
    fn missing_packages(&self, _db: &dyn Db, _file: File) -> Vec<Name> {
        Vec::new()
    }
}

/// Fixes to edits.
pub trait Rewriter: Send + Sync {
    /// Whether a change makes sense in this project, whether or not it can be written: its language level has the
    /// words, and what would go has no job but to be called.
    fn suits(&self, db: &dyn Db, rewrite: &Rewrite) -> bool;

    /// `None` where a macro wrote the code, or where the result might not compile.
    fn rewrite(&self, db: &dyn Db, rewrite: &Rewrite) -> Option<Patch>;

    /// Why [`Self::rewrite`] gives nothing for a guard, or why a change does not suit.
    fn refusal(&self, db: &dyn Db, rewrite: &Rewrite) -> Option<Refusal>;

    /// Whether a family that [`Self::rewrite`] deletes by itself can also go along with others.
    fn can_delete_too(&self, db: &dyn Db, family: &[MethodId], deleted: &Deleted) -> bool;

    /// The edits that delete several such families at once.
    fn deletions(&self, db: &dyn Db, methods: &[MethodId]) -> Vec<Edit>;
}
