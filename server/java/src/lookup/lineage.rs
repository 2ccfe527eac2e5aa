//! Which classes are above a class, without their type arguments.

use std::cell::RefCell;

use devirt_model::{Access, ClassId, Db, Name};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::packages::{core_types, enclosing_class, linked_class, package_of, source_class};
use super::scope::{Resolver, Scope};
use crate::keys::JavaKey;
use crate::outline::{ClassLink, Flags, MemberClasses, TypeName, class_outline, outline};
use crate::types::Type;

/// A class with more ancestors than this is taken to have unknown bases.
pub const MAX_ANCESTORS: usize = 1000;

/// Raw classes or unresolved types, in the order of [`crate::outline::ClassOutline::bases`].
type Bases = SmallVec<[Type; 2]>;

#[derive(PartialEq, Eq)]
pub struct Lineage {
    /// Those that would close a cycle are unknown.
    pub written: Bases,
    /// The resolved ones, and `Object` where the superclass is not among them.
    pub bases: SmallVec<[ClassId; 2]>,
    /// Itself, its superclasses upward, then the interfaces. An interface has `Object` last.
    pub ancestors: Box<[ClassId]>,
    /// We know all the members that it has.
    pub is_complete: bool,
    is_interface: bool,
    member_classes: Box<[(ClassId, MemberClasses)]>,
}

#[salsa::tracked]
pub fn lineage(db: &dyn Db, class: ClassId) -> Lineage {
    let outline = class_outline(db, class);
    let mut written = written_bases(db, class).clone();
    if is_cyclic_or_too_deep(db, class) {
        written.fill(Type::Unknown);
    }
    let mut bases: SmallVec<[ClassId; 2]> = SmallVec::new();
    for base in written.iter().filter_map(|base| base.class()) {
        if !bases.contains(&base) {
            bases.push(base);
        }
    }
    let is_interface = outline.is_interface();
    let lacks_superclass = bases.first().is_none_or(|&first| !is_interface && lineage(db, first).is_interface);
    if let Some(object) = core_types(db).object.class().filter(|_| lacks_superclass && !written.is_empty()) {
        bases.insert(0, object);
    }
    let above = SmallVec::<[&Lineage; 2]>::from_iter(bases.iter().map(|&base| lineage(db, base)));
    let mut seen = FxHashSet::default();
    let inherited = above.iter().flat_map(|base| base.ancestors.iter().copied());
    let mut ancestors = Box::from_iter([class].into_iter().chain(inherited.filter(|&each| seen.insert(each))));
    if is_interface {
        ancestors.sort_by_key(|&each| Some(each) == core_types(db).object.class());
    }
    seen.clear();
    let own = (!outline.member_classes.is_empty()).then(|| (class, outline.member_classes.clone()));
    let inherited = above.iter().flat_map(|base| &base.member_classes).filter(|(holder, _)| seen.insert(*holder));
    Lineage {
        is_complete: !outline.flags.contains(Flags::INCOMPLETE)
            && !written.iter().any(|base| base.is_unresolved())
            && above.iter().all(|base| base.is_complete),
        member_classes: own.into_iter().chain(inherited.cloned()).collect(),
        written,
        bases,
        ancestors,
        is_interface,
    }
}

/// A member class, and the class that declares it.
#[derive(Clone, Copy)]
pub struct MemberClass {
    pub class: ClassId,
    pub holder: ClassId,
    pub flags: Flags,
}

impl Lineage {
    pub fn member_class(&self, db: &dyn Db, name: Name) -> Option<MemberClass> {
        let class = self.ancestors[0];
        let (holder, member) = self.member_classes.iter().find_map(|(holder, all)| Some((*holder, all.get(name)?)))?;
        inherited(db, class, holder, member)
            .or_else(|| search(db, class, name, |each| lineage(db, each).written.clone()))
    }
}

