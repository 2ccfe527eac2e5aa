//! The report: one page that needs no other file. It carries its data as JSON and draws only what is in view.

mod data;

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::Formatter;

use super::{Reported, Selection};

pub fn write(out: &mut dyn Write, selection: &Selection) -> io::Result<()> {
    let reported = Reported::all_in(selection);
    let report = data::Report::of(selection, &reported);
    let (head, tail) = include_str!("page.html").split_once("\"DATA\"").expect("the page has a place for its data");
    out.write_all(with_style_and_script(head).as_bytes())?;
    report.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, WithoutTags))?;
    out.write_all(with_style_and_script(tail).as_bytes())
}

fn with_style_and_script(html: &str) -> String {
    let style = concat!("<style>", include_str!("page.css"), "</style>");
    html.replace(r#"<link rel="stylesheet" href="page.css" />"#, style)
        .replace(r#"<script src="page.js"></script>"#, concat!("<script>", include_str!("page.js"), "</script>"))
}

/// JSON with no `<`, so that nothing in it ends its element.
struct WithoutTags;

impl Formatter for WithoutTags {
    fn write_string_fragment<W: Write + ?Sized>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        let mut pieces = fragment.split('<');
        out.write_all(pieces.next().unwrap_or_default().as_bytes())?;
        pieces.try_for_each(|piece| write!(out, "\\u003c{piece}"))
    }
}
