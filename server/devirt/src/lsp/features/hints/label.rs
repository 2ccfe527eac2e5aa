//! The words of a hint. They are a verb and names, since an arrow after a call reads as its return type.

use std::rc::Rc;

use devirt_analysis::{Observed, Site, Verdict, counted};
use devirt_model::MethodId;
use rustc_hash::FxHashMap;
use tower_lsp::lsp_types::{Location, Position};

use crate::lsp::snapshot::Snapshot;

const MAX_NAMED_TARGETS: usize = 3;

pub struct Part {
    pub text: String,
    pub link: Option<Link>,
}

pub enum Link {
    Body(Rc<Location>),
    /// To the list for the call whose name is here.
    Targets(Position),
}

/// Each form leaves out more than the one before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Brevity {
    Full,
    /// Without the targets in tests, and with only the leading target of a profile.
    Plain,
    /// Without the compiler's remarks.
    Bare,
    /// A count in place of names.
    Count,
}

impl Brevity {
    pub fn next(self) -> Option<Self> {
        match self {
            Self::Full => Some(Self::Plain),
            Self::Plain => Some(Self::Bare),
            Self::Bare => Some(Self::Count),
            Self::Count => None,
        }
    }
}

pub struct Labeller<'a> {
    snapshot: &'a Snapshot,
    bodies: FxHashMap<MethodId, Option<Rc<Location>>>,
}

impl<'a> Labeller<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        Self { snapshot, bodies: FxHashMap::default() }
    }

    pub fn label(&mut self, site: &Site, brevity: Brevity) -> Vec<Part> {
        let mut parts = match &site.observed {
            _ if brevity == Brevity::Count => vec![self.count(site)],
            Some(observed) => self.shares(observed, brevity),
            None => self.names(site).unwrap_or_else(|| vec![self.count(site)]),
        };
        // A call that a macro wrote is not there to be read.
        if site.is_expanded && brevity < Brevity::Count {
            parts.insert(0, plain(format!("{}: ", site.name)));
        }
        let mut end = if site.observed.is_some() && brevity < Brevity::Count { "" } else { mark(site) }.to_owned();
        if brevity == Brevity::Full && site.observed.is_none() {
            end.extend(site.tests_text());
        }
        if brevity < Brevity::Bare {
            end.extend(site.evidence_tag().map(|tag| format!(", {tag}")));
        }
        // What a hot call costs is the last thing to go.
        end.extend(site.heat_text().map(|heat| format!(", {heat}")));
        if !end.is_empty() {
            parts.push(plain(end));
        }
        parts
    }

    /// `ran Circle 60%, Square 40%`
    fn shares(&mut self, observed: &Observed, brevity: Brevity) -> Vec<Part> {
        let mut parts = Vec::new();
        for target in observed.leading().take(if brevity == Brevity::Full { MAX_NAMED_TARGETS } else { 1 }) {
            parts.push(plain(if parts.is_empty() { "ran " } else { ", " }));
            let link = target.receiver.and_then(|(_, body)| self.link(body));
            parts.push(Part { text: observed.share(target), link });
        }
        parts
    }

    /// `runs Circle, Ring or Square`. `None` where a count says it better.
    fn names(&mut self, site: &Site) -> Option<Vec<Part>> {
        let targets = site.answer.targets_outside_tests();
        if !(1..=MAX_NAMED_TARGETS).contains(&targets.len())
            || targets.len() != site.answer.count_outside_tests() as usize
        {
            return None;
        }
        let (is_open, mut parts) = (site.answer.verdict == Verdict::Open, Vec::new());
        for (index, &target) in targets.iter().enumerate() {
            parts.push(plain(match index {
                0 => "runs ",
                _ if index + 1 == targets.len() && !is_open => " or ",
                _ => ", ",
            }));
            parts.push(Part { text: self.snapshot.analysis().target_name(site, target), link: self.link(target) });
        }
        if is_open {
            parts.push(plain(" or …"));
        }
        Some(parts)
    }

    fn count(&self, site: &Site) -> Part {
        let text = match site.answer.count_outside_tests() {
            0 if site.answer.targets.is_empty() => return plain(site.answer.verdict.name()),
            count if site.answer.verdict == Verdict::Open => format!("{count}+ targets"),
            count => counted(count as usize, "target"),
        };
        let call = self.snapshot.places().position(site.location.file, site.location.span.start);
        Part { text, link: Some(Link::Targets(call)) }
    }

    fn link(&mut self, method: MethodId) -> Option<Link> {
        let locate =
            || self.snapshot.places().location(*self.snapshot.analysis().bodies_of(method).first()?).map(Rc::new);
        self.bodies.entry(method).or_insert_with(locate).clone().map(Link::Body)
    }
}

fn mark(site: &Site) -> &'static str {
    match site.answer.verdict {
        Verdict::Direct => " (direct)",
        _ if site.answer.is_bet() => "?",
        _ => "",
    }
}

pub fn legend(site: &Site) -> Option<&'static str> {
    match site.answer.verdict {
        _ if site.observed.is_some() => Some("The shares of the calls in the profile."),
        Verdict::Direct => Some("The language guarantees the target."),
        Verdict::Open => Some("The targets cannot all be listed. Hover over the method's name for why."),
        Verdict::Unknown => Some("The receiver or the overload was not resolved."),
        _ => site.answer.is_bet().then_some("A bet: code outside the project could add a target."),
    }
}

fn plain(text: impl Into<String>) -> Part {
    Part { text: text.into(), link: None }
}
