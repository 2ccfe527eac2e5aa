//! Writing a call's fast path: a test of the receiver's class, and a direct call of its body.
//!
//! The test compares the addresses of two `type_info`s. Their `==` would compare names whenever it fails, which costs
//! more than the call. Where one class has two, as it can across libraries, the virtual call is made.

mod cases;
mod hoisting;
mod in_place;
mod include;

use devirt_cpp_syntax::{StatementForm, WrittenCode};
use devirt_model::{
    CallForm, CallId, ClassId, Db, File, Indentation, Key, KeyKind, MethodId, Patch, Refusal, Safety, Span,
    identifiers, name, receiver_name,
};

use self::cases::Case;
pub use self::hoisting::hoist;
pub use self::in_place::guard;
use self::include::include_typeinfo;
use super::{edit, spelling};
use crate::body::{CallShape, Receiver, trace};
use crate::item::FunctionRef;
use crate::resolve::{Found, Resolver, Want};
use crate::ty::Bindings;

/// A virtual call as it is written, and the classes to test for. Spans are relative to its body.
struct Guarded<'db> {
    db: &'db dyn Db,
    id: CallId,
    file: File,
    code: WrittenCode<'db>,
    shape: CallShape,
    /// With its receiver.
    whole: Span,
    object: Object,
    name_and_arguments: &'db str,
    cases: Vec<Case>,
    /// With its `const`, if it can be named here.
    receiver_class: Option<String>,
}

/// An expression for the receiver.
#[derive(Clone)]
struct Object {
    text: String,
    is_pointer: bool,
}

impl<'db> Guarded<'db> {
    fn new(db: &'db dyn Db, id: CallId, cases: &[(ClassId, MethodId)]) -> Result<Self, Refusal> {
        const NOT_PLAIN: &str = "it is not written as a plain call of a method";
        let (call, file, text) = (id.get(db), id.body.file(db), id.body.text(db));
        if call.form != CallForm::Written {
            return Err("a macro writes the call".into());
        }
        if db.config().compilation.lacks_rtti {
            return Err("the project is built without run-time type information".into());
        }
        let shape = trace(db, id.body).calls.into_iter().find(|shape| shape.index == id.index).ok_or(NOT_PLAIN)?;
        let text_of = |start, end| text.get(Span::new(start, end).range()).ok_or(NOT_PLAIN);
        let name_and_arguments = text_of(call.span.start, call.end)?;
        if !name_and_arguments.ends_with(')') || name_and_arguments.contains(['#', '{']) || cases.is_empty() {
            return Err("its arguments cannot be repeated".into());
        }
        let resolver = Resolver::new(db);
        let object = match shape.receiver {
            None => Object { text: "this".to_owned(), is_pointer: true },
            Some(receiver) => {
                let between = text_of(receiver.span.end, call.span.start)?.trim();
                let written = text_of(receiver.span.start, receiver.span.end)?;
                let text = match between {
                    "." | "->" if receiver.is_dereferenceable => written.to_owned(),
                    "->" if has_plain_arrow(&resolver, receiver) => format!("{written}.operator->()"),
                    _ => return Err(NOT_PLAIN.into()),
                };
                Object { text, is_pointer: receiver.is_arrow }
            }
        };
        let whole = Span::new(shape.receiver.map_or(call.span.start, |receiver| receiver.span.start), call.end);
        let offset = id.body.locate(db, whole).span.start;
        let context = resolver.context_of_body(file, id.body.index(db), Bindings::NONE);
        let cases = cases.iter().map(|&case| Case::new(&resolver, &shape, case, (&context, offset)));
        let cases = cases.collect::<Result<_, _>>()?;
        let class = shape.object.class().and_then(|class| spelling(&resolver, class, &context, offset));
        let receiver_class = class.map(|class| if shape.object.is_const() { format!("const {class}") } else { class });
        let code = WrittenCode::new(text);
        let guarded = Self { db, id, file, code, shape, whole, object, name_and_arguments, cases, receiver_class };
        guarded.check_surroundings().map(|()| guarded)
    }

