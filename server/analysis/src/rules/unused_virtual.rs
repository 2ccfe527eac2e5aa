//! An override family that no call can reach.

use devirt_model::{ClassKind, Db, Deleted, Effects, Location, MethodId, MethodKind, Rewrite, Safety};
use rustc_hash::FxHashSet;

use super::{Checked, Example, Rule, bodies_apart};
use crate::dispatch::{Family, dispatch_of, family};
use crate::doubts::Obstacle;
use crate::usage::{Usage, Use, may_be_used_out_of_sight};
use crate::wording::{counted, method_text};
use crate::{Finding, Fix, Level, Related, doubts, world};

pub(crate) static RULE: Rule = Rule {
    name: "unused-virtual",
    level: Level::Warning,
    is_on_by_default: true,
    summary: "No call can reach a virtual method or any of its overrides.",
    explanation: "A vtable keeps every virtual's body in the binary, called or not, so neither the compiler nor the \
linker tells of a dead one. The unit is the override family of one overload: it is dead when nothing uses any member, \
or only its own members do. The finding is at the topmost method. In Java, where nearly every method is virtual, only \
those that are abstract or take part in overriding are reported.

A family is never reported if it overrides a library's method, if outside code can call it, or if its name is in \
doubt: given to an unknown macro, called on an unresolved receiver, or within reach of a framework. Nor is a C++ \
method that does its job uncalled: an empty key function, which anchors the vtable in one file, or the only virtual \
method of a class that `dynamic_cast` or `typeid` needs to be polymorphic.

The fix deletes the whole family, across files and with its out-of-line bodies. It is unsafe, since it removes code.",
    example: Example {
        file_name: "Main.java",
        text: "public class Main {
  interface Shape {
    double area();
    String label();  //? has unused-virtual
  }
  static final class Circle implements Shape {
    public double area() { return 3; }
    public String label() { return \"circle\"; }
  }
  public static void main(String[] arguments) { Shape shape = new Circle(); System.out.println(shape.area()); }
}
",
    },
    check,
};

fn check(checked: &Checked<'_>) -> Vec<Finding> {
    let roots = checked.virtual_methods().filter(|(_, method)| method.overrides.is_empty());
    roots.filter_map(|(root, _)| finding(checked, root, &Deleted::default())).collect()
}

/// As if the `deleted` methods made no calls.
pub(super) fn finding(checked: &Checked<'_>, root: MethodId, deleted: &Deleted) -> Option<Finding> {
    let db = checked.db;
    let family = dead_family_without(db, checked.usage(), root, deleted)?;
    if !takes_part(db, root, family) {
        return None;
    }
    let rewrite = Rewrite::DeleteMethods(family.members.clone());
    if !root.class.rewriter(db).suits(db, &rewrite) {
        return None;
    }
    let is_reportable = |method: &&MethodId| {
        method.declaration(db).is_some_and(|declaration| {
            declaration.is_written && checked.analysis.context.reports(db, declaration.name.file)
        })
    };
    if family.roots.iter().find(is_reportable) != Some(&root) {
        return None;
    }
    let location = checked.written(root.declaration(db))?.name;
    let mut finding = Finding::new(&RULE, location, root.qualified_name(db), String::new());
    finding.dead_lines = family.members.iter().map(|&member| line_count(db, member)).sum();
    finding.dead_methods.clone_from(&family.members);
    let is_recursive = family.members.iter().any(|&member| checked.usage().uses(member).next().is_some());
    finding.message = format!(
        "{} is {}{}; {} would go",
        method_text(db, root),
        if is_recursive { "called only from its own family" } else { "never called" },
        match family.members.len() - 1 {
            0 => String::new(),
            others => format!(", with {}", counted(others, "override")),
        },
        counted(finding.dead_lines as usize, "line"),
    );
    let title =
        format!("Delete {}{}", method_text(db, root), if family.members.len() > 1 { " and its overrides" } else { "" });
    finding.fix = Some(Fix { title, rewrite, safety: Safety::Unsafe });
    let others = family.members.iter().filter(|&&member| member != root).filter_map(|&member| {
        let message = format!("{} would go with it", method_text(db, member));
        Some(Related { location: member.declaration(db)?.name, message })
    });
    Some(finding.with_related(db, others))
}

