//! The headers that a build hands to others, for certain or perhaps.

use super::{Builder, is_header, is_unit};
use crate::site::{SOURCE_ROOT, Site, source_path};
use crate::tree::is_wildcard;
use crate::value::{self, UNKNOWN};
use crate::{Offer, Target, paths};

impl Builder<'_> {
    /// Files or folders that are installed to a place.
    pub fn install(&mut self, site: &Site, list: &str, destination: &str) {
        let is_listed_elsewhere = value::items(list).any(|item| item.trim_end_matches('/') == value::EXTERNAL_TEXT);
        if is_listed_elsewhere && destination.to_lowercase().contains("include") {
            self.doubt(site, &site.project, "the headers that it installs are listed elsewhere");
        }
        if value::possible_items(list).any(|file| file.ends_with(".pc") || file.ends_with(".pc.in")) {
            self.pkg_config_sites.push(site.clone());
        }
        for written in value::possible_items(list) {
            if !value::has_unknown_part(&written) || is_header(&written) || !is_for_other_files(destination) {
                self.offer(site, &written);
            }
        }
    }

    pub fn offer(&mut self, site: &Site, list: &str) {
        for written in value::possible_items(list) {
            let doubt =
                value::has_unknown_part(&written).then(|| "what it installs could not be worked out".to_owned());
            self.offer_written(site, &written, doubt);
        }
    }

    /// `why` completes "because ...".
    pub fn offer_perhaps(&mut self, site: &Site, list: &str, why: &str) {
        for written in value::possible_items(list) {
            self.offer_written(site, &written, Some(why.to_owned()));
        }
    }

    /// All in a folder may be offered.
    pub fn doubt(&mut self, site: &Site, folder: &str, why: &str) {
        self.offer_written(site, &source_path(folder), Some(why.to_owned()));
    }

    pub fn withdraw_doubts(&mut self, site: &Site) {
        self.offers.retain(|offer| offer.doubt.is_none() || offer.system != site.system || offer.root != site.root);
        self.offered.clear();
    }

    /// To be called when a build has been read.
    pub fn doubt_if_exhausted(&mut self, site: &Site) {
        if self.tree.is_exhausted() {
            self.doubt(site, &site.root, "it takes too long to evaluate");
            let is_unmarked = |target: &&mut Target| target.system == site.system && !target.has_unknown_sources;
            for target in self.targets.iter_mut().rev().take_while(is_unmarked) {
                target.has_unknown_sources = true;
            }
        }
    }

    fn offer_written(&mut self, site: &Site, written: &str, doubt: Option<String>) {
        let Some(pattern) = site.pattern(written) else { return };
        if !self.offered.insert((site.system, pattern.clone(), doubt.is_none())) {
            return;
        }
        let whole_folder = pattern.strip_suffix(UNKNOWN).filter(|rest| rest.is_empty() || rest.ends_with('/'));
        let mut found =
            self.tree.entries_matching(whole_folder.map_or(&*pattern, |folder| folder.trim_end_matches('/')));
        if found.is_empty() && is_header(&pattern) && !pattern.contains(is_wildcard) {
            // Windows and macOS find it in any letter case.
            let beside = self.tree.below(paths::parent(&pattern));
            self.tree.spend(beside.len() / 64);
            found.extend(beside.iter().filter(|path| path.eq_ignore_ascii_case(&pattern)));
        }
        let paths = Vec::from_iter(found.iter().map(|path| path.to_string()));
        if !paths.is_empty() {
            let Site { system, root, place, .. } = site.clone();
            self.offers.push(Offer { paths, place, system, root, doubt });
        }
        // A header that is made from a template is installed in its stead.
        let made = (found.is_empty() && is_header(&pattern)).then(|| self.tree.matching(&format!("{pattern}.*")));
        for template in found.into_iter().chain(made.into_iter().flatten()).filter(|path| is_header_template(path)) {
            self.offer_included_by(site, &self.tree.read(template).unwrap_or_default());
        }
    }

    /// The headers that the text of a generated header includes.
    pub fn offer_included_by(&mut self, site: &Site, text: &str) {
        let after_includes = text.split("include").skip(1).map(str::trim_start);
        for rest in after_includes.filter_map(|rest| rest.strip_prefix(['<', '"'])) {
            let name = rest.split(['>', '"', '\n']).next().unwrap_or(rest);
            for name in value::possible_items(name.rsplit(['@', '}']).next().unwrap_or(name)) {
                let suffix = paths::include_suffix(name.trim_start_matches('/'));
                let written = if name.starts_with(SOURCE_ROOT) { name.clone() } else { format!("{UNKNOWN}/{suffix}") };
                if is_header(&written) {
                    self.offer_perhaps(site, &written, "a generated header includes it");
                }
            }
        }
    }
}

/// `config.h.in`, `version.hpp.cmake`.
fn is_header_template(path: &str) -> bool {
    !is_unit(path) && path.rsplit_once('.').is_some_and(|(stem, _)| is_header(stem)) && !path.ends_with(".html")
}

/// Whether a place that files are installed to is plainly not one for headers.
pub fn is_for_other_files(destination: &str) -> bool {
    #[rustfmt::skip]
    const PLACES: &[&str] = &[
        "bin", "lib", "share", "data", "doc", "man", "etc", "conf", "cmake", "pkg", "icon", "locale", "resource",
        "translation", "plugin", "qml", "python", "desktop", "meta", "font", "license", "html", "help", "appdir",
    ];
    let place = destination.to_lowercase();
    !["inc", "header", "hdr"].iter().any(|sign| place.contains(sign)) && PLACES.iter().any(|each| place.contains(each))
}
