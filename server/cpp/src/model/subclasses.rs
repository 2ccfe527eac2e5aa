//! Finding the classes that derive from one, by the names that their bases can be given.

use devirt_cpp_syntax::ast::Type;
use devirt_model::{
    Cause, ClassId, Db, Doubt, Effects, File, Key, KeyKind, Name, RaisedDoubt, Subclasses, Visibility, name,
};
use rustc_hash::FxHashSet;

use super::computed::{Way, compound_uses, computed};
use super::derivations::{derivations, mixin_instances};
use super::identity::{class_of, is_mixin, pattern_id, sure_id};
use super::instances::{instances, written_instances};
use crate::index::keys::possible_classes;
use crate::index::mentions::files_naming;
use crate::index::written::last_name;
use crate::item::{AliasRef, ClassRef, outline};
use crate::resolve::Resolver;
use crate::ty::{Base, Bindings, Ty};

/// A class with more aliases than this is in doubt.
const MAX_NAMES: usize = 256;

pub fn subclasses(db: &dyn Db, id: ClassId) -> Subclasses {
    let Some(class) = class_of(db, id) else { return Subclasses::default() };
    let mut search =
        Search { resolver: Resolver::new(db), id, class, found: Subclasses::default(), seen: FxHashSet::default() };
    for name in search.names() {
        for &file in db.lookup(Key::new(KeyKind::Extends, &name)) {
            search.visit_base_clauses(file, |written| possible_classes(written).contains(&name));
        }
        for &file in db.lookup(Key::new(KeyKind::Instantiates, &name)) {
            search.visit_template_arguments(file, name);
        }
        search.visit_compound_arguments(name);
    }
    search.visit_computed_bases();
    if class.bindings == Bindings::NONE && is_mixin(db, class) {
        search.visit_instances(id);
    }
    if let Some(file) = super::deductions::deduced_as_base(&search.resolver, class) {
        search.doubt(file, Cause::Template);
    }
    search.found
}

struct Search<'db> {
    resolver: Resolver<'db>,
    id: ClassId,
    class: ClassRef,
    found: Subclasses,
    seen: FxHashSet<ClassId>,
}

impl<'db> Search<'db> {
    /// Its own, and those of the aliases that may stand for it.
    fn names(&mut self) -> Vec<Name> {
        let db = self.resolver.db;
        let mut names = vec![self.class.name(db)];
        for way in self.computed_ways() {
            if let &Way::Alias(name) = way
                && !names.contains(&name)
            {
                names.push(name);
            }
        }
        let mut next = 0;
        while let Some(&name) = names.get(next) {
            next += 1;
            for &file in db.lookup(Key::new(KeyKind::Aliases, &name)) {
                for (index, alias) in (0..).zip(&outline(db, file).aliases) {
                    let target = || {
                        self.resolver.resolve(
                            &alias.target,
                            &self.resolver.context_of_alias(AliasRef::new(file, index, Bindings::NONE)),
                        )
                    };
                    if !names.contains(&alias.name)
                        && possible_classes(&alias.target).contains(&name)
                        && self.may_be_it(target())
                    {
                        names.push(alias.name);
                    }
                }
                if names.len() > MAX_NAMES {
                    self.doubt(file, Cause::Limit);
                    return names;
                }
            }
        }
        names
    }

    fn may_be_it(&self, ty: Ty) -> bool {
        match ty.base {
            Base::Class(other) => other.name(self.resolver.db) == self.class.name(self.resolver.db),
            other => other.is_wild(),
        }
    }

