//! `devirt report`: one page that needs no other file. It carries its data as JSON and draws only what is in view.

mod data;

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use anyhow::Result;

use super::arguments::ReportArguments;
use super::render::Reported;
use super::session::Session;
use super::{Status, output_file, terminal};
use crate::workspace::Workspace;

const DEFAULT_FILE: &str = "devirt-report.html";

pub fn run(ReportArguments { output, target }: ReportArguments) -> Result<Status> {
    let session = Session::open(target)?;
    let page = render(&session)?;
    match output.or_else(|| terminal::is_interactive().then(|| PathBuf::from(DEFAULT_FILE))) {
        Some(path) if path.as_os_str() != "-" => {
            output_file::save(&path, page.as_bytes())?;
            terminal::print(|out| writeln!(out, "Wrote {}", terminal::inert(&path.to_string_lossy())))
        }
        _ => terminal::print(|out| out.write_all(page.as_bytes())),
    }?;
    Ok(session.finish(Status::Success))
}

/// For the language server, which outlives the workspace and so frees it.
pub fn page_of(workspace: Workspace) -> Result<String> {
    let session = Session::over(workspace);
    let page = render(&session);
    drop(ManuallyDrop::into_inner(session.workspace));
    page
}

fn render(session: &Session) -> Result<String> {
    let reported = Reported::all_in(session);
    Ok(page(&serde_json::to_string(&data::Report::of(session, &reported))?))
}

/// The data goes in last and has no `<`, so that nothing in it is taken for a marker or a tag.
fn page(json: &str) -> String {
    include_str!("page.html")
        .replace(
            r#"<link rel="stylesheet" href="page.css" />"#,
            concat!("<style>", include_str!("page.css"), "</style>"),
        )
        .replace(r#"<script src="page.js"></script>"#, concat!("<script>", include_str!("page.js"), "</script>"))
        .replacen("\"DATA\"", &json.replace('<', "\\u003c"), 1)
}
