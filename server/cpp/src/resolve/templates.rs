//! Giving a template its arguments.

use devirt_cpp_syntax::ast::{Layer, Path, Qualifier, TemplateParameter, Type};
use devirt_model::{Name, name};
use smallvec::SmallVec;

use super::{Context, Found, Resolver, Want};
use crate::index::declarations::declarations;
use crate::index::written::{last_name, with_qualifiers};
use crate::item::{AliasRef, ClassRef, outline, parameters_of};
use crate::ty::{Base, Bindings, Ty};

impl<'db> Resolver<'db> {
    pub(super) fn apply_arguments(&self, name: Name, found: Found, written: &[Type], context: &Context) -> Found {
        let arguments = || self.expand(written, context);
        Found::Type(match found {
            Found::Type(Ty { base: Base::Template(primary), .. }) => self.instantiate(primary, &arguments(), context),
            Found::Type(Ty { base: Base::Class(injected), .. }) => match self.primary_of(injected) {
                Some(primary) => self.instantiate(primary, &arguments(), context),
                None => Base::Dependent(name).into(),
            },
            Found::AliasTemplate(_) if name == name!("__nth") => nth(&arguments()),
            Found::AliasTemplate(alias) => {
                self.resolve(&alias.syntax(self.db).target, &self.context_of_alias_instance(alias, &arguments()))
            }
            Found::Nothing | Found::Type(Ty { base: Base::Opaque(..), .. }) => {
                Base::Opaque(name, Bindings::unnamed(self.db, arguments())).into()
            }
            Found::Type(_) => Base::Dependent(name).into(),
            other => return other,
        })
    }

