//! The text that goes with a deleted declaration. Both languages have the same comments.

use crate::{Edit, File, Location, Span};

impl Edit {
    pub fn deletion(file: File, span: Span) -> Self {
        Self { location: Location { file, span }, text: String::new() }
    }

    /// Deletes members of one file with their surroundings. Neighbours go as one, so that no comment or blank line is
    /// kept for the sake of a member that goes too.
    pub fn member_deletions(file: File, text: &str, members: Vec<Span>) -> Vec<Self> {
        let mut edits = Vec::from_iter(extents(text, members).into_iter().map(|span| Self::deletion(file, span)));
        edits.sort_by_key(|edit| edit.location.span);
        Self::joined(edits)
    }

    /// Joins the deletions that touch or contain each other. Those of a file must be side by side and in order.
    pub fn joined(mut edits: Vec<Self>) -> Vec<Self> {
        edits.dedup_by(|Self { location: later, text }, Self { location: earlier, .. }| {
            let is_joined = text.is_empty() && later.file == earlier.file && later.span.start <= earlier.span.end;
            if is_joined {
                earlier.span.end = earlier.span.end.max(later.span.end);
            }
            is_joined
        });
        edits
    }
}

/// What goes with each run of neighbouring members.
fn extents(text: &str, mut members: Vec<Span>) -> Vec<Span> {
    let cover = |one: Span, other: Span| Span::new(one.start.min(other.start), one.end.max(other.end));
    let (mut extents, mut run) = (Vec::<Span>::new(), Span::default());
    members.sort();
    for member in members {
        let own = with_surroundings(text, member);
        match extents.last_mut() {
            Some(extent) if own.start <= extent.end => {
                run = cover(run, member);
                *extent = cover(cover(*extent, own), with_surroundings(text, run));
            }
            _ => {
                run = member;
                extents.push(own);
            }
        }
    }
    extents
}

/// A member with any stray `;`, its lines, the comments directly above them, and a blank line that would be left over.
fn with_surroundings(text: &str, member: Span) -> Span {
    let has_stray = text[member.range()].ends_with('}') && text[member.end as usize..].starts_with(';');
    let lines = with_its_lines(text, Span::new(member.start, member.end + u32::from(has_stray)));
    let (mut start, mut end) = (lines.start as usize, lines.end as usize);
    if start != line_start(text, start) || end != line_start(text, end) {
        return lines;
    }
    let next = text[end..line_end(text, end)].trim();
    let is_label =
        ["public", "protected", "private"].iter().any(|access| next.starts_with(access)) && next.ends_with(':');
    let is_followed = !next.is_empty() && !is_label && !next.starts_with(['}', '/', '#']);
    // Above a run of declarations, any but a doc comment may be about them all.
    let is_doc = |comment: &str| {
        ["/**", "/*!", "///", "//!"].iter().any(|opener| comment.starts_with(opener)) && !comment.starts_with("////")
    };
    let is_its_own = |&comment: &usize| {
        let comment = text[comment..].trim_start();
        // `///<` is about the member before it.
        (!is_followed || is_doc(comment)) && !(is_doc(comment) && comment[3..].starts_with('<'))
    };
    while let Some(comment) = comment_above(text, start).filter(is_its_own) {
        if marks_region(&text[comment..start]) {
            break;
        }
        start = comment;
    }
    let above = &text[line_start(text, without_line_end(&text[..start]).map_or(0, str::len))..start];
    let is_spare = above.trim().is_empty() && !text[..start - above.len()].trim_end().ends_with('\\');
    if is_spare && (next.is_empty() || next.starts_with('}')) {
        start -= above.len();
    } else if above.trim_end().ends_with(['{', ':']) && next.is_empty() {
        end = line_end(text, end);
    }
    (start..end).into()
}

/// A span with its whole lines if nothing else but a trailing comment is on them, or else with the blanks beside it.
pub fn with_its_lines(text: &str, span: Span) -> Span {
    let (start, end) = (span.start as usize, span.end as usize);
    let (first, last) = (line_start(text, start), line_end(text, end));
    let after = text[end..last].trim();
    let is_remark = after.starts_with("//") && !after.ends_with('\\') && !marks_region(after);
    if text[first..start].trim().is_empty() && (after.is_empty() || is_remark) {
        (first..last).into()
    } else if after.is_empty() {
        (text[..start].trim_end_matches([' ', '\t']).len()..end).into()
    } else {
        (start..text.len() - text[end..].trim_start_matches([' ', '\t']).len()).into()
    }
}

