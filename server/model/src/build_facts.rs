//! What the project's build says of one file.

use crate::Name;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct BuildFacts {
    pub role: Role,
    /// The lowest that is stated for a target which compiles or includes the file.
    pub cpp_standard: Option<CppStandard>,
    /// The modules, loaded at run time, that the file is built into.
    pub loaded_module: Option<Name>,
    /// It is built into something that a loaded module does not link to.
    pub is_in_host: bool,
    /// It is a test's or a bundled library's, and gets findings only when all are asked for.
    pub is_reported_on_request: bool,
}

impl BuildFacts {
    /// Whether a direct call in this file would find a function that another defines.
    pub fn can_link_to(self, callee: Self) -> bool {
        let is_in_other_module = callee.loaded_module.is_some_and(|module| Some(module) != self.loaded_module);
        self.loaded_module.is_none() || !callee.is_in_host && !is_in_other_module
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Role {
    /// Also where nothing tells.
    #[default]
    Shipped,
    /// Only tests build or include it.
    Test,
    /// A copy of a third party's library, which ships with the project's own code.
    Bundled,
}

/// By its year: 1998, 2003, 2011 and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CppStandard(pub u16);

impl CppStandard {
    /// The first with `final` and `override`.
    pub const CPP_11: Self = Self(2011);

    /// What follows `c++` in a compiler's option: `17`, `0x`, `latest`.
    pub fn parse(level: &str) -> Option<Self> {
        let year = match level {
            "98" => 1998,
            "0x" => 2011,
            "1y" => 2014,
            "1z" => 2017,
            "2a" => 2020,
            "2b" | "23preview" | "latest" => 2023,
            "2c" => 2026,
            _ => 2000 + u16::from(level.parse::<u8>().ok()?),
        };
        Some(Self(year))
    }
}