    pub(super) fn context_of_alias_instance(&self, alias: AliasRef, arguments: &[Ty]) -> Context<'db> {
        let outer = self.context_of_alias(alias);
        Context { bindings: self.bind(outer.parameters, arguments, outer), ..outer }
    }

    /// The template behind the name that a class has inside itself.
    pub(super) fn primary_of(&self, class: ClassRef) -> Option<ClassRef> {
        let path = &class.syntax(self.db).path;
        if path.arguments().is_none() {
            let is_template = !self.own_parameters(class).is_empty();
            return is_template.then(|| ClassRef { bindings: self.outer_bindings(class), ..class });
        }
        match self.path(&Path::bare(path.name), Want::Type, &self.context_of_class(class)) {
            Found::Type(Ty { base: Base::Template(primary), .. }) => Some(primary),
            _ => None,
        }
    }

    /// Leaves out those of the outer templates, which `template <class T> class List<T>::Node {}` repeats.
    pub fn own_parameters(&self, class: ClassRef) -> &'db [TemplateParameter] {
        let syntax = class.syntax(self.db);
        own_parameters(parameters_of(&syntax.template), &syntax.path)
    }

    pub(super) fn outer_bindings(&self, class: ClassRef) -> Bindings {
        let all = class.bindings.entries(self.db);
        match self.own_parameters(class).len() {
            0 => class.bindings,
            own => Bindings::new(self.db, all[..all.len().saturating_sub(own)].iter().copied()),
        }
    }

    /// Adds to the bindings of `context`.
    fn bind(&self, parameters: &[TemplateParameter], arguments: &[Ty], context: Context) -> Bindings {
        let mut bound: SmallVec<[(Name, Ty); 4]> = SmallVec::new();
        let is_open_ended = arguments.last().is_some_and(|last| last.is(Layer::Pack));
        for (position, parameter) in parameters.iter().enumerate() {
            let ty = match (arguments.get(position), &parameter.default) {
                _ if parameter.is_pack => {
                    let rest = arguments.get(position..).unwrap_or_default();
                    match *rest {
                        [only] if only == Ty::from(Base::Parameter(parameter.name)).with(Layer::Pack) => only.peeled(),
                        _ => Base::Pack(Bindings::unnamed(self.db, rest.iter().copied())).into(),
                    }
                }
                (Some(argument), _) if !argument.is(Layer::Pack) => *argument,
                _ if is_open_ended => Ty::default(),
                (_, Some(default)) => {
                    let bindings = context.bindings.extended(self.db, bound.iter().copied());
                    self.resolve(default, &Context { bindings, ..context })
                }
                (_, None) => Base::Opaque(parameter.name, Bindings::NONE).into(),
            };
            bound.push((parameter.name, ty));
        }
        context.bindings.extended(self.db, bound)
    }

    pub fn instantiate(&self, primary: ClassRef, arguments: &[Ty], user: &Context) -> Ty {
        self.remembered(&self.memory.instances, (primary, arguments.into(), user.file), || {
            let bindings = self.unspecialized(primary, arguments).bindings;
            let instance = self.normalized(ClassRef { bindings, ..primary });
            self.specialize(primary, instance, bindings, user.file)
        })
    }

    /// The instance that the arguments would give if the template had no specializations.
    pub fn unspecialized(&self, primary: ClassRef, arguments: &[Ty]) -> ClassRef {
        let parameters = self.own_parameters(primary);
        let declaration = Context { bindings: primary.bindings, ..self.context_of_class(primary.pattern()) };
        let is_short = parameters.iter().skip(arguments.len()).any(|each| each.default.is_none() && !each.is_pack);
        let bindings = match is_short {
            true => self.bind(&self.with_declared_defaults(primary, parameters), arguments, declaration),
            false => self.bind(parameters, arguments, declaration),
        };
        ClassRef { bindings, ..primary }
    }

    /// `template <class T = int> class List;` gives the definition its default.
    fn with_declared_defaults(&self, primary: ClassRef, parameters: &[TemplateParameter]) -> Vec<TemplateParameter> {
        let (name, mut merged) = (primary.name(self.db), parameters.to_vec());
        let files = declarations(self.db, name).forward.iter().map(|each| each.file).chain([primary.file]);
        let forward = files.flat_map(|file| &outline(self.db, file).forward_classes).filter(|each| each.name == name);
        for declared in forward.map(|each| parameters_of(&each.template)).filter(|each| each.len() == parameters.len())
        {
            for (own, other) in merged.iter_mut().zip(declared).filter(|(own, _)| own.default.is_none()) {
                own.default.clone_from(&other.default);
            }
        }
        merged
    }

    /// `List<T>` inside `List` is `List` itself.
    fn normalized(&self, class: ClassRef) -> ClassRef {
        let is_itself = |&(name, ty): &(Name, Ty)| ty == Base::Parameter(name).into();
        if class.bindings.entries(self.db).iter().all(is_itself) { class.pattern() } else { class }
    }

    pub(super) fn with_slots(&self, outer: Bindings, parameters: &[TemplateParameter]) -> Bindings {
        if parameters.is_empty() {
            return outer;
        }
        outer.extended(self.db, (0..).zip(parameters).map(|(slot, each)| (each.name, Base::Slot(slot).into())))
    }

    /// The class or namespace whose member a declaration defines. There `List<U>::` names the template itself.
    pub(super) fn defined_scope(&self, qualifier: &Qualifier, context: &Context) -> Found {
        let Qualifier::Path(path) = qualifier else { return self.qualifier(qualifier, context) };
        self.nested(|| {
            let found = match path.qualifier() {
                Qualifier::None => self.path_without_arguments(path, Want::Scope, context),
                outer => self.inside(self.defined_scope(outer, context), path.name, Want::Scope, context.file),
            };
            let Some(written) = path.arguments() else { return found };
            let primary = match found {
                Found::Type(Ty { base: Base::Template(primary), .. }) => primary,
                Found::Type(Ty { base: Base::Opaque(..), .. }) => return self.lone_specialization(path, context.file),
                _ => return Found::Unknown,
            };
            let is_parameter = |argument: &Type| {
                let is_bare = argument.layers.iter().all(|layer| layer == Layer::Pack);
                is_bare && context.parameters.iter().any(|parameter| last_name(argument) == Some(parameter.name))
            };
            let mut specializations = self.specializations(primary, context.file).into_iter();
            match specializations.find(|each| each.syntax(self.db).path.arguments() == Some(written)) {
                Some(specialization) => Found::Type(specialization.into()),
                None if written.iter().all(is_parameter) => Found::Type(primary.into()),
                None => Found::Type(self.instantiate(primary, &self.expand(written, context), context)),
            }
        })
    }
}

/// Leaves out those that the templates in the qualifier of `path` account for.
pub fn own_parameters<'a>(all: &'a [TemplateParameter], path: &Path) -> &'a [TemplateParameter] {
    let outer: usize = with_qualifiers(path).skip(1).filter_map(Path::arguments).map(<[_]>::len).sum();
    all.get(outer..).unwrap_or_default()
}

/// `__nth<1, A, B>` is `B`, and `__nth<B, A, B>` is too.
fn nth(arguments: &[Ty]) -> Ty {
    match arguments {
        [Ty { base: Base::Literal(index), .. }, rest @ ..] => {
            index.parse().ok().and_then(|index: usize| rest.get(index).copied()).unwrap_or_default()
        }
        [wanted, ..] if !wanted.base.may_be_any_type() => *wanted,
        _ => Ty::default(),
    }
}
