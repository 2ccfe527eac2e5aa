//! What a body, a class or a file's declarations demand.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::sync::Arc;

use devirt_cpp_syntax::ast::{BodyOwner, Flags, Scope, Type, TypeBase};
use devirt_model::{BodyId, Db, File, Name};

use crate::body::{self, Trace};
use crate::index::keys::{Usage, Writer, each_written_type, is_virtual_name};
use crate::index::written::{Named, any_name, walk_path, walk_type};
use crate::item::{AliasRef, ClassRef, FunctionRef, VariableRef, is_constructor, is_destructor, is_operator, outline};
use crate::resolve::{Context, Demands, Instance, Resolver};
use crate::ty::{Base, Bindings};

#[salsa::interned(unsafe(no_lifetime), revisions = usize::MAX, debug)]
pub struct InstanceKey {
    #[returns(copy)]
    pub instance: Instance,
}

pub fn demands(db: &dyn Db, instance: Instance) -> &Demands {
    demands_of(db, InstanceKey::new(db, instance))
}

#[salsa::tracked]
fn demands_of(db: &dyn Db, key: InstanceKey) -> Demands {
    match key.instance(db) {
        Instance::Class(class) => of_class(&Resolver::new(db), class).finish(),
        Instance::Body(body, bindings) => body::trace_instance(db, body, bindings).demands.finish(),
    }
}

/// For many bodies of one file. Unless that is being edited, they share a resolver and nothing is kept of them.
pub struct DemandsOfFile<'db> {
    resolver: Resolver<'db>,
    file: File,
    text: OnceCell<Arc<str>>,
}

impl<'db> DemandsOfFile<'db> {
    pub fn new(db: &'db dyn Db, file: File) -> Self {
        Self { resolver: Resolver::new(db), file, text: OnceCell::new() }
    }

    pub fn body(&mut self, index: u32) -> Cow<'db, Demands> {
        let (db, file) = (self.resolver.db, self.file);
        let content = file.content(db);
        if !content.is_edited {
            let text = self.text.get_or_init(|| content.text.peek());
            match Trace::skim(&self.resolver, file, text, index) {
                Some(trace) => return Cow::Owned(trace.demands.finish()),
                None => self.resolver = Resolver::new(db),
            }
        }
        Cow::Borrowed(demands(db, Instance::Body(BodyId::new(db, file, index), Bindings::NONE)))
    }
}

/// Its bases, the types of its members, and the code that can run without being named.
fn of_class(resolver: &Resolver, class: ClassRef) -> Demands {
    let (db, mut demands) = (resolver.db, Demands::default());
    let (outline, inside) = (outline(db, class.file), Scope::Class(class.index));
    class.bindings.types(db).for_each(|argument| demands.add_type(resolver, argument));
    let head = resolver.context_of_class(class);
    class.syntax(db).bases.iter().for_each(|base| demands.add_written(resolver, &base.class, &head));
    let context = resolver.context_in(class.file, inside, class.bindings);
    for alias in outline.aliases.iter().filter(|each| each.scope == inside && each.template.is_none()) {
        demands.add_written(resolver, &alias.target, &context);
    }
    for variable in outline.variables.iter().filter(|each| each.scope == inside && each.template.is_none()) {
        demands.add_written(resolver, &variable.declared, &context);
        if let Some(body) = variable.initializer {
            demands.add_instance(Instance::Body(BodyId::new(db, class.file, body), class.bindings));
        }
    }
    for (index, _) in (0..).zip(&outline.classes).filter(|(_, each)| each.scope == inside && each.template.is_none()) {
        demands.add_instance(Instance::Class(ClassRef { index, ..class }));
    }
    for (index, function) in (0..).zip(&outline.functions) {
        if function.scope != inside || function.template.is_some() {
            continue;
        }
        let types = function.result.iter().chain(function.parameters.iter().map(|each| &each.declared));
        types.for_each(|written| demands.add_written(resolver, written, &context));
        let name = function.path.name;
        if function.flags.contains(Flags::FRIEND) {
            let body = function.body.map(|body| BodyId::new(db, class.file, body));
            demands.instances.extend(body.map(|body| Instance::Body(body, class.bindings)));
        } else if is_constructor(function) || is_destructor(name) || is_operator(name) || is_virtual_name(db, name) {
            let member = FunctionRef::new(class.file, index, class.bindings);
            demands.instances.extend(resolver.bodies_of_instance(member, class.bindings));
        }
    }
    demands
}

