//! The instances that the project makes of a class template.

use devirt_cpp_syntax::ast::{Path, Scope, TypeBase};
use devirt_model::{ClassId, Db, File, Name};

use super::identity::class_of;
use crate::body;
use crate::index::keys::{Writer, each_written_type};
use crate::index::mentions::{bodies_of_file_naming, files_naming};
use crate::index::written::{Named, last_name, walk_path, walk_type};
use crate::item::{AliasRef, ClassRef, FunctionRef, VariableRef, outline};
use crate::resolve::{Context, Enclosing, Found, Resolver, Want};
use crate::ty::{Base, Bindings, Ty};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Instances {
    pub known: Vec<ClassRef>,
    /// A file that names it with arguments that are not known.
    pub unknown_in: Option<File>,
    /// The classes in the arguments of a template that is only declared, and so has only specializations.
    pub unplaced: Vec<ClassRef>,
}

impl Instances {
    fn add(&mut self, db: &dyn Db, file: File, name: Name, ty: Ty) {
        match ty.base {
            Base::Class(class) if class.name(db) != name => {}
            Base::Class(class) if class.bindings != Bindings::NONE && !class.bindings.is_vague(db) => {
                self.known.extend(Some(class).filter(|class| !self.known.contains(class)));
            }
            // A full specialization is a class of its own.
            Base::Class(class) if class.syntax(db).template.as_deref() == Some(&[]) => {}
            Base::Dependent(other) | Base::Opaque(other, _) if other != name => {}
            // Another template's parameter has the name.
            Base::Parameter(_) => {}
            other => {
                self.unknown_in = self.unknown_in.or(Some(file));
                if let Base::Opaque(_, arguments) = other {
                    self.add_unplaced(db, arguments);
                }
            }
        }
    }

    fn add_unplaced(&mut self, db: &dyn Db, arguments: Bindings) {
        for argument in arguments.types(db) {
            if let Base::Class(class) = argument.base {
                self.unplaced.push(class.pattern());
            }
            self.add_unplaced(db, argument.inner());
        }
    }
}

#[salsa::tracked]
pub fn instances(db: &dyn Db, template: ClassId) -> Instances {
    let mut all = Instances::default();
    let Some(class) = class_of(db, template) else { return all };
    // A class inside a template has as many instances as that, or more.
    let resolver = Resolver::new(db);
    if resolver.is_in_template(&Context { parameters: &[], ..resolver.context_of_class(class) }) {
        return Instances { unknown_in: Some(class.file), ..all };
    }
    for &file in files_naming(db, class.name(db)) {
        let Instances { known, unknown_in, .. } = written_instances(db, file, class.name(db));
        all.unknown_in = all.unknown_in.or(*unknown_in);
        for instance in known.iter().copied().filter(|each| each.has_same_pattern(class)) {
            all.known.extend(Some(instance).filter(|instance| !all.known.contains(instance)));
        }
    }
    all
}

/// Those of every template of this name that a file writes, outside the template itself.
#[salsa::tracked]
pub fn written_instances(db: &dyn Db, file: File, name: Name) -> Instances {
    let resolver = Resolver::new(db);
    let mut found = Instances::default();
    let is_inside = |context: &Context| {
        resolver
            .enclosing_scopes(context.enclosing)
            .any(|scope| matches!(scope, Enclosing::Class(class) if class.name(db) == name))
    };
    let mut visit = |named: Named, writer: Result<Writer, Scope>| {
        let path = match named {
            Named::Instance(path) if path.name == name => path,
            Named::Argument(argument) if last_name(argument) == Some(name) => match &argument.base {
                TypeBase::Named(path) => path,
                _ => return,
            },
            _ => return,
        };
        let context = writer.map_or_else(
            |scope| resolver.context_in(file, scope, Bindings::NONE),
            |writer| context_of(&resolver, file, writer),
        );
        let ty = type_of(&resolver, path, &context);
        if !is_inside(&context) || ty.class().is_none_or(|class| class.bindings != Bindings::NONE) {
            found.add(db, file, name, ty);
        }
    };
    each_written_type(outline(db, file), |writer, written, _| {
        walk_type(written, &mut |named| visit(named, Ok(writer)));
    });
    for (scope, path) in &outline(db, file).instantiations {
        walk_path(path, &mut |named| visit(named, Err(*scope)));
    }
    for body in bodies_of_file_naming(db, file, name) {
        let is_inside = is_inside(&resolver.context_of_body(file, body.index(db), Bindings::NONE));
        let is_itself = |ty: &Ty| is_inside && ty.class().is_some_and(|class| class.bindings == Bindings::NONE);
        let is_named =
            |ty: &Ty| matches!(ty.base, Base::Class(_) | Base::Template(_) | Base::Dependent(_) | Base::Opaque(..));
        let instances = body::trace(db, body).instances.into_iter().filter(|ty| is_named(ty) && !is_itself(ty));
        instances.for_each(|ty| found.add(db, file, name, ty));
    }
    found
}

fn type_of(resolver: &Resolver, path: &Path, context: &Context) -> Ty {
    match resolver.path(path, Want::Type, context) {
        Found::Type(ty) => ty,
        _ => Ty::default(),
    }
}

fn context_of<'db>(resolver: &Resolver<'db>, file: File, writer: Writer) -> Context<'db> {
    match writer {
        Writer::Class(index) => resolver.context_of_class(ClassRef::new(file, index, Bindings::NONE)),
        Writer::Function(index) => resolver.context_of_function(FunctionRef::new(file, index, Bindings::NONE)),
        Writer::Variable(index) => resolver.context_of_variable(VariableRef::new(file, index, Bindings::NONE)),
        Writer::Alias(index) => resolver.context_of_alias(AliasRef::new(file, index, Bindings::NONE)),
    }
}