/// A member that is not inherited still hides those above its class.
fn search(db: &dyn Db, class: ClassId, name: Name, bases: impl Fn(ClassId) -> Bases) -> Option<MemberClass> {
    let (mut seen, mut pending) = (FxHashSet::default(), SmallVec::<[ClassId; 8]>::from_slice(&[class]));
    while let Some(holder) = pending.pop() {
        match class_outline(db, holder).member_classes.get(name) {
            Some(member) if let Some(found) = inherited(db, class, holder, member) => return Some(found),
            Some(_) => {}
            None => pending
                .extend(bases(holder).iter().rev().filter_map(|base| base.class()).filter(|&base| seen.insert(base))),
        }
    }
    None
}

fn inherited(db: &dyn Db, heir: ClassId, holder: ClassId, (link, flags): (ClassLink, Flags)) -> Option<MemberClass> {
    let is_inherited = holder == heir
        || flags.access() > Access::Package
        || flags.access() == Access::Package && package_of(db, holder) == package_of(db, heir);
    is_inherited.then(|| MemberClass { class: linked_class(db, holder, link), holder, flags })
}

/// Like javac, this counts a class as depending on the one around it.
fn is_cyclic_or_too_deep(db: &dyn Db, class: ClassId) -> bool {
    let (mut seen, mut pending) = (FxHashSet::default(), vec![class]);
    while let Some(next) = pending.pop() {
        let above = written_bases(db, next).iter().filter_map(|base| base.class()).chain(enclosing_class(db, next));
        pending.extend(above.filter(|&each| seen.insert(each)));
        if seen.contains(&class) || seen.len() > MAX_ANCESTORS {
            return true;
        }
    }
    false
}

#[salsa::tracked]
fn written_bases(db: &dyn Db, class: ClassId) -> Bases {
    BaseFinder::default().bases(db, class)
}

/// The base of `outer.new Inner() {}` is known without typing `outer` if the project has one inner class of that name.
fn only_inner_class(db: &dyn Db, written: TypeName) -> Type {
    let name = written.simple_name().unwrap_or_default();
    let mut found = db.lookup(JavaKey::InnerClass(&name)).iter().flat_map(|&file| {
        let classes =
            (0..).zip(&outline(db, file).classes).filter(move |(_, class)| class.name == name && class.is_inner());
        classes.map(move |(index, _)| Type::raw(source_class(db, file, index)))
    });
    found.next().filter(|_| found.next().is_none()).unwrap_or_default()
}

/// Resolves bases without queries. A base's name can be that of an inherited member class, so finding one class's
/// bases may need those of others, and in valid code those of the class itself: `import static a.A.*; class A extends B`.
#[derive(Default)]
pub struct BaseFinder {
    /// Empty while they are being found.
    found: RefCell<FxHashMap<ClassId, Bases>>,
}

impl BaseFinder {
    fn bases(&self, db: &dyn Db, class: ClassId) -> Bases {
        if let Some(known) = self.found.borrow().get(&class) {
            return known.clone();
        }
        self.found.borrow_mut().insert(class, Bases::new());
        let outline = class_outline(db, class);
        let resolver = Resolver::for_bases(db, Scope::of_head(class), self);
        let is_hopeless = self.found.borrow().len() > MAX_ANCESTORS;
        let find = |base| {
            if outline.flags.contains(Flags::QUALIFIED) { only_inner_class(db, base) } else { resolver.raw_type(base) }
        };
        let resolve = |base| match find(base) {
            found @ (Type::Class(..) | Type::Missing(_)) if !is_hopeless => found,
            _ => Type::Unknown,
        };
        let bases = Bases::from_iter(outline.bases.into_iter().map(resolve));
        self.found.borrow_mut().insert(class, bases.clone());
        bases
    }

    pub fn member_class(&self, db: &dyn Db, class: ClassId, name: Name) -> Option<MemberClass> {
        search(db, class, name, |each| {
            if each.file(db).is_some() { self.bases(db, each) } else { written_bases(db, each).clone() }
        })
    }
}