/// Whether a comment opens or closes a stretch of code for Doxygen, a formatter, a linter or an editor.
fn marks_region(comment: &str) -> bool {
    const COMMANDS: [&str; 8] = ["{", "}", "name ", "addtogroup", "defgroup", "weakgroup", "cond", "endcond"];
    #[rustfmt::skip]
    const MARKS: [&str; 11] = [
        "clang-format o", "@formatter:o", "spotless:o", "CHECKSTYLE:O", "NOLINTBEGIN", "NOLINTEND", "_EXCL_ST",
        "editor-fold", "endregion", "{{{", "}}}",
    ];
    let is_command = |rest: &str| COMMANDS.iter().any(|command| rest.starts_with(command));
    let opens_fold = comment.trim_start().trim_start_matches(['/', ' ', '#']).starts_with("region");
    opens_fold || comment.split(['@', '\\']).skip(1).any(is_command) || MARKS.iter().any(|mark| comment.contains(mark))
}

/// The start of the line where a comment begins that has its lines to itself and ends just above `offset`.
fn comment_above(text: &str, offset: usize) -> Option<usize> {
    let before = without_line_end(&text[..offset])?;
    let last_line = line_start(text, before.len());
    let start = match before.trim_end_matches([' ', '\t']).strip_suffix("*/") {
        Some(inside) => {
            // An opener may also stand inside the comment, in which case the comment is left alone.
            let opener = inside.rfind("/*").filter(|&opener| !inside[opener..].contains("*/"))?;
            let outer = text[..opener].rfind("/*");
            if outer.is_some_and(|outer| !text[outer..opener].contains("*/")) {
                return None;
            }
            opener
        }
        None if before[last_line..].contains("*/") => return None,
        None => last_line + before[last_line..].find("//")?,
    };
    Some(line_start(text, start)).filter(|&line| text[line..start].trim().is_empty())
}

fn without_line_end(text: &str) -> Option<&str> {
    text.strip_suffix("\r\n").or_else(|| text.strip_suffix(['\n', '\r']))
}

pub fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind(['\n', '\r']).map_or(0, |at| at + 1)
}

/// Past the line's terminator.
pub fn line_end(text: &str, offset: usize) -> usize {
    let end = text[offset..].find(['\n', '\r']).map_or(text.len(), |length| offset + length + 1);
    end + usize::from(text[..end].ends_with('\r') && text[end..].starts_with('\n'))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Deletes what stands between `«` and `»`.
    fn deleted(marked: &str) -> String {
        let text = marked.replace(['«', '»'], "");
        let code = marked.find('«').unwrap()..marked.find('»').unwrap() - '«'.len_utf8();
        let span = with_surroundings(&text, code.into());
        [&text[..span.start as usize], &text[span.end as usize..]].concat()
    }

    #[test]
    fn a_comment_goes_with_its_method() {
        assert_eq!(deleted("a;\r\n\r\n  // Old.\r\n  «void f();» // Too.\r\n\r\nb;\r\n"), "a;\r\n\r\nb;\r\n");
        assert_eq!(deleted("{\n  /** Old,\n   * too. */\n  «void f() {}»;\n\n  b;\n}"), "{\n  b;\n}");
        assert_eq!(deleted("{\n  a;\n\n  «void f();»\n}"), "{\n  a;\n}");
        assert_eq!(deleted("a;\r/** Old. */\r«void f();»\rvoid g();\r"), "a;\rvoid g();\r");
    }

    #[test]
    fn neighbours_go_as_one() {
        let without_f_and_g = |text: &str| {
            let members = ["f();", "g();"].map(|member| text.find(member).map(|at| Span::from(at..at + 4)).unwrap());
            let [extent] = extents(text, members.into())[..] else { panic!("they are no neighbours") };
            [&text[..extent.start as usize], &text[extent.end as usize..]].concat()
        };
        assert_eq!(without_f_and_g("a;\n\n// Both.\nf();\ng();\n\nb;\n"), "a;\n\nb;\n");
        assert_eq!(without_f_and_g("{\nf();\n\ng();\n\nb;\n}"), "{\nb;\n}");
        assert_eq!(without_f_and_g("// All three.\nf();\ng();\nb;\n"), "// All three.\nb;\n");
        assert_eq!(without_f_and_g("a;\n  f(); g();\nb;\n"), "a;\nb;\n");
    }

    #[test]
    fn what_belongs_to_others_stays() {
        assert_eq!(deleted("// Both.\n«void f();»\npublic void g();\n"), "// Both.\npublic void g();\n");
        assert_eq!(deleted("int a; /* Of a. */\n«void f();»\n"), "int a; /* Of a. */\n");
        assert_eq!(deleted("/*\n// */ int a;\n«void f();»\n"), "/*\n// */ int a;\n");
        assert_eq!(deleted("//@{\n/// Old.\n«void f();»\n//@}\n"), "//@{\n//@}\n");
        assert_eq!(deleted("/** \\name Old */\n«void f();» ///@}\n"), "/** \\name Old */\n///@}\n");
        assert_eq!(deleted("struct A { «void f();» };"), "struct A { };");
    }
}
