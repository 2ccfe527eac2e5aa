//! Copies of third parties' libraries among the project's files.

use devirt_targets::{Disk, Graph};
use rustc_hash::FxHashSet;

use super::{Listed, names};
use crate::facts::Facts;
use crate::listing::Listing;
use crate::{kinds, paths};

#[rustfmt::skip]
const VENDOR_FOLDERS: &[&str] = &[
    "third_party", "third-party", "thirdparty", "3rdparty", "3rd_party", "3rd-party", "vendor", "vendored", "external",
    "externals", "extern", "deps", "_deps", "subprojects", "vcpkg_installed",
];

/// Libraries that are often copied: files that only they have, and what their folders and their builds are called.
const LIBRARIES: &[(&[&str], &[&str])] = &[
    (
        &["gtest/gtest.h", "gmock/gmock.h", "gtest-all.cc", "gmock-gtest-all.cc"],
        &["gtest", "gmock", "googletest", "googlemock"],
    ),
    (&["catch.hpp", "catch_amalgamated.hpp", "catch_amalgamated.cpp", "catch2/catch_all.hpp"], &["catch"]),
    (&["doctest.h"], &["doctest"]),
    (&["boost/config.hpp"], &["boost"]),
    (&["fmt/format.h"], &["fmt"]),
    (&["nlohmann/json.hpp"], &["nlohmann"]),
    (&["spdlog/spdlog.h"], &["spdlog"]),
    (&["rapidjson/rapidjson.h"], &["rapidjson"]),
    (&["Eigen/Core"], &["eigen"]),
    (&["imgui_internal.h"], &["imgui"]),
    (&["tinyxml2.h", "tinyxml2.cpp"], &["tinyxml"]),
    (&["pugixml.hpp", "pugixml.cpp"], &["pugixml"]),
];

#[derive(Default)]
pub struct Bundled {
    /// Files and folders, beside those that their names give away.
    paths: FxHashSet<String>,
}

impl Bundled {
    pub fn find(listing: &Listing, graph: &Graph, files: &[Listed]) -> Self {
        let mut paths = FxHashSet::from_iter(separate_projects(listing, graph));
        let own_names = graph.builds.iter().filter(|build| build.folder.is_empty() && !build.name.is_empty());
        let own_names = Vec::from_iter(own_names.map(|build| &*build.name));
        for (signs, words) in LIBRARIES {
            let is_called = |name: &str| words.iter().any(|word| is_named_for(name, word));
            let copies = Vec::from_iter(signs.iter().flat_map(|sign| listing.ending_with(sign)).map(|path| {
                paths::ancestors(path).filter(|folder| is_called(paths::file_name(folder))).last().unwrap_or(path)
            }));
            let is_other_program = |(path, file): &Listed| {
                names::is_entry(path, &file.facts) && !copies.iter().any(|copy| paths::is_within(path, copy))
            };
            // The project may be that library itself.
            let is_other = match &own_names[..] {
                [] => !copies.is_empty() && files.iter().any(is_other_program),
                named => !named.iter().any(|name| is_called(name)),
            };
            let is_copy = |copy: &&&str| is_other || names::is_test_path(&format!("{copy}/"));
            paths.extend(copies.iter().filter(is_copy).map(|copy| copy.to_string()));
        }
        Self { paths }
    }

    pub fn has(&self, path: &str, facts: &Facts) -> bool {
        let is_gradle_layout = |folder: &str| folder == "subprojects" && paths::extension(path) == "java";
        let is_for_vendors = |folder: &str| kinds::is_among(folder, VENDOR_FOLDERS) && !is_gradle_layout(folder);
        names::source_root(path, facts).split('/').any(is_for_vendors)
            || !self.paths.is_empty() && paths::ancestors(path).chain([path]).any(|each| self.paths.contains(each))
    }

    pub fn has_folder(&self, folder: &str) -> bool {
        self.has(&format!("{folder}/*"), &Facts::default())
    }
}

/// `gtest-1.8.0`, `Catch2`, `nlohmann_json`, but neither `catcher` nor `imgui_app`.
fn is_named_for(name: &str, library: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let rest = name.strip_prefix("lib").unwrap_or(&name).strip_prefix(library);
    rest.is_some_and(|rest| {
        let mut words = rest.split(|next: char| !next.is_alphabetic());
        words.all(|word| {
            matches!(word, "" | "v" | "x" | "json" | "release" | "master" | "main" | "src" | "distribution")
        })
    })
}

/// Folders below the project's own build with a named build of their own, and a licence of their own.
fn separate_projects(listing: &Listing, graph: &Graph) -> Vec<String> {
    let licences = |folder: &str| {
        let files = listing.within(folder).filter(|path| paths::parent(path) == folder && is_licence(path));
        Vec::from_iter(files.filter_map(|path| listing.read(path)))
    };
    let nested = graph.builds.iter().filter(|build| !build.name.is_empty() && !build.system.is_for_java());
    let folders = FxHashSet::from_iter(nested.map(|build| &*build.folder).filter(|folder| !folder.is_empty()));
    if folders.is_empty() || !graph.builds.iter().any(|build| build.folder.is_empty()) {
        return Vec::new();
    }
    let own = licences("");
    let is_installed = |folder: &str| {
        let own_offers = graph.offers.iter().filter(|offer| offer.root.is_empty() && offer.doubt.is_none());
        own_offers.flat_map(|offer| &offer.paths).any(|path| paths::is_within(path, folder) && kinds::is_header(path))
    };
    let is_separate = |folder: &&str| {
        let theirs = licences(folder);
        !own.is_empty() && !theirs.is_empty() && theirs.iter().all(|text| !own.contains(text)) && !is_installed(folder)
    };
    folders.into_iter().filter(is_separate).map(str::to_owned).collect()
}

pub fn is_licence(path: &str) -> bool {
    let name = paths::file_name(path);
    let starts = ["LICENSE", "LICENCE", "COPYING"];
    starts.iter().any(|start| name.get(..start.len()).is_some_and(|each| each.eq_ignore_ascii_case(start)))
        && kinds::kind_of(name).is_none()
}
