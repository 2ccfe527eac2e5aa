//! The crossings of a body: what it hands to unseen code.

use devirt_model::{
    Cause, ClassId, Crossed, Crossing, Effects, Key, KeyKind, Name, Owner, Powers, Span, Value, World, name,
};

use super::calls::Site;
use super::carriers::Parts;
use super::libraries::Unseen;
use super::poly::Prepared;
use super::provenance::{Provenance, Supply};
use super::{Operand, Typer};
use crate::frameworks::annotations::is_mocking;
use crate::frameworks::crossings::*;
use crate::frameworks::libraries::{Role, library_of, role_in};
use crate::frameworks::tokens::is_path;
use crate::hierarchy::overriding::{claims_override, overriding};
use crate::lookup::header::header;
use crate::lookup::packages::binary_class;
use crate::outline::class_outline;
use crate::syntax::tree::Node;
use crate::types::Type;

const ANNOTATION_TESTS: [&str; 3] = [".isAnnotationPresent(", ".getAnnotation(", ".getDeclaredAnnotation("];
const INVOKERS: [&str; 3] = ["invoke", "invokeExact", "invokeWithArguments"];

impl<'a> Typer<'a> {
    /// Raises the crossings of a call, and corrects the `parts` of its result.
    pub(super) fn cross(
        &mut self,
        site: &Site,
        callee: Unseen,
        arguments: &[Prepared],
        parts: &mut Parts,
    ) -> Provenance {
        let plain = match callee.signature {
            _ if site.name == name!("getClass") => Provenance::ClassOfObject,
            Some(_) => Provenance::OfItsParts,
            None => Provenance::Library { owner: callee.owner, supplies: self.supply_of(site.receiver.value) },
        };
        if !callee.role.is_active() {
            if callee.role == Role::Yields {
                parts.push(Value::Unknown);
            }
            return plain;
        }
        let operands = Vec::from_iter(arguments.iter().map(|argument| self.operand_of(argument)));
        let name = self.name_of(site, callee);
        let at = (Cause::HandedTo(name), site.span);
        let text = operands.iter().find_map(|operand| self.text_of(operand.value));
        let supplied = match callee.role {
            Role::Inert | Role::Yields => None,
            Role::Loads => {
                *parts =
                    Parts::from_iter(text.map_or(Some(Value::Unknown), |it| self.class_named(it).map(Value::Type)));
                if text.is_some_and(|text| self.is_known_class(text)) {
                    return Provenance::Literal;
                }
                Some(loading(self.db))
            }
            Role::Constructs => {
                let classes = self.inspected(site, &operands);
                classes.iter().for_each(|&each| self.hand_over(each, CONSTRUCTING, at));
                let is_any_class = |class: &Operand| {
                    self.is_loose(class.of) && matches!(self.provenance_of(class.value), Provenance::OfItsParts)
                };
                classes.iter().any(is_any_class).then(|| loading(self.db))
            }
            Role::Fills | Role::Calls => {
                self.find_members(site, callee.role, &operands, text, at);
                None
            }
            Role::Proxies | Role::Serves => {
                let powers = if callee.role == Role::Serves { serving(self.db) } else { Powers::only(Effects::PROXY) };
                self.inspected(site, &operands).into_iter().for_each(|each| self.hand_over(each, powers, at));
                None
            }
            Role::Mocks => Some(self.mock(&operands, at)),
            Role::Reflects | Role::Wraps | Role::Unlisted => {
                operands.iter().for_each(|&operand| self.hand_to_library(operand, callee.role, at));
                parts.push(Value::Unknown);
                Some(if callee.role == Role::Reflects { CONSTRUCTING } else { SUPPLYING })
            }
        };
        let Some(powers) = supplied else { return plain };
        self.has_supplies = true;
        Provenance::Library { owner: callee.owner, supplies: Some(Supply { powers, callee: name, span: site.span }) }
    }

