//! Base clauses, each resolved from the subclass's side to a class or to a doubt.
//!
//! Most name their base, and are found through the index under that name. All others in the project are resolved here
//! together, once.

use devirt_cpp_syntax::ast::{BaseClause, Qualifier, Type, TypeBase};
use devirt_model::{ClassId, Db, File, Name, name};
use rustc_hash::{FxHashMap, FxHashSet};

use super::identity::{class_id, is_mixin, sure_id};
use super::mixins::is_mixin_name;
use super::suspects::suspects;
use crate::index::keys::CppKey;
use crate::index::units::is_unit;
use crate::index::written::{last_name, with_qualifiers};
use crate::instances::arguments::classes_within;
use crate::item::{ClassRef, outline};
use crate::resolve::Resolver;
use crate::ty::{Base, Bindings, Ty};

/// What one base clause comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    /// `base` has any arguments that it is written with.
    Resolved { derived: ClassRef, base: ClassRef },
    /// The base was not resolved, and may be a class of the name that this link is filed under.
    Lost { derived: ClassRef, written: Name },
}

/// By the simple name of the base.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Links {
    pub by_name: FxHashMap<Name, Vec<Link>>,
    /// The classes whose base may be any that their file names.
    pub unbounded: Vec<(ClassRef, Name)>,
}

impl Links {
    /// Also adds the clauses of the instances of mixins above `derived`, which are classes of their own.
    pub fn add_class(&mut self, resolver: &Resolver, derived: ClassRef, is_wanted: impl Fn(&BaseClause) -> bool) {
        const MAX_INSTANCES: usize = 256;
        let db = resolver.db;
        let (mut waiting, mut seen) = (vec![derived], FxHashSet::default());
        while let Some(class) = waiting.pop() {
            for (clause, ty) in resolver.bases(class) {
                let clause = &class.syntax(db).bases[clause];
                if class == derived && !is_wanted(clause) {
                    continue;
                }
                match ty.base {
                    Base::Class(base) => {
                        self.add(base.name(db), Link::Resolved { derived: class, base });
                        if base.bindings != Bindings::NONE && is_mixin(db, base) && seen.insert(base) {
                            match seen.len() {
                                ..MAX_INSTANCES => waiting.push(base),
                                _ => self.add_arguments(resolver, derived, base),
                            }
                        }
                    }
                    // The instances of a mixin say what its parameter is.
                    Base::Parameter(_) => {}
                    unresolved => self.add_lost(resolver, derived, class, &clause.class, unresolved),
                }
            }
        }
    }

    fn add_lost(&mut self, resolver: &Resolver, derived: ClassRef, owner: ClassRef, clause: &Type, base: Base) {
        let written = last_name(clause).unwrap_or(name!("decltype"));
        match suspects(resolver, owner, clause, base) {
            Some(names) => names.into_iter().for_each(|name| self.add(name, Link::Lost { derived, written })),
            None => self.unbounded.push((derived, written)),
        }
        // A library's template may be an alias for its argument, or for a member of that.
        if let Base::Opaque(_, arguments) = base {
            if !resolver.is_templated(derived) && has_expression(clause) {
                self.unbounded.push((derived, written));
            }
            let may_be_taken = |ty: &Ty| ty.held_class().is_some() || matches!(ty.base, Base::Function(_));
            let held = Bindings::unnamed(resolver.db, arguments.types(resolver.db).filter(may_be_taken));
            for &class in classes_within(resolver.db, held) {
                self.add(class.name(resolver.db), Link::Lost { derived, written });
            }
        }
        let is_library_class = matches!(base, Base::Opaque(..)) && is_plain(resolver.db, owner.file, clause);
        if !is_library_class {
            self.add_arguments(resolver, derived, owner);
        }
    }

    fn add_arguments(&mut self, resolver: &Resolver, derived: ClassRef, instance: ClassRef) {
        let written = instance.name(resolver.db);
        for &class in classes_within(resolver.db, instance.bindings) {
            self.add(class.name(resolver.db), Link::Lost { derived, written });
        }
    }

