//! `devirt report`: one page that needs no other file. It carries its data as JSON and draws only what is in view.

mod data;

use std::mem::ManuallyDrop;
use std::path::Path;

use anyhow::{Context, Result};

use super::arguments::ReportArguments;
use super::render::Reported;
use super::session::Session;
use super::{Status, output_file, terminal};
use crate::workspace::Workspace;

const DEFAULT_FILE: &str = "devirt-report.html";

pub fn run(ReportArguments { output, target }: ReportArguments) -> Result<Status> {
    let session = Session::open(target)?;
    let page = render(&session)?;
    let say_where =
        |path: &Path| terminal::print(|out| writeln!(out, "Wrote {}", terminal::inert(&path.to_string_lossy())));
    match output {
        // In place, since it may be a device.
        Some(path) if path.as_os_str() != "-" => {
            std::fs::write(&path, page).with_context(|| format!("cannot write {}", path.display()))?;
            say_where(&path)
        }
        None if terminal::is_interactive() => {
            output_file::save(Path::new(DEFAULT_FILE), page.as_bytes())?;
            say_where(Path::new(DEFAULT_FILE))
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
