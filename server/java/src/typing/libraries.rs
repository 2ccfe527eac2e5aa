//! Calls into libraries: whose method it is, and what it may hold and give back.

use devirt_model::{MethodId, Name, Value, name};

use super::Typer;
use super::calls::Site;
use super::candidates::Candidates;
use super::carriers::Parts;
use super::poly::{Form, Prepared};
use super::provenance::Provenance;
use crate::frameworks::contact::role_of_unknown;
use crate::frameworks::libraries::{Role, hands_to_native_code, has_own_entry, library_of, reflective_role, role_in};
use crate::lookup::header::header;
use crate::lookup::imports::file_scope;
use crate::lookup::members::{Signature, members};
use crate::outline::Flags;
use crate::types::Type;

/// A method whose code is not typed.
#[derive(Clone, Copy)]
pub struct Unseen {
    /// As much as is known of the type that has it.
    pub owner: Type,
    pub role: Role,
    pub signature: Option<Signature>,
}

impl<'a> Typer<'a> {
    /// `None` for a method of the project, unless the project is the JDK or the settings name it.
    pub(super) fn unseen_method(&self, method: MethodId, signature: &Signature) -> Option<Unseen> {
        let (db, name) = (self.db, signature.name);
        let role = if method.class.is_library(db) || Some(method.class) == self.core.class.class() {
            Some(library_of(db, method.class).role_of(Some(name)))
        } else if Type::raw(method.class) == self.core.object {
            Some(Role::Inert)
        } else if hands_to_native_code(db, method.class, signature) {
            Some(Role::Reflects)
        } else if has_own_entry(name) && header(db, method.class).package.starts_with("java.") {
            library_of(db, method.class).entry_of(Some(name))
        } else {
            None
        };
        let role = self.role_by_settings(name).or(role)?;
        Some(Unseen { owner: Type::raw(method.class), role, signature: Some(*signature) })
    }

    /// `None` where a call that was not resolved is surely one of the project's own methods.
    pub(super) fn unseen_candidate(&self, site: &Site, candidates: &Candidates) -> Option<Unseen> {
        let (db, name) = (self.db, site.name);
        let known = candidates.list.iter().filter_map(|each| self.unseen_method(each.method?, &each.signature));
        if let Some(unseen) = known.max_by_key(|unseen| unseen.role).filter(|_| !candidates.is_partial) {
            return Some(Unseen { signature: None, ..unseen });
        }
        let mut owner = site.owner.unwrap_or(site.receiver.of);
        if owner == Type::Unknown
            && let Provenance::Library { owner: earlier, .. } = self.provenance_of(site.receiver.value)
        {
            owner = earlier;
        }
        let is_of_object = |object| members(db, object).named(name).next().is_some();
        let role = match role_in(db, self.body.file(db), owner, Some(name)) {
            _ if self.core.object.class().is_some_and(is_of_object) => Some(Role::Inert),
            // A name that no import explains may be inherited from a missing base.
            None if owner == Type::Unknown
                || owner.is_unresolved() && self.enclosing_classes().any(|class| !header(db, class).is_complete) =>
            {
                Some(role_of_unknown(db, self.body.file(db)))
            }
            None if owner.is_unresolved() => Some(Role::Unlisted),
            role => role.filter(|_| candidates.is_partial || candidates.list.is_empty()),
        };
        // What a missing library returns may be a `Class`, a class loader or a lookup.
        let role =
            role.max(reflective_role(name).filter(|_| site.receiver.of == Type::Unknown && site.owner.is_none()));
        Some(Unseen { owner, role: self.role_by_settings(name).or(role)?, signature: None })
    }

    fn role_by_settings(&self, method: Name) -> Option<Role> {
        let settings = &self.db.config().frameworks;
        let lists = [(&settings.mocking_methods, Role::Mocks), (&settings.inert_methods, Role::Inert)];
        lists.into_iter().find(|(list, _)| list.iter().any(|each| each == method.as_str())).map(|(_, role)| role)
    }

