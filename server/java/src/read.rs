//! Reads one file: its outline, where its bodies are, its keys and its doubts.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use devirt_model::*;
use rustc_hash::FxHashSet;

use crate::frameworks::clues::Clues;

use crate::keys;
use crate::outline::{
    BodyMember, BodyRole, ClassLink, ClassPlaces, Flags, Nesting, Outline, Place, Places, TypeName, source,
};
use crate::syntax::brackets::{Balance, paired_tokens};
use crate::syntax::damage::Damage;
use crate::syntax::imports::{Preamble, preamble};
use crate::syntax::repair::repair;
use crate::syntax::skeleton::{Code, MAX_CLASS_NESTING, Skeleton};
use crate::syntax::tokens::{TokenKind, Tokens};
use crate::syntax::tree::Tree;
use crate::typing::MAX_BODY_BYTES;

/// The declarations of a file are not parsed if, without comments and code, they are longer than this.
const MAX_SKELETON_BYTES: usize = 8 << 20;

/// All of a file that has positions.
#[derive(Default, PartialEq)]
pub struct Syntax {
    pub places: Places,
    pub imports: Vec<Span>,
    /// The opening brace of each class with the class's index, in the order of the text.
    pub class_braces: Vec<(u32, u32)>,
    pub bodies: Vec<BodySyntax>,
    /// Nothing outside its bodies was mended or left out.
    pub is_sound: bool,
    /// See [`Clues::named_members`].
    pub named_members: Vec<(Name, Name)>,
    parsed: Option<Parsed>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct BodySyntax {
    /// Where its code starts. A method's body spans its head too, for the sake of the parameters.
    pub code_start: u32,
    /// It may call a method or relate two types, which is all that findings ask of a body.
    pub needs_typing: bool,
    pub has_lambdas: bool,
}

/// What serves again for as long as the skeleton stays the same.
#[derive(Clone, PartialEq)]
struct Parsed {
    fingerprint: u64,
    places_in_skeleton: Arc<Places>,
}

pub fn syntax(db: &dyn Db, file: File) -> &Syntax {
    static EMPTY: std::sync::LazyLock<Syntax> = std::sync::LazyLock::new(Syntax::default);
    file.content(db).syntax.get().unwrap_or(&EMPTY)
}

pub fn read(db: &dyn Db, file: File, text: &str) -> Reading {
    let (tokens, balance) = paired_tokens(text);
    let stem = file.path(db).rsplit('/').next().and_then(|name| name.strip_suffix(".java")).unwrap_or_default();
    if stem == "module-info" {
        let providers = tokens.words(0..tokens.len()).filter(|word| word.starts_with(char::is_uppercase));
        let doubts = Doubt::about_each(providers, Effects::USE, Cause::Framework(name!("provides")));
        return Reading { doubts, ..Reading::default() };
    }
    let preamble = preamble(&tokens);
    let mut skeleton = Skeleton::new(&tokens, preamble.end);
    // The description of the core library declares `forName` and its like, and calls none of them.
    let is_described = file.origin(db) == Origin::Library && file.path(db).starts_with('<');
    let Clues { keys, mut doubts, named_members, is_introspective } =
        if is_described { Clues::default() } else { Clues::find(db.config(), &tokens, &preamble) };
    let mut hasher = DefaultHasher::new();
    (&skeleton.text, preamble.package, &preamble.imports, is_introspective).hash(&mut hasher);
    let fingerprint = hasher.finish();

    let mut damage = Damage::new(&tokens);
    if balance == Balance::Guessed {
        damage.add(&skeleton.text, Cause::BrokenCode);
    }
    let (data, parsed) = match syntax(db, file).parsed.clone().filter(|old| old.fingerprint == fingerprint) {
        Some(parsed) => (file.outline(db).clone(), parsed),
        None => {
            let Some((mut outline, places)) = parse(&mut skeleton, &preamble, stem, &mut damage) else {
                let doubts = Doubt::about_each(identifiers(text), Effects::all(), Cause::Limit);
                let problem = Some("its declarations are too many or nested too deeply".to_owned());
                return Reading { doubts, problem, ..Reading::default() };
            };
            outline.classes.iter_mut().for_each(|class| class.flags.set(Flags::INTROSPECTIVE, is_introspective));
            outline.announced = std::mem::take(&mut damage.announced);
            (Data::new(outline), Parsed { fingerprint, places_in_skeleton: Arc::new(places) })
        }
    };
    let Some(outline) = data.get::<Outline>() else { return Reading::default() };

    let places = Vec::from_iter(parsed.places_in_skeleton.iter().map(|class| in_source(class, &skeleton, text)));
    let mut class_braces = Vec::from_iter(places.iter().map(|class| class.brace).zip(0..));
    class_braces.sort_unstable();
    let roles = skeleton.bodies.iter().zip(&outline.bodies);
    let (bodies, body_syntax): (Vec<_>, Vec<_>) =
        roles.map(|(code, &role)| lay_out(&tokens, code, role, outline)).unzip();
    let is_sound = damage.is_none && balance == Balance::Balanced && skeleton.left_out.is_empty();
    let parsed = damage.is_none.then_some(parsed);

    for unread in outermost(tokens.hidden.iter().chain(&skeleton.left_out).copied().collect()) {
        let unread = &text[unread.range()];
        if skeleton.is_too_deep { damage.add(unread, Cause::Limit) } else { damage.add_broken(unread) }
    }
    doubts.append(&mut damage.doubts);
    let has_long_body = bodies.iter().zip(&body_syntax).any(|(body, syntax)| is_too_long(body, syntax));
    Reading {
        keys: keys.into_iter().chain(keys_of(outline)).collect(),
        outline: data.clone(),
        syntax: Data::new(Syntax {
            places,
            imports: preamble.spans,
            class_braces,
            bodies: body_syntax,
            is_sound,
            named_members,
            parsed,
        }),
        bodies,
        mentions: Vec::new(),
        doubts,
        problem: skeleton
            .is_too_deep
            .then(|| format!("its classes are nested more than {MAX_CLASS_NESTING} deep"))
            .or_else(|| has_long_body.then(|| format!("it has a body of more than {} MB", MAX_BODY_BYTES >> 20))),
    }
}

/// A table that calls nothing loses nothing by it.
fn is_too_long(body: &BodyLayout, syntax: &BodySyntax) -> bool {
    syntax.needs_typing && (body.span.end - syntax.code_start) as usize > MAX_BODY_BYTES
}

fn parse(skeleton: &mut Skeleton, preamble: &Preamble, stem: &str, damage: &mut Damage) -> Option<(Outline, Places)> {
    if skeleton.text.len() > MAX_SKELETON_BYTES {
        return None;
    }
    let mut tree = Tree::parse(&skeleton.text)?;
    if tree.has_error {
        repair(skeleton, damage);
        tree = Tree::parse(&skeleton.text)?;
    }
    let root = tree.root();
    let not_understood = root.children().filter(|node| tree.has_error || !node.kind().is_class());
    not_understood.for_each(|node| damage.add(node.text(), Cause::BrokenCode));
    let (outline, places) = source::lower(root, preamble, &skeleton.bodies, stem);
    for class in &outline.classes {
        let misnamed = class.constructors().filter(|constructor| constructor.name != class.name);
        misnamed.for_each(|method| damage.add_method(method.name));
    }
    Some((outline, places))
}

fn outermost(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_by_key(|span| (span.start, std::cmp::Reverse(span.end)));
    spans.dedup_by(|later, earlier| later.end <= earlier.end);
    spans
}

fn in_source(class: &ClassPlaces, skeleton: &Skeleton, text: &str) -> ClassPlaces {
    // What the skeleton adds of its own, such as a missing brace, is not in the text.
    let span = |span| {
        let Span { start, end } = skeleton.source_span(span);
        Span::from(text.floor_char_boundary(start as usize)..text.floor_char_boundary(end as usize))
    };
    let place = |place: &Place| Place { name: span(place.name), whole: span(place.whole) };
    ClassPlaces {
        class: place(&class.class),
        brace: skeleton.source_offset(class.brace),
        methods: class.methods.iter().map(place).collect(),
        fields: class.fields.iter().map(place).collect(),
    }
}

fn lay_out(tokens: &Tokens, code: &Code, role: Option<BodyRole>, outline: &Outline) -> (BodyLayout, BodySyntax) {
    let end = tokens.list[code.tokens.end - 1].span.end;
    let code_start = tokens.list.get(code.tokens.start).map_or(end, |first| first.span.start.min(end));
    let mut body = BodySyntax { code_start, needs_typing: false, has_lambdas: false };
    let mut words = Vec::new();
    let mut implied = Vec::new();
    for index in code.tokens.clone() {
        match tokens.kind(index) {
            TokenKind::Word => {
                words.push(Word::new(tokens.spelling(index)));
                body.needs_typing |= tokens.is(index + 1, b'(') && tokens.kind(index - 1) != TokenKind::New;
            }
            TokenKind::Arrow | TokenKind::DoubleColon => body.has_lambdas = true,
            TokenKind::Mark(b')' | b'=') | TokenKind::Keyword
                if !body.needs_typing && may_relate_types(tokens, index) =>
            {
                body.needs_typing = true
            }
            TokenKind::Mark(b'+') if implied.last() != Some(&"toString") => implied.push("toString"),
            TokenKind::Keyword if tokens.is(index + 1, b'(') => match tokens.spelling(index) {
                "for" => implied.extend(["iterator", "hasNext", "next"]),
                "try" => implied.push("close"),
                _ => {}
            },
            _ => {}
        }
    }
    body.needs_typing |= body.has_lambdas || implied.iter().any(|&name| name != "toString") || role.is_none();
    words.extend(implied.into_iter().map(Word::new));
    let mut start = code_start;
    if body.has_lambdas {
        words.extend(tokens.words(code.head..code.tokens.start).map(Word::new));
    }
    if let Some(role) = role {
        if let BodyMember::Method(_) = role.member {
            start = tokens.list[code.head].span.start;
        }
        words.extend(outline.implied_names(role).map(|name| Word::new(&name)));
        // A lambda can take its type from what any class around it inherits.
        let mut around = outline.classes.get(role.class as usize).filter(|_| body.has_lambdas);
        while let Some(class) = around {
            words.push(Word::new(&class.name));
            around = if let Nesting::Member(ClassLink::InFile(outer)) = class.nesting {
                outline.classes.get(outer as usize)
            } else {
                None
            };
        }
    }
    (BodyLayout { span: Span::new(start, end), words: words.into_iter().collect() }, body)
}

/// Whether a token may end a cast or a comparison's operator, or start a test of a type.
fn may_relate_types(tokens: &Tokens, index: usize) -> bool {
    let is_operand = |at| tokens.kind(at) == TokenKind::Word || matches!(tokens.spelling(at), "this" | "(");
    match tokens.spelling(index) {
        ")" => is_operand(index + 1) && tokens.kind(tokens.partner(index).wrapping_sub(1)) != TokenKind::Word,
        "=" => matches!(tokens.spelling(index - 1), "=" | "!") && is_operand(index + 1),
        keyword => matches!(keyword, "instanceof" | "case"),
    }
}

fn keys_of(outline: &Outline) -> Vec<Key> {
    let mut keys = vec![keys::package(&outline.package), keys::extends("Object")];
    keys.extend(outline.announced.iter().map(|(_, base)| keys::extends(base)));
    let mut declared_with = FxHashSet::default();
    for class in &outline.classes {
        keys.extend(class.bases.into_iter().filter_map(TypeName::simple_name).map(|name| keys::extends(&name)));
        keys.extend(
            class.methods.iter().any(|method| method.flags.contains(Flags::NATIVE)).then(keys::has_native_methods),
        );
        keys.extend(class.is_inner().then(|| keys::inner_class(&class.name)));
        let virtuals = class.methods.iter().filter(|method| method.flags.is_virtual());
        keys.extend(virtuals.map(|method| Key::new(KeyKind::Virtual, &method.name)));
        let of_members = class
            .methods
            .iter()
            .flat_map(|method| method.types())
            .chain(class.fields.iter().map(|field| field.declared));
        for written in class.head_types().chain(of_members) {
            written.each_name(&mut |name| _ = declared_with.insert(name));
        }
    }
    keys.extend(declared_with.iter().map(|name| keys::declared_with(name)));
    keys
}
