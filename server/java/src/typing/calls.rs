//! Method calls, written and implied.

use devirt_model::*;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::candidates::{Candidate, Candidates};
use super::names::Qualifier;
use super::overloads::Chosen;
use super::poly::{Form, Prepared};
use super::source::body_source;
use super::{Operand, Typer};
use crate::lookup::header::header;
use crate::lookup::imports::file_scope;
use crate::lookup::members::Signature;
use crate::lookup::overloads::possible_static_owners;
use crate::lookup::packages::is_guessed;
use crate::lookup::supertypes::{capture, concrete_bounds, erase};
use crate::outline::{Flags, class_outline};
use crate::syntax::tokens::{NestedComments, Tokens};
use crate::syntax::tree::{Kind, Node};
use crate::types::{Type, Types};

/// A call whose receiver is settled.
#[derive(Clone, Copy)]
pub struct Site {
    pub name: Name,
    pub span: Span,
    pub end: u32,
    pub form: CallForm,
    pub receiver: Operand,
    pub dispatch: Dispatch,
    /// The type that has the method, where that is not the receiver's and may be a missing one.
    pub owner: Option<Type>,
    /// Why the receiver has no type.
    pub failure: Option<Failure>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dispatch {
    /// If the method is virtual.
    Virtual,
    /// Through `super`, or of a constructor.
    Direct,
}

impl<'a> Typer<'a> {
    pub(super) fn call(&mut self, node: Node<'a>) -> Prepared<'a> {
        let (Some(first), Some(name)) = (node.first(), node.children_of(Kind::Identifier).last()) else {
            return Prepared::of_type(Type::Unknown);
        };
        let qualifier = (first != name).then(|| self.receiver(node, first));
        let failure = qualifier.as_ref().and_then(|meaning| self.failure_of_receiver(first, meaning));
        let mut arguments = self.arguments(node);
        let is_unfinished = node.child(Kind::Arguments).is_some_and(Node::is_unclosed);
        if is_unfinished {
            self.add_missing_arguments(qualifier.as_ref(), name.name(), &mut arguments);
        }
        let form = if is_unfinished { CallForm::Implicit } else { CallForm::Written };
        let dispatch = if node.child(Kind::Super).is_some() { Dispatch::Direct } else { Dispatch::Virtual };
        let mut site = Site { form, dispatch, failure, ..self.implied_site(name.name(), name, Operand::default()) };
        site.end = self.span(node).end;
        let (candidates, is_foreign) = match qualifier {
            None => {
                let found = self.unqualified(&mut site, &arguments);
                if found.0.list.is_empty() {
                    site.owner = self.owner_of_unqualified(site.name).or(Some(self.innermost_type()));
                }
                found
            }
            Some(qualifier) => {
                let is_foreign = matches!(qualifier, Qualifier::Type(of) if self.is_foreign(of));
                site.owner = match qualifier {
                    Qualifier::Type(of) => Some(of),
                    Qualifier::Package(name) => Some(Type::Missing(Name::new(&name.dotted()))),
                    Qualifier::Value(_) => None,
                };
                site.receiver = match qualifier {
                    Qualifier::Value(operand) => operand,
                    Qualifier::Type(of) => Operand { of, value: Value::Unknown },
                    Qualifier::Package(_) => Operand::default(),
                };
                if site.name == name!("clone") && site.receiver.of.element().is_some() {
                    return site.receiver.into();
                }
                (self.methods_for(site.receiver.of, site.name, &arguments), is_foreign)
            }
        };
        if is_foreign {
            let value = self.abandon_call(&site, &candidates, arguments, Value::Unknown);
            return Operand { of: Type::Unknown, value }.into();
        }
        let explicit = self.explicit_type_arguments(node);
        self.invoke(site, &candidates, arguments, explicit)
    }

    /// Gives a call that is still being typed as many arguments as its shortest overload takes. They hold no object.
    fn add_missing_arguments(&mut self, qualifier: Option<&Qualifier>, name: Name, given: &mut Vec<Prepared<'a>>) {
        let receiver = match qualifier {
            Some(&(Qualifier::Value(Operand { of, .. }) | Qualifier::Type(of))) => of,
            _ => self.innermost_type(),
        };
        let overloads = self.methods_of(receiver, name, |each| each.parameters.len() >= given.len()).list;
        let count = overloads.iter().map(|each| each.signature.parameters.len()).min().unwrap_or(given.len());
        given.resize_with(count, || Operand { of: Type::Unknown, value: Value::Null }.into());
    }

    pub(super) fn arguments(&mut self, node: Node<'a>) -> Vec<Prepared<'a>> {
        let prepare = |argument: Node<'a>| match argument.kind() {
            Kind::Text => self.text(argument).into(),
            _ => self.prepare(argument),
        };
        node.inside(Kind::Arguments).map(prepare).collect()
    }

    pub(super) fn explicit_type_arguments(&mut self, node: Node<'a>) -> Types {
        node.inside(Kind::TypeArguments).map(|argument| self.written_type(argument)).collect()
    }

    /// Looks in the innermost class that has a method of that name, then in the static imports. Also tells whether
    /// the method is surely a static one of a missing library.
    fn unqualified(&mut self, site: &mut Site, arguments: &[Prepared<'a>]) -> (Candidates, bool) {
        let mut may_be_hidden = false;
        for class in self.enclosing_classes() {
            let own = header(self.db, class);
            let found = self.methods_for(own.own_type(), site.name, arguments);
            if !found.list.is_empty() {
                site.receiver = self.this(class);
                return (if may_be_hidden { Candidates::default() } else { found }, false);
            }
            may_be_hidden |= !own.is_complete;
        }
        let (file, name, count) = (self.body.file(self.db), site.name, arguments.len());
        let imports = file_scope(self.db, file);
        let named = imports.named_statics.get(&name).map_or(&[][..], |owners| owners);
        let mut found = self.static_methods(named, name, count);
        if found.list.is_empty() {
            let owners = possible_static_owners(self.db, file, name, &types_of(arguments));
            let narrowed = owners.map(|owners| self.static_methods(&owners, name, count));
            let narrowed = narrowed.filter(|narrowed| self.holds_the_callee(narrowed, arguments));
            found = narrowed.unwrap_or_else(|| self.static_methods(&imports.open_statics, name, count));
        }
        let mut owners = named.iter().chain(&imports.open_statics);
        let is_foreign = found.list.is_empty() && !may_be_hidden && owners.any(|&owner| self.is_foreign(owner));
        (found, is_foreign)
    }

    fn static_methods(&mut self, owners: &[Type], name: Name, count: usize) -> Candidates {
        let (mut found, mut seen) = (Candidates::default(), FxHashSet::default());
        for &owner in owners {
            let more = self.methods_of(owner, name, |each| each.flags.contains(Flags::STATIC) && each.takes(count));
            found.list.extend(more.list.into_iter().filter(|candidate| seen.insert(candidate.method)));
        }
        found
    }

    /// Those that a call with these arguments may mean.
    fn methods_for(&mut self, receiver: Type, name: Name, arguments: &[Prepared<'a>]) -> Candidates {
        let takes_count = |each: &Signature| each.takes(arguments.len());
        let found = self.methods_taking(receiver, name, &types_of(arguments), takes_count);
        if !found.is_narrowed || self.holds_the_callee(&found, arguments) {
            return found;
        }
        self.methods_of(receiver, name, takes_count)
    }

    /// If not, a type was misread, and those that were ruled out by it count again.
    fn holds_the_callee(&mut self, narrowed: &Candidates, arguments: &[Prepared<'a>]) -> bool {
        let was_unchecked = self.inference.is_unchecked;
        let has_applicable = self.has_applicable(narrowed, arguments);
        self.inference.is_unchecked = was_unchecked;
        has_applicable
    }

    pub(super) fn implied_site(&self, name: Name, at: Node, receiver: Operand) -> Site {
        let span = self.span(at);
        Site {
            name,
            span,
            end: span.end,
            form: CallForm::Implicit,
            receiver,
            dispatch: Dispatch::Virtual,
            owner: None,
            failure: None,
        }
    }

    /// A call without arguments that the language makes, such as `iterator()` for a loop.
    pub(super) fn implied_call(&mut self, name: Name, at: Node, receiver: Operand) -> Operand {
        let candidates = self.methods_of(receiver.of, name, |each| each.parameters.is_empty());
        self.settled(None, |typer| {
            typer.invoke(typer.implied_site(name, at, receiver), &candidates, Vec::new(), Types::EMPTY)
        })
    }

    pub(super) fn invoke(
        &mut self,
        site: Site,
        candidates: &Candidates,
        arguments: Vec<Prepared<'a>>,
        explicit: Types,
    ) -> Prepared<'a> {
        match self.choose(candidates, &arguments, explicit) {
            Some(chosen) => self.invoke_chosen(site, &chosen, arguments, explicit),
            None => self.unresolved_call(site, candidates, arguments),
        }
    }

    pub(super) fn invoke_chosen(
        &mut self,
        site: Site,
        chosen: &Chosen,
        mut arguments: Vec<Prepared<'a>>,
        explicit: Types,
    ) -> Prepared<'a> {
        self.study_call(&site, Some(chosen), &arguments);
        let (values, first) = (self.argument_values(chosen, &arguments), arguments.first().map(|first| first.value));
        let unseen = chosen.candidate.method.and_then(|method| self.unseen_method(method, &chosen.candidate.signature));
        let carrier = unseen.and_then(|callee| self.enter_library(&site, callee, &mut arguments));
        let mut form = self.apply(chosen, arguments, explicit);
        let signature = &chosen.candidate.signature;
        if let (Form::Standalone(Type::Class(class, _)), true) =
            (&form, site.name == name!("getClass") && signature.parameters.is_empty())
        {
            form = Form::Standalone(capture(Type::Class(
                *class,
                Type::Extends(erase(self.db, site.receiver.of).alone()).alone(),
            )));
        }
        let result = if let Form::Standalone(result) = form { result } else { signature.result };
        if chosen.candidate.method.is_some_and(|method| is_guessed(self.db, method.class, self.body.file(self.db))) {
            self.doubt(&site.name, Effects::CALL);
        }
        let index = self.callee(&site, chosen).map(|callee| self.record(&site, callee, values, result));
        self.note_call(site.span, chosen, index);
        if let Form::Pending { call, .. } = &mut form {
            *call = index;
        }
        let value = match index {
            _ if signature.flags.contains(Flags::CONSTRUCTOR) => self.leave_library(carrier, site.receiver.value),
            _ if !self.is_followed(result) => Value::Unknown,
            _ if self.returns_first_argument(chosen) => first.unwrap_or_default(),
            Some(index) => self.leave_library(carrier, Value::Result(index)),
            None => self.leave_library(carrier, self.any_value(result)),
        };
        Prepared { form, value }
    }

    /// `None` where the call is of no interest: a library's static method, or any method of an array.
    fn callee(&self, site: &Site, chosen: &Chosen) -> Option<Callee> {
        let (method, signature) = (chosen.candidate.method?, &chosen.candidate.signature);
        if signature.flags.is_virtual() && site.dispatch == Dispatch::Virtual {
            let receivers: SmallVec<_> =
                concrete_bounds(self.db, site.receiver.of).into_iter().filter_map(Type::class).collect();
            return (!receivers.is_empty()).then_some(Callee::Virtual(VirtualCall {
                method,
                receivers,
                is_exact: false,
            }));
        }
        let is_object = |each: &Type| self.is_followed(*each);
        let moves_objects = !signature.flags.contains(Flags::STATIC)
            || signature.parameters.iter().chain([&signature.result]).any(is_object);
        (signature.flags.is_virtual() || moves_objects && !method.class.is_library(self.db))
            .then_some(Callee::Method(method))
    }

    pub(super) fn record(&mut self, site: &Site, callee: Callee, arguments: Box<[Value]>, result: Type) -> u32 {
        let Site { name, span, end, form, receiver, .. } = *site;
        let (result, is_nested) = (self.erased_class(result), self.environment.is_nested);
        let call = Call { name, span, end, form, callee, receiver: receiver.value, arguments, result, is_nested };
        self.typed.body.calls.push(call);
        self.typed.body.calls.len() as u32 - 1
    }

    pub(super) fn unresolved_call(
        &mut self,
        site: Site,
        candidates: &Candidates,
        arguments: Vec<Prepared<'a>>,
    ) -> Prepared<'a> {
        self.study_call(&site, None, &arguments);
        let first = candidates.list.first().filter(|_| !candidates.is_partial);
        let db = self.db;
        let is_of_no_interest = |each: &Candidate| {
            !each.signature.flags.is_virtual() && each.method.is_none_or(|method| method.class.is_library(db))
        };
        // `builder.append(missing)` is a `StringBuilder` whichever overload it is.
        let result = first.map(|first| first.signature.result).filter(|result| !result.has_variable());
        let result = result
            .filter(|&result| candidates.list.iter().all(|each| each.signature.result == result))
            .unwrap_or_default();
        let unresolved = self.describe_unresolved(&site, candidates, &arguments);
        let value = self.abandon_call(&site, candidates, arguments, self.any_value(result));
        if first.is_none() || !candidates.list.iter().all(is_of_no_interest) {
            match site.dispatch {
                Dispatch::Virtual => {
                    self.typed.body.unresolved_calls.push(unresolved);
                    self.record(&site, Callee::Unknown, Box::default(), Type::Unknown);
                }
                Dispatch::Direct => self.doubt(&site.name, Effects::CALL),
            }
        }
        Operand { of: capture(result), value }.into()
    }

    /// Types the arguments of a call that was not resolved, and gives its value, which by its type is `own`.
    pub(super) fn abandon_call(
        &mut self,
        site: &Site,
        candidates: &Candidates,
        mut arguments: Vec<Prepared<'a>>,
        own: Value,
    ) -> Value {
        let unseen = self.unseen_candidate(site, candidates);
        let carrier = unseen.and_then(|callee| self.enter_library(site, callee, &mut arguments));
        self.abandon(arguments);
        self.leave_library(carrier, own)
    }

    /// `requireNonNull` and its kind, through which the flow of each caller stays apart from that of the others.
    fn returns_first_argument(&self, chosen: &Chosen) -> bool {
        let signature = &chosen.candidate.signature;
        let has_shape =
            matches!(signature.result, Type::Variable(_)) && signature.parameters.first() == Some(&signature.result);
        let Some(method) = chosen.candidate.method.filter(|_| has_shape && signature.flags.contains(Flags::STATIC))
        else {
            return false;
        };
        if method.class.is_library(self.db) {
            return matches!(signature.name.as_str(), "requireNonNull" | "checkNotNull" | "verifyNotNull" | "notNull");
        }
        let declared = &class_outline(self.db, method.class).methods[method.index as usize];
        let body = method.class.file(self.db).zip(declared.body).map(|(file, index)| BodyId::new(self.db, file, index));
        body.is_some_and(|body| {
            only_returned_name(self.db, body).is_some_and(|name| declared.parameter_names.first() == Some(&name))
        })
    }
}

/// `Unknown` for one that depends on its parameter.
fn types_of(arguments: &[Prepared]) -> SmallVec<[Type; 4]> {
    arguments.iter().map(|each| each.standalone().unwrap_or_default()).collect()
}

/// The one name that every `return` of a body gives, if nothing is assigned to it.
#[salsa::tracked(returns(copy))]
fn only_returned_name(db: &dyn Db, body: BodyId) -> Option<Name> {
    let tokens = Tokens::new(body_source(db, body).as_ref()?.code(), NestedComments::AsTheCompilerDoes);
    let mut returns = (0..tokens.len()).filter(|&index| tokens.spelling(index) == "return").peekable();
    let name = tokens.spelling(returns.peek()? + 1);
    let mut after_uses = (0..tokens.len()).filter(|&at| tokens.spelling(at) == name).map(|at| at + 1);
    let is_assigned = after_uses.any(|after| {
        let next = (after..).find(|&at| !tokens.is(at, b')')).unwrap_or(after);
        tokens.is(next, b'=') && !tokens.is(next + 1, b'=')
    });
    (!is_assigned && returns.all(|at| tokens.spelling(at + 1) == name && tokens.is(at + 2, b';')))
        .then(|| Name::new(name))
}
