//! One file's declarations, by name and scope.

use std::hash::BuildHasher;

use devirt_cpp_syntax::ast::{self, Flags, Outline, Scope, TypeBase};
use devirt_model::{Db, File, Name};
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::item::{is_qualified, outline, qualifier_name};

#[salsa::tracked]
pub fn symbols(db: &dyn Db, file: File) -> Symbols {
    Symbols::new(outline(db, file))
}

#[derive(Debug, PartialEq, Eq)]
pub struct Symbols {
    pub namespaces: Namespaces,
    sorted: Box<[Symbol]>,
    /// The [`digest`] of each, apart, so that a search touches little memory.
    digests: Box<[u32]>,
    /// The indexes of each class's member functions, in order.
    methods: Box<[Vec<u32>]>,
    fields: Box<[Vec<u32>]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub name: Name,
    pub container: Container,
    /// The qualified name of the nearest namespace around it.
    pub namespace: Name,
    pub entity: Entity,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    /// Directly in some namespace.
    Namespaces,
    Class(u32),
    Body(u32),
    /// A function that is defined out of line, by the last name of its qualifier.
    Qualifier(Name),
}

/// Each holds an index into a list of the outline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entity {
    Class(u32),
    Forward,
    Enum(u32),
    Alias(u32),
    Using(u32),
    /// By its enum.
    Enumerator(u32),
    Function(u32),
    Variable(u32),
    Specialization(u32),
    /// `class Db::Impl {}`
    OutOfLineClass(u32),
}

impl Symbols {
    fn new(outline: &Outline) -> Self {
        let namespaces = Namespaces::new(outline);
        let mut sorted = Vec::new();
        each_symbol(outline, &namespaces, |symbol| sorted.push(symbol));
        sorted.sort_by_cached_key(|symbol| (digest(symbol.order()), symbol.order()));
        let digests = sorted.iter().map(|symbol| digest(symbol.order())).collect();
        let by_class = |scopes: &mut dyn Iterator<Item = Option<Scope>>| {
            let mut lists = vec![Vec::new(); outline.classes.len()];
            for (index, scope) in (0..).zip(scopes) {
                if let Some(Scope::Class(class)) = scope {
                    lists[class as usize].push(index);
                }
            }
            lists.into()
        };
        let as_member = |function: &ast::Function| (!function.flags.contains(Flags::FRIEND)).then_some(function.scope);
        let methods = by_class(&mut outline.functions.iter().map(as_member));
        let fields = by_class(&mut outline.variables.iter().map(|variable| Some(variable.scope)));
        Self { namespaces, sorted: sorted.into(), digests, methods, fields }
    }

    /// In the order of their kinds, and then of the source.
    pub fn named(&self, container: Container, name: Name) -> &[Symbol] {
        let (wanted, digest) = (order(name, container), digest(order(name, container)));
        let first = self.digests.partition_point(|&each| each < digest);
        let alike = &self.sorted[first..][..self.digests[first..].iter().take_while(|&&each| each == digest).count()];
        let from = &alike[alike.iter().take_while(|symbol| symbol.order() != wanted).count()..];
        &from[..from.iter().take_while(|symbol| symbol.order() == wanted).count()]
    }

    pub fn functions_named(&self, container: Container, name: Name) -> impl Iterator<Item = u32> {
        self.named(container, name).iter().filter_map(|symbol| match symbol.entity {
            Entity::Function(index) => Some(index),
            _ => None,
        })
    }

    pub fn methods(&self, class: u32) -> &[u32] {
        self.methods.get(class as usize).map_or(&[], Vec::as_slice)
    }

    /// The static ones too.
    pub fn fields(&self, class: u32) -> &[u32] {
        self.fields.get(class as usize).map_or(&[], Vec::as_slice)
    }
}

impl Symbol {
    fn order(&self) -> (usize, usize) {
        order(self.name, self.container)
    }
}

fn digest(order: (usize, usize)) -> u32 {
    FxBuildHasher.hash_one(order) as u32
}

/// Names go by their addresses, which is quick. No answer depends on the order of different names.
fn order(name: Name, container: Container) -> (usize, usize) {
    let container = match container {
        Container::Namespaces => 0,
        Container::Class(index) => (index as usize) << 2 | 1,
        Container::Body(index) => (index as usize) << 2 | 2,
        Container::Qualifier(qualifier) => qualifier.as_ptr().addr() << 2 | 3,
    };
    (name.as_ptr().addr(), container)
}

/// The qualified name of each namespace of an outline. An anonymous one has that of its parent.
#[derive(Debug, PartialEq, Eq)]
pub struct Namespaces(Box<[(Name, Linkage)]>);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Linkage {
    #[default]
    External,
    Internal,
}

impl Namespaces {
    pub fn new(outline: &Outline) -> Self {
        let mut paths: Vec<(Name, Linkage)> = Vec::with_capacity(outline.namespaces.len());
        for namespace in &outline.namespaces {
            let (parent, linkage) = Self::find(&paths, namespace.scope);
            let is_anonymous = namespace.name.is_empty();
            paths.push(if is_anonymous {
                (parent, Linkage::Internal)
            } else {
                (joined(&parent, namespace.name), linkage)
            });
        }
        Self(paths.into())
    }

    /// Empty for any scope that is no namespace.
    pub fn path(&self, scope: Scope) -> Name {
        Self::find(&self.0, scope).0
    }