    fn check_surroundings(&self) -> Result<(), Refusal> {
        let (code, name) = (&self.code, self.id.get(self.db).name);
        let mut tests = code.around(self.first_token()).filter(|statement| match statement.form {
            StatementForm::Simple => true,
            StatementForm::If => {
                self.has_token(statement.tokens.start..code.after(statement.tokens.start + 1), "typeid")
            }
            _ => false,
        });
        let tested = format!("typeid({})", self.object.referent());
        let is_guard = |text: &str| text.contains(&tested) && text.matches(&format!("{name}(")).count() > 1;
        if tests.any(|statement| is_guard(self.text(code.span(&statement.tokens)))) {
            return Err("it is behind a guard already".into());
        }
        // A macro may make a string of its argument, or split it at a comma.
        let statement = code.around(self.first_token()).next().map_or(0, |statement| statement.tokens.start);
        let is_macro = |at: usize| !self.db.lookup(Key::new(KeyKind::Macro, code.token(at))).is_empty();
        if code.called(statement..self.first_token()).any(|at| code.after(at + 1) > self.first_token() && is_macro(at))
        {
            return Err("it is the argument of a macro".into());
        }
        Ok(())
    }

    fn first_token(&self) -> usize {
        self.code.tokens_in(self.whole).start
    }

    fn has_token(&self, mut tokens: std::ops::Range<usize>, wanted: &str) -> bool {
        tokens.any(|index| self.code.token(index) == wanted)
    }

    fn text(&self, span: Span) -> &'db str {
        &self.id.body.text(self.db)[span.range()]
    }

    /// A text around the call, with something else in the call's place.
    fn replaced_in(&self, around: Span, replacement: &str) -> String {
        let (before, after) = (Span::new(around.start, self.whole.start), Span::new(self.whole.end, around.end));
        [self.text(before), replacement, self.text(after)].concat()
    }

    /// A plain name, which can be evaluated twice.
    fn is_simple(&self) -> bool {
        self.shape.receiver.is_none_or(|receiver| receiver.is_simple)
    }

    /// Each test with its direct call.
    fn branches(&self, object: &Object) -> Vec<(String, String)> {
        let constness = if self.shape.object.is_const() { "const " } else { "" };
        let (sign, access) = if object.is_pointer { ("*", "->") } else { ("&", ".") };
        let branch = |Case { class, qualifier }: &Case| {
            let cast = format!("static_cast<{constness}{class}{sign}>({})", object.text);
            let test = format!("&typeid({}) == &typeid({class})", object.referent());
            (test, format!("{cast}{access}{qualifier}{}", self.name_and_arguments))
        };
        self.cases.iter().map(branch).collect()
    }

    /// It hides no parameter or member of this file.
    fn unused_name(&self) -> String {
        receiver_name(|name| identifiers(self.file.text(self.db)).all(|word| word != name))
    }

    fn indentation(&self, span: Span) -> Indentation {
        Indentation::at(self.file.text(self.db), self.id.body.locate(self.db, span).span.start as usize)
    }

    fn patch(&self, span: Span, text: String) -> Patch {
        self.patch_in_file(self.id.body.locate(self.db, span).span, text)
    }

    /// For a statement that is the whole body of an `if` or a loop.
    fn braced_patch(&self, span: Span, statements: &str) -> Patch {
        let in_file = self.id.body.locate(self.db, span).span;
        let (span, text) = self.indentation(span).braced_in_place(self.file.text(self.db), in_file, statements);
        self.patch_in_file(span, text)
    }

    fn patch_in_file(&self, span: Span, text: String) -> Patch {
        let include = include_typeinfo(self.db, self.file, span.start);
        // Flags that devirt has not seen may turn run-time type information off.
        Patch { edits: include.into_iter().chain([edit(self.file, span, text)]).collect(), safety: Safety::Unsafe }
    }
}

/// Whether it is a project's own smart pointer whose `->` gives a raw pointer. Its `*` may be missing, or do something
/// else. A `->` that gives a proxy may hold a lock for as long as the call lasts.
fn has_plain_arrow(resolver: &Resolver, receiver: Receiver) -> bool {
    let found = receiver.class.map(|class| resolver.member(class, name!("operator->"), Want::Anything));
    let gives_pointer = |&function: &FunctionRef| resolver.signature(function).result.pointee().is_some();
    matches!(found, Some(Found::Functions(all)) if all.iter().all(gives_pointer))
}

impl Object {
    fn referent(&self) -> String {
        if self.is_pointer { format!("*{}", self.text) } else { self.text.clone() }
    }
}