    /// `Enhancer.create`
    fn name_of(&self, site: &Site, callee: Unseen) -> Name {
        let owner = match callee.owner {
            Type::Class(class, _) if class.is_library(self.db) => header(self.db, class).name.as_str(),
            Type::Missing(name) if site.receiver.of != Type::Unknown || site.owner.is_some() => {
                name.as_str().rsplit('.').next().unwrap_or_default()
            }
            _ => return site.name,
        };
        if owner == site.name.as_str() { site.name } else { Name::new(&format!("{owner}.{}", site.name)) }
    }

    /// The operands whose classes a reflective method works on.
    fn inspected(&self, site: &Site, operands: &[Operand]) -> Vec<Operand> {
        let receiver = site.receiver;
        let is_class =
            receiver.of.class().is_some_and(|class| can_carry(self.db, class)) && receiver.value != Value::Unknown;
        let has_class = operands.iter().any(|operand| self.stands_for_class(operand.of));
        let is_reflective = self.stands_for_class(receiver.of) || site.name.as_str() == "newInstance";
        if is_class && is_reflective
            || receiver.of.is_unresolved() && site.owner.is_none() && (is_reflective || !has_class)
        {
            return vec![receiver];
        }
        let may_be_class = |(position, operand): &(usize, &Operand)| {
            let is_untyped = operand.of == Type::Unknown || operand.of == self.core.object;
            self.stands_for_class(operand.of)
                || matches!(operand.of, Type::Inferred(_))
                || !has_class && (*position == 0 || is_untyped)
        };
        operands.iter().enumerate().filter(may_be_class).map(|(_, &operand)| operand).collect()
    }

    fn stands_for_class(&self, of: Type) -> bool {
        let Some(class) = of.class() else { return of.parts().iter().any(|&part| self.stands_for_class(part)) };
        let own = header(self.db, class);
        match (own.package.as_str(), own.name.as_str()) {
            ("java.lang", "Class") | ("java.lang.invoke", "MethodType") => true,
            ("java.util", _) => of.arguments().iter().any(|&argument| self.stands_for_class(argument)),
            _ => false,
        }
    }

    fn find_members(&mut self, site: &Site, role: Role, operands: &[Operand], text: Option<&str>, at: (Cause, Span)) {
        let Some(&class) = self.inspected(site, operands).first() else { return };
        let (named, any) =
            if role == Role::Calls { (Effects::CALL, CALLING) } else { (Effects::WRITE, Powers::only(Effects::WRITE)) };
        let Some(text) = text else {
            let any = Powers { untraced: any.untraced | self.untraced_search(role, operands), ..any };
            let name =
                operands.iter().find(|operand| operand.of == self.core.string).map_or(Value::Unknown, |it| it.value);
            for object in self.carried(class) {
                self.raise(Crossed::Searched { object, name }, any, at);
            }
            return;
        };
        let owner = if let [Value::Type(owner)] = *self.carried(class) { Some(owner) } else { None };
        self.raise(Crossed::Member(Name::new(text), owner), Powers::only(named), at);
    }

    /// What a search for members can reach in any class, beyond those that some string names.
    fn untraced_search(&self, role: Role, operands: &[Operand]) -> Effects {
        let spells = |words: &[&str]| words.iter().any(|word| self.source.code().contains(word));
        if spells(&["\"get\"", "\"set\"", "\"is\""]) {
            return Effects::ACCESS;
        }
        let is_by_name = operands.iter().any(|it| it.of == self.core.string) || spells(&["getName().equals("]);
        let file = self.body.file(self.db);
        let is_in_file = |word: &str| self.db.lookup(Key::new(KeyKind::Mentions, word)).contains(&file);
        let may_invoke_any = match self.db.config().world {
            // Nothing outside the project knows a name.
            World::Closed => !is_by_name && spells(&INVOKERS),
            World::Auto | World::Open => INVOKERS.into_iter().any(is_in_file),
        };
        if role == Role::Calls && may_invoke_any && !spells(&ANNOTATION_TESTS) {
            Effects::REFLECT
        } else {
            Effects::empty()
        }
    }

