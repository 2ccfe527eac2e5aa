//! The rules. Each is one file, which declares its name, its manual entry and its example beside its check.

mod defaults;
pub(crate) mod dispatch_regression;
pub(crate) mod final_class;
pub(crate) mod final_method;
mod hot_call;
mod link_hazard;
mod narrow_type;
mod needless_virtual;
pub(crate) mod new_target;
mod uncovered;
pub(crate) mod unused_virtual;
mod variant_candidate;

use std::cell::OnceCell;
use std::fmt;

use devirt_model::{ClassId, Db, Declaration, File, LanguageRules, Location, Method, MethodId, Origin};

pub use self::hot_call::Guessing;
pub(crate) use self::uncovered::Uncovered;
use crate::comments::Comments;
use crate::usage::{PlacedCall, Usage};
use crate::{Analysis, Finding, Level, Related};

/// Where the fixes of two rules meet in one class, the earlier rule's goes first.
pub static RULES: &[&Rule] = &[
    &unused_virtual::RULE,
    &final_class::RULE,
    &needless_virtual::RULE,
    &final_method::RULE,
    &narrow_type::RULE,
    &hot_call::RULE,
    &link_hazard::RULE,
    &variant_candidate::RULE,
    &dispatch_regression::RULE,
    &new_target::RULE,
];

pub struct Rule {
    pub name: &'static str,
    pub level: Level,
    pub is_on_by_default: bool,
    /// One sentence.
    pub summary: &'static str,
    /// Markdown.
    pub explanation: &'static str,
    pub example: Example,
    check: fn(&Checked<'_>) -> Vec<Finding>,
}

/// A whole program, marked as in the Markdown cases.
pub struct Example {
    pub file_name: &'static str,
    pub text: &'static str,
}

impl Rule {
    pub fn named(name: &str) -> Option<&'static Rule> {
        RULES.iter().copied().find(|rule| rule.name == name)
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct RuleSet {
    selected: Vec<&'static Rule>,
    /// Those that were selected by their names or by `all`, and not just by default.
    asked_for: Vec<&'static Rule>,
}

impl Default for RuleSet {
    fn default() -> Self {
        Self { selected: RULES.iter().copied().filter(|rule| rule.is_on_by_default).collect(), asked_for: Vec::new() }
    }
}

impl RuleSet {
    /// A name is a rule's, `all` or `default`. Selecting nothing selects the default.
    pub fn new(select: &[String], ignore: &[String]) -> Result<Self, String> {
        let expand = |names: &[String]| -> Result<Vec<&'static Rule>, String> {
            Ok(names.iter().map(|name| Self::expand(name)).collect::<Result<Vec<_>, _>>()?.concat())
        };
        let selected = if select.is_empty() { Self::default().selected } else { expand(select)? };
        let ignored = expand(ignore)?;
        let selected =
            RULES.iter().copied().filter(|rule| selected.contains(rule) && !ignored.contains(rule)).collect();
        Ok(Self {
            selected,
            asked_for: expand(&Vec::from_iter(select.iter().filter(|name| *name != "default").cloned()))?,
        })
    }

    fn expand(name: &str) -> Result<Vec<&'static Rule>, String> {
        match name {
            "all" => Ok(RULES.to_vec()),
            "default" => Ok(Self::default().selected),
            _ => Rule::named(name).map(|rule| vec![rule]).ok_or_else(|| {
                let names: Vec<_> = RULES.iter().map(|rule| rule.name).collect();
                format!("there is no rule `{name}`; choose from all, default, {}", names.join(", "))
            }),
        }
    }

    pub fn has(&self, rule: &Rule) -> bool {
        self.selected.contains(&rule)
    }

    pub fn iter(&self) -> impl Iterator<Item = &'static Rule> {
        self.selected.iter().copied()
    }
}

