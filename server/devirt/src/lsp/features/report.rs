//! Writes the page of `devirt report`, with the editor's settings and its unsaved edits.
//!
//! It reads the project afresh, since on the session's database each keystroke would start it over.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use devirt_model::{Change, SourceFile};
use devirt_project::Settings;
use tokio::sync::oneshot;
use tower_lsp::lsp_types::Url;

use crate::cli::page_of;
use crate::lsp::outbox::Progress;
use crate::lsp::snapshot::attempt;
use crate::workspace::Workspace;

/// Takes the URI of a file or a folder of the project, and gives that of a new temporary file.
pub const COMMAND: &str = "devirt.writeReport";

pub struct Order {
    pub anchor: PathBuf,
    pub overrides: Settings,
    pub open_documents: Vec<SourceFile>,
    pub progress: Progress,
}

pub async fn write(order: Order) -> Result<Url> {
    let (sender, outcome) = oneshot::channel();
    rayon::spawn(|| _ = sender.send(attempt(|| write_now(order))));
    outcome.await?.map_err(|failure| anyhow!("{failure}"))?
}

fn write_now(Order { anchor, overrides, open_documents, progress }: Order) -> Result<Url> {
    let mut workspace = Workspace::open(&anchor, overrides)?;
    workspace.load(&|done, total| progress.report(done, total));
    workspace.database.apply(open_documents.into_iter().map(Change::Saved).collect());
    workspace.load_evidence();
    let page = page_of(workspace)?;
    let mut file = tempfile::Builder::new().prefix("devirt-report-").suffix(".html").tempfile()?;
    file.write_all(page.as_bytes())?;
    let (_, path) = file.keep()?;
    Url::from_file_path(&path).map_err(|()| anyhow!("{} has no URI", path.display()))
}
