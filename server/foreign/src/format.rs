//! Which reader a file gets, by its path.

use devirt_model::paths::{self, extensions};
use devirt_model::{FileKind, Language};

/// Ends the path of a file that stands for the strings of a C or C++ source that calls into Java.
pub const JNI_SUFFIX: &str = " (JNI)";
/// Ends the path of a file that stands for a header as SWIG reads it.
pub const SWIG_SUFFIX: &str = " (SWIG)";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Jvm(Dialect),
    /// It can add supertypes and methods to classes that are declared elsewhere, as AspectJ can.
    Weaving,
    Clojure,
    JniStrings,
    /// A dialect of C++, or a generator's input that embeds it.
    Cpp,
    /// The input of a generator of bindings for C++.
    Binding,
    QtForm,
    Qml,
    Xml,
    /// Keys and values, or lines: properties, YAML, JSON, a shrinker's rules.
    Settings,
    /// Lists classes that are only constructed and called, as `META-INF/services` does.
    Providers,
    /// A template of text, with expressions in it.
    Page,
    /// A script that is packaged with the program, which may hand it objects.
    HostedScript,
    /// Gradle's, which names main classes and the classes of its own plugins.
    BuildScript,
    Script,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Kotlin,
    Scala,
    Groovy,
    /// As in a grammar's actions, or in the template of a source.
    Java,
}

const EMBEDS_JAVA: &[&str] = &["g4", "g", "jj", "jjt", "cup", "flex", "jflex", "aidl", "drl"];
const EMBEDS_CPP: &[&str] =
    &["mm", "cu", "cuh", "hip", "y", "yy", "ypp", "yxx", "l", "lpp", "lxx", "rl", "re2c", "td", "lemon"];
const BINDINGS: &[&str] = &["i", "swg", "swig", "sip", "pyx", "pxd"];
/// As in `config.h.in` and `Buffer.java.template`.
const TEMPLATE_SUFFIXES: &[&str] = &["in", "cmake", "cmakein", "template", "tmpl", "j2", "jinja", "erb", "mako"];

const XML: &[&str] = &["xml", "tld", "fxml", "jrxml", "xsl", "xslt", "bpmn", "wsdd", "xmi", "exsd", "mdo"];
#[rustfmt::skip]
const SETTINGS: &[&str] = &[
    "properties", "yaml", "yml", "conf", "factories", "imports", "bnd", "pro", "cfg", "ini", "toml", "pgcfg", "keep",
];
#[rustfmt::skip]
const PAGES: &[&str] = &[
    "jsp", "jspx", "jspf", "tag", "tagx", "gsp", "ftl", "ftlh", "ftlx", "vm", "vsl", "xhtml", "mustache", "hbs", "peb",
    "jte", "jelly", "st", "stg", "tml", "zul",
];
const SCRIPTS: &[&str] = &["js", "mjs", "py", "rb", "lua", "bsh", "tcl", "php", "mvel", "jexl"];
/// They are data or prose, unless they are packaged with the program.
const DATA: &[&str] = &["json", "txt", "csv", "sql", ""];

/// Pictures, sound, fonts, archives, compiled code, keys, documents, translations, styles, patches, what only builds or
/// installs, and languages that reach C++ and Java only through functions that the project exports.
#[rustfmt::skip]
const INERT: &[&str] = &[
    "png", "jpg", "jpeg", "gif", "bmp", "ico", "icns", "svg", "svgz", "xpm", "tga", "tif", "tiff", "webp", "psd", "xcf",
    "dds", "eps", "wav", "ogg", "mp3", "flac", "mp4", "webm", "ttf", "otf", "woff", "woff2", "eot", "zip", "gz", "bz2",
    "xz", "zst", "7z", "tar", "tgz", "jar", "war", "aar", "class", "o", "obj", "a", "so", "dll", "dylib", "lib", "exe",
    "pyc", "d", "bin", "dat", "db", "pdb", "pem", "crt", "cer", "der", "key", "p12", "jks", "asc", "sha1", "md5", "md",
    "markdown", "rst", "adoc", "apt", "tex", "pdf", "doc", "docx", "odt", "rtf", "dox", "1", "3", "5", "8", "htm", "log",
    "out", "po", "pot", "mo", "ts", "qm", "css", "scss", "less", "qss", "map", "patch", "diff", "orig", "rej", "bak",
    "swp", "tmp", "lock", "cmake", "mk", "make", "am", "ac", "m4", "ninja", "pri", "qrc", "rc", "sln", "vcxproj", "vcproj",
    "filters", "props", "pbxproj", "plist", "bazel", "bzl", "build", "gn", "gni", "nsi", "wxs", "spec", "desktop", "pc",
    "pom", "iml", "dtd", "xsd", "jsonl", "s", "asm", "ll", "mir", "glsl", "hlsl", "vert", "frag", "rs", "go", "cs", "f",
    "f90", "swift", "m",
];

/// GraalVM's lists of what is initialized or reflected on. Its list of proxies is not among them.
const NATIVE_IMAGE: &[&str] = &["native-image.properties", "reflect-config.json", "reflection.json", "jni-config.json"];

const PACKAGED_FOLDERS: &[&str] = &["resources", "webapp", "res", "assets", "META-INF", "WEB-INF", "OSGI-INF"];
const PAGE_FOLDERS: &[&str] = &["templates", "views", "WEB-INF", "jte"];
/// A script below one of these runs in a browser.
const SERVED_FOLDERS: &[&str] = &["static", "public", "webapp", "www", "assets"];
/// Where classes are listed without being used.
const DESCRIPTIVE_FOLDERS: &[&str] =
    &["doc", "docs", "site", "javadoc", "apidocs", "xdocs", "changes", "reports", "debian"];