impl Analysis<'_> {
    /// Whether the file gets findings.
    pub fn checks(&self, file: File) -> bool {
        self.context.reports(self.db, file)
    }

    /// In the order of the text. They depend on the whole project: see [`crate::prepare`].
    pub fn findings(&self, file: File) -> Vec<Finding> {
        if !self.checks(file) {
            return Vec::new();
        }
        let checked = Checked::new(*self, file);
        self.reported(&checked, self.context.rules.iter().flat_map(|rule| (rule.check)(&checked)).collect())
    }

    /// What the comments, the evidence, the baseline and the settings leave of the rules' findings.
    fn reported(&self, checked: &Checked<'_>, mut findings: Vec<Finding>) -> Vec<Finding> {
        findings.retain(|finding| !checked.comments().allows(self.db, finding));
        self.weigh_by_evidence(&mut findings);
        defaults::drop_consequences(self.context, &mut findings);
        self.context.baseline.drop_accepted(self.db, &mut findings);
        for finding in findings.iter_mut().filter(|finding| finding.level == finding.rule.level) {
            finding.level = self.context.level_of(finding.rule);
        }
        defaults::soften_intent(*self, &mut findings);
        for finding in &mut findings {
            finding.notes.extend(checked.comments().misspelling_at(self.db, finding));
        }
        if checked.file.origin(self.db) == Origin::Generated {
            for finding in &mut findings {
                (finding.level, finding.fix) = (Level::Hint, None);
                finding.notes.push("the file is generated, so this is for its generator to mend".to_owned());
            }
        }
        findings.sort_by_key(|finding| (finding.location.span, finding.rule.name));
        findings
    }
}

/// The file that the rules are checking, with what several of them need.
pub(crate) struct Checked<'a> {
    pub(crate) analysis: Analysis<'a>,
    pub(crate) db: &'a dyn Db,
    pub(crate) file: File,
    pub(crate) classes: Vec<ClassId>,
    usage: OnceCell<Usage<'a>>,
    comments: OnceCell<Comments>,
}

impl<'a> Checked<'a> {
    fn new(analysis @ Analysis { db, .. }: Analysis<'a>, file: File) -> Self {
        let classes = file.semantics(db).classes(db, file);
        Self { analysis, db, file, classes, usage: OnceCell::new(), comments: OnceCell::new() }
    }

    pub(crate) fn usage(&self) -> &Usage<'a> {
        self.usage.get_or_init(|| Usage::of(self.db))
    }

    pub(crate) fn comments(&self) -> &Comments {
        self.comments.get_or_init(|| Comments::of(self.db, self.file))
    }

    pub(crate) fn language(&self) -> &'static LanguageRules {
        self.file.language(self.db).rules()
    }

    pub(crate) fn virtual_methods(&self) -> impl Iterator<Item = (MethodId, &'a Method)> {
        self.classes.iter().flat_map(|class| class.methods(self.db)).filter(|(_, method)| method.is_virtual)
    }

    /// The declaration, if it is written out in this file.
    pub(crate) fn written(&self, declaration: Option<Declaration>) -> Option<Declaration> {
        written_in(self.file, declaration)
    }
}

/// The bodies of a method that stand outside its class.
fn bodies_apart(db: &dyn Db, method: MethodId) -> impl Iterator<Item = Location> {
    let whole = method.declaration(db).map(|declaration| declaration.whole);
    let bodies = method.class.semantics(db).definitions(db, method).into_iter();
    let places = bodies.filter_map(|body| Some(Location { file: body.file(db), span: body.layout(db)?.span }));
    places.filter(move |body| whole.is_some_and(|whole| body.file != whole.file || !body.span.overlaps(whole.span)))
}

/// Adds to a finding the calls that its advice makes direct.
fn with_gaining_calls(db: &dyn Db, mut finding: Finding, calls: &[PlacedCall]) -> Finding {
    finding.calls = calls.len();
    finding.gaining_calls = calls.to_vec();
    if finding.location.file.language(db).rules().has_jit {
        let note = "HotSpot inlines these calls anyway while no subclass is loaded; `final` states the intent, and \
                    spares the deoptimization that a subclass would cause";
        finding.notes.push(note.to_owned());
    }
    let related =
        |call: &PlacedCall| Related { location: call.location(db), message: "this call becomes direct".to_owned() };
    finding.with_related(db, calls.iter().map(related))
}

pub(crate) fn written_in(file: File, declaration: Option<Declaration>) -> Option<Declaration> {
    declaration.filter(|declaration| declaration.is_written && declaration.name.file == file)
}
