//! Adds `final` where the usual order of modifiers has it.

use devirt_model::{ClassId, ClassKind, Db, Declaration, Edit, Location, MethodId, Span, name};

use crate::frameworks::doubts::is_serializable;
use crate::outline::{Flags, class_outline};
use crate::syntax::brackets::paired_tokens;

pub fn mark_class(db: &dyn Db, class: ClassId) -> Option<Edit> {
    let outline = class_outline(db, class);
    let is_eligible =
        outline.kind == ClassKind::Class && !outline.flags.intersects(Flags::FINAL | Flags::ABSTRACT | Flags::SEALED);
    mark(db, class.declaration(db).filter(|_| is_eligible)?)
}

pub fn mark_method(db: &dyn Db, method: MethodId) -> Option<Edit> {
    let class = class_outline(db, method.class);
    let flags = class.methods.get(method.index as usize)?.flags;
    let is_eligible = !class.is_interface() && flags.is_virtual() && !flags.intersects(Flags::FINAL | Flags::ABSTRACT);
    mark(db, method.declaration(db).filter(|_| is_eligible)?)
}

fn mark(db: &dyn Db, declaration: Declaration) -> Option<Edit> {
    let Declaration { name, whole, .. } = Some(declaration).filter(|declaration| declaration.is_written)?;
    let (tokens, _) = paired_tokens(whole.file.text(db).get(whole.span.start as usize..name.span.start as usize)?);
    let (mut index, mut after_modifiers) = (0, None);
    loop {
        index = match tokens.spelling(index) {
            "@" => tokens.skip_annotation(index),
            "public" | "protected" | "private" | "static" => *after_modifiers.insert(index + 1),
            _ => break,
        };
    }
    let edit = |span: Span, text: &str| Edit {
        location: Location { span: span.shifted(whole.span.start), ..whole },
        text: text.to_owned(),
    };
    // A permitted subclass has exactly one of `final`, `sealed` and `non-sealed`.
    if let Some(non) = (0..tokens.len()).find(|&at| tokens.spelling(at) == "non" && tokens.is(at + 1, b'-')) {
        return Some(edit(Span::new(tokens.list[non].span.start, tokens.list.get(non + 2)?.span.end), "final"));
    }
    Some(match after_modifiers {
        Some(next) => edit(Span::empty(tokens.list[next - 1].span.end), " final"),
        None => edit(Span::empty(tokens.list.get(index)?.span.start), "final "),
    })
}

/// Without a `serialVersionUID` the modifiers of a class and its methods go into the one that is computed, so that
/// `final` makes the objects that were saved before unreadable.
pub fn has_default_serial_version(db: &dyn Db, class: ClassId) -> bool {
    let outline = class_outline(db, class);
    outline.kind != ClassKind::Record
        && is_serializable(db, class)
        && outline.fields.iter().all(|field| field.name != name!("serialVersionUID"))
}
