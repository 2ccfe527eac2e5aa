//! Turns the model's files and spans into the protocol's URIs and ranges, and back.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use devirt_model::{Db, Edit, File, Location, Span, spelling};
use devirt_project::RealPath;
use rustc_hash::FxHashMap;
use tower_lsp::lsp_types::{self as lsp, Position, Range, Url};

use super::capabilities::Abilities;

/// By what names the client knows a project's files.
#[derive(Clone, Debug, Default)]
pub struct Addresses {
    pub root: PathBuf,
    /// The real path of the folder that the client opened, and its own path to it, which may be through a link.
    pub alias: (PathBuf, PathBuf),
    /// The open documents with their versions, by the database's paths.
    pub open: FxHashMap<String, (Url, i32)>,
}

#[derive(Clone, Copy)]
pub struct Places<'a> {
    pub db: &'a dyn Db,
    pub addresses: &'a Addresses,
    pub abilities: Abilities,
}

impl Places<'_> {
    pub fn offset(self, file: File, position: Position) -> u32 {
        let line = file.lines(self.db).span_of(position.line);
        let characters = file.text(self.db)[line.range()].chars();
        line.start + self.abilities.encoding.bytes_before(characters, position.character) as u32
    }

    pub fn span(self, file: File, range: Range) -> Location {
        Location { file, span: Span::new(self.offset(file, range.start), self.offset(file, range.end)) }
    }

    pub fn position(self, file: File, offset: u32) -> Position {
        self.abilities.encoding.position(file.lines(self.db), file.text(self.db), offset)
    }

    pub fn range(self, Location { file, span }: Location) -> Range {
        Range::new(self.position(file, span.start), self.position(file, span.end))
    }

    /// `None` in a built-in header.
    pub fn location(self, location: Location) -> Option<lsp::Location> {
        Some(lsp::Location::new(self.uri(location.file)?, self.range(location)))
    }

    pub fn uri(self, file: File) -> Option<Url> {
        let path = Some(file.path(self.db)).filter(|path| !path.starts_with('<'))?;
        if let Some((uri, _)) = self.addresses.open.get(path) {
            return Some(uri.clone());
        }
        let Addresses { root, alias: (folder, alias), .. } = self.addresses;
        let real = if spelling::has_escapes(path) { RealPath::of(root).on_disk(path) } else { root.join(path) };
        Url::from_file_path(real.strip_prefix(folder).map_or(real.clone(), |below: &Path| alias.join(below))).ok()
    }

    /// An edited file with bytes that are not UTF-8. An editor would save U+FFFD in the place of each.
    pub fn lossy_file(self, edits: &[Edit]) -> Option<File> {
        let mut files = Vec::from_iter(edits.iter().map(|edit| edit.location.file));
        files.dedup();
        files.into_iter().find(|file| file.text(self.db).contains(char::REPLACEMENT_CHARACTER))
    }

    /// With the version of each open document, so that the editor refuses it once the text has moved on.
    pub fn workspace_edit(self, edits: &[Edit]) -> Option<lsp::WorkspaceEdit> {
        if self.lossy_file(edits).is_some() {
            return None;
        }
        let mut edits = Vec::from_iter(edits);
        edits.sort_by_key(|edit| edit.location.sort_key(self.db));
        let by_file = edits.chunk_by(|one, other| one.location.file == other.location.file).map(|edits| {
            let file = edits[0].location.file;
            let version = self.addresses.open.get(file.path(self.db)).map(|(_, version)| *version);
            let convert = |edit: &&Edit| lsp::TextEdit::new(self.range(edit.location), edit.text.clone());
            Some((self.uri(file)?, version, Vec::from_iter(edits.iter().map(convert))))
        });
        let by_file = by_file.collect::<Option<Vec<_>>>()?.into_iter();
        if !self.abilities.takes_versioned_edits {
            return Some(lsp::WorkspaceEdit::new(HashMap::from_iter(by_file.map(|(uri, _, edits)| (uri, edits)))));
        }
        let documents = by_file.map(|(uri, version, edits)| lsp::TextDocumentEdit {
            text_document: lsp::OptionalVersionedTextDocumentIdentifier { uri, version },
            edits: edits.into_iter().map(lsp::OneOf::Left).collect(),
        });
        let document_changes = Some(lsp::DocumentChanges::Edits(documents.collect()));
        Some(lsp::WorkspaceEdit { document_changes, ..Default::default() })
    }
}
