//! All the instances of one template.
//!
//! The code that names it is typed. Where that is a template in turn, its instances are needed first, so the search
//! collects such users until it comes to plain code. From there it instantiates forwards, within those users alone.

use devirt_cpp_syntax::sees;
use devirt_model::{BodyId, Bounded, Cause, Db, Effects, File, Gap, Language, Name, doubts_about};
use rustc_hash::{FxHashMap, FxHashSet};

use super::arguments::classes_within;
use super::demands::{InstanceKey, User, declared_uses, demands, is_abbreviated};
use crate::index::declarations::declarations;
use crate::index::mentions::{bodies_of_file_naming, files_naming};
use crate::item::{ClassRef, is_constructor, is_operator};
use crate::library;
use crate::resolve::{Demands, Instance, Resolver, Unresolved};
use crate::ty::{Base, Bindings, Ty};

const MAX_TEMPLATES: usize = 32;
/// Through how many function templates in a row a mixin's base is followed. Every hint on such a base waits for it.
const MAX_MIXIN_DEPTH: u8 = 3;
const MAX_FILES: usize = 400;
const MAX_BODIES: usize = 1000;
/// How many instances are typed on the way from plain code to the target.
const MAX_INSTANCES: usize = 128;

#[derive(Debug, PartialEq, Eq)]
pub struct Instances {
    /// Their arguments need not all be known.
    pub found: Bounded<Vec<Instance>>,
    /// What bounds the arguments that are not known, and those of the instances that were not found.
    pub given: Given,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Given {
    /// The types that plain code gives to the template and to its users.
    types: Vec<Bindings>,
    /// The files that give one a type which is not known.
    unresolved_in: Vec<File>,
    /// Not all the code that uses it was read.
    is_unbounded: bool,
}

impl Given {
    pub fn may_hold(&self, db: &dyn Db, class: ClassRef) -> bool {
        let may_name = |&file: &File| file == class.file || sees(db, file, class.file);
        self.is_unbounded
            || self.unresolved_in.iter().any(may_name)
            || self.types.iter().any(|&types| classes_within(db, types).contains(&class.pattern()))
    }
}

/// `template` is a template or lies in one.
pub fn instances(db: &dyn Db, template: Instance) -> &Instances {
    search(db, InstanceKey::new(db, template.pattern()), u8::MAX)
}

pub fn mixin_instances(db: &dyn Db, mixin: ClassRef) -> &Instances {
    search(db, InstanceKey::new(db, Instance::Class(mixin.pattern())), MAX_MIXIN_DEPTH)
}

#[salsa::tracked]
fn search(db: &dyn Db, key: InstanceKey, max_depth: u8) -> Instances {
    let target = key.instance(db);
    let mut search = InstanceSearch {
        resolver: Resolver::new(db),
        templates: vec![target],
        depths: vec![0],
        depth: 0,
        users: FxHashSet::default(),
        names: FxHashSet::default(),
        members: FxHashMap::default(),
        roots: Vec::new(),
        body_count: 0,
        gap: None,
        given: Given::default(),
    };
    search.collect_users(max_depth);
    let mut all = search.instantiate();
    // A user without instances may be meant for a library's code, or for a macro that is not known.
    let made = FxHashSet::from_iter(all.iter().map(|each| each.pattern()));
    if let Some(idle) =
        search.templates[1..].iter().find(|each| !made.contains(each) && !search.members.contains_key(each))
    {
        search.fall_short(Cause::Template, idle.file(db));
    }
    all.retain(|each| each.pattern() == target);
    Instances { found: Bounded::new(all, search.gap), given: search.given }
}

struct InstanceSearch<'db> {
    resolver: Resolver<'db>,
    /// The patterns of the target and of all that lead to it.
    templates: Vec<Instance>,
    /// For each, how many function templates lie between it and the target, itself included.
    depths: Vec<u8>,
    /// That of the template whose users are being read.
    depth: u8,
    /// Those whose use of another depends on their own arguments.
    users: FxHashSet<Instance>,
    /// By which those are used.
    names: FxHashSet<Name>,
    /// Those that have no parameters of their own, by their parent.
    members: FxHashMap<Instance, Vec<Instance>>,
    /// What needs no other instance first.
    roots: Vec<Instance>,
    body_count: usize,
    gap: Option<Gap>,
    given: Given,
}

