//! Picking the specialization of a class template for its arguments.
//!
//! Often an argument is a constant that only a compiler can evaluate. If the candidates have the same bases and no
//! virtual methods, the primary template then stands in for them all, in the members on which they agree.

use devirt_cpp_syntax::ast::{BaseClause, Layer, Path, Qualifier, Scope, Type};
use devirt_cpp_syntax::sees;
use devirt_model::{Db, File, Name, name};
use smallvec::SmallVec;

use super::types::Types;
use super::{Context, Enclosing, Found, Likeness, Resolver, Want};
use crate::index::declarations::declarations;
use crate::index::symbols::{Container, Entity, symbols};
use crate::index::units::is_unit;
use crate::index::written::last_name;
use crate::item::{ClassRef, outline, parameters_of};
use crate::ty::{Base, Bindings, Ty};

/// Of a template with more specializations than this, no instance is resolved.
const MAX_SPECIALIZATIONS: usize = 48;

/// The name of the first binding of a primary template that stands in for its specializations.
pub fn stand_in_mark() -> Name {
    name!("?")
}

impl ClassRef {
    /// Whether it is a primary template that may be any of its specializations.
    pub fn is_stand_in(self, db: &dyn Db) -> bool {
        self.bindings.entries(db).first().is_some_and(|&(first, _)| first == stand_in_mark())
    }
}

