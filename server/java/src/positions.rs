//! What is kept of a file that moves with each keystroke.

use std::sync::Arc;

use devirt_model::{Db, File, Name, Span};

use crate::layout::BodySyntax;
use crate::outline::Places;

/// All of a file that has positions.
#[derive(Default, PartialEq)]
pub struct Syntax {
    pub places: Places,
    pub imports: Vec<Span>,
    /// The opening brace of each class with the class's index, in the order of the text.
    pub class_braces: Vec<(u32, u32)>,
    pub bodies: Vec<BodySyntax>,
    /// Nothing outside its bodies was mended or left out.
    pub is_sound: bool,
    /// See [`crate::frameworks::tokens::Mentions::qualified_types`].
    pub qualified_types: Vec<Name>,
    pub parsed: Option<Parsed>,
}

/// What serves again for as long as the skeleton stays the same.
#[derive(Clone, PartialEq)]
pub struct Parsed {
    pub fingerprint: u64,
    pub places_in_skeleton: Arc<Places>,
}

pub fn syntax(db: &dyn Db, file: File) -> &Syntax {
    static EMPTY: std::sync::LazyLock<Syntax> = std::sync::LazyLock::new(Syntax::default);
    file.content(db).syntax.get().unwrap_or(&EMPTY)
}