    fn computed_ways(&self) -> &'db [Way] {
        computed(self.resolver.db).ways.get(&self.class.pattern()).map_or(&[], Vec::as_slice)
    }

    fn visit_computed_bases(&mut self) {
        let (db, cause) = (self.resolver.db, Cause::UnresolvedBase(name!("decltype")));
        for &way in self.computed_ways() {
            if let Way::Base(derived, base) = way
                && !self.consider(pattern_id(db, derived))
                && self.is_lost_link(derived, base)
            {
                self.doubt(derived.file, cause);
            }
        }
        for &file in &computed(db).lost_in {
            if self.is_nameable_in(file) && files_naming(db, self.class.name(db)).contains(&file) {
                self.doubt(file, cause);
            }
        }
    }

    fn is_nameable_in(&self, file: File) -> bool {
        file == self.class.file
            || self.id.get(self.resolver.db).visibility != Visibility::File
            || self.class.bindings != Bindings::NONE
    }

    fn visit_base_clauses(&mut self, file: File, is_relevant: impl Fn(&Type) -> bool) {
        let db = self.resolver.db;
        for (index, syntax) in (0..).zip(&outline(db, file).classes) {
            if !syntax.bases.iter().any(|base| is_relevant(&base.class)) {
                continue;
            }
            let derived = ClassRef::new(file, index, Bindings::NONE);
            let is_linked = self.consider(pattern_id(db, derived));
            for (clause, base) in self.resolver.bases(derived) {
                let written = &syntax.bases[clause].class;
                let is_lost = match base.base {
                    Base::Class(base) if self.is_instance_of(base) && is_mixin(db, derived) => {
                        self.visit_instances(pattern_id(db, derived));
                        false
                    }
                    Base::Class(base) => !is_linked && self.is_lost_link(derived, base),
                    // The instances of a mixin are found by their arguments.
                    Base::Parameter(_) => false,
                    // `ext::Wrapper<Shape>` is a class of its own, and it is its argument that is in doubt.
                    Base::Opaque(name, _) => last_name(written) != Some(name) || name == self.class.name(db),
                    _ => true,
                };
                if is_lost && is_relevant(written) {
                    self.doubt(file, Cause::UnresolvedBase(last_name(written).unwrap_or(name!("decltype"))));
                }
            }
        }
    }

    /// Whether this class is an instance of a mixin, and `base` that mixin with arguments that are not yet known.
    fn is_instance_of(&self, base: ClassRef) -> bool {
        let is_open = base.bindings == Bindings::NONE || base.bindings.is_vague(self.resolver.db);
        self.class.bindings != Bindings::NONE && base.has_same_pattern(self.class) && is_open
    }

    /// Whether `base` may be this class, though the model has no link from `derived`.
    fn is_lost_link(&self, derived: ClassRef, base: ClassRef) -> bool {
        let db = self.resolver.db;
        base.has_same_pattern(self.class)
            && !derived.has_same_pattern(self.class)
            && sure_id(db, base).is_none_or(|id| id == self.id)
    }

    fn visit_template_arguments(&mut self, file: File, name: Name) {
        let db = self.resolver.db;
        if !self.is_nameable_in(file) {
            return;
        }
        let all = derivations(db, file);
        all.instances.iter().for_each(|&instance| _ = self.consider(instance));
        let own = self.class.name(db);
        let is_unaccounted = |&&(argument, template): &&(Name, Name)| {
            argument == name && (name == own || !all.accounted.contains(&(own, template)))
        };
        if let Some(&(_, template)) = all.doubted.iter().find(is_unaccounted) {
            let is_own = |file: &File| file.origin(db) != devirt_model::Origin::Library;
            let is_projects = db.lookup(Key::new(KeyKind::Declares, &template)).iter().any(is_own);
            self.doubt(file, if is_projects { Cause::Template } else { Cause::TemplateArgument(template) });
        }
    }

    fn visit_compound_arguments(&mut self, name: Name) {
        let db = self.resolver.db;
        for (file, mixin) in compound_uses(db, name) {
            if self.is_nameable_in(file) {
                mixin_instances(db, file, mixin).instances.iter().for_each(|&instance| _ = self.consider(instance));
                if written_instances(db, file, mixin).unplaced.contains(&self.class.pattern()) {
                    self.doubt(file, Cause::Template);
                }
            }
        }
    }

    fn visit_instances(&mut self, mixin: ClassId) {
        let db = self.resolver.db;
        let uses = instances(db, mixin);
        for id in uses.known.iter().filter_map(|&instance| sure_id(db, instance)) {
            self.consider(id);
        }
        uses.unknown_in.into_iter().for_each(|file| self.doubt(file, Cause::Template));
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
