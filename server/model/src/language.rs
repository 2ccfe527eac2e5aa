//! The two languages, and the rules in which they differ.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Language {
    Cpp,
    Java,
}

pub struct LanguageRules {
    /// What stands between a class's name and its member's.
    pub scope_separator: &'static str,
    /// The qualified name of the class that is above all others.
    pub top_class: Option<&'static str>,
    /// A private member can be named only in the file of its class.
    pub keeps_private_to_file: bool,
    /// A method is virtual only if it says so, and a class is polymorphic only while it has one.
    pub has_virtual_keyword: bool,
    /// A class is abstract by having a pure method, which may yet have a body. Otherwise it has to say so.
    pub has_pure_methods: bool,
    /// While a base is built or destroyed, the object is of that class.
    pub dispatches_to_base_in_construction: bool,
    /// An object can be copied by code that does not name its class.
    pub copies_objects: bool,
    /// A library's template can use any member of what it is given.
    pub has_templates: bool,
    /// A macro can write calls where the text shows none.
    pub has_macros: bool,
    /// A cast from a final class to an interface that it lacks does not compile.
    pub checks_cross_casts: bool,
    /// Calls are bound as the program runs, by the classes that are loaded. Otherwise they are compiled and linked before.
    pub has_jit: bool,
    /// How many targets the best compiler guards and inlines.
    pub guard_limit: u32,
    /// The tokens of the longest body that it inlines. GCC inlines less at `-O2` than HotSpot does at a hot call.
    pub inlining_limit: u32,
}

const CPP: LanguageRules = LanguageRules {
    scope_separator: "::",
    top_class: None,
    keeps_private_to_file: false,
    has_virtual_keyword: true,
    has_pure_methods: true,
    dispatches_to_base_in_construction: true,
    copies_objects: true,
    has_templates: true,
    has_macros: true,
    checks_cross_casts: false,
    has_jit: false,
    guard_limit: 3,
    inlining_limit: 64,
};

const JAVA: LanguageRules = LanguageRules {
    scope_separator: ".",
    top_class: Some("java.lang.Object"),
    keeps_private_to_file: true,
    has_virtual_keyword: false,
    has_pure_methods: false,
    dispatches_to_base_in_construction: false,
    copies_objects: false,
    has_templates: false,
    has_macros: false,
    checks_cross_casts: true,
    has_jit: true,
    guard_limit: 2,
    inlining_limit: 100,
};

impl Language {
    pub const fn rules(self) -> &'static LanguageRules {
        match self {
            Self::Cpp => &CPP,
            Self::Java => &JAVA,
        }
    }
}
