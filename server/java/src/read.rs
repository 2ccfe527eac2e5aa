//! Reads one file: its outline, where its bodies are, its keys and its doubts.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use devirt_model::*;

use crate::frameworks::is_binding;
use crate::frameworks::tokens::{Mentions, mentions};
use crate::keys::{self, JavaKey};
use crate::layout::{self};
use crate::outline::{ClassPlaces, DeclarationSpans, Outline, Places, source};
use crate::positions::{Parsed, Syntax, syntax};
use crate::syntax::brackets::{Balance, paired_tokens};
use crate::syntax::damage::Damage;
use crate::syntax::escapes::disguised_code;
use crate::syntax::imports::{Preamble, preamble};
use crate::syntax::repair::repair;
use crate::syntax::skeleton::{MAX_CLASS_NESTING, Skeleton};
use crate::syntax::tree::Tree;

/// The declarations of a file are not parsed if, without comments and code, they are longer than this.
const MAX_SKELETON_BYTES: usize = 8 << 20;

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
    let Mentions { mut keys, mut doubts, qualified_types } = mentions(db.config(), &tokens, &preamble);
    if file.origin(db) != Origin::Library {
        keys.push(Key::crossings(file.path(db)));
        keys.extend(
            preamble
                .imports
                .iter()
                .any(|import| is_binding(db.config(), &import.qualifier))
                .then(|| Key::from(JavaKey::Binds)),
        );
    }
    let mut hasher = DefaultHasher::new();
    (&skeleton.text, preamble.package, &preamble.imports).hash(&mut hasher);
    let fingerprint = hasher.finish();

    let mut damage = Damage::new(&tokens);
    if balance == Balance::Guessed {
        damage.add(&skeleton.text, Cause::BrokenCode);
    }
    if let Some(decoded) = disguised_code(&tokens) {
        [text, &decoded].into_iter().for_each(|each| damage.add(each, Cause::BrokenCode));
    }
    let (data, parsed) = match syntax(db, file).parsed.clone().filter(|old| old.fingerprint == fingerprint) {
        Some(parsed) => (file.outline(db).clone(), parsed),
        None => {
            let Some((mut outline, places)) = parse(&mut skeleton, &preamble, stem, &mut damage) else {
                let doubts = Doubt::about_each(identifiers(text), Effects::all(), Cause::Limit);
                let problem = Some("its declarations are too many or nested too deeply".to_owned());
                return Reading { doubts, problem, ..Reading::default() };
            };
            outline.announced = std::mem::take(&mut damage.announced);
            (Data::new(outline), Parsed { fingerprint, places_in_skeleton: Arc::new(places) })
        }
    };
    let Some(outline) = data.get::<Outline>() else { return Reading::default() };

    let places = Vec::from_iter(parsed.places_in_skeleton.iter().map(|class| in_source(class, &skeleton, text)));
    let mut class_braces = Vec::from_iter(places.iter().map(|class| class.brace).zip(0..));
    class_braces.sort_unstable();
    let (bodies, body_syntax) = layout::lay_out(&tokens, &skeleton.bodies, outline);
    let is_sound = damage.is_none && balance == Balance::Balanced && skeleton.left_out.is_empty();
    let parsed = damage.is_none.then_some(parsed);

    for unread in outermost(tokens.hidden.iter().chain(&skeleton.left_out).copied().collect()) {
        let unread = &text[unread.range()];
        if skeleton.is_too_deep { damage.add(unread, Cause::Limit) } else { damage.add_broken(unread) }
    }
    doubts.append(&mut damage.doubts);
    let too_deep = skeleton.is_too_deep.then(|| format!("its classes are nested more than {MAX_CLASS_NESTING} deep"));
    let problem = too_deep.or_else(|| layout::problem(&body_syntax));
    Reading {
        keys: keys.into_iter().chain(keys::of_outline(outline)).collect(),
        outline: data.clone(),
        syntax: Data::new(Syntax {
            places,
            imports: preamble.spans,
            class_braces,
            bodies: body_syntax,
            is_sound,
            qualified_types,
            parsed,
        }),
        bodies,
        mentions: Vec::new(),
        doubts,
        problem,
    }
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
    let place = |place: &DeclarationSpans| DeclarationSpans { name: span(place.name), whole: span(place.whole) };
    ClassPlaces {
        class: place(&class.class),
        brace: skeleton.source_offset(class.brace),
        methods: class.methods.iter().map(place).collect(),
        fields: class.fields.iter().map(place).collect(),
    }
}
