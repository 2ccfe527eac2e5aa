//! A class that the baseline does not know, and that adds a target to calls which had few.

use devirt_model::{ClassId, ClassKind, Db, File};
use rustc_hash::FxHashMap;

use super::{Checked, Example, Rule};
use crate::baseline::Comparison;
use crate::baseline::guarding::{is_shipped, is_unguarded, limit_at, width_without};
use crate::compilers::Toolchain;
use crate::hierarchy::{ancestry, children};
use crate::usage::Usage;
use crate::wording::{class_text, counted};
use crate::{Analysis, Finding, Level, Related, Site};

pub(crate) static RULE: Rule = Rule {
    name: "new-target",
    level: Level::Info,
    is_on_by_default: true,
    summary: "A class that is not in the baseline adds a target to calls that had few enough to inline.",
    explanation: "Most new subclasses are harmless, since most calls are cold. So each gets one note, with the calls \
that it widens, and the check does not fail. If one of those calls is hot, pin it or give devirt a profile: then \
[`dispatch-regression`](dispatch-regression.md) guards it. To fail on every such class, give this rule the level \
`error`.

In Java a class counts even if it inherits the body, as HotSpot guards on classes. A new lambda is reported at its \
interface. A class that was only renamed or moved is not new, and neither is one in a test. Writing the baseline again \
accepts the class.",
    example: Example {
        file_name: "mixer.cpp",
        text: "// devirt-baseline.json: {\"version\": 2, \"findings\": [], \"classes\": [{\"name\": \"Filter\", \"subclasses\": [\"Gain\"]}]}
struct Filter { virtual float apply(float sample) const = 0; };
struct Gain final : Filter { float apply(float sample) const override { return 2 * sample; } };
struct Mute final : Filter { float apply(float) const override { return 0; } };  //? has new-target
float mix(const Filter& filter, float sample) { return filter.apply(sample); }
int main() { return mix(Gain{}, 1) > mix(Mute{}, 1); }
",
    },
    check,
};

fn check(checked: &Checked<'_>) -> Vec<Finding> {
    let (db, baseline) = (checked.db, &checked.analysis.context.baseline);
    if !baseline.knows_dispatch() {
        return Vec::new();
    }
    let comparison = Comparison::new(db, baseline);
    subclasses_in(db, checked.file).into_iter().filter_map(|class| finding(checked, &comparison, class)).collect()
}

/// The shipped classes of a file, and the lambdas for its interfaces, which no file's outline lists.
pub(crate) fn subclasses_in(db: &dyn Db, file: File) -> Vec<ClassId> {
    let mut classes = file.semantics(db).classes(db, file);
    let is_unlisted = |class: &&ClassId| matches!(class.get(db).kind, ClassKind::Lambda | ClassKind::Instance);
    let is_first_base = |base: ClassId, class: ClassId| {
        class.get(db).bases.iter().map(|each| each.class).find(|each| !each.is_library(db)) == Some(base)
    };
    for base in classes.clone() {
        let unlisted = children(db, base).classes.iter().filter(is_unlisted);
        classes.extend(unlisted.filter(|&&class| is_first_base(base, class)));
    }
    classes.retain(|&class| is_shipped(db, class));
    classes
}

fn finding(checked: &Checked<'_>, comparison: &Comparison<'_>, class: ClassId) -> Option<Finding> {
    let db = checked.db;
    let calls = widened_calls(checked.analysis, checked.usage(), comparison, class);
    if calls.is_empty() {
        return None;
    }
    let own = class.declaration(db)?.name;
    let of_base = || class.get(db).bases.iter().find_map(|base| checked.written(base.class.declaration(db)));
    let location = if own.file == checked.file { own } else { of_base()?.name };
    let place = if own == location { String::new() } else { format!(" at {}:{}", own.file.path(db), own.line(db)) };
    let message =
        format!("{}{place} is new, and adds a target to {}", class_text(db, class), counted(calls.len(), "call"));
    let mut finding = Finding::new(&RULE, location, class.get(db).qualified_name.to_string(), message);
    let unguarded = calls.iter().filter(|site| is_unguarded(db, site)).count();
    if unguarded > 0 {
        let limit = Toolchain::of(db, checked.file).limit_text;
        finding.notes.push(format!("that takes {} past {limit}", counted(unguarded, "call")));
    }
    let related = |site: &Site| {
        let message = format!(
            "this call of `{}` now has {}",
            site.name,
            counted(site.answer.count_outside_tests() as usize, "target")
        );
        Related { location: site.location, message }
    };
    Some(finding.with_related(db, calls.iter().map(related)))
}

/// The shipped calls that had few enough targets to guard, and to which the class adds a case.
pub(crate) fn widened_calls(
    analysis: Analysis<'_>,
    usage: &Usage<'_>,
    comparison: &Comparison<'_>,
    class: ClassId,
) -> Vec<Site> {
    let db = analysis.db;
    if !comparison.may_be_new(class) {
        return Vec::new();
    }
    let (mut sites_by_file, mut widened) = (FxHashMap::<File, Vec<Site>>::default(), Vec::new());
    for call in ancestry(db, class).iter().flat_map(|&ancestor| usage.virtual_calls_on(ancestor)) {
        let file = call.body.file(db);
        if file.is_test(db) {
            continue;
        }
        let sites = sites_by_file.entry(file).or_insert_with(|| analysis.sites(file));
        let id = call.id(db);
        let Some(site) = sites.iter().find(|site| Some(site.call) == id) else { continue };
        let mut new = comparison.new_receivers(site, sites);
        if !new.contains(&class) {
            continue;
        }
        let before = width_without(db, site, &new);
        new.retain(|other| *other != class);
        if (1..=limit_at(db, site)).contains(&before) && width_without(db, site, &new) > before {
            widened.push(site.clone());
        }
    }
    widened
}
