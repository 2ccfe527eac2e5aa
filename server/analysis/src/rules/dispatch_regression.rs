//! A call with more targets than its pin allows, or a hot one that has outgrown its compiler's guards.

use devirt_model::{ClassId, Db, Location};
use rustc_hash::FxHashSet;

use super::{Checked, Example, Rule};
use crate::baseline::Comparison;
use crate::baseline::guarding::{is_unguarded, limit_at, width};
use crate::comments::PIN;
use crate::compilers::Toolchain;
use crate::wording::{class_text, counted, listed, method_text};
use crate::{Finding, Level, Related, Site};

const MAX_NAMED: usize = 5;

pub(crate) static RULE: Rule = Rule {
    name: "dispatch-regression",
    level: Level::Error,
    is_on_by_default: true,
    summary: "A pinned call has too many targets, or a hot one has newly passed what its compiler guards.",
    explanation: "A subclass added far away can take a hot call past what the compiler guards and inlines, with no \
change near the call. That is three bodies for GCC, and two receiver classes for HotSpot. This rule guards the calls \
that matter, and leaves the rest to [`new-target`](new-target.md). Targets in tests do not count.

The comment `// devirt: max-targets(N)`, on the call's line or alone above it, pins the calls of that line to at most \
N targets. In Java a pin of 2 also fails on a third class that inherits one of the two bodies. A pinned call whose \
targets cannot be listed fails too, and a pin on a line without a virtual call is a warning.

With a baseline and a profile, a hot call needs no pin: it fails once it passes the compiler's limit, unless it had \
passed it when the baseline was written. Where there is a baseline, the finding names the classes that are new.",
    example: Example {
        file_name: "mixer.cpp",
        text: "struct Filter { virtual float apply(float sample) const = 0; };
struct Gain final : Filter { float apply(float sample) const override { return 2 * sample; } };
struct Mute final : Filter { float apply(float) const override { return 0; } };
float mix(const Filter& filter, float sample) {
  // devirt: max-targets(1)
  return filter.apply(sample);  //? has dispatch-regression
}
int main() { return mix(Gain{}, 1) > mix(Mute{}, 1); }
",
    },
    check,
};

fn check(checked: &Checked<'_>) -> Vec<Finding> {
    let (db, context) = (checked.db, checked.analysis.context);
    let may_be_hot = context.baseline.knows_dispatch() && context.evidence.is_some();
    if !may_be_hot && !checked.comments().has(PIN) {
        return Vec::new();
    }
    let (sites, comparison) = (checked.analysis.sites(checked.file), Comparison::new(db, &context.baseline));
    let finding = |site: &Site| match checked.comments().arguments(site.location.line(db), PIN).next() {
        Some(pin) => against_pin(db, site, pin, &comparison.new_receivers(site, &sites)),
        None if site.is_hot() && comparison.has_outgrown_guards(site, &sites) => {
            Some(hot_and_unguarded(db, site, &comparison.new_receivers(site, &sites)))
        }
        None => None,
    };
    let lines_with_calls: FxHashSet<u32> = sites.iter().map(|site| site.location.line(db)).collect();
    let is_idle = |(line, _): &(u32, Location)| !lines_with_calls.contains(line);
    let idle = checked.comments().places(PIN).filter(is_idle).map(|(_, location)| idle_pin(location));
    sites.iter().filter_map(finding).chain(idle).collect()
}

fn against_pin(db: &dyn Db, site: &Site, pin: &str, new: &[ClassId]) -> Option<Finding> {
    let Ok(allowed) = pin.parse::<u32>() else {
        return Some(finding_at(db, site, format!("the pin needs a number, as in `{PIN}(2)`, and has `{pin}`")));
    };
    let passes_limit = allowed <= limit_at(db, site) && is_unguarded(db, site);
    if site.answer.count_outside_tests() > allowed || passes_limit {
        let finding = excess(db, site, "the call", &format!("and its pin allows {allowed}"), new);
        return Some(if passes_limit { with_limit(db, finding) } else { finding });
    }
    if site.answer.verdict.is_complete() {
        return None;
    }
    let message = format!("the pin cannot be checked: the call of `{}` is {}", site.name, site.answer.verdict.name());
    let mut finding = finding_at(db, site, message);
    finding.notes.extend(site.answer.reason.map(|reason| reason.text_with_place(db)));
    Some(finding)
}

fn hot_and_unguarded(db: &dyn Db, site: &Site, new: &[ClassId]) -> Finding {
    let mut finding = with_limit(db, excess(db, site, "the hot call", "more than its compiler guards", new));
    finding.notes.extend(site.heat_text().map(|heat| format!("the profile gives it {heat}")));
    finding
}

/// As where a formatter has broken the line in two.
fn idle_pin(location: Location) -> Finding {
    let message = "the pin guards nothing: its line of code has no virtual call".to_owned();
    Finding { level: Level::Warning, ..Finding::new(&RULE, location, PIN.to_owned(), message) }
}

fn excess(db: &dyn Db, site: &Site, call: &str, limit: &str, new: &[ClassId]) -> Finding {
    let (count, cases) = (site.answer.count_outside_tests(), width(db, site));
    let all = if cases > count {
        Vec::from_iter(site.answer.receivers.iter().map(|(class, _)| *class))
    } else {
        Vec::from_iter(site.answer.targets_outside_tests().iter().map(|target| target.class))
    };
    let culprits = match new.len() {
        0 => format!(": {}", class_list(db, &all)),
        count => format!("; {} {} new", class_list(db, new), if count == 1 { "is" } else { "are" }),
    };
    let message = format!(
        "{call} of {} has {}{}{}, {limit}{culprits}",
        site.method.map_or_else(|| format!("`{}`", site.name), |method| method_text(db, method)),
        if site.answer.verdict.is_complete() { "" } else { "at least " },
        counted(count as usize, "target"),
        if cases > count { format!(" in {}", counted(cases as usize, "class")) } else { String::new() },
    );
    let (shown, role) = if new.is_empty() { (&all[..], "a target") } else { (new, "a new target") };
    let related = |&class: &ClassId| {
        Some(Related { location: class.declaration(db)?.name, message: format!("{} is {role}", class_text(db, class)) })
    };
    finding_at(db, site, message).with_related(db, shown.iter().filter_map(related))
}

fn finding_at(db: &dyn Db, site: &Site, message: String) -> Finding {
    let subject = site.method.map_or_else(|| site.name.to_string(), |method| method.qualified_name(db));
    Finding::new(&RULE, site.location, subject, message)
}

fn with_limit(db: &dyn Db, mut finding: Finding) -> Finding {
    finding.notes.push(format!("this passes {}", Toolchain::of(db, finding.location.file).limit_text));
    finding
}

fn class_list(db: &dyn Db, classes: &[ClassId]) -> String {
    let rest = (classes.len() > MAX_NAMED).then(|| format!("{} more", classes.len() - MAX_NAMED));
    listed(classes.iter().take(MAX_NAMED).map(|&class| class_text(db, class)).chain(rest))
}
