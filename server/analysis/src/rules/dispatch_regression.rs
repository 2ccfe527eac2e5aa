//! A call with more targets than its pin or the baseline allows.

use devirt_model::{Db, Language, MethodId};

use super::{Checked, Example, Rule};
use crate::baseline::RecordedCall;
use crate::comments::Comments;
use crate::verdict::guard_limit;
use crate::wording::{class_text, counted, listed, method_text};
use crate::{Finding, Level, Related, Site};

const PIN: &str = "max-targets";
const MAX_NAMED: usize = 5;

pub(crate) static RULE: Rule = Rule {
    name: "dispatch-regression",
    level: Level::Error,
    is_on_by_default: true,
    summary: "A call has more targets than its pin or the baseline allows.",
    explanation: "A subclass added far away can take a hot call past what the compiler guards and inlines, with no \
change near the call. The comment `// devirt: max-targets(N)`, on the call's line or alone above it, pins the calls \
of that line to at most N targets. Targets in tests do not count.

A baseline records the calls that have few enough targets to inline, and allows each as many as it had. A pin takes \
precedence. Where the baseline knows the call, the finding names the classes that are new. It also says when the call \
has passed GCC's three bodies or HotSpot's two classes.

A pin on a call whose targets cannot be listed is reported at info level, since it cannot be checked.",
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
    let (db, baseline) = (checked.db, &checked.analysis.context.baseline);
    if baseline.call_count() == 0 && !checked.comments().has(PIN) {
        return Vec::new();
    }
    let finding = |site: &Site| {
        let record = baseline.record_of(db, site);
        match pin_of(db, checked.comments(), site) {
            Some(pin) => against_pin(db, site, pin, record),
            None if site.answer.verdict.is_complete() => excess(db, site, record?.count, "the baseline", record),
            None => None,
        }
    };
    checked.analysis.sites(checked.file).iter().filter_map(finding).collect()
}

pub(crate) fn pin_of<'a>(db: &dyn Db, comments: &'a Comments, site: &Site) -> Option<&'a str> {
    comments.arguments(site.location.line(db), PIN).next()
}

fn against_pin(db: &dyn Db, site: &Site, pin: &str, record: Option<&RecordedCall>) -> Option<Finding> {
    let Ok(allowed) = pin.parse() else {
        return Some(finding_at(db, site, format!("the pin needs a number, as in `{PIN}(2)`, and has `{pin}`")));
    };
    let unchecked = || {
        let message =
            format!("the pin cannot be checked: the call of `{}` is {}", site.name, site.answer.verdict.name());
        (!site.answer.verdict.is_complete()).then(|| Finding { level: Level::Info, ..finding_at(db, site, message) })
    };
    excess(db, site, allowed, "its pin", record).or_else(unchecked)
}

fn excess(db: &dyn Db, site: &Site, allowed: u32, limiter: &str, record: Option<&RecordedCall>) -> Option<Finding> {
    let answer = &site.answer;
    let method = site.method.filter(|_| site.count_outside_tests(db) > allowed)?;
    let new = record.map(|record| new_targets(db, site, record)).unwrap_or_default();
    let culprits = match new.len() {
        0 => format!(": {}", class_list(db, site.targets_outside_tests(db))),
        count => format!("; {} {} new", class_list(db, &new), if count == 1 { "is" } else { "are" }),
    };
    let message = format!(
        "the call of {} has {}{}, and {limiter} allows {allowed}{culprits}",
        method_text(db, method),
        if answer.verdict.is_complete() { "" } else { "at least " },
        counted(site.count_outside_tests(db) as usize, "target"),
    );
    let mut finding = finding_at(db, site, message);
    finding.notes.extend(passed_limit(db, site, allowed));
    let (shown, role) =
        if new.is_empty() { (site.targets_outside_tests(db), "a target") } else { (&new[..], "a new target") };
    let related = |&target: &MethodId| {
        let message = format!("{} is {role}", method_text(db, target));
        Some(Related { location: target.declaration(db)?.name, message })
    };
    Some(finding.with_related(db, shown.iter().filter_map(related)))
}

fn finding_at(db: &dyn Db, site: &Site, message: String) -> Finding {
    let subject = site.method.map_or_else(|| site.name.to_string(), |method| method.qualified_name(db));
    Finding::new(&RULE, site.location, subject, message)
}

/// Lambdas and anonymous classes can share a name, so each recorded name accounts for one target.
fn new_targets(db: &dyn Db, site: &Site, record: &RecordedCall) -> Vec<MethodId> {
    let mut recorded = Vec::from_iter(&record.targets);
    let is_new = |target: &MethodId| {
        let name = target.qualified_name(db);
        recorded.iter().position(|old| **old == name).map(|index| recorded.swap_remove(index)).is_none()
    };
    site.targets_outside_tests(db).iter().copied().filter(is_new).collect()
}

fn class_list(db: &dyn Db, targets: &[MethodId]) -> String {
    let rest = (targets.len() > MAX_NAMED).then(|| format!("{} more", targets.len() - MAX_NAMED));
    listed(targets.iter().take(MAX_NAMED).map(|target| class_text(db, target.class)).chain(rest))
}

fn passed_limit(db: &dyn Db, site: &Site, allowed: u32) -> Option<String> {
    let language = site.location.file.language(db);
    let (count, consequence) = match language {
        Language::Cpp => (site.count_outside_tests(db), "GCC's three bodies: where it sees more, it inlines none"),
        Language::Java => (
            site.answer.class_count() as u32,
            "HotSpot's two classes: where more arrive, the call stays virtual unless one has 90% of the calls",
        ),
    };
    (allowed..count).contains(&guard_limit(language)).then(|| format!("this passes {consequence}"))
}
