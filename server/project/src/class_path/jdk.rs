//! Finds the installed JDK without running it.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::image::Image;
use super::{children, first_number};
use crate::RealPath;

/// Folders with one JDK in each child; the relative ones are in the home folder.
#[rustfmt::skip]
const COLLECTIONS: &[&str] = &[
    "/usr/lib/jvm", "/usr/java", "/opt/java", "/Library/Java/JavaVirtualMachines", "Library/Java/JavaVirtualMachines",
    ".sdkman/candidates/java", ".jdks", ".gradle/jdks", ".asdf/installs/java", ".local/share/mise/installs/java",
    "C:/Program Files/Java", "C:/Program Files/Eclipse Adoptium", "C:/Program Files/Microsoft",
];

pub enum Library {
    Image(PathBuf),
    /// The `rt.jar` of Java 8.
    Jar(PathBuf),
}

pub fn find(named: Option<&Path>, messages: &mut Vec<String>) -> Result<Option<Library>> {
    if named.is_none() && env::var_os("DEVIRT_NO_JDK").is_some() {
        return Ok(None);
    }
    if let Some(home) = named {
        let Some(library) = library_in(home)? else { bail!("no JDK in {}: it has no lib/modules", home.display()) };
        return Ok(Some(library));
    }
    let from_variable = env::var_os("JAVA_HOME").map(PathBuf::from).filter(|home| home.is_absolute());
    let collected = std::iter::once_with(newest_first).flatten();
    for home in from_variable.into_iter().chain(homes_on_path()).chain(collected) {
        match library_in(&home) {
            Ok(None) => {}
            Ok(library) => return Ok(library),
            Err(error) => messages.push(format!("{error:#}")),
        }
    }
    Ok(None)
}

fn library_in(folder: &Path) -> Result<Option<Library>> {
    for home in ["", "Contents/Home", "jre", "lib/jvm"].map(|inner| folder.join(inner)) {
        let (image, jar) = (home.join("lib/modules"), home.join("lib/rt.jar"));
        if image.is_file() {
            let probe = Image::open(&image).and_then(|image| image.check());
            probe.with_context(|| format!("the JDK's classes in {} cannot be read", image.display()))?;
            return Ok(Some(Library::Image(image)));
        } else if jar.is_file() {
            return Ok(Some(Library::Jar(jar)));
        }
    }
    Ok(None)
}

fn homes_on_path() -> impl Iterator<Item = PathBuf> {
    let folders = Vec::from_iter(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
    ["javac", "java"].into_iter().filter_map(move |name| {
        let name = format!("{name}{}", env::consts::EXE_SUFFIX);
        let program = folders.iter().find_map(|folder| RealPath::existing(&folder.join(&name)).ok())?;
        Some(program.parent()?.parent()?.to_owned())
    })
}

fn newest_first() -> Vec<PathBuf> {
    let home = env::home_dir().unwrap_or_default();
    let mut homes = Vec::from_iter(COLLECTIONS.iter().flat_map(|folder| children(&home.join(folder))));
    let release = |home: &PathBuf| first_number(home.file_name()?.to_str()?);
    homes.sort_by_key(|home| std::cmp::Reverse(release(home)));
    homes
}
