//! Explains whether a class or a virtual method can be final.

use devirt_model::{ClassId, Db, Effects, Location, MethodId, MethodKind, Rewrite};

use super::{Explanation, Line, Section, tree};
use crate::dispatch::{dispatch_of, overriders};
use crate::doubts::{self, Obstacle};
use crate::finality::{Hindrance, hindrance};
use crate::hierarchy::cone;
use crate::wording::{class_text, counted, method_text};
use crate::{linking, world};

pub(super) fn of_class(db: &dyn Db, class: ClassId, location: Location) -> Explanation {
    let subclasses = cone(db, class).len() - 1;
    let (state, lines) = match hindrance(db, class) {
        Some(Hindrance::IsFinal) => ("is final", vec![]),
        Some(Hindrance::HasSubclasses) => {
            ("cannot be final", vec![Line::new(format!("it has {}", counted(subclasses, "subclass")))])
        }
        Some(Hindrance::IsAbstract) => ("cannot be final", vec![Line::new("it is abstract")]),
        Some(Hindrance::CannotSayIt(reason)) => ("cannot be marked final", vec![Line::new(reason)]),
        Some(Hindrance::Doubt(obstacle)) => ("may have a subclass", vec![doubt_line(db, obstacle)]),
        Some(Hindrance::Expected(at)) => {
            ("cannot be final", vec![Line::at("this compiles only while the class can have subclasses", Some(at))])
        }
        Some(Hindrance::CalledFromModule(call)) => ("cannot be final", vec![module_line(call)]),
        None if world::is_open(db, class) => ("has no subclass here, but is open", vec![open_line(db, class)]),
        None => ("can be final", vec![Line::new("it has no subclass, and no outside code can name it")]),
    };
    let mut sections = vec![Section { heading: "Why", lines }];
    if subclasses > 0 {
        sections.push(tree(db, class, |_| None));
    }
    Explanation { location, title: format!("{} {state}", class_text(db, class)), sections }
}

pub(super) fn of_method(db: &dyn Db, method: MethodId, location: Location) -> Explanation {
    let dispatch = dispatch_of(db, method);
    let overrides = overriders(db, method);
    let state = match overrides.len() {
        _ if method.get(db).is_final => "is final".to_owned(),
        0 if dispatch.obstacle.is_some() => "may have an override".to_owned(),
        0 => "has no override".to_owned(),
        count => format!("has {}", counted(count, "override")),
    };
    let overridden = method.get(db).overrides.iter().map(|&other| {
        Line::at(format!("it overrides {}", method_text(db, other)), other.declaration(db).map(|each| each.name))
    });
    let unseen_call = || {
        doubts::about_method(db, method, Effects::CALL)
            .or_else(|| doubts::about_reflection(db, method.class))
            .or_else(|| doubts::about_pending_overrider(db, method))
    };
    let doubt = dispatch.obstacle.or_else(unseen_call);
    let mut lines: Vec<Line> = overridden.chain(doubt.map(|obstacle| doubt_line(db, obstacle))).collect();
    if overrides.is_empty() && !method.get(db).is_final {
        lines.extend(against_closing(db, method));
    }
    lines.extend(purpose(db, method));
    lines.extend(dispatch.extensible.map(|class| open_line(db, class)));
    let mut sections = vec![Section { heading: "Facts", lines }];
    if !overrides.is_empty() {
        let overrides_it = |class| overrides.iter().any(|each| each.class == class).then(|| "overrides it".to_owned());
        sections.push(tree(db, method.class, overrides_it));
    }
    Explanation { location, title: format!("{} {state}", method_text(db, method)), sections }
}

/// What keeps `final` from a method that has no override.
fn against_closing(db: &dyn Db, method: MethodId) -> Option<Line> {
    if method.get(db).is_abstract || method.get(db).kind == MethodKind::Destructor {
        return None;
    }
    let refusal = method.class.rewriter(db).refusal(db, &Rewrite::MarkMethodFinal(method));
    linking::call_across_modules(db, method).map(module_line).or(refusal.map(Line::new))
}

/// Why it stays virtual even if nothing calls or overrides it.
fn purpose(db: &dyn Db, method: MethodId) -> Option<Line> {
    if method.get(db).kind != MethodKind::Ordinary {
        return None;
    }
    method.class.rewriter(db).refusal(db, &Rewrite::DropVirtual(method)).map(Line::new)
}

fn module_line(call: Location) -> Line {
    Line::at(
        "a loaded module calls it through the vtable; made direct, that call would be an undefined symbol",
        Some(call),
    )
}

fn doubt_line(db: &dyn Db, obstacle: Obstacle) -> Line {
    Line::at(obstacle.text(db), obstacle.location(db))
}

fn open_line(db: &dyn Db, class: ClassId) -> Line {
    let name = class_text(db, class);
    Line::new(if world::is_open_by_default(db, class) {
        format!("{name} counts as API, as the project's layout does not tell; `--world closed` says otherwise")
    } else {
        format!("{name} is API, so code outside the project may derive from it")
    })
}
