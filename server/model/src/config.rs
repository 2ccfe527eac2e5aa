//! What holds for a whole database: the world, and what the build and the user say of the code.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default)]
pub struct Config {
    pub world: World,
    pub compilation: Compilation,
    pub class_path: Option<Arc<dyn ClassPath>>,
    /// What the user adds to the built-in knowledge.
    pub frameworks: Frameworks,
    pub dismissals: Vec<crate::Dismissal>,
    /// Without one, every word of a foreign file or a resource is in doubt.
    pub foreign_reader: Option<crate::ForeignReader>,
}

/// Whether code outside the project can extend or call it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum World {
    /// Decide class by class, and doubt toward open.
    #[default]
    Auto,
    /// No outside code uses the project. Frameworks and reflection still count.
    Closed,
    /// All that is visible is API.
    Open,
}

/// What compile commands say, joined over all of them. Build files can also turn RTTI off.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Compilation {
    /// Spelled like the paths of files: relative to the project (which is itself `""`), or absolute.
    pub include_folders: Vec<String>,
    /// Each as it would follow `#define`: `API`, `MAX(a, b) a`. A name can have several.
    pub definitions: Vec<String>,
    /// The paths of the files that are compiled, if that is known.
    pub compiled_files: Option<FxHashSet<String>>,
    /// The first that a command names. `c++` names none.
    pub compiler: Option<Compiler>,
    /// Some file is compiled with `-fno-rtti` or `/GR-`.
    pub lacks_rtti: bool,
    /// Some file is compiled with `-flto` or `/GL`.
    pub has_lto: bool,
    /// Some file is compiled for a machine without an operating system.
    pub is_freestanding: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Compiler {
    pub family: CompilerFamily,
    /// Where the program's name has it, as `g++-12` does.
    pub major: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompilerFamily {
    Gcc,
    Clang,
    Msvc,
}

/// Compiled Java classes: the JDK's and the libraries'.
pub trait ClassPath: Send + Sync {
    /// The class file of a binary name such as `java/util/Map$Entry`.
    fn class_file(&self, binary_name: &str) -> Option<Vec<u8>>;

    /// Cheaper than [`Self::class_file`].
    fn has_class(&self, binary_name: &str) -> bool;

    /// Whether the JDK itself has the class.
    fn is_in_jdk(&self, binary_name: &str) -> bool;

    /// Whether some class is directly in a package such as `java/util`.
    fn has_package(&self, package: &str) -> bool;
}

/// What frameworks do to the code behind the language's back. Java names are qualified, and may start or end with `*`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Frameworks {
    /// Java annotations that have a class subclassed or proxied, whether they are on it or on one of its members.
    pub subclassing_annotations: Vec<String>,
    /// Java annotations that have a class constructed, a method called or a field filled.
    pub reflecting_annotations: Vec<String>,
    /// Java annotations that do nothing at run time.
    pub inert_annotations: Vec<String>,
    /// Java annotations on a field or a parameter that have its class subclassed, as `@Mock` does.
    pub mocking_annotations: Vec<String>,
    /// Java methods, by simple name, that subclass the class of an argument, as `mock` does.
    pub mocking_methods: Vec<String>,
    /// Java methods, by simple name, that do nothing to a class that they are given, as `getLogger` does.
    pub inert_methods: Vec<String>,
    /// Java types of libraries that use what they are given only through its declared type.
    pub inert_libraries: Vec<String>,
    /// Java methods, by simple name, that are called by reflection wherever they are declared, as `readResolve` is.
    pub reflected_methods: Vec<String>,
    /// Java types whose subtypes a framework implements or proxies, as it does a Spring Data `Repository`.
    pub subclassed_bases: Vec<String>,
    /// Java types whose subtypes are constructed and called by reflection, as a JUnit 3 `TestCase` is.
    pub reflected_bases: Vec<String>,
    /// Java imports of libraries that construct classes, fill fields and call getters and setters unasked.
    pub binding_imports: Vec<String>,
    /// C++ macros that the project does not define, each as it would follow `#define`.
    pub macros: Vec<String>,
}