/// The family of `method`, if nothing outside it can use it.
pub(crate) fn dead_family<'db>(db: &'db dyn Db, usage: &Usage<'_>, method: MethodId) -> Option<&'db Family> {
    dead_family_without(db, usage, method, &Deleted::default())
}

fn dead_family_without<'db>(
    db: &'db dyn Db,
    usage: &Usage<'_>,
    method: MethodId,
    deleted: &Deleted,
) -> Option<&'db Family> {
    let name = method.get(db).name;
    let stays = |each: &&Use| !deleted.bodies.contains(&each.call.body);
    // Most methods are plainly called, which is much cheaper to see than their families.
    let is_from_elsewhere = |caller: Option<MethodId>| caller.is_none_or(|caller| caller.get(db).name != name);
    if usage.uses(method).filter(stays).any(|each| is_from_elsewhere(each.caller)) || may_be_called_unseen(db, method) {
        return None;
    }
    if usage.doubt_about(method.class.language(db), name).is_some() {
        return None;
    }
    let family = family(db, method)?;
    let members: FxHashSet<MethodId> = family.members.iter().copied().collect();
    let is_used = |&member: &MethodId| {
        usage.uses(member).filter(stays).any(|each| each.caller.is_none_or(|caller| !members.contains(&caller)))
            || may_be_called_unseen(db, member)
    };
    let is_whole = |&root: &MethodId| {
        let dispatch = dispatch_of(db, root);
        dispatch.is_closed_and_whole()
            && !dispatch.meets_unknown_base
            && doubts::about_pending_overrider(db, root).is_none()
    };
    let seems_dead = !family.members.iter().any(is_used) && family.roots.iter().all(is_whole);
    (seems_dead && !may_be_used_out_of_sight(db, name, &members)).then_some(family)
}

fn may_be_called_unseen(db: &dyn Db, id: MethodId) -> bool {
    is_called_from_outside(db, id) || doubt_about_calls(db, id).is_some()
}

fn is_called_from_outside(db: &dyn Db, id: MethodId) -> bool {
    let method = id.get(db);
    method.kind != MethodKind::Ordinary
        || method.claims_override && method.overrides.is_empty()
        || id.class.get(db).kind == ClassKind::Annotation
        || world::is_callable(db, id)
}

fn doubt_about_calls(db: &dyn Db, id: MethodId) -> Option<Obstacle> {
    doubts::about_method(db, id, Effects::CALL | Effects::OVERRIDE).or_else(|| doubts::about_reflection(db, id.class))
}

/// The first doubt that holds back a finding at `root`. `None` if there would be no finding anyway.
pub(crate) fn obstacle(db: &dyn Db, usage: &Usage<'_>, root: MethodId) -> Option<Obstacle> {
    let name = root.get(db).name;
    if usage.uses(root).any(|each| each.caller.is_none_or(|caller| caller.get(db).name != name)) {
        return None;
    }
    let family = family(db, root).filter(|family| takes_part(db, root, family))?;
    let is_used = |&member: &MethodId| {
        usage.uses(member).any(|each| each.caller.is_none_or(|caller| !family.members.contains(&caller)))
            || is_called_from_outside(db, member)
    };
    if family.members.iter().any(is_used) {
        return None;
    }
    let of_members = family.members.iter().find_map(|&member| doubt_about_calls(db, member));
    let of_root =
        |&root: &MethodId| dispatch_of(db, root).obstacle.or_else(|| doubts::about_pending_overrider(db, root));
    let obstacle = of_members
        .or_else(|| usage.doubt_about(root.class.language(db), name))
        .or_else(|| family.roots.iter().find_map(of_root));
    obstacle.filter(|_| root.class.rewriter(db).suits(db, &Rewrite::DeleteMethods(family.members.clone())))
}

/// In Java nearly every method is virtual.
fn takes_part(db: &dyn Db, root: MethodId, family: &Family) -> bool {
    root.class.language(db).rules().has_virtual_keyword || family.members.len() > 1 || root.get(db).is_abstract
}

/// Of its declaration, and of its bodies where they stand apart.
fn line_count(db: &dyn Db, method: MethodId) -> u32 {
    let Some(declaration) = method.declaration(db).filter(|declaration| declaration.is_written) else { return 0 };
    let lines = |Location { file, span }| file.lines(db).line_of(span.end) - file.lines(db).line_of(span.start) + 1;
    bodies_apart(db, method).chain([declaration.whole]).map(lines).sum()
}
