//! The keys by which a file's declarations are found, and the doubts that follow from their syntax alone.

use devirt_cpp_syntax::ast::{self, BodyOwner, Layer, Outline, Qualifier, Type, TypeBase};
use devirt_model::{Cause, Db, Doubt, Effects, Key, KeyKind, Name, Reading, Word};
use rustc_hash::FxHashSet;

use super::plugins;
use super::symbols::{Container, Namespaces, each_symbol, inherits_constructors, lexical_scopes, nearest_namespace};
use super::units::has_source_extension;
use super::written::{Named, first_name, held_name, last_name, walk_path, walk_type, with_qualifiers};
use crate::item::{SAYS_VIRTUAL, is_destructor, is_operator, parameters_of};

/// The file opens this namespace.
pub fn namespace(parent: &str, name: &str) -> Key {
    Key::scoped(KeyKind::Declares, parent, name)
}

/// The file defines `qualifier::name` out of line.
pub fn out_of_line(qualifier: &str, name: &str) -> Key {
    Key::scoped(KeyKind::Defines, qualifier, name)
}

/// The file declares a template of this name in a class.
pub fn member_template(name: &str) -> Key {
    Key::scoped(KeyKind::Declares, "template", name)
}

/// A header with `using namespace` or an inline namespace.
pub fn directive() -> Key {
    Key::new(KeyKind::Aliases, "using namespace")
}

/// The file has a base or an alias that [`is_computed`].
pub fn computed_type() -> Key {
    Key::new(KeyKind::Extends, "decltype")
}

/// The file has a class whose base may be a template's parameter.
pub fn parameter_base() -> Key {
    Key::new(KeyKind::Extends, "typename")
}

/// Whether some method of this name says that it is virtual.
pub fn is_virtual_name(db: &dyn Db, name: Name) -> bool {
    !db.lookup(Key::new(KeyKind::Virtual, &name)).is_empty()
}

/// The file declares a virtual operator, which any expression may call.
pub fn virtual_operator() -> Key {
    Key::new(KeyKind::Virtual, "operator")
}

/// The same for a class in `std`.
pub fn standard_virtual_operator() -> Key {
    Key::new(KeyKind::Virtual, "std::operator")
}

/// The file has a function that can take a temporary of this class by reference.
pub fn takes_temporary(class: &str) -> Key {
    Key::scoped(KeyKind::Instantiates, "const&", class)
}

/// The name of the class whose temporaries a parameter can bind.
pub fn temporary_name(parameter: &ast::Parameter) -> Option<Name> {
    let layers = Vec::from_iter(parameter.declared.layers.iter());
    last_name(&parameter.declared)
        .filter(|_| matches!(*layers, [Layer::Const, Layer::Reference] | [Layer::RvalueReference]))
}

/// Adds to what the parser has read of a file.
pub fn complete(path: &str, text: &str, reading: &mut Reading) {
    let data = reading.outline.clone();
    let Some(outline) = data.get::<Outline>() else { return };
    let namespaces = Namespaces::new(outline);
    add_declaration_keys(path, outline, &namespaces, &mut reading.keys);
    add_hierarchy_keys(outline, &namespaces, &mut reading.keys);
    if !path.starts_with('<') {
        add_doubts(outline, &mut reading.doubts);
        plugins::complete(text, outline, reading);
    }
    for (owner, layout) in outline.bodies.iter().zip(&mut reading.bodies) {
        if let BodyOwner::Variable(variable) = *owner {
            let stored = Word::new(&outline.variables[variable as usize].path.name);
            layout.words = layout.words.iter().chain([stored]).collect();
        }
    }
}

