//! Which classes a base clause may mean that was not resolved: all that its names can lead to.

use devirt_cpp_syntax::ast::{Alias, Path, Scope, Type, TypeBase};
use devirt_model::{Db, File, Name};
use rustc_hash::FxHashSet;

use crate::index::declarations::{NameKey, declarations};
use crate::index::keys::CppKey;
use crate::index::symbols::{Container, Entity, symbols};
use crate::index::written::{Named, first_name, walk_type, with_qualifiers};
use crate::item::{ClassRef, is_qualified, outline};
use crate::resolve::{Found, Resolver, Want};
use crate::ty::{Base, Ty};

const MAX_NAMES: usize = 256;

/// Their simple names, apart from the arguments of `owner`. `None` where an expression or a limit stands in the way.
pub fn suspects(resolver: &Resolver, owner: ClassRef, clause: &Type, base: Base) -> Option<Vec<Name>> {
    let (db, context) = (resolver.db, resolver.context_of_class(owner.pattern()));
    let is_parameter = |name| {
        let found = resolver.path(&Path::bare(name), Want::Scope, &context);
        matches!(found, Found::Type(Ty { base: Base::Parameter(_), .. }))
    };
    // `typename Traits::Base` is a matter for the instances.
    if first_name(clause).is_some_and(is_parameter) {
        return Some(Vec::new());
    }
    let mut search =
        SuspectSearch { db, file: owner.file, classes: Vec::new(), seen: FxHashSet::default(), is_bounded: true };
    if let Base::Opaque(name, _) | Base::Dependent(name) = base {
        search.classes.push(name);
    }
    search.visit(clause, Role::Base);
    search.classes.retain(|&name| !is_parameter(name));
    search.is_bounded.then_some(search.classes)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    /// It is the base itself, so its arguments are not.
    Base,
    /// A trait is given it, and may take it apart.
    Argument,
    /// The base is its member of this name.
    Scope(Name),
}

struct SuspectSearch<'db> {
    db: &'db dyn Db,
    file: File,
    classes: Vec<Name>,
    seen: FxHashSet<(Name, Role)>,
    is_bounded: bool,
}

impl SuspectSearch<'_> {
    fn visit(&mut self, written: &Type, role: Role) {
        if !self.is_bounded {
            return;
        }
        match &written.base {
            TypeBase::Named(path) => self.visit_path(path, role),
            TypeBase::Function(function) => {
                self.visit(&function.result, Role::Argument);
                function.parameters.iter().for_each(|each| self.visit(each, Role::Argument));
            }
            TypeBase::MemberPointer(parts) => {
                self.visit_path(&parts.0, Role::Argument);
                self.visit(&parts.1, Role::Argument);
            }
            TypeBase::Decltype(_) => self.visit_expression(written),
            // A constant selects among the types, and is none.
            TypeBase::Computed(_) | TypeBase::Literal(_) | TypeBase::Builtin(_) => {}
            TypeBase::Defined(_) | TypeBase::Auto | TypeBase::Unknown => {}
        }
    }

    /// The type of an expression may come from a local or a member, which no index has.
    fn visit_expression(&mut self, written: &Type) {
        self.is_bounded = false;
        walk_type(written, &mut |named| {
            if let Named::InExpression(name) = named {
                self.classes.push(name);
            }
        });
    }

    fn visit_path(&mut self, path: &Path, mut role: Role) {
        for part in with_qualifiers(path) {
            let is_alias = self.visit_name(part.name, role, is_qualified(part));
            if role != Role::Base || is_alias {
                part.arguments().into_iter().flatten().for_each(|each| self.visit(each, Role::Argument));
            }
            self.is_bounded &= !matches!(part.qualifier(), devirt_cpp_syntax::ast::Qualifier::Decltype(_));
            role = Role::Scope(part.name);
        }
    }

    /// Gives whether the name is an alias's.
    fn visit_name(&mut self, name: Name, role: Role, is_qualified: bool) -> bool {
        let db = self.db;
        let files = db.lookup(CppKey::Alias(&name));
        if !self.is_bounded || !self.seen.insert((name, role)) {
            return !files.is_empty();
        }
        if self.seen.len() > MAX_NAMES {
            self.is_bounded = false;
            return false;
        }
        match role {
            Role::Scope(member) => self.visit_members(name, member),
            Role::Base | Role::Argument => self.classes.push(name),
        }
        // A member of another file's class is reached through the name of that class.
        if !is_qualified && files.contains(&self.file) {
            let near = outline(db, self.file).aliases.iter().filter(|each| each.name == name && !is_in_namespace(each));
            near.for_each(|alias| self.visit(&alias.target, role));
        }
        for &(file, index) in aliases_in_namespaces(db, NameKey::new(db, name)) {
            self.visit(&outline(db, file).aliases[index].target, role);
        }
        !files.is_empty()
    }

    fn visit_members(&mut self, class: Name, member: Name) {
        let (db, all) = (self.db, declarations(self.db, class));
        let declared = all.shared.iter().chain(&all.private).chain(&all.specializations);
        let elsewhere = declared.filter_map(|each| match each.entity {
            Entity::Class(index) | Entity::OutOfLineClass(index) | Entity::Specialization(index) => {
                Some((each.file, index))
            }
            _ => None,
        });
        let file = self.file;
        let nested = (0..).zip(&outline(db, file).classes).filter(|(_, each)| each.path.name == class);
        for (file, index) in elsewhere.chain(nested.map(|(index, _)| (file, index))) {
            if !self.is_bounded {
                return;
            }
            let outline = outline(db, file);
            for symbol in symbols(db, file).named(Container::Class(index), member) {
                if let Entity::Alias(alias) = symbol.entity {
                    self.visit(&outline.aliases[alias as usize].target, Role::Argument);
                }
            }
            for base in &outline.classes[index as usize].bases {
                self.visit(&base.class, Role::Scope(member));
            }
        }
    }
}

/// Each by its file and its index there. A name such as `type` is a member in thousands of files.
#[salsa::tracked(returns(deref))]
fn aliases_in_namespaces(db: &dyn Db, key: NameKey) -> Vec<(File, usize)> {
    let name = key.name(db);
    let in_file = |&file: &File| {
        let all = outline(db, file).aliases.iter().enumerate();
        all.filter(move |(_, each)| each.name == name && is_in_namespace(each)).map(move |(index, _)| (file, index))
    };
    db.lookup(CppKey::Alias(&name)).iter().flat_map(in_file).collect()
}

fn is_in_namespace(alias: &Alias) -> bool {
    matches!(alias.scope, Scope::Global | Scope::Namespace(_))
}