impl Resolver<'_> {
    /// `bindings` are those of `instance`, also where that is the template itself.
    pub(super) fn specialize(&self, primary: ClassRef, instance: ClassRef, bindings: Bindings, user: File) -> Ty {
        let specializations = self.specializations(primary, user);
        if specializations.is_empty() {
            return instance.into();
        }
        let unsure = Base::Dependent(primary.name(self.db)).into();
        if specializations.len() > MAX_SPECIALIZATIONS {
            return unsure;
        }
        let all = bindings.entries(self.db);
        let arguments = self.flattened(all[all.len() - self.own_parameters(primary).len()..].iter().map(|&(_, ty)| ty));
        // A pattern that is being deduced against is most likely meant for the primary template.
        let is_pattern = arguments.iter().any(|each| matches!(each.base, Base::Slot(_)));
        let mut matches: SmallVec<[(usize, ClassRef); 2]> = SmallVec::new();
        for &specialization in &specializations {
            match self.match_specialization(specialization, &arguments) {
                (Likeness::Same, class) => matches.push((parameters_of(&class.syntax(self.db).template).len(), class)),
                (Likeness::Unsure, _) if !is_pattern => {
                    let marked = [(stand_in_mark(), Ty::default())].into_iter().chain(all.iter().copied());
                    let stand_in = || ClassRef { bindings: Bindings::new(self.db, marked), ..primary }.into();
                    return if self.can_stand_in(primary, &specializations) { stand_in() } else { unsure };
                }
                _ => {}
            }
        }
        matches.sort_by_key(|&(freedom, _)| freedom);
        match *matches {
            [] => instance.into(),
            [(_, only)] | [(0, only), (1.., _), ..] => only.into(),
            _ => unsure,
        }
    }

    fn can_stand_in(&self, primary: ClassRef, specializations: &[ClassRef]) -> bool {
        !specializations.iter().chain([&primary]).any(|&each| self.declares_virtual(each))
            && specializations.iter().all(|&each| self.has_bases_of(primary, each))
    }

    /// As `Box<bool> : Holder<bool>` has those of `Box<T> : Holder<T>`.
    fn has_bases_of(&self, primary: ClassRef, specialization: ClassRef) -> bool {
        let (general, special) = (primary.syntax(self.db), specialization.syntax(self.db));
        if general.bases == special.bases {
            return true;
        }
        let outline_of = |base: &BaseClause| (last_name(&base.class), base.is_virtual);
        if !general.bases.iter().map(outline_of).eq(special.bases.iter().map(outline_of)) {
            return false;
        }
        let written = special.path.arguments().unwrap_or_default();
        let arguments = self.expand(written, &self.context_of_class(specialization));
        let expected = self.base_clauses(self.unspecialized(primary, &arguments));
        let is_same = |(&one, &other): (&Ty, &Ty)| one.class().is_some() && self.compare(one, other) == Likeness::Same;
        expected.iter().zip(self.base_clauses(specialization).iter()).all(is_same)
    }

    /// Whether a member means the same in every class that this one stands in for.
    pub(super) fn is_agreed(&self, class: ClassRef, name: Name) -> bool {
        if !class.is_stand_in(self.db) {
            return true;
        }
        let own = self.member_types(class, name);
        let may_be_inherited = !class.syntax(self.db).bases.is_empty();
        self.specializations(class.pattern(), class.file).into_iter().all(|each| {
            let theirs = self.member_types(each, name);
            theirs.is_empty() && !may_be_inherited
                || theirs.iter().all(|written| written.is_some() && own.contains(written))
                    && theirs.is_empty() == own.is_empty()
        })
    }

    /// The type of each declaration of a member, or a function's result, as written.
    fn member_types(&self, class: ClassRef, name: Name) -> SmallVec<[Option<&Type>; 4]> {
        let outline = outline(self.db, class.file);
        let named = symbols(self.db, class.file).named(Container::Class(class.index), name).iter();
        let written = named.map(|symbol| match symbol.entity {
            Entity::Alias(index) => Some(&outline.aliases[index as usize].target),
            Entity::Function(index) => outline.functions[index as usize].result.as_ref(),
            Entity::Variable(index) => Some(&outline.variables[index as usize].declared),
            _ => None,
        });
        written.collect()
    }

    /// Uses of its members may be resolved to those of a primary template or of another specialization.
    pub fn is_specialized(&self, class: ClassRef) -> bool {
        let syntax = class.syntax(self.db);
        syntax.path.arguments().is_some()
            || syntax.template.is_some() && !self.specializations(class.pattern(), class.file).is_empty()
    }

    fn flattened(&self, types: impl Iterator<Item = Ty>) -> Types {
        let mut flat = Types::new();
        for ty in types {
            match ty.base {
                Base::Pack(elements) => flat.extend(elements.types(self.db)),
                _ => flat.push(ty),
            }
        }
        flat
    }

    pub(super) fn specializations(&self, primary: ClassRef, user: File) -> SmallVec<[ClassRef; 4]> {
        let syntax = primary.syntax(self.db);
        let of = |file, entity| match entity {
            Entity::Specialization(index) => Some(ClassRef::new(file, index, primary.bindings)),
            _ => None,
        };
        if let Scope::Class(outer) = syntax.scope {
            let named = symbols(self.db, primary.file).named(Container::Class(outer), syntax.path.name);
            return named.iter().filter_map(|symbol| of(primary.file, symbol.entity)).collect();
        }
        let home = symbols(self.db, primary.file).namespaces.path(syntax.scope);
        let in_sight = declarations(self.db, syntax.path.name).specializations.iter().filter(|each| {
            each.file == primary.file
                || (!is_unit(self.db, each.file) || each.file == user) && sees(self.db, each.file, primary.file)
        });
        let is_at_home = |namespace: Name, class: ClassRef| {
            namespace == home || class.syntax(self.db).path.qualifier() != &Qualifier::None
        };
        let all =
            in_sight.filter_map(|each| of(each.file, each.entity).filter(|&class| is_at_home(each.namespace, class)));
        all.take(MAX_SPECIALIZATIONS + 1).collect()
    }

    /// The one that is written as `path`, of a template that is only declared: `Signal<R(A...)>`.
    pub(super) fn lone_specialization(&self, path: &Path, user: File) -> Found {
        let all = declarations(self.db, path.name).specializations.iter();
        let in_sight = all.filter_map(|each| match each.entity {
            Entity::Specialization(index) if sees(self.db, user, each.file) => {
                Some(ClassRef::new(each.file, index, Bindings::NONE))
            }
            _ => None,
        });
        match Vec::from_iter(in_sight.filter(|each| each.syntax(self.db).path.arguments() == path.arguments()))[..] {
            [only] => Found::Type(only.into()),
            _ => Found::Unknown,
        }
    }

    /// `Signal<void(int)>`, where the template is only declared and just one of its specializations can fit.
    pub(super) fn specialization_without_primary(
        &self,
        path: &Path,
        found: &Found,
        context: &Context,
    ) -> Option<ClassRef> {
        let written =
            path.arguments().filter(|_| *found == Found::Type(Base::Opaque(path.name, Bindings::NONE).into()))?;
        let all = declarations(self.db, path.name);
        let home = all.specializations.first()?.namespace;
        let is_one_template = all.forward.iter().chain(&all.specializations).all(|each| each.namespace == home);
        if !is_one_template || !self.is_in_namespace(path, context) {
            return None;
        }
        let arguments = self.flattened(self.expand(written, context).into_iter());
        if arguments.iter().any(|each| each.has_unknown_part(self.db) || each.is(Layer::Pack)) {
            return None;
        }
        let visible =
            all.specializations.iter().filter(|each| !is_unit(self.db, each.file) || each.file == context.file);
        let mut only = None;
        for (count, each) in visible.enumerate() {
            let Entity::Specialization(index) = each.entity else { return None };
            let specialization = ClassRef::new(each.file, index, Bindings::NONE);
            let patterns = specialization.syntax(self.db).path.arguments()?;
            let is_open_ended = patterns.last().is_some_and(|last| last.layers.outermost() == Some(Layer::Pack));
            // The declaration's defaults are not filled in.
            if count >= MAX_SPECIALIZATIONS || patterns.len() != arguments.len() && !is_open_ended {
                return None;
            }
            match self.match_specialization(specialization, &arguments) {
                (Likeness::Different, _) => {}
                (Likeness::Same, class) if only.is_none() => only = Some(class),
                _ => return None,
            }
        }
        only
    }

    /// Whether lookup comes to a namespace for the name, and not to a class's member.
    fn is_in_namespace(&self, path: &Path, context: &Context) -> bool {
        let has_member = |scope| matches!(scope, Enclosing::Class(class) if self.member(class, path.name, Want::Type) != Found::Nothing);
        match path.qualifier() {
            Qualifier::None => !self.enclosing_scopes(context.enclosing).any(has_member),
            qualifier => matches!(self.qualifier(qualifier, context), Found::Namespace(_)),
        }
    }

    fn match_specialization(&self, specialization: ClassRef, arguments: &[Ty]) -> (Likeness, ClassRef) {
        let syntax = specialization.syntax(self.db);
        let parameters = parameters_of(&syntax.template);
        let bindings = self.with_slots(specialization.bindings, parameters);
        let context = Context { bindings, ..self.context_of_class(specialization.pattern()) };
        let patterns = self.expand(syntax.path.arguments().unwrap_or_default(), &context);
        let mut slots = vec![None; parameters.len()];
        let is_open_ended = patterns.last().is_some_and(|last| last.is(Layer::Pack));
        // The arguments that a specialization leaves out are defaults, which are taken to match.
        let compared = if is_open_ended { arguments } else { &arguments[..patterns.len().min(arguments.len())] };
        let is_cut = compared.len() < arguments.len() && self.is_variadic(specialization);
        let likeness = if is_cut { Likeness::Different } else { self.unify_all(&patterns, compared, &mut slots) };
        let deduced = parameters.iter().zip(slots).map(|(parameter, slot)| (parameter.name, slot.unwrap_or_default()));
        (likeness, ClassRef { bindings: specialization.bindings.extended(self.db, deduced), ..specialization })
    }

    fn is_variadic(&self, specialization: ClassRef) -> bool {
        let primary = self.primary_of(specialization);
        primary.is_some_and(|primary| self.own_parameters(primary).iter().any(|parameter| parameter.is_pack))
    }
}