    /// Anything but a name after the mocked class may be settings, under which a mock returns mocks.
    fn mock(&mut self, operands: &[Operand], at: (Cause, Span)) -> Powers {
        let others = Vec::from_iter(operands.iter().filter(|operand| operand.of != self.core.string));
        let is_mocked = |operand: &&&Operand| !operand.of.is_unresolved() || operand.value != Value::Unknown;
        let mocked = others.first().filter(is_mocked).copied().copied();
        let is_settings = |operand: &Operand| {
            operand.of.class().is_none_or(|class| class.is_library(self.db)) && !self.stands_for_class(operand.of)
        };
        let is_deep = others.len() > 1 || others.first().is_some_and(|first| is_settings(first));
        let mut powers = if is_deep { DEEP_MOCKING } else { MOCKING };
        let classes = Vec::from_iter(others.iter().skip(1).filter(|it| self.stands_for_class(it.of)).map(|&&it| it));
        for operand in mocked.into_iter().chain(classes) {
            let untraced = if operand.of.is_unresolved() { Effects::empty() } else { powers.untraced };
            self.hand_over(operand, Powers { untraced, ..powers }, at);
        }
        powers.untraced = Effects::empty();
        powers
    }

    fn hand_to_library(&mut self, operand: Operand, role: Role, at: (Cause, Span)) {
        let (of_class, of_object) = (powers_over_class(role), powers_over_object(role));
        if let Some(text) = self.text_of(operand.value) {
            match self.class_named(text) {
                Some(class) => self.raise(Crossed::Type(class), of_class, at),
                None => self.hand_over_names(text, at),
            }
        } else if operand.of == self.core.string {
            self.raise(Crossed::Object(Value::Unknown), Powers::only(Effects::BY_NAME), at);
            if matches!(operand.value, Value::Carrier(_)) && !self.is_of_unlisted_library(operand) {
                self.raise(Crossed::Object(operand.value), NAMING, at);
            }
        } else if self.stands_for_class(operand.of) {
            self.hand_over(operand, of_class, at);
        } else if !self.is_of_unlisted_library(operand) {
            self.hand_over(operand, of_object, at);
        }
    }

    /// A member's name, a path such as `order.total`, or an expression such as `total() > #{limit}`.
    fn hand_over_names(&mut self, text: &str, at: (Cause, Span)) {
        if is_path(text) || text.contains(['(', '{', '#', '<', '>', '=', '&', '|']) {
            for name in devirt_model::identifiers(text) {
                self.raise(Crossed::Member(Name::new(name), None), Powers::only(Effects::CALL | Effects::WRITE), at);
            }
        }
    }

    /// Whatever such an object holds has crossed already.
    fn is_of_unlisted_library(&self, Operand { of, value }: Operand) -> bool {
        let is_supplied = |provenance| matches!(provenance, Provenance::Library { supplies: Some(_), .. });
        match (of, value) {
            (Type::Missing(_), _) => role_in(self.db, self.body.file(self.db), of, None).is_none_or(Role::is_active),
            (Type::Unknown, _) => is_supplied(self.provenance_of(value)),
            (Type::Class(class, _), Value::Carrier(index)) if class.is_library(self.db) => {
                self.provenances.get(index as usize).copied().is_some_and(is_supplied)
            }
            _ => false,
        }
    }

    /// A field that is not found. If it is that of a library which may do anything, it may hold anything.
    pub(super) fn field_of_library(&mut self, owner: Type, field: Node) -> Operand {
        let role = role_in(self.db, self.body.file(self.db), owner, None);
        if !matches!((owner, role), (Type::Missing(_), Some(Role::Wraps | Role::Unlisted))) {
            return Operand::default();
        }
        self.has_supplies = true;
        let supplies = Some(Supply { powers: SUPPLYING, callee: field.name(), span: self.span(field) });
        let parts = Parts::from_slice(&[Value::Unknown]);
        let value = self.carrier_from(Value::Unknown, parts, Provenance::Library { owner, supplies });
        Operand { of: Type::Unknown, value }
    }

