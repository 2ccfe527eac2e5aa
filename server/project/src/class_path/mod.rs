//! Compiled Java classes: which JDK, jars and folders a project has, and lazy reading from them.

mod android;
mod build_file;
mod dependencies;
mod gradle;
mod image;
mod jars;
mod jdk;
mod maven;
mod repository;
#[cfg(test)]
mod tests;
mod variants;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use devirt_model::ClassPath;

use self::image::Image;
use self::jars::Jars;
use self::repository::Repositories;
use crate::RealPath;
use crate::kinds::{is_bundled_jar, is_jar};
use crate::listing::{Listing, Standing};
use crate::text::Stamp;
use crate::{Settings, paths};

#[derive(Default, PartialEq)]
pub struct ClassPathPlan {
    image: Option<PathBuf>,
    jars: Vec<(PathBuf, Stamp)>,
    folders: Vec<PathBuf>,
    /// The real paths of the jars and folders that the settings name, whether or not they exist.
    named: Vec<PathBuf>,
    pub messages: Vec<String>,
}

impl ClassPathPlan {
    pub fn find(listing: &Listing, settings: &Settings) -> Result<Self> {
        let mut plan = Self::default();
        match jdk::find(settings.jdk.as_deref(), &mut plan.messages)? {
            Some(jdk::Library::Image(path)) => plan.image = Some(path),
            Some(jdk::Library::Jar(path)) => plan.add(&path),
            None => {}
        }
        for entry in &settings.classpath {
            plan.add(entry);
            plan.named.push(RealPath::of(entry.parent().filter(|_| entry.ends_with("*")).unwrap_or(entry)).into());
        }
        android::platform_jar(listing).iter().for_each(|jar| plan.add(jar));
        dependencies::jars(listing, &Repositories::of_user()).iter().for_each(|jar| plan.add(jar));
        let bundled = listing.paths().filter(|path| is_bundled_jar(path) && listing.standing(path) != Standing::Built);
        bundled.for_each(|jar| plan.add(&listing.on_disk(jar)));
        Ok(plan)
    }

    /// `None` for a project that has neither a JDK nor a library.
    pub fn open(&self) -> Option<Arc<dyn ClassPath>> {
        let is_empty = self.image.is_none() && self.jars.is_empty() && self.folders.is_empty();
        let classes = Classes {
            image: self.image.as_deref().and_then(|path| Image::open(path).ok()),
            folders: self.folders.clone(),
            jars: Jars::new(self.jars.iter().map(|(path, _)| path.clone())),
        };
        (!is_empty).then(|| Arc::new(classes) as _)
    }

    pub fn named(&self) -> &[PathBuf] {
        &self.named
    }

    /// Whether a change at a real path may make the plan another.
    pub fn depends_on(&self, path: &Path) -> bool {
        let is_named = |entry: &PathBuf| entry.starts_with(path) || is_jar(path) && path.parent() == Some(entry);
        self.named.iter().any(is_named) || self.jars.iter().any(|(jar, _)| jar == path)
    }

    /// Whether it is a class in one of the folders, which are read as they are needed and never again.
    pub fn has_loose_class(&self, path: &Path) -> bool {
        is_class(path) && self.named.iter().any(|folder| path.starts_with(folder))
    }

    fn add(&mut self, entry: &Path) {
        if let Some(folder) = entry.parent().filter(|folder| entry.ends_with("*") && folder.is_dir()) {
            children(folder).into_iter().filter(|path| is_jar(path)).for_each(|jar| self.add(&jar));
        } else if entry.is_dir() {
            self.folders.push(entry.to_owned());
        } else {
            match Stamp::of(entry).and_then(|stamp| jars::check(entry).map(|()| stamp)) {
                Ok(stamp) => self.jars.push((entry.to_owned(), stamp)),
                Err(error) => self.messages.push(format!("{} is left off the class path: {error}", entry.display())),
            }
        }
    }
}

fn is_class(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "class")
}

/// Sorted, and none for a folder that cannot be listed.
fn children(folder: &Path) -> Vec<PathBuf> {
    let mut children =
        Vec::from_iter(std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()));
    children.sort();
    children
}

fn first_number(text: &str) -> Option<u32> {
    text.split(|next: char| !next.is_ascii_digit()).find_map(|digits| digits.parse().ok())
}

struct Classes {
    image: Option<Image>,
    folders: Vec<PathBuf>,
    jars: Jars,
}

impl Classes {
    fn loose_file(&self, binary_name: &str) -> Option<PathBuf> {
        let is_plain = !binary_name.contains('.') && !binary_name.starts_with('/');
        let mut candidates = self.folders.iter().map(|folder| folder.join(format!("{binary_name}.class")));
        candidates.find(|path| is_plain && path.is_file())
    }

    /// As in the JVM, no library can add to a package of the JDK. So the jars are not opened for `java/lang/Shape`.
    fn image_of(&self, binary_name: &str) -> Option<&Image> {
        self.image.as_ref().filter(|image| image.has_package(paths::parent(binary_name)))
    }
}

impl ClassPath for Classes {
    fn class_file(&self, binary_name: &str) -> Option<Vec<u8>> {
        match self.image_of(binary_name) {
            Some(image) => image.class_file(binary_name).ok().flatten(),
            None => match self.loose_file(binary_name) {
                Some(path) => std::fs::read(path).ok(),
                None => self.jars.class_file(binary_name),
            },
        }
    }

    fn has_class(&self, binary_name: &str) -> bool {
        match self.image_of(binary_name) {
            Some(image) => image.has_class(binary_name),
            None => self.loose_file(binary_name).is_some() || self.jars.has_class(binary_name),
        }
    }

    fn is_in_jdk(&self, binary_name: &str) -> bool {
        self.image_of(binary_name).is_some_and(|image| image.has_class(binary_name))
    }

    fn has_package(&self, package: &str) -> bool {
        self.image.as_ref().is_some_and(|image| image.has_package(package))
            || self.folders.iter().any(|folder| children(&folder.join(package)).iter().any(|path| is_class(path)))
            || self.jars.has_package(package)
    }
}
