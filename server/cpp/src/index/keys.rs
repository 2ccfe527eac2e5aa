//! The keys by which a file's declarations are found, and the doubts that follow from their syntax alone.

use devirt_cpp_syntax::ast::{self, BodyOwner, Layer, Outline, Type, TypeBase};
use devirt_model::{Cause, Db, Doubt, Effects, Key, KeyKind, Name, PrivateKey, Publisher, Reading, Word};
use rustc_hash::FxHashSet;

use super::symbols::{Container, Namespaces, each_symbol, inherits_constructors, lexical_scopes, nearest_namespace};
use super::units::has_source_extension;
use super::written::{Named, any_name, held_name, last_name, walk_path, walk_type};
use crate::item::{SAYS_VIRTUAL, is_destructor, is_operator, is_qualified, parameters_of};

#[derive(Hash)]
pub enum CppKey<'a> {
    /// The file opens this namespace.
    Namespace(&'a str, &'a str),
    /// The file has a namespace, a class or a template's parameter of this name, at any depth.
    Scope(&'a str),
    /// The file defines `qualifier::name` out of line.
    OutOfLine(&'a str, &'a str),
    /// The file declares a template of this name in a class.
    MemberTemplate(&'a str),
    /// A header with `using namespace` or an inline namespace.
    Directive,
    /// The file declares an alias of this name, in any scope.
    Alias(&'a str),
    /// The file has a class with a base.
    HasBases,
    /// The file has a class that [`may_have_dependent_base`].
    HasDependentBases,
    /// The same, of this name.
    DependentBase(&'a str),
    /// The file has a class with a base and with a method of this name, which may override one that is not seen.
    MethodBelowBase(&'a str),
    /// The file has a class of this name with a virtual method or a base.
    PolymorphicClass(&'a str),
    /// The same, or it has an alias of this name for a type that names another, or a pointer to function of this name.
    LeadsToObject(Word),
    /// The file has an alias of this name for a function or a pointer to one.
    FunctionAlias(&'a str),
    /// The same for a class in `std`.
    StandardVirtualOperator,
    /// The file has a function that can take a temporary of this class by reference.
    TakesTemporary(&'a str),
    /// The file has a class with a base of this name.
    Extends(&'a str),
}

impl PrivateKey for CppKey<'_> {
    const PUBLISHER: Publisher = Publisher::Cpp;
}

/// The file defines a function of this name out of line.
pub fn defines(function: &str) -> Key {
    Key::new(KeyKind::Defines, function)
}

/// Whether some method of this name says that it is virtual.
pub fn is_virtual_name(db: &dyn Db, name: Name) -> bool {
    !db.lookup(Key::new(KeyKind::Virtual, &name)).is_empty()
}

/// The file declares a virtual operator, which any expression may call.
pub fn virtual_operator() -> Key {
    Key::new(KeyKind::Virtual, "operator")
}

/// The name of the class whose temporaries a parameter can bind.
pub fn temporary_name(parameter: &ast::Parameter) -> Option<Name> {
    let layers = || parameter.declared.layers.iter();
    last_name(&parameter.declared)
        .filter(|_| layers().eq([Layer::Const, Layer::Reference]) || layers().eq([Layer::RvalueReference]))
}

/// Adds to what the parser has read of a file.
pub fn complete(path: &str, reading: &mut Reading) {
    let data = reading.outline.clone();
    let Some(outline) = data.get::<Outline>() else { return };
    let namespaces = Namespaces::new(outline);
    add_declaration_keys(path, outline, &namespaces, &mut reading.keys);
    add_hierarchy_keys(outline, &namespaces, &mut reading.keys);
    if !path.starts_with('<') {
        add_doubts(outline, &mut reading.doubts);
        add_crossing_keys(path, outline, &mut reading.keys);
    }
    for (owner, layout) in outline.bodies.iter().zip(&mut reading.bodies) {
        if let BodyOwner::Variable(variable) = *owner {
            let stored = Word::new(&outline.variables[variable as usize].path.name);
            layout.words = layout.words.iter().chain([stored]).collect();
        }
    }
}

fn add_declaration_keys(path: &str, outline: &Outline, namespaces: &Namespaces, keys: &mut Vec<Key>) {
    keys.extend(
        outline.namespaces.iter().map(|each| Key::from(CppKey::Namespace(&namespaces.path(each.scope), &each.name))),
    );
    let scopes = outline.namespaces.iter().map(|each| each.name);
    let scopes = scopes.chain(outline.classes.iter().map(|each| each.path.name));
    keys.extend(
        scopes
            .chain(each_template_parameter(outline).map(|each| each.name))
            .map(|name| Key::from(CppKey::Scope(&name))),
    );
    each_symbol(outline, namespaces, |symbol| match symbol.container {
        Container::Namespaces => keys.push(Key::new(KeyKind::Declares, &symbol.name)),
        Container::Qualifier(qualifier) => {
            keys.extend([Key::from(CppKey::OutOfLine(&qualifier, &symbol.name)), defines(&symbol.name)]);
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
    keys.extend(members.map(|(name, ..)| Key::from(CppKey::MemberTemplate(&name))));
    let has_directive =
        outline.usings.iter().any(|using| using.is_directive) || outline.namespaces.iter().any(|each| each.is_inline);
    keys.extend((has_directive && !has_source_extension(path)).then(|| Key::from(CppKey::Directive)));
    let parameters = outline.functions.iter().flat_map(|function| &function.parameters);
    keys.extend(parameters.filter_map(temporary_name).map(|class| Key::from(CppKey::TakesTemporary(&class))));
}

fn add_hierarchy_keys(outline: &Outline, namespaces: &Namespaces, keys: &mut Vec<Key>) {
    for function in outline.functions.iter().filter(|function| function.flags.intersects(SAYS_VIRTUAL)) {
        let name = function.path.name;
        if matches!(function.scope, ast::Scope::Class(class) if !outline.classes[class as usize].bases.is_empty()) {
            keys.push(Key::from(CppKey::MethodBelowBase(&name)));
        }
        keys.push(Key::new(KeyKind::Virtual, if is_destructor(name) { "delete" } else { &name }));
        if is_operator(name) {
            let is_standard = namespaces.path(nearest_namespace(outline, function.scope)).starts_with("std::");
            keys.push(if is_standard { Key::from(CppKey::StandardVirtualOperator) } else { virtual_operator() });
        }
    }
    for (index, class) in (0..).zip(&outline.classes).filter(|(_, class)| !class.bases.is_empty()) {
        keys.push(Key::from(CppKey::HasBases));
        let names = class.bases.iter().filter_map(|base| last_name(&base.class));
        keys.extend(names.map(|name| Key::from(CppKey::Extends(&name))));
        if may_have_dependent_base(outline, index) {
            keys.extend([Key::from(CppKey::HasDependentBases), Key::from(CppKey::DependentBase(&class.path.name))]);
        }
    }
    for each in &outline.aliases {
        keys.push(Key::from(CppKey::Alias(&each.name)));
        let classes = lexical_scopes(outline, each.scope).filter_map(|scope| match scope {
            ast::Scope::Class(index) => Some(&outline.classes[index as usize].template),
            _ => None,
        });
        let parameters = Vec::from_iter(classes.chain([&each.template]).flat_map(parameters_of).map(|each| each.name));
        let targets = possible_classes(&each.target).into_iter().filter(|name| !parameters.contains(name));
        keys.extend(targets.map(|name| Key::new(KeyKind::Aliases, &name)));
    }
}

fn add_crossing_keys(path: &str, outline: &Outline, keys: &mut Vec<Key>) {
    keys.push(Key::crossings(path));
    let with_virtuals = outline.functions.iter().filter(|each| each.flags.intersects(SAYS_VIRTUAL));
    let with_virtuals = with_virtuals.filter_map(|each| match each.scope {
        ast::Scope::Class(index) => Some(&outline.classes[index as usize]),
        _ => None,
    });
    for class in with_virtuals.chain(outline.classes.iter().filter(|class| !class.bases.is_empty())) {
        keys.extend([
            Key::from(CppKey::PolymorphicClass(&class.path.name)),
            Key::from(CppKey::LeadsToObject(Word::new(&class.path.name))),
        ]);
    }
    let is_function = |written: &Type| matches!(written.base, TypeBase::Function(_));
    for alias in outline.aliases.iter().filter(|alias| any_name(&alias.target, &mut |_| true)) {
        keys.push(Key::from(CppKey::LeadsToObject(Word::new(&alias.name))));
        keys.extend(is_function(&alias.target).then(|| Key::from(CppKey::FunctionAlias(&alias.name))));
    }
    let pointers = outline.variables.iter().filter(|variable| is_function(&variable.declared));
    keys.extend(pointers.map(|variable| Key::from(CppKey::LeadsToObject(Word::new(&variable.path.name)))));
}

pub fn each_template_parameter(outline: &Outline) -> impl Iterator<Item = &ast::TemplateParameter> {
    let classes = outline.classes.iter().map(|each| &each.template);
    classes.chain(outline.functions.iter().map(|each| &each.template)).flat_map(parameters_of)
}

/// It has a base, and it is a template or lies in one.
pub fn may_have_dependent_base(outline: &Outline, class: u32) -> bool {
    let is_template = |scope| match scope {
        ast::Scope::Class(index) => !parameters_of(&outline.classes[index as usize].template).is_empty(),
        // The function may be a member of a template that another file declares.
        ast::Scope::Body(_) => true,
        ast::Scope::Global | ast::Scope::Namespace(_) => false,
    };
    !outline.classes[class as usize].bases.is_empty()
        && lexical_scopes(outline, ast::Scope::Class(class)).any(is_template)
}

/// The names of the classes that a type may turn out to be: `conditional_t<c, A, B>` is `A` or `B`.
fn possible_classes(written: &Type) -> Vec<Name> {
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
        if usage != Usage::Base && held_name(written).is_some() {
            note(Named::Argument(written));
        }
    });
    outline.instantiations.iter().for_each(|(_, path)| walk_path(path, &mut note));
    let friends = outline.functions.iter().filter(|each| each.flags.contains(ast::Flags::FRIEND));
    doubts.extend(
        friends
            .filter(|each| is_qualified(&each.path))
            .map(|each| Doubt::new(each.path.name, Effects::CALL, Cause::Escapes)),
    );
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
    Base,
    /// Of a template's parameter.
    Default,
    /// Of a function.
    Parameter,
    /// A result, a variable's type or an alias's target.
    Declared,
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
        defaults(&class.template).for_each(|written| visit(Writer::Class(index), written, Usage::Default));
    }
    for forward in outline.forward_classes.iter().filter(|each| each.template.is_some()) {
        let definition = (0..).zip(&outline.classes).find(|(_, each)| each.path.name == forward.name);
        if let Some((index, _)) = definition {
            defaults(&forward.template).for_each(|written| visit(Writer::Class(index), written, Usage::Default));
        }
    }
    for (index, function) in (0..).zip(&outline.functions) {
        let writer = Writer::Function(index);
        function.result.iter().for_each(|written| visit(writer, written, Usage::Declared));
        function.parameters.iter().for_each(|each| visit(writer, &each.declared, Usage::Parameter));
        defaults(&function.template).for_each(|written| visit(writer, written, Usage::Default));
    }
    for (index, variable) in (0..).zip(&outline.variables) {
        visit(Writer::Variable(index), &variable.declared, Usage::Declared);
    }
    for (index, alias) in (0..).zip(&outline.aliases) {
        visit(Writer::Alias(index), &alias.target, Usage::Declared);
        defaults(&alias.template).for_each(|written| visit(Writer::Alias(index), written, Usage::Default));
    }
}
