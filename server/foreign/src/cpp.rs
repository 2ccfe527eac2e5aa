//! Text with C++ in it: Objective-C++, CUDA, a grammar's actions, a source's template, a generator of bindings.

use devirt_model::{Cause, Effects, Name};

use crate::class_names::{CROSSED, USED};
use crate::notes::Notes;
use crate::tokens::Tokens;

pub fn read(notes: &mut Notes, text: &str) {
    let tokens = Tokens::of(text);
    let mut depth = 0usize;
    for (at, token) in tokens.iter() {
        match token.text {
            "{" => depth += usize::from(!opens_namespace(&tokens, at)),
            "}" => depth = depth.saturating_sub(1),
            _ if !token.is_word() => {}
            word => {
                notes.doubt(word, USED, Cause::ForeignCode);
                match tokens.text(at + 1) {
                    "<" => template_arguments(notes, &tokens, at),
                    "(" if depth == 0 && tokens.starts_line(at) => macro_arguments(notes, &tokens, at),
                    _ => {}
                }
            }
        }
    }
    subclasses(notes, &tokens);
}

/// Another language may derive from whatever is wrapped for it.
pub fn read_binding(notes: &mut Notes, text: &str) {
    for (_, token) in Tokens::of(text).iter() {
        notes.words(token.text, CROSSED, Cause::Binding);
    }
}

/// `class Mac : public Window { void show(); }` extends `Window`. The base may be an alias, so it also overrides
/// whatever is called `show`.
pub fn subclasses(notes: &mut Notes, tokens: &Tokens) {
    let is_key = |at: usize, text: &str| matches!(text, "class" | "struct") && tokens.before(at, 1) != "enum";
    for (key, _) in tokens.iter().filter(|(at, token)| is_key(*at, token.text)) {
        let Some((colon, end)) = base_clause(tokens, key) else { continue };
        for (at, base) in tokens.after(colon).take(end - colon).filter(|(_, token)| token.is_word()) {
            if tokens.text(at + 1) != "::" && !is_base_specifier(base.text) {
                notes.doubt(base.text, Effects::EXTEND | Effects::CONSTRUCT, Cause::ForeignSubclass);
            }
        }
        if tokens.text(end) == "{" {
            member_functions(notes, tokens, end);
        }
    }
}

/// From the colon to the brace. A placeholder may stand for the class's name, as in `class {name} : public Node {`.
fn base_clause(tokens: &Tokens, key: usize) -> Option<(usize, usize)> {
    let mut head = tokens.outermost(key + 1).take(16).take_while(|(_, token)| !matches!(token.text, ";" | "," | ">"));
    let (colon, _) = head.find(|(_, token)| token.text == ":")?;
    let has_body_before = tokens.after(key).take(colon - key).any(|(_, token)| token.text == "{");
    if is_base_specifier(tokens.before(colon, 1)) || has_body_before && !is_base_specifier(tokens.text(colon + 1)) {
        return None;
    }
    let mut clause = tokens.outermost(colon).take(64);
    let (end, last) = clause.find(|(at, token)| matches!(token.text, "{" | ";" | "=") || tokens.is_literal(*at))?;
    (last.text == "{" || is_base_specifier(tokens.text(colon + 1))).then_some((colon, end))
}

fn is_base_specifier(word: &str) -> bool {
    matches!(word, "public" | "protected" | "private" | "virtual")
}

fn member_functions(notes: &mut Notes, tokens: &Tokens, open: usize) {
    let (mut depth, mut is_static) = (0, false);
    for (at, token) in tokens.after(open) {
        is_static = token.text == "static" || is_static && !matches!(token.text, ";" | "}");
        depth += i32::from(token.text == "{") - i32::from(token.text == "}");
        if depth == 0 {
            return;
        }
        if depth == 1 && !is_static && token.is_word() && tokens.text(at + 1) == "(" {
            notes.doubt(token.text, Effects::OVERRIDE, Cause::ForeignSubclass);
        }
    }
}

/// `Doubled<Pump>` may derive from `Pump`. Neither the standard library nor a cast does, nor anything from a `Pump*`.
fn template_arguments(notes: &mut Notes, tokens: &Tokens, name: usize) {
    let template = tokens.text(name);
    if tokens.before(name, 2) == "std" || template.ends_with("_cast") || template == "template" {
        return;
    }
    let end = tokens.past_group(name + 1);
    let arguments = tokens.outermost(name + 2).take_while(|(at, _)| *at < end - 1);
    for (_, argument) in
        arguments.filter(|(at, token)| token.is_word() && matches!(tokens.text(at + 1), "," | ">" | "<"))
    {
        notes.doubt(argument.text, Effects::EXTEND, Cause::TemplateArgument(Name::new(template)));
    }
}

/// Outside any function, `DECLARE_PLUGIN(Mac, Window)` can only be a macro, which may write a subclass.
fn macro_arguments(notes: &mut Notes, tokens: &Tokens, name: usize) {
    let end = tokens.past_group(name + 1);
    for (at, argument) in tokens.after(name + 2).take(end - name - 2) {
        if argument.is_word()
            && matches!(tokens.before(at, 1), "(" | "," | "::")
            && matches!(tokens.text(at + 1), "," | ")")
        {
            notes.doubt(argument.text, Effects::EXTEND, Cause::UnknownMacro(Name::new(tokens.text(name))));
        }
    }
}

/// Also a linkage specification, and the prologue of a grammar.
fn opens_namespace(tokens: &Tokens, brace: usize) -> bool {
    tokens.before(brace, 1) == "%"
        || tokens.before(brace, 2) == "extern"
        || [1, 2, 4].iter().any(|&distance| tokens.before(brace, distance) == "namespace")
}
