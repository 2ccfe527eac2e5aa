//! The `using namespace` directives that are in force in a file. An inline namespace counts as one.

use std::collections::BTreeSet;

use devirt_cpp_syntax::ast::Scope;
use devirt_cpp_syntax::{IncludeClosure, sees};
use devirt_model::{Db, File, Key, KeyKind, Name};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Context, Found, LocalMeaning, LocalName, Resolver, Stratum, Want};
use crate::index::keys::CppKey;
use crate::index::symbols::{nearest_namespace, symbols};
use crate::item::outline;
use crate::library;
use crate::ty::Bindings;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Directive {
    /// The namespace in which it is written.
    site: Name,
    nominated: Name,
}

impl Resolver<'_> {
    /// `given`, what the directives at the chosen sites nominate, and what all those namespaces do in turn.
    pub(super) fn nominated(
        &self,
        file: File,
        is_chosen: impl Fn(&str) -> bool,
        given: &[Name],
    ) -> SmallVec<[&'static str; 4]> {
        let directives: &[_] =
            if self.stratum > Stratum::Directives { directives_in_force(self.db, file) } else { &[] };
        let chosen = directives.iter().filter(|each| is_chosen(&each.site)).map(|each| each.nominated);
        let mut seen = FxHashSet::default();
        let mut all: SmallVec<[Name; 4]> =
            given.iter().copied().chain(chosen).filter(|&each| seen.insert(each)).collect();
        let mut next = 0;
        while let Some(&site) = all.get(next) {
            next += 1;
            let from = &directives[directives.partition_point(|each| each.site < site)..];
            let nominated = from.iter().take_while(|each| each.site == site).map(|each| each.nominated);
            all.extend(nominated.filter(|&each| seen.insert(each)));
        }
        all.into_iter().map(Name::as_str).collect()
    }
}

/// In order.
#[salsa::tracked(returns(deref))]
fn directives_in_force(db: &dyn Db, file: File) -> Vec<Directive> {
    let sight = IncludeClosure::of(db, file);
    let in_sight = directives_of_headers(db).iter().filter(|(_, headers)| headers.iter().any(|&it| sight.contains(it)));
    let others = library::builtins(db).chain(includers_of_fragment(db, file)).chain([file]);
    let others = others.flat_map(|each| own_directives(db, each));
    let all = BTreeSet::from_iter(in_sight.map(|(directive, _)| directive).chain(others));
    all.into_iter().copied().collect()
}

/// Each with the headers that have it. A library may repeat one in a thousand.
#[salsa::tracked]
fn directives_of_headers(db: &dyn Db) -> FxHashMap<Directive, Vec<File>> {
    let mut all: FxHashMap<Directive, Vec<File>> = FxHashMap::default();
    for &header in db.lookup(CppKey::Directive) {
        own_directives(db, header).iter().for_each(|&directive| all.entry(directive).or_default().push(header));
    }
    all
}

/// A `.inc` file relies on the directives of those that include it.
fn includers_of_fragment(db: &dyn Db, file: File) -> impl Iterator<Item = File> {
    const MAX_INCLUDERS: usize = 8;
    let name = file.path(db).rsplit('/').next().filter(|name| name.ends_with(".inc") || name.ends_with(".inl"));
    let candidates = name.map_or(&[][..], |name| db.lookup(Key::new(KeyKind::Includes, name)));
    candidates.iter().copied().take(MAX_INCLUDERS).filter(move |&includer| sees(db, includer, file))
}

#[salsa::tracked(returns(deref))]
fn own_directives(db: &dyn Db, file: File) -> Vec<Directive> {
    let (outline, namespaces) = (outline(db, file), &symbols(db, file).namespaces);
    let inline = (0..).zip(&outline.namespaces).filter(|(_, namespace)| namespace.is_inline);
    let mut directives = Vec::from_iter(inline.map(|(index, namespace)| Directive {
        site: namespaces.path(namespace.scope),
        nominated: namespaces.path(Scope::Namespace(index)),
    }));
    let resolver = Resolver::in_stratum(db, Stratum::Directives);
    let mut earlier = Vec::new();
    for using in outline.usings.iter().filter(|using| using.is_directive) {
        let scope = nearest_namespace(outline, using.scope);
        let context = Context { locals: &earlier, ..resolver.context_in(file, scope, Bindings::NONE) };
        if let Found::Namespace(nominated) = resolver.path(&using.path, Want::Scope, &context) {
            directives.push(Directive { site: namespaces.path(scope), nominated });
            earlier.push(LocalName { name: Name::default(), meaning: LocalMeaning::Directive(nominated) });
        }
    }
    directives
}
