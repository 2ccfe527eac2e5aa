//! The names that profiles and compilers give to classes and methods, held against the project's own.

use devirt_evidence::Function;
use devirt_model::{ClassId, ClassKind, Db, Name, is_identifier_char};

use crate::compilers::Toolchain;

/// In C++ only the simple name counts, as namespaces can be inline or come from macros.
pub(crate) fn is_class_of_target(db: &dyn Db, id: ClassId, target: &Function) -> bool {
    let class = id.get(db);
    if !Toolchain::of_language(id.language(db)).has_binary_names {
        return class.name.split('<').next() == Some(target.simple_class());
    }
    let with_dots = |name: &'static str| name.bytes().map(|byte| if byte == b'$' { b'.' } else { byte });
    if with_dots(class.qualified_name.as_str()).eq(with_dots(target.class.as_str())) {
        return true;
    }
    // `Main$$Lambda/0x7f00`, the anonymous `Main$1` and the local `Main$1Step` are known by their file.
    let Some((outermost, inner)) = target.class.split_once('$') else { return false };
    let last = inner.rsplit('$').next().unwrap_or(inner);
    let is_alike = match class.kind {
        ClassKind::Lambda => inner.contains("$Lambda"),
        _ => {
            let is_local = inner.split('$').any(|part| part.starts_with(|first: char| first.is_ascii_digit()));
            is_local && last.trim_start_matches(|next: char| next.is_ascii_digit()) == &*class.name
        }
    };
    let has_outermost =
        |file| id.semantics(db).classes(db, file).iter().any(|each| &*each.get(db).qualified_name == outermost);
    is_alike && id.file(db).is_some_and(has_outermost)
}

/// Without the address that the JVM gives each of its own classes.
pub(super) fn shown_class(function: &Function) -> &str {
    function.class.split('/').next().unwrap_or_default()
}

/// What a hint calls its class.
pub(crate) fn label(function: &Function) -> Name {
    let simple = shown_class(function).rsplit(['.', ':']).next().unwrap_or_default();
    let nested =
        simple.rsplit('$').next().filter(|last| last.starts_with(char::is_alphabetic) && !simple.contains("$$"));
    Name::new(if simple.contains("$$Lambda") { "λ" } else { nested.unwrap_or(simple) })
}

/// All destructors override each other, and operators are spelled with any spacing.
pub(super) fn family_name(name: Name) -> Name {
    match &*name {
        text if text.starts_with('~') => Name::new("~"),
        text if text.contains(' ') => Name::new(&text.replace(' ', "")),
        _ => name,
    }
}

pub(super) fn is_spelled_out(name: Name) -> bool {
    name.chars().all(is_identifier_char)
}
