//! A class or a body, with the arguments of the templates that it is in.

use devirt_cpp_syntax::ast::{BodyOwner, TemplateParameter};
use devirt_model::{BodyId, Db, File, Name};
use smallvec::SmallVec;

use super::{Context, Enclosing, Resolver, function_definitions, method_definitions};
use crate::item::{ClassRef, FunctionRef, outline, parameters_of};
use crate::ty::{Bindings, Ty};

/// Without bindings it is the *pattern*: the code as it is written, whether or not that is a template.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Instance {
    Class(ClassRef),
    Body(BodyId, Bindings),
}

impl Instance {
    pub fn bindings(self) -> Bindings {
        match self {
            Self::Class(class) => class.bindings,
            Self::Body(_, bindings) => bindings,
        }
    }

    pub fn pattern(self) -> Self {
        match self {
            Self::Class(class) => Self::Class(class.pattern()),
            Self::Body(body, _) => Self::Body(body, Bindings::NONE),
        }
    }

    pub fn file(self, db: &dyn Db) -> File {
        match self {
            Self::Class(class) => class.file,
            Self::Body(body, _) => body.file(db),
        }
    }

    /// Empty for code that belongs to no declaration.
    pub fn name(self, db: &dyn Db) -> Name {
        let outline = outline(db, self.file(db));
        match (self, self.owner(db)) {
            (Self::Class(class), _) => class.name(db),
            (_, Some(BodyOwner::Function(index))) => outline.functions[index as usize].path.name,
            (_, Some(BodyOwner::Variable(index))) => outline.variables[index as usize].path.name,
            _ => Name::default(),
        }
    }

    /// The definition whose body it is.
    pub fn function(self, db: &dyn Db) -> Option<FunctionRef> {
        match self.owner(db)? {
            BodyOwner::Function(index) => Some(FunctionRef::new(self.file(db), index, self.bindings())),
            BodyOwner::Variable(_) | BodyOwner::Other(_) => None,
        }
    }

    fn owner(self, db: &dyn Db) -> Option<BodyOwner> {
        let Self::Body(body, _) = self else { return None };
        outline(db, body.file(db)).bodies.get(body.index(db) as usize).copied()
    }
}

impl<'db> Resolver<'db> {
    fn context_of_instance(&self, instance: Instance) -> Context<'db> {
        match instance {
            Instance::Class(class) => self.context_of_class(class),
            Instance::Body(body, bindings) => self.context_of_body(body.file(self.db), body.index(self.db), bindings),
        }
    }

    /// Whether it is a template or lies in one.
    pub fn is_generic(&self, instance: Instance) -> bool {
        self.is_in_template(&self.context_of_instance(instance.pattern()))
    }

    /// Those that it has apart from the templates around it.
    pub fn parameters_of_instance(&self, instance: Instance) -> &'db [TemplateParameter] {
        match (instance, instance.function(self.db)) {
            (Instance::Class(class), _) => self.own_parameters(class),
            (_, Some(function)) => self.template_parameters(function),
            (_, None) if matches!(self.parent(instance), Some(Instance::Class(class)) if self.is_templated(class)) => {
                &[]
            }
            (_, None) => self.context_of_instance(instance).parameters,
        }
    }

    /// The pattern of the class or the body that it is a member of.
    pub fn parent(&self, instance: Instance) -> Option<Instance> {
        self.pattern_of_scope(self.context_of_instance(instance.pattern()).enclosing)
    }

    pub fn pattern_of_scope(&self, scope: Enclosing) -> Option<Instance> {
        match scope {
            Enclosing::Class(class) => Some(Instance::Class(class.pattern())),
            Enclosing::Body(file, index, _) => Some(Instance::Body(BodyId::new(self.db, file, index), Bindings::NONE)),
            Enclosing::Namespace(_) | Enclosing::Unknown(_) => None,
        }
    }

    /// Whether every parameter of the templates around it has a type that is wholly known.
    pub fn is_concrete(&self, instance: Instance) -> bool {
        let (context, bindings) = (self.context_of_instance(instance.pattern()), instance.bindings());
        let outer = self.enclosing_scopes(context.enclosing).flat_map(|scope| self.parameters_in(scope).0);
        !bindings.has_unknown_part(self.db)
            && context.parameters.iter().chain(outer).all(|each| bindings.get(self.db, each.name).is_some())
    }

    /// `member`, a pattern without parameters of its own, as an instance of its parent has it.
    pub fn member_of_instance(&self, member: Instance, parent: Bindings) -> Instance {
        match (member, member.function(self.db)) {
            (Instance::Class(class), _) => Instance::Class(ClassRef { bindings: parent, ..class }),
            (Instance::Body(body, _), Some(definition)) => Instance::Body(body, self.renamed(definition, parent)),
            (Instance::Body(body, _), None) => Instance::Body(body, parent),
        }
    }

    /// The bodies of a function, given the arguments of its class and then its own.
    pub fn bodies_of_instance(&self, function: FunctionRef, given: Bindings) -> SmallVec<[Instance; 1]> {
        let db = self.db;
        let bodies: SmallVec<[BodyId; 1]> = match function.class(db) {
            Some(_) => method_definitions(self, function.pattern())
                .iter()
                .filter_map(|each| Some(BodyId::new(db, each.file, each.syntax(db).body?)))
                .collect(),
            None => function_definitions(db, function).into(),
        };
        // An explicit specialization is ordinary code.
        let patterns = bodies.into_iter().map(|body| Instance::Body(body, Bindings::NONE));
        patterns.filter(|&each| self.is_generic(each)).map(|each| self.member_of_instance(each, given)).collect()
    }

    /// A definition may name the parameters anew: `template <class U> void List<U>::clear() {}`. Its bindings are
    /// those of its class, and then one for each parameter that it writes.
    fn renamed(&self, definition: FunctionRef, given: Bindings) -> Bindings {
        let (written, given) = (parameters_of(&definition.syntax(self.db).template), given.entries(self.db));
        let of_class = &given[..given.len().saturating_sub(self.template_parameters(definition).len())];
        let missing = written.len().saturating_sub(given.len());
        let last = given[given.len() + missing - written.len()..].iter().map(|&(_, ty)| ty);
        let values = std::iter::repeat_n(Ty::default(), missing).chain(last);
        Bindings::new(self.db, of_class.iter().copied().chain(written.iter().map(|each| each.name).zip(values)))
    }
}
