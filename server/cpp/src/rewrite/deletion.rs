//! Deleting a family of methods, with their definitions and comments.

use devirt_cpp_syntax::positions;
use devirt_model::{BodyId, ClassId, Db, Edit, File, Key, KeyKind, MethodId, Name, Patch, Safety, Span};

use super::leftovers::{leaves_something_unused, polymorphism_after};
use super::{edit, files_naming, written_position};
use crate::item::{FunctionRef, outline, qualifier_name};
use crate::model::identity::function_of;
use crate::resolve::{Resolver, declaration_of, method_definitions};
use crate::ty::Bindings;

pub fn delete_methods(db: &dyn Db, methods: &[MethodId]) -> Option<Patch> {
    let resolver = Resolver::new(db);
    let mut functions: Vec<FunctionRef> = Vec::new();
    for &method in methods {
        let declaration = function_of(db, method)?.pattern();
        for function in [declaration].into_iter().chain(method_definitions(&resolver, declaration)) {
            functions.extend(Some(function).filter(|function| !functions.contains(function)));
        }
    }
    let mut classes: Vec<ClassId> = methods.iter().map(|method| method.class).collect();
    classes.dedup();
    let bodies = functions.iter().filter_map(|each| Some(BodyId::new(db, each.file, each.syntax(db).body?)));
    let name = methods.first()?.get(db).name;
    let is_brought_in = |&file: &File| outline(db, file).usings.iter().any(|using| using.path.name == name);
    let has_stray = |file| defined_out_of_line(db, file, name).any(|each| declaration_of(&resolver, each).is_none());
    if files_naming(db, name).iter().any(is_brought_in)
        || db.lookup(Key::new(KeyKind::Defines, &name)).iter().any(|&file| has_stray(file))
        || classes.iter().any(|&class| polymorphism_after(db, class, methods).is_none())
        || leaves_something_unused(db, &Vec::from_iter(bodies), &classes)
    {
        return None;
    }
    let edits = functions.iter().map(|&function| removal(db, function)).collect::<Option<_>>()?;
    Some(Patch { edits: merged(db, edits), safety: Safety::Unsafe })
}

/// The definitions of this name with a qualifier.
fn defined_out_of_line(db: &dyn Db, file: File, name: Name) -> impl Iterator<Item = FunctionRef> {
    let named = (0..).zip(&outline(db, file).functions).filter(move |(_, each)| each.path.name == name);
    named
        .filter(|(_, each)| qualifier_name(&each.path).is_some())
        .map(move |(index, _)| FunctionRef::new(file, index, Bindings::NONE))
}

fn removal(db: &dyn Db, function: FunctionRef) -> Option<Edit> {
    let (text, whole) = (function.file.text(db), written_position(db, function)?.position.whole);
    let all = &positions(db, function.file)?.functions;
    // `virtual int width(), height();`
    let is_shared = all.iter().filter(|other| other.position.whole.start == whole.start).count() > 1;
    (!is_shared && has_whole_directives(text.get(whole.range())?))
        .then(|| edit(function.file, with_comments(text, whole), ""))
}

/// Each `#if` in it ends in it, and it defines no macro.
fn has_whole_directives(code: &str) -> bool {
    let mut directives = code.lines().filter_map(|line| Some(line.trim_start().strip_prefix('#')?.trim_start()));
    let step = |depth: u32, directive: &str| match directive {
        _ if directive.starts_with("if") => Some(depth + 1),
        _ if directive.starts_with("endif") => depth.checked_sub(1),
        _ if directive.starts_with("el") => Some(depth).filter(|&depth| depth > 0),
        _ => None,
    };
    directives.try_fold(0, step) == Some(0)
}

