//! The limits on what is read. The names in whatever lies past one are in doubt. `docs/cpp.md` lists them for users.

/// Of brackets, statements, template arguments and `#if` groups.
pub(crate) const MAX_NESTING: usize = 200;
/// Of one expression's tree, which grows with each operator in a chain.
pub(crate) const MAX_EXPRESSION_HEIGHT: usize = 400;
/// The operands and operators of one expression, outside its brackets.
pub(crate) const MAX_EXPRESSION_SYMBOLS: usize = 2000;
/// Of macros that expand inside others.
pub(crate) const MAX_EXPANSION_DEPTH: usize = 1000;
/// The tokens that are copied to expand one use of a macro.
pub(crate) const MAX_USE_WORK: usize = 1 << 19;
/// The same once a file is near its limit on tokens or on work, so that the rest of it is still read.
pub(crate) const MAX_LATE_USE_WORK: usize = 1 << 10;
/// The same for all uses in a file.
pub(crate) const MAX_FILE_WORK: usize = 32 << 20;
/// After expansion.
pub(crate) const MAX_FILE_TOKENS: usize = 2 << 20;
/// Of fragments that include others.
pub(crate) const MAX_FRAGMENT_DEPTH: usize = 16;
/// Of all the fragments that are read inside one file.
pub(crate) const MAX_FRAGMENT_BYTES: usize = 64 << 20;
