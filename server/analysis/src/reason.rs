//! Why a call's list of targets is not whole and closed.

use devirt_model::{Cause, ClassId, Db, Doubt, Failure, Location, Name};

use crate::doubts::Obstacle;
use crate::view::View;
use crate::wording::class_text;
use crate::world;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reason(pub(crate) Why);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Why {
    Obstacle(Obstacle),
    /// Code outside the project can derive from the class.
    Api(ClassId),
    /// No class at or below this one has a body for the method.
    NoBody(ClassId),
    /// Every class at or below this one is abstract, so the object is of a class from elsewhere.
    NoConcreteClass(ClassId),
    /// Of the call of this name.
    UnknownReceiver(Name),
    /// The same, where it is known what failed.
    Unresolved(Failure),
    /// The same, where it depends on the arguments of a template.
    UnknownInstances(Name),
    /// The method of this name is a library's whose header is not there.
    MissingLibrary(Name),
    /// Code outside the project can give the template around the call other arguments.
    ApiTemplate,
}

impl From<Obstacle> for Reason {
    fn from(obstacle: Obstacle) -> Self {
        Self(Why::Obstacle(obstacle))
    }
}

impl Reason {
    /// Names its kind in output that programs read, so it never changes.
    pub fn code(self) -> &'static str {
        match self.0 {
            Why::Obstacle(Obstacle::Doubt(doubt, _)) => doubt.cause.code(),
            Why::Obstacle(Obstacle::Crossing(_, exposure)) => exposure.cause.code(),
            Why::Obstacle(Obstacle::Library(_)) => "library",
            Why::Obstacle(Obstacle::Observed(_)) => "profile",
            Why::Api(_) => "api",
            Why::NoBody(_) => "no-body",
            Why::NoConcreteClass(_) => "no-concrete-class",
            Why::UnknownReceiver(_) | Why::Unresolved(_) => "unknown-receiver",
            Why::UnknownInstances(_) => "template",
            Why::MissingLibrary(_) => "library",
            Why::ApiTemplate => "api",
        }
    }

    /// Without its place. Names from the source stand between backticks.
    pub fn text(self, db: &dyn Db) -> String {
        match self.0 {
            Why::Obstacle(obstacle) => obstacle.text(db),
            Why::Api(class) if world::is_open_by_default(db, class) => {
                format!("{} counts as API, since the build does not tell who uses it", class_text(db, class))
            }
            Why::Api(class) => format!("{} is API, which outside code can derive from", class_text(db, class)),
            Why::NoBody(class) => format!("no class that ships has a body for it below {}", class_text(db, class)),
            Why::NoConcreteClass(class) => format!("no concrete class that ships is below {}", class_text(db, class)),
            Why::UnknownReceiver(name) => format!("the receiver or the overload of `{name}` was not resolved"),
            Why::Unresolved(failure) => failure.to_string(),
            Why::UnknownInstances(name) => {
                format!("the receiver of `{name}` depends on a template whose instances are not all known")
            }
            Why::MissingLibrary(name) => format!("`{name}` is a method of a library whose header is not there"),
            Why::ApiTemplate => "the template is API, which outside code can give other classes".to_owned(),
        }
    }

    pub fn location(self, db: &dyn Db) -> Option<Location> {
        match self.0 {
            Why::Obstacle(obstacle) => obstacle.location(db),
            Why::Api(class) | Why::NoBody(class) | Why::NoConcreteClass(class) => Some(class.declaration(db)?.name),
            Why::UnknownReceiver(_)
            | Why::Unresolved(_)
            | Why::UnknownInstances(_)
            | Why::MissingLibrary(_)
            | Why::ApiTemplate => None,
        }
    }

    /// The text, then `, at src/plugins.cpp:12`.
    pub fn text_with_place(self, db: &dyn Db) -> String {
        let place = self.location(db).map(|at| format!(", at {}:{}", at.file.path(db), at.line(db)));
        self.text(db) + &place.unwrap_or_default()
    }

    pub(crate) fn doubt(self) -> Option<Doubt> {
        match self.0 {
            Why::Obstacle(Obstacle::Doubt(doubt, _)) => Some(doubt),
            Why::Obstacle(Obstacle::Crossing(name, by)) => Some(Doubt::new(name, by.effects, by.cause)),
            _ => None,
        }
    }
}

impl Obstacle {
    /// Whether it makes a list of targets a bet, and leaves it whole.
    pub(crate) fn is_crossing(self) -> bool {
        self.cause().is_some_and(Cause::is_crossing)
    }
}

/// The first reason of each weight against a list of targets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Caveats {
    /// There is, or the project may have, a target that cannot be listed.
    pub(crate) unlisted: Option<Reason>,
    /// Code from elsewhere could add a target.
    pub(crate) bet: Option<Reason>,
}

impl Caveats {
    /// Those of `obstacles` that count in the view.
    pub(crate) fn among(db: &dyn Db, view: View, obstacles: impl IntoIterator<Item = Obstacle>) -> Self {
        let mut caveats = Self::default();
        obstacles.into_iter().filter(|&each| view.has_obstacle(db, each)).for_each(|each| caveats.add(each));
        caveats
    }

    pub(crate) fn add(&mut self, obstacle: Obstacle) {
        let first = if obstacle.is_crossing() { &mut self.bet } else { &mut self.unlisted };
        first.get_or_insert(obstacle.into());
    }

    pub(crate) fn or(self, other: Self) -> Self {
        Self { unlisted: self.unlisted.or(other.unlisted), bet: self.bet.or(other.bet) }
    }

    pub(crate) fn or_bet(self, why: Option<Why>) -> Self {
        Self { bet: self.bet.or(why.map(Reason)), ..self }
    }
}
