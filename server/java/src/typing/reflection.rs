//! What a call hands to the project's own reflective code: `events.register(this)`, `call(target, "start")`.

use devirt_model::{Callee, Cause, ClassId, Doubt, Effects, Name};

use super::candidates::{Candidate, Candidates};
use super::poly::{Form, Prepared};
use super::{Operand, Typer};
use crate::lookup::header::header;
use crate::lookup::members::members_of_ancestors;
use crate::lookup::supertypes::erase;
use crate::outline::Flags;
use crate::syntax::tree::{Kind, Node};
use crate::types::Type;

impl Typer<'_> {
    /// It may call the method that a string names, and any of an object or a class that it takes whatever its type.
    /// Beside a string, only those whose names have that in them: `fire(this, "Start")` calls `onStart`.
    pub(super) fn use_what_reflection_is_given(&mut self, call: Node, callees: &Candidates, arguments: &[Prepared]) {
        let db = self.db;
        let invokes = |class: ClassId| header(db, class).flags.contains(Flags::INVOKING);
        for callee in callees.list.iter().filter(|callee| callee.owner.class().is_some_and(invokes)) {
            let strings = call.inside(Kind::Arguments).filter(|argument| argument.kind() == Kind::Text);
            let strings = Vec::from_iter(strings.map(|string| string.text().trim_matches('"')));
            let doubts = strings.iter().map(|name| Doubt::new(Name::new(name), Effects::CALL, Cause::Reflection));
            self.typed.body.doubts.extend(doubts);
            let may_be_meant = |name: Name| {
                strings.is_empty() || strings.iter().any(|part| name.to_lowercase().contains(&part.to_lowercase()))
            };
            let given = arguments.iter().enumerate().filter_map(|(position, it)| self.reflected(callee, position, it));
            let ancestors = Vec::from_iter(given.flat_map(|class| members_of_ancestors(db, class)));
            for members in ancestors.into_iter().filter(|members| !members.class.is_library(db)) {
                for (id, method) in members.all().filter(|(_, it)| it.flags.is_virtual() && may_be_meant(it.name)) {
                    let site = self.implied_site(method.name, call, Operand::default());
                    self.record(&site, Callee::Method(id), Box::default(), Type::Unknown);
                }
            }
        }
    }

    /// The class of an argument that is taken as any object, or the one that it stands for if it is taken as a `Class`.
    fn reflected(&self, callee: &Candidate, position: usize, argument: &Prepared) -> Option<ClassId> {
        let (Form::Standalone(given) | Form::Pending { result: given, .. }) = argument.form else { return None };
        let parameters = callee.signature.parameters;
        let taken = *parameters.get(position).or(parameters.last())?;
        self.erased_class(match erase(self.db, taken.element().unwrap_or(taken)) {
            taken if taken == self.core.class => *given.arguments().first()?,
            taken => (taken == self.core.object).then_some(given)?,
        })
    }
}