/// Takes in a stray `;`, and where the code has its lines to itself, those, the comments on and above them, and a
/// blank line that would be left over.
fn with_comments(text: &str, code: Span) -> Span {
    let (start, mut end) = (code.start as usize, code.end as usize);
    end += usize::from(text[..end].ends_with('}') && text[end..].starts_with(';'));
    let line_start = |at: usize| text[..at].rfind('\n').map_or(0, |newline| newline + 1);
    let line_end = |at: usize| text[at..].find('\n').map_or(text.len(), |newline| at + newline + 1);
    let rest = text[end..line_end(end)].trim();
    if !text[line_start(start)..start].trim().is_empty()
        || !(rest.is_empty() || rest.starts_with("//") && !rest.ends_with('\\'))
    {
        return (start..end).into();
    }
    let (own_start, mut end) = (line_start(start), line_end(end));
    let next = text[end..line_end(end)].trim();
    let is_followed = !next.is_empty()
        && !["}", "//", "/*", "#", "public", "protected", "private"].iter().any(|each| next.starts_with(each));
    let mut start = own_start;
    // A comment above a run of declarations may be about them all.
    while let Some(above) = comment_above(text, start).filter(|_| !is_followed) {
        start = above;
    }
    let previous = text[line_start(start.saturating_sub(1))..start].trim();
    if next.is_empty() && (previous.is_empty() || previous.ends_with(['{', ':'])) {
        end = line_end(end);
    } else if next.starts_with('}') && previous.is_empty() {
        start = line_start(start.saturating_sub(1));
    }
    (start..end).into()
}

/// The start of the line on which a comment begins that ends just before the line at `start`.
fn comment_above(text: &str, start: usize) -> Option<usize> {
    let before = text[..start].strip_suffix('\n')?;
    let line_start = |at: usize| text[..at].rfind('\n').map_or(0, |newline| newline + 1);
    let line = before[line_start(before.len())..].trim();
    if line.starts_with("//") {
        return Some(line_start(before.len())).filter(|_| !line.contains("*/"));
    }
    let opening = before.rfind("/*").filter(|_| line.ends_with("*/"))?;
    let is_one_comment = before[opening..].matches("*/").count() == 1 && closes_before(text, opening);
    Some(line_start(opening)).filter(|&line| is_one_comment && text[line..opening].trim().is_empty())
}

/// No earlier comment is still open at `offset`.
fn closes_before(text: &str, offset: usize) -> bool {
    text[..offset].rfind("*/") >= text[..offset].rfind("/*")
}

/// Joins the deletions that touch.
fn merged(db: &dyn Db, mut edits: Vec<Edit>) -> Vec<Edit> {
    edits.sort_by_key(|each| each.location.sort_key(db));
    edits.dedup_by(|later, earlier| {
        let touches =
            later.location.file == earlier.location.file && later.location.span.overlaps(earlier.location.span);
        if touches {
            earlier.location.span.end = earlier.location.span.end.max(later.location.span.end);
        }
        touches
    });
    edits
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Deletes what stands between `«` and `»`.
    fn deleted(marked: &str) -> String {
        let text = marked.replace(['«', '»'], "");
        let code = marked.find('«').unwrap()..marked.find('»').unwrap() - '«'.len_utf8();
        let span = with_comments(&text, code.into());
        [&text[..span.start as usize], &text[span.end as usize..]].concat()
    }

    #[test]
    fn a_comment_goes_with_its_method() {
        assert_eq!(deleted("a;\r\n\r\n  // Old.\r\n  «void f();» // Too.\r\n\r\nb;\r\n"), "a;\r\n\r\nb;\r\n");
        assert_eq!(deleted("{\n  /** Old,\n   * too. */\n  «void f() {}»;\n\n  b;\n}"), "{\n  b;\n}");
        assert_eq!(deleted("{\n  a;\n\n  «void f();»\n}"), "{\n  a;\n}");
    }

    #[test]
    fn what_belongs_to_others_stays() {
        assert_eq!(deleted("// Both.\n«void f();»\nvoid g();\n"), "// Both.\nvoid g();\n");
        assert_eq!(deleted("int a; /* Of a. */\n«void f();»\n"), "int a; /* Of a. */\n");
        assert_eq!(deleted("struct A { «void f();» };"), "struct A {  };");
    }
}
