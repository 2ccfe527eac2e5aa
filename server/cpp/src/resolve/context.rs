//! The place from which a name is looked up.

use devirt_cpp_syntax::ast::{BodyOwner, Path, Qualifier, Scope, TemplateParameter};
use devirt_model::{File, Name};

use super::{Found, Resolver};
use crate::index::symbols::symbols;
use crate::item::{AliasRef, ClassRef, FunctionRef, VariableRef, outline, parameters_of};
use crate::ty::{Base, Bindings, Ty};

#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// Its includes and its `using namespace` count.
    pub file: File,
    pub enclosing: Enclosing,
    /// Those of the declaration itself. The classes around it know their own.
    pub parameters: &'a [TemplateParameter],
    pub bindings: Bindings,
    /// The innermost comes last.
    pub locals: &'a [LocalName],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Enclosing {
    Namespace(Name),
    Class(ClassRef),
    Body(File, u32, Bindings),
    /// A class that was not found, as seen from a definition in this namespace.
    Unknown(Name),
}

#[derive(Clone)]
pub struct LocalName {
    pub name: Name,
    pub meaning: LocalMeaning,
}

#[derive(Clone)]
pub enum LocalMeaning {
    Found(Found),
    /// `using namespace`. The name is empty.
    Directive(Name),
}

