//! Fields and globals, and whether all the stores in them can be found.

use devirt_cpp_syntax::ast::{Flags, Layer, Scope};
use devirt_cpp_syntax::{SyntaxKey, sees};
use devirt_model::{Access, Db, File, Variable, VariableId, Visibility};

use super::identity::{pattern_id, polymorphic_id};
use super::visibility;
use crate::index::declarations::declarations;
use crate::index::symbols::{Container, Linkage, symbols};
use crate::item::{ClassRef, SAYS_VIRTUAL, VariableRef, is_constructor, is_qualified, outline};
use crate::library;
use crate::library::containers::Layout;
use crate::resolve::Resolver;
use crate::ty::Bindings;

pub fn id(variable: VariableRef) -> VariableId {
    VariableId { file: variable.file, index: variable.index }
}

pub fn is_traced(db: &dyn Db, variable: VariableRef) -> bool {
    self::variable(db, id(variable)).is_traced
}

pub fn variable(db: &dyn Db, id: VariableId) -> &Variable {
    describe(db, VariableKey::new(db, id.file, id.index))
}

#[salsa::interned(unsafe(no_lifetime), revisions = usize::MAX, debug)]
struct VariableKey {
    #[returns(copy)]
    file: File,
    #[returns(copy)]
    index: u32,
}

#[salsa::tracked]
fn describe(db: &dyn Db, key: VariableKey) -> Variable {
    let (resolver, variable) = (Resolver::new(db), VariableRef::new(key.file(db), key.index(db), Bindings::NONE));
    let syntax = variable.syntax(db);
    let ty = resolver.variable_type(variable);
    let pointee = ty.pointee().or_else(|| library::smart_pointee(&resolver, ty)).filter(|_| !ty.is(Layer::Array));
    // A reference to a pointer changes with that pointer.
    let referent = if ty.is_reference() { Some(ty).filter(|_| pointee.is_none()) } else { pointee };
    let declared = referent.and_then(|referent| polymorphic_id(&resolver, referent.class()?));
    let owner = match syntax.scope {
        Scope::Class(index) => Some(ClassRef::new(variable.file, index, Bindings::NONE)),
        _ => None,
    };
    let is_fixed = ty.is_reference() || ty.is_const();
    let is_internal = match owner {
        Some(_) => syntax.access == Access::Private || is_fixed,
        None => {
            syntax.flags.contains(Flags::STATIC)
                || visibility::linkage(db, variable.file, syntax.scope) == Linkage::Internal
        }
    };
    let visible = owner
        .map_or_else(|| visibility::of_scope(db, variable.file, syntax.scope), |class| visibility::of_class(db, class));
    // Another file can declare a global anew, and its templates can be given an object of this file's own class.
    let visible = if owner.is_some() || !is_internal { visible.max(Visibility::Project) } else { visible };
    let writers = if is_internal { visible.min(Visibility::Project) } else { visible };
    let is_container = !ty.is_reference() && Layout::of(&resolver, ty).is_some_and(|layout| layout.is_owner());
    Variable {
        name: syntax.path.name,
        owner: owner.map(|class| pattern_id(db, class)),
        access: syntax.access,
        declared,
        writers,
        readers: is_container.then_some(writers),
        is_traced: (declared.is_some() || is_container)
            && has_one_declaration(db, variable, is_internal)
            && owner.is_none_or(|class| {
                !resolver.is_specialized(class) && (fills_by_name(db, class) || syntax.flags.contains(Flags::STATIC))
            }),
    }
}

fn has_one_declaration(db: &dyn Db, variable: VariableRef, is_internal: bool) -> bool {
    let syntax = variable.syntax(db);
    let container = match syntax.scope {
        Scope::Class(class) => Container::Class(class),
        _ => Container::Namespaces,
    };
    let all = || declarations(db, syntax.path.name);
    let is_alone = || all().shared.len() + all().private.len() == 1 && !syntax.flags.contains(Flags::EXTERN);
    !is_qualified(&syntax.path)
        && !syntax.flags.contains(Flags::AMBIGUOUS)
        && symbols(db, variable.file).named(container, syntax.path.name).len() == 1
        && (container != Container::Namespaces || is_internal || is_alone())
}

/// Braces fill the fields of an aggregate without naming them, a structured binding reaches public ones so too, and
/// those of a union share their storage.
fn fills_by_name(db: &dyn Db, class: ClassRef) -> bool {
    let (outline, table) = (outline(db, class.file), symbols(db, class.file));
    let mut methods = table.methods(class.index).iter().map(|&index| &outline.functions[index as usize]);
    let fields = table.fields(class.index).iter().map(|&index| &outline.variables[index as usize]);
    let fields = Vec::from_iter(fields.filter(|each| !each.flags.contains(Flags::STATIC)));
    let is_user_provided = |flags: Flags| !flags.intersects(Flags::DEFAULTED | Flags::DELETED);
    let is_no_aggregate =
        methods.any(|each| each.flags.intersects(SAYS_VIRTUAL) || is_constructor(each) && is_user_provided(each.flags));
    !class.syntax(db).flags.intersects(Flags::UNION | Flags::INCOMPLETE)
        && (fields.iter().any(|each| each.access != Access::Public)
            || is_no_aggregate
                && !db.lookup(SyntaxKey::Binding(fields.len())).iter().any(|&file| sees(db, file, class.file)))
}
