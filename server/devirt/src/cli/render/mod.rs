//! A thin renderer for each format of `check`.

pub mod github;
pub mod gitlab;
pub mod sarif;
pub mod text;
