//! Which body a class runs for a virtual method.

use std::collections::hash_map::Entry;

use devirt_model::{Cause, Class, ClassId, ClassKind, Db, Effects, Method, MethodId, MethodKind};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::doubts;
use crate::hierarchy::{children, derives, has_unknown_ancestor, is_top};

/// The final overriders of one method in one class. C++ has several where a base is inherited twice.
#[derive(Clone, Debug, Default)]
pub(crate) struct Overriders {
    pub(crate) methods: SmallVec<[MethodId; 1]>,
    /// Why the class may run another body than these.
    pub(crate) doubt: Option<Cause>,
}

/// Looks up one method in many classes, visiting each class once.
pub(crate) struct Slots<'db> {
    db: &'db dyn Db,
    id: MethodId,
    method: &'db Method,
    known: FxHashMap<ClassId, Overriders>,
}

impl<'db> Slots<'db> {
    pub(crate) fn new(db: &'db dyn Db, id: MethodId) -> Self {
        let method = id.get(db);
        let own = Overriders { methods: with_fallbacks(db, [id].into(), &method.overrides), doubt: None };
        Self { db, id, method, known: FxHashMap::from_iter([(id.class, own)]) }
    }

    /// Empty where `class` does not derive from the method's class.
    pub(crate) fn in_class(&mut self, class: ClassId) -> Overriders {
        if class == self.id.class {
            let mut doubts = self.method.doubts.iter().filter(|doubt| doubt.effects.contains(Effects::OVERRIDE));
            return Overriders { doubt: doubts.next().map(|doubt| doubt.cause), ..self.known[&class].clone() };
        }
        // Bases first, without recursion: a hierarchy may be thousands deep.
        let mut pending = vec![(class, false)];
        while let Some((each, has_bases_done)) = pending.pop() {
            if has_bases_done {
                let found = self.look_up(each);
                self.known.insert(each, found);
            } else if let Entry::Vacant(entry) = self.known.entry(each) {
                entry.insert(Overriders::default());
                pending.push((each, true));
                pending.extend(each.get(self.db).bases.iter().map(|base| (base.class, false)));
            }
        }
        self.known[&class].clone()
    }

    fn look_up(&self, id: ClassId) -> Overriders {
        let class = id.get(self.db);
        let mut found = self.inherited(class);
        if found.methods.is_empty() {
            return found;
        }
        let is_replaced = |other: &MethodId| *other == self.id || found.methods.contains(other);
        let mut namesakes = id.methods(self.db).filter(|(_, method)| self.is_namesake(method));
        let own: SmallVec<[MethodId; 1]> = namesakes
            .clone()
            .filter(|(_, method)| method.overrides.iter().any(is_replaced))
            .map(|(id, _)| id)
            .collect();
        if !own.is_empty() {
            let doubt = own.iter().find_map(|body| self.may_override(id, body.get(self.db)));
            return Overriders { methods: with_fallbacks(self.db, own, &found.methods), doubt };
        }
        if let Some(inherited) = class.inherited_overrides.iter().find(|inherited| is_replaced(&inherited.overridden)) {
            found.methods = [inherited.overrider].into();
        }
        self.drop_dominated(id, &mut found.methods);
        found.doubt = found.doubt.or_else(|| namesakes.find_map(|(_, method)| self.may_override(id, method)));
        if class.has_unknown_base && found.methods.iter().all(|method| self.yields_to_any_class(method.class)) {
            found.doubt = Some(Cause::UnresolvedBase(class.name));
        }
        found
    }

    fn inherited(&self, class: &Class) -> Overriders {
        let mut all = Overriders::default();
        for base in &class.bases {
            let Overriders { methods, doubt } = &self.known[&base.class];
            all.doubt = all.doubt.or(*doubt);
            for method in methods {
                if !all.methods.contains(method) {
                    all.methods.push(*method);
                }
            }
        }
        all
    }

    /// Destructors and conversion functions override under other names.
    fn is_namesake(&self, method: &Method) -> bool {
        method.name == self.method.name || method.kind != MethodKind::Ordinary && method.kind == self.method.kind
    }

