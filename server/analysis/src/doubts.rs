//! Asks the model's doubts whether anything stands against a claim.

mod place;

use devirt_model::{
    Cause, ClassId, Db, Doubt, Effects, File, MethodId, Name, RaisedDoubt, Role, Visibility, class_patterns,
    doubts_about, is_dismissed,
};

use crate::crossings::{self, Exposure, Route};
use crate::hierarchy::{ancestry, children, cone};
use crate::wording::class_text;

/// Why a claim cannot be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Obstacle {
    /// With the file that raised it, unless a library did.
    Doubt(Doubt, Option<File>),
    /// The class or member of this name crosses to unseen code.
    Crossing(Name, Exposure),
    /// The class has subclasses in a library or in the runtime.
    Library(ClassId),
    /// A profile saw a class of this name where none was foreseen.
    Observed(Name),
}

impl From<RaisedDoubt> for Obstacle {
    fn from(raised: RaisedDoubt) -> Self {
        Self::Doubt(raised.doubt, Some(raised.file))
    }
}

impl Obstacle {
    pub(crate) fn text(self, db: &dyn Db) -> String {
        match self {
            Self::Doubt(doubt, _) if &*doubt.name == Doubt::ANY_NAME => format!("any name is {}", doubt.cause),
            Self::Doubt(doubt, _) => format!("`{}` is {}", doubt.name, doubt.cause),
            Self::Crossing(name, Exposure { cause, route, .. }) => match route {
                Route::Traced => format!("`{name}` is {cause}"),
                Route::Through(class) => {
                    format!("`{name}` is reached through the methods of {}, which is {cause}", class_text(db, class))
                }
                Route::Untraced => format!("`{name}` may be what is {cause}"),
            },
            Self::Observed(class) => format!("a profile saw `{class}`, which the analysis did not foresee"),
            Self::Library(class) => format!("{} has subclasses outside the project", class_text(db, class)),
        }
    }

    pub(crate) fn cause(self) -> Option<Cause> {
        match self {
            Self::Doubt(doubt, _) => Some(doubt.cause),
            Self::Crossing(_, exposure) => Some(exposure.cause),
            Self::Library(_) | Self::Observed(_) => None,
        }
    }

    /// Whether the settings leave it standing.
    pub(crate) fn stands(self, db: &dyn Db) -> bool {
        !self.cause().zip(self.file()).is_some_and(|(cause, file)| is_dismissed(db, file, cause))
    }

    /// The file that raised it. For a crossing that only a test makes, that test.
    pub(crate) fn file(self) -> Option<File> {
        match self {
            Self::Doubt(_, file) => file,
            Self::Crossing(_, exposure) => Some(exposure.file),
            Self::Library(_) | Self::Observed(_) => None,
        }
    }
}

pub(crate) fn about_class(db: &dyn Db, id: ClassId, effects: Effects) -> Option<Obstacle> {
    all_about_class(db, id, effects).next()
}

pub(crate) fn all_about_class(db: &dyn Db, id: ClassId, effects: Effects) -> impl Iterator<Item = Obstacle> {
    let class = id.get(db);
    let can_name_it = move |raised: &RaisedDoubt| {
        let is_in_scope =
            class.visibility > Visibility::File || Some(raised.file) == id.file(db) || !obeys_scope(raised.doubt.cause);
        is_in_scope && raised.can_mean(db, &class.qualified_name) && !is_unaware(db, raised, id, effects)
    };
    let by_name = doubts_about(db, id.language(db), class.name, effects).filter(move |_| !class.name.is_empty());
    let exposures = crossings::of_class(db, id).iter().filter(move |exposure| exposure.effects.intersects(effects));
    among(&class.doubts, effects, id.file(db))
        .chain(by_name.filter(can_name_it).map(Obstacle::from))
        .chain(by_pattern(db, id, effects))
        .chain(exposures.map(move |&exposure| Obstacle::Crossing(class.name, exposure)))
        .filter(move |obstacle| obstacle.stands(db))
}

/// A bundled library was written without the project. What was not read of it can derive from one of the project's
/// classes only if it includes that class, or has a mixin that is given it. Its templates can still call by name.
fn is_unaware(db: &dyn Db, raised: &RaisedDoubt, class: ClassId, asked: Effects) -> bool {
    let RaisedDoubt { doubt, file } = *raised;
    let is_bundled = |file: File| file.build(db).role == Role::Bundled;
    let Some(own) = class.file(db).filter(|&own| is_bundled(file) && !is_bundled(own)) else { return false };
    let may_use =
        (doubt.effects & asked).intersects(Effects::USE | Effects::REFLECT) && &*doubt.name != Doubt::ANY_NAME;
    !may_use
        && file.is_source(db)
        && obeys_scope(doubt.cause)
        && !class.semantics(db).sees(db, file, own)
        && cone(db, class).iter().all(|each| each.file(db) != Some(file))
}

/// Such as a shrinker's `-keep class app.bridge.** { *; }`.
fn by_pattern(db: &dyn Db, id: ClassId, effects: Effects) -> impl Iterator<Item = Obstacle> {
    let is_below = move |name: Name| ancestry(db, id).iter().any(|each| each.get(db).name == name);
    let matching = class_patterns(db, effects).filter(move |(pattern, file)| {
        file.language(db) == id.language(db)
            && pattern.matches(&id.get(db).qualified_name)
            && pattern.ancestor.is_none_or(is_below)
    });
    matching.map(|(pattern, file)| Obstacle::Doubt(pattern.doubt, Some(file)))
}

