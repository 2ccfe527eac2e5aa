//! C++ text to syntax: the preprocessor and the parser.

pub mod ast;