fn add_declaration_keys(path: &str, outline: &Outline, namespaces: &Namespaces, keys: &mut Vec<Key>) {
    keys.extend(outline.namespaces.iter().map(|each| namespace(&namespaces.path(each.scope), &each.name)));
    each_symbol(outline, namespaces, |symbol| match symbol.container {
        Container::Namespaces => keys.push(Key::new(KeyKind::Declares, &symbol.name)),
        Container::Qualifier(qualifier) => {
            keys.extend([out_of_line(&qualifier, &symbol.name), Key::new(KeyKind::Defines, &symbol.name)]);
        }
        Container::Class(_) | Container::Body(_) => {}
    });
    let classes = outline.classes.iter().map(|each| (each.path.name, &each.template, each.scope));
    let functions = outline.functions.iter().map(|each| (each.path.name, &each.template, each.scope));
    let aliases = outline.aliases.iter().map(|each| (each.name, &each.template, each.scope));
    let forward = outline.forward_classes.iter().map(|each| (each.name, &each.template, each.scope));
    let variables = outline.variables.iter().map(|each| (each.path.name, &each.template, each.scope));
    let all = classes.chain(functions).chain(aliases).chain(forward).chain(variables);
    let members = all.filter(|(_, template, scope)| template.is_some() && matches!(scope, ast::Scope::Class(_)));
    keys.extend(members.map(|(name, ..)| member_template(&name)));
    let has_directive =
        outline.usings.iter().any(|using| using.is_directive) || outline.namespaces.iter().any(|each| each.is_inline);
    keys.extend((has_directive && !has_source_extension(path)).then(directive));
    let parameters = outline.functions.iter().flat_map(|function| &function.parameters);
    keys.extend(parameters.filter_map(temporary_name).map(|class| takes_temporary(&class)));
}

fn add_hierarchy_keys(outline: &Outline, namespaces: &Namespaces, keys: &mut Vec<Key>) {
    for function in outline.functions.iter().filter(|function| function.flags.intersects(SAYS_VIRTUAL)) {
        let name = function.path.name;
        keys.push(Key::new(KeyKind::Virtual, if is_destructor(name) { "delete" } else { &name }));
        if is_operator(name) {
            let is_standard = namespaces.path(nearest_namespace(outline, function.scope)).starts_with("std::");
            keys.push(if is_standard { standard_virtual_operator() } else { virtual_operator() });
        }
    }
    for base in outline.classes.iter().flat_map(|class| &class.bases) {
        keys.extend(possible_classes(&base.class).iter().map(|name| Key::new(KeyKind::Extends, name)));
        keys.extend(is_computed(&base.class).then(computed_type));
    }
    let may_be_mixin = |class: &ast::Class| {
        let is_parameter = |name| parameters_of(&class.template).iter().any(|parameter| parameter.name == name);
        let is_local = matches!(class.scope, ast::Scope::Body(_));
        class
            .bases
            .iter()
            .flat_map(|base| possible_classes(&base.class).into_iter().chain(first_name(&base.class)))
            .any(|name| is_local || is_parameter(name))
    };
    keys.extend(outline.classes.iter().any(may_be_mixin).then(parameter_base));
    for (_, argument) in default_arguments(outline) {
        keys.push(Key::new(KeyKind::Instantiates, &argument));
    }
    for alias in &outline.aliases {
        keys.extend(is_computed_alias(outline, alias).then(computed_type));
        let classes = lexical_scopes(outline, alias.scope).filter_map(|scope| match scope {
            ast::Scope::Class(index) => Some(&outline.classes[index as usize].template),
            _ => None,
        });
        let parameters = Vec::from_iter(classes.chain([&alias.template]).flat_map(parameters_of).map(|each| each.name));
        let targets = possible_classes(&alias.target).into_iter().filter(|name| !parameters.contains(name));
        keys.extend(targets.map(|name| Key::new(KeyKind::Aliases, &name)));
    }
}

/// Each template with each class that it is given by default.
pub fn default_arguments(outline: &Outline) -> impl Iterator<Item = (Name, Name)> {
    let classes = outline.classes.iter().map(|each| (each.path.name, &each.template));
    let forward = outline.forward_classes.iter().map(|each| (each.name, &each.template));
    let functions = outline.functions.iter().map(|each| (each.path.name, &each.template));
    let aliases = outline.aliases.iter().map(|each| (each.name, &each.template));
    classes.chain(forward).chain(functions).chain(aliases).flat_map(|(name, template)| {
        let parameters = parameters_of(template);
        let defaults =
            parameters.iter().filter(|each| !each.is_value).filter_map(|each| held_name(each.default.as_ref()?));
        defaults
            .filter(|&default| parameters.iter().all(|each| each.name != default))
            .map(move |default| (name, default))
    })
}

/// Whether a type may be a class whose name it does not hold, though no alias has that for its target:
/// `decltype(make())`, `Pointer::element_type`, `remove_pointer_t<Handle>`.
pub fn is_computed(written: &Type) -> bool {
    let TypeBase::Named(path) = &written.base else { return true };
    let is_trait = path.arguments().is_some() && path.name.ends_with("_t");
    let is_member_type = match path.qualifier() {
        Qualifier::Path(outer) => outer.arguments().is_some() || path.name.ends_with("type"),
        _ => false,
    };
    is_trait || is_member_type || has_decltype(written)
}

