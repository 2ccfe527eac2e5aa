//! Files that exist only in the database, to raise the doubts or declare the classes that no file on disk would.

use devirt_foreign::{JNI_SUFFIX, SWIG_SUFFIX};
use devirt_model::{FileKind, Language, Name, Origin, SourceFile, Surface};
use rustc_hash::FxHashSet;

use crate::disk_file::{Listed, Transition};
use crate::listing::Standing;
use crate::paths::{self, file_name};
use crate::setup::Setup;

pub fn all(setup: &Setup, files: &[Listed], wrapped: &WrappedHeaders) -> impl Iterator<Item = SourceFile> {
    let of_jni = files.iter().filter(|_| setup.listing.has_sources_of(Language::Java)).filter_map(for_jni);
    let is_wrapped = |(path, file): &&Listed| file.kind == FileKind::Source(Language::Cpp) && wrapped.has(path);
    of_jni
        .chain(files.iter().filter(is_wrapped).map(|header| for_swig(setup, header)))
        .chain(for_forms(files))
        .chain(for_unlisted_folders(setup))
}

/// Those that the project's SWIG interfaces wrap whole, as they spell them.
#[derive(Default)]
pub struct WrappedHeaders(Vec<Name>);

impl WrappedHeaders {
    pub fn of(files: &[Listed]) -> Self {
        Self(files.iter().flat_map(|(_, file)| &file.facts.wrapped_headers).copied().collect())
    }

    pub fn stand_ins_depend_on(&self, change: Transition) -> bool {
        let [old, new] = change.facts();
        old.jni_literals != new.jni_literals
            || old.form_header != new.form_header
            || is_form_header(change.path)
            || old.wrapped_headers != new.wrapped_headers
            || self.has(change.path)
    }

    fn has(&self, path: &str) -> bool {
        self.0.iter().any(|header| paths::ends_with(path, paths::include_suffix(header)))
    }
}

/// C++ that calls into Java names its classes and methods in strings.
fn for_jni((path, file): &Listed) -> Option<SourceFile> {
    let text = file.facts.jni_literals.clone().filter(|_| !paths::is_outside(path))?;
    Some(stand_in(format!("{path}{JNI_SUFFIX}"), FileKind::Foreign(Language::Java), text))
}

/// Another language can call and override all that is in a header that SWIG wraps.
fn for_swig(setup: &Setup, (path, file): &Listed) -> SourceFile {
    let text = file.text(&setup.listing, path);
    stand_in(format!("{path}{SWIG_SUFFIX}"), FileKind::Foreign(Language::Cpp), text)
}

/// The header that the build would make of each Qt form, unless a build folder has it.
fn for_forms(files: &[Listed]) -> Vec<SourceFile> {
    let built =
        FxHashSet::from_iter(files.iter().filter(|(path, _)| is_form_header(path)).map(|(path, _)| file_name(path)));
    let header = |(path, file): &Listed| {
        let (text, form) = (file.facts.form_header.clone()?, file_name(path));
        let name = format!("ui_{}.h", form.strip_suffix(".ui")?);
        let path = format!("{}{name}", path.strip_suffix(form)?);
        (!built.contains(&*name)).then(|| stand_in(path, FileKind::Source(Language::Cpp), text))
    };
    files.iter().filter_map(header).collect()
}

fn is_form_header(path: &str) -> bool {
    file_name(path).starts_with("ui_") && path.ends_with(".h")
}

/// A folder of the project's own that cannot be listed may hold any subclass.
fn for_unlisted_folders(setup: &Setup) -> impl Iterator<Item = SourceFile> {
    let inside = setup.listing.failures.iter().map(|(folder, _)| folder);
    let own = inside.filter(|folder| setup.listing.standing(&format!("{folder}/*")) == Standing::Own);
    own.flat_map(|folder| {
        [(Language::Cpp, "cpp"), (Language::Java, "java")].map(|(language, suffix)| {
            stand_in(format!("{folder}/*.{suffix}"), FileKind::Unreadable(language), "".into())
        })
    })
}

fn stand_in(path: String, kind: FileKind, text: std::sync::Arc<str>) -> SourceFile {
    SourceFile { path, kind, origin: Origin::Unreported, surface: Surface::Private, build: Default::default(), text }
}
