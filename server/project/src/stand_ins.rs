//! Files that exist only in the database, to raise the doubts that no file on disk would.

use devirt_model::{FileKind, Language, Origin, SourceFile, Surface};

use crate::disk_file::DiskFile;
use crate::listing::Standing;
use crate::project::Setup;
use crate::{paths, prose};

/// C++ that calls into Java names its classes and methods in strings.
pub fn for_jni(setup: &Setup, files: &[(&str, &DiskFile)]) -> Vec<SourceFile> {
    let as_java = |(path, file): &(&str, &DiskFile)| {
        let text = file.facts.jni_literals.clone().filter(|_| !paths::is_outside(path))?;
        Some(stand_in(format!("{path} (JNI)"), FileKind::Foreign(Language::Java), text))
    };
    let found = Vec::from_iter(files.iter().filter_map(as_java));
    if !found.is_empty() && setup.listing.has_sources_of(Language::Java) { found } else { Vec::new() }
}

/// Another language can call and override all that is in a header that SWIG wraps.
pub fn for_swig(files: &[(&str, &DiskFile)]) -> Vec<SourceFile> {
    let wrapped = Vec::from_iter(files.iter().flat_map(|(_, file)| &file.facts.wrapped_headers));
    let is_wrapped = |path: &str| wrapped.iter().any(|header| paths::ends_with(path, header.trim_start_matches("../")));
    let headers = files.iter().filter(|(path, file)| file.kind == FileKind::Source(Language::Cpp) && is_wrapped(path));
    let as_foreign = |(path, file): &(&str, &DiskFile)| {
        stand_in(
            format!("{path} (SWIG)"),
            FileKind::Foreign(Language::Cpp),
            prose::blanked(path.as_ref(), &file.text).into(),
        )
    };
    headers.map(as_foreign).collect()
}

/// A folder of the project's own that cannot be listed may hold any subclass.
pub fn for_unlisted_folders(setup: &Setup) -> impl Iterator<Item = SourceFile> {
    let inside = setup.listing.failures.iter().map(|(folder, _)| folder);
    let own = inside.filter(|folder| setup.listing.standing(&format!("{folder}/*")) == Standing::Own);
    own.flat_map(|folder| {
        [(Language::Cpp, "cpp"), (Language::Java, "java")].map(|(language, suffix)| {
            stand_in(format!("{folder}/*.{suffix}"), FileKind::Unreadable(language), "".into())
        })
    })
}

fn stand_in(path: String, kind: FileKind, text: std::sync::Arc<str>) -> SourceFile {
    SourceFile { path, kind, origin: Origin::Unreported, surface: Surface::Private, text }
}