impl<'db> Resolver<'db> {
    pub fn context_in(&self, file: File, scope: Scope, bindings: Bindings) -> Context<'db> {
        let enclosing = match scope {
            Scope::Global => Enclosing::Namespace(Name::default()),
            Scope::Namespace(_) => Enclosing::Namespace(symbols(self.db, file).namespaces.path(scope)),
            Scope::Class(index) => Enclosing::Class(ClassRef::new(file, index, bindings)),
            Scope::Body(index) => Enclosing::Body(file, index, bindings),
        };
        Context { file, enclosing, parameters: &[], bindings, locals: &[] }
    }

    /// Where the base clauses of a class are: outside it, but among its template parameters.
    pub fn context_of_class(&self, class: ClassRef) -> Context<'db> {
        let syntax = class.syntax(self.db);
        let outer = self.context_in(class.file, syntax.scope, self.outer_bindings(class));
        let parameters = parameters_of(&syntax.template);
        self.behind_qualifier(&syntax.path, Context { parameters, bindings: class.bindings, ..outer })
    }

    pub fn context_of_function(&self, function: FunctionRef) -> Context<'db> {
        let syntax = function.syntax(self.db);
        let parameters = parameters_of(&syntax.template);
        let of_class = function.bindings.without(self.db, parameters);
        let outer = self.context_in(function.file, syntax.scope, of_class);
        let mut context =
            self.behind_qualifier(&syntax.path, Context { parameters, bindings: function.bindings, ..outer });
        if let Enclosing::Class(class) = &mut context.enclosing
            && class.bindings == Bindings::NONE
        {
            class.bindings = of_class;
        }
        context
    }

    pub fn context_of_variable(&self, variable: VariableRef) -> Context<'db> {
        let syntax = variable.syntax(self.db);
        let outer = self.context_in(variable.file, syntax.scope, variable.bindings);
        self.behind_qualifier(&syntax.path, Context { parameters: parameters_of(&syntax.template), ..outer })
    }

    pub fn context_of_alias(&self, alias: AliasRef) -> Context<'db> {
        let syntax = alias.syntax(self.db);
        let outer = self.context_in(alias.file, syntax.scope, alias.bindings);
        Context { parameters: parameters_of(&syntax.template), ..outer }
    }

    /// That of the declaration whose body it is.
    pub fn context_of_body(&self, file: File, body: u32, bindings: Bindings) -> Context<'db> {
        match outline(self.db, file).bodies.get(body as usize) {
            Some(&BodyOwner::Function(index)) => self.context_of_function(FunctionRef::new(file, index, bindings)),
            Some(&BodyOwner::Variable(index)) => self.context_of_variable(VariableRef::new(file, index, bindings)),
            Some(&BodyOwner::Other(scope)) => self.context_in(file, scope, bindings),
            None => self.context_in(file, Scope::Global, bindings),
        }
    }

    /// What follows `void Db::Impl::open` is inside `Db::Impl`.
    fn behind_qualifier(&self, path: &Path, lexical: Context<'db>) -> Context<'db> {
        if *path.qualifier() == Qualifier::None {
            return lexical;
        }
        let enclosing = match (self.defined_scope(path.qualifier(), &lexical), lexical.enclosing) {
            (Found::Namespace(namespace), _) => Enclosing::Namespace(namespace),
            (Found::Type(Ty { base: Base::Class(class), .. }), _) => Enclosing::Class(class),
            (_, Enclosing::Namespace(namespace)) => Enclosing::Unknown(namespace),
            (_, other) => other,
        };
        Context { enclosing, ..lexical }
    }

    /// The scopes around a context, from the inside out, as far as the first namespace.
    pub fn enclosing_scopes(&self, innermost: Enclosing) -> impl Iterator<Item = Enclosing> {
        const MAX_SCOPES: usize = 64;
        let mut previous = None;
        let next = move || {
            previous = Some(match previous {
                None => innermost,
                Some(Enclosing::Class(class)) => {
                    self.remembered(&self.memory.enclosings, class, || self.context_of_class(class).enclosing)
                }
                Some(Enclosing::Body(file, body, bindings)) => self.context_of_body(file, body, bindings).enclosing,
                Some(Enclosing::Namespace(_) | Enclosing::Unknown(_)) => return None,
            });
            previous
        };
        std::iter::from_fn(next).take(MAX_SCOPES)
    }

    pub fn namespace_around(&self, innermost: Enclosing) -> Name {
        match self.enclosing_scopes(innermost).last() {
            Some(Enclosing::Namespace(namespace) | Enclosing::Unknown(namespace)) => namespace,
            _ => Name::default(),
        }
    }

    /// As users know it: `geo::Shape::Corner`.
    pub fn qualified_name(&self, class: ClassRef) -> Name {
        let scopes = self.enclosing_scopes(Enclosing::Class(class)).map(|scope| match scope {
            Enclosing::Class(each) if each.name(self.db).is_empty() => "(unnamed)",
            Enclosing::Class(each) => each.name(self.db).as_str(),
            Enclosing::Namespace(name) | Enclosing::Unknown(name) => name.as_str(),
            Enclosing::Body(..) => "",
        });
        let mut parts = Vec::from_iter(scopes.filter(|part| !part.is_empty()));
        parts.reverse();
        Name::new(&parts.join("::"))
    }

    /// The class whose code a context is in, even from within a body.
    pub fn class_around(&self, context: &Context) -> Option<ClassRef> {
        self.enclosing_scopes(context.enclosing).find_map(|scope| match scope {
            Enclosing::Class(class) => Some(class),
            _ => None,
        })
    }

    /// Whether the class is a template or lies in one.
    pub fn is_templated(&self, class: ClassRef) -> bool {
        self.is_in_template(&self.context_in(class.file, Scope::Class(class.index), Bindings::NONE))
    }

    pub fn is_in_template(&self, context: &Context) -> bool {
        let mut scopes = self.enclosing_scopes(context.enclosing);
        !context.parameters.is_empty() || scopes.any(|scope| !self.parameters_in(scope).0.is_empty())
    }

    /// The template parameters that a scope brings in, and what they are bound to.
    pub(super) fn parameters_in(&self, scope: Enclosing) -> (&'db [TemplateParameter], Bindings) {
        match scope {
            Enclosing::Class(class) => (parameters_of(&class.syntax(self.db).template), class.bindings),
            Enclosing::Body(file, body, bindings) => (self.context_of_body(file, body, bindings).parameters, bindings),
            Enclosing::Namespace(_) | Enclosing::Unknown(_) => (&[], Bindings::NONE),
        }
    }
}
