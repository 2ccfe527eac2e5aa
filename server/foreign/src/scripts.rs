//! Scripts, templates and texts of an unknown kind. A word in them can call a member, and overrides nothing.

use devirt_model::{Cause, Effects};

use crate::class_names::{self, CROSSED, USED};
use crate::format::Dialect;
use crate::notes::Notes;
use crate::tokens::Tokens;
use crate::{cpp, imports, jvm, keep_rules};

/// What opens and closes an expression, in the template languages.
#[rustfmt::skip]
const EXPRESSIONS: &[(&str, &str)] = &[
    ("${", "}"), ("#{", "}"), ("*{", "}"), ("@{", "}"), ("%{", "}"), ("{{", "}}"), ("{%", "%}"), ("<#", ">"),
    ("$F{", "}"), ("=\"", "\""), ("='", "'"),
];
/// What opens and closes Java in a page, in both of JSP's syntaxes.
const SCRIPTLETS: &[(&str, &str)] =
    &[("<%", "%>"), ("<jsp:scriptlet>", "</jsp:"), ("<jsp:declaration>", "</jsp:"), ("<jsp:expression>", "</jsp:")];
/// An expression that nothing closes ends after this many bytes.
const MAX_EXPRESSION_BYTES: usize = 2000;

pub fn read(notes: &mut Notes, text: &str) {
    members(notes, text, Cause::Script);
    class_names::read(notes, text, CROSSED, Cause::Script);
    imports::read(notes, text);
    written_cpp(notes, text);
}

/// The engine turns a function, or an object with the right methods, into whatever interface a parameter has.
pub fn read_hosted(notes: &mut Notes, text: &str) {
    read(notes, text);
    class_names::read_all(notes, text, CROSSED, Cause::Script);
    let tokens = Tokens::of(text);
    for (at, token) in tokens.iter().filter(|(_, token)| token.is_word()) {
        notes.property(token.text, Cause::Script);
        if tokens.before(at, 1) == "new" {
            notes.doubt(token.text, CROSSED, Cause::Script);
        }
        if tokens.text(at + 1) == "=" || tokens.text(at + 1) == "(" && tokens.text(at + 2) != ")" {
            notes.function_for(token.text, Cause::Script);
        }
    }
}

/// Gradle derives from a class that the script hands it by name, but not from one in a string, such as a main class.
pub fn read_build_script(notes: &mut Notes, text: &str) {
    class_names::read(notes, text, USED, Cause::Script);
    for (_, token) in Tokens::of(text).iter().filter(|(_, token)| token.is_word()) {
        notes.property(token.text, Cause::Script);
        if token.text.starts_with(char::is_uppercase) {
            notes.doubt(token.text, USED | Effects::PENDING, Cause::Script);
        }
    }
}

pub fn read_page(notes: &mut Notes, text: &str) {
    expressions(notes, text, Cause::Script);
    members(notes, text, Cause::Script);
    class_names::read(notes, text, USED, Cause::Script);
    for attribute in text.split('=').filter_map(|before| before.rsplit([' ', '\t', '\n', ':']).next()) {
        notes.properties(attribute, Cause::Script);
    }
    // A scriptlet's class may go on in the next one, but its head is in one.
    for (opener, closer) in SCRIPTLETS {
        for scriptlet in text.split(opener).skip(1).filter(|rest| !rest.starts_with("--")) {
            jvm::read(notes, scriptlet.split(closer).next().unwrap_or(scriptlet), Dialect::Java);
        }
    }
    for superclass in text.split("extends").skip(1).filter_map(attribute_value) {
        let name = superclass.rsplit(['.', '$']).next().unwrap_or(superclass);
        notes.class(name, &superclass.replace('$', "."), CROSSED, Cause::ForeignSubclass);
    }
}

/// Of what follows the name in `<%@ page extends="shop.Page" %>`.
fn attribute_value(rest: &str) -> Option<&str> {
    let quoted = rest.trim_start().strip_prefix('=')?.trim_start().strip_prefix(['"', '\''])?;
    quoted.split(['"', '\'']).next().map(str::trim)
}

/// It may be a template of source code, a script or settings.
pub fn read_unknown(notes: &mut Notes, text: &str) {
    members(notes, text, Cause::Script);
    class_names::read(notes, text, CROSSED, Cause::Resource);
    keep_rules::read(notes, text);
    written_cpp(notes, text);
    for head in text.lines().filter(|line| is_head_of_java_class(line)) {
        jvm::read_supertypes(notes, &Tokens::of(head), Dialect::Java);
    }
}

/// Qt derives from each type that QML constructs.
pub fn read_qml(notes: &mut Notes, text: &str) {
    let tokens = Tokens::of(text);
    for (at, token) in tokens.iter().filter(|(_, token)| token.is_word()) {
        notes.property(token.text, Cause::Script);
        if tokens.text(at + 1) == "{" {
            notes.doubt(token.text, CROSSED, Cause::Script);
        }
    }
}

pub fn expressions(notes: &mut Notes, text: &str, cause: Cause) {
    for (opener, closer) in EXPRESSIONS {
        for rest in text.split(opener).skip(1) {
            let rest = &rest[..rest.floor_char_boundary(MAX_EXPRESSION_BYTES)];
            notes.properties(rest.split(closer).next().unwrap_or(rest), cause);
        }
    }
}

/// `order.total`, Lua's `order:total()`, and `total(order)`.
pub fn members(notes: &mut Notes, text: &str, cause: Cause) {
    for word in devirt_model::identifiers(text) {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        if text[..start].ends_with('.') || text[start + word.len()..].starts_with('(') {
            notes.property(word, cause);
        }
    }
}

/// What a generator writes: `class %s : public Node {`, `node->accept(`, `new Node(`.
fn written_cpp(notes: &mut Notes, text: &str) {
    for line in text.lines() {
        let Some(key) = line.find("class ").or_else(|| line.find("struct ")) else { continue };
        let Some((_, bases)) = line[key..].split_once(" public ").or_else(|| line[key..].split_once(":public ")) else {
            cpp::subclasses(notes, &Tokens::of(&line[key..]));
            continue;
        };
        if line[key..line.len() - bases.len()].contains(':') {
            let bases = bases.split(['{', '"', '\\']).next().unwrap_or(bases);
            notes.words(bases, Effects::EXTEND | Effects::CONSTRUCT, Cause::ForeignSubclass);
        }
    }
    for (marker, effects) in [("->", Effects::CALL), ("::", Effects::CALL), ("new ", Effects::CONSTRUCT)] {
        for rest in text.split(marker).skip(1) {
            let word = &rest[..rest.find(|next| !devirt_model::is_identifier_char(next)).unwrap_or(rest.len())];
            if rest[word.len()..].starts_with('(') {
                notes.doubt(word, effects, Cause::ForeignCode);
            }
        }
    }
}

fn is_head_of_java_class(line: &str) -> bool {
    let mut words = line.split_whitespace();
    let is_modifier =
        |word: &&str| matches!(*word, "public" | "protected" | "private" | "static" | "final" | "abstract");
    matches!(
        words.find(|word| !is_modifier(word)),
        Some("class" | "interface" | "enum" | "record" | "implements" | "extends")
    )
}
