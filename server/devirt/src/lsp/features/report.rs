//! Writes the page of `devirt report`, with the editor's settings and its unsaved edits.
//!
//! It reads the project afresh, since on the session's database each keystroke would start it over.

use std::io::BufWriter;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use devirt_model::{Change, SourceFile};
use devirt_project::{Project, RealPath, Settings};
use tokio::sync::oneshot;
use tower_lsp::lsp_types::{MessageType, Url};

use crate::lsp::outbox::Outbox;
use crate::lsp::snapshot::attempt;
use crate::output::{Observer, Selection, page};
use crate::workspace::Workspace;

/// Takes the URI of a file or a folder of the project, and gives that of a new temporary file.
pub const COMMAND: &str = "devirt.writeReport";

/// Takes the same URI, and gives that of the folder where the report's paths start.
pub const ROOT_COMMAND: &str = "devirt.findRoot";

pub struct Order {
    pub anchor: PathBuf,
    pub overrides: Settings,
    pub open_documents: Vec<SourceFile>,
    pub outbox: Outbox,
}

pub async fn write(order: Order) -> Result<Url> {
    let (sender, outcome) = oneshot::channel();
    rayon::spawn(|| _ = sender.send(attempt(|| write_now(order))));
    outcome.await?.map_err(|failure| anyhow!("{failure}"))?
}

/// By the client's own way to it, which may be through a link.
pub fn root(anchor: &Path) -> Result<Url> {
    let real = Project::root_of(anchor)?;
    let root = anchor.ancestors().find(|folder| *RealPath::of(folder) == *real).unwrap_or(&real);
    Url::from_file_path(root).map_err(|()| anyhow!("{} has no URI", root.display()))
}

fn write_now(Order { anchor, overrides, open_documents, outbox }: Order) -> Result<Url> {
    let (mut workspace, observer) = (Workspace::open(&anchor, overrides)?, Editor(outbox));
    workspace.load(&observer.begin("Reading"));
    workspace.database.apply(open_documents.into_iter().map(Change::Saved).collect());
    workspace.database.freeze();
    workspace.load_evidence();
    let mut out = BufWriter::new(tempfile::Builder::new().prefix("devirt-report-").suffix(".html").tempfile()?);
    let selection = Selection::new(&workspace, &observer, |path| !workspace.project.is_hidden(path));
    page::write(&mut out, &selection, &[""].into())?;
    let (_, path) = out.into_inner()?.keep()?;
    Url::from_file_path(&path).map_err(|()| anyhow!("{} has no URI", path.display()))
}

struct Editor(Outbox);

impl Observer for Editor {
    fn begin(&self, step: &'static str) -> Box<dyn Fn(usize, usize) + Sync> {
        let progress = self.0.progress(format!("{step} for the report"));
        Box::new(move |done, total| progress.report(done, total))
    }

    fn fail(&self, message: &str) {
        self.0.show(MessageType::ERROR, message.to_owned());
    }
}
