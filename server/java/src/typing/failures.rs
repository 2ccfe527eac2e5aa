//! Why a call was not resolved, which an `unknown` site gives as its reason.

use devirt_model::{Callee, Failure, Name, UnresolvedCall};

use super::Typer;
use super::calls::Site;
use super::candidates::Candidates;
use super::names::Qualifier;
use super::poly::Prepared;
use crate::syntax::tree::{Kind, Node};
use crate::types::Type;

impl<'a> Typer<'a> {
    /// Of what stands before the dot, which has just been typed.
    pub(super) fn failure_of_receiver(&self, receiver: Node<'a>, meaning: &Qualifier) -> Option<Failure> {
        match meaning {
            Qualifier::Package(name) => return Some(Failure::Name(Name::new(&name.dotted()))),
            Qualifier::Value(operand) if operand.of == Type::Unknown => {}
            Qualifier::Type(Type::Unknown) => {}
            Qualifier::Value(_) | Qualifier::Type(_) => return None,
        }
        let (receiver, body) = (receiver.without_parentheses(), &self.typed.body);
        let end = self.span(receiver).end;
        if body.calls.last().is_some_and(|call| call.callee == Callee::Unknown && call.end == end) {
            return body.unresolved_calls.last()?.failure;
        }
        let name = [receiver].into_iter().chain(receiver.children()).filter(|it| it.kind() == Kind::Identifier).last();
        name.map(|name| Failure::TypeOf(name.name()))
    }

    pub(super) fn describe_unresolved(
        &self,
        site: &Site,
        candidates: &Candidates,
        arguments: &[Prepared<'a>],
    ) -> UnresolvedCall {
        let receiver = site.owner.unwrap_or(site.receiver.of);
        let types = [receiver].into_iter().chain(arguments.iter().filter_map(Prepared::standalone));
        let mut missing = types.filter_map(|of| if let Type::Missing(name) = of { Some(name) } else { None });
        let failure = match receiver.class() {
            _ if site.failure.is_some() => site.failure,
            Some(class) if candidates.list.is_empty() => {
                Some(Failure::Member { class: class.get(self.db).name, member: site.name })
            }
            _ if let Some(name) = missing.next() => Some(Failure::Type(name)),
            _ if candidates.list.is_empty() => None,
            _ => Some(Failure::Overload(site.name)),
        };
        UnresolvedCall {
            span: site.span,
            argument_count: Some(arguments.len()),
            failure,
            candidates: Vec::new(),
            is_bound: false,
        }
    }
}
