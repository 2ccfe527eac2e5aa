//! Explains a call: its targets, the proof, and the hierarchy below its receiver.

use devirt_model::{Callee, ClassId, Db, MethodId, VirtualCall, World};

use super::{Explanation, Line, Section, tree};
use crate::compilers::Toolchain;
use crate::dispatch::{Slot, is_abstract};
use crate::flow::{self, Origin, Step};
use crate::instantiation::may_be_constructed_in;
use crate::overview::definitions::body_of;
use crate::verdict::by_hierarchy;
use crate::wording::{class_text, counted, listed, method_text};
use crate::{InstanceCall, Proof, Reason, Site, Verdict, evidence, hot, is_in_test};

const MAX_TARGETS: usize = 12;
const MAX_ORIGINS: usize = 4;

pub(super) fn explain(db: &dyn Db, site: &Site) -> Explanation {
    let location = site.location;
    let Callee::Virtual(call) = &site.call.get(db).callee else { return unresolved(db, site) };
    let slot = Slot::of_call(db, call).seen_from(db, location.file);
    let answer = &site.answer;
    let count = count_text(site) + &site.tests_text().unwrap_or_default();
    let title = format!("{} is {}: {count}", method_text(db, call.method), answer.verdict.name());
    let mut sections = vec![
        targets(db, site),
        evidence::section(db, site),
        hot::section(db, site),
        Section { heading: "Why", lines: proof(db, site, call, slot) },
    ];
    if answer.verdict != Verdict::Direct && !slot.root(db).is_library(db) {
        sections.push(tree(db, slot.root(db), |class| remark(db, site, class)));
    }
    sections.push(forecast(db, site, slot));
    Explanation { location, title, sections }
}

/// The receiver is not known where the call is written, though the instances of a template may know it.
fn unresolved(db: &dyn Db, site: &Site) -> Explanation {
    let answer = &site.answer;
    let mut title = format!("`{}` is {}", site.name, answer.verdict.name());
    let mut why = Vec::from_iter(answer.reason.map(|reason| Line::at(reason.text(db), reason.location(db))));
    if answer.verdict == Verdict::Unknown {
        why.push(Line::new("so nothing is claimed of any method of this name"));
    } else {
        title += &format!(": {}", count_text(site));
    }
    let why = Section { heading: "Why", lines: why };
    let sections = vec![targets(db, site), instances(db, site), evidence::section(db, site), why];
    Explanation { location: site.location, title, sections }
}

fn count_text(Site { answer, .. }: &Site) -> String {
    counted(answer.count_outside_tests() as usize, if answer.verdict.is_complete() { "target" } else { "known target" })
}

fn instances(db: &dyn Db, site: &Site) -> Section {
    let all = site.instances(db);
    let line = |instance: &InstanceCall| {
        let outcome = match &instance.answer {
            None => "not virtual".to_owned(),
            Some(answer) if answer.targets.is_empty() => answer.verdict.name().to_owned(),
            Some(answer) => {
                let targets = answer.targets.iter().take(MAX_ORIGINS).map(|&target| method_text(db, target));
                let more = if answer.targets.len() > MAX_ORIGINS { ", among others" } else { "" };
                format!("{}: {}{more}", answer.verdict.name(), listed(targets))
            }
        };
        Line::new(format!("with `{}` it is {outcome}", instance.arguments))
    };
    let mut lines = Vec::from_iter(all.iter().take(MAX_TARGETS).map(line));
    if all.len() > MAX_TARGETS {
        lines.push(Line::new(format!("and {} more", all.len() - MAX_TARGETS)));
    }
    Section { heading: "Instances", lines }
}

/// What [`explain`] gives, without the lists of targets and classes, whose cost grows with the hierarchy.
pub(super) fn reasoning(db: &dyn Db, site: &Site) -> Vec<Section> {
    let Callee::Virtual(call) = &site.call.get(db).callee else { return explain(db, site).sections };
    let slot = Slot::of_call(db, call).seen_from(db, site.location.file);
    let why = Section { heading: "Why", lines: proof(db, site, call, slot) };
    vec![evidence::section(db, site), why, forecast(db, site, slot)]
}

fn forecast(db: &dyn Db, site: &Site, slot: Slot) -> Section {
    let toolchain = Toolchain::of(db, site.location.file);
    let lines = (toolchain.forecast)(db, site, slot).into_iter().map(Line::new).collect();
    Section { heading: toolchain.forecast_heading, lines }
}

fn targets(db: &dyn Db, site: &Site) -> Section {
    let targets = &site.answer.targets;
    let line = |&target: &MethodId| {
        let place = match site.answer.targets_outside_tests().contains(&target) {
            _ if is_in_test(db, target) => ", in a test",
            false => ", only while tests run",
            true => "",
        };
        Line::at(method_text(db, target) + place, body_of(db, target))
    };
    let mut lines: Vec<Line> = targets.iter().take(MAX_TARGETS).map(line).collect();
    if targets.len() > MAX_TARGETS {
        lines.push(Line::new(format!("and {} more", targets.len() - MAX_TARGETS)));
    }
    Section { heading: "Targets", lines }
}

