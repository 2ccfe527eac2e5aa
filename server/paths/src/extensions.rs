//! The extensions of C++ files, in any letter case.

/// Each such file is compiled by itself.
pub const UNITS: &[&str] = &["cpp", "cc", "cxx", "c++", "cp", "c"];
pub const MODULES: &[&str] = &["cppm", "ccm", "cxxm", "c++m", "ixx", "mpp", "mxx"];
pub const HEADERS: &[&str] = &["h", "hpp", "hh", "hxx", "h++", "hp"];
/// Parts of a header or of a source, which another file includes.
pub const FRAGMENTS: &[&str] = &["inl", "ipp", "tpp", "tcc", "txx", "icc", "inc"];
/// Arduino joins those of a folder into one unit.
pub const SKETCHES: &[&str] = &["ino"];
pub const CPP: &[&[&str]] = &[UNITS, MODULES, HEADERS, FRAGMENTS, SKETCHES];

pub fn is_in(extension: &str, lists: &[&[&str]]) -> bool {
    lists.iter().copied().flatten().any(|each| each.eq_ignore_ascii_case(extension))
}

/// Whether the file at `path` has one of them.
pub fn has(path: &str, lists: &[&[&str]]) -> bool {
    is_in(crate::extension(path), lists)
}