/// What an alias in a template comes to depends on its arguments.
pub fn is_computed_alias(outline: &Outline, alias: &ast::Alias) -> bool {
    let is_template =
        |scope| matches!(scope, ast::Scope::Class(index) if outline.classes[index as usize].template.is_some());
    matches!(alias.target.base, TypeBase::Named(_) | TypeBase::Decltype(_))
        && alias.template.is_none()
        && is_computed(&alias.target)
        && !lexical_scopes(outline, alias.scope).any(is_template)
}

pub fn has_decltype(written: &Type) -> bool {
    let TypeBase::Named(path) = &written.base else { return matches!(written.base, TypeBase::Decltype(_)) };
    let holds_one = |path: &ast::Path| {
        matches!(path.qualifier(), Qualifier::Decltype(_)) || path.arguments().into_iter().flatten().any(has_decltype)
    };
    with_qualifiers(path).any(holds_one)
}

/// The names of the classes that a type may turn out to be: `conditional_t<c, A, B>` is `A` or `B`.
pub fn possible_classes(written: &Type) -> Vec<Name> {
    let mut names = Vec::from_iter(held_name(written));
    if !names.is_empty() {
        walk_type(written, &mut |named| {
            if let Named::Argument(argument) = named {
                names.extend(last_name(argument));
            }
        });
    }
    names
}

/// Code can construct a class without naming it wherever a declaration holds one by value.
fn add_doubts(outline: &Outline, doubts: &mut Vec<Doubt>) {
    let mut held = FxHashSet::default();
    let mut used = FxHashSet::default();
    let mut note = |named: Named| match named {
        Named::Argument(argument) => held.extend(last_name(argument)),
        Named::InExpression(name) => _ = used.insert(name),
        Named::Instance(_) => {}
    };
    each_written_type(outline, |_, written, usage| {
        walk_type(written, &mut note);
        if usage == Usage::Object && held_name(written).is_some() {
            note(Named::Argument(written));
        }
    });
    outline.instantiations.iter().for_each(|(_, path)| walk_path(path, &mut note));
    held.extend(outline.usings.iter().filter(|using| inherits_constructors(using)).map(|using| using.path.name));
    for variable in &outline.variables {
        if let TypeBase::Defined(class) = variable.declared.base {
            held.insert(outline.classes[class as usize].path.name);
        }
    }
    doubts.extend(held.into_iter().map(|name| Doubt::new(name, Effects::CONSTRUCT | Effects::CALL, Cause::Escapes)));
    doubts.extend(used.into_iter().map(|name| Doubt::new(name, Effects::USE, Cause::Escapes)));
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    /// There may be an object of this very type.
    Object,
    Base,
}

/// The declaration in which a type is written.
#[derive(Clone, Copy)]
pub enum Writer {
    Class(u32),
    Function(u32),
    Variable(u32),
    Alias(u32),
}

pub fn each_written_type<'a>(outline: &'a Outline, mut visit: impl FnMut(Writer, &'a Type, Usage)) {
    let defaults = |template| parameters_of(template).iter().filter_map(|parameter| parameter.default.as_ref());
    for (index, class) in (0..).zip(&outline.classes) {
        class.bases.iter().for_each(|base| visit(Writer::Class(index), &base.class, Usage::Base));
        defaults(&class.template).for_each(|written| visit(Writer::Class(index), written, Usage::Object));
    }
    for (index, function) in (0..).zip(&outline.functions) {
        let parameters = function.parameters.iter().map(|parameter| &parameter.declared);
        let all = function.result.iter().chain(parameters).chain(defaults(&function.template));
        all.for_each(|written| visit(Writer::Function(index), written, Usage::Object));
    }
    for (index, variable) in (0..).zip(&outline.variables) {
        visit(Writer::Variable(index), &variable.declared, Usage::Object);
    }
    for (index, alias) in (0..).zip(&outline.aliases) {
        let all = std::iter::once(&alias.target).chain(defaults(&alias.template));
        all.for_each(|written| visit(Writer::Alias(index), written, Usage::Object));
    }
}
