//! The report: one page that needs no other file. It carries its data as gzipped JSON and draws only what is in view.

mod checkout;
mod data;
mod web_links;

use std::collections::BTreeSet;
use std::io::{self, BufWriter, Write};

use base64::prelude::BASE64_STANDARD;
use base64::write::EncoderWriter;
use flate2::Compression;
use flate2::write::GzEncoder;

use super::{Reported, Selection};

/// Each comes after those that it imports.
const MODULES: &[&str] = &[
    include_str!("script/words.js"),
    include_str!("script/elements.js"),
    include_str!("script/data.js"),
    include_str!("script/address.js"),
    include_str!("script/host.js"),
    include_str!("script/search.js"),
    include_str!("script/terms.js"),
    include_str!("script/parts.js"),
    include_str!("script/rows.js"),
    include_str!("script/hierarchy.js"),
    include_str!("script/overview.js"),
    include_str!("script/lists.js"),
    include_str!("script/call.js"),
    include_str!("script/class.js"),
    include_str!("script/finding.js"),
    include_str!("script/main.js"),
];

/// `scope` has the files and folders that were asked about.
pub fn write(out: &mut dyn Write, selection: &Selection, scope: &BTreeSet<&str>) -> io::Result<()> {
    let reported = Reported::all_in(selection);
    let report = data::Report::of(selection, scope, &reported);
    let (head, tail) = include_str!("page.html").split_once("DATA").expect("the page has a place for its data");
    let style = concat!("<style>", include_str!("page.css"), "</style>");
    out.write_all(head.replace(r#"<link rel="stylesheet" href="page.css" />"#, style).as_bytes())?;
    write_packed(out, &report)?;
    out.write_all(tail.replace(r#" src="script/main.js">"#, &format!(">{}", script())).as_bytes())
}

fn write_packed(out: &mut dyn Write, report: &data::Report) -> io::Result<()> {
    let mut json = BufWriter::new(GzEncoder::new(EncoderWriter::new(out, &BASE64_STANDARD), Compression::default()));
    serde_json::to_writer(&mut json, report)?;
    json.into_inner().map_err(io::IntoInnerError::into_error)?.finish()?.finish()?;
    Ok(())
}

/// The modules as one. No two of them declare the same name, so it is enough to leave out their imports.
fn script() -> String {
    let mut script = String::new();
    let mut is_in_import = false;
    for line in MODULES.iter().flat_map(|module| module.split_inclusive('\n')) {
        if is_in_import || line.starts_with("import ") {
            is_in_import = !line.trim_end().ends_with(';');
        } else {
            script.push_str(line);
        }
    }
    script
}
