//! Class files in jars. None is opened until a class is looked for outside the JDK.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use devirt_model::MAX_FILE_BYTES;
use rustc_hash::FxHashMap;
use zip::ZipArchive;

use crate::paths;

/// A jar in another archive is held in memory.
const MAX_NESTED_BYTES: usize = 128 << 20;

/// Where Spring Boot's jars and web archives keep their own classes.
const CLASS_FOLDERS: &[&str] = &["BOOT-INF/classes/", "WEB-INF/classes/"];
const VERSIONS_FOLDER: &str = "META-INF/versions/";

trait Bytes: Read + Seek + Send {}
impl<T: Read + Seek + Send> Bytes for T {}

type Archive = ZipArchive<Box<dyn Bytes>>;

pub struct Jars {
    paths: Vec<PathBuf>,
    index: OnceLock<Index>,
}

#[derive(Default)]
struct Index {
    jars: Vec<Jar>,
    /// The jars that have a package, each with what comes before the package in its entries.
    by_package: FxHashMap<String, Vec<(usize, String)>>,
}

struct Jar {
    path: PathBuf,
    /// The entry of that file which is this jar, if it is not the file itself.
    nested: Option<String>,
    /// Kept open only once a class is looked for in it, as a project can have more jars than open files.
    archive: OnceLock<Option<Mutex<Archive>>>,
}

impl Jars {
    pub fn new(paths: impl Iterator<Item = PathBuf>) -> Self {
        Self { paths: paths.collect(), index: OnceLock::new() }
    }

    pub fn class_file(&self, binary_name: &str) -> Option<Vec<u8>> {
        self.places_of(binary_name)
            .find_map(|(archive, entry)| read(&mut *archive.lock().ok()?, &entry, MAX_FILE_BYTES))
    }

    pub fn has_class(&self, binary_name: &str) -> bool {
        self.places_of(binary_name)
            .any(|(archive, entry)| archive.lock().is_ok_and(|archive| archive.index_for_name(&entry).is_some()))
    }

    pub fn has_package(&self, package: &str) -> bool {
        self.index().by_package.contains_key(package)
    }

    /// The archives that may have a class, each with the entry that it would be.
    fn places_of(&self, binary_name: &str) -> impl Iterator<Item = (&Mutex<Archive>, String)> {
        let Index { jars, by_package } = self.index();
        by_package.get(paths::parent(binary_name)).into_iter().flatten().filter_map(move |(index, prefix)| {
            let jar = &jars[*index];
            let archive = jar.archive.get_or_init(|| jar.open().map(Mutex::new)).as_ref()?;
            Some((archive, format!("{prefix}{binary_name}.class")))
        })
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let mut index = Index::default();
            for path in &self.paths {
                let Some(mut archive) = open(path) else { continue };
                index.add(path, None, &archive);
                let names = archive.file_names().flatten().filter(|name| is_nested_library(name));
                for name in Vec::from_iter(names.map(String::from)) {
                    if let Some(inner) = open_nested(&mut archive, &name) {
                        index.add(path, Some(name), &inner);
                    }
                }
            }
            index
        })
    }
}

impl Index {
    /// A class that is for any release comes before one that is for some, and of those the newest first.
    fn add(&mut self, path: &Path, nested: Option<String>, archive: &Archive) {
        let classes = Vec::from_iter(archive.file_names().flatten().filter(|name| name.ends_with(".class")));
        let packages = BTreeSet::from_iter(classes.iter().map(|name| {
            let (prefix, release) = prefix_of(name);
            (release.map(Reverse), prefix, paths::parent(&name[prefix.len()..]))
        }));
        for (_, prefix, package) in packages {
            self.by_package.entry(package.to_owned()).or_default().push((self.jars.len(), prefix.to_owned()));
        }
        self.jars.push(Jar { path: path.to_owned(), nested, archive: OnceLock::new() });
    }
}

impl Jar {
    fn open(&self) -> Option<Archive> {
        let mut archive = open(&self.path)?;
        match &self.nested {
            Some(entry) => open_nested(&mut archive, entry),
            None => Some(archive),
        }
    }
}

/// What comes before the package in an entry's name, and the release of Java that this stands for.
fn prefix_of(entry: &str) -> (&str, Option<u32>) {
    match entry.strip_prefix(VERSIONS_FOLDER).and_then(|rest| rest.split_once('/')) {
        Some((release, rest)) => (&entry[..entry.len() - rest.len()], release.parse().ok()),
        None => (CLASS_FOLDERS.iter().find(|folder| entry.starts_with(**folder)).unwrap_or(&""), None),
    }
}

/// An Android archive has `classes.jar` and `libs`.
fn is_nested_library(entry: &str) -> bool {
    entry == "classes.jar"
        || entry.ends_with(".jar") && matches!(paths::parent(entry), "BOOT-INF/lib" | "WEB-INF/lib" | "libs")
}

fn open(path: &Path) -> Option<Archive> {
    Archive::new(Box::new(BufReader::new(File::open(path).ok()?))).ok()
}

fn open_nested(archive: &mut Archive, entry: &str) -> Option<Archive> {
    Archive::new(Box::new(Cursor::new(read(archive, entry, MAX_NESTED_BYTES)?))).ok()
}

fn read(archive: &mut Archive, entry: &str, limit: usize) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    archive.by_name(entry).ok()?.take(limit as u64).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

/// Looks only at the first bytes: a zip file's, or the launch script's of an executable jar.
pub fn check(path: &Path) -> io::Result<()> {
    let mut magic = Vec::new();
    File::open(path)?.take(2).read_to_end(&mut magic)?;
    if matches!(&magic[..], b"PK" | b"#!") { Ok(()) } else { Err(io::Error::other("it is not a jar")) }
}
