//! Classes by their qualified names, in the project's sources first and then on the class path.

use std::sync::{Arc, PoisonError, RwLock};

use devirt_model::{ClassId, Db, File, Language, Name, Origin, Tag};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::stubs::is_stub;
use crate::keys::JavaKey;
use crate::outline::{ClassLink, Nesting, class_outline, outline};
use crate::types::{Primitive, Type};

/// How many classes around a class are followed. Damaged class files can enclose each other.
pub const MAX_NESTING: usize = 256;

/// A name as the key of a query.
#[salsa::interned(unsafe(no_lifetime), revisions = usize::MAX, debug)]
pub struct NameKey {
    #[returns(copy)]
    pub name: Name,
}

pub struct Package {
    pub name: Name,
    /// A name has several classes where several source roots declare it.
    sources: FxHashMap<Name, SmallVec<[ClassId; 1]>>,
    is_in_library: bool,
    /// The class path never changes, so salsa need not know of this.
    library: RwLock<FxHashMap<Name, Option<ClassId>>>,
}

impl PartialEq for Package {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.sources == other.sources
    }
}

impl Eq for Package {}

pub fn package(db: &dyn Db, name: Name) -> &Arc<Package> {
    package_named(db, NameKey::new(db, name))
}

#[salsa::tracked]
fn package_named(db: &dyn Db, key: NameKey) -> Arc<Package> {
    let name = key.name(db);
    let mut sources = FxHashMap::<Name, SmallVec<[ClassId; 1]>>::default();
    for &file in db.lookup(JavaKey::Package(&name)).iter().filter(|&&file| outline(db, file).package == name) {
        if is_stub(db, file) {
            continue;
        }
        for (index, class) in (0..).zip(&outline(db, file).classes) {
            if class.nesting == Nesting::TopLevel {
                sources.entry(class.name).or_default().push(source_class(db, file, index));
            }
        }
    }
    for classes in sources.values_mut().filter(|classes| classes.len() > 1) {
        let is_built_in = |class: &ClassId| class.file(db).is_some_and(|file| file.origin(db) == Origin::Library);
        if !classes.iter().all(is_built_in) {
            classes.retain(|class| !is_built_in(class));
        }
    }
    let is_in_library = db.config().class_path.as_ref().is_some_and(|path| path.has_package(&name.replace('.', "/")));
    Arc::new(Package { name, sources, is_in_library, library: RwLock::default() })
}

impl Package {
    pub fn exists(&self) -> bool {
        self.is_in_library || self.has_sources()
    }

    pub fn has_sources(&self) -> bool {
        !self.sources.is_empty()
    }

    pub fn namesakes(&self, name: Name) -> &[ClassId] {
        self.sources.get(&name).map_or(&[], |classes| classes)
    }

    /// The top-level class as `from` sees it: raw, or missing where several are equally near.
    pub fn class(&self, db: &dyn Db, name: Name, from: Option<File>) -> Option<Type> {
        match self.namesakes(name) {
            [] => self.library_class(db, name).map(Type::raw),
            [only] => Some(Type::raw(*only)),
            several => {
                Some(nearest(db, several, from).map_or_else(|| Type::Missing(qualified(&self.name, &name)), Type::raw))
            }
        }
    }

    fn library_class(&self, db: &dyn Db, name: Name) -> Option<ClassId> {
        let class_path = db.config().class_path.as_ref().filter(|_| self.is_in_library)?;
        if let Some(&known) = self.library.read().unwrap_or_else(PoisonError::into_inner).get(&name) {
            return known;
        }
        let binary_name = qualified(&self.name, &name).replace('.', "/");
        let found = class_path.has_class(&binary_name).then(|| library_class(db, Name::new(&binary_name)));
        self.library.write().unwrap_or_else(PoisonError::into_inner).insert(name, found);
        found
    }
}

/// The one that shares the most leading folders with `from`, if there is only one.
fn nearest(db: &dyn Db, classes: &[ClassId], from: Option<File>) -> Option<ClassId> {
    let Some(from) = from else { return classes.first().copied() };
    let closeness = |class: &ClassId| {
        let path = class.file(db).map_or("", |file| file.path(db));
        path.split('/').zip(from.path(db).split('/')).take_while(|(one, other)| one == other).count()
    };
    let best = classes.iter().map(closeness).max()?;
    let mut nearest = classes.iter().filter(|class| closeness(class) == best);
    nearest.next().copied().filter(|_| nearest.next().is_none())
}

/// Whether `from` was given a class only because it is nearer than others of its name, in another module than its own.
pub fn is_guessed(db: &dyn Db, class: ClassId, from: File) -> bool {
    let Some(file) = class.file(db).filter(|&file| file != from && has_namesakes(db, class)) else { return false };
    module_of(db, file) != module_of(db, from)
}

#[salsa::tracked(returns(copy))]
fn has_namesakes(db: &dyn Db, class: ClassId) -> bool {
    let top = std::iter::successors(Some(class), |&inner| enclosing_class(db, inner)).take(MAX_NESTING).last();
    package(db, package_of(db, class)).namesakes(class_outline(db, top.unwrap_or(class)).name).len() > 1
}

