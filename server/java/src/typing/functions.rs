//! Lambdas, and what they share with method references: the functional interface that each is given to.

use devirt_model::{ClassId, Value};
use smallvec::SmallVec;

use super::names::Environment;
use super::poly::{Form, Prepared, Waiting};
use super::reachability::Completion;
use super::references::Reference;
use super::subtyping::Conversion;
use super::{Exit, Lambda, LambdaTarget, Typer};
use crate::hierarchy::lambdas::lambda_id;
use crate::hierarchy::overriding::functional_methods;
use crate::lookup::header::header;
use crate::lookup::members::signature;
use crate::lookup::supertypes::{as_supertype, lower_bound, member_type, upper_bound};
use crate::outline::source::parameters;
use crate::syntax::tree::{Kind, Node};
use crate::types::{Primitive, Type, Types};

/// How deeply lambdas are typed on trial, to choose among overloads. Each level can double the work.
const MAX_PROBE_DEPTH: u8 = 4;

pub struct Function<'a> {
    pub node: Node<'a>,
    /// `None` for a lambda.
    pub reference: Option<Reference>,
    /// The carrier of the result of the library's call that it is given to.
    pub library_call: Option<Value>,
    ordinal: usize,
    environment: Environment,
}

/// The one method of a functional interface, as a member of a target type.
pub struct Descriptor {
    pub parameters: Types,
    pub result: Type,
    /// The target has some, so a lambda may declare wider parameters.
    has_wildcards: bool,
}

/// How soon a waiting lambda can be typed without losing what the others would tell.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Readiness {
    /// An explicitly typed lambda or an exact reference, which javac takes into account from the start.
    Explicit,
    Ready,
    Grounded,
    Stuck,
    WithoutInterface,
}

impl<'a> Function<'a> {
    /// The nodes that are, or have, the names of a lambda's parameters.
    fn parameters(&self) -> SmallVec<[Node<'a>; 2]> {
        match self.node.first() {
            Some(only) if only.kind() == Kind::Identifier => [only].into_iter().collect(),
            Some(list) if list.kind() == Kind::Parameters => parameters(self.node).collect(),
            list => list.into_iter().flat_map(Node::children).collect(),
        }
    }

    fn is_explicit(&self) -> bool {
        let is_typed = |parameter: &Node| parameter.types().next().is_some_and(|written| written.text() != "var");
        self.reference.as_ref().map_or_else(|| self.parameters().iter().all(is_typed), |it| it.exact.is_some())
    }
}

fn first_return(node: Node) -> Option<Node> {
    match node.kind() {
        Kind::Return => Some(node),
        Kind::Lambda | Kind::ClassBody => None,
        _ => node.children().find_map(first_return),
    }
}

