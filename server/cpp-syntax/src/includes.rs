//! Which files an `#include` means, found without compiler flags.

use std::borrow::Cow;

use devirt_model::paths::{self, file_name};
use devirt_model::{Db, File, Key, KeyKind, spelling};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::preprocess::FrameworkSet;
use crate::scan::{Directives, Fragment, Include};

/// All that the `#include`s of a file may mean, in any `#if` branch.
pub fn included_files(db: &dyn Db, file: File) -> &[File] {
    &resolved_includes(db, file).files
}

/// Whether some other file includes it.
#[salsa::tracked(returns(copy))]
pub fn is_included(db: &dyn Db, file: File) -> bool {
    possible_includers(db, file).iter().any(|&other| other != file && included_files(db, other).contains(&file))
}

/// Whether it includes a file that is not there, in the quotes that are usual for the project's own and generated ones.
pub fn misses_own_include(db: &dyn Db, file: File) -> bool {
    let mut includes = Directives::of(db, file).into_iter().flat_map(|directives| &directives.includes);
    includes.any(|include| include.is_quoted && resolve(db, file, include).is_empty())
}

/// The files that include one of this name.
pub(crate) fn possible_includers(db: &dyn Db, file: File) -> &[File] {
    db.lookup(Key::new(KeyKind::Includes, file_name(file.path(db))))
}

#[derive(Default, PartialEq, Eq)]
pub(crate) struct ResolvedIncludes {
    pub files: Vec<File>,
    pub frameworks: FrameworkSet,
}

#[salsa::tracked]
pub(crate) fn resolved_includes(db: &dyn Db, file: File) -> ResolvedIncludes {
    Directives::of(db, file).map(|directives| ResolvedIncludes::new(db, file, directives)).unwrap_or_default()
}

impl ResolvedIncludes {
    pub fn new(db: &dyn Db, file: File, directives: &Directives) -> Self {
        let mut seen = FxHashSet::default();
        let files = directives.includes.iter().flat_map(|include| resolve(db, file, include));
        let frameworks = directives.includes.iter().map(|include| FrameworkSet::of_header(&include.path));
        Self { files: files.filter(|&target| seen.insert(target)).collect(), frameworks: frameworks.collect() }
    }
}

/// Where no file has the very name, one in another letter case will do, as on Windows and macOS. On other systems that
/// holds only between quotes, since `<string.h>` is not the project's `String.h`.
pub(crate) fn resolve(db: &dyn Db, includer: File, include: &Include) -> SmallVec<[File; 2]> {
    let named = db.lookup(Key::new(KeyKind::FileName, file_name(&include.path)));
    if named.is_empty() {
        return SmallVec::new();
    }
    let exact = choose(db, includer, include, named, |path| path.into());
    let may_fold = include.is_quoted || cfg!(any(windows, target_os = "macos"));
    if exact.is_empty() && may_fold { choose(db, includer, include, named, spelling::folded) } else { exact }
}

/// Beside the includer, else in an include folder, else the nearest of the files whose paths end so.
fn choose(
    db: &dyn Db,
    includer: File,
    include: &Include,
    named: &[File],
    compared: fn(&str) -> Cow<'_, str>,
) -> SmallVec<[File; 2]> {
    let from = includer.path(db);
    let in_folder = |folder: &str| {
        let path = paths::join(folder, &include.path);
        let path = compared(&path);
        named.iter().copied().find(|file| compared(file.path(db)) == path)
    };
    if let Some(beside) = include.is_quoted.then(|| in_folder(paths::parent(from))).flatten() {
        return SmallVec::from_elem(beside, 1);
    }
    let mut suffix = &*include.path;
    while let Some(rest) = suffix.strip_prefix("../").or(suffix.strip_prefix("./")) {
        suffix = rest;
    }
    let suffix = compared(suffix);
    let ends_so = |file: &File| *file != includer && paths::ends_with(&compared(file.path(db)), &suffix);
    let mut files: SmallVec<[File; 2]> = named.iter().copied().filter(ends_so).collect();
    if files.len() > 1 {
        // The folders are joined over all compile commands, so their order says nothing.
        let listed = SmallVec::from_iter(db.config().compilation.include_folders.iter().filter_map(|it| in_folder(it)));
        if !listed.is_empty() {
            files = listed;
        }
        let nearness = |file: &File| from.split('/').zip(file.path(db).split('/')).take_while(|(a, b)| a == b).count();
        let nearest = files.iter().map(nearness).max();
        files.retain(|file| Some(nearness(file)) == nearest);
    }
    files
}

/// Whether a fragment is read where `includer` includes it, rather than on its own.
pub(crate) fn is_read_inside(fragment: &Fragment, includer: &Directives, include: &Include) -> bool {
    include.is_nested || fragment.starts_with_call || includer.defined.iter().any(|word| fragment.words.contains(word))
}

/// Whether some file includes this one, and each that does reads it in place.
pub(crate) fn is_only_read_inside(db: &dyn Db, file: File, fragment: &Fragment) -> bool {
    let name = &spelling::name_key(file.path(db));
    let mut verdicts =
        possible_includers(db, file).iter().filter(|&&includer| includer != file).flat_map(|&includer| {
            Directives::of(db, includer).into_iter().flat_map(move |directives| {
                let means_file = move |it: &&Include| {
                    spelling::name_key(&it.path) == *name && resolve(db, includer, it).contains(&file)
                };
                let is_root = directives.fragment.is_none() || is_included(db, includer);
                directives
                    .includes
                    .iter()
                    .filter(means_file)
                    .map(move |it| is_root && is_read_inside(fragment, directives, it))
            })
        });
    verdicts.next() == Some(true) && verdicts.all(|is_inside| is_inside)
}
