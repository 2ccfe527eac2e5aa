//! One file as it was read, with the few facts in its text that bear on the project's layout.

use std::io;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use devirt_model::{FileKind, FrontEnd, Language, MAX_FILE_BYTES, Name, is_identifier_char};
use memchr::memmem;
use rustc_hash::FxHashSet;

use crate::prose;
use crate::text::{self, Stamp};

/// Only the words of a resource or of foreign code matter, so a larger one is not kept whole.
const MAX_UNPARSED_BYTES: usize = 1 << 20;

/// Generators say what they are in the first lines, at most after a licence.
const BANNER_BYTES: usize = 2500;

#[derive(Clone)]
pub struct DiskFile {
    pub kind: FileKind,
    pub text: Arc<str>,
    pub facts: Facts,
    pub stamp: Option<Stamp>,
    /// Completes "PATH ...".
    pub problem: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Facts {
    pub is_generated: bool,
    pub has_main: bool,
    pub includes: Box<[Name]>,
    /// Those that a SWIG interface has wrapped whole, without naming what is in them.
    pub wrapped_headers: Box<[Name]>,
    /// Of a Java file.
    pub package: Name,
    /// The string literals of C or C++ that calls into Java, which name classes and methods there.
    pub jni_literals: Option<Arc<str>>,
}

/// A file before and after a change on disk.
#[derive(Clone, Copy)]
pub struct Edit<'a> {
    pub path: &'a str,
    pub old: Option<&'a DiskFile>,
    pub new: Option<&'a DiskFile>,
}

impl<'a> Edit<'a> {
    pub fn changes_nothing(self) -> bool {
        let [old, new] = [self.old, self.new].map(|file| file.map(|file| (file.kind, &file.text, &file.problem)));
        old == new
    }

    pub fn is_addition_or_removal(self) -> bool {
        self.old.is_some() != self.new.is_some()
    }

    pub fn files(self) -> impl Iterator<Item = &'a DiskFile> {
        self.old.into_iter().chain(self.new)
    }

    /// The old and the new. A file that is not there has those of an empty one.
    pub fn facts(self) -> [&'a Facts; 2] {
        static NONE: LazyLock<Facts> = LazyLock::new(Facts::default);
        [self.old, self.new].map(|file| file.map_or(&*NONE, |file| &file.facts))
    }

    pub fn differing_includes(self) -> impl Iterator<Item = Name> {
        let [old, new] = self.facts().map(|facts| FxHashSet::from_iter(facts.includes.iter().copied()));
        (&old ^ &new).into_iter()
    }
}

impl DiskFile {
    pub fn read(path: &Path, kind: FileKind, cpp: &dyn FrontEnd) -> Self {
        Self::try_read(path, kind, cpp).unwrap_or_else(|error| {
            let (kind, cost) = match kind {
                FileKind::Resource(_) => (kind, "the classes that it names are not known"),
                _ => (FileKind::Unreadable(kind.language()), "nothing that it could refute is claimed"),
            };
            let problem = Some(format!("cannot be read, so {cost}: {error}"));
            Self { kind, text: "".into(), facts: Facts::default(), stamp: None, problem }
        })
    }

    fn try_read(path: &Path, kind: FileKind, cpp: &dyn FrontEnd) -> io::Result<Self> {
        let stamp = Stamp::of(path)?;
        let mut file = Self { kind, text: "".into(), facts: Facts::default(), stamp: Some(stamp), problem: None };
        let limit = if matches!(kind, FileKind::Source(_)) { MAX_FILE_BYTES } else { MAX_UNPARSED_BYTES };
        let is_large = stamp.length > limit as u64;
        file.text = if is_large { text::read_words(path, stamp)? } else { text::decode(&std::fs::read(path)?) };
        match kind {
            FileKind::Source(language) if is_large => {
                file.kind = FileKind::Oversized(language);
                let megabytes = MAX_FILE_BYTES >> 20;
                file.problem = Some(format!("is larger than {megabytes} MB: nothing is claimed of the names in it"));
            }
            FileKind::Source(_) if memchr::memchr_iter(0, banner(&file.text).as_bytes()).nth(7).is_some() => {
                return Err(io::Error::other("it is binary, or UTF-16 without a byte order mark"));
            }
            FileKind::Source(Language::Cpp) => file.facts = Facts::of_cpp(&file.text, cpp),
            FileKind::Source(Language::Java) => file.facts = Facts::of_java(&file.text),
            _ if !is_large => file.text = prose::blanked(path, &file.text).into(),
            _ => {}
        }
        if kind == FileKind::Foreign(Language::Cpp) {
            file.facts.wrapped_headers = wrapped_headers(&file.text);
        }
        Ok(file)
    }
}

