//! The build tools, and which files are theirs.

use crate::builder::Builder;
use crate::site::Site;
use crate::{Audience, Kind, packaging, paths};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum System {
    CMake,
    Meson,
    Bazel,
    Automake,
    Make,
    QMake,
    VisualStudio,
    Maven,
    Gradle,
    /// One whose files are not read.
    Other,
}

#[rustfmt::skip]
const UNREAD_NAMES: &[&str] = &[
    "SConstruct", "wscript", "xmake.lua", "premake4.lua", "premake5.lua", "BUCK", "TARGETS", "BUILD.gn", "Android.bp",
    "Android.mk", "Jamfile", "Jamfile.v2", "Jamroot", "binding.gyp", "setup.py", "library.properties", "library.json",
    "Package.swift", "build.zig",
];

impl System {
    /// The tool that a file starts a build for. Others are read only where these name them.
    pub fn of(path: &str) -> Option<Self> {
        let name = paths::file_name(path);
        Some(match (name, paths::extension(name)) {
            ("CMakeLists.txt", _) => Self::CMake,
            ("meson.build", _) => Self::Meson,
            ("BUILD" | "BUILD.bazel", _) => Self::Bazel,
            ("Makefile.am" | "GNUmakefile.am", _) => Self::Automake,
            ("Makefile" | "makefile" | "GNUmakefile" | "Makefile.in" | "GNUmakefile.in", _) => Self::Make,
            (_, "pro") if !name.contains("proguard") && !name.ends_with("-rules.pro") => Self::QMake,
            (_, "vcxproj" | "sln") => Self::VisualStudio,
            ("pom.xml", _) => Self::Maven,
            ("build.gradle" | "build.gradle.kts" | "settings.gradle" | "settings.gradle.kts", _) => Self::Gradle,
            ("build.xml" | "build.sbt" | "project.pbxproj", _) | (_, "podspec") => Self::Other,
            _ if UNREAD_NAMES.contains(&name) => Self::Other,
            _ => return None,
        })
    }

    pub fn is_for_java(self) -> bool {
        matches!(self, Self::Maven | Self::Gradle)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::CMake => "CMake",
            Self::Meson => "Meson",
            Self::Bazel => "Bazel",
            Self::Automake => "Automake",
            Self::Make => "Make",
            Self::QMake => "qmake",
            Self::VisualStudio => "Visual Studio",
            Self::Maven => "Maven",
            Self::Gradle => "Gradle",
            Self::Other => "a tool that is not read",
        }
    }
}

/// Whether its coming or going may change the graph although no other file names it.
pub fn is_build_file(path: &str) -> bool {
    System::of(path).is_some()
        || packaging::is_recipe(path)
        || matches!(paths::extension(path), "cmake" | "gradle" | "kts" | "mk")
        || matches!(paths::file_name(path), "CMakeCache.txt" | "meson-info.json")
}

/// A build file, or one that a tool takes the compiler's options from unasked, or when its command line names it.
pub fn may_hold_options(path: &str) -> bool {
    #[rustfmt::skip]
    const NAMES: &[&str] = &[
        "CMakePresets.json", "CMakeUserPresets.json", "CMakeSettings.json", "configure.ac", "configure.in",
        "meson.options", "meson_options.txt", ".qmake.conf", "qmake.conf",
    ];
    const EXTENSIONS: &[&str] =
        &["bzl", "m4", "pri", "prf", "props", "targets", "ini", "cross", "native", "gni", "gypi", "xcconfig"];
    let name = paths::file_name(path);
    is_build_file(path)
        || NAMES.contains(&name)
        || EXTENSIONS.contains(&paths::extension(name))
        || name.ends_with("bazelrc")
        || name.ends_with(".txt") && path.contains("cross")
}

/// A build that is not read may make a library of all in its folder.
pub fn add_unread(builder: &mut Builder) {
    for path in builder.tree.starts_of(System::Other) {
        let site = Site::of_file(System::Other, path);
        builder.add_build(&site, "");
        let name = paths::file_name(path);
        if UNREAD_NAMES.contains(&name) || name.ends_with(".podspec") {
            let target = builder.add_target(&site, name, Kind::Library);
            builder.targets[target].audience = Audience::PossiblyPublic;
            builder.targets[target].has_unknown_sources = true;
        }
    }
}
