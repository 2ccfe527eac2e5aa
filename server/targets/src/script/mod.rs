//! The languages of Meson and Bazel. Both are small dialects of Python, and share one parser and one evaluator.

mod evaluation;
mod lexer;
mod methods;
mod object;
mod parser;

pub use evaluation::{Arguments, Host, Interpreter};
pub use methods::join_paths;
pub use object::Object;
pub use parser::Dialect;