    /// `options.listener = listener;`
    pub(super) fn store_in_library(&mut self, operand: Operand, role: Role, field: Node) {
        if role.is_active() {
            self.hand_to_library(operand, role, (Cause::HandedTo(field.name()), self.span(field)));
        }
    }

    pub(super) fn cross_results_of_functions(&mut self, site: &Site, callee: Unseen, call: Value) {
        if !matches!(callee.role, Role::Reflects | Role::Wraps | Role::Unlisted) {
            return;
        }
        let at = (Cause::HandedTo(self.name_of(site, callee)), site.span);
        self.libraries_given_functions.push((call, callee.role, at));
    }

    /// What a lambda returns to the library that it was given to.
    pub(super) fn return_to_library(&mut self, call: Value, result: &Prepared) {
        let operand = self.operand_of(result);
        if let Some(&(_, role, at)) = self.libraries_given_functions.iter().rfind(|(each, ..)| *each == call) {
            self.hand_to_library(operand, role, at);
        }
        let parts = self.carried(operand);
        if let Some(carrier) = self.carrier_mut(call) {
            carrier.parts.extend(parts);
        }
    }

    /// What the owner returns, if it overrides a method of a library or makes objects for a framework.
    pub(super) fn return_from_owner(&mut self, operand: Operand, at: Node) {
        let (db, span) = (self.db, self.span(at));
        let Owner::Method(id) = self.typed.body.owner else { return };
        let Some(method) = class_outline(db, id.class).methods.get(id.index as usize) else { return };
        if let Some(annotation) = method.annotations.iter().find(|each| is_mocking(db, each)) {
            let cause = Cause::Annotated(annotation.name.simple_name().unwrap_or_default());
            return self.hand_over(operand, Powers { untraced: Effects::CONSTRUCT, ..MOCKING }, (cause, span));
        }
        if !method.flags.is_virtual() || operand.of == self.core.string || operand.of.is_primitive() {
            return;
        }
        let overridden = Vec::from_iter(overriding(db, id.class).overridden_by(id.index));
        let role = if overridden.is_empty() && !header(db, id.class).is_complete && claims_override(db, id) {
            role_in(db, self.body.file(db), Type::raw(id.class), None)
        } else {
            let of_libraries = overridden.iter().filter(|each| each.class.is_library(db));
            of_libraries.map(|each| library_of(db, each.class).role_of(None)).max()
        };
        if let Some(role @ (Role::Reflects | Role::Wraps | Role::Unlisted)) = role {
            self.hand_to_library(operand, role, (Cause::Framework(method.name), span));
        }
    }

    fn hand_over(&mut self, operand: Operand, powers: Powers, at: (Cause, Span)) {
        for part in self.carried(operand) {
            self.raise(Crossed::Object(part), powers, at);
        }
    }

    pub(super) fn raise(&mut self, what: Crossed, powers: Powers, (cause, span): (Cause, Span)) {
        const REMEMBERED: usize = 32;
        let crossings = &mut self.typed.body.crossings;
        if !crossings.iter().rev().take(REMEMBERED).any(|each| (each.what, each.powers) == (what, powers)) {
            crossings.push(Crossing { what, powers, cause, span });
        }
    }

    /// The project's class of a name such as `shop.Cart$Line`.
    fn class_named(&self, text: &str) -> Option<ClassId> {
        self.type_named(text)?.class().filter(|class| !class.is_library(self.db))
    }

    /// Whether a name is that of a class whose bases are known or of no concern.
    fn is_known_class(&self, text: &str) -> bool {
        self.type_named(text).is_some()
            || role_in(self.db, self.body.file(self.db), Type::Missing(Name::new(text)), None) == Some(Role::Inert)
    }

    fn type_named(&self, text: &str) -> Option<Type> {
        if !is_path(text) {
            return None;
        }
        Some(binary_class(self.db, Name::new(&text.replace('.', "/")))).filter(|found| !found.is_unresolved())
    }
}