fn proof(db: &dyn Db, site: &Site, call: &VirtualCall, slot: Slot) -> Vec<Line> {
    let answer = &site.answer;
    let receiver = class_text(db, slot.root(db));
    let because = |start: &str, reason: Reason| Line::at(format!("{start}: {}", reason.text(db)), reason.location(db));
    if let Some(reason) = answer.reason.filter(|_| !answer.verdict.is_complete()) {
        return vec![because("the targets cannot be listed", reason)];
    }
    let mut lines = match answer.proof {
        Proof::Language if call.is_exact => vec![Line::new(format!("language: the object is exactly a {receiver}"))],
        Proof::Language if call.method.get(db).is_final => vec![Line::new("language: the method is `final`")],
        Proof::Language => vec![Line::new(format!("language: {receiver} is `final`"))],
        Proof::Hierarchy => {
            let classes = counted(answer.class_count(), "class");
            vec![Line::new(format!("hierarchy: {classes} at or below {receiver} can receive the call"))]
        }
        Proof::Instantiation => {
            let all = by_hierarchy(db, slot).receivers.iter().map(|(class, _)| *class);
            let ships = if answer.test_count > 0 { " that ships" } else { "" };
            let dormant = all
                .filter(|&class| !may_be_constructed_in(db, class, slot.view(db)))
                .map(|class| class_text(db, class));
            vec![Line::new(format!("instantiation: nothing{ships} constructs {}", listed(dormant.take(MAX_TARGETS))))]
        }
        Proof::Flow => chains(db, site, slot),
    };
    if let Some(reason) = answer.reason {
        lines.push(because("this is a bet", reason));
    } else if answer.proof != Proof::Language {
        lines.push(Line::new(match db.config().world {
            World::Closed => "it assumes, as the settings say, that no outside code uses the project",
            World::Auto | World::Open => "it assumes that no outside code uses what the project does not offer as API",
        }));
    }
    lines
}

/// For each class that arrives, its way from the construction to the call.
fn chains(db: &dyn Db, site: &Site, slot: Slot) -> Vec<Line> {
    let Some(trace) = flow::trace_receiver(db, site.call, slot) else { return Vec::new() };
    let arrives = |origin: Origin| !matches!(origin, Origin::Exact(class) if !flow::can_receive(db, slot, class));
    let mut lines = Vec::new();
    for &(origin, link) in trace.origins.iter().filter(|(origin, _)| arrives(*origin)).take(MAX_ORIGINS) {
        lines.push(Line::new(match origin {
            Origin::Exact(class) => format!("flow: an object of {} arrives", class_text(db, class)),
            Origin::Within(class) => format!("flow: an object declared as {} arrives", class_text(db, class)),
        }));
        lines.extend(trace.steps(link).filter_map(|step| step_line(db, step)).map(|line| Line { depth: 1, ..line }));
    }
    lines
}

fn step_line(db: &dyn Db, step: Step) -> Option<Line> {
    let at_call =
        |verb: &str, call: devirt_model::CallId| (format!("{verb} `{}`", call.get(db).name), call.location(db));
    let (text, location) = match step {
        Step::Assigned(body, index) => {
            let local = Some(&body.get(db).locals[index as usize]).filter(|local| !local.name.is_empty())?;
            (format!("assigned to `{}`", local.name), body.locate(db, local.span))
        }
        Step::Stored(body, index) => {
            let store = body.get(db).stores[index as usize];
            let variable = body.file(db).semantics(db).variable(db, store.variable);
            (format!("stored in `{}`", variable.name), body.locate(db, store.span))
        }
        Step::Put(body, span) => ("put into a container".to_owned(), body.locate(db, span)),
        Step::Passed(call) => at_call("passed to", call),
        Step::Received(call) => at_call("is the receiver of", call),
        Step::Returned(call) => at_call("returned by", call),
    };
    Some(Line::at(text, Some(location)))
}

fn remark(db: &dyn Db, site: &Site, class: ClassId) -> Option<String> {
    match site.answer.all_receivers().find(|(receiver, _)| *receiver == class) {
        Some((_, body)) if body.class == class => Some("runs its own".to_owned()),
        Some((_, body)) => Some(format!("runs {}", method_text(db, body))),
        None if is_abstract(db, class) => Some("abstract".to_owned()),
        None if site.answer.proof == Proof::Flow => Some("never arrives here".to_owned()),
        None => (site.answer.proof == Proof::Instantiation).then(|| "never constructed".to_owned()),
    }
}
