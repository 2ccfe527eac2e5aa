//! Whose a file is.

use devirt_model::Origin;

use crate::facts::Facts;
use crate::listing::Standing;
use crate::setup::Setup;
use crate::{kinds, paths};

#[rustfmt::skip]
const VENDOR_FOLDERS: &[&str] = &[
    "third_party", "third-party", "thirdparty", "3rdparty", "3rd_party", "3rd-party", "vendor", "vendored", "external",
    "externals", "extern", "deps", "_deps", "subprojects", "vcpkg_installed",
];

pub fn origin_of(setup: &Setup, path: &str, facts: &Facts) -> Origin {
    if paths::is_outside(path) {
        Origin::Library
    } else if setup.rules.exclude.matches(path) || leaves_root(setup, path) {
        Origin::Unreported
    } else if setup.rules.include.matches(path) {
        Origin::Project
    } else if is_vendored(path, facts) || setup.listing.standing(path) != Standing::Own {
        Origin::Unreported
    } else if facts.is_generated {
        Origin::Generated
    } else {
        Origin::Project
    }
}

/// Whether a link leads to it from the root. No setting makes such a file the project's, since the settings come with
/// the project, and so does the link.
pub fn leaves_root(setup: &Setup, path: &str) -> bool {
    setup.listing.links.outward.iter().any(|(link, _)| paths::is_within(path, link))
}

pub fn is_vendored(path: &str, facts: &Facts) -> bool {
    let is_gradle_layout = |folder: &str| folder == "subprojects" && paths::extension(path) == "java";
    source_root(path, facts)
        .split('/')
        .any(|folder| kinds::is_among(folder, VENDOR_FOLDERS) && !is_gradle_layout(folder))
}

/// A file's folder, less the folders of its Java package, whose names say nothing of the layout.
pub fn source_root<'a>(path: &'a str, facts: &Facts) -> &'a str {
    let strip = |folder: &'a str, part| (paths::file_name(folder) == part).then(|| paths::parent(folder));
    facts.package.rsplit('.').try_fold(paths::parent(path), strip).unwrap_or(paths::parent(path))
}