impl<'a> Typer<'a> {
    pub(super) fn function(&mut self, node: Node<'a>) -> Prepared<'a> {
        let reference = (node.kind() == Kind::Reference).then(|| self.reference(node));
        let function = Function {
            node,
            reference,
            library_call: None,
            ordinal: self.typed.lambdas.len(),
            environment: self.environment,
        };
        let parameters = function.reference.is_none().then(|| function.parameters().len());
        self.typed.lambdas.push(Lambda { span: self.span(node), target: LambdaTarget::Unresolved { parameters } });
        let value = Value::Exact(lambda_id(self.db, self.body, function.ordinal));
        Prepared { form: Form::Function(Box::new(function)), value }
    }

    fn descriptor(&self, target: Type) -> Option<Descriptor> {
        let (class, arguments) = match self.inference.shallow(target) {
            Type::Class(class, arguments) => (class, arguments),
            Type::Intersection(parts) => return parts.into_iter().find_map(|part| self.descriptor(part)),
            other => return self.descriptor(lower_bound(other)?),
        };
        let method = *functional_methods(self.db, class).first()?;
        let without_wildcard = |(argument, parameter): (Type, Type)| match argument {
            Type::Super(bound) => bound[0],
            Type::Extends(bound) => {
                bound.first().copied().or_else(|| upper_bound(self.db, parameter)).unwrap_or_default()
            }
            _ => argument,
        };
        let ground = arguments.into_iter().zip(header(self.db, class).parameters).map(without_wildcard).collect();
        let (owner, declared) =
            (as_supertype(self.db, Type::Class(class, ground), method.class)?, signature(self.db, method)?);
        let as_member = |declared| member_type(self.db, owner, declared);
        Some(Descriptor {
            parameters: declared.parameters.map(as_member),
            result: as_member(declared.result),
            has_wildcards: ground != arguments,
        })
    }

    pub(super) fn readiness(&self, Waiting { function, target }: &Waiting<'a>) -> Readiness {
        let Some(descriptor) = self.descriptor(*target) else { return Readiness::WithoutInterface };
        let mut inputs = descriptor.parameters.into_iter();
        let exact = function.reference.as_ref().and_then(|reference| reference.exact.as_ref());
        if function.is_explicit() && exact.is_none_or(|exact| exact.is_typed()) {
            Readiness::Explicit
        } else if inputs.clone().all(|input| !self.inference.deep(input).has_inferred()) {
            Readiness::Ready
        } else if inputs.all(|input| self.inference.is_grounded(input)) {
            Readiness::Grounded
        } else {
            Readiness::Stuck
        }
    }

    pub(super) fn type_function(&mut self, function: Function<'a>, target: Type, waiting: &mut Vec<Waiting<'a>>) {
        let target = match self.inference.shallow(target) {
            variable @ Type::Inferred(_) => self.solve(variable),
            target => target,
        };
        let descriptor = self.descriptor(target);
        self.record_target(function.ordinal, lower_bound(target).unwrap_or(target), descriptor.is_some());
        let outer = std::mem::replace(&mut self.environment, function.environment);
        let results = match &function.reference {
            Some(reference) => {
                let supplied = self.supplied_to(&function);
                vec![self.type_reference(function.node, reference, descriptor.as_ref(), supplied)]
            }
            None => self.lambda_results(&function, descriptor.as_ref()),
        };
        self.environment = outer;
        for result in results {
            let wanted = descriptor.as_ref().map_or(Type::Unknown, |descriptor| descriptor.result);
            if let Some(call) = function.library_call.filter(|_| wanted != Type::Void) {
                self.return_to_library(call, &result);
            }
            self.receive(result.value, wanted);
            if wanted == self.core.object && function.library_call.is_none() {
                self.pass_out_of_sight(result.value);
            }
            match wanted {
                Type::Void => _ = self.complete(result, None),
                target => self.pass(result, target, waiting),
            }
        }
    }

    /// A library calls a function with what it holds or was given.
    fn supplied_to(&mut self, function: &Function) -> Value {
        let Some(call) = function.library_call else { return Value::Unknown };
        self.carrier(Value::Unknown, [call].into_iter().collect())
    }

    fn record_target(&mut self, ordinal: usize, target: Type, is_functional: bool) {
        let parts = if let Type::Intersection(parts) = target { parts.as_slice() } else { &[target] };
        let is_interface = |&class: &ClassId| header(self.db, class).is_interface();
        let interfaces: SmallVec<_> = parts.iter().filter_map(|part| part.class()).filter(is_interface).collect();
        let is_whole = parts.iter().all(|part| !part.is_unresolved());
        let target = match is_functional && is_whole {
            true => LambdaTarget::Interfaces(interfaces),
            false if self.is_foreign(target) => LambdaTarget::Foreign,
            false => return,
        };
        if let Some(lambda) = self.typed.lambdas.get_mut(ordinal) {
            lambda.target = target;
        }
    }

    fn lambda_results(&mut self, function: &Function<'a>, descriptor: Option<&Descriptor>) -> Vec<Prepared<'a>> {
        for (position, parameter) in function.parameters().into_iter().enumerate() {
            let given = descriptor.and_then(|it| it.parameters.get(position)).copied().unwrap_or_default();
            let declarator = parameter.child(Kind::Declarator).unwrap_or(parameter);
            let of = match self.declared_type(parameter, declarator) {
                Some(declared) => {
                    let is_loose = descriptor.is_some_and(|descriptor| descriptor.has_wildcards);
                    self.attempt(|typer| {
                        if is_loose { typer.is_subtype(given, declared) } else { typer.is_same(given, declared) }
                    });
                    declared
                }
                None => self.solve(given),
            };
            function.library_call.into_iter().for_each(|call| self.receive(call, of));
            let value = if self.is_loose(of) { self.supplied_to(function) } else { Value::Unknown };
            self.declare(declarator.child(Kind::Identifier).unwrap_or(declarator), of, Some(value));
        }
        match function.node.last() {
            Some(block) if block.kind() == Kind::Block => {
                let outer = std::mem::replace(&mut self.exit, Exit::Lambda(Vec::new()));
                self.statement(block);
                if let Exit::Lambda(results) = std::mem::replace(&mut self.exit, outer) { results } else { Vec::new() }
            }
            body => body.map(|body| self.prepare(body)).into_iter().collect(),
        }
    }

    /// Whether a lambda's body suits a method without a result, and whether it suits one with.
    fn shape(&mut self, lambda: &Function) -> (bool, bool) {
        let Some(body) = lambda.node.last() else { return (true, true) };
        if body.kind() != Kind::Block {
            return (matches!(body.kind(), Kind::Call | Kind::Assignment | Kind::Update | Kind::Creation), true);
        }
        if let Some(statement) = first_return(body) {
            return (statement.first().is_none(), statement.first().is_some());
        }
        let completion = self.completion(body);
        self.inference.has_guessed |= completion == Completion::Unsure;
        (true, completion != Completion::Possible)
    }

    /// Whether a function is potentially compatible with a parameter, which takes no typing.
    pub(super) fn has_shape_for(&mut self, function: &Function<'a>, parameter: Type) -> bool {
        let Some(descriptor) = self.descriptor(parameter) else {
            let parameter = self.inference.shallow(parameter);
            let is_unsure =
                parameter.is_unresolved() || parameter.class().is_some_and(|class| !header(self.db, class).is_complete);
            self.inference.has_guessed |= is_unsure;
            return is_unsure || matches!(parameter, Type::Inferred(_));
        };
        if let Some(reference) = &function.reference {
            return self.may_refer(reference, &descriptor);
        }
        let (suits_void, suits_value) = self.shape(function);
        let own = function.parameters();
        let has_declared_types = |typer: &mut Self| {
            own.iter().zip(descriptor.parameters).all(|(&parameter, given)| {
                let declared = typer.declared_type(parameter, parameter);
                declared.is_none_or(|declared| {
                    given.is_primitive() && given == declared
                        || !given.is_primitive() && typer.is_subtype(given, declared)
                })
            })
        };
        own.len() == descriptor.parameters.len()
            && if descriptor.result == Type::Void { suits_void } else { suits_value }
            && has_declared_types(self)
    }

    pub(super) fn has_result_for(&mut self, function: &Function<'a>, parameter: Type) -> bool {
        let wanted =
            self.descriptor(parameter).map(|descriptor| descriptor.result).filter(|&wanted| wanted != Type::Void);
        let Some((wanted, result)) = wanted.and_then(|wanted| Some((wanted, self.known_result(function)?))) else {
            return true;
        };
        // A constant such as `0` also fits a narrower type.
        self.converts(result, wanted, Conversion::Loose)
            || result == Type::INT
                && self.unboxed(wanted).is_some_and(|it| it != Primitive::Boolean)
                && function.reference.is_none()
    }

    /// Whether `one` is more specific than `other` for a function, by their results.
    pub(super) fn is_better_interface(&mut self, function: &Function<'a>, one: Type, other: Type) -> bool {
        let (Some(one), Some(other)) = (self.descriptor(one), self.descriptor(other)) else { return false };

        match (one.result, other.result) {
            _ if !function.is_explicit() => false,
            (_, Type::Void) => true,
            (Type::Void, _) => false,
            (one, other) if one.is_primitive() == other.is_primitive() => self.is_subtype(one, other),
            (one, _) => {
                let result = self.known_result(function);
                result != Some(Type::Unknown) && one.is_primitive() == result.is_some_and(Type::is_primitive)
            }
        }
    }

    /// What an explicitly typed lambda or an exact reference gives, where that does not depend on its target.
    fn known_result(&mut self, function: &Function<'a>) -> Option<Type> {
        if let Some(reference) = &function.reference {
            return reference.exact.as_ref().map(|exact| exact.result).filter(|result| !result.has_variable());
        }
        let start = function.node.span().start;
        if !self.probes.contains_key(&start) && function.is_explicit() && self.probe_depth < MAX_PROBE_DEPTH {
            let (facts, mark, outer) = (self.fact_mark(), self.inference.mark(), self.environment);
            (self.environment, self.probe_depth) = (function.environment, self.probe_depth + 1);
            let results = self.lambda_results(function, None);
            let result = results.iter().filter_map(Prepared::standalone).find(|&result| result != Type::Null);
            (self.environment, self.probe_depth) = (outer, self.probe_depth - 1);
            self.inference.undo(mark);
            self.forget_facts(facts);
            self.probes.insert(start, result);
        }
        self.probes.get(&start).copied().flatten()
    }
}
