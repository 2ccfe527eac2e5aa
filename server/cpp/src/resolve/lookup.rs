//! Name lookup in blocks and classes, and along a qualified name.

use devirt_cpp_syntax::ast::{Flags, Path, Qualifier, TemplateParameter};
use devirt_model::{File, Name};
use smallvec::SmallVec;

use super::{Context, Enclosing, LocalMeaning, Resolver};
use crate::index::symbols::{Container, Entity, Symbol, symbols};
use crate::item::{AliasRef, ClassRef, FunctionRef, VariableRef, outline};
use crate::library;
use crate::ty::{Base, Bindings, Ty};

pub type Functions = SmallVec<[FunctionRef; 2]>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Found {
    /// It depends on a template's parameter, has several meanings, or lies past a limit.
    #[default]
    Unknown,
    Nothing,
    Namespace(Name),
    Type(Ty),
    AliasTemplate(AliasRef),
    Functions(Functions),
    Variable(VariableRef),
    /// An enumerator, or another value of which only the type matters.
    Constant(Ty),
    /// A variable of the body that is being read, by its number there.
    Local(u32, Ty),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Want {
    Anything,
    Type,
    /// A type or a namespace, as before `::`.
    Scope,
}

impl Want {
    pub(super) fn accepts(self, entity: Entity) -> bool {
        match entity {
            Entity::Class(_) | Entity::Forward | Entity::Enum(_) | Entity::Alias(_) | Entity::Using(_) => true,
            Entity::Enumerator(_) | Entity::Function(_) | Entity::Variable(_) => self == Self::Anything,
            Entity::Specialization(_) | Entity::OutOfLineClass(_) => false,
        }
    }
}

impl Found {
    fn is_value(&self) -> bool {
        matches!(self, Self::Functions(_) | Self::Variable(_) | Self::Constant(_) | Self::Local(..))
    }

    pub(super) fn or_else(self, next: impl FnOnce() -> Self) -> Self {
        if self == Self::Nothing { next() } else { self }
    }
}

/// A declaration that bears the name that is being looked up.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub file: File,
    pub entity: Entity,
    pub bindings: Bindings,
}

