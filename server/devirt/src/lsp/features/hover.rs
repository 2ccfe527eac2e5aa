//! The hover: what `devirt explain` says of the name under the pointer.

use devirt_analysis::{Explanation, Line};
use devirt_model::{File, Location, Span, paths};
use devirt_project::HintKind;
use tower_lsp::lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind, Position};

use super::hints;
use crate::lsp::capabilities::Markup;
use crate::lsp::snapshot::Snapshot;
use crate::lsp::wording::for_editor;

/// A macro's use may stand for any number of calls.
const MAX_EXPLANATIONS: usize = 3;

pub fn at(snapshot: &Snapshot, file: File, position: Position) -> Option<Hover> {
    let (analysis, places) = (snapshot.analysis(), snapshot.places());
    let offset = places.offset(file, position);
    let kind = analysis.site_at(file, offset).map(|site| hints::kind_of(analysis.db, &site));
    if kind.is_some_and(|kind| kind == HintKind::LibraryFinal && !snapshot.settings.shows_hint(kind)) {
        return None;
    }
    let explanations = analysis.explain(Location { file, span: Span::empty(offset) });
    let range = Some(places.range(explanations.first()?.location));
    let texts = Vec::from_iter(explanations.iter().take(MAX_EXPLANATIONS).map(|each| render(snapshot, each)));
    let is_plain = snapshot.abilities.markup == Markup::PlainText;
    let kind = if is_plain { MarkupKind::PlainText } else { MarkupKind::Markdown };
    Some(Hover { contents: HoverContents::Markup(MarkupContent { kind, value: texts.join("\n\n---\n\n") }), range })
}

fn render(snapshot: &Snapshot, explanation: &Explanation) -> String {
    let markup = snapshot.abilities.markup;
    let emphasis = if markup == Markup::PlainText { "" } else { "**" };
    let mut text = prose(markup, &explanation.title);
    for section in &explanation.sections {
        text += &format!("\n\n{emphasis}{}{emphasis}", section.heading);
        for Line { depth, text: line, location } in &section.lines {
            let place = location.and_then(|location| place(snapshot, location)).unwrap_or_default();
            text += &format!("\n{}- {}{place}", "  ".repeat(*depth), prose(markup, &for_editor(line)));
        }
    }
    text
}

fn place(snapshot: &Snapshot, location: Location) -> Option<String> {
    let (db, markup) = (&snapshot.database, snapshot.abilities.markup);
    let link = snapshot.places().location(location)?;
    let (name, line) = (paths::file_name(location.file.path(db)), link.range.start.line + 1);
    let label = format!("{name}:{line}");
    Some(match markup {
        Markup::PlainText => format!(" · {label}"),
        Markup::Markdown => format!(" · {}", escaped(&label)),
        Markup::RenderedMarkdown => {
            let address = link.uri.as_str().replace('(', "%28").replace(')', "%29");
            format!(" · [{}]({address}#L{line},{})", escaped(&label), link.range.start.character + 1)
        }
    })
}

/// What stands between backticks becomes code. Nothing else in the text can become markup.
fn prose(markup: Markup, text: &str) -> String {
    if markup == Markup::PlainText {
        return text.to_owned();
    }
    let pieces = Vec::from_iter(text.split('`'));
    let convert = |(index, piece): (usize, &&str)| {
        // Two spans that touched would read as one with longer delimiters.
        let is_code = index % 2 == 1 && index + 1 < pieces.len() && (index == 1 || !pieces[index - 1].is_empty());
        if is_code && !piece.is_empty() {
            format!("`{}`", piece.replace(char::is_control, " "))
        } else {
            escaped(piece)
        }
    };
    pieces.iter().enumerate().map(convert).collect()
}

fn escaped(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        // An underscore after a letter opens no emphasis, and file names are full of them.
        let is_inert = character == '_' && text[..at].ends_with(char::is_alphanumeric);
        if "\\`*_[]<>&~$|#".contains(character) && !is_inert {
            result.push('\\');
        }
        result.push(if character.is_control() { ' ' } else { character });
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_users_text_stays_text() {
        let markdown = |text| prose(Markup::Markdown, text);
        assert_eq!(markdown("`Box<T>::operator*` in db_impl.h"), "`Box<T>::operator*` in db_impl.h");
        assert_eq!(markdown("in [a](b)\n<img>_c_"), r"in \[a\](b) \<img\>\_c_");
        assert_eq!(markdown("a `*b* <c>"), r"a \*b\* \<c\>");
        assert_eq!(markdown("`a``<b>`"), r"`a`\<b\>");
    }
}
