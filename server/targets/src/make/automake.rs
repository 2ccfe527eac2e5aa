//! Automake's conventions: `bin_PROGRAMS`, `libfoo_la_SOURCES`, `include_HEADERS`.

use super::link_option;
use super::makefile::Makefile;
use crate::builder::Builder;
use crate::site::Site;
use crate::{Audience, Kind, paths, value};

pub fn declare(builder: &mut Builder, makefile: &Makefile) {
    let list = |name: &str| list_of(makefile, name);
    let tests = list("TESTS");
    for (name, variable) in &makefile.variables {
        let Some((prefix, primary)) = name.rsplit_once('_') else { continue };
        let place = ["nobase_", "dist_", "nodist_", "nobase_"]
            .iter()
            .fold(prefix, |rest, each| rest.strip_prefix(each).unwrap_or(rest));
        let is_installed = !matches!(place, "noinst" | "check" | "EXTRA");
        let site = makefile.site_at(&variable.place);
        match primary {
            "HEADERS" | "DATA" if is_installed => {
                // A list of the makefile's own can have such a name too, and then there is no such folder.
                let folder = makefile.expand(&format!("$({place}dir)"));
                let is_own_list =
                    place.chars().any(char::is_uppercase) && !makefile.variables.contains_key(&format!("{place}dir"));
                if !is_own_list {
                    builder.install(&site, &list(name), if primary == "HEADERS" { "include" } else { &folder });
                }
            }
            "PROGRAMS" | "LIBRARIES" | "LTLIBRARIES" => {
                for file in value::possible_items(&list(name).replace(value::EXTERNAL, "")) {
                    let target = declare_target(builder, makefile, &site, &file, primary, is_installed);
                    let declared = &mut builder.targets[target];
                    declared.is_test = place == "check";
                    declared.is_run_by_test =
                        value::items(&tests).any(|test| test.trim_end_matches(value::EXTERNAL) == file);
                    // What `EXTRA_PROGRAMS` lists is installed where `configure` says so.
                    declared.is_installed = is_installed
                        || place == "EXTRA" && primary == "PROGRAMS" && list("bin_PROGRAMS").contains(value::EXTERNAL);
                    if matches!(place, "noinst" | "check" | "pkglib") {
                        declared.audience = Audience::Private;
                    }
                }
            }
            _ => {}
        }
    }
    if makefile.site.folder == makefile.site.root {
        read_configuration(builder, makefile);
    }
}

fn declare_target(
    builder: &mut Builder,
    makefile: &Makefile,
    site: &Site,
    file: &str,
    primary: &str,
    is_installed: bool,
) -> usize {
    let stem = canonical(file);
    let of_target =
        |suffixes: &[&str]| value::list(suffixes.iter().map(|suffix| list_of(makefile, &format!("{stem}_{suffix}"))));
    let kind = match primary {
        "PROGRAMS" => Kind::Program,
        "LTLIBRARIES" if value::items(&of_target(&["LDFLAGS"])).any(|flag| flag == "-module") => Kind::Module,
        "LTLIBRARIES" if is_installed => Kind::SharedLibrary,
        _ => Kind::StaticLibrary,
    };
    let target = builder.add_target(site, paths::file_name(file), kind);
    if let Some(name) = link_option(file) {
        builder.add_name(site, &name, target);
    }

    let stated = value::list(
        ["", "dist_", "nodist_", "EXTRA_"].map(|prefix| list_of(makefile, &format!("{prefix}{stem}_SOURCES"))),
    );
    let by_default = || format!("{file}.c*");
    builder.add_sources(target, site, &if stated.is_empty() { by_default() } else { stated });
    let links = value::list([of_target(&["LDADD", "LIBADD", "DEPENDENCIES", "LDFLAGS"]), list_of(makefile, "LDADD")]);
    builder.add_links(target, &value::list(value::possible_items(&links).filter_map(|word| link_option(&word))));
    let common = ["AM_CXXFLAGS", "AM_CPPFLAGS", "AM_LDFLAGS"].map(|name| list_of(makefile, name));
    builder.add_options(target, &value::list([value::list(common), of_target(&["CXXFLAGS", "CPPFLAGS", "LDFLAGS"])]));
    target
}

fn list_of(makefile: &Makefile, name: &str) -> String {
    if makefile.variables.contains_key(name) {
        value::list(makefile.words(&format!("$({name})")))
    } else {
        String::new()
    }
}

/// The package's name, and the language level of all its targets.
fn read_configuration(builder: &mut Builder, makefile: &Makefile) {
    let read = |name: &&str| builder.tree.read(&paths::join(&makefile.site.root, name));
    let Some(text) = ["configure.ac", "configure.in"].iter().find_map(read) else { return };
    let first_argument = |start: &str| {
        let rest = text.split_once(start)?.1.trim_start_matches(['(', '[', ' ', '\n', '_']);
        rest.split([',', ']', ')', '(', '\n']).next()
    };
    builder.add_build(&makefile.site, first_argument("AC_INIT").unwrap_or_default());
    let level = first_argument("AX_CXX_COMPILE_STDCXX").map(|level| format!("-std=c++{level}"));
    builder.add_common_options(&makefile.site, &level.unwrap_or_else(|| text.to_string()));
}

pub fn canonical(name: &str) -> String {
    name.trim_start_matches("./").replace(|next: char| !next.is_ascii_alphanumeric() && next != '@', "_")
}
