//! A call that costs time, and that a rewrite makes cheaper.

use super::{Checked, Example, Rule};
use crate::shapes::owner_name;
use crate::wording::{method_text, percent};
use crate::{Finding, HotCall, Level};

pub(crate) static RULE: Rule = Rule {
    name: "hot-call",
    level: Level::Info,
    is_on_by_default: true,
    summary: "A virtual call costs 1% of the profiled run or more, and a rewrite lets its targets be inlined.",
    explanation: "The fix is the least change that pays: `final`, a narrower type, one test before a loop whose \
receiver does not change, or a fast path for up to three classes. Calls that are inlined already, and those whose \
targets are too large to inline, are left alone. [Making programs faster](../hot.md) tells how to record a profile.

A fix that tests for a class is unsafe: it fits the run that was profiled, and in C++ it needs run-time type \
information. Measure before you keep it.

Without a profile the rule is silent, unless it is selected. It then reports, as hints, the calls in loops that an \
estimate finds. It fixes them only if it is selected by its name, rather than by `all`.",
    example: Example {
        file_name: "Main.java",
        text: "interface Shape { int area(); }
class Dot implements Shape { public int area() { return 0; } }
class Square implements Shape { public int area() { return 4; } }
class Star implements Shape { public int area() { return 5; } }
public class Main {
  public static void main(String[] arguments) {
    int sum = 0;
    for (Shape shape : new Shape[] {new Dot(), new Square(), new Star()}) sum += shape.area();  //? has hot-call
    System.out.println(sum);
  }
}
",
    },
    check,
};

/// What the rule does where no profile gives a cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Guessing {
    #[default]
    Off,
    Reports,
    Fixes,
}

fn check(checked: &Checked<'_>) -> Vec<Finding> {
    let context = checked.analysis.context;
    if context.evidence.is_none() && context.guessing == Guessing::Off {
        return Vec::new();
    }
    checked.analysis.hot_calls(checked.file).iter().filter_map(|hot| finding(checked, hot)).collect()
}

fn finding(checked: &Checked<'_>, hot: &HotCall) -> Option<Finding> {
    let (db, site, guessing) = (checked.db, &hot.site, checked.analysis.context.guessing);
    let is_guess = hot.share.is_none() && site.observed.is_none();
    let standing = match hot.share {
        Some(share) if site.is_hot() => format!("costs {} of the run", percent(share)),
        None if !is_guess => "stays virtual in the profiled run".to_owned(),
        None if guessing != Guessing::Off => "runs in a loop".to_owned(),
        _ => return None,
    };
    let remedy = checked.analysis.remedy(hot);
    let (fix, method) = (remedy.fix?, site.method?);
    let message = format!("{} {standing}; {}", method_text(db, method), remedy.text);
    let subject = format!("{} in {}", method.qualified_name(db), owner_name(db, site.call.body));
    let mut finding = Finding {
        calls: 1,
        share: site.cost.as_ref().map(|cost| cost.share),
        ..Finding::new(&RULE, site.location, subject, message)
    };
    finding.notes.push(format!("it runs {}; {}", hot.targets_text(db), remedy.cause));
    finding.notes.extend(remedy.notes);
    finding.fix = Some(fix).filter(|_| !is_guess || guessing == Guessing::Fixes);
    if is_guess {
        finding.level = Level::Hint;
        finding.notes.push("this is an estimate; `devirt hot` tells how to measure it".to_owned());
    }
    Some(finding)
}
