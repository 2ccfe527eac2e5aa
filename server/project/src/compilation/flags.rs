//! What the words of one compile command say.

use devirt_model::{Compiler, CompilerFamily, CppStandard};

/// Programs that run the compiler which is named next.
const LAUNCHERS: &[&str] = &["ccache", "sccache", "distcc", "icecc", "buildcache", "clcache", "gomacc", "env"];

/// A name comes before those that it starts with.
#[rustfmt::skip]
const FOLDER_FLAGS: &[&str] = &[
    "I", "isystem-after", "isystem", "cxx-isystem", "iquote", "idirafter", "imsvc", "external:I",
    "-include-directory-after", "-include-directory",
];

#[derive(Default)]
pub struct Flags {
    pub compiler: Option<Compiler>,
    /// As they are written, but for the sysroot.
    pub include_folders: Vec<String>,
    /// Each as it would follow `#define`.
    pub definitions: Vec<String>,
    pub sysroot: Option<String>,
    pub standard: Option<CppStandard>,
    pub lacks_rtti: bool,
    pub has_lto: bool,
    pub is_freestanding: bool,
}

impl Flags {
    pub fn of_command(words: &[String]) -> Self {
        let is_launcher = |word: &&String| LAUNCHERS.contains(&&*program_name(word)) || word.contains('=');
        let mut rest = words.iter().skip_while(is_launcher);
        let program = rest.next().map(|word| program_name(word)).unwrap_or_default();
        let mut flags = Self::of_arguments(rest, program == "cl" || program.starts_with("clang-cl"));
        flags.compiler = compiler_named(&program);
        flags.is_freestanding |= program.contains("-none-") || program.contains("-elf-") || program.starts_with("avr-");
        flags
    }

    /// `takes_slashes`: an option may start with `/`, as for MSVC.
    pub fn of_arguments<'a>(arguments: impl Iterator<Item = &'a String>, takes_slashes: bool) -> Self {
        let words = Vec::from_iter(arguments.flat_map(|argument| passed_through(argument)));
        let takes_slashes = takes_slashes || words.contains(&"--driver-mode=cl");
        let mut words = words.into_iter().take_while(|word| !matches!(*word, "--" | "/link"));
        let mut flags = Self::default();
        while let Some(word) = words.next() {
            if let Some(flag) = word.strip_prefix('-').or(word.strip_prefix('/').filter(|_| takes_slashes)) {
                flags.add(flag, &mut words);
            }
        }
        for folder in &mut flags.include_folders {
            if let Some(below) = folder.strip_prefix('=').or(folder.strip_prefix("$SYSROOT")) {
                *folder = format!("{}{below}", flags.sysroot.as_deref().unwrap_or_default());
            }
        }
        flags
    }

    fn add<'a>(&mut self, flag: &'a str, rest: &mut impl Iterator<Item = &'a str>) {
        let mut value_of = |name: &str| match flag.strip_prefix(name)?.trim_start() {
            "" => rest.next(),
            joined if name.starts_with('-') => joined.strip_prefix('='),
            joined => Some(joined),
        };
        if let Some(definition) = value_of("D").or_else(|| value_of("-define-macro")) {
            let (name, value) = definition.split_once(['=', '#']).unwrap_or((definition, "1"));
            self.definitions.push(format!("{name} {value}").trim_end().to_owned());
        } else if let Some(folder) = value_of("-sysroot").or_else(|| value_of("isysroot")) {
            self.sysroot = Some(folder.to_owned());
        } else if let Some(folder) = value_of("iwithsysroot") {
            self.include_folders.push(format!("={folder}"));
        } else if let Some(folder) = FOLDER_FLAGS.iter().find_map(|name| value_of(name)) {
            self.include_folders.push(folder.to_owned());
        } else if let Some(level) = ["std=", "-std=", "std:"].iter().find_map(|name| flag.strip_prefix(name)) {
            self.standard = level.split_once("++").and_then(|(_, digits)| CppStandard::parse(digits));
        } else {
            match flag {
                "fno-rtti" | "GR-" => self.lacks_rtti = true,
                "frtti" | "GR" => self.lacks_rtti = false,
                "fno-lto" | "GL-" => self.has_lto = false,
                "flto" | "GL" => self.has_lto = true,
                "ffreestanding" | "nostdlib" | "nodefaultlibs" => self.is_freestanding = true,
                _ => {
                    self.has_lto |= flag.starts_with("flto=");
                    self.is_freestanding |= flag.ends_with("=nano.specs") || flag.ends_with("=nosys.specs");
                }
            }
        }
    }
}

/// The options for a later stage, without what hands them on: `-Xclang -isystem -Xclang dir`, `-Wp,-DA,-DB`.
fn passed_through(argument: &str) -> Vec<&str> {
    if matches!(argument, "-Xclang" | "-Xpreprocessor") {
        Vec::new()
    } else if let Some(options) = argument.strip_prefix("-Wp,") {
        options.split(',').collect()
    } else {
        vec![argument.strip_prefix("/clang:").or(argument.strip_prefix("-clang:")).unwrap_or(argument)]
    }
}

fn program_name(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path).to_ascii_lowercase();
    name.trim_end_matches(".exe").to_owned()
}

/// `c++` and `cc` may be any.
fn compiler_named(program: &str) -> Option<Compiler> {
    let family = program.split('-').find_map(|part| match part {
        "clang" | "clang++" => Some(CompilerFamily::Clang),
        "gcc" | "g++" => Some(CompilerFamily::Gcc),
        "cl" => Some(CompilerFamily::Msvc),
        _ => None,
    })?;
    let major = program.rsplit(['-']).next().and_then(|version| version.split('.').next()?.parse().ok());
    Some(Compiler { family, major })
}
