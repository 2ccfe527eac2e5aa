//! One body to its facts: parses it, types each expression as javac would, and records the calls and the flow.

mod calls;
mod candidates;
mod carriers;
mod classes;
mod containers;
mod creation;
mod crossings;
mod expressions;
mod facts;
mod failures;
mod functions;
mod inference;
mod join;
mod libraries;
mod names;
mod overloads;
mod patterns;
mod poly;
mod provenance;
mod reachability;
mod references;
pub mod source;
mod statements;
pub mod study;
mod subtyping;

use devirt_model::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use self::containers::Notes;
use self::inference::Inference;
use self::names::{Binding, Environment};
use self::poly::Prepared;
use self::source::{BodySource, body_source};
use crate::frameworks::libraries::Role;
use crate::lookup::packages::{CoreTypes, core_types, source_class};
use crate::lookup::scope::Scope;
use crate::outline::{BodyMember, BodyRole};
use crate::syntax::tree::{Node, Tree};
use crate::types::Type;

#[derive(Default, PartialEq, Eq)]
pub struct Typed {
    pub body: Body,
    /// Its method references too.
    pub lambdas: Vec<Lambda>,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Lambda {
    pub span: Span,
    pub target: LambdaTarget,
}

impl Lambda {
    /// Stands for those in code that was not understood.
    const UNSEEN: Self =
        Self { span: Span { start: 0, end: 0 }, target: LambdaTarget::Unresolved { parameters: None } };
}

#[derive(Clone, PartialEq, Eq)]
pub enum LambdaTarget {
    /// Several after a cast to an intersection.
    Interfaces(SmallVec<[ClassId; 1]>),
    /// An interface of a missing library.
    Foreign,
    Unresolved {
        parameters: Option<usize>,
    },
}

#[salsa::tracked]
pub fn typed(db: &dyn Db, body: BodyId) -> Typed {
    facts_of(db, body, body_source(db, body).as_ref(), Notes::wanted())
}

/// Keeps neither the facts nor the unpacked text.
pub fn skim(db: &dyn Db, file: File, bodies: &[u32], visit: &mut dyn FnMut(u32, &Body)) {
    let text = file.content(db).text.peek();
    for &index in bodies {
        let source = BodySource::new(db, file, &text, index);
        visit(index, &facts_of(db, BodyId::new(db, file, index), source.as_ref(), Notes::default()).body);
    }
}

fn facts_of(db: &dyn Db, body: BodyId, source: Option<&BodySource>, notes: Notes) -> Typed {
    let Some(source) = source else { return Typed::default() };
    let understood = guarded(|| {
        with_typer(db, body, source, |mut typer, code| {
            typer.notes = notes;
            typer.whole_body(code);
            typer.lower_containers(code);
            typer.doubt_what_was_passed_over(code);
            typer.finish()
        })
    });
    understood.unwrap_or(Err(Cause::Unresolved)).unwrap_or_else(|cause| not_understood(db, body, source, cause))
}

/// Gives `work` a fresh typer and the node of the body's code.
pub fn with_typer<T>(
    db: &dyn Db,
    body: BodyId,
    source: &BodySource,
    work: impl for<'a> FnOnce(Typer<'a>, Node<'a>) -> T,
) -> Result<T, Cause> {
    let role = source.role.ok_or(Cause::BrokenCode)?;
    let (wrapped, prefix) = source.wrapped().ok_or(Cause::Limit)?;
    let tree = Tree::parse_code(&wrapped).ok_or(Cause::Limit)?;
    let class = source_class(db, body.file(db), role.class);
    let method = if let BodyMember::Method(index) = role.member { Some(index) } else { None };
    let typer = Typer {
        db,
        core: core_types(db),
        body,
        source,
        role,
        class,
        tree: &tree,
        shift: source.code_offset().wrapping_sub(prefix),
        typed: Typed::default(),
        bindings: Vec::new(),
        environment: Environment { innermost: None, scope: Scope::of_member(class, method), is_nested: false },
        inference: Inference::default(),
        exit: Exit::Discarded(Type::Unknown),
        yields: Vec::new(),
        probes: FxHashMap::default(),
        probe_depth: 0,
        resolved: FxHashMap::default(),
        study: None,
        notes: Notes::default(),
        has_supplies: false,
        visited: FxHashSet::default(),
        provenances: Vec::new(),
        libraries_given_functions: Vec::new(),
    };
    Ok(work(typer, source.code_in(&tree, prefix)))
}

fn not_understood(db: &dyn Db, body: BodyId, source: &BodySource, cause: Cause) -> Typed {
    let mut typed = Typed::default();
    typed.body.owner = source.owner(db, body);
    facts::doubt_everything(&mut typed, source, cause, 0);
    facts::hold_advice_back(db, body, source, &mut typed, cause);
    typed
}

pub struct Typer<'a> {
    db: &'a dyn Db,
    core: &'a CoreTypes,
    body: BodyId,
    source: &'a BodySource,
    role: BodyRole,
    /// The class that the body is a member of.
    class: ClassId,
    tree: &'a Tree<'a>,
    /// Turns an offset in the tree into one relative to the body.
    shift: u32,
    typed: Typed,
    bindings: Vec<Binding<'a>>,
    environment: Environment,
    inference: Inference,
    exit: Exit<'a>,
    /// The results of the innermost switch expression so far.
    yields: Vec<Prepared<'a>>,
    /// What each explicitly typed lambda returns, by where it starts, for choosing among overloads.
    probes: FxHashMap<u32, Option<Type>>,
    probe_depth: u8,
    resolved: FxHashMap<(Scope, &'a str), Type>,
    study: Option<study::Study>,
    notes: Notes,
    /// The expressions with facts that have been typed.
    visited: FxHashSet<Span>,
    /// Of each of [`Body::carriers`].
    provenances: Vec<provenance::Provenance>,
    /// Some carrier is an object that unseen code has made.
    has_supplies: bool,
    /// The calls whose lambdas return to unseen code, by the carriers of their results.
    libraries_given_functions: Vec<(Value, Role, (Cause, Span))>,
}

/// Where a `return` goes.
enum Exit<'a> {
    /// Out of the body's owner, with this result type.
    Owner(Type),
    /// Out of a method of a class inside the body.
    Discarded(Type),
    Lambda(Vec<Prepared<'a>>),
}

/// An expression whose type is settled.
#[derive(Clone, Copy, Default)]
struct Operand {
    of: Type,
    value: Value,
}