/// What one declaration demands by the types that it writes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeclaredUse {
    pub user: User,
    pub demands: Demands,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum User {
    /// It is in no template.
    Plain,
    /// The template that it is, or is a member of.
    Template(Instance),
    /// An alias, a function or a variable with parameters of its own. The demand arises where this name is used.
    Forwarder(Name),
}

/// Of the declarations of a file whose types hold this name.
#[salsa::tracked(returns(deref))]
pub fn declared_uses(db: &dyn Db, file: File, name: Name) -> Vec<DeclaredUse> {
    let (resolver, mut uses) = (Resolver::new(db), Vec::new());
    each_written_type(outline(db, file), |writer, written, usage| {
        let is_default = usage == Usage::Default;
        if !any_name(written, &mut |each| each == name) || !is_default && !has_instance(written) {
            return;
        }
        let (context, user) = place_of(&resolver, file, writer);
        // A parameter of a function template takes an object that exists already.
        if usage == Usage::Parameter && matches!(user, User::Forwarder(_)) {
            return;
        }
        let mut demands = Demands::default();
        demands.add_written(&resolver, written, &context);
        add_calls_in_types(&resolver, written, &mut demands);
        if is_default && matches!(resolver.resolve(written, &context).base, Base::Template(_)) {
            demands.add_unresolved(&resolver, name, []);
        }
        uses.push(DeclaredUse { user, demands: demands.finish() });
    });
    for (scope, path) in &outline(db, file).instantiations {
        let written = Type { base: TypeBase::Named(path.clone()), ..Type::default() };
        if any_name(&written, &mut |each| each == name) {
            let (context, mut demands) = (resolver.context_in(file, *scope, Bindings::NONE), Demands::default());
            walk_path(path, &mut |named| {
                if let Named::Instance(path) = named {
                    demands.add_path(&resolver, path, &context);
                }
            });
            uses.push(DeclaredUse { user: User::Plain, demands: demands.finish() });
        }
    }
    uses
}

fn has_instance(written: &Type) -> bool {
    let mut is_found = false;
    walk_type(written, &mut |named| is_found |= matches!(named, Named::Instance(_) | Named::InExpression(_)));
    is_found
}

/// `decltype(wrap(pump))`
fn add_calls_in_types(resolver: &Resolver, written: &Type, demands: &mut Demands) {
    walk_type(written, &mut |named| {
        if let Named::InExpression(name) = named {
            demands.add_unresolved(resolver, name, [Default::default()]);
        }
    });
}

fn place_of<'db>(resolver: &Resolver<'db>, file: File, writer: Writer) -> (Context<'db>, User) {
    let db = resolver.db;
    let (context, forwarder) = match writer {
        Writer::Class(index) => {
            let class = ClassRef::new(file, index, Bindings::NONE);
            let user = if resolver.is_templated(class) { User::Template(Instance::Class(class)) } else { User::Plain };
            return (resolver.context_of_class(class), user);
        }
        Writer::Function(index) => {
            let function = FunctionRef::new(file, index, Bindings::NONE);
            let has_own = !resolver.template_parameters(function).is_empty();
            (resolver.context_of_function(function), has_own.then_some(function.syntax(db).path.name))
        }
        Writer::Variable(index) => {
            let variable = VariableRef::new(file, index, Bindings::NONE);
            let syntax = variable.syntax(db);
            let has_own = syntax.template.is_some() && syntax.path.detail.is_none();
            (resolver.context_of_variable(variable), has_own.then_some(syntax.path.name))
        }
        Writer::Alias(index) => {
            let alias = AliasRef::new(file, index, Bindings::NONE);
            let syntax = alias.syntax(db);
            (resolver.context_of_alias(alias), syntax.template.is_some().then_some(syntax.name))
        }
    };
    let parent = resolver.pattern_of_scope(context.enclosing).filter(|&parent| resolver.is_generic(parent));
    let user = match (forwarder, parent) {
        (Some(name), _) => User::Forwarder(name),
        (None, Some(parent)) => User::Template(parent),
        (None, None) => User::Plain,
    };
    (context, user)
}

/// Whether a body is a function's with a parameter of type `auto`, which makes a template that has no arguments here.
pub fn is_abbreviated(db: &dyn Db, body: BodyId) -> bool {
    let outline = outline(db, body.file(db));
    let Some(&BodyOwner::Function(index)) = outline.bodies.get(body.index(db) as usize) else { return false };
    outline.functions[index as usize].parameters.iter().any(|each| each.declared.base == TypeBase::Auto)
}
