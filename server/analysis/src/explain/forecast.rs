//! What GCC, Clang or HotSpot will do with a call. `tests/evidence` holds each sentence against them.

use devirt_model::{Compiler, CompilerFamily, Db, File, Language, MethodId};

use super::{Line, Section};
use crate::answer::guard_limit;
use crate::dispatch::{Slot, dispatch};
use crate::speculation::{
    Binding, CLANG_LTO, binding, compiling_files, final_remedy, gcc_guard_limit, is_single, visible_bodies,
};
use crate::wording::{class_text, counted, listed, method_text};
use crate::{Instruction, Site, Verdict};

const MAX_SIGHTS: usize = 3;

pub(super) fn of(db: &dyn Db, site: &Site, slot: Slot) -> Section {
    let slot = slot.seen_from(db, site.location.file);
    let (heading, texts) = match site.location.file.language(db) {
        Language::Cpp => ("What the compiler will do", cpp(db, site, slot)),
        Language::Java => ("What HotSpot will do", java(db, site, slot)),
    };
    Section { heading, lines: texts.into_iter().map(Line::new).collect() }
}

fn cpp(db: &dyn Db, site: &Site, slot: Slot) -> Vec<String> {
    if site.answer.verdict == Verdict::Direct {
        return vec!["the call is direct already".to_owned()];
    }
    if slot.root(db).is_library(db) {
        return vec!["it stays virtual, unless the library's headers show the compiler the bodies".to_owned()];
    }
    let compiler = db.config().compilation.compiler;
    let is_used = |family| compiler.is_none_or(|compiler| compiler.family == family);
    let mut texts = Vec::from_iter(final_remedy(db, slot).filter(|_| is_single(db, slot)));
    if is_used(CompilerFamily::Gcc) {
        texts.extend(gcc(db, site, slot, compiler));
    }
    if is_used(CompilerFamily::Clang) {
        texts.push(match is_single(db, slot) {
            true => format!("Clang leaves it virtual at `-O2`, and makes it direct with {CLANG_LTO}"),
            false => "Clang leaves it virtual at `-O2`, and guards its frequent targets only with PGO".to_owned(),
        });
    }
    texts.push("any compiler makes it direct where it sees the object being made".to_owned());
    texts
}

fn gcc(db: &dyn Db, site: &Site, slot: Slot, compiler: Option<Compiler>) -> Vec<String> {
    let is_internal = dispatch(db, slot).receivers.iter().all(|each| each.class.get(db).has_internal_linkage);
    if is_internal && is_single(db, slot) {
        return vec!["GCC makes it direct: in an anonymous namespace it knows every subclass".to_owned()];
    }
    // A header's code is compiled as part of each source file that uses it, and GCC sees all that this includes.
    let mut sights: Vec<(Vec<MethodId>, Vec<File>)> = Vec::new();
    for file in compiling_files(db, site.call.body) {
        let bodies = visible_bodies(db, file, slot);
        match sights.iter_mut().find(|(known, _)| *known == bodies) {
            Some((_, files)) => files.push(file),
            None => sights.push((bodies, vec![file])),
        }
    }
    let version = compiler.and_then(|compiler| compiler.major);
    let mut texts = Vec::new();
    for (bodies, files) in sights.iter().take(MAX_SIGHTS) {
        let from = match files[..] {
            [only] if only == site.location.file => "this file".to_owned(),
            [only] => format!("`{}`", only.path(db)),
            _ => format!("`{}` and {}", files[0].path(db), counted(files.len() - 1, "other file")),
        };
        texts.extend(speculation(db, site, bodies, &from, version));
    }
    texts
}

fn speculation(db: &dyn Db, site: &Site, bodies: &[MethodId], from: &str, version: Option<u32>) -> Vec<String> {
    let names = |bodies: &[MethodId]| listed(bodies.iter().map(|&body| method_text(db, body)));
    let gcc = version.map_or("GCC".to_owned(), |major| format!("GCC {major}"));
    let limit = gcc_guard_limit(version);
    let text = match bodies.len() {
        0 => return vec![format!("{gcc} sees no body from {from}, and leaves it virtual")],
        count if count > limit => {
            return vec![format!("{gcc} sees {count} bodies from {from}, too many to guess, and leaves it virtual")];
        }
        2.. if version.is_none() => {
            format!("GCC 16 at `-O2` guards for {}, seen from {from}; an earlier GCC leaves it virtual", names(bodies))
        }
        _ => format!("{gcc} at `-O2` guards for {}, seen from {from}", names(bodies)),
    };
    let lost = Vec::from_iter(bodies.iter().copied().filter(|body| !site.answer.targets.contains(body)));
    let is_lost = site.answer.verdict.is_complete() && !lost.is_empty();
    let loss = is_lost.then(|| format!("its bet on {} is lost: no object that runs it arrives here", names(&lost)));
    [text].into_iter().chain(loss).collect()
}

fn java(db: &dyn Db, site: &Site, slot: Slot) -> Vec<String> {
    let answer = &site.answer;
    let (limit, classes) = (guard_limit(Language::Java) as usize, answer.class_count());
    let root = class_text(db, slot.root(db));
    let mut texts = match (answer.verdict, binding(db, site)) {
        (Verdict::Direct, _) => return vec!["it binds the call directly".to_owned()],
        (_, Some(Binding::Hierarchy)) => vec![
            "it binds the call by the loaded hierarchy, with no guard".to_owned(),
            format!("loading a subclass of {root} with another `{}` would deoptimize it", site.name),
        ],
        (_, Some(Binding::Implementor)) => {
            vec![format!("it binds the call after a check of the class, as only one class implements {root}")]
        }
        (Verdict::Open | Verdict::Unknown, None) => {
            vec!["it guards and inlines if it sees at most 2 receiver classes, or one with 90% of the calls".to_owned()]
        }
        _ if classes <= limit => {
            let names = listed(answer.receivers.iter().map(|(class, _)| class_text(db, *class)));
            vec![format!("it guards on {names}, and inlines behind the guard")]
        }
        _ => vec![format!(
            "{classes} receiver classes are more than the {limit} that it guards: if they all arrive, the call stays \
             virtual unless one has 90% of the calls"
        )],
    };
    texts.extend(site.instruction.map(|instruction| match instruction {
        Instruction::InvokeInterface => {
            "the bytecode is `invokeinterface`, which searches a table when not bound".to_owned()
        }
        Instruction::InvokeVirtual => "the bytecode is `invokevirtual`".to_owned(),
    }));
    texts
}