    fn add(&mut self, base: Name, link: Link) {
        let links = self.by_name.entry(base).or_default();
        if links.last() != Some(&link) {
            links.push(link);
        }
    }
}

impl Link {
    /// The class of the model that the clause belongs to.
    pub fn derived_id(self, db: &dyn Db) -> ClassId {
        let (Self::Resolved { derived, .. } | Self::Lost { derived, .. }) = self;
        class_id(db, derived)
    }

    /// Whether the base may be `class` though the model cannot say so, as for an instance that has no id.
    pub fn may_be_unlinked(self, db: &dyn Db, class: ClassRef) -> bool {
        match self {
            Self::Resolved { derived, base } if base.is_stand_in(db) && !base.has_same_pattern(class) => {
                class.syntax(db).path.arguments().is_some() && !derived.has_same_pattern(class)
            }
            Self::Resolved { derived, base } => {
                let is_open = base.bindings == Bindings::NONE || base.bindings.has_unknown_part(db);
                let may_be_it = sure_id(db, base).is_none_or(|id| id == class_id(db, class))
                    || class.bindings != Bindings::NONE && is_open;
                base.has_same_pattern(class) && !derived.has_same_pattern(class) && may_be_it
            }
            Self::Lost { .. } => true,
        }
    }
}

/// The clauses of a file that write this name last.
#[salsa::tracked(returns(deref))]
pub fn links_by_name(db: &dyn Db, file: File, name: Name) -> Vec<Link> {
    let mut links = links_in(db, file, |clause| last_name(&clause.class) == Some(name));
    links.by_name.remove(&name).unwrap_or_default()
}

/// Of the clauses in the project whose base may have another name than the one that they write.
#[salsa::tracked]
pub fn indirect_links(db: &dyn Db) -> Links {
    let mut all = Links::default();
    for &file in db.lookup(CppKey::HasBases) {
        let Some(links) = indirect_links_in(db, file) else { continue };
        for (&name, links) in &links.by_name {
            all.by_name.entry(name).or_default().extend(links);
        }
        all.unbounded.extend(&links.unbounded);
    }
    all
}

#[salsa::tracked]
fn indirect_links_in(db: &dyn Db, file: File) -> Option<Box<Links>> {
    let is_indirect = |clause: &BaseClause| {
        !is_plain(db, file, &clause.class)
            || is_library_template(db, &clause.class)
            || last_name(&clause.class).is_some_and(|name| is_mixin_name(db, name))
    };
    let links = links_in(db, file, is_indirect);
    (links != Links::default()).then(|| Box::new(links))
}

fn links_in(db: &dyn Db, file: File, is_wanted: impl Fn(&BaseClause) -> bool) -> Links {
    let (resolver, mut links) = (Resolver::new(db), Links::default());
    for (index, class) in (0..).zip(&outline(db, file).classes) {
        if class.bases.iter().any(&is_wanted) {
            links.add_class(&resolver, ClassRef::new(file, index, Bindings::NONE), &is_wanted);
        }
    }
    links
}

/// Whether a type can only be a class of its last name: no part of it is an alias anywhere, or an instance's member.
fn is_plain(db: &dyn Db, file: File, written: &Type) -> bool {
    let TypeBase::Named(path) = &written.base else { return false };
    let is_in_reach = |&other: &File| other == file || !is_unit(db, other) || !is_unit(db, file);
    let is_alias = |name: Name| db.lookup(CppKey::Alias(&name)).iter().any(is_in_reach);
    with_qualifiers(path).all(|part| !is_alias(part.name) && !matches!(part.qualifier(), Qualifier::Decltype(_)))
        && with_qualifiers(path).skip(1).all(|qualifier| qualifier.arguments().is_none())
}

fn is_library_template(db: &dyn Db, written: &Type) -> bool {
    let TypeBase::Named(path) = &written.base else { return false };
    path.arguments().is_some() && db.lookup(CppKey::Scope(&path.name)).is_empty()
}

fn has_expression(written: &Type) -> bool {
    let TypeBase::Named(path) = &written.base else { return false };
    path.arguments()
        .into_iter()
        .flatten()
        .any(|each| matches!(each.base, TypeBase::Decltype(_)) || has_expression(each))
}