impl Resolver<'_> {
    /// The arguments of a class or alias template are applied. Those of a function are left to the call.
    pub fn path(&self, path: &Path, want: Want, context: &Context) -> Found {
        self.nested(|| {
            let found = self.path_without_arguments(path, want, context);
            if let Some(class) = self.specialization_without_primary(path, &found, context) {
                return Found::Type(class.into());
            }
            match path.arguments() {
                Some(arguments) => self.apply_arguments(path.name, found, arguments, context),
                None => found,
            }
        })
    }

    pub fn path_without_arguments(&self, path: &Path, want: Want, context: &Context) -> Found {
        match path.qualifier() {
            Qualifier::None => self.unqualified(path.name, want, context),
            qualifier => self.inside(self.qualifier(qualifier, context), path.name, want, context.file),
        }
    }

    pub fn qualifier(&self, qualifier: &Qualifier, context: &Context) -> Found {
        match qualifier {
            Qualifier::None => Found::Nothing,
            Qualifier::Global => Found::Namespace(Name::default()),
            Qualifier::Path(path) => self.path(path, Want::Scope, context),
            Qualifier::Decltype(expression) => Found::Type(self.decltype(expression, context)),
        }
    }

    /// Qualified lookup, as seen from `file`.
    pub(super) fn inside(&self, scope: Found, name: Name, want: Want, file: File) -> Found {
        match scope {
            Found::Namespace(namespace) => {
                self.remembered(&self.memory.qualified, (file, namespace, name, want), || {
                    self.in_namespace(file, namespace, name, want)
                })
            }
            Found::Type(ty) => match ty.bare() {
                Some(Base::Class(class)) => self
                    .member(class, name, want)
                    .or_else(|| if self.is_fully_known(class) { Found::Nothing } else { Found::Unknown }),
                Some(Base::Enum(..)) => Found::Constant(ty),
                Some(Base::Opaque(_, arguments)) if !arguments.has_unknown_part(self.db) => Found::Nothing,
                _ => Found::Unknown,
            },
            Found::Nothing => Found::Nothing,
            _ => Found::Unknown,
        }
    }

    fn unqualified(&self, name: Name, want: Want, context: &Context) -> Found {
        for local in context.locals.iter().rev().filter(|local| local.name == name) {
            match &local.meaning {
                LocalMeaning::Found(found) if want == Want::Anything || !found.is_value() => return found.clone(),
                _ => {}
            }
        }
        if let Some(found) = self.template_parameter((context.parameters, context.bindings), name) {
            return found;
        }
        for scope in self.enclosing_scopes(context.enclosing) {
            let found = self.template_parameter(self.parameters_in(scope), name).unwrap_or_else(|| match scope {
                Enclosing::Class(class) => self.member(class, name, want),
                Enclosing::Body(file, body, bindings) => {
                    let hits = hits(symbols(self.db, file).named(Container::Body(body), name), want, file, bindings);
                    self.meaning(name, &hits, want)
                }
                Enclosing::Namespace(from) | Enclosing::Unknown(from) => self.outward(from, name, want, context),
            });
            if found != Found::Nothing {
                return found;
            }
        }
        Found::Nothing
    }

    fn template_parameter(&self, (all, bindings): (&[TemplateParameter], Bindings), name: Name) -> Option<Found> {
        all.iter().find(|parameter| parameter.name == name)?;
        Some(Found::Type(bindings.get(self.db, name).unwrap_or(Base::Parameter(name).into())))
    }

    /// Looks in a class and its bases. A name hides those of the classes above it.
    pub fn member(&self, class: ClassRef, name: Name, want: Want) -> Found {
        self.remembered(&self.memory.members, (class, name, want), || self.find_member(class, name, want))
    }

    fn find_member(&self, class: ClassRef, name: Name, want: Want) -> Found {
        let own = self.own_member(class, name, want);
        if own != Found::Nothing || class.syntax(self.db).bases.is_empty() {
            return own;
        }
        let mut best: Option<(ClassRef, Found)> = None;
        self.walk_bases(class, |base| {
            let found = self.own_member(base, name, want);
            let is_hidden_above = found != Found::Nothing;
            match &mut best {
                _ if !is_hidden_above => {}
                None => best = Some((base, found)),
                // Along two paths to a virtual base, the lower declaration dominates.
                Some((owner, _)) if self.distance(base, *owner).is_some() => best = Some((base, found)),
                Some((owner, known)) if *known == found || self.distance(*owner, base).is_some() => {}
                // Only the bases of different `#if` branches can both have it.
                Some((_, known)) => *known = Found::Unknown,
            }
            !is_hidden_above
        });
        best.map_or(Found::Nothing, |(_, found)| found)
    }

    fn own_member(&self, class: ClassRef, name: Name, want: Want) -> Found {
        if class.name(self.db) == name {
            return Found::Type(class.into());
        }
        if !self.is_agreed(class, name) {
            return Found::Unknown;
        }
        let named = symbols(self.db, class.file).named(Container::Class(class.index), name);
        if named.is_empty() {
            return Found::Nothing;
        }
        self.meaning(name, &hits(named, want, class.file, class.bindings), want).or_else(|| {
            if named.iter().any(|symbol| symbol.entity == Entity::Forward) {
                self.definition_of_nested(class, name)
            } else {
                Found::Nothing
            }
        })
    }

    /// What the declarations of one scope make of a name. Values hide types, and functions add up.
    pub(super) fn meaning(&self, name: Name, hits: &[Hit], want: Want) -> Found {
        let mut functions = Functions::new();
        let mut others: SmallVec<[(Hit, Found); 2]> = SmallVec::new();
        for &hit in hits {
            match self.meaning_of(hit, want) {
                Found::Nothing => {}
                Found::Functions(more) => functions.extend(more),
                other => others.push((hit, other)),
            }
        }
        if !functions.is_empty() {
            return Found::Functions(functions);
        }
        if others.iter().any(|(_, found)| found.is_value()) {
            others.retain(|(_, found)| found.is_value());
        }
        if others.windows(2).all(|pair| pair[0].1 == pair[1].1) {
            return others.pop().map_or(Found::Nothing, |(_, found)| found);
        }
        self.choose_among_rivals(name, others)
    }

    /// The same name means different things, in different `#if` branches or headers.
    fn choose_among_rivals(&self, name: Name, mut rivals: SmallVec<[(Hit, Found); 2]>) -> Found {
        let base_of = |found: &Found| match found {
            Found::Type(ty) => Some(ty.base),
            Found::AliasTemplate(alias) => {
                Some(self.resolve(&alias.syntax(self.db).target, &self.context_of_alias(*alias)).base)
            }
            _ => None,
        };
        let dispatches =
            |found: &Found| matches!(base_of(found), Some(Base::Class(class)) if self.may_be_polymorphic(class));
        let types = rivals.iter().filter_map(|(_, found)| match found {
            Found::Variable(variable) => Some(self.variable_type(*variable)),
            _ => None,
        });
        let types: SmallVec<[Ty; 2]> = types.collect();
        let leads_to_object = |&ty: &Ty| dispatches(&Found::Type(library::smart_pointee(self, ty).unwrap_or(ty)));
        if types.windows(2).any(|pair| pair[0].base != pair[1].base) && types.iter().any(leads_to_object) {
            return Found::Unknown;
        }
        // A class that loses here is itself in doubt. The target of an alias is not, so no alias may be picked.
        if rivals.iter().any(|(hit, found)| !matches!(hit.entity, Entity::Class(_)) && dispatches(found)) {
            let as_class = |(_, found): &(Hit, Found)| match *found {
                Found::Type(ty) if ty.class().is_some_and(|class| ty == class.into()) => Some(ty),
                _ => None,
            };
            let classes: Option<Vec<Ty>> = rivals.iter().map(as_class).collect();
            let either = classes.map(|classes| Base::Either(name, Bindings::unnamed(self.db, classes)));
            return Found::Type(either.unwrap_or(Base::Dependent(name)).into());
        }
        // Nor between `unique_ptr<Door>` and `unique_ptr<Gate>`.
        let held = |(_, found): &(Hit, Found)| match found {
            Found::Type(ty) => self.polymorphic_arguments(*ty),
            _ => Vec::new(),
        };
        if rivals.windows(2).any(|pair| held(&pair[0]) != held(&pair[1])) {
            return Found::Type(Base::Dependent(name).into());
        }
        if rivals.iter().any(|(hit, _)| !self.flags_of(*hit).contains(Flags::UNLIKELY)) {
            rivals.retain(|(hit, _)| !self.flags_of(*hit).contains(Flags::UNLIKELY));
        }
        let is_in_one_file = rivals.iter().all(|(hit, _)| hit.file == rivals[0].0.file);
        let is_class = |(hit, _): &(Hit, Found)| matches!(hit.entity, Entity::Class(_) | Entity::OutOfLineClass(_));
        if is_in_one_file || !rivals.iter().any(is_class) {
            // Where a third party's container stands for the standard's, the one that we know says more.
            let known = rivals.iter().position(|(_, found)| !base_of(found).is_some_and(Base::may_be_any_type));
            rivals.swap_remove(known.unwrap_or(0)).1
        } else {
            Found::Type(Base::Dependent(name).into())
        }
    }

    /// The patterns of the project's polymorphic classes among a type's arguments, at any depth.
    fn polymorphic_arguments(&self, ty: Ty) -> Vec<ClassRef> {
        let mut classes = Vec::new();
        for argument in ty.inner().types(self.db) {
            if let Base::Class(class) = argument.base
                && !class.is_library(self.db)
                && self.may_be_polymorphic(class)
            {
                classes.push(class.pattern());
            }
            classes.extend(self.polymorphic_arguments(argument));
        }
        classes
    }

    fn flags_of(&self, hit: Hit) -> Flags {
        let outline = outline(self.db, hit.file);
        match hit.entity {
            Entity::Class(index) | Entity::OutOfLineClass(index) => outline.classes[index as usize].flags,
            Entity::Alias(index) => outline.aliases[index as usize].flags,
            Entity::Variable(index) => outline.variables[index as usize].flags,
            _ => Flags::empty(),
        }
    }

    fn meaning_of(&self, Hit { file, entity, bindings }: Hit, want: Want) -> Found {
        match entity {
            Entity::Class(index) | Entity::OutOfLineClass(index) => {
                let class = ClassRef::new(file, index, bindings);
                let is_template = !self.own_parameters(class).is_empty();
                Found::Type(if is_template { Base::Template(class) } else { Base::Class(class) }.into())
            }
            Entity::Enum(index) => Found::Type(Base::Enum(file, index).into()),
            Entity::Enumerator(index) => Found::Constant(Base::Enum(file, index).into()),
            Entity::Function(index) => {
                Found::Functions([FunctionRef::new(file, index, bindings)].into_iter().collect())
            }
            Entity::Variable(index) => Found::Variable(VariableRef::new(file, index, bindings)),
            Entity::Alias(index) => {
                let alias = AliasRef::new(file, index, bindings);
                let syntax = alias.syntax(self.db);
                match syntax.template {
                    Some(_) => Found::AliasTemplate(alias),
                    None => self.alias_target(&syntax.target, want, &self.context_of_alias(alias)),
                }
            }
            Entity::Using(index) => self.follow_using(file, index, bindings, want),
            Entity::Forward | Entity::Specialization(_) => Found::Nothing,
        }
    }

    /// Lookup ignores the order of declarations, so `using ::abs;` in `std` and `using std::abs;` outside it form a
    /// circle. Neither adds anything to itself.
    fn follow_using(&self, file: File, index: u32, bindings: Bindings, want: Want) -> Found {
        let using_at = |file, index: u32| &outline(self.db, file).usings[index as usize];
        let using = using_at(file, index);
        let context = self.context_in(file, using.scope, bindings);
        let is_same =
            |&(enclosing, file, index): &_| enclosing == context.enclosing && using_at(file, index).path == using.path;
        if self.open_usings.borrow().iter().any(is_same) {
            self.circles.set(self.circles.get().wrapping_add(1));
            return Found::Nothing;
        }
        self.open_usings.borrow_mut().push((context.enclosing, file, index));
        let found = self.path(&using.path, want, &context);
        self.open_usings.borrow_mut().pop();
        found
    }
}

fn hits(symbols: &[Symbol], want: Want, file: File, bindings: Bindings) -> SmallVec<[Hit; 4]> {
    let accepted = symbols.iter().filter(|symbol| want.accepts(symbol.entity));
    accepted.map(|symbol| Hit { file, entity: symbol.entity, bindings }).collect()
}
