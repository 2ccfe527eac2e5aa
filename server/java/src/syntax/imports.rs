//! The package and the imports that open a file, read from its tokens.

use devirt_model::{Name, Span};

use super::tokens::{TokenKind, Tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Import {
    pub kind: ImportKind,
    /// All before the last dot; for a module, its whole name.
    pub qualifier: Name,
    /// `None` for `*`.
    pub name: Option<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImportKind {
    Type,
    Static,
    Module,
}

#[derive(Default)]
pub struct Preamble {
    pub package: Name,
    pub imports: Vec<Import>,
    /// Of each import, with its keyword and semicolon.
    pub spans: Vec<Span>,
    /// The index of the first token after it.
    pub end: usize,
}

pub fn preamble(tokens: &Tokens) -> Preamble {
    let mut preamble = Preamble::default();
    let mut index = 0;
    // A half-typed line among the imports must not hide those below it.
    while !matches!(tokens.kind(index), TokenKind::End | TokenKind::ClassKeyword | TokenKind::Mark(b'{')) {
        let start = index;
        index += 1;
        match tokens.spelling(start) {
            "package" => preamble.package = Name::new(&dotted_name(tokens, &mut index)),
            "import" => {
                let import = import(tokens, &mut index);
                index += usize::from(tokens.is(index, b';'));
                preamble
                    .spans
                    .extend(import.map(|_| Span::new(tokens.list[start].span.start, tokens.list[index - 1].span.end)));
                preamble.imports.extend(import);
            }
            "@" if tokens.kind(index) == TokenKind::Word => {
                index = tokens.skip_annotation(start);
                continue;
            }
            _ => continue,
        }
        preamble.end = index;
    }
    preamble
}

fn import(tokens: &Tokens, index: &mut usize) -> Option<Import> {
    let kind = match tokens.spelling(*index) {
        "static" => ImportKind::Static,
        "module" if tokens.kind(*index + 1) == TokenKind::Word => ImportKind::Module,
        _ => ImportKind::Type,
    };
    *index += usize::from(kind != ImportKind::Type);
    let path = dotted_name(tokens, index);
    let is_on_demand = tokens.is(*index, b'.') && tokens.is(*index + 1, b'*');
    if is_on_demand || kind == ImportKind::Module {
        *index += if is_on_demand { 2 } else { 0 };
        return Some(Import { kind, qualifier: Name::new(&path), name: None });
    }
    let (qualifier, name) = path.rsplit_once('.')?;
    Some(Import { kind, qualifier: Name::new(qualifier), name: Some(Name::new(name)) })
}

fn dotted_name(tokens: &Tokens, index: &mut usize) -> String {
    let start = *index;
    if tokens.kind(start) == TokenKind::Word {
        *index = tokens.skip_qualified_name(start);
    }
    (start..*index).map(|each| tokens.spelling(each)).collect()
}