    fn may_override(&self, class: ClassId, method: &Method) -> Option<Cause> {
        let doubted = method.doubts.iter().find(|doubt| doubt.effects.contains(Effects::OVERRIDE));
        let is_stray = method.claims_override && method.overrides.is_empty() && !has_unknown_ancestor(self.db, class);
        doubted.map(|doubt| doubt.cause).or(is_stray.then_some(Cause::Unresolved))
    }

    /// `class Tap extends vendor.Listener implements Sink {}` may inherit the body from the missing class.
    fn yields_to_any_class(&self, class: ClassId) -> bool {
        class.get(self.db).kind == ClassKind::Interface || is_top(self.db, class)
    }

    fn drop_dominated(&self, class: ClassId, methods: &mut SmallVec<[MethodId; 1]>) {
        if methods.len() < 2 {
            return;
        }
        let db = self.db;
        let is_of_interface = |method: &MethodId| method.class.get(db).kind == ClassKind::Interface;
        if !methods.iter().all(is_of_interface) {
            methods.retain(|method| !is_of_interface(method));
        }
        let all = methods.clone();
        methods.retain(|method| {
            let is_hidden = all.iter().any(|other| {
                other.class != method.class && !other.get(db).is_optional && derives(db, other.class, method.class)
            });
            !is_hidden || is_repeated(db, class, method.class)
        });
    }
}

/// A build that lacks an `#ifdef`'s override runs the inherited body.
fn with_fallbacks(db: &dyn Db, mut own: SmallVec<[MethodId; 1]>, inherited: &[MethodId]) -> SmallVec<[MethodId; 1]> {
    if own.iter().all(|method| method.get(db).is_optional) {
        own.extend(inherited.iter().copied().filter(|method| !method.get(db).is_abstract));
    }
    own
}

/// Whether an object of `class` has several subobjects of `ancestor`.
fn is_repeated(db: &dyn Db, class: ClassId, ancestor: ClassId) -> bool {
    const MAX_SUBOBJECTS: usize = 1000;
    let (mut subobjects, mut shared) = (vec![class], Vec::new());
    let mut visited = 0;
    while let Some(each) = subobjects.get(visited).filter(|_| visited < MAX_SUBOBJECTS) {
        for base in &each.get(db).bases {
            if !(base.is_shared && shared.contains(&base.class)) {
                shared.extend(base.is_shared.then_some(base.class));
                subobjects.push(base.class);
            }
        }
        visited += 1;
    }
    visited == MAX_SUBOBJECTS || subobjects.iter().filter(|&&each| each == ancestor).count() > 1
}

/// True only where no object can be of just this class.
#[salsa::tracked(returns(copy))]
pub(crate) fn is_abstract(db: &dyn Db, id: ClassId) -> bool {
    let class = id.get(db);
    if class.is_abstract || matches!(class.kind, ClassKind::Interface | ClassKind::Annotation) {
        return true;
    }
    if !id.language(db).rules().has_pure_methods {
        return false;
    }
    // A leaf that merely inherits a pure method is more likely to have an override that we missed.
    class.methods.iter().any(|method| method.is_abstract)
        || !children(db, id).classes.is_empty() && !pure_methods(db, id).is_empty()
}

/// The pure methods that `class` declares or surely inherits. Every subclass overrides a destructor.
#[salsa::tracked(returns(deref), cycle_result = no_methods)]
pub(crate) fn pure_methods(db: &dyn Db, class: ClassId) -> Vec<MethodId> {
    let is_pure = |method: &Method| method.is_abstract && method.kind != MethodKind::Destructor;
    let mut pure: Vec<_> = class.methods(db).filter(|(_, method)| is_pure(method)).map(|(id, _)| id).collect();
    for &inherited in class.get(db).bases.iter().flat_map(|base| pure_methods(db, base.class)) {
        let found = Slots::new(db, inherited).in_class(class);
        let is_sure = found.doubt.is_none() && doubts::about_method(db, inherited, Effects::OVERRIDE).is_none();
        if is_sure && found.methods.contains(&inherited) && !pure.contains(&inherited) {
            pure.push(inherited);
        }
    }
    pure
}

fn no_methods(_: &dyn Db, _: salsa::Id, _: ClassId) -> Vec<MethodId> {
    Vec::new()
}
