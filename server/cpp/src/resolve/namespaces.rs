//! Name lookup in namespaces, which span files.
//!
//! A file's own declarations come first, then those that it includes. Only where neither has the name does any other
//! header count: without a build, some includes are never found, and not every header includes what it needs.

use devirt_cpp_syntax::{IncludeClosure, sees};
use devirt_model::{File, Name};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::lookup::Hit;
use super::{Context, Enclosing, Found, Functions, LocalMeaning, Resolver, Want};
use crate::index::declarations::{Declarations, Declared, declarations};
use crate::index::keys::CppKey;
use crate::index::symbols::{Container, Entity, Symbol, joined, symbols};
use crate::item::{ClassRef, outline, qualifier_name};
use crate::library;
use crate::ty::{Base, Bindings};

/// A namespace that this many files open is taken to be in sight of all.
const WIDESPREAD: usize = 32;
/// With more meanings than this in one scope, a name that is no function has none.
const MAX_RIVALS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    Included,
    AnyHeader,
}

struct NamespaceLookup<'db> {
    file: File,
    name: Name,
    want: Want,
    own: &'db [Symbol],
    all: &'db Declarations,
    sight: &'db IncludeClosure,
}

type Group = SmallVec<[&'static str; 4]>;

impl<'db> Resolver<'db> {
    /// Unqualified lookup, from a namespace outward.
    pub(super) fn outward(&self, from: Name, name: Name, want: Want, context: &Context) -> Found {
        let local = Vec::from_iter(context.locals.iter().filter_map(|local| match local.meaning {
            LocalMeaning::Directive(nominated) => Some(nominated),
            LocalMeaning::Found(_) => None,
        }));
        let (file, is_plain) = (context.file, local.is_empty());
        let find = || self.find_outward(file, from, name, want, &local);
        if is_plain { self.remembered(&self.memory.unqualified, (file, from, name, want), find) } else { find() }
    }

    /// `local` holds the namespaces that the directives of a body nominate.
    fn find_outward(&self, file: File, from: Name, name: Name, want: Want, local: &[Name]) -> Found {
        let Some(search) = self.search(file, name, want) else { return Found::Nothing };
        let nominated = self.nominated(file, |site| encloses(site, &from), local);
        for reach in [Reach::Included, Reach::AnyHeader] {
            let mut waiting = nominated.clone();
            for namespace in with_parents(from.as_str()) {
                // Nominated names appear in the nearest namespace that holds both the use and them.
                let mut group = Group::from_iter(waiting.iter().copied().filter(|each| encloses(namespace, each)));
                waiting.retain(|each| !encloses(namespace, each));
                group.push(namespace);
                let found = self.in_group(&search, &group, reach);
                if found != Found::Nothing {
                    return found;
                }
            }
        }
        Found::Nothing
    }

    /// Qualified lookup.
    pub(super) fn in_namespace(&self, file: File, namespace: Name, name: Name, want: Want) -> Found {
        let Some(search) = self.search(file, name, want) else { return Found::Nothing };
        let within = |reach| {
            self.in_group(&search, &[namespace.as_str()], reach)
                .or_else(|| self.in_group(&search, &self.nominated(file, |site| site == &*namespace, &[]), reach))
        };
        within(Reach::Included).or_else(|| within(Reach::AnyHeader))
    }

    /// The functions that the namespaces of some classes and of their bases add to a call.
    pub fn associated_functions(&self, file: File, name: Name, classes: &[ClassRef]) -> Functions {
        let Some(search) = self.search(file, name, Want::Anything) else { return Functions::new() };
        let mut group = Group::new();
        let mut add = |class: ClassRef| {
            let namespace = self.namespace_around(Enclosing::Class(class)).as_str();
            group.extend(Some(namespace).filter(|namespace| !group.contains(namespace)));
            true
        };
        for &class in classes {
            add(class);
            self.walk_bases(class, &mut add);
            class.bindings.types(self.db).for_each(|argument| {
                if let Base::Class(argument) = argument.base {
                    add(argument);
                }
            });
        }
        match self.in_group(&search, &group, Reach::Included) {
            Found::Functions(functions) => functions,
            _ => Functions::new(),
        }
    }

    fn search(&self, file: File, name: Name, want: Want) -> Option<NamespaceLookup<'db>> {
        let all = declarations(self.db, name);
        let is_undeclared = all.shared.is_empty() && all.private.is_empty() && all.forward.is_empty();
        if is_undeclared && want != Want::Scope {
            return None;
        }
        let own = if all.private.is_empty() { &[] } else { symbols(self.db, file).named(Container::Namespaces, name) };
        Some(NamespaceLookup { file, name, want, own, all, sight: IncludeClosure::of(self.db, file) })
    }

    /// Looks in some namespaces as if they were one.
    fn in_group(&self, search: &NamespaceLookup, group: &[&str], reach: Reach) -> Found {
        let &NamespaceLookup { file, name, want, own, all, sight } = search;
        let is_in_group = |namespace: Name| group.contains(&namespace.as_str());
        let is_in_sight = |each: &Declared| {
            is_in_group(each.namespace) && (each.is_builtin || reach == Reach::AnyHeader || sight.contains(each.file))
        };
        let own = own.iter().filter(|symbol| is_in_group(symbol.namespace));
        let others = all.shared.iter().filter(|each| want.accepts(each.entity) && is_in_sight(each));
        let mut hits: SmallVec<[Hit; 4]> = others.map(hit).collect();
        if search.own.is_empty() || hits.iter().all(|hit| hit.file != file) {
            let accepted = own.clone().filter(|symbol| want.accepts(symbol.entity));
            hits.extend(accepted.map(|symbol| Hit { file, entity: symbol.entity, bindings: Bindings::NONE }));
        }
        if reach == Reach::AnyHeader && hits.is_empty() {
            // A fragment uses what its includer has declared.
            let is_includer = |each: &&Declared| each.file != file && sees(self.db, each.file, file);
            let private = all.private.iter().filter(|each| want.accepts(each.entity) && is_in_group(each.namespace));
            hits.extend(private.take(MAX_RIVALS).filter(is_includer).map(hit));
        }
        self.nearest_meaning(search, hits)
            .or_else(|| {
                let own = own.filter(|symbol| symbol.entity == Entity::Forward).map(|symbol| symbol.namespace);
                let mut forward =
                    own.chain(all.forward.iter().filter(|each| is_in_sight(each)).map(|each| each.namespace));
                forward.next().map_or(Found::Nothing, |home| self.definition(name, Enclosing::Namespace(home), file))
            })
            .or_else(|| {
                let parents = group.iter().filter(|_| want == Want::Scope);
                let parent = parents.rev().find(|parent| self.has_namespace(file, parent, name, reach));
                parent.map_or(Found::Nothing, |parent| Found::Namespace(joined(parent, name)))
            })
    }

    fn nearest_meaning(&self, search: &NamespaceLookup, mut hits: SmallVec<[Hit; 4]>) -> Found {
        let overloads = |hit: &Hit| matches!(hit.entity, Entity::Function(_) | Entity::Using(_));
        let is_own = |hit: &Hit| hit.file == search.file && hit.entity != Entity::Forward;
        if hits.iter().any(|hit| is_own(hit) && !overloads(hit)) {
            hits.retain(|hit| is_own(hit) || matches!(hit.entity, Entity::Function(_)));
        }
        if hits.len() > MAX_RIVALS && !hits.iter().any(|hit| matches!(hit.entity, Entity::Function(_))) {
            // Many headers repeat one `using` or `typedef`.
            if hits.iter().any(|hit| matches!(hit.entity, Entity::Class(_))) {
                return Found::Unknown;
            }
            let mut written = FxHashSet::default();
            hits.retain(|hit| match hit.entity {
                Entity::Alias(index) => written.insert(Ok(&outline(self.db, hit.file).aliases[index as usize].target)),
                Entity::Using(index) => written.insert(Err(&outline(self.db, hit.file).usings[index as usize].path)),
                _ => true,
            });
            if hits.len() > MAX_RIVALS {
                return Found::Unknown;
            }
        }
        self.meaning(search.name, &hits, search.want)
    }

    fn has_namespace(&self, file: File, parent: &str, name: Name, reach: Reach) -> bool {
        let files = self.db.lookup(CppKey::Namespace(parent, &name));
        let is_in_sight = |&other: &File| library::is_builtin(self.db, other) || sees(self.db, file, other);
        !files.is_empty() && (reach == Reach::AnyHeader || files.len() > WIDESPREAD || files.iter().any(is_in_sight))
    }

    /// `class Impl;` in a class.
    pub(super) fn definition_of_nested(&self, outer: ClassRef, name: Name) -> Found {
        match self.definition(name, Enclosing::Class(outer.pattern()), outer.file) {
            Found::Type(ty) => Found::Type(match ty.base {
                Base::Class(class) => Base::Class(ClassRef { bindings: outer.bindings, ..class }).into(),
                Base::Template(class) => Base::Template(ClassRef { bindings: outer.bindings, ..class }).into(),
                _ => ty,
            }),
            other => other,
        }
    }

    /// The class that `file` knows only as declared in `home`.
    fn definition(&self, name: Name, home: Enclosing, file: File) -> Found {
        let all = declarations(self.db, name);
        let is_at_home = |each: &&Declared| match each.entity {
            Entity::Class(_) => home == Enclosing::Namespace(each.namespace),
            Entity::OutOfLineClass(index) => self.nested(|| {
                let class = ClassRef::new(each.file, index, Bindings::NONE);
                let written = qualifier_name(&class.syntax(self.db).path);
                let is_possible = !matches!(home, Enclosing::Class(outer) if written != Some(outer.name(self.db)));
                is_possible && self.context_of_class(class).enclosing == home
            }),
            _ => false,
        };
        let mut hits: SmallVec<[Hit; 4]> = all.shared.iter().filter(is_at_home).map(hit).collect();
        if hits.is_empty() {
            hits.extend(all.private.iter().filter(is_at_home).map(hit));
        }
        // A definition belongs with the declaration that it sees.
        for prefers in [&(|hit: &Hit| hit.file == file) as &dyn Fn(&Hit) -> bool, &|hit| sees(self.db, hit.file, file)]
        {
            if hits.len() > 1 && hits.iter().any(prefers) {
                hits.retain(|hit| prefers(hit));
            }
        }
        self.meaning(name, &hits, Want::Type).or_else(|| Found::Type(Base::Opaque(name, Bindings::NONE).into()))
    }
}

fn hit(declared: &Declared) -> Hit {
    Hit { file: declared.file, entity: declared.entity, bindings: Bindings::NONE }
}

/// `a::b`, `a`, and the global namespace.
fn with_parents(namespace: &str) -> impl Iterator<Item = &str> {
    let parent = |inner: &&str| inner.rfind("::").or((!inner.is_empty()).then_some(0)).map(|end| &namespace[..end]);
    std::iter::successors(Some(namespace), parent)
}

/// A namespace encloses itself.
fn encloses(outer: &str, inner: &str) -> bool {
    outer.is_empty() || inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}