    /// Of the types that may have a method which a name alone calls, the one that may do most.
    pub(super) fn owner_of_unqualified(&self, name: Name) -> Option<Type> {
        let (db, file) = (self.db, self.body.file(self.db));
        let imports = file_scope(db, file);
        let imported = imports.named_statics.get(&name).unwrap_or(&imports.open_statics).iter().copied();
        let around = self.enclosing_classes().map(|class| header(db, class));
        let incomplete = around.filter(|own| !own.is_complete).map(|own| own.own_type());
        let unknown = imported.filter(|owner| owner.class().is_none_or(|class| !header(db, class).is_complete));
        unknown.chain(incomplete).max_by_key(|&owner| role_in(db, file, owner, Some(name)))
    }

    /// Records what a call does before its arguments are typed further. Gives the carrier of its result, if it needs one.
    pub(super) fn enter_library(
        &mut self,
        site: &Site,
        callee: Unseen,
        arguments: &mut [Prepared<'a>],
    ) -> Option<Value> {
        let has_functions = arguments.iter().any(|argument| matches!(argument.form, Form::Function(_)));
        let gives_any = self.gives_name_of_class(site)
            || callee.signature.is_none_or(|signature| {
                self.is_loose(if signature.flags.contains(Flags::CONSTRUCTOR) {
                    site.receiver.of
                } else {
                    signature.result
                })
            });
        let mut parts = if gives_any || has_functions { self.contents_of_receiver(site, callee) } else { Parts::new() };
        let taken = self.take_arguments(site, callee, arguments);
        parts.extend(taken);
        if let ([only], true) =
            (&*arguments, site.name == name!("cast") && site.receiver.of.class() == self.core.class.class())
        {
            parts.insert(0, only.value);
        }
        let provenance = self.cross(site, callee, arguments, &mut parts);
        if !gives_any && !has_functions && !matches!(provenance, Provenance::Library { supplies: Some(_), .. }) {
            return None;
        }
        let result = self.carrier_from(Value::Unknown, parts, provenance);
        for argument in arguments {
            if let Form::Function(function) = &mut argument.form {
                function.library_call = Some(result);
            }
        }
        if has_functions {
            self.insert(site.receiver.value, &[result]);
            self.cross_results_of_functions(site, callee, result);
        }
        Some(result)
    }

    /// Libraries take a class by its name too.
    fn gives_name_of_class(&self, site: &Site) -> bool {
        site.receiver.of.class() == self.core.class.class()
            && matches!(site.name.as_str(), "getName" | "getCanonicalName" | "getTypeName")
    }

    fn contents_of_receiver(&self, site: &Site, callee: Unseen) -> Parts {
        let is_of_no_object = |signature: Signature| signature.flags.intersects(Flags::STATIC | Flags::CONSTRUCTOR);
        match site.receiver.value {
            _ if callee.signature.is_some_and(is_of_no_object) => Parts::new(),
            Value::Unknown if callee.signature.is_none() => Parts::new(),
            _ if site.name == name!("getClass") => self.carried(site.receiver),
            _ => self.contents(site.receiver),
        }
    }

    /// Gives what the method may keep of its arguments, which it may also put into its receiver or into each other.
    fn take_arguments(&mut self, site: &Site, callee: Unseen, arguments: &[Prepared<'a>]) -> Parts {
        let is_static = callee.signature.is_some_and(|signature| signature.flags.contains(Flags::STATIC));
        let (mut taken, mut containers) = (Parts::new(), Parts::new());
        for (position, argument) in arguments.iter().enumerate() {
            let declared =
                callee.signature.and_then(|it| it.parameters.get(position).or(it.parameters.last()).copied());
            // A generic container takes as `Object` only what it looks for.
            if declared == Some(self.core.object) && !is_static && !site.receiver.of.arguments().is_empty() {
                continue;
            }
            let operand = self.operand_of(argument);
            taken.extend(self.carried(operand));
            if operand.of.element().is_some() || is_static && !operand.of.arguments().is_empty() {
                containers.push(operand.value);
            }
        }
        if !taken.is_empty() {
            self.insert(site.receiver.value, &taken);
        }
        if is_static && callee.signature.is_some_and(|signature| !self.is_followed(signature.result)) {
            containers.into_iter().for_each(|container| self.insert(container, &taken));
        }
        taken
    }

    /// The value of a call for which [`Self::enter_library`] gave `carrier`.
    pub(super) fn leave_library(&mut self, carrier: Option<Value>, own: Value) -> Value {
        let Some(value) = carrier else { return own };
        if let Some(carrier) = self.carrier_mut(value) {
            carrier.own = own;
        }
        value
    }
}
