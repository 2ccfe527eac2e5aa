//! The JDK's `lib/modules` image.
//!
//! It has a header, a perfect hash of the resources' names in two tables, their attributes, a pool of strings,
//! and then their contents. Numbers are in the byte order of the machine that the JDK is for.

use std::fs::File;
use std::io::Read;
use std::ops::Deref;
use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Context, Result, bail, ensure};
use devirt_model::MAX_FILE_BYTES;
use flate2::read::ZlibDecoder;
use memmap2::Mmap;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::paths;

const MAGIC: u32 = 0xCAFE_DADA;
const HEADER_BYTES: usize = 28;
const HASH_MULTIPLIER: u32 = 0x0100_0193;
const COMPRESSED_MAGIC: u32 = 0xCAFE_FAFA;
const COMPRESSED_HEADER_BYTES: usize = 29;
const DECOMPRESSOR_NAME_OFFSET: usize = 20;

pub struct Image<Bytes = Mmap> {
    bytes: Bytes,
    count: usize,
    attributes: usize,
    strings: usize,
    contents: usize,
    modules_by_package: OnceLock<FxHashMap<String, String>>,
}

/// The first four are offsets of strings.
#[derive(Default)]
struct Resource {
    module: usize,
    parent: usize,
    base: usize,
    extension: usize,
    offset: usize,
    compressed_length: usize,
    length: usize,
}

impl Image {
    pub fn open(path: &Path) -> Result<Self> {
        // SAFETY: every JVM maps this file too, so installers replace it and never write into it.
        Self::new(unsafe { Mmap::map(&File::open(path)?)? })
    }
}

impl<Bytes: Deref<Target = [u8]>> Image<Bytes> {
    pub fn new(bytes: Bytes) -> Result<Self> {
        let field = |index: usize| number(&bytes, 4 * index).map(|value| value as usize).context("it is cut off");
        ensure!(field(0)? == MAGIC as usize, "it is not a JDK image for this machine");
        ensure!(field(1)? >> 16 == 1, "its format, version {}, is not supported", field(1)? >> 16);
        let count = field(4)?;
        let attributes = HEADER_BYTES + 8 * count;
        let strings = attributes + field(5)?;
        let contents = strings + field(6)?;
        ensure!(count > 0 && contents <= bytes.len(), "it is cut off");
        Ok(Self { bytes, count, attributes, strings, contents, modules_by_package: OnceLock::new() })
    }

    /// Reads one class, to learn early whether any can be read.
    pub fn check(&self) -> Result<()> {
        let object = self.find("java.base", "java/lang/Object").context("it has no java.lang.Object")?;
        self.content(&object).map(drop)
    }

    pub fn class_file(&self, binary_name: &str) -> Result<Option<Vec<u8>>> {
        self.find_class(binary_name).map(|resource| self.content(&resource)).transpose()
    }

    pub fn has_class(&self, binary_name: &str) -> bool {
        self.find_class(binary_name).is_some()
    }

    pub fn has_package(&self, package: &str) -> bool {
        self.modules_by_package().contains_key(package)
    }

    fn find_class(&self, binary_name: &str) -> Option<Resource> {
        self.find(self.modules_by_package().get(paths::parent(binary_name))?, binary_name)
    }

    fn find(&self, module: &str, binary_name: &str) -> Option<Resource> {
        let slot = |seed: u32| {
            let name = ["/", module, "/", binary_name, ".class"].into_iter().flat_map(str::bytes);
            let hash = name.fold(seed, |hash, byte| hash.wrapping_mul(HASH_MULTIPLIER) ^ u32::from(byte));
            (hash & 0x7FFF_FFFF) as usize % self.count
        };
        let index = match number(&self.bytes, HEADER_BYTES + 4 * slot(HASH_MULTIPLIER))? as i32 {
            0 => return None,
            direct @ ..0 => !direct as usize,
            seed => slot(seed as u32),
        };
        let resource = self.resource(index)?;
        let found = [resource.parent, resource.base, resource.extension].map(|offset| self.string(offset));
        (found == [paths::parent(binary_name), paths::file_name(binary_name), "class"]).then_some(resource)
    }

    fn modules_by_package(&self) -> &FxHashMap<String, String> {
        self.modules_by_package.get_or_init(|| {
            let resources = (0..self.count).filter_map(|index| self.resource(index));
            let classes = resources.filter(|each| self.string(each.extension) == "class");
            let pairs = FxHashSet::from_iter(classes.map(|class| (class.parent, class.module)));
            let named = pairs.into_iter().map(|(package, module)| (self.string(package), self.string(module)));
            // The image describes its own folders as resources of two modules that do not exist.
            let real =
                named.filter(|(package, module)| !package.is_empty() && !matches!(*module, "modules" | "packages"));
            real.map(|(package, module)| (package.to_owned(), module.to_owned())).collect()
        })
    }

    /// Each attribute is a byte with its kind and length, then a big-endian value.
    fn resource(&self, index: usize) -> Option<Resource> {
        let start = number(&self.bytes, HEADER_BYTES + 4 * (self.count + index))? as usize;
        let mut rest = self.bytes[self.attributes..self.strings].get(start..)?;
        let mut resource = Resource::default();
        while let [head @ 8..=255, tail @ ..] = rest {
            let value;
            (value, rest) = tail.split_at_checked(usize::from(head & 7) + 1)?;
            let field = match head >> 3 {
                1 => &mut resource.module,
                2 => &mut resource.parent,
                3 => &mut resource.base,
                4 => &mut resource.extension,
                5 => &mut resource.offset,
                6 => &mut resource.compressed_length,
                7 => &mut resource.length,
                _ => continue,
            };
            *field = value.iter().fold(0, |value, &byte| value << 8 | usize::from(byte));
        }
        Some(resource)
    }

    fn string(&self, offset: usize) -> &str {
        let rest = self.bytes[self.strings..self.contents].get(offset..).unwrap_or_default();
        std::str::from_utf8(&rest[..memchr::memchr(0, rest).unwrap_or(0)]).unwrap_or_default()
    }

    fn content(&self, resource: &Resource) -> Result<Vec<u8>> {
        let length = if resource.compressed_length == 0 { resource.length } else { resource.compressed_length };
        let from = self.bytes[self.contents..].get(resource.offset..);
        let stored = from.and_then(|rest| rest.get(..length)).context("it is cut off")?;
        if number(stored, 0) != Some(COMPRESSED_MAGIC) {
            return Ok(stored.to_vec());
        }
        let payload = stored.get(COMPRESSED_HEADER_BYTES..).context("it is cut off")?;
        let method = self.string(number(stored, DECOMPRESSOR_NAME_OFFSET).unwrap_or(0) as usize);
        let mut content = Vec::new();
        if method == "zip" {
            ZlibDecoder::new(payload).take(MAX_FILE_BYTES as u64).read_to_end(&mut content)?;
        }
        if method != "zip" || number(&content, 0) == Some(COMPRESSED_MAGIC) {
            bail!("jlink compressed it by sharing strings (--compress=1); name another JDK with the setting `jdk`");
        }
        Ok(content)
    }
}

fn number(bytes: &[u8], offset: usize) -> Option<u32> {
    Some(u32::from_ne_bytes(*bytes.get(offset..)?.first_chunk()?))
}