/// Why `class` may have more direct subclasses than the hierarchy shows.
#[salsa::tracked(returns(copy))]
pub(crate) fn about_subclasses(db: &dyn Db, class: ClassId) -> Option<Obstacle> {
    all_about_subclasses(db, class).next()
}

/// A verdict weighs them all, since one that a test raised costs shipped code nothing.
pub(crate) fn all_about_subclasses(db: &dyn Db, class: ClassId) -> impl Iterator<Item = Obstacle> {
    let listed = children(db, class).doubts.iter().filter(|raised| raised.doubt.effects.contains(Effects::EXTEND));
    let listed = listed.map(|raised| Obstacle::from(*raised)).filter(move |obstacle| obstacle.stands(db));
    let all = listed.chain(all_about_class(db, class, Effects::EXTEND));
    all.take_while(move |_| !class.get(db).is_final)
}

/// Why the members of `class` can be reached without their names, through it or through a subclass.
#[salsa::tracked(returns(copy))]
pub(crate) fn about_reflection(db: &dyn Db, class: ClassId) -> Option<Obstacle> {
    cone(db, class).iter().find_map(|&each| about_class(db, each, Effects::REFLECT))
}

/// Why advice on `class` should wait, though no list of targets is in doubt: a subclass at any depth is still being
/// typed, or may be made by code that it is handed to.
pub(crate) fn about_pending_subclass(db: &dyn Db, class: ClassId) -> Option<Obstacle> {
    let pending = cone(db, class).iter().find_map(|&each| about_class(db, each, Effects::PENDING));
    pending.or_else(|| about_handouts(db, class, Effects::EXTEND))
}

/// The same for advice on `method`, which unseen code may also call through its slot.
pub(crate) fn about_pending_overrider(db: &dyn Db, method: MethodId) -> Option<Obstacle> {
    about_method(db, method, Effects::PENDING)
        .or_else(|| about_pending_subclass(db, method.class))
        .or_else(|| about_handouts(db, method.class, Effects::REFLECT))
}

/// Of the class or of a subclass. It may type many bodies, so it is the last thing to ask. The front end leaves out
/// those that are dismissed, since it stops at the first of each effect.
pub(crate) fn about_handouts(db: &dyn Db, class: ClassId, effects: Effects) -> Option<Obstacle> {
    let mut all = cone(db, class).iter().flat_map(|&each| each.semantics(db).handouts(db, each));
    all.find(|raised| raised.doubt.effects.intersects(effects)).map(|raised| Obstacle::from(*raised))
}

/// The doubts of bodies are not among these.
pub(crate) fn about_method(db: &dyn Db, id: MethodId, effects: Effects) -> Option<Obstacle> {
    all_about_method(db, id, effects).next()
}

pub(crate) fn all_about_method(db: &dyn Db, id: MethodId, effects: Effects) -> impl Iterator<Item = Obstacle> {
    let method = id.get(db);
    let is_private_to_file = id.class.get(db).visibility == Visibility::File && method.overrides.is_empty();
    let can_name_it = move |raised: &RaisedDoubt| {
        !(is_unaware(db, raised, id.class, effects) || is_private_to_file && &*raised.doubt.name == Doubt::ANY_NAME)
    };
    let by_name = doubts_about(db, id.class.language(db), method.name, effects).filter(can_name_it);
    let exposure = if effects.contains(Effects::CALL) { crossings::of_method(db, id) } else { None };
    among(&method.doubts, effects, id.class.file(db))
        .chain(by_name.map(Obstacle::from))
        .chain(exposure.map(|exposure| Obstacle::Crossing(method.name, exposure)))
        .filter(move |obstacle| obstacle.stands(db))
}

/// Why `class` itself or a base may have an overrider of `method` that was not read. Other files cannot add one.
pub(crate) fn about_overrider_within(db: &dyn Db, class: ClassId, method: MethodId) -> Option<Obstacle> {
    let declares_it =
        |file: File| ancestry(db, class).iter().any(|&each| each != method.class && each.file(db) == Some(file));
    let raised = doubts_about(db, class.language(db), method.get(db).name, Effects::OVERRIDE);
    raised.filter(|raised| declares_it(raised.file)).map(Obstacle::from).find(|obstacle| obstacle.stands(db))
}

/// A doubt of the analysis's own, about what `class` runs for `method`.
pub(crate) fn raised_at(db: &dyn Db, class: ClassId, method: MethodId, cause: Cause) -> Obstacle {
    Obstacle::Doubt(Doubt::new(method.get(db).name, Effects::OVERRIDE, cause), class.file(db))
}

fn among(doubts: &[Doubt], effects: Effects, file: Option<File>) -> impl Iterator<Item = Obstacle> {
    let matching = doubts.iter().filter(move |doubt| doubt.effects.intersects(effects));
    matching.map(move |doubt| Obstacle::Doubt(*doubt, file))
}

/// Code that we failed to read is still bound by the language's scopes; reflection and templates are not.
fn obeys_scope(cause: Cause) -> bool {
    use Cause::{BrokenCode, ForeignCode, ForeignSubclass, Limit, SkippedFile, UnknownMacro, UnreadableFile};
    matches!(cause, BrokenCode | SkippedFile | UnreadableFile | Limit | ForeignCode | ForeignSubclass | UnknownMacro(_))
}