    pub fn linkage(&self, scope: Scope) -> Linkage {
        Self::find(&self.0, scope).1
    }

    fn find(paths: &[(Name, Linkage)], scope: Scope) -> (Name, Linkage) {
        let Scope::Namespace(index) = scope else { return Default::default() };
        paths.get(index as usize).copied().unwrap_or_default()
    }
}

pub fn joined(parent: &str, name: Name) -> Name {
    if parent.is_empty() { name } else { Name::new(&[parent, "::", &name].concat()) }
}

/// `scope` and the scopes that it is written in, from the inside out.
pub fn lexical_scopes(outline: &Outline, scope: Scope) -> impl Iterator<Item = Scope> {
    const MAX_SCOPES: usize = 4096;
    let parent = |&scope: &Scope| match scope {
        Scope::Global => None,
        Scope::Namespace(index) => Some(outline.namespaces.get(index as usize)?.scope),
        Scope::Class(index) => Some(outline.classes.get(index as usize)?.scope),
        Scope::Body(index) => match *outline.bodies.get(index as usize)? {
            ast::BodyOwner::Function(function) => Some(outline.functions.get(function as usize)?.scope),
            ast::BodyOwner::Variable(variable) => Some(outline.variables.get(variable as usize)?.scope),
            ast::BodyOwner::Other(scope) => Some(scope),
        },
    };
    std::iter::successors(Some(scope), parent).take(MAX_SCOPES)
}

pub fn nearest_namespace(outline: &Outline, scope: Scope) -> Scope {
    lexical_scopes(outline, scope).find(|scope| matches!(scope, Scope::Namespace(_))).unwrap_or_default()
}

pub fn each_symbol(outline: &Outline, namespaces: &Namespaces, mut visit: impl FnMut(Symbol)) {
    let transparent = anonymous_classes(outline);
    let mut add = |name: Name, scope: Scope, qualifier: Option<Name>, entity: Entity| {
        let is_transparent = |scope: &Scope| matches!(scope, Scope::Class(class) if transparent.contains(class));
        let scope = lexical_scopes(outline, scope).find(|scope| !is_transparent(scope)).unwrap_or_default();
        let container = match (qualifier, scope) {
            (Some(qualifier), _) => Container::Qualifier(qualifier),
            (_, Scope::Global | Scope::Namespace(_)) => Container::Namespaces,
            (_, Scope::Class(class)) => Container::Class(class),
            (_, Scope::Body(body)) => Container::Body(body),
        };
        if !name.is_empty() {
            visit(Symbol { name, container, namespace: namespaces.path(scope), entity });
        }
    };
    for (index, class) in (0..).zip(&outline.classes) {
        let entity = match (class.path.arguments(), is_qualified(&class.path)) {
            (Some(_), _) => Entity::Specialization(index),
            (None, true) => Entity::OutOfLineClass(index),
            (None, false) => Entity::Class(index),
        };
        add(class.path.name, class.scope, None, entity);
    }
    for class in &outline.forward_classes {
        add(class.name, class.scope, None, Entity::Forward);
    }
    for (index, each) in (0..).zip(&outline.enums) {
        add(each.name, each.scope, None, Entity::Enum(index));
        for &enumerator in each.enumerators.iter().filter(|_| !each.flags.contains(Flags::SCOPED)) {
            add(enumerator, each.scope, None, Entity::Enumerator(index));
        }
    }
    for (index, alias) in (0..).zip(&outline.aliases) {
        // `typedef struct Node Node;`
        if !matches!(&alias.target.base, TypeBase::Named(path) if path.name == alias.name && path.detail.is_none()) {
            add(alias.name, alias.scope, None, Entity::Alias(index));
        }
    }
    for (index, using) in (0..).zip(&outline.usings) {
        if !using.is_directive && !inherits_constructors(using) {
            add(using.path.name, using.scope, None, Entity::Using(index));
        }
    }
    for (index, function) in (0..).zip(&outline.functions) {
        let (name, qualifier) = (function.path.name, qualifier_name(&function.path));
        if !function.flags.contains(Flags::FRIEND) {
            add(name, function.scope, qualifier, Entity::Function(index));
        } else if !is_qualified(&function.path) {
            add(name, nearest_namespace(outline, function.scope), None, Entity::Function(index));
        }
    }
    for (index, variable) in (0..).zip(&outline.variables) {
        add(variable.path.name, variable.scope, qualifier_name(&variable.path), Entity::Variable(index));
    }
}

/// `using Base::Base;`
pub fn inherits_constructors(using: &ast::Using) -> bool {
    matches!(using.scope, Scope::Class(_)) && qualifier_name(&using.path) == Some(using.path.name)
}

/// Those that give their members to the scope around them: `union { int i; float f; };`.
fn anonymous_classes(outline: &Outline) -> FxHashSet<u32> {
    let unnamed = (0..).zip(&outline.classes).filter(|(_, class)| class.path.name.is_empty());
    let mut anonymous: FxHashSet<u32> =
        unnamed.filter(|(_, class)| !matches!(class.scope, Scope::Body(_))).map(|(index, _)| index).collect();
    if !anonymous.is_empty() {
        let variables = outline.variables.iter().map(|variable| &variable.declared);
        for written in variables.chain(outline.aliases.iter().map(|alias| &alias.target)) {
            if let TypeBase::Defined(class) = written.base {
                anonymous.remove(&class);
            }
        }
    }
    anonymous
}
