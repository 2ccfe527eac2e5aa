//! What GCC and Clang will do with a call.

use devirt_model::{Compiler, CompilerFamily, Db, File, MethodId};

use super::{CLANG_LTO, compiling_files, final_remedy, gcc_guard_limit, visible_bodies};
use crate::compilers::is_single;
use crate::dispatch::{Slot, dispatch};
use crate::wording::{counted, listed, method_text};
use crate::{Site, Verdict};

/// Of source files that see different bodies.
const MAX_GROUPS: usize = 3;

pub(super) fn of(db: &dyn Db, site: &Site, slot: Slot) -> Vec<String> {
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
    let mut groups: Vec<(Vec<MethodId>, Vec<File>)> = Vec::new();
    for file in compiling_files(db, site.call.body) {
        let bodies = visible_bodies(db, file, slot);
        match groups.iter_mut().find(|(known, _)| *known == bodies) {
            Some((_, files)) => files.push(file),
            None => groups.push((bodies, vec![file])),
        }
    }
    let version = compiler.and_then(|compiler| compiler.major);
    let mut texts = Vec::new();
    for (bodies, files) in groups.iter().take(MAX_GROUPS) {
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
