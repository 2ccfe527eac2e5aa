//! The artifacts that Maven and Gradle have already downloaded.

use std::cmp::Ordering;
use std::env;
use std::path::{Path, PathBuf};

use devirt_targets::xml::{self, Element};

use super::children;
use crate::text;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Coordinates {
    pub group: String,
    pub artifact: String,
    pub version: String,
}

pub struct Repositories {
    /// `org/acme/kiln/1.0/kiln-1.0.jar`
    pub maven: Vec<PathBuf>,
    /// `org.acme/kiln/1.0/CHECKSUM/kiln-1.0.jar`
    pub gradle: Vec<PathBuf>,
}

impl Repositories {
    pub fn of_user() -> Self {
        Self::in_home(&env::home_dir().unwrap_or_default(), &|name| env::var(name).ok())
    }

    /// `variable` gives those of the environment.
    pub fn in_home(home: &Path, variable: &dyn Fn(&str) -> Option<String>) -> Self {
        let settings = text::read(&home.join(".m2/settings.xml")).ok().and_then(|text| Element::parse(&text));
        let stated = settings.as_ref().and_then(|settings| settings.text_of("localRepository"));
        let property = |name: &str| match name {
            "user.home" => Some(home.to_string_lossy().into_owned()),
            _ => variable(name.strip_prefix("env.")?),
        };
        let local = stated.map_or(".m2/repository".to_owned(), |path| xml::expand(path, &property));
        let gradle = variable("GRADLE_USER_HOME").map_or_else(|| home.join(".gradle"), PathBuf::from);
        Self {
            maven: vec![home.join(local), PathBuf::from("/usr/share/maven-repo")],
            gradle: vec![gradle.join("caches/modules-2/files-2.1")],
        }
    }

    /// `suffix` follows the version in the file's name: `.pom`, `-tests.jar`.
    pub fn file(&self, coordinates: &Coordinates, suffix: &str) -> Option<PathBuf> {
        self.file_named(coordinates, &format!("{}-{}{suffix}", coordinates.artifact, coordinates.version))
    }

    pub fn file_named(&self, coordinates: &Coordinates, name: &str) -> Option<PathBuf> {
        let inside =
            |folder: &Path| Some(folder.join(name)).filter(|path| !name.contains(['/', '\\']) && path.is_file());
        let mut folders = self.folders(coordinates).map(|folder| folder.join(&coordinates.version));
        folders.find_map(|folder| inside(&folder).or_else(|| children(&folder).iter().find_map(|child| inside(child))))
    }

    /// The version that the build has most likely chosen, among those with one of the files. A conflict is settled upward,
    /// so a stated version gives way to the next above it; a range or an unknown one takes the newest.
    pub fn choose(&self, wanted: &Coordinates, suffixes: &[&str]) -> Option<Coordinates> {
        let is_present = |each: &Coordinates| suffixes.iter().any(|suffix| self.file(each, suffix).is_some());
        if is_present(wanted) {
            return Some(wanted.clone());
        }
        let versions = self.folders(wanted).flat_map(|folder| children(&folder));
        let versions = versions.filter_map(|folder| Some(folder.file_name()?.to_str()?.to_owned()));
        let present = versions.map(|version| Coordinates { version, ..wanted.clone() });
        let present = present.filter(is_present);
        let order = |one: &Coordinates, other: &Coordinates| compare(&one.version, &other.version);
        if wanted.version.starts_with(|first: char| first.is_ascii_digit()) && !wanted.version.ends_with('+') {
            present.filter(|each| order(each, wanted).is_ge()).min_by(order)
        } else {
            present.filter(|each| is_in_range(&each.version, &wanted.version)).max_by(order)
        }
    }

    fn folders(&self, Coordinates { group, artifact, version }: &Coordinates) -> impl Iterator<Item = PathBuf> {
        let is_plain =
            [group, artifact, version].iter().all(|part| !part.contains(['/', '\\']) && !part.starts_with('.'));
        let maven = self.maven.iter().map(move |root| root.join(group.replace('.', "/")).join(artifact));
        maven.chain(self.gradle.iter().map(move |root| root.join(group).join(artifact))).filter(move |_| is_plain)
    }
}

fn compare(one: &str, other: &str) -> Ordering {
    let numbers = |version: &str| Vec::from_iter(version.split(['.', '-']).map_while(|part| part.parse::<u64>().ok()));
    numbers(one).cmp(&numbers(other)).then_with(|| other.len().cmp(&one.len())).then_with(|| one.cmp(other))
}

/// `[1.2,2)`, `[1.2]` or `1.+`. What is no range admits all.
fn is_in_range(version: &str, range: &str) -> bool {
    if let Some(prefix) = range.strip_suffix('+') {
        return version.starts_with(prefix);
    }
    let Some(bounds) = range.strip_prefix(['[', '(']).and_then(|rest| rest.strip_suffix([']', ')'])) else {
        return true;
    };
    let (lower, upper) = bounds.split_once(',').unwrap_or((bounds, bounds));
    let holds = |bound: &str, side: Ordering, is_closed: bool| {
        let order = compare(version, bound.trim());
        bound.trim().is_empty() || order == side || is_closed && order.is_eq()
    };
    holds(lower, Ordering::Greater, range.starts_with('[')) && holds(upper, Ordering::Less, range.ends_with(']'))
}
