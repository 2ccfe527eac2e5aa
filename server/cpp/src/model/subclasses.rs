//! The classes that derive from one: by a base clause, or as instances of a mixin.

use devirt_cpp_syntax::SyntaxKey;
use devirt_model::{Cause, ClassId, Db, Doubt, Effects, File, Gap, RaisedDoubt, Subclasses, Visibility};
use rustc_hash::FxHashSet;

use super::aliases::names_of_class;
use super::base_clauses::{Link, Links, indirect_links, links_by_name};
use super::handouts::handouts;
use super::identity::{class_id, class_of, is_mixin, sure_id};
use super::mixins::{has_public_base, overriding_mixins};
use super::unseen_bases::unseen_bases_below;
use super::written_arguments::derived_from_argument;
use crate::index::keys::CppKey;
use crate::index::mentions::is_named_in;
use crate::instances::search::mixin_instances;
use crate::item::ClassKey;
use crate::item::ClassRef;
use crate::resolve::{Instance, Passage, Resolver, Way};
use crate::ty::{Base, Bindings};

pub fn subclasses(db: &dyn Db, id: ClassId) -> Subclasses {
    let Some(class) = class_of(db, id) else { return Subclasses::default() };
    let mut found =
        Collector { resolver: Resolver::new(db), id, class, found: Subclasses::default(), seen: FxHashSet::default() };
    found.add_base_clauses();
    for mixin in overriding_mixins(&found.resolver, class) {
        found.add_instances_above(mixin);
    }
    if class.bindings == Bindings::NONE && is_mixin(db, class) {
        found.add_own_instances();
    }
    found.add_template_arguments();
    found.add_unseen_bases();
    found.found
}

struct Collector<'db> {
    resolver: Resolver<'db>,
    id: ClassId,
    class: ClassRef,
    found: Subclasses,
    seen: FxHashSet<ClassId>,
}

