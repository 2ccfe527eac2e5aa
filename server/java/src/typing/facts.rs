//! Records what the typer finds, in the model's terms.

use std::ops::Range;

use devirt_model::*;

use super::source::BodySource;
use super::{Lambda, LambdaTarget, Typed, Typer};
use crate::hierarchy::cross_casts::with_permitted;
use crate::hierarchy::lambdas::as_lambda;
use crate::lookup::castability;
use crate::lookup::header::header;
use crate::lookup::packages::source_class;
use crate::lookup::scope::{Resolver, Scope};
use crate::lookup::supertypes::erase;
use crate::outline::{Flags, TypeName};
use crate::syntax::tokens::{NestedComments, TokenKind, Tokens};
use crate::syntax::tree::{Kind, Node};
use crate::types::Type;
use crate::types::list::List;

/// How many facts of each kind there were.
pub struct FactMark([usize; 10]);

impl Typer<'_> {
    pub fn span(&self, node: Node) -> Span {
        node.span().shifted(self.shift)
    }

    pub(super) fn erased_class(&self, of: Type) -> Option<ClassId> {
        of.class().or_else(|| erase(self.db, of).class())
    }

    /// Any object of a type.
    pub(super) fn any_value(&self, of: Type) -> Value {
        match self.erased_class(of) {
            Some(class) if header(self.db, class).flags.contains(Flags::FINAL) => Value::Exact(class),
            Some(class) => Value::Within(class),
            None => Value::Unknown,
        }
    }

    /// `None` for a variable that cannot lead to an object of a class.
    pub(super) fn add_local(&mut self, name: &str, span: Span, of: Type) -> Option<u32> {
        if !self.is_followed(of) {
            return None;
        }
        let local = Local { name: Name::new(name), span, declared: self.erased_class(of), ..Local::default() };
        self.typed.body.locals.push(local);
        let index = self.typed.body.locals.len() as u32 - 1;
        self.note_declared(span, index, of);
        Some(index)
    }

    pub(super) fn assign_local(&mut self, local: Option<u32>, value: Value) {
        if let Some(local) = local.and_then(|index| self.typed.body.locals.get_mut(index as usize))
            && local.sources.last() != Some(&value)
        {
            local.sources.push(value);
        }
    }

    pub(super) fn joined(&mut self, node: Node, values: impl Iterator<Item = Value>) -> Value {
        let local = Local { span: self.span(node), sources: values.collect(), ..Local::default() };
        self.typed.body.locals.push(local);
        Value::Local(self.typed.body.locals.len() as u32 - 1)
    }

    pub(super) fn store(&mut self, variable: Option<VariableId>, of: Type, value: Value, at: Node) {
        if let Some(variable) = variable.filter(|_| !of.is_primitive()) {
            self.pass_on(value, of);
            self.note_type(of);
            let span = self.span(at);
            self.typed.body.stores.push(Store { variable, value, span });
        }
    }

    pub(super) fn doubt(&mut self, name: &str, effects: Effects) {
        self.typed.body.doubts.push(Doubt::new(Name::new(name), effects, Cause::Unresolved));
    }

    /// For code whose class is not in the outline.
    pub(super) fn doubt_all_in(&mut self, node: Node) {
        self.typed.body.doubts.extend(Doubt::about_each(identifiers(node.text()), Effects::USE, Cause::BrokenCode));
        if node.descendants().any(|each| matches!(each.kind(), Kind::Lambda | Kind::Reference)) {
            self.typed.lambdas.push(Lambda { span: self.span(node), ..Lambda::UNSEEN });
        }
    }

    /// Whatever kind of node the typer does not look into, the names in it are in doubt.
    pub(super) fn doubt_what_was_passed_over(&mut self, code: Node) {
        let mut doubted_until = 0;
        for node in code.descendants() {
            let is_passed_over = match node.kind() {
                Kind::LocalVariables => {
                    self.doubt_annotations_of(node);
                    false
                }
                Kind::Text => node.text().split("\\\\").any(|part| part.contains("\\{")),
                kind => has_facts(kind) && !self.visited.contains(&node.span()),
            };
            if is_passed_over && node.span().start >= doubted_until {
                doubted_until = node.span().end;
                self.doubt_all_in(node);
            }
        }
    }

    /// Lombok calls a method of a variable that has `@Cleanup`.
    fn doubt_annotations_of(&mut self, variables: Node) {
        let (tokens, modifiers) = variables.modifiers();
        if tokens.words(modifiers.clone()).any(|word| word == "Cleanup") {
            let named = modifiers.flat_map(|index| identifiers(tokens.spelling(index))).chain(["close"]);
            self.typed.body.doubts.extend(Doubt::about_each(named, Effects::CALL, Cause::Annotated(name!("Cleanup"))));
        }
    }

    /// For the tokens of a statement that is still being typed and was left out.
    fn doubt_unfinished(&mut self, statement: Range<usize>) {
        let (tokens, Typed { body, lambdas, .. }) = (&self.tree.tokens, &mut self.typed);
        for index in statement {
            let (before, word) = (tokens.kind(index.wrapping_sub(1)), tokens.spelling(index));
            let is_assigned = tokens.is(index + 1, b'=') && !tokens.is(index + 2, b'=');
            if tokens.kind(index) == TokenKind::Word && (tokens.is(index + 1, b'.') || tokens.is(index + 1, b'[')) {
                body.containers.unresolved.push(Name::new(word));
            }
            let effects = match tokens.kind(index) {
                TokenKind::Word if tokens.is(index + 1, b'(') || before == TokenKind::DoubleColon => {
                    Effects::CALL | Effects::CONSTRUCT
                }
                TokenKind::Word if is_assigned && !matches!(before, TokenKind::Word | TokenKind::Keyword) => {
                    let assigned = body.locals.iter_mut().filter(|local| local.name.as_str() == word);
                    assigned.for_each(|local| local.sources.push(Value::Unknown));
                    Effects::WRITE
                }
                TokenKind::Arrow | TokenKind::DoubleColon => {
                    lambdas.push(Lambda::UNSEEN);
                    continue;
                }
                _ => {
                    body.returns.extend((word == "return").then_some(Value::Unknown));
                    continue;
                }
            };
            body.doubts.push(Doubt::new(Name::new(word), effects, Cause::BrokenCode));
        }
    }

    /// Notes a cast, a test or a comparison between two types.
    pub(super) fn relate(&mut self, one: Type, other: Type, at: Node) {
        if one != other
            && !one.is_primitive()
            && ![one, other].iter().any(|&each| each == Type::Null || each == self.core.object)
        {
            let span = self.span(at);
            castability::of_cast(self.db, one, other, &mut |class| self.typed.body.cross_casts.push((class, span)));
        }
    }

    pub(super) fn fact_mark(&self) -> FactMark {
        let Typed { body, lambdas, .. } = &self.typed;
        FactMark([
            body.calls.len(),
            body.locals.len(),
            body.stores.len(),
            body.constructed.len(),
            body.doubts.len(),
            lambdas.len(),
            body.crossings.len(),
            body.carriers.len(),
            body.insertions.len(),
            self.notes.list.len(),
        ])
    }

    pub(super) fn forget_facts(&mut self, FactMark(counts): FactMark) {
        let [calls, locals, stores, constructed, doubts, lambdas, crossings, carriers, insertions, notes] = counts;
        self.notes.list.truncate(notes);
        let body = &mut self.typed.body;
        body.calls.truncate(calls);
        body.locals.truncate(locals);
        body.stores.truncate(stores);
        body.constructed.truncate(constructed);
        body.doubts.truncate(doubts);
        body.crossings.truncate(crossings);
        body.carriers.truncate(carriers);
        body.insertions.truncate(insertions);
        self.typed.lambdas.truncate(lambdas);
        self.provenances.truncate(carriers);
        self.libraries_given_functions
            .retain(|(call, ..)| matches!(*call, Value::Carrier(it) if (it as usize) < carriers));
    }

    pub(super) fn finish(mut self) -> Typed {
        if let Some(left_out) = &self.tree.unfinished {
            left_out.iter().for_each(|statement| self.doubt_unfinished(statement.clone()));
        } else if self.tree.has_error {
            let rules = self.tree.root().descendants().filter(|node| node.kind() == Kind::SwitchRule).count();
            doubt_everything(&mut self.typed, self.source, Cause::BrokenCode, rules);
        }
        if self.tree.has_error || self.tree.unfinished.is_some() {
            hold_advice_back(self.db, self.body, self.source, &mut self.typed, Cause::BrokenCode);
        }
        let (db, Typed { mut body, mut lambdas }) = (self.db, self.typed);
        if lambdas.iter().any(|lambda| !matches!(lambda.target, LambdaTarget::Interfaces(_))) {
            let has_class = |ordinal: usize| {
                matches!(lambdas.get(ordinal), Some(Lambda { target: LambdaTarget::Interfaces(_), .. }))
            };
            for value in values_in(&mut body) {
                if matches!(*value, Value::Exact(class) if as_lambda(db, class).is_some_and(|(_, ordinal)| !has_class(ordinal)))
                {
                    *value = Value::Unknown;
                }
            }
        }
        let with_permitted = |&(class, span)| with_permitted(db, class).into_iter().map(move |each| (each, span));
        body.cross_casts = body.cross_casts.iter().flat_map(with_permitted).collect();
        body.nested_methods.dedup();
        body.doubts.sort();
        body.doubts.dedup();
        body.calls.shrink_to_fit();
        body.locals.shrink_to_fit();
        body.stores.shrink_to_fit();
        body.returns.shrink_to_fit();
        body.constructed.shrink_to_fit();
        body.crossings.shrink_to_fit();
        body.carriers.shrink_to_fit();
        body.insertions.shrink_to_fit();
        body.containers.finish();
        lambdas.shrink_to_fit();
        Typed { body, lambdas }
    }
}