impl Facts {
    fn of_cpp(text: &str, cpp: &dyn FrontEnd) -> Self {
        let includes = devirt_model::guarded(|| cpp.includes(text)).unwrap_or_default();
        let calls_java = memmem::find(text.as_bytes(), b"JNIEnv").is_some();
        Self {
            includes: includes.iter().map(|include| Name::new(include)).collect(),
            jni_literals: calls_java.then(|| string_literals(text).into()),
            ..Self::of_any(text)
        }
    }

    pub fn of_java(text: &str) -> Self {
        Self { package: java_package(text).unwrap_or_default(), ..Self::of_any(text) }
    }

    pub fn of_any(text: &str) -> Self {
        Self { is_generated: has_generator_banner(text), has_main: has_main(text), ..Self::default() }
    }
}

fn banner(text: &str) -> &str {
    &text[..text.floor_char_boundary(BANNER_BYTES)]
}

fn has_generator_banner(text: &str) -> bool {
    #[rustfmt::skip]
    const PHRASES: &[&str] = &[
        "@generated", "do not edit", "don't edit", "do not modify this file", "file is generated", "file was generated",
        "file is auto", "file was auto", "automatically generated", "generated automatically", "auto-generated by",
        "autogenerated by", "generated by the protocol", "made by gnu bison", "generated by flex", "generated from ",
        "generated by:", "changes made in this file will be lost", "generated by swig",
    ];
    let banner = banner(text);
    let comments = banner[..banner.len() - after_comments(banner).len()].to_ascii_lowercase();
    PHRASES.iter().any(|phrase| comments.contains(phrase))
}

fn has_main(text: &str) -> bool {
    const NAMES: &[&str] = &["main", "wmain", "_tmain", "WinMain", "wWinMain", "_tWinMain", "app_main"];
    const TYPES: &[&str] = &["int", "void", "auto", "WINAPI", "APIENTRY", "CALLBACK"];
    let is_main = |end: usize| {
        if !text[end..].trim_start_matches([' ', '\t']).starts_with('(') {
            return false;
        }
        let before = text[..end].trim_end_matches(is_identifier_char);
        let near = &before[before.floor_char_boundary(before.len().saturating_sub(200))..].trim_end();
        let line = near.rsplit(['\n', '\r']).next().unwrap_or(near).trim_start();
        NAMES.contains(&&text[before.len()..end])
            && TYPES.contains(&line.rsplit(|next| !is_identifier_char(next)).next().unwrap_or(line))
            && !(line.starts_with(['*', '#']) || line.contains("//") || line.contains("/*"))
            && line.matches('"').count().is_multiple_of(2)
    };
    memmem::find_iter(text.as_bytes(), b"ain").any(|at| is_main(at + 3))
}

fn wrapped_headers(text: &str) -> Box<[Name]> {
    let directives = text.lines().filter_map(|line| line.trim_start().strip_prefix("%include"));
    directives
        .filter_map(|rest| rest.split(['"', '<', '>', ' ', '\t']).find(|word| !word.is_empty()))
        .map(Name::new)
        .collect()
}

fn java_package(text: &str) -> Option<Name> {
    let (name, _) = after_comments(text).strip_prefix("package")?.split_once(';')?;
    Some(Name::new(&String::from_iter(name.split_whitespace())))
}

/// What follows the comments and the white space at the start of a text.
pub fn after_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        text = match text.as_bytes() {
            [b'/', b'/', ..] => text.find(['\n', '\r']).map_or("", |end| &text[end..]),
            [b'/', b'*', rest @ ..] => memmem::find(rest, b"*/").map_or("", |end| &text[end + 4..]),
            _ => return text,
        };
    }
}

/// `"com/shop/Cart$Line"` and `"(Lcom/shop/Cart;)V"` give their parts as words.
fn string_literals(text: &str) -> String {
    let literals = text.lines().flat_map(|line| line.split('"').skip(1).step_by(2));
    let words = literals.flat_map(|literal| literal.split('$'));
    words.flat_map(|word| [word, "\n"]).collect()
}