#[rustfmt::skip]
const DESCRIPTIVE_NAMES: &[&str] = &[
    "checkstyle", "spotbugs", "findbugs", "pmd", "suppressions", "jacoco", "cobertura", "clirr", "japicmp", "revapi",
    "lint", "detekt", "sonar", "changes", "changelog", "release-notes", "mkdocs", "codecov", "ruleset", "formatter",
    "devirt", "license", "notice",
];

impl Format {
    /// `None` for a file that can do nothing to a class. The path is not that of a C++ or Java source.
    pub fn of(path: &str) -> Option<Self> {
        if path.ends_with(JNI_SUFFIX) {
            return Some(Self::JniStrings);
        }
        if path.ends_with(SWIG_SUFFIX) {
            return Some(Self::Binding);
        }
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let name = name.to_ascii_lowercase();
        let place = PathParts { folder, name: &name };
        Self::of_code(&name).or_else(|| Self::of_resource(place).filter(|format| !place.is_descriptive(*format)))
    }

    pub fn kind(self) -> FileKind {
        match self {
            Self::Jvm(_) | Self::Weaving | Self::Clojure | Self::JniStrings => FileKind::Foreign(Language::Java),
            Self::Cpp | Self::Binding => FileKind::Foreign(Language::Cpp),
            Self::QtForm | Self::Qml => FileKind::Resource(Language::Cpp),
            Self::Xml | Self::Settings | Self::Providers | Self::Page | Self::HostedScript | Self::BuildScript => {
                FileKind::Resource(Language::Java)
            }
            Self::Script | Self::Unknown => FileKind::Other,
        }
    }

    fn of_code(name: &str) -> Option<Self> {
        let (stem, extension) = name.rsplit_once('.')?;
        let inner = stem.rsplit_once('.').map_or("", |(_, inner)| inner);
        Some(match extension {
            "kts" if inner != "gradle" => Self::Jvm(Dialect::Kotlin),
            "kt" => Self::Jvm(Dialect::Kotlin),
            "scala" => Self::Jvm(Dialect::Scala),
            "groovy" | "gvy" => Self::Jvm(Dialect::Groovy),
            "aj" | "xtend" => Self::Weaving,
            "clj" | "cljc" => Self::Clojure,
            "ui" => Self::QtForm,
            "qml" => Self::Qml,
            _ if EMBEDS_JAVA.contains(&extension) => Self::Jvm(Dialect::Java),
            _ if EMBEDS_CPP.contains(&extension) => Self::Cpp,
            _ if BINDINGS.contains(&extension) => Self::Binding,
            _ if !TEMPLATE_SUFFIXES.contains(&extension) => return None,
            _ if inner == "java" => Self::Jvm(Dialect::Java),
            _ if extensions::is_in(inner, extensions::CPP) => Self::Cpp,
            _ => return None,
        })
    }

    fn of_resource(place: PathParts) -> Option<Self> {
        let extension = paths::extension(place.name);
        let is_packaged = place.is_in(PACKAGED_FOLDERS);
        if place.folder.ends_with("META-INF/services")
            || extension == "mf"
            || NATIVE_IMAGE.iter().any(|end| place.name.ends_with(end))
        {
            return Some(Self::Providers);
        }
        Some(match extension {
            "gradle" | "kts" => Self::BuildScript,
            "html" if is_packaged || place.is_in(PAGE_FOLDERS) => Self::Page,
            "txt" if place.name.contains("proguard") => Self::Settings,
            _ if XML.contains(&extension) => Self::Xml,
            _ if SETTINGS.contains(&extension) => Self::Settings,
            _ if PAGES.contains(&extension) => Self::Page,
            _ if SCRIPTS.contains(&extension) && is_packaged && !place.is_in(SERVED_FOLDERS) => Self::HostedScript,
            _ if SCRIPTS.contains(&extension) => Self::Script,
            _ if DATA.contains(&extension) && is_packaged => Self::Settings,
            _ if extension == "html" || DATA.contains(&extension) || INERT.contains(&extension) => return None,
            _ => Self::Unknown,
        })
    }
}

#[derive(Clone, Copy)]
struct PathParts<'a> {
    folder: &'a str,
    /// In lower case.
    name: &'a str,
}

impl PathParts<'_> {
    fn is_in(self, folders: &[&str]) -> bool {
        self.folder.split('/').any(|folder| folders.contains(&folder))
    }

    /// Documentation, or the settings of a tool that only looks at the code.
    fn is_descriptive(self, format: Format) -> bool {
        if self.name.starts_with('.') || self.folder.split('/').any(|folder| folder.starts_with('.')) {
            return true;
        }
        let is_java_root = |folder| paths::ends_with(folder, "src/main/java");
        // Here a name such as `NoticeMapper.xml`, or a package called `reports`, is that of the program's subject.
        if self.is_in(PACKAGED_FOLDERS) || paths::ancestors(self.folder).any(is_java_root) {
            let is_prose = format == Format::Unknown
                || format == Format::Settings && matches!(paths::extension(self.name), "" | "txt");
            return is_prose && (self.name.contains("license") || self.name.contains("notice"));
        }
        self.is_in(DESCRIPTIVE_FOLDERS)
            || self.is_in(DESCRIPTIVE_NAMES)
            || self.name.split(['-', '_', '.']).any(|word| DESCRIPTIVE_NAMES.contains(&word))
    }
}