impl InstanceSearch<'_> {
    fn collect_users(&mut self, max_depth: u8) {
        let db = self.resolver.db;
        let mut next = 0;
        while let Some(&template) = self.templates.get(next) {
            self.depth = self.depths[next];
            next += 1;
            if next > MAX_TEMPLATES || self.depth > max_depth || self.given.is_unbounded {
                return self.give_up(Cause::Limit, template.file(db));
            }
            let is_abbreviated = matches!(template, Instance::Body(body, _) if is_abbreviated(db, body));
            match self.resolver.parent(template) {
                _ if is_abbreviated => self.give_up(Cause::Template, template.file(db)),
                Some(parent) if self.resolver.parameters_of_instance(template).is_empty() => {
                    self.members.entry(parent).or_default().push(template);
                    self.add_template(parent);
                }
                _ if is_used_unnamed(db, template) => self.give_up(Cause::Template, template.file(db)),
                _ => self.read_users(template),
            }
        }
    }

    fn read_users(&mut self, template: Instance) {
        let db = self.resolver.db;
        let mut names = vec![(template.name(db), template.file(db))];
        let mut next = 0;
        while let Some(&(name, home)) = names.get(next) {
            next += 1;
            self.names.insert(name);
            let files = Vec::from_iter(files_naming(db, name).take(MAX_FILES + 1));
            if files.len() > MAX_FILES || next > MAX_TEMPLATES {
                return self.give_up(Cause::Limit, home);
            }
            let mut in_doubt = doubts_about(db, Language::Cpp, name, Effects::CALL | Effects::CONSTRUCT);
            if let Some(raised) = in_doubt.find(|raised| raised.doubt.cause != Cause::Escapes) {
                self.fall_short(raised.doubt.cause, raised.file);
                self.given.unresolved_in.push(raised.file);
            }
            for file in files {
                for each in declared_uses(db, file, name) {
                    if let Some(forwarder) = self.note_use(template, name, (file, each.user), &each.demands)
                        && names.iter().all(|(known, _)| *known != forwarder)
                    {
                        names.push((forwarder, file));
                    }
                }
                for body in bodies_of_file_naming(db, file, name) {
                    self.body_count += 1;
                    if self.body_count > MAX_BODIES {
                        return self.give_up(Cause::Limit, file);
                    }
                    let user = self.user_of(body);
                    self.note_use(template, name, (file, user), demands(db, Instance::Body(body, Bindings::NONE)));
                }
            }
        }
    }

    fn user_of(&self, body: BodyId) -> User {
        let pattern = Instance::Body(body, Bindings::NONE);
        if self.resolver.is_generic(pattern) { User::Template(pattern) } else { User::Plain }
    }

    /// Gives the name of a forwarder whose uses must be read too.
    fn note_use(&mut self, template: Instance, name: Name, (file, user): (File, User), all: &Demands) -> Option<Name> {
        let db = self.resolver.db;
        let is_template = |class: ClassRef| Instance::Class(class.pattern()) == template;
        let mut needs_user = false;
        for &instance in &all.instances {
            if instance.pattern() != template && !passes_template(db, instance.bindings(), &is_template) {
                continue;
            }
            if user == User::Plain || self.resolver.is_concrete(instance) {
                self.roots.push(instance);
                self.note_given(instance.bindings(), file);
            } else if !self.is_deduced_parameter(user, instance) {
                needs_user |= instance != template || !self.is_within(user, template);
            }
        }
        let is_meant = |each: &&Unresolved| {
            each.name == name && self.may_mean(file, user, template)
                || passes_template(db, each.arguments, &is_template)
        };
        for unresolved in Vec::from_iter(all.unresolved.iter().filter(is_meant)) {
            if user == User::Plain {
                self.fall_short(Cause::Template, file);
                self.note_given(unresolved.arguments, file);
            }
            needs_user = true;
        }
        match user {
            User::Template(user) if needs_user => {
                self.users.insert(user);
                self.add_template(user);
            }
            User::Forwarder(name) if needs_user => return Some(name),
            _ => {}
        }
        None
    }

    /// A template can be handed an object whose members it does not see. Plain code cannot.
    fn may_mean(&self, file: File, user: User, template: Instance) -> bool {
        let db = self.resolver.db;
        let is_declared_apart = template.function(db).is_some() && declarations(db, template.name(db)).shared.len() > 1;
        user != User::Plain || is_declared_apart || sees(db, file, template.file(db))
    }

    /// Inside `Table<T>` a plain `Table` is that same instance.
    fn is_within(&self, user: User, template: Instance) -> bool {
        let User::Template(user) = user else { return false };
        std::iter::successors(Some(user), |&each| self.resolver.parent(each)).take(64).any(|each| each == template)
    }

    /// `template <class T> Report(const Table<T>& table)` makes no `Table<T>` that its caller has not.
    fn is_deduced_parameter(&self, user: User, instance: Instance) -> bool {
        let db = self.resolver.db;
        let (User::Template(user), Instance::Class(class)) = (user, instance) else { return false };
        let Some(constructor) = user.function(db).filter(|each| is_constructor(each.syntax(db))) else { return false };
        let [only] = &*constructor.syntax(db).parameters else { return false };
        // With an argument from elsewhere, the instance could be made from braces or by a conversion.
        let is_deduced = |ty: Ty| {
            let mut own = self.resolver.template_parameters(constructor).iter();
            own.any(|each| each.default.is_none() && !each.is_pack && ty.base == Base::Parameter(each.name))
        };
        let context = self.resolver.context_of_function(constructor);
        class.bindings.types(db).any(is_deduced)
            && self.resolver.resolve(&only.declared, &context).class() == Some(class)
    }

    fn note_given(&mut self, types: Bindings, file: File) {
        if !self.given.types.contains(&types) {
            self.given.types.push(types);
        }
        if types.has_unknown_part(self.resolver.db) && !self.given.unresolved_in.contains(&file) {
            self.given.unresolved_in.push(file);
        }
    }

    fn add_template(&mut self, template: Instance) {
        if !self.templates.contains(&template) {
            let is_function =
                matches!(template, Instance::Body(..)) && !self.resolver.parameters_of_instance(template).is_empty();
            self.templates.push(template);
            self.depths.push(self.depth + u8::from(is_function));
        }
    }

    fn instantiate(&mut self) -> Vec<Instance> {
        let db = self.resolver.db;
        let templates = FxHashSet::from_iter(self.templates.iter().copied());
        let is_template = |class: ClassRef| templates.contains(&Instance::Class(class.pattern()));
        let mut seen = FxHashSet::default();
        let mut all = Vec::from_iter(self.roots.iter().copied().filter(|&root| seen.insert(root)));
        // A template needs typing only where it names one of the others, or is handed one.
        let (mut next, mut typed) = (0, 0);
        while let Some(&instance) = all.get(next) {
            next += 1;
            let members = self.members.get(&instance.pattern()).into_iter().flatten();
            let members = members.map(|&member| self.resolver.member_of_instance(member, instance.bindings()));
            all.extend(members.filter(|&each| seen.insert(each)));
            if !self.users.contains(&instance.pattern()) && !passes_template(db, instance.bindings(), &is_template) {
                continue;
            }
            typed += 1;
            if typed > MAX_INSTANCES {
                self.fall_short(Cause::Limit, instance.file(db));
                continue;
            }
            let demands = demands(db, instance);
            let leads_on = |each: &Instance| {
                templates.contains(&each.pattern()) || passes_template(db, each.bindings(), &is_template)
            };
            let demanded = demands.instances.iter().copied().filter(leads_on);
            all.extend(demanded.filter(|&each| seen.insert(each)));
            let is_lost = |each: &Unresolved| {
                self.names.contains(&each.name) || passes_template(db, each.arguments, &is_template)
            };
            if demands.unresolved.iter().any(is_lost) {
                self.fall_short(Cause::Template, instance.file(db));
            }
        }
        all
    }

    fn fall_short(&mut self, cause: Cause, file: File) {
        self.gap.get_or_insert(Gap { cause, file });
    }

    fn give_up(&mut self, cause: Cause, file: File) {
        self.fall_short(cause, file);
        self.given.is_unbounded = true;
    }
}

/// An operator or a constructor is called without its name, and so are the methods that the library's templates call.
fn is_used_unnamed(db: &dyn Db, template: Instance) -> bool {
    let name = template.name(db);
    template.function(db).is_some_and(|function| {
        is_operator(name) || is_constructor(function.syntax(db)) || library::is_called_by_templates(name)
    })
}

/// As in `make<Doubled, Pump>()`.
fn passes_template(db: &dyn Db, types: Bindings, is_wanted: &dyn Fn(ClassRef) -> bool) -> bool {
    types.types(db).any(|ty| match ty.base {
        Base::Template(class) => is_wanted(class),
        _ => passes_template(db, ty.inner(), is_wanted),
    })
}