/// Whether a node of this kind can use a method or a class, or assign.
pub fn has_facts(kind: Kind) -> bool {
    matches!(kind, Kind::Call | Kind::Creation | Kind::Lambda | Kind::Reference | Kind::Assignment)
}

/// Code that was not understood may hand any class that it names to a library.
pub fn hold_advice_back(db: &dyn Db, body: BodyId, source: &BodySource, typed: &mut Typed, cause: Cause) {
    let Some(role) = source.role else { return };
    let resolver = Resolver::new(db, Scope::of_member(source_class(db, body.file(db), role.class), None));
    for doubt in Doubt::about_each(identifiers(source.text()), Effects::PENDING, cause) {
        let class = resolver.find_raw_type(TypeName::Simple(doubt.name, List::EMPTY)).and_then(Type::class);
        if let Some(class) = class.filter(|class| !class.is_library(db)) {
            let (what, powers) = (Crossed::Type(class), Powers::only(Effects::PENDING));
            typed.body.crossings.push(Crossing { what, powers, cause, span: Span::default() });
        }
    }
}

fn values_in(body: &mut Body) -> impl Iterator<Item = &mut Value> {
    let of_calls = body.calls.iter_mut().flat_map(|call| call.arguments.iter_mut().chain([&mut call.receiver]));
    let of_locals = body.locals.iter_mut().flat_map(|local| &mut local.sources);
    let of_carriers = body.carriers.iter_mut().map(|carrier| &mut carrier.own);
    let of_containers = body.containers.operations.iter_mut().filter_map(|operation| match operation {
        Operation::Put { value, .. } => Some(value),
        _ => None,
    });
    of_calls
        .chain(of_containers)
        .chain(of_locals)
        .chain(of_carriers)
        .chain(body.stores.iter_mut().map(|store| &mut store.value))
        .chain(&mut body.returns)
}

/// Makes sound the facts of a body that was not understood in full. `switch_rules` of its arrows are no lambdas.
pub fn doubt_everything(typed: &mut Typed, source: &BodySource, cause: Cause, switch_rules: usize) {
    let tokens = Tokens::new(source.code(), NestedComments::EndWithTheirLine);
    let words = tokens.words(0..tokens.len()).chain(source.implied_names.iter().map(|name| name.as_str()));
    typed.body.doubts.extend(Doubt::about_each(words, Effects::USE, cause));
    typed.body.returns.push(Value::Unknown);
    typed.body.locals.iter_mut().for_each(|local| local.sources.push(Value::Unknown));
    let arrows = tokens.list.iter().filter(|token| matches!(token.kind, TokenKind::Arrow | TokenKind::DoubleColon));
    if arrows.count() > typed.lambdas.len() + switch_rules {
        typed.lambdas.push(Lambda::UNSEEN);
    }
}
