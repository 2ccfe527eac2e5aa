//! Class files in jars. None is opened until a class is looked for outside the JDK.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use devirt_model::MAX_FILE_BYTES;
use rustc_hash::{FxHashMap, FxHashSet};
use zip::ZipArchive;

use crate::paths;

type Archive = ZipArchive<BufReader<File>>;

pub struct Jars {
    jars: Vec<Jar>,
    by_package: OnceLock<FxHashMap<String, Vec<usize>>>,
}

struct Jar {
    path: PathBuf,
    /// Kept open only once a class is looked for in it, as a project can have more jars than open files.
    archive: OnceLock<Option<Mutex<Archive>>>,
}

impl Jars {
    pub fn new(paths: impl Iterator<Item = PathBuf>) -> Self {
        Self { jars: paths.map(|path| Jar { path, archive: OnceLock::new() }).collect(), by_package: OnceLock::new() }
    }

    pub fn class_file(&self, binary_name: &str) -> Option<Vec<u8>> {
        let entry = format!("{binary_name}.class");
        self.archives_of(paths::parent(binary_name)).find_map(|archive| {
            let mut bytes = Vec::new();
            archive.lock().ok()?.by_name(&entry).ok()?.take(MAX_FILE_BYTES as u64).read_to_end(&mut bytes).ok()?;
            Some(bytes)
        })
    }

    pub fn has_class(&self, binary_name: &str) -> bool {
        self.archives_of(paths::parent(binary_name)).any(|archive| {
            archive.lock().is_ok_and(|archive| archive.index_for_name(&format!("{binary_name}.class")).is_some())
        })
    }

    pub fn has_package(&self, package: &str) -> bool {
        self.by_package().contains_key(package)
    }

    fn archives_of(&self, package: &str) -> impl Iterator<Item = &Mutex<Archive>> {
        let jars = self.by_package().get(package).into_iter().flatten().map(|&index| &self.jars[index]);
        jars.filter_map(|jar| jar.archive.get_or_init(|| open(&jar.path).map(Mutex::new)).as_ref())
    }

    fn by_package(&self) -> &FxHashMap<String, Vec<usize>> {
        self.by_package.get_or_init(|| {
            let mut by_package: FxHashMap<String, Vec<usize>> = FxHashMap::default();
            for (index, jar) in self.jars.iter().enumerate() {
                let Some(archive) = open(&jar.path) else { continue };
                let classes = Vec::from_iter(archive.file_names().flatten().filter(|name| name.ends_with(".class")));
                for package in FxHashSet::from_iter(classes.iter().map(|name| paths::parent(name))) {
                    by_package.entry(package.to_owned()).or_default().push(index);
                }
            }
            by_package
        })
    }
}

fn open(path: &Path) -> Option<Archive> {
    ZipArchive::new(BufReader::new(File::open(path).ok()?)).ok()
}

/// Looks only at the first bytes: a zip file's, or the launch script's of an executable jar.
pub fn check(path: &Path) -> io::Result<()> {
    let mut magic = Vec::new();
    File::open(path)?.take(2).read_to_end(&mut magic)?;
    if matches!(&magic[..], b"PK" | b"#!") { Ok(()) } else { Err(io::Error::other("it is not a jar")) }
}
