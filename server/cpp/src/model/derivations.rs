//! The classes that a file derives from by giving them to templates.

use devirt_cpp_syntax::ast::{Path, TemplateArgument, TemplateParameter};
use devirt_cpp_syntax::{asks_about_hierarchy, positions, template_arguments};
use devirt_model::{ClassId, Db, File, Key, KeyKind, Name, Span, name};
use rustc_hash::FxHashSet;

use super::deductions::mixin_names;
use super::identity::{is_mixin, sure_id};
use super::instances::written_instances;
use crate::index::declarations::{NameKey, declarations};
use crate::index::keys;
use crate::index::written::{Named, last_name, walk_type};
use crate::item::{ClassRef, outline, parameters_of, qualifier_name};
use crate::resolve::Resolver;
use crate::ty::{Base, Bindings};

/// Through how many templates an argument is followed on its way to a base clause.
const MAX_HANDOVERS: u8 = 3;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Derivations {
    /// Those of mixins.
    pub instances: Vec<ClassId>,
    /// The names that go to a template which may derive from them, in a way that no instance above shows, each with
    /// that template.
    pub doubted: Vec<(Name, Name)>,
    /// The classes that the instances have as arguments, by their own names, each with the template.
    pub accounted: FxHashSet<(Name, Name)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Derives {
    Never,
    /// It is a mixin, and does nothing else of the kind.
    Openly,
    Perhaps,
}

#[salsa::tracked]
pub fn derivations(db: &dyn Db, file: File) -> Derivations {
    let (mut all, mut seen) = (Derivations::default(), FxHashSet::default());
    for &TemplateArgument { template, argument, .. } in template_arguments(db, file) {
        let is_asked = asks_about_hierarchy(&template);
        let derives = if is_asked { Derives::Perhaps } else { derives_as_seen_from(db, file, template, MAX_HANDOVERS) };
        if derives == Derives::Openly && seen.insert(template) {
            let Derivations { instances, accounted, .. } = mixin_instances(db, file, template);
            all.instances.extend(instances);
            all.accounted.extend(accounted);
        }
        let is_doubted =
            derives == Derives::Perhaps || derives == Derives::Openly && !all.accounted.contains(&(argument, template));
        if is_doubted && !all.doubted.contains(&(argument, template)) {
            all.doubted.push((argument, template));
        }
    }
    // Any file may leave such an argument out.
    for (template, argument) in keys::default_arguments(outline(db, file)) {
        if derives_as_seen_from(db, file, template, MAX_HANDOVERS) != Derives::Never {
            all.doubted.push((argument, template));
        }
    }
    all
}

/// What a file derives by writing the arguments of one mixin.
#[salsa::tracked]
pub fn mixin_instances(db: &dyn Db, file: File, mixin: Name) -> Derivations {
    let (resolver, mut all) = (Resolver::new(db), Derivations::default());
    for &instance in &written_instances(db, file, mixin).known {
        add_instance(&resolver, instance, &mut all.instances, |name| _ = all.accounted.insert((name, mixin)));
    }
    all
}

fn add_instance(resolver: &Resolver, instance: ClassRef, ids: &mut Vec<ClassId>, mut account: impl FnMut(Name)) {
    let db = resolver.db;
    let mut is_whole = true;
    let mut add = |class: ClassRef| {
        if class.bindings != Bindings::NONE && is_mixin(db, class) {
            is_whole &=
                resolver.bases(class).iter().all(|(_, base)| matches!(base.base, Base::Class(_) | Base::Opaque(..)));
            ids.extend(sure_id(db, class).filter(|id| !ids.contains(id)));
        }
        true
    };
    add(instance);
    resolver.walk_bases(instance, &mut add);
    for argument in instance.bindings.types(db).filter(|_| is_whole) {
        let elements =
            if let Base::Pack(elements) = argument.base { elements.types(db).collect() } else { vec![argument] };
        elements.iter().filter_map(|each| each.class()).for_each(|class| account(class.name(db)));
    }
}

/// A template that the project does not declare may do anything.
fn derives_as_seen_from(db: &dyn Db, file: File, template: Name, handovers: u8) -> Derives {
    derives(db, NameKey::new(db, template), handovers).unwrap_or_else(|| {
        let is_parameter = || all_parameters(db, file).any(|parameter| parameter.name == template);
        let is_harmless = asks_about_hierarchy(&template) || is_parameter() && !is_any_mixin_an_argument(db);
        if is_harmless { Derives::Never } else { Derives::Perhaps }
    })
}

/// As in `make<Doubled, Pump>()`. Then any parameter that is a template may be that mixin.
#[salsa::tracked(returns(copy))]
fn is_any_mixin_an_argument(db: &dyn Db) -> bool {
    let is_given = |mixin: Name, file: File| {
        let is_inside = |offset| {
            let mut classes =
                outline(db, file).classes.iter().zip(positions(db, file).into_iter().flat_map(|it| &it.classes));
            classes.any(|(class, at)| class.path.name == mixin && at.position.whole.touches(offset))
        };
        template_arguments(db, file).iter().any(|it| it.argument == mixin && it.is_bare && !is_inside(it.offset))
    };
    let files = |mixin: Name| db.lookup(Key::new(KeyKind::Instantiates, &mixin)).iter();
    mixin_names(db).iter().any(|&mixin| files(mixin).any(|&file| is_given(mixin, file)))
}

fn all_parameters(db: &dyn Db, file: File) -> impl Iterator<Item = &TemplateParameter> {
    let outline = outline(db, file);
    let templates =
        outline.classes.iter().map(|each| &each.template).chain(outline.functions.iter().map(|each| &each.template));
    templates.flat_map(parameters_of)
}

/// `None` where no template has the name.
#[salsa::tracked(returns(copy))]
fn derives(db: &dyn Db, key: NameKey, handovers: u8) -> Option<Derives> {
    let name = key.name(db);
    let all = declarations(db, name);
    let files = all.shared.iter().chain(&all.private).chain(&all.specializations).map(|each| each.file);
    let mut files = Vec::from_iter(files.chain(db.lookup(keys::member_template(&name)).iter().copied()));
    files.dedup();
    files.into_iter().map(|file| derives_in(db, file, name, handovers)).max()
}

fn derives_in(db: &dyn Db, file: File, name: Name, handovers: u8) -> Derives {
    let outline = outline(db, file);
    let Some(positions) = positions(db, file) else { return Derives::Never };
    let hands_over = |parameters: &[TemplateParameter], given: Name, template: Name| {
        parameters.iter().any(|parameter| parameter.name == given)
            && template != name
            && handovers
                .checked_sub(1)
                .is_some_and(|left| derives_as_seen_from(db, file, template, left) != Derives::Never)
    };
    let hands_over_in = |parameters: &[TemplateParameter], span: Span, but: &[Name]| {
        let mut inside = template_arguments(db, file)
            .iter()
            .filter(|each| span.touches(each.offset) && !but.contains(&each.template));
        !parameters.is_empty() && inside.any(|each| hands_over(parameters, each.argument, each.template))
    };
    let has_inner_mixin = |span: Span, but: Option<u32>| {
        let inside = (0..)
            .zip(&positions.classes)
            .filter(|&(index, each)| Some(index) != but && span.touches(each.position.name.start));
        inside
            .map(|(index, _)| ClassRef::new(file, index, Bindings::NONE))
            .any(|inner| inner.syntax(db).template.is_none() && is_mixin(db, inner))
    };
    let mut derives = Derives::Never;
    for (index, class) in (0..).zip(&outline.classes).filter(|(_, class)| class.path.name == name) {
        let span = positions.classes[index as usize].position.whole;
        let is_open = is_mixin(db, ClassRef::new(file, index, Bindings::NONE));
        let bases = Vec::from_iter(class.bases.iter().filter(|_| is_open).filter_map(|base| last_name(&base.class)));
        // `Traits<Tree<T>>` hands over what was given to `Tree`, not what is given to `Traits`.
        let is_direct = |each: &&TemplateParameter| {
            class.path.arguments().is_none_or(|all| all.iter().any(|argument| last_name(argument) == Some(each.name)))
        };
        let direct = Vec::from_iter(parameters_of(&class.template).iter().filter(is_direct).cloned());
        if hands_over_in(&direct, span, &bases) || has_inner_mixin(span, Some(index)) {
            return Derives::Perhaps;
        }
        derives = derives.max(if is_open { Derives::Openly } else { Derives::Never });
    }
    let is_named = |path: &Path| path.name == name || qualifier_name(path) == Some(name);
    let mut functions =
        outline.functions.iter().zip(&positions.functions).filter(|(function, _)| is_named(&function.path));
    let in_function = functions.any(|(function, at)| {
        function.template.is_some()
            && (hands_over_in(parameters_of(&function.template), at.position.whole, &[])
                || has_inner_mixin(at.position.whole, None))
    });
    let in_alias = outline.aliases.iter().filter(|alias| alias.name == name).any(|alias| {
        let mut is_handed_over = false;
        walk_type(&alias.target, &mut |named| {
            if let Named::Instance(path) = named {
                let mut given = path.arguments().into_iter().flatten().filter_map(last_name);
                is_handed_over |= qualifier_name(path) != Some(name!("std"))
                    && given.any(|given| hands_over(parameters_of(&alias.template), given, path.name));
            }
        });
        is_handed_over
    });
    if in_function || in_alias { Derives::Perhaps } else { derives }
}