/// The folder that has its `src`, or else its source root.
fn module_of(db: &dyn Db, file: File) -> &str {
    let folders = outline(db, file).package.split('.').filter(|name| !name.is_empty()).count();
    let root = file.path(db).rsplitn(folders + 2, '/').nth(folders + 1).unwrap_or_default();
    let with_src = root
        .match_indices("src")
        .map(|(at, _)| root.split_at(at))
        .filter(|(before, rest)| (before.is_empty() || before.ends_with('/')) && rest.split('/').next() == Some("src"));
    with_src.last().map_or(root, |(before, _)| before)
}

/// The segments before the first that starts with a capital: `java.util` of `java.util.Map.Entry`.
pub fn package_prefix(dotted: &str) -> &str {
    let segments = dotted.split('.').take_while(|segment| !segment.starts_with(char::is_uppercase));
    &dotted[..segments.map(|segment| segment.len() + 1).sum::<usize>().saturating_sub(1)]
}

pub fn qualified(qualifier: &str, name: &str) -> Name {
    if qualifier.is_empty() { Name::new(name) } else { Name::new(&format!("{qualifier}.{name}")) }
}

pub fn source_class(db: &dyn Db, file: File, index: u32) -> ClassId {
    ClassId::new(db, Language::Java, Some(file), index, Tag::None)
}

fn library_class(db: &dyn Db, binary_name: Name) -> ClassId {
    ClassId::new(db, Language::Java, None, 0, Tag::Name(binary_name))
}

/// The class that the outline of `owner` refers to.
pub fn linked_class(db: &dyn Db, owner: ClassId, link: ClassLink) -> ClassId {
    match link {
        ClassLink::InFile(index) => ClassId::new(db, Language::Java, owner.file(db), index, Tag::None),
        ClassLink::Binary(name) => library_class(db, name),
    }
}

pub fn enclosing_class(db: &dyn Db, class: ClassId) -> Option<ClassId> {
    match class_outline(db, class).nesting {
        Nesting::TopLevel => None,
        Nesting::Member(link) => Some(linked_class(db, class, link)),
        Nesting::Local { class: outer, .. } => Some(linked_class(db, class, ClassLink::InFile(outer))),
    }
}

pub fn package_of(db: &dyn Db, class: ClassId) -> Name {
    match (class.file(db), class.tag(db)) {
        (Some(file), _) => outline(db, file).package,
        (None, Tag::Name(name)) => {
            Name::new(&name.rsplit_once('/').map_or("", |(package, _)| package).replace('/', "."))
        }
        _ => Name::default(),
    }
}

/// A class by the name that an import must use, in which each member class follows the class that declares it.
pub fn canonical_class(db: &dyn Db, qualifier: Name, name: Name, from: Option<File>) -> Option<Type> {
    const MAX_SEGMENTS: usize = 100;
    package(db, qualifier).class(db, name, from).or_else(|| {
        let (rest, outer) = qualifier.rsplit_once('.').filter(|_| qualifier.matches('.').count() < MAX_SEGMENTS)?;
        declared_member_class(db, canonical_class(db, Name::new(rest), Name::new(outer), from)?.class()?, name)
            .map(Type::raw)
    })
}

fn declared_member_class(db: &dyn Db, outer: ClassId, name: Name) -> Option<ClassId> {
    class_outline(db, outer).member_classes.get(name).map(|(link, _)| linked_class(db, outer, link))
}

/// The raw type of a name such as `java/util/Map$Entry`.
pub fn binary_class(db: &dyn Db, name: Name) -> Type {
    binary_class_named(db, NameKey::new(db, name))
}

#[salsa::tracked(returns(copy))]
fn binary_class_named(db: &dyn Db, key: NameKey) -> Type {
    let name = key.name(db);
    let (folder, nested) = name.rsplit_once('/').unwrap_or(("", &name));
    let mut names = nested.split('$').map(Name::new);
    let package = package(db, Name::new(&folder.replace('/', ".")));
    let in_source = names.next().and_then(|top| package.namesakes(top).first().copied());
    let in_source = in_source.and_then(|top| names.try_fold(top, |outer, name| declared_member_class(db, outer, name)));
    let found = in_source.or_else(|| package.library_class(db, Name::new(nested)));
    found.map_or_else(|| Type::Missing(Name::new(&name.replace(['/', '$'], "."))), Type::raw)
}

/// The types that the language itself refers to, raw.
#[derive(Clone, PartialEq, Eq)]
pub struct CoreTypes {
    pub object: Type,
    pub string: Type,
    pub class: Type,
    pub iterable: Type,
    pub cloneable: Type,
    pub serializable: Type,
    /// In the order of [`crate::types::Primitive::ALL`].
    pub boxes: [Type; 8],
    pub void: Type,
}

#[salsa::tracked]
pub fn core_types(db: &dyn Db) -> CoreTypes {
    let of = |name: &str| binary_class(db, Name::new(&format!("java/{name}")));
    CoreTypes {
        object: of("lang/Object"),
        string: of("lang/String"),
        class: of("lang/Class"),
        iterable: of("lang/Iterable"),
        cloneable: of("lang/Cloneable"),
        serializable: of("io/Serializable"),
        boxes: Primitive::ALL.map(|(.., name)| of(&format!("lang/{name}"))),
        void: of("lang/Void"),
    }
}
