//! Whether a build may turn run-time type information off.
//!
//! Any mention counts, as a false one costs only a rewrite.

use std::collections::BTreeSet;

use crate::systems::may_hold_options;
use crate::tree::Tree;

/// To be asked last, when all that the scripts include has been read.
pub fn may_be_off(tree: &Tree) -> bool {
    let mut files = BTreeSet::from_iter(tree.read_files());
    let unnamed = tree.build_files(|path| may_hold_options(path) && !tree.disk.is_output(path));
    files.extend(unnamed.into_iter().map(str::to_owned));
    files.iter().filter_map(|path| tree.read(path)).any(|text| turns_off(&text.to_ascii_lowercase()))
}

fn turns_off(text: &str) -> bool {
    let around =
        |word: &'static str| text.match_indices(word).map(move |(at, _)| (&text[..at], &text[at + word.len()..]));
    let is_option = |(before, after): (&str, &str)| {
        before.ends_with(['/', '-']) && !after.starts_with(|next: char| next.is_ascii_alphanumeric())
    };
    around("gr-").any(is_option)
        || around("rtti").any(|(before, after)| is_negated(before) || is_denial(after))
        || around("runtimetypeinfo").any(|(_, after)| is_denial(after) || is_denial(element_text(after)))
}

/// `-fno-rtti`, `--no_rtti`, and qmake's `CONFIG -= exceptions rtti`, whose line may be continued.
fn is_negated(before: &str) -> bool {
    let mut lines = before.rsplit('\n');
    let last = lines.next();
    let mut statement = last.into_iter().chain(lines.take_while(|line| line.trim_end().ends_with('\\')));
    before.ends_with("no-") || before.ends_with("no_") || statement.any(|line| line.contains("-="))
}

/// What follows the name in `cpp_rtti=false`, `'cpp_rtti': false` or `rtti_off`.
fn is_denial(after: &str) -> bool {
    let mut words = after.split(|next: char| !next.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    matches!(words.next(), Some("false" | "off" | "no"))
}

/// From inside a start tag, as of `<RuntimeTypeInfo Condition="...">false`.
fn element_text(in_tag: &str) -> &str {
    in_tag.split_once('>').map_or("", |(_, text)| text)
}
