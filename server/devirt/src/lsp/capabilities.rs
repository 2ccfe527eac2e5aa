//! What the two sides can do.

use serde_json::Value;
use tower_lsp::lsp_types::*;

use super::features::{actions, findings, fix_all, related, report};
use super::positions::Encoding;

/// What matters here of the client's capabilities.
#[derive(Clone, Copy, Debug, Default)]
pub struct Abilities {
    pub encoding: Encoding,
    pub refreshes_hints: bool,
    pub refreshes_lenses: bool,
    pub shows_progress: bool,
    pub takes_versioned_edits: bool,
    pub shows_disabled_actions: bool,
    pub gives_configuration: bool,
    pub markup: Markup,
    /// It wants `devirt/status`.
    pub shows_status: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Markup {
    PlainText,
    /// Shown much as it is written, where the address of a link would be in the way.
    #[default]
    Markdown,
    RenderedMarkdown,
}

impl Abilities {
    pub fn of(capabilities: &ClientCapabilities) -> Self {
        let all = serde_json::to_value(capabilities).unwrap_or_default();
        let has = |pointer| all.pointer(pointer) == Some(&Value::Bool(true));
        let first_of = |pointer, known: [&'static str; 2]| {
            let offered = all.pointer(pointer)?.as_array()?;
            offered.iter().find_map(|each| known.into_iter().find(|name| each == name))
        };
        let prefers_utf8 = first_of("/general/positionEncodings", ["utf-8", "utf-16"]) == Some("utf-8");
        let markup = match first_of("/textDocument/hover/contentFormat", ["markdown", "plaintext"]) {
            Some("plaintext") => Markup::PlainText,
            _ if all.pointer("/general/markdown").is_some() => Markup::RenderedMarkdown,
            _ => Markup::Markdown,
        };
        Self {
            encoding: if prefers_utf8 { Encoding::Utf8 } else { Encoding::Utf16 },
            refreshes_hints: has("/workspace/inlayHint/refreshSupport"),
            refreshes_lenses: has("/workspace/codeLens/refreshSupport"),
            shows_progress: has("/window/workDoneProgress"),
            takes_versioned_edits: has("/workspace/workspaceEdit/documentChanges"),
            shows_disabled_actions: has("/textDocument/codeAction/disabledSupport"),
            gives_configuration: has("/workspace/configuration"),
            markup,
            shows_status: has("/experimental/devirtStatus"),
        }
    }
}

/// Type hierarchy is left to clangd and jdtls: an editor takes it from one server only.
pub fn of_server(encoding: Encoding) -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(true.into()),
        ..Default::default()
    };
    let folders =
        WorkspaceFoldersServerCapabilities { supported: Some(true), change_notifications: Some(OneOf::Left(true)) };
    ServerCapabilities {
        position_encoding: Some(match encoding {
            Encoding::Utf8 => PositionEncodingKind::UTF8,
            Encoding::Utf16 => PositionEncodingKind::UTF16,
        }),
        text_document_sync: Some(sync.into()),
        inlay_hint_provider: Some(OneOf::Left(true)),
        hover_provider: Some(true.into()),
        implementation_provider: Some(true.into()),
        code_lens_provider: Some(CodeLensOptions { resolve_provider: Some(false) }),
        code_action_provider: Some(
            CodeActionOptions { code_action_kinds: Some(actions::KINDS.into()), ..Default::default() }.into(),
        ),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands: [findings::COMMAND, fix_all::COMMAND, related::COMMAND, report::COMMAND, report::ROOT_COMMAND]
                .map(str::to_owned)
                .into(),
            ..Default::default()
        }),
        workspace: Some(WorkspaceServerCapabilities { workspace_folders: Some(folders), file_operations: None }),
        ..Default::default()
    }
}