impl Collector<'_> {
    fn add_base_clauses(&mut self) {
        let (db, name) = (self.resolver.db, self.class.name(self.resolver.db));
        for &file in db.lookup(CppKey::Extends(&name)) {
            links_by_name(db, file, name).iter().for_each(|&link| self.add_link(link));
        }
        self.add_links(indirect_links(db));
    }

    fn add_links(&mut self, links: &Links) {
        let (db, name) = (self.resolver.db, self.class.name(self.resolver.db));
        links.by_name.get(&name).into_iter().flatten().for_each(|&link| self.add_link(link));
        for &(derived, written) in &links.unbounded {
            if is_named_in(db, name, derived.file) {
                self.add_link(Link::Lost { derived, written });
            }
        }
    }

    fn add_link(&mut self, link: Link) {
        let db = self.resolver.db;
        if self.consider(link.derived_id(db)) && matches!(link, Link::Resolved { .. })
            || !link.may_be_unlinked(db, self.class)
        {
            return;
        }
        match link {
            // `template <class T> struct Loud : Named<T> {}` is below an instance of `Named` only in its own instances.
            Link::Resolved { derived, .. } if derived.bindings == Bindings::NONE && is_mixin(db, derived) => {
                self.add_instances_above(derived);
            }
            Link::Resolved { derived, base } => self.doubt(derived.file, Cause::UnresolvedBase(base.name(db))),
            Link::Lost { derived, written } => {
                // `struct Node : Linked<Node> {}` does not derive from itself.
                let is_above = self.resolver.ancestor_like(self.class, derived).is_some();
                if !is_above && (derived.bindings != Bindings::NONE || self.is_nameable_in(derived.file)) {
                    self.doubt(derived.file, Cause::UnresolvedBase(written));
                }
            }
        }
    }

    /// The instances of a mixin that have this class among their ancestors.
    fn add_instances_above(&mut self, mixin: ClassRef) {
        let db = self.resolver.db;
        let (links, gap) = links_of_instances(db, ClassKey::new(db, mixin));
        self.add_links(links);
        let given = &mixin_instances(db, mixin).given;
        let is_given = || {
            let is_argument = |each: &RaisedDoubt| matches!(each.doubt.cause, Cause::TemplateArgument(_));
            given.may_hold(db, self.class)
                && (has_public_base(db, mixin) || handouts(db, self.id).iter().any(is_argument))
        };
        if let Some(gap) = gap.filter(|_| self.class.bindings != Bindings::NONE || is_given()) {
            self.doubt(gap.file, gap.cause);
        }
    }

    /// Each instance of a mixin is a class below it.
    fn add_own_instances(&mut self) {
        let db = self.resolver.db;
        let (found, gap) = mixin_instances(db, self.class).found.parts();
        for &instance in found {
            let Instance::Class(instance) = instance else { continue };
            match sure_id(db, instance) {
                Some(id) => _ = self.consider(id),
                None => self.doubt(self.class.file, Cause::Template),
            }
        }
        gap.into_iter().for_each(|gap| self.doubt(gap.file, gap.cause));
    }

    /// A library's template may derive from the class. So may a mixin that overrides nothing, which changes no target
    /// but a destructor's: here it is found where the class is written as an argument, and for advice wherever it is.
    fn add_template_arguments(&mut self) {
        let db = self.resolver.db;
        let (names, gap) = names_of_class(db, self.class).parts();
        gap.into_iter().for_each(|gap| self.doubt(gap.file, gap.cause));
        for &name in names {
            for &file in db.lookup(SyntaxKey::TemplateArgument(&name)) {
                if !self.is_nameable_in(file) {
                    continue;
                }
                let Some(derivation) = derived_from_argument(db, file, name, self.class.pattern()) else { continue };
                for &instance in &derivation.instances {
                    sure_id(db, instance).into_iter().for_each(|id| _ = self.consider(id));
                }
                let derives = |each: &&Passage| each.way == Way::Out(Effects::EXTEND);
                for passage in derivation.passages.iter().filter(derives) {
                    self.doubt(file, passage.cause);
                }
            }
        }
    }

    fn add_unseen_bases(&mut self) {
        for (file, base) in unseen_bases_below(&self.resolver, self.class) {
            if self.is_nameable_in(file) {
                self.doubt(file, Cause::UnresolvedBase(base));
            }
        }
    }

    fn is_nameable_in(&self, file: File) -> bool {
        file == self.class.file
            || self.id.get(self.resolver.db).visibility != Visibility::File
            || self.class.bindings != Bindings::NONE
    }

    /// Gives whether it is a direct subclass.
    fn consider(&mut self, candidate: ClassId) -> bool {
        let derived = candidate.get(self.resolver.db);
        let is_subclass = derived.bases.iter().any(|base| base.class == self.id);
        if let (true, Some(file)) = (is_subclass && self.seen.insert(candidate), candidate.file(self.resolver.db)) {
            self.found.candidates.push(candidate);
            let doubts = derived.methods.iter().flat_map(|method| &method.doubts);
            let unsure = doubts.filter(|doubt| doubt.effects.contains(Effects::OVERRIDE));
            self.found.doubts.extend(unsure.map(|&doubt| RaisedDoubt { doubt, file }));
        }
        is_subclass
    }

    fn doubt(&mut self, file: File, cause: Cause) {
        let doubt = Doubt::new(self.class.name(self.resolver.db), Effects::EXTEND, cause);
        self.found.doubts.push(RaisedDoubt { doubt, file });
    }
}

/// The base clauses of all instances of a mixin, and why there may be more.
#[salsa::tracked]
fn links_of_instances(db: &dyn Db, mixin: ClassKey) -> (Links, Option<Gap>) {
    let (resolver, mut links) = (Resolver::new(db), Links::default());
    let (found, mut gap) = mixin_instances(db, mixin.class(db)).found.parts();
    for &instance in found {
        let Instance::Class(class) = instance else { continue };
        if class.bindings == Bindings::NONE {
            continue;
        }
        links.add_class(&resolver, class, |_| true);
        let has_lost_base = |class: ClassRef| {
            resolver.bases(class).iter().any(|(_, ty)| !matches!(ty.base, Base::Class(_) | Base::Opaque(..)))
        };
        let mut is_lost = has_lost_base(class) || class_id(db, class) == class_id(db, class.pattern());
        resolver.walk_bases(class, |base| {
            is_lost |= is_mixin(db, base) && has_lost_base(base);
            true
        });
        if is_lost {
            gap.get_or_insert(Gap { cause: Cause::Template, file: class.file });
        }
    }
    (links, gap)
}
